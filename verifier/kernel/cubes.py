"""Refutations in cubes: a formula is split into cases, and each case is refuted.

A cube is a path of cases that the question defines, followed by literals. The evidence is

    {"parts": [{"cubes": [[PATH, LITERALS], ...], "proof": LRAT}, ...],
     "generators": [SYMMETRY, ...], "words": [[ROW, ...], ...]}

Each part refutes its cubes with one proof. The cubes, and their images under the symmetries, must
cover everything. docs/trust/sat.md has the proof.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from verifier.kernel import fields, lrat
from verifier.kernel.errors import Invalid, require
from verifier.kernel.fields import Ints, Json

Path = tuple[int, ...]

MAX_DEPTH = 200  # cases in a path, and literals after it
MAX_SYMMETRY_CELLS = 1 << 26  # symmetries times cases


class Cube(NamedTuple):
    path: Path = ()
    literals: tuple[int, ...] = ()


class Cases:
    """A question's own way to tell its solutions apart. This base class has none.

    A solution is what the question looks for, such as a learner. The cases are numbered from 0 to
    `count` − 1, and a path is a sequence of them. The question says what it means for a solution
    to follow a path. Every solution follows the empty path, and the question vouches for what
    each method below states.
    """

    count = 0

    def following(self, path: Path) -> Collection[int]:
        """If a solution follows `path`, some solution follows `path` and then one of these.

        An empty collection states nothing: the path cannot be split.
        """
        return ()

    def literals(self, path: Path) -> Iterable[int]:
        """If a solution follows `path`, the formula has a model in which these are all true."""
        return ()

    def symmetry(self, field: Json) -> Ints:
        """A permutation g of the cases: if a solution follows a path, one follows its image.

        Raises Invalid unless `field` shows that. g need not be a symmetry of the formula.
        """
        raise Invalid("this question takes no symmetries")


NO_CASES = Cases()


def refute(formula: Ints, variables: int, cases: Cases, evidence: Json) -> None:
    """Raise Invalid unless `evidence` shows that there is no solution.

    `formula` is flat, and neither it nor the cases have a variable above `variables`.
    """
    require(set(evidence) == {"parts", "generators", "words"}, "expected a refutation in cubes")
    parts = fields.items(evidence["parts"])
    listed = [
        [_read_cube(cube, cases.count, variables) for cube in fields.items(part["cubes"])]
        for part in parts
    ]
    symmetries = _read_symmetries(cases, evidence["generators"], evidence["words"])
    all_cubes = [cube for cubes in listed for cube in cubes]
    require(_covered((), all_cubes, cases, symmetries), "the cubes do not cover all cases")
    for part, cubes in zip(parts, listed, strict=True):
        clauses = one_of([assumed(cube, cases) for cube in cubes], variables)
        restricted = np.concatenate([formula, lrat.flatten(clauses)])
        lrat.refute_flat(restricted, fields.chunks(part["proof"]))


def assumed(cube: Cube, cases: Cases) -> list[int]:
    """All the literals that a cube makes true."""
    return [*cases.literals(cube.path), *cube.literals]


def one_of(conjunctions: Sequence[Sequence[int]], variables: int) -> list[list[int]]:
    """Clauses which say that one of these conjunctions holds. A saved proof depends on their order.

    Each conjunction gets a selector that implies it: a new variable, above `variables`.
    """
    selectors = range(variables + 1, variables + 1 + len(conjunctions))
    clauses = []
    for selector, literals in zip(selectors, conjunctions, strict=True):
        require(all(0 < abs(x) <= variables for x in literals), "a cube has an unknown variable")
        clauses += [[-selector, literal] for literal in literals]
    return [*clauses, list(selectors)]


def fixing(path: Path, symmetries: Ints) -> Ints:
    """The symmetries that move no case of the path."""
    fixes: Ints = symmetries[(symmetries[:, list(path)] == path).all(axis=1)]
    return fixes


def orbit(cases: Iterable[int], symmetries: Ints) -> set[int]:
    """These cases, and all to which products of the symmetries take them."""
    found = set(cases)
    newest = found
    while newest:  # the images of all other found cases have been found
        newest = set(symmetries[:, list(newest)].ravel().tolist()) - found
        found |= newest
    return found


def product(word: Sequence[int], rows: Sequence[Ints], count: int) -> Ints:
    """The permutation that applies these rows in turn. The entry −1 − i is the inverse of row i."""
    result = np.arange(count)
    for i in word:
        factor = rows[i] if i >= 0 else np.argsort(rows[-1 - i])
        result = factor[result]
    return result


def _read_cube(field: Json, count: int, variables: int) -> Cube:
    path, literals = fields.items(field, 2)
    cube = Cube(
        tuple(fields.indices(path, count).tolist()),
        tuple(fields.integers(literals, -variables, variables).tolist()),
    )
    require(max(map(len, cube)) <= MAX_DEPTH, f"a cube is deeper than {MAX_DEPTH}")
    return cube


def _read_symmetries(cases: Cases, generators: Json, words: Json) -> Ints:
    """A row for each generator, and then one for each word, which is a product of earlier rows."""
    generators = fields.items(generators)
    words = fields.items(words)
    total = len(generators) + len(words)
    require(total * cases.count <= MAX_SYMMETRY_CELLS, "there are too many symmetries")
    rows = [fields.distinct(cases.symmetry(g), cases.count, cases.count) for g in generators]
    for word in words:  # every row so far is a product of generators and their inverses
        factors = fields.integers(word, -len(rows), len(rows) - 1).tolist()
        rows.append(product(factors, rows, cases.count))
    return np.array(rows, np.int64).reshape(total, cases.count)


def _covered(path: Path, cubes: list[Cube], cases: Cases, symmetries: Ints) -> bool:
    """Whether refuting `cubes`, whose paths all begin with `path`, leaves no solution on it."""
    if _exhaustive([cube.literals for cube in cubes if cube.path == path]):
        return True
    below = defaultdict(list)
    for cube in cubes:
        if cube.path != path:
            below[cube.path[len(path)]].append(cube)
    closed = [case for case in below if _covered((*path, case), below[case], cases, symmetries)]
    following = set(cases.following(path))
    return bool(following) and following <= orbit(closed, fixing(path, symmetries))


def _exhaustive(conjunctions: list[tuple[int, ...]]) -> bool:
    """Whether they include the leaves of a decision tree, so that every assignment meets one."""
    if () in conjunctions:
        return True
    after = defaultdict(list)
    for literals in conjunctions:
        after[literals[0]].append(literals[1:])
    both_ways = [x for x in after if x > 0 and -x in after]
    return any(_exhaustive(after[x]) and _exhaustive(after[-x]) for x in both_ways)
