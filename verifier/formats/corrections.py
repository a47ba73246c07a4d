"""The wrong answers of earlier releases, in one table for certificates and ledgers.

A certificate is checked in the same way whatever this table says. If it fails, the table gives the
reason. A ledger's entries are not checked again, so the table says which must be computed again.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from verifier import registry

Asked = Mapping[str, Any]  # a question's parameters; any may be absent, and inputs may be digests


class Correction(NamedTuple):
    """Before `release`, these claims could give a wrong answer. No claims means every claim."""

    release: str
    claims: tuple[str, ...]
    reason: str
    concerns: Callable[[Asked], object] = lambda _: True  # whether a question could be affected
    touches: Callable[[Any], bool] = lambda _: True  # whether one shard's result could be


def _has_undefined(part: Any) -> bool:
    return any(None in row for row in part["rows"])


CORRECTIONS = (
    Correction(
        "0.2.0",
        ("score",),
        "Release 0.1.0 broke a tie afresh at each test point, which no learner can, so the "
        "errors that it gave for ties could be too large.",
    ),
    Correction(
        "0.2.0",
        ("hunt",),
        "Release 0.1.0 passed over a class on which a quantity was undefined, even where the "
        "rest of the conjecture was false, so it could miss a counterexample.",
        touches=_has_undefined,
    ),
    Correction(
        "0.2.0",
        ("lemma2-range",),
        "Release 0.1.0 altered a union before it checked it, so it could accept a "
        "statement that is false of the class as given.",
    ),
)
# The last release in which a claim came to say more. A step that passed before then stays in the
# night's summary, with its release, until it has been climbed again.
STRENGTHENED = dict.fromkeys(registry.CLAIMS, "0.2.0")


def since(release: str, claim: str, asked: Asked) -> list[Correction]:
    """The corrections that came after this release, and that concern this question."""
    later = [one for one in CORRECTIONS if _is_before(release, one.release)]
    of_claim = [one for one in later if claim in one.claims or not one.claims]
    return [one for one in of_claim if one.concerns(asked)]


def is_weaker(release: str, claim: str) -> bool:
    """Whether the claim said less in this release than it does now."""
    return _is_before(release, STRENGTHENED.get(claim, release))


def _is_before(release: str, other: str) -> bool:
    return [*map(int, release.split("."))] < [*map(int, other.split("."))]
