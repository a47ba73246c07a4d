"""Exhaustion against the proofs of `search` and `dim`, and its list against brute force."""

import random
from itertools import product

import numpy as np
from oracle import census as oracle

import verifier
from verifier.classes import census
from verifier.exhaustive import small_contours, small_learners


def trial(seed: int) -> None:
    rng = random.Random(seed)
    points, labels = rng.choice([(1, 3), (2, 3), (2, 4), (3, 2), (3, 3), (4, 2), (4, 3), (5, 2)])
    words = list(product(range(labels), repeat=points))
    size = rng.randint(1, min(len(words), 9))
    tables = [rng.sample(words, size) for _ in range(2)]
    n = rng.randint(1, 3)
    distinct = n <= points and rng.random() < 0.6
    families = rng.sample([*small_learners.SEARCHED, "weighted"], rng.randint(1, 6))
    found = small_learners.settled(np.array(tables), n, distinct, families)
    for at, table in enumerate(tables):
        proved = verifier.search(table, family=families, n=n, distinct=distinct, jobs=1).values
        for name in families:
            assert found[name][at] in (proved[name], -1 if name == "weighted" else None), name
    kind = rng.choice(["fallback_core", "d_od", "d_sod"])
    proved = [verifier.dim(table, kind=kind, jobs=1).values[kind] for table in tables]
    assert small_contours.settled(np.array(tables), kind).tolist() == proved, kind
    few = tables[0][:4]
    if points < 5:
        listed = census.whole(census.Shape(len(few), points, min(labels, len(few))))
        assert [oracle.form(table.tolist()) for table in listed].count(oracle.form(few)) == 1
