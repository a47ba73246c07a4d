"""Having Lean check theorems, and asking on which axioms they rest.

A run builds, in a folder of its own, only the modules that its theorems need. A built module of a
library is kept in the user's cache, under a hash of Lean's version, its source and all it imports.
It is stored whole or not at all, so runs may overlap, and what is stale or damaged is never used.
"""

import os
import re
import resource
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import NamedTuple

from verifier.kernel import code_cache, jit
from verifier.kernel.errors import BadInput, Fault

LIBRARY = Path(__file__).parent  # the folder that holds `Learning`
TOOLCHAIN = LIBRARY / "lean-toolchain"
STANDARD_AXIOMS = ("propext", "Classical.choice", "Quot.sound")
OPTIONS = ("-DautoImplicit=false", "-DwarningAsError=true", "--tstack=1048576")

_INSTALL = (
    "Install elan, as https://lean-lang.org/install explains. It then fetches the right Lean itself"
)
_IMPORT = re.compile(r"^import +([\w.]+)", re.MULTILINE)
_OF_LEAN = ("Init", "Std", "Lean")
_NO_MEMORY = re.compile(
    "failed to create thread|out of memory|bad_alloc|Cannot allocate memory|Stack overflow"
)
_SHOWN = 2_000  # characters of Lean's complaint


class Rejected(Fault):
    """Lean does not accept a proof, or the proof rests on more than the standard axioms."""


class Theorem(NamedTuple):
    """The declaration `name` of a module, which must prove the proposition called `statement`."""

    module: str
    name: str
    statement: str


def program() -> str:
    """Where Lean is. Raises BadInput, with how to install it, if it is not on the path."""
    found = shutil.which("lean")
    if found is None:
        raise BadInput(f"this needs Lean 4, and `lean` is not on the path. {_INSTALL}")
    return os.path.abspath(found)


def file_of(module: str) -> Path:
    return Path(*module.split(".")).with_suffix(".lean")


def imports(source: Path) -> list[str]:
    """The modules that a file imports, other than Lean's own."""
    named = _IMPORT.findall(source.read_text(encoding="utf-8"))
    return [module for module in named if module.partition(".")[0] not in _OF_LEAN]


def sources(modules: Iterable[str], folders: Sequence[Path]) -> dict[str, Path]:
    """The file of each module and of all that it imports. A module comes after its imports."""
    found: dict[str, Path] = {}

    def visit(module: str) -> None:
        if module in found:
            return
        places = [folder / file_of(module) for folder in folders]
        source = next((place for place in places if place.is_file()), None)
        if source is None:
            raise Rejected(f"the Lean module {module} is missing")
        for imported in imports(source):
            visit(imported)
        found[module] = source

    for module in modules:
        visit(module)
    return found


def axioms(
    theorems: Sequence[Theorem],
    libraries: Sequence[Path] = (),
    project: Path | None = None,
    timeout: float | None = None,
) -> dict[str, list[str]]:
    """The axioms of each theorem, by its name, once Lean has checked it. All are standard.

    Modules are looked for in `Learning`, then in the folders `libraries`, and last in `project`,
    whose modules are built afresh. Raises Rejected, or TimeoutError after `timeout` seconds.
    """
    libraries = [LIBRARY, *libraries]
    modules = list(dict.fromkeys(theorem.module for theorem in theorems))
    needed = sources(modules, libraries if project is None else [*libraries, project])
    with TemporaryDirectory(prefix="verify-lean-") as folder:
        build = _Build(Path(folder), timeout)
        for module, source in needed.items():
            is_shipped = any(source == library / file_of(module) for library in libraries)
            build.add(module, source, is_kept=is_shipped)
        lines = [f"import {module}" for module in modules]
        for theorem in theorems:
            lines.append(f"example : {theorem.statement} := {theorem.name}")
            lines.append(f"#print axioms {theorem.name}")
        printed = build.run("the theorems", "--stdin", given="\n".join(lines))
    return {theorem.name: _standard_axioms(theorem.name, printed) for theorem in theorems}


def _standard_axioms(name: str, printed: str) -> list[str]:
    """Read what `#print axioms` says. A `sorry` shows there as the axiom `sorryAx`."""
    report = r"(?:does not depend on any axioms|depends on axioms: \[([^\]]*)\])"
    match = re.search(f"'{re.escape(name)}' {report}", printed)
    if match is None:
        raise Rejected(f"Lean did not list the axioms of {name}")
    used = (match[1] or "").replace(",", " ").split()
    if others := [axiom for axiom in used if axiom not in STANDARD_AXIOMS]:
        raise Rejected(f"{name} rests on {', '.join(others)}, beyond Lean's standard axioms")
    return [axiom for axiom in STANDARD_AXIOMS if axiom in used]


def _frugal() -> tuple[list[str], dict[str, str]]:
    """Options and variables with which Lean fits a cap on the address space, if there is one.

    Left to itself, it reserves a gigabyte for its heap, and one for the stack of each thread.
    """
    cap, _ = resource.getrlimit(resource.RLIMIT_AS)
    if cap == resource.RLIM_INFINITY:
        return [], {}
    kilobytes = min(cap // 32, 1 << 30) >> 10
    variables = {
        "LEAN_STACK_SIZE_KB": str(kilobytes),
        "MIMALLOC_ARENA_RESERVE": "64MiB",
        "MALLOC_ARENA_MAX": "1",
    }
    return ["--threads=1", f"--tstack={kilobytes}"], variables


class _Build:
    """A folder of built modules."""

    def __init__(self, folder: Path, timeout: float | None) -> None:
        self._program = program()
        self._folder = folder
        self._deadline = None if timeout is None else monotonic() + timeout
        self._cache = jit.cache_folder() / "lean"
        self._options, self._variables = _frugal()
        self._keys: dict[str, str] = {}
        shutil.copy(TOOLCHAIN, folder)  # which tells elan the version to run
        answer = self._call("--version")
        if _NO_MEMORY.search(answer.stdout):
            raise MemoryError
        if answer.returncode:
            raise BadInput(f"`lean` does not start: {answer.stdout.strip()[:_SHOWN]}. {_INSTALL}")
        self._version = answer.stdout.strip().rpartition("\n")[2]  # elan may speak first

    def add(self, module: str, source: Path, is_kept: bool) -> None:
        """Build a module whose imports are built, or take it from the cache."""
        copy = self._folder / file_of(module)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)  # so that what is hashed is what is built
        imported = [self._keys[other] for other in imports(copy)]
        ingredients = self._version, OPTIONS, module, copy.read_bytes(), imported
        key = self._keys[module] = sha256(repr(ingredients).encode()).hexdigest()
        built = copy.with_suffix(".olean")
        if is_kept and (content := code_cache.load(self._cache, key)):
            built.write_bytes(content)
            return
        self.run(module, str(file_of(module)), "-o", str(built))
        if is_kept:
            code_cache.store(self._cache, key, built.read_bytes())

    def run(self, what: str, *arguments: str, given: str = "") -> str:
        """What Lean prints, if it accepts its input."""
        answer = self._call(*OPTIONS, *self._options, *arguments, given=given)
        if answer.returncode == 0:
            return answer.stdout
        wanted = TOOLCHAIN.read_text(encoding="utf-8").strip().rpartition(":v")[2]
        if f"version {wanted}," not in self._version:
            raise BadInput(f"this needs Lean {wanted}, and found {self._version}. {_INSTALL}")
        if answer.returncode == -9:  # as the system ends a process that takes too much
            raise MemoryError
        if _NO_MEMORY.search(answer.stdout):
            raise MemoryError
        raise Rejected(f"Lean rejects {what}: {answer.stdout.strip()[:_SHOWN]}")

    def _call(self, *arguments: str, given: str = "") -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [self._program, *arguments],
                input=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                cwd=self._folder,
                env=os.environ | self._variables | {"LEAN_PATH": str(self._folder)},
                timeout=None if self._deadline is None else self._deadline - monotonic(),
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise TimeoutError("the time ran out before Lean had finished") from None
