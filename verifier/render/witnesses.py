"""The witnesses of quantities, in the user's names. Each record of the catalogue names one here."""

from typing import Any

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.fields import Ints, Json
from verifier.kernel.run import Run
from verifier.quantities.catalogue import quantity
from verifier.quantities.engine import Found, codes_of
from verifier.quantities.record import load


def of(run: Run) -> dict[str, Any]:
    """What a run shows, as plain data. A quantity with nothing to show is left out."""
    shown = {}
    for key, value in run.witness.items():
        if not isinstance(value, Found):
            shown[key] = value
        elif worded := load(quantity(value.name).witness)(value):
            shown[key] = worded
    return shown


def hypotheses(table: Table, **lists: Ints | None) -> dict[str, list[str]]:
    """The names of the hypotheses in each of these lists that there is."""
    return {
        key: [table.hypotheses[h] for h in members]
        for key, members in lists.items()
        if members is not None
    }


def words(table: Table, points: Ints, rows: Ints) -> dict[str, Json]:
    """The words of some rows on some points, in order, and a hypothesis for each."""
    ordered = sorted(rows.tolist(), key=lambda h: table.word(h, points))
    return {
        "points": [table.points[x] for x in points],
        "words": [table.word(h, points) for h in ordered],
        "hypotheses": [table.hypotheses[h] for h in ordered],
    }


def shattered_set(found: Found) -> Json:
    if found.answer.lower_witness is None:
        return None
    points, rows = found.answer.lower_witness
    shown = words(found.table, points, rows)
    if found.name == "graph":
        return {"points": shown["points"], "reference": found.table.word(rows[0], points)} | shown
    return shown


def core(found: Found) -> Json:
    return hypotheses(found.table, core=found.answer.upper_witness)


def order(found: Found) -> Json:
    """The best order and a stuck set or, under a given regularizer, the worst target."""
    table, lower = found.table, found.answer.lower_witness
    if isinstance(lower, tuple):
        target, shattered = lower
        return {"target": table.hypotheses[target]} | words(table, *shattered)
    return hypotheses(table, order=found.answer.upper_witness, stuck=lower)


def completion(found: Found) -> Json:
    """Each hypothesis with its gaps filled. At a point with one label, that label will do."""
    table, total = found.table, found.answer.upper_witness
    if total is None:
        return None
    defined = np.where(codes_of(table, found.undefined) < 0, -1, table.cells)
    one = defined.max(axis=0)
    zero = np.where(defined < 0, one, defined).min(axis=0)
    labels = np.array([*table.labels, "0"], dtype=object)[np.where(total, one, zero)]
    return dict(zip(table.hypotheses, labels.tolist(), strict=True))


def mistake_tree(found: Found) -> Json:
    """For each leaf, its hypothesis and the examples on the way to it."""
    table, tree = found.table, found.answer.lower_witness
    if tree is None:
        return None
    paths, leaves = [], len(tree.rows)
    for leaf, h in enumerate(tree.rows):
        # With the root numbered 1, the parent of node n is n // 2.
        nodes = [(leaves + leaf) >> up for up in range(leaves.bit_length() - 1, 0, -1)]
        points = [tree.points[node - 1] for node in nodes]
        paths.append(
            {
                "hypothesis": table.hypotheses[h],
                "points": [table.points[x] for x in points],
                "labels": table.word(h, points),
            }
        )
    return paths
