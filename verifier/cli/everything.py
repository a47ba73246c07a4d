"""`verify all`."""

import argparse
from typing import Any

from verifier.api import everything
from verifier.cli.claims import add_claims, add_shared
from verifier.kernel.certificate import dumps
from verifier.render import terminal


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", "--cert", metavar="DIR", help="save a certificate for each claim")
    add_claims(add_shared(parser))


def run(name: str, /, json: bool, **given: Any) -> int:
    results = everything.all(**given)
    unexpected = {r.verdict for r in results if r.verdict != r.run.claim.expected}
    if json:
        print(dumps({"as_expected": not unexpected, "results": [r.fields() for r in results]}))
    else:
        print(terminal.summary([result.run for result in results]))
        for result in results:
            if result.unsaved:
                print(terminal.one_line(result.unsaved))
    return 0 if not unexpected else 3 if unexpected == {"undecided"} else 1
