"""Every claim of the paper at its default size, a claim to a core."""

from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic

from verifier import driver, files, readers, registry
from verifier.api.claims import checked_options
from verifier.driver.pool import Pool
from verifier.driver.progress import Progress
from verifier.kernel.run import Run
from verifier.result import Result


def all(
    out: files.PathLike | None = None,
    *,
    timeout: float | None = None,
    export: files.PathLike | None = None,
    jobs: int | None = None,
) -> list[Result]:
    """The result of each claim, in the paper's order. `out` gets a certificate for each."""
    options, began = checked_options("auto", timeout, export, jobs), monotonic()
    if out is not None:
        files.require_writable(out, folder=True)
    progress, results = Progress(), list[Result]()
    progress.step("claims", len(registry.CLAIMS))

    def tick() -> None:
        progress.done = len(results)
        progress.draw()
        if monotonic() - began > (timeout or inf):
            raise TimeoutError

    try:
        with Pool(jobs, tick) as pool:
            inside = replace(options, timeout=None, jobs=1)
            results.extend(map(Result, pool.map(partial(_prove, inside), registry.CLAIMS)))
    except TimeoutError:
        results.extend(Result(_prove(options, id, began)) for id in registry.CLAIMS[len(results) :])
    finally:
        progress.clear()
    for result in results:
        if out is not None:
            result.save(Path(out, f"{result.claim}.json"))
    return results


def _prove(options: driver.Options, id: str, began: float | None = None) -> Run:
    claim = registry.get(id)
    if options.export is not None:
        options = replace(options, export=Path(options.export, id))
    return driver.prove(claim, readers.arguments(claim, {}), options, began)
