"""Section 3 and its appendices: a broken class or learner refutes the claim."""

from dataclasses import replace

import numpy as np
import pytest

from verifier import verify
from verifier.paper import chances, constructions
from verifier.paper.appendix_a import halfset, markers
from verifier.paper.appendix_b import pathology
from verifier.paper.constructions import DOLLAR, OWN, STAR, ZERO
from verifier.paper.section3 import envelope, finite_range, marker_learner, sublinear, tree


def altered(change):
    """Wrap a construction so that `change` edits its cells."""

    def wrap(make):
        def broken(*sizes, **named):
            made = make(*sizes, **named)
            cells = made.cells.copy()
            change(cells)
            return replace(made, cells=cells)

        return broken

    return wrap


def assign(index, label):
    return altered(lambda cells: cells.__setitem__(index, label))


def use(replacement):
    return lambda _: replacement


@altered
def one_coordinate(cells):
    """Keep only the targets with u_1 = u_2 = ..., so that one example tells all of u."""
    is_public = (cells == ZERO) | (cells == ZERO + 1)
    mixed = is_public[:, 0::2].any(axis=1) & is_public[:, 1::2].any(axis=1)
    cells[mixed] = cells[0]


@altered
def two_public_points(cells):
    cells[:, :2] = ZERO + np.array([[h & 1, (h >> 1) & 1] for h in range(len(cells))])


def two_defined_points(build):
    """The same fault in a partial class, whose gaps then move with its labels."""

    def broken(*given):
        table = two_public_points(build)(*given)
        table.gaps[:, :2] = False
        return table

    return broken


def shallowest(ranks):
    return lambda self, labels: np.where(labels >= OWN, self.top, -ranks(self, labels))


def deaf(_):
    """Private examples rank below the public ones."""
    return lambda self, labels: np.where(labels >= OWN, -1, self.depths)


def forgetful(from_public):
    return lambda self, x, y: np.where(np.arange(len(self.places)) == x, y, ZERO)


def most_observed(counts):
    return [counts.index(max(counts))]


def unfitting(learner):
    def broken(rows, small, large, sample):
        outputs = learner(rows, small, large, sample)
        return (
            [0] if outputs[0] in small.hypotheses and all(y < OWN for _, y in sample) else outputs
        )

    return broken


def papers_join(components):
    return constructions.join(components, background=True)


def constant(learner):
    """The paper's learner, which predicts a lone vertex on the other graphs too."""

    def broken(table, seen):
        heads = seen - {DOLLAR}
        return np.full(len(table.points), *heads) if len(heads) == 1 else learner(table, seen)

    return broken


def never_keeps(rule):
    return lambda cells, h, r, *rest: rule(cells, h, 10**6, *rest)


def halved_mass(scarce):
    return lambda n, mass, *rest: scarce(n, mass / 2, *rest)


def often_contrary(learner):
    """Any sample that starts with the point 1 is an exception."""
    return lambda hypotheses, sample: learner(
        hypotheses, sample[:1] if sample[0][0] == 1 else sample
    )


UNPOISONED = constructions, "poisoned_block", assign((-1, -1), STAR)
ALL_STAR_CANTOR = constructions, "poisoned_block", assign(0, STAR)
MOST_OBSERVED = marker_learner, "least_observed", use(most_observed)
ANY_PATTERN = lambda f: lambda b: [*f(b), [False] * len(b)]  # noqa: E731
SIZES = {
    "lemma3-tree-learner": {"depth": 2},
    "thm3-no-envelope": {"m": 1},
    "thm3-poisoned": {"hidden": 3, "draws": 5},
    "thm3-error-scale": {"hidden": 3},
    "thm3-marker-learner": {"hidden": 1},
    "lemmaB-learnable": {"hidden": 1},
    "thm4-finite-range": {"n": 1},
    "thm3-sublinear": {"m": 4},
    "lemmaA-marker": {"m": 12},
    "propB-pathology": {"m": 3},
}
BROKEN = [
    ("lemma3-tree-learner", tree.TreeLearner, "ranks", shallowest, "prefix grid"),
    ("lemma3-tree-learner", tree.TreeLearner, "ranks", deaf, "prefix grid"),
    ("lemma3-tree-learner", tree.TreeLearner, "from_public", forgetful, "prefix grid"),
    ("lemma3-tree-learner", constructions, "build", assign((0, 5), OWN + 1), "reveal"),
    ("lemma3-tree-learner", constructions, "build", assign((-1, 1), ZERO), "prefix"),
    ("lemma3-dichotomy", envelope, "children", lambda f: lambda v, d: f(v, d)[1:], "dichotomy"),
    ("lemma3-dichotomy", envelope, "patterns", lambda f: lambda d: f(d)[1:], "pseudocube"),
    ("thm3-no-envelope", constructions, "build", one_coordinate, "targets lower-bound"),
    ("thm3-no-envelope", envelope, "mistakes_on_block", ANY_PATTERN, "lower-bound"),
    ("thm3-finite-range", finite_range, "join_with_dollars", use(papers_join), "finite-range"),
    ("thm3-finite-range", finite_range, "join_with_dollars", assign((-1, 0), ZERO), "background"),
    ("thm3-finite-range", tree.TreeLearner, "from_public", forgetful, "prefix"),
    ("thm3-finite-range", envelope, "mistakes_on_block", ANY_PATTERN, "lower-bound"),
    ("thm4-finite-range", finite_range, "join_with_dollars", use(papers_join), "finite-range"),
    ("thm4-finite-range", finite_range, "edge_learner", constant, "one-vertex"),
    ("thm4-finite-range", constructions, "tripartite", assign((0, 0), OWN + 2), "two reveal"),
    ("cor3-disambiguation", constructions, "build", two_defined_points, "vc"),
    ("cor3-disambiguation", constructions, "build", one_coordinate, "targets reaches-d"),
    ("thm3-marker-learner", *MOST_OBSERVED, "large"),
    ("thm3-marker-learner", marker_learner, "marker_learner", unfitting, "small"),
    ("thm3-marker-learner", constructions, "poisoned_block", assign((-1, 0), OWN), "reveal"),
    ("thm3-marker-learner", constructions, "join", assign((-1, 0), STAR), "outside"),
    ("lemmaB-learnable", *MOST_OBSERVED, "large"),
    ("lemmaB-learnable", marker_learner, "marker_learner", unfitting, "small"),
    ("thm3-poisoned", *UNPOISONED, "fallbacks tabulated"),
    ("thm3-poisoned", *ALL_STAR_CANTOR, "halves tabulated"),
    ("thm3-poisoned", *MOST_OBSERVED, "large"),
    ("thm3-poisoned", constructions, "poisoned_block", assign((slice(-2, None), 0), OWN), "gap"),
    ("thm3-poisoned", chances, "scarce", halved_mass, "markers-seen"),
    ("thm3-error-scale", *UNPOISONED, "fallbacks tabulated"),
    ("thm3-error-scale", *ALL_STAR_CANTOR, "halves tabulated"),
    ("thm3-error-scale", chances, "scarce", halved_mass, "markers-seen"),
    ("thm3-sublinear", sublinear, "train_then_validate", use(lambda _, h, *rest: h), "mistakes"),
    ("thm3-sublinear", sublinear, "train_then_validate", never_keeps, "validation"),
    ("thm3-sample-complexity", sublinear, "train_then_validate", never_keeps, "small-validation"),
    (
        "thm3-sample-complexity",
        sublinear,
        "train_then_validate",
        use(lambda *_: 0),
        "two-point-mistakes",
    ),
    ("thm3-sample-complexity", sublinear, "first_consistent", use(lambda *_: 0), "base-learner"),
    ("lemmaA-marker", markers, "least_observed", use(most_observed), "pigeonhole"),
    ("lemmaA-marker", markers, "least_observed", use(lambda _: [0]), "pigeonhole"),
    ("lemmaA-marker", chances, "heavy_marker", lambda f: lambda *x: f(*x) / 100, "grid"),
    ("lemmaA-halfset", halfset, "draws", use(lambda hidden, m: [hidden]), "lower-bound"),
    ("lemmaA-halfset", halfset, "draws", use(lambda hidden, m: [hidden[:m]]), "posterior"),
    ("lemmaA-halfset", halfset, "outputs", lambda f: lambda c, _: f(c, c), "overlap lower-bound"),
    ("propB-pathology", pathology, "pathological", use(lambda hs, _: hs[0]), "B.2-exception"),
    ("propB-pathology", pathology, "pathological", often_contrary, "B.2-otherwise B.3-otherwise"),
    (
        "propB-pathology",
        pathology,
        "three_hypotheses",
        lambda f: lambda m: [f(m)[0], f(m)[2], f(m)[2]],
        "B.3-lower-bound",
    ),
]


@pytest.mark.parametrize(("claim", "home", "name", "breaking", "ids"), BROKEN)
def test_a_broken_proof_is_refuted(claim, home, name, breaking, ids, monkeypatch):
    monkeypatch.setattr(home, name, breaking(getattr(home, name)))
    result = verify(claim, jobs=1, **SIZES.get(claim, {}))
    assert result.verdict == "refuted"
    assert set(ids.split()) <= {s.id for s in result.run.statements if s.truth is False}


@pytest.mark.parametrize(
    ("claim", "params", "home", "name", "breaking"),
    [
        ("thm3-no-envelope", {"m": 50}, constructions, "build", one_coordinate),
        ("thm3-poisoned", SIZES["thm3-poisoned"], *ALL_STAR_CANTOR),
        ("thm3-error-scale", SIZES["thm3-error-scale"], *UNPOISONED),
        ("lemmaA-halfset", {"k": 50}, halfset, "draws", use(lambda hidden, m: [hidden])),
    ],
)
def test_nothing_is_argued_from_false_premises(claim, params, home, name, breaking, monkeypatch):
    monkeypatch.setattr(home, name, breaking(getattr(home, name)))
    result = verify(claim, jobs=1, **params)
    assert result.verdict == "refuted"
    assert [s.truth for s in result.run.statements if s.id == "lower-bound"] == [None]


@pytest.mark.parametrize(
    ("claim", "params"),
    [
        ("lemma3-tree-learner", {}),
        ("thm3-no-envelope", {}),
        ("thm3-no-envelope", {"d": 12, "m": 200}),
        ("thm3-finite-range", {}),
        ("cor3-disambiguation", {}),
        ("thm3-marker-learner", {}),
        ("thm3-poisoned", {}),
        ("thm3-sublinear", {}),
        ("thm3-sample-complexity", {}),
        ("thm3-error-scale", {}),
        ("thm4-finite-range", {}),
        ("lemmaB-learnable", {}),
    ],
)
def test_no_verdict_without_the_class(claim, params, monkeypatch):
    def missing(*_, **__):
        raise NotImplementedError

    for builder in ("build", "tree", "poisoned_block", "tripartite"):
        monkeypatch.setattr(constructions, builder, missing)
    with pytest.raises(NotImplementedError):
        verify(claim, jobs=1, **params)
