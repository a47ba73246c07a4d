"""The quantities, and the inequalities between them. Commands, help and manual all read this.

It imports no quantity's module. docs/extending.md shows how to add to it.
"""

from dataclasses import replace
from typing import Any

from verifier.classes.regularizer import REGULARIZER
from verifier.kernel.bounds import Inequality
from verifier.kernel.claim import Param, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.quantities.record import Quantity

GLOBAL = replace(REGULARIZER, allowed="a JSON list with one number per hypothesis")
_REGULARIZER = Param("regularizer", GLOBAL, "ψ for d_od and d_sod, instead of the best one")
_LIST_SIZE = Param("list", whole(1, 1_000_000), "the k of list_ds; by default 2", 2)
_BOTH = ("members", "points")
_TINY = "exhaustive.small_classes:batch"
_CLAUSES = "quantities.unknown.encodings"


def _shattering(name: str, definition: str, binary_only: bool = False) -> Quantity:
    return Quantity(
        name,
        definition,
        opening="quantities.dimensions:open_dimension",
        measure="quantities.dimensions:measure_dimension",
        batch="quantities.shattering:batch",
        encoding=f"{_CLAUSES}:{name.upper()}",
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


def _teaching(name: str, definition: str, witness: str, monotone: tuple[str, ...]) -> Quantity:
    return Quantity(
        name,
        definition,
        opening="quantities.questions:admit",
        measure="quantities.teaching:measure",
        batch=_TINY,
        witness=f"render.quantity_witnesses:{witness}",
        monotone=monotone,
    )


def _star(name: str, definition: str, monotone: tuple[str, ...]) -> Quantity:
    measure = "quantities.stars:measure"
    return replace(_teaching(name, definition, "star", monotone), measure=measure)


def _encoded(record: Quantity) -> Quantity:
    return replace(record, encoding=f"{_CLAUSES}:{record.name.upper()}")


def _compression(name: str, definition: str, witness: str, **traits: Any) -> Quantity:
    return Quantity(
        name,
        definition,
        opening="quantities.compression:admit",
        measure="quantities.compression:measure",
        witness=f"render.quantity_witnesses:{witness}",
        **traits,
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
    Quantity(
        "labels",
        "The most labels at one point.",
        opening="quantities.counting:labels",
        measure="quantities.counting:labels",
        batch=_TINY,
        encoding=f"{_CLAUSES}:LABELS",
        witness="render.quantity_witnesses:busiest_point",
        monotone=_BOTH,
    ),
    Quantity(
        "maximum",
        "1 if the hypotheses are as many as the sets of at most vc points, else 0.",
        measure="quantities.counting:maximum",
        batch=_TINY,
        witness="render.quantity_witnesses:sauer_sum",
        binary_only=True,
        condition=True,
    ),
    Quantity(
        "ample",
        "1 if the hypotheses are as many as the shattered sets, counting the empty one, else 0.",
        opening="quantities.questions:admit",
        measure="quantities.counting:ample",
        batch=_TINY,
        witness="render.quantity_witnesses:shattered_sets",
        binary_only=True,
        condition=True,
    ),
    Quantity(
        "density",
        "The most edges per member that a subclass has in the one-inclusion graph, where a line "
        "with m members counts m − 1 times.",
        opening="quantities.one_inclusion:measure",
        measure="quantities.one_inclusion:measure",
        batch="exhaustive.small_graphs:density",
        witness="render.quantity_witnesses:dense_part",
        whole=False,
        monotone=("members",),
    ),
    Quantity(
        "degeneracy",
        "The largest d such that, in some subclass, every member has a neighbour in d directions.",
        measure="quantities.one_inclusion:measure",
        batch=_TINY,
        encoding=f"{_CLAUSES}:DEGENERACY",
        witness="render.quantity_witnesses:order_and_stuck",
        monotone=("members",),
    ),
    Quantity(
        "list_ds",
        "The most points that carry a non-empty set of words, each with k neighbours in that set "
        "in each direction.",
        measure="quantities.list_ds:measure",
        batch=_TINY,
        witness="render.quantity_witnesses:list_cube",
        arguments={"k": _LIST_SIZE},
        monotone=_BOTH,
    ),
    _encoded(
        _teaching("td_min", "The fewest points that teach some hypothesis.", "best_teaching", ())
    ),
    _encoded(_teaching("rtd", "The largest td_min of a subclass.", "teaching_order", ("members",))),
    _teaching(
        "td",
        "The fewest points that teach a hypothesis, for the worst hypothesis.",
        "worst_teaching",
        ("members",),
    ),
    _encoded(
        _star("star", "The most points of a realizable sample that has a ray at each.", _BOTH)
    ),
    _star(
        "hollow_star",
        "The most points of an unrealizable sample that has a ray at each, or 0 if there is none. "
        "Each of its labels is one that the class has at that point.",
        ("points",),
    ),
    Quantity(
        "nctd",
        "The least k with a set T(h) of at most k points for each h, such that any two hypotheses "
        "differ on T(g) ∪ T(h).",
        opening="quantities.questions:admit",
        measure="quantities.no_clash:measure",
        batch="exhaustive.small_graphs:nctd",
        encoding=f"{_CLAUSES}:NCTD",
        witness="render.quantity_witnesses:no_clash",
        monotone=("members",),
    ),
    _compression(
        "compression",
        "The least k with a decoder under which every realizable sample is extended by the "
        "decoding of one of its subsamples of at most k points.",
        "decoder",
        monotone=_BOTH,
    ),
    _compression(
        "unlabeled_compression",
        "As compression, where the decoder sees only the subsample's points.",
        "decoder",
        binary_only=True,
        monotone=_BOTH,
    ),
    _compression(
        "order_compression",
        "The least k with an order of the class under which every realizable sample has a "
        "subsample of at most k points with the same first consistent member.",
        "order_and_stuck",
        monotone=("points",),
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
    Inequality("list_ds", "ds"),
    Inequality("graph", "star"),
    Inequality("density", "degeneracy"),
    Inequality("density", "nctd"),
    Inequality("degeneracy", "rtd"),
    Inequality("nctd", "rtd"),
    Inequality("td_min", "rtd"),
    Inequality("rtd", "td"),
    Inequality("rtd", "littlestone"),
    Inequality("td", "star"),
    Inequality("rtd", "order_compression"),
    Inequality("compression", "order_compression"),
    Inequality("compression", "unlabeled_compression"),
    Inequality("order_compression", "star"),
    Inequality("unlabeled_compression", "points"),
    Inequality("star", "points"),
    Inequality("hollow_star", "points"),
    # star + 1 ≤ hypotheses, and hollow_star ≤ star + 1
    Inequality("star", "hypotheses", upwards=lambda low: low + 1, downwards=lambda high: high - 1),
    Inequality("hollow_star", "star", upwards=lambda low: low - 1, downwards=lambda high: high + 1),
)

# Theorems of others, which docs/trust/ does not prove, each with its citation. No measurement uses
# them, so a sweep can test them. Only `cited.narrowed` does, and it says so.
CITED = {Inequality("density", "ds"): "density ≤ ds (Pabbaraju, 2026)"}
