"""Formulas whose unknown is the class itself. docs/trust/find.md proves that they lose no class."""
