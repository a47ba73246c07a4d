"""For each claim that is a step: a small size, and another value of each of its parameters."""

CENSUS = {"points": 2, "hypotheses": 3}, {"points": 3, "hypotheses": 4}
ACCURACY = {"epsilon": "1/5", "delta": "1/100", "grid": 3}
LEARNER = {"epsilon": "1/2", "markers": 2, "hidden": 2}
SIZES = {
    "lemma2-range": (
        {"class_": "poisoned:n=1+poisoned:n=1,background=true"},
        {"class_": "poisoned:n=1+cantor:points=2+cantor:points=2,background=true"},
    ),
    "lemma3-tree-learner": (
        {"depth": 1},
        {"d": 3, "depth": 2, "m": 5, "grid": 3, "epsilon": "1/3"},
    ),
    "lemma3-dichotomy": ({"depth": 1}, {"d": 3, "depth": 2}),
    "thm3-no-envelope": ({"m": 1}, {"d": 3, "m": 2}),
    "cor3-disambiguation": ({"d": 1, "depth": 1}, {"d": 2, "depth": 2}),
    "thm3-marker-learner": ({"markers": 1}, LEARNER | {"m": 10**7}),
    "lemmaB-learnable": ({"markers": 1}, LEARNER | {"m": 10**21}),
    "lemmaA-marker": (
        {"n": 10, "m": 2, "eta": "9/10", "grid": 1},
        {"n": 11, "m": 3, "eta": "4/5", "grid": 2},
    ),
    "thm3-poisoned": (
        {"hidden": 2, "draws": 4},
        {"m": 1500, "markers": 3, "hidden": 3, "draws": 5},
    ),
    "lemmaA-halfset": ({"k": 2, "n": 0, "m": 1}, {"k": 3, "n": 1, "m": 0}),
    "thm3-sublinear": (
        {"m": 4, "r": 2, "k": 1, "class_": "cantor:points=2"},
        {"class_": "hexagon", "m": 5, "r": 3, "k": 2},
    ),
    "thm3-sample-complexity": (
        {},
        {"class_": "hexagon", "epsilon": "1/5", "delta": "2/5", "m": 220},
    ),
    "thm3-error-scale": (
        {"hidden": 2, "draws": 8, "cap": 0},
        {"a": 70, "m": 2100, "markers": 2, "hidden": 3, "draws": 9, "cap": 1},
    ),
    "lemma4-support": ({"q": 2}, {"q": 3}),
    "lemma4-mixing": ({"q": 2}, {"q": 3}),
    "lemma4-medians": ({"q": 2}, {"q": 3}),
    "lemma4-inversion": ({"q": 2}, {"q": 3}),
    "thm4-weighted-srm": ({"q": 2}, {"q": 3, "m": 1}),
    "lemma4-owner-learner": ({"grid": 2}, {"q": 3, "k": 5, "grid": 3, "epsilon": "1/3"}),
    "thm4-owner-first": ({"grid": 2}, {"q": 3, "k": 5, "grid": 3}),
    "lemma4-validation": ({"r": 2}, {"q": 3, "r": 3}),
    "thm4-union": ({"q": 2}, {"n": 2, "q": 3, "m": 1}),
    "lemma4-edge-learner": ({"n": 1}, {"n": 2, "k": 5, "epsilon": "1/3"}),
    "lemma4-ties": ({}, {"hypotheses": 3}),
    "thm4-local": ({"n": 1, "m": 2}, {"n": 2, "m": 1}),
    "thm5-fallback-core": (CENSUS[0], CENSUS[1] | ACCURACY),
    "thm5-localization": (CENSUS[0], CENSUS[1] | {"m": 600, "epsilon": "1/5", "grid": 3}),
    "thm5-disagreement": (CENSUS[0] | {"shattered": 2}, CENSUS[1] | ACCURACY | {"shattered": 3}),
    "ex5-completions": (
        {"points": 2, "components": 2, "grid": 2},
        ACCURACY | {"points": 4, "q": 3, "n": 2, "components": 3},
    ),
    "ex5-reveal": ({"n": 1}, ACCURACY | {"n": 2}),
    "thm5-acyclicity": CENSUS,
    "prop5-menus": CENSUS,
    "prop5-three-cycles": ({}, {"hypotheses": 3}),
    "thm5-cycles": ({"vertices": 2}, {"vertices": 3, "weights": 2, "m": 1}),
    "thmA-weighted": (
        CENSUS[0],
        CENSUS[1] | {"grid": 2, "m": 3, "lambda_": "1/3", "eta": "1/3", "r": 2},
    ),
    "thmA-learning": (
        {"m": 8, "class_": "cube:points=2"},
        {"class_": "cube:points=3", "m": 9, "lambda_": "1/3", "r": 1, "epsilon": "1/3"},
    ),
    "propB-pathology": ({"m": 2}, {"m": 3, "epsilon": "1/3"}),
}
