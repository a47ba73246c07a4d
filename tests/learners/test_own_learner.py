"""`score --learner`: a user's function, scored by its predictions."""

import json
import random
import sys
from fractions import Fraction
from itertools import product

import pytest
from agreement.learners import pair_of, rows_of, sides
from agreement.models import question
from oracle import learners as by_words
from oracle import models as oracle
from oracle.search import iid

import verifier
from verifier import BadInput, Invalid

ROWS = [(0, 0), (0, 1), (1, 1)]


def arbitrary(seed, labels, length=None):
    """A learner that depends on everything, the order of the sample included."""

    def learn(sample, point):
        rng = random.Random(f"{seed} {sample} {point}")
        return rng.choices(labels, k=rng.randint(0, length)) if length else rng.choice(labels)

    return learn


@pytest.mark.parametrize("main", ["tasks", "undefined", "agnostic", "list", "erm"])
def test_the_error_is_that_of_the_oracle_in_each_model(main):
    for seed in range(50):
        rows, tasks, _, given = question(random.Random(seed), main)
        given = {k: v for k, v in given.items() if k not in ("randomized", "votes", "mistakes")}
        table = [["*" if y is None else y for y in row] for row in rows]
        learn = arbitrary(
            seed, sorted({y for row in table for y in row}, key=str), given.get("list")
        )

        def chances(sample, x, learn=learn, is_list="list" in given):
            return dict.fromkeys(learn(sample, x) if is_list else [learn(sample, x)], 1)

        result = verifier.score(table, learner=learn, **given)
        assert result.values["error"] == max(oracle.costs(tasks, chances)) and str(result)


@pytest.mark.parametrize("epsilon", [None, Fraction(1, 3)])
def test_the_order_of_a_sample_counts_on_given_pairs_and_on_all(epsilon):
    for seed in range(12):
        rng = random.Random(seed)
        rows, m = rows_of(rng, 4, rng.randint(1, 3)), rng.randint(0, 3)
        width, learn = len(rows[0]), arbitrary(seed, sorted({y for row in rows for y in row}))

        def worst(pairs, rows=rows, m=m, width=width, learn=learn):
            def cost(task):
                words = {
                    s: [learn(s, x) for x in range(width)] for s in by_words.samples_of([task])
                }
                return sum(by_words.cost(task, s, word, epsilon) for s, word in words.items())

            return max(map(cost, iid(rows, pairs, m, False)))

        pairs, given = [pair_of(rng, rows) for _ in range(4)], {"m": m, "epsilon": epsilon}
        error = verifier.score(rows, learner=learn, pairs=pairs, **given).values["error"]
        assert error == worst(pairs)
        result = verifier.score(rows, learner=learn, pairs="all", **given)
        lower, upper = sides(result.values["error"])
        target, masses, _ = result.learners["any"].checked.worst
        assert worst([(target, [Fraction(n, sum(masses)) for n in masses])]) == lower
        assert result.verdict == "solved" and error <= upper
        for points in product(range(width), repeat=m):
            sample = tuple((x, rows[0][x]) for x in points)
            assert result.learners["any"].predict(sample, 0) == str(learn(sample, 0))


def test_checking_runs_no_code_and_believes_no_value(tmp_path):
    program, path = tmp_path / "mine.py", tmp_path / "c.json"
    program.write_text("def zero(sample, point):\n    return 0\n")
    verifier.score(ROWS, learner=f"{program}:zero", n=2, distinct=True, cert=path)
    program.unlink()
    assert verifier.check(path).values == {"error": 2}
    assert "mine" not in path.read_text()
    stored = json.loads(path.read_text())
    for forged in [[1], [1], [0], [1]], [[0]] * 3, [[0, 1]] * 4, [[2]] * 4:
        stored["inputs"]["learner"]["predictions"] = forged
        path.write_text(json.dumps(stored))
        with pytest.raises(Invalid):
            verifier.check(path)


def test_a_function_gets_indices_and_the_labels_that_the_rows_hold():
    calls = []
    rows = [("a", 2.5), ("b", 2.5)]
    verifier.score(rows, learner=lambda *call: calls.append(call) or "a", tasks=[(1, [1, 0])])
    assert sorted(calls) == [(((0, "b"),), 1), (((1, 2.5),), 0)]


@pytest.mark.parametrize(
    ("learn", "given", "message"),
    [
        (lambda s, x: 1 / 0, {}, r"on the sample \(\(0, 0\),\) at 1: it raised ZeroDivisionError"),
        (lambda s, x: sys.exit(0), {}, "SystemExit"),
        (lambda s: 0, {}, "TypeError"),
        (lambda s, x: None, {}, "it returned None, which is no label of the class: 0, 1"),
        (lambda s, x: 7, {}, "it returned 7, which is no label"),
        (lambda s, x: 10**300000, {}, "no label"),
        (lambda s, x: object(), {}, "no label"),
        (lambda s, x: [0, 1], {}, "needs --list"),
        (lambda s, x: [0, 1], {"list": 1}, "a list has at most 1"),
        (lambda s, x: 0, {"votes": 3, "list": 2}, "--list is not supported with --votes"),
        (lambda s, x: [0, 1], {"votes": 3}, "a list of 2, and 3 members vote"),
        (lambda s, x: 0, {"family": "hard"}, "--family is not supported with --learner"),
        (lambda s, x: 0, {"regularizer": [0, 1, 2]}, "--regularizer is not supported"),
        (lambda s, x: 0, {"lambda_": 1}, "--lambda is not supported"),
        ("nowhere", {}, "FILE.py:function"),
        (None, {}, "score needs regularizer"),
        (None, {"regularizer": [0, 1, 2], "family": "erm"}, "erm takes no regularizer"),
        (None, {"regularizer": [0, 1, 2], "list": 2}, "--list is not supported with hard"),
    ],
)
def test_a_bad_learner_gets_a_clear_error(learn, given, message):
    with pytest.raises(BadInput, match=message):
        verifier.score(ROWS, learner=learn, n=2, distinct=True, **given)


@pytest.mark.parametrize("votes", [1, 2, 3, 4])
def test_votes_are_counted_and_a_tie_is_a_mistake(votes, tmp_path):
    rows = [(0, 0, 2), (0, 1, 1), (1, 1, 0), (2, 1, 0)]
    for seed in range(8):

        def cast(sample, x, seed=seed):
            members = random.Random(f"{seed} {sample}").choices(rows, k=votes)
            return [member[x] for member in members]

        def errs(row, points, x, cast=cast):
            ballots = cast(tuple((p, row[p]) for p in points if p != x), x)
            return any(ballots.count(y) >= ballots.count(row[x]) for y in {0, 1, 2} - {row[x]})

        tasks = [(seed % 4, [0, 1, 2]), ((seed + 1) % 4, [0, 1, 2])]
        worst = max(sum(errs(rows[h], points, x) for x in points) for h, points in tasks)
        result = verifier.score(rows, learner=cast, tasks=tasks, votes=votes)
        result.save(tmp_path / "c.json")
        assert verifier.check(tmp_path / "c.json").values == {"error": worst}
        assert "whether or not members of the class cast those votes" in str(result)


def test_one_label_is_a_unanimous_vote_and_a_tie_is_replayed_as_none():
    assert verifier.score(ROWS, learner=lambda s, x: 0, n=2, votes=3).values == {"error": 2}
    tied = verifier.score(ROWS, learner=lambda s, x: [0, 1], n=2, votes=2)
    assert tied.learners["any"].predict([(0, 0)], 1) is None


@pytest.mark.parametrize("one", [1, "1", True, 1.0])
def test_a_label_from_text_equals_the_number_that_it_spells(one):
    def copy(sample, point):
        [(_, y)] = sample
        assert (y == one) != (y != one) and y in {"0", "1"}
        return int(y == one)

    assert verifier.score("cube:points=1", learner=copy, n=2).values == {"error": 0}


def test_a_zero_from_text_is_not_taken_for_true():
    with pytest.raises(BadInput, match="the label '0' is text"):
        verifier.score("cube:points=1", learner=lambda s, x: 1 if s[0][1] else 0, n=2)


def test_a_message_lists_only_the_labels_that_a_construction_uses():
    with pytest.raises(BadInput, match=r"no label of the class: 0, 1$"):
        verifier.score("cube:points=1", learner=lambda s, x: None, n=2)


def test_a_name_in_another_case_is_the_first_suggestion():
    class_ = {"table": [[0], [1]], "hypotheses": ["none", "NE"]}
    with pytest.raises(BadInput, match=r"Did you mean NE\?"):
        verifier.score(class_, family="erm", tasks=[("ne", [0])])
