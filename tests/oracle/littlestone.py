"""The Littlestone dimension from its definition. A class is a list of distinct tuples.

None stands for a cell that is undefined.
"""

from functools import cache


@cache
def _depth(rows):
    best = 0
    for x in range(len(rows[0])):
        labels = {row[x] for row in rows} - {None}
        parts = [tuple(row for row in rows if row[x] == y) for y in labels]
        if len(parts) > 1:
            best = max(best, 1 + sorted(map(_depth, parts))[-2])
    return best


def littlestone(rows):
    return _depth(tuple(map(tuple, rows)))
