"""A run that outlives its workers, uses a cluster if it has one, and resumes from a ledger."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from verifier.driver import Options, Proving
from verifier.driver.pool import WorkerDied
from verifier.kernel import certificate, fields
from verifier.kernel.claim import Claim
from verifier.kernel.run import Cut, Part, Shard, Span

_DEATHS = 3  # in a row, with no shard finished in between


class Ledger(Protocol):
    def get(self, sweep: str, key: str) -> Any: ...
    def put(self, sweep: str, key: str, outcome: Any) -> None: ...
    def settle(self) -> None: ...


def sweep_name(run: Proving) -> str:
    """What a run's shards are filed under: all that their outcomes depend on."""
    params = certificate.question(run)[0]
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
        self, name: str, task: Callable[[Span], Any], rest: Span, cuts: Callable[[], Sequence[Cut]]
    ) -> Iterator[tuple[Span, Any]]:
        if (ledger := self._ledger) is None:
            yield from super()._outcomes(name, task, rest, cuts)
            return
        # A shard is on record under its start, with its stop. So any earlier plan is resumed.
        sweep, start = sweep_name(self), rest.start
        while start != rest.stop and (found := ledger.get(sweep, key := _key(name, start))):
            part, evidence, stop = found
            has_rows = isinstance(part, dict) and "rows" in part
            self.resumed_cases += len(part["rows"]) if has_rows else 1
            self.recorded.append(key)
            yield Span(start, tuple(stop)), (part, evidence and fields.packed(evidence), [])
            start = tuple(stop)
        for span, outcome in super()._outcomes(name, task, Span(start, rest.stop), cuts):
            part, evidence, _ = outcome
            key = _key(name, span.start)
            ledger.put(sweep, key, [part, evidence and certificate.plain(evidence), span.stop])
            self.recorded.append(key)
            yield span, outcome


def _key(name: str, start: Cut) -> str:
    return f"{name} {json.dumps(start)}"
