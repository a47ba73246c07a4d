"""Corollary 3.4: a partial class of VC dimension 1 that no total class of small dimension fills."""

from itertools import count, product
from math import comb

from verifier.claims import claim
from verifier.classes.table import Table
from verifier.kernel.exact import Interval
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.section3.tree import WIDTH, columns, depth_param, followers, patterns
from verifier.paper.steps import Steps, from_smaller
from verifier.quantities.engine import equals, measure


def sufficient_depth(d: int) -> int:
    """A depth from which every disambiguation has VC dimension d or more.

    One of smaller dimension misses a path, so each of its functions extends at most (d − 1)^depth
    of that path's d^depth targets. Sauer's lemma bounds the number of functions on its blocks.
    """
    if d == 2:
        return 2  # the four targets of a missed path have one extension each, and these shatter
    return next(
        depth
        for depth in count(1)
        if d**depth > (d - 1) ** depth * sum(comb(d * depth, i) for i in range(d))
    )


def _every_target(table: Table, d: int, depth: int) -> Steps:
    column = columns(table.parts[0])
    steps = Steps()
    for path in product(patterns(d), repeat=depth):
        coordinates = set(map(tuple, followers(table, column, path).tolist()))
        words = f"each path of length {depth} has a partial concept for every u"
        steps.check(words, len(coordinates) == d**depth, path, id="targets")
    return steps


@claim(
    "cor3-disambiguation",
    WIDTH,
    depth_param(2),
    paper=("3.4",),
    methods=("sat",),
    infinitary="The union of the trees of every d and every depth.",
    example="--d 2 --depth 2",
)
def disambiguation(run: Run, d: int, depth: int) -> None:
    """The partial tree class has VC dimension 1, but filling its gaps raises that to d.

    The partial class is the tree class with every private label undefined. `vc` is its VC
    dimension. A disambiguation is a class of total binary functions that extends each of its
    members, and `disambiguation` is the least VC dimension of one. It may be an interval.

    It is at least d from the depth `sufficient_depth` on: 2 for d = 2, and 19 for d = 3. Where the
    table is too shallow to show that, the result says so, and the bound is argued.
    """
    enough = sufficient_depth(d)
    run.report(vc=Interval(), disambiguation=Interval(), sufficient_depth=enough)
    table = run.compute("class", constructions.build, f"partial-tree:d={d},depth={depth}")
    vc = measure(run, table, "vc", undefined="*")
    run.report(vc=vc)
    run.asserts("the partial class has VC dimension 1", vc is not None and equals(vc, 1), id="vc")
    has_targets = run.compute("targets", _every_target, table, d, depth).record(run)
    best = measure(run, table, "disambiguation", undefined="*")
    run.report(disambiguation=best)
    reaches = None if best is None else best.at_least(d)
    words = f"every disambiguation has VC dimension at least {d}"
    if reaches or (reaches is False and depth >= enough):
        run.asserts(words, reaches, id="reaches-d")
        return
    if depth < enough:
        run.qualify(f"the bound of {d} is argued only from depth {enough:,} on")
    run.asserts(
        f"from depth {enough:,} on, {words}",
        has_targets or None,
        id="reaches-d",
        argued=from_smaller("the count of extensions", f"at depth {depth}"),
    )
