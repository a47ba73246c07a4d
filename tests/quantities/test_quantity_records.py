"""What each record of the catalogue promises, tried on every quantity in it."""

import subprocess
import sys
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
from conftest import ROOT
from oracle import dimensions, littlestone, quantities
from oracle.dimensions import random_class

import verifier
from verifier import BadInput, Interval, provers, registry
from verifier.kernel.errors import Stopped
from verifier.quantities import catalogue, shattering
from verifier.quantities.catalogue import INEQUALITIES, QUANTITIES
from verifier.quantities.dimensions import Dimension
from verifier.quantities.record import OPEN

each_quantity = pytest.mark.parametrize("record", QUANTITIES.values(), ids=QUANTITIES)
CLASSES = [tuple(random_class(Random(seed), 2 + seed, 3, 2 + seed % 2)) for seed in range(10)]


@cache
def value(rows, name):
    """One quantity by itself, so that no other passes a bound to it."""
    if name in ("hypotheses", "points"):
        return len(rows) if name == "hypotheses" else len(rows[0])
    return verifier.dim(rows, name).values[name]


@each_quantity
def test_the_help_and_the_manual_have_its_definition(record):
    assert f"| `{record.name}` | {record.definition} |" in (ROOT / "docs/quantities.md").read_text()
    statement = registry.get("dim").statement
    assert f"{record.name}: {record.definition}" in " ".join(statement.split())


@each_quantity
def test_it_agrees_with_the_oracle_of_its_name(record):
    oracle = (vars(dimensions) | vars(littlestone) | vars(quantities))[record.name]
    for rows in CLASSES[:4]:
        if not record.binary_only or shattering.is_binary(np.array(rows)):
            assert value(rows, record.name) == oracle(list(rows))


@each_quantity
def test_its_batch_agrees_with_its_evidence(record):
    for rows in CLASSES:
        expected = value(rows, record.name)
        assert (expected is None) == (
            record.binary_only and not shattering.is_binary(np.array(rows))
        )
        assert expected is None or expected == int(expected) or not record.whole
        if record.methods.batch and expected is not None:
            batch, arguments = record.methods.batch, record.completed({})
            assert list(batch(np.array([rows]), True, **arguments)) == [expected]
            assert batch(np.array([rows]), False, **arguments)[0] in (expected, OPEN)


@each_quantity
def test_it_is_as_monotone_as_it_says(record):
    for rows, removed in product(CLASSES[2:], record.monotone):
        smaller = rows[1:] if removed == "members" else tuple({row[1:]: 0 for row in rows})
        if (whole := value(rows, record.name)) is not None:
            assert value(smaller, record.name) <= whole


@pytest.mark.parametrize("rule", INEQUALITIES, ids=lambda rule: f"{rule.lesser}-{rule.greater}")
def test_each_inequality_holds_in_both_directions(rule):
    pairs = [(value(rows, rule.lesser), value(rows, rule.greater)) for rows in CLASSES]
    defined = [pair for pair in pairs if None not in pair]
    assert defined
    for lesser, greater in defined:
        assert rule.upwards(lesser) <= greater
        assert lesser <= rule.downwards(greater)


def test_quantities_taken_together_have_the_values_that_they_have_alone(certified):
    for rows in CLASSES[::3]:
        result = certified(verifier.dim(rows, list(QUANTITIES)))
        assert result.values == {name: value(rows, name) for name in QUANTITIES}


def test_bounds_pass_along_after_a_stop(monkeypatch):
    def only_vc(question, job):
        if question.kind == "vc":
            yield {"by": "words", "points": [0, 1], "rows": [0, 2, 4, 6]}

    def stop(*_):
        raise Stopped

    monkeypatch.setitem(provers.PROVERS, (Dimension, "auto"), only_vc)
    monkeypatch.setattr("verifier.quantities.dimensions._searched", stop)
    result = verifier.dim(list(product((0, 1), repeat=3)))
    assert set(result.values.values()) == {Interval(2, 3)}
    assert result.witness["graph"]["points"] == result.witness["vc"]["points"]


def test_an_unknown_name_is_an_error():
    with pytest.raises(BadInput, match="no quantity"):
        catalogue.quantity("d_OD")


def test_a_module_is_imported_only_when_its_quantity_is_asked_for():
    program = "import sys, verifier; verifier.dim('hexagon'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "verifier.quantities.dimensions" in loaded
    assert not {"verifier.quantities.cores", "verifier.quantities.contours"} & set(loaded)
