"""Trusted: what a stored certificate states, whichever release wrote it."""
