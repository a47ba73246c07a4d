"""What a learner has to decide, what each option costs, and the two encodings of that.

Only lower bounds rest on this module. So an encoding may leave out any constraint, but every
learner of the family must give a solution that costs no more than it does.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, pairwise, product
from math import gcd
from typing import NamedTuple

import numpy as np

from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import Invalid
from verifier.kernel.fields import Ints
from verifier.kernel.ilp import Program
from verifier.learners.families import CONSISTENT, Family, wrong
from verifier.learners.tasks import MAX_MISTAKES, MAX_SAMPLE, Tasks, numbered, starts, totals

MAX_PAIRS = 30_000_000  # of an option and a query that it answers
MAX_CLAUSES = 20_000_000
_COUNTER = 10_000  # variables in a counter, beyond which weights are also added in binary


class TooLarge(Invalid):
    """An encoding is past its limit."""


class Option(NamedTuple):
    hypothesis: int
    mistakes: int
    charges: frozenset[tuple[int, int]]  # (task, amount)


class Choices:
    """Decisions, their options, and the options' charges, each sorted by the one before.

    A decision is a sample, or a sample with a test point; an option is a hypothesis; a charge is
    what an option costs one task. An average is one task, the sum of all. With `among`, only
    those tasks count.
    """

    def __init__(
        self, tasks: Tasks, family: Family, among: Ints | None = None, limit: int = MAX_PAIRS
    ) -> None:
        self.tasks, count = tasks, 1 if tasks.average else len(tasks.targets)
        task = tasks.task % count
        counted = np.full(count, among is None)
        counted[[] if among is None else among] = True
        queries = counted[task].nonzero()[0]
        owner = family.decisions(tasks)
        queries = queries[(owner[queries] * count + task[queries]).argsort(kind="stable")]
        begins = starts(owner[queries])
        first, within = begins.nonzero()[0], begins.cumsum() - 1
        sizes, sample = np.bincount(within), tasks.sample[queries[first]]
        self.owner = owner[queries[first]]
        self.point = tasks.point[queries[first]] * family.per_point
        if family.unrestricted:  # one option for each label that is ever right
            kept = numbered(within * len(tasks.table.labels) + tasks.label[queries])[0]
            self.decision, self.hypothesis = within[kept], tasks.targets[tasks.task[queries[kept]]]
            self.mistakes = np.zeros(len(kept), dtype=np.int8)
        else:
            cap = MAX_SAMPLE if family.max_mistakes is None else family.max_mistakes
            most = np.full((len(sample), 1), min(cap, MAX_SAMPLE), dtype=np.int8)
            if not family.consistent and not family.shifted:
                # These can always choose in the version space, and where that is free they do.
                plain = Choices(tasks, CONSISTENT, among, limit)
                most[np.bincount(plain.decision[plain.option], minlength=len(most)) == 0] = 0
            _limit(len(sample) * len(tasks.table.cells), MAX_MISTAKES)
            allowed = tasks.mistakes[sample] <= most
            _limit(allowed.sum(axis=1) @ sizes, limit)
            self.decision, self.hypothesis = np.divmod(np.flatnonzero(allowed), allowed.shape[1])
            self.mistakes = tasks.mistakes[sample[self.decision], self.hypothesis]
        self.first = starts(self.decision).nonzero()[0]  # each decision's first option
        sizes = sizes[self.decision]
        _limit(sizes.sum(), limit)
        option = np.arange(len(sizes)).repeat(sizes)
        shift = first[self.decision] + sizes - sizes.cumsum()
        query = queries[np.arange(len(option)) + shift[option]]
        errs = wrong(tasks, self.hypothesis[option], query)
        option, query = option[errs], query[errs]
        merged = starts(option * count + task[query]).nonzero()[0]
        self.option: Ints = option[merged]
        self.task = task[query[merged]]
        self.amount = np.add.reduceat(tasks.weight[query], merged)

    def least_total(self, weights: Ints, cap: int) -> int:
        """A lower bound on Σ weight × cost, for a learner that costs no task more than `cap`."""
        too_much = cap * sum(weights.tolist()) + 1
        largest = max(too_much, int(weights.max(initial=1)) * int(self.amount.max(initial=1)))
        exact = np.int64 if largest * (len(self.amount) + len(self.first)) < 1 << 62 else object
        charges = self.amount.astype(exact) * weights.astype(exact)[self.task]
        cost = totals(self.option, charges, len(self.decision))
        cost[self.option[self.amount > cap]] = too_much
        return int(np.minimum.reduceat(cost, self.first).sum())

    @cached_property
    def menus(self) -> dict[int, list[Option]]:
        """The options of each decision that can cost anything."""
        charges = defaultdict(list)
        for o, *charge in zip(
            *(a.tolist() for a in (self.option, self.task, self.amount)), strict=True
        ):
            charges[o].append(tuple(charge))
        menus: dict[int, list[Option]] = {d: [] for d in self.decision[list(charges)].tolist()}
        columns = (a.tolist() for a in (self.decision, self.hypothesis, self.mistakes))
        for o, (d, h, mistakes) in enumerate(zip(*columns, strict=True)):
            if d in menus:
                menus[d].append(Option(h, mistakes, frozenset(charges.get(o, ()))))
        return menus


def _limit(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"the encoding needs {size:,} entries, and the limit is {limit:,}")


class Encoding:
    """The options of a family, each with the comparisons of ψ under which it can be chosen.

    The variable (before, x, a, b, c) says that ψ(a, x) < ψ(b, x) + c. Only `local` has an x other
    than 0, and only `weighted_fixed` a c: there ψ is scaled so that a mistake counts 1.
    """

    def __init__(self, choices: Choices, family: Family, limit: int = MAX_CLAUSES) -> None:
        self.cnf, self.limit = Cnf(family.name), limit
        self.span = choices.tasks.samples.shape[1] * family.shifted
        self._redundant = self.span and choices.tasks.points is not None
        self._point = choices.point.tolist()
        self.menus: dict[int, dict[Option, list[int]]] = {}
        self._compared: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        _limit(len(choices.amount), limit)
        if family.regularized:
            _limit(sum(len(menu) ** 2 for menu in choices.menus.values()) // 2, limit)
        for d, menu in choices.menus.items():
            if family.regularized:
                x = int(choices.point[d])
                self.menus[d] = {h: list(self._beating(x, h, menu)) for h in menu}
            elif all(option.charges for option in menu):
                self.menus[d] = {h: [] for h in {h.charges: h for h in menu}.values()}
        for x, graph in self._compared.items():
            self._make_transitive(x, graph)

    def _before(self, x: int, a: int, b: int, c: int) -> int:
        if a > b:
            return -self.cnf.var("before", x, b, a, -c)
        return self.cnf.var("before", x, a, b, c)

    def _beating(self, x: int, h: Option, menu: list[Option]) -> Iterator[int]:
        """It does no harm if h loses to an option that costs no more."""
        graph = self._compared[x]
        for g in menu:
            if (self.span or g.mistakes <= h.mistakes) and not g.charges <= h.charges:
                graph[h.hypothesis].add(g.hypothesis)
                graph[g.hypothesis].add(h.hypothesis)
                lead = g.mistakes - h.mistakes if self.span else 0
                yield self._before(x, h.hypothesis, g.hypothesis, lead)

    def _make_transitive(self, x: int, graph: dict[int, set[int]]) -> None:
        """Forbid impossible triangles, on enough of them that every cycle has a chord."""
        before, add, leads = self._before, self.cnf.add, range(-self.span, self.span + 1)
        sums = [(c, d, -c - d) for c, d in product(leads, leads) if c + d in leads]
        while graph:
            a = min(graph, key=lambda h: (len(graph[h]), h))
            others = sorted(graph.pop(a))
            _limit(len(self.cnf.clauses) + len(others) ** 2 * len(sums), self.limit)
            for b in others:
                graph[b] = graph[b].union(others) - {a, b}
                for c in leads[1:]:
                    add(-before(x, a, b, c - 1), before(x, a, b, c))
            for (b, e), (c, d, f) in product(combinations(others, 2), sums):
                cycle = before(x, a, b, c), before(x, b, e, d), before(x, e, a, f)
                add(*cycle)
                add(-cycle[0], -cycle[1], -cycle[2])

    def formula(self, cap: int) -> Cnf:
        """Satisfiable if some learner of the family costs no task more than `cap`."""
        cnf = Cnf(f"at-most-{cap}"[:60])
        cnf.variables, cnf.clauses = dict(self.cnf.variables), list(self.cnf.clauses)
        steps: dict[int, dict[int, int]] = defaultdict(dict)  # task -> variable -> weight
        sunk = Counter[int]()  # what a task pays whichever options are chosen
        for d, menu in self.menus.items():
            options = [h for h in menu if all(amount <= cap for _, amount in h.charges)]
            cnf.add(*(cnf.var("choose", d, h.hypothesis) for h in options))
            charges = sorted({charge for h in options for charge in h.charges})
            costs = {charge: cnf.var("costs", d, *charge) for charge in charges}
            charging = Counter(task for h in options for task, _ in h.charges)
            for less, (task, amount) in pairwise([(-1, 0), *charges]):
                if less[0] == task:
                    steps[task][costs[task, amount]] = amount - less[1]
                    cnf.add(-costs[task, amount], costs[less])
                elif charging[task] == len(options):
                    sunk[task] += amount
                else:
                    steps[task][costs[task, amount]] = amount
            for h in options:
                chosen = cnf.var("choose", d, h.hypothesis)
                cnf.clauses += [
                    [-chosen, v] for v in (*menu[h], *map(costs.__getitem__, sorted(h.charges)))
                ]
            for (task, amount), literal in costs.items() if self._redundant else ():
                # Unless the task pays, each option that would charge it loses to one that won't.
                # `_beating` has made each of these variables, so `cnf` has them too.
                right = [h for h in options if (task, amount) not in h.charges]
                for g, mistakes, _ in (h for h in menu if (task, amount) in h.charges):
                    x = self._point[d]
                    cnf.add(literal, *(self._before(x, h, g, mistakes - k) for h, k, _ in right))
        for task in sorted(steps.keys() | sunk.keys()):
            _limit(len(cnf.clauses) + 8 * len(steps[task]) * cap.bit_length(), 2 * self.limit)
            at_most(cnf, steps[task], cap - sunk[task])
        return cnf

    def program(self, cap: int) -> tuple[Program, int]:
        """A program, and a number that its optimum keeps to if some learner keeps to `cap`.

        Decisions that are alike are counted together, and each task has a unit of its own.
        """
        program = Program(f"at-most-{cap}"[:60])
        for name in self.cnf.variables:
            program.var(*name)

        def require_one(literals: list[int], times: int, option: int | None = None) -> None:
            terms = [(abs(v) - 1, times if v > 0 else -times) for v in literals]
            negated = times * sum(v < 0 for v in literals)
            if option is None:
                program.at_least(terms, 1 - negated)
            else:
                program.at_least([*terms, (option, -1)], -negated)

        for clause in self.cnf.clauses:
            require_one(clause, 1)
        kinds = {d: tuple((h.charges, *menu[h]) for h in menu) for d, menu in self.menus.items()}
        alike, rows = Counter(kinds.values()), defaultdict(list)
        for d, menu in self.menus.items():
            if count := alike.pop(kinds[d], 0):
                options = [program.var("choose", d, h.hypothesis, high=count) for h in menu]
                program.equal([(option, 1) for option in options], count)
                for option, h in zip(options, menu, strict=True):
                    for literal in menu[h]:
                        require_one([literal], count, option)
                    for task, amount in sorted(h.charges):
                        rows[task].append((option, amount))
        units = {task: gcd(*(a for _, a in row)) for task, row in rows.items()}
        scaled = {task: [(v, a // units[task]) for v, a in row] for task, row in rows.items()}
        kept = cap // max(units.values(), default=1)
        sums = [sum(a * program.ranges[v][1] for v, a in row) for row in scaled.values()]
        worst = program.var("cost", high=max([kept, *sums]), cost=1)
        for task, row in scaled.items():
            program.at_most([*row, (worst, -1)], min(cap // units[task] - kept, max(sums)))
        return program, kept


def at_most(cnf: Cnf, weights: dict[int, int], cap: int) -> None:
    """The true variables weigh at most `cap`."""
    if sum(weights.values()) <= cap:
        return
    # A counter of rounded weights propagates well. Where it is not exact, an adder joins it.
    unit = gcd(*weights.values()) or 1
    coarse = unit * (1 + max(cap, 0) // unit * len(weights) // _COUNTER * (len(weights) > 10))
    cnf.at_most(list(weights), cap // coarse, [weight // coarse for weight in weights.values()])
    if coarse == unit:
        return
    weights, cap = {v: weight // unit for v, weight in weights.items()}, cap // unit
    digits: list[int] = []  # of the sum, lowest first; 0 for one that is never set
    carries: list[int] = []
    for place in range(sum(weights.values()).bit_length()):
        column, carries = deque([v for v in weights if weights[v] >> place & 1] + carries), []
        while len(column) > 1:
            terms = [column.popleft() for _ in range(min(3, len(column)))]
            odd, carry = (cnf.var("adder", len(cnf.variables)) for _ in range(2))
            for bits in product((0, 1), repeat=len(terms)):
                unless = [-v if bit else v for v, bit in zip(terms, bits, strict=True)]
                cnf.add(*unless, odd if sum(bits) % 2 else -odd)
                cnf.add(*unless, carry if sum(bits) > 1 else -carry)
            column.append(odd)
            carries.append(carry)
        digits.append(column[0] if column else 0)
    for place, digit in enumerate(digits):
        higher = [digits[i] for i in range(place + 1, len(digits)) if cap >> i & 1]
        if digit and all(higher) and not cap >> place & 1:
            cnf.add(-digit, *(-v for v in higher))
