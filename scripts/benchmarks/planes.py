"""The projective-plane claims, against importing galois and against SageMath."""

import os
import random

from benchmarks import Case, Side, call, command, script

GALOIS = script("import galois"), "import galois"
SAGE = """
from sage.all__sagemath_combinat import *
from sage.combinat.designs.difference_family import is_difference_family, singer_difference_set
group, sets = singer_difference_set(1024, 2)
assert is_difference_family(group, sets)
"""


def cases(folder, seed):
    def mixing(q, *more):
        return command("lemma4-mixing", "--q", q, *more)

    yield Case("lemma4-mixing q=7", mixing(7, "--cert", folder / "7.json"), *GALOIS, ratio=2)
    yield Case("check q=7", command("check", folder / "7.json"), *GALOIS)
    api = call("from verifier import verify", "verify('lemma4-mixing', q=7)")
    yield Case("verify() q=7", api)
    # SageMath needs an environment of its own: name its interpreter in SAGE_PYTHON.
    sage = Side((python, "-c", SAGE)) if (python := os.environ.get("SAGE_PYTHON")) else None
    yield Case("lemma4-mixing q=1024", mixing(1024), sage, "SageMath", ratio=10)
    yield Case("lemma4-mixing q=4096", mixing(4096), *GALOIS, ratio=1 / 5)
    prime = random.Random(seed).choice([4073, 4079, 4091, 4093, 4099])
    yield Case(f"lemma4-mixing q={prime}", mixing(prime), *GALOIS)
    yield Case("lemma4-mixing q=65536", mixing(65536), megabytes=1000)
    for claim in ("lemma4-support", "lemma4-inversion"):
        for method in ("sat", "ilp"):
            yield Case(f"{claim} q=4 {method}", command(claim, "--q", 4, "--method", method))
