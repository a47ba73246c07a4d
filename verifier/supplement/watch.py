"""A program: `watch.py LOG CODE WORD...` runs the checker in CODE, and logs the files it reads.

It has a process to itself, as Python cannot remove the hook again. It imports nothing of the
product before it has put CODE first on the path.
"""

import json
import os
import sys
from importlib.util import source_from_cache
from typing import Any


def main(log: str, code: str, *words: str) -> int:
    opened: dict[str, bool] = {}  # each file, and whether it was named by a relative path

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int) or arguments[2] & os.O_WRONLY:
            return
        name = os.fsdecode(arguments[0])
        if os.path.basename(os.path.dirname(name)) == "__pycache__" and name.endswith(".pyc"):
            name = source_from_cache(name)
        path = os.path.abspath(name)
        opened[path] = opened.get(path, False) or not os.path.isabs(name)

    sys.path.insert(0, code)
    from verifier import checker

    sys.addaudithook(note)
    status = checker.main(words)
    read = {path: is_relative for path, is_relative in opened.items() if os.path.isfile(path)}
    with open(log, "w", encoding="utf-8") as file:
        json.dump({"read": read, "path": sys.path}, file)
    return status


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]))
