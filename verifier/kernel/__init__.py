"""Trusted: objects, questions with their encodings and checks, and certificates."""
