"""The clauses that a descent and a symmetry add must leave a class where there is one."""

import pytest

from verifier.provers import Job
from verifier.provers.kernel import sat
from verifier.quantities.unknown.existence import Descent, Formula
from verifier.quantities.unknown.formula import Unknown
from verifier.quantities.unknown.needs import NOTHING, AtMost


def has_model(formula):
    return sat.solve(formula.unknown.cnf, Job()).model is not None


@pytest.mark.parametrize(("teaching", "vc", "fewest"), [(1, 1, 1), (2, 2, 2), (3, 3, 3), (3, 2, 5)])
def test_a_descent_first_has_a_model_on_the_fewest_points(teaching, vc, fewest):
    """The least such classes are cubes, and Warmuth's class on 5 points."""
    descent = Descent(teaching, (AtMost("vc", vc),), labels=2)
    models = [points for points in descent.sizes(fewest) if has_model(descent.formula(points))]
    assert models == [fewest]


@pytest.mark.parametrize(("word", "is_kept"), [(0, True), (1, False)])
def test_a_symmetry_keeps_just_the_greater_of_two_classes(word, is_kept):
    formula = Formula(NOTHING, Unknown(points=1, labels=2))
    formula.break_symmetries([[[0], [[1, 0]]]], [[0], [1]], depth=2)
    formula.unknown.add([-formula.unknown.members[(1 - word,)]])
    assert has_model(formula) == is_kept
