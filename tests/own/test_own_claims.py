"""A user's file of claims, through every command that takes one."""

import json
import os
import pickle
import py_compile
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import verifier
from verifier import BadInput, Invalid, registry
from verifier.driver import worker
from verifier.kernel.errors import Unchecked

INSTANCES = Path(__file__).parents[2] / "instances"
PAPER = '''
@claim("cantor-graph", n=whole(1, 8, default=3))
def cantor_graph(run, n):
    """The first Cantor class on 2n points has graph dimension n, and DS dimension 1."""
    values = run.dim(f"cantor:points={2 * n}", kind="graph,ds")
    run.asserts(f"the graph dimension is {n}", values["graph"] == n, id="graph")
    run.asserts("the DS dimension is 1", values["ds"] == 1)
    run.report(graph=values["graph"], others=[1, "a"])

@claim("small", share=between(0, 1, default="1/2"), kind=one_of("vc", "ds", default="vc"), on=FLAG)
def small(run, share, kind, on):
    """A cube of 2 points has dimension at most 4 × share."""
    run.asserts("it is small", run.dim("cube:points=2", kind)[kind] <= 4 * share)

Theorem("Theorem", 1, "The gap is unbounded.", [
    Step("It is n − 1.", cantor_graph, "graph", sizes=[{"n": 2}, {"n": 3}], value="graph"),
    Step("A cube is small.", "small", sizes=[{"share": Fraction(2, 3)}]),
    Step("The same again.", cantor_graph, value="others"),
    Step("So it grows."),
], unchecked="Every other n.")
ladder(cantor_graph, n=range(1, 3))
'''
ASKS_HEXAGON = 'run.asserts("it is 2", run.dim("class.txt", "ds")["ds"] == 2)'
HEXAGON = "00\n01\n11\n12\n22\n20\n"


@pytest.fixture
def paper(file_of):
    return file_of(PAPER)


@pytest.fixture
def saved(paper, tmp_path):
    verifier.verify("cantor-graph", claims=paper, n=4, cert=tmp_path / "c.json")
    return tmp_path / "c.json"


def round_trip(path, id="mine", **options):
    cert = path.with_name("trip.json")
    result = verifier.verify(id, claims=path, cert=cert, **options)
    checked = verifier.check(cert, claims=path)
    assert (checked.verdict, checked.values) == (result.verdict, result.values)
    assert checked.statements == result.statements
    return result


def test_a_claim_is_a_command(command, paper):
    outcome = command("cantor-graph", "--claims", paper, "--n", 2, "--json")
    assert outcome.code == 0 and outcome.json["values"]["graph"] == 2
    assert outcome.json["qualifications"] == ["trusting your file mine.py"]
    assert command("small", "--share", "1/4", "--on", f"--claims={paper}").code == 1
    assert "from 1 to 8" in command("cantor-graph", "--claims", paper, "--n", 9).err
    assert "--claims" in command("cantor-graph").err


def test_the_catalogue_has_it_only_with_its_file(command, paper):
    assert "cantor-graph" in command("list", "--claims", paper).out
    explained = command("explain", "small", "--claims", paper).out
    assert "default 1/2" in explained and "From your file mine.py." in explained
    assert [one.id for one in verifier.list(claims=paper)][-2:] == ["cantor-graph", "small"]
    assert "cantor-graph" not in command("list").out


def test_all_joins_the_paper_and_its_certificates_check(command, paper, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "CLAIMS", ("lemma4-support",))
    outcome = command("all", "--claims", paper, "--out", tmp_path / "all")
    assert outcome.code == 0 and "3 of 3 claims" in outcome.out
    checked = verifier.check(tmp_path / "all", claims=paper)
    assert [bool(one.run.claim.own) for one in checked] == [True, False, True]


def test_a_theorem_and_its_report(command, paper, tmp_path):
    result = verifier.theorem("Theorem 1", claims=paper, cert=tmp_path / "t.json")
    assert [row["basis"] for row in result.values["steps"]] == ["checked"] * 4 + ["none"]
    assert result.verdict == "holds" and "trusting your file" in repr(result)
    assert command("check", tmp_path / "t.json").code == 2
    for name in ("r.md", "r.tex", "r.html"):
        words = "report", tmp_path / "t.json", "--claims", paper, "--out", tmp_path / name
        assert command(*words).code == 0
        text = (tmp_path / name).read_text()
        assert "So it grows." in text and "trust that file" in text and "arXiv" not in text


def test_a_false_step_refutes_the_theorem(file_of):
    broken = file_of(PAPER.replace("{2 * n}", "{2 * n + 2}"))
    assert verifier.theorem(1, claims=broken).verdict == "refuted"


def test_a_step_may_sweep_and_report_anything(file_of, tmp_path):
    path = file_of('''
        @claim("odd", n=whole(1, 2, default=1))
        def odd(run, n):
            """<b>100%</b>"""
            run.asserts("<i>", run.census(2, 2, compute="vc")["classes"] == 5)
            run.report(table=[["a"], 3], rows=3, steps=[1], failure=n, mixed=[{"a": 1}, [1]])
            run.report(distribution=[{"a": 1}, {"b": [2]}], psi={}, cycle=[[]], size=10**500)
        Theorem("Lemma", "L", "a", [Step("b", odd, value="failure", bound="size")], "c")
        Theorem("Lemma", "M", "a", [Step("b")], "c")
    ''')
    whole = verifier.theorem("L", claims=path, jobs=1, cert=tmp_path / "t.json")
    assert verifier.check(tmp_path / "t.json", claims=path).verdict == whole.verdict == "holds"
    assert "Chance of failure" not in str(whole)  # those are the built-in paper's words
    assert verifier.theorem("M", claims=path).verdict == "undecided"
    results = [whole, *(round_trip(path, "odd", n=n) for n in (1, 2))]
    for name in ("r.md", "r.tex", "r.html"):
        verifier.report(results, out=tmp_path / name)
    assert "<i>" not in (tmp_path / "r.html").read_text()


def test_a_step_may_call_another_theorem(file_of, tmp_path):
    path = file_of('''
        @claim("mine")
        def mine(run):
            """So."""
            run.asserts("it holds", run.theorem("L").holds)
        Theorem("Lemma", "L", "a", [Step("b", "lemma4-support", sizes=[{"q": 2}, {"q": 3}])], "c")
        Theorem("Lemma", "M", "a", [Step("b", mine)], "c")
    ''')
    result = verifier.theorem("M", claims=path, jobs=1, cert=tmp_path / "t.json")
    assert result.verdict == verifier.check(tmp_path / "t.json", claims=path).verdict == "holds"


def test_the_papers_theorem_needs_no_trust_in_the_file(paper, tmp_path):
    verifier.theorem("3.3", claims=paper, cert=tmp_path / "t.json")
    assert verifier.check(tmp_path / "t.json").verdict == "holds"


def test_one_report_takes_one_file(paper, file_of, tmp_path):
    other = file_of(PAPER + "# changed", "other.py")
    results = [verifier.verify("small", claims=path) for path in (paper, other)]
    with pytest.raises(BadInput, match="different files"):
        verifier.report(results, out=tmp_path / "r.md")


def test_a_ladder_is_resumed_until_its_file_changes(paper, file_of, tmp_path):
    def night():
        return verifier.nightly(tmp_path / "n", only="cantor-graph,small", claims=paper, jobs=1)

    assert [one.ending for one in night().attempts] == ["passed"] * 3
    assert len(night().attempts) == 2  # the first steps, which every night repeats
    file_of(PAPER.replace("== n,", "== 1,"))
    changed = night()
    assert changed.verdict == "refuted" and changed.values["cantor-graph"]["passed"] == 1
    file_of(PAPER.replace("== n,", "== m,"))
    assert night().status == 2


def test_every_command_is_a_method(claim_of, tmp_path):
    (tmp_path / "sets.txt").write_text("a b\na\nb\nc\n")
    shutil.copy(INSTANCES / "hexagon-psi.json", tmp_path)
    path = claim_of("""
        model = {"n": 2, "distinct": True}
        truths = [
            run.dim("hexagon") == {"vc": None, "natarajan": 1, "ds": 2, "graph": 2},
            run.pseudocube(dim=2, labels=3, natarajan=1)["size"] == 6,
            not run.pseudocube(dim=2, labels=2, natarajan=1).holds,
            run.search("hexagon", "any,hard", **model)["hard"] == 2,
            run.score("hexagon", "hexagon-psi.json", **model)["error"] == 2,
            run.pac("cube:points=1", "any", epsilon="1/4", delta="3/5")["any"] == 1,
            run.envelope("hexagon", **model)["ds"] == 2,
            run.represent([("a,b", "b"), ("b,c", "c")]).holds,
            run.constraints([("a", "b", "<", 1), ("b", "a", "<", 0)]).holds,
            not run.constraints([("a", "b", "<", 0), ("b", "a", "<", 0)]).holds,
            run.census(points=2, labels=2, compute="vc")["classes"] == 5,
            run.census(points=1, labels=2, compute="vc")["classes"] == 2,
            run.hunt("ds <= graph", points=2, hypotheses=3).holds,
            run.find("vc == 2", points=2, labels=2)["hypotheses"] == 4,
            run.dim("sets.txt", "vc", sets=True)["vc"] == 2,
            run.search("grid:side=2", "any", tasks=[{"target": 0, "points": [0, 1]}])["any"] == 0,
            run.score("cube:points=2", learner=lambda sample, point: 0, **model)["error"] == 2,
            run.table("cube:points=1..2", "vc")["rows"][1]["vc"] == 2,
            run.verify("lemma4-support", q=2).holds,
            run.theorem("3.3").holds,
            run.dim([[0], [1]], "size", define={"size": lambda rows: len(rows)})["size"] == 2,
        ]
        for place, truth in enumerate(truths):
            run.asserts(f"number {place}", truth)
    """)
    result = round_trip(path, jobs=1)
    assert [words for words, truth in result.statements if not truth] == []
    assert "trusting your function size" in result.run.qualifications
    (tmp_path / "moved").mkdir()
    for name in ("mine.py", "hexagon-psi.json", "sets.txt"):
        shutil.move(tmp_path / name, tmp_path / "moved")
    assert verifier.check(tmp_path / "trip.json", claims=tmp_path / "moved/mine.py")


def test_a_claim_that_leans_on_an_argued_one_is_argued(file_of):
    path = file_of('''
        @claim("first")
        def first(run):
            """One."""
            run.asserts("one", True, argued="induction")
        @claim("second")
        def second(run):
            """Two."""
            run.asserts("two", run.verify("first").holds)
    ''')
    assert [one.argument for one in round_trip(path, "second").run.statements] == ["induction"]


def test_files_are_read_beside_the_claims_wherever_those_are(claim_of, tmp_path):
    path = claim_of(f'{ASKS_HEXAGON}\nrun.note(open("class.txt").read(2))', "a/mine.py")
    (tmp_path / "a/class.txt").write_text(HEXAGON)
    before = Path.cwd()
    assert round_trip(path).verdict == "holds" and Path.cwd() == before
    moved = (tmp_path / "a").rename(tmp_path / "b")
    assert verifier.check(moved / "trip.json", claims=moved / "mine.py").verdict == "holds"
    (moved / "class.txt").write_text("00\n01\n11\n")
    with pytest.raises(Unchecked, match=r"line 6: .* other data"):
        verifier.check(moved / "trip.json", claims=moved / "mine.py")
    (moved / "class.txt").unlink()
    with pytest.raises(Unchecked, match=r"line 6: class\.txt: there is no such file"):
        verifier.check(moved / "trip.json", claims=moved / "mine.py")


def test_evidence_for_other_data_proves_nothing_under_the_right_name(claim_of, tmp_path):
    path, cert = claim_of(ASKS_HEXAGON), tmp_path / "c.json"
    stored = {}
    for rows in (HEXAGON, "00\n01\n11\n"):
        (tmp_path / "class.txt").write_text(rows)
        verdict = verifier.verify("mine", claims=path, cert=cert).verdict
        stored[verdict] = json.loads(cert.read_text())
    for entry in stored["holds"]["evidence"]:
        entry["about"] = stored["refuted"]["evidence"][0]["about"]
    cert.write_text(json.dumps(stored["holds"]))
    with pytest.raises(Invalid):
        verifier.check(cert, claims=path)


def test_workers_that_are_not_forks_get_the_file(paper, monkeypatch):
    monkeypatch.setattr(worker, "can_fork", lambda: False)
    result = verifier.theorem(1, claims=paper, timeout=600, jobs=1)
    assert result.verdict == "holds"
    assert pickle.loads(pickle.dumps(result.run)).claim.own is result.run.claim.own


@pytest.mark.parametrize(("define", "is_resumed"), [("None", True), ("{'rows': len}", False)])
def test_a_ledger_resumes_only_what_runs_no_users_code(claim_of, tmp_path, define, is_resumed):
    body = f'run.asserts("5", run.census(2, 2, compute="vc", define={define})["classes"] == 5)'

    def resumed(text):
        result = verifier.verify("mine", claims=claim_of(text), out=tmp_path / "out", jobs=1)
        assert result.verdict == "holds"
        return bool(result.run.resumed_cases)

    assert [resumed(body), resumed(body), resumed(body + " ")] == [False, is_resumed, False]


def test_lean_says_what_to_export_in_its_place(command, saved, paper, tmp_path):
    outcome = command("lean", saved, "--claims", paper, "--out", tmp_path / "lean")
    assert outcome.code == 2 and "Run each of its calls as a command" in outcome.err


def test_a_certificate_is_not_checked_without_its_very_file(command, saved, file_of):
    assert "not checked" in command("check", saved).out
    changed = command("check", saved, "--claims", file_of(PAPER + "#", "other.py"))
    assert changed.code == 2 and "SHA-256" in changed.out
    assert "mine.py" not in saved.read_text()
    words = [sys.executable, "-P", "-m", "verifier.checker", saved]
    alone = subprocess.run(words, capture_output=True, text=True)
    assert alone.returncode == 3 and "not checked" in alone.stdout


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"values": {"graph": 3}}, Invalid),
        ({"verdict": "refuted"}, Invalid),
        ({"params": {"n": 99}}, Invalid),
        ({"params": {"n": 3}}, Unchecked),
        ({"statements": [{"id": "more", "true": True, "basis": "checked"}]}, Invalid),
        ({"claim": "absent"}, Invalid),
        ({"claim": "lemma4-support", "params": {}, "values": {}, "statements": []}, Invalid),
        ({"inputs": {}}, Unchecked),
        ({"inputs": {"claims": "mine.py"}}, Invalid),
        ({"inputs": {"claims": {"sha256": 1}}}, Invalid),
    ],
)
def test_a_forgery_is_never_valid(saved, paper, change, refusal):
    saved.write_text(json.dumps(json.loads(saved.read_text()) | change))
    with pytest.raises(refusal):
        verifier.check(saved, claims=paper)


def test_a_certificate_without_its_evidence_is_invalid(claim_of, tmp_path):
    path = claim_of('run.asserts("none", not run.pseudocube(dim=2, labels=2, natarajan=1).holds)')
    verifier.verify("mine", claims=path, cert=(cert := tmp_path / "c.json"))
    cert.write_text(json.dumps(json.loads(cert.read_text()) | {"evidence": []}))
    with pytest.raises(Invalid, match="undecided"):
        verifier.check(cert, claims=path)


def test_rejected_evidence_cannot_be_caught(claim_of, tmp_path):
    path = claim_of("""
        try:
            run.dim("hexagon", "ds")
        except:
            pass
        run.asserts("so", True)
    """)
    verifier.verify("mine", claims=path, cert=(cert := tmp_path / "c.json"))
    stored = json.loads(cert.read_text())
    stored["evidence"][0]["evidence"]["by"] = "authority"
    cert.write_text(json.dumps(stored))
    with pytest.raises(Invalid, match="authority"):
        verifier.check(cert, claims=path)


def test_a_theorem_of_the_file_cannot_be_stated_without_its_false_step(file_of, tmp_path):
    path, cert = file_of(PAPER.replace("Fraction(2, 3)", "0")), tmp_path / "c.json"
    assert verifier.theorem(1, claims=path, cert=cert, jobs=1).verdict == "refuted"
    fields = json.loads(cert.read_text())
    fields |= {"verdict": "holds", "statements": fields["statements"][:1]}
    fields["sweeps"]["steps"] = fields["sweeps"]["steps"][:1]
    cert.write_text(json.dumps(fields))
    with pytest.raises(Invalid, match="leaves out a step"):
        verifier.check(cert, claims=path, jobs=1)


@pytest.mark.parametrize("module", ["limit_of_ds", "limits.of_ds"])
def test_a_module_that_was_edited_within_a_second_is_read_afresh(claim_of, tmp_path, module):
    path = claim_of(f'from {module} import MOST\nrun.asserts("a", MOST >= 2)')
    source, cert = tmp_path / f"{module.replace('.', '/')}.py", tmp_path / "c.json"
    source.parent.mkdir(exist_ok=True)
    source.write_text("MOST = 2")
    os.utime(source, (1, 1))
    py_compile.compile(source, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    assert verifier.verify("mine", claims=path, cert=cert, jobs=1).verdict == "holds"
    source.write_text("MOST = 1")
    os.utime(source, (1, 1))
    with pytest.raises(Invalid, match="refuted"):
        verifier.check(cert, claims=path, jobs=1)
