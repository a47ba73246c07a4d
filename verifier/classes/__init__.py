"""Trusted: hypothesis classes, their constructions, and censuses of them."""
