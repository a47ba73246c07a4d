import html
import os
import shutil
import subprocess
from contextlib import suppress
from itertools import product
from xml.etree import ElementTree

import pytest
from conftest import ROOT

import verifier
from verifier.registry import theorems
from verifier.render import page, steps
from verifier.render.document import Paragraph, Prose
from verifier.render.latex import latex
from verifier.render.markdown import markdown

NAMES = ["<script>document.title='x'</script>", r"\input{x}", "$a_%#&$|[é猫]"]


def program(name):
    if not shutil.which(name) and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    return name


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    for q in (2, 7, 11):
        verifier.verify("lemma4-mixing", q=q, cert=folder / f"{q}.json")
    cube = {"table": list(product(range(2), repeat=3)), "points": NAMES}
    verifier.dim(cube, cert=folder / "cube.json")
    verifier.search("hexagon", n=2, distinct=True, cert=folder / "hexagon.json")
    system = [(a, b, "<", 0) for a, b in zip(NAMES, NAMES[1:] + NAMES[:1], strict=True)]
    verifier.constraints(system, cert=folder / "cycle.json")
    verifier.constraints(system[:2], cert=folder / "chain.json")
    return folder


def test_the_page_in_a_browser(folder, tmp_path, command):
    assert command("report", folder, "--out", tmp_path / "r.html").code == 0
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync disable-dev-shm-usage disable-hang-monitor"
    flags += " dump-dom" + " no-sandbox" * (os.geteuid() == 0)
    words = [program("chromium"), *(f"--{flag}" for flag in flags.split())]
    for attempt in range(3):  # on a busy machine the browser can give up on its own start
        profile = f"--user-data-dir={tmp_path}/profile-{attempt}"
        with suppress(subprocess.TimeoutExpired):
            place = [profile, (tmp_path / "r.html").as_uri()]
            dom = subprocess.run(words + place, capture_output=True, text=True, timeout=90).stdout
            if "</html>" in dom:
                break
    else:
        pytest.fail("the browser gave no page")
    assert "<title>verify: checked results</title>" in dom
    assert "<script" not in dom
    assert "&lt;script&gt;" in dom
    assert '<a href="#theorem-4.2">' in dom and '<h2 id="theorem-4.2">' in dom
    assert dom.count("<img ") == dom.count('src="data:image/svg+xml') > 5
    assert (
        "http"
        not in (tmp_path / "r.html").read_text().replace("http-equiv", "").partition("<img")[0]
    )


@pytest.mark.parametrize("main", ["r.tex", "paper.tex"])
def test_the_latex_compiles_alone_and_in_a_paper(main, folder, tmp_path):
    verifier.report(folder, ROOT / "proofs/lemma4-mixing.json", out=tmp_path / "r.tex")
    paper = r"\documentclass{article}\begin{document}\input{r}\typeout{went on}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    words = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", main]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert ("went on" in done.stdout) == (main == "paper.tex")
    assert r"$\backslash$input$\{$x$\}$" in (tmp_path / "r.tex").read_text()


def test_markdown(folder, tmp_path):
    verifier.report(folder, out=tmp_path / "r.md")
    text = (tmp_path / "r.md").read_text()
    assert "   - Proved at q = 7. Fewest incidences: 83, where the paper's bound is 57." in text
    assert "| &lt;script&gt;document.title='x'&lt;/script&gt; | \\\\input{x} | &lt; | 0 |" in text
    assert r"\$a\_%\#&amp;\$\|\[é猫\]" in text
    assert "<script" not in text


@pytest.mark.parametrize("name", ["# big", "1. first", "- item", "www.a.org", "`x`", "2^m"])
def test_a_name_is_never_read_as_markup(name):
    written = markdown([Paragraph(name)]).splitlines()[2]
    assert written.replace("\\", "") == name
    assert (written == name) == (name == "2^m")
    assert f">{name}</p>" in page.fragment([Paragraph(name)])


def test_our_own_words_are_typeset():
    blocks = [Paragraph(Prose("`a` (1 − ε)^(k − 1)/d_OD, min_error"))]
    assert "`a` (1 − ε)<sup>k − 1</sup>/d<sub>OD</sub>, min_error" in markdown(blocks)
    assert r"\textsuperscript{k $-$ 1}/d\textsubscript{OD}" in latex(blocks)


def test_latex_has_a_letter_for_all_that_the_theorems_say():
    words = [
        text
        for one in theorems().values()
        for text in (one.says, one.unchecked, *one.findings, *(step.words for step in one.steps))
    ]
    assert "U+" not in latex([Paragraph(text) for text in words])


def test_single_certificates_are_read_as_steps(folder, tmp_path):
    other_class = verifier.verify("lemma2-range", class_="cantor:points=2+cantor:points=4")
    results = [*verifier.check(folder.glob("[27].json")), other_class]
    (reading,) = [
        r for r in steps.readings([one.run for one in results]) if r.name == "Theorem 4.2"
    ]
    for line in reading.lines:
        expected = {None: "not checked", "lemma4-mixing": "proved"}
        assert line.mark == expected.get(line.step.claim, "no certificate")
        assert len(line.checks) == 2 * (line.step.claim == "lemma4-mixing")
    verifier.report(results, out=tmp_path / "r.md")
    text = (tmp_path / "r.md").read_text()
    assert "## Theorem 4.2" in text and "## Theorem 3.1" not in text
    assert "Steps that these results do not settle: 1, 2, 3" in text


@pytest.mark.parametrize("suffix", ["html", "tex", "md"])
def test_a_report_has_each_qualification_and_ends_with_what_was_not_checked(suffix, tmp_path):
    result = verifier.verify("thm4-local", m=3, n=1)
    verifier.report(result, out=tmp_path / f"r.{suffix}")
    text = html.unescape((tmp_path / f"r.{suffix}").read_text())
    steps_part, _, checks_part = text.partition("The finite checks")
    (qualification,) = result.run.qualifications
    assert qualification in steps_part and f"holds, {qualification}" in checks_part
    assert "holds" not in steps_part.replace("That holds for every m", "")
    last = text.rpartition("What was not checked")[2]
    assert "Theorem 4.6: Step" in last and "thm4" not in last


def test_a_surprise_comes_first(tmp_path):
    refuted = verifier.verify("lemma2-range", class_="tripartite:n=1+tripartite:n=1")
    verifier.report(refuted, out=tmp_path / "r.md")
    assert "refuted" in (tmp_path / "r.md").read_text().partition("\n## ")[0]


@pytest.mark.parametrize("suffix", ["tex", "md"])
def test_a_report_that_somebody_added_to_is_not_replaced(suffix, tmp_path):
    result, out = verifier.dim("hexagon"), tmp_path / f"r.{suffix}"
    for _ in range(2):
        verifier.report(result, out=out)
    out.write_text(out.read_text() + "My remarks.\n")
    with pytest.raises(verifier.BadInput, match="would be replaced"):
        verifier.report(result, out=out)


@pytest.mark.parametrize("suffix", ["html", "tex", "md"])
def test_an_invalid_certificate_is_never_shown_as_proved(suffix, tmp_path, command):
    forged, out = ROOT / "tests/forged/certificates/changed-value.json", tmp_path / f"r.{suffix}"
    assert command("report", forged, "--out", out).code == 1
    body = out.read_text().rpartition("</style>")[2]
    assert "invalid" in body.lower()
    assert "holds" not in body


def test_an_unknown_format_is_bad_input(folder, tmp_path, command):
    assert command("report", folder, "--out", tmp_path / "r.docx").code == 2


def test_pictures_are_named_after_their_certificates(folder, tmp_path):
    chosen = [folder / f"{name}.json" for name in ("2", "7", "cycle")]
    shutil.copy(chosen[0], copy := tmp_path / "2.json")
    verifier.report(chosen, copy, out=tmp_path / "r.md", pictures=tmp_path)
    names = {"2-incidence", "2-2-incidence", "7-incidence", "cycle-preferences"}
    assert {path.stem for path in tmp_path.glob("*.pdf")} == names | {"lemma4-mixing-growth"}
    texts = set(ElementTree.parse(tmp_path / "cycle-preferences.svg").getroot().itertext())
    assert {r"\input{x}", NAMES[2], "<script>do…pt>"} <= texts


def test_somebody_s_picture_is_refused_before_the_report(folder, tmp_path, command):
    (tmp_path / "cycle-preferences.svg").write_text("mine")
    outcome = command("report", folder, "--out", tmp_path / "r.md", "--pictures", tmp_path)
    assert outcome.code == 2 and not (tmp_path / "r.md").exists()


def test_notebooks_show_results():
    fragment = verifier.search("hexagon", n=2, distinct=True)._repr_html_()
    assert fragment.count("<img") == 2
    assert "solved" in fragment
    assert "Not checked:" in fragment.strip().splitlines()[-1]
