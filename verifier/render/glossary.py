"""What the families of learners are, and the terms that the definitions of quantities use."""

import re

FAMILIES = {
    "any": "all learners: any map from a sample and a test point to a label",
    "local_soft": "at the test point x, minimise the loss on the sample plus λψ(·, x)",
    "local": "at the test point x, minimise ψ(·, x) among the consistent hypotheses",
    "proper": "choose one hypothesis of the class before seeing the test point",
    "consistent": "proper learners that make no mistake on the sample",
    "weighted": "minimise the loss on the sample plus λψ, where λ may depend on the sample",
    "weighted_fixed": "minimise the loss on the sample plus λψ, with one λ for all samples",
    "hard": "minimise ψ among the consistent hypotheses",
    "erm": "the worst learner that outputs a consistent hypothesis",
}
# The terms that the definitions of quantities use, each under the pattern by which it occurs.
_TERMS = {
    "words?|pseudocube": "A word is the tuple of labels that a hypothesis gives to some points.",
    "pseudocube": "A pseudocube is a non-empty set of words in which the label of any word at any "
    "point can be changed so as to give another word of the set.",
    "mixtures": "A mixture of two words takes each of its labels from one or the other.",
    "ambiguous": "A sample is ambiguous if two hypotheses are consistent with it.",
    "selects": "A sample selects the consistent hypotheses that the regularizer ranks first.",
    "line|neighbours?": "A line in direction x is a maximal set of hypotheses that agree away from "
    "the point x. Its members are neighbours, and the lines make up the one-inclusion graph.",
    "teach|td_min": "A set of points teaches a hypothesis if no other one agrees with it there.",
    "ray": "A ray of a sample, at one of its points, is a hypothesis that contradicts the sample "
    "there and nowhere else.",
    "decoder": "A decoder takes a sample to a total function, which need not be in the class.",
}


def terms(text: str) -> list[str]:
    """A sentence for each term that these definitions of quantities use."""
    return [sentence for term, sentence in _TERMS.items() if re.search(rf"\b({term})\b", text)]


def definitions() -> dict[str, tuple[str, str]]:
    """Each quantity and each family of learners, with its definition and a command that asks it."""
    from verifier.quantities.catalogue import QUANTITIES

    quantities = {
        name: (record.definition, f"verify dim cube:points=2 --kind {name}")
        for name, record in QUANTITIES.items()
    }
    families = {
        name: (f"A family of learners ({words}).", f"verify search hexagon --n 2 --family {name}")
        for name, words in FAMILIES.items()
    }
    return quantities | families
