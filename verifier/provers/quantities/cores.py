"""Least fallback cores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

import numpy as np

from verifier.exhaustive.independent_sets import sparsest_first
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.kernel import ilp
from verifier.quantities.cores import FallbackCore
from verifier.quantities.shattering import ENDLESS

MAX_HYPOTHESES = 2_000  # past this, there are too many pairs to visit
_QUICK = 2_000_000_000  # nodes × hypotheses²: about half a second
_SWAPS, _SWAP_WORK = 30, 200_000  # for each hypothesis, and the same times the spaces
_SPARSE, _DENSE = 3, 12  # mean degrees: below them, linear programs do or may beat cliques


def _least_spaces(question: FallbackCore) -> list[tuple[int, ...]]:
    """The version spaces that hold no smaller ambiguous one. Any two members give the whole."""
    seen = Counter[tuple[int, ...]]()
    for h, (others, space) in enumerate(question.least_spaces):
        for number in np.flatnonzero(np.bincount(space) > 1):
            seen[tuple(sorted([h, *others[space == number].tolist()]))] += 1
    larger = [space for space, count in seen.items() if count == len(space)]
    pairs = [(g, h) for h, g in np.argwhere(np.tril(question.joined)).tolist()]
    return [*pairs, *sorted(larger, key=lambda space: (len(space), space[-1], space[0]))]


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


def _smaller_core(height: int, spaces: list[tuple[int, ...]], start: Ints) -> list[int]:
    """Local search: swap a member for one that meets an unmet space. Unmet spaces grow heavier."""
    within: list[list[int]] = [[] for _ in range(height)]
    for number, space in enumerate(spaces):
        for h in space:
            within[h].append(number)
    core = set[int]()
    unmet = set(range(len(spaces)))
    met = [0] * len(spaces)
    weight, moved = [1] * len(spaces), [0] * height
    gain = list(map(len, within))  # the fall in unmet weight if a hypothesis changes sides

    def flip(h: int, step: int) -> None:
        sign = -1 if h in core else 1
        gain[h] = -gain[h]
        moved[h] = step
        core.symmetric_difference_update([h])
        for number in within[h]:
            met[number] += sign
            if (others := met[number] - (sign > 0)) == 0:
                unmet.symmetric_difference_update([number])
            for g in spaces[number] if others < 2 else ():
                if g != h and (not others or g in core):
                    gain[g] += sign * weight[number] * (1 if others else -1)

    best = start.tolist()
    random = Random(0)
    last = -1
    for h in best:
        flip(h, 0)
    for step in range(1, min(_SWAPS * height, _SWAP_WORK // len(spaces) * height)):
        while not unmet:
            best = sorted(core)
            flip(max(core, key=gain.__getitem__), step)
        if len(core) < 2:
            break
        flip(max(core - {last}, key=lambda h: (gain[h], -moved[h])), step)
        last = max(
            spaces[random.choice(sorted(unmet))],
            key=lambda h: (moved[h] < step, gain[h], -moved[h]),
        )
        flip(last, step)
        for number in unmet:
            weight[number] += 1
            for h in spaces[number]:
                gain[h] += 1
    return list(best)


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
    if len(question.codes) > MAX_HYPOTHESES:
        return
    height, spaces = len(question.codes), _least_spaces(question)
    pairs = [space for space in spaces if len(space) == 2]
    larger = [(space[0], space[-1]) for space in spaces if len(space) > 2]

    def exhaustion(slack: int, nodes: int) -> Evidence:
        size = height - int(job.answer.upper or 0) + slack
        return {"by": "exhaustion", "order": order, "pairs": larger, "size": size, "nodes": nodes}

    def by_program(nodes: int | None) -> Iterator[Evidence]:
        groups = _cliques(height, pairs) + larger
        program = question.program(groups)
        if nodes is None and (solution := ilp.optimum(program, job)):
            core = np.flatnonzero(solution).tolist()
            yield {"by": "core", "members": core or [0]}
        bound = int(job.answer.upper or 0)
        if tree := ilp.branch_tree(program, bound, nodes=nodes):
            yield {"by": "branch-tree", "groups": groups, "bound": bound, "tree": tree}

    if job.method == "auto" and not job.export:
        yield {"by": "core", "members": _greedy_core(height, spaces)}
        order = sparsest_first(question.joined)
        degree = 2 * len(pairs) / height
        yield exhaustion(0, _QUICK // height**2)
        best = _smaller_core(height, spaces, job.answer.upper_witness)
        yield {"by": "core", "members": best}
        if degree > _SPARSE:
            if degree < _DENSE:  # structure, as in a cube, may make the relaxation tight
                yield from by_program(4)
            # Each of these bounds costs a small part of the next, and is there if time runs out.
            slack = len(best)
            while slack:
                yield exhaustion(slack := slack * 3 // 8 * 2, ENDLESS)
    yield from by_program(None)
