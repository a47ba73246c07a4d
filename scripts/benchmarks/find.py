"""Finding classes, and refutations against the plain formula, which gives no proof."""

from benchmarks import Case, command, script

# A variable for each word, and lexicographic clauses for each flip and each swap of neighbours.
PLAIN = """
from itertools import combinations, product
from pysat.formula import IDPool
from pysat.solvers import Solver
points, vc, teaching, cyclic = {points}, {vc}, {teaching}, {cyclic}
pool, solver = IDPool(), Solver(name="cadical195")
words = list(product((0, 1), repeat=points))
least = lambda w: min(w[i:] + w[:i] for i in range(points if cyclic else 1))
member = dict((w, pool.id(least(w))) for w in words)
def parts(chosen):
    found = dict()
    for w in words:
        found.setdefault(tuple(w[x] for x in chosen), []).append(member[w])
    return found
clauses = set([tuple(sorted(set(member.values())))])
for chosen in combinations(range(points), vc + 1):
    missing = dict((pool.id((chosen, key)), part) for key, part in parts(chosen).items())
    clauses.add(tuple(missing))
    clauses.update((-m, -v) for m, part in missing.items() for v in part)
for chosen in combinations(range(points), teaching - 1):
    for part in parts(chosen).values():
        part = sorted(part)
        for v in part:
            if part.count(v) == 1:
                clauses.add((-v, *dict.fromkeys(u for u in part if u != v)))
moves = [lambda w, x=x: (*w[:x], 1 - w[x], *w[x + 1 :]) for x in range(points)]
moves += [lambda w, x=x: (*w[:x], w[x + 1], w[x], *w[x + 2 :]) for x in range(points - 1)]
for at, move in enumerate([] if cyclic else moves):
    unless = ()
    for w in (w for w in words if w < move(w)):
        a, b, tied = member[w], member[move(w)], pool.id(("tied", at, w))
        clauses.update([(*unless, a, -b), (*unless, a, tied), (*unless, -b, tied)])
        unless = (-tied,)
solver.append_formula(map(list, sorted(clauses)))
assert solver.solve() == cyclic
"""


def _teaching(points, vc, teaching, cyclic, **targets):
    condition = f"vc <= {vc} and td_min >= {teaching}"
    ours = command("find", condition, "--points", points, *["--symmetry", "cyclic"] * cyclic)
    peer = script(PLAIN.format(points=points, vc=vc, teaching=teaching, cyclic=cyclic))
    name = f"find {condition}, {points} points" + ", cyclic" * cyclic
    return Case(name, ours, peer, "plain formula, no proof", **targets)


def _relaxed(points, **targets):
    condition = "vc <= 2 and td_min >= 4"
    peer = script(
        f"from baseline_find import relaxation_has_model\nassert not relaxation_has_model({points})"
    )
    ours = command("find", condition, "--points", points)
    name = f"find {condition}, {points} points"
    return Case(name, ours, peer, "plain relaxation, no proof", **targets)


def cases(folder, seed):
    for condition, points in (("vc > points", 20), ("littlestone < vc", 6)):
        yield Case(f"find {condition}", command("find", condition, "--points", points), seconds=1)
    yield _relaxed(9, seconds=6)
    yield _relaxed(10, ratio=2, slow=True)
    yield _teaching(7, 2, 4, cyclic=False, seconds=3)
    yield _teaching(8, 2, 4, cyclic=False, seconds=200, ratio=2, slow=True)
    yield _teaching(12, 3, 5, cyclic=True, seconds=25, ratio=2, slow=True)
    gap = "ds == 3 and natarajan == 1"
    yield Case(f"find {gap}", command("find", gap, "--points", 3, "--labels", 8), seconds=10)
    shape = "--points", 5, "--labels", 2, "--n", 3, "--distinct"
    for gap in ("local_soft < local", "weighted < weighted_fixed"):
        yield Case(f"find {gap}", command("find", gap, *shape), seconds=30)
