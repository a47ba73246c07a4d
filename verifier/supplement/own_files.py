"""An author's files of claims and quantities, with the modules and the data that they read.

Only running them shows what they read. So the supplement's checker is watched twice: with the
files where they are, to find what to copy, and then with the copies, as a reader will run it.
"""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import monotonic

from verifier.checker import AUTHOR, PROGRAM
from verifier.driver.checking import NotChecked
from verifier.kernel.errors import BadInput
from verifier.render.terminal import one_line

_LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
_SYSTEM = ("/proc", "/sys", "/etc", "/usr/share", "/usr/lib", "/System")
_NO_DATA = ".loop"  # the machine code that the checker keeps


def _within(path: Path, folders: Sequence[str | Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _watched(
    stage: Path, words: Sequence[str | Path], folder: Path, deadline: float | None
) -> tuple[dict[Path, bool], list[str]]:
    """What the checker reads when it is run in a folder, apart from the stage and the libraries.

    Gives each file with whether its name was relative, and the folders that Python imports from.
    """
    with tempfile.TemporaryDirectory() as scratch:
        log, watch = Path(scratch, "log"), Path(__file__).with_name("watch.py")
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-B", watch, log, stage / PROGRAM, *words],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=None if deadline is None else deadline - monotonic(),
            )
        except subprocess.TimeoutExpired:
            raise NotChecked("the time limit came while your own files were being tried") from None
        if done.returncode or not log.exists():
            said = (done.stdout or done.stderr).decode(errors="replace").splitlines()
            reason = next((line for line in reversed(said) if ": valid: " not in line), "it ended")
            reason = one_line(reason.replace(f"{stage}{os.sep}", ""))
            raise BadInput(f"a reader could not check the supplement: {reason}")
        found = json.loads(log.read_bytes())
    read = {Path(name): is_relative for name, is_relative in found["read"].items()}
    ours = [path for path in read if _within(path, [stage, *_LIBRARIES]) or path.suffix == _NO_DATA]
    return {path: read[path] for path in read.keys() - ours}, found["path"]


def _words(options: Mapping[str, str | Path]) -> list[str | Path]:
    return [word for option in options.items() for word in option]


def _place(copies: Mapping[Path, Path]) -> None:
    for path, target in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)


def copy(
    stage: Path, options: Mapping[str, Path], certificates: Sequence[str], deadline: float | None
) -> dict[str, str]:
    """Copy the file of each option with all that it reads. Gives each option's new file."""
    homes = [path.parent for path in options.values()]
    staged = [stage / name for name in certificates]
    read, _ = _watched(stage, [*staged, *_words(options)], Path.cwd(), deadline)
    paths = [path for path, is_relative in read.items() if is_relative or _within(path, homes)]
    root = os.path.commonpath([path.parent for path in [*options.values(), *paths]])
    copies = {path: stage / AUTHOR / path.relative_to(root) for path in [*options.values(), *paths]}
    _place(copies)
    moved = {key: f"{AUTHOR}/{path.relative_to(root).as_posix()}" for key, path in options.items()}
    left, imported = _watched(stage, [*certificates, *_words(moved)], stage, deadline)
    for path in sorted(left):
        is_library = path.suffix == ".py" and _within(path, imported)
        if not is_library and not _within(path, _SYSTEM):
            raise BadInput(
                f"your code reads {one_line(str(path))}, which a reader will not have: "
                "put it beside the file that reads it, and name it by a relative path"
            )
    shutil.rmtree(stage / AUTHOR)  # the code may have written there
    _place(copies)
    return moved
