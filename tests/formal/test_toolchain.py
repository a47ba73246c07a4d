"""Running Lean: what it accepts, what is refused, and the cache of built modules."""

from concurrent.futures import ThreadPoolExecutor
from subprocess import CompletedProcess

import pytest

from verifier.formal import toolchain
from verifier.formal.toolchain import Rejected, Theorem
from verifier.kernel.errors import BadInput

WANTED = [Theorem("Mine.Top", "top", "Said")]


@pytest.fixture
def library(tmp_path, monkeypatch):
    """Write a library of two modules, with a cache of its own."""
    monkeypatch.setenv("VERIFY_CACHE", str(tmp_path / "cache"))

    def write(proof="rfl", number=2, before=""):
        (tmp_path / "Mine").mkdir(exist_ok=True)
        (tmp_path / "Mine/Base.lean").write_text(f"def Said : Prop := 1 + 1 = {number}\n")
        top = f"import Mine.Base\n{before}\ntheorem top : Said := {proof}\n"
        (tmp_path / "Mine/Top.lean").write_text(top)
        (tmp_path / "Mine/Unneeded.lean").write_text("this does not compile")
        return [tmp_path]

    return write


@pytest.fixture
def built(monkeypatch):
    """What Lean has been run on."""
    seen, run = [], toolchain._Build.run

    def recorded(self, what, *arguments, **options):
        seen.append(what)
        return run(self, what, *arguments, **options)

    monkeypatch.setattr(toolchain._Build, "run", recorded)
    return seen


def test_a_module_is_built_once_until_it_or_an_import_changes(lean, library, built, tmp_path):
    assert toolchain.axioms(WANTED, library()) == {"top": []}
    assert built == ["Mine.Base", "Mine.Top", "the theorems"]
    assert toolchain.axioms(WANTED, library()) == {"top": []}
    assert built[3:] == ["the theorems"]
    for kept in (tmp_path / "cache/lean").iterdir():
        kept.write_bytes(kept.read_bytes()[:-9])
    assert toolchain.axioms(WANTED, library()) == {"top": []}
    assert built[4:] == built[:3]
    with pytest.raises(Rejected, match=r"rejects Mine\.Top"):
        toolchain.axioms(WANTED, library(number=3))


def test_runs_may_overlap(lean, library):
    folders = library("Classical.byContradiction fun no => no rfl")
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: toolchain.axioms(WANTED, folders), range(2)))
    assert answers == [{"top": list(toolchain.STANDARD_AXIOMS)}] * 2


@pytest.mark.parametrize(
    ("proof", "before", "reason"),
    [
        ("sorry", "set_option warn.sorry false", "rests on sorryAx"),
        ("mine", "axiom mine : Said", "rests on mine"),
        ("by unfold Said; native_decide", "", "beyond Lean's standard axioms"),
    ],
)
def test_only_the_standard_axioms_are_allowed(lean, library, proof, before, reason):
    with pytest.raises(Rejected, match=reason):
        toolchain.axioms(WANTED, library(proof, before=before))


def test_a_theorem_must_prove_its_statement(lean, library):
    with pytest.raises(Rejected, match="rejects the theorems"):
        toolchain.axioms([Theorem("Mine.Top", "top", "False")], library())


def test_a_time_limit_is_no_verdict(lean, library):
    with pytest.raises(TimeoutError):
        toolchain.axioms(WANTED, library(), timeout=0.001)


def test_another_version_of_lean_is_named_when_it_fails(library, tmp_path, monkeypatch):
    old = tmp_path / "lean"
    old.write_text('#!/bin/sh\necho "Lean (version 4.1.0, Release)"\n[ "$1" = --version ]\n')
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BadInput, match=r"needs Lean 4\.\d+\.\d+, and found Lean \(version 4\.1\.0"):
        toolchain.axioms(WANTED, library())


@pytest.mark.parametrize(
    "words", ["  what():  failed to create thread", "GNU MP: Cannot allocate memory (size=1112)"]
)
def test_a_lean_with_no_room_has_rejected_nothing(lean, library, monkeypatch, words):
    call = toolchain._Build._call

    def capped(self, *arguments, given=""):
        if arguments == ("--version",):
            return call(self, *arguments)
        return CompletedProcess(arguments, -6, words)

    monkeypatch.setattr(toolchain._Build, "_call", capped)
    with pytest.raises(MemoryError):
        toolchain.axioms(WANTED, library())
