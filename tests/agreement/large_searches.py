"""The trusted searches of large classes, against solvers whose proofs are checked.

The classes are past the oracles. `splits`, `pseudocubes` and `boxes` meet the SAT formulas of
`dim`, and `independent_sets` meets the integer program, as a fallback core has no SAT formula.
"""

from itertools import product
from random import Random

import numpy as np

import verifier
from verifier.classes.table import Table
from verifier.exhaustive.independent_sets import sparsest_first
from verifier.provers.quantities.cores import _least_spaces
from verifier.quantities.cores import FallbackCore
from verifier.quantities.shattering import ENDLESS, ShatteredSetSearch

HEXAGON = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0)]
CUBE = list(product((0, 1), repeat=3))
PRISM = [(*word, bit) for word in HEXAGON for bit in (0, 1)]


def draw(random, height, points, labels):
    """Rows that favour one label, among which a shattered set may lie, whole or less one word."""
    weights = [random.choice([1, 2, 6]), *[1] * (labels - 1)]
    rows = [random.choices(range(labels), weights, k=points) for _ in range(height)]
    words = random.choice([CUBE, HEXAGON, PRISM] if labels > 2 else [CUBE])
    where = random.sample(range(points), len(words[0]))
    names = [random.sample(range(labels), labels) for _ in where]
    for row, word in zip(rows, words[random.randrange(2) :], strict=False):
        for x, y, name in zip(where, word, names, strict=True):
            row[x] = name[y]
    rows = sorted(set(map(tuple, rows)))
    return random.sample(rows, len(rows))


def shattering(random, kind, height, points, labels):
    """The search finds a set of the size that SAT proves to be the largest, and no larger one."""
    rows = draw(random, random.randint(*height), random.randint(*points), random.randint(*labels))
    codes = Table.of(rows).codes.astype(np.int64)
    undefined = None
    if random.random() < 0.25:
        for _ in rows:
            codes[random.randrange(len(codes)), random.randrange(codes.shape[1])] = -1
        undefined = "-1"
    proved = verifier.dim(codes.tolist(), kind, undefined=undefined, method="sat", jobs=1)
    assert not proved.run.trusted_search
    size = proved.values[kind]
    assert ShatteredSetSearch(codes, kind, size).find().checked(codes, kind), (kind, codes.tolist())
    assert ShatteredSetSearch(codes, kind, size + 1).find() is None, (kind, codes.tolist())


def wide(random, scale):
    """More common labels than a word has bits. SAT is slow on many points, so labels are many."""
    kind = random.choice(["natarajan", "ds", "ds"])
    shattering(random, kind, (50 * scale, 60 * scale), (7, 7), (11, 14))


def core(random, height):
    """From no start, the search alone proves the least size that the branch tree does."""
    rows = draw(random, random.randint(*height), random.randint(4, 6), random.randint(2, 4))
    proved = verifier.dim(rows, "fallback_core", method="ilp", jobs=1)
    assert not proved.run.trusted_search
    question = FallbackCore(Table.of(rows).codes)
    pairs = [(space[0], space[-1]) for space in _least_spaces(question) if len(space) > 2]
    order = sparsest_first(question.joined)
    evidence = {"by": "exhaustion", "order": order, "pairs": pairs, "size": 0, "nodes": ENDLESS}
    answer = question.check(evidence)
    assert answer.lower == answer.upper == proved.values["fallback_core"], rows


def trial(seed, scale=1):
    """A larger `scale` gives more hypotheses."""
    random, height = Random(seed), (12 * scale, 24 * scale)
    match seed % 6:
        case 0:
            shattering(random, "vc", height, (7, 12), (2, 2))
        case 1:
            shattering(random, "graph", height, (7, 8), (3, 5))
        case 2:
            shattering(random, "natarajan", height, (7, 10), (3, 6))
        case 3:
            shattering(random, "ds", (20 * scale, 60 * scale), (7, 8), (3, 8))
        case 4:
            wide(random, scale)
        case 5:
            core(random, (20 * scale, 40 * scale))
