"""The quantities, and the inequalities between them. Commands, help and manual all read this.

It imports no quantity's module. docs/extending.md shows how to add to it.
"""

from dataclasses import replace

from verifier.classes.regularizer import REGULARIZER
from verifier.kernel.bounds import Inequality
from verifier.kernel.claim import Param
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.quantities.record import Quantity

GLOBAL = replace(REGULARIZER, allowed="a JSON list with one number per hypothesis")
_REGULARIZER = Param("regularizer", GLOBAL, "ψ for d_od and d_sod, instead of the best one")
_BOTH = ("members", "points")


def _shattering(name: str, definition: str, binary_only: bool = False) -> Quantity:
    return Quantity(
        name,
        definition,
        opening="quantities.dimensions:open_dimension",
        measure="quantities.dimensions:measure_dimension",
        batch="quantities.shattering:batch",
        witness="render.witnesses:shattered_set",
        binary_only=binary_only,
        partial=True,
        monotone=_BOTH,
    )


def _ordered(name: str, definition: str, monotone: tuple[str, ...]) -> Quantity:
    return Quantity(
        name,
        definition,
        measure="quantities.contours:measure",
        batch="exhaustive.small_contours:batch",
        witness="render.witnesses:order",
        arguments={"regularizer": _REGULARIZER},
        monotone=monotone,
    )


# They are measured in this order.
_LIST = (
    _shattering("vc", "The most points on which every pattern occurs.", binary_only=True),
    _shattering(
        "natarajan",
        "The most points on which two words differ everywhere, and all their mixtures occur.",
    ),
    _shattering("ds", "The most points on which the class contains a pseudocube."),
    _shattering("graph", "The most points on which every pattern of agreeing with a word occurs."),
    Quantity(
        "fallback_core",
        "The size of a least non-empty set that has a member consistent with each ambiguous "
        "sample (5.1).",
        measure="quantities.cores:measure",
        batch="exhaustive.small_contours:batch",
        witness="render.witnesses:core",
        monotone=("points",),
    ),
    _ordered(
        "d_od",
        "The largest VC dimension of the sets on which a target disagrees with the hypotheses "
        "ranked at or below it, under the best regularizer (5.6).",
        monotone=_BOTH,
    ),
    _ordered(
        "d_sod",
        "As d_od, for the hypotheses that some sample labelled by the target selects (5.9).",
        monotone=("points",),
    ),
    Quantity(
        "disambiguation",
        "How low the VC dimension can be once every undefined cell is filled in.",
        measure="quantities.dimensions:measure_disambiguation",
        witness="render.witnesses:completion",
        binary_only=True,
        partial=True,
        monotone=_BOTH,
    ),
    Quantity(
        "littlestone",
        "The depth of the deepest mistake tree: the most mistakes that can be forced online.",
        measure="quantities.littlestone:measure",
        batch="quantities.littlestone:batch",
        witness="render.witnesses:mistake_tree",
        monotone=_BOTH,
    ),
)
QUANTITIES = {quantity.name: quantity for quantity in _LIST}


def quantity(name: str) -> Quantity:
    if name not in QUANTITIES:
        raise BadInput(f"{name!r} is no quantity: there are {', '.join(QUANTITIES)}")
    return QUANTITIES[name]


def _power_of_two(exponent: Number) -> Number:
    return 1 << int(exponent)


def _log2(count: Number) -> Number:
    return int(count).bit_length() - 1


def _at_most_log2_hypotheses(name: str) -> Inequality:
    return Inequality(name, "hypotheses", upwards=_power_of_two, downwards=_log2)


# Each holds wherever both sides are defined, for all arguments, and docs/trust/ proves it.
# `points` and `hypotheses` are the class's size. Those that share witnesses come first, since of
# two equal bounds the first is kept.
INEQUALITIES = (
    # vc is defined only on two labels, where the four kinds of shattering are one.
    Inequality("vc", "natarajan", shares_witnesses=True),
    Inequality("ds", "vc", shares_witnesses=True),
    Inequality("graph", "vc", shares_witnesses=True),
    Inequality("natarajan", "graph", shares_witnesses=True),
    Inequality("natarajan", "ds", shares_witnesses=True),
    Inequality("ds", "graph"),
    Inequality("graph", "points"),
    _at_most_log2_hypotheses("graph"),
    Inequality("vc", "disambiguation"),
    Inequality("disambiguation", "points"),
    _at_most_log2_hypotheses("disambiguation"),
    Inequality("ds", "littlestone"),
    Inequality("littlestone", "points"),
    _at_most_log2_hypotheses("littlestone"),
    Inequality("d_sod", "d_od"),
    Inequality("d_od", "graph"),
    # ⌊graph / 2⌋ ≤ d_od
    Inequality("graph", "d_od", upwards=lambda low: low // 2, downwards=lambda high: 2 * high + 1),
)
