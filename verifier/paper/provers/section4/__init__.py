"""Provers for the questions of Section 4."""
