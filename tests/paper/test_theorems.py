import json
from fractions import Fraction

import pytest

import verifier
from verifier import driver, registry
from verifier.claims import Step
from verifier.kernel.run import Run
from verifier.paper import PAPER
from verifier.registry import theorems
from verifier.theorems import judged, outcome_of


@pytest.fixture(scope="module")
def everything():
    return verifier.theorem(jobs=1)


def rows_of(result, **wanted):
    return [row for row in result.values["steps"] if wanted.items() <= row.items()]


def test_every_step_of_every_theorem_is_settled(everything):
    assert (everything.verdict, everything.params["numbers"]) == ("holds", tuple(theorems()))
    for number, theorem in theorems().items():
        assert any(step.claim for step in theorem.steps) == (number not in ("2.5", "2.6"))
        for place, step in enumerate(theorem.steps, start=1):
            rows = rows_of(everything, theorem=number, place=place)
            assert len(rows) == (len(step.sizes) if step.claim else 1)
            assert all((row["basis"] == "none") == (step.claim is None) for row in rows)
            assert step.value is None or step.value in PAPER.value_words()
            assert all(name in rows[0]["values"] for name in (step.value, step.bound) if name)
    ids = [statement.id for statement in everything.run.statements]
    assert len(ids) == len(set(ids))


def test_the_headline_counts_all_the_theorems_and_names_fewer(everything):
    assert str(everything).startswith(f"theorem (all {len(theorems())}): holds, for the finite")
    assert str(verifier.theorem("3.3", "3.4")).startswith("theorem 3.3 3.4: holds")


def test_a_step_has_what_its_claim_gives_alone(everything):
    for place, step in enumerate(theorems()["4.6"].steps, start=1):
        rows = rows_of(everything, theorem="4.6", place=place)
        for size, row in zip(step.sizes if step.claim else (), rows, strict=False):
            alone = verifier.verify(step.claim, **size, jobs=1).run
            own = [s for s in alone.statements if s.id in step.statements or not step.statements]
            assert (row["basis"] == "argued") == any(s.basis == "argued" for s in own)
            assert row["values"].items() <= alone.values.items()
    assert {row["basis"] for row in rows_of(everything, theorem="4.6")} == {
        "checked",
        "argued",
        "none",
    }


def outcome(verdict, *statements):
    plain = {"params": {}, "values": {}, "qualifications": []}
    return plain | {"verdict": verdict, "statements": [[id, id, *rest] for id, *rest in statements]}


@pytest.mark.parametrize(
    ("given", "truth", "basis"),
    [
        (outcome("holds", ("a", True), ("b", True), ("c", True, "why")), True, "checked"),
        (outcome("holds", ("a", True), ("b", True, "why")), True, "argued"),
        (outcome("holds", ("a", True, "why"), ("a", True), ("b", True)), True, "argued"),
        (outcome("holds", ("a", True)), None, "none"),
        (outcome("solved"), None, "none"),
        (outcome("undecided", ("a", True), ("b", True)), None, "none"),
        (outcome("refuted", ("a", True), ("b", True), ("c", False)), None, "none"),
        (outcome("refuted", ("a", False)), False, "checked"),
    ],
)
def test_a_step_is_never_better_than_its_statements(given, truth, basis):
    row = judged(Step("", "claim", ("a", "b")), given)
    assert (row["true"], row["basis"]) == (truth, basis)


def test_no_statement_proves_no_step():
    assert judged(Step("", "claim"), outcome("solved"))["true"] is None


def test_a_qualification_reaches_its_step(everything):
    alone = verifier.verify("thm4-weighted-srm", m=2, q=3)
    (words,) = alone.run.qualifications
    small = rows_of(everything, claim="thm4-weighted-srm", size={"m": 2, "q": 3})[0]
    assert small["qualifications"] == [words]
    assert small["values"]["min_failure"] == Fraction(175, 256)
    assert any(words in statement for statement, _ in everything.statements)
    assert words in " ".join(str(everything).split())
    assert outcome_of(alone.run)["qualifications"] == [words]


def test_a_broken_construction_refutes_the_run(monkeypatch, tmp_path):
    from verifier.paper import constructions

    def with_zeros(b, u, bits=constructions.public_bits):
        return dict.fromkeys(bits(b, u), 0)

    monkeypatch.setattr(constructions, "public_bits", with_zeros)
    result = verifier.theorem("3.2", jobs=1, out=tmp_path / "r.md")
    assert result.verdict == "refuted"
    assert [row["true"] for row in result.values["steps"]] == [False, None]
    assert "1. **false**" in (tmp_path / "r.md").read_text()


def test_a_false_statement_outside_every_step_refutes_the_run(monkeypatch):
    def also_false(run, words, truth, asserts=Run.asserts, **how):
        if run.claim.id == "lemma3-dichotomy":
            asserts(run, "something else", False, id="else")
        return asserts(run, words, truth, **how)

    monkeypatch.setattr(Run, "asserts", also_false)
    result = verifier.theorem("3.3", jobs=1)
    assert result.verdict == "refuted"
    assert [row["true"] for row in result.values["steps"]] == [None]
    assert "false  Every statement is true in lemma3-dichotomy" in str(result)


def test_a_time_limit_leaves_steps_open(tmp_path, certified):
    result = verifier.theorem("4.2", timeout=0.05, jobs=1, out=tmp_path / "r.md")
    assert certified(result).verdict == "undecided"
    assert rows_of(result, claim="thm4-weighted-srm")[-1]["basis"] == "none"
    assert "undecided" in (tmp_path / "r.md").read_text().partition("\n## ")[0]
    assert "Open at m = 2, q = 4096" in str(result)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("theorem") / "c.json"
    result = verifier.theorem("3.3", "3.4", cert=path, jobs=1)
    assert verifier.check(path).values == result.values
    return path.read_text()


def without_evidence(fields):
    assert any(shard["evidence"] for shard in fields["sweeps"]["steps"])
    for shard in fields["sweeps"]["steps"]:
        shard["evidence"] = None


def with_a_better_basis(fields):
    assert any(statement["basis"] == "argued" for statement in fields["statements"])
    for statement in fields["statements"]:
        statement["basis"] = "checked"


@pytest.mark.parametrize(
    "forge",
    [
        without_evidence,
        with_a_better_basis,
        lambda fields: fields["sweeps"].clear(),
        lambda fields: fields["sweeps"]["steps"].pop(),
        lambda fields: fields["sweeps"]["steps"].pop(0),
        lambda fields: fields["params"]["numbers"].append("B.2"),
        lambda fields: fields["values"].update(steps=[{"basis": "checked"}]),
    ],
)
def test_a_forged_certificate_is_invalid(forge, stored, tmp_path):
    forge(fields := json.loads(stored))
    (tmp_path / "c.json").write_text(json.dumps(fields))
    with pytest.raises(verifier.Invalid):
        verifier.check(tmp_path / "c.json")


def test_the_terminal_lists_each_step_once_in_the_paper_s_order(command):
    out = command("theorem", "Lemma a.2", "3.1", "--jobs", 1).out
    assert out.startswith("theorem 3.1 A.2: holds, for the finite steps only\n")
    text, at = " ".join(out.split()), 0
    for step in (*theorems()["3.1"].steps, *theorems()["A.2"].steps):
        assert text.count(step.words) == 1
        at = text.index(step.words, at)
    assert text.endswith(theorems()["A.2"].unchecked)


def test_json_ends_with_what_was_not_checked(command):
    printed = command("theorem", "2.5", "--json", "--jobs", 1).json
    assert list(printed)[-1] == "unchecked" and "Lemma 2.5: Step 1." in printed["unchecked"]
    assert all({"step", "claim", "basis"} <= set(row) for row in printed["values"]["steps"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("3.5", "Definition 3.5 has no proof"),
        ("9.9", "there is no theorem '9.9'"),
        ("4.2 --out mine.md", "would be replaced"),
        ("4.2 --out r.pdf", "a review is"),
        ("4.2 --out r.md --cert r.md", "also the place"),
    ],
)
def test_bad_input_is_refused_before_the_work(words, cause, command, tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "prove", lambda *_: pytest.fail("the work began"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.md").write_text("mine")
    refused = command("theorem", *words.split())
    assert refused.code == 2 and cause in refused.err


def test_every_step_rests_on_a_claim_that_should_hold():
    claims = {step.claim for one in theorems().values() for step in one.steps if step.claim}
    assert {registry.get(id).expected for id in claims} == {"holds"}
