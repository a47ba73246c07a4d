"""Provers for the questions of `verifier.quantities`."""
