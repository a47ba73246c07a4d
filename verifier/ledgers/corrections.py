"""What each release changed, so that no ledger passes an older release's work for today's.

A release that corrects a value, or makes a claim say more, adds a line here.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from verifier import registry


class Correction(NamedTuple):
    """What earlier versions recorded for this claim is computed again.

    That is each step of a night, and each shard whose part it `touches`.
    """

    version: str
    claim: str
    touches: Callable[[Any], bool] = lambda _: True


def _has_undefined(part: Any) -> bool:
    return any(None in row for row in part["rows"])


CORRECTIONS = (
    Correction("0.2.0", "score"),
    Correction("0.2.0", "lemma2-range"),
    Correction("0.2.0", "hunt", _has_undefined),
)
# The last version in which a claim came to say more. A step that passed before then stays in the
# night's summary, with its version, until it has been climbed again.
STRENGTHENED = dict.fromkeys(registry.CLAIMS, "0.2.0")


def since(version: str, claim: str) -> list[Correction]:
    """The corrections to a claim that came after this version."""
    return [c for c in CORRECTIONS if c.claim == claim and _is_before(version, c.version)]


def is_weaker(version: str, claim: str) -> bool:
    """Whether the claim said less in this version than it does now."""
    return _is_before(version, STRENGTHENED.get(claim, version))


def _is_before(version: str, other: str) -> bool:
    return [*map(int, version.split("."))] < [*map(int, other.split("."))]
