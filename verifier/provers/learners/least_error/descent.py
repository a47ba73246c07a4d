"""Local search for a learner: runs of the loop in `moves`, from many starts.

The first few hypotheses of an order soon stop changing, and they decide whether a run can succeed.
So runs compete by their *ease*, the mean gap between two failing tasks. A run gets another lap,
twice as long, only if it was easier than most runs at its age.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.jit import Meter, fastest
from verifier.learners.families import Family, Lambdas
from verifier.learners.game import Game
from verifier.learners.tasks import numbered, starts
from verifier.provers.learners.least_error import moves
from verifier.provers.learners.least_error.moves import FREE, LEVELS, Problem, Scratch, Walk

_MODES = {Lambdas.NONE: moves.ORDER, Lambdas.PER_SAMPLE: LEVELS, Lambdas.ONE: moves.SHIFTS}
_EXACT_BITS = 48  # of a cost: sums of such whole floats are exact, so that loads never drift
_CALL = 100_000_000  # work in one call of the loop
_FIRST_CALL = 20_000  # most searches end early, and may need no compiling
_STEPS_PER_WORK = 4  # of the interpreter
_LAP = 400  # the shortest run, in multiples of the size
_LONG_LAP = 75  # where no one order decides everything, a lap is so many times longer
_PROMOTED = 0.3  # the share of the runs of each age that go on
_ELITE = 4  # new runs start from the best so many, and one in so many starts at random
_NOISE = 0.2  # added to such a start, in which ψ is from 0 to 1
_FORGETFUL = 8  # all runs but one in so many let their weights fade
_STRIDE = 6  # between the seeds of one search's runs, so that rounds do not share any
_GOLDEN = 0.6180339887498949  # its multiples are spread evenly between whole numbers
_METER = Meter()


def firsts(owners: Ints, count: int) -> Ints:
    """Where the entries of each of `count` owners begin in a sorted list, and where it ends."""
    return owners.searchsorted(np.arange(count + 1))


def _problem(game: Game, family: Family, shift: int) -> Problem:
    """The game as the loop reads it, with the last `shift` bits of each cost dropped."""
    mode = _MODES[family.lambdas] if family.regularized else FREE
    hypotheses, points = game.tasks.table.cells.shape
    nodes = hypotheses * (points if family.per_point else 1)
    decisions = len(game.first)

    pairs = game.task * decisions + game.decision[game.option]
    concerned, concern = np.divmod(pairs[numbered(pairs)[0]], decisions)
    node = use = np.zeros(0, dtype=np.int64)
    if mode != FREE:
        node = game.point[game.decision] * hypotheses + game.hypothesis
        use = np.bincount(concern, minlength=decisions)[game.decision].nonzero()[0]
        use = use[node[use].argsort(kind="stable")]
    return Problem(
        mode=mode,
        slope=float(mode == moves.SHIFTS),
        sample_size=game.tasks.samples.shape[1],
        first_option=firsts(game.decision, decisions),
        decision=game.decision,
        node=node,
        mistakes=game.mistakes.astype(np.int64),
        first_charge=firsts(game.option, len(game.decision)),
        task=game.task,
        amount=(game.amount >> shift).astype(np.float64),
        forgiven=(game.forgiven >> shift).astype(np.float64),
        first_concern=firsts(concerned, game.count),
        concern=concern,
        first_use=firsts(node[use], nodes),
        use=use,
    )


def _first_consistent(game: Game) -> Ints:
    """For each decision, its first option that makes no mistake."""
    fits = (game.mistakes == 0).nonzero()[0]
    return np.compress(starts(game.decision[fits]), fits)


class Descent:
    """`picks` and `psi` are the best learner so far, and `blame` counts each task's failures."""

    def __init__(self, game: Game, family: Family, seed: int) -> None:
        self._shift = max(0, int(game.tasks.weight.sum()).bit_length() - _EXACT_BITS)
        self._problem = _problem(game, family, self._shift)
        is_free = self._problem.mode == FREE
        self._start = game.cheapest(game.totals) if is_free else _first_consistent(game)
        self.size = len(game.decision) + len(game.amount)
        self.blame = np.zeros(game.count)
        self.picks = self._start.copy()
        self.psi = np.zeros(len(self._problem.first_use) - 1)
        room = max(len(self.picks), len(self.psi))
        self._scratch = Scratch(
            threshold=np.zeros(room),
            mover=np.zeros(room, dtype=np.int64),
            rival=np.zeros(room, dtype=np.int64),
            order=np.zeros(room, dtype=np.int64),
            fraction=np.zeros(len(self.psi)),
        )
        self._seed = seed
        self._random = np.array([12345 + seed])
        self._lap = _LAP * self.size * (_LONG_LAP if family.per_point or is_free else 1)
        self._eases = defaultdict[int, list[float]](list)  # of the runs at each age
        self._ended: list[tuple[float, Any]] = []  # the ease and the order of each finished run
        self._cap: int | None = None  # under which those were found
        self._longest_call = _FIRST_CALL + 4 * self.size
        self._begin_run()

    def improve(self, cap: int, goal: int, work: int) -> Iterator[None]:
        """Yield at each better learner, from one that costs at most `cap` down to `goal`.

        A later call takes up the run that this one leaves.
        """
        cap >>= self._shift
        goal >>= self._shift
        while work > 0 and cap >= goal:
            if cap != self._cap:  # how runs did under another cap says nothing now
                self._cap = cap
                self._eases.clear()
                self._ended.clear()
                self._begin_lap(self._age)
            call = min(work, self._left, self._longest_call)
            self._longest_call = _CALL
            found, ease = self._call(cap, goal, call)
            work -= call
            self._left -= call
            if found <= cap:
                cap = int(found) - 1
                yield
            elif not self._left:
                self._end_lap(ease)

    def _begin_lap(self, age: int) -> None:
        self._age: int = age
        self._left: int = self._lap << age

    def _end_lap(self, ease: float) -> None:
        """Give the run a longer lap, or begin a new run."""
        rivals = self._eases[self._age]
        rivals.append(ease)
        if sum(other >= ease for other in rivals) <= _PROMOTED * len(rivals):
            self._begin_lap(self._age + 1)
        else:
            rank = self._walk.psi.argsort().argsort()
            self._ended.append((ease, np.sqrt(rank / len(rank))))
            self._begin_run()

    def _begin_run(self) -> None:
        self._seed += _STRIDE
        run = self._seed // _STRIDE
        has_levels = self._problem.mode == LEVELS
        psi = np.arange(1.0, len(self.psi) + 1) ** 2 * (self._seed * _GOLDEN % 1) % 1
        if has_levels and len(self._ended) >= _ELITE and run % _ELITE:
            # Good orders begin with much the same hypotheses, so most runs start between two.
            elite = [order for _, order in sorted(self._ended, key=lambda ended: -ended[0])]
            psi = _NOISE * psi + (elite[0] + elite[run % _ELITE]) / 2
        self._walk: Walk = Walk(
            # Fading weights help `weighted` on some classes, and hurt on others.
            forgets=has_levels and run % _FORGETFUL != 1,
            psi=psi,
            pick=self._start.copy(),
            load=np.zeros(len(self.blame)),
            weight=np.ones(len(self.blame)),
            blame=self.blame,
            best_psi=self.psi,
            best_pick=self.picks,
            random=self._random,
        )
        self._begin_lap(0)

    def _call(self, cap: int, goal: int, work: int) -> tuple[float, float]:
        # Only the work that is done counts towards compiling, since most calls end early.
        loop = fastest(moves.descend, _METER.steps + _STEPS_PER_WORK * work)
        problem = self._problem
        if loop is moves.descend:  # lists are quicker to index
            problem = Problem._make(np.asarray(field).tolist() for field in problem)
        found, ease, spent = loop(problem, self._walk, self._scratch, float(cap), float(goal), work)
        _METER.add(_STEPS_PER_WORK * spent)
        return found, ease
