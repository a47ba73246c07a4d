"""All that the Lean libraries declare, and not only what a command asks for."""

import re

import pytest
from formal.evaluating import LIBRARIES, PAPER, evaluated, modules

from verifier import registry
from verifier.formal import statements, toolchain

STATED = statements.in_library(PAPER)


def text(module):
    return toolchain.sources([module], LIBRARIES)[module].read_text(encoding="utf-8")


def code(module):
    """Without its comments, where a line of prose may start with "theorem"."""
    return re.sub(r"/-.*?-/", "", text(module), flags=re.S)


def beyond_the_standard(declarations):
    standard = set(toolchain.STANDARD_AXIOMS)
    return {name for _, name, axioms in declarations if not set(axioms) <= standard}


@pytest.fixture(scope="module")
def audit(lean, tmp_path_factory):
    asked = {
        "axioms": "← Audit.axioms [`Learning, `Paper]",
        "statements": "← Audit.statements",
        "types": "← Audit.types",
    }
    return evaluated(tmp_path_factory.mktemp("audit"), ["Audit", *modules()], asked)


def test_every_statement_has_a_proof_and_one_command():
    pages = "".join(text(module) for module in modules() if module.startswith("Paper."))
    assert len(STATED) == len(re.findall(r"\b(?:def|abbrev)\s+Statement\.", pages))
    assert STATED.keys() == statements.proofs(PAPER).keys()
    reached = [name for one in registry.theorems().values() for name in one.formal]
    assert sorted(reached) == sorted(STATED)


def test_a_theorem_s_own_statement_comes_first():
    for one in registry.theorems().values():
        for own in statements.of(registry.papers()[0], one)[:1]:
            assert re.match(rf"{one.kind} {re.escape(one.number)}[.,]$", own.title)


def test_a_statement_that_says_a_class_is_learnt_says_how_it_is_narrower():
    for one in registry.theorems().values():
        for own in statements.of(registry.papers()[0], one)[:1]:
            assert bool(own.narrower) or not re.search("Learn(s|able)|failureChance", own.source)
    for one in STATED.values():
        assert bool(one.narrower) == ("narrower" in " ".join(one.paragraphs).lower())


def test_no_source_goes_around_the_kernel_or_evaluates_other_code():
    for module in modules():
        words = r"skipKernelTC|\b(unsafe|implemented_by|extern|csimp|run_cmd|run_meta|elab)\b"
        assert not re.search(words, code(module)), module


def test_the_libraries_name_one_version_of_lean():
    assert (PAPER / "lean-toolchain").read_text() == toolchain.TOOLCHAIN.read_text()


def test_every_declaration_rests_on_the_standard_axioms_alone(audit):
    assert not beyond_the_standard(audit["axioms"])
    audited = {(module, name.rpartition(".")[2]) for module, name, _ in audit["axioms"]}
    written = {
        (module, name.rpartition(".")[2])
        for module in modules()
        for name in re.findall(
            r"^(?:@\[.*\] |private |protected )*theorem (\S+)", code(module), re.M
        )
    }
    assert len(written) > len(STATED) and not written - audited


def test_that_audit_finds_an_axiom_that_no_statement_uses(lean, tmp_path):
    (tmp_path / "Extra.lean").write_text(
        "axiom magic : False\ntheorem wrong : 0 = 1 := magic.elim\ntheorem right : 0 = 0 := rfl\n"
    )
    found = evaluated(tmp_path, ["Audit", "Extra"], {"axioms": "← Audit.axioms [`Extra]"})
    assert beyond_the_standard(found["axioms"]) == {"magic", "wrong"}


def test_what_is_shown_is_all_of_the_statement_that_lean_read(audit):
    shown = {one.proposition: one for one in STATED.values()}
    assert {name for name, *_ in audit["statements"]} == shown.keys()
    for name, module, first, last in audit["statements"]:
        one, read = shown[name], "\n".join(text(module).splitlines()[first - 1 : last])
        docstring, _, source = read.partition("-/\n")
        assert (module, source) == (one.page, one.source)
        words = f"/-- **{one.title}** {' '.join(one.paragraphs)}"
        assert docstring.split() == words.split()


def test_the_type_of_each_theorem_is_its_statement(audit):
    assert {(name, one.proposition) for name, one in STATED.items()} <= set(
        map(tuple, audit["types"])
    )


def test_a_page_of_statements_imports_no_proof():
    for module in toolchain.sources({one.page for one in STATED.values()}, LIBRARIES):
        assert not re.search(r"^(theorem|lemma) ", code(module), re.M), module
