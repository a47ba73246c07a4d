"""A paper's formal statements, read from the Lean sources that Lean itself is given.

The theorem `Paper.x` proves `Paper.Statement.x`. The statement stands on a page of
`Paper/Statements`, under a docstring, and the theorem in a module of `Paper/Proofs`.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from verifier.claims import Paper, Theorem
from verifier.kernel.errors import Fault

_STATEMENT = re.compile(
    r"^/-- \*\*(?P<title>[^*]+)\*\*(?P<words>(?:(?!-/).)*)-/\n"
    r"(?P<source>def Statement\.(?P<name>\w+) : Prop :=\n(?:  [^\n]*\n)+)",
    re.MULTILINE | re.DOTALL,
)
_NARROWER = "Narrower"  # starts the paragraph of a docstring that says how


class Formal(NamedTuple):
    """One statement, with the paragraphs of its docstring. The first continues the `title`."""

    declaration: str  # the theorem that proves it
    title: str
    paragraphs: tuple[str, ...]
    source: str
    page: str  # its module

    @property
    def proposition(self) -> str:
        namespace, _, name = self.declaration.partition(".")
        return f"{namespace}.Statement.{name}"

    @property
    def narrower(self) -> str:
        """How it says less than the paper, if it does."""
        return " ".join(words for words in self.paragraphs if words.startswith(_NARROWER))


class Accepted(NamedTuple):
    """Lean has checked this declaration in this run."""

    declaration: str
    axioms: list[str]


def _module(file: Path, library: Path) -> str:
    return ".".join(file.relative_to(library).with_suffix("").parts)


@cache
def in_library(library: Path) -> dict[str, Formal]:
    """Every statement, by the name of its theorem."""
    found = {}
    for file in sorted(library.glob("*/Statements/*.lean")):
        page = _module(file, library)
        for match in _STATEMENT.finditer(file.read_text(encoding="utf-8")):
            declaration = f"{page.partition('.')[0]}.{match['name']}"
            title = " ".join(match["title"].split())
            paragraphs = tuple(" ".join(part.split()) for part in match["words"].split("\n\n"))
            source = match["source"].rstrip()
            found[declaration] = Formal(declaration, title, paragraphs, source, page)
    return found


def of(paper: Paper, theorem: Theorem) -> list[Formal]:
    """The theorem's own statement, and then those that go with it."""
    known = in_library(paper.lean) if paper.lean and theorem.formal else {}
    if absent := [name for name in theorem.formal if name not in known]:
        raise Fault(f"the Lean sources lack the statement of {', '.join(absent)}")
    return [known[name] for name in theorem.formal]


def proofs(library: Path) -> dict[str, str]:
    """The module of each theorem that proves a statement."""
    found = {}
    for file in sorted(library.glob("*/Proofs/**/*.lean")):
        module, text = _module(file, library), file.read_text(encoding="utf-8")
        for name in re.findall(r"^theorem (\w+) :\s+Statement\.\1\b", text, re.MULTILINE):
            found[f"{module.partition('.')[0]}.{name}"] = module
    return found
