import zlib
from base64 import b64encode
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np
import pytest

from verifier import BadInput, Interval, Invalid, readers
from verifier.kernel import exact, fields, reals
from verifier.kernel.question import Answer, at_least, at_most, no, rejecting, yes
from verifier.render.numbers import number


@pytest.mark.parametrize(
    "text", ["", "1/0", "nan", "inf", "1_0", "0x1", "1.5/2", "1e999999999", "--1"]
)
def test_malformed_numbers(text):
    with pytest.raises(BadInput):
        exact.parse(text)


def test_numbers_as_typed():
    typed = [0.1, np.float32(0.1), "1e-1", " 1 / 10 ", ".1", Decimal("0.10"), Fraction(1, 10)]
    assert {readers.number(value) for value in typed} == {Fraction(1, 10)}
    assert readers.number("−3") == readers.number(np.int8(-3)) == -3


@pytest.mark.parametrize("x", [0, 1, -1, Fraction(7, 8), -128, 300])
def test_exp_encloses(x):
    context = Context(400)
    true = Fraction(context.exp(context.divide(x.numerator, x.denominator)))
    low, high = reals.exp(x)
    assert low <= true <= high <= low * (1 + Fraction(1, 10**20))


def test_what_bounds_decide():
    assert [Interval(2, 3).at_least(n) for n in (2, 3, 4)] == [True, None, False]
    assert [Interval(2, 3).at_most(n) for n in (1, 2, 3)] == [False, None, True]
    assert [answer.truth for answer in (yes(), no(), Answer())] == [True, False, None]
    assert not Interval().exact


def test_answers_keep_the_best_bounds_and_the_first_witness():
    both = at_least(1, "a") & at_most(5, "b") & at_least(2, "c") & Answer(2, 5, "d", "e")
    assert (both.lower, both.upper, both.lower_witness, both.upper_witness) == (2, 5, "c", "b")
    with pytest.raises(Invalid):
        both & at_most(1)


@pytest.mark.parametrize(
    "read",
    [
        lambda: fields.integer(True),
        lambda: fields.integer("1"),
        lambda: fields.integer(4, 0, 3),
        lambda: fields.integer(-1, 0, 3),
        lambda: fields.rational(0.5),
        lambda: fields.items("ab"),
        lambda: fields.items([1], 2),
        lambda: fields.texts([1]),
        lambda: fields.indices([True], 2),
        lambda: fields.indices([-1], 2),
        lambda: fields.indices([2], 2),
        lambda: fields.indices([2**64], 2),
        lambda: fields.indices([], 2, 1),
        lambda: fields.indices(np.array([0.0]), 2),
        lambda: fields.indices(np.array([[0]]), 2),
        lambda: fields.distinct([1, 0, 1], 3),
        lambda: fields.integers([[0], [0, 1]], 0, 1, (2, None)),
        lambda: list(fields.chunks({"bytes": 3, "zlib": b64encode(zlib.compress(b"ab"))})),
        lambda: list(fields.chunks({"bytes": 2, "zlib": b64encode(zlib.compress(b"ab")[:-1])})),
    ],
)
def test_fields_are_strict(read):
    with pytest.raises(Invalid), rejecting("field"):
        read()


def test_a_long_proof_comes_in_pieces():
    proof = np.random.default_rng(0).bytes(5_000_000) + bytes(9_000_000)
    stored = {"bytes": len(proof), "zlib": b64encode(zlib.compress(proof, 1))}
    for pieces in (list(fields.chunks(stored)), list(fields.chunks(proof))):
        assert b"".join(pieces) == proof
        assert max(map(len, pieces)) < 5_000_000


def test_display_rounds_bounds_outwards():
    third = Fraction(10**12 + 1, 3 * 10**12)
    assert number(Interval(third, 2 * third)) == "0.333333 to 0.666667"
    assert number(Interval(-2 * third, -third)) == "-0.666667 to -0.333333"
    assert number(1 - Fraction(1, 3 * 10**40)) == "≈ 1 − 3.33333e-41"
    assert [number(v) for v in (Fraction(37, 64), Interval(), None)] == [
        "37/64",
        "unknown",
        "undefined",
    ]
