"""How a question finds its prover, and the order in which provers get their rounds."""

import pkgutil
from importlib import import_module

import pytest

import verifier
from verifier import provers
from verifier.kernel.bounds import Bounds, Inequality
from verifier.kernel.hints import NO_HINTS, Hints
from verifier.kernel.question import Answer, Question, at_least
from verifier.provers.efforts import ROUNDS, Budget, Effort
from verifier.provers.rounds import take_turns


def kinds(parent):
    for kind in parent.__subclasses__():
        yield kind
        yield from kinds(kind)


def test_every_question_finds_a_prover():
    for folder in ("kernel", "classes", "learners", "quantities", "paper"):
        package = import_module(f"verifier.{folder}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    ours = [kind for kind in kinds(Question) if kind.__module__.startswith(verifier.__name__)]
    asked = [kind for kind in ours if not kind.__subclasses__()]
    assert len(asked) > 30
    for kind in asked:
        provers.import_provers(kind.__module__)
        assert (kind, "auto") in provers.PROVERS or (kind, "*") in provers.PROVERS, kind


def test_a_package_brings_its_own_provers(tmp_path, monkeypatch):
    folder = tmp_path / "their_paper" / "provers"
    folder.mkdir(parents=True)
    (folder.parent / "lemma.py").write_text(
        "from verifier.kernel.question import Question\nclass Density(Question): pass\n"
    )
    (folder / "lemma.py").write_text(
        "from their_paper.lemma import Density\nfrom verifier.provers import proves\n"
        "@proves(Density)\ndef prover(question, job): yield {'by': 'theirs'}\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(provers, "PROVERS", {})
    question = import_module("their_paper.lemma").Density()  # we have one of that name too
    assert list(provers.attempts(question, provers.Job())) == [{"by": "theirs"}]


def turns(solved_in, hints=NO_HINTS, inequalities=(), rounds=None):
    """The turns that are taken, if each question is found to be 1 in the given round."""
    bounds, taken = Bounds(dict.fromkeys(solved_in, Answer(0, 1)), inequalities), []

    def turn(key, round):
        taken.append(f"{key}{round}")
        if round == solved_in[key]:
            bounds.learn(key, at_least(1))
        return True

    take_turns(solved_in, bounds, hints, turn, rounds)
    return " ".join(taken)


def test_a_hard_question_waits_for_an_easy_one():
    assert turns({"h": None, "e": 1}) == "h0 e0 h1 e1 h2 h3 h4 h5"
    assert turns({"h": None, "e": 1}, rounds=1) == "h0 e0"


def test_a_question_that_another_settles_gets_no_more_turns():
    assert turns({"h": None, "e": 1}, inequalities=[Inequality("e", "h")]) == "h0 e0 h1 e1"


def test_an_aid_gets_only_short_rounds_and_only_while_it_can_help():
    assert turns({"q": 4, "a": None}, Hints(aids={"a"})) == "q0 a0 q1 a1 q2 a2 q3 q4"
    assert turns({"q": 1, "a": None}, Hints(aids={"a"})) == "q0 a0 q1"


def test_a_threshold_that_is_decided_needs_no_turn():
    assert turns({"q": None}, Hints(below=2)) == ""


@pytest.mark.parametrize(
    "budget",
    [name for name, one in vars(Effort).items() if isinstance(one, Budget) and name != "focused"],
)
def test_budgets_only_grow_and_only_the_last_is_unlimited(budget):
    *limited, last = (getattr(Effort(round), budget) for round in range(ROUNDS))
    assert limited == sorted(limited)
    assert last is None or last >= limited[-1]
