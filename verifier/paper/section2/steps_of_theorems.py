"""The lemmas of Section 2. They are topology, so only their premises can be checked."""

from verifier.claims import Step, Theorem

_UNION = ({"class": "poisoned:n=1+incidence:q=2,background=true"},)

THEOREMS = (
    Theorem(
        "Lemma",
        "2.5",
        "A class is closed exactly when it holds every function that, on each finite set of "
        "points, agrees with one of its members.",
        (
            Step("This restates the definition of the product topology."),
            Step(
                "A use of the lemma, and no step of its proof: a union of the paper's components "
                "holds every function that fits it on each component and each two points.",
                "lemma2-range",
                ("dollar-outside", "closed"),
                _UNION,
            ),
        ),
        "The lemma itself. Every finite class is closed, so no finite case can test it.",
    ),
    Theorem(
        "Lemma",
        "2.6",
        "If a class is closed and has pointwise finite range, then its restriction to any set of "
        "points is closed and compact.",
        (
            Step(
                "Each factor H(x) is finite. That is a premise, which a union of the paper's "
                "components meets: a point takes only its own component's labels and $.",
                "lemma2-range",
                ("dollar-outside", "finite-range"),
                _UNION,
                value="max_range",
            ),
            Step("The product of the finite ranges is compact, and so is the closed class in it."),
            Step("Restriction is continuous, and a compact set in a Hausdorff space is closed."),
        ),
        "The lemma itself, which rests on Tychonoff's theorem.",
        (
            "Section 2.2 says that every counterexample has pointwise finite range. The tree class "
            "and the tripartite class do not, and Theorems 3.1 and 4.6 do not need it.",
        ),
    ),
)
