"""Difference constraints, and the orders that explain a learner's choices."""
