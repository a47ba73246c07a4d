"""`verify lean`."""

import argparse
import sys
from typing import Any

from verifier.api.certificates import failure, gravity
from verifier.api.lean import lean
from verifier.cli.certificates import add_options
from verifier.driver.checking import NotChecked
from verifier.kernel.certificate import dumps
from verifier.kernel.errors import Invalid, Unchecked


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    parser.description = "Write a certificate's result as Lean theorems, and have Lean check them."
    add = parser.add_argument
    add("certificate", metavar="CERTIFICATE", help="a certificate, which is checked first")
    add("--out", required=True, metavar="DIR", help="the folder for the Lake project")
    add("--no-build", action="store_true", help="only write the project, which needs no Lean")
    add_options(parser)
    add("--json", action="store_true", help="print one JSON object")


def run(name: str, /, json: bool, **given: Any) -> int:
    try:
        export = lean(**given)
    except (Invalid, Unchecked, NotChecked) as reason:
        print(failure(reason), file=sys.stderr)
        return gravity(reason)
    print(dumps(export.fields()) if json else export)
    return 0
