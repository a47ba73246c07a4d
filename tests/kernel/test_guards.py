"""Each guard of the checker's spine and of its inputs, met by data that only it would stop."""

import json
import zlib
from base64 import b64encode
from pathlib import Path

import numpy as np
import pytest

import verifier
from verifier import BadInput, Invalid, checker, driver, readers, registry
from verifier.classes.planes import CyclicPlane, ListedPlane, Residues
from verifier.classes.regularizer import Regularizer
from verifier.classes.table import Table
from verifier.kernel import certificate, exact, fields, jit, lrat
from verifier.kernel.claim import FLAG
from verifier.learners import preferences
from verifier.learners.constraints import System
from verifier.learners.preferences import ChoiceRecord, Menus
from verifier.paper.section4.plane_questions import MaxIntersection, MinEdges, MinMaxInversions
from verifier.paper.section5 import integrability
from verifier.result import Result

INSTANCES = Path(__file__).parents[2] / "instances"
FANO = CyclicPlane(2, np.array([0, 1, 3]))
LINES = [FANO.line(i).tolist() for i in range(7)]
TABLE = {"labels": ["0", "1"], "points": ["x"], "hypotheses": ["h", "g"], "cells": [[0], [1]]}
MENUS = {"names": ["a", "b"], "items": [0, 1], "sizes": [2], "chosen": [0]}
LEARNER = {"table": TABLE, "points": [0], "labels": [0], "sizes": [1, 0], "outputs": [0, 0]}
LEARNER |= {"numerators": [1, 1], "denominators": [1, 1]}
LOOP = {"names": ["a"], "left": [0], "right": [0], "strict": [1]}
LOOP |= {"numerators": [0], "denominators": [1]}


def packed(data):
    return {"bytes": len(data), "zlib": b64encode(zlib.compress(data)).decode()}


@pytest.mark.parametrize(
    ("load", "good", "change"),
    [
        (ListedPlane.load, {"lines": LINES, "first": 0}, {"lines": [[0, 1], [1, 2], [0, 2]]}),
        (ListedPlane.load, {"lines": LINES, "first": 0}, {"lines": [*LINES, [0, 1, 2]]}),
        (ListedPlane.load, {"lines": LINES, "first": 0}, {"lines": [[0, 0, 1], *LINES[1:]]}),
        (Table.load, TABLE, {"hypotheses": ["h", "h"]}),
        (Table.load, TABLE, {"cells": [[0], [0]]}),
        (Table.load, TABLE, {"hypotheses": [], "cells": []}),
        (Table.load, TABLE, {"points": [], "cells": [[], []]}),
        (Menus.load, MENUS, {"names": ["a", "a"]}),
        (Menus.load, MENUS, {"sizes": [1]}),
        (Menus.load, MENUS, {"sizes": [0, 2], "chosen": [0, 0]}),
        (ChoiceRecord.load, LEARNER, {"numerators": [1, 0]}),
        (ChoiceRecord.load, LEARNER, {"denominators": [1, 0]}),
        (System.load, LOOP, {"denominators": [0]}),
        (Regularizer.load, {"psi": [1]}, {"local": [[1]]}),
    ],
)
def test_inputs_that_a_reader_would_refuse(load, good, change):
    load(good)
    with pytest.raises(Invalid):
        load(good | change)


@pytest.mark.parametrize(
    ("question", "evidence", "reason"),
    [
        (Residues(2), {"by": "residues", "residues": [0, 0, 1]}, "repeated"),
        (MinEdges(FANO), {"by": "sets", "points": [0] * 4, "lines": [0, 1, 2, 3]}, "repeated"),
        (MaxIntersection(FANO), {"by": "pair", "vertices": [0, 0]}, "repeated"),
        (MaxIntersection(FANO), {"by": "refutation", "bound": 0, "proof": b""}, "empty clause"),
        (MinMaxInversions(FANO), {"by": "refutation", "bound": 4, "proof": b""}, "empty clause"),
        (MinMaxInversions(FANO), {"by": "refutation", "bound": 2, "proof": b""}, "below 3"),
        (MinMaxInversions(FANO), {"by": "refutation", "bound": 5, "proof": b""}, "above 4"),
        (System.load(LOOP), {"by": "cycle", "steps": [0, 0]}, "repeated"),
        (MaxIntersection(FANO), [["by", "axioms"]], "an object"),
        (MaxIntersection(FANO), {"by": "faith"}, "unknown or revoked"),
    ],
)
def test_forged_evidence(question, evidence, reason):
    with pytest.raises(Invalid, match=reason):
        question.check(evidence)


def shard(stored):
    return stored["sweeps"]["graphs"][0]


def evidence(text):
    return lambda stored: shard(stored).update(evidence=packed(text))


@pytest.mark.parametrize(
    ("forge", "reason"),
    [
        (lambda c: c["evidence"].append({"question": "more"}), "malformed"),
        (lambda c: c["sweeps"]["graphs"].append(shard(c)), "out of order"),
        (lambda c: shard(c).update(stop=[17]), "out of order"),
        (lambda c: shard(c).update(stop=[0]), "out of order"),
        (lambda c: shard(c).update(stop=[3, 1]), "too many values"),
        (lambda c: c["values"].update(more=1), "values.more"),
        (lambda c: c["statements"][0].update(id="riemann"), "does not give"),
        (lambda c: c["statements"][0].update(true=False), "does not give"),
        (lambda c: c["statements"][0].update(true=1), "does not give"),
        (lambda c: c["statements"][0].update(basis="obvious"), "does not give"),
        (lambda c: c["statements"][0].update(words="P = NP"), "malformed"),
        (lambda c: c.update(format=4), "only the formats"),
        (lambda c: c.update(format=True), "only the formats"),
        (lambda c: c.update(evidence={}), "wrong type"),
        (lambda c: c.update(claim="constraints"), "file: it is missing"),
        (lambda c: shard(c)["evidence"].update(more=1), "expected a proof"),
        (lambda c: shard(c)["evidence"].update(bytes=1), "longer than it states"),
        (lambda c: shard(c)["evidence"].update(bytes=1 << 40), "too long"),
        (lambda c: c["sweeps"].clear(), "verdict: .* gives .undecided"),
        (evidence(b"[]"), "verdict: .* gives .undecided"),
        (evidence(b"7"), "expected a list"),
    ],
)
def test_forged_certificates(forge, reason):
    run = verifier.verify("thm5-cycles", vertices=2).run
    stored = json.loads(certificate.dumps(certificate.contents(run)))
    forge(stored)
    with pytest.raises(Invalid, match=reason):
        checker.check_fields(stored)


def test_an_empty_file_is_called_empty(tmp_path):
    (tmp_path / "c.json").write_text("\n")
    with pytest.raises(Invalid, match="is empty"):
        checker.check(tmp_path / "c.json")


def test_a_flag_is_true_or_false():
    with pytest.raises(Invalid):
        FLAG.load(1)


def test_a_regularizer_must_fit_its_table():
    for stored in ({"psi": [1]}, {"local": [[1, 2], [1, 2]]}):
        with pytest.raises(BadInput, match="the regularizer has"):
            Regularizer.load(stored).by_point(Table.load(TABLE))


def test_a_formula_holds_only_literals():
    for literal in (0, lrat.MAX_NUMBER + 1):
        with pytest.raises(Invalid):
            lrat.refute([[], [literal]], [])


def test_a_line_of_the_shortest_literals_gets_room_and_no_more(monkeypatch):
    database, cells = lrat._database, []

    def measured(*arguments):
        cells.append(len(db := database(*arguments)))
        assert len(cells) <= 2
        return db

    monkeypatch.setattr(lrat, "_database", measured)
    lrat.refute([[]], [b"2 " + b"1 " * 20_000 + b"0 1 0"])
    assert cells[1] < 10 * 20_000


def test_a_deletion_ends_at_its_first_zero():
    with pytest.raises(Invalid, match="positive ids"):
        lrat.refute([[]], [b"2 d 0 1 0"])


def test_the_setting_decides_what_is_compiled(monkeypatch):
    monkeypatch.setattr(jit, "_compile", lambda loop: "compiled")
    for setting, steps, expected in [
        ("always", 0, "compiled"),
        ("never", jit.WORTH_COMPILING, abs),
        ("", jit.WORTH_COMPILING, "compiled"),
        ("", jit.WORTH_COMPILING - 1, abs),
    ]:
        monkeypatch.setenv("VERIFY_COMPILE", setting)
        assert jit.fastest(abs, steps) == expected


def test_limits_bind_just_past_their_value(monkeypatch):
    monkeypatch.setattr(exact, "MAX_DIGITS", 5)
    assert (exact.parse("12345"), exact.parse("1e2")) == (12345, 100)
    for text in ("123456", "1e3"):
        with pytest.raises(BadInput, match="digits"):
            exact.parse(text)
    monkeypatch.setattr(lrat, "MAX_LINE_BYTES", 5)
    lrat.refute([[]], [b"c 345"])
    with pytest.raises(Invalid, match="longer"):
        lrat.refute([[]], [b"c 3456"])
    preferences.refuse_if_long(preferences.MAX_EDGES, preferences.MAX_COMPARISONS, 1)
    for counts in ((preferences.MAX_EDGES + 1, 0), (0, preferences.MAX_COMPARISONS + 1)):
        with pytest.raises(BadInput, match="the limit is"):
            preferences.refuse_if_long(*counts, 1)
    assert fields.integer(3, 3, 3) == 3


@pytest.mark.parametrize("limit", ["MAX_POINTS", "MAX_LEARNERS", "MAX_TIED_LEARNERS"])
def test_a_class_with_too_many_learners_is_refused(limit, monkeypatch):
    at_limit = 2 if limit == "MAX_POINTS" else 12
    monkeypatch.setattr(integrability, limit, at_limit)
    given = {"class_": ["00", "01", "10"], "empty": True}
    assert verifier.verify("prop5-menus-as-printed", **given).values["learners"] == 12
    monkeypatch.setattr(integrability, limit, at_limit - 1)
    with pytest.raises(BadInput):
        verifier.verify("prop5-menus-as-printed", **given)


class CutShort(driver.Proving):
    """Time runs out after `steps` questions and shards."""

    steps = 0

    def _tick(self):
        self.steps -= 1
        self.stopped = "time limit" if self.steps < 0 else None
        super()._tick()

    def _parts(self, key, work, shards):
        for part in super()._parts(key, work, shards):
            yield part
            with self._stoppable():
                self._tick()
            if self.stopped:
                return


@pytest.mark.parametrize(
    ("id", "given"),
    [
        *((f"lemma4-{name}", {"q": 2}) for name in ("mixing", "support", "inversion")),
        ("thm4-weighted-srm", {"q": 2}),
        ("lemma4-triangles", {"n": 1}),
        ("thm4-local", {"n": 1}),
        ("thm5-acyclicity", {"points": 2, "hypotheses": 2}),
        ("prop5-menus-as-printed", {}),
        ("thm5-cycles", {"vertices": 2}),
        ("represent", {"file": INSTANCES / "learner-cyclic.json"}),
        ("represent", {"file": INSTANCES / "learner.json", "model": "weighted"}),
        ("constraints", {"file": INSTANCES / "system.csv"}),
    ],
)
def test_time_may_run_out_at_any_step(id, given, certified, monkeypatch):
    claim, whole = registry.get(id), verifier.verify(id, **given)
    for steps in range(99):
        monkeypatch.setattr(CutShort, "steps", steps)
        run = driver.prove(claim, readers.arguments(claim, given), driver.Options(), kind=CutShort)
        if not run.stopped:
            break
        result = certified(Result(run))
        # The statement `search` compares two ways to an exact value, which a cut-off run lacks.
        has_interval = any(isinstance(value, verifier.Interval) for value in run.values.values())
        needed = [s for s in whole.run.statements if not (has_interval and s.id == "search")]
        assert result.verdict == "undecided" or result.statements == [s[1:3] for s in needed]
    assert 0 < steps < 98
