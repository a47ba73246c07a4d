"""A proof's steps on every case of a finite construction."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction

from verifier.claims import Kind, Param, fraction
from verifier.kernel.exact import Number
from verifier.kernel.run import Run


def short(test: Callable[[Number], bool], say: str) -> Kind:
    """A fraction whose powers stay small enough to write out."""
    return fraction(
        lambda x: test(x) and max(x.numerator, x.denominator) <= 10**6,
        f"{say}, with numerator and denominator up to 1,000,000",
    )


def proportion(name: str, help: str, default: Fraction) -> Param:
    return Param(name, short(lambda x: 0 < x < 1, "strictly between 0 and 1"), help, default)


EPSILON = proportion("epsilon", "the ε at which values are reported", Fraction(1, 4))


def from_smaller(argument: str, size: str) -> str:
    """The `argued` of a statement whose premises were checked at another size than its own."""
    return f"{argument}, from premises checked {size}"


class Steps:
    """Statements about many cases, each with the first case on which it is false, if any.

    A statement that no case reaches is never asserted, so none holds vacuously.
    """

    def __init__(self) -> None:
        self.cases: Counter[str] = Counter()
        self.failures: dict[str, tuple[object, ...]] = {}
        self.labels: dict[str, tuple[str, str]] = {}  # each statement's `id` and `argued`

    def check(
        self, statement: str, truth: object, *case: object, id: str, argued: str = ""
    ) -> None:
        """Count one case of a statement. `id` and `argued` are as in `Run.asserts`."""
        self.cases[statement] += 1
        self.labels[statement] = (id, argued)
        if not truth:
            self.failures.setdefault(statement, case)

    def record(self, run: Run) -> bool:
        """Assert each statement. Says if there are some, and all are true."""
        for statement, count in self.cases.items():
            id, argued = self.labels[statement]
            counted = f"{statement} ({count:,} cases)" if count > 1 else statement
            if not run.asserts(counted, statement not in self.failures, id=id, argued=argued):
                run.note(f"False at {', '.join(map(str, self.failures[statement]))}: {statement}.")
        return bool(self.cases) and not self.failures
