"""The built-in paper. All of it is trusted, except its provers and its pictures.

Each section has a folder with `HOMES`, which gives the module of each claim in the paper's order.
"""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.claims import Item, Ladder, Paper, Theorem
from verifier.paper import appendix_a, appendix_b, section2, section3, section4, section5

if TYPE_CHECKING:
    from verifier.classes.components import Construction
    from verifier.kernel.run import Run
    from verifier.render.commands import Pictures

_WITH_THEOREMS = (section2, section3, section4, section5, appendix_a)
_SECTIONS = (*_WITH_THEOREMS, appendix_b)


def _theorems() -> Sequence[Theorem]:
    modules = [import_module(f"{one.__name__}.steps_of_theorems") for one in _WITH_THEOREMS]
    return sorted((theorem for module in modules for theorem in module.THEOREMS), key=_place)


def _place(theorem: Theorem) -> tuple[str, int]:
    section, number = theorem.number.split(".")
    return section, int(number)


def _items() -> Sequence[Item]:
    from verifier.paper.items import ITEMS

    return ITEMS


def _ladders() -> Sequence[Ladder]:
    from verifier.paper.ladders import LADDERS

    return LADDERS


def _constructions() -> Mapping[str, "Construction"]:
    from verifier.paper.constructions import CONSTRUCTIONS

    return CONSTRUCTIONS


def _arguments() -> Mapping[str, str]:
    from verifier.paper.arguments import ARGUMENTS

    return ARGUMENTS


def _value_words() -> Mapping[str, str]:
    from verifier.paper.values import WORDS

    return WORDS


def _pictures(run: "Run") -> "Pictures":
    if run.claim.id != "lemma4-mixing":
        return {}
    from verifier.paper import pictures

    return {"incidence": pictures.incidence(run)}


PAPER = Paper(
    name="arXiv:2608.26516",
    claims={id: f"verifier.{home}" for one in _SECTIONS for id, home in one.HOMES.items()},
    list_theorems=_theorems,
    items=_items,
    ladders=_ladders,
    constructions=_constructions,
    arguments=_arguments,
    value_words=_value_words,
    pictures=_pictures,
    lean=Path(__file__).with_name("lean"),
    exporters={"lemma4-mixing": "verifier.paper.exports"},
)
