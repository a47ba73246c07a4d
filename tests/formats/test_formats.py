"""Stored certificates of format 1. They are never regenerated: every release must accept them."""

import copy
import json
import pkgutil
from importlib import import_module
from pathlib import Path
from random import Random

import pytest

from verifier import Interval, Invalid, checker, driver, kernel, provers
from verifier.kernel import certificate, fields
from verifier.kernel.question import Question
from verifier.kernel.replay import Replay

ROOT = Path(__file__).parents[2]
SAMPLES = sorted((ROOT / "tests/formats/certificates-1").glob("*.json"))
each_sample = pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
# Values that are one of many right answers. Any that the evidence gives is as true as another.
WITNESSES = {"psi", "solution", "cycle", "weight", "outside", "table", "size"}


def test_the_samples_are_valid_and_use_every_rule(monkeypatch):
    for module in pkgutil.walk_packages(provers.__path__, "verifier.provers."):
        import_module(module.name)
    questions = [q for q in Question.__subclasses__() if q.__module__.startswith("verifier.")]
    unused = {(q, name) for q in questions for name in vars(q) if name.startswith("by_")}
    check = Question.check

    def recording(question, evidence):
        answer = check(question, evidence)
        unused.discard((type(question), "by_" + evidence["by"].replace("-", "_")))
        return answer

    monkeypatch.setattr(Question, "check", recording)
    for path in SAMPLES:
        assert checker.check(path).verdict == json.loads(path.read_text())["verdict"]
    assert unused == {(kernel.formulas.Satisfiable, "by_model")}  # it would refute a true lemma


def places(data, path=()):
    """Every field, but only the ends and the middle of a long list."""
    if isinstance(data, dict):
        keys = list(data)
    else:
        keys = sorted({0, len(data) // 2, len(data) - 1}) if isinstance(data, list) and data else []
    for key in keys:
        yield (*path, key)
        yield from places(data[key], (*path, key))


def replacements(value):
    yield from (None, 0.5, "1/3", [], {}, 1 << 70)
    if isinstance(value, bool):
        yield from (not value, int(value))
    elif isinstance(value, int):
        yield from (value + 1, value - 1, -1, bool(value))
    elif isinstance(value, str):
        yield from (value[:-1], value + "1", "holds", "refuted", "solved")
    elif isinstance(value, list):
        yield from (value[::-1], value + value[-1:])


def mutants(stored):
    for *route, last in places(stored):
        for change in ["drop", *replacements(follow(stored, route)[last])]:
            mutant = copy.deepcopy(stored)
            if change == "drop":
                del follow(mutant, route)[last]
            else:
                follow(mutant, route)[last] = change
            yield (*route, last, change), mutant


def follow(data, route):
    return follow(data[route[0]], route[1:]) if route else data


def within(true, stated):
    if not isinstance(stated, Interval):
        return true == stated
    return (true if isinstance(true, Interval) else Interval(true, true)).within(stated)


def agrees(true, derived):
    """Whether two proved values can be one number."""
    if not (isinstance(true, Interval) and isinstance(derived, Interval)):
        return within(true, derived) or within(derived, true)
    ends = [(true.lower, derived.upper), (derived.lower, true.upper)]
    return all(None in (low, high) or low <= high for low, high in ends)


@each_sample
def test_a_mutant_is_accepted_only_if_it_is_still_true(path):
    stored = json.loads(path.read_text())
    whole = checker.check(path)
    for change, mutant in mutants(stored):
        try:
            run = checker.check_fields(certificate.loads(json.dumps(mutant).encode()))
        except Invalid:
            continue
        truth = whole
        if change[0] in ("claim", "params", "inputs"):  # it now asks another question
            truth = driver.prove(run.claim, run.arguments, driver.Options())
        assert mutant["verdict"] in (truth.verdict, "undecided"), change
        assert run.verdict in (truth.verdict, "undecided"), change
        for name in run.values.keys() - WITNESSES:
            assert agrees(truth.values[name], run.values[name]), change
        for name, stated in mutant["values"].items():
            if fields.is_interval(stated):
                assert within(run.values[name], fields.interval(stated)), change
            elif name not in ("skipped", "undecided"):  # which format 1 states as upper bounds
                assert stated == json.loads(certificate.dumps(run.values[name])), change


@each_sample
def test_damaged_bytes_never_crash_the_checker(path, tmp_path):
    text, random = path.read_bytes(), Random(path.name)
    evidence = text.index(b'"evidence"')
    for _ in range(25):
        at = random.randrange(evidence, len(text))
        junk = random.choice([b"", b"-", b"9", b"[", b'"', b"\xff", b",0", b"e9"])
        (tmp_path / "c.json").write_bytes(text[:at] + junk + text[at + random.randrange(3) :])
        assert checker.main([str(tmp_path / "c.json")]) in (0, 1)


@pytest.mark.parametrize(
    "path", sorted((ROOT / "proofs").glob("*.json")), ids=lambda path: path.stem
)
def test_no_claim_holds_on_fewer_statements_when_its_last_evidence_is_missing(path):
    stored = json.loads(path.read_text())
    whole = checker.check(path)
    cuts = [(stored["evidence"][:-1], stored["sweeps"])] * bool(stored["evidence"])
    cuts += [(stored["evidence"], {name: []}) for name in stored["sweeps"]]
    for evidence, sweeps in cuts:
        cut = Replay(whole.claim, whole.arguments, evidence, sweeps).evaluate()
        made = [(s.id, s.truth) for s in cut.statements]
        assert cut.verdict == "undecided" or made == [(s.id, s.truth) for s in whole.statements]
