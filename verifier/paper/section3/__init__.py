"""Section 3: the limits of proper learning."""

HOMES = {
    "lemma3-tree-learner": "paper.section3.tree",
    "lemma3-dichotomy": "paper.section3.envelope",
    "thm3-no-envelope": "paper.section3.envelope",
    "thm3-finite-range": "paper.section3.finite_range",
    "cor3-disambiguation": "paper.section3.disambiguation",
    "thm3-marker-learner": "paper.section3.marker_learner",
    "thm3-poisoned": "paper.section3.poisoned",
    "thm3-sublinear": "paper.section3.sublinear",
    "thm3-sample-complexity": "paper.section3.sublinear",
    "thm3-error-scale": "paper.appendix_b.error_scale",
    "thm4-finite-range": "paper.section3.finite_range",
}
