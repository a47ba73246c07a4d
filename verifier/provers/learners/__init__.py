"""Provers for the questions of `verifier.learners`."""

HOMES = {
    "System": "constraints.systems",
    "Batch": "constraints.systems",
    "LeastError": "least_error.schedule",
    "LeastFailure": "failures",
    "LenientError": "lenient",
    "RandomizedError": "randomized.mixtures",
    "AllDistributions": "distributions.best_learner",
    "WorstCase": "distributions.adversary",
    "LeastEnvelope": "envelopes",
    "Learner": "constraints.preferences",
    "Menus": "constraints.preferences",
}
