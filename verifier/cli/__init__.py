# PYTHON_ARGCOMPLETE_OK
"""The `verify` command: options in, result out.

A claim's options are made from its parameters. Every other command has a module here, with
`configure(name, parser)` and `run(name, **options) -> exit code`.
"""

import argparse
import atexit
import gc
import io
import os
import re
import sys
from contextlib import redirect_stdout
from importlib import import_module
from types import ModuleType
from typing import NoReturn, TextIO, cast

from verifier.cli import failures, leaving
from verifier.kernel.errors import BadInput
from verifier.version import VERSION

# name: (module, summary, example)
COMMANDS = {
    "list": ("catalogue", "list the paper's claims", "list"),
    "explain": ("catalogue", "define a claim or a term", "explain lemma4-mixing"),
    "CLAIM": ("claims", "prove one claim, by id or number", "lemma4-mixing --q 7 --cert c.json"),
    "theorem": ("theorem", "every step of a theorem", "theorem 4.2"),
    "all": ("everything", "prove every claim", "all --out certificates"),
    "check": ("certificates", "check certificates", "check c.json"),
    "lrat": ("lrat", "check an LRAT refutation", "lrat formula.cnf proof.lrat"),
    "dim": ("claims", "dimensions of a class", "dim hexagon"),
    "pseudocube": ("claims", "find a pseudocube", "pseudocube --dim 2 --labels 3 --natarajan 1"),
    "represent": ("claims", "a regularizer for a learner", "represent menus.csv"),
    "constraints": ("claims", "solve difference constraints", "constraints system.csv"),
    "search": ("claims", "least error of each family", "search cantor:points=4 --n 2"),
    "score": ("claims", "error of a regularizer", "score class.csv --n 2 --regularizer psi.json"),
    "pac": ("claims", "sample complexity of each family", "pac hexagon --epsilon 1/4 --delta 3/5"),
    "envelope": ("claims", "least DS of a proper envelope", "envelope hexagon --n 2 --distinct"),
    "census": ("claims", "every class of a shape", "census --points 3 --labels 2 --compute vc"),
    "hunt": ("claims", "smallest counterexample", 'hunt "ds == graph" --points 2 --hypotheses 4'),
    "find": ("claims", "a class that meets a condition", 'find "rtd > vc" --points 5'),
    "table": ("table", "quantities along a range", "table cube:points=1..4 --compute vc,rtd"),
    "nightly": ("nightly", "the exhaustive checks", "nightly --out night --hours 8"),
    "report": ("report", "a page, or a supplement", "report proofs --out paper.html"),
    "lean": ("lean", "a certificate as a Lean theorem", "lean c.json --out theorem"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line with the cause, where argparse would bury it under the usage."""
        from difflib import get_close_matches

        hint = ""
        if message.startswith("unrecognized arguments: "):
            word = re.split("[ =]", message.partition(": ")[2])[0].lstrip("-")
            known = [option for option in self._option_string_actions if option.startswith("--")]
            close = get_close_matches(word, [option[2:] for option in known], n=1)
            hint = f" Did you mean --{close[0]}?" if close else ""
        raise BadInput(f"{message}.{hint} `{self.prog} --help` has the options.")


def _overview() -> str:
    rows = [f"  {name:12}{summary:34}verify {use}" for name, (_, summary, use) in COMMANDS.items()]
    return "\n".join(
        [
            "usage: verify COMMAND [OPTIONS]\n",
            "A certifying verifier for the finite combinatorics of multiclass learning theory.\n",
            *rows,
            "\n`verify COMMAND --help` has the options, and `verify --version` the version.",
            "Exit codes: 0 holds or solved, 1 refuted, 2 bad input, 3 undecided, 70 a fault.",
            'Shell completion: eval "$(verify --completion bash)", or zsh, or fish.',
        ]
    )


def _configure(name: str, parser: argparse.ArgumentParser) -> ModuleType:
    home, summary, use = COMMANDS.get(name, COMMANDS["CLAIM"])
    parser.description, parser.epilog = summary.capitalize() + ".", f"Example: verify {use}"
    parser.formatter_class, parser.allow_abbrev = argparse.RawDescriptionHelpFormatter, False
    gc.disable()  # imports make many objects and no garbage
    try:
        module = import_module(f"verifier.cli.{home}")
        module.configure(name, parser)
    finally:
        if not gc.get_freeze_count():
            gc.freeze()
        gc.set_threshold(100_000)  # a formula is very many small lists, and no garbage either
        gc.enable()
    return module


def _complete() -> None:
    import argcomplete

    from verifier import registry

    parser = argparse.ArgumentParser(prog="verify")
    commands, typed = parser.add_subparsers(), os.environ.get("COMP_LINE", "").split()
    for name in [*(name for name in COMMANDS if name != "CLAIM"), *registry.CLAIMS]:
        command = commands.add_parser(name)
        if name in typed[1:2]:
            _configure(name, command)
    argcomplete.autocomplete(parser)


def _file_of_claims(words: list[str]) -> dict[str, str]:
    """`--claims` is read first, as the options of a claim in that file come from it."""
    early = _Parser(prog="verify", add_help=False, allow_abbrev=False)
    early.add_argument("--claims", action="append", default=[])
    paths = early.parse_known_args(words)[0].claims
    if len(paths) > 1:
        raise BadInput("--claims takes one file")
    return {"claims": paths[0]} if paths else {}


def _dispatch(words: list[str]) -> int:
    match words:
        case [] | ["-h" | "--help" | "help"]:
            print(_overview())
            return 0 if words else 2
        case ["help" | "-h" | "--help", name, *rest]:
            words = [name, *rest, "--help"]
        case ["--version"]:
            print(f"verify {VERSION}")
            return 0
        case ["--completion", "bash" | "zsh" | "fish" as shell]:
            from argcomplete.shell_integration import shellcode

            print(shellcode(["verify"], shell=shell))
            return 0
    name, *rest = words
    if name.startswith("-"):
        raise BadInput(f"a command comes before {name}: `verify --help` lists them")
    parser = _Parser(prog=f"verify {name}")
    parser.set_defaults(**_file_of_claims(rest))
    return int(_configure(name, parser).run(name, **vars(parser.parse_args(rest))))


def main(words: list[str] | None = None) -> int:
    # No work here is linear algebra, and starting its threads is a third of numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # a last collection, over numba's objects, takes 0.15 s
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if "_ARGCOMPLETE" in os.environ:
        _complete()
    try:
        with redirect_stdout(cast(TextIO, failures.Output(sys.stdout))):
            try:
                return _dispatch(sys.argv[1:] if words is None else words)
            finally:
                sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        return failures.reported(error)


def program() -> NoReturn:
    """The command, in a process that does nothing else."""
    status = main()
    atexit.register(leaving.leave, status)
    sys.exit(status)
