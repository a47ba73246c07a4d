"""The claims of Section 4 that build a class, at the defaults and at a larger size."""

from benchmarks import Case, command

LARGER = {
    "thm4-weighted-srm": "--m 8 --q 4",
    "lemma4-validation": "--q 5 --r 16",
    "lemma4-edge-learner": "--k 1000",
    "thm4-local-soft": "--m 14",
}


def cases(folder, seed):
    for claim, options in LARGER.items():
        yield Case(claim, command(claim), seconds=2)
        yield Case(f"{claim} {options}", command(claim, *options.split()), seconds=20)
