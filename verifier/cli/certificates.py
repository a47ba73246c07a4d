"""`verify check`."""

import argparse
from pathlib import Path
from typing import Any

from verifier.api.certificates import Outcome, failure, gravity, outcomes
from verifier.cli.claims import add_claims, add_jobs, shown
from verifier.kernel.certificate import dumps
from verifier.kernel.errors import Invalid
from verifier.kernel.exact import all_true
from verifier.render import terminal
from verifier.result import EXIT_CODES, Result


def add_checking(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a certificate, or a folder")
    add_options(parser)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--timeout", type=float, metavar="SECONDS", help="stop checking then, with exit code 3")
    add("--define", metavar="FILE.py", help="run this file, for its author's own quantities")
    add_claims(parser)
    add_jobs(parser)


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    add_checking(parser)
    parser.add_argument("--expect", choices=EXIT_CODES, help="exit 1 unless each has this verdict")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _fields(outcome: Outcome) -> dict[str, Any]:
    if isinstance(outcome, Result):
        return {"valid": True, "trusted_search": outcome.run.trusted_search, **outcome.fields()}
    return {"valid": False if isinstance(outcome, Invalid) else None, "reason": str(outcome)}


def _text(outcome: Outcome, alone: bool, expected: str | None) -> str:
    if not isinstance(outcome, Result):
        return failure(outcome)
    word = "valid" if expected in (None, outcome.verdict) else f"valid, but {expected} was expected"
    return f"{word}\n\n{shown(outcome)}" if alone else f"{word}: {terminal.headline(outcome.run)}"


def _status(outcome: Outcome, expected: str | None) -> int:
    if isinstance(outcome, Result):
        return 0 if expected in (None, outcome.verdict) else 1
    return gravity(outcome)


def run(name: str, /, paths: list[str], expect: str | None, json: bool, **given: Any) -> int:
    alone = len(paths) == 1 and not Path(paths[0]).is_dir()
    entries, statuses = [], set()
    for path, outcome in outcomes(paths, **given):
        statuses.add(_status(outcome, expect))
        if json:
            entries.append({"path": str(path), **_fields(outcome)})
        else:
            text = _text(outcome, alone, expect)
            print(f"{terminal.one_line(str(path))}: {text}", flush=True)
    if json:
        valid = all_true([entry["valid"] for entry in entries])
        print(dumps(entries[0] if alone else {"valid": valid, "certificates": entries}))
    return min(statuses - {0}, default=0)
