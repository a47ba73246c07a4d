"""A relaxation loses no class, and its refutations fit only their own questions."""

from itertools import product

import pytest
from agreement.descent import HEXAGON, WARMUTH
from oracle import find as oracle
from pysat.solvers import Solver

import verifier
from verifier.kernel.errors import Invalid, PastLimit
from verifier.provers import Job
from verifier.provers.quantities.unknown import existence, relaxing
from verifier.quantities.unknown.existence import Existence, Frame, relaxed
from verifier.quantities.unknown.formula import FREE
from verifier.quantities.unknown.needs import ENCODED, NOTHING, AtLeast, AtMost
from verifier.quantities.unknown.relaxation import Relaxation, ShortSamples
from verifier.surveys.terms import condition

GAP = "vc <= 2 and td_min >= 4"
SHORT = ["natarajan", "ds", "graph", "star", "labels", "td_min"]


def question(text, points, labels=2):
    return Existence(condition(text, None).condition, Frame(points, labels, None, False))


def refutation(asked, relaxation):
    points, labels, *_ = asked.frame
    search = relaxing.Relaxed(asked.need(labels, ENCODED), points, labels, relaxation)
    outcome = search.glance(Job())
    if not outcome.decided:
        *_, outcome = search.in_cubes(Job())
    assert outcome.decided
    return outcome.proof and search.evidence(outcome.proof)


def admitted(need, points, labels, relaxation, classes):
    """For each class, whether the formula has a model with exactly its short samples."""
    unknown = relaxed(need, points, labels, relaxation).unknown
    if [] in unknown.cnf.clauses:
        return [False] * len(classes)
    samples = [s for size in range(relaxation.width + 1) for s in unknown.samples(size)]

    def literals(rows):
        seen = {s for row in rows for s in product(*((y, FREE) for y in row))}
        return [unknown.seen(s) if s in seen else -unknown.seen(s) for s in samples]

    with Solver(name="minisat22", bootstrap_with=unknown.cnf.clauses) as solver:
        return [solver.solve(literals(rows)) for rows in classes]


@pytest.mark.parametrize("name", SHORT)
@pytest.mark.parametrize(("points", "labels", "width"), [(3, 2, 2), (3, 2, 3), (2, 3, 2)])
def test_a_short_bound_is_exact_on_classes_and_a_long_one_is_dropped(name, points, labels, width):
    measured = oracle.measured(points, labels, False)
    classes, values = [rows for rows, _ in measured], [found[name] for _, found in measured]
    shape = points, labels, Relaxation(width, True, False), classes
    for bound in range(max(values) + 1):
        is_long = bound >= width and name != "labels"
        assert admitted(AtMost(name, bound), *shape) == [is_long or v <= bound for v in values]
        assert admitted(AtLeast(name, bound + 1), *shape) == [is_long or v > bound for v in values]


@pytest.mark.parametrize(("labels", "width"), [(2, 2), (2, 3), (2, 4), (3, 2), (3, 3)])
def test_the_halves_hold_in_every_class_and_are_counted(labels, width):
    words = list(product(range(labels), repeat=5))
    classes = [words[start::step] for step in (7, 11, 29) for start in range(7)]
    relaxation = Relaxation(width, True, False)
    assert all(admitted(NOTHING, 5, labels, relaxation, classes))
    _, *clauses = reversed(relaxed(NOTHING, 5, labels, relaxation).unknown.cnf.clauses)
    assert sum(map(len, clauses)) == relaxation.literals(5, labels)


@pytest.mark.parametrize("core", [False, True])
@pytest.mark.parametrize("name", [*SHORT, "rtd", "degeneracy", "hypotheses"])
def test_a_class_or_its_core_meets_the_shortened_need(name, core):
    measured = oracle.measured(3, 2, False)
    for rows, values in measured:
        parts = [of for part, of in measured if set(part) <= set(rows)]
        kept = [of for of in parts if of["td_min"] == values["rtd"]] if core else [values]
        for bound in AtMost(name, values[name]), AtLeast(name, values[name]):
            short = Relaxation(3, False, core).need(bound)
            if isinstance(short, AtMost):
                assert all(of[short.name] <= short.bound for of in kept)
            elif isinstance(short, AtLeast):
                assert all(of[short.name] >= short.bound for of in kept)


@pytest.mark.parametrize(
    ("text", "fewest", "labels", "relaxation", "rows"),
    [
        ("vc <= 2 and td_min >= 3", 5, 2, Relaxation(4, False, False), WARMUTH),
        ("vc <= 2 and rtd >= 3", 5, 2, Relaxation(4, True, True), WARMUTH),
        ("vc <= 1 and star >= 3 and td_min >= 1", 3, 2, Relaxation(3, True, False), None),
        ("natarajan <= 1 and td_min >= 2", 2, 3, Relaxation(2, True, False), HEXAGON),
    ],
)
def test_refutations_stop_at_the_least_class(text, fewest, labels, relaxation, rows):
    if rows:
        assert len(rows[0]) == fewest and oracle.truth(text, oracle.values(rows))
    for points in (fewest, fewest + 1):
        assert refutation(question(text, points, labels), relaxation) is None
    if fewest > relaxation.width:
        fewer = question(text, fewest - 1, labels)
        assert fewer.check(refutation(fewer, relaxation)).truth is False


def test_a_refutation_fits_only_its_own_question_and_fields():
    asked = question("vc <= 1 and rtd >= 2", 4)
    evidence = refutation(asked, Relaxation(2, True, True))
    assert asked.check(evidence).truth is False
    for other in [
        question("vc <= 2 and rtd >= 2", 4),
        question("vc <= 1 and rtd >= 1", 4),
        question("vc <= 1 or rtd >= 2", 4),
        question("vc <= 1 and rtd >= 2", 5),
        question("natarajan <= 1 and rtd >= 2", 4, 3),
        question("natarajan <= 1 and rtd >= 2", 4, None),
    ]:
        with pytest.raises(Invalid):
            other.check(evidence)
    changes = {"width": [-1, 1, 3, 5, "2"], "halves": [False, 1], "core": [False, None]}
    for name, values in (changes | {"encoded": [[], ["vc"]]}).items():
        for value in values:
            with pytest.raises(Invalid):
                asked.check(evidence | {name: value})
    evidence["refutation"]["breaking"]["samples"].insert(0, (0, 1, 0, FREE))
    with pytest.raises(Invalid, match="wider than"):
        asked.check(evidence)


def test_too_wide_a_relaxation_is_refused_before_it_is_built():
    with pytest.raises(PastLimit):
        relaxed(NOTHING, 64, 2, Relaxation(32, True, False))


def test_more_points_than_the_words_allow(certified):
    assert certified(verifier.find("vc <= 1 and rtd >= 2", 16, jobs=1)).verdict == "refuted"


def test_a_model_of_a_relaxation_is_neither_a_find_nor_the_end(monkeypatch, certified):
    weak = Relaxation(2, False, False)
    monkeypatch.setattr(relaxing, "ladder", lambda *unused: [weak])
    assert refutation(question(GAP, 5), weak) is None
    assert certified(verifier.find(GAP, 5, jobs=1)).verdict == "refuted"


def test_a_relaxation_in_cubes_resumes(monkeypatch, certified, tmp_path):
    monkeypatch.setattr(relaxing, "_GLANCE", 1)
    monkeypatch.setattr(relaxing, "_FIRST_LEAVES", 4)
    monkeypatch.setattr(relaxing, "_LATER_LEAVES", 2)
    monkeypatch.setattr(relaxing, "_WORK", 2_000_000)  # so that some cubes are split again
    monkeypatch.setattr(relaxing, "_RETRY", 2)
    monkeypatch.setattr(existence, "_RELAXED_WORK", 10**18)
    for is_resumed in (False, True):
        result = certified(verifier.find(GAP, 7, jobs=1, out=tmp_path / "out"))
        (entry,) = result.run.evidence
        assert result.verdict == "refuted" and bool(result.run.resumed_parts) == is_resumed
        assert entry.evidence["by"] == "relaxation"
        assert len(entry.evidence["refutation"]["proof"]["parts"]) > 3  # of the first round


def test_the_finders_get_turns_during_a_relaxation(monkeypatch, certified):
    monkeypatch.setattr(relaxing, "_GLANCE", 1)
    monkeypatch.setattr(existence, "_RELAXED_WORK", 0)
    monkeypatch.setattr(existence.Attempt, "_model", lambda *unused: None)
    monkeypatch.setattr(existence.Attempt, "_walked", lambda *unused: frozenset([(0,) * 7]))
    assert "is no find" in str(certified(verifier.find(GAP, 7, jobs=1)))


def test_the_later_turns_of_the_finders_resume(monkeypatch, tmp_path):
    monkeypatch.setattr(existence, "_WORK", 2)
    for is_resumed in (False, True):
        result = verifier.find("labels > 40", 2, out=tmp_path, jobs=1)
        assert bool(result.run.resumed_parts) == is_resumed


@pytest.mark.parametrize("width", [1, 4])
def test_a_width_is_from_two_to_the_number_of_points(width):
    with pytest.raises(Invalid, match="the width"):
        ShortSamples(3, 2, Relaxation(width, False, False))


def test_a_relaxation_has_no_literal_for_a_wider_sample():
    unknown = ShortSamples(3, 2, Relaxation(2, False, False))
    assert unknown.seen((0, 1, FREE))
    with pytest.raises(Invalid, match="wider"):
        unknown.seen((0, 1, 0))
