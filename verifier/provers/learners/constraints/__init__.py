"""Difference constraints, and the orders that explain a learner's choices."""

from verifier.provers.learners.constraints import systems  # noqa: F401
