"""Hashes of the formulas and integer programs that are rebuilt while a certificate is checked."""

import hashlib
import json
from contextlib import contextmanager, suppress
from unittest.mock import patch

from verifier import checker
from verifier.kernel.cnf import Cnf
from verifier.kernel.ilp import Program


class Reached(BaseException):
    """Ends the check of a probe, whose proof is empty. No handler in the checker catches it."""


def digest(numbers):
    """Only numbers count, in their order. Names of variables may change."""
    return hashlib.sha256(json.dumps(numbers, default=lambda a: a.tolist()).encode()).hexdigest()


def formula_hash(cnf):
    return "cnf " + digest(list(cnf.clauses))[:16]


def program_hash(program):
    return "ilp " + digest([program.ranges, program.costs, program.rows])[:16]


@contextmanager
def recording(stop):
    """Collect the hash of each encoding that a proof is checked against."""
    hashes = set()

    def spy(owner, name, hash_of):
        original = getattr(owner, name)

        def method(self, *args, **kwargs):
            hashes.add(hash_of(self))
            if stop:
                raise Reached
            return original(self, *args, **kwargs)

        return patch.object(owner, name, method)

    with spy(Cnf, "refute", formula_hash), spy(Program, "lower_bound", program_hash):
        yield hashes


def of_probe(model, family, rule, bound, folder):
    """The encoding that `search` builds for a lower bound, whether or not that bound is true."""
    rest = {
        "refutation": {"tasks": model["tasks"], "proof": ""},
        "branch-tree": {"tasks": model["tasks"], "tree": []},
        "predictions": {"proof": ""},
    }
    piece = {"by": rule, "bound": bound, **rest[rule]}
    probe = {
        "format": 1,
        "claim": "search",
        "params": model["params"] | {"family": [family]},
        "verdict": "undecided",
        "values": {family: {"lower": 99, "upper": None}},  # so that the check goes on to the proof
        "inputs": model["inputs"],
        "evidence": {"tasks": {"by": "recomputation", "shards": 1}, family: [piece]},
    }
    return of_fields(probe, folder)


def of_fields(probe, folder):
    """The first encoding that a certificate's check builds."""
    (folder / "probe.json").write_text(json.dumps(probe))
    with recording(stop=True) as hashes, suppress(Reached):
        checker.check(folder / "probe.json")
    (found,) = hashes
    return found
