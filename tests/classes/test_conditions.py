"""Conditions: their forms, and their logic where a value is undefined or only bounded."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

import verifier
from verifier import BadInput, Interval
from verifier.classes.conjecture import Conjecture
from verifier.classes.logic import Term, Truth

TRUE, FALSE, UNDEFINED, OPEN = Truth


def truth(text, **values):
    parsed = Conjecture(text, list(values), flags=["flag"])
    return parsed.truth({Term(name): value for name, value in values.items()})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a < b <= 3 != a", TRUE),
        ("a < b < 3", FALSE),
        ("a / b == 2/3 and 0.1 + 0.2 == 0.3", TRUE),
        ("not a == 2 or b // a == b % a", TRUE),
        ("not (a == 2 or b == 0)", FALSE),
        ("1 + a ^ b * 2 == 17", TRUE),
        ("a ** -1 ≤ min(a, b, 1/2) − max(-a, 0)", TRUE),
        ("a / (b - 3) > 0", UNDEFINED),
        ("a / (b - 3) > 0 or b == 3", TRUE),
        ("none > 0 and a == 3", FALSE),
        ("none > 0 and a == 2", UNDEFINED),
        ("not none > 0", UNDEFINED),
        ("a == 3 implies none > 0", TRUE),
        ("a == 2 implies (b == 2 or b == 4)", FALSE),
        ("a == 2 or a == 9 implies b == 9", FALSE),
        ("a == 9 implies a == 2 implies a == 9", TRUE),
        ("(a == 2)implies(b == 9)", FALSE),
        ("not implies(a == 2, b == 9) and implies(a == 9, b == 9)", TRUE),
        ("floor(b / a) == 1 and ceil(b / a) == 2 and ceil(-b / a) == -1", TRUE),
        ("binomial(b + 2, a) == 10 and binomial(a, b) == binomial(a, -1) == 0", TRUE),
        ("binomial(a / b, 1) == 0", UNDEFINED),
        ("log2(a) == 1 and log2(1/8) == -b and 1.5849 < log2(b) < 1.585", TRUE),
        ("floor(log2(2^60 - 1)) == 59 and ceil(log2(2^60 + 1)) == 61", TRUE),
        ("binomial(0, 0) == binomial(a, 0) == binomial(a, a) == 1", TRUE),
        ("log2(1) == 0", TRUE),
        ("log2(wide - 2) < 9", OPEN),
        ("log2(a - a) < 0", UNDEFINED),
        ("2 * log2(b) == log2(9)", OPEN),
        ("flag and not flag == 0", TRUE),
        ("wide >= 2 and wide / 2 < 3", TRUE),
        ("wide == 3", OPEN),
        ("wide == 3 and none > 0", OPEN),
        ("1 / (wide - 3) < 9", OPEN),
    ],
)
def test_conditions_are_exact(text, expected):
    assert truth(text, a=2, b=Fraction(3), none=None, flag=1, wide=Interval(2, 4)) is expected


def test_a_power_may_have_just_so_many_bits():
    assert truth("2 ** 5000 > 0") is TRUE
    with pytest.raises(BadInput, match="bits"):
        truth("2 ** 5001 > 0")


def expression(random, depth):
    if not depth:
        return random.choice(["a", "b", "1", "2", "-3"])
    left, right = expression(random, depth - 1), expression(random, random.randrange(depth))
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} // {})", "({} % {})"]
    forms += ["min({}, {})", "max({}, {})", "floor({} / 2)", "ceil({} / 3)"]
    return random.choice(forms).format(left, right)


@pytest.mark.parametrize("seed", range(4))
def test_what_bounds_decide_holds_for_every_value_within_them(seed):
    random, decided = Random(seed), 0
    for _ in range(60):
        sign = random.choice(["<", "<=", "==", "!=", ">=", ">"])
        text = f"{expression(random, 2)} {sign} {expression(random, 1)}"
        lows = [random.randrange(-3, 4) for _ in "ab"]
        ranges = [range(low, low + random.randrange(1, 4)) for low in lows]
        bounded = truth(
            text, **{k: Interval(r[0], r[-1]) for k, r in zip("ab", ranges, strict=True)}
        )
        if bounded is not OPEN:
            decided += 1
            assert {truth(text, a=a, b=b) for a, b in product(*ranges)} == {bounded}, text
    assert decided > 15


@pytest.mark.parametrize(
    "text",
    [
        *("", "ds", "ds = 1", "ds == True", "ds == 'a'", "ds in (1, 2)", "ds is 1", "dss == 1"),
        *("ds == 1 and 2", "(ds < 1) + 1 == 2", "ds.real == 1", "ds == 1 # and ds == 2"),
        *("ds == 1j", "0 < ds is 1", "ds == 1 if ds == 2 else ds == 3", "implies ds == 1"),
        *("print(1) == 1", "min(ds) == 1", "9**9**9 > ds", "2 ** 0.5 > ds", "ds == 1\0", "-" * 490),
        *("ds == " + "1+" * 300 + "1", "(" * 240 + "ds" + ")" * 240, "hard == 1", "1 / 0 > ds"),
        *("1e4000 > 0", "binomial(10^9, 10^8) > 0", "log2(1, 2) > 0", "ds(k=2) > 0"),
        *("any(3) > 0", "any(n=0) > 0", "any(n=1, m=1) > 0", "any(n=ds) > 0", "points(n=1) > 0"),
        *("any(**ds) > 0", "d_od(regularizer=1) > 0", "any(n=1, distinct=2) > 0"),
    ],
)
def test_bad_conditions(text):
    with pytest.raises(BadInput):
        verifier.hunt(text, points=1, hypotheses=1)


def test_a_false_half_refutes_a_conjecture_whose_other_half_is_undefined(certified):
    result = certified(verifier.hunt("ds == natarajan and vc >= 0", points=2, hypotheses=6))
    assert (result.verdict, result.values["hypotheses"], result.values["vc"]) == (
        "refuted",
        6,
        None,
    )


def test_every_headline_counts_the_skipped_classes(command, tmp_path):
    words = ["hunt", "vc == ds", "--points", 2, "--hypotheses", 3, "--cert", tmp_path / "c.json"]
    outcome = command(*words)
    values = verifier.check(tmp_path / "c.json").values
    counted = f"holds, with {values['skipped']} of {values['classes']} classes skipped"
    assert values["skipped"] and counted in outcome.out.splitlines()[0]
    assert counted in command("check", tmp_path).out
    command("report", tmp_path, "--out", tmp_path / "r.md")
    assert counted in (tmp_path / "r.md").read_text()


def test_a_conjecture_that_is_defined_nowhere_does_not_hold():
    with pytest.raises(BadInput, match="undefined on all"):
        verifier.hunt("ds >= 0 and any >= 0", points=2, hypotheses=3, n=3, distinct=True)


def test_a_quantity_takes_arguments(certified):
    text = "hard(n=2, distinct=True) == any(n=2, distinct=True) and any(m=1) <= 1 and any >= 0"
    result = certified(verifier.hunt(text, class_="hexagon", n=1))
    assert result.verdict == "refuted"
    assert result.values["hard(distinct=True, n=2)"] == 2
    assert result.values["any"] == verifier.search("hexagon", "any", n=1).values["any"]
    assert certified(verifier.hunt("any(n=3) <= 3 * any(n=1)", 2, 4)).verdict == "holds"


def test_envelopes_and_randomised_learners_in_a_condition(certified):
    table, model = ["000", "012", "111", "120", "222"], {"n": 2, "distinct": True}
    text = "envelope == ds or any(randomized=True) > any"
    values = certified(verifier.hunt(text, class_=[*map(list, table)], **model)).values
    assert (values["envelope"], values["ds"]) == (2, 1)
    found = certified(verifier.hunt("any(randomized=True) == any", 1, 2, n=1, jobs=1)).values
    assert (found["any(randomized=True)"], found["any"]) == (Fraction(1, 2), 1)
