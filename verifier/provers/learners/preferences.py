"""An order that explains the choices from menus, or a short cycle of revealed preferences."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.constraints import System, Whole
from verifier.learners.preferences import ChoiceRecord, Menus
from verifier.provers import Job, proves
from verifier.provers.learners.constraints import systems

_SHORTENING = 4_000_000  # edges to look at for a shorter cycle, beside a few passes over all


@proves(ChoiceRecord, "auto", "bellman-ford", "ilp")
def weighted(learner: ChoiceRecord, job: Job) -> Iterator[Evidence]:
    return systems.decide(learner.multigraph(), job)


@proves(Menus, "*")
def hard(menus: Menus, job: Job) -> Iterator[Evidence]:
    n, chosen = len(menus.names), menus.chosen.repeat(menus.sizes)
    formula = menus.formula() if job.method == "sat" else None
    on_menu = np.logical_or.reduceat(menus.items == chosen, menus.starts)
    if not on_menu.all():
        yield {"by": "outside", "menu": int(on_menu.argmin())}
        return
    pairs = chosen * n
    pairs += menus.items
    if formula:
        from verifier.provers.kernel import sat

        outcome = sat.solve(formula, job)
        if outcome.model is not None:
            yield _order(sat.places(formula, outcome.model, n, "below"))
            return
    if job.method in ("auto", "sat") and n * n <= 64 * len(pairs) + 10_000 and n < 1 << 14:
        found = _peel(n, pairs)
    else:
        found = _as_constraints(menus, pairs, job)
    if isinstance(found, np.ndarray):
        yield _order(found)
    elif found:
        over = np.full(n, -1)
        over[found] = np.roll(found, -1)
        at = np.flatnonzero(menus.items == over[chosen])[::-1]
        over[chosen[at]] = np.searchsorted(menus.starts, at, side="right") - 1
        steps = np.roll(over[found], -over[found].argmin())
        refutation = {"by": "refutation", "proof": outcome.proof} if formula else {"by": "cycle"}
        yield refutation | {"menus": steps}


def _order(values: Whole) -> Evidence:
    return {"by": "order", "psi": np.argsort(np.argsort(values, kind="stable"))}


def _peel(n: int, pairs: Ints) -> Ints | list[int]:
    """Kahn's algorithm on the matrix of the relation: each item's level, or a cycle of items."""
    beats = np.zeros((n, n), dtype=bool)
    beats.reshape(-1)[pairs] = True
    np.fill_diagonal(beats, False)
    beaten, level = beats.sum(axis=0, dtype=np.int16), np.full(n, -1)
    for step in range(n):
        if not len(free := np.flatnonzero(beaten == 0)):
            break
        level[free], beaten[free] = step, -1
        beaten -= beats[free].sum(axis=0, dtype=np.int16)
    if not (stuck := level < 0).any():
        return level
    if (mutual := beats & beats.T).any():
        return list(divmod(int(mutual.argmax()), n))
    walk, g = dict[int, None](), int(stuck.argmax())
    while g not in walk:
        walk[g] = None
        g = int((beats[:, g] & stuck).argmax())
    cycle = list(walk)[list(walk).index(g) :][::-1]
    return _shorter(n, *np.divmod(np.flatnonzero(beats & stuck[:, None]), n), cycle)


def _as_constraints(menus: Menus, pairs: Ints, job: Job) -> Whole | list[int]:
    n, pairs = len(menus.names), np.sort(pairs)
    better, worse = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(n, 1))
    differ = better != worse
    better, worse = better[differ], worse[differ]
    one = np.ones(1, np.int64)
    for found in systems.decide(System(menus.names, better, worse, one < 0, -one, one), job):
        if found["by"] == "solution":
            return np.asarray(found["values"])
        return _shorter(n, better, worse, better[found["steps"]].tolist())
    return []


def _shorter(n: int, better: Ints, worse: Ints, cycle: list[int]) -> list[int]:
    """Breadth-first searches for a shorter cycle: a shortest one, unless the work runs out."""
    work = _SHORTENING + 8 * len(better)
    for root in chain(cycle, range(n)):
        parent, frontier = np.full(n, -1), np.arange(n) == root
        for _ in range(len(cycle) - 1):
            if len(cycle) == 2 or (work := work - n - len(better) - 1000) < 0:
                return cycle
            edges = np.flatnonzero(frontier[better])
            edges = edges[parent[worse[edges]] < 0]
            parent[worse[edges]] = better[edges]
            if parent[root] >= 0:
                cycle = [int(parent[root])]
                while cycle[-1] != root:
                    cycle.append(int(parent[cycle[-1]]))
                cycle.reverse()
                break
            if not len(edges):
                break
            frontier[:] = False
            frontier[worse[edges]] = True
    return cycle
