from random import Random

import numpy as np
from oracle.dimensions import random_class
from oracle.littlestone import littlestone

import verifier
from verifier.quantities.littlestone import batch


def trial(seed):
    random = Random(seed)
    rows = random_class(random, random.randint(1, 24), random.randint(1, 5), random.randint(2, 4))
    expected = littlestone(rows)
    assert verifier.dim(rows, "littlestone").values == {"littlestone": expected}
    assert batch(np.array([rows]), True).tolist() == [expected]
