"""The `run` that a user's claim gets: each command as a method, and assertions that can be open.

Proving and checking both run the user's function, so every input is read again from its source.
A certificate supplies only evidence.
"""

import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from hashlib import sha256
from types import CodeType
from typing import Any, NoReturn

import verifier
from verifier import naming, own, readers, registry
from verifier.claims import DECLARED
from verifier.classes.table import Table
from verifier.driver.limits import STOPS
from verifier.kernel import certificate
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput, Stopped, Unchecked
from verifier.kernel.run import Run
from verifier.kernel.within import Within
from verifier.own.values import Bounded, Exact, Row, Values, guarded, recorded, truth
from verifier.own.watch import NAME, Watch
from verifier.readers import programs
from verifier.readers.home import at_home, lose_sight
from verifier.result import Result

# Options that belong to the whole run, or that would write a file each time that it is checked.
_OF_THE_RUN = ("method", "timeout", "jobs", "scheduler", "supervised", "claims", "lean")
_NOT_IN_A_CALL = (*_OF_THE_RUN, "cert", "export", "out", "plot")
_LISTS = (list, tuple)


class Mistake(Unchecked):
    """A fault in a user's file of claims. It says nothing against a certificate."""


class _End(BaseException):
    """Leaves the user's function, past its `except Exception`. The run knows why."""


@contextmanager
def in_file(path: str, line: int | None = None) -> Iterator[None]:
    """Run code of a user's file. Any error becomes a Mistake, with its line or else this one."""
    try:
        with programs.beside(path), programs.running(path):
            yield
    except BadInput as error:
        raise _located(error, path, line) from error
    except (_End, *STOPS):
        raise
    except BaseException as error:
        named = BadInput(f"it raised {type(error).__name__}").with_traceback(error.__traceback__)
        raise _located(named, path, line) from error


def _located(error: BadInput, path: str, line: int | None) -> Mistake:
    if isinstance(error, Mistake):
        return error
    words = str(error)
    if not words.startswith("line "):
        line = _last_line(traceback.extract_tb(error.__traceback__), path) or line
        words = f"line {line}: {words}" if line else words
    return Mistake(f"{os.path.basename(path)}: {words}")


def _last_line(frames: traceback.StackSummary, path: str) -> int | None:
    return next((frame.lineno for frame in reversed(frames) if frame.filename == path), None)


@contextmanager
def asking(ask: own.Ask | None) -> Iterator[None]:
    token = own.ASK.set(ask)
    try:
        yield
    finally:
        own.ASK.reset(token)


def refuse_direct_call(command: Claim, *_: object) -> NoReturn:
    name = command.id if command.id in registry.COMMANDS else "verify"
    raise BadInput(f"call run.{name} in a claim: the evidence of verifier.{name} would not be kept")


def declarations(path: str, code: CodeType, watch: Watch) -> list[tuple[Any, int]]:
    """Run the top level of a file of claims. This gives what it declares, each with its line."""
    declared = programs.run(path, code, **{NAME: watch}).get(DECLARED, [])
    watch.reset()
    return list(declared)


def evaluate(path: str, code: CodeType, line: int, run: Run, /, **arguments: Any) -> None:
    """Run the claim that is declared at this line of a user's file.

    The file is run afresh, so that no cache or global carries a value over from another size.
    """
    seen = ClaimRun(run, path, watch := Watch())
    try:
        with in_file(path, line), asking(refuse_direct_call), seen._home:
            seen._home.enter_context(at_home(path))
            claims = (one for one, _ in declarations(path, code, watch) if isinstance(one, Claim))
            function = {one.id: one.function for one in claims}[run.claim.id]
            returned = function(seen, **{name: guarded(one) for name, one in arguments.items()})
            seen._require_running()
            _require_none_caught(watch, path)
            if not run.statements:
                raise BadInput(f"{run.claim.id} asserts nothing: call run.asserts(words, truth)")
            if all(statement.truth for statement in run.statements):
                watch.dropped(returned, line, "returns")
                watch.require_no_slip()
                seen._require_all_read()
    except (_End, Mistake):
        # After an ending that the user's code has caught, its next error is only a consequence.
        if seen._ending is None and not run.root.is_cut_off:
            raise
        raise seen._ending or Stopped()  # noqa: B904 (it keeps the cause that it has)


def _require_none_caught(watch: Watch, path: str) -> None:
    try:
        with in_file(path):
            if watch.error:
                raise watch.error
    except Mistake as error:
        raise Mistake(f"{error} (catching that could hide a false statement)") from error


class ClaimRun:
    """Once something has ended the claim, it stays ended, whatever the user's code catches."""

    def __init__(self, run: Run, path: str, watch: Watch) -> None:
        self._run, self._path, self._watch = run, path, watch
        self._asked: list[tuple[Values, int | None]] = []  # those not yet read, with their lines
        self._home = ExitStack()  # while it is open, paths start from the file's folder
        self._ending: BaseException | None = None
        self._calls = 0
        self._arguments: dict[str, None] = {}  # the written ones that the values so far rest on

    def asserts(self, words: str, holds: object, /, *, id: str = "", argued: str = "") -> object:
        """Record a finite statement as true, false or open, and give back its truth."""
        self._require_running()
        try:
            self._assert(words, holds, id, argued)
        except BadInput as error:  # were it caught, the claim could hold without this statement
            self._refuse(error)
        return holds

    def _assert(self, words: str, holds: object, id: str, argued: str) -> None:
        _require_text(words=words, id=id, argued=argued)
        statements = self._run.statements
        if id and any(one.id == id for one in statements):
            raise BadInput(f"two statements have the id {id!r}")
        argument = "; ".join(filter(None, [*self._arguments, argued]))
        self._run.asserts(words, truth(holds), id=id or f"#{len(statements) + 1}", argued=argument)

    def report(self, /, **values: Any) -> None:
        self._require_running()
        if unfit := [name for name in values if name.startswith("$")]:
            raise BadInput(f"a certificate has its own use for names such as {unfit[0]}")
        self._run.report(**{name: recorded(value) for name, value in values.items()})

    def note(self, text: str) -> None:
        self._require_running()
        _require_text(text=text)
        self._run.note(text)

    def __getattr__(self, name: str) -> Callable[..., Values]:
        methods = [*registry.COMMANDS, "verify"]
        if name not in methods:
            hint = readers.suggestion(name, [*methods, "asserts", "report", "note"])
            raise AttributeError(f"run has no method {name}.{hint}")
        return partial(self._call, name)

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(ClaimRun, name):
            raise BadInput(f"run.{name} is a function: call it, as in run.asserts(words, truth)")
        super().__setattr__(name, value)

    def _call(self, name: str, /, *given: Any, **options: Any) -> Values:
        with self._watch.block():
            values = Values(self._answer(name, given, options), self._undecided, self._refuse)
        if values.is_overlooked:
            self._asked.append((values, self._line()))
        return values

    def _require_all_read(self) -> None:
        for values, line in self._asked:
            if values.is_overlooked:
                raise BadInput(
                    f"line {line}: this call does not hold, and a call alone states nothing: "
                    "give its `.holds` to run.asserts"
                )

    def _answer(self, name: str, given: tuple[Any, ...], options: dict[str, Any]) -> Run:
        """The public function takes the arguments as ever, and hands its question to `_ask`."""
        self._require_running()
        for option in options.keys() & _NOT_IN_A_CALL:
            raise BadInput(f"run.{name} takes no {option}: that belongs to the whole command")
        if self._run.stopped:
            self._end(Stopped())
        given = tuple(map(self._argument, given))
        options = {key: self._argument(value) for key, value in options.items()}
        with asking(self._ask):
            result: Result = getattr(verifier, name)(*given, **options, claims=self._run.claim.own)
        return result.run

    def _argument(self, value: Any) -> Any:
        """One command's value, as the argument of another."""
        if isinstance(value, Bounded):
            self._undecided()
        if type(value) in _LISTS:
            return type(value)(map(self._argument, value))
        if type(value) in (dict, Row):
            return {key: self._argument(entry) for key, entry in value.items()}
        return recorded(value) if isinstance(value, Exact) else value

    def _ask(self, command: Claim, read: Callable[[], dict[str, Any]]) -> Run:
        with asking(refuse_direct_call):  # reading may call a function of the user's
            inner = Within(self._run, command, read())
        if any(_is_same(run, inner) for run in inner.outer_runs()):
            raise BadInput(f"{command.id} would rest on itself")
        if command.own and command.id == "theorem":
            lose_sight()
        self._calls += 1
        self._home.close()
        try:
            with asking(None), inner.root.filing(self._calls, _digest(inner), inner):
                inner.evaluate()
        except BadInput as error:
            self._refuse(error)
        except BaseException as error:  # evidence that is rejected, a limit, or a fault of ours
            self._end(error)
        self._inherit(inner)
        if not inner.is_complete:
            self._end(Stopped())
        self._home.enter_context(at_home(self._path))
        inner.root.resume()
        return inner

    def _inherit(self, inner: Run) -> None:
        """What a command's answer rests on, the claim rests on too."""
        self._run.trusted_search |= inner.trusted_search
        self._arguments |= dict.fromkeys(one.argument for one in inner.statements)
        for words in inner.qualifications:
            if words not in self._run.qualifications:
                self._run.qualify(words)
        table, root = inner.arguments.get("class_"), self._run.root
        if isinstance(table, Table) and table.source:  # a report shows the classes in its files
            is_known = any(table.source == other.source for other in root.shown(Table))
            root.show(*[table] * (not is_known))

    def _line(self) -> int | None:
        return _last_line(traceback.extract_stack(), self._path)

    def _undecided(self) -> NoReturn:
        if self._ending is None:
            self._run.note(f"The claim ended at line {self._line()}, which needs an open value.")
        self._end(Stopped())

    def _refuse(self, error: BadInput) -> NoReturn:
        self._end(_located(error, self._path, self._line()))

    def _end(self, reason: BaseException) -> NoReturn:
        self._ending = self._ending or reason
        raise _End

    def _require_running(self) -> None:
        if self._ending is not None or self._run.root.is_cut_off:
            self._end(Stopped())


def _require_text(**texts: object) -> None:
    for name, text in texts.items():
        if not isinstance(text, str):
            raise BadInput(f"{name} must be a text, not {text!r:.40}")


def _is_same(run: Run, inner: Run) -> bool:
    return bool(run.claim.own) and (run.claim.id, run.arguments) == (
        inner.claim.id,
        inner.arguments,
    )


def _digest(inner: Run) -> str:
    """A short name for what a call asks."""
    params, inputs = certificate.question(inner)
    if "define" in inputs and not inputs["define"]["file"]:
        del inputs["define"]  # a function's fingerprint changes when its file is moved
    return sha256(naming.question(inner.claim, params, inputs).encode()).hexdigest()[:12]
