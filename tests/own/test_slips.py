"""A false claim in careless Python never holds, and a true one in sound Python still does."""

import subprocess
import sys

import pytest

import verifier
from verifier import BadInput
from verifier.driver import worker

START = """import contextlib, math, numpy as np
v = run.dim("hexagon", "ds"); d = v["ds"]
run.asserts("it is 2", d == 2)
"""  # what follows starts at line 9
FALSE_HUNT = 'run.hunt("ds <= 0", points=2, hypotheses=3)'
SIZED = '@claim("mine", n=whole(1, 3, default=1))\ndef mine(run, n, seen=[]):\n    """So."""\n'


def caught(body, kind="Exception"):
    return f"try:\n    {body}\nexcept {kind}:\n    pass"


@pytest.mark.parametrize(
    ("truth", "words"),
    [
        ("d / 6 < Fraction(1, 3)", "float"),
        ("(d**0.5) ** 2 > 2", "float"),
        ("math.log(d**29, 2) > 29", "float"),
        ("math.ceil(math.log(d**29, 2)) == 30", "float"),
        ("Fraction(0.1) > Fraction(1, 10)", "float"),
        ("(np.sqrt([d]) * np.sqrt([d]) > 2).all()", "floats"),
        ('run.hunt(f"1/3 > {1 / 3}", points=1, hypotheses=1).holds', "float"),
        ("np.all(d == k for k in (1, 2))", "generator"),
        ("np.any({1: d == 1}.values())", "dict_values"),
        ("all({1: d == 1})", "dict"),
        ("all([d == k] for k in (1, 2))", "a list is true"),
        ("d ^ 2 < 1", "not a power"),
        ("d >= 1 & d <= 1", "bind before"),
        ("(d > 0) & d <= 1", "bind before"),
        ("d != 1 != 2", "does not compare"),
        ('v.get("dss", 0) < 1', "no value 'dss'"),
        ('run.table("hexagon", "ds")["rows"][0].get("DS") != 2', "'DS'"),
        ("2 not in v", "by name"),
    ],
)
def test_in_a_truth(claim_of, truth, words):
    with pytest.raises(BadInput, match=f"line 9.*{words}"):
        verifier.verify("mine", claims=claim_of(f'{START}run.asserts("a", {truth})'), jobs=1)


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("d == 1", 9, "drops a comparison"),
        ('assert (d == 1, "so")', 9, "always true"),
        ("run.asserts = d == 1", 9, "is a function"),
        ('return {"a": np.array([d]) == 1}', 3, "returns a comparison"),
        (FALSE_HUNT, 9, "does not hold"),
        (f"{FALSE_HUNT}.holds", 9, "drops a comparison"),
        ('map(lambda k: run.asserts("a", d == k), [1])', 9, "never run"),
        ('def part():\n    yield run.asserts("a", d == 1)\npart()', 11, "never run"),
        ('for k in range(3, 3):\n    run.asserts("a", d == k)', 10, "never reached"),
        ('if d:\n    return\nrun.asserts("a", d == 1)', 11, "never reached"),
        (caught('run.dim("cube:points=40")', "ValueError"), 10, "too large.*catching"),
        (caught('v["dss"]', "KeyError"), 10, "no value"),
        (caught("math.sqrt(d) < 1", "ValueError"), 10, "float"),
        (caught("typo"), 10, "NameError.*catching"),
        (caught("typo", ""), 10, "NameError.*catching"),
        (caught("assert d == 1", "AssertionError"), 10, "catching"),
        (caught('run.asserts("a", {}[d])', "KeyError"), 10, "catching"),
        ('def part():\n    run.asserts("a", {}[d])\n' + caught("part()", "KeyError"), 10, "catch"),
        ("with contextlib.suppress(Exception):\n    typo", 10, "catching"),
    ],
)
def test_in_a_body(claim_of, body, line, words):
    with pytest.raises(BadInput, match=f"line {line}.*{words}"):
        verifier.verify("mine", claims=claim_of(START + body), jobs=1)


@pytest.mark.parametrize(
    "body",
    [
        'if d == 1:\n    run.asserts("a", d == 1)\nelse:\n    run.asserts("a", d > 1)',
        'd == 1 and run.asserts("a", d == 1)\n[run.asserts("b", d == k) for k in [1] if k > 1]',
        'for k in range(3):\n    if k == d:\n        return\nrun.asserts("one is d", False)',
        caught("{}[d]", "KeyError"),
        "import time\nbits = np.random.default_rng(1).random(3) < 1 / 2\nlate = time.time() < 0.5",
        'run.asserts("a", ((d > 1) | (d < 0)) == (d & 2 == 2) and d ^ 1 == 3 and d < math.inf)',
        'run.asserts("a", np.all([d > 1]) and any([0, d]) and math.ceil(Fraction(d, 3)) == 1)',
        f'run.asserts("a", {FALSE_HUNT}["hypotheses"] == 2 and "vc" not in v)',
        'run.note(f"{math.sqrt(d):.2f}")\nrun.pac("cube:points=1", "any", epsilon=0.5, delta=0.5)',
    ],
)
def test_sound_python_holds(claim_of, body):
    assert verifier.verify("mine", claims=claim_of(START + body), jobs=1).verdict == "holds"


def test_a_module_beside_the_file_may_use_floats(claim_of, tmp_path):
    (tmp_path / "rough.py").write_text("def is_small(x):\n    return x / 3 < 1")
    path = claim_of('from rough import is_small\nrun.asserts("a", is_small(2))')
    assert verifier.verify("mine", claims=path, jobs=1).verdict == "holds"


def test_a_function_of_the_file_still_goes_to_a_worker(claim_of, monkeypatch):
    monkeypatch.setattr(worker, "can_fork", lambda: False)
    path = claim_of("""
        own = {"few": lambda rows: all(len(row) < 3 for row in rows)}
        run.asserts("a", run.hunt("few", points=2, hypotheses=2, define=own).holds)
    """)
    assert verifier.verify("mine", claims=path, jobs=1, timeout=600).verdict == "holds"


@pytest.mark.parametrize(
    "text",
    [
        SIZED + '    seen.append(n)\n    run.asserts("a", seen[0] < 3)\n',
        "KS = iter([0])\n" + SIZED + '    run.asserts("a", all([n + k < 3 for k in KS]))\n',
    ],
)
def test_no_value_is_carried_over_from_another_size(file_of, text):
    text += 'Theorem("Lemma", "1", "a", [Step("b", mine, sizes=[{"n": 1}, {"n": 3}])], "c")'
    assert verifier.theorem(1, claims=file_of(text), jobs=1).verdict == "refuted"


def test_a_step_keeps_its_size_and_needs_its_claim(file_of):
    text = SIZED + '    run.asserts("a", n < 3)\nsize = {"n": 3}\n'
    text += 'steps = [Step("b", mine, sizes=[size])]\nsize["n"] = 1\n'
    theorem = 'Theorem("Lemma", "1", "a", steps, "c")'
    assert verifier.theorem(1, claims=file_of(text + theorem), jobs=1).verdict == "refuted"
    with pytest.raises(BadInput, match="names no claim"):
        verifier.theorem(1, claims=file_of(f'{text}steps += [Step("d", sizes=[size])]\n{theorem}'))


def test_python_told_to_skip_asserts_keeps_the_users(claim_of, tmp_path):
    (tmp_path / "beside.py").write_text("def few(rows):\n    assert len(rows) < 2\n    return 1")
    claim_of('run.asserts("a", True)\nassert 1 == 2')
    claim_of('from beside import few\nrun.asserts("a", few([1, 2]) == 1)', "other.py")
    program = """if True:
        import pytest, verifier
        for path in ("mine.py", "other.py"):
            with pytest.raises(verifier.BadInput, match="AssertionError"):
                verifier.verify("mine", claims=path, jobs=1)
        with pytest.raises(verifier.BadInput, match="AssertionError"):
            verifier.hunt("few", points=1, hypotheses=2, define="beside.py", jobs=1)
    """
    subprocess.run([sys.executable, "-O", "-c", program], cwd=tmp_path, check=True)
