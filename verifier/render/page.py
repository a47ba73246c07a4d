"""Results as one self-contained HTML page, or as a fragment for a notebook."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache

import jinja2

from verifier import registry
from verifier.kernel.run import Run
from verifier.render import overview, pictures, terminal


def _images(runs: Sequence[Run], shown: Run) -> list[tuple[str, str]]:
    return [
        (picture.caption, "data:image/svg+xml;base64," + b64encode(picture.image("svg")).decode())
        for picture in pictures.of_group(runs, shown).values()
    ]


def _inert(value: object) -> object:
    """Whatever a template prints, with no character that would reorder or hide the text."""
    return terminal.one_line(value) if type(value) is str else value


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("verifier.render"),
        autoescape=True,
        finalize=_inert,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(terminal=terminal, overview=overview, images=_images)
    return environment


def page(
    groups: Sequence[overview.Group],
    invalid: Sequence[tuple[str, str]],
    unfinished: Sequence[tuple[str, str]] = (),
) -> str:
    """`invalid` holds the name of each rejected file with the reason, and `unfinished` likewise."""
    present = {group.claim.id for group in groups}
    missing = [id for id in registry.CLAIMS if id not in present]
    return (
        _templates()
        .get_template("page.html")
        .render(
            count=sum(len(group.runs) for group in groups),
            groups=groups,
            invalid=invalid,
            unfinished=unfinished,
            missing=missing if len(missing) < len(registry.CLAIMS) else [],
        )
    )


def fragment(run: Run) -> str:
    return _templates().get_template("result.html").render(run=run, runs=[run], titled=True)
