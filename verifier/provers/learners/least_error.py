"""Both sides of a family's least error, by methods of rising cost.

Round 0 needs no solver but a maximum flow. On a large class it is split over the efforts 0 and 1,
so that every family has bounds before anything is compiled. Later rounds add weights on tasks
from a linear program, longer local searches, and SAT or an integer program.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil
from typing import Any

import numpy as np

from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.choices import MAX_CLAUSES, MAX_PAIRS, Choices, Encoding, TooLarge
from verifier.learners.families import CONSISTENT, HARD, Family, Lambdas
from verifier.learners.least_error import LeastError
from verifier.learners.tasks import numbered
from verifier.provers import Job, proves
from verifier.provers.learners import densities, parts
from verifier.provers.learners.descent import Descent, cheapest

Steps = Iterator[Evidence]

ROUNDS = 6  # only the last is unbounded
_LAST = ROUNDS - 2
# What each round may spend.
_SWEEPS = (12, 600, 15_000, 100_000, 300_000)  # of local search, in multiples of the charges
_WORK = (3e7, 2e8, 2e9, 2e10, 6e10)  # the same, at most
_PAIRS = (2_000_000, 5_000_000, MAX_PAIRS, MAX_PAIRS, MAX_PAIRS)  # of an option and a query
_ENTRIES = (0, 200_000, 1_000_000, 5_000_000, 5_000_000)  # of a linear program
_CLAUSES = (0, 30_000, 400_000, 3_000_000, MAX_CLAUSES)
_CONFLICTS = (0, 2e8, 4e9, 1e11, 1e13)  # times the clauses
_ROWS = (0, 1_500, 10_000, 100_000, MAX_CLAUSES)  # of an integer program
_NODES = (0, 400, 4_000, 50_000, None)
_EFFORT = (0, 0.05, 0.5, 5, None)  # of CP-SAT
_SUBSETS = (3e7, 6e9, 3e10, 2e11, 1e13)  # steps of the dynamic programme
_SMALL = 10_000  # pairs of a query and a hypothesis
_TINY = 600  # charges: so few that SAT is quicker than anything that could spare it
_COARSE = 100  # possible costs: with no more, counting them in SAT beats branching
_ILP_RANGE = 10**9  # a unit of cost must stand out from the solver's tolerances


class Search:
    """Costs are whole numbers here. A `cap` is a cost that some learner may or may not keep to."""

    def __init__(self, question: LeastError, job: Job) -> None:
        self.question, self.job, self.round = question, job, max(job.round - 1, 0)
        self.below, self.readable = job.hints.get("below"), job.hints.get("readable", False)
        job.again = job.round < ROUNDS - 1
        self.tasks, self.family = question.tasks, question.family
        self.count = 1 if self.tasks.average else len(self.tasks.targets)
        self.blame: Any = None  # how often the local search failed each task

    def _cost(self, error: Number) -> int:
        return ceil(error if self.tasks.unit == 1 else Fraction(error) / self.tasks.unit)

    @property
    def is_decided(self) -> bool:
        """Whether it is known on which side of `below` the error lies, if that is all we ask."""
        return self.below is not None and self.job.answer.at_least(self.below) is not None

    @property
    def lower(self) -> int:
        return self._cost(self.job.answer.lower or 0)

    @property
    def caps(self) -> tuple[int, int]:
        """The least and the greatest cap that it is worth deciding."""
        upper, below = self.job.answer.upper, self.below
        high = int(self.tasks.weight.sum()) if upper is None else self._cost(upper) - 1
        if below is None:
            return self.lower, high
        cap = self._cost(below) - 1
        return max(self.lower, min(cap, high) if upper is None else cap), min(high, cap)

    @property
    def open(self) -> bool:
        low, high = self.caps
        return low <= high

    def run(self, *steps: Callable[[], Steps]) -> Steps:
        for step in steps:
            with suppress(TooLarge):
                for evidence in step() if self.open else ():
                    yield evidence
                    if not self.open:
                        return

    def _shared(self, key: Any, make: Callable[[], Any]) -> Any:
        built = vars(self.tasks).setdefault("_built", {})  # lives as long as the tasks do
        if key not in built:
            built[key] = make()
        return built[key]

    def choices(self, family: Family | None = None) -> Choices:
        kind = family or self.family
        key = kind.per_point, kind.unrestricted, kind.shifted, kind.max_mistakes
        limit = _PAIRS[self.round] if not kind.consistent and not self.tasks.average else MAX_PAIRS
        found: Choices = self._shared(key, lambda: Choices(self.tasks, kind, None, limit))
        return found

    @property
    def graph(self) -> densities.Graph:
        found: densities.Graph = self._shared("graph", lambda: densities.Graph(self.tasks))
        return found

    def learner(self, choices: Choices, picks: Ints, psi: Any = None) -> Evidence:
        """Evidence from an option for each decision and, for a regularizer, ψ in any scale."""
        tasks, family, chosen = self.tasks, self.family, choices.hypothesis[picks]
        if not self.family.regularized:
            return {"by": "choices", "choices": chosen}
        psi = np.reshape(psi, (-1, len(tasks.table.cells)))
        m = max(tasks.samples.shape[1], 1)
        whole = np.floor(psi).astype(np.int64) * family.shifted
        rank = (psi - whole).argsort(kind="stable").argsort()
        if family.shifted:
            values = (whole - whole.min()) * psi.size + rank
            return {"by": "regularizer", "psi": values, "divisors": [psi.size * m]}
        if (
            family.lambdas is Lambdas.PER_SAMPLE
        ):  # it outputs the first with as few mistakes as the pick has
            fits = choices.mistakes <= choices.mistakes[picks][choices.decision]
            value = np.where(fits, rank[0, choices.hypothesis], psi.size)
            chosen = rank[0].argsort()[np.minimum.reduceat(value, choices.first)]
            used = np.unique(rank[0, chosen])
            powers = [(m + 2) ** k for k in range(len(used) + 1)]
            place = np.where(np.isin(rank[0], used), used.searchsorted(rank[0]), len(used))
            values, divisors = [[powers[k] for k in place]], [m * power for power in powers[:-1]]
            return {"by": "regularizer", "psi": values, "divisors": divisors, "use": place[chosen]}
        return {"by": "regularizer", "psi": rank}

    def first_learner(self) -> Steps:
        """The class in its given order: no good learner, but one for any size."""
        if self.job.answer.upper is not None:
            return
        tasks, (hypotheses, points) = self.tasks, self.tasks.table.cells.shape
        if self.family.regularized:
            psi = np.tile(np.arange(hypotheses), (points if self.family.per_point else 1, 1))
            divisors = [] if self.family.consistent else [hypotheses * tasks.samples.shape[1] + 1]
            yield {"by": "regularizer", "psi": psi, "divisors": divisors}
        else:
            owner = self.family.decisions(tasks)
            yield {"by": "choices", "choices": tasks.targets[tasks.task[numbered(owner)[0]]]}

    def counting(self) -> Steps:
        """Equal weights: a dense part of the one-inclusion graph, or the mean over the tasks."""
        if self.tasks.points is not None:
            readable = self.readable
            yield from self.graph.dense_part(self.graph.degree > 0, self.lower, readable)
            if self.family == HARD:
                yield from self.graph.core(self.lower, readable)
            return
        choices, ones = self.choices(), np.ones(self.count, dtype=np.int64)
        total = choices.least_total(ones, int(self.tasks.weight.sum()))
        if total > self.lower * self.count:
            yield densities.weights(-(-total // self.count), np.arange(self.count))
        if not self.family.regularized:
            yield self.learner(choices, cheapest(choices))

    def flows(self) -> Steps:
        """The one-inclusion graph's best orientation, which bounds every family from below."""
        while self.tasks.points is not None:
            choices, dense = self.graph.orient(self.caps[0])
            if choices is None:
                yield from self.graph.dense_part(dense, self.lower, self.readable)
                continue
            if self.family.unrestricted:
                yield {"by": "choices", "choices": choices}
            return

    def subsets(self) -> Steps:
        if self.tasks.average and self.family.ordered:
            found = parts.split(self.choices(), _SUBSETS[self.round], cutting=self.round > 0)
            if found is not None:
                yield {"by": "subsets", "parts": found}

    def descent(self) -> Steps:
        family, tasks = self.family, self.tasks
        try:
            choices = self.choices()
        except TooLarge:
            family = HARD if family.regularized else CONSISTENT
            if self.family.consistent:
                return
            choices = self.choices(family)
        search = Descent(choices, family, self.round)
        self.blame = search.blame
        work = int(min(search.size * _SWEEPS[self.round], _WORK[self.round]))
        if self.round == 1 and search.size < _TINY:
            work //= 20
        low, high = self.caps
        if self.job.answer.upper is None:
            high = int(tasks.weight.sum())
        for _ in search.improve(high, low, work):
            psi = search.psi
            if family is not self.family:  # so small that any mistake outweighs it
                psi = psi.argsort().argsort() / len(psi)
            yield self.learner(choices, search.picks, psi)

    def weights(self) -> Steps:
        if self.tasks.average:
            return
        choices, cap = self.choices(), self.caps[1]
        if len(choices.amount) < _TINY and not self.readable and self.tasks.unit == 1:
            return
        sizes = range(_ENTRIES[self.round - 1], _ENTRIES[self.round])  # smaller ones were tried
        while sizes:
            found = densities.best_weights(choices, cap, sizes)
            if found and found["bound"] > self.lower:
                yield found
            # A lower cap deletes more options, and so may prove more.
            dearer = choices.amount[(choices.amount > self.caps[0]) & (choices.amount <= cap)]
            if not len(dearer):
                return
            cap = int((dearer := np.unique(dearer))[len(dearer) // 2]) - 1

    def _encoding(self, among: Ints | None = None, limit: int | None = None) -> Encoding:
        choices = self.choices() if among is None else Choices(self.tasks, self.family, among)
        return Encoding(choices, self.family, limit or _CLAUSES[self.round])

    def _solve(self, encoding: Encoding, cap: int, work: float | None) -> tuple[Cnf, Any]:
        from verifier.provers.kernel import sat

        cnf = encoding.formula(cap)
        conflicts = None if work is None else int(work / (len(cnf.clauses) + 10_000))
        # After a long local search a model is unlikely, and CaDiCaL's stable mode is for models.
        focused = self.blame is not None and self.round in (2, 3) and self.tasks.points is not None
        return cnf, sat.solve(cnf, Job(), conflicts, options={"stabilize": int(not focused)})

    def _export(self, cnf: Cnf, proof: bytes | None) -> None:
        from verifier.provers.kernel import sat

        if self.job.export:
            self.job.export(f"{cnf.name}.cnf", sat.dimacs(cnf))
            if proof is not None:
                self.job.export(f"{cnf.name}.lrat", proof)

    def _refutation(self, cap: int, among: Ints, cnf: Cnf, proof: bytes) -> Evidence:
        """The evidence, on a set of tasks from which none can go if that is quick to find."""
        quick = len(among) <= 64 and len(cnf.clauses) < 10_000 and len(proof) < 100_000
        if self.readable and self.tasks.points is not None and quick:
            step = len(among) // 4 + 1
            while step:
                for at in range(len(among) - step, -step, -step):
                    rest = np.delete(among, slice(max(at, 0), at + step))
                    if len(rest):
                        smaller, outcome = self._solve(self._encoding(rest, MAX_CLAUSES), cap, 1e7)
                        if outcome.proof is not None:
                            among, cnf, proof = rest, smaller, outcome.proof
                step //= 2
        self._export(cnf, proof)
        return {"by": "refutation", "bound": cap + 1, "tasks": np.sort(among), "proof": proof}

    def few_tasks(self) -> Steps:
        """Refute on the tasks that the local search failed most often."""
        if self.blame is None or self.tasks.average:
            return
        order, size = np.argsort(-self.blame, kind="stable"), 16
        while size * (2 if self.readable else 8) <= self.count:
            encoding = self._encoding(order[:size], _CLAUSES[self.round] // 2)
            for cap in sorted(set(self.caps), reverse=True):
                cnf, outcome = self._solve(
                    encoding, cap, _CONFLICTS[self.round] / (30 if self.round < 3 else 150)
                )
                if outcome.proof is not None:
                    yield self._refutation(cap, order[:size], cnf, outcome.proof)
                    break
            if outcome.proof is None and outcome.model is None:
                return
            size *= 2

    def satisfiability(self) -> Steps:
        """Downwards from the best learner, or by halves where there are many costs between."""
        encoding, cap, ceiling = self._encoding(), self.caps[1], self.caps[1]
        work = None if self.round == _LAST else _CONFLICTS[self.round]
        while True:
            cnf, outcome = self._solve(encoding, cap, work)
            if outcome.proof is not None:
                order = (
                    np.arange(self.count)
                    if self.blame is None
                    else np.argsort(-self.blame, kind="stable")
                )
                yield self._refutation(cap, order, cnf, outcome.proof)
            elif outcome.model is not None:
                self._export(cnf, None)
                true = [name for name, v in cnf.variables.items() if v in outcome.model]
                yield self._decoded(encoding, dict.fromkeys(true, 1))
            else:
                ceiling = cap - 1
            low, high = self.caps
            stuck, high = ceiling < high, min(high, ceiling)
            if low > high or (stuck and outcome.proof is None and cap <= low + (high - low) // 2):
                return
            if stuck:
                cap, ceiling = low + (high - low) // 4, low + (high - low) // 2
            else:
                cap = high if high - low < 8 or outcome.proof is not None else (low + high) // 2

    def integer_program(self) -> Steps:
        from verifier.provers.kernel import ilp

        encoding = self._encoding(limit=min(10 * _ROWS[self.round], MAX_CLAUSES))
        while True:  # where tasks differ in unit, one solution need not be the best
            cap = self.caps[1]
            program, kept = encoding.program(cap)
            if program.ranges[-1][1] > _ILP_RANGE and self.job.method == "ilp":
                raise BadInput(
                    f"costs are whole numbers over {_ILP_RANGE:,}, past the range of ilp"
                )
            if program.ranges[-1][1] > _ILP_RANGE or len(program.rows) > _ROWS[self.round]:
                return
            solution = ilp.optimum(program, self.job, _EFFORT[self.round])
            if not solution or solution[-1] > kept:
                break
            yield self._decoded(encoding, dict(zip(program.names, solution, strict=True)))
        orders, among = range(len(encoding.cnf.variables)), np.arange(self.count)
        if tree := ilp.branch_tree(program, kept + 1, orders, _NODES[self.round]):
            yield {"by": "branch-tree", "bound": cap + 1, "tasks": among, "tree": tree}

    def _decoded(self, encoding: Encoding, values: dict[Any, int]) -> Evidence:
        """A solution's learner. One count in an integer program serves all decisions alike."""
        choices, hypotheses = self.choices(), len(self.tasks.table.cells)
        picks, waiting = cheapest(choices), dict[Any, list[int]]()
        for d, menu in encoding.menus.items():
            chosen = [
                i for i, h in enumerate(menu) for _ in range(values.get(("choose", d, h[0]), 0))
            ]
            kind = tuple((h.charges, *menu[h]) for h in menu)
            waiting[kind] = chosen or waiting[kind]
            h = list(menu)[waiting[kind].pop()].hypothesis
            first = choices.first[d]
            picks[d] = first + (choices.hypothesis[first : first + hypotheses] == h).argmax()
        if not self.family.regularized:
            return self.learner(choices, picks)
        rows = len(self.tasks.table.points) if self.family.per_point else 1
        comparisons = ((name[1:], values.get(name, 0)) for name in encoding.cnf.variables)
        psi = _potential(comparisons, rows, hypotheses)
        return self.learner(choices, picks, psi)


def _potential(comparisons: Iterable[tuple[Any, int]], rows: int, hypotheses: int) -> Any:
    """ψ with ψ(a, x) < ψ(b, x) + c wherever that is true, and the reverse elsewhere."""
    edges = [(x, a, b, c) if true else (x, b, a, -c) for (x, a, b, c), true in comparisons]
    x, a, b, c = np.array(edges, dtype=np.int64).reshape(-1, 4).T
    psi, scale = np.zeros((rows, hypotheses), dtype=np.int64), 1 << hypotheses.bit_length()
    for _ in range(hypotheses):
        before = psi.copy()
        np.minimum.at(psi, (x, a), psi[x, b] + c * scale - 1)
        if (before == psi).all():
            break
    return psi / scale


@proves(LeastError)
def _auto(question: LeastError, job: Job) -> Steps:
    s = Search(question, job)
    if s.is_decided:
        return iter(())
    if not s.round:
        flows = [s.flows] if s.family.unrestricted else []
        if len(s.tasks.task) * len(s.tasks.table.cells) < _SMALL:
            first = s.counting, s.subsets, s.descent, *flows, s.first_learner
            return s.run(*() if job.round else first)
        if job.round:
            return s.run(s.subsets, s.descent)
        return s.run(s.counting, *flows, s.first_learner)
    early = [s.flows] if s.round == 1 and s.readable else []
    exact = [s.few_tasks, s.satisfiability]
    if s.tasks.points is None:
        # Branching suits fine costs, and free choices, whose relaxation is nearly tight.
        counting = s.family.regularized and (s.caps[1] < _COARSE or s.family.per_point)
        exact.insert(2 if counting else 0, s.integer_program)
    return s.run(*early, s.subsets, s.weights, s.descent, *exact)


@proves(LeastError, "sat", "ilp")
def _one_method(question: LeastError, job: Job) -> Steps:
    search = Search(question, job)
    if search.is_decided:
        return
    yield from search.run(search.first_learner)
    step = search.satisfiability if job.method == "sat" else search.integer_program
    if search.round < _LAST:
        yield from search.run(step) if search.round else ()
        return
    try:
        for evidence in step() if search.open else ():
            yield evidence
            if not search.open:
                return
    except TooLarge as error:
        raise BadInput(f"method {job.method} cannot take {question.name}: {error}") from None
