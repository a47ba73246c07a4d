"""Symmetries of a learning problem, as the checker takes them."""

from contextlib import suppress

import numpy as np

from verifier.classes.symmetries import mixed
from verifier.kernel.errors import Invalid
from verifier.kernel.fields import Ints, Json
from verifier.learners.families import Family
from verifier.learners.symmetric import symmetry
from verifier.learners.tasks import Tasks, givers, numbered, totals
from verifier.provers.classes import automorphisms
from verifier.provers.classes.automorphisms import Weighted, matching
from verifier.provers.learners.least_error.state import ErrorSearch

_HASHED = 1 << 61  # weights are hashed by their remainders


def of_search(search: ErrorSearch) -> list[Json]:
    """The generators, found once for all rounds."""
    key = "symmetries", search.family.consistent
    return search.shared(key, lambda: generators(search.tasks, search.family))


def generators(tasks: Tasks, family: Family) -> list[Json]:
    """Those generators of the class's automorphisms that can be carried over to the tasks."""
    weight = (tasks.weight % _HASHED).astype(np.int64)
    kept = None  # in leave-one-out most automorphisms permute the tasks, and the rest are dropped
    if tasks.points is None:
        example = tasks.point * len(tasks.table.labels) + tasks.label
        first, number = numbered(example * len(tasks.targets) + tasks.task)
        kept = Weighted(tasks.task[first], example[first], totals(number, weight, len(first)))
    height, width = tasks.table.cells.shape
    samples, own = _keys(tasks, family, weight, np.arange(height), np.arange(width))
    found = []
    for field in automorphisms.generators(tasks.table, kept):
        moved_samples, moved = _keys(tasks, family, weight, field["hypotheses"], field["points"])
        field |= {"samples": matching(moved_samples, samples), "tasks": matching(moved, own)}
        with suppress(Invalid):
            symmetry(tasks, family, field)
            found.append(field)
    return found


def _keys(
    tasks: Tasks, family: Family, weight: Ints, hypotheses: Ints, points: Ints
) -> tuple[Ints, Ints]:
    """A hash of the image of each sample, and of each task, under an automorphism."""
    labels = len(tasks.table.labels)

    def image(examples: Ints) -> Ints:
        """A label is renamed along with any hypothesis that gives it."""
        x = points[examples // labels]
        h = hypotheses[givers(tasks.table, examples)]
        found: Ints = x * labels + tasks.table.cells[h, x]
        return found

    if tasks.stand_in is not None and family.ordered:  # a sample stands for its version space
        samples = (tasks.mistakes == 0) @ mixed(hypotheses)
    else:
        examples = image(tasks.samples)
        if tasks.stand_in is not None:
            held = [tasks.stand_in.get(e, -1) for e in examples.ravel().tolist()]
            examples = np.array(held, dtype=np.int64).reshape(examples.shape)
        is_sequence = tasks.points is None and tasks.stand_in is None
        places = np.arange(examples.shape[1]) * is_sequence
        samples = mixed(mixed(examples) + places).sum(axis=1)
    queries = mixed(
        mixed(samples[tasks.sample] + weight) + image(tasks.point * labels + tasks.label)
    )
    return samples, totals(tasks.task, queries, len(tasks.targets))


def products(given: list[Json], most: int) -> list[Json]:
    """So many elements of the group, shortest products first, without the identity."""
    found = list(given[:most])
    seen = {field["hypotheses"].tobytes() for field in found}
    seen |= {np.sort(field["hypotheses"]).tobytes() for field in found}
    for field in found:
        for factor in given:
            key = factor["hypotheses"][field["hypotheses"]].tobytes()
            if key not in seen and len(found) < most:
                seen.add(key)
                found.append({part: factor[part][field[part]] for part in field})
    return found
