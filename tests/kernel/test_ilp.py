from itertools import product
from random import Random

import numpy as np
import pytest

from verifier import Invalid
from verifier.kernel.ilp import Program
from verifier.kernel.question import rejecting
from verifier.provers import Job
from verifier.provers.kernel import ilp


def random_program(seed):
    random, program = Random(seed), Program("random")
    for x in range(4):
        program.var(
            x, low=random.randint(-2, 0), high=random.randint(0, 2), cost=random.randint(-5, 5)
        )
    for _ in range(3):
        add = random.choice([program.at_least, program.at_most, program.at_least, program.equal])
        add([(random.randrange(4), random.randint(-4, 4)) for _ in range(4)], random.randint(-3, 3))
    return program


def least_cost(program):
    points = product(*(range(low, high + 1) for low, high in program.ranges))
    feasible = (p for p in points if all(sum(a * p[x] for x, a in t) >= b for t, b in program.rows))
    return min((int(np.dot(p, program.costs)) for p in feasible), default=None)


def test_optimum_and_tree_against_enumeration():
    for seed in range(120):
        program = random_program(seed)
        least, solution = least_cost(program), ilp.optimum(program, Job())
        if least is None:
            assert solution is None
            assert program.lower_bound(1000, ilp.branch_tree(program, 1000)) == 1000
            continue
        assert np.dot(solution, program.costs) == least
        tree = ilp.branch_tree(program, least)
        assert program.lower_bound(least, tree) == least
        assert ilp.branch_tree(program, least + 1) is None
        with pytest.raises(Invalid):
            program.lower_bound(least + 1, tree)


LEAF = {"scale": 1, "rows": [], "weights": []}


@pytest.mark.parametrize(
    "tree",
    [
        [],
        [[0, 0], LEAF],
        [LEAF],
        [[0, 1], LEAF],
        [[-1, 0], LEAF, LEAF],
        [{"scale": 0, "rows": [], "weights": []}],
        [{"scale": -1, "rows": [], "weights": []}],
        [{"scale": 1, "rows": [0], "weights": [-1]}],
        [{"scale": 1, "rows": [0], "weights": [0.5]}],
        [{"scale": 1, "rows": [1], "weights": [1]}],
    ],
)
def test_forged_trees(tree):
    program = Program("one")
    program.at_most([(program.var("x", cost=1), 1)], 1)
    with pytest.raises(Invalid), rejecting("tree"):
        program.lower_bound(1, tree)


def test_an_open_or_overgrown_tree_is_rejected_even_for_a_true_bound():
    program = Program("one")
    program.var("x", cost=1)
    assert program.lower_bound(0, [[0, 0], LEAF, LEAF]) == 0
    for tree in ([[0, 0], LEAF], [LEAF, LEAF]):
        with pytest.raises(Invalid):
            program.lower_bound(0, tree)


def test_lp_text():
    program = Program("one")
    x, y = program.var("x\nEnd", cost=2), program.var("y", low=-1, high=3)
    program.at_most([(x, 1), (y, 2), (x, 1)], 4)
    assert ilp.lp_text(program).splitlines()[2:] == [
        *("Minimize", " cost: +2 x0", "Subject To", " r0: -2 x0 -2 x1 >= -4"),
        *("Bounds", " 0 <= x0 <= 1", " -1 <= x1 <= 3", "General", " x0", " x1", "End"),
    ]
