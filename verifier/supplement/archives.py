"""Zip files whose bytes depend on their content alone: the supplement, and the checker in it."""

import re
import shutil
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from verifier import files
from verifier.kernel.packed import PIECE

_PACKAGE = Path(__file__).parents[1]
# The parts of the package that docs/trust.md lists, and what within them is not trusted.
TRUSTED = (
    *("__init__", "version", "checker", "registry", "claims", "builtin", "theorems", "formats"),
    *("kernel", "classes", "quantities", "learners", "exhaustive", "surveys", "commands", "paper"),
)
_UNTRUSTED = ("paper/provers/", "paper/pictures.py", "paper/exports.py")
_TO_DEFINE = ("files", "readers")  # what else it takes to run an author's quantities
# An author's claim calls the public functions. They import much, but nothing that searches.
_NOT_TO_CLAIM = re.compile(r"cli/|__main__|supplement/|paper/provers/|provers/.*/")


def _add(archive: ZipFile, name: str, path: Path) -> None:
    """Add a file without its date, its owner or its mode."""
    info = ZipInfo(name)
    info.create_system, info.external_attr = 3, 0o100644 << 16  # a plain file of Unix
    info.compress_type, info.file_size = archive.compression, path.stat().st_size
    with path.open("rb") as source, archive.open(info, "w") as member:
        shutil.copyfileobj(source, member)


def _pack(target: IO[bytes], members: Mapping[str, Path], how: int, comment: bytes = b"") -> None:
    with ZipFile(target, "w", how) as archive:
        archive.comment = comment
        for name in sorted(members):
            _add(archive, name, members[name])


def _under(folder: Path, pattern: str) -> dict[str, Path]:
    paths = (path for path in folder.rglob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}


def write_checker(path: Path, define: bool = False, claims: bool = False) -> None:
    """The trusted code as one file. It can run an author's files only if it is asked to."""
    parts = {*TRUSTED, *_TO_DEFINE * define}
    members = {"__main__.py": Path(__file__).with_name("start.py")}
    for name, source in _under(_PACKAGE, "*.py").items():
        part = PurePosixPath(name).parts[0].removesuffix(".py")
        is_trusted = part in parts and not name.startswith(_UNTRUSTED)
        if is_trusted or (claims and not _NOT_TO_CLAIM.match(name)):
            members[f"verifier/{name}"] = source
    with path.open("wb") as file:
        _pack(file, members, ZIP_STORED)  # so that no version of zlib changes its digest


def write_supplement(out: files.PathLike, folder: Path) -> None:
    """Everything in a folder, with the seal by which a later run knows that nobody added to it."""
    with tempfile.TemporaryFile() as file:
        _pack(file, _under(folder, "*"), ZIP_DEFLATED, bytes(files.SEAL_BYTES))
        seal = files.seal(file)
        file.write(seal)
        file.seek(0)
        files.write(out, iter(partial(file.read, PIECE), b""))
