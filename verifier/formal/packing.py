"""Evidence in the forms of `Learning/Finite/Packed.lean`: quick to read, and checked in pieces."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from verifier.formal.project import KERNEL, STEPS_AT_ONCE, Project, literal
from verifier.kernel.errors import refuse_above

MAX_LISTED = 50_000  # numbers in a list of the statement
NODE_STEPS = 30  # what it costs Lean to read one entry of a search tree


def require_listable(numbers: int, what: str) -> None:
    """Refuse a list of so many numbers, if Lean would take too long to read it."""
    refuse_above(MAX_LISTED, numbers, "numbers in the statement", f"{what} is too long")


def raw(number: int) -> str:
    """A natural number that Lean reads without looking for its type."""
    return f"(nat_lit {literal(number)})"


def packed(digits: Sequence[int], bits: int) -> int:
    """What `unpack` reads as these digits, in the base 2 ** bits."""
    number = 0
    for digit in reversed([len(digits), *digits]):
        number = number << bits | digit
    return number


def tree(project: Project, stem: str, type: str, entries: Mapping[int, str] | Iterable[str]) -> str:
    """The name of a search tree with these entries, by their keys or their places."""
    keyed = sorted(entries.items()) if isinstance(entries, Mapping) else enumerate(entries)
    runs = [next(run) for _, run in groupby(keyed, key=lambda entry: entry[1])]
    project.spend(NODE_STEPS * len(runs), f"a table of {len(runs):,} entries")

    def written(start: int, stop: int) -> str:
        if stop - start == 1:
            return f"(.leaf {runs[start][1]})"
        middle = (start + stop) // 2
        return f"(.branch {raw(runs[middle][0])} {written(start, middle)} {written(middle, stop)})"

    return project.datum(stem, f"Lean.RArray ({type})", written(0, len(runs)))


def numbers(project: Project, stem: str, entries: Mapping[int, int] | Iterable[int]) -> str:
    """The name of a search tree of natural numbers."""
    keyed = entries.items() if isinstance(entries, Mapping) else enumerate(entries)
    return tree(project, stem, "Nat", {key: raw(number) for key, number in keyed})


def _pieces(project: Project, steps: Sequence[int], what: str) -> list[range]:
    """Spend the steps of some checks, and divide those among lemmas."""
    project.spend(sum(steps), what, at_once=max(steps, default=0))
    pieces, start, taken = [], 0, 0
    for place, more in enumerate(steps):
        if taken and taken + more > STEPS_AT_ONCE:
            pieces.append(range(start, place))
            start, taken = place, 0
        taken += more
    return [*pieces, range(start, len(steps))]


def every(project: Project, entries: str, check: str, steps: Sequence[int], what: str) -> str:
    """A proof that each entry of a Lean list passes a check, which takes so many steps on it."""
    proof = "Kernel.Passes.zero"
    for piece in _pieces(project, steps, what):
        project.spend(3 * piece.start, what)  # to pass over the earlier entries
        passed = f"Kernel.Passes ({entries}) ({check}) {piece.stop}"
        proof = project.lemma(passed, f"Kernel.Passes.extend {proof} {KERNEL}")
    return project.lemma(f"∀ a ∈ {entries}, ({check}) a = true", f"{proof}.all {KERNEL}")


def hinted(
    project: Project, check: str, hints: Sequence[int], steps: Sequence[int], what: str
) -> str:
    """A proof that each of the numbers 0, 1, ... passes a check, with its hint."""
    proof = "Kernel.Hinted.zero"
    for piece in _pieces(project, steps, what):
        listed = f"[{', '.join(raw(hints[place]) for place in piece)}]"
        passed = f"Kernel.Hinted ({check}) {piece.stop}"
        proof = project.lemma(passed, f"Kernel.Hinted.extend {proof} {listed} {KERNEL}")
    return proof
