"""Every numbered item of the paper. Claims name their items; an item without one has a reason."""

from verifier.claims import Item


def _model(family: str) -> str:
    return (
        f"It defines a family of learners and asserts nothing. `verify search --family {family}` "
        "finds the least error of that family on a finite class."
    )


def _answered(theorem: str, claim: str) -> str:
    return (
        "It asks about infinite classes, and every finite class is learnable. "
        f"Theorem {theorem} answers no, and `verify {claim}` checks the finite step."
    )


def _defines(value: str) -> str:
    return f"It asserts nothing. `verify dim --kind {value}` computes what it defines."


ITEMS = (
    Item("Open Problem", "1", "local regularizers", _answered("4.6", "thm4-local")),
    Item("Open Problem", "2", "SRM for proper learning", _answered("4.2", "thm4-weighted-srm")),
    Item("Open Problem", "3", "proper envelopes", _answered("3.1", "thm3-no-envelope")),
    Item("Definition", "2.1", "hard SRM", _model("hard")),
    Item("Equation", "(1)", "the hard SRM rule", _model("hard")),
    Item("Definition", "2.2", "weighted SRM", _model("weighted")),
    Item("Equation", "(2)", "the weighted SRM rule", _model("weighted")),
    Item("Definition", "2.3", "local regularization", _model("local")),
    Item("Equation", "(3)", "the local rule", _model("local")),
    Item("Definition", "2.4", "closedness, finite range, identifiers", runs="lemma2-range"),
    Item("Lemma", "2.5", "closedness by finite projections"),
    Item("Lemma", "2.6", "restrictions are compact"),
    Item("Theorem", "3.1", "no properly learnable envelope", runs="thm3-no-envelope"),
    Item("Lemma", "3.2", "the tree learner"),
    Item("Lemma", "3.3", "a full cube or a missed path"),
    Item("Corollary", "3.4", "disambiguation"),
    Item("Definition", "3.5", "the poisoned Cantor class"),
    Item("Theorem", "3.6", "interpolation fails", runs="thm3-poisoned"),
    Item("Corollary", "3.7", "hard SRM fails"),
    Item("Theorem", "3.8", "sublinear training error suffices", runs="thm3-sublinear"),
    Item("Theorem", "3.9", "every sublinear scale is needed"),
    Item(
        "Definition",
        "4.1",
        "the incidence class",
        "It is a construction, `incidence:q=Q`, and asserts only (4). `verify lemma4-support` "
        "checks that, and `verify lemma4-owner-learner` checks the table.",
    ),
    Item("Equation", "(4)", "supports barely meet"),
    Item("Equation", "(5)", "the hypotheses g_u"),
    Item("Theorem", "4.2", "weighted SRM fails", runs="thm4-weighted-srm"),
    Item("Equation", "(6)", "the owner learner's failure"),
    Item("Equation", "(7)", "an inversion for every regularizer", runs="lemma4-inversion"),
    Item("Equation", "(8)", "some neighbour interpolates"),
    Item("Item", "4.3", "absent", "The text that we follow goes from Theorem 4.2 to Theorem 4.4."),
    Item("Theorem", "4.4", "one class with both obstructions", runs="thm4-union"),
    Item("Definition", "4.5", "the tripartite class", runs="lemma4-triangles"),
    Item("Theorem", "4.6", "local regularization fails", runs="thm4-local"),
    Item("Equation", "(9)", "a triangle's error witness"),
    Item("Equation", "(10)", "the average error"),
    Item("Definition", "5.1", "fallback cores", _defines("fallback_core")),
    Item("Example", "5.2", "fallback completions"),
    Item("Theorem", "5.3", "a core gives hard SRM"),
    Item("Theorem", "5.4", "cores and finite ranges"),
    Item("Theorem", "5.5", "localization"),
    Item("Definition", "5.6", "ordered disagreement", _defines("d_od")),
    Item("Theorem", "5.7", "finite d_OD suffices"),
    Item("Example", "5.8", "finite d_OD is not necessary"),
    Item("Definition", "5.9", "selected ordered disagreement"),
    Item("Proposition", "5.10", "finite d_SOD suffices"),
    Item("Theorem", "5.11", "acyclic preferences"),
    Item("Proposition", "5.12", "finite menus"),
    Item("Definition", "5.13", "the weighted preference graph"),
    Item("Theorem", "5.14", "positive cycles", runs="thm5-cycles"),
    Item("Lemma", "A.1", "a least-observed marker"),
    Item("Lemma", "A.2", "the hidden half"),
    Item("Lemma", "A.3", "mixing in a plane"),
    Item("Theorem", "A.4", "approximate interpolation", runs="thmA-weighted"),
    Item("Equation", "(11)", "the tuned parameters"),
    Item(
        "Lemma",
        "B.1",
        "the tuned class is learnable",
        runs="thm3-error-scale",
        caveat="for Section B.1 (Lemma B.1 is not checked here: run lemmaB-learnable)",
    ),
    Item("Proposition", "B.2", "a pathological learner"),
    Item("Proposition", "B.3", "the same at the optimal rate"),
)
