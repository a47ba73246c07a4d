"""The error models, as tasks that put weights on queries (sample, test point, true label)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement
from math import comb, lcm
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.classes.table import Table, unique
from verifier.kernel.errors import Invalid, PastLimit, refuse_above
from verifier.kernel.exact import Number, simplest
from verifier.kernel.fields import Ints
from verifier.kernel.question import fingerprint

MAX_SAMPLE = 100  # so that a count of mistakes fits in a byte
MAX_QUERIES = 20_000_000
MAX_EXAMPLES = 200_000_000  # in the samples of all leave-one-out queries together
MAX_PROJECTED = 1_000_000_000  # sets of points × hypotheses
MAX_DRAWS = 2_000_000  # pairs of an i.i.d. task and a sample
MAX_MISTAKES = 400_000_000  # samples × hypotheses
MAX_WEIGHT_BITS = 100_000  # of the common denominator of all i.i.d. queries
_CHUNK = 1 << 17  # words that are looked at together

Exact = NDArray[Any]  # int64 where no sum of entries can overflow, and else Python's integers
Sample = tuple[int, ...]  # the example (x, y) is the number x·|labels| + y
Pair = tuple[int, dict[int, Number]]  # a target, and each point's positive probability
# What is kept of an i.i.d. sample. docs/trust/search.md says when each is enough.
Detail = Literal["sequence", "multiset", "version space"]


class TooLarge(Invalid):
    """An encoding is past its limit."""


def keep_within(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"the encoding needs {size:,} entries, and the limit is {limit:,}")


@dataclass(frozen=True, eq=False)
class Tasks:
    """`task`, `sample`, `point`, `label` and `weight` have an entry for each query of each task."""

    table: Table
    samples: Ints
    targets: Ints  # for each task, a hypothesis that errs least on its labels
    task: Ints
    sample: Ints
    point: Ints
    label: Ints
    weight: Exact
    unit: Number = 1  # the error that a weight of 1 stands for
    average: bool = False
    points: Ints | None = None  # in leave-one-out, the points of each task
    stand_in: dict[int, int] | None = None  # for each example, the one that samples hold for it
    pairs: Sequence[Pair] = ()  # if i.i.d., the target and distribution of each task
    forgiven: Ints | int = 0  # what is taken off the cost of each task. An average forgives nothing
    realizable: bool = True  # each task's target gives all of its labels
    chosen: bool = False  # a user has named these leave-one-out tasks

    @property
    def m(self) -> int:
        """The examples in a sample."""
        return int(self.samples.shape[1])

    @cached_property
    def about(self) -> str:
        """What tells these tasks from those of another model on the same class."""
        measure = "mean" if self.average else "worst"
        about = f"{measure} of {len(self.task)} queries on {self.m} examples"
        is_plain = self.realizable and not self.chosen and self.table.gaps is None
        if self.points is not None and is_plain:
            return about
        return f"{about}, {fingerprint(self.point, self.label, self.weight % (1 << 61))}"

    @cached_property
    def mistakes(self) -> NDArray[np.int8]:
        """For each sample, the mistakes of each hypothesis beyond the fewest that any makes."""
        count = _mistakes(self.table, self.samples)
        return count if self.realizable else count - count.min(axis=1, keepdims=True)

    @cached_property
    def asked(self) -> Ints:
        """For each query, the number of its (sample, test point) among all that occur."""
        return numbered(self.sample * len(self.table.points) + self.point)[1]

    @cached_property
    def givers(self) -> Ints:
        """For each query, a hypothesis that gives its label."""
        if self.realizable:
            return self.targets[self.task]
        return givers(self.table, self.point * len(self.table.labels) + self.label)

    @cached_property
    def derived(self) -> dict[object, Any]:
        """Where provers keep what they build from these tasks, for all rounds and families."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        """A learner is copied with its tasks, which need not bring what provers have built."""
        return {name: value for name, value in vars(self).items() if name != "derived"}

    def costs(self, wrong: NDArray[np.bool_]) -> Exact:
        """For each task, the weight of its queries that are wrong, less what it forgives."""
        return totals(self.task[wrong], self.weight[wrong], len(self.targets)) - self.forgiven

    def error(self, cost: Number) -> Number:
        """The error of a cost: that of the worst task, or of all together in an average."""
        return simplest(cost * self.unit)

    def has_queries_of(self, other: "Tasks") -> bool:
        """Whether both have the same queries, with the same samples merged."""
        columns = "task", "sample", "point", "label", "weight"
        same = (np.array_equal(getattr(self, name), getattr(other, name)) for name in columns)
        return self is other or (self.unit == other.unit and all(same))

    def merged(self, seen: NDArray[Any]) -> "Tasks":
        """The same tasks, with one sample for all that have the same row of `seen`."""
        first, number = numbered(seen.view(f"V{seen.shape[1] * seen.itemsize}").ravel())
        return replace(self, samples=self.samples[first], sample=number[self.sample])

    @cached_property
    def pooled(self) -> "Tasks":
        """For an average: the same sum, with each query once, at the first task that has it."""
        example = self.point * len(self.table.labels) + self.label
        first, same = numbered(self.sample * (int(example.max()) + 1) + example)
        order = first.argsort()
        columns = "task", "sample", "point", "label"
        kept = {name: getattr(self, name)[first[order]] for name in columns}
        return replace(self, **kept, weight=totals(same, self.weight, len(first))[order])

    def weighed(self, prior: Exact) -> "Tasks":
        """The mean of the tasks under a prior: whole weights, which are divided by their sum.

        It forgives nothing, so it exceeds their mean cost by `forgiven_under(prior)`.
        """
        kept = (prior > 0)[self.task].nonzero()[0]
        first, sample = numbered(self.sample[kept])
        total = sum(prior.tolist())
        heaviest = int(totals(self.task, self.weight, len(prior)).max())
        exact = np.int64 if total * heaviest < 1 << 62 else object
        return replace(
            self,
            samples=self.samples[self.sample[kept[first]]],
            task=self.task[kept],
            sample=sample,
            point=self.point[kept],
            label=self.label[kept],
            weight=self.weight[kept].astype(exact) * prior.astype(exact)[self.task[kept]],
            unit=Fraction(self.unit) / total,
            average=True,
            points=None,
            forgiven=0,
            chosen=False,
        )

    def forgiven_under(self, prior: Exact) -> Number:
        """The mean error that the tasks forgive under a prior."""
        return self.error(Fraction(sum((prior * self.forgiven).tolist()), sum(prior.tolist())))


def _mistakes(table: Table, samples: Ints) -> NDArray[np.int8]:
    """For each row of examples, the mistakes of each hypothesis."""
    columns = table.cells.T.astype(np.min_scalar_type(len(table.labels)), order="C")
    count = np.zeros((len(samples), columns.shape[1]), dtype=np.int8)
    for examples in samples.T:
        x, y = np.divmod(examples, len(table.labels))
        count += columns[x] != y.astype(columns.dtype)[:, None]
    return count


def _examples(table: Table) -> Ints:
    """The example in each cell."""
    return table.cells + np.arange(len(table.points)) * len(table.labels)


def givers(table: Table, examples: Ints) -> Ints:
    """For each of some examples that the class has, the first hypothesis that fits it."""
    known, first = np.unique(_examples(table), return_index=True)
    found: Ints = first[known.searchsorted(examples)] // len(table.points)
    return found


def totals(index: Ints, amounts: Exact, length: int) -> Exact:
    sums = np.zeros(length, dtype=amounts.dtype)
    np.add.at(sums, index, amounts)
    return sums


def starts(ordered: Ints) -> NDArray[np.bool_]:
    """Where each run of equal entries begins."""
    begins = np.empty(len(ordered), dtype=bool)
    begins[:1], begins[1:] = True, ordered[1:] != ordered[:-1]
    return begins


def numbered(keys: Ints) -> tuple[Ints, Ints]:
    """Where each distinct key first occurs, by size, and each entry's number in that list."""
    order = keys.argsort(kind="stable")
    begins, number = starts(keys[order]), np.empty_like(order)
    number[order] = begins.cumsum() - 1
    return order[begins], number


def numbered_rows(rows: Ints, base: int) -> tuple[Ints, Ints]:
    """`numbered`, for rows whose entries are below `base`."""
    keys, span = np.zeros(len(rows), dtype=np.int64), 1
    for column in rows.T:
        if span * base >= 1 << 63:
            keys, span = numbered(keys)[1], len(rows)
        keys, span = keys * base + column, span * base
    return numbered(keys)


@lru_cache(maxsize=4)  # a sweep asks for the same ones again and again
def _point_sets(points: int, n: int, distinct: bool) -> Ints:
    """The sets or multisets of n points."""
    choose = combinations if distinct else combinations_with_replacement
    return np.array(list(choose(range(points), n)))


def _refuse_if_many(queries: int, n: int, counted: str, most: int | None) -> None:
    refuse_above(most or MAX_QUERIES, queries, f"queries ({counted} × n)")
    refuse_above(MAX_EXAMPLES, queries * n, "examples in the samples of all queries")


def _each_left_out(table: Table, labelled: Ints, targets: Ints, **more: Any) -> Tasks:
    """A task for each row of examples. Rows with the same points must be neighbours."""
    n, labels = labelled.shape[1], len(table.labels)
    others = np.arange(n - 1) + (np.arange(n - 1) >= np.arange(n)[:, None])
    rest = labelled[:, others].reshape(labelled.size, n - 1)
    kept, sample = numbered_rows(rest, len(table.points) * labels)
    point, label = np.divmod(labelled.ravel(), labels)
    task, weight = np.arange(len(point)) // n, np.ones_like(point)
    queries = task, sample, point, label, weight
    return Tasks(table, rest[kept], targets, *queries, points=point.reshape(-1, n), **more)


def all_sets(table: Table, n: int, distinct: bool) -> int:
    """How many sets or multisets of n points there are."""
    width = len(table.points)
    return comb(width if distinct else width + n - 1, n)


def _most_words(table: Table, n: int) -> int:
    """A bound on the labellings that the class gives to n points."""
    height = len(table.cells)
    return height if height <= 1 << n else min(height, (int(table.codes.max()) + 1) ** n)


def all_queries(table: Table, n: int, distinct: bool) -> int:
    """A bound on the queries of leave-one-out."""
    return all_sets(table, n, distinct) * _most_words(table, n) * n


def _first_with_each_word(table: Table, sets: Ints) -> Ints:
    """For each set in turn, the hypotheses that give it a new word, as set × height + row."""
    height, n = len(table.cells), sets.shape[1]
    words = _most_words(table, n)
    if words == height or len(sets) * height < _CHUNK:
        labelled = _examples(table)[:, sets].swapaxes(0, 1).reshape(-1, n)
        return np.sort(numbered_rows(labelled, len(table.points) * len(table.labels))[0])
    # A word is a small number, so it needs no sorting.
    columns = table.codes.T.astype(np.min_scalar_type(words), order="C")
    base, step, absent = int(columns.max()) + 1, _CHUNK // height + 1, len(sets) * height
    found = []
    for begin in range(0, len(sets), step):
        some = sets[begin : begin + step]
        word = columns[some[:, 0]]
        for points in some.T[1:]:
            word = word * base + columns[points]
        slot = (word + np.arange(len(some))[:, None] * words).ravel()
        first = np.full(len(some) * words, absent)
        np.minimum.at(first, slot, np.arange(len(slot)))
        found.append(np.sort(first[first < absent]) + begin * height)
    return np.concatenate(found)


def leave_one_out(table: Table, n: int, distinct: bool, most: int | None = None) -> Tasks:
    """A task for each (multi)set of n points, and each labelling by a hypothesis defined there."""
    height, width = table.cells.shape
    _refuse_if_many(all_queries(table, n, distinct), n, "sets of points × labellings", most)
    projected = all_sets(table, n, distinct) * height
    refuse_above(MAX_PROJECTED, projected, "pairs of a set of points and a hypothesis")
    sets = _point_sets(width, n, distinct)
    which, targets = np.divmod(_first_with_each_word(table, sets), height)
    if table.gaps is not None:
        is_defined = ~table.gaps[targets[:, None], sets[which]].any(axis=1)
        which, targets = which[is_defined], targets[is_defined]
    return _each_left_out(table, _examples(table)[targets[:, None], sets[which]], targets)


def chosen_tasks(table: Table, targets: Ints, points: Ints, most: int | None = None) -> Tasks:
    """A task for each target with its row of points. One that repeats another is left out."""
    _refuse_if_many(points.size, points.shape[1], "tasks", most)
    points = np.sort(points, axis=1)
    labelled = points * len(table.labels) + table.cells[targets[:, None], points]
    first = numbered_rows(np.hstack([points, labelled]), table.cells.shape[1] * len(table.labels))[
        0
    ]
    return _each_left_out(table, labelled[first], targets[first], chosen=True)


def agnostic(table: Table, n: int, distinct: bool, most: int | None = None) -> Tasks:
    """A task for each multiset of n examples that the class has, with or without repeated points.

    It forgives the fewest mistakes that one hypothesis makes on all n.
    """
    known, labels = unique(_examples(table)), len(table.labels)
    point = known // labels
    # The examples are in rising order. After the i-th, the next may be any from `onwards[i]` on.
    onwards = point.searchsorted(point, "right") if distinct else np.arange(len(known))
    # ways[i] counts the rows of k examples that begin with the i-th or a later one.
    ways = [np.ones(len(known) + 1, dtype=object)]
    for _ in range(n):
        ways.append(np.append(ways[-1][onwards][::-1].cumsum()[::-1], 0))
    count = ways[n][0]
    _refuse_if_many(count * n, n, "multisets of examples", most)
    refuse_above(MAX_MISTAKES, count * len(table.cells), "pairs of a task and a hypothesis")
    rows, begin = np.zeros((1, 0), dtype=np.int64), np.zeros(1, dtype=np.int64)
    for to_come in reversed(range(n)):  # each row can be completed, by examples from `begin` on
        sizes = np.count_nonzero(ways[to_come][onwards]) - begin
        last = np.arange(sizes.sum()) - (sizes.cumsum() - sizes - begin).repeat(sizes)
        rows, begin = np.column_stack([rows.repeat(sizes, axis=0), last]), onwards[last]
    labelled = known[rows[np.lexsort(point[rows].T[::-1])]]
    mistakes = _mistakes(table, labelled)
    best, fewest = mistakes.argmin(axis=1), mistakes.min(axis=1).astype(np.int64)
    return _each_left_out(table, labelled, best, forgiven=fewest, realizable=False)


def common_denominator(pairs: Sequence[Pair], m: int) -> int:
    """That of all probabilities. A query is m + 1 draws."""
    scale = 1
    for denominator in {p.denominator for _, chances in pairs for p in chances.values()}:
        scale = lcm(scale, denominator)
        if (m + 1) * scale.bit_length() > MAX_WEIGHT_BITS:
            raise PastLimit(f"the chance of a query needs over {MAX_WEIGHT_BITS:,} bits")
    return scale


def in_parts(chance: Number, scale: int) -> int:
    """A probability times a multiple of its denominator."""
    return chance.numerator * (scale // chance.denominator)


class _Laws(NamedTuple):
    """For each task in turn, some examples with their weights."""

    sizes: Ints
    examples: Ints
    weights: Exact

    @classmethod
    def of(cls, laws: Sequence[dict[int, int]], exact: type) -> "_Laws":
        examples = [e for law in laws for e in law]
        weights: Exact = np.array([p for law in laws for p in law.values()], dtype=exact)
        return cls(np.array(list(map(len, laws))), np.array(examples), weights)

    def after(self, task: Ints) -> tuple[Ints, Ints, Exact]:
        """Each row of `task` with each example of that task: the row, the example, its weight."""
        sizes = self.sizes[task]
        place = (self.sizes.cumsum()[task] - sizes.cumsum()).repeat(sizes)
        place += np.arange(len(place))
        return np.arange(len(task)).repeat(sizes), self.examples[place], self.weights[place]


def independent(
    table: Table,
    m: int,
    pairs: Sequence[Pair],
    average: bool,
    detail: Detail,
    most: int | None = None,
) -> Tasks:
    """A task for each target and distribution: m independent draws, and then a test point."""

    def refuse(samples: int, queries: int) -> None:
        refuse_above(MAX_DRAWS, samples, f"samples, taken as {detail}s")
        refuse_above(most or MAX_QUERIES, queries, f"queries, with samples taken as {detail}s")

    refuse(len(pairs), sum(len(chances) for _, chances in pairs))  # before anything is built
    cells, labels = table.cells, len(table.labels)
    scale = common_denominator(pairs, m)
    laws = [
        {x * labels + int(cells[h, x]): in_parts(p, scale) for x, p in chances.items()}
        for h, chances in pairs
    ]
    agree, stand_in, kinds = {}, {}, dict[object, int]()
    for e in sorted({e for law in laws for e in law}):
        agree[e] = int.from_bytes(np.packbits(cells[:, e // labels] == e % labels).tobytes())
        # Examples are alike if the same hypotheses fit them and, for an average, no task tells
        # them apart. On the worst task, a learner that sees sequences can use either as a coin.
        kind = agree[e], average and detail == "multiset" and tuple(law.get(e) for law in laws)
        stand_in[e] = kinds.setdefault(e if detail == "sequence" else kind, e)
    spaces: dict[Sample, int] = {(): -1}
    first_with: dict[tuple[int, int], Sample] = {}

    def extended(sample: Sample, e: int) -> Sample:
        if detail != "version space":
            return (*sample, e) if detail == "sequence" else tuple(sorted((*sample, e)))
        space = spaces[sample] & agree[e]
        longer = first_with.setdefault((len(sample), space), (*sample, e))
        spaces[longer] = space
        return longer

    draws = [Counter[int]() for _ in laws]
    for draw, law in zip(draws, laws, strict=True):
        for e, p in law.items():
            draw[stand_in[e]] += p
    ahead = min(m, 1) if detail == "version space" else m  # draws whose samples can be counted now
    sizes = map(len, draws)
    counts = [k**m if detail == "sequence" else comb(k + ahead - 1, ahead) for k in sizes]
    refuse(sum(counts), sum(k * len(law) for k, law in zip(counts, laws, strict=True)))
    total = len(pairs) * scale ** (m + 1)
    exact = np.int64 if total < 1 << 62 else object
    drawable, testable = _Laws.of(draws, exact), _Laws.of(laws, exact)
    # The rows are the samples of each task so far, in the order in which they are first drawn.
    task, sample = np.arange(len(pairs)), np.zeros(len(pairs), dtype=np.int64)
    chance = np.ones(len(pairs), dtype=exact)
    known: list[Sample] = [()]
    for _ in range(m):
        refuse(len(task), int(testable.sizes[task].sum()))
        row, example, further = drawable.after(task)
        first, step = numbered(sample[row] * cells.shape[1] * labels + example)
        order, longer = first.argsort(), np.empty_like(first)
        number: dict[Sample, int] = {}
        steps = zip(sample[row[first[order]]].tolist(), example[first[order]].tolist(), strict=True)
        longer[order] = [number.setdefault(extended(known[s], e), len(number)) for s, e in steps]
        task, sample, known = task[row], longer[step], list(number)
        first, same = numbered(task * len(known) + sample)
        order = first.argsort()
        chance = totals(same, chance[row] * further, len(first))[order]
        task, sample = task[first[order]], sample[first[order]]
    refuse(len(task), int(testable.sizes[task].sum()))
    row, example, weight = testable.after(task)
    weight *= chance[row]
    common = int(np.gcd.reduce(weight))  # bounds are rounded up to a whole weight
    weight //= common
    unit = Fraction(common, total if average else scale ** (m + 1))
    samples = np.array(known, dtype=np.int64).reshape(len(known), m)
    queries = task[row], sample[row], *np.divmod(example, labels), weight
    alike = None if detail == "sequence" else stand_in
    targets = np.array([h for h, _ in pairs])
    return Tasks(table, samples, targets, *queries, unit, average, stand_in=alike, pairs=pairs)
