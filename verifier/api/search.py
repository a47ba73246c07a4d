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
    epsilon: Any = None,
    mistakes: int | None = None,
    randomized: bool = False,
    below: Any = None,
    tolerance: Any = None,
    tasks: Any = None,
    undefined: Any = None,
    agnostic: bool = False,
    list: int | None = None,
    votes: int | None = None,
    **options: Any,
) -> Result:
    """The least error of each family, with its best learner in `.learners`.

    The model is `n` (leave-one-out) or `m` (i.i.d.), with `pairs` a list, a file, "uniform" or
    "all". With `tasks`, a list or a file, only those count. `options` are those of `verify`.

    >>> search("hexagon", "any,hard", n=2, distinct=True).values
    {'any': 1, 'hard': 2}
    >>> search("hexagon", "hard", n=2, distinct=True, below=2).verdict
    'refuted'
    """
    model: Any = {"n": n, "distinct": distinct, "m": m, "pairs": pairs, "average": average}
    learners: Any = {"family": family, "mistakes": mistakes, "randomized": randomized}
    asked: Any = {"epsilon": epsilon, "below": below, "tolerance": tolerance}
    model |= {"tasks": tasks, "undefined": undefined, "agnostic": agnostic}
    asked |= {"list": list, "votes": votes}
    return verify("search", class_=class_, **model, **learners, **asked, **options)


def score(
    class_: Any,
    regularizer: Any = None,
    family: str | None = None,
    *,
    learner: Any = None,
    lambda_: Any = None,
    n: int | None = None,
    distinct: bool = False,
    m: int | None = None,
    pairs: Any = None,
    average: bool = False,
    epsilon: Any = None,
    below: Any = None,
    tolerance: Any = None,
    tasks: Any = None,
    undefined: Any = None,
    agnostic: bool = False,
    list: int | None = None,
    votes: int | None = None,
    **options: Any,
) -> Result:
    """The error of a given regularizer, with ties against it, or of `learner(sample, point)`.

    >>> score([[0, 0], [0, 1], [1, 1]], [1, 0, 1], n=2, distinct=True).values
    {'error': 1}
    >>> score([[0, 0], [0, 1], [1, 1]], learner=lambda sample, x: 0, n=2, distinct=True).values
    {'error': 2}
    """
    model: Any = {"n": n, "distinct": distinct, "m": m, "pairs": pairs, "average": average}
    given: Any = {"class_": class_, "regularizer": regularizer, "family": family}
    asked: Any = {"epsilon": epsilon, "below": below, "tolerance": tolerance}
    model |= {"tasks": tasks, "undefined": undefined, "agnostic": agnostic}
    asked |= {"list": list, "votes": votes}
    return verify("score", learner=learner, lambda_=lambda_, **given, **model, **asked, **options)


def pac(
    class_: Any,
    family: str | Sequence[str] | None = None,
    *,
    epsilon: Any,
    delta: Any,
    mistakes: int | None = None,
    randomized: bool = False,
    below: int | None = None,
    **options: Any,
) -> Result:
    """The sample complexity of each family, with a learner that attains it in `.learners`.

    >>> pac("hexagon", "any,hard", epsilon="1/4", delta="3/5").values
    {'any': 2, 'hard': 3}
    """
    learners: Any = {"family": family, "mistakes": mistakes, "randomized": randomized}
    asked: Any = {"epsilon": epsilon, "delta": delta, "below": below}
    return verify("pac", class_=class_, **learners, **asked, **options)


def envelope(
    class_: Any,
    *,
    n: int | None = None,
    distinct: bool = False,
    m: int | None = None,
    pairs: Any = None,
    average: bool = False,
    epsilon: Any = None,
    error: Any = None,
    below: int | None = None,
    **options: Any,
) -> Result:
    """The least DS dimension of a class that holds this one and learns it properly.

    >>> envelope("hexagon", n=2, distinct=True).values["ds"]
    2
    """
    model: Any = {"n": n, "distinct": distinct, "m": m, "pairs": pairs, "average": average}
    asked: Any = {"epsilon": epsilon, "error": error, "below": below}
    return verify("envelope", class_=class_, **model, **asked, **options)
