"""A small paper: one binary class of finite VC dimension defeats every hard local regularizer.

    verify theorem 1 --claims instances/grid.py

The points are the cells of an n × n grid. The hypothesis r_e is 0 on row e and 1 elsewhere. The
hypothesis c_f is 1 on column f and 0 elsewhere. The 2n *lines* are the tasks "r_e on row e" and
"c_f on column f". Without their common cell, a row and a column leave the version space
{r_e, c_f}, and need opposite labels. So n² mistakes fall on 2n lines.

We claim no priority: we have not searched the literature for this class.
"""

from fractions import Fraction
from itertools import product

from verifier.claims import Step, Theorem, claim, ladder, whole


def cells(n):
    return list(product(range(n), repeat=2))


def grid(n):
    """A row of labels for each r_e, and then for each c_f. The cell (i, j) is the point n·i + j."""
    rows = [[int(i != e) for i, j in cells(n)] for e in range(n)]
    columns = [[int(j == f) for i, j in cells(n)] for f in range(n)]
    return rows + columns


def lines(n):
    rows = [{"target": e, "points": [n * e + j for j in range(n)]} for e in range(n)]
    columns = [{"target": n + f, "points": [n * i + f for i in range(n)]} for f in range(n)]
    return rows + columns


def union(n):
    """The grids of sides n down to 4, flipped on a checkerboard, and 0 outside their own cells.

    After the flip a line's sample always holds a 1, which rules out the other grids.
    """
    sides = range(n, 3, -1)
    points = [(side, i, j) for side in sides for i, j in cells(side)]
    return [
        [h[side * i + j] ^ (i + j) % 2 if side == own else 0 for side, i, j in points]
        for own in sides
        for h in grid(own)
    ]


def cautious(hypotheses):
    """It follows the version space where that is unanimous, and else the sample's majority."""

    def learner(sample, point):
        labels = {h[point] for h in hypotheses if all(h[x] == y for x, y in sample)}
        ones = sum(y for _, y in sample)
        return labels.pop() if len(labels) == 1 else int(2 * ones > len(sample))

    return learner


@claim("grid-local", n=whole(3, 50, default=4, help="the side"))
def grid_local(run, n):
    """Every hard local regularizer errs at least n/2 times on some line of the grid."""
    local = run.search(grid(n), family="local", tasks=lines(n))["local"]
    run.asserts(f"every hard local regularizer errs at least {n}/2 times", local >= Fraction(n, 2))
    run.report(local=local)


@claim("grid-learner", n=whole(4, 5, default=4, help="the side"))
def grid_learner(run, n):
    """The cautious learner errs at most twice on any n distinct cells of the grid."""
    error = run.score(grid(n), learner=cautious(grid(n)), n=n, distinct=True)["error"]
    run.asserts("the cautious learner errs at most twice on every task", error <= 2)
    run.report(error=error)


@claim("grid-curve", n=whole(3, 5, default=3, help="the side"))
def grid_curve(run, n):
    """Once the sample has grown to n distinct cells, every hard local regularizer is beaten."""
    curve = run.table(grid(n), compute="any,local", n=f"2..{n}", distinct=True)["rows"]
    run.asserts(f"on {n} cells, local errs more than any", curve[-1]["local"] > curve[-1]["any"])
    run.report(curve=[{key: row[key] for key in ("sample_size", "any", "local")} for row in curve])


@claim("union-local", n=whole(4, 12, default=5, help="the largest side"))
def union_local(run, n):
    """In the union up to side n, the lines of that side still force n/2 mistakes."""
    local = run.search(union(n), family="local", tasks=lines(n))["local"]
    run.asserts(f"every hard local regularizer errs at least {n}/2 times", local >= Fraction(n, 2))
    run.report(local=local)


@claim("union-vc", n=whole(4, 12, default=5, help="the largest side"))
def union_vc(run, n):
    """The union up to side n has VC dimension at most 4."""
    vc = run.dim(union(n), kind="vc")["vc"]
    run.asserts("the VC dimension is at most 4", vc <= 4)
    run.report(vc=vc)


Theorem(
    "Theorem",
    "1",
    "Every ERM learns the union of all the grids in the PAC model, and no hard local regularizer "
    "learns it in leave-one-out.",
    [
        Step(
            "Every hard local regularizer errs at least n/2 times on some line.",
            grid_local,
            sizes=[{"n": 4}, {"n": 9}],
            value="local",
        ),
        Step("A simple learner errs at most twice on any n cells.", grid_learner, value="error"),
        Step("The best learner beats them all, even on a small grid.", grid_curve),
        Step("The lower bound survives in the union.", union_local, value="local"),
        Step("The union has VC dimension at most 4.", union_vc, value="vc"),
        Step("Every ERM learns a binary class of finite VC dimension."),
        Step("Let n grow: the share of mistakes stays at least 1/2."),
    ],
    unchecked="Every other side, and the infinite union.",
)

ladder(grid_local, n=[4, 8, 16, 32, 50])
ladder(grid_learner, n=[4, 5])
ladder(grid_curve, n=[3, 4, 5])
ladder(union_local, n=[4, 6, 8, 10, 12])
ladder(union_vc, n=[4, 6, 8, 10, 12])
