"""Checking certificates, with long recomputations spread over the cores."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from verifier import checker, files
from verifier.driver.pool import Pool
from verifier.driver.progress import Progress
from verifier.driver.proving import spread
from verifier.kernel.errors import BadInput, Invalid
from verifier.result import Result


def outcomes(paths: Iterable[files.PathLike]) -> Iterator[tuple[Path, Result | Invalid]]:
    """Each certificate under `paths`, with the result that it proves or the reason it does not."""
    found, progress = checker.certificates(map(Path, paths)), Progress()
    with Pool(tick=progress.draw) as pool:
        for path in found:
            progress.step(f"checking {path}")
            try:
                outcome: Result | Invalid = Result(
                    checker.check(path, partial(spread, pool)), path
                )
            except Invalid as reason:
                outcome = reason
            finally:
                progress.clear()
            yield path, outcome


def flattened(given: Iterable[Any]) -> list[Any]:
    """The arguments, with each list or `glob` among them spread out."""
    return [
        item
        for some in given
        for item in (some if isinstance(some, Iterable) and not isinstance(some, str) else [some])
    ]


def check(
    path: files.PathLike | Iterable[files.PathLike], *more: files.PathLike
) -> Result | list[Result]:
    """The result that a certificate proves, or a list of them for a folder or several files.

    Raises `Invalid`, with the file and the reason, if one does not prove what it states.
    """
    results, paths = [], flattened([path, *more])
    if any(isinstance(given, Result) for given in paths):
        raise BadInput(
            "check takes files: a result is checked already, and `.save(path)` writes it"
        )
    for file, outcome in outcomes(paths):
        if isinstance(outcome, Invalid):
            raise Invalid(f"{file}: {outcome}")
        results.append(outcome)
    return results[0] if paths == [path] and not Path(paths[0]).is_dir() else results
