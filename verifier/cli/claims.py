"""`verify CLAIM`, and the commands that are claims about a user's own input."""

import argparse
import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from verifier import own, readers
from verifier.api import claims
from verifier.kernel.claim import Param
from verifier.render import catalogue, commands, terminal
from verifier.result import EXIT_CODES, Result


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    claim = claims.find(name, own.read(parser.get_default("claims")))
    parser.description = catalogue.description(claim)
    if claim.paper:
        parser.epilog = f"Example: {catalogue.example(claim)}"
    # Let -1/3 and -1e3 be values, as argparse already lets -1.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    for p in claim.params:
        option, help = catalogue.option(p), catalogue.meaning(p).replace("%", "%%")
        if p.positional:
            words = "+" if p.kind.name == "texts" else None
            action = parser.add_argument(
                p.name, metavar=option, nargs=words if p.required else "?", help=help
            )
        elif p.kind.name == "flag":
            action = parser.add_argument(option, dest=p.name, action="store_true", help=help)
        else:
            action = parser.add_argument(option, dest=p.name, metavar=p.key.upper(), help=help)
        if claim.paper and not claim.own and p.key in ("n", "k"):
            # The paper often writes these as capitals.
            parser.add_argument(option.upper(), dest=p.name, help=argparse.SUPPRESS)
        action.completer = partial(_offers, p)  # type: ignore[attr-defined]

    class Refused(argparse.Action):
        def __call__(self, *_: object, **__: object) -> None:
            commands.of(claim).refuse(claim, self.dest)

    hidden = argparse.SUPPRESS
    for lacking in commands.of(claim).unsupported:
        parser.add_argument(f"--{lacking}", action=Refused, nargs="?", default=hidden, help=hidden)
    if any(p.kind.name in readers.CLASSES for p in claim.params):
        parser.add_argument(
            "--header",
            action=argparse.BooleanOptionalAction,
            help="whether the first row of a class file names the points",
        )
        parser.add_argument(
            "--sets",
            action="store_true",
            help="the class file has one set on each line, as the names of its points",
        )
    shared = add_shared(parser)
    if claim.paper:
        add_claims(shared)
    shared.add_argument("--cert", metavar="FILE", help="save the certificate")
    shared.add_argument("--method", default="auto", choices=claim.methods, help="default auto")
    if commands.of(claim).resumes:
        keep = "keep a ledger there to resume from, and the results"
        shared.add_argument("--out", metavar="DIR", help=keep)
        add_scheduler(shared)


def _offers(p: Param, prefix: str, **unused: Any) -> list[str]:
    """What the shell may complete a parameter's value to."""
    from argcomplete.completers import FilesCompleter

    from verifier.classes.constructions import known

    if p.kind.name in ("integer", "number", "text", "texts"):
        chosen = prefix[: prefix.rfind(",") + 1]
        return [chosen + name for name in p.kind.choices if name not in chosen.split(",")]
    built = [name + ":" * bool(one.keys) for name, one in known().items()]
    return [*FilesCompleter()(prefix), *built * (p.kind.name in readers.CLASSES)]


def add_shared(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    shared = parser.add_argument_group("shared options")
    add = shared.add_argument
    add("--json", action="store_true", help="print the result as one JSON object")
    add("--timeout", type=float, metavar="SECONDS", help="stop then, with the bounds so far")
    add("--export", metavar="DIR", help="write each encoding used as DIMACS and LRAT, or LP")
    add_jobs(shared)
    return shared


def add_jobs(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--jobs", type=int, metavar="J", help="cores to use (default: all)")


def add_claims(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--claims", metavar="FILE.py", help="run this file, for claims of your own")


def add_scheduler(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="spread the work on a Dask cluster")


def run(name: str, /, json: bool, **given: Any) -> int:
    return finish(lambda: claims.verify(name, supervised=True, **given), json)


def shown(result: Result) -> str:
    """A result fitted to the terminal, if there is one, so that its answer stays in sight."""
    if not sys.stdout.isatty():
        return str(result)
    return terminal.describe(result.run, *shutil.get_terminal_size())


def finish(prove: Callable[[], Result], as_json: bool) -> int:
    """Print a result, interrupted or not, and give its exit code."""
    try:
        result = prove()
        status = EXIT_CODES[result.verdict]
    except claims.Interrupted as interruption:
        result, status = interruption.result, 130
    print(result.to_json() if as_json else shown(result))
    return status
