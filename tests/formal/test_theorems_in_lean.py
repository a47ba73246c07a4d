"""`verify theorem --lean`, and what is said with and without it."""

import html
import json
import shutil
import subprocess
from dataclasses import replace

import pytest
from formal.evaluating import PAPER

import verifier
from verifier import builtin, driver
from verifier.formal import statements, toolchain
from verifier.render import latex
from verifier.render.document import Paragraph, Prose, Source

STATED = statements.in_library(PAPER)
NOT_RUN = "Its proof in Lean was not checked in this run."


def flat(text):
    return " ".join(html.unescape(text).split())


@pytest.fixture(scope="module")
def proved(lean):
    return verifier.theorem("4.6", lean=True, jobs=1)


def test_lean_checks_each_statement_of_the_theorem(proved):
    rows = proved.values["formal"]
    assert proved.verdict == "holds"
    assert rows[0]["declaration"] == "Paper.theorem_4_6" and "finite support" in rows[0]["narrower"]
    assert "Paper.grid_lower" in [row["declaration"] for row in rows]
    assert {row["theorem"] for row in rows} == {"4.6"}
    assert all(
        row["axioms"] and set(row["axioms"]) <= set(toolchain.STANDARD_AXIOMS) for row in rows
    )
    assert json.loads(proved.to_json())["values"]["formal"] == rows


def test_the_terminal_leads_with_the_statement_and_how_it_is_narrower(proved):
    text, own = flat(str(proved)), STATED["Paper.theorem_4_6"]
    headline = "theorem 4.6: holds, for every size as stated in Lean (narrower than the paper)"
    assert str(proved).partition("\n")[0] == headline
    assert text.index(own.narrower) < text.index(flat(own.source)) < text.index("1 proved")
    assert "not checked in this run" not in text and "The graphs of all the other" not in text


@pytest.mark.parametrize("suffix", ["md", "html", "tex"])
def test_every_review_leads_with_the_statement(suffix, proved, tmp_path):
    verifier.report(proved, out=tmp_path / f"r.{suffix}")
    text = flat((tmp_path / f"r.{suffix}").read_text(encoding="utf-8"))
    statement = text.index("RuleLearns (hypotheses")
    assert text.index("Narrower than the paper") < statement < text.index("listed step by step")
    assert "not checked in this run" not in text and "Lean was not run" not in text
    assert "Tripartite.lean" in text and ("def RuleLearns" in text) == (suffix == "html")


def test_a_notebook_shows_the_statement(proved):
    assert flat(STATED["Paper.theorem_4_6"].source) in flat(proved._repr_html_())


def test_latex_has_every_symbol_of_the_statements(tmp_path):
    blocks = [Source(one.source.splitlines()) for one in STATED.values()]
    blocks += [Paragraph(Prose(" ".join(one.paragraphs)), one.title) for one in STATED.values()]
    (tmp_path / "r.tex").write_text(text := latex.latex(blocks))
    assert "U+" not in text
    if shutil.which("pdflatex"):
        words = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "r.tex"]
        subprocess.run(words, cwd=tmp_path, check=True, capture_output=True)


def test_a_statement_that_is_not_narrower_is_not_called_so(lean, command):
    done = command("theorem", "3.3", "--lean", "--jobs", 1)
    assert done.code == 0 and "as stated in Lean\n" in done.out and "arrower" not in done.out


def test_the_headline_counts_the_theorems_that_lean_proved(lean):
    result = verifier.theorem("2.5", "3.3", lean=True, jobs=1)
    assert "for 1 of the 2 theorems as stated in Lean" in str(result).partition("\n")[0]
    assert [row["theorem"] for row in result.values["formal"]] == ["3.3"]


@pytest.mark.parametrize(("word", "number"), [("Finding 4", "5.7"), ("grid-lower", "4.6")])
def test_a_statement_s_name_means_the_theorem_that_it_goes_with(word, number):
    assert verifier.theorem(word, timeout=0.01, jobs=1).params["numbers"] == (number,)


@pytest.mark.parametrize("suffix", ["md", "html", "tex"])
def test_without_the_option_a_proof_is_there_and_was_not_checked(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(toolchain, "program", lambda: pytest.fail("Lean was looked for"))
    result = verifier.theorem("3.2", jobs=1, out=tmp_path / f"r.{suffix}")
    assert "formal" not in result.values and NOT_RUN in result.unchecked
    for text in map(flat, (str(result), (tmp_path / f"r.{suffix}").read_text(encoding="utf-8"))):
        assert "There is a proof for every size, which was not checked in this run." in text
        assert "Narrower: distributions have finite support" in text
        assert "Lean accepts" not in text and "Proved in Lean" not in text


def test_a_certificate_is_the_same_with_lean_and_never_says_that_it_ran(lean, tmp_path, command):
    with_lean, without, later = (tmp_path / f"{name}.json" for name in "abc")
    verifier.theorem("3.3", lean=True, cert=with_lean, jobs=1).save(later)
    verifier.theorem("3.3", cert=without, jobs=1)
    assert with_lean.read_text() == without.read_text() == later.read_text()
    checked = verifier.check(later)
    assert "formal" not in checked.values and NOT_RUN in checked.unchecked
    assert "for the finite steps only" in command("check", later).out
    verifier.report(later, out=tmp_path / "r.md")
    assert "Lean was not run" in (tmp_path / "r.md").read_text(encoding="utf-8")


def test_a_certificate_cannot_state_that_lean_ran(tmp_path):
    verifier.theorem("3.3", cert=tmp_path / "c.json", jobs=1)
    fields = json.loads((tmp_path / "c.json").read_text())
    fields["values"]["formal"] = [
        {"theorem": "3.3", "declaration": "Paper.lemma_3_3", "axioms": []}
    ]
    (tmp_path / "c.json").write_text(json.dumps(fields))
    with pytest.raises(verifier.Invalid):
        verifier.check(tmp_path / "c.json")


@pytest.mark.parametrize(
    ("number", "cause"), [("4.6", "Install elan"), ("2.5", "no Lean proof of Lemma 2.5")]
)
def test_it_is_refused_before_the_work(number, cause, command, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(driver, "prove", lambda *_: pytest.fail("the work began"))
    refused = command("theorem", number, "--lean")
    assert refused.code == 2 and cause in refused.err


def test_a_file_of_claims_cannot_borrow_a_proof(file_of, command):
    file = file_of('Theorem("Theorem", "9", "All.", [], "None.", formal=["Paper.lemma_3_3"])')
    refused = command("theorem", "9", "--claims", file)
    assert refused.code == 2 and "no Lean sources" in refused.err


@pytest.fixture
def library(lean, tmp_path, monkeypatch):
    """Put a small library in the place of the paper's, with this proof of a Lemma 3.3."""

    def write(proof):
        for part in ("Statements", "Proofs"):
            (tmp_path / "Paper" / part).mkdir(parents=True)
        (tmp_path / "Paper/Statements/Page.lean").write_text(
            "namespace Paper\n/-- **Lemma 3.3.** A sum. -/\n"
            "def Statement.lemma_3_3 : Prop :=\n  1 + 1 = 2\n"
        )
        (tmp_path / "Paper/Proofs/Page.lean").write_text(
            f"import Paper.Statements.Page\nnamespace Paper\n{proof}\n", encoding="utf-8"
        )
        paper = replace(builtin.paper(), lean=tmp_path)
        monkeypatch.setattr(builtin, "paper", lambda: paper)

    return write


HEAD = "theorem lemma_3_3 : Statement.lemma_3_3"


def test_the_statement_shown_is_that_of_the_sources(library):
    library(f"{HEAD} := rfl")
    (row,) = verifier.theorem("3.3", lean=True, jobs=1).values["formal"]
    assert row["statement"].endswith("1 + 1 = 2") and row["axioms"] == []


@pytest.mark.parametrize(
    ("proof", "cause"),
    [
        (f"{HEAD} := sorry", "sorry"),
        (f"set_option warningAsError false\n{HEAD} := sorry", "sorryAx"),
        (f"axiom magic : False\n{HEAD} := magic.elim", "Paper.magic"),
        (f"{HEAD} := by unfold Statement.lemma_3_3; native_decide", "native_decide"),
        (f"{HEAD} ∨ True := .inr trivial", "mismatch"),
        ("theorem other : Statement.lemma_3_3 := rfl", "lack the proof"),
    ],
)
def test_a_bad_proof_fails_and_writes_no_review(proof, cause, library, command, tmp_path):
    library(proof)
    failed = command("theorem", "3.3", "--lean", "--jobs", 1, "--out", tmp_path / "r.md")
    assert failed.code == 70 and cause in failed.err
    assert "holds" not in failed.out and not (tmp_path / "r.md").exists()


def test_a_time_limit_stops_lean(library, tmp_path):
    library(f"#eval IO.sleep 600000\n{HEAD} := rfl")
    result = verifier.theorem("3.3", lean=True, timeout=3, jobs=1, out=tmp_path / "r.md")
    assert (result.verdict, result.values["formal"]) == ("undecided", [])
    assert NOT_RUN in result.unchecked and "(time limit)" in flat(str(result))
    assert "Proved in Lean" not in (tmp_path / "r.md").read_text(encoding="utf-8")
    result.save(tmp_path / "c.json")
    assert "formal" not in verifier.check(tmp_path / "c.json").values


def test_an_interruption_leaves_the_finite_steps(lean, command, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(toolchain, "axioms", interrupt)
    stopped = command("theorem", "3.3", "--lean", "--jobs", 1)
    assert stopped.code == 130 and stopped.out.startswith("theorem 3.3: undecided")
    assert "1 proved" in stopped.out


def test_lean_s_proof_does_not_hide_a_broken_construction(lean, monkeypatch):
    from verifier.paper import constructions

    def with_zeros(b, u, bits=constructions.public_bits):
        return dict.fromkeys(bits(b, u), 0)

    monkeypatch.setattr(constructions, "public_bits", with_zeros)
    result = verifier.theorem("3.2", lean=True, jobs=1)
    assert str(result).startswith("theorem 3.2: refuted, for the finite steps only\n")
