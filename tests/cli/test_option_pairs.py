"""Every pair of a command's options works, or is refused by name. None is ignored in silence."""

import re
from inspect import signature
from itertools import combinations, count
from pathlib import Path

import pytest

import verifier
from verifier import registry
from verifier.learners.asking import Findings
from verifier.learners.families import FAMILIES, REGULARIZED

ROWS = [[0, 0], [0, 1], [0, 2], [1, 2]]
LEAVE_ONE_OUT, IID = {"n": 2, "m": None}, {"n": None, "m": 1}

# For each option: its values, and the other options that it needs.
MODELS = {
    "n": ([2], LEAVE_ONE_OUT),
    "distinct": ([True], LEAVE_ONE_OUT),
    "m": ([1], IID),
    "average": ([True], IID),
    "epsilon": (["1/3"], IID),
    "randomized": ([True], {}),
    "agnostic": ([True], LEAVE_ONE_OUT),
    "undefined": (["1"], {}),
}
GIVEN_CLASS = MODELS | {
    "pairs": (["all", [{"target": 1, "distribution": ["1/3", "2/3"]}]], IID),
    "tasks": ([[{"target": 3, "points": [0, 1]}]], LEAVE_ONE_OUT),
    "tolerance": (["1/4"], IID | {"pairs": "all"}),
    "below": (["1/2"], {}),
}
SEARCH = GIVEN_CLASS | {
    "family": ([*(name for name in FAMILIES if name != "hard"), "all"], {}),
    "mistakes": ([0], {"family": "proper"}),
    "list": ([2], {"family": "any"}),
    "votes": ([3], {"family": "proper"}),
}
LEARNER = {"learner": lambda sample, point: 0, "regularizer": None}
SCORE = GIVEN_CLASS | {
    "regularizer": ([[3, 2, 1, 0]], {"learner": None}),
    "family": ([name for name in REGULARIZED if name != "hard"], {}),
    "lambda_": (["1/100"], {"family": "weighted_fixed"}),
    "learner": ([LEARNER["learner"]], LEARNER),
    "list": ([2], LEARNER),
    "votes": ([2], {}),
}
TERMS = MODELS | {
    "term": (["ds", "list_ds", "envelope", "erm", "local_soft", "any(m=1)"], {}),
    "list": ([3], {"term": "any"}),
    "votes": ([3], {"term": "proper"}),
    "define": ([{"size": verifier.invariant(lambda rows: len(rows))}], {"extra": "size"}),
}
ONE_CLASS = {"class_": ROWS, "points": None, "hypotheses": None}
SHAPES = {"class_": None, "points": 2, "hypotheses": 2}
HUNT = TERMS | {
    "points": ([2], SHAPES),
    "hypotheses": ([2], SHAPES),
    "labels": ([2], SHAPES),
    "class_": ([ROWS], ONE_CLASS),
    "undefined": (["1"], ONE_CLASS),
    "where": (["ds <= 1"], {}),
    "proofs": ([True], {}),
}
FIND = TERMS | {
    "labels": ([2], {}),
    "hypotheses": ([2], {}),
    "symmetry": (["cyclic"], {}),
    "effort": ([2], {}),
}
# The options of each command, and what it is given besides. See `arguments` for `term`.
COMMANDS = {
    "search": (SEARCH, {"class_": ROWS, "family": "hard"}),
    "score": (SCORE, {"class_": ROWS, "regularizer": [0, 1, 2, 3]}),
    "table": (TERMS, {"class_": [*ROWS, [1, 1]], "term": "hard"}),
    "hunt": (HUNT, {"points": 2, "hypotheses": 2, "term": "hard"}),
    "find": (FIND, {"points": 2, "hypotheses": 2, "term": "hard"}),
}
NOT_BUILT = {("score", "votes")}  # refused even by itself
IMPLIED = {("n", "tasks"), ("distinct", "tasks")}  # the tasks only have to agree with these
# These say how to do the work, so they must leave the answer as it is.
MEANS = ("method", "export", "out", "proofs", "effort")
# These are the same for every command: they read the input, save the result, or place the work.
AROUND = {"claim", "params", "claims", "header", "sets", "cert"}
AROUND |= {"timeout", "jobs", "scheduler", "supervised"}


def choices(command):
    """Each option with each of its values, and what it needs."""
    claim, (known, _) = registry.get(command), COMMANDS[command]
    methods = [method for method in claim.methods if method != "auto"]
    known = known | {"method": (methods, {}), "export": ([True], {}), "out": ([True], {})}
    names = [p.name for p in claim.params if not p.required] + ["term"] * ("term" in known)
    names += [name for name in signature(verifier.verify).parameters if name not in AROUND]
    assert not set(names) - set(known), "a new option needs a value in this file"
    return [(name, value, known[name][1]) for name in names for value in known[name][0]]


def arguments(command, options):
    """A `term` and an `extra` one go into the command's own list of terms, or its condition."""
    given = {name: value for name, value in options.items() if value is not None}
    terms = [given.pop(name) for name in ("term", "extra") if name in given]
    if "list_ds" in terms and "hypotheses" in given:  # on fewer, its k makes no difference
        given["hypotheses"] += 1
    if command == "table":
        given["compute"] = terms
    elif command == "hunt":
        given["conjecture"] = " + ".join(terms) + (" < 1" if "list_ds" in terms else " < 9")
    elif command == "find":
        given["condition"] = " + ".join(terms) + (" >= 1" if "list_ds" in terms else " >= 0")
    elif "m" in given:
        given.setdefault("pairs", "uniform")
    return given


class Runs:
    """Each question is asked once, and its certificate is checked."""

    def __init__(self, command, folder, certified):
        self.command, self.folder, self.certified = command, folder, certified
        self.known, self.numbers = {}, count()

    def __call__(self, options):
        given = arguments(self.command, options)
        key = repr(sorted(given.items()))
        if key not in self.known:
            try:
                self.known[key] = self.result(given)
            except verifier.BadInput as refusal:  # which is exit code 2
                self.known[key] = str(refusal)
        return self.known[key]

    def result(self, given):
        for name in {"export", "out"} & set(given):
            given[name] = self.folder / str(next(self.numbers))
        result = verifier.verify(self.command, jobs=1, **given)
        is_unbounded = self.command == "find" and not {"labels", "hypotheses"} & set(given)
        assert result.verdict != "undecided" or is_unbounded, given
        if "out" in given:
            assert Path(given["out"], f"{self.command}.json").exists(), given
        if "export" in given:
            assert "xported" in str(result), given
        return self.certified(result, define=given.get("define"), jobs=1)


def said(result):
    """All that a result says, except its list of the options."""
    run = result.run
    families = [
        (name, getattr(shown.questions.get(name), "family", None))
        for shown in run.shown(Findings)
        for name in shown.found
    ]
    return result.values, run.statements, run.notes, run.qualifications, run.tolerance, families


def faults(runs, options, names, needs):
    """What is wrong with the outcome of these options, of which `names` are being tried."""
    outcome, is_search = runs(options), runs.command == "search"
    if isinstance(outcome, str):
        needed = [name for name in ("pairs", "learner") if needs.get(name)]
        words = [name.rstrip("_") for name in (*names, *needed)]
        words += [options[name] for name in names if name in ("term", "family")]
        words = [word.partition("(")[0] for word in words]
        if not re.search(rf"\b({'|'.join(words)})\b", outcome):
            yield f"the refusal names neither: {outcome}"
        return
    for name in () if names in IMPLIED else set(names) - {"term"}:
        without = runs(options | {name: "hard" if name == "family" and is_search else None})
        if name in MEANS:
            is_exact = "below" not in options and runs.command != "find"  # else any witness will do
            is_same = not isinstance(without, str) and without.verdict == outcome.verdict
            if not is_same or (is_exact and without.values != outcome.values):
                yield f"{name} changes the answer"
        elif not isinstance(without, str) and said(without) == said(outcome):
            yield f"{name} is ignored"


@pytest.mark.parametrize("command", COMMANDS)
def test_each_pair_works_or_is_refused_by_name(command, tmp_path, certified):
    runs, base = Runs(command, tmp_path, certified), LEAVE_ONE_OUT | COMMANDS[command][1]
    found = []
    for name, value, needs in choices(command):
        alone = runs(base | needs | {name: value})
        if isinstance(alone, str) != ((command, name) in NOT_BUILT):
            found.append(f"{name} alone: {alone}")
    for (a, x, for_a), (b, y, for_b) in combinations(choices(command), 2):
        for needs in (for_a | for_b, for_b | for_a) if a != b else ():
            options = base | needs | {a: x, b: y}
            for fault in faults(runs, options, (a, b), needs):
                found.append(f"{a}={x}, {b}={y}: {fault}")
    assert not found, "\n".join(dict.fromkeys(found))


SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
SQUARE_FILES = {  # by `header` and `sets`
    (True, False): "0,1\n0,0\n0,1\n1,0\n1,1\n",
    (False, True): "{}\n1\n0\n0 1\n",
    (True, True): "0 1\n{}\n1\n0\n0 1\n",
}
SURROUNDING = {"timeout": 600, "jobs": 2, "cert": True, "header": True, "sets": True}


def answer(command, options, around, folder):
    """The verdict and the values, or the refusal. A class is the square, in the form asked for."""
    folder.mkdir()
    given = {"jobs": 1} | arguments(command, options) | {name: SURROUNDING[name] for name in around}
    given |= {name: folder / name for name in ("export", "out", "cert") if name in given}
    if "class_" in given:
        given["class_"] = SQUARE
        if text := SQUARE_FILES.get(("header" in given, "sets" in given)):
            given["class_"] = folder / "square.txt"
            given["class_"].write_text(text)
    try:
        result = verifier.verify(command, **given)
    except verifier.BadInput as refusal:
        return str(refusal)
    if "cert" in given:
        assert verifier.check(given["cert"], define=given.get("define")).values == result.values
    return result.verdict, result.values


@pytest.mark.parametrize("command", ["search", "table", "hunt", "find"])
def test_the_options_around_a_question_leave_its_answer(command, tmp_path):
    base, folders = LEAVE_ONE_OUT | COMMANDS[command][1], (tmp_path / str(i) for i in count())
    cases = [(base | needs | {name: value}, 1) for name, value, needs in choices(command)]
    for options, together in [*cases, (base, 2)]:
        plain = answer(command, options, (), next(folders))
        for around in combinations(SURROUNDING, together):
            found = answer(command, options, around, next(folders))
            if "sets" in around and not options.get("class_"):
                assert "--sets" in found, options
            else:
                assert found == plain, (options, around)


@pytest.mark.parametrize(
    ("terms", "options", "unused"),
    [
        ("ds", {"n": 2, "distinct": True}, ["n", "distinct"]),
        ("ds", {"m": 0, "epsilon": 0}, ["m", "epsilon"]),
        ("any(n=1)", {"n": 2, "distinct": True}, ["n"]),
        ("any(n=1)", {"m": 1, "average": True, "randomized": True}, ["m", "average"]),
        ("any(n=1),hard", {"m": 1, "average": True}, []),
        ("list_ds(k=1)", {"list": 3}, ["list"]),
        ("list_ds(k=1)", {}, []),
        ("ds", {"define": {"size": len}}, ["define"]),
    ],
)
def test_an_option_that_no_term_takes_is_pointed_out(terms, options, unused):
    result = verifier.table(ROWS, terms, jobs=1, **options)
    assert re.findall(r"--(\w+) has no effect", str(result)) == unused


@pytest.mark.parametrize("mark", ["2", "?"])
def test_a_mark_that_no_cell_has_is_pointed_out(mark):
    table = verifier.table(ROWS, "ds", undefined=mark, jobs=1)
    hunt = verifier.hunt("ds < 9", class_=ROWS, undefined=mark, jobs=1)
    for result in table, hunt:
        assert ("No cell has the label" in str(result)) == (mark == "?")
