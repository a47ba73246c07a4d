"""Trusted: every claim and command by its id.

Each folder of claims has `HOMES`, which gives the module of each id in the paper's order. So a
command imports only the module that it needs.
"""

from importlib import import_module

from verifier import commands
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput
from verifier.paper import appendix_a, appendix_b, section2, section3, section4, section5

_SECTIONS = (section2, section3, section4, section5, appendix_a, appendix_b)
_PAPER = {id: home for section in _SECTIONS for id, home in section.HOMES.items()}

CLAIMS = tuple(_PAPER)
COMMANDS = tuple(commands.HOMES)


def get(id: str) -> Claim:
    home = _PAPER.get(id) or commands.HOMES.get(id)
    if home is None:
        raise BadInput("there is no such claim")
    declared = vars(import_module(f"verifier.{home}")).values()
    return next(c for c in declared if isinstance(c, Claim) and c.id == id)
