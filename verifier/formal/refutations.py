"""Proofs by a refutation that a game is lost.

The solver refutes a formula of the game afresh, and only the clauses that it used are written.
Lean checks each of those against the rules, so nothing here is trusted.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

from verifier.classes.version_spaces import members
from verifier.formal import packing
from verifier.formal.counting import behaviours
from verifier.formal.games import Game
from verifier.formal.project import KERNEL
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import Fault, PastLimit, refuse_above
from verifier.provers import Job
from verifier.provers.kernel import sat
from verifier.provers.kernel.trim import as_text

MAX_CLAUSES = 1_000_000
MAX_CONFLICTS = 50_000
_ROUNDS = 6  # of solving again, on the tasks that the last refutation used
_BITS = 20  # of a packed literal, and of the number of a clause
_NO_OUTPUT, _TOO_MANY_ERRORS, _CYCLE = range(3)  # the rules of `Game.valid`


class Formula:
    """Clauses that every winning strategy satisfies, each with Lean's hint for its rule.

    A variable's name is Lean's atom: ("among", query, set) or ("before", query, a, b).
    """

    def __init__(self, game: Game) -> None:
        self.game, self.cnf = game, Cnf("game")
        self.hints: list[int] = []
        self._right: dict[int, int] = {}  # the variable of each query that may go wrong
        self._orders: dict[int, int] = {}  # a query for each order
        self._compared: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        for queries in game.decisions:
            self._decide(queries)
        for task in range(len(game.tasks)):
            self._cap(task)
        for query, neighbours in self._compared.items():
            self._order(query, neighbours)

    def _require_room(self, more: int) -> None:
        what = f"a refutation on {len(self.game.tasks):,} tasks is too large"
        refuse_above(MAX_CLAUSES, len(self.hints) + more, "clauses", what)

    def _add(self, rule: int, place: int, *literals: int) -> None:
        self._require_room(1)
        self.cnf.add(*literals)
        self.hints.append(3 * place + rule)

    def _before(self, query: int, a: int, b: int) -> int:
        query = self._orders.setdefault(self.game.order(query), query)
        self._compared[query][a].add(b)
        self._compared[query][b].add(a)
        variable = self.cnf.var("before", query, min(a, b), max(a, b))
        return variable if a < b else -variable

    def _decide(self, queries: Sequence[int]) -> None:
        """The clauses of one decision. It is left out if all that fit the sample are right."""
        game, first = self.game, queries[0]
        options, space = game.options(first), game.space(first)
        if all(game.answers[query] & space == space for query in queries):
            return
        for query in queries:
            self._right[query] = self.cnf.var("among", first, game.answers[query] & options)
        answers = {game.answers[query] & options: self._right[query] for query in queries}
        for one, other in combinations(answers, 2):
            if not one & other:
                self._add(_NO_OUTPUT, first, -answers[one], -answers[other])
            if one | other == options:
                self._add(_NO_OUTPUT, first, answers[one], answers[other])
        blocks = self._blocks(queries)
        chosen = [self.cnf.var("among", first, block) for block in blocks]
        self._add(_NO_OUTPUT, first, *chosen)
        better = 0  # the hypotheses that make fewer mistakes than the block
        for block, variable in zip(blocks, chosen, strict=True):
            for answer, right in answers.items():
                unless = dict.fromkeys([-variable, -right])
                if not block & answer:
                    self._add(_NO_OUTPUT, first, *unless)
                elif game.rules.ranks:
                    self._beat(first, list(unless), block & answer, block & ~answer)
            if game.rules.ranks:
                self._beat(first, [-variable], block, better)
                better |= block

    def _blocks(self, queries: Sequence[int]) -> list[int]:
        """The options, split by training mistakes if there is an order, and else by errors."""
        game, options = self.game, self.game.options(queries[0])
        if not game.rules.ranks:
            distinct = {game.answers[query]: query for query in queries}
            return list(behaviours(game, list(distinct.values()), options))
        levels = [options]
        for fitting in game.others(queries[0]):
            pairs = zip([*levels, 0], [0, *levels], strict=True)
            levels = [same & fitting | fewer & ~fitting for same, fewer in pairs]
        return [level for level in levels if level]

    def _beat(self, query: int, unless: list[int], winners: int, losers: int) -> None:
        """Some winner comes before each loser."""
        listed = members(winners)
        for loser in members(losers):
            beaten = (self._before(query, winner, loser) for winner in listed)
            self._add(_NO_OUTPUT, query, *unless, *beaten)

    def _cap(self, task: int) -> None:
        """Of any cap + 1 queries of a task, one is right."""
        right = [self._right[query] for query in self.game.of_task(task) if query in self._right]
        self._require_room(comb(len(right), self.game.cap + 1))
        for some in combinations(right, self.game.cap + 1):
            self._add(_TOO_MANY_ERRORS, task, *dict.fromkeys(some))

    def _order(self, query: int, neighbours: dict[int, set[int]]) -> None:
        """The comparisons have no cycle. Hypotheses are eliminated, the least compared first."""
        while neighbours:
            a = min(neighbours, key=lambda h: len(neighbours[h]))
            for b, c in combinations(sorted(neighbours[a]), 2):
                for cycle in (a, b, c, a), (a, c, b, a):
                    steps = (self._before(query, *cycle[i : i + 2]) for i in range(3))
                    self._add(_CYCLE, 0, *steps)
            for b in neighbours.pop(a):
                neighbours[b].remove(a)


class Derived(NamedTuple):
    """A clause of an LRAT proof, and the numbers of the clauses from which it follows."""

    literals: list[int]
    reasons: list[int]


class Refutation:
    """A refutation of a game's formula. `given` has the numbers of the clauses that it uses."""

    def __init__(self, game: Game) -> None:
        self.game, self.formula = game, Formula(game)
        outcome = sat.solve(self.formula.cnf, Job(), MAX_CONFLICTS)
        if outcome.model is not None:
            raise Fault(f"a learner errs at most {game.cap} times, against the lower bound")
        if outcome.proof is None:
            raise PastLimit(
                f"a refutation on {len(game.tasks):,} tasks is too large for Lean: "
                f"it needs over {MAX_CONFLICTS:,} conflicts of the solver"
            )
        self.derived = dict(_additions(outcome.proof))
        cited = {reason for one in self.derived.values() for reason in one.reasons}
        self.given = sorted(cited - self.derived.keys())

    @property
    def length(self) -> int:
        return sum(len(one.reasons) for one in self.derived.values()) + 5 * len(self.given)

    def tasks(self) -> set[int]:
        """The model's tasks whose cap it uses."""
        hints = (divmod(self.formula.hints[number - 1], 3) for number in self.given)
        return {self.game.among[task] for task, rule in hints if rule == _TOO_MANY_ERRORS}

    def written(self) -> str:
        """A proof that the game is lost."""
        game, project, formula = self.game, self.game.project, self.formula
        project.imports(checkers=["Learning.Finite.Errors.Clauses"])
        given = {number: formula.cnf.clauses[number - 1] for number in self.given}
        clauses = given | {number: one.literals for number, one in self.derived.items()}
        place = {number: at for at, number in enumerate(clauses)}
        used = sorted({abs(literal) for clause in clauses.values() for literal in clause})
        codes = {variable: 2 * at for at, variable in enumerate(used)}
        codes |= {-variable: code + 1 for variable, code in codes.items()}

        hints = [formula.hints[number - 1] for number in given]
        steps = [
            (100 + 60 * len(clause)) * (game.n if hint % 3 == _TOO_MANY_ERRORS else 1)
            for clause, hint in zip(given.values(), hints, strict=True)
        ]
        for one in self.derived.values():
            *units, (conflict, _) = _propagation(one, clauses)
            digits = [place[number] << _BITS | codes[literal] for number, literal in units]
            hints.append(packing.packed(digits, 2 * _BITS) << _BITS | place[conflict])
            steps.append(40 * (len(units) + 2) + 10 * len(one.literals))

        names = list(formula.cnf.variables)
        atoms = packing.tree(project, "atoms", "Atom", (_atom(*names[v - 1]) for v in used))
        coded = ([codes[literal] for literal in clause] for clause in clauses.values())
        table = packing.numbers(project, "clauses", (packing.packed(c, _BITS) for c in coded))
        check = f"Propagation.follows {table} ({game.name}.valid {atoms}) {len(given)}"
        each = packing.hinted(
            project, check, hints, steps, f"a refutation of {len(hints):,} clauses"
        )
        proof = f"Game.lost_of_refutation (last := {len(hints) - 1}) {each} {KERNEL}"
        return project.lemma(f"{game.name}.Lost", proof)


def _atom(kind: Any, *numbers: Any) -> str:
    return f"(.{kind} {' '.join(map(packing.raw, numbers))})"


def _additions(proof: bytes) -> Iterator[tuple[int, Derived]]:
    for line in as_text(proof).splitlines():
        if b"d" not in line:
            number, *rest = map(int, line.split())
            end = rest.index(0)
            yield number, Derived(rest[:end], rest[end + 1 : -1])


def _propagation(derived: Derived, clauses: dict[int, list[int]]) -> Iterator[tuple[int, int]]:
    """Each reason with the one literal that it has left, up to the reason that has none."""
    false = set(derived.literals)
    for number in derived.reasons:
        left = next((literal for literal in clauses[number] if literal not in false), 0)
        yield number, left
        if not left:
            return
        false.add(-left)


def shortest(game: Game) -> Refutation:
    """A short refutation, on as few of the game's tasks as a few rounds find."""
    found = [Refutation(game)]
    while len(found) < _ROUNDS and len(fewer := found[-1].tasks()) < len(found[-1].game.tasks):
        found.append(Refutation(Game(game.model, game.rules, game.cap, fewer)))
    return min(found, key=lambda one: one.length + 5 * len(one.game.queries))
