"""A regularizer's predictions as a formula that has no variable for the hypothesis it outputs.

A label is predicted only if each hypothesis with another label loses to one with that label. Only
lower bounds rest on this module, and stored proofs depend on the order of variables and clauses.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise

import numpy as np

from verifier.kernel import orders
from verifier.kernel.cnf import Cnf
from verifier.kernel.cubes import Path
from verifier.kernel.fields import Ints, Json
from verifier.learners import sums
from verifier.learners.encoding import formula_name
from verifier.learners.families import Family, Marks
from verifier.learners.symmetric import symmetry
from verifier.learners.tasks import MAX_MISTAKES, Tasks, keep_within, numbered, starts

MAX_LITERALS = 60_000_000  # about 3 GB
_FEW_TERMS = 6  # a sum of so few needs no counter. This is part of the encoding


class Scale:
    """One row of ψ, which has no ties.

    With one λ, a mistake counts 1 and ψ is a whole part from 0 to `span`, plus a fraction. The
    least ψ is 0. Otherwise `span` is 0, and ψ is only an order.
    """

    def __init__(self, cnf: Cnf, x: int, hypotheses: int, span: int) -> None:
        self._cnf = cnf
        self._x = x
        self._span = span
        # before[a, b, span + c] says that ψ(a) < ψ(b) + c. It is 0 until it is needed.
        self._before = np.zeros((hypotheses, hypotheses, 2 * span + 1), dtype=np.int64)
        self.order: dict[tuple[int, int], int] = {}  # compares the fractions

    def before(self, winners: Ints, losers: Ints, lead: Ints | int = 0) -> Ints:
        """For each loser g, a row of literals: ψ(h) < ψ(g) + lead[g, h] for each winner h."""
        index = winners, losers[:, None], self._span + lead
        if not self._before[index].all():
            unused = self._before[winners, losers[:, None], 0] == 0
            for g, h in zip(*unused.nonzero(), strict=True):
                self._compare(*sorted((int(losers[g]), int(winners[h]))))
        found: Ints = self._before[index]
        return found

    def _compare(self, a: int, b: int) -> None:
        leads = range(-self._span, self._span + 1)
        literals = [self._cnf.var("before", self._x, a, b, c) for c in leads]
        self._before[a, b] = literals
        self._before[b, a] = [-literal for literal in reversed(literals)]

    def compared(self) -> dict[tuple[int, int], int]:
        """The literal for ψ(a) < ψ(b), for each pair that has one."""
        plain = self._before[:, :, self._span]
        return {(a, b): int(plain[a, b]) for a, b in np.argwhere(plain).tolist()}

    def reaches(self, h: int, whole: int) -> int:
        """The literal for ψ(h) ≥ `whole`, for a number from 1 to `span`."""
        return self._cnf.var("reaches", self._x, h, whole)

    def close(self, room: int) -> None:
        """Add the clauses that make the comparisons those of one ψ, in at most so many literals."""
        graph: dict[int, set[int]] = {}
        for a, b in self.compared():
            graph.setdefault(a, set()).add(b)
        name = "fraction" if self._span else "before"
        # The fractions are in a strict order. It is enough to forbid these cyclic triangles.
        triangles = []
        for a, others in orders.eliminated(graph):
            for b in others:
                self.order[min(a, b), max(a, b)] = self._cnf.var(name, self._x, *sorted((a, b)), 0)
                self.order[max(a, b), min(a, b)] = -self.order[min(a, b), max(a, b)]
            triangles.append((a, others))
        keep_within(sum(3 * len(others) ** 2 for _, others in triangles), room)
        less = self.order
        for a, others in triangles:
            cycles = ((less[a, b], less[b, c], less[c, a]) for b, c in combinations(others, 2))
            orders.forbid_cycles(self._cnf, cycles)
        if self._span:
            self._tie_to_parts(room)

    def _tie_to_parts(self, room: int) -> None:
        """What ψ(a) < ψ(b) + c says of the whole parts and the fractions of a and b."""
        span, add = self._span, self._cnf.add
        pairs = self.compared()
        keep_within(len(pairs) * 7 * (2 * span + 1) * (span + 1), room)
        steps = [[self.reaches(h, k) for k in range(1, span + 1)] for h in range(len(self._before))]
        for own in steps:
            for k in range(1, span):
                add(-own[k], own[k - 1])
        for a, b in pairs:
            literals = self._before[a, b].tolist()
            for c, literal in enumerate(literals, -span):
                if a < b and c < span:
                    add(-literal, literals[span + c + 1])
                for k in range(span + 1):
                    # If a's whole part is at least k, then b's is at least k − c. It is more than
                    # that unless a has the smaller fraction.
                    unless = [-literal, -steps[a][k - 1]] if k else [-literal]
                    for least, escape in ((k - c, []), (k - c + 1, [self.order[a, b]])):
                        if least > span:
                            add(*unless, *escape)
                        elif least > 0:
                            add(*unless, *escape, steps[b][least - 1])

    def least(self, h: int) -> Iterator[int]:
        """Literals that are true if h has the least ψ, which is 0."""
        if self._span:
            yield -self.reaches(h, 1)
            yield from (literal for (a, _), literal in self.order.items() if a == h)


class Predictions:
    """A formula that is satisfiable if some learner of a regularized family keeps to `cap`.

    `right[q]` is the literal which says that the learner gets the query q right.
    """

    def __init__(self, tasks: Tasks, family: Family, cap: int, limit: int = MAX_LITERALS) -> None:
        self.tasks = tasks
        self.family = family
        self.cnf = Cnf(formula_name(cap))
        hypotheses = len(tasks.table.cells)
        rows = family.rows(tasks)
        span = tasks.m if family.shifted else 0
        keep_within(len(tasks.samples) * hypotheses, MAX_MISTAKES)
        keep_within(rows * hypotheses**2 * (2 * span + 1), limit)
        self.scales = [Scale(self.cnf, x, hypotheses, span) for x in range(rows)]
        self._limit = limit
        self._size = 0  # the literals in the clauses that compare hypotheses

        # An answer is a sample, a test point and a label. Its first query stands for it.
        answers, answer = numbered(tasks.asked * len(tasks.table.labels) + tasks.label)
        decision = family.decisions(tasks)[answers]
        literals = []
        for queries in np.split(answers, starts(decision).nonzero()[0][1:]):
            literals += self._add_decision(queries)
        self.right: Ints = np.array(literals)[answer]
        for scale in self.scales:
            scale.close((limit - self._size) // rows)
        self._add_costs(cap)

    def _add_decision(self, queries: Ints) -> list[int]:
        """Add what it takes to give each of a decision's answers. Returns a literal for each."""
        tasks, family = self.tasks, self.family
        sample = int(tasks.sample[queries[0]])
        scale = self.scales[tasks.point[queries[0]] if family.per_point else 0]
        mistakes = tasks.mistakes[sample].astype(np.int64)
        gives = tasks.table.cells.T[tasks.point[queries]] == tasks.label[queries, None]
        allowed = family.allowed(mistakes)
        if not family.shifted and gives[:, mistakes == 0].all():
            allowed = mistakes == 0  # it can always choose in the version space, and that is free
        literals = self._add_answers(queries, gives[:, allowed])

        for unless, outputs in self._levels(sample, mistakes, allowed, scale):
            for literal, right in zip(literals, gives, strict=True):
                winners = (outputs & right).nonzero()[0]
                losers = (outputs & ~right).nonzero()[0]
                lead = mistakes[losers, None] - mistakes[winners] if family.shifted else 0
                self._add_beaten([*unless, -literal], scale.before(winners, losers, lead))
        return literals

    def _add_answers(self, queries: Ints, gives: Marks) -> list[int]:
        """A literal for each answer. gives[i, j] says whether the j-th allowed output gives it."""
        literals = []
        bounds = [*starts(self.tasks.point[queries]).nonzero()[0].tolist(), len(queries)]
        for begin, end in pairwise(bounds):  # the labels of one test point
            own = queries[begin:end].tolist()
            complete = gives[begin:end].any(axis=0).all()  # every output gives one of them
            if complete and len(own) == 2:
                literal = self.cnf.var("right", own[0])
                literals += [literal, -literal]
                continue
            labels = [self.cnf.var("right", query) for query in own]
            if complete:
                self.cnf.add(*labels)
            if len(labels) > 1:
                _at_most(self.cnf, dict.fromkeys(labels, 1), 1)
            literals += labels
        return literals

    def _levels(
        self, sample: int, mistakes: Ints, allowed: Marks, scale: Scale
    ) -> Iterator[tuple[list[int], Marks]]:
        """Sets of hypotheses, each with literals: unless one is true, the set's best is output."""
        counts = sorted(set(mistakes[allowed].tolist()))
        if self.family.shifted or len(counts) == 1:
            yield [], allowed
            return
        # With a λ for each sample, the output comes before all others with at most its mistakes.
        levels = [self.cnf.var("level", sample, count) for count in counts]
        self.cnf.add(*levels)
        for count, level in zip(counts, levels, strict=True):
            outputs = mistakes == count
            fewer = (mistakes < count).nonzero()[0]
            self._add_beaten([-level], scale.before(outputs.nonzero()[0], fewer))
            yield [-level], outputs

    def _add_beaten(self, unless: list[int], rows: Ints) -> None:
        """Unless one of these literals is true, each row has a true literal."""
        self._size += rows.size + len(rows) * len(unless)
        keep_within(self._size, self._limit)
        if rows.size:
            self.cnf.clauses += [unless + row for row in rows.tolist()]
        elif len(rows):
            self.cnf.add(*unless)

    def _add_costs(self, cap: int) -> None:
        tasks = self.tasks
        weights = [Counter[int]() for _ in range(1 if tasks.average else len(tasks.targets))]
        columns = tasks.task.tolist(), self.right.tolist(), tasks.weight.tolist()
        for task, literal, weight in zip(*columns, strict=True):
            weights[0 if tasks.average else task][-literal] += weight
        for own, forgiven in zip(weights, np.full(len(weights), tasks.forgiven), strict=True):
            adder = sums.clauses_to_add(len(own), cap + int(forgiven))
            keep_within(len(self.cnf.clauses) + adder, self._limit // 3)
            _at_most(self.cnf, own, cap + int(forgiven))

    def prefer_greatest(self, symmetries: Sequence[Ints], leading: Ints) -> None:
        """Keep only learners that no symmetry of the queries makes better on the `leading` ones.

        Better means lexicographically greater, as a list of right and wrong.
        """
        for image in symmetries:
            pairs = zip(
                self.right[leading].tolist(), self.right[image[leading]].tolist(), strict=True
            )
            self.cnf.not_below((own, other) for own, other in pairs if own != other)


class Beginnings(orders.Prefixes):
    """The cases for a regularizer with one row: which hypotheses have the least ψ, in order."""

    def __init__(self, predictions: Predictions) -> None:
        (self._scale,) = predictions.scales
        self._tasks = predictions.tasks
        self._family = predictions.family
        super().__init__(len(self._tasks.table.cells), self._scale.compared())

    def literals(self, path: Path) -> Iterator[int]:
        yield from super().literals(path)
        if path:
            yield from self._scale.least(path[0])

    def symmetry(self, field: Json) -> Ints:
        return symmetry(self._tasks, self._family, field).hypotheses


def _at_most(cnf: Cnf, weights: dict[int, int], cap: int) -> None:
    if len(weights) > _FEW_TERMS:
        sums.at_most(cnf, weights, cap)
        return
    negations = [-literal for literal in weights]
    for subset in _least_excesses(tuple(weights.values()), cap):
        cnf.add(*(negations[i] for i in subset))


@lru_cache(maxsize=1024)
def _least_excesses(weights: tuple[int, ...], cap: int) -> list[tuple[int, ...]]:
    """The sets of positions that weigh more than `cap`, and have no subset that does."""
    found = []
    for size in range(1, len(weights) + 1):
        for subset in combinations(range(len(weights)), size):
            own = [weights[i] for i in subset]
            if sum(own) - min(own) <= cap < sum(own):
                found.append(subset)
    return found
