"""Section 4: the limits of regularization."""

HOMES = {
    "lemma4-mixing": "paper.section4.incidence",
    "lemma4-support": "paper.section4.incidence",
    "lemma4-medians": "paper.section4.medians",
    "lemma4-inversion": "paper.section4.incidence",
    "thm4-weighted-srm": "paper.section4.weighted_srm",
    "lemma4-owner-learner": "paper.section4.owners",
    "thm4-owner-first": "paper.section4.owner_first",
    "thm4-union": "paper.section4.union",
    "lemma4-validation": "paper.section4.validation",
    "lemma4-edge-learner": "paper.section4.edge_learner",
    "lemma4-ties": "paper.section4.ties",
    "lemma4-triangles": "paper.section4.triangles",
    "thm4-local": "paper.section4.triangles",
    "thm4-local-soft": "paper.section4.soft_local",
}
