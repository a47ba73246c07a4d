"""`verify list` and `verify explain`."""

import argparse

from verifier import own, registry
from verifier.api import claims as api
from verifier.cli.claims import add_claims
from verifier.kernel.certificate import dumps
from verifier.kernel.claim import Claim
from verifier.render import catalogue


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    if name == "explain":
        help = "a claim's id or number, such as A.3; a command; a quantity; or a family of learners"
        claim = parser.add_argument("claim", metavar="NAME", help=help)
        claim.completer = lambda **_: registry.CLAIMS  # type: ignore[attr-defined]
    add_claims(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def _entry(claim: Claim) -> dict[str, object]:
    return {
        "id": claim.id,
        "paper": ", ".join(claim.paper),
        "expected": claim.expected,
        "statement": claim.statement,
        "infinitary": claim.infinitary,
        "params": {p.key: p.default for p in claim.params},
        "methods": claim.methods,
    }


def run(name: str, /, json: bool, claims: str | None, claim: str = "") -> int:
    if name == "list":
        found = api.list(claims=claims)
        print(dumps([_entry(c) for c in found]) if json else catalogue.listing(found))
    elif json and (definition := catalogue.definition(claim)):
        print(dumps({"id": claim, "statement": definition}))
    elif json:
        print(dumps(_entry(api.find(claim, own.read(claims)))))
    else:
        print(api.explain(claim, claims=claims))
    return 0
