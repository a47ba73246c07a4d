"""What a run leaves on the disk: places are refused before the work, and filled after it."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verifier import files, saving
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput
from verifier.render import commands
from verifier.result import Result

if TYPE_CHECKING:
    from verifier.driver.sweeping import Sweeping
    from verifier.ledgers.ledger import Ledger


def require_no_input(path: files.PathLike, given: Iterable[Any]) -> None:
    """Refuse a place that the question is read from."""
    if not os.path.exists(path):
        return
    for source in (os.fspath(value) for value in given if isinstance(value, str | os.PathLike)):
        # What follows a colon may name a function with its arguments, or a sheet.
        names = [source, *(source[:at] for at, letter in enumerate(source) if letter == ":")]
        if any(os.path.exists(name) and os.path.samefile(name, path) for name in names):
            raise BadInput(f"{path} is an input, and the result would replace it")


def require_free(cert: files.PathLike, given: Iterable[Any] = ()) -> None:
    """Refuse a place for a certificate."""
    require_no_input(cert, given)
    saving.require_free(cert)


def require_free_folder(out: files.PathLike, claim: Claim, given: Iterable[Any]) -> None:
    """Refuse a folder for a ledger and the results beside it."""
    files.require_writable(out, folder=True)
    require_free(Path(out, f"{claim.id}.json"), given)
    if commands.of(claim).lists_classes:
        require_no_input(Path(out, f"{claim.id}.csv"), given)
        files.require_replaceable(Path(out, f"{claim.id}.csv"))


def older(cert: files.PathLike | None) -> list[str]:
    """What to say when no certificate was written there: a sentence, or nothing."""
    if cert is None or not files.is_ours(cert, files.CERTIFICATE):
        return []
    return [f"No certificate was written: {cert} is an older one."]


@contextmanager
def unwritten(cert: files.PathLike | None) -> Iterator[None]:
    """Say with any error that the file there is not this run's."""
    before = _identity(cert)
    try:
        yield
    except BaseException as error:
        for sentence in older(cert) if _identity(cert) == before else []:
            error.add_note(sentence)
        raise


def _identity(path: files.PathLike | None) -> int | None:
    """A number that changes when the file is replaced."""
    return os.stat(path).st_ino if path is not None and os.path.exists(path) else None


def keep(result: Result, cert: files.PathLike) -> bool:
    """Save a certificate, or note why the file there stays. Says whether it was saved."""
    try:
        result.save(cert)
    except saving.WouldLose as reason:
        result.unsaved = str(reason)
        result.run.note(result.unsaved)
        return False
    return True


def publish(
    result: Result,
    path: files.PathLike,
    write: Callable[[files.PathLike], None],
    says_more: Callable[[files.PathLike], bool] = files.is_finished,
) -> None:
    """Write a table, plot or review, unless the run was cut off and the file there says more."""
    has_better_certificate = result.unsaved and files.is_ours(path)
    if result.run.stopped and (says_more(path) or has_better_certificate):
        result.run.note(f"{path} was not replaced: it states more than this unfinished run proved.")
        return
    write(path)
    result.run.note(f"Wrote {path}.")


def fill_folder(out: Path, ledger: "Ledger", run: "Sweeping", result: Result) -> None:
    """Write a finished run's results beside its ledger. An unfinished run replaces nothing."""
    ledger.settle(now=True)
    certificate = out / f"{run.claim.id}.json"
    table = certificate.with_suffix(".csv")
    command = commands.of(run.claim)
    has_table = command.lists_classes and run.arguments.get("class_") is None
    earlier = [table, certificate]
    if run.stopped:
        run.note(f"The same command carries on from the ledger in {out}.")
    elif keep(result, certificate):
        if has_table:
            from verifier.ledgers import export

            files.write(table, export.csv(ledger, run, command.columns(run)))
        run.note(f"Wrote {table} and {certificate}." if has_table else f"Wrote {certificate}.")
        earlier = [] if has_table else [table]
    run.notes += [f"{path} is from an earlier run." for path in earlier if files.is_ours(path)]
