"""Section 4: the limits of regularization."""

HOMES = {
    "lemma4-mixing": "paper.section4.incidence",
    "lemma4-support": "paper.section4.incidence",
    "lemma4-inversion": "paper.section4.incidence",
    "thm4-weighted-srm": "paper.section4.incidence",
    "lemma4-owner-learner": "paper.section4.owners",
    "thm4-union": "paper.section4.owners",
    "lemma4-triangles": "paper.section4.triangles",
    "thm4-local": "paper.section4.triangles",
}
