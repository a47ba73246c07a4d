"""The least DS dimension of a proper envelope. See docs/trust/envelopes.md.

An envelope is a class that holds the given one, together with a learner that outputs only its
members and costs none of the given class's tasks more than a cap.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verifier.classes.table import Table, first_occurrences
from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import require
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, at_least, at_most, fingerprint
from verifier.learners.failures import Trials
from verifier.learners.sums import at_most as at_most_weight
from verifier.learners.tasks import Exact, Tasks
from verifier.quantities.shattering import Shattered, dimension

OWN = -1  # in a new member, a label that no other member has at that point
Word = tuple[int, ...]


class Pseudocube(NamedTuple):
    points: Word
    words: list[Word]


class Envelope(NamedTuple):
    """The class and then the new members, the learner's output on each sample, and its error."""

    cells: Ints
    samples: Ints
    choices: Ints
    error: Number


@dataclass(frozen=True, eq=False)
class LeastEnvelope(Question):
    """The least DS dimension of an envelope whose learner errs at most `error`."""

    name = "envelope"
    searching = ("members",)
    tasks: Tasks
    error: Number
    epsilon: Number | None = None

    @property
    def about(self) -> str:
        return f"{fingerprint(self.tasks.table.cells)}, {self.tasks.about}"

    @property
    def cap(self) -> int:
        return int(self.error // self.tasks.unit)

    @cached_property
    def _trials(self) -> Trials | None:
        return None if self.epsilon is None else Trials(self.tasks, self.epsilon)

    def completed(self, members: Ints) -> Ints:
        """The class and then some new members, with a number for each one's own label."""
        table = self.tasks.table
        own = len(table.labels) + np.arange(len(members))[:, None]
        return np.vstack([table.cells, np.where(members == OWN, own, members)])

    def by_members(self, members: Json, choices: Json) -> Answer:
        """The new members, and for each sample the member, old or new, that the learner outputs."""
        tasks, table = self.tasks, self.tasks.table
        new = fields.integers(members, OWN, len(table.labels) - 1, (None, len(table.points)))
        cells = self.completed(new)
        require(len(first_occurrences(cells)) == len(cells), "a member is repeated")
        chosen = fields.indices(choices, len(cells), len(tasks.samples))
        costs = self._costs(cells[chosen[tasks.sample], tasks.point] != tasks.label)
        cost = int(costs.sum() if tasks.average else costs.max())
        require(cost <= self.cap, "the learner errs too much")
        found = Envelope(cells, tasks.samples, chosen, tasks.error(cost))
        return at_most(dimension(Table.of(cells).codes, "ds") or 0, found)

    def _costs(self, wrong: Exact) -> Exact:
        if self._trials is None:
            return self.tasks.costs(wrong)
        return self._trials.costs_of(wrong)

    def by_words(self, points: Json, rows: Json) -> Answer:
        """A pseudocube of the class is one of every envelope."""
        cells = self.tasks.table.cells
        named = fields.distinct(points, cells.shape[1]), fields.distinct(rows, len(cells))
        return at_least(len(named[0]), Shattered(*named).checked(cells, "ds"))

    def by_refutation(self, size: Json, pseudocubes: Json, proof: Json) -> Answer:
        """Every envelope holds one of these pseudocubes, each on `size` points."""
        table, size = self.tasks.table, fields.integer(size, 1)
        cnf, found = self.formula(), []
        for listed in fields.items(pseudocubes):
            given_points, given_words = fields.items(listed, 2)
            points = fields.distinct(given_points, len(table.points), size)
            words = fields.integers(given_words, 0, len(table.labels) - 1, (None, size))
            Shattered(np.arange(size), np.arange(len(words))).checked(words, "ds")
            found.append(Pseudocube(tuple(points.tolist()), list(map(tuple, words.tolist()))))
            self.forbid(cnf, found[-1])
        cnf.refute(proof)
        return at_least(size, found)

    def formula(self) -> Cnf:
        """Satisfiable if some learner keeps to the cap.

        The variable (gives, s, x, y) says that the output on the sample s has the label y at x.
        It exists only where some query asks for that.
        """
        tasks = self.tasks if self._trials is None else self._trials.as_tasks
        cnf = Cnf("envelope")
        charges: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        rivals: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        queries = tasks.task, tasks.sample, tasks.point, tasks.label, tasks.weight
        for task, s, x, y, weight in zip(*(column.tolist() for column in queries), strict=True):
            rivals[s, x][y] = cnf.var("gives", s, x, y)
            charges[0 if tasks.average else task][-rivals[s, x][y]] += weight
        for labels in rivals.values():
            cnf.at_most(list(labels.values()), 1)
        if self._trials is not None:
            self._trials.limit(cnf, charges, self.cap)
        else:
            for weights in charges.values():
                at_most_weight(cnf, weights, self.cap)
        return cnf

    def forbid(self, cnf: Cnf, pseudocube: Pseudocube) -> None:
        """Add that some word of a pseudocube is in neither the class nor any output."""
        points, words = pseudocube
        old = set(map(tuple, self.tasks.table.cells[:, points].tolist()))
        new = [word for word in words if word not in old]
        for word in new:
            if ("present", points, word) not in cnf.variables:
                present = cnf.var("present", points, word)
                for s in range(len(self.tasks.samples)):
                    names = [("gives", s, x, y) for x, y in zip(points, word, strict=True)]
                    if all(name in cnf.variables for name in names):
                        cnf.add(*(-cnf.variables[name] for name in names), present)
        cnf.add(*(-cnf.var("present", points, word) for word in new))
