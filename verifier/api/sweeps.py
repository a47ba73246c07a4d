"""Censuses, hunts and the nightly run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from verifier import driver, files, registry
from verifier.api import claims
from verifier.driver.sweeping import Sweeping
from verifier.kernel.errors import BadInput
from verifier.result import Result

if TYPE_CHECKING:
    from verifier.sweep.ledger import Ledger
    from verifier.sweep.nightly import Attempt, Night

HOURS = 8.0
Names = str | Sequence[str]


class Swept(Result):
    """A sweep's result. `resumed_cases` of its classes came from an earlier run's ledger.

    `certified` says whether `save` writes a certificate, as it does once the input has been read.
    `counterexample` is None: a hunt's own certificate covers its find.
    """

    def __init__(self, run: Sweeping) -> None:
        super().__init__(run)
        self.resumed_cases, self.certified = run.resumed_cases, run.has_question
        self.counterexample: Result | None = None

    def fields(self) -> dict[str, Any]:
        return super().fields() | {"resumed_cases": self.resumed_cases, "certified": self.certified}


def census(
    points: int,
    labels: int | None = None,
    hypotheses: int | None = None,
    compute: Names | None = None,
    **options: Any,
) -> Swept:
    """Every class of a shape up to isomorphism, and the joint distribution of some quantities.

    The options are the model (`n`, `distinct`, `m`, `average`) and those of `sweep`.

    >>> census(points=2, labels=2, compute="vc").values["distribution"]
    [{'vc': 0, 'classes': 1}, {'vc': 1, 'classes': 3}, {'vc': 2, 'classes': 1}]
    """
    options |= {"points": points, "labels": labels, "hypotheses": hypotheses}
    return sweep("census", compute=compute, **options)


def hunt(
    conjecture: str,
    points: int | None = None,
    hypotheses: int | None = None,
    labels: int | None = None,
    **options: Any,
) -> Swept:
    """The smallest counterexample with at most so many points and hypotheses, if there is one.

    >>> hunt("ds == natarajan", points=2, hypotheses=6).values["hypotheses"]
    6
    """
    options |= {"points": points, "labels": labels, "hypotheses": hypotheses}
    return sweep("hunt", conjecture=conjecture, **options)


def sweep(
    name: str,
    /,
    *,
    out: files.PathLike | None = None,
    scheduler: str | None = None,
    method: str = "auto",
    timeout: float | None = None,
    cert: files.PathLike | None = None,
    export: files.PathLike | None = None,
    jobs: int | None = None,
    header: bool | None = None,
    supervised: bool = False,
    **params: Any,
) -> Swept:
    """Run `census` or `hunt`. With `out` it resumes from that folder, and writes there."""
    began, claim = monotonic(), registry.get(name)
    options = claims.checked_options(method, timeout, export, jobs, supervised)
    if out is not None:
        files.require_writable(out, folder=True)
    made = [Path(out, f"{name}.{suffix}") for suffix in ("csv", "json")] if out else []
    for file in filter(None, [cert, *made]):
        claims.require_free(file, [params.get("class_")])
    if method != "auto" or export is not None:  # exhaustion has no encoding
        params["proofs"] = True
    if (arguments := claims.read_in_time(claim, params, header, options)) is None:
        return Swept(claims.unread(Sweeping, claim, options))
    with _means(out, scheduler) as (ledger, client):
        kind = partial(Sweeping, ledger=ledger, client=client)
        run = driver.prove(claim, arguments, options, began, kind)
        assert isinstance(run, Sweeping)
        result = _explained(run)
        if cert is not None:
            result.save(cert)
        if out is not None and ledger is not None:
            _write(Path(out), ledger, run, result)
    claims.concluded(result, run, None)
    return result


@contextmanager
def _means(
    out: files.PathLike | None, scheduler: str | None
) -> Iterator[tuple["Ledger | None", Any]]:
    with ExitStack() as stack:
        ledger = client = None
        if out is not None:
            from verifier.sweep.ledger import opened

            ledger = stack.enter_context(opened(out))
        if scheduler is not None:
            from verifier.driver.cluster import connected

            client = stack.enter_context(connected(scheduler))
        yield ledger, client


def _explained(run: Sweeping) -> Swept:
    result = Swept(run)
    if result.resumed_cases:
        run.note(f"{result.resumed_cases:,} classes came from the ledger of an earlier run.")
    return result


def _write(out: Path, ledger: "Ledger", run: Sweeping, result: Swept) -> None:
    """Replace the folder's results, so that none is left from another command."""
    from verifier.sweep import export

    ledger.settle(now=True)
    table, certificate = out / f"{run.claim.id}.csv", out / f"{run.claim.id}.json"
    for stale in (table, certificate):
        files.require_writable(stale)
        stale.unlink(missing_ok=True)
    if run.stopped:
        run.note(f"The same command carries on from the ledger in {out}.")
        return
    files.write(table, export.csv(ledger, run))
    result.save(certificate)
    run.note(f"Wrote {table} and {certificate}.")


def nightly(
    out: files.PathLike,
    hours: float = HOURS,
    jobs: int | None = None,
    scheduler: str | None = None,
    only: Names | None = None,
    watch: "Callable[[Attempt], object] | None" = None,
) -> "Night":
    """Every claim and some censuses at growing sizes, going on from the last night in `out`.

    `only` picks ladders of the plan by name, and `watch` sees each attempt as it ends.
    """
    from verifier.api import report
    from verifier.sweep import nightly, plan

    if not 0 < hours < float("inf"):
        raise BadInput(f"hours must be a positive number, not {hours}")
    options, ladders = claims.checked_options(jobs=jobs, supervised=True), plan.chosen(only)
    with _means(out, scheduler) as (ledger, client):
        assert ledger is not None
        night = nightly.Night(Path(out), ledger, ladders)
        for attempt in night.climb(hours * 3600, options, client):
            if watch:
                watch(attempt)
        if night.results:
            report.write([*night.results.values()], Path(out, "report.html"))
    return night
