"""Checking certificates."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from verifier import files, own
from verifier.api.claims import checked_options
from verifier.claims import Paper
from verifier.driver import checking
from verifier.driver.checking import Failure
from verifier.kernel.errors import BadInput, Invalid
from verifier.render.terminal import one_line
from verifier.result import Result

Outcome = Result | Failure


def outcomes(
    paths: Iterable[files.PathLike],
    timeout: float | None = None,
    jobs: int | None = None,
    define: Any = None,
    claims: files.PathLike | Paper | None = None,
) -> Iterator[tuple[Path, Outcome]]:
    """Each certificate under `paths`, with the result that it proves or the reason it does not."""
    options = checked_options(timeout=timeout, jobs=jobs)
    if define is not None:
        from verifier.readers import definitions

        define = definitions.read(define, {})
    for path, outcome in checking.outcomes(map(Path, paths), options, define, own.read(claims)):
        yield path, outcome if isinstance(outcome, Exception) else Result(outcome, path)


def failure(reason: Failure) -> str:
    """What is said of a certificate that was not accepted."""
    return one_line(f"{'INVALID' if isinstance(reason, Invalid) else 'not checked'}: {reason}")


def gravity(reason: Failure) -> int:
    """The exit code. Where there are several reasons, the least code counts."""
    return 1 if isinstance(reason, Invalid) else 2 if isinstance(reason, BadInput) else 3


def refusal(failed: Sequence[tuple[str, Failure]], note: str) -> Failure:
    """One error of the gravest kind, with a line for each certificate that was not accepted."""
    kind = type(min((why for _, why in failed), key=gravity))
    error = kind("\n".join(f"{one_line(name)}: {failure(why)}" for name, why in failed))
    error.add_note(one_line(note))
    return error


def flattened(given: Iterable[Any]) -> list[Any]:
    """The arguments, with each list or `glob` among them spread out."""
    return [
        item
        for some in given
        for item in (some if isinstance(some, Iterable) and not isinstance(some, str) else [some])
    ]


def check(
    path: files.PathLike | Iterable[files.PathLike],
    *more: files.PathLike,
    timeout: float | None = None,
    jobs: int | None = None,
    define: Any = None,
    claims: files.PathLike | None = None,
) -> Result | list[Result]:
    """The result that a certificate proves, or a list of them for a folder or several files.

    Raises `Invalid`, with the file and the reason, if one does not prove what it states, and
    `NotChecked` if time or memory ran out first. `timeout` is for all the files together.
    `define` gives the functions of the author's own quantities, if a certificate uses some, and
    `claims` the author's file of claims.
    """
    results, paths = [], flattened([path, *more])
    if any(isinstance(given, Result) for given in paths):
        raise BadInput(
            "check takes files: a result is checked already, and `.save(path)` writes it"
        )
    for file, outcome in outcomes(paths, timeout, jobs, define, claims):
        if not isinstance(outcome, Result):
            raise type(outcome)(one_line(f"{file}: {outcome}"))
        results.append(outcome)
    return results[0] if paths == [path] and not Path(paths[0]).is_dir() else results
