"""Section 2: the setting."""

HOMES = {
    "lemma2-range": "paper.section2.ranges",
}
