"""The wrong answers of earlier releases, in one table for certificates and ledgers.

A certificate is checked in the same way whatever this table says. If it fails, the table gives the
reason. A ledger's entries are not checked again, so the table says which must be computed again.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from verifier import registry

Asked = Mapping[str, Any]  # a question's parameters; any may be absent, and inputs may be digests


class Correction(NamedTuple):
    """Before `release`, these claims could give a wrong answer. No claims means every claim."""

    release: str
    claims: tuple[str, ...]
    reason: str  # empty if the answer was right, and only the meaning of an option has changed
    concerns: Callable[[Asked], object] = lambda _: True  # whether a question could be affected
    touches: Callable[[Any], bool] = lambda _: True  # whether one shard's result could be


def _has_undefined(part: Any) -> bool:
    return any(None in row for row in part["rows"])


def _names_other_model(asked: Asked) -> bool:
    """Whether a term has an `m` under the command's `n`, or the reverse, with options to lose."""
    conditions = " ".join(str(asked.get(key)) for key in ("conjecture", "condition", "where"))
    named = set(re.findall(r"[(,]\s*([nm])\s*=", conditions))
    crosses = any(asked.get(size) is not None and named - {size} for size in "nm")
    flags = any(asked.get(key) for key in ("randomized", "distinct", "average"))
    return crosses and (flags or asked.get("epsilon") is not None)


def _lost_gaps(asked: Asked) -> bool:
    named = asked.get("class")
    return isinstance(named, str) and "partial-tree" in named and asked.get("undefined") != "*"


def ignored_list(asked: Asked) -> bool:
    """Whether `list` is given with no `list_ds`. It meant nothing then, and now it is for `any`."""
    return asked.get("list") is not None and "list_ds" not in str(asked)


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
    Correction(
        "0.3.0",
        ("hunt", "census", "find"),
        "Release 0.2.0 dropped options such as --randomized from a term that named the other "
        "kind of model, so it could give that term's value in the wrong model.",
        concerns=_names_other_model,
    ),
    Correction(
        "0.3.0",
        ("hunt", "census", "find"),
        "Release 0.2.0 tried a user's function on only a few renamed copies of each class, so it "
        "could miss a copy on which the value differs.",
        concerns=lambda asked: asked.get("define") and not asked.get("class"),
    ),
    Correction("0.3.0", ("hunt", "census", "find"), "", concerns=ignored_list),
    Correction(
        "0.3.0",
        (),
        "Release 0.2.0 took the gaps of partial-tree for a label unless --undefined was given, so "
        "its answer could be that of a total class.",
        concerns=_lost_gaps,
    ),
)
# The last release in which a claim came to say more. A step that passed before then stays in the
# night's summary, with its release, until it has been climbed again.
STRENGTHENED = dict.fromkeys(registry.CLAIMS, "0.2.0") | dict.fromkeys(
    [
        *("thm3-no-envelope", "thm3-marker-learner", "thm3-error-scale", "lemmaB-learnable"),
        *("lemma4-mixing", "lemma4-support", "lemma4-inversion", "thm4-weighted-srm"),
        *("thm4-finite-range", "thm5-localization", "thm5-disagreement", "thmA-learning"),
        *("ex5-completions", "ex5-blockers"),
    ],
    "0.3.0",
)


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
