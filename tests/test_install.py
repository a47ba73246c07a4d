"""The product as a user gets it: built into a wheel, away from the checkout."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder)
    return folder


def python(folder, *words, path=()):
    """Run with no site-packages but those in `path`."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [folder, *path]))}
    words = [sys.executable, "-S", *map(str, words)]
    return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_wheel_proves_checks_and_reports(site):
    libraries = [Path(np.__file__).parents[1]]
    for words, expected in (
        ("lemma4-mixing --q 7 --cert c.json", "83"),
        ("check c.json", ": valid"),
        ("report c.json --out c.html", "Wrote"),
    ):
        done = python(site, "-m", "verifier", *words.split(), path=libraries)
        assert (done.returncode, expected in done.stdout) == (0, True), done.stderr
    assert (site / "verifier/py.typed").exists()


def test_the_wheel_has_every_lean_source_and_nothing_built(site):
    def lean_files(root):
        folders = [root / "verifier/formal", root / "verifier/paper/lean"]
        files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
        return {str(f.relative_to(root)) for f in files if f.suffix not in (".py", ".pyc")}

    sources = {name for name in lean_files(ROOT) if not re.search(r"\.lake/|lake-manifest", name)}
    assert lean_files(site) == sources
    assert {"verifier/formal/lean-toolchain", "verifier/paper/lean/lean-toolchain"} <= sources


def test_the_wheel_has_lean_check_a_theorem(site, lean):
    words = ["-m", "verifier", "theorem", "3.3", "--lean"]
    done = python(site, *words, path=[Path(np.__file__).parents[1]])
    assert (done.returncode, "Lean accepts" in done.stdout) == (0, True), done.stderr


def test_the_checker_needs_only_numpy(site, tmp_path):
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (tmp_path / part.name).symlink_to(part)
    assert python(site, "-c", "import numba", path=[tmp_path]).returncode == 1
    # The hunts in proofs/findings need compiled loops to end soon. Another test checks them.
    paths = [path for path in (ROOT / "proofs").rglob("*.json") if path.parent.name != "findings"]
    done = python(site, "-m", "verifier.checker", *paths, path=[tmp_path])
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(": valid") == len(paths)
