"""Running users' own Python, so that its output and its errors are told from ours."""

import ast
import os
import pickle
import site
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from hashlib import file_digest, sha256
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, NamedTuple, NoReturn

from verifier.kernel.errors import BadInput
from verifier.readers import text

NAME = "_users_file"  # of the module that a user's file is run as
INSTALLED = tuple(
    os.path.join(folder, "")
    for folder in (
        os.path.dirname(os.path.dirname(__file__)),
        sysconfig.get_path("stdlib"),
        site.getusersitepackages(),
        *site.getsitepackages(),
    )
)


class _Diversion:
    """Stands in for standard output and for `os._exit`, while any thread runs a user's code.

    That code prints to standard error, since standard output is for the result alone, and it
    cannot end the process. Other threads notice nothing.
    """

    def __init__(self) -> None:
        self._stream, self._exit = sys.stdout, os._exit
        self._is_main = threading.current_thread() is threading.main_thread()
        self._others = set(threading.enumerate()) - {threading.current_thread()}

    def __getattr__(self, name: str) -> Any:
        # While the main thread is in that code, a new thread or process is the code's own.
        is_helper = self._is_main and threading.current_thread() not in self._others
        return getattr(sys.stderr if is_helper or _caller() in _inside else self._stream, name)

    def exit(self, status: int) -> NoReturn:
        if _caller() in _inside:
            raise SystemExit(status)
        self._exit(status)


def _caller() -> tuple[int, int]:
    return os.getpid(), threading.get_ident()


_inside: list[tuple[int, int]] = []  # each process and thread that is running a user's code
_diversions: list[_Diversion] = []  # the one that is in place, if any
_lock = threading.Lock()


@contextmanager
def _diverted() -> Iterator[None]:
    """The first thread to come in puts the diversion in place, and the last to leave removes it."""
    caller = _caller()
    with _lock:
        if not _inside:
            _diversions.append(diversion := _Diversion())
            sys.stdout, os._exit = diversion, diversion.exit
        _inside.append(caller)
    try:
        yield
    finally:
        with _lock:
            _inside.remove(caller)
            if not _inside:
                diversion = _diversions.pop()
                os._exit = diversion._exit
                # Another thread may have set an output of its own meanwhile, and that one stays.
                if sys.stdout is diversion or threading.active_count() == 1:
                    sys.stdout = diversion._stream


@contextmanager
def running(path: str) -> Iterator[None]:
    """Whatever the code of this file raises becomes a message with its line."""
    try:
        with _diverted():
            yield
    except (BadInput, MemoryError):
        raise
    except (Exception, SystemExit, GeneratorExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == path]
        place = f"line {lines[-1]} raised" if lines else "it raised"
        raise BadInput(f"{place} {_described(error)}") from error


def _described(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:  # such as a number too long to print
        return type(error).__name__


def own_modules() -> list[ModuleType]:
    """The imported modules that are Python source, and no part of an installed library."""
    found = []
    for name, module in sys.modules.copy().items():
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        is_source = isinstance(file, str) and file.endswith(".py")
        if is_source and module.__name__ == name and not str(file).startswith(INSTALLED):
            found.append(module)
    return found


def digest(path: str) -> str:
    """That of a file's bytes, or of the names in a folder. It is empty if there is neither."""
    with suppress(OSError):
        if os.path.isdir(path):
            return sha256(repr(sorted(os.listdir(path))).encode()).hexdigest()
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file_digest(file, "sha256").hexdigest()
    return ""


class _Neighbour(NamedTuple):
    """A module that the code of a user's file has imported from that file's folder."""

    folder: str
    file: str
    digest: str


_neighbours: dict[str, _Neighbour] = {}


def neighbours(folder: str) -> dict[str, str]:
    """The files of this folder that have been imported, each with its digest at that time."""
    return {one.file: one.digest for one in _neighbours.copy().values() if one.folder == folder}


def _is_outdated(name: str, neighbour: _Neighbour, folder: str) -> bool:
    """Whether an import from this folder would now give another module than the one in memory."""
    if neighbour.folder == folder:
        return digest(neighbour.file) != neighbour.digest
    top = os.path.join(folder, name.partition(".")[0])
    return os.path.isfile(f"{top}.py") or os.path.isdir(top)


class _FromSource(SourceFileLoader):
    """Python's cached bytecode misses an edit that keeps a file's length and its second."""

    def get_code(self, fullname: str) -> CodeType:
        return compiled(self.path, self.get_data(self.path))


class _Finder:
    """Has the modules in the `folders` of users' running code loaded from their source."""

    def __init__(self) -> None:
        self.folders: list[str] = []  # each ends in a separator

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        folders = tuple(self.folders)
        spec = PathFinder.find_spec(name, path, target) if folders else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            file = spec.loader.path
            if file.startswith(folders) and not file.startswith(INSTALLED):
                spec.loader = _FromSource(name, file)
                return spec
        return None


@cache  # it stays, since its removal would upset an import in another thread
def _finder() -> _Finder:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder := _Finder())
    return finder


@contextmanager
def beside(path: str) -> Iterator[None]:
    """Let a file import its neighbours as they are now, and not another file's of the same name."""
    folder = os.path.dirname(os.path.abspath(path))
    if any(_is_outdated(name, one, folder) for name, one in _neighbours.copy().items()):
        for name in _neighbours.copy():  # all go, since one may hold on to another
            _neighbours.pop(name, None)
            sys.modules.pop(name, None)
    before = {*sys.modules, NAME}
    sys.path.insert(0, folder)
    finder, prefix = _finder(), os.path.join(folder, "")
    finder.folders.append(prefix)
    try:
        yield
    finally:
        sys.path.remove(folder)
        finder.folders.remove(prefix)
        for module in own_modules() if sys.modules.keys() - before else ():
            name, file = module.__name__, str(module.__file__)
            if name not in before and file.startswith(prefix):
                _neighbours.setdefault(name, _Neighbour(folder, file, digest(file)))


def compiled(path: str, code: bytes | ast.Module) -> CodeType:
    """A user's `assert` counts under `python -O` too."""
    return compile(code, path, "exec", dont_inherit=True, optimize=0)


def run(path: str, code: bytes | CodeType, **given: object) -> dict[str, Any]:
    """What a file with this content defines, if it starts with the `given` variables."""
    module = sys.modules[NAME] = ModuleType(NAME)  # where dataclasses look for it
    vars(module).update(given, __file__=path)
    with beside(path), running(path):
        exec(compiled(path, code) if isinstance(code, bytes) else code, vars(module))
    return vars(module)


_latest: dict[tuple[str, bytes], dict[str, Any]] = {}  # which a forked worker inherits


def run_afresh(path: str, code: bytes) -> dict[str, Any]:
    """Run a file of functions for a command, as the data that it reads may have changed."""
    _latest[path, code] = defined = run(path, code)
    return defined


@dataclass(frozen=True)
class Function:
    """A user's function, which can be called here or sent to any worker.

    Whatever it raises becomes BadInput. If it was read from a file, that has `path` and `code`.
    """

    name: str
    function: Callable[..., Any]
    path: str = ""
    code: bytes = b""

    def __call__(self, *arguments: Any) -> Any:
        with running(self.path):
            return self.function(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self.name, partial(_call_packed, self._packed), self.path)

    @cached_property
    def _packed(self) -> bytes:
        from verifier.readers import packing

        as_text = partial(_call_in_file, self.path, self.code, self.name)
        if self.code and not packing.has_neighbours(self.path):
            return pickle.dumps(as_text)
        return packing.with_modules(self.function) or packing.alone(
            as_text if self.code else self.function
        )


_unpacked = lru_cache(maxsize=64)(pickle.loads)


def _call_packed(packed: bytes, *arguments: Any) -> Any:
    """It is unpacked only now, so that a module which the worker lacks is the function's error."""
    return _unpacked(packed)(*arguments)


def _call_in_file(path: str, code: bytes, name: str, *arguments: Any) -> Any:
    defined = _latest.get((path, code)) or run_afresh(path, code)
    return defined[name](*arguments)


def function(source: Any) -> Function:
    """The function that `FILE.py:name` names, or one that is given in Python."""
    if callable(source):
        return Function(getattr(source, "__name__", "function"), source)
    path, _, name = os.fspath(source).rpartition(":") if text.is_path(source) else ("", "", "")
    if not path or not name.isidentifier():
        raise BadInput("name a function as FILE.py:function")
    with text.at(path):
        code, path = text.read_bytes(path), os.path.abspath(text.located(path))
        found = run_afresh(path, code).get(name)
        if not callable(found):
            raise BadInput(f"the file defines no function {name}")
    return Function(name, found, path, code)
