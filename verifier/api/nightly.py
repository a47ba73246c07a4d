"""The nightly run."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from verifier import files, own
from verifier.api.claims import checked_options, means
from verifier.kernel.errors import BadInput

if TYPE_CHECKING:
    from verifier.nights.nightly import Attempt, Night

HOURS = 8.0


def nightly(
    out: files.PathLike,
    hours: float = HOURS,
    jobs: int | None = None,
    scheduler: str | None = None,
    only: str | Sequence[str] | None = None,
    watch: "Callable[[Attempt], object] | None" = None,
    claims: files.PathLike | None = None,
) -> "Night":
    """Every claim and some censuses at growing sizes, going on from the last night in `out`.

    `only` picks ladders of the plan by name, and `watch` sees each attempt as it ends. The
    ladders of the file `claims` join the plan.
    """
    from verifier.api import report
    from verifier.nights import nightly, plan

    if not 0 < hours < float("inf"):
        raise BadInput(f"hours must be a positive number, not {hours}")
    paper = own.read(claims)
    options, ladders = checked_options(jobs=jobs, supervised=True), plan.chosen(only, paper)
    nightly.require_free(Path(out), ladders)
    with means(out, scheduler) as (ledger, client):
        assert ledger is not None
        night = nightly.Night(Path(out), ledger, ladders, paper)
        for attempt in night.climb(hours * 3600, options, client):
            if watch:
                watch(attempt)
        if night.results:
            report.write([*night.results.values()], Path(out, "report.html"))
    return night
