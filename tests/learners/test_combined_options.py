"""What goes wrong only when several families or options meet."""

from fractions import Fraction

import pytest
from agreement.combinations import passed_on

HALF = Fraction(1, 2)


@pytest.mark.parametrize("merging", ["hard", "local", "weighted_fixed", "local_soft"])
@pytest.mark.parametrize("family", ["consistent", "proper"])
def test_a_bound_on_merged_samples_stays_with_the_family_that_merges_them(family, merging):
    """Every hypothesis fits the first two points, but they give the target away."""
    pairs = ((0, (HALF, 0, HALF)), (1, (0, HALF, HALF)))
    passed_on([(0, 0, 0), (0, 0, 1)], pairs, 1, [family, merging])
