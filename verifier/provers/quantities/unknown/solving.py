"""The formula over an unknown class: its models as candidates, and its refutations."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

from verifier.kernel import lrat
from verifier.kernel.fields import Json
from verifier.kernel.question import Evidence
from verifier.provers import Job
from verifier.provers.kernel import conquer, sat
from verifier.provers.kernel.splitting import Splitter
from verifier.provers.quantities.unknown.guesses import multipliers, orbits, padded
from verifier.provers.quantities.unknown.judge import MEASUREMENT, Judge, Words
from verifier.quantities.unknown.existence import Descent, Existence, Formula
from verifier.quantities.unknown.formula import FREE, Clause, Renaming, Sample, Unknown
from verifier.quantities.unknown.needs import ENCODED

_DEPTH = 60  # samples in one lexicographic comparison
# Start from the empty class, and stay in the mode of CaDiCaL that suits satisfiable formulas.
_FOR_MODELS = {"lucky": 0, "phase": 0, "stabilizeonly": 1}
_MOST_SAMPLES = 1_000  # in the order that breaks symmetries


def members(unknown: Unknown, model: set[int]) -> Words:
    return frozenset(word for word, variable in unknown.members.items() if variable in model)


def _swapped(count: int, a: int, b: int) -> list[int]:
    return [{a: b, b: a}.get(at, at) for at in range(count)]


def _renamings(formula: Formula) -> Iterator[Renaming]:
    """Swaps of two points or two labels, and whatever else respects the formula's group."""
    points, labels = formula.unknown.points, formula.unknown.labels
    same = [list(range(labels))] * points
    swaps = [_swapped(labels, y, y + 1) for y in range(labels - 1)]
    if formula.unknown.closed_under:
        yield from (Renaming(stretch, same) for stretch in multipliers(points)[1:])
        yield from (Renaming(range(points), [swap] * points) for swap in swaps)
        return
    for x, z in combinations(range(points), 2):
        yield Renaming(_swapped(points, x, z), same)
    for x in range(points):
        yield from (Renaming(range(points), [*same[:x], swap, *same[x + 1 :]]) for swap in swaps)


def _order(unknown: Unknown, first_points: Sequence[int], size: int | None) -> list[Sample]:
    """Short samples, of which those on the first points come first, and then the words.

    With a `size`, it has just the samples of so many points.
    """
    rank = {x: at for at, x in enumerate(dict.fromkeys([*first_points, *range(unknown.points)]))}

    def last_points(sample: Sample) -> list[int]:
        return sorted((rank[x] for x, y in enumerate(sample) if y != FREE), reverse=True)

    usual = min(unknown.points, 3 if unknown.labels == 2 else 2)
    short = sorted(unknown.samples(size or usual), key=last_points)
    if size:
        return short
    return [*short, *(unknown.members if len(short) < 200 else ())][:_MOST_SAMPLES]


class Step:
    """One formula, with its symmetries broken."""

    def __init__(
        self, formula: Formula, first_points: Sequence[int] = (), size: int | None = None
    ) -> None:
        self.unknown = formula.unknown
        self._order = _order(formula.unknown, first_points, size)
        renamings = [
            [rename.points, rename.labels]
            for rename in _renamings(formula)
            if {rename(sample): pin for sample, pin in formula.pins.items()} == formula.pins
        ]
        self.breaking = {"renamings": renamings, "samples": self._order, "depth": _DEPTH}
        formula.break_symmetries(**self.breaking)

    def solve(self, job: Job, conflicts: int | None) -> sat.Outcome:
        """With no limit on conflicts, it is split into cubes on the first samples."""
        if conflicts is not None:
            return sat.solve(self.unknown.cnf, job, conflicts)
        return conquer.solve(Splitter(self.unknown.cnf, variables=self.variables()), job)

    def variables(self) -> list[int]:
        """Those of the samples that break the symmetries, in their order."""
        return list(dict.fromkeys(abs(self.unknown.seen(sample)) for sample in self._order))


class Refuter:
    """Refutes one formula, or each formula of a descent. It goes on from where it was left.

    Once it has met a `model`, no refutation of its kind exists.
    """

    def __init__(self, question: Existence, labels: int, descent: Descent | None) -> None:
        self.model: Words | None = None
        self._question, self._labels, self._descent = question, labels, descent
        points = question.frame.points
        self._sizes = descent.sizes(points) if descent else [points]
        self._done: list[Json] = []
        self._step: Step | None = None

    def attempt(self, job: Job, conflicts: int | None) -> Evidence | None:
        for points in self._sizes[len(self._done) :]:
            step = self._step = self._step or self._built(points)
            outcome = step.solve(job, conflicts)
            if outcome.model is not None:
                words = members(step.unknown, outcome.model)
                self.model = padded(list(words), self._question.frame.points)
            if outcome.proof is None:
                return None
            self._done.append({"breaking": step.breaking, "proof": outcome.proof})
            self._step = None
        if self._descent:
            return {"by": "descent", "encoded": ENCODED, "refutations": self._done}
        return {"by": "refutation", "encoded": ENCODED, "refutation": self._done[0]}

    def _built(self, points: int) -> Step:
        if self._descent:
            pinned = [*range(self._descent.teaching - 1), points - 1]
            return Step(self._descent.formula(points), pinned)
        need = self._question.need(self._labels, ENCODED)
        return Step(self._question.formula(need, self._labels))


def refined(unknown: Unknown, judge: Judge, conflicts: int, work: int) -> Words | None:
    """A model that meets the condition. Each one that does not is excluded by a clause."""
    from verifier.provers.kernel import cadical

    formula, random = lrat.flatten(unknown.cnf.clauses), Random(work)
    last, until = unknown.cnf.last_variable(formula), judge.work + work
    variables = sorted(set(unknown.members.values()))
    with cadical.started(last, _FOR_MODELS) as solver:
        solver.add(formula)
        while judge.work < until and solver.conflicts < conflicts:
            if not solver.solve(conflicts - solver.conflicts):
                return None
            words = members(unknown, solver.model(last))
            if judge.meets(words):
                return words
            judge.work += MEASUREMENT // 4
            solver.add(lrat.flatten([_excluding(words, unknown, judge)]))
            share = random.random() / 2  # so that the next model is not just this one again
            solver.prefer(v if random.random() < share else -v for v in variables)
    return None


def _excluding(words: Words, unknown: Unknown, judge: Judge) -> Clause:
    """A clause against every class that holds a hopeless part of this one, or else against it."""
    if not judge.is_hopeless(words):
        return sorted({-v if word in words else v for word, v in unknown.members.items()})
    for part in orbits(words, unknown.closed_under):
        if part != words and judge.is_hopeless(words - part):
            words -= part
    return sorted({-unknown.members[word] for word in words})
