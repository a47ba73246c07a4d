"""Censuses and hunts under random conditions, against every labelled class."""

import random
from collections import Counter
from itertools import product

import pytest
from oracle import conditions as oracle

import verifier

SHAPES = [(2, 2, 4), (2, 3, 4), (3, 2, 5), (1, 3, 3)]  # points, labels, most hypotheses


def number(rng, depth):
    if not depth or rng.random() < 0.4:
        return rng.choice([*oracle.NAMES, rng.randint(0, 3), rng.randint(0, 3)])
    return rng.choice(list(oracle.ARITHMETIC)), number(rng, depth - 1), number(rng, depth - 1)


def condition(rng, depth):
    if not depth or rng.random() < 0.4:
        return rng.choice(list(oracle.COMPARISONS)), rng.choice(oracle.NAMES), number(rng, 2)
    if rng.random() < 0.2:
        return "not", condition(rng, depth - 1)
    joint = rng.choice(["and", "or", "implies"])
    return joint, condition(rng, depth - 1), condition(rng, depth - 1)


def restriction(rng):
    """Often a bound from above on a monotone quantity, so that the classes are grown."""
    bound = rng.choice(["<=", "==", "<"]), rng.choice(["vc", "ds", "graph"]), rng.randint(1, 2)
    joint = rng.choice(["and", "and", "or"])
    return rng.choice([bound, (joint, bound, condition(rng, 1)), condition(rng, 2)])


def text(tree):
    if not isinstance(tree, tuple):
        return str(tree)
    sign, *parts = tree[0], *map(text, tree[1:])
    if sign in ("min", "max", "not"):
        return f"({sign}({', '.join(parts)}))"
    return f"({parts[0]} {sign} {parts[1]})"


def meeting(where, hypotheses, points, labels):
    every = oracle.classes(hypotheses, points, labels)
    return [values for values in every if where is None or oracle.value(where, values)]


def census(rng, points, labels, most):
    where, hypotheses = restriction(rng), rng.randint(1, most)
    found = verifier.census(points, labels, hypotheses, "vc,graph", where=text(where), jobs=1)
    expected = Counter((v["vc"], v["graph"]) for v in meeting(where, hypotheses, points, labels))
    rows = found.values["distribution"]
    assert found.verdict == "solved"
    assert {(row["vc"], row["graph"]): row["classes"] for row in rows} == expected, text(where)


def hunt(rng, points, labels, most):
    where = rng.choice([None, restriction(rng)])
    conjecture = "or", ("<", "hypotheses", rng.randint(1, most)), condition(rng, 2)
    truths = {
        size: [oracle.value(conjecture, values) for values in meeting(where, *size, labels)]
        for size in product(range(1, most + 1), range(1, points + 1))
    }
    seen = Counter(truth for some in truths.values() for truth in some)

    def ask():
        options = {"where": where and text(where), "jobs": 1}
        return verifier.hunt(text(conjecture), points, most, labels, **options)

    if set(seen) == {None}:
        with pytest.raises(verifier.BadInput, match="undefined on"):
            ask()
        return
    result = ask()
    found = result.values
    assert result.verdict == ("refuted" if seen[False] else "holds"), text(conjecture)
    if seen[False]:
        smallest = min(size for size in truths if False in truths[size])
        assert (found["hypotheses"], found["points"]) == smallest
        assert ("No counterexample is smaller", True) in result.statements
        values = oracle.measured(found["table"])
        assert oracle.value(conjecture, values) is False
        assert where is None or oracle.value(where, values)
    else:
        assert (found["classes"], found["skipped"]) == (seen.total(), seen[None])


def trial(seed: int) -> None:
    rng = random.Random(seed)
    census(rng, *rng.choice(SHAPES))
    hunt(rng, *rng.choice(SHAPES))
