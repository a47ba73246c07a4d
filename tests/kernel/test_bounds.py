"""Bounds pass along inequalities in the right direction, and round inwards."""

from fractions import Fraction

import pytest

from verifier import Interval, Invalid
from verifier.kernel.bounds import Bounds, Inequality
from verifier.kernel.question import Answer, at_least, at_most

CHAIN = [Inequality("a", "b", shares_witnesses=True), Inequality("b", "c")]


def test_lower_bounds_go_up_and_upper_bounds_go_down():
    bounds = Bounds({"b": Answer(2, 5, "low", "high")}, CHAIN)
    assert [bounds[name].value for name in "ac"] == [Interval(None, 5), Interval(2, None)]
    assert (bounds["a"].upper_witness, bounds["c"].lower_witness) == ("high", None)


def test_a_bound_passes_through_its_function():
    doubling = Inequality("a", "b", upwards=lambda a: Fraction(a, 2), downwards=lambda b: 2 * b)
    bounds = Bounds({"a": at_least(3), "b": at_most(4)}, [doubling], {"b": 1})
    assert (bounds["a"].value, bounds["b"].value) == (Interval(3, 8), Interval(2, 4))


def test_a_unit_moves_both_bounds_inwards():
    bounds = Bounds({"a": Answer(Fraction(1, 10), Fraction(9, 10))}, CHAIN)
    bounds.counts_in("a", Fraction(1, 4))
    assert bounds["a"].value == Interval(Fraction(1, 4), Fraction(3, 4))
    assert bounds["c"].lower == Fraction(1, 4)


def test_bounds_that_cross_are_rejected():
    with pytest.raises(Invalid, match="above the upper"):
        Bounds({"a": at_least(3), "c": at_most(2)}, CHAIN)
