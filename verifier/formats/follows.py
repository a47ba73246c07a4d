"""When what a certificate states follows from a run. See "What follows from what" in the manual."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from verifier.kernel import certificate, fields
from verifier.kernel.errors import require
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Json
from verifier.kernel.run import Run


def other_parameters(stored: Mapping[str, Json], run: Run) -> Iterator[str]:
    """Each parameter or input that the certificate states, and that is not the run's."""
    for field, derived in zip(("params", "inputs"), certificate.question(run), strict=True):
        for key, stated in stored[field].items():
            if key not in derived or not _equal(stated, derived[key]):
                yield _differs(f"{field}.{key}", stated, derived.get(key))


def gaps(stored: Mapping[str, Json], run: Run) -> Iterator[str]:
    """Each verdict, value or statement of the certificate that does not follow from the run."""
    if stored["verdict"] not in (run.verdict, "undecided"):
        yield _differs("verdict", stored["verdict"], run.verdict)
    for key, stated in stored["values"].items():
        if not follows(stated, run.values.get(key, Interval())):
            yield _differs(f"values.{key}", stated, run.values.get(key))
    for stated in stored["statements"]:
        if not _is_derived(stated, run):
            yield f"statements: checking does not give {_text(stated)[:200]}"


def follows(stated: Json, derived: Any) -> bool:
    """Anything follows from itself. Bounds also follow from narrower ones, even in a table."""
    if _equal(stated, derived):  # first, since a user's own names may be `lower` and `upper`
        return True
    if _is_table(stated) and _is_table(derived) and len(stated) == len(derived):
        return all(
            row.keys() <= proved.keys() and all(follows(row[key], proved[key]) for key in row)
            for row, proved in zip(stated, derived, strict=True)
        )
    if not fields.is_interval(stated):
        return False
    bounds = fields.interval(stated)
    if isinstance(derived, Interval):
        return derived.within(bounds)
    is_number = hasattr(derived, "denominator") and not isinstance(derived, bool)
    return Interval(derived, derived).within(bounds) if is_number else bounds == Interval()


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _is_derived(stated: Json, run: Run) -> bool:
    """An open statement says nothing, and an argued one follows from a checked one."""
    require(set(stated) == {"id", "true", "basis"}, "a statement is malformed")
    return stated["true"] is None or any(
        statement.id == stated["id"]
        and stated["true"] is statement.truth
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
