"""What the bounds do not decide never gives a verdict."""

import operator
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import verifier
from verifier import BadInput, Interval, provers
from verifier.own.values import Bounded, Exact, Open

RELATIONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
GRID = [Fraction(k, 2) for k in range(-12, 13)]  # its ends stand for a side with no bound


def inside(lower, upper):
    return [x for x in GRID if Interval(x, x).within(Interval(lower, upper))]


def test_comparisons_agree_with_trying_every_value():
    random, ends = Random(0), [None, -1, 0, 1, 2]
    bounds = [(a, b) for a, b in product(ends, ends) if None in (a, b) or a <= b]
    forms = [lambda x: x, lambda x: 1 - x, lambda x: -2 * x + 1, lambda x: (x + 1) / 2]
    for _ in range(300):
        left, right, form = random.choice(bounds), random.choice(bounds), random.choice(forms)
        relation = random.choice(RELATIONS)
        truths = {relation(form(x), y) for x in inside(*left) for y in inside(*right)}
        other = right[0] if Interval(*right).exact else Bounded(Interval(*right), None)
        found = relation(form(Bounded(Interval(*left), None)), other)
        if len(truths) == 2:
            assert isinstance(found, Open)
        elif None not in (*left, *right):
            assert found is truths.pop()
        else:
            assert isinstance(found, Open) or found is truths.pop()


def test_what_is_computed_from_a_fraction_is_right_and_meets_no_float():
    third, others = Fraction(1, 3), (2, Fraction(2, 7), Exact(5, 4))
    operations = (operator.add, operator.sub, operator.mul, operator.truediv, operator.mod)
    found = [(Bounded(Interval(third, 1), None).lower, third), (-Exact(third), -third)]
    for operation, other in product(operations, others):
        found.append((operation(Exact(third), other), operation(third, Fraction(other))))
        found.append((operation(other, Exact(third)), operation(Fraction(other), third)))
    for value, expected in found:
        assert value == expected and hash(value) == hash(expected)
        for operation in (*RELATIONS, *operations):
            with pytest.raises(BadInput, match="float"):
                operation(0.5, value)


@pytest.fixture
def giving_up(monkeypatch):
    """Provers give only lower bounds, and find nothing."""
    attempts = provers.attempts

    def lower_bounds(question, job):
        for evidence in attempts(question, job):
            if question.check(evidence).upper is not None:
                return
            yield evidence

    monkeypatch.setattr(provers, "attempts", lower_bounds)


OPEN = 'x = run.dim("singletons:points=8", "littlestone")["littlestone"]\n'  # 1, of 1 to 3
UNFOUND = "v = run.pseudocube(dim=2, labels=3, natarajan=1)\n"
CAUGHT = "try:\n    bool(x == 1)\nexcept{}:\n    pass\n"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (OPEN + 'run.asserts("a", x >= 1)\nrun.report(x=x, more=x + 1)', "holds"),
        (OPEN + 'run.asserts("a", x == 0)', "refuted"),
        (OPEN + 'run.asserts("a", (x == 1) | (x > 0))', "holds"),
        (OPEN + 'run.asserts("a", (x < 0) & (x == 1))', "refuted"),
        (OPEN + 'run.asserts("a", x == 1)\nrun.asserts("b", False)', "refuted"),
        (OPEN + 'run.asserts("a", x == 1)', "undecided"),
        (OPEN + 'run.asserts("a", x != 1)', "undecided"),
        (OPEN + 'run.asserts("a", not x == 1)', "undecided"),
        (OPEN + 'run.asserts("a", (x == 1) != True)', "undecided"),
        (OPEN + 'run.asserts("a", x not in {1})', "undecided"),
        (OPEN + 'run.asserts("a", (x == 1) is not False)', "undecided"),
        (OPEN + 'run.asserts("a", [x] != [1])', "undecided"),
        (OPEN + 'run.asserts("a", len(range(x)) > 0)', "undecided"),
        (OPEN + 'run.asserts("a", run.search("hexagon", n=x)["any"] >= 0)', "undecided"),
        (OPEN + 'run.asserts("a", True)\nif x == 1:\n    run.asserts("b", False)', "undecided"),
        (OPEN + CAUGHT.format(" Exception") + 'run.asserts("a", True)', "undecided"),
        (OPEN + CAUGHT.format("") + 'run.asserts("a", False)', "undecided"),
        (OPEN + 'run.asserts("a", True)\n' + CAUGHT.format(""), "undecided"),
        (OPEN + CAUGHT.format("") + "unassigned", "undecided"),
        (UNFOUND + 'run.asserts("a", v.holds)', "undecided"),
        (UNFOUND + 'run.asserts("a", not v.holds)', "undecided"),
        (UNFOUND + 'run.asserts("a", v["table"] is None)', "undecided"),
        (UNFOUND + 'run.asserts("a", "absent" not in v)', "undecided"),
    ],
)
def test_open_values(claim_of, giving_up, tmp_path, body, verdict):
    path, cert = claim_of(body), tmp_path / "c.json"
    assert verifier.verify("mine", claims=path, jobs=1, cert=cert).verdict == verdict
    assert verifier.check(cert, claims=path).verdict == verdict


def test_the_line_that_needed_an_open_value_is_named(claim_of, giving_up):
    result = verifier.verify("mine", claims=claim_of(OPEN + "if x == 1:\n    pass"), jobs=1)
    assert "line 7" in result.notes[0]


@pytest.mark.parametrize(
    "body",
    [
        'run.dim("hexagon")\nwhile True:\n    pass',
        'try:\n    while True:\n        pass\nexcept:\n    run.asserts("a", True)',
        'run.asserts("a", True)\ntry:\n    while True:\n        pass\nexcept:\n    pass',
        'run.asserts("a", run.census(5, 2, compute="vc")["classes"] < 10**6)',
    ],
)
def test_a_time_limit_stops_a_claim_wherever_it_is(command, claim_of, body):
    outcome = command("mine", "--claims", claim_of(body), "--timeout", 0.2, "--jobs", 1)
    assert outcome.code == 3 and "time limit" in outcome.out
