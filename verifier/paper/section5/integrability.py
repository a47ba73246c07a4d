"""Section 5.3: which learners a regularizer represents.

A consistent learner chooses from the version space of each realizable set of examples. Learners
are numbered in mixed radix, with one digit for each ambiguous set. Each side of an equivalence is
computed from its own definition, as one truth value for each learner.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import combinations, permutations, product
from math import factorial, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.classes.constructions import CLASS
from verifier.classes.table import Table
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints, Json
from verifier.kernel.run import Run, Span, every, numbers
from verifier.learners.constraints import Batch, System
from verifier.paper.section5.selection import class_or_census, class_params, weak_orders

Truths = NDArray[np.bool_]
Menu = tuple[int, ...]
Spaces = dict[tuple[tuple[int, int], ...], Menu]
Side = Callable[[int, Sequence[Menu]], Truths]

MAX_HYPOTHESES, MAX_POINTS, MAX_LEARNERS = 7, 10, 1 << 27  # of one class
MAX_TIED_LEARNERS = 1 << 20
MAX_GRAPHS = 1 << 25
_SHARD = 1 << 13


def version_spaces(cells: Ints) -> Spaces:
    """The version space of each ambiguous set of examples, the empty set included."""
    hypotheses, points = cells.shape
    if hypotheses > MAX_HYPOTHESES or points > MAX_POINTS:
        raise BadInput(f"the limit is {MAX_HYPOTHESES} hypotheses on {MAX_POINTS} points")
    spaces: Spaces = {}
    for size in range(points + 1):
        for where, (h, row) in product(
            combinations(range(points), size), enumerate(cells.tolist())
        ):
            sample = tuple((x, row[x]) for x in where)
            spaces[sample] = (*spaces.get(sample, ()), h)
    spaces = {sample: space for sample, space in spaces.items() if len(space) > 1}
    if prod(map(len, spaces.values())) > MAX_LEARNERS:
        raise BadInput(f"a class has over {MAX_LEARNERS:,} consistent learners: try a smaller one")
    return spaces


def _marked(spaces: Sequence[Menu], allowed: Iterable[Sequence[Menu]]) -> Truths:
    """The learners whose every choice is allowed by one and the same entry of `allowed`."""
    marked = np.zeros(prod(map(len, spaces)), dtype=bool)
    for choices in set(map(tuple, allowed)):
        learners = [0]
        for space, some in zip(spaces, choices, strict=True):
            learners = [n * len(space) + space.index(h) for n in learners for h in some]
        marked[learners] = True
    return marked


def _induced(spaces: Sequence[Menu], regularizers: Iterable[Sequence[int]]) -> Truths:
    """Definition 2.1: every choice is a minimiser of ψ in its version space."""

    def minimisers(psi: Sequence[int], space: Menu) -> Menu:
        least = min(psi[h] for h in space)
        return tuple(h for h in space if psi[h] == least)

    return _marked(spaces, ([minimisers(psi, space) for space in spaces] for psi in regularizers))


def injectively_represented(hypotheses: int, spaces: Sequence[Menu]) -> Truths:
    return _induced(spaces, permutations(range(hypotheses)))


def represented(hypotheses: int, spaces: Sequence[Menu]) -> Truths:
    """By any ψ, ties allowed. Only its weak order matters."""
    if prod(map(len, spaces)) > MAX_TIED_LEARNERS:
        raise BadInput(f"the class has over {MAX_TIED_LEARNERS:,} consistent learners")
    return _induced(spaces, weak_orders(hypotheses).tolist())


def acyclic(hypotheses: int, spaces: Sequence[Menu]) -> Truths:
    """Whether ≺ has no cycle. Bit g of byte h of a relation says h ≺ g."""
    relations, of_learner = np.zeros(1, np.int64), np.zeros(1, np.int32)
    for space in spaces:
        revealed = [sum(1 << 8 * h + g for g in space if g != h) for h in space]
        relations, merged = np.unique(relations[:, None] | revealed, return_inverse=True)
        of_learner = merged.astype(np.int32)[of_learner].ravel()
    above = [relations >> 8 * h & 255 for h in range(hypotheses)]
    for k, h in product(range(hypotheses), repeat=2):  # Warshall's transitive closure
        above[h] = above[h] | above[k] * (above[h] >> k & 1)
    return np.asarray(sum(above[h] >> h & 1 for h in range(hypotheses)) == 0)[of_learner]


def _subsets(menu: Menu) -> list[Menu]:
    return [part for size in range(len(menu), 0, -1) for part in combinations(menu, size)]


@cache
def choice_functions(hypotheses: int) -> list[dict[Menu, int]]:
    """Every C on all non-empty menus such that C(B) ∈ M ⊆ B gives C(M) = C(B)."""
    functions: list[dict[Menu, int]] = [{}]
    menus = _subsets(tuple(range(hypotheses)))
    for menu in menus:
        larger, extended = [other for other in menus if set(menu) < set(other)], []
        for choice in functions:
            forced = {choice[other] for other in larger}.intersection(menu)
            extended += [choice | {menu: h} for h in menu if forced <= {h}]
        functions = extended
    return functions


@cache
def _compatible(hypotheses: int, space: Menu) -> list[Menu]:
    """For each C, the outputs h such that h ∈ M ⊆ space gives C(M) = h."""
    menus = _subsets(space)
    return [
        tuple(h for h in space if all(choice[menu] == h for menu in menus if h in menu))
        for choice in choice_functions(hypotheses)
    ]


def extendable(hypotheses: int, spaces: Sequence[Menu]) -> Truths:
    columns = [_compatible(hypotheses, space) for space in spaces]
    count = len(choice_functions(hypotheses))
    return _marked(spaces, ([column[c] for column in columns] for c in range(count)))


def _compare(left: Side, right: Side, cells: Ints) -> tuple[list[int], Json]:
    """The learners, those on each side, and the choices of the first on which the sides differ."""
    spaces = version_spaces(cells)
    a, b = (side(len(cells), list(spaces.values())) for side in (left, right))
    counts, differ = [len(a), int(a.sum()), int(b.sum())], a != b
    if not differ.any():
        return counts, None
    digits = np.unravel_index(differ.argmax(), [1, *map(len, spaces.values())])[1:]
    return counts, [(s, space[i]) for (s, space), i in zip(spaces.items(), digits, strict=True)]


def _equivalence(
    run: Run, statement: str, sides: dict[str, Side], class_: Table | None, **shape: Any
) -> None:
    tables = class_or_census(run, MAX_HYPOTHESES, class_, **shape)
    totals, agree = np.zeros(3, np.int64), True
    left, right = sides.values()
    parts = run.map("learners", partial(_compare, left, right), tables)
    for cells, (counts, exception) in zip(tables, parts, strict=True):
        totals += counts
        if exception is not None and agree:
            agree, table = False, class_ or Table.of(cells)
            learner = [
                {
                    "sample": [[table.points[x], table.word(h, [x])[0]] for x, _ in sample],
                    "output": table.hypotheses[h],
                }
                for sample, h in exception
            ]
            words = (table.word(h, range(cells.shape[1])) for h in range(len(cells)))
            run.show(table=dict(zip(table.hypotheses, words, strict=True)), learner=learner)
    run.report(classes=len(tables), **dict(zip(["learners", *sides], totals.tolist(), strict=True)))
    run.asserts(f"For each of {totals[0]:,} consistent learners: {statement}", agree)


_CLASSES = class_params(MAX_HYPOTHESES)
_BEYOND = (
    "Countably infinite classes. Also learners that look at the order or the repeats of a sample: "
    "two outputs from one version space make both sides false."
)


@claim("thm5-acyclicity", *_CLASSES, paper=("5.11",), infinitary=_BEYOND, example="--class hexagon")
def acyclicity(run: Run, **classes: Any) -> None:
    """Injective hard SRM represents exactly the learners with acyclic revealed preferences.

    For every class of the census and every consistent learner on its sets of examples: some
    injective regularizer induces the learner exactly when ≺ has no cycle. One side tries every
    order of the hypotheses, and the other takes the transitive closure of ≺.
    """
    sides: dict[str, Side] = {"representable": injectively_represented, "acyclic": acyclic}
    _equivalence(run, "an injective ψ induces it exactly when ≺ is acyclic", sides, **classes)


@claim("prop5-menus", *_CLASSES, paper=("5.12",), infinitary=_BEYOND, example="--class hexagon")
def menus(run: Run, **classes: Any) -> None:
    """Injective hard SRM represents exactly the learners that extend to all menus.

    For every class of the census and every consistent learner on its sets of examples: some
    injective regularizer induces the learner exactly when some contraction-consistent choice
    function on all non-empty menus extends it. The paper leaves out the word "injective". One side
    tries every order, and the other every such choice function, built menu by menu.
    """
    sides: dict[str, Side] = {"representable": injectively_represented, "extendable": extendable}
    _equivalence(run, "an injective ψ induces it exactly when it extends", sides, **classes)


@claim(
    "prop5-menus-as-printed",
    Param("class_", CLASS, "the class; 00 01 10 if left out"),
    paper=("5.12",),
    infinitary="Nothing: one finite class refutes it.",
    expected="refuted",
)
def menus_as_printed(run: Run, class_: Table | None) -> None:
    """Proposition 5.12 without the word "injective", which is false.

    For every consistent learner on the class: some regularizer, ties allowed, induces the learner
    exactly when a contraction-consistent choice function extends it. But a constant ψ induces every
    consistent learner, those with cyclic preferences too.
    """
    sides: dict[str, Side] = {"representable": represented, "extendable": extendable}
    table = class_ or Table.of([[0, 0], [0, 1], [1, 0]])
    _equivalence(run, "some ψ induces it exactly when it extends", sides, table)
    if run.witness:
        run.note("A constant ψ induces the learner below, and no choice function extends it.")


# A graph has a digit for each arc u → v: the weight plus `weights`, or the top digit for no edge.


def _arcs(vertices: int) -> list[tuple[int, ...]]:
    return list(permutations(range(vertices), 2))


def _graphs(vertices: int, base: int, codes: range) -> tuple[Ints, int]:
    """The graphs that no relabelling makes smaller, and the size of their orbits together."""
    arcs = _arcs(vertices)
    place, numbers = base ** np.arange(len(arcs)), np.arange(codes.start, codes.stop)
    digits, symmetries = numbers[:, None] // place % base, np.zeros(len(numbers), np.int64)
    for p in permutations(range(vertices)):
        image = digits @ place[[arcs.index((p[u], p[v])) for u, v in arcs]]
        symmetries += image == numbers
        digits, numbers, symmetries = (a[image >= numbers] for a in (digits, numbers, symmetries))
    return digits, int((factorial(vertices) // symmetries).sum())


def cycles_positive(vertices: int, weights: int, graphs: Ints) -> Truths:
    """Add up every simple cycle."""
    arcs, positive = _arcs(vertices), np.ones(len(graphs), dtype=bool)
    for length in range(2, vertices + 1):
        for cycle in permutations(range(vertices), length):
            on = graphs[:, [arcs.index((cycle[i - 1], cycle[i])) for i in range(length)]] - weights
            positive &= (on > weights).any(axis=1) | (on.sum(axis=1) > 0)
    return positive


@cache
def _satisfying(vertices: int, weights: int) -> NDArray[np.uint8]:
    """For each arc and digit, as bits, the potentials of a grid that satisfy that edge.

    Against integer weights only ⌊ψ(v) − ψ(u)⌋ matters, so steps of 1/vertices are fine enough, and
    a gap between neighbouring values need not pass weights + 1.
    """
    gaps = np.indices([1, *[vertices * (weights + 1) + 1] * (vertices - 1)])
    rising = gaps.reshape(vertices, -1).cumsum(axis=0).T
    tails, heads = np.array(_arcs(vertices)).T
    floors = set()
    for p in permutations(range(vertices)):
        steps = (rising[:, p][:, heads] - rising[:, p][:, tails]) // vertices
        floors |= set(map(tuple, steps.clip(-weights - 1, weights).tolist()))
    below = np.array(sorted(floors)).T[:, None, :] < np.arange(-weights, weights + 2)[:, None]
    return np.packbits(below, axis=2)


def has_potential(vertices: int, weights: int, graphs: Ints) -> Truths:
    """Try every potential: ψ(v) − ψ(u) < w on each edge u → v."""
    bits = _satisfying(vertices, weights)
    surviving = (np.bitwise_and.reduce(bits[np.arange(len(bits)), graph]) for graph in graphs)
    return np.array([potentials.any() for potentials in surviving], dtype=bool)


def _decide(vertices: int, weights: int, run: Run, span: Span) -> dict[str, int]:
    graphs, covered = _graphs(vertices, 2 * weights + 2, numbers(span))
    positive = cycles_positive(vertices, weights, graphs)
    potential = has_potential(vertices, weights, graphs)
    counts = {"covered": covered, "graphs": len(graphs), "differ": (positive != potential).sum()}
    counts |= {"all_cycles_positive": positive.sum(), "with_potential": potential.sum()}
    (tails, heads), one = np.array(_arcs(vertices)).T, np.ones(1, np.int64)
    names = tuple(map(str, range(vertices)))
    systems = [
        System(names, heads[edge], tails[edge], one > 0, graph[edge] - weights, one)
        for graph, edge in zip(graphs, graphs <= 2 * weights, strict=True)
    ]
    for route in ("bellman-ford", "ilp") if systems else ():
        truths = run.ask(Batch(systems, route)).lower_witness
        counts[f"{route} open"] = truths is None
        counts[f"{route} wrong"] = truths not in (None, potential.tolist())
    return {key: int(count) for key, count in counts.items()}


@claim(
    "thm5-cycles",
    Param("vertices", whole(2, 5), "the number of hypotheses", 3),
    Param("weights", whole(0, 100), "edges weigh from minus this to this", 1),
    paper=("5.13", "5.14"),
    infinitary="Real weights and larger graphs. Of parallel edges only the lightest matters.",
    example="--vertices 4 --weights 0",
)
def cycles(run: Run, vertices: int, weights: int) -> None:
    """A strict potential exists exactly when every cycle has positive weight.

    For every directed graph on the vertices, with integer weights from −weights to weights: some ψ
    has ψ(v) − ψ(u) < w on each edge u → v exactly when every cycle weighs more than 0. One side
    tries every potential on a grid, and the other adds up every cycle. Bellman-Ford and ILP each
    give a potential or a cycle for every graph, and agree with both.
    """
    total = (2 * weights + 2) ** len(_arcs(vertices))
    if total > MAX_GRAPHS:
        raise BadInput(f"these sizes give {total:,} graphs, and the limit is {MAX_GRAPHS:,}")
    whole, cuts = Span((0,), (total,)), partial(every, _SHARD, total)
    counts = Counter[str]()
    for _, part in run.cases("graphs", partial(_decide, vertices, weights), whole, cuts):
        counts.update(part)
    run.report(labelled_graphs=total)
    run.report(**{key: counts[key] for key in ("graphs", "with_potential", "all_cycles_positive")})
    run.asserts(
        f"Up to relabelling, the {total:,} graphs are {counts['graphs']:,}",
        counts["covered"] == total,
    )
    run.asserts(
        "Each graph has a strict potential or a cycle of weight ≤ 0, and never both",
        not counts["differ"],
    )
    for route, name in (("bellman-ford", "Bellman-Ford"), ("ilp", "ILP")):
        truth = False if counts[f"{route} wrong"] else None if counts[f"{route} open"] else True
        run.asserts(f"{name} gives the same answer on each", truth)
