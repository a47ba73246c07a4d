"""A step says no more than was checked: its mark, its sizes, its bound and its argument."""

import pickle
import re
from pathlib import Path

import pytest
from other_sizes import SIZES

import verifier
from verifier import registry
from verifier.kernel.run import Run
from verifier.render import steps
from verifier.theorems import judged, outcome_of, theorem

ROOT = Path(__file__).parents[2]
STEPS = [step for one in registry.theorems().values() for step in one.steps if step.claim]
ARGUMENTS = registry.papers()[0].arguments()


def traced(claim, size, monkeypatch):
    """A claim's outcome, and for each statement the inputs of the work that came just before it."""
    work, before = [], {}

    def noting(method):
        def noted(run, *given, **options):
            if work and work[-1] is None:  # a statement has used the earlier work
                work.clear()
            work.append(pickle.dumps(given))
            return method(run, *given, **options)

        return noted

    def asserts(run, words, truth, asserts=Run.asserts, **how):
        before[how["id"]] = [one for one in work if one]
        work.append(None)
        return asserts(run, words, truth, **how)

    with monkeypatch.context() as patch:
        patch.setattr(Run, "map", noting(Run.map))
        patch.setattr(Run, "ask", noting(Run.ask))
        patch.setattr(Run, "asserts", asserts)
        return outcome_of(verifier.verify(claim, jobs=1, **size).run), before


@pytest.mark.parametrize("claim", sorted({step.claim for step in STEPS}))
def test_a_step_shows_just_the_parameters_that_it_depends_on(claim, monkeypatch):
    """If a parameter is hidden, it changes nothing said. If shown, it changes that or the work."""
    size, others = SIZES[claim]
    outcome, before = traced(claim, size, monkeypatch)
    assert outcome["params"].keys() <= {key.rstrip("_") for key in others}
    for key, value in others.items():
        changed, changed_before = traced(claim, size | {key: value}, monkeypatch)
        for step in (step for step in STEPS if step.claim == claim):
            row, changed_row = judged(step, outcome), judged(step, changed)
            says_else = any(row[part] != changed_row[part] for part in ("statements", "values"))
            does_else = any(
                before.get(id) != changed_before.get(id) for id in step.statements or before
            )
            if key.rstrip("_") in row["used"]:
                assert says_else or does_else, f"{key} is shown in: {step.words}"
            else:
                assert not says_else, f"{key} is hidden in: {step.words}"


def line(claim, id, **size):
    """What stands under a step that has this statement, for one run of its claim."""
    run = verifier.verify(claim, jobs=1, **size).run
    lines = (line for reading in steps.readings([run]) for line in reading.lines)
    (text,) = next(x for x in lines if x.checks and id in (x.step.statements or [id])).below()
    return text


def test_the_marker_learner_is_not_proved_at_a_sample_size():
    assert line("thm3-marker-learner", "large") == "Proved at markers = 2, hidden = 1."
    assert line("lemmaB-learnable", "second-large") == "Proved as it is stated."


@pytest.mark.parametrize(
    ("claim", "id", "size", "premises"),
    [
        ("thm3-no-envelope", "lower-bound", {"d": 8, "m": 20}, "at d = 3, m = 1"),
        ("cor3-disambiguation", "reaches-d", {"d": 3, "depth": 1}, "at depth 1"),
        (
            "thm3-poisoned",
            "lower-bound",
            {"hidden": 2},
            "on the block with markers = 2, hidden = 2",
        ),
        ("thm3-sublinear", "mistakes", {"m": 60}, "on two points, and in full at m = 4"),
        ("lemmaA-marker", "all-distributions", {"grid": 1}, "at n = 9, m = 9"),
        ("lemmaA-halfset", "lower-bound", {"k": 20}, "at k = 5, n = 1, m = 2"),
        ("thm4-weighted-srm", "failure", {"q": 7}, "at q = 2"),
        ("thm4-local", "average-error", {"m": 6}, "at n = 1"),
    ],
)
def test_an_argument_says_where_its_premises_were_checked(claim, id, size, premises):
    assert f"from premises checked {premises}" in line(claim, id, **size)


def test_an_argued_formula_is_not_shown_as_agreeing_with_itself():
    assert "where the paper's bound is" in line("thm3-no-envelope", "lower-bound", m=1)
    assert "not from a table" in line("thm3-no-envelope", "lower-bound", m=9)
    assert "not from a table" in line("lemma3-tree-learner", "all-distributions", depth=1)


@pytest.mark.parametrize(
    ("claim", "id"),
    [
        ("lemmaA-marker", "pigeonhole"),
        ("thm5-localization", "failure"),
        ("thm3-error-scale", "tabulated"),
    ],
)
def test_our_constants_are_not_called_the_paper_s(claim, id):
    assert re.search(r"where .*\bour\b", line(claim, id, **SIZES[claim][0]))


@pytest.mark.parametrize(
    ("marks", "mark"),
    [
        (["proved", "argued"], "proved"),
        (["proved", "open"], "proved"),
        (["argued", "open"], "argued"),
        (["proved", "false"], "false"),
    ],
)
def test_a_further_size_lowers_a_step_only_by_refuting_it(marks, mark):
    step = steps.Line(STEPS[0], [steps.Check(one, "", (), "") for one in marks])
    assert (step.mark, step.is_missing) == (mark, "open" in marks)


def test_what_is_proved_comes_before_what_is_argued():
    runs = [verifier.verify("thm4-local", m=m, jobs=1).run for m in (6, 2)]
    (reading,) = steps.readings(runs)
    checked = [line for line in reading.lines if line.checks]
    assert [[check.mark for check in line.checks] for line in checked] == [["proved", "argued"]] * 4
    assert reading.tally.startswith("4 proved")


@pytest.mark.parametrize("number", ["2.5", "2.6"])
def test_a_lemma_with_no_finite_step_does_not_hold(number, certified):
    result = certified(verifier.theorem(number, jobs=1))
    assert result.verdict == "undecided"
    assert {row["basis"] for row in result.values["steps"]} == {"none"}


def test_the_singular_values_are_not_called_proved():
    (step,) = (one for one in registry.theorems()["A.3"].steps if "singular" in one.words)
    assert step.claim is None


def test_the_help_does_not_promise_the_paper_s_size():
    assert "Most of these sizes are small" in " ".join(theorem.statement.split())


def test_each_argument_is_stated_and_has_its_proof_on_the_page_named():
    for name, says in ARGUMENTS.items():
        page = (ROOT / re.search(r"`(docs/.*)`", says)[1]).read_text(encoding="utf-8")
        assert re.search(rf"^#+ (.*: )?{re.escape(name)}$", page, re.M | re.I), name
    source = "".join(p.read_text(encoding="utf-8") for p in (ROOT / "verifier/paper").rglob("*.py"))
    leads = r'argued ?= ?(?:"" if \w+ else )?|ARGUMENT = |(?:Argument|from_smaller|_argued)\('
    assert set(re.findall(f'(?:{leads})"([^"]+)"', source)) == set(ARGUMENTS)


@pytest.mark.parametrize("suffix", ["md", "html", "tex"])
def test_every_form_of_a_review_has_the_argument_the_command_and_the_statements(suffix, tmp_path):
    verifier.theorem("3.2", jobs=1, out=tmp_path / f"r.{suffix}")
    text = (tmp_path / f"r.{suffix}").read_text(encoding="utf-8")
    assert "If each sample lies in a set of one chain" in text
    assert "section3.md" in text and "verify theorem 3.2" in text
    assert "a private label reveals the target (584 cases)" in text
