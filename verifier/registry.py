"""Trusted: every claim, command and theorem by its name.

`own` is the paper in a user's file, if one was given. It comes after the built-in paper.
"""

from verifier import builtin, commands
from verifier.claims import Item, Paper, Theorem, declared_in
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput

CLAIMS = tuple(builtin.paper().claims)
COMMANDS = tuple(commands.HOMES)  # those that are claims
OTHER_COMMANDS = ("list", "explain", "all", "check", "lrat", "lean", "nightly", "report", "help")


def papers(own: Paper | None = None) -> list[Paper]:
    return [builtin.paper(), own] if own else [builtin.paper()]


def ids(own: Paper | None = None) -> tuple[str, ...]:
    """The claims of the papers, without the commands."""
    return (*CLAIMS, *own.claims) if own else CLAIMS


def get(id: str, own: Paper | None = None) -> Claim:
    for paper in papers(own):
        if id in paper.claims:
            return paper.claim(id)
    if own and id == "theorem":  # which then has that file's theorems too
        return own.claim(id)
    if id not in commands.HOMES:
        raise BadInput("there is no such claim")
    return declared_in(f"verifier.{commands.HOMES[id]}", id)


def theorems(own: Paper | None = None) -> dict[str, Theorem]:
    """Every theorem by its number."""
    return {number: one for paper in papers(own) for number, one in paper.theorems.items()}


def item(name: str) -> Item | None:
    """The numbered item of the built-in paper that a reader means."""
    return builtin.paper().item(name)
