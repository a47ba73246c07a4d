"""`verify report`."""

import argparse
import sys

from verifier.api.report import report
from verifier.kernel.errors import Invalid
from verifier.render.terminal import plain


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a certificate, or a folder")
    parser.add_argument("--out", required=True, metavar="FILE", help=".html, .tex or .md")
    parser.add_argument("--pictures", metavar="DIR", help="also save each picture as SVG and PDF")


def run(name: str, options: argparse.Namespace) -> int:
    try:
        results = report(*options.paths, out=options.out, pictures=options.pictures)
    except Invalid as reasons:
        print(
            plain(f"{reasons}\nWrote {options.out}, which shows these as invalid."), file=sys.stderr
        )
        return 1
    print(f"Wrote {options.out}. Valid certificates: {len(results)}.")
    return 0
