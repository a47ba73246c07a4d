"""Sections 2 and 3 and the appendices, at the defaults and at about ten times the work."""

from benchmarks import Case, command

LARGER = {
    "lemma2-range": "--class cantor:points=12",
    "lemma3-tree-learner": "--depth 4",
    "lemma3-dichotomy": "--depth 6",
    "thm3-no-envelope": "--m 80",
    "thm3-finite-range": "--m 2",
    "thm3-marker-learner": "--markers 3",
    "thm3-sample-complexity": "--epsilon 1/100 --delta 1/5",
    "cor3-disambiguation": "--d 3",
    "thm3-poisoned": "--m 12900 --markers 3",
    "thm3-sublinear": "--m 600",
    "thm3-error-scale": "--a 640 --m 20000",
    "lemma4-owner-learner": "--q 4",
    "thm4-union": "--q 5",
    "lemmaA-marker": "--m 640",
    "lemmaA-halfset": "--k 50 --n 10 --m 20",
    "thmA-weighted": "--points 4 --hypotheses 5",
    "propB-pathology": "--m 50",
}


def cases(folder, seed):
    for claim, options in LARGER.items():
        yield Case(claim, command(claim), seconds=2)
        yield Case(f"{claim} {options}", command(claim, *options.split()), seconds=20)
