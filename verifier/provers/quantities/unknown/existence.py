"""The order in which the finders and the refuters take turns, each turn with more effort."""

from collections.abc import Iterator
from contextlib import suppress

from verifier.commands.find import FindHints
from verifier.kernel.errors import PastLimit
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.quantities.unknown import guesses, solving
from verifier.provers.quantities.unknown.guesses import MOST_LABELS, Group, Walk
from verifier.provers.quantities.unknown.judge import Judge, Words
from verifier.provers.quantities.unknown.solving import Refuter
from verifier.quantities.unknown.existence import Descent, Existence, Formula
from verifier.quantities.unknown.formula import MAX_WORDS
from verifier.quantities.unknown.needs import ENCODED, AtLeast, AtMost, Need

_CONFLICTS = 4_000  # for each formula, in the first turn
_WORK = 1_000  # of the judge, for each finder, in the first turn
_GROWTH = 5  # from one turn to the next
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
        self._walk = Walk(frame, judge)
        self._labels = frame.labels or MOST_LABELS  # of the formulas that look for a class
        most_words = MAX_WORDS if frame.labels else _FEW_WORDS
        while self._labels > 2 and self._labels**frame.points > most_words:
            self._labels -= 1
        self._need = question.need(self._labels, ENCODED)
        self._is_formula_useful = _says_something(self._need)
        self._refuters = []
        if self._labels == frame.labels:
            descent = None if frame.cyclic else Descent.of(self._need, self._labels)
            kinds = [descent, None] if descent else [None]
            self._refuters = [Refuter(question, self._labels, kind) for kind in kinds]

    def outcome(self, has_census: bool) -> Words | Evidence | None:
        """Where no census can take over, the last refuter runs until it has an answer."""
        steps = [self._refuted, self._symmetric, self._refined, self._walked]
        if self._frame.cyclic:  # no descent makes its refutation quick
            steps[:2] = self._symmetric, self._refuted
        if found := self._named():
            return found
        scale = 1
        while scale <= self._last_scale(has_census):
            for step in steps:
                if outcome := step(scale):
                    return outcome
            scale *= _GROWTH
        return self._refuted(scale if has_census else None)

    def _last_scale(self, has_census: bool) -> int:
        """The finders get more turns, the less there is to come after them."""
        if has_census:
            turns = 2
        elif self._refuters:
            turns = 3
        else:
            turns = 4
        return int(_GROWTH ** (turns - 1) * self._job.hints.effort)

    def quick_find(self, scale: int) -> Words | None:
        """One turn of one finder, with no refuter."""
        self._refuters = []
        finder = self._refined if self._is_formula_useful else self._walked
        return self._named() or finder(scale)

    def _named(self) -> Words | None:
        classes = guesses.named(self._frame)
        self._judge.glance(classes)
        return next(filter(self._judge.meets, classes), None)

    def _walked(self, scale: int) -> Words | None:
        return self._walk.search(_WORK * scale)

    def _symmetric(self, scale: int) -> Words | None:
        groups = list(guesses.larger_groups(self._frame, self._labels))
        work = _WORK * scale // len(groups)
        found = (self._model(group, _CONFLICTS * scale, work) for group in groups)
        return next(filter(None, found), None)

    def _refined(self, scale: int) -> Words | None:
        if self._refuters:  # one of them is still at work on this formula
            return None
        own = guesses.own_group(self._frame, self._labels)
        return self._model(own, _CONFLICTS * scale, _WORK * scale)

    def _model(self, group: Group, conflicts: int, work: int) -> Words | None:
        if not self._is_formula_useful:
            return None
        try:
            formula = Formula(self._need, self._frame.points, self._labels, group)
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
