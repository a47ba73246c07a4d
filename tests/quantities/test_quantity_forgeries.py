"""Evidence that is empty, partial or made for another class proves nothing false."""

from contextlib import suppress
from functools import partial
from itertools import product
from random import Random

import numpy as np
import pytest
from oracle import quantities as oracle

from verifier import Invalid, provers
from verifier.kernel.question import at_least
from verifier.provers.kernel import sat
from verifier.provers.quantities import compression as compression_prover
from verifier.quantities.compression import Compression, OrderCompression, UnlabeledCompression
from verifier.quantities.list_ds import ListDimension
from verifier.quantities.no_clash import NoClashTeaching
from verifier.quantities.one_inclusion import Degeneracy, Density
from verifier.quantities.stars import HollowStarNumber, StarNumber
from verifier.quantities.teaching import BestTeaching, RecursiveTeaching, WorstTeaching

SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
CORNER = SQUARE[:3]
PAIRS = partial(ListDimension, neighbours=1)
TRIPLES = partial(ListDimension, neighbours=2)
ALL = [0, 1, 2, 3]
IDENTITY = [[[], [], [0, 0]], [[0], [1], [1, 0]], [[1], [1], [0, 1]]]

FORGED = [
    (WorstTeaching, "sets", {"sets": []}, "expected 4 entries"),
    (WorstTeaching, "sets", {"sets": [[0, 1]] * 3 + [[0]]}, "does not teach"),
    (WorstTeaching, "sets", {"sets": [[0, 1, 1]] * 4}, "repeated"),
    (WorstTeaching, "search", {"hard": [], "size": 2}, "no hypothesis"),
    (WorstTeaching, "search", {"hard": [0], "size": 2}, "is taught"),
    (WorstTeaching, "refutation", {"hard": [0], "size": 2, "proof": b""}, ""),
    (WorstTeaching, "apart", {"target": 0, "rivals": [0, 1, 2]}, "agrees with the target"),
    (WorstTeaching, "apart", {"target": 0, "rivals": [1, 2, 3]}, "from two of them"),
    (WorstTeaching, "apart", {"target": 0, "rivals": [1, 1]}, "repeated"),
    (WorstTeaching, "apart", {"target": 4, "rivals": [1]}, "above 3"),
    (BestTeaching, "set", {"target": 0, "points": []}, "does not teach"),
    (BestTeaching, "set", {"target": -1, "points": [0, 1]}, "below 0"),
    (BestTeaching, "search", {"hard": [0, 1, 2], "size": 1}, "left out"),
    (RecursiveTeaching, "search", {"hard": [0, 1, 2], "size": 1}, "is taught"),
    (RecursiveTeaching, "search", {"hard": [0, 0], "size": 1}, "repeated"),
    (RecursiveTeaching, "order", {"order": [0], "sets": [[]]}, "shape"),
    (RecursiveTeaching, "order", {"order": ALL, "sets": [[0], [0], [1], []]}, "later"),
    (RecursiveTeaching, "order", {"order": [0] * 4, "sets": [[]] * 4}, "repeated"),
    (StarNumber, "sample", {"points": [], "labels": []}, "empty"),
    (StarNumber, "sample", {"points": [0, 0], "labels": [0, 0]}, "repeated"),
    (StarNumber, "search", {"size": 2}, "larger witness"),
    (StarNumber, "search", {"size": 0}, "below 1"),
    (HollowStarNumber, "sample", {"points": [0, 1], "labels": [1, 1]}, "is realizable"),
    (HollowStarNumber, "sample", {"points": [0], "labels": [2]}, "lacks"),
    (PAIRS, "words", {"points": [0], "rows": []}, "missing"),
    (PAIRS, "words", {"points": [0], "rows": [0, 1]}, "repeated"),
    (PAIRS, "words", {"points": [0, 1], "rows": [0, 1, 2]}, "lacks"),
    (PAIRS, "words", {"points": [0, 0], "rows": [0, 2]}, "an entry is repeated"),
    (TRIPLES, "words", {"points": [0, 1], "rows": ALL}, "lacks"),
    (PAIRS, "counting", {"size": 2}, "enough"),
    (PAIRS, "search", {"size": 2}, "larger witness"),
    (Density, "part", {"members": []}, "empty"),
    (Density, "part", {"members": [0, 1, 1]}, "repeated"),
    (Density, "shares", {"whole": 1, "shares": [], "heads": []}, "shape"),
    (Density, "shares", {"whole": 0, "shares": [0] * 8, "heads": [0, 1, 0, 2]}, "below 1"),
    (Density, "shares", {"whole": 1, "shares": [1] * 8, "heads": [0, 1, 0, 2]}, "too much"),
    (Density, "shares", {"whole": 2, "shares": [1] * 8, "heads": [0, 0, 0, 0]}, "not on"),
    (Density, "shares", {"whole": 2, "shares": [1] * 8, "heads": [0, 1, 0, 2]}, "worse"),
    (Degeneracy, "part", {"members": []}, "empty"),
    (Degeneracy, "order", {"order": [0, 1, 2]}, "shape"),
    (Degeneracy, "order", {"order": [0] * 4}, "repeated"),
    (NoClashTeaching, "sets", {"sets": []}, "expected 4 entries"),
    (NoClashTeaching, "sets", {"sets": [[0]] * 4}, "clash"),
    (NoClashTeaching, "scores", {}, "enough"),
    (NoClashTeaching, "undominated", {"size": 1, "pairs": [[0, 1]], "proof": b""}, ""),
    (NoClashTeaching, "tellers", {"pairs": [[0, 1]], "proof": b""}, ""),
    (NoClashTeaching, "tellers", {"pairs": [[1, 1]], "proof": b""}, "itself"),
    (NoClashTeaching, "counting", {"size": 1}, "enough"),
    (NoClashTeaching, "widening", {"size": 1, "width": 2}, "enough"),
    (NoClashTeaching, "widening", {"size": 1, "width": 0}, ""),
    (NoClashTeaching, "splits", {"hypotheses": []}, "left open"),
    (NoClashTeaching, "splits", {"hypotheses": [0, 1, 2, 3] * 9}, "left open"),
    (NoClashTeaching, "splits", {"hypotheses": [4]}, "outside"),
    (NoClashTeaching, "refutation", {"size": 1, "pairs": [[0, 0]], "proof": b""}, "itself"),
    (NoClashTeaching, "refutation", {"size": 1, "pairs": [[0, 1]], "proof": b""}, ""),
    (Compression, "decoder", {"entries": [[[], [], [0, 2]]]}, "lacks"),
    (Compression, "decoder", {"entries": []}, "no compression"),
    (Compression, "decoder", {"entries": IDENTITY}, "no compression"),
    (Compression, "decoder", {"entries": [[[], [], word] for word in SQUARE]}, "twice"),
    (Compression, "decoder", {"entries": [[[1, 0], [0, 0], [0, 0]]]}, "rising"),
    (Compression, "counting", {"size": 1, "points": [0, 1]}, "enough"),
    (Compression, "counting", {"size": 0, "points": [0, 0]}, "repeated"),
    (Compression, "counting", {"size": 0, "points": []}, "no point"),
    (Compression, "refutation", {"size": 0, "samples": [[4, 0]], "proof": b""}, "range"),
    (Compression, "refutation", {"size": 0, "samples": [], "proof": b""}, ""),
    (UnlabeledCompression, "decoder", {"entries": IDENTITY}, "sees no labels"),
    (UnlabeledCompression, "decoder", {"entries": [[[0, 0], None, [0, 0]]]}, "rising"),
    (UnlabeledCompression, "counting", {"size": 2, "points": [0, 1]}, "enough"),
    (OrderCompression, "order", {"order": []}, "shape"),
    (OrderCompression, "order", {"order": [0] * 4}, "repeated"),
    (OrderCompression, "refutation", {"size": 2, "samples": [[0, 3]], "proof": b""}, "small"),
    (OrderCompression, "stuck", {"hard": [], "size": 2, "proof": b""}, "no hypothesis"),
]


@pytest.mark.parametrize(("question", "rule", "fields", "reason"), FORGED)
def test_a_forgery_on_the_square_is_rejected(question, rule, fields, reason, both_ways):
    with pytest.raises(Invalid, match=reason or None):
        question(np.array(SQUARE)).check({"by": rule, **fields})


def test_a_hollow_star_is_no_star_and_a_sample_needs_its_rays():
    corner = np.array(CORNER)
    with pytest.raises(Invalid, match="not realizable"):
        StarNumber(corner).by_sample([0, 1], [1, 1])
    with pytest.raises(Invalid, match="no ray"):
        StarNumber(corner).by_sample([0, 1], [0, 1])
    with pytest.raises(Invalid, match="larger witness"):
        HollowStarNumber(corner).by_search(1)


def test_a_finished_search_vouches_only_for_what_it_searched():
    question = RecursiveTeaching(np.array(SQUARE))
    assert question.by_search(ALL, 1).lower == 2
    for hard, size in [(ALL, 2), (ALL[:3], 1)]:
        with pytest.raises(Invalid):
            question.by_search(hard, size)
    stars = StarNumber(np.array(SQUARE))
    for _ in range(2):
        with pytest.raises(Invalid):
            stars.by_search(1)


QUESTIONS = [
    (WorstTeaching, oracle.td),
    (BestTeaching, oracle.td_min),
    (RecursiveTeaching, oracle.rtd),
    (StarNumber, oracle.star),
    (HollowStarNumber, oracle.hollow_star),
    (PAIRS, partial(oracle.list_ds, k=1)),
    (Density, oracle.density),
    (Degeneracy, oracle.degeneracy),
    (NoClashTeaching, oracle.nctd),
    (Compression, oracle.compression),
    (UnlabeledCompression, oracle.unlabeled_compression),
    (OrderCompression, oracle.order_compression),
]


def evidence_for(question):
    job = provers.Job("sat", at_least(0))
    for evidence in provers.attempts(question, job):
        yield evidence
        job.answer &= question.check(evidence)
        if job.answer.exact:
            return


@pytest.mark.parametrize(("question", "truth"), QUESTIONS)
def test_evidence_for_another_class_proves_nothing_false(question, truth, monkeypatch):
    monkeypatch.setattr(compression_prover, "_FEW", 1)
    words = list(product((0, 1), repeat=3))
    classes = [Random(seed).sample(words, 5) for seed in range(8)]
    classes += [[*words[:3], (1, 0, 0)], words[:4], words[:6], words[:1], [words[0], words[7]]]
    values = [truth(rows) for rows in classes]
    assert len(set(values)) > 1
    for rows in classes:
        for evidence in evidence_for(question(np.array(rows))):
            for other, value in zip(classes, values, strict=True):
                with suppress(Invalid):
                    proved = question(np.array(other)).check(evidence)
                    assert False not in (proved.at_least(value), proved.at_most(value))


@pytest.mark.parametrize(("question", "truth"), QUESTIONS[:6] + QUESTIONS[8:])
def test_each_formula_changes_sides_at_the_value(question, truth):
    for seed in range(6):
        rows = Random(seed).sample(list(product((0, 1), repeat=3)), 5)
        asked, value = question(np.array(rows)), truth(rows)
        for size in range(1, 4):
            if isinstance(asked, WorstTeaching | BestTeaching | RecursiveTeaching):
                cnf, expected = asked.formula(asked.everyone, size), oracle.td_min(rows) <= size
            elif isinstance(asked, StarNumber | HollowStarNumber | ListDimension):
                cnf, expected = asked.formula(size), value >= size
            elif isinstance(asked, NoClashTeaching):
                pairs = np.column_stack(np.triu_indices(5, 1))
                allowed = asked.undominated if seed % 2 else None
                cnf, expected = asked.formula(size, pairs, allowed), value <= size
            else:
                shortest = size + 1 if isinstance(asked, OrderCompression) else 0
                samples = [(h, m) for h in range(5) for m in range(8) if m.bit_count() >= shortest]
                cnf, expected = asked.formula(size, np.reshape(samples, (-1, 2))), value <= size
            assert (sat.solve(cnf, provers.Job()).model is not None) == expected
