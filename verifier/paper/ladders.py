"""The growing sizes at which nightly runs try each claim of the paper."""

from typing import Any

from verifier.claims import ladder

_ORDERS = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 27, 64, 125, *(2**k for k in range(8, 17))]
_EFFORTS = [1, 10, 100, 1_000, 10_000, 100_000]
_CLASSES = ["hexagon", "cantor:points=6", "tree:d=2,depth=2", "incidence:q=2", "cantor:points=10"]
_SMALL: dict[str, Any] = {"hypotheses": [3, 4, 4, 5], "points": [3, 3, 4, 3]}
_LARGER: dict[str, Any] = {"hypotheses": [3, 4, 4, 5, 5, 6, 6], "points": [3, 3, 4, 3, 4, 3, 4]}


def glued_blocks(count: int) -> str:
    return "+".join(["poisoned:n=1"] * count) + ",background=true"


LADDERS = (
    ladder("lemma2-range", class_=[*_CLASSES, "tree:d=2,depth=3", "incidence:q=3"]),
    ladder("lemma2-range", "gluing-poisoned", class_=[glued_blocks(n) for n in (2, 3, 6)]),
    ladder("lemma3-tree-learner", d=[2, 2, 2, 3], depth=[2, 3, 4, 3], m=[4, 8, 16, 32]),
    ladder("lemma3-dichotomy", d=[2, 2, 3, 2, 4], depth=[2, 4, 3, 6, 3]),
    ladder("thm3-no-envelope", d=[2, 2, 3, 4, 3, 6], m=[1, 2, 1, 1, 20, 200]),
    ladder("thm3-finite-range", d=[2, 3, 2, 4], m=[1, 1, 2, 1]),
    ladder("cor3-disambiguation", d=[2, 2, 3, 2], depth=[1, 2, 2, 3]),
    ladder("thm3-marker-learner", m=[10**4, 10**6, 10**12], markers=[2, 3, 2], hidden=[2, 1, 3]),
    ladder("thm3-poisoned", m=[1_290, 1_457, 10**4, 10**5, 10**7, 10**9]),
    ladder("thm3-sublinear", m=[5, 20, 60, 400, 2_000, 10_000], r=[3, 2, 3, 5, 10, 20]),
    ladder("thm3-sample-complexity", epsilon=["1/4", "1/20", "1/100"], delta=["1/2", "1/3", "1/5"]),
    ladder("thm3-error-scale", a=[8, 64, 250, 1_000, 5_000], m=[500, 2_000, 10**5, 10**6, 10**9]),
    ladder("thm4-finite-range", n=[1, 2]),
    ladder("lemma4-mixing", q=_ORDERS),
    ladder("lemma4-mixing", "min-edges-8", q=8, effort=_EFFORTS),
    ladder("lemma4-mixing", "min-edges-9", q=9, effort=_EFFORTS),
    ladder("lemma4-support", q=_ORDERS),
    ladder("lemma4-medians", q=[2, 3, 4]),
    ladder("lemma4-inversion", q=_ORDERS),
    ladder("thm4-weighted-srm", m=[1, 2, 3, 4, 5, 6]),  # at the paper's q = 2^(m+10)
    ladder("thm4-weighted-srm", "thm4-weighted-srm-table", m=[1, 2, 3, 8], q=[2, 3, 4, 4]),
    ladder("lemma4-owner-learner", q=[2, 2, 3, 4, 5], k=[4, 12, 24, 48, 96]),
    ladder("thm4-owner-first", q=[2, 3, 4, 5], k=[12, 24, 48, 96]),
    ladder("thm4-union", n=[1, 1, 1, 2], q=[2, 3, 4, 2]),
    ladder("lemma4-validation", q=[2, 3, 4, 5, 7], r=[4, 8, 12, 16, 30]),
    ladder("lemma4-edge-learner", n=[1, 2]),
    ladder("lemma4-ties", hypotheses=[2, 4, 6, 7]),
    ladder("lemma4-triangles", n=[1, 2, 3, 4, 6, 8], m=[1, 2, 3, 3, 4, 4]),
    ladder("thm4-local", m=[2, 3, 4, 6, 9, 14]),  # at the paper's n = 2^(m−1)
    ladder("thm4-local", "thm4-local-exact", n=[1, 2, 2, 3, 3, 3], m=[2, 1, 3, 1, 2, 3]),
    ladder("thm4-local-soft", n=[1, 2, 2, 2], m=[1, 2, 6, 14]),
    ladder("ex5-completions", points=[4, 6, 8, 10], q=[2, 2, 3, 4], components=[2, 3, 4, 6]),
    ladder("thm5-fallback-core", **_LARGER),
    ladder("thm5-localization", **_LARGER),
    ladder("thm5-disagreement", **_LARGER),
    ladder("ex5-reveal", n=[1, 2, 3, 4, 5]),
    ladder("ex5-blockers", n=[2, 4, 6, 8, 10]),
    ladder("thm5-acyclicity", **_SMALL),
    ladder("prop5-three-cycles", hypotheses=[3, 5, 6, 7]),
    ladder("prop5-menus", **_SMALL),
    ladder("prop5-menus-as-printed"),
    ladder("thm5-cycles", vertices=[2, 3, 3, 4, 3], weights=[2, 1, 2, 0, 3]),
    ladder("thm5-cycles-infinite", n=[50, 500]),
    ladder("lemmaA-marker", m=[16, 64, 200, 1_000], eta=["1/2", "1/4", "1/8", "1/16"]),
    ladder(
        "lemmaA-halfset",
        k=[3, 5, 200, 4_000, 10**9],
        n=[1, 1, 10, 50, 1_000],
        m=[2, 2, 20, 200, 10**4],
    ),
    ladder("thmA-weighted", **_LARGER),
    ladder("thmA-learning", m=[60, 100, 160]),
    ladder("lemmaB-learnable", m=[10**20, 10**25, 10**30], markers=[2, 3, 2], hidden=[2, 1, 3]),
    ladder("propB-pathology", m=[3, 5, 10, 30, 100]),
)
