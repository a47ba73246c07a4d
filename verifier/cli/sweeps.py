"""`verify census`, `verify hunt` and `verify nightly`."""

import argparse

import verifier.api.sweeps as sweeps
from verifier.cli import claims


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    if name == "nightly":
        add("--out", metavar="DIR", required=True, help="the same folder each night")
        add("--hours", type=float, default=sweeps.HOURS, metavar="H", help="default %(default)s")
        add("--only", metavar="NAME,...", help="these claims or censuses of the plan")
        add("--jobs", type=int, metavar="J", help="processes to use (default: every core)")
        add("--json", action="store_true", help="print the summary as one JSON object")
    else:
        claims.configure(name, parser)
        add("--out", metavar="DIR", help="keep a ledger there to resume from, and the results")
    add("--scheduler", metavar="ADDRESS", help="run the shards on this Dask cluster")


def run(name: str, options: argparse.Namespace) -> int:
    given = vars(options)
    as_json = given.pop("json")
    if name != "nightly":
        return claims.finish(lambda: sweeps.sweep(name, supervised=True, **given), as_json)
    night = sweeps.nightly(**given, watch=None if as_json else lambda s: print(s, flush=True))
    print(night.to_json() if as_json else f"\n{night}")
    return night.status
