"""The error models, and the targets and distributions that an i.i.d. model ranges over."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from verifier.classes.components import hard_pairs
from verifier.classes.table import Table
from verifier.kernel import fields
from verifier.kernel.claim import FLAG, TEXT, Kind, Param, fraction, whole
from verifier.kernel.errors import BadInput, require
from verifier.kernel.exact import Number
from verifier.kernel.fields import Json
from verifier.kernel.question import fingerprint
from verifier.learners.families import Family
from verifier.learners.tasks import (
    MAX_SAMPLE,
    Detail,
    Pair,
    Tasks,
    agnostic,
    chosen_tasks,
    independent,
    leave_one_out,
)

Pairs = tuple[tuple[int, tuple[Number, ...]], ...]  # a target, and a probability for each point
Chosen = tuple[tuple[int, tuple[int, ...]], ...]  # a target, and the points of its task
MAX_MEMBERS = 25  # of a list or a vote
NO_LABEL = ""  # what an undefined cell holds, once it is marked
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


def _load_chosen(field: Json) -> Chosen:
    require(isinstance(field, dict) and set(field) == {"targets", "points"}, "no tasks")
    targets = [fields.integer(target) for target in fields.items(field["targets"])]
    rows = fields.items(field["points"], len(targets))
    points = (tuple(map(fields.integer, fields.items(row))) for row in rows)
    return tuple(zip(targets, points, strict=True))


def _dump_chosen(chosen: Chosen) -> Json:
    return {"targets": [h for h, _ in chosen], "points": [points for _, points in chosen]}


CHOSEN = Kind(
    "tasks", _load_chosen, _dump_chosen, 'JSON such as [{"target": 0, "points": ["x0", "x1"]}]'
)
TASKS = Param("tasks", CHOSEN, "leave-one-out on these tasks alone")
# The models next to the paper's own. docs/models.md says which of them combine.
NEIGHBOURS = (
    Param("undefined", Kind("undefined", TEXT.load), "the label that means 'undefined'"),
    Param("agnostic", FLAG, "any labels, and mistakes beyond the best hypothesis's", default=False),
    Param("list", whole(1, MAX_MEMBERS), "in the family any: predict a list of so many labels"),
    Param("votes", whole(1, MAX_MEMBERS), "in proper or consistent: so many members vote"),
)
# Each pair of options that is not built.
_APART = (
    ("tasks", "m"),
    ("agnostic", "m"),
    ("agnostic", "tasks"),
    ("agnostic", "undefined"),
    ("list", "votes"),
    ("list", "epsilon"),
    ("votes", "epsilon"),
    ("undefined", "pairs all"),
    ("list", "pairs all"),
    ("votes", "pairs all"),
)


def require_task(target: int, points: Sequence[int], table: Table) -> None:
    """Raises BadInput unless a chosen task fits the table."""
    if not 0 <= target < len(table.hypotheses):
        raise BadInput(f"there is no hypothesis {target}")
    if not 0 < len(points) <= MAX_SAMPLE:
        raise BadInput(f"a task has from 1 to {MAX_SAMPLE} points, not {len(points):,}")
    if min(points) < 0 or max(points) >= len(table.points):
        raise BadInput("a task names a point that the class does not have")


def _require_defined(target: int, points: Iterable[int], table: Table) -> None:
    for x in () if table.gaps is None else points:
        assert table.gaps is not None
        if table.gaps[target, x]:
            raise BadInput(
                f"the target {table.hypotheses[target]} is undefined at {table.points[x]}"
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

    If `randomized`, a learner is drawn at random and pays its expected cost. With `chosen`, only
    those tasks count, and `n` is their size. The last four are the `NEIGHBOURS`.
    """

    n: int | None = None
    distinct: bool = False
    m: int | None = None
    pairs: Pairs | str | None = None
    average: bool = False
    epsilon: Number | None = None
    randomized: bool = False
    chosen: Chosen | None = None
    undefined: str | None = None
    agnostic: bool = False
    list: int | None = None
    votes: int | None = None

    def __post_init__(self) -> None:
        options = vars(self) | {"tasks": self.chosen, "pairs all": self.pairs == ALL}
        for apart in _APART:
            if all(options[name] is not None and options[name] is not False for name in apart):
                raise BadInput("--{} is not supported with --{}".format(*apart))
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
        if self.chosen == ():
            raise BadInput("there is no task")
        for _, points in self.chosen or ():
            if len(points) != self.n:
                raise BadInput(f"all tasks must have {self.n} points, and one has {len(points)}")
            if self.distinct and len(set(points)) < len(points):
                raise BadInput("a task repeats a point, so leave out --distinct")

    @classmethod
    def of(cls, tasks: Chosen | None, n: int | None, **options: Any) -> "Model":
        """The model that a command's options name. Chosen tasks say what n is."""
        return cls(n=n or (len(tasks[0][1]) if tasks else None), chosen=tasks, **options)

    def __str__(self) -> str:
        if self.n is not None:
            kind = "distinct points" if self.distinct else "points, repeats allowed"
            kind = kind if self.n > 1 else "point"
            text = f"leave-one-out mistakes on the worst task of {self.n} {kind}"
            if self.chosen:
                text = f"leave-one-out mistakes on the worst of the given tasks, with n = {self.n}"
        else:
            loss = f"chance of a loss above {self.epsilon}"
            cost = "expected error" if self.epsilon is None else loss
            over = "averaged over the pairs" if self.average else "on the worst pair"
            if self.pairs == ALL:
                over = "on the worst of all targets and distributions"
            text = f"{cost} after {self.m} i.i.d. example{'s' * (self.m != 1)}, {over}"
        text += ", with any labels, less the fewest that one hypothesis makes" * self.agnostic
        text += f", where {self.undefined} means undefined" * (self.undefined is not None)
        text += f", for lists of at most {self.list} labels" * bool(self.list)
        text += f", for a vote of {self.votes} members" * bool(self.votes)
        return text + ", for randomised learners" * self.randomized

    def about(self, table: Table) -> str:
        """What tells this model on a class from the others that one command may ask about."""
        size = f"{self.n} points" if self.m is None else f"{self.m} examples"
        flags = filter(vars(self).get, ("distinct", "agnostic", "randomized", "average"))
        loss = [] if self.epsilon is None else [f"a loss above {self.epsilon}"]
        return ", ".join([fingerprint(self.marked(table).cells), size, *flags, *loss])

    def learners(self, family: Family) -> Family:
        """A family with the lists or the votes of this model, if it can have them."""
        if self.list and not family.unrestricted:
            raise BadInput(f"--list is not supported with {family.name}: it is for the family any")
        if self.votes and (family.regularized or family.per_point):
            raise BadInput(
                f"--votes is not supported with {family.name}: it is for proper and consistent"
            )
        members = self.list or self.votes or 1
        return family if members == 1 else family.with_members(members)

    def marked(self, table: Table) -> Table:
        """The class with its `gaps`, which hold a label of their own that is right for no query."""
        gaps = table.gaps
        if self.undefined in table.labels:
            holds_mark = table.cells == table.labels.index(self.undefined)
            gaps = holds_mark if gaps is None else gaps | holds_mark
        if gaps is None:
            return table
        cells = np.where(gaps, len(table.labels), table.cells)
        return replace(table, cells=cells, labels=(*table.labels, NO_LABEL), gaps=gaps)

    def has_tasks(self, table: Table) -> bool:
        """Whether some hypothesis is defined on as many points as a task needs."""
        gaps = self.marked(table).gaps
        most = len(table.points) if gaps is None else int((~gaps).sum(axis=1).max())
        return most >= ((self.n or 1) if self.distinct else 1)

    def detail(self, family: Family) -> Detail:
        """How much of a sample can matter to the best learner of a family."""
        return "multiset" if self.m is None else family.detail(self.average or self.randomized)

    def pairs_of(self, table: Table) -> Sequence[Pair]:
        """The pairs of an i.i.d. model that has finitely many."""
        marked = self.marked(table)
        if isinstance(self.pairs, str):
            assert self.pairs == UNIFORM
            if marked.gaps is None:  # one distribution serves all, which saves memory
                _, chances = _uniform(0, list(range(len(table.points))))
                return [(target, chances) for target in range(len(table.cells))]
            supports = (row.nonzero()[0].tolist() for row in ~marked.gaps)
            return [_uniform(target, points) for target, points in enumerate(supports) if points]
        pairs = (
            [sparse(*pair, table) for pair in self.pairs] if self.pairs else default_pairs(table)
        )
        for target, chances in pairs:
            _require_defined(target, chances, marked)
        return pairs

    def tasks(
        self, table: Table, detail: Detail, outputs: Table | None = None, most: int | None = None
    ) -> Tasks:
        """The queries and their weights, before any `epsilon`.

        `outputs` is a table that begins with the class, if learners may output more than that.
        `most` is a limit on the queries, if it is lower than the usual one.
        """
        marked = self.marked(table)
        if self.chosen:
            for target, points in self.chosen:
                require_task(target, points, table)
                _require_defined(target, points, marked)
            targets, rows = map(np.array, zip(*self.chosen, strict=True))
            return chosen_tasks(marked, targets, rows, most)
        if self.distinct and (self.n or 0) > len(table.points):
            raise BadInput(
                f"{self.n} distinct points are more than the class's {len(table.points)}"
            )
        if marked.gaps is not None and not self.has_tasks(table):
            raise BadInput("there is no task: no hypothesis is defined on enough points")
        if self.m is None:
            assert self.n is not None
            if self.agnostic:
                return agnostic(table.total("--agnostic"), self.n, self.distinct, most)
            return leave_one_out(marked, self.n, self.distinct, most)
        pairs = self.pairs_of(table)
        if self.average or not self.randomized:
            return independent(outputs or marked, self.m, pairs, self.average, detail, most)
        # A learner that has a coin needs no more of a sample than it does in an average.
        mean = independent(outputs or marked, self.m, pairs, True, detail, most)
        return replace(mean, unit=mean.unit * len(pairs), average=False)
