"""Certificate in, valid or not out: `python -P -m verifier.checker PATH...` needs only numpy.

The claim is run again on the certificate's parameters and inputs, with its evidence in place of
a prover. The certificate is valid when all that it states follows from what that run derives.
"""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verifier import migration, registry
from verifier.kernel import certificate, fields
from verifier.kernel.errors import BadInput, Invalid, Unchecked, require
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Json
from verifier.kernel.question import rejecting
from verifier.kernel.replay import Mapper, Replay

if TYPE_CHECKING:
    from verifier.quantities.defined import Definitions


def check(path: Path, mapper: Mapper = map, define: "Definitions | None" = None) -> Replay:
    """The run that a certificate proves. Raises Invalid, with the reason, if there is none."""
    try:
        return check_fields(certificate.load(path), mapper, define)
    except OSError as error:
        if error.filename not in (str(path), str(path) + certificate.BESIDE):
            raise  # a fault of this machine says nothing about the certificate
        raise Invalid(f"the file cannot be read: {error.strerror}") from None


def check_fields(
    stored: dict[str, Json], mapper: Mapper = map, define: "Definitions | None" = None
) -> Replay:
    """`define` has the functions of the user's own quantities, which no certificate holds."""
    version = certificate.dumps(stored.get("format"))
    require(version in ("1", "2"), "this version reads only the formats 1 and 2")
    place = str(stored.get("claim"))[:60]
    with rejecting(place):
        finished = {}
        if version == "1":
            stored = migration.from_format_1(stored)
        else:
            stored = dict(stored)
            finished = _counts(stored.pop(certificate.PROGRESS, {}))
            certificate.require_fields(stored, certificate.FIELDS)
        claim = registry.get(stored["claim"])
        arguments = claim.arguments(stored["params"] | stored["inputs"], older=True)
    if arguments.get("define"):
        arguments["define"] = arguments["define"].supplied(define)
    with rejecting(place):
        # A run that was cut off may have been in a recomputation that would take years. So allow
        # those that it finished, and then one more at a time, until all that it states follows.
        evidence, sweeps = stored["evidence"], stored["sweeps"]
        for further in count() if stored["stopped"] else [inf]:
            run = Replay(claim, arguments, evidence, sweeps, mapper, further, finished)
            gap = next(_gaps(stored, run.evaluate()), None)
            if gap is None or not run.stopped:
                break
        if gap is None:
            run.stopped = "the certificate goes no further" if stored["stopped"] else None
            return run
        if rejections := run.rejections():
            raise Invalid(rejections[0])
        if version == "1" and claim.id in migration.CORRECTIONS:
            raise Invalid(f"{gap}. {migration.CORRECTIONS[claim.id]}")
        raise Invalid(gap)


def _counts(field: Json) -> dict[str, int]:
    require(isinstance(field, dict), f"its field {certificate.PROGRESS} has the wrong type")
    return {name: fields.integer(number, 0) for name, number in field.items()}


def _gaps(stored: dict[str, Json], run: Replay) -> Iterator[str]:
    """Each thing that the certificate states, and that does not follow from the run."""
    for field, derived in zip(("params", "inputs"), certificate.question(run), strict=True):
        for key, stated in stored[field].items():
            if key not in derived or not _equal(stated, derived[key]):
                yield _differs(f"{field}.{key}", stated, derived.get(key))
    if stored["verdict"] not in (run.verdict, "undecided"):
        yield _differs("verdict", stored["verdict"], run.verdict)
    for key, stated in stored["values"].items():
        if key not in run.values or not _follows(stated, run.values[key]):
            yield _differs(f"values.{key}", stated, run.values.get(key))
    for stated in stored["statements"]:
        if not _is_derived(stated, run):
            yield f"statements: checking does not give {_text(stated)[:200]}"
    for name in run.unused():
        yield f"the evidence for {name} is not used"


def _follows(stated: Json, derived: Any) -> bool:
    """Bounds follow from narrower ones, also in a table, and anything else only from itself."""
    if _is_table(stated) and _is_table(derived) and len(stated) == len(derived):
        return all(
            row.keys() <= proved.keys() and all(_follows(row[key], proved[key]) for key in row)
            for row, proved in zip(stated, derived, strict=True)
        )
    if not fields.is_interval(stated):
        return _equal(stated, derived)
    bounds = fields.interval(stated)
    if isinstance(derived, Interval):
        return derived.within(bounds)
    is_number = hasattr(derived, "denominator") and not isinstance(derived, bool)
    return Interval(derived, derived).within(bounds) if is_number else bounds == Interval()


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _is_derived(stated: Json, run: Replay) -> bool:
    """An open statement follows from a settled one, and an argued one from a checked one."""
    require(set(stated) == {"id", "true", "basis"}, "a statement is malformed")
    if stated["true"] is None and run.verdict == "solved":
        return True  # it stood for values that were open, and that the checker has settled
    return any(
        statement.id == stated["id"]
        and (stated["true"] is None or stated["true"] is statement.truth)
        and stated["basis"] in (statement.basis, "argued")
        for statement in run.statements
    )


def _equal(stated: Json, derived: Any) -> bool:
    """Equal as JSON, where 1 is not true, in any order of keys."""
    same_text = certificate.dumps(stated) == certificate.dumps(derived)
    return same_text or _text(stated) == _text(derived)


def _text(value: Any) -> str:
    return json.dumps(json.loads(certificate.dumps(value)), sort_keys=True)


def _differs(name: str, stated: Json, derived: Any) -> str:
    return f"{name}: it states {_text(stated)[:200]}, but checking gives {_text(derived)[:200]}"


def certificates(paths: Iterable[str | Path]) -> list[Path]:
    """The files named, and the `.json` files under the folders named.

    A nightly run's folder has a ledger, and beside that a summary, which is no certificate.
    """
    found = []
    for path in map(Path, paths):
        if not path.exists():
            raise BadInput(f"{path}: there is no such file or folder")
        if path.is_dir():
            summaries = {ledger.with_name("summary.json") for ledger in path.rglob("ledger.sqlite")}
            found += sorted(set(path.rglob("*.json")) - summaries)
        else:
            found.append(path)
    if not found:
        raise BadInput("there is nothing to check: name certificates, or folders that hold some")
    return found


def main(paths: Sequence[str]) -> int:
    try:
        found = certificates(paths)
    except BadInput as error:
        print(error, file=sys.stderr)
        return 2
    invalid = unfinished = False
    for path in found:
        try:
            run = check(path)
            outcome = ", ".join([f"valid: {run.claim.id} {run.verdict}", *run.qualifications])
        except Invalid as reason:
            outcome, invalid = f"INVALID: {reason}", True
        except Unchecked:
            outcome = "not checked: it needs its author's functions; use `verify check --define`"
            unfinished = True
        except MemoryError:
            outcome, unfinished = "not checked: it needs more memory than there is", True
        # Names come from strangers, so none may start a line or steer the terminal.
        print("".join(c if c.isprintable() else ascii(c)[1:-1] for c in f"{path}: {outcome}"))
    return 1 if invalid else 3 if unfinished else 0


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
