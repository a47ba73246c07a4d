"""Untrusted: the nightly run, and its plan."""
