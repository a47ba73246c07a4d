"""Provers for the questions of `verifier.learners`."""

HOMES = {
    "System": "constraints",
    "Batch": "constraints",
    "LeastError": "least_error",
    "Learner": "preferences",
    "Menus": "preferences",
}
