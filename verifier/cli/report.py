"""`verify report`."""

import argparse
import sys
from typing import Any

from verifier.api.certificates import gravity
from verifier.api.report import report
from verifier.cli.certificates import add_checking
from verifier.driver.checking import NotChecked
from verifier.kernel.errors import Invalid, Unchecked
from verifier.render.terminal import one_line


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    add_checking(parser)
    kinds = ".html, .tex or .md; or .zip, with the certificates and their checker"
    parser.add_argument("--out", required=True, metavar="FILE", help=kinds)
    parser.add_argument("--pictures", metavar="DIR", help="also save each picture as SVG and PDF")
    add = parser.add_argument_group("the orientation that --pictures saves").add_argument
    add("--family", metavar="F,...", help="a panel for each of these families")
    add("--points", metavar="X,...", help="the one-inclusion graph on these points")
    add("--no-arrows", dest="arrows", action="store_false", help="the graph, with no learner")


def run(name: str, /, paths: list[str], out: str, **given: Any) -> int:
    try:
        results = report(*paths, out=out, **given)
    except (Invalid, Unchecked, NotChecked) as reasons:
        print(reasons, *getattr(reasons, "__notes__", ()), sep="\n", file=sys.stderr)
        return gravity(reasons)
    print(one_line(f"Wrote {out}. Valid certificates: {len(results)}."))
    return 0
