"""The quantities that a sweep computes on each of its classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verifier.kernel import shattering
from verifier.kernel.claim import FLAG, Param, whole
from verifier.kernel.exact import Interval, Number, parse
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run

Cell = int | str | None  # an integer, "p/q", "lower..upper", or undefined
Row = tuple[Cell, ...]

NAMES = ("points", "hypotheses", *shattering.KINDS)
MODEL = (
    Param("n", whole(1, 64), "errors leave one out of so many points"),
    Param("distinct", FLAG, "those points are distinct"),
)


def decoded(cell: Cell) -> Number | Interval | None:
    if not isinstance(cell, str):
        return cell
    if ".." in cell:
        return Interval(*(parse(side) if side else None for side in cell.split("..")))
    return parse(cell)


@dataclass(frozen=True)
class Survey:
    names: tuple[str, ...]

    @classmethod
    def of(cls, names: Sequence[str], **model: object) -> "Survey":
        return cls(tuple(names))

    def describe(self, run: Run) -> None:
        pass

    def rows(self, run: Run, tables: Ints) -> Iterator[Row]:
        return (self.row(run, codes) for codes in tables)

    def row(self, run: Run, codes: Ints) -> Row:
        sizes = {"hypotheses": len(codes), "points": codes.shape[1]}
        return tuple(sizes.get(name) or shattering.dimension(codes, name) for name in self.names)
