"""Proving claims by name, one or all, and reading the catalogue."""

import builtins
import os
from collections.abc import Iterable
from time import monotonic
from typing import Any, TypeVar

from verifier import driver, files, readers, registry
from verifier.api import items
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput
from verifier.render import catalogue
from verifier.result import Result

AnyRun = TypeVar("AnyRun", bound=driver.Proving)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a proof. `result` has the bounds proved until then."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


def find(name: str) -> Claim:
    """A claim by its id, or by its number in the paper."""
    if name in registry.CLAIMS + registry.COMMANDS:
        return registry.get(name)
    item = items.lookup(name)
    ids = [c.id for c in list() if item.number in c.paper] if item else []
    if len(ids) == 1:
        return registry.get(ids[0])
    if ids:
        raise BadInput(f"{name} is checked by several claims: {', '.join(ids)}")
    if item:
        raise BadInput(str(item))
    known = [*registry.CLAIMS, *registry.COMMANDS, "list", "explain", "all", "check", "lrat"]
    hint = readers.suggestion(name, [*known, "nightly", "report"])
    raise BadInput(f"there is no claim or command {name!r}.{hint} `verify list` shows every claim.")


def verify(
    claim: str,
    /,
    *,
    method: str = "auto",
    timeout: float | None = None,
    cert: files.PathLike | None = None,
    export: files.PathLike | None = None,
    jobs: int | None = None,
    header: bool | None = None,
    supervised: bool = False,
    **params: Any,
) -> Result:
    """Prove or refute one claim.

    With `timeout` or `supervised` the work runs in other processes, which can be stopped at once.

    >>> verify("lemma4-mixing", q=7).values["min_edges"]
    83
    """
    began, found = monotonic(), find(claim)
    options = checked_options(method, timeout, export, jobs, supervised)
    if cert is not None:
        require_free(cert, params.values())
    if (arguments := read_in_time(found, params, header, options)) is None:
        return Result(unread(driver.Proving, found, options))
    run = driver.prove(found, arguments, options, began)
    return concluded(Result(run), run, cert)


def read_in_time(
    claim: Claim, params: dict[str, Any], header: bool | None, options: driver.Options
) -> dict[str, Any] | None:
    """A claim's arguments, or None if the time limit came first."""
    try:
        with driver.alarm(options):
            return readers.arguments(claim, params, header)
    except driver.OutOfTime:
        return None


def unread(kind: type[AnyRun], claim: Claim, options: driver.Options) -> AnyRun:
    """The undecided run of a claim whose input was not read in time."""
    run = kind(claim, {p.name: None for p in claim.params}, options, monotonic())
    run.close()
    run.has_question = False
    run.note("Time ran out while the input was being read, so there is no certificate.")
    return run


def require_free(cert: files.PathLike, given: Iterable[Any]) -> None:
    """Refuse a place that cannot be written, or that the question is read from."""
    files.require_writable(cert)
    sources = [os.fspath(value) for value in given if isinstance(value, str | os.PathLike)]
    sources += [source.rpartition(":")[0] for source in sources]  # FILE.py:function
    if os.path.exists(cert) and any(
        os.path.exists(source) and os.path.samefile(source, cert) for source in sources
    ):
        raise BadInput(f"{cert} is an input, and the certificate would replace it")


def concluded(result: Result, run: driver.Proving, cert: files.PathLike | None) -> Result:
    """Note how a run ended, save its certificate, and pass Ctrl-C on."""
    export = run.options.export
    if run.stopped:
        run.note(f"Stopped early ({run.stopped}): the values are the bounds proved so far.")
    if export is not None:
        written = f"Exported {len(set(run.exported))} files to {export}."
        run.note(
            written if run.exported else "Nothing was exported: no formula or program was used."
        )
    if cert is not None:
        result.save(cert)
    if run.stopped == "interrupted":
        raise Interrupted(result)
    return result


def checked_options(
    method: str = "auto",
    timeout: float | None = None,
    export: files.PathLike | None = None,
    jobs: int | None = None,
    supervised: bool = False,
) -> driver.Options:
    if timeout is not None and not timeout > 0:
        raise BadInput(f"timeout must be a positive number of seconds, not {timeout}")
    if jobs is not None and not 1 <= jobs <= 1024:
        raise BadInput(f"jobs must be from 1 to 1,024, not {jobs}")
    if export is not None:
        files.require_writable(export, folder=True)
    return driver.Options(method, timeout, export, jobs, supervised)


def list() -> builtins.list[Claim]:
    """The catalogue, in the paper's order. Each claim has an `id`, `paper` and `expected`."""
    return [registry.get(id) for id in registry.CLAIMS]


def explain(claim: str) -> str:
    """A claim's finite statement, its parameters, and what stays infinitary.

    For a numbered item of the paper that has no claim, the reason why.
    """
    if (item := items.lookup(claim)) and item.reason:
        return str(item)
    return catalogue.explanation(find(claim))
