"""`verify nightly`."""

import argparse
from typing import Any

from verifier.api.nightly import HOURS, nightly
from verifier.cli.claims import add_claims, add_jobs, add_scheduler


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", required=True, help="the same folder each night")
    add("--hours", type=float, default=HOURS, metavar="H", help="default %(default)s")
    add("--only", metavar="NAME,...", help="these claims or censuses of the plan")
    add("--json", action="store_true", help="print the summary as one JSON object")
    add_claims(parser)
    add_jobs(parser)
    add_scheduler(parser)


def run(name: str, /, json: bool, **given: Any) -> int:
    night = nightly(**given, watch=None if json else lambda s: print(s, flush=True))
    print(night.to_json() if json else f"\n{night}")
    return night.status
