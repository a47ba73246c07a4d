"""Provers for the questions of `verifier.classes`."""
