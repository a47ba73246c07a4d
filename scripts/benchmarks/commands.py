"""The remaining commands, and each Python function at its usual size and at ten times that."""

import json
from pathlib import Path

from benchmarks import Case, call, command

PROOFS = sorted(map(str, (Path(__file__).parents[2] / "proofs").glob("*.json")))  # of the paper
SETUP = "import verifier as v, baseline as b; v.Result; H = b.random_class({size}, 8, 3, {seed})"
# The statement on the class H, the baseline's, and the usual number of hypotheses.
FUNCTIONS = {
    "dim()": ("v.dim(H)", "b.natarajan(H), b.ds(H), b.graph(H)", 100),
    "pseudocube()": ("v.pseudocube(H, dim=3)", None, 100),
    "search() any": ("v.search(H, 'any', n=4, distinct=True)", "b.any_by_flow(H, 4)", 100),
    "score()": ("v.score(H, list(range(len(H))), n=4, distinct=True)", None, 100),
}


def cases(folder, seed):
    yield Case("list", command("list"))
    yield Case("explain", command("explain", "lemma4-mixing"))
    yield Case("all", command("all"), seconds=60)
    yield Case("check proofs", command("check", *PROOFS))
    yield Case("report proofs", command("report", *PROOFS, "--out", folder / "report.html"))
    (psi := folder / "psi.json").write_text(json.dumps(list(range(20))))
    yield Case(
        "score cantor:points=6", command("score", "cantor:points=6", "--n", 3, "--regularizer", psi)
    )
    for name, (ours, theirs, usual) in FUNCTIONS.items():
        for size in (usual, 10 * usual):
            setup = SETUP.format(size=size, seed=seed)
            peer = theirs and call(setup, theirs)
            yield Case(f"{name} {size}×8×3", call(setup, ours), peer, "baseline")
    # The rows above are first calls, which load modules and compiled loops.
    ours, theirs, usual = FUNCTIONS["dim()"]
    for size in (usual, 10 * usual):
        setup = SETUP.format(size=size, seed=seed) + "; v.dim(b.random_class(2000, 8, 3, 0))"
        yield Case(f"dim() {size}×8×3, warm", call(setup, ours), call(setup, theirs), "baseline")
    for name, statement in {
        "census() 3,698 classes": "v.census(points=4, hypotheses=5, compute='ds')",
        "census() 115,274 classes": "v.census(points=4, hypotheses=6, compute='ds')",
        "hunt()": "v.hunt('local == any', points=4, hypotheses=6, n=2, distinct=True)",
        "check()": f"v.check(*{PROOFS!r})",
    }.items():
        yield Case(name, call("import verifier as v; v.Result", statement))
