"""`verify nightly`."""

import argparse

import verifier.api.sweeps as sweeps
from verifier.cli.claims import add_claims, add_jobs, add_scheduler


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", required=True, help="the same folder each night")
    add("--hours", type=float, default=sweeps.HOURS, metavar="H", help="default %(default)s")
    add("--only", metavar="NAME,...", help="these claims or censuses of the plan")
    add("--json", action="store_true", help="print the summary as one JSON object")
    add_claims(parser)
    add_jobs(parser)
    add_scheduler(parser)


def run(name: str, options: argparse.Namespace) -> int:
    given = vars(options)
    as_json = given.pop("json")
    night = sweeps.nightly(**given, watch=None if as_json else lambda s: print(s, flush=True))
    print(night.to_json() if as_json else f"\n{night}")
    return night.status
