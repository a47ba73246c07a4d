"""A run that uses a cluster if it has one, and resumes from a ledger."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from typing import Any

from verifier import naming
from verifier.driver.executor import Executor, Work
from verifier.driver.limits import Options
from verifier.driver.proving import Proving
from verifier.driver.recording import Ledger, Recording
from verifier.kernel import certificate, fields
from verifier.kernel.claim import Claim
from verifier.kernel.run import Cut, Cuts, Span, Spans
from verifier.version import VERSION


def sweep_name(question: str, method: str) -> str:
    """What a run's work is filed under: all that its outcomes depend on."""
    return f"{question} {method}"


def shard_key(name: str, start: Cut) -> str:
    return f"{name} {json.dumps(start)}"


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
        self.resumed_parts = 0  # of provers' searches
        self.recorded: list[str] = []  # the ledger's keys for this run's shards, in order
        self._ledger = ledger
        if client is not None:
            from verifier.driver.cluster import Cluster

            self._executor, self._in_workers = Cluster(client, self._tick), True

    @cached_property
    def sweep(self) -> str:
        question = naming.question(self.claim, *certificate.question(self))
        return sweep_name(question, self.options.method)

    def close(self) -> None:
        super().close()
        self._ledger = None

    def _tick(self) -> None:
        if self._ledger:
            self._ledger.settle()
        super()._tick()

    def _for_provers(self) -> Executor | None:
        if self._ledger is None:
            return super()._for_provers()
        return Recording(self._executor, self._ledger, self.sweep, self._count_resumed_part)

    def _count_resumed_part(self) -> None:
        self.resumed_parts += 1

    def _keeping(self, name: str, work: Work, items: Sequence[Any]) -> Iterator[Any]:
        if (ledger := self._ledger) is None:
            yield from super()._keeping(name, work, items)
            return
        digests = (sha256(repr([name, item]).encode()).hexdigest() for item in items)
        keys = [f"plan {VERSION} {digest}" for digest in digests]
        found = [ledger.get(self.sweep, key) for key in keys]
        missing = [item for item, part in zip(items, found, strict=True) if part is None]
        self.resumed_parts += len(items) - len(missing)
        fresh = super()._keeping(name, work, missing)
        for key, part in zip(keys, found, strict=True):
            if part is None:
                part = next(fresh)
                ledger.put(self.sweep, key, part)
            yield part

    def _outcomes(self, name: str, task: Work, rest: Span, cuts: Cuts) -> Spans[Any]:
        if (ledger := self._ledger) is None:
            yield from super()._outcomes(name, task, rest, cuts)
            return
        # A shard is on record under its start, with its stop. So any earlier plan is resumed.
        # But a user's function may import or read what its digest misses, so it is run again.
        start = rest.start
        runs_users_code = self.working.claim.own or self.working.arguments.get("define")
        while start != rest.stop and not runs_users_code:
            key = shard_key(name, start)
            found = ledger.get(self.sweep, key, self.claim.id)
            if found is None:
                break
            part, evidence, stop = found
            has_rows = isinstance(part, dict) and "rows" in part
            self.resumed_cases += len(part["rows"]) if has_rows else 1
            self.recorded.append(key)
            yield Span(start, tuple(stop)), (part, evidence and fields.packed(evidence), [])
            start = tuple(stop)
        for span, outcome in super()._outcomes(name, task, Span(start, rest.stop), cuts):
            part, evidence, _ = outcome
            key = shard_key(name, span.start)
            ledger.put(self.sweep, key, [part, evidence and certificate.plain(evidence), span.stop])
            self.recorded.append(key)
            yield span, outcome
