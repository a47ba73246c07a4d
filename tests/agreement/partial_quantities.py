"""`littlestone` and the compressions of partial classes, with their witnesses."""

from random import Random

from oracle import quantities as oracle
from oracle.littlestone import littlestone

import verifier

ORACLES = {
    "littlestone": littlestone,
    "compression": oracle.compression,
    "unlabeled_compression": oracle.unlabeled_compression,
    "order_compression": oracle.order_compression,
}


def given(rows, mark):
    """With the points named by their numbers, and each hypothesis by its own."""
    table = [[mark if y is None else str(y) for y in row] for row in rows]
    points, hypotheses = ([*map(str, range(n))] for n in (len(rows[0]), len(rows)))
    return {"table": table, "points": points, "hypotheses": hypotheses}


def assert_decodes(rows, decoder, size):
    inputs = [(*entry["points"], *entry.get("labels", ())) for entry in decoder]
    assert len(set(inputs)) == len(inputs)
    assert max(len(entry["points"]) for entry in decoder) == size
    for sample in oracle.realizable(rows):
        said = {str(x): str(y) for x, y in sample}
        assert any(
            set(entry["points"]) <= set(said)
            and all(
                said[x] == y for x, y in zip(entry["points"], entry.get("labels", ()), strict=False)
            )
            and all(entry["output"][x] == str(y) for x, y in sample)
            for entry in decoder
        )


def assert_forces(rows, paths, depth):
    assert len({tuple(path["labels"]) + tuple(path["points"]) for path in paths}) == 2**depth
    for path in paths:
        assert [str(rows[int(path["hypothesis"])][int(x)]) for x in path["points"]] == path[
            "labels"
        ]


def trial(seed):
    random = Random(seed)
    is_large = seed % 4 == 0  # which only the oracle of littlestone can take
    height, width = (random.randint(1, most) for most in ((20, 5) if is_large else (5, 3)))
    cells = [None] * random.randint(1, 2) + [*range(random.choice([2, 2, 3]))] * 2
    rows = list(dict.fromkeys(tuple(random.choices(cells, k=width)) for _ in range(height)))
    names = ["littlestone"] if is_large else random.sample(list(ORACLES), random.randint(1, 4))
    mark = random.choice(["*", "?", "0.5"])  # which sort before, after and between the labels
    method = random.choice(["auto", "sat"])
    result = verifier.dim(given(rows, mark), names, undefined=mark, method=method, jobs=1)
    for name in names:
        is_defined = name != "unlabeled_compression" or oracle.labels(rows) <= 2
        value = result.values[name]
        assert value == (ORACLES[name](rows) if is_defined else None), (rows, name)
        if name == "littlestone" and value:
            assert_forces(rows, result.witness[name], value)
        elif name in ("compression", "unlabeled_compression") and is_defined:
            assert_decodes(rows, result.witness[name], value)
