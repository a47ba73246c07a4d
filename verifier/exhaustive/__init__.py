"""Trusted: the compiled searches that emit no proof, so that checking runs them again."""
