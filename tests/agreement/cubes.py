"""Refutations in cubes, on a question with symmetries that its formula does not have."""

from itertools import permutations
from random import Random

from oracle import sat as oracle

from agreement import sat as agreement
from verifier.kernel import fields, orders
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import Invalid, require
from verifier.provers import Job
from verifier.provers.kernel import conquer
from verifier.provers.kernel.splitting import Splitter


def ordering(count, triples, allowed=0):
    """Is there an order in which at most so many of the triples (a, b, c) have a < b < c?"""
    cnf = Cnf("ordering")
    before = orders.comparisons(cnf, count)
    orders.make_transitive(cnf, before, count)
    for a, b, c in sorted(triples):
        cnf.add(before[b, a], before[c, b], cnf.var("rises", a, b, c))
    cnf.at_most([cnf.var("rises", *triple) for triple in sorted(triples)], allowed)

    def automorphism(field):
        image = fields.distinct(field, count, count)
        moved = {tuple(image[list(triple)].tolist()) for triple in triples}
        require(moved == set(triples), "not an automorphism")
        return image

    return cnf, orders.Prefixes(count, before, automorphism)


def rises(order, triples):
    return sum(order.index(a) < order.index(b) < order.index(c) for a, b, c in triples)


def accepted(cnf, cases, proof):
    try:
        cnf.refute(proof, cases)
    except Invalid:
        return False
    return True


def decide(splitter, random):
    budget, width = random.choice([1, 2, 50]), random.choice([1, 3, 24])
    *waiting, last = conquer.search(splitter, Job(), budget, whole_first=False, width=width)
    assert last.decided and not any(outcome.decided for outcome in waiting)
    return last


def trial(seed):
    random = Random(seed)
    plain = agreement.formula(random)
    outcome = decide(Splitter(plain), random)
    assert (outcome.model is not None) == oracle.satisfiable(plain.clauses)
    if outcome.model is None:
        plain.refute(outcome.proof)

    count = random.randint(3, 6)
    generators = [random.sample(range(count), count) for _ in range(random.randint(0, 2))]
    triples = [tuple(random.sample(range(count), 3)) for _ in range(random.randint(1, 12))]
    for triple in triples:
        triples += {tuple(g[item] for item in triple) for g in generators} - set(triples)
    triples = set(triples)
    least = min(rises(order, triples) for order in permutations(range(count)))
    for allowed in (least - 1, least):
        cnf, cases = ordering(count, triples, allowed)
        splitter = Splitter(cnf, cases, generators, depth=random.choice([1, 2, 9]))
        outcome = decide(splitter, random)
        assert (outcome.model is not None) == (allowed == least)
        if outcome.model is None:
            proof = outcome.proof
            assert accepted(cnf, cases, proof)
        else:
            assert all(any((x > 0) == (abs(x) in outcome.model) for x in c) for c in cnf.clauses)
            assert not accepted(cnf, cases, proof)
