"""The formulas over an unknown class, on both sides of every boundary."""

from functools import cache
from hashlib import sha256
from random import Random

import numpy as np
import pytest
from agreement.find import EXACT, refutations
from oracle import find as oracle
from pysat.solvers import Solver

import verifier
from verifier.quantities.unknown import encodings, needs
from verifier.quantities.unknown.existence import Descent, Existence, Formula, Frame
from verifier.quantities.unknown.formula import Unknown, rotation
from verifier.quantities.unknown.needs import ENCODED, AtLeast, AtMost
from verifier.quantities.unknown.regions import Region
from verifier.surveys.terms import condition


def admitted(need, points, labels, cyclic, classes):
    """For each class, whether the formula has a model with exactly its members."""
    unknown = Formula(need, Unknown(points, labels, [rotation(points, labels)] * cyclic)).unknown
    if [] in unknown.cnf.clauses:
        return [False] * len(classes)
    with Solver(name="minisat22", bootstrap_with=unknown.cnf.clauses) as solver:
        return [
            solver.solve([v if word in rows else -v for word, v in unknown.members.items()])
            for rows in classes
        ]


@cache
def sampled():
    """Classes with three points and three labels, of which there are too many to list."""
    random, words = Random(0), [(a, b, c) for a in range(3) for b in range(3) for c in range(3)]
    classes = [random.sample(words, random.randint(1, 8)) for _ in range(25)]
    return [(rows, oracle.values(rows)) for rows in classes]


@pytest.mark.parametrize("name", [name for name in EXACT if name != "vc"])
@pytest.mark.parametrize("frame", [(3, 2, False), (2, 3, False), (4, 2, True), (3, 3, False)])
def test_a_bound_admits_exactly_the_classes_that_meet_it(name, frame):
    measured = sampled() if frame == (3, 3, False) else oracle.measured(*frame)
    classes, values = [rows for rows, _ in measured], [found[name] for _, found in measured]
    for bound in range(max(values) + 1):
        assert admitted(AtMost(name, bound), *frame, classes) == [v <= bound for v in values]
        assert admitted(AtLeast(name, bound + 1), *frame, classes) == [v > bound for v in values]


@pytest.mark.parametrize("name", ["ds", "rtd", "degeneracy"])
def test_a_peeling_too_long_to_order_is_only_weakened(name, monkeypatch):
    monkeypatch.setattr(encodings, "MAX_ORDERED", 0)
    measured = oracle.measured(2, 3, False)
    for bound in (0, 1):
        passes = admitted(AtMost(name, bound), 2, 3, False, [rows for rows, _ in measured])
        assert not all(passes)
        assert all(ok for ok, (_, of) in zip(passes, measured, strict=True) if of[name] <= bound)


def test_every_encoding_is_tested():
    assert set(ENCODED) == {*EXACT, "nctd"}
    assert needs.encoding("nctd")[:2] == (needs.encoding("rtd").at_least, None)


@pytest.mark.parametrize(
    ("points", "labels", "ceiling"),
    [(4, 2, "vc"), (4, 2, "hypotheses"), (4, 2, "star"), (2, 3, "natarajan"), (2, 3, "ds")],
)
def test_refutations_with_symmetries_broken_stop_where_the_census_does(points, labels, ceiling):
    compute = f"{ceiling},td_min"
    rows = verifier.census(points, labels, compute=compute, jobs=1).values["distribution"]
    for floor in range(1, points + 1):
        least = min(row[ceiling] for row in rows if row["td_min"] >= floor)
        for bound in (least - 1, least):
            text = f"{ceiling} <= {bound} and td_min >= {floor}"
            refuted = list(refutations(text, Frame(points, labels, None, False)))
            assert refuted == [bound < least] * 2, text


@pytest.mark.parametrize(("points", "refuted"), [(4, True), (5, False), (6, False)])
def test_warmuths_class_is_not_lost(points, refuted):
    frame = Frame(points, 2, None, False)
    assert list(refutations("vc <= 2 and rtd >= 3", frame)) == [refuted] * 2


def test_a_descent_keeps_only_the_ceilings_that_outlast_a_point():
    text = "td_min >= 2 and degeneracy <= 0 and rtd <= 2 and vc == 2 and hypotheses < 9"
    need = Existence(condition(text, None).condition, Frame(4, 2, None, False)).need(2, ENCODED)
    assert {ceiling.name for ceiling in Descent.of(need, 2).ceilings} == {
        "labels",
        "vc",
        "hypotheses",
    }


def test_saved_proofs_keep_their_clauses():
    """A stored proof cites clauses by number. A better encoding must be a new rule."""
    text = " or ".join(f"{name} == 2" for name in [*EXACT, "nctd"])
    formulas = []
    for frame in [Frame(3, 3, 9, False), Frame(7, 2, None, True)]:
        question = Existence(condition(text, None).condition, frame)
        formulas.append(question.formula(question.need(frame.labels, ENCODED), frame.labels))
    formulas.append(Descent(2, (AtMost("ds", 1),), 3).formula(3))
    same = [[0, 1, 2]] * 3
    formulas[0].break_symmetries([[[1, 0, 2], same]], [[0, 1, -1], [2, -1, -1], [0, 1, 2]], 2)
    clauses = repr([formula.unknown.cnf.clauses for formula in formulas])
    assert sha256(clauses.encode()).hexdigest()[:16] == "1f36faf5b474ce2c"


@pytest.mark.parametrize("shape", [(7,), (4, 5), (3, 3, 4)])
def test_the_boxes_of_a_need_cover_just_the_possible_values(shape):
    for seed in range(20):
        possible = np.random.default_rng(seed).random(shape) < 0.6
        covered = np.zeros(shape, bool)
        for box in needs._boxes(possible):
            covered[tuple(box)] = True
        assert (covered == possible).all()


@pytest.mark.parametrize(
    ("name", "points", "labels", "is_ordered", "digest"),
    [
        ("ds", 2, 8, True, "aaa16d15d0a81b96"),
        ("ds", 2, 9, False, "3aafbf9f9dfacef2"),
        ("rtd", 6, 2, True, "f37a0bd55edbf640"),
        ("rtd", 4, 3, False, "7d061a978e66bd64"),
    ],
)
def test_the_clauses_at_the_longest_order_and_past_it(name, points, labels, is_ordered, digest):
    assert (labels**points == encodings.MAX_ORDERED) == is_ordered
    cnf = Formula(AtMost(name, 1), Unknown(points, labels)).unknown.cnf
    assert any("before" in str(variable) for variable in cnf.variables) == is_ordered
    assert sha256(repr(cnf.clauses).encode()).hexdigest()[:16] == digest


def need_of(text, points=3, labels=3):
    return needs.Reading(points, labels, ENCODED).need(condition(text, None).condition)


def test_a_need_has_just_the_bounds_that_say_something():
    assert need_of("ds >= 2") == AtLeast("ds", 2)
    assert need_of("nctd <= 1") == needs.NOTHING
    assert need_of("vc < 0 * ds + 9") == needs.TWO_LABELS
    assert not list(needs.clauses(AtMost("rtd", 3), Unknown(3, 2)))


def test_the_most_values_on_which_a_comparison_is_tried(monkeypatch):
    monkeypatch.setattr(needs, "MAX_CELLS", 4)
    assert need_of("ds >= 2", points=3) == AtLeast("ds", 2)
    assert need_of("ds >= 2", points=4) == needs.NOTHING


@pytest.mark.parametrize(
    ("text", "is_binary"),
    [("vc > 1 or ample", True), ("vc > 1 or ds > 1", False), ("vc > 1 and ds > 1", True)],
)
def test_a_condition_that_only_binary_classes_meet(text, is_binary):
    assert needs.needs_two_labels(condition(text, None).condition, 3) == is_binary


def test_two_labels_are_one_region():
    assert [region.is_binary for region in Region.covering(3, 2, None)] == [True]


def test_a_descent_takes_the_highest_floor():
    assert Descent.of(need_of("td_min >= 1 and rtd >= 2"), 3).teaching == 2


def test_a_sample_of_the_breaking_has_only_the_formulas_labels():
    formula = Formula(needs.NOTHING, Unknown(2, 2))
    with pytest.raises(verifier.Invalid):
        formula.break_symmetries([], [[0, 2]], 1)


def test_a_cyclic_class_may_be_rotated_and_reflected():
    formula = Formula(needs.NOTHING, Unknown(5, 2, [rotation(5, 2)]))
    same = [[0, 1]] * 5
    formula.break_symmetries([[[1, 2, 3, 4, 0], same], [[4, 3, 2, 1, 0], same]], [[0] * 5], 1)
    with pytest.raises(verifier.Invalid, match="breaks the symmetry"):
        formula.break_symmetries([[[1, 0, 2, 3, 4], same]], [[0] * 5], 1)
