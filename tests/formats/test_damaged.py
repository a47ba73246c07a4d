"""A damaged certificate is invalid, or else what it proves is true. Nothing else is raised."""

import copy
import json
from contextlib import suppress
from functools import cache
from random import Random

import pytest
from conftest import ROOT

import verifier
from verifier import Interval, Invalid, checker, own
from verifier.kernel import certificate
from verifier.kernel.errors import Unchecked

MADE = {
    "dim": {"class_": [[0, 0], [0, 1], [1, 1], [2, 1]], "kind": "ds,graph,d_sod,fallback_core"},
    "search": {"class_": "hexagon", "n": 2, "distinct": True},
    "census": {"points": 2, "labels": 2, "compute": "hard,vc", "n": 2, "proofs": True},
    "hunt": {"conjecture": "graph < 2", "points": 2, "labels": 3, "where": "ds < 2"},
    "table": {"class_": "cube:points=1..2", "compute": "vc,any", "n": 1},
    "thm5-cycles": {"vertices": 2},
    "lemma4-mixing": {"q": 2},
}
HEXAGON = {"class_": "hexagon", "n": 2, "distinct": True}
THREE = {"class_": ["110", "212", "221"], "n": 3, "distinct": True}
LINES = [{"target": 0, "points": [0, 1, 2]}, {"target": 3, "points": [0, 3, 6]}]
CLAIMS = ROOT / "instances/grid.py"
MADE |= {  # the first word is the claim
    "theorem": {"numbers": "3.3"},
    "grid-local": {"claims": CLAIMS, "n": 3},
    "search tasks": {"class_": "grid:side=3", "tasks": LINES, "family": "any,local,hard"},
    "search agnostic": THREE | {"agnostic": True, "family": "any,local,proper,weighted,erm"},
    "search mixed": THREE | {"agnostic": True, "randomized": True, "family": "any,hard"},
    "search partial": {"class_": ["0*0", "0**", "*0*", "*11"], "n": 2, "undefined": "*"},
    "search list": {"class_": ["00", "01", "02", "10"], "n": 2, "distinct": True, "list": 2},
    "search votes": HEXAGON | {"votes": 3},
    "score learner": HEXAGON | {"learner": lambda sample, point: sample[0][1]},
    "score all": {"class_": ["00", "01"], "m": 1, "pairs": "all", "learner": lambda *_: 0},
}
RELEASED = ("search", "census-proofs", "claim-local")
ODD = [None, True, 0, -1, 1, 1 << 62, 1 << 70, "", "1/2", "1/0", "holds", [], [[]], [0], {}]
ODD += [{"lower": 0, "upper": None}, {"by": "x"}, {"$beside": ["json", 1, 0, 1]}]


@cache
def honest(name):
    """A certificate's fields, with its shards' evidence unpacked, and the run that it proves."""
    if name in MADE:
        run = verifier.verify(name.split()[0], **MADE[name], jobs=1).run
        text = certificate.dumps(certificate.contents(run))
    else:
        text = (ROOT / f"tests/formats/certificates-1/{name[4:]}.json").read_text()
    return json.loads(text, object_hook=opened), checker.check_fields(
        json.loads(text), own=own.read(CLAIMS)
    )


def opened(field):
    with suppress(Invalid, ValueError):
        return {"packed": certificate.unpacked(field)}
    return field


def closed(field):
    if field.keys() != {"packed"}:
        return field
    return certificate.plain(certificate.dumps(field["packed"]).encode())


def damage(stored, rng):
    """Change one place, at any depth."""
    parent = stored
    key = rng.choice([*stored, "evidence", "evidence", *stored.keys() & {"sweeps"}])
    while isinstance(parent.get(key) if parent is stored else parent[key], dict | list):
        if not parent[key] or rng.random() < 0.12:
            break
        parent = parent[key]
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
    old = parent.pop(key, None) if isinstance(parent, dict) else parent.pop(key)
    if rng.random() < 0.2:
        return
    new = copy.deepcopy(rng.choice(ODD))
    if rng.random() < 0.6:
        if isinstance(old, int):
            new = not old if isinstance(old, bool) else old + rng.choice([-1, 1])
        elif isinstance(old, list):
            new = rng.choice([old[::-1], old + old[-1:], old[:-1]])
    if isinstance(parent, dict):
        parent[key] = new
    else:
        parent.insert(key, new)


def as_bounds(value):
    return value if isinstance(value, Interval) else Interval(value, value)


def trial(name, seed, path):
    """Says whether the damaged certificate was valid."""
    rng, (fields, whole) = Random(f"{name} {seed}"), honest(name)
    stored = copy.deepcopy(fields)
    if rng.random() < 0.5:  # it states nothing, so that only its evidence can be at fault
        stored |= {"verdict": "undecided", "values": {}}
        stored |= {"statements": []} if "statements" in stored else {}
    for _ in range(rng.choice([1, 1, 2])):
        damage(stored, rng)
    path.write_text(json.dumps(json.loads(json.dumps(stored), object_hook=closed)))
    try:
        run = checker.check(path, own=own.read(CLAIMS))
    except (Invalid, Unchecked):
        return False
    if certificate.dumps(certificate.question(run)) == certificate.dumps(
        certificate.question(whole)
    ):
        assert run.verdict in ("undecided", whole.verdict)
        if run.verdict == "holds" and len(run.statements) < len(whole.statements):
            assert any("without" in words for words in run.qualifications)
        for key, value in run.values.items():
            if isinstance(value, Interval):
                assert as_bounds(whole.values[key]).within(value)
            elif run.verdict != "undecided" or name not in ("census", "hunt", "table"):
                assert value == whole.values[key] or isinstance(value, list | dict)  # a witness
    return True


NAMES = [*MADE, *(f"old-{name}" for name in RELEASED)]


@pytest.mark.parametrize("name", NAMES)
def test_damage_at_random(name, tmp_path):
    valid = [trial(name, seed, tmp_path / "c.json") for seed in range(30)]
    assert not all(valid)
