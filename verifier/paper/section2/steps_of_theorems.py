"""The lemmas of Section 2. They are topology, so no finite check covers any step of them."""

from verifier.claims import Step, Theorem

THEOREMS = (
    Theorem(
        "Lemma",
        "2.5",
        "A class is closed exactly when it holds every function that, on each finite set of "
        "points, agrees with one of its members.",
        (Step("This restates the definition of the product topology."),),
        "The lemma itself. Every finite class is closed, so no finite case can test it. "
        "`verify lemma2-range` checks the finite step of each use of it.",
    ),
    Theorem(
        "Lemma",
        "2.6",
        "If a class is closed and has pointwise finite range, then its restriction to any set of "
        "points is closed and compact.",
        (
            Step("The product of the finite ranges is compact, and so is the closed class in it."),
            Step("Restriction is continuous, and a compact set in a Hausdorff space is closed."),
        ),
        "The lemma itself, which rests on Tychonoff's theorem. `verify lemma2-range` checks its "
        "premises on a union of the paper's components.",
        (
            "Section 2.2 says that every counterexample has pointwise finite range. The tree class "
            "and the tripartite class do not, and Theorems 3.1 and 4.6 do not need it.",
        ),
    ),
)
