"""Censuses, hunts and the nightly run."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verifier import files, own
from verifier.api.claims import checked_options, means, verify
from verifier.kernel.errors import BadInput
from verifier.result import Result

if TYPE_CHECKING:
    from verifier.nights.nightly import Attempt, Night

HOURS = 8.0
Names = str | Sequence[str]


def census(
    points: int,
    labels: int | None = None,
    hypotheses: int | None = None,
    compute: Names | None = None,
    **options: Any,
) -> Result:
    """Every class of a shape up to isomorphism, and the joint distribution of some quantities.

    The options are the model (`n`, `distinct`, `m`, `average`) and those of `verify`.

    >>> census(points=2, labels=2, compute="vc").values["distribution"]
    [{'vc': 0, 'classes': 1}, {'vc': 1, 'classes': 3}, {'vc': 2, 'classes': 1}]
    """
    options |= {"points": points, "labels": labels, "hypotheses": hypotheses}
    return verify("census", compute=compute, **options)


def hunt(
    conjecture: str,
    points: int | None = None,
    hypotheses: int | None = None,
    labels: int | None = None,
    **options: Any,
) -> Result:
    """The smallest counterexample with at most so many points and hypotheses, if there is one.

    >>> hunt("ds == natarajan", points=2, hypotheses=6).values["hypotheses"]
    6
    """
    options |= {"points": points, "labels": labels, "hypotheses": hypotheses}
    return verify("hunt", conjecture=conjecture, **options)


def nightly(
    out: files.PathLike,
    hours: float = HOURS,
    jobs: int | None = None,
    scheduler: str | None = None,
    only: Names | None = None,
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
