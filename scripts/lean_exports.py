"""Export random results to Lean, and have Lean check them all.

Many results share one file, each in a namespace of its own, so that Lean starts only a few times.
"""

import argparse
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import verifier
from verifier.formal import toolchain
from verifier.formal.dimensions import DIMENSIONS
from verifier.formal.exports import project_of
from verifier.formal.least_errors import FORMS

BATCH = 25  # results in one file
COMPARISONS = ["<", "<=", "==", "!=", ">=", ">"]
OPERATIONS = ["+", "-", "*", "/", "//", "%"]


def random_class(random, most_points=5, most_rows=20):
    """Distinct rows. Their labels are numbers with gaps, or words."""
    points, labels = random.randint(1, most_points), random.choice([2, 2, 3, 4])
    names = random.choice([range(4), [7, 0, 12, 3], ["no", "yes", "-/", "sorry"]])
    count = random.randint(1, min(most_rows, labels**points))
    words = random.sample(range(labels**points), count)
    return [[names[word // labels**x % labels] for x in range(points)] for word in words]


def dimensions(random):
    return verifier.dim(random_class(random), random.sample(list(DIMENSIONS), random.randint(2, 6)))


def random_condition(random):
    def number():
        left = random.choice(["natarajan", "ds", "graph", "littlestone", "rtd"])
        right = random.choice(["points", "hypotheses", "2", "1.5"])
        combined = f"({left} {random.choice(OPERATIONS)} {right})"
        rounded = f"{random.choice(['floor', 'ceil'])}({combined})"
        return random.choice([left, combined, rounded, f"max({left}, {right})", f"2 ** -{left}"])

    first, second = (f"{number()} {random.choice(COMPARISONS)} {number()}" for _ in range(2))
    return f"{first} {random.choice(['and', 'or', 'implies', 'and not'])} {second}"


def hunted(random):
    return verifier.hunt(random_condition(random), class_=random_class(random))


def found(random):
    kind, other = random.sample(["natarajan", "ds", "graph", "littlestone", "rtd"], 2)
    return verifier.find(f"{kind} >= {random.randint(1, 2)} and {other} <= 2", points=3, labels=2)


def mixing(random):
    return verifier.verify("lemma4-mixing", q=random.choice([2, 3, 4]))


def random_model(random, rows):
    """The options of a leave-one-out model, with all its tasks or with some."""
    points, n = range(len(rows[0])), random.randint(1, 3)
    if random.random() < 0.3:
        draws = range(random.randint(1, 12))
        return {
            "tasks": [[random.randrange(len(rows)), random.choices(points, k=n)] for _ in draws]
        }
    return {"n": n, "distinct": n <= len(points) and random.random() < 0.6}


def random_number(random, least=-2):
    return Fraction(random.randint(least, 4), random.choice([1, 1, 2, 3]))


def least_errors(random):
    rows = random_class(random, 4, 10)
    options = random_model(random, rows) | {"method": random.choice(["auto", "auto", "sat", "ilp"])}
    if random.random() < 0.3:
        return verifier.search(rows, random.choice(list(FORMS)), below="3/2", jobs=1, **options)
    others = random.sample(["weighted_fixed", "local_soft", "erm"], random.randint(0, 2))
    families = random.sample(list(FORMS), random.randint(2, 6))
    return verifier.search(rows, [*families, *others], jobs=1, **options)


def scores(random):
    rows = random_class(random, 4, 10)
    options, family = random_model(random, rows), random.choice(["hard", "local", "weighted", None])
    if family is None:
        labels = [label for row in rows for label in row]
        return verifier.score(rows, learner=lambda *_: random.choice(labels), **options)
    psi = [[random_number(random) for _ in rows] for _ in rows[0]]
    if family == "weighted":
        options["lambda_"] = random_number(random, 0)
    return verifier.score(rows, psi if family == "local" else psi[0], family, **options)


def preferences(random):
    count = random.randint(1, 5)
    if random.random() < 0.3:
        menus = [random.sample(range(5), random.randint(1, 4)) for _ in range(count)]
        return verifier.represent(menus, [random.choice(menu) for menu in menus])
    rows, choices = random_class(random, 3, 6), {}
    for _ in range(count):
        output = random.randrange(len(rows))
        points = random.choices(range(len(rows[0])), k=random.randint(0, 3))
        sample = [(x, random.choice([rows[output]] * 5 + rows)[x]) for x in points]
        weight = random_number(random, 1)
        choices[tuple(sample)] = {"sample": sample, "output": output, "lambda": weight}
    learner = {"table": rows, "choices": list(choices.values())}
    return verifier.represent(learner, model=random.choice(["hard", "weighted"]))


def constraints(random):
    rows = [
        (*random.choices("abcd", k=2), random.choice(["<", "<="]), random_number(random))
        for _ in range(random.randint(1, 8))
    ]
    return verifier.constraints(rows)


# Each takes a `Random`, and gives a result. The number is how often it is drawn.
GENERATORS = {dimensions: 12, hunted: 5, found: 2, mixing: 1}
GENERATORS |= {least_errors: 10, scores: 5, preferences: 3, constraints: 2}


def check(projects):
    """Have Lean check every theorem of these projects. Gives their number."""
    modules, bodies, theorems = [], [], []
    for number, project in enumerate(projects):
        namespace = f"Result{number}"
        modules += [*project.definitions, *project.checkers]
        bodies += project.bodies(namespace).values()
        declarations = project.declarations(namespace).items()
        theorems += [toolchain.Theorem("Batch", *pair) for pair in declarations]
    imports = [f"import {module}" for module in dict.fromkeys(modules)]
    libraries = [library for project in projects for library in project.libraries]
    with TemporaryDirectory() as folder:
        (Path(folder) / "Batch.lean").write_text("\n".join([*imports, *bodies]), encoding="utf-8")
        return len(toolchain.axioms(theorems, libraries, Path(folder)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=[one.__name__ for one in GENERATORS])
    options = parser.parse_args()
    random, drawn, theorems = Random(options.seed), Counter(), 0
    wanted = [one for one in GENERATORS if one.__name__ in (options.only or [one.__name__])]
    for start in range(0, options.results, BATCH):
        count = min(BATCH, options.results - start)
        generators = random.choices(wanted, [GENERATORS[one] for one in wanted], k=count)
        drawn.update(one.__name__ for one in generators)
        theorems += check([project_of(generate(random).run) for generate in generators])
        print(f"{start + count} results, {theorems} theorems", file=sys.stderr)
    print(f"Lean accepts {theorems} theorems of {options.results} results: {dict(drawn)}")


if __name__ == "__main__":
    main()
