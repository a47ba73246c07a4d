"""`verify check`."""

import argparse
from pathlib import Path
from typing import Any

from verifier.api.certificates import outcomes
from verifier.cli.claims import shown
from verifier.kernel.certificate import dumps
from verifier.kernel.errors import Invalid
from verifier.render import terminal


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a certificate, or a folder")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(name: str, options: argparse.Namespace) -> int:
    alone = len(options.paths) == 1 and not Path(options.paths[0]).is_dir()
    entries: list[dict[str, Any]] = []
    for path, outcome in outcomes(options.paths):
        if isinstance(outcome, Invalid):
            entries.append({"path": str(path), "valid": False, "reason": str(outcome)})
            text = f"INVALID: {outcome}"
        else:
            entries.append({"path": str(path), "valid": True, **outcome.fields()})
            entries[-1]["trusted_search"] = outcome.run.trusted_search
            text = (
                f"valid\n\n{shown(outcome)}"
                if alone
                else f"valid: {terminal.headline(outcome.run)}"
            )
        if not options.json:
            print(terminal.plain(f"{path}: {text}"), flush=True)
    valid = all(entry["valid"] for entry in entries)
    if options.json:
        print(dumps(entries[0] if alone else {"valid": valid, "certificates": entries}))
    return 0 if valid else 1
