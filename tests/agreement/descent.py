"""A class that teaches slowly leaves a model of the descent's formula, with symmetries broken.

The class is cut down and renamed as docs/trust/find.md says, with no code of the product's.
"""

from collections import defaultdict
from itertools import combinations
from random import Random

from oracle import dimensions, quantities
from pysat.solvers import Solver

from verifier.provers.quantities.unknown.solving import Step
from verifier.quantities.unknown.existence import Descent
from verifier.quantities.unknown.needs import AtMost

WARMUTH = [word[i:] + word[:i] for word in ((1, 1, 0, 0, 0), (1, 1, 0, 1, 0)) for i in range(5)]
HEXAGON = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0)]
HARD = [(WARMUTH, 3, 2), (HEXAGON, 2, 3), ([(0,), (1,)], 1, 2)]  # rows, td_min and labels


def groups(rows, size):
    """Each set of so many points, with the members that extend one of its samples."""
    for points in combinations(range(len(rows[0])), size):
        alike = defaultdict(list)
        for row in rows:
            alike[tuple(row[x] for x in points)].append(row)
        yield from ((points, group) for group in alike.values())


def hard_part(rows, k):
    """The largest subclass with td_min ≥ k, which may be empty."""
    while rows and (taught := {g[0] for _, g in groups(rows, k - 1) if len(g) == 1}):
        rows = [row for row in rows if row not in taught]
    return rows


def cut_down(rows, k):
    """A class with td_min ≥ k, which loses that with any one of its points."""
    for x in range(len(rows[0])):
        if rest := hard_part(sorted({row[:x] + row[x + 1 :] for row in rows}), k):
            return cut_down(rest, k)
    return rows


def pinned(rows, k, labels, random):
    """A copy in which k − 1 zeros leave only the last point open, with 0 and 1 there."""
    points, choices = range(len(rows[0])), []
    for taught, group in groups(rows, k - 1):
        still_open = [x for x in points if len({row[x] for row in group}) > 1]
        if len(still_open) == 1:
            choices.append((taught, group, *still_open))
    taught, group, last = random.choice(choices)
    order = dict.fromkeys([*taught, *(x for x in points if x != last), last])
    names = [list(dict.fromkeys([*(row[x] for row in group), *range(labels)])) for x in points]
    return {tuple(names[x].index(row[x]) for x in order) for row in rows}


def greatest(words, renamings, samples, depth):
    """A copy that no single renaming makes greater, by the samples that it realises."""
    supports = [tuple(x for x, y in enumerate(sample) if y >= 0) for sample in samples]

    def realised(copy):
        seen = {on: {tuple(word[x] for x in on) for word in copy} for on in set(supports)}
        pairs = zip(samples, supports, strict=True)
        return [tuple(sample[x] for x in on) in seen[on] for sample, on in pairs]

    while True:
        copies = [
            {tuple(names[x][word[x]] for x in order) for word in words}
            for order, names in renamings  # each is one swap, and so its own inverse
        ]
        best = max([words, *copies], key=realised)
        if best is words:
            return words
        words = best


def survives(rows, k, labels, ceilings, random):
    rows = cut_down(rows, k)
    points = len(rows[0])
    descent = Descent(k, tuple(AtMost(*pair) for pair in ceilings(rows).items()), labels)
    step = Step(descent.formula(points), [*range(k - 1), points - 1])
    words = greatest(pinned(rows, k, labels, random), **step.breaking)
    with Solver(name="minisat22", bootstrap_with=step.unknown.cnf.clauses) as solver:
        return solver.solve([v if w in words else -v for w, v in step.unknown.members.items()])


def tight(rows):
    found = {kind: dimensions.dimension(rows, kind) for kind in ("natarajan", "ds", "graph")}
    return found | {"star": quantities.star(rows), "hypotheses": len(rows)}


def trial(seed):
    """A random class nearly always comes down to a cube, so most trials begin with another."""
    random = Random(seed)
    rows, k, labels = random.choice(HARD)
    if random.random() < 0.3:
        rows, k = [(*row, y) for row in rows for y in (0, 1)], k + 1
    order = random.sample(range(len(rows[0])), len(rows[0]))
    names = [random.sample(range(labels), labels) for _ in order]
    rows = {tuple(names[x][row[x]] for x in order) for row in rows}
    rows |= {tuple(random.randrange(labels) for _ in order) for _ in range(random.randint(0, 3))}
    assert survives(hard_part(sorted(rows), k), k, labels, tight, random), rows
