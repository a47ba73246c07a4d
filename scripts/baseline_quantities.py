"""The speed baseline for teaching, compression and the one-inclusion graph: the obvious scripts.

A class ``H`` is a list of distinct tuples. Each function has the name of its quantity.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, count
from math import comb
from operator import itemgetter

from baseline import disagreement, labelled, order_vars, points, vc
from pysat.card import CardEnc
from pysat.formula import IDPool
from pysat.solvers import Solver


def _words(H, T):
    if len(T) < 2:
        return [tuple(h[x] for x in T) for h in H]
    return list(map(itemgetter(*T), H))


def _without(word, i):
    return word[:i] + word[i + 1 :]


def _lines(H):
    lines = defaultdict(list)
    for h in H:
        for x in points(H):
            lines[x, _without(h, x)].append(h)
    return [line for line in lines.values() if len(line) > 1]


def labels(H):
    return max(len(set(column)) for column in zip(*H, strict=True))


def littlestone(H):
    @cache
    def depth(V):
        best = 0
        for x in points(H):
            parts = defaultdict(list)
            for h in V:
                parts[h[x]].append(h)
            sizes = sorted(map(len, parts.values()))
            if len(parts) > 1 and sizes[-2] >= 2**best:
                best = max(best, 1 + sorted(depth(tuple(part)) for part in parts.values())[-2])
        return best

    return depth(tuple(H))


def density(H):
    """A minimum cut finds a part that is denser than the best so far, while there is one."""
    import networkx as nx

    lines, part = _lines(H), set(H)
    while part:
        best = Fraction(sum(max(len(part.intersection(e)) - 1, 0) for e in lines), len(part))
        G = nx.DiGraph()
        G.add_nodes_from("st")
        for h, degree in Counter(h for e in lines for h in e).items():
            G.add_edge("s", h, capacity=degree * best.denominator)
            G.add_edge(h, "t", capacity=best.numerator)
        for i, e in enumerate(lines):
            G.add_edges_from((h, i) for h in e)
            G.add_edge(i, "t", capacity=best.denominator)
        cut, (near, _) = nx.minimum_cut(G, "s", "t")
        part = near.intersection(H) if cut < G.out_degree("s", "capacity") else set()
    return best


def degeneracy(H):
    lines, left, k = _lines(H), set(H), 0
    while left:
        lines = [kept for e in lines if len(kept := left.intersection(e)) > 1]
        degree = Counter(h for e in lines for h in e)
        k = max(k, min(degree[h] for h in left))
        left = {h for h in left if degree[h] > k}
    return k


def _largest(H, holds):
    """Raise d while the words on some d points have a property that passes to fewer points."""
    for d in count(1):
        if not any(holds(set(_words(H, T)), d) for T in combinations(points(H), d)):
            return d - 1
    return None


def list_ds(H, k=2):
    def has_core(P, d):
        before = None
        while P and len(P) != before:
            before = len(P)
            for i in range(d):
                sizes = Counter(_without(f, i) for f in P)
                P = {f for f in P if sizes[_without(f, i)] > k}
        return bool(P)

    return _largest(H, has_core)


def star(H):
    alphabet = {y for h in H for y in h}

    def has_neighbour(P, f, i):
        return any((*f[:i], y, *f[i + 1 :]) in P for y in alphabet if y != f[i])

    return _largest(H, lambda P, d: any(all(has_neighbour(P, f, i) for i in range(d)) for f in P))


def hollow_star(H):
    columns = [set(column) for column in zip(*H, strict=True)]
    for d in range(min(star(H) + 1, len(columns)), 1, -1):
        for T in combinations(points(H), d):
            P = set(_words(H, T))
            missing = {(y, *f[1:]) for f in P for y in columns[T[0]]} - P
            for i in range(1, d):
                lines = {_without(f, i) for f in P} if missing else ()
                missing = {f for f in missing if _without(f, i) in lines}
            if missing:
                return d
    return 0


def _optimum(model, objective):
    """The most that the objective can be, or None if the model has no solution."""
    from ortools.sat.python import cp_model

    model.maximize(objective)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    status = solver.solve(model)
    assert status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return round(solver.objective_value) if status == cp_model.OPTIMAL else None


def _with_rays(H, examples):
    """A model of a set of these examples with a ray at each, and who contradicts which."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    chosen = {example: model.new_bool_var("") for example in examples}
    against = [[v for (x, y), v in chosen.items() if h[x] != y] for h in H]
    is_ray = [model.new_bool_var("") for _ in H]
    for ray, contradicted in zip(is_ray, against, strict=True):
        model.add(sum(contradicted) <= 1).only_enforce_if(ray)
    for (x, y), v in chosen.items():
        model.add_bool_or([~v, *(ray for h, ray in zip(H, is_ray, strict=True) if h[x] != y)])
    return model, chosen, against


def star_cp_sat(H):
    """One model for each centre, which must beat the best so far."""
    best = 0
    for centre in H:
        model, chosen, _ = _with_rays(H, list(enumerate(centre)))
        model.add(sum(chosen.values()) > best)
        best = _optimum(model, sum(chosen.values())) or best
    return best


def hollow_star_cp_sat(H):
    columns = [sorted(set(column)) for column in zip(*H, strict=True)]
    model, chosen, against = _with_rays(H, [(x, y) for x in points(H) for y in columns[x]])
    for x, column in enumerate(columns):
        model.add_at_most_one(chosen[x, y] for y in column)
    for contradicted in against:
        model.add_bool_or(contradicted)
    return _optimum(model, sum(chosen.values())) or 0


def nctd_cp_sat(H):
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    size = model.new_int_var(0, len(H[0]), "")
    chosen = {h: [model.new_bool_var("") for _ in h] for h in H}
    for variables in chosen.values():
        model.add(sum(variables) <= size)
    for g, h in combinations(H, 2):
        model.add_bool_or(chosen[f][x] for x in disagreement(g, h) for f in (g, h))
    return -_optimum(model, -size)


def _taught(H, k):
    """For each set of k points in turn, the hypotheses that it teaches."""
    for T in combinations(points(H), k):
        words = _words(H, T)
        sizes = Counter(words)
        yield {h for h, word in zip(H, words, strict=True) if sizes[word] == 1}


def td_min(H):
    return next(k for k in count() if any(_taught(H, k)))


def td(H):
    left = set(H)
    for k in count():
        for taught in _taught(H, k):
            left -= taught
            if not left:
                return k
    return None


def rtd(H):
    k = 0
    while H:
        if taught := next(filter(None, _taught(H, k)), None):
            H = [h for h in H if h not in taught]
        else:
            k += 1
    return k


def _least(H, clauses):
    """The least k whose formula has a model."""
    for k in range(len(H[0]) + 1):
        with Solver(name="cadical195", bootstrap_with=clauses(k, IDPool())) as solver:
            if solver.solve():
                return k
    return None


def nctd(H):
    def clauses(k, pool):
        for h in H:
            yield from CardEnc.atmost([pool.id((h, x)) for x in points(H)], k, vpool=pool).clauses
        for g, h in combinations(H, 2):
            yield [pool.id((f, x)) for x in disagreement(g, h) for f in (g, h)]

    return _least(H, clauses)


def _up_to(k, things):
    return [part for size in range(k + 1) for part in combinations(things, size)]


def _samples(H):
    return sorted({labelled(h, T) for h in H for T in _up_to(len(h), points(H))})


def compression(H, seen=lambda t: t):
    def clauses(k, pool):
        said = defaultdict(set)
        for s in _samples(H):
            yield [pool.id((s, t)) for t in _up_to(k, s)]
            for t in _up_to(k, s):
                for x, y in s:
                    said[seen(t), x].add(pool.id((seen(t), x, y)))
                    yield [-pool.id((s, t)), pool.id((seen(t), x, y))]
        for variables in said.values():
            yield from ([-a, -b] for a, b in combinations(variables, 2))

    return _least(H, clauses)


def unlabeled_compression(H):
    return compression(H, lambda t: tuple(x for x, _ in t))


def order_compression(H):
    spaces = {s: [i for i, h in enumerate(H) if all(h[x] == y for x, y in s)] for s in _samples(H)}

    def clauses(k, pool):
        found = []
        before = order_vars(len(H), (pool.id(i) for i in count()), found)
        for s, space in spaces.items():
            for h in space:
                if len(s) <= k:
                    found += [[-pool.id((s, h)), before[h][g]] for g in space if g != h]
                beaten = [before[g][h] for g in space if g != h]
                found.append(beaten + [pool.id((t, h)) for t in _up_to(k, s)])
        return found

    return _least(H, clauses)


def maximum(H):
    return int(len(H) == sum(comb(len(H[0]), i) for i in range(vc(H) + 1)))


def ample(H):
    level, total = [()], 0
    while level and total <= len(H):
        total += len(level)
        longer = [(*T, x) for T in level for x in points(H) if x > max(T, default=-1)]
        level = [T for T in longer if len(set(_words(H, T))) == 2 ** len(T)]
    return int(total == len(H))
