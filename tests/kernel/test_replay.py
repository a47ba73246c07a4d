"""Honest certificates stay valid and quick to check: cut off, long, or saved again."""

import json
from functools import partial

import pytest
from agreement.cut_off import CutOff, stored

import verifier
from verifier import BadInput, Interval, Invalid, checker, driver, readers, registry, saving
from verifier.kernel import certificate
from verifier.kernel.claim import claim
from verifier.kernel.question import Question, at_least


def cut_table(last, function):
    table = registry.get("table")
    given = {"class_": "cube:points=1,labels=2..30", "compute": "f", "define": {"f": function}}
    arguments = readers.arguments(table, given)
    run = driver.prove(table, arguments, driver.Options(jobs=1), kind=partial(CutOff, last))
    return run, arguments["define"]


def test_a_cut_off_run_is_checked_in_one_pass():
    calls = []
    run, define = cut_table(40, lambda rows: calls.append(rows) or 1)
    made = len(calls)
    assert stored(run)["recomputed"] == {f"chore 1.{row}, f": 1 for row in range(made)}
    assert checker.check_fields(stored(run), define=define).values == run.values
    assert len(calls) == 2 * made > 20


@pytest.mark.parametrize("recomputed", [{}, {"chore 1.0, f": 1}, {"chore 1.9, f": 99}, {"f": 5}])
def test_the_count_of_recomputations_does_not_decide_validity(recomputed):
    run, define = cut_table(8, len)
    fields = stored(run) | {"recomputed": recomputed}
    assert checker.check_fields(fields, define=define).values["rows"][:3] == run.values["rows"][:3]
    fields["values"]["rows"][0]["f"] += 1
    with pytest.raises(Invalid, match="rows"):
        checker.check_fields(fields, define=define)


@pytest.mark.parametrize("recomputed", [[], {"f": -1}, {"f": "1"}])
def test_a_malformed_count_of_recomputations(recomputed):
    run, define = cut_table(8, len)
    with pytest.raises(Invalid):
        checker.check_fields(stored(run) | {"recomputed": recomputed}, define=define)


class Five(Question):
    name = "five"

    def by_fiat(self):
        return at_least(5)


def endless():
    raise AssertionError("this recomputation was cut off, and would take years")


@claim("twice")
def twice(run):
    run.report(first=run.ask(Five()))
    try:
        run.compute("endless", endless)
    finally:
        run.report(again=run.ask(Five()))


def test_a_stopped_check_keeps_the_answers_that_it_has(monkeypatch):
    monkeypatch.setattr(registry, "get", lambda *_: twice)
    monkeypatch.setattr("verifier.provers.attempts", lambda *_: [{"by": "fiat"}])
    run = driver.prove(twice, {}, driver.Options(jobs=1), kind=partial(CutOff, 3))
    assert checker.check_fields(stored(run)).values["again"] == Interval(5, None)


def test_a_table_that_was_open_may_be_settled_by_its_check():
    """Ctrl-C can come between a piece of evidence and the bound that it gives."""
    run = verifier.verify("table", class_="hexagon", compute="hard", n=2).run
    fields = stored(run) | {"verdict": "undecided", "values": {}}
    fields |= {"stopped": True, "recomputed": dict(run.recomputed)}
    fields["statements"] = [{"id": "exact", "true": None, "basis": "checked"}]
    assert checker.check_fields(fields).verdict == "solved"
    fields["statements"][0]["true"] = True
    with pytest.raises(Invalid, match="does not give"):
        checker.check_fields(fields)


def test_saving_again_does_not_repeat_evidence():
    made = stored(verifier.hunt("hard >= 0", class_="hexagon", n=2, where="hard >= 0").run)
    assert len(stored(checker.check_fields(made))["evidence"]) == len(made["evidence"])


@pytest.fixture
def split(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "INLINE", 1200)
    verifier.census(3, 2, compute="hard", n=2, proofs=True, cert=tmp_path / "c.json")
    return tmp_path / "c.json"


def test_a_checked_result_may_be_saved_over_its_own_file(split, tmp_path):
    checked, text = verifier.check(split), split.read_text()
    for path in (split, tmp_path / "copy.json"):
        checked.save(path)
        assert path.read_text() == text
        assert verifier.check(path).values == checked.values


def test_a_result_is_not_saved_once_its_evidence_has_changed(split, tmp_path):
    checked = verifier.check(split)
    verifier.census(3, 2, compute="any,local", n=2, proofs=True, cert=split)
    with pytest.raises(BadInput, match="has changed"):
        checked.save(tmp_path / "copy.json")
    assert not list(tmp_path.glob("copy*"))


def test_a_reference_past_the_end_of_the_evidence(split):
    fields = json.loads(split.read_text())
    fields["sweeps"]["classes"][0]["evidence"] = {"$beside": ["bytes", 2, 1 << 62, 9]}
    split.write_text(json.dumps(fields))
    with pytest.raises(Invalid, match="past the end"):
        verifier.check(split)


def test_many_short_entries_go_beside_the_file_too(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "INLINE", 2000)
    monkeypatch.setattr(certificate, "MAX_BYTES", 12_000)
    given = {"class_": "cube:points=1,labels=2..25", "compute": "hard,any", "n": 1}
    verifier.verify("table", **given, cert=tmp_path / "c.json")
    assert verifier.check(tmp_path / "c.json").verdict == "solved"


def test_a_shard_has_no_other_fields():
    fields = stored(verifier.census(1, 2).run)
    fields["sweeps"]["classes"][0]["classes"] = 99
    with pytest.raises(Invalid, match="malformed"):
        checker.check_fields(fields)


@pytest.mark.parametrize("name", ["table", "skipped", "none_up_to", "at"])
def test_a_function_cannot_take_the_name_of_a_hunts_value(name):
    with pytest.raises(BadInput, match="rename it"):
        verifier.hunt(f"{name} < 0", 1, 1, define={name: len})


@claim("once")
def once(run):
    run.report(five=run.ask(Five()))


@pytest.mark.parametrize("searching", [(), ("fiat",)])
def test_a_check_says_whether_it_believed_a_search(searching, monkeypatch):
    monkeypatch.setattr(registry, "get", lambda *_: once)
    monkeypatch.setattr("verifier.provers.attempts", lambda *_: [{"by": "fiat"}])
    monkeypatch.setattr(Five, "searching", searching)
    run = driver.prove(once, {}, driver.Options(jobs=1))
    assert checker.check_fields(stored(run)).trusted_search == bool(searching)
