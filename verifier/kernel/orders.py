"""Strict total orders in CNF, and the cases that the beginning of an order gives."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import combinations

from verifier.kernel.cnf import Cnf
from verifier.kernel.cubes import NO_CASES, Cases, Path
from verifier.kernel.fields import Ints, Json

Before = Mapping[tuple[int, int], int]  # for (a, b), a literal which says that a comes before b


def comparisons(cnf: Cnf, count: int, name: str = "before") -> Before:
    """A variable for each pair of `count` items, with no clause yet."""
    before = {}
    for a, b in combinations(range(count), 2):
        before[a, b] = cnf.var(name, a, b)
        before[b, a] = -before[a, b]
    return before


def forbid_cycles(cnf: Cnf, triangles: Iterable[tuple[int, int, int]]) -> None:
    """In each triangle, the literals for a < b, b < c and c < a are not all false, nor all true."""
    for x, y, z in triangles:
        cnf.clauses += [x, y, z], [-x, -y, -z]


def make_transitive(cnf: Cnf, before: Before, count: int) -> None:
    """Make the comparisons a strict total order: a tournament with no cyclic triangle is one."""
    triples = combinations(range(count), 3)
    forbid_cycles(cnf, ((before[a, b], before[b, c], before[c, a]) for a, b, c in triples))


def eliminated(graph: dict[int, set[int]]) -> Iterator[tuple[int, list[int]]]:
    """Empty a graph: each vertex of least degree in turn, with its neighbours, which are joined.

    With the edges so added, every cycle has a chord. So if no triangle of a vertex and two of its
    listed neighbours is cyclic, no cycle is.
    """
    while graph:
        vertex = min(graph, key=lambda v: (len(graph[v]), v))
        others = sorted(graph.pop(vertex))
        for other in others:
            graph[other] = graph[other].union(others) - {vertex, other}
        yield vertex, others


class Prefixes(Cases):
    """For solutions that order `count` items: one follows a path if its order begins with it.

    The question vouches for two things. Each solution gives a model in which the literals of
    `before` agree with its order, though `before` may leave out any pairs. And `automorphism`
    returns only permutations of the items that take the order of a solution to that of a solution.
    """

    def __init__(
        self, count: int, before: Before, automorphism: Callable[[Json], Ints] = NO_CASES.symmetry
    ) -> None:
        self.count = count
        self.before = before
        self.automorphism = automorphism

    def following(self, path: Path) -> Collection[int]:
        return [item for item in range(self.count) if item not in path]

    def literals(self, path: Path) -> Iterator[int]:
        later = list(range(self.count))
        for item in path:
            later = [other for other in later if other != item]
            yield from (self.before[item, other] for other in later if (item, other) in self.before)

    def symmetry(self, field: Json) -> Ints:
        return self.automorphism(field)
