from random import Random

import numpy as np
from oracle import quantities as oracle
from oracle.dimensions import random_class

import verifier
from verifier.quantities.catalogue import QUANTITIES

# Quantities, with the most hypotheses and points that their oracles can take.
GROUPS = [
    (["td", "td_min", "star", "hollow_star"], 30, 5),
    (["labels", "list_ds", "maximum", "ample"], 50, 4),
    (["rtd", "density", "degeneracy", "nctd"], 8, 4),
    (["compression", "unlabeled_compression", "order_compression"], 5, 3),
]


def trial(seed):
    random = Random(seed)
    names, hypotheses, points = GROUPS[seed % len(GROUPS)]
    shape = random.randint(1, hypotheses), random.randint(1, points), random.choice([2, 2, 3, 4])
    rows = random_class(random, *shape)
    method = random.choice(["auto", "sat"])
    for name in names:
        k = {"k": random.randint(1, 3)} if name == "list_ds" else {}
        expected = getattr(oracle, name)(rows, **k)
        assert verifier.dim(rows, name, method=method, list=k.get("k")).values == {name: expected}
        if (batch := QUANTITIES[name].methods.batch) and expected is not None:
            assert batch(np.array([rows]), True, **k) == [expected]
