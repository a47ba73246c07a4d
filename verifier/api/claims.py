"""Proving claims by name, and reading the catalogue."""

import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from verifier import driver, files, own, readers, registry
from verifier.api import outputs
from verifier.claims import Paper
from verifier.driver import exporting
from verifier.driver.pool import WorkerDied
from verifier.driver.sweeping import Sweeping
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput
from verifier.quantities.catalogue import QUANTITIES
from verifier.render import catalogue, commands
from verifier.result import Result

if TYPE_CHECKING:
    from verifier.ledgers.ledger import Ledger


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a proof. `result` has the bounds proved until then."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


def find(name: str, paper: Paper | None = None) -> Claim:
    """A claim by its id, or by its number in the built-in paper. `paper` is a user's own."""
    if name in registry.ids(paper) + registry.COMMANDS:
        return registry.get(name, paper)
    if paper and name in paper.theorems:
        raise BadInput(f"{name} is a theorem: `verify theorem {name}` runs its steps")
    item = registry.item(name)
    if item and item.runs:
        return registry.get(item.runs)
    ids = [c.id for c in list() if item.number in c.paper] if item else []
    if len(ids) == 1:
        return registry.get(ids[0])
    if item:
        problem = f"{name} is checked by several claims: {', '.join(ids)}." if ids else str(item)
        raise BadInput(" ".join([problem, *_whole_proof(name)]))
    known = [*registry.ids(paper), *registry.COMMANDS, *registry.OTHER_COMMANDS]
    hint = readers.suggestion(name, known)
    further = "" if paper else " One of your own needs --claims FILE.py."
    raise BadInput(
        f"there is no claim or command {name!r}.{hint} `verify list` shows every claim.{further}"
    )


def _whole_proof(name: str) -> builtins.list[str]:
    """A sentence on `verify theorem`, if this is the number of a theorem that it knows."""
    item = registry.item(name)
    if item is None or item.number not in registry.theorems():
        return []
    return [f"`verify theorem {item.number}` runs every step of the proof."]


def verify(
    claim: str,
    /,
    *,
    method: str = "auto",
    timeout: float | None = None,
    cert: files.PathLike | None = None,
    export: files.PathLike | None = None,
    jobs: int | None = None,
    out: files.PathLike | None = None,
    scheduler: str | None = None,
    header: bool | None = None,
    sets: bool = False,
    supervised: bool = False,
    claims: files.PathLike | Paper | None = None,
    **params: Any,
) -> Result:
    """Prove or refute one claim.

    With `timeout` or `supervised` the work runs in other processes, which can be stopped at once.
    With `out` it resumes from a ledger in that folder, and with `scheduler` it uses that cluster.
    `claims` is a file with claims of your own.

    >>> verify("lemma4-mixing", q=7).values["min_edges"]
    83
    """
    began, found = monotonic(), find(claim, own.read(claims))
    read = partial(readers.arguments, found, params, header, sets)
    command = commands.of(found)
    for option in sorted(params.keys() & command.unsupported.keys()):
        command.refuse(found, option)
    if ask := own.ASK.get():
        return Result(ask(found, read))
    if cert is not None:
        outputs.require_free(cert, params.values())
    if command.lists_classes and (method != "auto" or export is not None):
        params["proofs"] = True  # exhaustion has no encoding
    with outputs.unwritten(cert), ExitStack() as stack:
        options = checked_options(method, timeout, export, jobs, supervised)
        if out is not None:
            outputs.require_free_folder(out, found, params.values())
        arguments = _read_in_time(read, options, began)
        if arguments is None:
            return _result(_unread(found, options, cert))
        if (warning := command.warning(arguments)) and supervised:
            print(f"verify: {warning}", file=sys.stderr)
        ledger, client = stack.enter_context(means(out, scheduler))
        kind = partial(Sweeping, ledger=ledger, client=client)
        with _blaming_own_code(found, arguments):
            run = driver.prove(found, arguments, options, began, kind)
        if claim != found.id and (item := registry.item(claim)):
            if item.caveat:
                run.qualify(item.caveat)
            else:
                run.notes += _whole_proof(claim)
        result = _result(run)
        _note_unused_method(run)
        _note_ending(run)
        if cert is not None:
            outputs.keep(result, cert)
        if out is not None and ledger is not None:
            outputs.fill_folder(Path(out), ledger, run, result)
    if run.stopped == "interrupted":
        raise Interrupted(result)
    return result


@contextmanager
def means(
    out: files.PathLike | None, scheduler: str | None
) -> Iterator[tuple["Ledger | None", Any]]:
    """The ledger in a folder and the client of a cluster, each if it is asked for."""
    with ExitStack() as stack:
        ledger = client = None
        if out is not None:
            from verifier.ledgers.ledger import opened

            ledger = stack.enter_context(opened(out))
        if scheduler is not None:
            from verifier.driver.cluster import connected

            client = stack.enter_context(connected(scheduler))
        yield ledger, client


def _read_in_time(
    read: Callable[[], dict[str, Any]], options: driver.Options, began: float
) -> dict[str, Any] | None:
    """A claim's arguments, or None if the time limit came first."""
    try:
        with driver.alarm(options, began):
            return read()
    except driver.OutOfTime:
        return None


def _unread(claim: Claim, options: driver.Options, cert: files.PathLike | None) -> Sweeping:
    """The undecided run of a claim whose input was not read in time."""
    run = Sweeping(claim, {p.name: None for p in claim.params}, options, monotonic())
    run.close()
    run.has_question = False
    run.note("Time ran out while the input was being read, so there is no certificate.")
    run.notes += outputs.older(cert)
    return run


@contextmanager
def _blaming_own_code(claim: Claim, arguments: dict[str, Any]) -> Iterator[None]:
    """Code of the user's own can end a worker in ways that nothing catches, such as by a crash."""
    try:
        yield
    except WorkerDied as death:
        if claim.own or arguments.get("define"):
            raise BadInput(f"{death}: your own code ran there, and may have crashed") from death
        raise


def _result(run: Sweeping) -> Result:
    result = Result(run)
    if commands.of(run.claim).lists_classes:
        result.resumed_cases = run.resumed_cases
    return result


def _note_unused_method(run: Sweeping) -> None:
    method = run.options.method
    asked = commands.of(run.claim).measured(run) if method != "auto" else []
    lacking = [
        name for name, one in QUANTITIES.items() if name in asked and one.second_method != method
    ]
    if lacking:
        run.note(
            f"There is no method {method} for {', '.join(lacking)}. "
            "This run is no independent check of such a value."
        )


def _note_ending(run: Sweeping) -> None:
    if run.resumed_cases:
        cases = "classes" if commands.of(run.claim).lists_classes else "shards"
        run.note(f"{run.resumed_cases:,} {cases} came from the ledger of an earlier run.")
    if run.resumed_parts:
        run.note(f"{run.resumed_parts:,} parts of the search came from an earlier run's ledger.")
    if run.stopped:
        run.note(f"Stopped early ({run.stopped}): the values are the bounds proved so far.")
    if run.stopped == "time limit" and run.seconds_compiling:
        run.note(
            f"Compiling took {run.seconds_compiling:.2f} s of the time limit. Machine code is "
            "kept once it is complete, so after one longer run that time is not needed again."
        )
    if run.exported:
        run.note(f"Exported {len(set(run.exported))} files to {run.options.export}.")
    elif run.options.export is not None:
        run.note("Nothing was exported: no formula or program was used.")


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
        exporting.require_free(export)
    return driver.Options(method, timeout, export, jobs, supervised)


def list(*, claims: files.PathLike | None = None) -> builtins.list[Claim]:
    """The catalogue, in the paper's order. Each claim has an `id`, `paper` and `expected`."""
    paper = own.read(claims)
    return [registry.get(id, paper) for id in registry.ids(paper)]


def explain(claim: str, *, claims: files.PathLike | None = None) -> str:
    """A claim's finite statement, its parameters, and what stays infinitary.

    For a numbered item of the paper that has no claim, the reason why. For a quantity or a family
    of learners, its definition.
    """
    paper = own.read(claims)
    if definition := catalogue.definition(claim):
        return definition
    if (item := registry.item(claim)) and item.reason:
        return str(item)
    return catalogue.explanation(find(claim, paper))
