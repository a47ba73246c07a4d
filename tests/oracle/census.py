"""Classes up to isomorphism, by trying everything."""

from itertools import combinations, permutations, product


def labelled(hypotheses, points, labels):
    return combinations(product(range(labels), repeat=points), hypotheses)


def form(table):
    """The same for two tables exactly when they are isomorphic."""

    def column(values):
        return tuple(values.index(value) for value in values)

    rows = [tuple(row) for row in table]
    return min(tuple(sorted(map(column, zip(*order, strict=True)))) for order in permutations(rows))


def classes(hypotheses, points, labels):
    return {form(table) for table in labelled(hypotheses, points, labels)}
