"""Checking certificates under a time limit, with long recomputations spread over the cores."""

from collections.abc import Callable, Iterable, Iterator
from math import inf
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from verifier import checker
from verifier.claims import Paper
from verifier.driver.limits import Options, OutOfTime
from verifier.driver.pool import Pool, WorkerDied
from verifier.driver.progress import Progress
from verifier.driver.relay import Broker, Relay
from verifier.driver.worker import Line
from verifier.kernel.errors import Invalid, Unchecked
from verifier.kernel.replay import Mapper, Replay

if TYPE_CHECKING:
    from verifier.quantities.defined import Definitions


class NotChecked(RuntimeError):
    """Time or memory ran out. That says nothing about the certificate."""


Failure = Invalid | Unchecked | NotChecked
_TOO_LATE = "the time limit came first"
_TURN_SHARE, _LEAST_TURN = 1 / 3, 1  # of an even share of the time left, and in seconds


def before(deadline: float, work: Callable[[Any], Any], item: Any) -> Any:
    """`work(item)`, in a worker that is killed at the deadline if there is one."""

    def tick() -> None:
        if monotonic() > deadline:
            raise NotChecked(_TOO_LATE)

    if deadline == inf:
        return work(item)
    tick()
    with Pool(1, tick) as pool:
        try:
            return pool.result(pool.submit(work, item))
        except WorkerDied as death:
            raise NotChecked(f"{death}, as happens when memory runs out") from None


def outcomes(
    paths: Iterable[Path],
    options: Options,
    define: "Definitions | None" = None,
    own: Paper | None = None,
) -> Iterator[tuple[Path, Replay | Failure]]:
    """Each certificate with the run that it proves, or the reason why there is none.

    The time limit is for all of them together. Only killing a process stops a rule or a claim
    wherever it is, so with a limit, or with progress to show, the whole check runs in a worker.
    A check that is long for its share of the time is begun again after the others.
    """
    found, progress = checker.certificates(paths), Progress()
    deadline = monotonic() + (options.timeout or inf)
    turn_ends = inf

    def tick() -> None:
        if monotonic() > deadline or (monotonic() > turn_ends and not pool.is_compiling):
            raise OutOfTime
        progress.draw()

    def check(path: Path, others: int) -> Replay | Failure | None:
        """None if its turn ends before the time limit."""
        progress.step(f"checking {path.name}" + f", then {others:,} more" * bool(others))
        try:
            tick()
            if options.timeout is None and not progress.shown:
                return _check(path, pool.spread, define, own)
            with Broker(pool, progress) as broker:
                run: Replay = pool.call(_check_in_worker, (path, pool.jobs, define, own), broker)
                return run
        except (Invalid, Unchecked) as reason:
            return reason
        except OutOfTime:
            return NotChecked(_TOO_LATE) if monotonic() > deadline else None
        except MemoryError:
            return NotChecked("it needs more memory than there is")
        except WorkerDied as death:
            return NotChecked(f"{death}, as happens when memory runs out")
        finally:
            progress.clear()

    with Pool(options.jobs, tick) as pool:
        waiting: list[tuple[Path, Replay | Failure | None]] = []  # from the first that was cut off
        for done, path in enumerate(found, 1):
            others = len(found) - done
            seconds = max(_LEAST_TURN, _TURN_SHARE * (deadline - monotonic()) / (others + 1))
            turn_ends = monotonic() + seconds if others else inf
            outcome = check(path, others)
            if outcome is None or waiting:
                waiting.append((path, outcome))
            else:
                yield path, outcome
        turn_ends = inf
        for path, outcome in waiting:
            yield path, outcome or check(path, 0) or NotChecked(_TOO_LATE)


def _check(path: Path, mapper: Mapper, define: "Definitions | None", own: Paper | None) -> Replay:
    run = checker.check(path, mapper, define, own)
    run._mapper = map  # a finished run holds no process, and so can be pickled
    return run


def _check_in_worker(
    task: tuple[Path, int, "Definitions | None", Paper | None], line: Line
) -> Replay:
    path, jobs, define, own = task
    return _check(path, Relay(line).spread if jobs > 1 else map, define, own)
