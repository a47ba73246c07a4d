"""What the values of each command mean. A claim of the paper defines its own in its statement."""

from verifier.kernel.claim import Claim

_FAMILIES = {
    "any": "all learners: any map from a sample and a test point to a label",
    "local_soft": "at the test point x, minimise the loss on the sample plus λψ(·, x)",
    "local": "at the test point x, minimise ψ(·, x) among the consistent hypotheses",
    "proper": "choose one hypothesis of the class before seeing the test point",
    "consistent": "proper learners that make no mistake on the sample",
    "weighted": "minimise the loss on the sample plus λψ, where λ may depend on the sample",
    "weighted_fixed": "the same with one λ for all samples",
    "hard": "minimise ψ among the consistent hypotheses",
}
_QUANTITY = {
    "any other": "a quantity of `verify explain dim`, or a family of `verify explain search`"
}
_CLASS = {
    "table": "the class that was found, with a row of labels for each hypothesis",
    "hypotheses": "the number of its rows",
    "points": "the number of its columns",
}
_CYCLE = {
    "cycle": "if there is none, some inequalities that add up to a contradiction",
    "weight": "the sum of the bounds around that cycle",
}
_VALUES = {
    "search": _FAMILIES,
    "pac": _FAMILIES,
    "score": {"error": "the error of the learner that this regularizer gives"},
    "envelope": {
        "ds": "the least DS dimension of an envelope",
        "error": "the error that is allowed",
        "table": "such an envelope, with a row of labels for each member",
    },
    "pseudocube": {
        "size": "the number of words in the pseudocube that was found",
        "table": "with --labels, those words",
    },
    "represent": {
        "psi": "the value of ψ at each hypothesis",
        **_CYCLE,
        "outside": "or else a choice that is not consistent with its sample",
    },
    "constraints": {"solution": "a value for each variable", **_CYCLE},
    "census": {
        "classes": "the number of classes",
        "distribution": "each combination of values, with the number of classes that have it",
    },
    "table": {"rows": "for each class of the range, its parameter and the values computed"},
    "hunt": {
        **_CLASS,
        "at": "in a range, the parameter of the counterexample",
        "classes": "the number of classes that were tried",
        "skipped": "how many of them lack a value that the conjecture needs",
        "undecided": "on how many the conjecture was not settled",
        **_QUANTITY,
    },
    "find": _CLASS | _QUANTITY,
}


def values(claim: Claim) -> dict[str, str]:
    return _VALUES.get(claim.id, {})
