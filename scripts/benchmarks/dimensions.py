"""Dimensions of random and structured classes, against the baseline."""

import json

import baseline
import numpy as np

from benchmarks import Case, call, command, script

# The baseline's function, and hypotheses × points × labels: it needs half a minute or more.
RANDOM = [
    ("ds", (1000, 22, 3)),
    ("natarajan", (3000, 20, 3)),
    ("graph", (1000, 18, 3)),
    ("vc", (2000, 22, 2)),
    ("natarajan", (3000, 24, 5)),
    ("fallback_core", (200, 12, 3)),
    ("fallback_core", (150, 10, 2)),
    ("fallback_core", (120, 6, 3)),
    ("d_sod", (90, 10, 2)),
    ("d_sod", (300, 14, 3)),
]
REACH = ["poisoned:n=2", "tripartite:n=2", "incidence:q=3", "tree:d=2,depth=3"]
STRUCTURED = [
    ("intervals:points=300", "vc,natarajan,ds,graph", 3.2),
    ("thresholds:points=1000", "d_od", 1.6),
    ("thresholds:points=1000", "fallback_core", 1.6),
]


def neighbourhoods(vertices, seed):
    """The closed neighbourhoods of a random graph of mean degree 8."""
    table = np.eye(vertices, dtype=np.int8)
    table[*np.random.default_rng(seed).integers(0, vertices, (2, 4 * vertices))] = 1
    return table | table.T


def cases(folder, seed):
    def against_baseline(kind, shape, function=None, **targets):
        name = "×".join(map(str, shape))
        path = folder / f"{kind}-{name}.json"
        path.write_text(json.dumps(baseline.random_class(*shape, seed)))
        rows = f"baseline.random_class(*{shape}, {seed})"
        peer = script(f"import baseline; baseline.{function or kind}({rows})")
        ours = command("dim", path, "--kind", kind)
        return Case(f"dim {kind} {name}", ours, peer, "baseline", **targets)

    small = command("lemma4-mixing", "--q", 7), "lemma4-mixing q=7"
    yield Case("dim hexagon", command("dim", "hexagon"), *small)
    yield Case("dim() hexagon", call("from verifier import dim", "dim('hexagon')"))
    yield against_baseline("ds", (30, 8, 3))
    yield against_baseline("d_od", (300, 10, 2), "d_od_greedy")
    yield against_baseline("d_od", (40, 8, 3))
    yield against_baseline("fallback_core", (80, 8, 2))
    for shape in [(24, 6, 3), (40, 8, 3), (60, 10, 3)]:  # the second needs a refutation
        yield against_baseline("d_sod", shape)
    yield against_baseline("d_sod", (100, 8, 4), slow=True)
    for kind, shape in RANDOM:
        yield against_baseline(kind, shape, ratio=50, slow=True)
    for text in REACH:
        yield Case(f"dim {text}", command("dim", text), seconds=60, megabytes=2000)
    for text, kinds, seconds in STRUCTURED:
        ours = command("dim", text, "--kind", kinds)
        yield Case(f"dim {kinds} {text}", ours, seconds=seconds, megabytes=500)
    np.save(folder / "neighbourhoods.npy", neighbourhoods(5000, seed))
    ours = command("dim", folder / "neighbourhoods.npy")
    yield Case("dim of 5,000 neighbourhoods", ours, seconds=3.2, megabytes=700)
    words = "dim", "poisoned:n=2", "--kind", "d_od"
    yield Case("dim d_od poisoned:n=2", command(*words), seconds=60, megabytes=2000)
    for labels in (6, 7):
        words = "pseudocube", "--dim", 3, "--labels", labels, "--natarajan", 1
        yield Case(f"pseudocube dim=3 labels={labels}", command(*words))
