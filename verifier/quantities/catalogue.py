"""The quantities, and the inequalities between them. Commands, help and manual all read this.

A quantity's module is imported only when it is needed. docs/extending.md shows how to add to it.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack

from verifier.classes.regularizer import REGULARIZER
from verifier.kernel.bounds import Inequality
from verifier.kernel.claim import Param, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.quantities.record import Methods, Quantity, Removed, Traits

GLOBAL = replace(REGULARIZER, allowed="a JSON list with one number per hypothesis")
_REGULARIZER = Param("regularizer", GLOBAL, "ψ for d_od and d_sod, instead of the best one")
_LIST_SIZE = Param("list", whole(1, 1_000_000), "the k of list_ds; by default 2", 2)
_BOTH: tuple[Removed, ...] = ("members", "points")
QUANTITIES: dict[str, Quantity] = {}  # they are measured in this order


def _listed(**traits: Unpack[Traits]) -> Callable[[Callable[[], Methods]], Quantity]:
    """List a quantity. The function has its name, and its definition as the docstring."""

    def record(imported: Callable[[], Methods]) -> Quantity:
        name, definition = imported.__name__, " ".join((imported.__doc__ or "").split())
        QUANTITIES[name] = Quantity(name, definition, imported, **traits)
        return QUANTITIES[name]

    return record


@_listed(binary_only=True, partial=True, reduced=True, monotone=_BOTH, second_method="sat")
def vc() -> Methods:
    """The most points on which every pattern occurs."""
    from verifier.quantities.dimensions import methods

    return methods("vc")


@_listed(partial=True, reduced=True, monotone=_BOTH, second_method="sat")
def natarajan() -> Methods:
    """The most points on which two words differ everywhere, and all their mixtures occur."""
    from verifier.quantities.dimensions import methods

    return methods("natarajan")


@_listed(partial=True, reduced=True, monotone=_BOTH, second_method="sat")
def ds() -> Methods:
    """The most points on which the class contains a pseudocube."""
    from verifier.quantities.dimensions import methods

    return methods("ds")


@_listed(partial=True, reduced=True, monotone=_BOTH, second_method="sat")
def graph() -> Methods:
    """The most points on which every pattern of agreeing with a word occurs."""
    from verifier.quantities.dimensions import methods

    return methods("graph")


@_listed(reduced=True, monotone=("points",), second_method="ilp")
def fallback_core() -> Methods:
    """The size of a least non-empty set that has a member consistent with each ambiguous sample
    (5.1).
    """
    from verifier.quantities.cores import FALLBACK_CORE

    return FALLBACK_CORE


@_listed(arguments={"regularizer": _REGULARIZER}, reduced=True, monotone=_BOTH, second_method="sat")
def d_od() -> Methods:
    """The largest VC dimension of the sets on which a target disagrees with the hypotheses ranked
    at or below it, under the best regularizer (5.6).
    """
    from verifier.quantities.contours import D_OD

    return D_OD


@_listed(
    arguments={"regularizer": _REGULARIZER}, reduced=True, monotone=("points",), second_method="sat"
)
def d_sod() -> Methods:
    """As d_od, for the hypotheses that some sample labelled by the target selects (5.9)."""
    from verifier.quantities.contours import D_SOD

    return D_SOD


@_listed(binary_only=True, partial=True, reduced=True, monotone=_BOTH, second_method="sat")
def disambiguation() -> Methods:
    """How low the VC dimension can be once every undefined cell is filled in."""
    from verifier.quantities.dimensions import DISAMBIGUATION

    return DISAMBIGUATION


@_listed(partial=True, reduced=True, monotone=_BOTH)
def littlestone() -> Methods:
    """The depth of the deepest mistake tree: the most mistakes that can be forced online."""
    from verifier.quantities.littlestone import LITTLESTONE

    return LITTLESTONE


@_listed(monotone=_BOTH)
def labels() -> Methods:
    """The most labels at one point."""
    from verifier.quantities.counting import LABELS

    return LABELS


@_listed(binary_only=True, condition=True, second_method="sat")
def maximum() -> Methods:
    """1 if the hypotheses are as many as the sets of at most vc points, else 0."""
    from verifier.quantities.counting import MAXIMUM

    return MAXIMUM


@_listed(binary_only=True, condition=True)
def ample() -> Methods:
    """1 if the hypotheses are as many as the shattered sets, counting the empty one, else 0."""
    from verifier.quantities.counting import AMPLE

    return AMPLE


@_listed(whole=False, monotone=("members",))
def density() -> Methods:
    """The most edges per member that a subclass has in the one-inclusion graph, where a line with m
    members counts m − 1 times.
    """
    from verifier.quantities.one_inclusion import DENSITY

    return DENSITY


@_listed(monotone=("members",))
def degeneracy() -> Methods:
    """The largest d such that, in some subclass, every member has a neighbour in d directions."""
    from verifier.quantities.one_inclusion import DEGENERACY

    return DEGENERACY


@_listed(arguments={"k": _LIST_SIZE}, reduced=True, monotone=_BOTH, second_method="sat")
def list_ds() -> Methods:
    """The most points that carry a non-empty set of words, each with k neighbours in that set in
    each direction.
    """
    from verifier.quantities.list_ds import LIST_DS

    return LIST_DS


@_listed(reduced=True, second_method="sat")
def td_min() -> Methods:
    """The fewest points that teach some hypothesis."""
    from verifier.quantities.teaching import TD_MIN

    return TD_MIN


@_listed(reduced=True, monotone=("members",), second_method="sat")
def rtd() -> Methods:
    """The largest td_min of a subclass."""
    from verifier.quantities.teaching import RTD

    return RTD


@_listed(reduced=True, monotone=("members",), second_method="sat")
def td() -> Methods:
    """The fewest points that teach a hypothesis, for the worst hypothesis."""
    from verifier.quantities.teaching import TD

    return TD


@_listed(reduced=True, monotone=_BOTH, second_method="sat")
def star() -> Methods:
    """The most points of a realizable sample that has a ray at each."""
    from verifier.quantities.stars import STAR

    return STAR


@_listed(reduced=True, monotone=("points",), second_method="sat")
def hollow_star() -> Methods:
    """The most points of an unrealizable sample that has a ray at each, or 0 if there is none. Each
    of its labels is one that the class has at that point.
    """
    from verifier.quantities.stars import HOLLOW_STAR

    return HOLLOW_STAR


@_listed(reduced=True, monotone=("members",))
def nctd() -> Methods:
    """The least k with a set T(h) of at most k points for each h, such that any two hypotheses
    differ on T(g) ∪ T(h).
    """
    from verifier.quantities.no_clash import NCTD

    return NCTD


@_listed(partial=True, reduced=True, monotone=_BOTH)
def compression() -> Methods:
    """The least k with a decoder under which every realizable sample is extended by the decoding of
    one of its subsamples of at most k points.
    """
    from verifier.quantities.compression import COMPRESSION

    return COMPRESSION


@_listed(binary_only=True, partial=True, reduced=True, monotone=_BOTH)
def unlabeled_compression() -> Methods:
    """As compression, where the decoder sees only the subsample's points."""
    from verifier.quantities.compression import UNLABELED_COMPRESSION

    return UNLABELED_COMPRESSION


@_listed(partial=True, reduced=True, monotone=("points",))
def order_compression() -> Methods:
    """The least k with an order of the class under which every realizable sample has a subsample of
    at most k points with the same first consistent member.
    """
    from verifier.quantities.compression import ORDER_COMPRESSION

    return ORDER_COMPRESSION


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


def _below_hypotheses(name: str) -> Inequality:
    return Inequality(name, "hypotheses", upwards=lambda low: low + 1, downwards=lambda up: up - 1)


# Each holds wherever both sides are defined, for all arguments, and docs/trust/ proves it.
# `points` and `hypotheses` are the size of the reduced class. Those that share witnesses come
# first, since of two equal bounds the first is kept.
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
    Inequality("order_compression", "points"),
    _below_hypotheses("order_compression"),
    Inequality("unlabeled_compression", "points"),
    Inequality("star", "points"),
    Inequality("hollow_star", "points"),
    _below_hypotheses("star"),
    # hollow_star ≤ star + 1
    Inequality("hollow_star", "star", upwards=lambda low: low - 1, downwards=lambda high: high + 1),
)

# Theorems of others, which docs/trust/ does not prove, each with its citation. No measurement uses
# them, so a sweep can test them. Only `cited.narrowed` does, and it says so.
CITED = {Inequality("density", "ds"): "density ≤ ds (Pabbaraju, 2026)"}
