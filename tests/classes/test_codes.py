import numpy as np
import pytest

from verifier.classes.table import Table


@pytest.mark.parametrize(("height", "labels"), [(40, 2), (40, 3), (4, 9), (6, 60), (1, 1)])
def test_each_points_labels_are_numbered_in_order(height, labels):
    rows = np.unique(np.random.default_rng(0).integers(0, labels, (height, 8)), axis=0)
    expected = [[sorted(set(column)).index(y) for y in column] for column in rows.T.tolist()]
    assert Table.of(rows).codes.T.tolist() == expected
