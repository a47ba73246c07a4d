"""The least identifier, by trying every set of points."""

from itertools import combinations


def least_identifier(rows):
    points = range(len(rows[0]))
    for size in range(len(points) + 1):
        for some in combinations(points, size):
            if len({tuple(row[x] for x in some) for row in rows}) == len(rows):
                return size
    raise AssertionError("a row is repeated")
