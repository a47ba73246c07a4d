"""A result as the text of a Lake project.

`Statement.lean` says what is proved. `Evidence.lean` has data, and applies the library's checkers
to them. `Proof.lean` draws each theorem from that. No text of a user's may be passed in as Lean.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from textwrap import TextWrapper, fill
from typing import Any, NamedTuple

from verifier.kernel.errors import Fault, refuse_above

# A step is about one operation on a bit mask, and takes the kernel some 20 microseconds.
MAX_STEPS = 20_000_000
MAX_STEPS_AT_ONCE = 500_000  # about 2 GB: the kernel frees its memory only between lemmas
STEPS_AT_ONCE = 50_000  # what a lemma should take, where the work can be divided
KERNEL = "(by decide +kernel)"  # proves a decidable proposition, by the kernel alone
ORDERED = "(R : Type) [LE R] [Std.IsLinearOrder R]"  # binds any linear order
NAMESPACE = "Result"
_WIDTH = 100
# A break in a line would end a tactic, and would make a row of a table hard to read.
_UNBROKEN = re.compile(r"\(by [^()\n]*\)|^by .*|\[[0-9, ]{1,90}\]", re.MULTILINE)


class Stated(NamedTuple):
    """The theorem `name`, which proves `Statement.name`."""

    name: str
    words: str
    proof: str


def literal(value: Any) -> str:
    """A whole number, a truth value, or nested lists and tuples of those, as Lean writes them."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, int):
        return str(value).lower() if value.bit_length() <= 64 else hex(value)
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))})"
    if isinstance(value, list | range):
        return f"[{', '.join(map(literal, value))}]"
    raise TypeError(f"{type(value).__name__} is not data for Lean")


def _wrapped(text: str, indent: str = "  ") -> str:
    """Each line of the text, indented and broken at spaces."""
    unbroken = _UNBROKEN.sub(lambda part: part[0].replace(" ", "\0"), text)
    wrapper = TextWrapper(
        _WIDTH, indent, indent + "  ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, unbroken.splitlines())).replace("\0", " ")


def _comment(words: str) -> str:
    """Words for a comment, which they must be unable to end."""
    if "-/" in words or "/-" in words or not words.isprintable():
        raise Fault(f"{words!r} cannot stand in a Lean comment")
    return words


def _documented(words: str, head: str, body: str) -> str:
    return f"{fill(f'/-- {_comment(words)} -/', _WIDTH)}\n{head} :=\n{_wrapped(body)}"


class Project:
    """An exporter adds definitions, evidence and statements, in the order of their use."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.libraries: list[Path] = []  # folders of Lean modules, besides `Learning`
        self.definitions: list[str] = []  # the modules that a reader of the statement must read
        self.checkers: list[str] = []  # the modules that only the proof needs
        self.stated: list[Stated] = []
        self.left_out: list[str] = []  # each part of the result that is not exported
        self.names: dict[str, dict[int, str]] = {}  # the user's name for each point, label, ...
        self.steps = 0
        self._statement: list[str] = []
        self._evidence: list[str] = []

    def imports(self, definitions: Iterable[str] = (), checkers: Iterable[str] = ()) -> None:
        self.definitions = list(dict.fromkeys([*self.definitions, *definitions]))
        self.checkers = list(dict.fromkeys([*self.checkers, *checkers]))

    def define(self, words: str, head: str, body: str) -> None:
        """Put a definition in the statement. `head` is such as `def H : Class (Fin 2) Nat`."""
        self._statement.append(_documented(words, head, body))

    def state(self, name: str, words: str, proposition: str, proof: str) -> None:
        """Add a theorem. Its `proof` is a short term, which names data and lemmas."""
        self.define(words, f"def Statement.{name} : Prop", proposition)
        self.stated.append(Stated(name, words, proof))

    def datum(self, stem: str, type: str, body: str) -> str:
        """Add data to the evidence. Gives its name."""
        name = f"{stem}_{len(self._evidence)}"
        self._evidence.append(f"noncomputable def {name} : {type} :=\n{_wrapped(body)}")
        return name

    def lemma(self, proposition: str, proof: str = KERNEL) -> str:
        """Add a lemma to the evidence. Gives its name."""
        name = f"step_{len(self._evidence)}"
        statement = _wrapped(proposition, "    ").lstrip()
        self._evidence.append(f"theorem {name} : {statement} :=\n{_wrapped(proof)}")
        return name

    def spend(self, steps: int, what: str, at_once: int = 0) -> None:
        """Count the kernel's work on `what`, before it is written. Too much is refused.

        `at_once` is the most of it that falls to one lemma.
        """
        self.steps += steps
        refuse_above(MAX_STEPS, self.steps, "steps of Lean's kernel", f"{what} is too large")
        refuse_above(MAX_STEPS_AT_ONCE, at_once, "steps in one lemma", f"{what} is too large")

    def leave_out(self, words: str) -> None:
        """Name a part of the result that is not exported. The words go into a Lean comment."""
        self.left_out.append(_comment(words))

    def bodies(self, namespace: str = NAMESPACE) -> dict[str, str]:
        """The three modules, without their heads."""
        options = [
            "set_option maxRecDepth 1000000",
            "set_option maxHeartbeats 0",
        ]
        one_at_a_time = "set_option Elab.async false -- one lemma at a time, to bound the memory"
        theorems = [
            _documented(one.words, f"theorem {one.name} : Statement.{one.name}", one.proof)
            for one in self.stated
        ]
        parts = {
            "Statement": ["\n".join(options), *self._statement],
            "Evidence": ["\n".join([*options, one_at_a_time]), *self._evidence],
            "Proof": ["\n".join(options), *theorems],
        }
        opening = f"namespace {namespace}\nopen {' '.join(self._namespaces())}"
        return {
            module: "\n\n".join([opening, *blocks, f"end {namespace}\n"])
            for module, blocks in parts.items()
        }

    def _namespaces(self) -> list[str]:
        """A library's namespace has the name of its folder."""
        return list(dict.fromkeys(module.partition(".")[0] for module in self.definitions))

    def modules(self, signature: str) -> dict[str, str]:
        """The text of each generated module. It starts with the `signature`, in a comment."""
        missing = "".join(f"\n* {words}" for words in self.left_out)
        about = {
            "Statement": "What is proved. With its imports, this is all that a reader must read."
            + (missing and f"\n\nNot exported:{missing}"),
            "Evidence": "Data for the library's checkers. Lean checks it, so nobody need read it.",
            "Proof": "A theorem for each statement, and the axioms on which it rests.",
        }
        imported = {
            "Statement": self.definitions,
            "Evidence": ["Statement", *self.checkers],
            "Proof": ["Evidence"],
        }
        texts = {}
        for module, body in self.bodies().items():
            head = "".join(f"import {name}\n" for name in imported[module])
            texts[module] = f"-- {signature}\n{head}\n/-!\n{about[module]}\n-/\n\n{body}"
        texts["Proof"] += "\n" + "".join(f"#print axioms {name}\n" for name in self.declarations())
        return texts

    def declarations(self, namespace: str = NAMESPACE) -> dict[str, str]:
        """The full name of each theorem, with that of its statement."""
        names = [one.name for one in self.stated]
        return {f"{namespace}.{name}": f"{namespace}.Statement.{name}" for name in names}

    def legend(self) -> str:
        """The user's names, which stay out of the Lean files."""
        return "".join(
            f"{kind} {number}: {json.dumps(name, ensure_ascii=not name.isprintable())}\n"
            for kind, names in self.names.items()
            for number, name in names.items()
        )
