"""What a condition needs of a class, as a tree of bounds on the quantities that have encodings.

Every class on which the condition is true meets its need. The converse may fail: whatever cannot
be expressed is left out, and that only ever makes the need easier to meet.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.classes import logic
from verifier.classes.logic import All, Arithmetic, Condition, Expression, Less, Not, Term, Truth
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.unknown.encodings import ENCODINGS, HYPOTHESES, Encoding
from verifier.quantities.unknown.formula import Clause, Unknown

MAX_CELLS = 1 << 16  # values on which one comparison is tried. Saved proofs depend on this number
ENCODED = ("hypotheses", *(record.name for record in ENCODINGS))


@dataclass(frozen=True)
class AtLeast:
    name: str
    bound: int


@dataclass(frozen=True)
class AtMost:
    name: str
    bound: int


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Need", ...]


@dataclass(frozen=True)
class OneOf:
    parts: tuple["Need", ...]


Need = AtLeast | AtMost | AllOf | OneOf
NOTHING = AllOf(())  # every class meets it
TWO_LABELS = AtMost("labels", 2)


def encoding(name: str) -> Encoding:
    return HYPOTHESES if name == "hypotheses" else ENCODINGS[QUANTITIES[name]]


def all_of(parts: Iterable[Need]) -> Need:
    flat = [one for part in parts for one in conjuncts(part)]
    return flat[0] if len(flat) == 1 else AllOf(tuple(dict.fromkeys(flat)))


def one_of(parts: Iterable[Need]) -> Need:
    flat = [one for part in parts for one in (part.parts if isinstance(part, OneOf) else [part])]
    if NOTHING in flat:
        return NOTHING
    return flat[0] if len(flat) == 1 else OneOf(tuple(flat))


def conjuncts(need: Need) -> Sequence[Need]:
    return need.parts if isinstance(need, AllOf) else [need]


@dataclass(frozen=True)
class Reading:
    """Conditions on classes with these points and at most these labels, in terms of `encoded`."""

    points: int
    labels: int
    encoded: Collection[str]

    def need(self, condition: Condition, wanted: bool = True) -> Need:
        """A need of every class on which the condition is true or, if not `wanted`, false."""
        if isinstance(condition, Less):
            return self._comparison(condition, Truth.TRUE if wanted else Truth.FALSE)
        if isinstance(condition, Not):
            return self.need(condition.part, not wanted)
        parts = [self.need(part, wanted) for part in condition.parts]
        return all_of(parts) if wanted else one_of(parts)

    def _comparison(self, less: Less, wanted: Truth) -> Need:
        terms = list(dict.fromkeys([*terms_of(less.left), *terms_of(less.right)]))
        # A comparison is neither true nor false where one of its quantities is undefined.
        is_binary = any(t.name in QUANTITIES and QUANTITIES[t.name].binary_only for t in terms)
        defined = TWO_LABELS if is_binary else NOTHING
        axes = [term for term in terms if term.name in self.encoded and not term.arguments]
        shape = [encoding(term.name).largest(self.points, self.labels) + 1 for term in axes]
        if prod(shape) > MAX_CELLS:
            return defined
        values: dict[Term, Any] = dict.fromkeys(terms, Interval()) | {Term("points"): self.points}
        possible = np.zeros(shape, bool)
        for cell in np.ndindex(*shape):
            values.update(zip(axes, cell, strict=True))
            try:
                possible[cell] = logic.truth(less, values) in (wanted, Truth.OPEN)
            except BadInput:  # a number is too long, or an exponent is not whole
                possible[cell] = True
        boxes = [_within(axes, box, shape) for box in _boxes(possible)]
        return all_of([defined, one_of(boxes)])


def terms_of(part: Condition | Expression) -> Iterator[Term]:
    """Each occurrence of a term, from left to right."""
    if isinstance(part, Term):
        yield part
    elif isinstance(part, Less):
        yield from terms_of(part.left)
        yield from terms_of(part.right)
    elif isinstance(part, Not):
        yield from terms_of(part.part)
    elif isinstance(part, All | Arithmetic):
        for inner in part.parts if isinstance(part, All) else part.operands:
            yield from terms_of(inner)


def _boxes(marked: NDArray[np.bool_]) -> Iterator[list[slice]]:
    """Boxes whose union is the set of marked cells. Each is widened as far as it will go."""
    left = marked.copy()
    while left.any():  # every marked cell is left, or lies in a box that has been given
        first = np.unravel_index(left.argmax(), left.shape)
        box = [slice(int(at), int(at) + 1) for at in first]
        for axis, length in enumerate(marked.shape):
            start, stop = box[axis].start, box[axis].stop
            box[axis] = slice(0, length)
            is_full = [layer.all() for layer in np.moveaxis(marked[tuple(box)], axis, 0)]
            while start > 0 and is_full[start - 1]:
                start -= 1
            while stop < length and is_full[stop]:
                stop += 1
            box[axis] = slice(start, stop)
        left[tuple(box)] = False
        yield box


def _within(axes: Sequence[Term], box: Sequence[slice], shape: Sequence[int]) -> Need:
    bounds: list[Need] = []
    for term, side, length in zip(axes, box, shape, strict=True):
        if side.start > 0 and encoding(term.name).at_least:
            bounds.append(AtLeast(term.name, side.start))
        if side.stop < length and encoding(term.name).at_most:
            bounds.append(AtMost(term.name, side.stop - 1))
    return all_of(bounds)


def needs_two_labels(condition: Condition, points: int) -> bool:
    """Whether the condition is true only of classes with at most two labels at each point."""

    def implies_it(need: Need) -> bool:
        if isinstance(need, AllOf):
            return any(map(implies_it, need.parts))
        if isinstance(need, OneOf):
            return all(map(implies_it, need.parts))
        return need == TWO_LABELS

    return implies_it(Reading(points, labels=0, encoded=()).need(condition))


def clauses(need: Need, unknown: Unknown) -> Iterator[Clause]:
    """Clauses that the model of any class which meets the need can be extended to satisfy."""
    if isinstance(need, AllOf):
        for part in need.parts:
            yield from clauses(part, unknown)
    elif isinstance(need, OneOf):
        chosen = [unknown.fresh() for _ in need.parts]
        yield chosen
        for is_chosen, part in zip(chosen, need.parts, strict=True):
            for clause in clauses(part, unknown):
                yield [-is_chosen, *clause]
    else:
        sides = encoding(need.name)
        largest = sides.largest(unknown.points, unknown.labels)
        if isinstance(need, AtLeast) and sides.at_least:
            yield from sides.at_least(unknown, need.bound) if need.bound <= largest else [[]]
        if isinstance(need, AtMost) and sides.at_most and need.bound < largest:
            yield from sides.at_most(unknown, need.bound)
