"""Trusted: runs, questions, certificates, exact numbers and proof systems. No learning theory."""
