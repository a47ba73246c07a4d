"""`verify find`, as users call it."""

import pytest
from oracle import find as oracle

import verifier
from verifier.provers.kernel import conquer
from verifier.provers.quantities.unknown import existence, solving


def find(*arguments, **options):
    return verifier.find(*arguments, jobs=1, **options)


@pytest.fixture
def no_finders(monkeypatch):
    monkeypatch.setattr(existence.Attempt, "outcome", lambda self, _: None)


def test_a_find_is_shrunk_and_certified(certified):
    values = certified(find("rtd > vc", 5)).values
    truth = oracle.values(list(map(tuple, values["table"])))
    assert (values["vc"], values["rtd"]) == (truth["vc"], truth["rtd"]) == (2, 3)
    assert values["hypotheses"] == len(values["table"]) <= 10


def test_the_finders_measure_an_envelope(certified):
    """With any number of labels allowed, no census could find it."""
    assert certified(find("envelope >= 1", 2, n=2)).values["envelope"] >= 1


def test_a_refutation_believes_no_search(command, tmp_path):
    path = tmp_path / "c.json"
    words = "find", "vc <= 2 and td_min >= 4", "--points", 6, "--jobs", 1, "--cert", path
    assert command(*words).code == 1
    checked = verifier.check(path)
    assert checked.verdict == "refuted" and not checked.run.trusted_search


def test_a_long_refutation_is_in_cubes_and_resumes(certified, monkeypatch, tmp_path):
    solve = conquer.solve
    monkeypatch.setattr(solving.conquer, "solve", lambda splitter, job: solve(splitter, job, 30))
    monkeypatch.setattr(existence.Attempt, "outcome", lambda self, _: self._refuted(None))
    for is_resumed in (False, True):
        result = certified(find("vc <= 2 and td_min >= 4", 6, out=tmp_path / "out"))
        assert result.verdict == "refuted" and bool(result.run.resumed_parts) == is_resumed


def test_learners_errors(certified):
    values = certified(find("weighted < weighted_fixed", 5, 2, n=3, distinct=True)).values
    again = verifier.search(values["table"], n=3, distinct=True, family="weighted,weighted_fixed")
    assert again.values["weighted"] == values["weighted"] < again.values["weighted_fixed"]


def test_a_users_function_need_not_be_invariant(tmp_path):
    define = {"ones": lambda rows: sum(map(sum, rows))}
    result = find("ones == 7 and vc == 1", 4, define=define, cert=tmp_path / "c.json")
    assert sum(map(sum, result.values["table"])) == 7
    assert "trusting your function ones" in str(result)
    assert verifier.check(tmp_path / "c.json", define=define).verdict == "holds"


def test_a_census_with_a_users_function_states_what_it_assumes(no_finders):
    result = find("size > 4", 2, 2, define={"size": verifier.invariant(len)})
    assert result.verdict == "refuted"
    assert "taking size to be invariant" in str(result).splitlines()[0]
    assert "invariant" not in str(find("size > 4", 2, 2, define={"size": len}))
    assert "invariant" not in str(find("td > star", 2, 2))


@pytest.mark.parametrize("symmetry", [None, "cyclic"])
@pytest.mark.parametrize(("condition", "labels"), [("twos", 3), ("twos and vc == 0", 3)])
def test_a_census_finds_the_one_copy_that_meets_a_condition(
    no_finders, symmetry, condition, labels
):
    define = {"twos": lambda rows: rows == [[2, 2]]}
    result = find(condition, 2, labels, 1, symmetry=symmetry, define=define)
    assert (result.verdict, result.values["table"]) == ("holds", [[2, 2]])


def test_a_cyclic_verdict_says_so(certified):
    result = certified(find("hypotheses == 3", 5, 2, symmetry="cyclic"))
    assert "refuted, among cyclic classes only" in str(result).splitlines()[0]
    assert "Some cyclic class" in str(result)
    assert find("hypotheses == 3", 5, 2).verdict == "holds"


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("vc >= 0 and labels == 3", "refuted"),
        ("not vc >= 0", "refuted"),
        ("vc >= 5 or labels == 3", "holds"),
        ("ds > natarajan", "holds"),
        ("ds > natarajan and not vc < 0", "refuted"),
    ],
)
def test_an_undefined_value_makes_nothing_true(condition, verdict, certified):
    assert certified(find(condition, 2, 3)).verdict == verdict


def test_with_no_bound_on_labels_none_is_assumed(certified, monkeypatch):
    monkeypatch.setattr(existence, "_WORK", 20)
    assert find("ds > natarajan", 2).verdict == "holds"
    assert find("ds > natarajan", 2, hypotheses=5).verdict == "refuted"
    result = certified(find("labels > 40", 2))
    assert result.verdict == "undecided" and "table" not in result.values
    assert "local search" in " ".join(result.run.notes) and "--labels" in str(result)


@pytest.mark.parametrize("symmetry", [None, "cyclic"])
def test_a_census_settles_what_the_finders_do_not(symmetry, no_finders, certified):
    assert certified(find("td > star", 3, 2, symmetry=symmetry)).verdict == "refuted"
    found = certified(find("td == 3 and hypotheses < 8", 3, 2, symmetry=symmetry))
    assert oracle.values(list(map(tuple, found.values["table"])))["td"] == 3


@pytest.mark.parametrize("symmetry", [None, "cyclic"])
def test_a_condition_that_stays_open_is_neither_found_nor_refuted(symmetry, certified):
    result = certified(
        find("log2(3 * hypotheses) == log2(3 * hypotheses)", 1, 2, symmetry=symmetry)
    )
    assert result.verdict == "undecided" and "left the condition open" in str(result)


def test_a_wrong_candidate_is_no_find(monkeypatch, certified):
    monkeypatch.setattr(existence.Attempt, "outcome", lambda self, _: frozenset([(0,) * 9]))
    result = certified(find("vc == 1", 9))
    assert result.verdict == "undecided" and "table" not in result.values


def test_a_wrong_smaller_class_does_not_replace_the_find(monkeypatch, certified):
    monkeypatch.setattr(existence, "_smaller", lambda *unused: frozenset([(0, 0)]))
    assert certified(find("vc == 2", 2)).values["hypotheses"] == 4


def test_a_subclass_that_rules_out_a_model_refines_the_formula(monkeypatch):
    monkeypatch.setattr(existence.guesses, "named", lambda frame: [])
    for step in ("_walked", "_symmetric"):
        monkeypatch.setattr(existence.Attempt, step, lambda self, scale: None)
    values = find("littlestone <= 2 and vc >= 2 and star >= 6", 7).values
    assert (values["littlestone"], values["vc"]) == (2, 2) and values["star"] >= 6


def test_more_points_than_a_formula_takes(certified):
    values = certified(find("labels == 2 and hypotheses == 5", 15)).values
    assert values["points"] == 15 and values["hypotheses"] == 5


@pytest.mark.parametrize(
    "words",
    [
        ["vc > 1"],
        ["vc > 1", "--points", 65],
        ["vc > 1", "--points", 3, "--labels", 37],
        ["vc > 1", "--points", 3, "--symmetry", "dihedral"],
        ["vc + 1", "--points", 3],
        ["any > 1", "--points", 3],
        ["colour > 1", "--points", 3],
    ],
)
def test_bad_input(words, command):
    assert command("find", *words).code == 2
