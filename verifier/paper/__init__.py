"""Trusted: the claims of the paper, in a folder for each section."""
