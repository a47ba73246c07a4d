"""The error models, and the targets and distributions that an i.i.d. model ranges over."""

from dataclasses import dataclass, replace
from fractions import Fraction

from verifier.classes.components import hard_pairs
from verifier.classes.table import Table
from verifier.kernel import fields
from verifier.kernel.claim import FLAG, Kind, Param, fraction, whole
from verifier.kernel.errors import BadInput, require
from verifier.kernel.exact import Number
from verifier.kernel.fields import Json
from verifier.learners.families import Family
from verifier.learners.tasks import MAX_SAMPLE, Detail, Pair, Tasks, independent, leave_one_out

Pairs = tuple[tuple[int, tuple[Number, ...]], ...]  # a target, and a probability for each point
UNIFORM = "uniform"  # every target, with the uniform distribution
ALL = "all"  # every target, with every distribution


def _load_pairs(field: Json) -> Pairs | str:
    if field in (UNIFORM, ALL):
        return str(field)
    require(isinstance(field, dict) and set(field) == {"targets", "distributions"}, "no pairs")
    targets = [fields.integer(target) for target in fields.items(field["targets"])]
    rows = fields.items(field["distributions"], len(targets))
    chances = (tuple(map(fields.rational, fields.items(row))) for row in rows)
    return tuple(zip(targets, chances, strict=True))


def _dump_pairs(pairs: Pairs | str) -> Json:
    if isinstance(pairs, str):
        return pairs
    return {"targets": [h for h, _ in pairs], "distributions": [d for _, d in pairs]}


PAIRS = Kind(
    "pairs",
    _load_pairs,
    _dump_pairs,
    allowed='all, uniform, or JSON such as [{"target": 0, "distribution": ["1/2", "1/2"]}]',
)
_BELOW_ONE = fraction(lambda x: 0 <= x < 1, "at least 0 and below 1")
MODEL = (
    Param("n", whole(1, MAX_SAMPLE), "leave-one-out on n points"),
    Param("distinct", FLAG, "the n points are distinct", default=False),
    Param("m", whole(0, MAX_SAMPLE), "i.i.d. with m examples"),
    Param("pairs", PAIRS, "the targets and distributions, if not the paper's"),
    Param("average", FLAG, "the mean over the pairs, in place of the worst", default=False),
    Param("epsilon", _BELOW_ONE, "the chance of a loss above this, in place of the expected loss"),
)


def sparse(target: int, distribution: tuple[Number, ...], table: Table) -> Pair:
    """A pair as the tasks take it. Raises BadInput unless it fits the table."""
    if not 0 <= target < len(table.hypotheses):
        raise BadInput(f"there is no hypothesis {target}")
    if len(distribution) != len(table.points):
        raise BadInput(
            f"there are {len(distribution)} probabilities for {len(table.points)} points"
        )
    chances = {x: p for x, p in enumerate(distribution) if p}
    if min(chances.values(), default=0) < 0:
        raise BadInput("a probability is negative")
    if (total := sum(chances.values())) != 1:
        raise BadInput(f"the distribution sums to {total!s:.40}, not to exactly 1")
    return target, chances


def _uniform(target: int, points: list[int]) -> Pair:
    return target, dict.fromkeys(points, Fraction(1, len(points)))


def default_pairs(table: Table) -> list[Pair]:
    """The hard pairs that a construction comes with."""
    if not hard_pairs(table):
        raise BadInput(
            "--m needs --pairs: all (every target and distribution), uniform (every target, with "
            "the uniform distribution) or a file. Only tripartite, tournament and incidence have "
            "pairs of their own"
        )
    return [_uniform(target, points.tolist()) for target, points in hard_pairs(table)]


@dataclass(frozen=True)
class Model:
    """Leave-one-out with `n` and perhaps `distinct`, or i.i.d. with `m` and the next three.

    If `randomized`, a learner is drawn at random and pays its expected cost.
    """

    n: int | None = None
    distinct: bool = False
    m: int | None = None
    pairs: Pairs | str | None = None
    average: bool = False
    epsilon: Number | None = None
    randomized: bool = False

    def __post_init__(self) -> None:
        if (self.n is None) == (self.m is None):
            raise BadInput("give one error model: --n (leave-one-out) or --m (i.i.d.)")
        if self.m is not None and self.distinct:
            raise BadInput("distinct belongs to leave-one-out (n), not to i.i.d. (m)")
        if self.n is not None and (self.pairs is not None or self.average):
            raise BadInput("pairs and average belong to i.i.d. (m), not to leave-one-out (n)")
        if self.n is not None and self.epsilon is not None:
            raise BadInput("epsilon belongs to i.i.d. (m): leave-one-out (n) has no distribution")
        if self.pairs == ():
            raise BadInput("there is no pair of a target and a distribution")
        if self.pairs == ALL and self.average:
            raise BadInput("all distributions have no average: give pairs uniform, or a file")

    def __str__(self) -> str:
        if self.n is not None:
            kind = "distinct points" if self.distinct else "points, repeats allowed"
            kind = kind if self.n > 1 else "point"
            text = f"leave-one-out mistakes on the worst task of {self.n} {kind}"
        else:
            loss = f"chance of a loss above {self.epsilon}"
            cost = "expected error" if self.epsilon is None else loss
            over = "averaged over the pairs" if self.average else "on the worst pair"
            if self.pairs == ALL:
                over = "on the worst of all targets and distributions"
            text = f"{cost} after {self.m} i.i.d. example{'s' * (self.m != 1)}, {over}"
        return text + ", for randomised learners" * self.randomized

    def detail(self, family: Family) -> Detail:
        """How much of a sample can matter to the best learner of a family."""
        return "multiset" if self.m is None else family.detail(self.average or self.randomized)

    def pairs_of(self, table: Table) -> list[Pair]:
        """The pairs of an i.i.d. model that has finitely many."""
        if self.pairs is None:
            return default_pairs(table)
        if isinstance(self.pairs, str):
            assert self.pairs == UNIFORM
            points = list(range(len(table.points)))
            return [_uniform(target, points) for target in range(len(table.cells))]
        return [sparse(*pair, table) for pair in self.pairs]

    def tasks(
        self, table: Table, detail: Detail, outputs: Table | None = None, most: int | None = None
    ) -> Tasks:
        """The queries and their weights, before any `epsilon`.

        `outputs` is a table that begins with the class, if learners may output more than that.
        `most` is a limit on the queries, if it is lower than the usual one.
        """
        if self.m is None:
            assert self.n is not None
            if self.distinct and self.n > len(table.points):
                raise BadInput(
                    f"{self.n} distinct points are more than the class's {len(table.points)}"
                )
            return leave_one_out(table, self.n, self.distinct, most)
        pairs = self.pairs_of(table)
        if self.average or not self.randomized:
            return independent(outputs or table, self.m, pairs, self.average, detail, most)
        # A learner that has a coin needs no more of a sample than it does in an average.
        mean = independent(outputs or table, self.m, pairs, True, detail, most)
        return replace(mean, unit=mean.unit * len(pairs), average=False)
