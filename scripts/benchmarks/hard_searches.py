"""Searches near the threshold between two values, in two halves.

The search was tuned on `TUNING`, and on the one `local` class of `HELD_OUT` with three labels.
scripts/compare_searches.py runs either half beside another checkout.
The benchmark itself has just the classes with a target.
"""

import json
import random
from typing import NamedTuple

from baseline import random_class

from benchmarks import Case, command
from verifier.classes.constructions import build


class Instance(NamedTuple):
    """Leave-one-out on n distinct points."""

    source: str | tuple[int, int, int, int]  # or the hypotheses, points, labels and seed
    family: str
    n: int = 4

    def __str__(self):
        return f"{self.source} {self.family} n={self.n}"

    def words(self, folder, seed):
        """The command, on a file with the rows and points of the class in a random order."""
        rng = random.Random(f"{seed} {self}")
        structured = isinstance(self.source, str)
        rows = build(self.source).cells.tolist() if structured else random_class(*self.source)
        columns = rng.sample(range(len(rows[0])), len(rows[0]))
        rows = [[row[x] for x in columns] for row in rng.sample(rows, len(rows))]
        path = folder / f"search-{rng.getrandbits(32):08x}.json"
        path.write_text(json.dumps(rows))
        return "search", str(path), "--family", self.family, "--n", str(self.n), "--distinct"


def _random(family, seed, *shapes):
    return [Instance((*shape, seed), family) for shape in shapes]


def _random_half(seed):
    return [
        *_random("local", seed, (24, 7, 2), (32, 7, 2), (40, 7, 2), (55, 7, 3)),
        *_random("weighted", seed, (24, 7, 2), (40, 7, 2), (30, 8, 2), (40, 7, 3)),
        *_random("weighted_fixed", seed, (16, 6, 2), (20, 6, 2), (24, 6, 3), (30, 7, 3)),
    ]


TARGETS = [Instance("cantor:points=8", "weighted"), Instance("boxes:d=2,side=3", "weighted")]
_GRIDS = (5, (), 2), (6, ("--below", "3"), 10), (8, ("--below", "4"), 60)  # with their targets
TUNING = [
    Instance("paley:q=11", "local", 3),
    Instance("cantor:points=8", "local"),
    Instance("boxes:d=2,side=3", "local"),
    Instance("cube:points=5", "local"),
    *TARGETS,
    Instance("paley:q=11", "weighted"),
    Instance("ball:points=7,radius=2", "weighted"),
    Instance("boxes:d=2,side=3", "weighted_fixed"),
    Instance("cantor:points=8", "weighted_fixed"),
    Instance("intervals:points=6", "weighted_fixed"),
    Instance("ball:points=6,radius=2", "weighted_fixed"),
    *_random_half(1),
]
HELD_OUT = [
    Instance("paley:q=19", "local", 3),
    Instance("paley:q=11", "local"),
    Instance("cube:points=6", "local"),
    Instance("ball:points=7,radius=3", "local"),
    Instance("cantor:points=8", "weighted", 3),
    Instance("ball:points=7,radius=3", "weighted"),
    Instance("cube:points=6", "weighted"),
    Instance("paley:q=11", "weighted", 3),
    Instance("cantor:points=8", "weighted_fixed", 3),
    Instance("ball:points=6,radius=3", "weighted_fixed"),
    Instance("cube:points=5", "weighted_fixed"),
    Instance("paley:q=11", "weighted_fixed"),
    *_random_half(101),
]


def cases(folder, seed):
    for instance in TARGETS:
        yield Case(
            f"search {instance} distinct", command(*instance.words(folder, seed)), seconds=10
        )
    for side, options, seconds in _GRIDS:
        instance = Instance(f"grid:side={side}", "local", side)
        words = *instance.words(folder, seed), *options
        yield Case(" ".join(["search", str(instance), *options]), command(*words), seconds=seconds)
