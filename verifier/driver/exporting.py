"""The encodings that provers hand over, as files in the folder that the user named."""

from pathlib import Path

from verifier import files


def require_free(folder: files.PathLike) -> None:
    """Refuse a folder with somebody's file that is named as ours are, QUESTION.ENCODING.SUFFIX."""
    files.require_writable(folder, folder=True)
    for suffix in ("cnf", "lrat", "lp"):
        for path in Path(folder).glob(f"*.*.{suffix}"):
            files.require_replaceable(path)


class Exporter:
    def __init__(self, folder: files.PathLike) -> None:
        self._folder = Path(folder)
        self._places: dict[str, dict[str, int]] = {}  # of each question among those of its name

    def write(self, question: str, about: str, name: str, content: bytes) -> Path:
        places = self._places.setdefault(question, {})
        place = places.setdefault(about, len(places) + 1)
        stem = question if place == 1 else f"{question}-{place}"
        path = self._folder / f"{stem}.{name}"
        files.write(path, content)
        return path
