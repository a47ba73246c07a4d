"""`verify table`."""

import argparse
from typing import Any

from verifier.api.tables import table
from verifier.cli import claims


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    claims.configure(name, parser)
    parser.add_argument("--out", metavar="FILE", help="write the table: .csv, .tex, .md or .html")
    parser.add_argument("--plot", metavar="FILE", help="draw the table: .svg, .pdf or .png")


def run(name: str, /, json: bool, **given: Any) -> int:
    return claims.finish(lambda: table(supervised=True, **given), json)
