import os
import shutil
import subprocess
from contextlib import suppress
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import pytest

import verifier
from verifier.render import pictures

ROOT = Path(__file__).parents[2]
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
    assert command("report", folder, ROOT / "proofs", "--out", tmp_path / "r.html").code == 0
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync disable-dev-shm-usage disable-hang-monitor"
    flags += " dump-dom" + " no-sandbox" * (os.geteuid() == 0)
    words = [program("chromium"), *(f"--{flag}" for flag in flags.split())]
    for attempt in range(3):  # on a busy machine the browser can give up on its own start
        profile = f"--user-data-dir={tmp_path}/profile-{attempt}"
        with suppress(subprocess.TimeoutExpired):
            page = [profile, (tmp_path / "r.html").as_uri()]
            dom = subprocess.run(words + page, capture_output=True, text=True, timeout=90).stdout
            if "</html>" in dom:
                break
    else:
        pytest.fail("the browser gave no page")
    assert "<title>verify: checked results</title>" in dom
    assert "<script" not in dom
    assert "&lt;script&gt;" in dom
    assert all(f">{claim.id}</a>" in dom for claim in verifier.list())
    assert dom.count("<img ") == dom.count('src="data:image/svg+xml') > 5
    assert (
        "http"
        not in (tmp_path / "r.html").read_text().replace("http-equiv", "").partition("<img")[0]
    )


@pytest.mark.parametrize("main", ["r.tex", "paper.tex"])
def test_the_table_compiles_alone_and_in_a_paper(main, folder, tmp_path):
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
    assert (
        "| A.3 | holds | q = 7 | points: 57; min_edges: 83; paper_chain_suffices: no | 57 |  |"
        in text
    )
    assert "&lt;script&gt;" in text
    assert {line.replace("\\|", "").count("|") for line in text.splitlines()} == {8}


@pytest.mark.parametrize("suffix", ["html", "tex", "md"])
def test_an_invalid_certificate_is_never_shown_as_proved(suffix, tmp_path, command):
    forged, out = ROOT / "tests/forged/certificates/changed-value.json", tmp_path / f"r.{suffix}"
    assert command("report", forged, "--out", out).code == 1
    body = out.read_text().rpartition("</style>")[2]
    assert "invalid" in body.lower()
    assert "holds" not in body


def test_an_unknown_format_is_bad_input(folder, tmp_path, command):
    assert command("report", folder, "--out", tmp_path / "r.docx").code == 2


def test_pictures_are_saved_and_names_stay_text(folder, tmp_path):
    verifier.report(folder, out=tmp_path / "r.md", pictures=tmp_path)
    kinds = {path.stem.rpartition("-")[2] for path in tmp_path.glob("*.pdf")}
    assert kinds == {"incidence", "growth", "pseudocube", "orientation", "families", "preferences"}
    texts = set(ElementTree.parse(tmp_path / "constraints-preferences.svg").getroot().itertext())
    assert {r"\input{x}", NAMES[2], "<script>do…pt>"} <= texts


def test_the_incidence_picture_shows_the_sparse_block():
    picture = verifier.verify("lemma4-mixing", q=7).pictures()["incidence"]
    matrix = picture.figure().axes[0].images[0].get_array()
    assert ((matrix == 3).sum(), (matrix == 3)[:29, :29].sum()) == (83, 83)
    assert picture.image("svg") == picture.image("svg")


def test_large_objects_are_summarised():
    cube = list(product(range(2), repeat=6))
    ring = [(f"x{i}", f"x{(i + 1) % 500}", "<", 0) for i in range(500)]
    for result, kind in (
        (verifier.dim(cube, kind="ds"), "pseudocube"),
        (verifier.search(cube, "any", n=6, distinct=True), "orientation"),
        (verifier.verify("lemma4-mixing", q=13), "incidence"),
        (verifier.constraints(ring), "preferences"),
    ):
        assert 0 < len(result.pictures()[kind].figure().axes[0].texts) < 30


def test_growth_near_one_is_drawn_as_the_distance_from_one():
    runs = [verifier.verify("thm4-weighted-srm", m=1, q=q).run for q in (2, 101)]
    axes = pictures.of_group(runs, runs[0])["growth"].figure().axes[0]
    assert axes.get_ylabel() == "log₁₀(1 − min_failure)"
    assert axes.lines[0].get_ydata()[1] == pytest.approx(-102 * 0.30103)


def test_notebooks_show_results():
    fragment = verifier.search("hexagon", n=2, distinct=True)._repr_html_()
    assert fragment.count("<img") == 2
    assert "solved" in fragment
