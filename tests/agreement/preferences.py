from fractions import Fraction
from itertools import product
from random import Random

from oracle import preferences as oracle

import verifier


def trial(seed):
    [constraints, menus, learner][seed % 3](Random(seed))


def numbered(values):
    return {int(name): value for name, value in values.items()}


def constraints(random):
    n, unit = random.randint(1, 7), random.choice([1, 1, 1000, Fraction(10**30, 7**40)])
    hidden = [Fraction(random.randint(0, 9), random.choice([1, 2, 3])) for _ in range(n)]
    rows = []
    for _ in range(random.randint(0, 14)):
        a, b, slack = random.randrange(n), random.randrange(n), random.choice([-1, 0, 0, 0, 1, 5])
        bound = unit * (hidden[a] - hidden[b] + Fraction(slack, 7))
        rows.append((a, b, random.choice(["<", "<=", "<="]), bound))
    for method in ["auto", "ilp"] if isinstance(unit, int) else ["bellman-ford"]:
        result = verifier.constraints(rows, method=method)
        assert result.verdict == ("holds" if oracle.feasible(rows) else "refuted")
        if result.verdict == "holds":
            assert oracle.satisfies(numbered(result.values["solution"]), rows)
        else:
            steps = result.values["cycle"]
            cycle = [(int(s["left"]), int(s["right"]), s["relation"], s["bound"]) for s in steps]
            assert set(cycle) <= set(rows) and not oracle.feasible(cycle)


def menus(random):
    items = range(random.randint(2, 6))
    offered = [random.sample(items, random.choice([1, 2, 2, 2, len(items)])) for _ in range(7)]
    choices = [(menu, random.choice([min, random.choice])(menu)) for menu in offered]
    for method in ("auto", "sat", "ilp", "bellman-ford"):
        result = verifier.represent(choices, method=method)
        assert result.verdict == ("holds" if oracle.has_order(items, choices) else "refuted")
        if result.verdict == "holds":
            assert oracle.explains(numbered(result.values["psi"]), choices)
        else:
            assert len(result.values["cycle"]) == oracle.shortest_cycle(items, choices)


def learner(random):
    table = random.sample(list(product(range(2), repeat=3)), random.randint(1, 5))
    choices = []
    for _ in range(random.randint(0, 4)):
        points = random.choices(range(3), k=random.randint(0, 3))
        sample = [(x, random.choice(table)[x]) for x in points]
        best = min(range(len(table)), key=lambda h: oracle.loss(table[h], sample))
        output = random.choice([best, best, random.randrange(len(table))])
        weight = Fraction(random.randint(1, 4), random.randint(1, 4))
        choices.append({"sample": sample, "output": output, "lambda": weight})
    given = {"table": table, "choices": choices}
    rows = oracle.weighted_rows(table, choices)
    for method in ("auto", "ilp"):
        result = verifier.represent(given, model="weighted", method=method)
        assert result.verdict == ("holds" if oracle.feasible(rows) else "refuted")
        if psi := result.values.get("psi"):
            assert oracle.satisfies(numbered(psi), rows) and min(psi.values()) >= 0
    spaces = [(oracle.version_space(table, c["sample"]), c["output"]) for c in choices]
    exists = oracle.has_order(range(len(table)), [choice for choice in spaces if choice[0]])
    for method in ("auto", "sat"):
        assert verifier.represent(given, method=method).verdict == (
            "holds" if exists else "refuted"
        )
