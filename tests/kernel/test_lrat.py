import bz2
import gzip
import lzma
import os
import subprocess
import sys
import tracemalloc
from pathlib import Path
from random import Random

import numpy as np
import pytest
from agreement import sat as agreement
from oracle import sat as oracle

import verifier
from verifier.kernel import lrat
from verifier.readers import dimacs

FORGED = Path(__file__).parents[1] / "forged" / "lrat"
SQUARE = [[1, 2], [1, -2], [-1, 2], [-1, -2]]
PROOF = b"5 1 0 1 2 0\n6 0 5 3 4 0\n"


@pytest.mark.parametrize("proof", sorted(FORGED.glob("*.lrat")), ids=lambda path: path.stem)
def test_a_forged_proof_is_rejected_for_its_fault(proof, command, both_ways):
    # Each file's first line names its formula and the reason that is expected.
    comment = proof.read_text().partition("\n")[0] or "c unsatisfiable.cnf: the empty clause"
    formula, _, reason = comment.removeprefix("c ").partition(": ")
    outcome = command("lrat", FORGED / formula, proof)
    assert (outcome.code, outcome.err) == (1, "")
    assert reason in outcome.out and outcome.out.endswith("\ns NOT VERIFIED\n")


# Binary proofs for SQUARE, in hexadecimal. 61 is `a`, 64 is `d`, and a number n is 2n.
FIRST, LAST = "61 0a 02 00 02 04 00", "61 0c 00 0a 06 08 00"
FORGED_BINARY = {
    "cut-after-the-letter": (f"{FIRST} 61", "step 2 of the proof: the proof is cut off"),
    "cut-before-the-last-zero": (f"{FIRST} {LAST[:-3]}", "cut off"),
    "cut-inside-a-number": (f"{FIRST} 61 8c", "cut off"),
    "cut-between-steps": (FIRST, "without the empty clause"),
    "cut-inside-a-deletion-after-the-end": (f"{FIRST} {LAST} 64 02", "step 3"),
    "newline-after-the-end": (f"{FIRST} {LAST} 0a", "must begin with `a` or `d`"),
    "zeros-after-the-end": (f"{FIRST} {LAST} 00 00", "must begin with `a` or `d`"),
    "text-after-binary": (FIRST + b"6 0 5 3 4 0".hex(), "must begin with `a` or `d`"),
    "minus-zero-ends-the-clause": (f"{FIRST} 61 0c 01 0a 06 08 00", "minus zero"),
    "id-zero": ("61 00 00", "positive ids"),
    "negative-id": (f"61 0b 02 00 02 04 00 {LAST}", "positive ids"),
    "id-of-a-live-clause": ("61 08 02 00 02 04 00", "the id 4 belongs"),
    "negative-deletion": (f"64 03 00 {FIRST} {LAST}", "positive ids"),
    "hint-to-a-deleted-clause": (f"{FIRST} 64 0a 00 {LAST}", "the hint 5 names"),
    "hint-wraps-at-32-bits": (f"{FIRST} 61 0c 00 8a80808020 06 08 00", "4294967301"),
    "hint-wraps-at-64-bits": (f"{FIRST} 61 0c 00 8a808080808080808002 06 08 00", "is above"),
    "hint-past-the-limit": (f"{FIRST} 61 0c 00 8a8080808080808040 06 08 00", "is above"),
    "literal-with-the-wrong-sign": (f"61 0a 03 00 02 04 00 {LAST}", "step 1"),
    "empty-clause-without-hints": ("61 0a 00 00", "end without a conflict"),
    "drat-not-lrat": ("61 02 00 61 00", "step 1"),
}


@pytest.mark.parametrize("fault", FORGED_BINARY)
def test_a_forged_binary_proof_is_rejected_for_its_fault(fault, both_ways):
    assert verifier.lrat(SQUARE, bytes.fromhex(FIRST + LAST))
    proof, reason = FORGED_BINARY[fault]
    assert reason in verifier.lrat(SQUARE, bytes.fromhex(proof)).reason


def test_other_tools_proofs_are_accepted(public, command, both_ways):
    formulas = sorted((public / "lrat").glob("*.cnf"))
    assert formulas
    proofs = [formula.with_suffix(".lrat") for formula in formulas]
    for proof in [*proofs, public / "lrat-binary" / "add4.lrit"]:
        outcome = command("lrat", proof.with_suffix(".cnf"), proof)
        assert (outcome.code, outcome.out) == (0, "s VERIFIED\n")


@pytest.mark.parametrize(
    "proof",
    [
        PROOF.rstrip(),
        PROOF.replace(b"\n", b" \r\n\r\n").replace(b" ", b"\t "),
        b"\xef\xbb\xbfc a comment\n4 d 0\n4 d 77 0\n" + PROOF + b"6 d 6 0\n",
        b"5 1 1 1 0 1 2 0\n5 d 1 2 0\n1 0 5 5 3 4 0\n",
        b"5 1 0 -3 1 2 -4 1 2 0\n6 0 5 3 4 0\n",
        b"7 3 -1 0 0\n8 -3 1 0 0\n9 3 0 7 1 2 0\n10 0 9 8 3 4 0\n",
    ],
    ids=["no-newline", "spaces", "comments", "repeats", "rat", "definition"],
)
def test_valid_proofs_in_many_styles(proof, tmp_path, both_ways):
    (tmp_path / "p.lrat").write_bytes(proof)
    assert verifier.lrat(np.array(SQUARE), tmp_path / "p.lrat").verdict == "holds"


def test_a_formula_with_the_empty_clause_needs_no_step():
    assert verifier.lrat([[1], []], b"")
    assert not verifier.lrat([], b"")


def test_fuzzed_proofs_agree_with_the_oracle(both_ways):
    for seed in range(250):
        agreement.trial(seed)


def chain(steps, stride):
    """A proof that keeps defining new variables, with only a few clauses alive."""
    yield b"5 1 0 1 2 0\n"
    key, variable = 5, 1
    for step in range(1, steps + 1):
        new, fresh = 5 + 2 * step * stride, 2 + step * stride
        yield b"%d %d %d 0 0\n%d %d 0 %d %d 0\n0 d %d %d 0\n" % (
            *(new, fresh, -variable),
            *(new + 1, fresh, key, new),
            *(new, key),
        )
        key, variable = new + 1, fresh
    yield b"6 1 0 1 2 0\n7 0 6 3 4 0\n"


@pytest.mark.parametrize("stride", [1, 2**40])
def test_memory_follows_the_live_clauses(stride, both_ways):
    lrat.refute(SQUARE, chain(500, stride))  # whatever is compiled is compiled by now
    peaks = []
    for steps in (500, 1500):
        tracemalloc.start()
        lrat.refute(SQUARE, chain(steps, stride))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_a_move_to_new_memory_keeps_clauses_deletions_and_lines(both_ways):
    *steps, end = chain(2000, 3)
    assert agreement.first_fault(SQUARE, [*steps, b"8 2 0 5 3 0\n", end]) == 6002
    assert agreement.first_fault(SQUARE, [*steps, b"8 -6002 0 0\n", end]) == 6002
    assert agreement.first_fault(SQUARE, [b"9 1 0 1 2 0\n8 0 9 3 4 0\n8 d 8 9 0\n", *steps]) is None


def test_every_literal_may_bring_a_new_variable(both_ways):
    wide = [list(range(10, 20_000))]
    fresh = b" ".join(b"%d" % v for v in range(10**6, 10**6 + 50_000))
    assert verifier.lrat(SQUARE + wide, b"9 " + fresh + b" 0 0\n7 1 0 1 2 0\n8 0 7 3 4 0")


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(lrat, "MAX_LINE_BYTES", 1000)
    with pytest.raises(verifier.Invalid, match="longer than"):
        lrat.refute(SQUARE, iter(lambda: b"1 ", None))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress, bz2.compress])
@pytest.mark.parametrize("proof", [PROOF, oracle.as_binary(PROOF)], ids=["text", "binary"])
def test_files_pipes_and_bytes_may_be_compressed(pack, proof, tmp_path, command):
    formula = tmp_path / "formula"
    formula.write_bytes(pack(b"p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n"))
    (tmp_path / "proof").write_bytes(pack(proof))
    assert command("lrat", formula, tmp_path / "proof").out == "s VERIFIED\n"
    assert verifier.lrat(formula, pack(proof))
    assert not verifier.lrat(formula, pack(proof[:-3]))
    source, sink = os.pipe()
    with open(source), open(sink, "wb") as pipe:
        pipe.write(pack(proof))
        pipe.close()
        assert verifier.lrat(formula, f"/dev/fd/{source}")


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, bz2.compress])
def test_a_damaged_archive_is_bad_input(pack, tmp_path, command):
    whole, path = pack(PROOF), tmp_path / "damaged"
    for content in (whole[:-5], whole[:12] + bytes(8) + whole[20:]):
        path.write_bytes(content)
        for files in ((FORGED / "unsatisfiable.cnf", path), (path, FORGED / "empty.lrat")):
            outcome = command("lrat", *files)
            assert outcome.code == 2 and "cannot be read: the archive is damaged" in outcome.err


def test_a_small_proof_loads_neither_numba_nor_a_solver(monkeypatch):
    monkeypatch.delenv("VERIFY_COMPILE", raising=False)
    code = (
        f"import sys, verifier; assert verifier.lrat({SQUARE}, {PROOF});"
        "assert not {'numba', 'pysolvers'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffc hello\r\n\r\np  cnf 9 2 \r\n 1 -2 0\r\nc between\r\n2 0",
        "p cnf 2 2\n1\n-2 0 2\n0\n",
        "p cnf 2 2\n1 -2 0\n2 0\n%\n0\n\n",
    ],
)
def test_dimacs_as_people_save_it(text, tmp_path):
    (tmp_path / "f.cnf").write_bytes(text.encode())
    assert dimacs.read(tmp_path / "f.cnf").tolist() == [1, -2, 0, 2, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected the header"),
        ("c no header\n1 0\n", "line 2: expected the header"),
        ("p cnf 1 2\n1 0\n", "line 1: the header says 2 clauses, and there are 1"),
        ("p cnf 1 1\n1 0\n-1 0\n", "line 1: the header says 1 clauses, and there are 2"),
        ("p cnf 1 2\n1 0\nc\n-2 0\n", "line 4: the literal -2 is past"),
        ("p cnf 1 2\n1 0\n-1\n\n", "line 3: the last clause does not end"),
        ("p cnf 20 1\n\n1_0 0\n", "line 3: '1_0' is not a literal"),
        (f"p cnf {10**17 + 1} 0\n", "line 1: the limit is"),
    ],
)
def test_a_malformed_formula_is_bad_input(text, message, tmp_path, command):
    (tmp_path / "f.cnf").write_text(text)
    outcome = command("lrat", tmp_path / "f.cnf", FORGED / "empty.lrat")
    assert (outcome.code, outcome.out) == (2, "")
    assert f"f.cnf, {message}" in outcome.err


def test_a_missing_file_or_a_zero_literal_is_bad_input(command, tmp_path):
    assert command("lrat", tmp_path / "absent.cnf", FORGED / "empty.lrat").code == 2
    assert command("lrat", FORGED / "satisfiable.cnf", tmp_path).code == 2
    for formula in ([[1, 0]], [[1.5]], [1, 2]):
        with pytest.raises(verifier.BadInput):
            verifier.lrat(formula, PROOF)


def test_fuzzed_formulas_agree_with_the_oracle(tmp_path):
    taken = 0
    for seed in range(1500):
        random = Random(seed)
        clauses = agreement.formula(random).clauses[:4]
        lines = ["c x", f"p cnf 9 {len(clauses)}", *(" ".join(map(str, [*c, 0])) for c in clauses)]
        text = agreement.damaged(random, "\n".join(lines).encode())
        (tmp_path / "f.cnf").write_bytes(text)
        try:
            found = dimacs.read(tmp_path / "f.cnf").tolist()
        except verifier.BadInput:
            found = None
        expected = oracle.read_dimacs(text.decode(errors="replace"))
        assert found == (expected and [x for clause in expected for x in [*clause, 0]]), text
        taken += found is not None
    assert 50 < taken < 1000
