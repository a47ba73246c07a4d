import json
import pickle
from copy import deepcopy
from itertools import combinations, permutations, product

import pytest
from agreement.cubes import ordering
from oracle import sat as oracle

import verifier
from verifier.kernel import certificate, cubes, orders
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import Invalid
from verifier.provers import Job
from verifier.provers.kernel import conquer, sat
from verifier.provers.kernel.splitting import Splitter

# Every order of five items has 10 rising triples, so 9 cannot be allowed.
TRIPLES = set(permutations(range(5), 3))
GENERATORS = [[1, 2, 3, 4, 0], [1, 0, 2, 3, 4]]
# Only 0 < 1 < 2 is allowed here.
ALL_BUT_ONE = set(permutations(range(3))) - {(0, 1, 2)}


def refutation(splitter, job=None, **settings):
    *_, last = conquer.search(splitter, job or Job(), 1, whole_first=False, **settings)
    return last.proof


def honest_part(cnf, cases, *listed):
    """A part whose proof is valid, for any cubes that have no model."""
    restricted = Cnf("part")
    conjunctions = [cubes.assumed(cubes.Cube(*cube), cases) for cube in listed]
    restricted.clauses = cnf.clauses + cubes.one_of(conjunctions, len(cnf.variables))
    proof = sat.solve(restricted, Job()).proof
    assert proof
    return {"cubes": list(listed), "proof": proof}


def evidence(*parts, generators=(), words=()):
    return {"parts": parts, "generators": generators, "words": words}


def test_one_cube_for_each_orbit_is_enough_and_survives_a_certificate():
    cnf, cases = ordering(5, TRIPLES, 9)
    splitter = Splitter(cnf, cases, GENERATORS)
    level = [cubes.Cube()]
    for _ in range(5):
        (cube,) = level = splitter.children(level[0])
    proof = evidence(honest_part(cnf, cases, cube), generators=GENERATORS, words=splitter.words)
    cnf.refute(json.loads(certificate.dumps(proof)), cases)
    for less in ({"words": []}, {"generators": [], "words": []}):
        with pytest.raises(Invalid, match="do not cover"):
            cnf.refute(proof | less, cases)


def test_every_cube_and_every_proof_is_needed():
    cnf, cases = ordering(4, set(permutations(range(4), 3)), 3)
    proof = refutation(Splitter(cnf, cases, depth=1), width=2)
    cnf.refute(proof, cases)
    assert any(literals for part in proof["parts"] for _, literals in part["cubes"])
    for at, part in enumerate(proof["parts"]):
        for change in ({"proof": b""}, {"cubes": part["cubes"][1:]}):
            forged = deepcopy(proof)
            forged["parts"][at] |= change
            with pytest.raises(Invalid):
                cnf.refute(forged, cases)


@pytest.mark.parametrize(
    ("listed", "generators", "reason"),
    [
        ([], [], "do not cover"),
        ([([1], []), ([2], [])], [], "do not cover"),
        ([([1], []), ([2], []), ([0, 2], [])], [], "do not cover"),
        ([([1], []), ([2], []), ([0, 2], []), ([0, 1], [-1])], [], "do not cover"),
        ([([1], []), ([2], []), ([0, 2], []), ([0, 1], [-1]), ([0, 1], [-2])], [], "do not cover"),
        ([([], [-1]), ([1], [1])], [], "do not cover"),
        ([([1], []), ([2], [])], [[1, 2, 0]], "not an automorphism"),
        ([([1], []), ([2], [])], [[0, 0, 0]], "repeated"),
    ],
)
def test_true_parts_do_not_refute_a_question_with_a_solution(listed, generators, reason):
    cnf, cases = ordering(3, ALL_BUT_ONE)
    parts = [honest_part(cnf, cases, cube) for cube in listed]
    with pytest.raises(Invalid, match=reason):
        cnf.refute(evidence(*parts, generators=generators), cases)


def test_a_symmetry_that_moves_the_path_is_not_used():
    # The rotations of 0 < 1 < 2 are allowed. A rotation takes 2 to 1, but does not fix 0.
    cnf, cases = ordering(3, {(0, 2, 1), (1, 0, 2), (2, 1, 0)})
    part = honest_part(cnf, cases, ([0, 2], []))
    with pytest.raises(Invalid, match="do not cover"):
        cnf.refute(evidence(part, generators=[[1, 2, 0]], words=[[-1], [0, 0]]), cases)


def test_malformed_cubes_are_rejected():
    cnf, cases = ordering(3, ALL_BUT_ONE)
    selector = len(cnf.variables) + 1
    for cube_list, reason in [
        ([[[], [selector]], [[], [-selector]]], "outside"),
        ([[[3], []]], "outside"),
        ([[[], []], [[], [0]]], "unknown variable"),
        ([[[], [1] * 201]], "deeper"),
    ]:
        with pytest.raises(Invalid, match=reason):
            cnf.refute(evidence({"cubes": cube_list, "proof": b""}), cases)
    with pytest.raises(Invalid, match="outside"):
        cnf.refute(evidence(generators=[[0, 1, 2]], words=[[1]]), cases)
    with pytest.raises(Invalid, match="takes no symmetries"):
        cnf.refute(evidence(generators=[[0, 1, 2]]))
    with pytest.raises(Invalid, match="do not cover"):
        cnf.refute(evidence())


def test_the_proof_of_another_formula_is_rejected():
    cnf, cases = ordering(3, ALL_BUT_ONE | {(0, 1, 2)})
    proof = refutation(Splitter(cnf, cases))
    cnf.refute(proof, cases)
    cnf.clauses[-1] = [1, -1]
    with pytest.raises(Invalid, match="of the proof"):
        cnf.refute(proof, cases)


def test_batches_can_be_sent_away_and_kept_by_their_repr():
    cnf, cases = ordering(4, set(permutations(range(4), 3)), 3)
    ledger, job = {}, Job()

    def remote(work, items):
        for item in items:
            if repr(item) not in ledger:
                ledger[repr(item)] = pickle.loads(pickle.dumps(work))(item)
            yield ledger[repr(item)]

    job.map = remote
    first = refutation(Splitter(cnf, cases), job)
    kept = len(ledger)
    assert first == refutation(Splitter(cnf, cases), job) == refutation(Splitter(cnf, cases))
    assert len(ledger) == kept > 1
    cnf.clauses.pop()
    assert refutation(Splitter(cnf, cases), job) is None


def test_each_part_is_exported_with_its_formula(tmp_path):
    cnf, cases = ordering(3, ALL_BUT_ONE | {(0, 1, 2)})
    job = Job(export=lambda name, content: (tmp_path / name).write_bytes(content))
    proof = refutation(Splitter(cnf, cases), job)
    files = list(tmp_path.glob("*.lrat"))
    assert len(files) == len(proof["parts"]) and (tmp_path / "ordering.cnf").exists()
    for file in files:
        formula = file.with_suffix(".cnf")
        assert file.read_text()[0].isdigit() and verifier.lrat(formula, file)
        assert (
            oracle.first_fault(oracle.read_dimacs(formula.read_text()), file.read_bytes()) is None
        )


def test_an_easy_formula_is_not_split():
    cnf, cases = ordering(3, ALL_BUT_ONE | {(0, 1, 2)})
    proof = conquer.solve(Splitter(cnf, cases), Job()).proof
    assert oracle.first_fault(cnf.clauses, proof) is None


def test_the_models_of_an_order_are_the_permutations():
    cnf = Cnf("order")
    before = orders.comparisons(cnf, 4)
    orders.make_transitive(cnf, before, 4)
    signs = map(set, product(*((v, -v) for v in range(1, 7))))
    models = [true for true in signs if all(map(true.intersection, cnf.clauses))]
    wanted = [{before[pair] for pair in combinations(order, 2)} for order in permutations(range(4))]
    assert sorted(map(sorted, models)) == sorted(map(sorted, wanted))


def test_lexicographic_comparisons_that_share_a_pair_stay_apart():
    for bits in product([0, 1], repeat=6):
        cnf = Cnf("lexicographic")
        a, b, c, d, e, f = literals = [cnf.var(i) for i in range(6)]
        cnf.clauses += [[x if bit else -x] for x, bit in zip(literals, bits, strict=True)]
        cnf.not_below([(a, b), (c, d)])
        cnf.not_below([(e, f), (c, d), (b, a)])
        a, b, c, d, e, f = bits
        expected = (a, c) >= (b, d) and (e, c, b) >= (f, d, a)
        assert (sat.solve(cnf, Job()).model is not None) == expected
