"""Write docs/separations.md from proofs/separations/: `python scripts/separations.py`.

With `--prove` it first makes those certificates again.
"""

import argparse
import json
from itertools import permutations
from pathlib import Path
from runpy import run_path

import networkx

import verifier
from verifier.learners.families import FAMILIES, inclusions
from verifier.provers import Job
from verifier.provers.quantities.unknown.existence import Attempt
from verifier.provers.quantities.unknown.judge import Judge
from verifier.quantities.catalogue import INEQUALITIES
from verifier.quantities.unknown.existence import Existence, Frame
from verifier.surveys.listing import Test
from verifier.surveys.terms import OPTIONS

ROOT = Path(__file__).parents[1]
PAGE, FOLDER = ROOT / "docs" / "separations.md", ROOT / "proofs" / "separations"


def shape(points, labels, n=None):
    return {"points": points, "labels": labels} | ({"n": n, "distinct": True} if n else {})


def at_most(inequalities):
    """The pairs (a, b) with a ≤ b by a chain of these. None passes through vc, which is partial."""
    pairs = {
        (rule.lesser, rule.greater)
        for rule in inequalities
        if rule.upwards is rule.downwards and "vc" not in (rule.lesser, rule.greater)
    }
    while more := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= more
    return pairs


class Subject:
    """Some quantities, with the shapes to try in turn, and the one to settle if all those fail."""

    def __init__(self, title, names, inequalities, shapes, settled):
        self.title, self.names, self.shapes, self.settled = title, names, shapes, settled
        self.known = at_most(inequalities)
        self.pairs = [pair for pair in permutations(names, 2) if pair not in self.known]


SUBJECTS = [
    Subject(
        "Families of learners",
        [name for name, family in FAMILIES.items() if not family.constant],
        inclusions(),
        [shape(*at) for at in [(3, 2, 2), (3, 3, 2), (4, 2, 3), (4, 3, 2), (4, 3, 3), (5, 2, 3)]],
        settled=shape(3, 2, 2),
    ),
    Subject(
        "Quantities",
        "natarajan ds graph littlestone degeneracy nctd rtd star compression".split(),  # noqa: SIM905
        INEQUALITIES,
        [shape(*at) for at in [(2, 2), (2, 3), (3, 2), (3, 3), (4, 2), (5, 2), (6, 2)]],
        settled=shape(3, 2),
    ),
]

HEAD = """\
# Separations

<!-- Made by scripts/separations.py. Edit that, and run it again. -->

For each pair a, b this page gives a known inequality a ≤ b, or a class with a > b that
[`find`](find.md) came to. No class is claimed to be the smallest, or to be new.

| Row a, column b | Means |
|---|---|
| ≤ | It is known, for [quantities](quantities.md#inequalities) or [families](search.md#families) |
| A number | That class, in the list below the table, has a > b. The link is its certificate |
| ? | No class was found. The link proves that one small shape has none |

Each pair got a short search on the listed shapes in turn, and `find` then ran on the first that had
a class. A short search that fails proves nothing. `verify check proofs/separations` checks the
certificates.
"""


SOFT = """\
## The soft local rule can lose by any margin

For each d ≥ 3 there is a class on which `local_soft` ≥ d/2 and `any` ≤ 1 in leave-one-out.
That rests on [a written argument](trust/margin.md), which no checker has seen.
"""
SOFT_PROOFS = {name: FOLDER / f"soft-{name}.json" for name in ("grid", "count", "ds")}
CAGE = [17, 27, -13, -59, -35, 35, -11, 13, -53, 53, -27, 21, 57, 11, -21, -57, 59, -17]


def cage():
    return networkx.LCF_graph(126, CAGE, 7)


def class_of_graph(graph):
    """The rows and tasks of docs/trust/margin.md, for a regular graph on the vertices 0, 1, ..."""
    d, edges = graph.degree(0), sorted(map(sorted, graph.edges))
    pads = [(v, j) for v in sorted(graph) for j in range(1, d - 1)]
    ends = edges + [[v] for v, _ in pads]
    rows, tasks = [], []
    for w in sorted(graph):
        far, own = networkx.shortest_path_length(graph, w), w + 2
        on_edges = [int(far[u] > far[v]) if min(far[u], far[v]) < d else own for u, v in edges]
        rows.append(on_edges + [own if j < far[v] < d else 0 for v, j in pads])
        tasks.append({"target": w, "points": [x for x, at in enumerate(ends) if w in at]})
    return rows, tasks


def prove_soft():
    lines = run_path(str(ROOT / "instances" / "grid.py"))["lines"]
    verifier.search("grid:side=8", "local_soft,local", tasks=lines(8), cert=SOFT_PROOFS["grid"])
    rows, tasks = class_of_graph(cage())
    verifier.search(rows, "local_soft", tasks=tasks, below=2, cert=SOFT_PROOFS["count"])
    verifier.dim(rows, "ds", cert=SOFT_PROOFS["ds"])


def link(path):
    return f"../{path.relative_to(ROOT).as_posix()}"


def path(a, b):
    return FOLDER / f"{a}-above-{b}.json"


def is_found_quickly(condition, points, labels, **model):
    test = Test.of(condition, {option.name: option.default for option in OPTIONS} | model)
    question = Existence(test.condition, Frame(points, labels, None, False))
    return Attempt(question, Judge(test), Job()).quick_find(1) is not None


def prove():
    FOLDER.mkdir(exist_ok=True)
    for old in FOLDER.glob("*-above-*.json"):
        old.unlink()
    for subject in SUBJECTS:
        for a, b in subject.pairs:
            hopeful = (at for at in subject.shapes if is_found_quickly(f"{a} > {b}", **at))
            at = next(hopeful, subject.settled)
            print(str(verifier.find(f"{a} > {b}", **at, cert=path(a, b), jobs=1)).splitlines()[0])


def described(at):
    return f"({', '.join(str(at[key]) for key in ('points', 'labels', 'n') if key in at)})"


def table(head, rows):
    return "\n".join(f"| {' | '.join(line)} |" for line in [head, ["---"] * len(head), *rows])


def section(subject):
    cells, classes = dict.fromkeys(subject.known, "≤"), {}
    for a, b in subject.pairs:
        one, mark = json.loads(path(a, b).read_text("utf-8")), "?"
        assert one["params"]["condition"] == f"{a} > {b}" and one["verdict"] != "undecided"
        if one["verdict"] == "holds":
            words = " ".join("".join(map(str, row)) for row in one["values"]["table"])
            model = f", n = {one['params']['n']}" if "n" in subject.settled else ""
            mark = classes.setdefault(f"`{words}`{model}", len(classes) + 1)
        cells[a, b] = f"[{mark}]({link(path(a, b))})"
    names = subject.names
    rows = [[f"`{a}`", *(cells.get((a, b), "") if a != b else "" for b in names)] for a in names]
    about = (
        "The values are least errors under `--n n --distinct`. A shape is (points, labels, n)."
        if "n" in subject.settled
        else "On two labels `natarajan`, `ds` and `graph` are `vc`. A shape is (points, labels)."
    )
    return [
        f"## {subject.title}",
        f"{about} Those tried are {', '.join(map(described, subject.shapes))}. "
        f"Each ? has no class of the shape {described(subject.settled)}.",
        table(["a > b", *(f"`{name}`" for name in names)], rows),
        "\n".join(f"{number}. {words}" for words, number in classes.items()),
    ]


def page():
    parts = [part for subject in SUBJECTS for part in section(subject)]
    return HEAD + "\n" + "\n\n".join([*parts, SOFT])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prove", action="store_true", help="make the certificates again")
    if parser.parse_args().prove:
        prove()
        prove_soft()
    PAGE.write_text(page(), encoding="utf-8")
