"""`verify theorem`."""

import argparse
from typing import Any

from verifier.api.theorems import theorem
from verifier.cli.claims import add_claims, add_shared, finish
from verifier.registry import theorems
from verifier.theorems import theorem as claim


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    parser.description = claim.statement
    numbers = parser.add_argument(
        "numbers",
        nargs="*",
        metavar="NUMBER",
        help=f"any of {', '.join(theorems())}; by default all",
    )
    numbers.completer = lambda **_: list(theorems())  # type: ignore[attr-defined]
    parser.add_argument("--out", metavar="FILE", help="also write a review: .html, .tex or .md")
    parser.add_argument("--lean", action="store_true", help="also have Lean check each theorem")
    add_claims(parser)
    add_shared(parser).add_argument("--cert", metavar="FILE", help="save the certificate")


def run(name: str, /, json: bool, numbers: list[str], **given: Any) -> int:
    return finish(lambda: theorem(*numbers, supervised=True, **given), json)
