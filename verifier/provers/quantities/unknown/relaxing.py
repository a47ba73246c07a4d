"""Which relaxations to try, and how to cut one into cubes."""

from collections.abc import Iterator, Sequence

from verifier.kernel.cnf import Cnf
from verifier.kernel.cubes import MAX_DEPTH, Cube
from verifier.kernel.fields import Json
from verifier.kernel.question import Evidence
from verifier.provers import Job
from verifier.provers.kernel import conquer, sat
from verifier.provers.kernel.splitting import Splitter
from verifier.provers.quantities.unknown.solving import Step
from verifier.quantities.unknown import needs
from verifier.quantities.unknown.existence import relaxed
from verifier.quantities.unknown.needs import ENCODED, AtLeast, AtMost, Need
from verifier.quantities.unknown.relaxation import Relaxation, reach

# CaDiCaL always tries "seen" first, as the order of the classes does, and never simplifies.
OPTIONS = {
    "inprocessing": 0,
    "stabilize": 0,
    "forcephase": 1,
    "bumpreasondepth": 3,
    "lucky": 0,
    "chrono": 0,
}
_MOST_LITERALS = 4_000_000
_GLANCE = 1_000  # conflicts for a formula before it is cut
_FIRST_LEAVES, _LATER_LEAVES = 200, 12  # cubes that are made of the whole formula, and of a cube
_TRIAL = 1_000_000_000  # conflicts times clauses, for a relaxation on few points
_WORK = 30_000_000_000  # conflicts times clauses, for each cube of the first round
_RETRY = 15  # the second round has so many times that


def _bounds(need: Need) -> Iterator[AtLeast | AtMost]:
    if isinstance(need, AtLeast | AtMost):
        yield need
    else:
        for part in need.parts:
            yield from _bounds(part)


def ladder(need: Need, points: int, labels: int, effort: int) -> Iterator[Relaxation]:
    """The relaxations that are soon refuted on few points, from the weakest.

    A model there would give one on more points, by making the new ones constant. And a formula
    that is hard even there may well have a model, and would only hold the finders up.
    """
    floors = {bound.name for bound in _bounds(need) if isinstance(bound, AtLeast)}
    core = any(name != "td_min" and needs.encoding(name).teaching for name in floors)
    kept = Relaxation(points, False, core).need(need)
    width = max([2, *map(reach, _bounds(kept))])
    few = width + 2
    for relaxation in (Relaxation(width, True, core), Relaxation(width + 1, False, core)):
        if points < few or relaxation.literals(points, labels) > _MOST_LITERALS:
            continue
        if Relaxed(need, few, labels, relaxation).is_refuted_within(_TRIAL * effort):
            yield relaxation


class Relaxed:
    """The search for a refutation of one relaxation."""

    def __init__(self, need: Need, points: int, labels: int, relaxation: Relaxation) -> None:
        ceilings = [bound for bound in _bounds(relaxation.need(need)) if isinstance(bound, AtMost)]
        size = max((reach(bound) for bound in ceilings if bound.name != "labels"), default=2)
        self._relaxation = relaxation
        self._step = Step(relaxed(need, points, labels, relaxation), size=size)
        self._cnf = self._step.unknown.cnf

    def glance(self, job: Job) -> sat.Outcome:
        return sat.solve(self._cnf, job, _GLANCE, options=OPTIONS)

    def is_refuted_within(self, work: int) -> bool:
        conflicts = work // len(self._cnf.clauses)
        return sat.solve(self._cnf, Job(), conflicts, options=OPTIONS).proof is not None

    def in_cubes(self, job: Job) -> Iterator[sat.Outcome]:
        """An outcome after each batch. Only the last is decided."""
        splitter = Branching(self._cnf, self._step.variables())
        budget = _WORK // len(self._cnf.clauses)
        return conquer.search(splitter, job, budget, whole_first=False, options=OPTIONS)

    def work(self, outcome: sat.Outcome) -> int:
        return outcome.conflicts * len(self._cnf.clauses)

    def evidence(self, proof: Json) -> Evidence:
        refutation = {"breaking": self._step.breaking, "proof": proof}
        named = {"by": "relaxation", "encoded": ENCODED}
        return named | self._relaxation._asdict() | {"refutation": refutation}


class Branching(Splitter):
    """Splits on the samples in their order, but not where propagation leaves only one way.

    The parts of a hard cube need much the same lemmas, and each solver has to learn them again.
    So the second round splits nothing, and gives the open cubes far more work.
    """

    def __init__(self, cnf: Cnf, variables: Sequence[int]) -> None:
        from pysat.solvers import Minisat22

        super().__init__(cnf, variables=variables)
        self._solver = Minisat22(bootstrap_with=cnf.clauses)
        self._rounds = 0  # that have begun

    def split(self, left: Sequence[Cube]) -> list[Cube]:
        self._rounds += 1
        return list(left) if self._rounds == 2 else super().split(left)

    def growth(self) -> int:
        return _RETRY if self._rounds == 1 else super().growth()

    def groups(self, left: Sequence[Cube], width: int) -> list[Sequence[Cube]]:
        """The runs double in length, as the greatest classes are the hardest."""
        return [left[(1 << at) - 1 : (2 << at) - 1] for at in range(len(left).bit_length())]

    def children(self, cube: Cube) -> list[Cube]:
        wanted = _LATER_LEAVES if cube.literals else _FIRST_LEAVES
        leaves = [cube.literals]
        start = self._variables.index(abs(cube.literals[-1])) + 1 if cube.literals else 0
        for variable in self._variables[start:]:
            if len(leaves) >= wanted:
                break
            leaves = [child for leaf in leaves for child in self._both_ways(leaf, variable)]
        return [Cube((), leaf) for leaf in leaves]

    def _both_ways(self, leaf: tuple[int, ...], variable: int) -> list[tuple[int, ...]]:
        ways = [(*leaf, variable), (*leaf, -variable)]
        is_open = len(leaf) < MAX_DEPTH and all(self._solver.propagate(way)[0] for way in ways)
        return ways if is_open else [leaf]
