"""The options of a learner whose output has several members, which make a list or vote."""

from itertools import combinations, combinations_with_replacement
from math import comb

import numpy as np

from verifier.classes.table import Table, first_occurrences
from verifier.kernel.fields import Ints
from verifier.learners.families import Family, Marks
from verifier.learners.tasks import keep_within, starts

MAX_BALLOTS = 30_000_000  # panels × test points × members², on one sample


def lists(decision: Ints, length: int, queries: Ints, limit: int) -> tuple[Ints, Ints]:
    """Every fullest list of the answers at each decision: its decision, and a row of answers.

    `decision` has an entry for each answer, and `queries` counts those of each decision. A short
    list repeats its first answer. A list of length 1 is that answer, and no row.
    """
    if length == 1:
        keep_within(queries[decision].sum(), limit)
        return decision, np.arange(len(decision))
    first, sizes = starts(decision).nonzero()[0], np.bincount(decision)
    by_size = {size: (sizes == size).nonzero()[0] for size in np.unique(sizes).tolist()}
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
    known: dict[tuple[bytes, bytes], Ints] = {}
    menus, pairs = [], 0
    for voters, asked in zip(allowed, points, strict=True):
        distinct = np.unique(asked)
        key = voters.tobytes(), distinct.tobytes()
        if key not in known:
            known[key] = _panels(table.cells[:, distinct], voters.nonzero()[0], family)
        menus.append(known[key])
        pairs += len(known[key]) * len(asked)
        keep_within(pairs * family.members, limit)
    return np.arange(len(menus)).repeat(list(map(len, menus))), np.concatenate(menus)


def _panels(words: Ints, voters: Ints, family: Family) -> Ints:
    voters, size = voters[first_occurrences(words[voters])], family.members
    keep_within(comb(len(voters) + size - 1, size) * words.shape[1] * size**2, MAX_BALLOTS)
    panels = np.array(list(combinations_with_replacement(voters.tolist(), size)))
    predicted = family.predictions(words[panels].swapaxes(1, 2))
    found: Ints = panels[first_occurrences(predicted[..., 0])]
    return found
