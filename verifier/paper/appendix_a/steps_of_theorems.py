"""The proof of Theorem A.4, step by step. Lemmas A.1 to A.3 are with the sections that use them."""

from verifier.claims import Step, Theorem

THEOREMS = (
    Theorem(
        "Theorem",
        "A.4",
        "Weighted SRM learns if every sample has a comparator of small loss and small ψ, and a "
        "sublevel of ψ has a slowly growing graph dimension.",
        (
            Step("Every minimiser has loss at most η + λr.", "thmA-weighted", ("loss",), reads=()),
            Step(
                "Every minimiser has ψ at most R = r + η/λ.",
                "thmA-weighted",
                ("sublevel",),
                reads=(),
            ),
            Step(
                "So the outputs lie in that sublevel, and their errors obey Sauer's bound for it.",
                "thmA-learning",
                ("confined", "error-sets", "error-dimension", "every-sublevel"),
                reads=("class", "m", "lambda", "r"),
            ),
            Step(
                "On a finite class, the true loss is rarely far above η + λr.",
                "thmA-learning",
                ("failure-patterns", "failure", "every-regularizer"),
                value="max_failure",
            ),
            Step("On an infinite sublevel, uniform convergence makes the loss tend to 0."),
        ),
        "Infinite classes, and the limits in m.",
        (
            "Unlike Theorem 5.5 it needs a comparator on unambiguous samples too. So if each "
            "hypothesis has a private label, the sublevel is the whole class once η < 1. The paper "
            "calls the two analogues, and does not say that one implies the other.",
        ),
        formal=("Paper.theorem_A_4",),
    ),
)
