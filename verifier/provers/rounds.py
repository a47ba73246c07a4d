"""The scheduler: questions that are asked together take turns, with more effort in each round.

No question gets a round until all have had the one before, and only the last round of
`verifier.provers.efforts` is unlimited. So a hard question holds up an easy one by no more than a
round of the effort that the easy one needs.
"""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from math import inf

from verifier import provers
from verifier.kernel.bounds import Bounds
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer, Evidence, Question
from verifier.provers import Job
from verifier.provers.efforts import ROUNDS, Effort

_AID_ROUNDS = 3
_TURN_SHARE, _LEAST_TURN = 1 / 3, 1  # of an even share of the time left, and in seconds


def take_turns(
    keys: Iterable[str],
    bounds: Bounds,
    hints: Hints,
    turn: Callable[[str, int], bool],
    rounds: int | None = None,
) -> None:
    """Call `turn(key, round)` for each open question, in so many rounds or in all of them.

    A turn teaches `bounds` what it proves, and says whether its prover wants another.
    """

    def is_open(key: str) -> bool:
        return not hints.is_enough(bounds[key]) and bounds.wanted(key)

    waiting = list(keys)
    for round in range(ROUNDS)[:rounds]:
        for key in list(waiting):
            if not any(is_open(other) for other in waiting if other not in hints.aids):
                return
            is_spent_aid = key in hints.aids and round >= _AID_ROUNDS
            if is_spent_aid or not is_open(key) or not turn(key, round):
                waiting.remove(key)


def take_timed_turns(
    keys: Collection[str],
    bounds: Bounds,
    hints: Hints,
    left: Callable[[], float],
    turn: Callable[[str, int, float], bool | None],
) -> None:
    """`take_turns` under a time limit, where even one round may be too long to wait for.

    `turn(key, round, seconds)` gives None if it was cut off. That question then waits until the
    others are done or cut off too, and takes the same round again with all the time that is left.
    """
    cut_off: dict[str, int] = {}

    def timed(key: str, round: int) -> bool:
        wanted = {one for one in keys if one not in hints.aids and not hints.is_enough(bounds[one])}
        sharing = len(wanted | {key})
        seconds = max(_LEAST_TURN, _TURN_SHARE * left() / sharing) if sharing > 1 else inf
        again = turn(key, round, seconds)
        if again is None:
            cut_off[key] = round
        return bool(again)

    def resumed(key: str, round: int) -> bool:
        return round < cut_off[key] or bool(turn(key, round, inf))

    take_turns(keys, bounds, hints, timed)
    take_turns(cut_off, bounds, hints, resumed)


def share_time(
    kinds: Sequence[str], left: Callable[[], float], finishes: Callable[[int, float], bool]
) -> list[int]:
    """Call `finishes(chore, seconds)` in rounds while time is `left`. Gives the unfinished chores.

    A prover need not keep to its effort, and a recomputation has none. So chores go by the clock.
    """
    waiting = set(range(len(kinds)))
    for effort in map(Effort, range(ROUNDS)):
        queue = deque(sorted(waiting))
        overruns = Counter[str]()
        while queue and left() > 0:
            at = queue.popleft()
            seconds = max(effort.least_seconds, effort.time_share * left() / (len(queue) + 1))
            if finishes(at, seconds if len(waiting) > 1 else inf):
                waiting.remove(at)
            else:  # others of its kind are likely to be hard too
                overruns[kinds[at]] += 1
                queue = deque(sorted(queue, key=lambda other: (overruns[kinds[other]], other)))
    return sorted(waiting)


def improvements(question: Question, job: Job) -> Iterator[tuple[Evidence, Answer]]:
    """One turn: each piece of evidence that is checked to improve a bound, with what it proves."""
    for evidence in provers.attempts(question, job):
        proved = question.check(evidence)
        if any(proved.improves(job.answer)):
            job.answer &= proved
            yield evidence, proved
        if job.hints.is_enough(job.answer):
            return


def settle_here(
    questions: Mapping[str, Question],
    bounds: Bounds,
    hints: Hints,
    rounds: int | None,
    keep: Callable[[Evidence, Answer], None] = lambda *_: None,
) -> None:
    """Take turns in this process. `keep` sees each improvement before `bounds` learns it."""

    def turn(key: str, round: int) -> bool:
        job = Job(answer=bounds[key], hints=hints, round=round)
        for evidence, proved in improvements(questions[key], job):
            keep(evidence, proved)
            bounds.learn(key, proved)
            job.answer = bounds[key]  # which may have been rounded
        return job.again

    take_turns(questions, bounds, hints, turn, rounds)
