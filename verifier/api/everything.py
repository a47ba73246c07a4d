"""Every claim of the paper at its default size, a claim to a core."""

from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic

from verifier import driver, files, own, readers, registry
from verifier.api import outputs
from verifier.api.claims import checked_options
from verifier.claims import Paper
from verifier.driver import exporting
from verifier.driver.pool import Pool
from verifier.driver.progress import Progress
from verifier.kernel.errors import BadInput
from verifier.kernel.run import Run
from verifier.result import Result


def all(
    out: files.PathLike | None = None,
    *,
    timeout: float | None = None,
    export: files.PathLike | None = None,
    jobs: int | None = None,
    claims: files.PathLike | None = None,
) -> list[Result]:
    """The result of each claim, in the paper's order. `out` gets a certificate for each.

    Those of the file `claims` come last.
    """
    options, began = checked_options("auto", timeout, export, jobs), monotonic()
    paper = own.read(claims)
    ids = registry.ids(paper)
    for id in paper.claims if paper else ():
        if lacking := [p.key for p in registry.get(id, paper).params if p.required]:
            raise BadInput(f"`all` needs a default size, and {id} has no default for {lacking[0]}")
    for id in ids:
        if out is not None:
            files.require_writable(out, folder=True)
            outputs.require_free(Path(out, f"{id}.json"))
        if export is not None:
            exporting.require_free(Path(export, id))
    progress, results = Progress(), list[Result]()
    progress.step("the paper", len(ids), "claims")

    def tick() -> None:
        progress.done = len(results)
        progress.draw()
        if monotonic() - began > (timeout or inf):
            raise driver.OutOfTime

    def add(run: Run) -> None:
        results.append(result := Result(run))
        if out is not None:
            outputs.keep(result, Path(out, f"{result.claim}.json"))

    try:
        with Pool(jobs, tick) as pool:
            inside = replace(options, timeout=None, jobs=1)
            for run in pool.map(partial(_prove, inside, paper), ids):
                add(run)
    except driver.OutOfTime:
        for id in ids[len(results) :]:
            add(_prove(options, paper, id, began))
    finally:
        progress.clear()
    return results


def _prove(
    options: driver.Options, paper: Paper | None, id: str, began: float | None = None
) -> Run:
    claim = registry.get(id, paper)
    if options.export is not None:
        options = replace(options, export=Path(options.export, id))
    return driver.prove(claim, readers.arguments(claim, {}), options, began)
