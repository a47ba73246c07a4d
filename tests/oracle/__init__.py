"""Brute force, written from the definitions. It shares no code with the product."""
