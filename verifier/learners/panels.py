"""The options of a learner whose output has several members, which make a list or vote."""

from itertools import chain, combinations, combinations_with_replacement
from math import comb
from weakref import WeakKeyDictionary

import numpy as np

from verifier.classes.table import Table, first_occurrences, unique
from verifier.kernel.fields import Ints
from verifier.learners.families import Family, Marks
from verifier.learners.tasks import keep_within, starts

MAX_BALLOTS = 200_000_000  # panels × test points × members², over all kinds of decision
# Each step of a search builds its game again. So a table keeps its panels, by size and kind.
_LISTED = WeakKeyDictionary[Table, dict[int, dict[tuple[bytes, bytes], Ints]]]()


def lists(decision: Ints, length: int, queries: Ints, limit: int) -> tuple[Ints, Ints]:
    """Every fullest list of the answers at each decision: its decision, and a row of answers.

    `decision` has an entry for each answer, and `queries` counts those of each decision. A short
    list repeats its first answer. A list of length 1 is that answer, and no row.
    """
    if length == 1:
        keep_within(queries[decision].sum(), limit)
        return decision, np.arange(len(decision))
    first, sizes = starts(decision).nonzero()[0], np.bincount(decision)
    by_size = {size: (sizes == size).nonzero()[0] for size in unique(sizes).tolist()}
    pairs = (max(comb(size, length), 1) * int(queries[own].sum()) for size, own in by_size.items())
    keep_within(sum(pairs) * length, limit)
    rows = []
    for size, own in by_size.items():
        places = list(combinations(range(size), length)) or [(*range(size), *[0] * (length - size))]
        rows.append((first[own, None, None] + np.array(places)).reshape(-1, length))
    listed = np.concatenate(rows)
    listed = listed[listed[:, 0].argsort(kind="stable")]
    return decision[listed[:, 0]], listed


def votes(
    table: Table, family: Family, allowed: Marks, points: list[Ints], limit: int
) -> tuple[Ints, Ints]:
    """Panels of the `allowed` hypotheses at each decision: its decision, and a row of members.

    `points` has the test point of each query of each decision. Of the panels that predict the same
    at those, only the first is kept.
    """
    size, kinds, kind_of = family.members, dict[tuple[bytes, bytes], tuple[Ints, Ints]](), []
    for marks, asked in zip(allowed, map(np.unique, points), strict=True):
        kind_of.append((marks.tobytes(), asked.tobytes()))
        if kind_of[-1] not in kinds:
            voters = marks.nonzero()[0]
            kinds[kind_of[-1]] = (
                voters[first_occurrences(table.cells[np.ix_(voters, asked)])],
                asked,
            )
    ballots = (comb(len(voters) + size - 1, size) * len(asked) for voters, asked in kinds.values())
    keep_within(sum(ballots) * size**2, MAX_BALLOTS)
    panels = _LISTED.setdefault(table, {}).setdefault(size, {})
    for kind in kinds.keys() - panels.keys():
        panels[kind] = _panels(table, family, *kinds[kind])
    menus = [panels[kind] for kind in kind_of]
    options = np.array([len(menu) for menu in menus])
    keep_within(options @ [len(asked) for asked in points] * size, limit)
    return np.arange(len(menus)).repeat(options), np.concatenate(menus)


def _panels(table: Table, family: Family, voters: Ints, points: Ints) -> Ints:
    every = chain.from_iterable(combinations_with_replacement(voters.tolist(), family.members))
    panels = np.fromiter(every, np.int64).reshape(-1, family.members)
    predicted = family.predictions(table.cells[panels[:, None], points[:, None]])
    found: Ints = panels[first_occurrences(predicted[..., 0])]
    return found
