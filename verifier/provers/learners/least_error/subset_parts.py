"""Parts for the dynamic programme over subsets: by test point, and then by component."""

import numpy as np

from verifier.kernel.fields import Ints
from verifier.learners.game import Game
from verifier.learners.subsets import MAX_ORDERED
from verifier.learners.tasks import numbered
from verifier.provers.learners.least_error.densities import components


def split(game: Game, steps: float, cutting: bool) -> Ints | None:
    """A part, or −1, for each decision, so that the programme takes about so many steps.

    A component that is too large is cut into parts that fit, which gives only a lower bound.
    Without `cutting` there is then no answer.
    """
    cost = game.totals
    dearest = np.maximum.reduceat(cost, game.first)
    point = game.point[game.decision]
    node = numbered(point * len(game.tasks.table.cells) + game.hypothesis)[1]
    linked = dearest[game.decision] > 0
    component = components(game.decision[linked], node[linked], node.max() + 1)
    sizes = np.bincount(component)
    parts = np.where(dearest > 0, component[node[game.first]], -1)

    def work(largest: int) -> float:
        size = np.minimum(sizes, largest)
        return float((size**2 * 2.0**size * (sizes / largest + 1)).sum())

    largest = next((k for k in range(MAX_ORDERED, 1, -1) if work(k) <= steps), 1)
    if sizes.max() > largest:
        if not cutting:
            return None
        stake = dearest - game.least(cost)
        cut = ((parts >= 0) & (sizes[parts] > largest)).nonzero()[0]
        cut = cut[np.argsort(-stake[cut], kind="stable")]
        spaces = np.split(node, game.first[1:])
        parts[cut] = _packed([set(spaces[d].tolist()) for d in cut], game.point[cut], largest)
        parts[cut] += (parts[cut] >= 0) * len(component)
    parts[parts >= 0] = numbered(parts[parts >= 0])[1]
    return parts


def _packed(spaces: list[set[int]], points: Ints, largest: int) -> list[int]:
    """For each version space a part with room for it, or −1."""
    parts = []
    unions = dict[int, list[tuple[int, set[int]]]]()
    numbers = 0
    for space, x in zip(spaces, points.tolist(), strict=True):
        here = unions.setdefault(x, [])
        fits = [(len(space - u), n, u) for n, u in here if len(u | space) <= largest]
        if fits:
            _, number, union = min(fits, key=lambda fit: fit[:2])
            union |= space
        elif len(space) <= largest and len(here) < 8:
            number, numbers = numbers, numbers + 1
            here.append((number, set(space)))
        else:
            number = -1
        parts.append(number)
    return parts
