"""What the two searches for shattered sets share. See docs/trust/dimensions.md.

An *atom* is a point with a label. Both searches add points in increasing order, and prune by what
the points to come will need. The k-th point lies in the range `window[min(k, 2)]`, so that the work
can be shared out. A *step* is about one operation of the interpreter.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.jit import inner

Row = np.uint32  # compiled code indexes faster with no sign
Ints = NDArray[Any]


def common(columns: Ints, size: int, graph: bool) -> tuple[Ints, Ints, Ints]:
    """The atoms that can be part of a shattered set of `size` points, and the points with any.

    Such an atom is had by 2^(size − 1) rows, and contradicted by as many. Unless the kind is
    `graph`, a point needs two. The labels of `points[i]` are from `first[i]` up to `first[i + 1]`.
    """
    width, height = columns.shape
    need = 1 << (size - 1)
    points = np.zeros(width, np.int64)
    first = np.zeros(width + 1, np.int64)
    labels = np.zeros(width * min(height // need, int(columns.max()) + 1), np.int32)
    count = np.zeros(int(columns.max()) + 2, np.int64)  # the last entry counts the label −1
    kept = 0
    for x in range(width):
        count[:] = 0
        for h in range(height):
            count[columns[x, h]] += 1
        defined = height - count[-1]
        found = 0
        for label in range(len(count) - 1):
            if min(count[label], defined - count[label]) < need:
                continue
            if size == 1 and found == 2:  # on one point, any two labels will do
                break
            # Of a point's only two labels, either one makes the same split as the other.
            if graph and found == 1 and count[labels[first[kept]]] + count[label] == defined:
                break
            labels[first[kept] + found] = label
            found += 1
        if found >= (1 if graph else 2):
            points[kept] = x
            first[kept + 1] = first[kept] + found
            kept += 1
    return points[:kept], first[: kept + 1], labels[: first[kept]]


@inner
def sort(items: Ints, key: Ints, bound: int, out: Ints, starts: Ints) -> None:
    """A stable counting sort into `out`, by keys below `bound`. `starts` is scratch."""
    for k in range(bound + 1):
        starts[k] = 0
    for item in items:
        starts[key[item] + 1] += 1
    for k in range(bound):
        starts[k + 1] += starts[k]
    for item in items:  # the next item with the key k belongs at starts[k]
        out[starts[key[item]]] = item
        starts[key[item]] += 1
