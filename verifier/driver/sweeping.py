"""A run that outlives its workers, uses a cluster if it has one, and resumes from a ledger."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any, Protocol

from verifier.driver import Options, Proving
from verifier.driver.pool import WorkerDied
from verifier.kernel import certificate
from verifier.kernel.claim import Claim
from verifier.kernel.run import Part, Shard

_DEATHS = 3  # in a row, with no shard finished in between


class Ledger(Protocol):
    def get(self, sweep: str, key: str) -> Any: ...
    def put(self, sweep: str, key: str, outcome: Any) -> None: ...
    def settle(self) -> None: ...


def sweep_name(run: Proving) -> str:
    """What a run's shards are filed under: all that their outcomes depend on."""
    params = certificate.contents(run)["params"]
    return certificate.dumps([run.claim.id, params, run.options.method])


class Sweeping(Proving):
    """A part with `rows` counts as a case for each of them."""

    def __init__(
        self,
        claim: Claim,
        arguments: dict[str, Any],
        options: Options,
        began: float,
        ledger: Ledger | None = None,
        client: Any = None,
    ) -> None:
        super().__init__(claim, arguments, options, began)
        self.resumed_cases = 0
        self.recorded: list[str] = []  # the ledger's keys for this run's shards, in order
        self._ledger = ledger
        if client is not None:
            from verifier.driver.cluster import Cluster

            self._pool, self._in_workers = Cluster(client, options.jobs, self._tick), True

    def close(self) -> None:
        super().close()
        self._ledger = None

    def _tick(self) -> None:
        if self._ledger:
            self._ledger.settle()
        super()._tick()

    def _parts(
        self, key: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        done = deaths = 0
        while True:
            try:
                for part in super()._parts(key, work, shards[done:]):
                    done, deaths = done + 1, 0
                    yield part
                return
            except WorkerDied:
                self._pool.close()
                if (deaths := deaths + 1) == _DEATHS:
                    raise

    def _outcomes(
        self, key: str, task: Callable[[Shard], Any], shards: Sequence[Shard]
    ) -> Iterator[Any]:
        if (ledger := self._ledger) is None:
            yield from self._parts(key, task, shards)
            return
        sweep, done = sweep_name(self), 0
        names = [f"{key} {at} {shard!r}" for at, shard in enumerate(shards)]
        # Shards are delivered in order, so those on record are the first so many.
        for outcome in takewhile(bool, (ledger.get(sweep, name) for name in names)):
            part = outcome[0]
            self.resumed_cases += (
                len(part["rows"]) if isinstance(part, dict) and "rows" in part else 1
            )
            self.recorded.append(names[done])
            done += 1
            yield outcome
        for name, outcome in zip(names[done:], self._parts(key, task, shards[done:]), strict=False):
            part, evidence, _ = outcome
            ledger.put(sweep, name, [part, evidence if self.has_all_evidence else None, []])
            self.recorded.append(name)
            yield outcome
