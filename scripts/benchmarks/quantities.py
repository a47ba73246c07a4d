"""Teaching, compression and the one-inclusion graph, against the obvious scripts."""

import json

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
SWEPT = (
    "labels,density,degeneracy,list_ds,littlestone,star,hollow_star,"
    "td,td_min,rtd,nctd,maximum,ample"
)


def cases(folder, seed):
    def against_baseline(kind, shape, **targets):
        name = "×".join(map(str, shape))
        path = folder / f"{kind}-{name}.json"
        path.write_text(json.dumps(baseline.random_class(*shape, seed)))
        rows = f"json.load(open({str(path)!r}))"
        code = f"import json, baseline_quantities as b; b.{kind}(list(map(tuple, {rows})))"
        ours = command("dim", path, "--kind", kind)
        return Case(f"dim {kind} {name}", ours, script(code), "baseline", **targets)

    for kind, shape in QUICK:
        yield against_baseline(kind, shape)
    for kind, shape in SLOW:
        yield against_baseline(kind, shape, ratio=20, slow=True)
    words = "census", "--points", 3, "--labels", 3, "--compute", SWEPT
    yield Case("census 3×3, thirteen quantities", command(*words), seconds=60)
