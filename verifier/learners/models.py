"""The three error models, and the paper's own targets and distributions."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from verifier.classes.table import Table
from verifier.kernel import fields
from verifier.kernel.claim import FLAG, Kind, Param, whole
from verifier.kernel.errors import BadInput, require
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json
from verifier.learners.families import Family
from verifier.learners.tasks import MAX_SAMPLE, Detail, Pair, Tasks, independent, leave_one_out

Pairs = tuple[tuple[int, tuple[Number, ...]], ...]  # a target, and a probability for each point


def _load_pairs(field: Json) -> Pairs:
    require(isinstance(field, dict) and set(field) == {"targets", "distributions"}, "no pairs")
    targets = [fields.integer(target) for target in fields.items(field["targets"])]
    rows = fields.items(field["distributions"], len(targets))
    chances = (tuple(map(fields.rational, fields.items(row))) for row in rows)
    return tuple(zip(targets, chances, strict=True))


PAIRS = Kind(
    "pairs",
    _load_pairs,
    lambda pairs: {"targets": [h for h, _ in pairs], "distributions": [d for _, d in pairs]},
    allowed='JSON such as [{"target": 0, "distribution": ["1/2", "1/2"]}]',
)
MODEL = (
    Param("n", whole(1, MAX_SAMPLE), "leave-one-out on n points"),
    Param("distinct", FLAG, "the n points are distinct", default=False),
    Param("m", whole(0, MAX_SAMPLE), "i.i.d. with m examples"),
    Param("pairs", PAIRS, "the targets and distributions, if not the paper's"),
    Param("average", FLAG, "the mean over the pairs, in place of the worst", default=False),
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


def default_pairs(table: Table) -> list[Pair]:
    """Every (h_e, D_{a,e}) of Theorem 4.6, or every (g_v, uniform on Z_v) of Theorem 4.2."""

    def uniform(h: int, points: Ints) -> Pair:
        return h, dict.fromkeys(points.tolist(), Fraction(1, len(points)))

    name = (table.construction or "").partition(":")[0].strip()
    if name not in ("tripartite", "tournament", "incidence") or "+" in str(table.construction):
        raise BadInput(
            "--m needs --pairs: only tripartite, tournament and incidence have their own"
        )
    rows = table.cells[: len(table.cells) - (table.hypotheses[-1] == "h$")]
    if name == "incidence":
        return list(map(uniform, range(len(rows)), np.split(np.arange(rows.shape[1]), len(rows))))
    return [
        uniform(h, (row == a).nonzero()[0]) for h, row in enumerate(rows) for a in np.unique(row)
    ]


@dataclass(frozen=True)
class Model:
    """Leave-one-out with `n` and perhaps `distinct`, or i.i.d. with `m`, `pairs` and `average`."""

    n: int | None = None
    distinct: bool = False
    m: int | None = None
    pairs: Pairs | None = None
    average: bool = False

    def __post_init__(self) -> None:
        if (self.n is None) == (self.m is None):
            raise BadInput("give one error model: n (leave-one-out) or m (i.i.d.)")
        if self.m is not None and self.distinct:
            raise BadInput("distinct belongs to leave-one-out (n), not to i.i.d. (m)")
        if self.n is not None and (self.pairs is not None or self.average):
            raise BadInput("pairs and average belong to i.i.d. (m), not to leave-one-out (n)")
        if self.pairs == ():
            raise BadInput("there is no pair of a target and a distribution")

    def __str__(self) -> str:
        if self.n is not None:
            kind = "distinct points" if self.distinct else "points, repeats allowed"
            kind = kind if self.n > 1 else "point"
            return f"leave-one-out mistakes on the worst task of {self.n} {kind}"
        over = "averaged over the pairs" if self.average else "on the worst pair"
        return f"expected error after {self.m} i.i.d. example{'s' * (self.m != 1)}, {over}"

    def detail(self, family: Family) -> Detail:
        """How much of a sample can matter to the best learner of a family."""
        return "multiset" if self.m is None else family.detail(self.average)

    def tasks(self, table: Table, detail: Detail) -> Tasks:
        if self.m is not None:
            given = [sparse(*pair, table) for pair in self.pairs or ()]
            return independent(table, self.m, given or default_pairs(table), self.average, detail)
        assert self.n is not None
        if self.distinct and self.n > len(table.points):
            raise BadInput(
                f"{self.n} distinct points are more than the class's {len(table.points)}"
            )
        return leave_one_out(table, self.n, self.distinct)
