"""Least fallback cores, and the orders with the least d_OD and d_SOD."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from math import comb
from random import Random

import numpy as np

from verifier.kernel.contours import (
    FallbackCore,
    LeastOrderedDimension,
    OrderedDimension,
    disagreements,
    rivals,
    version_spaces,
)
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.kernel.shattering import ENDLESS, Search
from verifier.provers import Job, ilp, proves, sat
from verifier.provers.dimensions import shattered_sets, true_names, within_limit

_QUICK_NODES = 10_000
_ROUNDS = 12  # of local search without a better order
_EAGER = 3_000_000  # clauses


@proves(OrderedDimension)
def recompute(question: OrderedDimension, job: Job) -> Iterator[Evidence]:
    yield {"by": "recomputation"}


def _peel(codes: Ints) -> Iterator[Evidence]:
    """Put last whichever hypothesis costs least there. Costs only fall as others leave."""
    left, last_first, size = np.ones(len(codes), dtype=bool), list[int](), 1
    while left.any():
        witnesses, before = dict[int, tuple[Ints, Ints]](), -1
        while before < len(last_first):
            before = len(last_first)
            for h in np.flatnonzero(left).tolist():
                if h in witnesses and left[witnesses[h][1]].all():
                    continue
                members = np.flatnonzero(left)
                if found := Search(disagreements(codes, members, h), "vc", size).find():
                    witnesses[h] = found.points, members[found.rows]
                else:
                    left[h] = False
                    last_first.append(h)
        if stuck := np.flatnonzero(left).tolist():
            yield {"by": "stuck", "members": stuck, "sets": [witnesses[h][0] for h in stuck]}
        size += 1
    yield {"by": "order", "order": last_first[::-1]}


def _central_first(codes: Ints) -> Ints:
    """The hypotheses, from the one that agrees most with the others."""
    agreement = sum(np.bincount(column)[column] for column in codes.T)
    return np.argsort(-agreement, kind="stable")


def _improved(question: LeastOrderedDimension, order: Ints, size: int) -> list[int] | None:
    """An order in which no target's rivals shatter `size` points: move such targets forwards."""
    random, places = Random(size), np.argsort(order).astype(float)
    for _ in range(min(_ROUNDS, len(order))):
        ranks = np.argsort(np.argsort(places, kind="stable"))
        targets = [h for h, _ in _shattered(question, ranks, size, 1)]
        if not targets:
            return list(map(int, np.argsort(ranks)))
        if 2 * len(targets) > len(order):
            break
        places = ranks.astype(float)
        places[targets] *= [random.uniform(0.3, 1) for _ in targets]
    return None


@proves(LeastOrderedDimension, "auto", "sat")
def least_order(question: LeastOrderedDimension, job: Job) -> Iterator[Evidence]:
    """Find a good order, then close the gap by SAT."""
    codes, height = question.codes, len(question.codes)
    if job.method == "auto" and not question.selected:
        yield from _peel(codes)
    order = _central_first(codes)
    yield {"by": "order", "order": order}
    while job.method == "auto" and (
        better := _improved(question, order, int(job.answer.upper or 0))
    ):
        yield {"by": "order", "order": (order := np.array(better))}
    while True:
        # The last bound but one is usually quick to prove, and is there if time runs out.
        size = max(int(job.answer.lower or 0) + 1, int(job.answer.upper or 0) - 1)
        few = height * height * comb(codes.shape[1], size) <= _EAGER
        sets, batch = list[tuple[int, list[int]]](), 16
        # First forbid sets that an order has shattered; then every set, if they are few.
        while more := _shattered(question, np.argsort(order), size, batch):
            sets = _shattered(question, order, size, None) if few and sets else sets + more
            if not (cnf := within_limit(question, job, size, sets)):
                return
            outcome = sat.solve(cnf, job)
            if outcome.model is None:
                yield {"by": "refutation", "size": size, "sets": sets, "proof": outcome.proof}
                break
            earlier, batch = np.arange(height)[::-1].copy(), 2 * batch
            for g, h in true_names(cnf, outcome.model, "before"):
                earlier[g], earlier[h] = earlier[g] - 1, earlier[h] + 1
            order = np.argsort(earlier)
        else:
            yield {"by": "order", "order": order}


def _shattered(
    question: LeastOrderedDimension, ranks: Ints, size: int, most: int | None
) -> list[tuple[int, list[int]]]:
    """For each target, so many sets that its rivals shatter, or all that any rivals could."""
    codes, found = question.codes, []
    for h in range(len(codes)):
        members = rivals(codes, ranks, h, question.selected) if most else np.arange(len(codes))
        sets = shattered_sets(disagreements(codes, members, h), size)
        found += [(h, points) for points in islice(sets, most)]
    return found


def _least_spaces(codes: Ints) -> dict[tuple[int, ...], tuple[int, int]]:
    """The version spaces that hold no smaller ambiguous one, each with a pair that gives it."""
    found: dict[tuple[int, ...], list[tuple[int, int]]] = {}
    for h in range(len(codes)):
        spaces = np.unpackbits(version_spaces(codes, h)[:h], axis=1, count=len(codes)).view(bool)
        sizes = spaces.sum(axis=1)
        # In a least space every two members give the whole, so its last member finds it.
        for g in np.flatnonzero(~spaces[:, h + 1 :].any(axis=1)).tolist():
            members = np.flatnonzero(spaces[g])
            if (sizes[members[:-1]] == sizes[g]).all():
                found.setdefault(tuple(members.tolist()), []).append((g, h))
    least: dict[tuple[int, ...], tuple[int, int]] = {}
    pairs = {pair for space in found if len(space) == 2 for pair in found[space]}
    for space in sorted(found, key=len):
        if len(space) == 2 or pairs.isdisjoint(combinations(space, 2)):
            least[space] = found[space][0]
    return least


def _greedy_core(height: int, spaces: list[tuple[int, ...]]) -> list[int]:
    """Leave out the hypotheses that are in the fewest spaces, for as long as the rest is a core."""
    within: list[list[int]] = [[] for _ in range(height)]
    for number, space in enumerate(spaces):
        for h in space:
            within[h].append(number)
    left, core = [len(space) for space in spaces], []
    for h in sorted(range(height), key=lambda h: len(within[h])):
        if any(left[number] == 1 for number in within[h]):
            core.append(h)
        else:
            for number in within[h]:
                left[number] -= 1
    return sorted(core) or [0]


def _cliques(height: int, pairs: Sequence[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """Maximal cliques that between them hold every pair."""
    near: list[set[int]] = [set() for _ in range(height)]
    for g, h in pairs:
        near[g].add(h)
        near[h].add(g)
    cliques, covered = [], set[tuple[int, ...]]()
    for g, h in pairs:
        if (g, h) not in covered:
            clique, common = [g, h], near[g] & near[h]
            while common:
                clique.append(max(sorted(common), key=lambda u: len(near[u] & common)))
                common = common & near[clique[-1]]
            cliques.append(tuple(sorted(clique)))
            covered.update(combinations(cliques[-1], 2))
    return cliques


@proves(FallbackCore, "auto", "ilp")
def least_core(question: FallbackCore, job: Job) -> Iterator[Evidence]:
    height, spaces = len(question.codes), _least_spaces(question.codes)
    pairs = [space for space in spaces if len(space) == 2]
    if job.method == "auto" and not job.export:
        yield {"by": "core", "members": _greedy_core(height, list(spaces))}
        yield {"by": "exhaustion", "nodes": _QUICK_NODES}
        if 20 * len(pairs) > height * height:  # on a dense graph, linear programs bound poorly
            yield {"by": "exhaustion", "nodes": ENDLESS}
    groups = _cliques(height, pairs) + [pair for space, pair in spaces.items() if len(space) > 2]
    program = question.program(groups)
    core = np.flatnonzero(ilp.optimum(program, job) or []).tolist() or [0]
    yield {"by": "core", "members": core}
    if tree := ilp.branch_tree(program, len(core)):
        yield {
            "by": "branch-tree",
            "groups": groups,
            "bound": len(core),
            "tree": tree,
        }
