"""Teaching, compression and the one-inclusion graph, against the obvious scripts."""

import json
from random import Random

import baseline

from benchmarks import Case, command, script

# A quantity, and hypotheses × points × labels of a random class.
QUICK = [
    ("littlestone", (1000, 16, 2)),
    ("td_min", (500, 16, 2)),
    ("td", (300, 16, 2)),
    ("rtd", (500, 16, 2)),
    ("star", (300, 16, 2)),
    ("hollow_star", (300, 15, 2)),
    ("list_ds", (1000, 12, 4)),
    ("density", (5000, 14, 2)),
    ("degeneracy", (50_000, 18, 2)),
    ("nctd", (60, 16, 2)),
    ("ample", (3000, 16, 2)),
    ("compression", (20, 6, 2)),
    ("unlabeled_compression", (20, 6, 2)),
    ("order_compression", (30, 8, 2)),
]
# On these the baseline needs from 20 seconds to over a minute.
SLOW = [
    ("rtd", (3000, 22, 2)),
    ("td", (1500, 20, 2)),
    ("star", (1500, 18, 2)),
    ("hollow_star", (1500, 18, 2)),
    ("list_ds", (3000, 16, 4)),
]
# Against a plain CP-SAT model: a quantity, a kind of class, and its hypotheses × points.
MODELLED = [
    ("star", "sparse", 60, 60),
    ("star", "wide", 12, 500),
    ("star", "chains", 150, 120),
    ("hollow_star", "sparse", 50, 50),
    ("hollow_star", "wide", 12, 500),
    ("hollow_star", "chains", 150, 120),
    ("nctd", "sparse", 150, 60),
    ("nctd", "wide", 22, 24),
    ("nctd", "wide", 25, 200),
    ("nctd", "chains", 150, 120),
    ("star", "intervals", 60, 40),
    ("hollow_star", "scattered", 40, 40),
    ("hollow_star", "intervals", 60, 40),
    ("nctd", "sparse", 300, 40),
    ("nctd", "intervals", 100, 60),
]
# The same, where that model takes too long.
ALONE = [
    ("star", "wide", 30, 500),
    ("hollow_star", "wide", 30, 500),
    ("nctd", "wide", 28, 40),
    ("nctd", "wide", 200, 12),
    ("td", "scattered", 1000, 1000),
]
SWEPT = (
    "labels,density,degeneracy,list_ds,littlestone,star,hollow_star,"
    "td,td_min,rtd,nctd,maximum,ample"
)


def shaped(kind, hypotheses, points, seed):
    """Random rows. They have two to four ones if `sparse`, and up to four if `scattered`.

    `chains` are three thresholds side by side, and `wide` rows have any number of ones.
    """
    random, rows = Random(seed), set()
    while len(rows) < hypotheses:
        if kind == "sparse":
            ones = random.sample(range(points), random.randint(2, 4))
        elif kind == "scattered":
            ones = random.sample(range(points), random.randint(0, 4))
        elif kind == "intervals":
            ones = range(*sorted(random.sample(range(points + 1), 2)))
        elif kind == "chains":
            ones = [x for i in range(3) for x in range(i, random.randint(0, points), 3)]
        else:
            ones = [x for x in range(points) if random.random() < 0.5]
        rows.add(tuple(int(x in ones) for x in range(points)))
    return sorted(rows)


def cases(folder, seed):
    def against(peer, kind, name, table, **targets):
        path = folder / f"{kind}-{name}.json"
        path.write_text(json.dumps(table))
        rows = f"json.load(open({str(path)!r}))"
        code = f"import json, baseline_quantities as b; b.{peer}(list(map(tuple, {rows})))"
        ours = command("dim", path, "--kind", kind)
        return Case(f"dim {kind} {name}", ours, script(code), "baseline", **targets)

    def against_baseline(kind, shape, **targets):
        table = baseline.random_class(*shape, seed)
        return against(kind, kind, "×".join(map(str, shape)), table, **targets)

    for kind, shape in QUICK:
        yield against_baseline(kind, shape)
    for kind, shape in SLOW:
        yield against_baseline(kind, shape, ratio=20, slow=True)
    for kind, shape, *size in MODELLED:
        name = f"{shape} {size[0]}×{size[1]}"
        yield against(f"{kind}_cp_sat", kind, name, shaped(shape, *size, seed), ratio=2, slow=True)
    for kind, shape, *size in ALONE:
        path = folder / f"{shape}-{size[0]}-{size[1]}.json"
        path.write_text(json.dumps(shaped(shape, *size, seed)))
        name = f"dim {kind} {shape} {size[0]}×{size[1]}"
        yield Case(name, command("dim", path, "--kind", kind), seconds=3)
    intervals = command("dim", "intervals:points=70", "--kind", "hollow_star")
    yield Case("dim hollow_star, intervals of 70 points", intervals, seconds=3)
    chain = command("dim", "thresholds:points=1000", "--kind", "star")
    yield Case("dim star, 1,000 thresholds", chain, seconds=2)
    words = "census", "--points", 3, "--labels", 3, "--compute", SWEPT
    yield Case("census 3×3, thirteen quantities", command(*words), seconds=60)
