"""Section 5.1: fallback cores, and localization in a sublevel of the regularizer."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from verifier.classes import constructions
from verifier.classes.constructions import DOLLAR, OWN, STAR, Component, join
from verifier.classes.table import Table
from verifier.commands.dimensions import equals, measure
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.question import UNKNOWN, Answer
from verifier.kernel.run import Run
from verifier.paper.section5 import selection
from verifier.paper.section5.selection import Tally, as_masks, members, minimisers, version_spaces
from verifier.paper.steps import limit
from verifier.quantities.contours import is_core
from verifier.quantities.shattering import dimension

MAX_HYPOTHESES = 22  # whose subsets are all tried as cores
_EVERY_CORE = 10  # hypotheses; past that, the 0/1 regularizer is run on the least cores alone

Family = dict[str, Ints]  # hypotheses to adjoin, by name


def all_star(table: Table, _: Sequence[Component]) -> Family:
    return {"f*": np.full(len(table.points), STAR)}


def star_on_each_component(table: Table, components: Sequence[Component]) -> Family:
    """h$, and for each component the hypothesis with * there and $ elsewhere."""
    part = np.repeat(np.arange(len(components)), [len(c.points) for c in components])
    fallbacks = {f"{i + 1}/f*": np.where(part == i, STAR, DOLLAR) for i in range(len(components))}
    return {"h$": np.full(len(part), DOLLAR)} | fallbacks


def constants(table: Table, _: Sequence[Component]) -> Family:
    """c_a for each vertex a."""
    vertices = range(OWN, len(table.labels))
    return {f"c({table.labels[a]})": np.full(len(table.points), a) for a in vertices}


def _completed(
    components: Sequence[Component], fallbacks: Callable[..., Family]
) -> tuple[Table, Table]:
    """The union with its fallback family adjoined, and that family."""
    table = join(components)
    family = fallbacks(table, components)
    added = Table(np.array(list(family.values())), table.labels, table.points, tuple(family))
    cells, names = np.vstack([table.cells, added.cells]), table.hypotheses + added.hypotheses
    return Table(cells, table.labels, table.points, names), added


@claim(
    "ex5-completions",
    Param("points", whole(2, 12), "the points of one Cantor block, an even number", 6),
    Param("q", whole(2, 4), "the order of the first incidence component", 2),
    Param("n", whole(1, 2), "the parts of the first tripartite component", 1),
    Param("components", whole(2, 12), "components in the incidence and tripartite unions", 3),
    paper=("5.2",),
    infinitary="The unions have infinitely many components. The EMX class is not finite at all.",
    example="--points 8 --q 3 --n 2",
)
def completions(run: Run, points: int, q: int, n: int, components: int) -> None:
    """The completed classes have fallback families, and those have graph dimension 1.

    One block of the first Cantor class, with the all-* hypothesis, has a core of one element. A
    union of blocks with $ does not: two blocks of two points need three. In a union of incidence
    components, h$ and the fallbacks f* meet the version space of every ambiguous sample; so do the
    constants in a union of tripartite components. Components after the first are the smallest.
    """
    names = ("cantor", "union", "incidence", "tripartite")
    run.report(**{f"{name}_core": Interval() for name in names})
    run.report(incidence_graph=Interval(), tripartite_graph=Interval())
    cantor, incidence = constructions.cantor, constructions.incidence
    tripartite, others = constructions.tripartite, components - 1
    classes = {
        "cantor": _completed([cantor(points)], all_star),
        "union": _completed([cantor(2), cantor(2)], all_star),
        "incidence": _completed([incidence(q), *[incidence(2)] * others], star_on_each_component),
        "tripartite": _completed([tripartite(n), *[tripartite(1)] * others], constants),
    }
    cores: dict[str, Answer] = {}
    for name, (table, _) in classes.items():
        cores[name] = core = measure(run, table, "fallback_core") or UNKNOWN
        run.report(**{f"{name}_core": core})
        if core.upper_witness is not None:
            run.show(**{f"{name}_core": [table.hypotheses[h] for h in core.upper_witness]})
    statement = "the completed union of two Cantor blocks with $ needs three hypotheses in a core"
    run.asserts(statement, cores["union"].at_least(3))
    for name in ("cantor", "incidence", "tripartite"):
        table, family = classes[name]
        added = np.arange(len(table.hypotheses))[-len(family.hypotheses) :]
        what = "the all-* hypothesis" if name == "cantor" else "the fallback family"
        met = run.compute("family", is_core, table.codes, added)
        run.asserts(f"{name}: {what} meets every ambiguous version space", met)
        if name != "cantor":
            graph = measure(run, family, "graph") or UNKNOWN
            run.report(**{f"{name}_graph": graph})
            run.asserts(f"{name}: that family has graph dimension 1", equals(graph, 1))


def ranges(hypotheses: int, spaces: Sequence[int]) -> Ints:
    """The ranges of the consistent learners that choose once from each of these version spaces."""
    reached = np.arange(1 << hypotheses) == 0
    for space in spaces:
        before, reached = reached, np.zeros_like(reached)
        for h in members(space):
            reached.reshape(-1, 2, 1 << h)[:, 1] |= before.reshape(-1, 2, 1 << h).any(axis=1)
    return np.flatnonzero(reached)


def zero_on(cores: Ints, hypotheses: int) -> Ints:
    """5.3: ψ is 0 on the core and 1 elsewhere."""
    return np.array(1 - (cores[:, None] >> np.arange(hypotheses) & 1))


def _check_cores(tally: Tally, cells: Ints) -> None:
    ambiguous = [space for space in version_spaces(cells) if space.bit_count() > 1]
    if not ambiguous:
        return
    limit(len(ambiguous) << len(cells), 1 << 29, "steps", "try a smaller class")
    cores = np.arange(1, 1 << len(cells))
    for space in ambiguous:
        cores = cores[cores & space > 0]
    least = int(np.bitwise_count(cores).min())
    if len(cells) > _EVERY_CORE:
        cores = cores[np.bitwise_count(cores) == least]
    psi = zero_on(cores, len(cells))
    outputs = np.bitwise_or.reduce([minimisers(psi, space) for space in ambiguous])
    statement = "on every ambiguous sample, a core's 0/1 regularizer selects in that core"
    tally.check_each(statement, outputs & ~cores == 0, cells, psi)
    narrowest = np.bitwise_count(ranges(len(cells), ambiguous)).min()
    statement = "the fewest outputs that a consistent learner can use there is a least core's size"
    tally.check(statement, least == narrowest, f"the class {cells.tolist()}")
    tally.totals["cores"] += len(cores)
    tally.largest(max_least_core=least)


@claim(
    "thm5-fallback-core",
    *selection.CLASSES,
    paper=("5.3", "5.4"),
    infinitary="The sample complexity, by a union bound over the core, and infinite classes.",
    example="--class cantor:points=6",
)
def fallback_core(run: Run, **classes: Any) -> None:
    """A core's regularizer selects in the core, and the least core is the least range.

    For every class of the census that has an ambiguous sample, and every fallback core (past 10
    hypotheses, every least one): with ψ = 0 on the core and 1 elsewhere, every minimiser on an
    ambiguous sample is in the core. The least size of a core equals the least number of
    hypotheses that a consistent proper learner outputs on ambiguous samples.
    """
    selection.for_all_classes(run, _check_cores, MAX_HYPOTHESES, "cores max_least_core", **classes)


def least_level(psi: Ints, spaces: Sequence[int]) -> Ints:
    """For each ψ, the least r whose sublevel meets each of these version spaces."""
    sublevels = as_masks(psi[:, None, :] <= np.arange(psi.shape[1])[:, None])
    return np.array(np.all([sublevels & space > 0 for space in spaces], axis=0).argmax(axis=1))


@lru_cache(maxsize=1 << 16)
def _graph(rows: tuple[tuple[int, ...], ...]) -> int:
    return dimension(np.array(rows), "graph") or 0


def _check_sublevels(m: int, psi: Ints, tally: Tally, cells: Ints) -> None:
    ambiguous = [space for space in version_spaces(cells, m) if space.bit_count() > 1]
    if not ambiguous:
        return
    sublevel = as_masks(psi <= least_level(psi, ambiguous)[:, None])
    outputs = np.bitwise_or.reduce([minimisers(psi, space) for space in ambiguous])
    statement = f"every minimiser on an ambiguous sample of size {m} has ψ at most r_m"
    tally.check_each(statement, outputs & ~sublevel == 0, cells, psi)
    rows = list(map(tuple, cells.tolist()))

    def graph(mask: int) -> int:
        return _graph(tuple(rows[h] for h in members(mask)))

    d_m = selection.on_masks(graph, sublevel)
    tally.totals["regularizers"] += len(psi)
    tally.totals["localized"] += int((d_m < graph((1 << len(rows)) - 1)).sum())
    tally.largest(max_graph=d_m)


@claim(
    "thm5-localization",
    *selection.CLASSES,
    selection.PSI,
    Param("m", whole(1, 1_000_000), "the sample size", 2),
    paper=("5.5",),
    infinitary="Uniform convergence on the sublevel, and the growth of its dimension with m.",
    example="--class poisoned:n=1 --m 3",
)
def localization(run: Run, m: int, **classes: Any) -> None:
    """On an ambiguous sample, hard SRM stays in the least sublevel that meets every such sample.

    For every class of the census that has an ambiguous sample of size m, and every weak order ψ,
    let r_m be as low as Theorem 5.5 allows. Then no such sample has a minimiser with ψ above r_m.
    `max_graph` is the largest graph dimension d_m of that sublevel, and `localized` counts the
    cases in which d_m is below the graph dimension of the class.
    """
    values = "regularizers localized max_graph"
    selection.for_all_regularizers(run, partial(_check_sublevels, m), values, **classes)
