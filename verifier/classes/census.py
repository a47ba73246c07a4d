"""Every class of one shape, once up to permuting the points and each point's labels.

A class is a set of words, or else a multiset of columns, each a partition of the hypotheses. Either
way it is a *choice*: a sorted tuple of items that a group permutes. A choice is canonical when
none of its images is lexicographically less. docs/trust/census.md has the proofs.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise, product
from math import comb, factorial
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.errors import BadInput, require
from verifier.kernel.fields import Ints
from verifier.kernel.run import Cut, Span

Choice = tuple[int, ...]

MAX_POINTS, MAX_HYPOTHESES, MAX_LABELS = 64, 128, 36
MAX_ACTION = 50_000_000  # items × group elements
MAX_CLASSES = 100_000_000  # of one shape, as estimated beforehand
SHARD = 250  # classes, roughly
_SAMPLES = 4  # drawn for each shard, to even out their sizes
_CHUNK = 1 << 18  # images compared at once


class Shape(NamedTuple):
    """Exactly so many hypotheses and points, and at most so many labels at each point."""

    hypotheses: int
    points: int
    labels: int

    def __str__(self) -> str:
        return f"{self.hypotheses} hypotheses × {self.points} points"


class Shard(NamedTuple):
    """The classes whose canonical choice is at least `start`, and less than `stop` if given."""

    shape: Shape
    start: Choice
    stop: Choice


@dataclass(frozen=True)
class View:
    """A class as a choice of `size` among `items`, under a group of so many elements."""

    by_words: bool
    items: int
    size: int
    order: int

    @property
    def labelled(self) -> int:
        return comb(self.items if self.by_words else self.items + self.size - 1, self.size)


def views(shape: Shape) -> tuple[View, View]:
    """A shape by words, and by columns."""
    n, p, k = shape
    stirling = [1] + [0] * k  # partitions into so many blocks
    for _ in range(n):
        stirling = [0] + [j * stirling[j] + stirling[j - 1] for j in range(1, k + 1)]
    by_words = View(True, k**p, n, factorial(k) ** p * factorial(p))
    return by_words, View(False, sum(stirling), p, factorial(n))


def view(shape: Shape, called: str = "") -> View:
    """The cheaper way to see a shape. Raises BadInput if both are past the limits."""
    n, p, k = shape
    called = called or f"{shape} with up to {k} labels"
    if n > MAX_HYPOTHESES or k > MAX_LABELS:
        raise BadInput(f"a census has at most {MAX_HYPOTHESES} hypotheses and {MAX_LABELS} labels")
    if p == 1:  # the only column that tells the hypotheses apart
        return View(False, int(n <= k), 1, 1)
    fit = [v for v in views(shape) if v.items * v.order <= MAX_ACTION]
    if not fit:
        raise BadInput(f"{called} has too many symmetries to tabulate")
    best = min(fit, key=lambda v: v.labelled + v.items * v.order)
    if best.labelled // best.order > MAX_CLASSES:
        raise BadInput(f"{called} has over {MAX_CLASSES:,} classes")
    return best


def _renumbered(column: Choice) -> Choice:
    seen: dict[int, int] = {}
    return tuple(seen.setdefault(label, len(seen)) for label in column)


def _swap_places(i: int, j: int, item: Choice) -> Choice:
    return tuple(item[{i: j, j: i}.get(at, at)] for at in range(len(item)))


def _swap_labels(point: int, i: int, j: int, word: Choice) -> Choice:
    return tuple({i: j, j: i}.get(y, y) if x == point else y for x, y in enumerate(word))


def _swap_hypotheses(i: int, j: int, column: Choice) -> Choice:
    return _renumbered(_swap_places(i, j, column))


class Space:
    """The items of a shape, and `action[item, g]`, where g = 0 is the identity."""

    def __init__(self, shape: Shape, seen: View | None = None) -> None:
        n, p, k = shape
        self.view = seen or view(shape)
        factors: list[tuple[int, Callable[[int, int, Choice], Choice]]]
        if self.view.by_words:
            items = list(product(range(k), repeat=p))
            factors = [(p, _swap_places), *((k, partial(_swap_labels, x)) for x in range(p))]
        elif p == 1:
            items, factors = [tuple(range(n))], []
        else:
            items, factors = [(0,)], [(n, _swap_hypotheses)]
            for _ in range(n - 1):
                items = [(*c, y) for c in items for y in range(min(max(c) + 2, k))]
            # One column of each orbit comes first, so that `weights` settles most comparisons.
            items.sort(key=lambda c: c != _renumbered((*sorted(sorted(c), key=c.count),)))
        index = {item: at for at, item in enumerate(items)}
        self.items = np.array(items)
        self.action = np.arange(len(items), dtype=np.int16)[:, None]
        for degree, swap in factors:
            for j in range(1, degree):  # S(j+1) is S(j) times the transpositions (i j), i ≤ j
                moves = ([index[swap(i, j, item)] for item in items] for i in range(j, -1, -1))
                self.action = np.hstack([self.action[move] for move in moves])
        # A choice's key has the multiplicities of the first items as its digits, so that a greater
        # key means a lesser choice. It is below 2^32.
        base = 2 if self.view.by_words else self.view.size + 1
        digits = max(d for d in range(33) if base**d <= 1 << 32)
        worth = [base ** (digits - 1 - i) if i < digits else 0 for i in range(len(items))]
        self.weights = np.array(worth, dtype=np.uint32)[self.action]

    def symmetries(self, choices: Ints, keys: NDArray[np.uint32]) -> Ints:
        """The order of each choice's stabiliser, or 0 if the choice is not canonical."""
        alive = np.flatnonzero(keys.max(axis=1) == keys[:, 0])
        row, g = np.divmod(np.flatnonzero(keys[alive] == keys[alive, :1]), keys.shape[1])
        row = alive[row]
        own = choices[row]
        signs = _leading(np.sort(self.action[own, g[:, None]], axis=1) - own)
        orders = np.bincount(row[signs == 0], minlength=len(choices))
        orders[row[signs < 0]] = 0
        return orders

    def canonical(self, choice: Ints) -> Choice:
        keys = self.weights[choice].sum(axis=0, dtype=np.uint32)
        images = np.sort(self.action[choice[:, None], np.flatnonzero(keys == keys.max())], axis=0)
        return tuple(images[:, np.lexsort(images[::-1])[0]].tolist())

    def extensions(self, stems: Sequence[Choice]) -> list[Choice]:
        """By words: in order, the canonical choices that are one of the stems and a later word."""
        items, order = self.action.shape
        begun = np.array(stems, dtype=int).reshape(len(stems), -1)
        keys = np.zeros((len(stems), order), dtype=np.uint32)
        for words in begun.T:
            keys += self.weights[words]
        parents, last = np.nonzero(np.arange(items) > begun.max(axis=1, initial=-1)[:, None])
        choices, found = np.column_stack([begun[parents], last]), list[Choice]()
        many = max(1, _CHUNK // order)
        for at in range(0, len(choices), many):
            some = choices[at : at + many]
            longer = keys[parents[at : at + many]] + self.weights[some[:, -1]]
            found += map(tuple, some[self.symmetries(some, longer) > 0].tolist())
        return found

    def walk(self, shard: Shard, stems: Ints, keys: NDArray[np.uint32]) -> Iterator[Ints]:
        """The shard's canonical choices that begin with `stems`, each followed by its symmetries.

        This is Read's orderly generation: a canonical choice less its last item is canonical.
        """
        depth, (items, order) = stems.shape[1] + 1, self.action.shape
        step = int(self.view.by_words)
        least = stems[:, -1:] + step if depth > 1 else np.zeros((1, 1), dtype=int)
        parents, last = np.nonzero(np.arange(items - step * (self.view.size - depth)) >= least)
        choices = np.column_stack([stems[parents], last])
        inside = _leading(choices - shard.start[:depth]) >= 0
        if shard.stop:
            inside &= _leading(choices - shard.stop[:depth]) < int(depth < self.view.size)
        parents, choices, many = parents[inside], choices[inside], max(1, _CHUNK // order)
        for at in range(0, len(choices), many):
            some = choices[at : at + many]
            longer = keys[parents[at : at + many]]
            longer += self.weights[some[:, -1]]
            orders = self.symmetries(some, longer)
            if depth == self.view.size:
                yield np.column_stack([some, orders])[orders > 0]
            elif orders.any():
                yield from self.walk(shard, some[orders > 0], longer[orders > 0])


space = lru_cache(maxsize=2)(Space)


def words_fit(points: int, labels: int) -> bool:
    by_words = views(Shape(1, points, labels))[0]
    return by_words.items * by_words.order <= MAX_ACTION


@lru_cache(maxsize=8)
def words(points: int, labels: int) -> Space:
    """The space by words, which serves any number of hypotheses."""
    shape = Shape(1, points, labels)
    return Space(shape, views(shape)[0])


def _leading(rows: Ints) -> Ints:
    """The first entry of each row that is not 0, or 0: its sign compares lexicographically."""
    return np.asarray(rows[np.arange(len(rows)), (rows != 0).argmax(axis=1)])


def _inner_cuts(shape: Shape, size: int, samples: int) -> list[Choice]:
    """Where to split a shape into shards of about `size` classes, judging by random classes."""
    seen, rng = view(shape), Random(0)
    count = seen.labelled // seen.order // size + 1
    choices = []
    for _ in range(samples * count if count > 1 else 0):
        left = list(range(seen.items))
        draw = left.pop if seen.by_words else left.__getitem__
        drawn = [draw(int(rng.random() * len(left))) for _ in range(seen.size)]
        choices.append(space(shape).canonical(np.array(drawn)))
    return sorted(set(sorted(choices)[samples::samples]) - {(0,) * seen.size})


def extent(shapes: Sequence[Shape]) -> Span:
    """A sweep over shapes of 1 hypothesis more each. A place in it is (hypotheses, *choice)."""
    if not shapes:
        return Span((), ())
    return Span((shapes[0].hypotheses,), (shapes[-1].hypotheses + 1,))


def cuts(shapes: Sequence[Shape], size: int = 0, samples: int = 0) -> list[Cut]:
    """Places at which to split that sweep. Any are sound, if each shape begins at one."""
    found: list[Cut] = []
    for shape in shapes:
        inner = _inner_cuts(shape, size or SHARD, samples or _SAMPLES)
        found += [(shape.hypotheses, *choice) for choice in [(), *inner]]
    return found[1:]


def within_one_shape(span: Span) -> tuple[int, Choice, Choice]:
    """A span's hypotheses, and the choices at which it starts and stops: () at a shape's ends."""
    hypotheses = span.start[0]
    is_within = span.stop[0] == hypotheses or span.stop == (hypotheses + 1,)
    require(is_within, "a shard is not of one shape")
    return hypotheses, span.start[1:], span.stop[1:]


def shard(shapes: Sequence[Shape], span: Span) -> Shard:
    """The classes in a span of that sweep."""
    hypotheses, start, stop = within_one_shape(span)
    shape = shapes[hypotheses - shapes[0].hypotheses]
    size = view(shape).size
    require({len(start), len(stop)} <= {0, size}, "a shard ends at no choice")
    return Shard(shape, start or (0,) * size, stop)


def shards(shape: Shape) -> list[Shard]:
    """Consecutive ranges that cover a shape."""
    first, last = extent([shape])
    return [shard([shape], Span(*ends)) for ends in pairwise([first, *cuts([shape]), last])]


def tables(shard: Shard) -> tuple[Ints, int]:
    """One table for each class of a shard, and how many labelled choices the shard stands for."""
    where = space(shard.shape)
    size, order = where.view.size, where.action.shape[1]
    found = where.walk(shard, np.zeros((1, 0), dtype=int), np.zeros((1, order), dtype=np.uint32))
    listed = np.concatenate([np.zeros((0, size + 1), dtype=int), *found])
    choices, orders = listed[:, :-1], listed[:, -1]
    require((_leading(np.diff(choices, axis=0)) > 0).all(), "a class is listed twice")
    for first, last in zip(choices[:1].tolist(), choices[-1:].tolist(), strict=True):
        inside = shard.start <= tuple(first) and (not shard.stop or tuple(last) < shard.stop)
        require(inside, "a class is outside its shard")
    cells = where.items[choices]
    if not where.view.by_words:  # columns that leave two hypotheses equal make no class
        cells = cells.transpose(0, 2, 1)
        equal = (cells[:, :, None] == cells[:, None]).all(axis=3)
        cells = np.ascontiguousarray(cells[equal.sum(axis=(1, 2)) == shard.shape.hypotheses])
    return cells, sum((order // orders).tolist())


def require_complete(shape: Shape, labelled: int) -> None:
    """Distinct canonical choices whose orbits add up to all the labelled ones miss no class."""
    require(labelled == view(shape).labelled, f"the census of {shape} has lost a class")


def whole(shape: Shape) -> list[Ints]:
    """One table for each class of a shape."""
    parts = [tables(shard) for shard in shards(shape)]
    require_complete(shape, sum(labelled for _, labelled in parts))
    return [table for cells, _ in parts for table in cells]


def shapes(points: int, labels: int | None, hypotheses: int | None) -> list[Shape]:
    """The shapes with exactly these points and hypotheses. Either of the last two may be None."""
    if hypotheses is not None:
        most = min(labels or hypotheses, hypotheses)
        return [Shape(hypotheses, points, most)] if hypotheses <= most**points else []
    if labels is None:
        raise BadInput(
            "give labels or hypotheses, or both: with neither there is no end of classes"
        )
    largest = Shape(min(labels**points // 2 + 1, MAX_HYPOTHESES), points, labels)
    view(largest, f"without --hypotheses, a census of {points} points and {labels} labels")
    return [Shape(n, points, min(labels, n)) for n in range(1, labels**points + 1)]
