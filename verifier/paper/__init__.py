"""Trusted: the constructions and the claims. This is the catalogue, in the paper's order."""

from importlib import import_module

from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput

# Each module with the ids of its claims. A command imports only the module that it needs.
_PAPER = {
    "ranges": "lemma2-range",
    "tree": "lemma3-tree-learner lemma3-dichotomy thm3-no-envelope cor3-disambiguation",
    "poisoned": "thm3-poisoned",
    "sublinear": "thm3-sublinear",
    "error_scale": "thm3-error-scale",
    "incidence": "lemma4-mixing lemma4-support lemma4-inversion thm4-weighted-srm",
    "owners": "lemma4-owner-learner thm4-union",
    "triangles": "lemma4-triangles thm4-local",
    "fallback": "ex5-completions thm5-fallback-core thm5-localization",
    "disagreement": "thm5-disagreement ex5-reveal ex5-blockers",
    "integrability": "thm5-acyclicity prop5-menus prop5-menus-as-printed thm5-cycles",
    "appendix": "lemmaA-marker lemmaA-halfset",
    "weighted": "thmA-weighted",
    "pathology": "propB-pathology",
}
# The commands on users' own inputs are claims too.
_COMMANDS = {
    "commands.dimensions": "dim pseudocube",
    "commands.preferences": "represent constraints",
    "commands.search": "search score",
    "commands.census": "census hunt",
}

CLAIMS = tuple(" ".join(_PAPER.values()).split())
COMMANDS = tuple(" ".join(_COMMANDS.values()).split())


def get(id: str) -> Claim:
    for module, ids in (_PAPER | _COMMANDS).items():
        if id in ids.split():
            declared = vars(import_module(f"verifier.paper.{module}")).values()
            return next(c for c in declared if isinstance(c, Claim) and c.id == id)
    raise BadInput("there is no such claim")
