"""Write docs/separations.md from proofs/separations/: `python scripts/separations.py`.

With `--prove` it first makes those certificates again.
"""

import argparse
import json
from itertools import permutations
from pathlib import Path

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

For each pair a, b in a table below, this page gives the known inequality a ≤ b, or the smallest
class with a > b that [`find`](find.md) came to. No class here is claimed to be the smallest there
is. None is claimed to be new either: we have not searched the literature for them.

The cell in row a and column b is one of these:

- **≤** says that a ≤ b on every class, by the [known inequalities](quantities.md#inequalities) or
  the inclusions between [families](search.md).
- **6×3** says that a class of 6 hypotheses on 3 points has a > b. The link is its certificate.
- **?** says that no such class was found. The link is a certificate that one small shape has none.
  There may be a larger class, or an inequality that the product does not know.

Each pair got a short search on the listed shapes in turn, until one had a class. It tried the named
classes, and then one turn of the solver, or of the local search where neither side has an encoding.
`find` then ran on that shape. A short search that fails proves nothing, and has no certificate.
`verify check proofs/separations` checks everything else.
"""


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
    model = f", n = {at['n']}" if at.get("n") else ""
    return f"{at['points']} points, {at['labels']} labels{model}"


def table(head, rows):
    return "\n".join(f"| {' | '.join(line)} |" for line in [head, ["---"] * len(head), *rows])


def section(subject):
    stored = {pair: json.loads(path(*pair).read_text("utf-8")) for pair in subject.pairs}
    cells, classes = dict.fromkeys(subject.known, "≤"), []
    for (a, b), one in stored.items():
        values, size = one["values"], "?"
        assert one["params"]["condition"] == f"{a} > {b}" and one["verdict"] != "undecided"
        if one["verdict"] == "holds":
            size = f"{values['hypotheses']}×{values['points']}"
            words = " ".join("".join(map(str, row)) for row in values["table"])
            gap = f"`{a}` {values[a]}, `{b}` {values[b]}"
            classes.append([gap, described(one["params"]), f"`{words}`"])
        cells[a, b] = f"[{size}](../{path(a, b).relative_to(ROOT).as_posix()})"
    names = subject.names
    rows = [[f"`{a}`", *(cells.get((a, b), "") if a != b else "" for b in names)] for a in names]
    about = (
        "The values are least leave-one-out errors, on n distinct points."
        if "n" in subject.settled
        else "On two labels `natarajan`, `ds` and `graph` are all `vc`."
    )
    return [
        f"## {subject.title}",
        f"{about} The shapes, with at most so many labels: "
        f"{'; '.join(map(described, subject.shapes))}. "
        f"Each ? is proved to have no class with {described(subject.settled)}.",
        table(["a > b", *(f"`{name}`" for name in names)], rows),
        table(["Values", "Shape searched", "Class, a word for each hypothesis"], classes),
    ]


def page():
    parts = [part for subject in SUBJECTS for part in section(subject)]
    return HEAD + "\n" + "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prove", action="store_true", help="make the certificates again")
    if parser.parse_args().prove:
        prove()
    PAGE.write_text(page(), encoding="utf-8")
