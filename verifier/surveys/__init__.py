"""Trusted: measuring terms on many classes, for a census, a hunt, a table or a find."""
