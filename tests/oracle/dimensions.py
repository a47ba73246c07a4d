"""Dimensions from their definitions. A class is a list of tuples, and None is "undefined"."""

from functools import partial
from itertools import combinations, permutations, product


def random_class(random, hypotheses, points, labels):
    rows = {tuple(random.randrange(labels) for _ in range(points)) for _ in range(hypotheses)}
    return random.sample(sorted(rows), len(rows))


def subsets(things):
    things = list(things)
    return [part for size in range(len(things) + 1) for part in combinations(things, size)]


def projection(rows, points):
    words = {tuple(row[x] for x in points) for row in rows}
    return {word for word in words if None not in word}


def has_neighbours(word, words):
    differences = [[i for i, a in enumerate(word) if other[i] != a] for other in words]
    return all([i] in differences for i in range(len(word)))


def is_pseudocube(words):
    return bool(words) and all(has_neighbours(word, words) for word in words)


def ds_shattered(words):
    while words and not is_pseudocube(words):
        words = {word for word in words if has_neighbours(word, words)}
    return bool(words)


def natarajan_shattered(words):
    return any(
        all(a != b for a, b in zip(f, g, strict=True))
        and all(mixture in words for mixture in product(*zip(f, g, strict=True)))
        for f, g in combinations(words, 2)
    )


def patterns(words, reference):
    return {tuple(a != b for a, b in zip(word, reference, strict=True)) for word in words}


def graph_shattered(words):
    return any(len(patterns(words, f)) == 2 ** len(f) for f in words)


SHATTERED = {
    "vc": natarajan_shattered,
    "natarajan": natarajan_shattered,
    "ds": ds_shattered,
    "graph": graph_shattered,
}


def is_binary(rows):
    return all(len(set(column) - {None}) <= 2 for column in zip(*rows, strict=True))


def dimension(rows, kind):
    if kind == "vc" and not is_binary(rows):
        return None
    size, points = 0, range(len(rows[0]))
    while any(SHATTERED[kind](projection(rows, some)) for some in combinations(points, size + 1)):
        size += 1
    return size


def version_spaces(rows, target):
    """One for each set of points, the empty set included."""
    return {
        tuple(g for g, row in enumerate(rows) if all(row[x] == target[x] for x in sample))
        for sample in subsets(range(len(target)))
    }


def is_core(rows, core):
    spaces = {space for target in rows for space in version_spaces(rows, target)}
    return bool(core) and all(set(core) & set(space) for space in spaces if len(space) > 1)


def fallback_core(rows):
    return next(len(core) for core in subsets(range(len(rows))) if is_core(rows, core))


def ordered(rows, psi, kind):
    worst = 0
    for h, target in enumerate(rows):
        if kind == "d_od":
            rivals = [g for g in range(len(rows)) if psi[g] <= psi[h]]
        else:
            spaces = version_spaces(rows, target)
            rivals = [g for s in spaces for g in s if psi[g] == min(psi[u] for u in s)]
        worst = max(worst, dimension(list(patterns([rows[g] for g in rivals], target)), "vc"))
    return worst


def least_ordered(rows, kind):
    return min(ordered(rows, psi, kind) for psi in permutations(range(len(rows))))


def disambiguation(rows):
    completions = [list(product(*((0, 1) if y is None else (y,) for y in row))) for row in rows]
    return min(dimension(total, "vc") for total in product(*completions))


def weak_orders(count):
    every = product(range(count), repeat=count)
    return {tuple(sorted(set(psi)).index(value) for value in psi) for psi in every}


vc, natarajan, ds, graph = (partial(dimension, kind=k) for k in ("vc", "natarajan", "ds", "graph"))
d_od, d_sod = (partial(least_ordered, kind=kind) for kind in ("d_od", "d_sod"))
