"""Constant and repeated points change no value that the catalogue says they do not."""

from random import Random

import numpy as np
import pytest
from agreement.partial_quantities import assert_decodes, assert_forces, given
from oracle import dimensions, littlestone, quantities
from oracle.dimensions import random_class

import verifier
from verifier import Invalid
from verifier.classes.table import Table
from verifier.exhaustive.examples import Examples
from verifier.exhaustive.hitting_sets import Columns
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.reduction import Reduction
from verifier.quantities.stars import HollowStarNumber, StarNumber
from verifier.quantities.teaching import WorstTeaching

REDUCED = [name for name, record in QUANTITIES.items() if record.reduced]
ORACLES = vars(dimensions) | vars(littlestone) | vars(quantities)


def padded(seed, labels=2):
    """Four rows on a constant point, two others, and a copy of one with its labels renamed."""
    rows = random_class(Random(seed), 3 + seed % 2, 2, labels)
    return [(1, labels - 1 - row[seed % 2], *row) for row in rows]


def test_the_points_that_are_kept():
    columns = [[0, 0, 0], [0, 1, 2], [2, 0, 1], [0, 1, 1], [1, 0, 0], [0, -1, 0], [0, 1, 1]]
    reduction = Reduction(np.array(columns).T)
    assert reduction.copies == [[1, 2], [3, 4, 6], [5]]
    assert Reduction(np.zeros((1, 3), np.int64)).points.tolist() == [0]


@pytest.mark.parametrize("name", REDUCED)
def test_the_value_is_that_of_the_whole_class(name, certified):
    for seed in range(4):
        rows = padded(seed, 2 if QUANTITIES[name].binary_only else 2 + seed // 2)
        small = rows if "compression" not in name else [row[1:] for row in rows]
        assert certified(verifier.dim(rows, name)).values[name] == ORACLES[name](small)


def test_two_copies_of_a_point_make_a_hollow_star():
    square = [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert verifier.dim(square, "hollow_star").values == {"hollow_star": 0}
    result = verifier.dim([(*row, row[1]) for row in square], "hollow_star")
    assert result.values == {"hollow_star": 2}
    assert len(result.witness["hollow_star"]["sample"]) == 2


@pytest.mark.parametrize("seed", range(4))
def test_witnesses_are_about_the_whole_class(seed):
    rows = padded(seed, 2 + seed // 2)
    result = verifier.dim(given(rows, "?"), REDUCED)
    values, shown = result.values, result.witness
    assert_forces(rows, shown["littlestone"], values["littlestone"])
    for name in ("compression", "unlabeled_compression"):
        if values[name] is not None:
            assert_decodes(rows, shown[name], values[name])
    for lesson in shown["td"]["sets"]:
        sample = [(int(x), int(y)) for x, y in zip(lesson["points"], lesson["labels"], strict=True)]
        assert quantities.consistent(rows, sample) == [rows[int(lesson["hypothesis"])]]
    star = [(int(one["point"]), int(one["label"])) for one in shown["star"]["sample"]]
    for (x, _), one in zip(star, shown["star"]["sample"], strict=True):
        assert [z for z, y in star if rows[int(one["ray"])][z] != y] == [x]


def test_a_completion_fills_each_copy_alike():
    rows = [(0, 0, 1, None, 0), (0, 1, 0, None, 0), (0, None, None, None, 1), (0, 1, 0, None, 1)]
    result = verifier.dim(given(rows, "?"), "disambiguation", undefined="?")
    total = list(result.witness["disambiguation"].values())
    assert result.values["disambiguation"] == verifier.dim(total, "vc").values["vc"] == 1
    assert total[2][1:3] == ["1", "0"]


def test_a_limit_counts_only_the_points_that_are_kept():
    rows = [(*row, *[0] * 30, *row) for row in random_class(Random(0), 6, 3, 2)]
    expected = quantities.compression([row[:3] for row in rows])
    assert verifier.dim(rows, "compression").values == {"compression": expected}


@pytest.mark.parametrize("seed", range(8))
def test_a_search_rule_about_the_whole_class_is_right_on_both_sides(seed):
    """Formats 1 and 2 have such evidence."""
    square = [(0, 0, 0, 0), (0, 0, 1, 1), (0, 1, 0, 0), (0, 1, 1, 1)]
    special = {0: square, 1: [row[:3] for row in square], 2: square[:1]}
    rows = special.get(seed) or padded(seed, 2 + seed % 2)
    codes = Table.of(rows).codes
    for name, question in {"star": StarNumber, "hollow_star": HollowStarNumber}.items():
        value = ORACLES[name](rows)
        assert question(codes).by_search(value + 1).upper == value
        for size in range(1, value + 1):
            with pytest.raises(Invalid, match="larger witness"):
                question(codes).by_search(size)
    teaching, td = WorstTeaching(codes), ORACLES["td"](rows)
    everyone = teaching.everyone
    lessons = [teaching.teachable([h], everyone, td)[1] for h in everyone]
    assert teaching.by_sets([points.tolist() for points in lessons]).upper == td
    assert not td or any(teaching.teachable([h], everyone, td - 1) is None for h in everyone)


def test_a_search_rule_tries_one_copy_of_each_point(monkeypatch):
    widths = set()

    def recording(lay_out):
        def recorded(layout, codes, *others):
            widths.add(codes.shape[1])
            lay_out(layout, codes, *others)

        return recorded

    for kind in (Columns, Examples):
        monkeypatch.setattr(kind, "__init__", recording(kind.__init__))
    codes = ((np.arange(16)[:, None] >> np.arange(4)) & 1).repeat(3, axis=1)
    assert StarNumber(codes).by_search(5).upper == 4
    assert HollowStarNumber(codes).by_search(3).upper == 2
    assert WorstTeaching(codes).by_search([0], 3).lower == 4
    assert widths == {4}
