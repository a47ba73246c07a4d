"""Example 5.2: the paper's classes, each completed by a family of fallback hypotheses."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.table import Table
from verifier.classes.version_spaces import members
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.question import UNKNOWN, Answer
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.constructions import DOLLAR, OWN, STAR, Component, join
from verifier.paper.section5 import failure
from verifier.paper.section5.cases import leave_open
from verifier.paper.section5.failure import Accuracy, Behaviour
from verifier.paper.section5.selection import HardSrm, union
from verifier.quantities.cores import FallbackCore
from verifier.quantities.engine import equals, measure

Family = dict[str, Ints]  # hypotheses to adjoin, by name


def all_star(table: Table) -> Family:
    return {"f*": np.full(len(table.points), STAR)}


def star_on_each_component(table: Table) -> Family:
    """h$, and for each component the hypothesis with * there and $ elsewhere."""
    columns = np.arange(len(table.points))
    family = {"h$": np.full(len(columns), DOLLAR)}
    for number, part in enumerate(table.parts, start=1):
        family[f"{number}/f*"] = np.where(np.isin(columns, part.points), STAR, DOLLAR)
    return family


def constants(table: Table) -> Family:
    """c_a for each vertex a."""
    vertices = range(OWN, len(table.labels))
    return {f"c({table.labels[a]})": np.full(len(table.points), a) for a in vertices}


def _completed(
    components: Sequence[Component], fallbacks: Callable[[Table], Family]
) -> tuple[Table, Table]:
    """The union with its fallback family adjoined as the last rows, and that family."""
    table = join(components)
    family = fallbacks(table)
    added = Table(np.array(list(family.values())), table.labels, table.points, tuple(family))
    cells = np.vstack([table.cells, added.cells])
    return Table(cells, table.labels, table.points, table.hypotheses + added.hypotheses), added


def _least_core(run: Run, name: str, table: Table) -> Answer:
    core = measure(run, table, "fallback_core") or UNKNOWN
    run.report(**{f"{name}_core": core})
    if core.upper_witness is not None:
        run.show(**{f"{name}_core": [table.hypotheses[h] for h in core.upper_witness]})
    return core


def _is_fallback(run: Run, table: Table, family: Table) -> bool:
    """Whether the family meets the version space of every ambiguous sample."""
    height = len(table.hypotheses)
    added = np.arange(height - len(family.hypotheses), height)
    return run.compute("family", FallbackCore(table.codes).is_core, added)


def family_first(table: Table, family: Table) -> Ints:
    """ψ is 0 on the fallback family, and 1 elsewhere."""
    return np.array([name not in family.hypotheses for name in table.hypotheses], dtype=np.int64)


def _select(accuracy: Accuracy, completed: tuple[Table, Table]) -> tuple[bool, set[Behaviour]]:
    """Whether every output on an ambiguous sample is in the family, and what hard SRM does."""
    table, family = completed
    srm = HardSrm(table.codes, family_first(table, family)[None])
    outputs = members(int(union(srm.ambiguous.values())[0]))
    in_family = all(table.hypotheses[h] in family.hypotheses for h in outputs)
    return in_family, accuracy.behaviours(srm)


def _learn(
    run: Run, classes: dict[str, tuple[Table, Table]], accuracy: Accuracy, delta: Number
) -> None:
    """Theorem 5.3 on the Cantor block, and Theorem 5.5 on the two unions."""
    names = "cantor", "incidence", "tripartite"
    selected = list(run.map("learner", partial(_select, accuracy), [classes[n] for n in names]))
    for name, (in_family, _) in zip(names, selected, strict=True):
        words = f"{name}: on every ambiguous sample, every output of hard SRM is in the family"
        run.asserts(words, in_family, id=f"{name}-in-family")
    cantor, incidence, tripartite = (behaviours for _, behaviours in selected)
    run.asserts(
        "cantor: with the all-* hypothesis first, a wrong output errs on one set",
        all(one.is_consistent and one.error_sets <= 1 for one in cantor),
        id="cantor-error-sets",
    )
    words = "cantor: on ⌈log(1/δ)/ε⌉ examples the failure is at most (1 − ε)^m ≤ δ"
    guarantee = partial(accuracy.for_core, delta, 1)
    failure.assert_bound(run, accuracy, cantor, guarantee, words, "cantor-failure")
    words = "both unions: with the family first, the failure is within the ε-net bound for d = 1"
    guarantee = partial(accuracy.for_dimension, delta, 1)
    failure.assert_bound(run, accuracy, incidence | tripartite, guarantee, words, "unions-failure")


@claim(
    "ex5-completions",
    Param("points", whole(2, 12), "the points of one Cantor block, an even number", 6),
    Param("q", whole(2, 4), "the order of the first incidence component", 2),
    Param("n", whole(1, 2), "the parts of the first tripartite component", 1),
    Param("components", whole(2, 12), "components in the incidence and tripartite unions", 3),
    *failure.PARAMS,
    paper=("5.2",),
    infinitary="The unions have infinitely many components. The EMX class is not finite at all.",
    example="--points 8 --q 3 --n 2",
)
def completions(
    run: Run,
    points: int,
    q: int,
    n: int,
    components: int,
    epsilon: Number,
    delta: Number,
    grid: int,
) -> None:
    """The completed classes have fallback families, and those have graph dimension 1.

    A sample is ambiguous if two hypotheses are consistent with it. A core is a set of hypotheses
    that has one consistent with each ambiguous sample. One block of the first Cantor class, with
    the all-* hypothesis, has a core of one element (`cantor_core`). A union of blocks with $ does
    not: two blocks of two points need three (`union_core`).

    In a union of incidence components, h$ and the fallbacks f* form a core. So do the constants in
    a union of tripartite components. Components after the first are the smallest. `incidence_graph`
    and `tripartite_graph` are the graph dimensions of these two families, and `incidence_core` and
    `tripartite_core` are the sizes of the least cores.

    Hard SRM is then run with the fallbacks first, and on every ambiguous sample it outputs one of
    them. Its loss is above ε with chance at most δ, for every target and distribution. On the
    Cantor block that takes ⌈log(1/δ)/ε⌉ examples. On the unions it takes those of
    `thm5-disagreement` for dimension 1. That is argued from the number of the outputs' error sets.
    """
    leave_open(run, "cantor_core", "union_core", "incidence_core", "tripartite_core")
    leave_open(run, "incidence_graph", "tripartite_graph")
    others = components - 1
    incidences = [constructions.incidence(q)] + [constructions.incidence(2)] * others
    tripartites = [constructions.tripartite(n)] + [constructions.tripartite(1)] * others
    classes = {
        "cantor": _completed([constructions.cantor(points)], all_star),
        "union": _completed([constructions.cantor(2)] * 2, all_star),
        "incidence": _completed(incidences, star_on_each_component),
        "tripartite": _completed(tripartites, constants),
    }
    cores = {name: _least_core(run, name, table) for name, (table, _) in classes.items()}
    run.asserts(
        "the completed union of two Cantor blocks with $ needs three hypotheses in a core",
        cores["union"].at_least(3),
        id="union",
    )
    run.asserts(
        "cantor: the all-* hypothesis meets every ambiguous version space",
        _is_fallback(run, *classes["cantor"]),
        id="cantor",
    )
    for name in ("incidence", "tripartite"):
        table, family = classes[name]
        run.asserts(
            f"{name}: the fallback family meets every ambiguous version space",
            _is_fallback(run, table, family),
            id=name,
        )
        graph = measure(run, family, "graph") or UNKNOWN
        run.report(**{f"{name}_graph": graph})
        run.asserts(
            f"{name}: that family has graph dimension 1", equals(graph, 1), id=f"{name}-graph"
        )
    _learn(run, classes, Accuracy(epsilon, grid), delta)
