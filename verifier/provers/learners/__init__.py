"""Provers for the questions of `verifier.learners`."""
