"""A report as one self-contained HTML page, or as a fragment for a notebook."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache

import jinja2

from verifier.render.document import Block, Figure, runs_of


def _source(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(figure.picture.image("svg")).decode()


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("verifier.render"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(runs_of=runs_of, source=_source, kind=lambda b: type(b).__name__)
    return environment


def page(blocks: Sequence[Block]) -> str:
    return _templates().get_template("page.html").render(blocks=blocks)


def fragment(blocks: Sequence[Block]) -> str:
    return _templates().get_template("blocks.html").render(blocks=blocks)
