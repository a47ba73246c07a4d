"""Every construction by its name: the built-in paper's, and the standard ones.

`build("cube:points=3+hexagon:background=true")` gives the table.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import prod

from verifier import builtin
from verifier.classes import standard
from verifier.classes.components import Component, Construction, join, product_of_components
from verifier.classes.table import Table, refuse_if_huge
from verifier.kernel.claim import Kind
from verifier.kernel.errors import BadInput, PastLimit

_STANDARD = {
    "hexagon": Construction(standard.hexagon, ()),
    "cube": Construction(standard.cube, ("points",)),
    "ball": Construction(standard.ball, ("points", "radius")),
    "singletons": Construction(standard.singletons, ("points",)),
    "thresholds": Construction(standard.thresholds, ("points",)),
    "intervals": Construction(standard.intervals, ("points",)),
    "boxes": Construction(standard.boxes, ("d", "side")),
    "grid": Construction(standard.grid, ("side",)),
    "paley": Construction(standard.paley, ("q",)),
    "warmuth": Construction(standard.warmuth, ()),
}


@cache
def known() -> dict[str, Construction]:
    return {**builtin.paper().constructions(), **_STANDARD}


def build(text: str) -> Table:
    """The class that a text such as `cube:points=3+hexagon:background=true` names."""
    return replace(join(*components_of(text)), construction=text)


def components_of(
    text: str, other: Callable[[str], Component | None] = lambda factor: None
) -> tuple[list[Component], bool]:
    """The components that a text names, and whether it asks for the background.

    `other` gives those factors that are no constructions, such as a user's files.
    """
    components, background = list[Component](), False
    for term in text.split("+"):
        factors = list[Component]()
        for factor in term.split("*"):
            name, _, rest = "".join(factor.split()).partition(":")
            settings = rest.split(",")
            background |= "background=true" in settings
            ignored = "", "background=true", "background=false"
            parameters = [setting for setting in settings if setting not in ignored]
            factors.append(other(factor.strip()) or _component(name, parameters))
            refuse_if_huge(prod(len(c.cells) for c in factors), sum(len(c.points) for c in factors))
        components.append(product_of_components(factors) if len(factors) > 1 else factors[0])
        height = sum(len(c.cells) for c in components)
        refuse_if_huge(height, sum(len(c.points) for c in components))
    return components, background


def _component(name: str, settings: list[str]) -> Component:
    """The construction of this name, from settings such as `points=6`."""
    if name not in known():
        raise BadInput(f"{name!r:.40} is none of the constructions {', '.join(known())}")
    make, needed, most = known()[name]
    optional = make.__kwdefaults__ or {}
    given = dict(setting.partition("=")[::2] for setting in settings)
    has_keys = len(given) == len(settings) and set(needed) <= set(given) <= {*needed, *optional}
    if not has_keys or not all(
        value.isdecimal() and (float(value) or key == "radius") for key, value in given.items()
    ):
        usage = ",".join([*(f"{key}=N" for key in (*needed, *optional)), "background=true"])
        spare = " and ".join([*optional, "background"])
        raise BadInput(f"write {name}:{usage}, with N from 1; {spare} may be left out")
    for key, value in given.items():
        if len(value) > 20 or int(value) > most:
            raise PastLimit(f"{key} past {most:,} is too large to tabulate")
    return make(**{key: int(value) for key, value in given.items()})


PARTIAL_CLASS = Kind(
    "classes",
    load=lambda field: build(field) if isinstance(field, str) else Table.load(field),
    dump=lambda table: table.construction or table.dump(),
    allowed="a file, a construction such as cantor:points=6, or FILE.py:function",
)
# A claim takes only total classes, unless it says that it knows what to do with gaps.
CLASS = replace(PARTIAL_CLASS, load=lambda field: PARTIAL_CLASS.load(field).total())
