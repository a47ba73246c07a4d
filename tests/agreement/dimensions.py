from random import Random

from oracle import dimensions as oracle

import verifier

KINDS = ("vc", "natarajan", "ds", "graph")


def shattering(random):
    shape = random.randint(1, 24), random.randint(1, 4), random.randint(2, 5)
    rows = oracle.random_class(random, *shape)
    expected = {kind: oracle.dimension(rows, kind) for kind in KINDS}
    size = random.randint(1, 3)
    for method in ("auto", "sat"):
        assert verifier.dim(rows, method=method).values == expected
        found = verifier.pseudocube(rows, dim=size, method=method)
        assert found.verdict == ("holds" if expected["ds"] >= size else "refuted")


def core(random):
    rows = oracle.random_class(random, random.randint(1, 7), random.randint(1, 4), 3)
    expected = {"fallback_core": oracle.fallback_core(rows)}
    for method in ("auto", "ilp"):
        assert verifier.dim(rows, "fallback_core", method=method).values == expected


def ordered(random):
    shape = random.randint(1, 5), random.randint(2, 4), random.randint(2, 3)
    rows, kind = oracle.random_class(random, *shape), random.choice(["d_od", "d_sod"])
    expected = {kind: oracle.least_ordered(rows, kind)}
    for method in ("auto", "sat"):
        assert verifier.dim(rows, kind, method=method).values == expected
    rows = oracle.random_class(random, 12, *shape[1:])
    psi = [random.randrange(4) for _ in rows]
    assert verifier.dim(rows, kind, regularizer=psi).values[kind] == oracle.ordered(rows, psi, kind)


def partial(random):
    table = [list(row) for row in oracle.random_class(random, 7, random.randint(2, 4), 2)]
    for _ in range(7):
        random.choice(table)[random.randrange(len(table[0]))] = "*"
    rows = [tuple(None if y == "*" else y for y in row) for row in table]
    expected = {kind: oracle.dimension(rows, kind) for kind in KINDS}
    expected["disambiguation"] = oracle.disambiguation(rows)
    for method in ("auto", "sat"):
        assert verifier.dim(table, list(expected), undefined="*", method=method).values == expected


def trial(seed):
    [shattering, core, ordered, partial][seed % 4](Random(seed))
