"""Appendix A: the lemmas that the main proofs use."""

HOMES = {
    "lemmaA-marker": "paper.appendix_a.markers",
    "lemmaA-halfset": "paper.appendix_a.halfset",
    "thmA-weighted": "paper.appendix_a.weighted",
    "thmA-learning": "paper.appendix_a.weighted_learning",
}
