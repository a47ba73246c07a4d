"""Trusted: the quantities of a class, each with its definition, its rules and its encoding."""
