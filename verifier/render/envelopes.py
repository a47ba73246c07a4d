"""An envelope's learner, and why no envelope is simpler, in the user's own names."""

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.fields import Json
from verifier.kernel.question import Answer
from verifier.kernel.run import Run
from verifier.learners.envelopes import Envelope
from verifier.quantities.shattering import Shattered
from verifier.render.predictors import SAMPLES
from verifier.render.tasks import words


def _learner(table: Table, envelope: Envelope, members: list[list[str]]) -> Json:
    """Its outputs on a few samples, and first on those that need a new member."""
    samples = np.argsort(envelope.choices < len(table.cells), kind="stable")
    rows = {}
    for s in samples[:SAMPLES]:
        output = " ".join(members[envelope.choices[s]])
        rows[f"after {words(table, envelope.samples[s])}"] = f"outputs {output}"
    return rows | ({"…": f"{len(samples):,} in all"} if len(samples) > SAMPLES else {})


def _obstruction(table: Table, why: Json) -> Json:
    if isinstance(why, Shattered):
        return {
            "reason": "the class itself has this pseudocube",
            "points": [table.points[x] for x in why.points],
            "words": [" ".join(table.word(h, why.points)) for h in why.rows],
        }
    pseudocubes = [
        {
            "points": " ".join(table.points[x] for x in points),
            "words": ", ".join(" ".join(table.labels[y] for y in word) for word in cube),
        }
        for points, cube in why
    ]
    reason = "every envelope has one of these pseudocubes: an LRAT refutation"
    return {"reason": reason, "pseudocubes": pseudocubes}


def witness(run: Run) -> dict[str, Json]:
    table, ds = run.arguments["class_"], next(iter(run.shown(Answer)), Answer())
    shown: dict[str, Json] = {}
    if ds.upper_witness is not None:
        shown["new_members"] = len(ds.upper_witness.cells) - len(table.cells)
        shown["learner"] = _learner(table, ds.upper_witness, run.values["table"])
    if ds.lower_witness is not None:
        shown["obstruction"] = _obstruction(table, ds.lower_witness)
    return shown
