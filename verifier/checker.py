"""Certificate in, valid or not out: `python -P check.pyz PATH...`, which needs only numpy.

Where the product is installed, the same program is `python -P -m verifier.checker`.

The claim is run again on the certificate's parameters and inputs, with its evidence in place of
a prover. The certificate is valid when all that it states follows from what that run derives.
"""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import chain, count
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verifier import registry
from verifier.claims import Paper
from verifier.formats import corrections, follows, older
from verifier.kernel import certificate, fields
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput, Invalid, PastLimit, Unchecked, require
from verifier.kernel.fields import Json
from verifier.kernel.question import rejecting
from verifier.kernel.replay import Mapper, Replay
from verifier.version import VERSION

if TYPE_CHECKING:
    from verifier.quantities.defined import Definitions

PROGRAM = "check.pyz"  # in a supplement, this checker
AUTHOR = "author"  # and beside it the folder of the author's own code and data
_RELEASE = re.compile(r"[0-9]{1,6}\.[0-9]{1,6}\.[0-9]{1,6}")


def check(
    path: Path, mapper: Mapper = map, define: "Definitions | None" = None, own: Paper | None = None
) -> Replay:
    """The run that a certificate proves. Raises Invalid, with the reason, if there is none."""
    try:
        return check_fields(certificate.load(path), mapper, define, own)
    except OSError as error:
        if error.filename not in (str(path), str(certificate.evidence_file(path))):
            raise  # a fault of this machine says nothing about the certificate
        raise Invalid(f"the file cannot be read: {error.strerror}") from None


def check_fields(
    stored: dict[str, Json],
    mapper: Mapper = map,
    define: "Definitions | None" = None,
    own: Paper | None = None,
) -> Replay:
    """`define` has a user's own quantities, and `own` their claims. No certificate holds code."""
    place = str(stored.get("claim"))[:60]
    with rejecting(place):
        stored = older.upgraded(stored)
        require(_RELEASE.fullmatch(stored["release"]), "its release is not of the form 1.2.3")
        asked = stored["params"] | stored["inputs"]
        claim = _claim(stored, own)
    try:
        with rejecting(place):
            arguments = claim.arguments(asked, older=True)
            if arguments.get("define"):
                arguments["define"] = arguments["define"].supplied(define)
            return _judged(stored, claim, arguments, mapper)
    except Invalid as failure:
        with rejecting(place):
            corrected = corrections.since(stored["release"], claim.id, asked)
        reasons = " ".join(correction.reason for correction in corrected)
        raise Invalid(f"{failure}. {reasons}" if reasons else str(failure)) from failure


def _claim(stored: dict[str, Json], own: Paper | None) -> Claim:
    """The certificate's claim. One that this release lacks may be true all the same."""
    if certificate.PIN in stored["inputs"]:
        return registry.get(stored["claim"], _pinned(stored["inputs"][certificate.PIN], own))
    try:
        return registry.get(stored["claim"])
    except BadInput:
        raise Unchecked(
            f"there is no claim {stored['claim']!r:.60} here. "
            f"Release {stored['release']} wrote the certificate, and this is release {VERSION}"
        ) from None


def _pinned(pin: Json, own: Paper | None) -> Paper:
    """The file that the reader has given, if it is the very one that the certificate pins."""
    (digest,) = fields.texts([pin["sha256"]])
    needs = "it rests on its author's own file of claims"
    if own is None:
        raise Unchecked(f"{needs}: pass that with --claims, if you trust it")
    if own.digest != digest:
        raise Unchecked(f"{needs}, which differs from {own.name}: its SHA-256 is {digest:.64}")
    return own


def _judged(
    stored: dict[str, Json], claim: Claim, arguments: dict[str, Any], mapper: Mapper
) -> Replay:
    """The run of a claim on the stored evidence, if all that is stated follows from it."""
    one_copy = older.on_one_copy(claim, arguments)
    try:
        run, fault = _replayed(stored, claim, arguments, mapper)
        is_final = not (fault and one_copy and older.fell_short(run, stored["verdict"]))
    except PastLimit:
        if not one_copy:
            raise
        is_final = False
    if one_copy and not is_final:
        run, fault = _replayed(stored, claim, one_copy, mapper)
    if fault:
        raise Invalid(fault)
    run.stopped = "the certificate goes no further" if stored["stopped"] else None
    if unused := ", ".join(dict.fromkeys(run.unused())):
        run.note(f"The evidence for {unused!r:.200} was not needed, and so was not checked.")
    return run


def _replayed(
    stored: dict[str, Json], claim: Claim, arguments: dict[str, Any], mapper: Mapper
) -> tuple[Replay, str | None]:
    """A run on the stored evidence, and the first thing stated that does not follow from it."""
    finished = _counts(stored[certificate.PROGRESS]) if certificate.PROGRESS in stored else None
    evidence, sweeps = stored["evidence"], stored["sweeps"]
    # A run that was cut off may have been in a recomputation that would take years. So allow
    # those that it finished, and then one more at a time, until all that it states follows.
    for further in count() if stored["stopped"] else [inf]:
        run = older.AnyFormat(claim, arguments, evidence, sweeps, mapper, further, finished)
        run.stated = fields.texts([statement["id"] for statement in stored["statements"]])
        run.evaluate()
        gap = next(chain(follows.other_parameters(stored, run), follows.gaps(stored, run)), None)
        if gap is None or not run.stopped:
            break
    return run, next(iter(run.rejections()), gap)


def _counts(field: Json) -> dict[str, int]:
    require(isinstance(field, dict), f"its field {certificate.PROGRESS} has the wrong type")
    return {name: fields.integer(number, 0) for name, number in field.items()}


def certificates(paths: Iterable[str | Path]) -> list[Path]:
    """The files named, and the `.json` files under the folders named.

    A nightly run's folder has a ledger, and beside that a summary, which is no certificate.
    Nor are the author's data in a supplement.
    """
    found = []
    for path in map(Path, paths):
        if not path.exists():
            raise BadInput(f"{path}: there is no such file or folder")
        if path.is_dir():
            summaries = {ledger.with_name("summary.json") for ledger in path.rglob("ledger.sqlite")}
            data = (one.with_name(AUTHOR).rglob("*.json") for one in path.rglob(PROGRAM))
            found += sorted(set(path.rglob("*.json")).difference(summaries, *data))
        elif path.suffix == ".zip" and _is_zip(path):
            raise BadInput(f"{path} is a zip: unpack it, and name the folder")
        else:
            found.append(path)
    if not found:
        raise BadInput("there is nothing to check: name certificates, or folders that hold some")
    return found


def _is_zip(path: Path) -> bool:
    from zipfile import is_zipfile

    return is_zipfile(path)


def _options(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Check certificates.", allow_abbrev=False)
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a certificate, or a folder")
    add("--values", action="store_true", help="also print what was asked and what was proved")
    add("--define", metavar="FILE.py", help="run this file, for its author's own quantities")
    add("--claims", metavar="FILE.py", help="run this file, for its author's own claims")
    return parser.parse_intermixed_args(words)


def _own_code(define: str | None, claims: str | None) -> tuple["Definitions | None", Paper | None]:
    """Run the files that the reader has named. Nothing else loads code outside the trusted part."""
    functions = paper = None
    try:
        if define is not None:
            from verifier.readers import definitions

            functions = definitions.read(define, {})
        if claims is not None:
            from verifier.own import loading

            paper = loading.read(claims)
    except ImportError:
        raise BadInput("this checker was packed for results that need no such file") from None
    return functions, paper


def _say(line: str) -> None:
    """Names come from strangers, so none may start a line or steer the terminal."""
    try:
        print("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line), flush=True)
    except BrokenPipeError:  # as after `| head`. Python's own exit code would mean "invalid"
        os._exit(141)


def main(words: Sequence[str]) -> int:
    options = _options(words)
    try:
        found = certificates(options.paths)
        define, own = _own_code(options.define, options.claims)
    except BadInput as error:
        print(error, file=sys.stderr)
        return 2
    invalid = unfinished = False
    for path in found:
        run = None
        try:
            run = check(path, map, define, own)
            outcome = ", ".join([f"valid: {run.claim.id} {run.verdict}", *run.qualifications])
        except Invalid as reason:
            outcome, invalid = f"INVALID: {reason}", True
        except Unchecked as reason:
            outcome, unfinished = f"not checked: {reason}", True
        except MemoryError:
            outcome, unfinished = "not checked: it needs more memory than there is", True
        _say(f"{path}: {outcome}")
        if run and options.values:
            proved = certificate.contents(run)
            for name in filter(proved.get, ("params", "inputs", "values", "statements")):
                _say(f"  {name}: {certificate.dumps(proved[name])}")
    return 1 if invalid else 3 if unfinished else 0


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
