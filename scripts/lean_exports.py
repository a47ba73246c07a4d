"""Export random results to Lean, and have Lean check them all.

Many results share one file, each in a namespace of its own, so that Lean starts only a few times.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import verifier
from verifier.formal import toolchain
from verifier.formal.dimensions import DIMENSIONS
from verifier.formal.exports import project_of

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


# Each takes a `Random`, and gives a result. The number is how often it is drawn.
GENERATORS = {dimensions: 12, hunted: 5, found: 2, mixing: 1}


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
