"""Section 3.1: the tree class is learnable, and lies in no properly learnable class."""

from fractions import Fraction
from itertools import product

import numpy as np

from verifier.classes import constructions
from verifier.classes.constructions import OWN, ZERO
from verifier.classes.table import Table
from verifier.commands.dimensions import equals, measure
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.cnf import Cnf
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Ints
from verifier.kernel.formulas import Satisfiable
from verifier.kernel.run import Run
from verifier.paper.steps import (
    EPSILON,
    GRID,
    Sample,
    Steps,
    above,
    errors_by_region,
    limit,
    limit_grid,
    revealed,
    worst_tail,
)
from verifier.quantities.shattering import dimension

Node = tuple[str, ...]

WIDTH = Param("d", whole(1, 12), "points in each block", 2)


def _depth(default: int) -> Param:
    return Param("depth", whole(1, 16), "the length of the longest paths", default)


def patterns(d: int) -> list[str]:
    """The binary labellings of a block. They also name the children of a node."""
    return ["".join(bits) for bits in product("01", repeat=d)]


class TreeLearner:
    """The improper learner of Lemma 3.2."""

    def __init__(self, table: Table) -> None:
        self.cells = table.cells
        names = [name.removeprefix("x[").split("]") for name in table.points]
        self.places = [(tuple(filter(None, v.split("."))), int(j)) for v, j in names]
        self.point = {place: x for x, place in enumerate(self.places)}

    def depth(self, x: int) -> int:
        return len(self.places[x][0])

    def choose(self, sample: Sample) -> int | tuple[int, int]:
        """The hypothesis that a private label reveals, or else a deepest example."""
        if (target := revealed(sample)) is not None:
            return target
        return max(sample, key=lambda example: self.depth(example[0]))

    def predictions(self, choice: int | tuple[int, int]) -> Ints:
        if isinstance(choice, int):
            return np.asarray(self.cells[choice])
        deepest, label = choice
        node = self.places[deepest][0]
        output = np.full(len(self.places), ZERO)
        for i, b in enumerate(node):
            for j, bit in enumerate(b):
                output[self.point[node[:i], j]] = ZERO + int(bit)
        output[deepest] = label
        return output


def _learn(d: int, depth: int, m: int, grid: int) -> tuple[Steps, list[Fraction]]:
    table = constructions.build(f"tree:d={d},depth={depth}")
    learner, steps, errors = TreeLearner(table), Steps(), set()
    for h, (name, target) in enumerate(zip(table.hypotheses, table.cells, strict=True)):
        public = sorted(np.flatnonzero(target < OWN).tolist(), key=learner.depth)
        private = np.flatnonzero(target >= OWN)
        regions = [np.array([x]) for x in public] + [private] * bool(len(private))
        wrong = errors_by_region(target, regions, learner.choose, learner.predictions)
        only_public = 1 << len(public)
        if len(private):
            reveals = (target[private] == OWN + h).all() and not any(wrong[only_public:])
            steps.check("a private label reveals the target", reveals, name)
        steps.check(
            "with no private label, the output is right down to the deepest public point seen",
            not any(wrong[seen] % (1 << seen.bit_length()) for seen in range(only_public)),
            name,
        )
        errors.add(wrong)
    return steps, worst_tail(errors, grid, m)


@claim(
    "lemma3-tree-learner",
    WIDTH,
    _depth(3),
    Param("m", whole(1, 1_000), "the sample size", 4),
    GRID,
    EPSILON,
    paper=("3.2",),
    infinitary="Paths of every length, every d, and distributions off the grid.",
    example="--d 2 --depth 2 --m 6",
)
def tree_learner(run: Run, d: int, depth: int, m: int, grid: int, epsilon: Number) -> None:
    """The improper learner for the tree class fails with chance at most (1 − ε)^m.

    For every target, the learner is run on every set of its public points, with and without a
    private one; it treats all private points alike. A private label reveals the target, and
    otherwise the output is right down to the deepest point seen. For every distribution whose
    masses on the public points are multiples of 1/grid, and every ε, the exact chance of a loss
    above ε is at most (1 − ε)^m. `failure` is the largest such chance at the given ε.
    """
    limit((d << d + 1) ** depth, 5_000_000, "runs of the learner", "lower d or depth")
    limit_grid(depth + 1, grid)
    run.report(failure=Interval(), paper_bound=(1 - epsilon) ** m)
    steps, tail = run.compute("learner", _learn, d, depth, m, grid)
    steps.record(run)
    run.asserts(
        f"on the grid, P[loss > ε] ≤ (1 − ε)^{m} for every ε",
        all(chance <= (1 - Fraction(j, grid)) ** m for j, chance in enumerate(tail)),
    )
    run.report(failure=above(tail, epsilon))


def children(node: Node, d: int) -> list[Node]:
    return [(*node, b) for b in patterns(d)]


@claim(
    "lemma3-dichotomy",
    WIDTH,
    _depth(4),
    paper=("3.3",),
    methods=("sat",),
    infinitary="The infinite path, and DS dimension ∞, which takes every d.",
    example="--d 3 --depth 3",
)
def dichotomy(run: Run, d: int, depth: int) -> None:
    """An image that shatters no block misses a whole path.

    An image is any set of functions on the tree. Either it shows all 2^d patterns on the block of
    some node, and these form a pseudocube, or there is a path b of the given depth such that it
    misses b_i on the i-th block of the path, for every i. A formula for neither is refuted.
    """
    limit(1 << d * depth, 1 << 16, "paths", "keep d × depth to 16")
    cnf, nodes = Cnf("dichotomy"), list[Node]([()])

    def shows(node: Node, pattern: str) -> int:
        return cnf.var("shows", f"[{'.'.join(node)}]", pattern)

    for _ in range(depth):
        for node in nodes:
            cnf.add(*(-shows(node, c) for c in patterns(d)))
        nodes = [child for node in nodes for child in children(node, d)]
    for path in nodes:
        cnf.add(*(shows(path[:i], b) for i, b in enumerate(path)))
    run.report(nodes=len(cnf.clauses) - len(nodes), paths=len(nodes))
    ds = run.compute("cube", dimension, np.array([list(map(int, c)) for c in patterns(d)]), "ds")
    run.asserts(f"the full cube on {d} points is a pseudocube", ds == d)
    neither = run.ask(Satisfiable(cnf))
    run.asserts(
        f"every image has a full cube at a node, or misses a path of length {depth}",
        neither.at_most(0),
    )
    if neither.truth:
        run.show(image=[f"{pattern} at {node}" for _, node, pattern in neither.lower_witness])


def outputs(missing: str) -> Ints:
    """What a function of the image can show on a block: any pattern but the missing one."""
    shown = "".join(c for c in patterns(len(missing)) if c != missing)
    return np.array(list(map(int, shown))).reshape(-1, len(missing))


def _best_learner(d: int, m: int) -> tuple[Steps, Fraction]:
    """The least expected loss, over u, of a learner whose image misses the path."""
    length, words, steps = 2 * m, patterns(d), Steps()
    path = tuple(words[(i + 1) % len(words)] for i in range(length))
    u = [i % d for i in range(length)]
    base = list(constructions.public_bits(path, u).items())
    unseen, loss = Fraction(length - 1, length) ** m, Fraction()
    for i, b in enumerate(path):
        labels = []
        for j in range(d):
            examples = list(constructions.public_bits(path, [*u[:i], j, *u[i + 1 :]]).items())
            point, label = examples.pop(i)
            steps.check(
                "u_i picks the public point at depth i, and changes no other example",
                point == (path[:i], j) and examples == base[:i] + base[i + 1 :],
                f"depth {i}",
            )
            labels.append(label)
        wrong = outputs(b) != labels  # by output and by u_i
        steps.check("every output errs somewhere in each block", wrong.any(axis=1).all(), b)
        # Having seen the depth, the learner picks its output for u_i; if not, one serves them all.
        informed, blind = int(wrong.min(axis=0).sum()), int(wrong.sum(axis=1).min())
        loss += ((1 - unseen) * informed + unseen * blind) / (d * length)
    return steps, loss


@claim(
    "thm3-no-envelope",
    WIDTH,
    Param("m", whole(1, 200), "the sample size", 8),
    paper=("3.1",),
    infinitary="That m is a PAC learner's sample complexity, that d is arbitrary, and that a "
    "learnable class has finite DS dimension.",
    example="--d 3 --m 5",
)
def no_envelope(run: Run, d: int, m: int) -> None:
    """Missing a path of length 2m costs a learner an expected loss of 1/2d.

    The target follows the path with uniformly random coordinates u, and the distribution is
    uniform on its 2m public points. `min_error` is the least expected loss, on m examples, of any
    learner whose image misses the path. It is at least (1 − 1/2m)^m/d ≥ 1/2d, which is more than
    the 3/8d that a PAC guarantee for ε = 1/4d and δ = 1/8d allows. One path is run, as all paths
    are alike.
    """
    bound = (1 - Fraction(1, 2 * m)) ** m / d
    epsilon, delta = Fraction(1, 4 * d), Fraction(1, 8 * d)
    allowed = delta + (1 - delta) * epsilon
    run.report(min_error=Interval(), paper_bound=bound, pac_error=allowed)
    steps, least = run.compute("learner", _best_learner, d, m)
    steps.record(run)
    run.asserts("every such learner errs by at least (1 − 1/2m)^m/d", least >= bound)
    run.asserts(
        f"that is at least 1/2d = 1/{2 * d}, while the PAC guarantee allows at most 3/8d",
        bound >= Fraction(1, 2 * d) > Fraction(3, 8 * d) >= allowed,
    )
    run.report(min_error=least)


@claim(
    "cor3-disambiguation",
    WIDTH,
    _depth(2),
    paper=("3.4",),
    methods=("sat",),
    infinitary="That the best disambiguation grows without bound, which takes every d and depth.",
    example="--d 2 --depth 1",
)
def disambiguation(run: Run, d: int, depth: int) -> None:
    """With its private labels undefined, the tree class has VC dimension 1.

    `disambiguation` says how low the VC dimension can stay when all the gaps are filled in. It is
    reported beside the claim, and may be an interval.
    """
    run.report(vc=Interval(), disambiguation=Interval())
    table = run.compute("class", constructions.build, f"partial-tree:d={d},depth={depth}")
    vc = measure(run, table, "vc", undefined="*")
    run.report(vc=vc)
    run.asserts("the partial class has VC dimension 1", vc is not None and equals(vc, 1))
    run.report(disambiguation=measure(run, table, "disambiguation", undefined="*"))
