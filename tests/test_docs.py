"""Every example in the manual is run, page by page, in a folder of its own."""

import doctest
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import verifier

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page):
    return re.findall(r"^```(console|pycon)\n(.*?)^```", page.read_text(), re.M | re.S)


def needs_lean(block):
    return re.search(r"^\$ .* --lean\b", block, re.M)


def run_console(block):
    """Each line shown must be printed, in order. `...` stands for anything."""
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
        words, *shown = example.replace("\\\n", "").splitlines()
        done = subprocess.run(["bash", "-c", words], capture_output=True, text=True)
        printed = " ".join((done.stdout + done.stderr).split())
        assert done.returncode in ((0, 1, 2, 3) if shown else (0,)), f"{words}\n{printed}"
        at = 0
        for piece in (" ".join(piece.split()) for line in shown for piece in line.split("...")):
            assert piece in printed[at:], f"{words}\nlacks: {piece}\n{done.stdout}{done.stderr}"
            at = printed.index(piece, at) + len(piece)


@pytest.fixture
def in_checkout(tmp_path, monkeypatch):
    for folder in ("instances", "proofs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@each_page
def test_examples(page, in_checkout):
    names = {}
    for kind, block in blocks(page):
        if needs_lean(block):
            continue
        if kind == "console":
            run_console(block)
            continue
        test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
        runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        assert not runner.run(test, clear_globs=False).failed
        names = test.globs


def test_examples_that_need_lean(lean, in_checkout):
    chosen = [block for page in PAGES for _, block in blocks(page) if needs_lean(block)]
    assert chosen
    for block in chosen:
        run_console(block)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([\w./-]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_docstring_examples():
    names = [m.name for m in pkgutil.walk_packages(verifier.__path__, "verifier.")]
    modules = [import_module(name) for name in names if "__main__" not in name]
    outcomes = [doctest.testmod(m, optionflags=doctest.NORMALIZE_WHITESPACE) for m in modules]
    assert sum(outcome.attempted for outcome in outcomes)
    assert not any(outcome.failed for outcome in outcomes)
