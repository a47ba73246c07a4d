"""Stored certificates, which every release must accept, and mutants of the small ones."""

import json
from random import Random

import pytest
from stored_files import LARGE, PROOFS, SMALL, name, trusted_modules, watched

from verifier import Interval, Invalid, checker, driver
from verifier.kernel import certificate, fields
from verifier.kernel.errors import Unchecked
from verifier.kernel.question import Question
from verifier.kernel.replay import Replay

each_sample = pytest.mark.parametrize("path", SMALL, ids=name)
# Values that are one of many right answers. Any that the evidence gives is as true as another.
WITNESSES = {"psi", "solution", "cycle", "weight", "outside", "table", "size"}
# Release 0.1.0 proved these claims without their last evidence, so they still hold without it. They
# then lack the first statement, and must say that the second is only argued.
ARGUED_INSTEAD = {
    "thm4-local": ("search", "average-error"),
    "thm4-union": ("weighted-fails", "weighted"),
}


def kinds(base):
    for kind in base.__subclasses__():
        yield from (kind, *kinds(kind))


def test_the_samples_are_valid_and_use_every_rule():
    modules = {module.__name__ for module in trusted_modules()}
    unused = {
        (kind, rule)
        for kind in kinds(Question)
        for rule in vars(kind)
        if rule.startswith("by_") and kind.__module__ in modules
    }
    for path in SMALL + LARGE:
        assert watched(path).run.verdict == json.loads(path.read_text())["verdict"], path
        unused -= watched(path).rules
    # A model of a claim's formula would refute a true lemma.
    assert sorted(f"{kind.__name__}.{rule}" for kind, rule in unused) == ["Satisfiable.by_model"]


def test_the_samples_have_every_part_of_format_2():
    texts = {path.stem: path.read_text() for path in LARGE if "-2-" in path.parent.name}
    assert '"generators": [{' in texts["search-cubes"]
    assert json.loads(texts["cut-hunt"])["recomputed"]
    assert '"$beside": ["bytes"' in texts["beside"] and '"$beside": ["json"' in texts["beside"]
    assert json.loads(texts["own-functions"])["inputs"]["define"]["names"] == ["diameter"]


@pytest.mark.parametrize("path", SMALL + LARGE + PROOFS, ids=name)
def test_a_result_that_ran_a_trusted_search_says_so(path):
    run, _, _, search = watched(path)
    assert run.trusted_search == bool(search)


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


def mutants(text):
    stored = json.loads(text)
    for *route, last in places(stored):
        for change in ["drop", *replacements(follow(stored, route)[last])]:
            mutant = json.loads(text)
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


def says_no_more(stated, true):
    """Whether a stated value is the true one, wider bounds on it, or its table less some cells."""
    if fields.is_interval(stated):
        return within(true, fields.interval(stated))
    if isinstance(stated, list) and stated and all(isinstance(row, dict) for row in stated):
        return len(stated) == len(true) and all(
            says_no_more(row[key], true_row[key])
            for row, true_row in zip(stated, true, strict=True)
            for key in row
        )
    return json.dumps(stated) == certificate.dumps(true)


def agrees(true, derived):
    """Whether two proved values can be one number."""
    if not (isinstance(true, Interval) and isinstance(derived, Interval)):
        return within(true, derived) or within(derived, true)
    ends = [(true.lower, derived.upper), (derived.lower, true.upper)]
    return all(None in (low, high) or low <= high for low, high in ends)


@each_sample
def test_a_mutant_is_accepted_only_if_it_is_still_true(path):
    whole = watched(path).run
    for change, mutant in mutants(path.read_text()):
        try:
            run = checker.check_fields(certificate.loads(json.dumps(mutant).encode()))
        except (Invalid, Unchecked):
            continue
        truth = whole
        if change[0] in ("claim", "params", "inputs"):  # it now asks another question
            truth = driver.prove(run.claim, run.arguments, driver.Options())
        assert mutant["verdict"] in (truth.verdict, "undecided"), change
        assert run.verdict in (truth.verdict, "undecided"), change
        for key in run.values.keys() - WITNESSES:
            assert agrees(truth.values[key], run.values[key]), change
        for key, stated in mutant["values"].items():
            if key not in ("skipped", "undecided"):  # which format 1 states as upper bounds
                assert says_no_more(stated, run.values[key]), change


@each_sample
def test_damaged_bytes_never_crash_the_checker(path, tmp_path):
    text, random = path.read_bytes(), Random(path.name)
    evidence = text.index(b'"evidence"')
    for _ in range(25):
        at = random.randrange(evidence, len(text))
        junk = random.choice([b"", b"-", b"9", b"[", b'"', b"\xff", b",0", b"e9"])
        (tmp_path / "c.json").write_bytes(text[:at] + junk + text[at + random.randrange(3) :])
        assert checker.main([str(tmp_path / "c.json")]) in (0, 1)


@pytest.mark.parametrize("path", PROOFS, ids=name)
def test_no_claim_holds_on_fewer_statements_when_its_last_evidence_is_missing(path):
    stored = json.loads(path.read_text())
    whole = watched(path).run
    cuts = [(stored["evidence"][:-1], stored["sweeps"])] * bool(stored["evidence"])
    cuts += [(stored["evidence"], {sweep: []}) for sweep in stored["sweeps"]]
    for evidence, sweeps in cuts:
        cut = Replay(whole.claim, whole.arguments, evidence, sweeps).evaluate()
        if cut.verdict == "undecided":
            continue
        owed = whole.statements
        if path.stem in ARGUED_INSTEAD:
            dropped, argued = ARGUED_INSTEAD[path.stem]
            assert [s.basis for s in cut.statements if s.id == argued] == ["argued"]
            owed = [s for s in owed if s.id != dropped]
        assert [(s.id, s.truth) for s in cut.statements] == [(s.id, s.truth) for s in owed]
