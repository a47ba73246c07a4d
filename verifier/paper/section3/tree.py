"""Section 3.1: the tree class, and the improper learner of Lemma 3.2."""

from fractions import Fraction
from itertools import product

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.components import Part
from verifier.classes.table import Table
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.constructions import DOLLAR, OWN, ZERO
from verifier.paper.grid import GRID, above, is_within_power, limit_grid, worst_tail
from verifier.paper.steps import EPSILON, Steps

Node = tuple[str, ...]  # the patterns b_1, b_2, ... that lead to it from the root
Place = tuple[Node, int]  # a node, and a coordinate of its block

WIDTH = Param("d", whole(1, 12), "points in each block", 2)

# The id and the words of the step for each kind of reference example.
_PRIVATE = "reveal", "a private label reveals the target"
_PUBLIC = "prefix", "with no private label, the output is right down to the deepest point seen"
_OUTSIDE = "outside", "on a sample of $ alone, the output is right outside the target's tree"


def depth_param(default: int) -> Param:
    return Param("depth", whole(1, 16), "the length of the longest paths", default)


def patterns(d: int) -> list[str]:
    """The binary labellings of a block. They also name the children of a node."""
    return ["".join(bits) for bits in product("01", repeat=d)]


def columns(tree: Part) -> dict[Place, int]:
    """The table's column for each point of one of its trees."""
    return dict(zip(tree.component.places, tree.points, strict=True))


def followers(table: Table, column: dict[Place, int], path: Node) -> Ints:
    """The coordinates u of each hypothesis that gives b_i(u_i) at one point of each block of b."""
    blocks = [[column[path[:i], j] for j in range(len(b))] for i, b in enumerate(path)]
    bits = np.array([[int(bit) for bit in b] for b in path])
    rows = np.arange(len(table.cells))
    # From the leaf up, as few hypotheses reach it. `rows` fit the path on the blocks so far.
    for i in reversed(range(len(path))):
        agrees = table.cells[rows[:, None], blocks[i]] == ZERO + bits[i]
        rows = rows[agrees.sum(axis=1) == 1]
    return np.asarray((table.cells[rows[:, None, None], blocks] == ZERO + bits).argmax(axis=2))


class TreeLearner:
    """It takes any example of the highest rank as its reference, and reads no other.

    A private label ranks highest, and public ones rank by depth. The label $ ranks lowest. That
    label occurs only in the class of `thm3-finite-range`, where several trees are joined.
    """

    def __init__(self, table: Table) -> None:
        self.cells = table.cells
        self.trees = [(tree, columns(tree)) for tree in table.parts]
        self.places = [place for tree in table.parts for place in tree.component.places]
        self.depths = np.array([len(node) for node, _ in self.places])
        self.top = int(self.depths.max()) + 1

    def ranks(self, labels: Ints) -> Ints:
        """The rank of the example that each point makes with its label."""
        ranks = self.depths.copy()
        ranks[labels >= OWN] = self.top
        ranks[labels == DOLLAR] = -1
        return ranks

    def from_label(self, label: int) -> Ints:
        """The output for a private label or $. Hypotheses are numbered as their labels are."""
        if label == DOLLAR:
            return np.full(len(self.places), DOLLAR)
        return np.asarray(self.cells[label - OWN])

    def from_public(self, point: int, label: int) -> Ints:
        """The classifier h_S: the bits that the reference's node spells out, and 0 elsewhere."""
        tree, column = next(each for each in self.trees if point in each[0].points)
        node, _ = self.places[point]
        output = np.full(len(self.places), DOLLAR)
        output[tree.points.start : tree.points.stop] = ZERO
        for i, b in enumerate(node):
            for j, bit in enumerate(b):
                output[column[node[:i], j]] = ZERO + int(bit)
        output[point] = label
        return output


def run_learner(table: Table, steps: Steps) -> set[tuple[int, ...]]:
    """Try every target with every reference example.

    A region is the set of points of one rank, and regions are numbered by rising rank. Each tuple
    has, for a reference in each region, the regions on which the output may err, as a bit mask.
    """
    learner = TreeLearner(table)
    public_outputs: dict[tuple[int, int], Ints] = {}
    errors = set()
    for name, target in zip(table.hypotheses, table.cells, strict=True):
        ranks = learner.ranks(target)
        levels = np.array(sorted(set(ranks.tolist())))
        region = levels.searchsorted(ranks)
        is_public = (target < OWN) & (target != DOLLAR)
        references = []  # the points that stand for each, its output, and what the proof says of it
        for label in set(target[~is_public].tolist()):
            step = _OUTSIDE if label == DOLLAR else _PRIVATE
            references.append((target == label, learner.from_label(label), step))
        for x in np.flatnonzero(is_public).tolist():
            example = x, int(target[x])
            if example not in public_outputs:
                public_outputs[example] = learner.from_public(*example)
            references.append(([x], public_outputs[example], _PUBLIC))
        wrong = [0] * len(levels)
        for points, output, (id, words) in references:
            erring = set(region[output != target].tolist())
            for own in set(region[points].tolist()):
                steps.check(words, all(other > own for other in erring), name, id=id)
                wrong[own] |= sum(1 << other for other in erring)
        errors.add(tuple(wrong))
    return errors


def assert_learns(run: Run, steps: Steps, m: int) -> bool:
    """Record the steps of `run_learner`, and the bound that they certify.

    The sets "rank at most j" form a chain. Each sample lies in one on which its output is right.
    So a loss above ε puts the sample in the largest of them whose mass is below 1 − ε.
    """
    is_chain = steps.record(run)
    words = f"for every target, every distribution and every ε, P[loss > ε] ≤ (1 − ε)^{m}"
    return run.asserts(words, is_chain or None, id="all-distributions", argued="the chain lemma")


def _learn(d: int, depth: int, m: int, grid: int) -> tuple[Steps, bool, list[Fraction]]:
    steps = Steps()
    errors = run_learner(constructions.build(f"tree:d={d},depth={depth}"), steps)
    by_regions_met = [
        [0, *(wrong[seen.bit_length() - 1] for seen in range(1, 1 << len(wrong)))]
        for wrong in errors
    ]
    return steps, any(map(any, errors)), worst_tail(by_regions_met, grid, m)


@claim(
    "lemma3-tree-learner",
    WIDTH,
    depth_param(3),
    Param("m", whole(1, 1_000), "the sample size", 4),
    GRID,
    EPSILON,
    paper=("3.2",),
    infinitary="Paths of every length, and every d at once.",
    example="--d 2 --depth 2 --m 6",
)
def tree_learner(run: Run, d: int, depth: int, m: int, grid: int, epsilon: Number) -> None:
    """The improper learner for the tree class fails with chance at most (1 − ε)^m.

    The learner reads one example of its sample: one with a private label, or else a deepest one.
    It is run for every target and every such example. A private label reveals the target.
    Otherwise the output is right on the target's public points down to that depth. So the loss
    is above ε only if the whole sample lies in a prefix of those points with mass below 1 − ε.
    From there the bound is argued, for every distribution and every ε.

    `worst_failure` is the supremum, over all targets and distributions, of the chance of a loss
    above the given ε. `paper_bound` is (1 − ε)^m. `failure` is the largest such chance on a grid
    only: each public point has a mass that is a multiple of 1/grid.
    """
    refuse_above(5_000_000, (d << (d + 1)) ** depth, "steps", "lower d or depth")
    limit_grid(depth + 1, grid)
    bound = (1 - epsilon) ** m
    run.report(worst_failure=Interval(), paper_bound=bound, failure=Interval())
    steps, ever_errs, tail = run.compute("learner", _learn, d, depth, m, grid)
    if assert_learns(run, steps, m):
        # Put a mass just above ε on a point where an output errs, and the rest on its reference.
        run.report(worst_failure=bound if ever_errs else 0)
    run.asserts(
        f"an exact count of the samples agrees, where masses are multiples of 1/{grid}",
        is_within_power(tail, m),
        id="grid",
    )
    run.report(failure=above(tail, epsilon))
    run.note("`failure` is counted on the grid only. `worst_failure` is argued, and not counted.")
