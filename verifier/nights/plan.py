"""What the nightly run does: for each claim, a ladder of growing sizes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from verifier import readers
from verifier.kernel.errors import BadInput

OPEN = "open"  # in place of an expected verdict: nobody knows one


@dataclass(frozen=True, eq=False)
class Ladder:
    """`steps` maps each size, as it is written in the summary, to the claim's parameters."""

    name: str
    claim: str
    steps: dict[str, dict[str, Any]]
    expected: str | None  # if not the claim's own


def ladder(claim: str, name: str = "", expected: str | None = None, **params: Any) -> Ladder:
    """The lists among the parameters go up together, and the others stay as they are."""
    lists = {key: value for key, value in params.items() if isinstance(value, list)}
    steps = [params | dict(zip(lists, at, strict=True)) for at in zip(*lists.values(), strict=True)]
    return Ladder(name or claim, claim, {_size(step): step for step in steps or [params]}, expected)


def _size(params: dict[str, Any]) -> str:
    hidden = ("compute", "conjecture", "condition")
    shown = {k.rstrip("_"): v for k, v in params.items() if k not in hidden}
    return " ".join(key if v is True else f"{key}={v}" for key, v in shown.items() if v is not None)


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


_ORDERS = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 27, 64, 125, *(2**k for k in range(8, 17))]
_EFFORTS = [1, 10, 100, 1_000, 10_000, 100_000]
_CLASSES = ["hexagon", "cantor:points=6", "tree:d=2,depth=2", "incidence:q=2", "cantor:points=10"]
_SMALL = _census((3, 3), (4, 3), (4, 4), (5, 3))
_LARGER = _census((3, 3), (4, 3), (4, 4), (5, 3), (5, 4), (6, 3), (6, 4))
_ANY_LABELS = _census((4, 4), (5, 4), (6, 3), (6, 4), (5, 6), (7, 3), (6, 5), (7, 4))
_ALL_SIZES: dict[str, Any] = {"points": [2, 3, 2, 4, 2, 3, 5], "labels": [2, 2, 3, 2, 4, 3, 2]}
_UNWEIGHTED = "vc,natarajan,ds,graph,any,local,proper,consistent,hard"

PLAN: tuple[Ladder, ...] = (
    ladder("lemma2-range", class_=[*_CLASSES, "tree:d=2,depth=3", "incidence:q=3"]),
    ladder("lemma3-tree-learner", d=[2, 2, 2, 3], depth=[2, 3, 4, 3], m=[4, 8, 16, 32]),
    ladder("lemma3-dichotomy", d=[2, 2, 3, 2, 4], depth=[2, 4, 3, 6, 3]),
    ladder("thm3-no-envelope", d=[2, 2, 3, 4, 3, 6], m=[1, 2, 1, 1, 20, 200]),
    ladder("thm3-finite-range", d=[2, 3, 2, 4], m=[1, 1, 2, 1]),
    ladder("cor3-disambiguation", d=[2, 2, 3, 2], depth=[1, 2, 2, 3]),
    ladder("thm3-marker-learner", m=[10**4, 10**6, 10**12], markers=[2, 3, 2], hidden=[2, 1, 3]),
    ladder("thm3-poisoned", m=[1_290, 1_457, 10**4, 10**5, 10**7, 10**9]),
    ladder("thm3-sublinear", m=[5, 20, 60, 400, 2_000, 10_000], r=[3, 2, 3, 5, 10, 20]),
    ladder("thm3-sample-complexity", epsilon=["1/4", "1/20", "1/100"], delta=["1/2", "1/3", "1/5"]),
    ladder("thm3-error-scale", a=[8, 64, 250, 1_000, 5_000], m=[500, 2_000, 10**5, 10**6, 10**9]),
    ladder("thm4-finite-range", n=[1, 2]),
    ladder("lemma4-mixing", q=_ORDERS),
    ladder("lemma4-mixing", "min-edges-8", q=8, effort=_EFFORTS),
    ladder("lemma4-mixing", "min-edges-9", q=9, effort=_EFFORTS),
    ladder("lemma4-support", q=_ORDERS),
    ladder("lemma4-inversion", q=_ORDERS),
    ladder("thm4-weighted-srm", m=[1, 2, 3, 4, 5, 6]),  # at the paper's q = 2^(m+10)
    ladder("thm4-weighted-srm", "thm4-weighted-srm-table", m=[1, 2, 3, 8], q=[2, 3, 4, 4]),
    ladder("lemma4-owner-learner", q=[2, 2, 3, 4, 5], k=[4, 12, 24, 48, 96]),
    ladder("thm4-union", n=[1, 1, 1, 2], q=[2, 3, 4, 2]),
    ladder("lemma4-validation", q=[2, 3, 4, 5, 7], r=[4, 8, 12, 16, 30]),
    ladder("lemma4-edge-learner", n=[1, 2]),
    ladder("lemma4-triangles", n=[1, 2, 3, 4, 6, 8], m=[1, 2, 3, 3, 4, 4]),
    ladder("thm4-local", m=[2, 3, 4, 6, 9, 14]),  # at the paper's n = 2^(m−1)
    ladder("thm4-local", "thm4-local-exact", n=[1, 2, 2, 3, 3, 3], m=[2, 1, 3, 1, 2, 3]),
    ladder("thm4-local-soft", n=[1, 2, 2, 2], m=[1, 2, 6, 14]),
    ladder("ex5-completions", points=[4, 6, 8, 10], q=[2, 2, 3, 4], components=[2, 3, 4, 6]),
    ladder("thm5-fallback-core", **_LARGER),
    ladder("thm5-localization", **_LARGER),
    ladder("thm5-disagreement", **_LARGER),
    ladder("ex5-reveal", n=[1, 2, 3, 4, 5]),
    ladder("ex5-blockers", n=[2, 4, 6, 8, 10]),
    ladder("thm5-acyclicity", **_SMALL),
    ladder("prop5-menus", **_SMALL),
    ladder("prop5-menus-as-printed"),
    ladder("thm5-cycles", vertices=[2, 3, 3, 4, 3], weights=[2, 1, 2, 0, 3]),
    ladder("thm5-cycles-infinite", n=[50, 500]),
    ladder("lemmaA-marker", m=[16, 64, 200, 1_000], eta=["1/2", "1/4", "1/8", "1/16"]),
    ladder(
        "lemmaA-halfset",
        k=[3, 5, 200, 4_000, 10**9],
        n=[1, 1, 10, 50, 1_000],
        m=[2, 2, 20, 200, 10**4],
    ),
    ladder("thmA-weighted", **_LARGER),
    ladder("thmA-learning", m=[60, 100, 160]),
    ladder("lemmaB-learnable", m=[10**20, 10**25, 10**30], markers=[2, 3, 2], hidden=[2, 1, 3]),
    ladder("propB-pathology", m=[3, 5, 10, 30, 100]),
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


def chosen(only: str | Sequence[str] | None) -> list[Ladder]:
    """The ladders with these names, or all of them."""
    known = {one.name: one for one in PLAN}
    names = only.split(",") if isinstance(only, str) else only or known
    for name in (names := [name.strip() for name in names]):
        if name not in known:
            raise BadInput(f"the plan has no ladder {name!r}.{readers.suggestion(name, [*known])}")
    return [known[name] for name in dict.fromkeys(names)]
