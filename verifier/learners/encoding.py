"""A learner's choices as a formula and as an integer program, with a variable for each option.

Only lower bounds rest on this module. So an encoding may leave out any constraint, but every
learner of the family must give a solution that costs no more than it does. Stored proofs depend on
the order of the variables and of the constraints.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise, product
from math import gcd

from verifier.kernel import orders
from verifier.kernel.cnf import Cnf
from verifier.kernel.ilp import Program
from verifier.learners import sums
from verifier.learners.families import Family
from verifier.learners.game import Game, Option
from verifier.learners.tasks import keep_within

MAX_CLAUSES = 20_000_000  # about 3 GB
_NAME_LENGTH = 60  # a cap can have thousands of digits, and the name is that of a file


class Encoding:
    """The options of a family, each with the comparisons of ψ under which it can be chosen.

    The variable (before, x, a, b, c) says that ψ(a, x) < ψ(b, x) + c. Only a local family has an x
    other than 0. Only one with a single λ has a c: there ψ is scaled so that a mistake counts 1.
    """

    def __init__(self, game: Game, family: Family, limit: int = MAX_CLAUSES) -> None:
        self._forgiven = game.forgiven.tolist()
        self.cnf = Cnf(family.name)
        self.menus: dict[int, dict[Option, list[int]]] = {}
        self._limit = limit
        self._point = game.point.tolist()
        self._span = game.tasks.m if family.shifted else 0  # the largest c
        self._redundant = self._span > 0 and game.tasks.points is not None
        # For each x, the graph of the hypotheses that are compared.
        self._compared: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        keep_within(len(game.amount), limit)
        if family.regularized:
            keep_within(sum(len(menu) ** 2 for menu in game.menus.values()) // 2, limit)
        for d, menu in game.menus.items():
            if family.regularized:
                self.menus[d] = {h: list(self._beating(self._point[d], h, menu)) for h in menu}
            elif all(option.charges for option in menu):
                one_of_each = {option.charges: option for option in menu}
                self.menus[d] = {option: [] for option in one_of_each.values()}
        for x, graph in self._compared.items():
            self._make_transitive(x, graph)

    def _before(self, x: int, a: int, b: int, c: int) -> int:
        if a > b:
            return -self.cnf.var("before", x, b, a, -c)
        return self.cnf.var("before", x, a, b, c)

    def _beating(self, x: int, h: Option, menu: list[Option]) -> Iterator[int]:
        """What must hold if h is chosen. It may lose to an option that costs no more."""
        graph = self._compared[x]
        for g in menu:
            is_rival = self._span > 0 or g.mistakes <= h.mistakes
            if is_rival and not g.charges <= h.charges:
                graph[h.hypothesis].add(g.hypothesis)
                graph[g.hypothesis].add(h.hypothesis)
                lead = g.mistakes - h.mistakes if self._span else 0
                yield self._before(x, h.hypothesis, g.hypothesis, lead)

    def _make_transitive(self, x: int, graph: dict[int, set[int]]) -> None:
        """Forbid impossible triangles, on enough of them that every cycle has a chord."""
        before = self._before
        leads = range(-self._span, self._span + 1)
        zero_sums = [(c, d, -c - d) for c, d in product(leads, leads) if c + d in leads]
        for a, others in orders.eliminated(graph):
            keep_within(len(self.cnf.clauses) + len(others) ** 2 * len(zero_sums), self._limit)
            for b, c in product(others, leads[1:]):
                self.cnf.add(-before(x, a, b, c - 1), before(x, a, b, c))
            triangles = (
                (before(x, a, b, c), before(x, b, e, d), before(x, e, a, f))
                for (b, e), (c, d, f) in product(combinations(others, 2), zero_sums)
            )
            orders.forbid_cycles(self.cnf, triangles)

    def _caps(self, cap: int) -> list[int]:
        """The most that each task may be charged, if it is to cost at most `cap`."""
        return [cap + forgiven for forgiven in self._forgiven]

    def formula(self, cap: int) -> Cnf:
        """Satisfiable if some learner of the family costs no task more than `cap`."""
        cnf = Cnf(formula_name(cap))
        cnf.variables = dict(self.cnf.variables)
        cnf.clauses = list(self.cnf.clauses)
        # At the decisions so far, a task pays its `sunk` cost and the weight of its true `steps`.
        steps: dict[int, dict[int, int]] = defaultdict(dict)
        sunk = Counter[int]()
        caps = self._caps(cap)
        for d, menu in self.menus.items():
            options = [h for h in menu if all(amount <= caps[t] for t, amount in h.charges)]
            chosen = [cnf.var("choose", d, h.hypothesis) for h in options]
            cnf.add(*chosen)
            # (costs, d, task, amount) says that this decision costs the task at least so much.
            charges = sorted({charge for h in options for charge in h.charges})
            costs = {charge: cnf.var("costs", d, *charge) for charge in charges}
            charging = Counter(task for h in options for task, _ in h.charges)
            for (last_task, less), (task, amount) in pairwise([(-1, 0), *charges]):
                if last_task == task:
                    steps[task][costs[task, amount]] = amount - less
                    cnf.add(-costs[task, amount], costs[task, less])
                elif charging[task] == len(options):
                    sunk[task] += amount
                else:
                    steps[task][costs[task, amount]] = amount
            for h, choice in zip(options, chosen, strict=True):
                implied = menu[h] + [costs[charge] for charge in sorted(h.charges)]
                cnf.clauses += [[-choice, literal] for literal in implied]
            if self._redundant:
                for charge, literal in costs.items():
                    cnf.clauses += (
                        [literal, *clause] for clause in self._sparing(d, options, charge)
                    )
        for task in sorted(steps.keys() | sunk.keys()):
            adder = sums.clauses_to_add(len(steps[task]), caps[task])
            keep_within(len(cnf.clauses) + adder, 2 * self._limit)
            sums.at_most(cnf, steps[task], caps[task] - sunk[task])
        return cnf

    def _sparing(self, d: int, options: list[Option], charge: tuple[int, int]) -> list[list[int]]:
        """Clauses that hold unless a charge is paid: each option with it loses to one without.

        `_beating` has made each of these variables already.
        """
        x = self._point[d]
        spared = [h for h in options if charge not in h.charges]
        return [
            [self._before(x, h.hypothesis, g.hypothesis, g.mistakes - h.mistakes) for h in spared]
            for g in self.menus[d]
            if charge in g.charges
        ]

    def kind(self, d: int) -> tuple[object, ...]:
        """The same for decisions whose options have the same charges and comparisons."""
        return tuple((h.charges, *literals) for h, literals in self.menus[d].items())

    def program(self, cap: int) -> tuple[Program, int]:
        """A program, and a number that its optimum keeps to if some learner keeps to `cap`.

        Decisions of one kind are counted together, and each task has a unit of its own.
        """
        program = Program(formula_name(cap))
        for name in self.cnf.variables:  # the formula's variable v is the program's v − 1
            program.var(*name)
        for clause in self.cnf.clauses:
            terms = [(abs(literal) - 1, 1 if literal > 0 else -1) for literal in clause]
            program.at_least(terms, 1 - sum(literal < 0 for literal in clause))
        kinds = {d: self.kind(d) for d in self.menus}
        waiting = Counter(kinds.values())  # the kinds that have no variables yet
        rows = defaultdict(list)
        for d, menu in self.menus.items():
            if count := waiting.pop(kinds[d], 0):
                options = [program.var("choose", d, h.hypothesis, high=count) for h in menu]
                program.equal([(option, 1) for option in options], count)
                for option, h in zip(options, menu, strict=True):
                    for literal in menu[h]:  # the option's count is 0 unless the literal is true
                        term = abs(literal) - 1, count if literal > 0 else -count
                        program.at_least([term, (option, -1)], 0 if literal > 0 else -count)
                    for task, amount in sorted(h.charges):
                        rows[task].append((option, amount))
        return program, _add_costs(program, rows, cap, self._caps(cap))


def formula_name(cap: int) -> str:
    return f"at-most-{cap}"[:_NAME_LENGTH]


def _add_costs(
    program: Program, rows: dict[int, list[tuple[int, int]]], cap: int, caps: list[int]
) -> int:
    """Add the variable to minimise. It can be the number returned if each row keeps to its cap."""
    units = {task: gcd(*(amount for _, amount in row)) for task, row in rows.items()}
    scaled = {task: [(v, amount // units[task]) for v, amount in row] for task, row in rows.items()}
    kept = cap // max(units.values(), default=1)
    largest = [sum(a * program.ranges[v][1] for v, a in row) for row in scaled.values()]
    worst = program.var("cost", high=max([kept, *largest]), cost=1)
    for task, row in scaled.items():
        slack = caps[task] // units[task] - kept  # a task with a smaller unit may count further
        program.at_most([*row, (worst, -1)], min(slack, max(largest)))
    return kept
