"""Trusted: the one place that says which paper is built in."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verifier.claims import Paper


def paper() -> "Paper":
    """It is imported on first use, as it is built on the modules that ask for it."""
    from verifier.paper import PAPER

    return PAPER
