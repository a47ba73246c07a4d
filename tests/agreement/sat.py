import re
from random import Random

from oracle import sat as oracle

from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import Invalid
from verifier.kernel.lrat import refute
from verifier.provers import Job
from verifier.provers.kernel import sat
from verifier.provers.kernel.trim import as_text


def literals(random, variables, size):
    return [random.choice([-1, 1]) * random.randint(1, variables) for _ in range(size)]


def formula(random):
    """With units, repeated literals and tautologies, which all make CaDiCaL's ids drift."""
    cnf, variables = Cnf("random"), random.randint(1, 7)
    for _ in range(random.randint(0, 7 * variables)):
        cnf.add(*literals(random, variables, random.choice([1, *[2] * 6, *[3] * 12])))
    return cnf


def units(random, live, true):
    """The ids of clauses that propagate, up to a conflict if there is one."""
    hints = []
    for key in random.sample(list(live), len(live)) * 2:
        if not true.intersection(live[key]):
            found = oracle.propagate(true, [live[key]])
            hints += [key] * (found is not None)
            if found:
                break
    return hints


def rat_proof(random, clauses):
    """Steps that add random clauses, RAT ones among them, and delete others. A few are wrong."""
    live, lines, key = dict(enumerate(clauses, 1)), [], len(clauses)
    for _ in range(25):
        clause = literals(random, 8, random.randint(0, 3))
        true = {-x for x in clause}
        hints = units(random, live, true)
        for other in live:
            if clause and -clause[0] in live[other] and random.random() < 0.8:
                rest = {-x for x in live[other] if x != -clause[0]}
                hints += [-other, *units(random, live, true | rest)]
        if oracle.follows(live, clause, hints) or random.random() < 0.03:
            key += random.choice([1, 1, 2, 2**40])
            live[key] = clause
            lines.append([key, *clause, 0, *hints, 0])
        if live and random.random() < 0.2:
            lines.append([key, "d", gone := random.choice(list(live)), 0])
            del live[gone]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines).encode()


def damaged(random, text):
    words = re.split(rb"([ \n])", text)
    junk = [b"", b"0", b"-", b"d", b"c", b"\n", b"\r\n", b"\t", b"\0", b"\xff", b"+1", b"9" * 19]
    for _ in range(random.randint(1, 2)):
        at = random.randrange(len(words))
        other = b"%d" % random.randint(-9, 30)
        words[at] = random.choice([random.choice(junk), other, other, b"-" + words[at]])
    return b"".join(words[: random.choice([None, None, None, at + 1])])


def damaged_bytes(random, proof):
    junk = [b"", b"\0", b"\1", b"a", b"d", b"\x80", b"\x80" * 8, b"\xff" * 8, b"\xff" * 9]
    at = random.randint(0, len(proof))
    new = random.choice([random.choice(junk), bytes([random.randrange(40)]), random.randbytes(1)])
    return proof[:at] + new + proof[at + random.randint(0, 1) : random.choice([None, None, at])]


def first_fault(clauses, pieces):
    try:
        refute(clauses, pieces)
    except Invalid as reason:
        place = re.match(r"(?:line|step) (\d+)", str(reason))
        return int(place[1]) if place else 0
    return None


def trial(seed):
    random = Random(seed)
    cnf = formula(random)
    outcome = sat.solve(cnf, Job(), options={"factor": seed % 2})
    satisfiable = oracle.satisfiable(cnf.clauses)
    assert (outcome.model is not None, outcome.proof is None) == (satisfiable, satisfiable)
    proofs = [rat_proof(random, cnf.clauses)]
    if satisfiable:
        assert all(any((x > 0) == (abs(x) in outcome.model) for x in c) for c in cnf.clauses)
    else:
        assert oracle.first_fault(cnf.clauses, outcome.proof) is None
        proofs.append(as_text(outcome.proof))
    binaries = list(map(oracle.as_binary, proofs))
    wrong = [damaged(random, proof) for proof in proofs * 3]
    wrong += [damaged_bytes(random, proof) for proof in binaries * 3]
    for proof in proofs + binaries + wrong:
        size = random.choice([3, 50, 10_000])
        fault = first_fault(cnf.clauses, [proof[i : i + size] for i in range(0, len(proof), size)])
        assert fault == oracle.first_fault(cnf.clauses, proof)
        assert fault is not None or not satisfiable
