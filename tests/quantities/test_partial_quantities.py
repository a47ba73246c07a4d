import numpy as np
import pytest
from agreement.partial_quantities import ORACLES, given, trial

import verifier
from verifier import BadInput, Invalid
from verifier.quantities.compression import Compression, OrderCompression, UnlabeledCompression
from verifier.quantities.littlestone import Littlestone

# No two hypotheses are defined on one point with different labels, but the rows make a square.
APART = np.array([[0, 0], [0, -1], [-1, 0], [-1, -1]])


@pytest.mark.parametrize("seed", range(40))
def test_they_agree_with_the_definitions(seed):
    trial(seed)


def test_a_gap_is_no_label(certified):
    rows = given([[None if y < 0 else y for y in row] for row in APART.tolist()], "u")
    partial = certified(verifier.dim(rows, list(ORACLES), undefined="u"))
    assert partial.values == dict.fromkeys(ORACLES, 0)
    assert verifier.dim(rows, "littlestone").values == {"littlestone": 2}


def test_a_construction_with_gaps_needs_no_mark(certified):
    values = certified(verifier.dim("partial-tree:d=2,depth=2", "vc,littlestone")).values
    assert values["vc"] == 1 <= values["littlestone"]
    with pytest.raises(BadInput, match="not defined for a partial class"):
        verifier.dim("partial-tree:d=2,depth=2", "star")


@pytest.mark.parametrize(
    ("question", "evidence", "reason"),
    [
        (Littlestone, {"by": "tree", "points": [0], "rows": [0, 2]}, "undefined"),
        (Littlestone, {"by": "tree", "points": [0, 1, 1], "rows": [0, 1, 2, 3]}, "undefined"),
        (Littlestone, {"by": "samples", "depth": 1, "samples": [[], [[0, -1]]]}, "outside"),
        (Compression, {"by": "counting", "size": 0, "points": [0, 1]}, "enough"),
        (UnlabeledCompression, {"by": "counting", "size": 0, "points": [0]}, "enough"),
        (Compression, {"by": "decoder", "entries": [[[], [], [-1, 0]]]}, "outside"),
        (Compression, {"by": "decoder", "entries": [[[0], [0], [0, 0]]]}, "no compression"),
        (OrderCompression, {"by": "stuck", "hard": [0, 1], "size": 0, "proof": b""}, "total"),
    ],
)
def test_evidence_that_takes_a_gap_for_a_label_is_rejected(question, evidence, reason):
    with pytest.raises(Invalid, match=reason):
        question(APART).check(evidence)


@pytest.mark.parametrize("question", [Compression, UnlabeledCompression, OrderCompression])
def test_a_refutation_lists_only_realizable_samples(question):
    with pytest.raises(Invalid, match="not realizable"):
        question(APART).by_refutation(0, [[0, 3], [3, 3]], b"")
