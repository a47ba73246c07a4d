import json
import os
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent, indent

import pytest

import verifier
from verifier import cli

ROOT = Path(__file__).parents[1]
PUBLIC = ROOT.parent / "shared" / "public"

# A shell starts a background job with SIGINT ignored, which the processes of a test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(capsys):
    """Run `verify` with these words, in this process."""

    def run(*words):
        capsys.readouterr()
        try:
            code = cli.main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def certified(tmp_path):
    """Give back a result once its saved certificate has been accepted with the same answer."""

    def round_trip(result, **options):
        (tmp_path / "certified.json").unlink(missing_ok=True)
        result.save(tmp_path / "certified.json")
        checked = verifier.check(tmp_path / "certified.json", **options)
        assert (checked.verdict, checked.values) == (result.verdict, result.values)
        return result

    return round_trip


@pytest.fixture(params=["never", "always"])
def both_ways(request, monkeypatch):
    """Run a test with the hot loops interpreted, and again compiled."""
    monkeypatch.setenv("VERIFY_COMPILE", request.param)


@pytest.fixture
def public():
    """Other people's planes and proofs, which are not part of this repository."""
    if not PUBLIC.is_dir():
        pytest.skip("the public files are absent")
    return PUBLIC


@pytest.fixture(scope="session")
def lean():
    """Lean is optional for users. In CI it is not, so there its tests fail without it."""
    if not shutil.which("lean"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Lean is not on the path")


@pytest.fixture
def saved(tmp_path):
    """A file with this text."""

    def save(content, name="given.txt"):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return save


@pytest.fixture
def file_of(tmp_path):
    """A file of claims with this text, which starts at line 3."""
    head = "from fractions import Fraction\nfrom verifier.claims import *\n"

    def write(text, name="mine.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(head + dedent(text).lstrip("\n"))
        return path

    return write


@pytest.fixture
def claim_of(file_of):
    """A file with the claim `mine`, whose body starts at line 6."""

    def write(body, name="mine.py"):
        head = '@claim("mine")\ndef mine(run):\n    """It is so."""\n'
        return file_of(head + indent(dedent(body).lstrip("\n"), "    "), name)

    return write
