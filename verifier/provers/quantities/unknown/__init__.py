"""Searches for a class that meets a condition, and for proofs that there is none."""
