"""A random question in each neighbouring model, mixed with other options, against the oracle."""

import random
from fractions import Fraction

from oracle import models as oracle
from pysat.solvers import Solver

import verifier
from agreement.learners import FAMILIES
from verifier.learners.families import REGULARIZED
from verifier.learners.predictions import Predictions
from verifier.render.learners import findings


def _rows(rng, hypotheses, width, labels, partial):
    def cell():
        return None if partial and rng.random() < 0.25 else rng.randrange(labels)

    return list(dict.fromkeys(tuple(cell() for _ in range(width)) for _ in range(hypotheses)))


def _model(rng, rows, options):
    """The options of an error model, and its tasks. A mixture's oracle needs them to be few."""
    width = len(rows[0])
    defined = [[x for x in range(width) if row[x] is not None] for row in rows]
    targets = [h for h in range(len(rows)) if defined[h]]
    if "tasks" in options:
        n, tasks = rng.randint(1, 3), []
        for h in rng.choices(targets, k=rng.randint(1, 5 if "randomized" in options else 9)):
            draw = rng.sample if len(defined[h]) >= n and rng.random() < 0.8 else rng.choices
            tasks.append((h, draw(defined[h], k=n)))
        return {"tasks": tasks}, oracle.chosen(rows, tasks)
    if "agnostic" not in options and rng.random() < 0.3:
        pairs = []
        for h in rng.choices(targets, k=rng.randint(1, 3)):
            masses = [rng.randint(x == defined[h][0], 2) * (x in defined[h]) for x in range(width)]
            pairs.append((h, [Fraction(mass, sum(masses)) for mass in masses]))
        model = {"m": rng.randint(0, 4 - width), "pairs": pairs, "average": rng.random() < 0.3}
        return model, oracle.iid(rows, **model)
    n = rng.randint(1, 2) if "randomized" in options else rng.choice([1, 2, 2, 2, 3, 3])
    model = {"n": n, "distinct": n <= width and (rng.random() < 0.6 or n + width > 5)}
    model["agnostic"] = "agnostic" in options
    return model, oracle.leave_one_out(rows, **model)


def _options(rng, main):
    options = {main}
    if main != "agnostic" and rng.random() < 0.3:
        options.add(rng.choice(["tasks", "undefined"]))
    elif main in ("list", "votes", "erm") and rng.random() < 0.3:
        options.add("agnostic")
    if main not in ("list", "votes", "erm") and rng.random() < 0.15:
        options.add(rng.choice(["list", "votes"]))
    if rng.random() < 0.15:
        options.add("randomized")
    return options


def question(rng, main):
    options, given = _options(rng, main), {}
    families = ["proper", "consistent"] if "votes" in options else [*FAMILIES, "erm"]
    families = ["any"] if "list" in options else families
    family = "erm" if main == "erm" else rng.choice(families)
    small = "randomized" in options
    hypotheses = 3 if family in ("local_soft", "weighted_fixed") or small else 4
    hypotheses += rng.randint(0, 4) * (family in ("any", "proper", "consistent", "erm"))
    width = 2 if small else rng.randint(2, 3)
    labels = 2 if "agnostic" in options and (small or width == 3) else 3
    labels += "list" in options and "agnostic" not in options and not small
    rows = _rows(rng, hypotheses, width, labels, "undefined" in options)
    if all(y is None for row in rows for y in row):
        return question(rng, main)
    model, tasks = _model(rng, rows, options)
    if not tasks or (small and len(tasks) > 10):
        return question(rng, main)
    for name, sizes in ("list", [1, 2, 2, 2, 3]), ("votes", [1, 2, 3, 3, 3, 4]):
        if name in options:
            given[name] = rng.choice(sizes)
    if family == "proper" and rng.random() < 0.3:
        given["mistakes"] = rng.randint(0, 1)
    given |= {"undefined": "*"} if "undefined" in options else {}
    return rows, tasks, [family, rng.choice(families)], model | given | {"randomized": small}


def trial_of(main, seed):
    rng = random.Random(f"{main} {seed}")
    rows, tasks, (family, other), given = asked = question(rng, main)
    members = given.get("list") or given.get("votes") or 1
    least = oracle.least(rows, tasks, family, members, given.get("mistakes"), given["randomized"])
    table = [["*" if y is None else y for y in row] for row in rows]
    method = "auto" if given["randomized"] else rng.choice(["auto"] * 8 + ["sat", "ilp"])
    # The class may be too large for the other family by one encoding alone.
    names = [family, other] if rng.random() < 0.3 and method == "auto" else [family]
    result = verifier.search(table, names, jobs=1, method=method, **given)
    assert result.values[family] == least and str(result), (asked, least, result.values)
    learner = result.learners[family]

    def chances(sample, x):
        return {int(y): chance for y, chance in learner.chances(sample, x).items()}

    worst = max(oracle.costs(tasks, chances))
    assert worst <= least if learner.family == "erm" else worst == least, asked
    posed = findings(result.run).questions[family]
    if family in REGULARIZED and not given["randomized"]:
        _formula_of_predictions_is_exact(posed, int(least / posed.tasks.unit), asked)


def _formula_of_predictions_is_exact(posed, cost, asked):
    """Tiny questions seldom come as far as this formula, so it is tried on both sides."""
    for cap in range(max(cost - 1, 0), cost + 1):
        clauses = Predictions(posed.tasks, posed.family, cap).cnf.clauses
        with Solver(bootstrap_with=[clause for clause in clauses if clause]) as solver:
            assert (all(clauses) and solver.solve()) == (cap == cost), (asked, cap)


def trial(seed: int) -> None:
    for main in "tasks", "undefined", "agnostic", "list", "votes", "erm":
        trial_of(main, seed)
