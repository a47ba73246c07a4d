"""Faults that a looser step would let through."""

from dataclasses import replace

import numpy as np
import pytest

from verifier import verify
from verifier.paper import constructions
from verifier.paper.appendix_a import weighted
from verifier.paper.section5 import fallback, selection


def truths(claim, **params):
    return {s.id: s.truth for s in verify(claim, jobs=1, **params).run.statements}


def constant_edges(graph):
    return replace(graph, cells=np.repeat(graph.cells[:, :1], graph.cells.shape[1], axis=1))


def one_point_each(graph):
    return replace(graph, pairs=tuple((row, columns[:1]) for row, columns in graph.pairs))


@pytest.mark.parametrize(
    ("breaking", "id"), [(constant_edges, "orientations"), (one_point_each, "version-space")]
)
def test_the_finite_range_union_must_keep_the_hard_pairs(breaking, id, monkeypatch):
    tripartite = constructions.tripartite
    monkeypatch.setattr(constructions, "tripartite", lambda n: breaking(tripartite(n)))
    found = truths("thm4-finite-range", n=1)
    assert (found[id], found["lower-bound"]) == (False, None)


def test_the_blockers_claim_selection_only_in_the_block_where_it_is_run():
    statements = verify("ex5-blockers", n=4, jobs=1).run.statements
    on_samples = [s.words for s in statements if "sample " in s.words and s.basis == "checked"]
    assert [words.split(",")[0] for words in on_samples] == ["in block 3"]


def test_the_headline_says_when_a_union_is_not_closed():
    run = verify("lemma2-range", class_="hexagon+hexagon+hexagon", jobs=1).run
    assert any("is not in it" in words for words in run.qualifications)


def test_too_small_a_disagreement_dimension_is_refuted(monkeypatch):
    vc = selection.Disagreements.vc
    monkeypatch.setattr(selection.Disagreements, "vc", lambda *given: min(vc(*given), 1))
    assert truths("thm5-disagreement", class_="cube:points=2", grid=0)["error-sets"] is False


def test_too_small_a_dimension_of_the_sublevel_is_refuted(monkeypatch):
    graph = fallback._graph
    monkeypatch.setattr(fallback, "_graph", lambda rows: min(graph(rows), 1))
    square = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1]]  # the first point tells nothing
    found = truths("thm5-localization", class_=square, grid=0)
    assert (found["error-sets"], found["error-dimension"]) == (True, False)


def test_a_learner_that_may_output_anything_errs_on_too_rich_a_family(monkeypatch):
    ranks = weighted.objective_ranks
    monkeypatch.setattr(weighted, "objective_ranks", lambda *given: 0 * ranks(*given))
    found = truths("thmA-learning", m=8)
    assert (found["error-sets"], found["error-dimension"]) == (True, False)
