"""Provers for the questions of `verifier.learners`."""

HOMES = {
    "System": "constraints",
    "Batch": "constraints",
    "LeastError": "least_error",
    "LeastFailure": "failures",
    "LenientError": "lenient",
    "RandomizedError": "randomized",
    "AllDistributions": "distributions",
    "WorstCase": "adversary",
    "LeastEnvelope": "envelopes",
    "Learner": "preferences",
    "Menus": "preferences",
}
