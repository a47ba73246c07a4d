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
