import subprocess
import sys
from contextlib import nullcontext
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
import pytest
from oracle import planes as oracle

import verifier
from verifier import BadInput, Interval, Invalid, verify
from verifier.classes import planes
from verifier.classes.planes import CyclicPlane, ListedPlane
from verifier.paper import constructions
from verifier.paper.section4.plane_questions import MaxIntersection, MinEdges, MinMaxInversions
from verifier.provers import Job
from verifier.provers.kernel import ilp, sat

CLAIMS = ["lemma4-mixing", "lemma4-support", "lemma4-inversion", "thm4-weighted-srm"]
FANO = CyclicPlane(2, np.array([0, 1, 3]))


def listed(lines):
    return ListedPlane.load({"lines": lines, "first": 0})


def broken():
    lines = oracle.desarguesian(2)
    lines[4] = lines[1]
    return lines


@pytest.mark.parametrize(("q", "least"), [(2, 5), (3, 10), (4, 20), (5, 33), (7, 83)])
def test_min_edges_is_exact_up_to_seven(q, least, certified):
    for method in ("auto", "ilp"):
        assert certified(verify("lemma4-mixing", q=q, method=method)).values["min_edges"] == least


def test_the_headline(command):
    outcome = command("lemma4-mixing", "--q", 7, "--json")
    values = {"points": 57, "required_edges": 57, "min_edges": 83, "paper_chain_suffices": False}
    assert outcome.code == 0
    assert (outcome.json["params"], outcome.json["values"]) == ({"q": 7}, values)
    assert "own chain of inequalities does not show it" in " ".join(
        command("lemma4-mixing").out.split()
    )


def test_min_edges_is_an_interval_beyond():
    assert verify("lemma4-mixing", q=8).values["min_edges"] == Interval(119, 120)
    assert verify("lemma4-mixing", q=9).values["min_edges"] == Interval(168, 169)


def test_the_papers_chain_starts_at_sixteen():
    chain = [verify("lemma4-mixing", q=q).values["paper_chain_suffices"] for q in (13, 16, 17)]
    assert chain == [False, True, True]


def test_singer_sets_have_distinct_differences():
    for q in [q for q in range(2, 130) if planes.prime_power(q)] + [243, 256, 343, 1021]:
        residues = verify("lemma4-support", q=q).witness["difference_set"]
        differences = (residues[:, None] - residues) % (q * q + q + 1)
        assert len(np.unique(differences)) == q * q + q + 1


def test_a_prime_order_imports_no_solver():
    code = (
        "import sys, verifier; verifier.verify('lemma4-mixing', q=7);"
        "assert not {'galois', 'numba', 'ortools', 'pysat'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("shard", [1, 4, 1000])
def test_every_set_of_residues_is_judged_as_the_oracle_does(shard, monkeypatch):
    monkeypatch.setattr(planes, "_SHARD", shard)
    for residues in combinations(range(13), 4):
        plane = CyclicPlane(3, np.array(residues))
        perfect = oracle.is_plane([plane.line(i).tolist() for i in range(13)], 3)
        with nullcontext() if perfect else pytest.raises(Invalid):
            assert not any(map(plane.offending_pair, plane.shards()))


def test_crowded_residues_are_rejected_before_their_differences_are_listed(monkeypatch):
    monkeypatch.setattr(np, "repeat", lambda *_: pytest.fail("they were listed"))
    with pytest.raises(Invalid):
        CyclicPlane(65536, np.arange(65537)).offending_pair(1)


def test_a_fault_is_found_in_every_row_and_shard(monkeypatch):
    monkeypatch.setattr(planes, "_SHARD", 4)
    for i in range(13):
        lines = oracle.desarguesian(3)
        lines[i] = lines[i][:-1]
        plane = listed(lines)
        assert len(plane.shards()) > 1
        found = [pair for pair in map(plane.offending_pair, plane.shards()) if pair]
        assert found
        assert all(i in pair for pair in found)


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_broken_plane_refutes(claim, certified):
    result = certified(verify(claim, plane=broken()))
    assert result.verdict == "refuted"
    i, j = result.witness["offending_lines"]
    assert len(set(broken()[i]) & set(broken()[j])) != 1


@pytest.mark.parametrize("lines", [[[0, 1, 2]] * 7, [[0, 1, 2, 3], *oracle.desarguesian(2)[1:]]])
def test_other_faults_refute(lines):
    assert verify("lemma4-mixing", plane=lines).verdict == "refuted"


@pytest.mark.parametrize(
    ("row", "pair", "shared", "note"),
    [
        ([1, 2, 5], [1, 2], [2, 5], "Rows 1 and 2 share 2 points, not 1."),
        ([1, 2], [1, 1], [1, 2], "Row 1 has 2 points, not 3."),
    ],
)
def test_a_fault_is_shown_in_the_users_own_numbers(row, pair, shared, note):
    result = verify("lemma4-support", plane=[row, *(FANO.line(i) + 1 for i in range(1, 7))])
    assert result.witness == {"offending_lines": pair, "shared_points": shared}
    assert result.notes == [note]


def test_arcs_count_what_their_sets_do():
    question = MinEdges(CyclicPlane(3, np.array([0, 1, 3, 9])))
    for shift in range(13):
        sets = question.by_sets(list(range(7)), [(shift + i) % 13 for i in range(7)])
        assert question.by_arcs(shift).upper == sets.upper
    with pytest.raises(Invalid, match="cyclic"):
        MinEdges(listed(oracle.desarguesian(2))).by_arcs(0)


def test_squares_prove_nothing_above_the_least():
    assert MinEdges(FANO).by_squares(5).lower == 5
    for bound in range(6, 40):
        with pytest.raises(Invalid):
            MinEdges(FANO).by_squares(bound)


@pytest.mark.parametrize("q", [2, 3, 4])
@pytest.mark.parametrize("method", ["auto", "sat", "ilp"])
def test_methods_agree(q, method, certified):
    support, inversion = (certified(verify(c, q=q, method=method)) for c in CLAIMS[1:3])
    assert (support.verdict, support.values["max_intersection"]) == ("holds", 1)
    assert (inversion.verdict, inversion.values["min_max_inversions"]) == ("holds", q + 1)


def test_encodings_on_both_sides_of_the_boundary():
    for plane, most in ((FANO, 1), (listed(broken()), 3)):
        question = MaxIntersection(plane)
        assert sat.solve(question.formula(most - 1), Job()).model
        assert sat.solve(question.formula(most), Job()).proof
        assert np.dot(ilp.optimum(question.program(), Job()), question.program().costs) == -most
    question = MinMaxInversions(FANO)
    assert sat.solve(question.formula(4), Job()).model
    assert sat.solve(question.formula(3), Job()).proof
    assert ilp.branch_tree(question.program(), 4, range(21, 42)) is None
    # An empty line gives a vertex that can be on top for free.
    open_ring = MinMaxInversions(listed([[], *([0, 1, i] for i in range(2, 7)), [0, 1, 2]]))
    assert sat.solve(open_ring.formula(3), Job()).model
    assert sat.solve(open_ring.formula(2), Job()).proof
    assert np.dot(ilp.optimum(open_ring.program(), Job()), open_ring.program().costs) == 2


def test_min_failure_against_the_tabulated_class(certified):
    least = certified(verify("thm4-weighted-srm", m=2, q=2)).values["min_failure"]
    rows, random = constructions.build("incidence:q=2").cells.tolist(), Random(0)
    assert least == Fraction(37, 64) == oracle.worst_failure(rows, [0] * 21, 1, 2)
    for weight in (0, Fraction(1, 50), 1):
        assert oracle.worst_failure(rows, random.sample(range(21), 21), weight, 2) >= least


def test_the_papers_own_plane(certified):
    result = certified(verify("thm4-weighted-srm", m=2))
    assert (result.verdict, result.params["q"]) == ("holds", 4096)
    assert result.values["min_failure"] == 1 - Fraction(3, 4) ** 4097
    assert "e^−128" in result.statements[-1][0]


@pytest.mark.parametrize("rule", [lambda owner, *_: owner, lambda *_: True])
def test_a_broken_label_rule_refutes(rule, monkeypatch):
    monkeypatch.setattr(constructions, "says_star", rule)
    assert verify("thm4-weighted-srm", m=2, q=2).verdict == "refuted"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["lemma4-mixing", "--q", 6], "5 and 7 would work"),
        (["lemma4-mixing", "--q", 2305843009213693951], "from 2 to 65,536"),
        (["lemma4-mixing", "--q", "2.5"], "whole number"),
        (["lemma4-support", "--q", 11, "--method", "sat"], "up to 9"),
        (["lemma4-inversion", "--q", 11, "--method", "sat"], "up to 9"),
        (["lemma4-mixing", "--q", 65536, "--method", "ilp"], "up to 9"),
        (["thm4-weighted-srm", "--m", 7], "m up to 6"),
        (["thm4-weighted-srm", "--m", 1024, "--q", 587], "too long"),
    ],
)
def test_bad_parameters(words, message, command):
    outcome = command(*words)
    assert outcome.code == 2
    assert message in outcome.err


def test_a_listed_plane_too_large_to_encode_is_bad_input():
    with pytest.raises(BadInput, match="up to 9"):
        verify("lemma4-inversion", plane=oracle.desarguesian(11), method="sat")


def text(lines, shift=0, between=" ", end="\n"):
    return "".join(between.join(str(x + shift) for x in line) + end for line in lines)


PG3 = oracle.desarguesian(3)


@pytest.mark.parametrize(
    "content",
    [text(PG3, 1), "\ufeff" + text(PG3, 0, ", ", "\r\n"), f"# a plane\n\n{text(PG3, 0, '  ')}\n"],
)
def test_plane_files_as_people_save_them(content, tmp_path, certified):
    (tmp_path / "plane.txt").write_bytes(content.encode())
    assert (
        certified(verify("lemma4-mixing", plane=tmp_path / "plane.txt")).values["min_edges"] == 10
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "0 rows"),
        (text(PG3[1:]), "such as 7 or 13"),
        (text(PG3[1:]) + "0 1 2 x\n", "line 13: 'x'"),
        (text(PG3[1:]) + "0 1 2 -3\n", "line 13: '-3'"),
        (text(PG3[1:]) + "0 1 2 13\n", "line 13: there is no point 13"),
        (text(PG3[1:]) + "0 1 2 2\n", "line 13: a point is listed twice"),
    ],
)
def test_malformed_plane_files(content, message, tmp_path):
    (tmp_path / "plane.txt").write_text(content)
    with pytest.raises(BadInput, match=message):
        verify("lemma4-mixing", plane=tmp_path / "plane.txt")


def test_a_plane_saved_by_numpy(tmp_path):
    np.savetxt(tmp_path / "plane.txt", PG3)
    assert verify("lemma4-mixing", plane=tmp_path / "plane.txt").values["min_edges"] == 10


def test_an_order_must_match_the_plane():
    with pytest.raises(BadInput, match="order 3, not 2"):
        verify("lemma4-mixing", q=2, plane=PG3)


def test_other_peoples_planes(public):
    for path in (public / "planes").iterdir():
        assert {verifier.verify(claim, plane=path).verdict for claim in CLAIMS} == {"holds"}
    assert verify("lemma4-mixing", plane=public / "planes/pg27.txt").values["min_edges"] == 83
