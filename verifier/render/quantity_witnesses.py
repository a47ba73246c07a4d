"""The witnesses of teaching, compression and the one-inclusion graph, in the user's names."""

from collections.abc import Sequence

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.fields import Ints, Json
from verifier.quantities.engine import Found
from verifier.render.witnesses import hypotheses, words


def _points(table: Table, points: Ints | Sequence[int]) -> list[str]:
    return [table.points[x] for x in points]


def _label_names(table: Table) -> list[list[str]]:
    """For each point, the user's label for each code."""
    return [[table.labels[y] for y in np.unique(column)] for column in table.cells.T]


def busiest_point(found: Found) -> Json:
    table, x = found.table, found.answer.lower_witness
    labels = [table.labels[y] for y in np.unique(table.cells[:, x])]
    return {"point": table.points[x], "labels": labels}


def _lessons(found: Found, lower: str, upper: str) -> Json:
    """The hypotheses that prove the lower bound, and each teaching set as a sample."""
    table = found.table
    shown: dict[str, Json] = hypotheses(table, **{lower: found.answer.lower_witness})
    if found.answer.upper_witness is not None:
        shown[upper] = [
            {
                "hypothesis": table.hypotheses[h],
                "points": _points(table, points),
                "labels": table.word(h, points),
            }
            for h, points in zip(*found.answer.upper_witness, strict=True)
        ]
    return shown


def worst_teaching(found: Found) -> Json:
    return _lessons(found, "hardest", "sets")


def best_teaching(found: Found) -> Json:
    lessons = _lessons(found, "everyone", "easiest").get("easiest")
    return lessons and lessons[0]


def teaching_order(found: Found) -> Json:
    return _lessons(found, "stuck", "order")


def no_clash(found: Found) -> Json:
    return _lessons(found, "dense", "sets")


def dense_part(found: Found) -> Json:
    table, orientation = found.table, found.answer.upper_witness
    shown: dict[str, Json] = hypotheses(table, dense=found.answer.lower_witness)
    if orientation is not None:
        (line, member, direction), heads = orientation
        is_tail = member != heads[line]
        tails = np.split(member[is_tail], np.bincount(line[is_tail]).cumsum())
        shown["orientation"] = [
            {
                "point": table.points[x],
                "from": [table.hypotheses[h] for h in others],
                "to": table.hypotheses[head],
            }
            for x, others, head in zip(direction, tails, heads, strict=False)
        ]
    return shown


def order_and_stuck(found: Found) -> Json:
    answer = found.answer
    return hypotheses(found.table, stuck=answer.lower_witness, order=answer.upper_witness)


def list_cube(found: Found) -> Json:
    cube = found.answer.lower_witness
    return cube and words(found.table, *cube)


def star(found: Found) -> Json:
    """The sample, a hypothesis that extends it if there is one, and a ray at each point."""
    if found.answer.lower_witness is None:
        return None
    table = found.table
    points, labels, rays, centres = found.answer.lower_witness
    names = _label_names(table)
    shown = {"centre": table.hypotheses[centres[0]]} if len(centres) else {}
    sample = [
        {"point": table.points[x], "label": names[x][y], "ray": table.hypotheses[ray]}
        for x, y, ray in zip(points, labels, rays, strict=True)
    ]
    return shown | {"sample": sample}


def decoder(found: Found) -> Json:
    names = _label_names(found.table)
    entries = []
    for points, labels, output in found.answer.upper_witness or ():
        entry = {"points": _points(found.table, points)}
        if labels is not None:
            entry["labels"] = [names[x][y] for x, y in zip(points, labels, strict=True)]
        entries.append(entry | {"output": [names[x][y] for x, y in enumerate(output)]})
    return entries


def sauer_sum(found: Found) -> Json:
    if found.answer.lower_witness is None:
        return None
    d, total = found.answer.lower_witness
    return {"hypotheses": len(found.table.hypotheses), "least vc": d, "sum": total}


def shattered_sets(found: Found) -> Json:
    sets = found.answer.lower_witness
    return sets and {"shattered": [_points(found.table, s) for s in sorted(sets, key=len)]}
