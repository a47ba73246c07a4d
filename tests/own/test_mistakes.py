"""A mistake in a file of claims is bad input, and its message has the line."""

import pytest

GOOD = '@claim("mine", n=whole(1, 3, default=1))\ndef mine(run, n):\n    """So."""\n    pass\n'
THIRD = 'run.search("cube:points=3", "any", m=0, pairs="uniform", randomized=True)["any"]'


def refused(command, path, line, words):
    outcome = command("mine", "--claims", path, "--jobs", 1)
    assert (outcome.code, outcome.out) == (2, "")
    assert "mine.py" in outcome.err and f"line {line}" in outcome.err and words in outcome.err


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("pass", 3, "asserts nothing"),
        ("return 1 == 2", 3, "asserts nothing"),
        ('yield run.asserts("a", True)', 3, "asserts nothing"),
        ('run.asserts("a", True)\nreturn 1 == 2', 3, "returns a comparison"),
        ('run.asserts("a", run.dim("hexagon", "ds") == 2)', 6, "as in values['ds']"),
        ('run.asserts("a", run.dim("hexagon", "ds") != 2)', 6, "as in values['ds']"),
        ('run.asserts("a", 2 <= run.dim("hexagon", "ds"))', 6, "as in values['ds']"),
        ("1 / 0", 6, "ZeroDivisionError"),
        ("assert 1 == 2", 6, "AssertionError"),
        ("raise SystemExit(0)", 6, "SystemExit"),
        ("raise BaseException", 6, "BaseException"),
        ("x = (", 6, "SyntaxError"),
        ('run.asserts("a", 1)', 6, "True or False"),
        ('run.asserts("a", None)', 6, "True or False"),
        ('run.asserts("a", [False])', 6, "True or False"),
        ('run.asserts(True, "a")', 6, "must be a text"),
        ('run.asserts("a", True, id="a")\nrun.asserts("b", True, id="a")', 7, "two statements"),
        ('run.asserts("a", bool(run.pseudocube("hexagon", dim=3)))', 6, ".holds"),
        ('run.dim("hexagon").holds', 6, "asks no question"),
        ('run.dim("hexagon")["rtd"]', 6, "no value 'rtd'"),
        ('run.dims("hexagon")', 6, "Did you mean dim"),
        ("run.dim()", 6, "TypeError"),
        ('run.dim("hexagn")', 6, "Did you mean hexagon"),
        ('run.dim("hexagon", knd="vc")', 6, "no parameter knd"),
        ('run.search("hexagon")', 6, "--n"),
        ('run.dim("hexagon", timeout=1)', 6, "whole command"),
        ('run.table("cube:points=1..2", "vc", out="t.csv")', 6, "whole command"),
        ('import verifier\nverifier.dim("hexagon")', 7, "run.dim"),
        (f'run.asserts("a", {THIRD} > 1 / 3)', 6, "float"),
        (f'run.asserts("a", 2 * {THIRD} > 2 / 3)', 6, "float"),
        (f'run.asserts("a", abs(1 - {THIRD}) ** 2 != 4 / 9)', 6, "float"),
        (f'run.asserts("a", {THIRD} - 0.3 > 0)', 6, "float"),
        (f'run.asserts("a", {THIRD} ** Fraction(1, 2) > 0)', 6, "float"),
        ('try:\n    run.asserts("a", 0)\nexcept:\n    run.asserts("b", True)', 7, "True or False"),
        ('run.asserts("a", True)\nreturn 1 == 1, 1 == 2', 3, "returns a comparison"),
        ('run.theorem("3.3", lean=True)', 6, "whole command"),
        ('run.report(**{"$beside": [1]})', 6, "own use"),
        ('run.report(x={"$beside": [1]})', 6, "own use"),
        ("run.report(x=[0.5])", 6, "float"),
        ("run.report(x=object())", 6, "a value is"),
        ('run.report(x={"lower": 1, "upper": 2})', 6, "own use"),
        ('run.verify("mine")', 6, "itself"),
    ],
)
def test_in_a_claim(command, claim_of, body, line, words):
    refused(command, claim_of(body), line, words)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        *(
            (GOOD.replace('"mine"', f'"{id}"'), 3, "taken")
            for id in ("lemma4-mixing", "Lemma4-Mixing", "dim", "check", "vc", "hard", "A.3")
        ),
        (GOOD + GOOD, 7, "taken"),
        (GOOD.replace('"mine"', '"../mine"'), 3, "letters and digits"),
        (GOOD.replace('("mine", n=whole(1, 3, default=1))', ""), 3, "needs an id"),
        (GOOD.replace('"""So."""', ""), 3, "docstring"),
        (GOOD.replace("run, n", "run"), 3, "must take (run, n)"),
        (GOOD.replace("default=1", "default=4"), 3, "from 1 to 3"),
        (GOOD.replace("whole(1, 3, default=1)", "3"), 3, "kind of n"),
        (GOOD.replace("n=", "jobs=").replace(", n)", ", jobs)"), 3, "cannot be called jobs"),
        (GOOD.replace("n=", 'expected="true", n='), 3, "expected must be"),
        (GOOD.replace("n=", "paper=3, n="), 3, "malformed"),
        (GOOD + 'import verifier\nverifier.dim("hexagon")', 8, "run.dim"),
        (GOOD + 'Theorem("Lemma", "4.2", "a", [Step("b", mine)], "c")', 7, "taken"),
        (GOOD + 'Theorem("Lemma", "1", "a", [Step("b", "mien")], "c")', 7, "Did you mean mine"),
        (GOOD + 'Theorem("Lemma", "1", "a", ["b"], "c")', 7, "list of Step"),
        (GOOD + 'Theorem("Lemma", "1", "a", [Step("b", mine, sizes={"n": 2})], "c")', 7, "sizes"),
        (
            GOOD + 'Theorem("Lemma", "1", "a", [Step("b", mine, sizes=[{"n": 4}])], "c")',
            7,
            "1 to 3",
        ),
        (GOOD + 'Theorem("Lemma", "1", "a", [Step("b", mine, reads=["N"])], "c")', 7, "'N'"),
        (GOOD + "ladder(mine, n=[1, 4])", 7, "from 1 to 3"),
        (GOOD + "ladder(mine, n=[])", 7, "empty"),
        (GOOD + 'ladder(mine, "census-n2")', 7, "taken"),
    ],
)
def test_in_a_declaration(command, file_of, text, line, words):
    refused(command, file_of(text), line, words)


def test_a_parameter_is_not_compared_with_a_float(command, file_of):
    text = GOOD.replace("whole(1, 3, default=1)", 'between(0, 1, default="1/3")')
    refused(command, file_of(text.replace("pass", 'run.asserts("a", n > 1 / 3)')), 6, "float")


def test_steps_and_sizes_from_generators_are_all_run(command, file_of):
    text = GOOD.replace("pass", 'run.asserts("a", n < 3)')
    text += 'steps = [Step("a", mine), Step("b", mine, sizes=({"n": n} for n in (2, 3)))]\n'
    for steps in ("steps", "iter(steps)"):
        path = file_of(f'{text}Theorem("Lemma", "1", "a", {steps}, "c")')
        outcome = command("theorem", 1, "--claims", path, "--jobs", 1, "--json")
        assert outcome.json["verdict"] == "refuted"


def test_a_file_that_is_absent_or_has_no_claim(command, file_of, tmp_path):
    for path, words in ((tmp_path / "absent.py", "absent.py"), (file_of(""), "declares no claim")):
        outcome = command("list", "--claims", path)
        assert outcome.code == 2 and words in outcome.err


def test_in_a_worker(command, file_of):
    path = file_of(GOOD + 'Theorem("Lemma", "1", "a", [Step("b", mine)], "c")')
    outcome = command("theorem", 1, "--claims", path)
    assert outcome.code == 2 and "line 3: mine asserts nothing" in outcome.err


def test_what_a_claim_prints_stays_out_of_the_result(command, claim_of):
    path = claim_of('print("hello")\nrun.asserts("a", True)')
    assert command("mine", "--claims", path, "--json").json["verdict"] == "holds"


def test_a_range_points_to_the_ladder(command, file_of):
    outcome = command("mine", "--claims", file_of(GOOD), "--n", "1..3")
    assert outcome.code == 2 and "`verify nightly --claims FILE.py --only mine " in outcome.err
