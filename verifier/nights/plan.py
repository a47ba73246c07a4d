"""What the nightly run does: for each claim, a ladder of growing sizes."""

from collections.abc import Sequence
from typing import Any

from verifier import builtin, readers
from verifier.claims import Ladder, Paper, ladder
from verifier.kernel.errors import BadInput

OPEN = "open"  # in place of an expected verdict: nobody knows one


def _census(*shapes: tuple[int, int]) -> dict[str, Any]:
    return {"hypotheses": [n for n, _ in shapes], "points": [p for _, p in shapes]}


def _open_question(name: str, condition: str, points: list[int]) -> tuple[Ladder, Ladder]:
    """All binary classes, and the cyclic ones, which a search gets much further among.

    The first number of points is small enough to be settled at once.
    """
    shared: dict[str, Any] = {"condition": condition, "points": points, "labels": 2}
    return (
        ladder("find", name, OPEN, **shared),
        ladder("find", f"{name}-cyclic", OPEN, **shared, symmetry="cyclic"),
    )


_LARGER = _census((3, 3), (4, 3), (4, 4), (5, 3), (5, 4), (6, 3), (6, 4))
_ANY_LABELS = _census((4, 4), (5, 4), (6, 3), (6, 4), (5, 6), (7, 3), (6, 5), (7, 4))
_ALL_SIZES: dict[str, Any] = {"points": [2, 3, 2, 4, 2, 3, 5], "labels": [2, 2, 3, 2, 4, 3, 2]}
_UNWEIGHTED = "vc,natarajan,ds,graph,any,local,proper,consistent,hard"

PLAN: tuple[Ladder, ...] = (
    *builtin.paper().ladders(),
    ladder("census", "census-n2", **_ALL_SIZES, compute=_UNWEIGHTED, n=2, distinct=True),
    ladder("census", "census-n3", **_ALL_SIZES, compute=_UNWEIGHTED, n=3),
    ladder("census", "census-any-labels", **_ANY_LABELS, compute=_UNWEIGHTED, n=2, distinct=True),
    ladder("census", "census-orders", **_LARGER, compute="graph,fallback_core,d_od,d_sod"),
    ladder(
        "census", "census-weighted", **_LARGER, compute="proper,weighted,weighted_fixed,hard", n=2
    ),
    ladder("hunt", "hunt-chain", conjecture="natarajan <= ds <= graph", **_LARGER),
    ladder(
        "hunt",
        "hunt-gap",
        "refuted",
        conjecture="local == any",
        **_census((5, 4), (6, 4)),
        n=2,
        distinct=True,
    ),
    *_open_question("vc2-rtd4", "vc <= 2 and rtd >= 4", list(range(7, 15))),
    *_open_question("vc3-rtd6", "vc <= 3 and rtd >= 6", list(range(7, 15))),
    # The sizes left out would fall back on a census of a million classes that each need a solver.
    *_open_question("nctd-above-vc", "nctd > vc", [4, 5, 6, *range(8, 13)]),
    *_open_question("compression-above-vc", "compression > vc", [3, 4, 6, 8]),
)


def chosen(only: str | Sequence[str] | None, own: Paper | None = None) -> list[Ladder]:
    """The ladders with these names, or all of them."""
    known = {one.name: one for one in (*PLAN, *(own.ladders() if own else ()))}
    names = only.split(",") if isinstance(only, str) else only or known
    for name in (names := [name.strip() for name in names]):
        if name not in known:
            raise BadInput(f"the plan has no ladder {name!r}.{readers.suggestion(name, [*known])}")
    return [known[name] for name in dict.fromkeys(names)]
