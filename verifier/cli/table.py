"""`verify table`."""

import argparse

from verifier.api.tables import table
from verifier.cli import claims


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    claims.configure(name, parser)
    parser.add_argument("--out", metavar="FILE", help="write the table: .csv, .tex, .md or .html")
    parser.add_argument("--plot", metavar="FILE", help="draw the table: .svg, .pdf or .png")


def run(name: str, options: argparse.Namespace) -> int:
    given = vars(options)
    as_json = given.pop("json")
    return claims.finish(lambda: table(supervised=True, **given), as_json)
