"""`search` against the baseline, with the rows and points of each class in a random order."""

import json
import random

from baseline import random_class

from benchmarks import Case, command, script
from verifier.classes.constructions import build

# Each is too large to list by hypotheses, or to solve by one linear program.
_LARGE = (
    "intervals:points=30 --n 3 --family any --randomized",
    "boxes:d=2,side=8 --n 3 --distinct --family any,hard",
    "thresholds:points=200 --n 4 --distinct --family any",
    "grid:side=8 --n 8 --distinct --agnostic --family local --below 4",
    "grid:side=8 --m 8 --pairs uniform --family local --below 1/100",
    "boxes:d=2,side=5 --m 2 --pairs uniform --average --family any,consistent",
)


def cases(folder, seed):
    rng = random.Random(seed)

    def case(source, family, n, distinct, peer=False, **target):
        rows = build(source).cells.tolist() if isinstance(source, str) else random_class(*source)
        columns = rng.sample(range(len(rows[0])), len(rows[0]))
        rows = [[row[x] for x in columns] for row in rng.sample(rows, len(rows))]
        name = f"search {source} {family} n={n}{' distinct' * distinct}"
        path = folder / f"search-{rng.getrandbits(32):08x}.json"
        path.write_text(json.dumps(rows))
        ours = command("search", path, "--family", family, "--n", n, *["--distinct"] * distinct)
        load = f"import json, baseline as b; H = [tuple(r) for r in json.load(open({str(path)!r}))]"
        rung = f"b.rung(H, b.transductive(H, {n}, {not distinct}), {family!r})"
        best = f"b.any_by_flow(H, {n})" if family == "any" and distinct else rung
        return Case(name, ours, script(f"{load}; {best}") if peer else None, "baseline", **target)

    yield case("cantor:points=8", "consistent", 4, True, seconds=60)
    yield case("cantor:points=8", "proper", 4, False, seconds=60)
    yield case((39, 7, 3, 21), "weighted", 4, True, seconds=60, slow=True)
    yield case((20, 6, 2, 26), "weighted_fixed", 4, True, seconds=60, slow=True)
    yield case((400, 10, 3, 25), "any", 6, True, peer=True, ratio=20, slow=True)
    yield case((16, 6, 2, 7), "weighted_fixed", 4, True, peer=True, slow=True)
    yield case((150, 8, 3, seed), "hard", 4, True, peer=True, ratio=2)
    yield case((12, 5, 2, seed), "weighted_fixed", 3, True, peer=True)
    yield Case("search hexagon, all families", command("search", "hexagon", "--n", 2, "--distinct"))
    for words in _LARGE:
        yield Case(f"search {words}", command("search", *words.split()), seconds=5)
