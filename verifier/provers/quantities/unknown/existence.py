"""The order in which the finders and the refuters take turns, each turn with more effort."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from verifier.commands.find import FindHints
from verifier.kernel.errors import PastLimit
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.quantities.unknown import guesses, relaxing, solving
from verifier.provers.quantities.unknown.guesses import MOST_LABELS, Group, Walk
from verifier.provers.quantities.unknown.judge import Judge, Words
from verifier.provers.quantities.unknown.regions import by_inequalities
from verifier.provers.quantities.unknown.relaxing import Relaxed
from verifier.provers.quantities.unknown.solving import Refuter
from verifier.quantities.unknown.existence import Descent, Existence, Formula
from verifier.quantities.unknown.formula import MAX_WORDS, Sample, Unknown, rotation
from verifier.quantities.unknown.needs import ENCODED, AtLeast, AtMost, Need
from verifier.surveys.listing import Test

_CONFLICTS = 4_000  # for each formula, in the first turn
_WORK = 1_000  # of the judge, for each finder, in the first turn
_GROWTH = 5  # from one turn to the next
_RELAXED_WORK = 40_000_000_000  # conflicts times clauses, before the first turn of the finders
_FINDERS = ("_symmetric", "_refined", "_walked")  # methods of an Attempt
_FEW_WORDS = 512  # possible words of a formula that is cheap enough to try on the off chance


@proves(Existence, "*")
def decide(question: Existence, job: Job) -> Iterator[Evidence]:
    hints = job.hints
    assert isinstance(hints, FindHints)
    judge = Judge(hints.test)
    found: Words | Evidence | None
    if hints.larger is not None:
        found = _smaller(question, judge, frozenset(map(tuple, hints.larger)), job)
    else:
        found = Attempt(question, judge, job).outcome(hints.has_census)
    if isinstance(found, frozenset):
        yield {"by": "candidate", "table": sorted(found)}
    elif found is not None:
        yield found


class Attempt:
    """Each step gives a class that meets the condition, or evidence that none does, or None."""

    def __init__(self, question: Existence, judge: Judge, job: Job) -> None:
        self._question, self._judge, self._job = question, judge, job
        self._frame = frame = question.frame
        self._labels = frame.labels or MOST_LABELS  # of the formulas that look for a class
        most_words = MAX_WORDS if frame.labels else _FEW_WORDS
        while self._labels > 2 and self._labels**frame.points > most_words:
            self._labels -= 1
        self._need = question.need(self._labels, ENCODED)
        self._is_formula_useful = _says_something(self._need)
        self._taken: set[tuple[str, int]] = set()  # turns of the finders
        self._walk = Walk(frame, judge, seed=0)  # for the first two turns
        self._refuters = []
        if self._labels == frame.labels:
            descent = None if frame.cyclic else Descent.of(self._need, self._labels)
            kinds = [descent, None] if descent else [None]
            self._refuters = [Refuter(question, self._labels, kind) for kind in kinds]

    def outcome(self, has_census: bool) -> Words | Evidence | None:
        """Where no census can take over, the last refuter runs until it has an answer."""
        if outcome := self._without_search() or self._by_relaxations(has_census):
            return outcome
        symmetric, refined, walked = (partial(self._turn, finder) for finder in _FINDERS)
        steps: list[Callable[[int], Words | Evidence | None]]
        steps = [self._refuted, symmetric, refined, walked]
        if self._frame.cyclic:  # no descent makes its refutation quick
            steps[:2] = symmetric, self._refuted
        scales = self._scales(has_census)
        for scale in scales:
            for step in steps:
                if outcome := step(scale):
                    return outcome
        return self._refuted(scales[-1] * _GROWTH if has_census else None)

    def _without_search(self) -> Words | Evidence | None:
        return by_inequalities(self._question) or self._named()

    def _by_relaxations(self, has_census: bool) -> Words | Evidence | None:
        """Each in turn, until it is refuted or has a model. A model of one means nothing."""
        points, labels, _, cyclic = self._frame
        if labels is None or (cyclic and labels**points <= MAX_WORDS):
            return None  # the cyclic classes have a small formula of their own
        need = self._question.need(labels, ENCODED)
        with suppress(PastLimit):
            for relaxation in relaxing.ladder(need, points, labels, self._job.hints.effort):
                if outcome := self._by_one(Relaxed(need, points, labels, relaxation), has_census):
                    return outcome
        return None

    def _by_one(self, relaxed: Relaxed, has_census: bool) -> Words | Evidence | None:
        """While a relaxation has no model there may well be no class, so the finders get little."""
        outcome = relaxed.glance(self._job)
        if not outcome.decided:
            turn = [rotation(self._frame.points, self._labels)]
            if found := self._model(turn, _CONFLICTS // 4, _WORK // 4):
                return found
            scales, work = self._scales(has_census), 0
            for outcome in relaxed.in_cubes(self._job):
                work += relaxed.work(outcome)
                if scales and work > _RELAXED_WORK * scales[0] and not outcome.decided:
                    scale, work = scales.pop(0), 0
                    if found := self._turn("_symmetric", scale) or self._turn("_walked", scale):
                        return found
        return None if outcome.proof is None else relaxed.evidence(outcome.proof)

    def _turn(self, finder: str, scale: int) -> Words | None:
        """A finder's turn. Each but the first two starts afresh, so that a ledger can keep it."""
        if (finder, scale) in self._taken or (finder == "_refined" and self._refuters):
            return None  # it has been taken, or a refuter is still at work on this formula
        self._taken.add((finder, scale))
        if scale <= _GROWTH:
            return self.find(finder, scale)
        if finder != "_walked" and not self._is_formula_useful:
            return None
        test = Test(self._judge.test.condition, self._judge.test.survey)
        (found,) = self._job.map(partial(_afresh, self._question, test, finder), [scale])
        return Words(found) or None

    def find(self, finder: str, scale: int) -> Words | None:
        found: Words | None = getattr(self, finder)(scale)
        return found

    def _scales(self, has_census: bool) -> list[int]:
        """The finders get more turns, the less there is to come after them."""
        if has_census:
            turns = 2
        elif self._refuters:
            turns = 3
        else:
            turns = 4
        last = _GROWTH ** (turns - 1) * self._job.hints.effort
        return [_GROWTH**turn for turn in range(last.bit_length()) if _GROWTH**turn <= last]

    def quick_find(self, scale: int) -> Words | None:
        """One turn of one finder, with no refuter."""
        finder = self._refined if self._is_formula_useful else self._walked
        return self._named() or finder(scale)

    def _named(self) -> Words | None:
        classes = guesses.named(self._frame)
        self._judge.glance(classes)
        return next(filter(self._judge.meets, classes), None)

    def _walked(self, scale: int) -> Words | None:
        walk = self._walk if scale <= _GROWTH else Walk(self._frame, self._judge, seed=scale - 1)
        return walk.search(_WORK * scale)

    def _symmetric(self, scale: int) -> Words | None:
        groups = list(guesses.larger_groups(self._frame, self._labels))
        work = _WORK * scale // len(groups)
        found = (self._model(group, _CONFLICTS * scale, work) for group in groups)
        return next(filter(None, found), None)

    def _refined(self, scale: int) -> Words | None:
        own = guesses.own_group(self._frame, self._labels)
        return self._model(own, _CONFLICTS * scale, _WORK * scale)

    def _model(self, group: Group, conflicts: int, work: int) -> Words | None:
        if not self._is_formula_useful:
            return None
        try:
            formula = Formula(self._need, Unknown(self._frame.points, self._labels, group))
        except PastLimit:  # it is slow to find that out, so once is enough
            self._is_formula_useful = False
            return None
        return solving.refined(formula.unknown, self._judge, conflicts, work)

    def _refuted(self, scale: int | None) -> Words | Evidence | None:
        """The first refuter's turn. One that can no longer succeed makes way for the next."""
        while self._refuters:
            refuter = self._refuters[0]
            with suppress(PastLimit):
                evidence = refuter.attempt(self._job, scale and _CONFLICTS * scale)
                if refuter.model is None:
                    return evidence
                if self._judge.meets(refuter.model):
                    return refuter.model
            del self._refuters[0]
        return None


def _afresh(question: Existence, test: Test, finder: str, scale: int) -> list[Sample]:
    """One turn of a finder, as pure work. It gives no words if it finds no class."""
    return sorted(Attempt(question, Judge(test), Job()).find(finder, scale) or ())


def _says_something(need: Need) -> bool:
    """Whether it bounds more than the size, which a local search can keep to as well."""
    if isinstance(need, AtLeast | AtMost):
        return isinstance(need, AtLeast) or need.name not in ("hypotheses", "labels")
    return any(map(_says_something, need.parts))


def _smaller(question: Existence, judge: Judge, start: Words, job: Job) -> Words | None:
    """Thin the class out, look afresh for one below its size, and repeat while that succeeds."""
    frame, effort = question.frame, job.hints.effort
    best, found = start, start
    while found:
        best = guesses.thinned(found, frame, judge, 2 * _WORK * effort)
        if len(best) == 1 or (frame.labels or 2) ** frame.points > _FEW_WORDS:
            break
        below = Existence(question.condition, frame._replace(hypotheses=len(best) - 1))
        found = Attempt(below, judge, job).quick_find(effort) or Words()
    return best if best != start else None
