import json
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

import verifier
from verifier import driver, readers, registry
from verifier.claims import ladder
from verifier.classes import census as kernel
from verifier.ledgers import ledger
from verifier.nights import nightly, plan

ROOT = Path(__file__).parents[2]
PLANES = ladder("lemma4-support", q=[2, 3, 4])
COUNTS = ladder("census", "counts", points=[2, 3, 4], labels=2)


@pytest.fixture
def night(command, tmp_path, monkeypatch):
    """Run a night on a plan of these ladders: its outcome, and its JUnit test cases."""

    def run(*ladders, hours=1):
        monkeypatch.setattr(plan, "PLAN", ladders)
        outcome = command("nightly", "--out", tmp_path, "--hours", hours, "--json")
        cases = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
        return outcome, {(c.get("classname"), c.get("name")): [e.tag for e in c] for c in cases}

    return run


def test_the_plan_covers_every_claim_with_parameters_that_it_takes():
    assert {one.claim for one in plan.PLAN} >= {*registry.CLAIMS, "census", "hunt"}
    assert len({one.name for one in plan.PLAN}) == len(plan.PLAN)
    for one in plan.PLAN:
        claim = registry.get(one.claim)
        assert len(one.steps) > 1 or not claim.params or claim.expected == "refuted", one.name
        for params in one.steps.values():
            readers.arguments(claim, {k: v for k, v in params.items() if k != "class_"})


def test_the_plan_reaches_the_sizes_promised():
    steps = [(one.claim, params) for one in plan.PLAN for params in one.steps.values()]
    assert ("lemma4-mixing", {"q": 65_536}) in steps
    assert all(("thm4-local", {"n": 3, "m": m}) in steps for m in (1, 2, 3))
    assert {params["q"] for _, params in steps if "effort" in params} == {8, 9}


def test_a_night_writes_certificates_a_summary_and_junit(night, tmp_path):
    outcome, cases = night(PLANES, COUNTS)
    assert (outcome.code, outcome.json["verdict"]) == (0, "holds")
    assert len(cases) == 6 and not any(cases.values())
    assert len(verifier.check(tmp_path / "certificates")) == 6
    assert json.loads((tmp_path / "summary.json").read_text()) == outcome.json
    assert "| lemma4-support | 3 of 3 | q=4 |" in (tmp_path / "summary.md").read_text()
    assert "lemma4-support" in (tmp_path / "report.html").read_text()


@pytest.fixture
def clock(monkeypatch):
    """Pretend that a step takes `cost[its size]` seconds, or else one. Nothing is really timed."""
    now, cost, prove = [0], {}, driver.prove

    def timed(claim, arguments, options, began, kind):
        needed = cost.get(arguments.get("q") or -arguments["points"], 1)
        now[0] += min(needed, options.timeout)
        late = needed > options.timeout
        limit = 1e-9 if late and claim.id == "census" else None
        run = prove(claim, arguments, driver.Options(timeout=limit, jobs=1), None, kind)
        run.stopped = "time limit" if late else None
        return run

    monkeypatch.setattr(nightly, "monotonic", lambda: now[0])
    monkeypatch.setattr(driver, "prove", timed)
    return cost


def steps(outcome):
    return [f"{a['size'].split()[0]} {a['ending']}" for a in outcome.json["attempts"]]


def test_the_next_night_goes_further(night, clock):
    clock[-4] = 3599
    outcome, cases = night(COUNTS)
    assert steps(outcome) == ["points=2 passed", "points=3 passed", "points=4 unfinished"]
    assert outcome.code == 0 and [*cases.values()] == [[], [], ["skipped"]]
    outcome, _ = night(COUNTS)
    assert steps(outcome) == ["points=2 passed", "points=4 passed"]
    assert outcome.json["values"]["counts"]["largest"] == "points=4 labels=2"


def test_a_long_step_waits_for_the_others_and_then_gets_more_time(night, clock):
    clock[-2] = 100
    assert steps(night(COUNTS, PLANES)[0])[:5] == [
        *("points=2 unfinished", "q=2 passed", "q=3 passed", "q=4 passed", "points=2 passed")
    ]


def test_a_side_value_that_never_settles_holds_no_ladder_up(night, clock):
    clock.update({2: 10**9, -4: 10**9})
    outcome, _ = night(PLANES, COUNTS)
    planes = [step for step in steps(outcome) if step.startswith("q")]
    assert planes[:4] == ["q=2 bounded", "q=3 passed", "q=4 passed", "q=2 bounded"]


def test_the_summary_says_when_the_largest_size_has_only_bounds(night, clock):
    clock.update({4: 10**9, -4: 10**9})
    outcome, _ = night(PLANES, COUNTS)
    assert [at["bounded"] for at in outcome.json["values"].values()] == [True, False]


def test_other_claims_with_cases_use_the_ledger_too(night):
    outcome, _ = night(ladder("thm5-cycles", vertices=2, weights=1))
    assert (outcome.code, outcome.json["verdict"]) == (0, "holds")


def test_an_unexpected_verdict_fails_every_night(night):
    false = ladder("hunt", "false", conjecture="ds == natarajan", points=2, hypotheses=[5, 6, 7])
    for _ in range(2):
        outcome, cases = night(false, PLANES)
        assert (outcome.code, outcome.json["verdict"]) == (1, "refuted")
        assert [tags for tags in cases.values() if tags] == [["failure"]]
    assert night(false, hours=1e-12)[0].code == 1


def test_a_class_that_answers_an_open_question_is_kept_and_reported(night, command, tmp_path):
    question = ladder("find", "gap", plan.OPEN, condition="rtd > vc", points=[2, 5], labels=2)
    for _ in range(2):
        outcome, cases = night(question)
        assert outcome.code == 1 and [*cases.values()] == [[], ["failure"]]
        assert "FOUND" in (tmp_path / "summary.md").read_text()
    found = tmp_path / "certificates" / "gap-points-5-labels-2.json"
    assert command("check", found, "--expect", "holds").code == 0


def test_a_fault_is_an_error_and_the_night_goes_on(night, monkeypatch):
    monkeypatch.setattr(kernel, "tables", lambda _: 1 / 0)
    outcome, cases = night(COUNTS, PLANES)
    assert outcome.code == 70 and sorted(cases.values()) == [[], [], [], ["error"]]


@pytest.mark.parametrize("words", ["--hours 0", "--hours nan", "--jobs 0", "--only nothing"])
def test_bad_input(words, command, tmp_path):
    assert command("nightly", "--out", tmp_path, *words.split()).code == 2


def test_a_second_night_is_refused_while_the_first_is_alive(command, tmp_path):
    with ledger.opened(tmp_path):
        assert "in use" in command("nightly", "--out", tmp_path).err


WORKFLOW = ROOT / ".github/workflows/nightly.yml"


def test_the_workflow_fits_github_s_schema():
    words = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "github-workflows"]
    assert subprocess.run([*words, WORKFLOW]).returncode == 0


@pytest.mark.parametrize(("runs", "restored"), [("9\\n7\\n", "7"), ("", None)])
def test_the_workflow_finds_the_last_ledger_without_its_cache(runs, restored, tmp_path):
    """A mock of `gh` knows these runs, of which the newest uploaded nothing."""
    (tmp_path / "gh").write_text(
        f'#!/bin/sh\n[ $2 = list ] && exec printf "{runs}"\n'
        "[ $3 = 7 ] && mkdir night && printf $3 >night/ledger.sqlite\n"
    )
    (tmp_path / "gh").chmod(0o755)
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["sweep"]["steps"]
    (script,) = (step["run"] for step in steps if "gh run" in step.get("run", ""))
    path = {"PATH": f"{tmp_path}:/usr/bin:/bin", "GITHUB_REF_NAME": "main"}
    subprocess.run(["bash", "-e", "-c", script], cwd=tmp_path, env=path, check=True)
    assert [found.read_text() for found in tmp_path.glob("night/*")] == [restored] * bool(restored)
    assert steps[-1]["with"]["path"] == "night" and f"--name {steps[-1]['with']['name']}" in script


@pytest.mark.parametrize(("status", "commands"), [(0, 2), (1, 2), (2, 1)])
def test_the_cron_script_speaks_only_of_trouble(status, commands, tmp_path):
    scripts = tmp_path / "checkout" / "scripts"
    scripts.mkdir(parents=True)
    shutil.copy(ROOT / "scripts" / "nightly", scripts)
    (scripts / "run").write_text(f'#!/bin/sh\necho "ran $*"\n[ $1 = python ] || exit {status}\n')
    (scripts / "run").chmod(0o755)
    done = subprocess.run(
        [scripts / "nightly", "a night", "--hours", "2"],
        cwd=tmp_path,
        env={"PATH": "/usr/bin:/bin"},
        capture_output=True,
    )
    log = (tmp_path / "a night" / "nightly.log").read_text()
    assert (done.returncode, bool(done.stdout + done.stderr)) == (status, bool(status))
    assert f"--out {tmp_path}/a night --hours 2" in log and log.count("ran ") == commands
