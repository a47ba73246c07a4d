"""The errors of learners. A class is a path, a construction, or rows in memory."""

from collections.abc import Sequence
from typing import Any

from verifier.api.claims import verify
from verifier.result import Result


def search(
    class_: Any,
    family: str | Sequence[str] | None = None,
    *,
    n: int | None = None,
    distinct: bool = False,
    m: int | None = None,
    pairs: Any = None,
    average: bool = False,
    below: Any = None,
    **options: Any,
) -> Result:
    """The least error of each family, with its best learner in `.learners`.

    The model is `n` (leave-one-out) or `m` (i.i.d.). `options` are those of `verify`.

    >>> search("hexagon", "any,hard", n=2, distinct=True).values
    {'any': 1, 'hard': 2}
    >>> search("hexagon", "hard", n=2, distinct=True, below=2).verdict
    'refuted'
    """
    model: Any = {"n": n, "distinct": distinct, "m": m, "pairs": pairs, "average": average}
    return verify("search", class_=class_, family=family, below=below, **model, **options)


def score(
    class_: Any,
    regularizer: Any,
    family: str = "hard",
    *,
    lambda_: Any = None,
    n: int | None = None,
    distinct: bool = False,
    m: int | None = None,
    pairs: Any = None,
    average: bool = False,
    **options: Any,
) -> Result:
    """The error of a given regularizer, with ties against it, and its worst task.

    >>> score([[0, 0], [0, 1], [1, 1]], [1, 0, 1], n=2, distinct=True).values
    {'error': 1}
    """
    model: Any = {"n": n, "distinct": distinct, "m": m, "pairs": pairs, "average": average}
    given: Any = {"class_": class_, "regularizer": regularizer, "family": family}
    return verify("score", lambda_=lambda_, **given, **model, **options)
