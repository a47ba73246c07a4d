"""Lemma 3.3 and Theorem 3.1: the image of a learner for the tree class shatters a block."""

from fractions import Fraction
from itertools import product
from math import comb

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.components import Part
from verifier.classes.table import Table
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.formulas import Satisfiable
from verifier.kernel.run import Run
from verifier.paper import chances, constructions
from verifier.paper.constructions import OWN, ZERO
from verifier.paper.section3.tree import WIDTH, Node, columns, depth_param, followers, patterns
from verifier.paper.steps import Steps, from_smaller
from verifier.quantities.shattering import dimension

# For each d, the largest m at which every path is checked. Certificates state it: never lower it.
IN_FULL = {1: 3, 2: 2, 3: 1, 4: 1}
_WIDEST_SMALL = 3  # the largest d of the table with which the argument is compared


def children(node: Node, d: int) -> list[Node]:
    return [(*node, b) for b in patterns(d)]


@claim(
    "lemma3-dichotomy",
    WIDTH,
    depth_param(4),
    paper=("3.3",),
    methods=("sat",),
    infinitary="The infinite path, and DS dimension ∞, which takes every d.",
    example="--d 3 --depth 3",
)
def dichotomy(run: Run, d: int, depth: int) -> None:
    """An image that shatters no block misses a whole path.

    An image is any set of functions on the points of the tree. One of two things holds. It shows
    all 2^d binary patterns on the block of some node, and these form a pseudocube. Or it misses a
    path b of the given depth: for every i, no function shows b_i on the i-th block of the path.
    The formula that says that neither holds is refuted. `nodes` and `paths` count those of the
    tree.
    """
    refuse_above(1 << 16, 1 << (d * depth), "paths", "keep d × depth to 16")
    cnf = Cnf("dichotomy")

    def shows(node: Node, pattern: str) -> int:
        return cnf.var("shows", f"[{'.'.join(node)}]", pattern)

    level: list[Node] = [()]
    for _ in range(depth):
        for node in level:
            cnf.add(*(-shows(node, c) for c in patterns(d)))
        level = [child for node in level for child in children(node, d)]
    run.report(nodes=len(cnf.clauses), paths=len(level))
    for path in level:
        cnf.add(*(shows(path[:i], b) for i, b in enumerate(path)))
    cube = np.array([[int(bit) for bit in c] for c in patterns(d)])
    ds = run.compute("cube", dimension, cube, "ds")
    run.trusted_search = True
    run.asserts(f"the full cube on {d} points is a pseudocube", ds == d, id="pseudocube")
    neither = run.ask(Satisfiable(cnf))
    run.asserts(
        f"every image has a full cube at a node, or misses a path of length {depth}",
        neither.at_most(0),
        id="dichotomy",
    )
    if neither.truth:
        run.show(image=[f"{pattern} at {node}" for _, node, pattern in neither.lower_witness])


def mistakes_on_block(missing: str) -> list[list[bool]]:
    """For each pattern that the image may show on a block, where it differs from the path's."""
    shown = [c for c in patterns(len(missing)) if c != missing]
    return [[mine != bit for mine, bit in zip(c, missing, strict=True)] for c in shown]


def _least_error(targets: Ints, wrong: Ints, m: int) -> Fraction:
    """The least expected loss, for a target drawn uniformly from these rows of coordinates u.

    `wrong[i, c, j]` says if the c-th pattern allowed on block i errs at its j-th point. The loss is
    a sum over samples and blocks, so the best learner takes the best pattern for each of those.
    """
    length, _, d = wrong.shape
    depths = np.array(list(product(range(length), repeat=m)))
    examples = depths * d + targets[:, depths]  # by target, draw of depths, and place in the sample
    samples = examples @ (length * d) ** np.arange(m)
    # tests[s, i, j]: the targets that give the sample s, and have their i-th public point at j.
    tests = np.zeros(((length * d) ** m, length, d), dtype=np.int64)
    np.add.at(tests, (samples[:, :, None], np.arange(length), targets[:, None, :]), 1)
    mistakes = np.einsum("sij,icj->sic", tests, wrong).min(axis=2).sum()
    return Fraction(int(mistakes), samples.size * length)


def least_on_any_path(table: Table, tree: Part, d: int, m: int, steps: Steps) -> Fraction:
    """The least expected loss of a learner whose image misses a path of length 2m of this tree."""
    column = columns(tree)
    wrong = {b: mistakes_on_block(b) for b in patterns(d)}
    least = Fraction(1)
    for path in product(patterns(d), repeat=2 * m):
        targets = followers(table, column, path)
        steps.check(
            f"with d = {d}, each path of length {2 * m} has a target h_u for every u",
            len(set(map(tuple, targets.tolist()))) == d ** (2 * m),
            path,
            id="targets",
        )
        if len(targets):
            least = min(least, _least_error(targets, np.array([wrong[b] for b in path]), m))
    return least


def _on_the_tree(d: int, m: int) -> tuple[Steps, Fraction]:
    table = constructions.build(f"tree:d={d},depth={2 * m}")
    steps = Steps()
    return steps, least_on_any_path(table, table.parts[0], d, m, steps)


def paper_bound(d: int, m: int) -> Fraction:
    return (1 - Fraction(1, 2 * m)) ** m / d


def _by_argument(d: int, m: int) -> Fraction:
    """The least expected loss: 1/d at each depth that the m draws miss, which are counted here."""
    if d == 1:  # a block of one point is wrong even if it has been seen
        return Fraction(1)
    length = 2 * m
    onto = chances.words(m, m, 1)  # [s][m]: the ways for m draws to meet all of s given depths
    unseen = sum(comb(length, s) * onto[s][m] * (length - s) for s in range(m + 1))
    return Fraction(unseen, length**m * length * d)


def _root_has_every_bit(d: int) -> bool:
    """Whether each h_{b,u} of depth 1 has one public point, and each bit comes equally often."""
    cells = constructions.build(f"tree:d={d},depth=1").cells
    has_one_public_point = (cells < OWN).sum(axis=1) == 1
    counts = np.array([(cells == ZERO + bit).sum(axis=0) for bit in (0, 1)])
    return bool(has_one_public_point.all() and (counts == 2 ** (d - 1)).all())


def assert_errs(run: Run, truth: bool | None, d: int, m: int, argued: str = "") -> None:
    run.asserts(
        f"every learner, randomised or not, whose image misses a path of length {2 * m} has an "
        f"expected loss of at least (1 − 1/{2 * m})^{m}/{d} on some target",
        truth,
        id="lower-bound",
        argued=argued,
    )


@claim(
    "thm3-no-envelope",
    WIDTH,
    Param("m", whole(1, 200), "the sample size", 2),
    paper=("3.1",),
    infinitary="That m is a PAC learner's sample complexity, that d is arbitrary, and that a "
    "learnable class has finite DS dimension.",
    example="--d 3 --m 1",
)
def no_envelope(run: Run, d: int, m: int) -> None:
    """Missing a path of length 2m costs a learner an expected loss of 1/(2d).

    A learner's image misses a path b if none of its outputs shows b_i on the i-th block of b, for
    any i. The target follows b, with uniformly random coordinates u. The distribution is uniform
    on the target's 2m public points. `min_error` is the least expected loss on m examples, over
    all paths and all learners that miss them. It is a mean over u, so randomising cannot lower it.

    It is at least `paper_bound`, which is (1 − 1/(2m))^m/d and at least 1/(2d). A PAC guarantee
    for ε = 1/(4d) and δ = 1/(8d) allows only `pac_error`, which is at most 3/(8d).

    Every path, sample and output is tried on the table of the class for m = 1 with d up to 4, for
    m = 2 with d up to 2, and for m = 3 with d = 1. At other sizes the value is argued, from a
    count of the depths that a sample misses. That count is compared with the table for m = 1 and d
    cut down to 3. At the given d, only the root's block is tabulated.
    """
    bound = paper_bound(d, m)
    epsilon = Fraction(1, 4 * d)
    delta = Fraction(1, 8 * d)
    allowed = delta + (1 - delta) * epsilon
    run.report(min_error=Interval(), paper_bound=bound, pac_error=allowed)
    in_full = m <= IN_FULL.get(d, 0)
    size = (d, m) if in_full else (min(d, _WIDEST_SMALL), 1)
    steps, least = run.compute("learner", _on_the_tree, *size)
    has_targets = steps.record(run)
    if in_full:
        assert_errs(run, least >= bound and (has_targets or None), d, m)
        run.report(min_error=least)
    else:
        words = f"with d = {size[0]} and m = 1, the table gives the value that the argument does"
        agrees = run.asserts(words, least == _by_argument(*size), id="argument")
        has_root = run.asserts(
            f"with d = {d}, each point of the root's block has both public labels equally often",
            run.compute("root", _root_has_every_bit, d),
            id="root",
        )
        premises = has_targets and agrees and has_root
        least = _by_argument(d, m)
        argued = from_smaller("the unseen-depth argument", f"at d = {size[0]}, m = 1")
        assert_errs(run, least >= bound if premises else None, d, m, argued)
        if premises:
            run.report(min_error=least)
    run.asserts(
        f"that bound is at least 1/{2 * d}, while the PAC guarantee allows at most 3/{8 * d}",
        bound >= Fraction(1, 2 * d) > Fraction(3, 8 * d) >= allowed,
        id="contradiction",
    )
