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
        (lambda s, x: 0, {"votes": 3}, "--votes is not supported with score"),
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
