"""All distributions, sample complexity, mixtures and envelopes. No other tool answers these."""

import json
from pathlib import Path

from baseline import random_class

from benchmarks import Case, command

_DINNERS = Path(__file__).parents[2] / "instances/dinners.csv"
_MINUTE = {"seconds": 60, "megabytes": 2_000}


def cases(folder, seed):
    def path(*shape, seed=seed):
        place = folder / f"learners-{'-'.join(map(str, shape))}-{seed}.json"
        place.write_text(json.dumps(random_class(*shape, seed)))
        return place

    def case(name, *words, slow=False):
        return Case(name, command(*words), slow=slow, **_MINUTE)

    four = "--family", "any,proper,consistent,hard"
    for shape, m in ((8, 4, 3), 2), ((6, 3, 3), 4):
        words = "search", path(*shape), "--m", m, "--pairs", "all", *four
        yield case(f"search {shape} m={m}, all distributions", *words, slow=m == 2)
    for source, both in ("hexagon", "1/10"), (_DINNERS, "1/4"):
        words = "pac", source, "--epsilon", both, "--delta", both, "--family", "any,hard"
        yield case(f"pac {Path(source).stem} {both}", *words)
    for shape, family in (
        ((300, 8, 3), "any"),
        ((300, 8, 3), "proper"),
        ((300, 8, 3), "consistent"),
        ((20, 6, 3), "hard"),
    ):
        words = "search", path(*shape), "--n", 4, "--randomized", "--family", family
        yield case(f"search {shape} {family} n=4 randomized", *words, slow=True)
    for *shape, own_seed in (12, 5, 2, seed), (16, 6, 2, 7), (20, 6, 2, 26):
        model = "--n", 3 if shape[0] == 12 else 4, "--distinct", "--family", "local_soft"
        words = "search", path(*shape, seed=own_seed), *model
        yield case(f"search {tuple(shape)} local_soft", *words, slow=shape[0] > 12)
    yield case("envelope (12, 4, 3) n=3", "envelope", path(12, 4, 3), "--n", 3)
