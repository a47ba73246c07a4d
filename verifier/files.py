"""Writing files so that a failure leaves the old one whole."""

import os
from collections.abc import Iterable
from pathlib import Path

from verifier.kernel.errors import BadInput

PathLike = str | os.PathLike[str]


def write(path: PathLike, content: str | bytes | Iterable[bytes]) -> None:
    """Replace a file atomically, making its folder if need be."""
    require_writable(path)
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                content = content.encode() if isinstance(content, str) else content
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}") from None


def require_writable(path: PathLike, folder: bool = False) -> None:
    """Refuse a place for output now, before the work whose result would be lost."""
    target = Path(path).resolve()
    if target.exists() and not (target.is_dir() if folder else target.is_file()):
        wanted = "folder" if folder else "regular file"
        raise BadInput(f"{path} cannot be written: it is not a {wanted}")
    home = next(p for p in [*[target] * folder, *target.parents] if p.exists())
    if not (home.is_dir() and os.access(home, os.W_OK)):
        raise BadInput(f"{path} cannot be written: {home} is not a folder that takes new files")
