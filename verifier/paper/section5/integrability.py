"""Theorem 5.11 and Proposition 5.12: which learners hard SRM represents.

A consistent learner chooses from the version space of each realizable set of examples. Learners
are numbered in mixed radix, with one digit for each ambiguous set. Each side of an equivalence is
computed from its own definition, as one truth value for each learner.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import combinations, permutations, product
from math import prod
from typing import Any

import numpy as np

from verifier.claims import FLAG, Param, claim, whole
from verifier.classes.table import Table
from verifier.kernel.bits import Marks
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper.constructions import CLASS, build
from verifier.paper.section5.cases import class_or_census, class_params, weak_orders

Menu = tuple[int, ...]
Sample = tuple[tuple[int, int], ...]  # (point, label)
Spaces = dict[Sample, Menu]
Choices = dict[Sample, int]
Side = Callable[[int, Sequence[Menu]], Marks]

MAX_HYPOTHESES, MAX_POINTS, MAX_LEARNERS = 7, 10, 1 << 27  # of one class
MAX_TIED_LEARNERS = 1 << 20


def ambiguous_samples(cells: Ints) -> Spaces:
    """Each ambiguous set of examples, the empty set included, with its version space."""
    points = cells.shape[1]
    refuse_above(MAX_POINTS, points, "points")
    consistent = defaultdict(list)
    for size in range(points + 1):
        for where in combinations(range(points), size):
            for h, row in enumerate(cells.tolist()):
                consistent[tuple((x, row[x]) for x in where)].append(h)
    spaces = {sample: tuple(space) for sample, space in consistent.items() if len(space) > 1}
    refuse_above(MAX_LEARNERS, prod(map(len, spaces.values())), "learners", "try a smaller class")
    return spaces


def _marked(spaces: Sequence[Menu], allowed: Iterable[Sequence[Menu]]) -> Marks:
    """The learners whose every choice is allowed by one and the same entry of `allowed`."""
    marked = np.zeros(prod(map(len, spaces)), dtype=bool)
    for choices in set(map(tuple, allowed)):
        learners = [0]
        for space, some in zip(spaces, choices, strict=True):
            learners = [n * len(space) + space.index(h) for n in learners for h in some]
        marked[learners] = True
    return marked


def _induced(spaces: Sequence[Menu], regularizers: Iterable[Sequence[int]]) -> Marks:
    """Definition 2.1: every choice is a minimiser of ψ in its version space."""

    def minimisers(psi: Sequence[int], space: Menu) -> Menu:
        least = min(psi[h] for h in space)
        return tuple(h for h in space if psi[h] == least)

    return _marked(spaces, ([minimisers(psi, space) for space in spaces] for psi in regularizers))


def injectively_represented(hypotheses: int, spaces: Sequence[Menu]) -> Marks:
    return _induced(spaces, permutations(range(hypotheses)))


def represented(hypotheses: int, spaces: Sequence[Menu]) -> Marks:
    """By any ψ, ties allowed. Only its weak order matters."""
    refuse_above(MAX_TIED_LEARNERS, prod(map(len, spaces)), "learners", "try a smaller class")
    return _induced(spaces, weak_orders(hypotheses).tolist())


def acyclic(hypotheses: int, spaces: Sequence[Menu]) -> Marks:
    """Whether ≺ has no cycle. Bit g of byte h of a relation says h ≺ g."""
    relations = np.zeros(1, np.int64)
    relation_of = np.zeros(1, np.int32)
    # On the version spaces so far, learner number i reveals `relations[relation_of[i]]`.
    for space in spaces:
        revealed = [sum(1 << (8 * h + g) for g in space if g != h) for h in space]
        relations, extended = np.unique(relations[:, None] | revealed, return_inverse=True)
        relation_of = extended.astype(np.int32)[relation_of].ravel()
    above = [(relations >> (8 * h)) & 0xFF for h in range(hypotheses)]
    for k, h in product(range(hypotheses), repeat=2):  # Warshall's transitive closure
        is_below_k = (above[h] >> k) & 1
        above[h] = above[h] | (above[k] * is_below_k)
    is_below_itself = [(above[h] >> h) & 1 for h in range(hypotheses)]
    return np.asarray(~np.any(is_below_itself, axis=0))[relation_of]


def _subsets(menu: Menu) -> list[Menu]:
    return [part for size in range(len(menu), 0, -1) for part in combinations(menu, size)]


@cache
def choice_functions(hypotheses: int) -> list[dict[Menu, int]]:
    """Every C on all non-empty menus such that C(B) ∈ M ⊆ B gives C(M) = C(B)."""
    functions: list[dict[Menu, int]] = [{}]
    menus = _subsets(tuple(range(hypotheses)))
    for menu in menus:
        larger = [other for other in menus if set(menu) < set(other)]
        extended = []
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


def extendable(hypotheses: int, spaces: Sequence[Menu]) -> Marks:
    """Whether some contraction-consistent choice function extends the learner."""
    columns = [_compatible(hypotheses, space) for space in spaces]
    count = len(choice_functions(hypotheses))
    return _marked(spaces, ([column[c] for column in columns] for c in range(count)))


def _compare(left: Side, right: Side, empty: bool, cells: Ints) -> tuple[list[int], Choices | None]:
    """The learners, those on each side, and the choices of the first on which the sides differ."""
    spaces = {
        sample: space for sample, space in ambiguous_samples(cells).items() if sample or empty
    }
    menus = list(spaces.values())
    on_left, on_right = left(len(cells), menus), right(len(cells), menus)
    counts = [len(on_left), int(on_left.sum()), int(on_right.sum())]
    differ = on_left != on_right
    if not differ.any():
        return counts, None
    digits = np.unravel_index(differ.argmax(), [1, *map(len, menus)])[1:]
    return counts, {sample: spaces[sample][i] for sample, i in zip(spaces, digits, strict=True)}


def _show_learner(run: Run, table: Table, choices: Choices) -> None:
    learner = [
        {
            "sample": [[table.points[x], table.word(h, [x])[0]] for x, _ in sample],
            "output": table.hypotheses[h],
        }
        for sample, h in choices.items()
    ]
    everywhere = range(len(table.points))
    words = {name: table.word(h, everywhere) for h, name in enumerate(table.hypotheses)}
    run.show(table=words, learner=learner)


def _equivalence(
    run: Run,
    statement: str,
    sides: dict[str, Side],
    class_: Table | None,
    empty: bool = True,
    **shape: Any,
) -> None:
    """Assert that two `sides` hold of the same learners, and report how many each holds of."""
    tables = class_or_census(run, MAX_HYPOTHESES, class_, **shape)
    totals, agree = np.zeros(3, np.int64), True
    left, right = sides.values()
    parts = run.map("learners", partial(_compare, left, right, empty), tables)
    for cells, (counts, exception) in zip(tables, parts, strict=True):
        totals += counts
        if exception is not None and agree:
            agree = False
            _show_learner(run, class_ or Table.of(cells), exception)
    run.report(classes=len(tables), **dict(zip(["learners", *sides], totals.tolist(), strict=True)))
    words = f"for each of {totals[0]:,} consistent learners, {statement}"
    run.asserts(words, agree, id="equivalence")


_REFUTING = "singletons:points=3"
_RELEASED = Table.of([[0, 0], [0, 1], [1, 0]])  # the class of a certificate that names none
_CLASSES = class_params(MAX_HYPOTHESES)
_BEYOND = (
    "Countably infinite classes. Also learners that look at the order or the repeats of a sample: "
    "two outputs from one version space make both sides false."
)


@claim("thm5-acyclicity", *_CLASSES, paper=("5.11",), infinitary=_BEYOND, example="--class hexagon")
def acyclicity(run: Run, **classes: Any) -> None:
    """Injective hard SRM represents exactly the learners with acyclic revealed preferences.

    A learner reveals h ≺ g when it outputs h on a sample with which g is consistent too. For all
    the `classes` of the census, and all their consistent `learners` on sets of examples: some
    injective regularizer induces the learner exactly when ≺ has no cycle. Trying every order of the
    hypotheses finds the `representable` learners, and the transitive closure finds the `acyclic`.
    """
    sides: dict[str, Side] = {"representable": injectively_represented, "acyclic": acyclic}
    _equivalence(run, "an injective ψ induces it exactly when ≺ is acyclic", sides, **classes)


def _has_three_cycle(prefers: set[Menu], hypotheses: int) -> bool:
    triples = permutations(range(hypotheses), 3)
    return any({(h, g), (g, k), (k, h)} <= prefers for h, g, k in triples)


def _tournaments(hypotheses: int) -> tuple[int, bool, bool]:
    """The number of choice functions, whether none has a three-cycle, and if each is an order's."""
    functions = choice_functions(hypotheses)
    pairs = list(permutations(range(hypotheses), 2))
    has_no_cycle = is_an_order = True
    for choice in functions:
        prefers: set[Menu] = {(h, g) for h, g in pairs if choice[min(h, g), max(h, g)] == h}
        has_no_cycle &= not _has_three_cycle(prefers, hypotheses)
        losses = [sum((g, h) in prefers for g in range(hypotheses)) for h in range(hypotheses)]
        is_an_order &= prefers == {(h, g) for h, g in pairs if losses[h] < losses[g]}
    return len(functions), has_no_cycle, is_an_order


@claim(
    "prop5-three-cycles",
    Param("hypotheses", whole(3, MAX_HYPOTHESES), "the hypotheses that menus are made of", 5),
    paper=("5.12",),
    infinitary="More hypotheses. A three-cycle lies among three, whatever their number.",
    example="--hypotheses 6",
)
def three_cycles(run: Run, hypotheses: int) -> None:
    """A contraction-consistent choice on pairs has no three-cycle, and so is a strict total order.

    A choice from each non-empty set of hypotheses is contraction consistent if it stays the same
    when other hypotheses leave the set. All these `choice_functions` are listed from that
    definition. Write h ≺ g if h is chosen from {h, g}. No h ≺ g ≺ k ≺ h occurs, and ≺ is the order
    of the hypotheses by the number of pairs that they lose.
    """
    run.report(choice_functions=Interval())
    count, has_no_cycle, is_an_order = run.compute("choices", _tournaments, hypotheses)
    run.report(choice_functions=count)
    scope = f"for each of the {count:,} contraction-consistent choices on {hypotheses} hypotheses"
    run.asserts(f"{scope}, ≺ has no three-cycle", count and has_no_cycle, id="no-cycle")
    run.asserts(f"{scope}, ≺ is a strict total order", count and is_an_order, id="order")


@claim("prop5-menus", *_CLASSES, paper=("5.12",), infinitary=_BEYOND, example="--class hexagon")
def menus(run: Run, **classes: Any) -> None:
    """Injective hard SRM represents exactly the learners that extend to all menus.

    A menu is a non-empty set of hypotheses. A choice from each menu is contraction consistent if it
    stays the same when other hypotheses leave the menu. For all the `classes` of the census, and
    all their consistent `learners` on sets of examples: some injective regularizer induces the
    learner exactly when such a choice extends it. The word "injective" is from the paper's proof.
    Trying every order finds the `representable` learners, and trying every choice the `extendable`.
    """
    sides: dict[str, Side] = {"representable": injectively_represented, "extendable": extendable}
    _equivalence(run, "an injective ψ induces it exactly when it extends", sides, **classes)


@claim(
    "prop5-menus-as-printed",
    Param("class_", CLASS, f"the class; {_REFUTING} if left out", before=_RELEASED),
    Param("empty", FLAG, "give the learners a choice on the empty sample too", False, before=True),
    paper=("5.12",),
    infinitary="Nothing: one finite class refutes it.",
    expected="refuted",
)
def menus_as_printed(run: Run, class_: Table | None, empty: bool) -> None:
    """Proposition 5.12 needs the word "injective", which its proof has and its statement omits.

    Without that word the statement reads as follows, and is expected to be refuted.

    For every consistent learner on the class: some regularizer, ties allowed, induces the learner
    exactly when a contraction-consistent choice function extends it. But a constant ψ induces every
    consistent learner, those with cyclic preferences too. The paper gives the empty sample no
    version space, so by default it is left out. Of the `learners` on the one class (`classes`),
    some ψ induces the `representable`, and some choice function extends the `extendable`.
    """
    sides: dict[str, Side] = {"representable": represented, "extendable": extendable}
    table = class_ or build(_REFUTING)
    run.resolve(class_=table)
    _equivalence(run, "some ψ induces it exactly when it extends", sides, table, empty)
    if run.witness:
        run.note("A constant ψ induces the learner below, and no choice function extends it.")
