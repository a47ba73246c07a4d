"""The commands that are claims and no more. A class is a path, a construction, or rows in memory.

Each function only names its command's parameters, for help and completion, and passes them all on.
"""

from collections.abc import Sequence
from typing import Any

from verifier.api.claims import verify
from verifier.result import Result

Names = str | Sequence[str]


def _command(name: str, /, options: dict[str, Any], **named: Any) -> Result:
    return verify(name, **named, **options)


def dim(
    class_: Any,
    kind: Names | None = None,
    *,
    regularizer: Any = None,
    undefined: object = None,
    **options: Any,
) -> Result:
    """Dimensions of a class, with their witnesses.

    `options` are those of `verify`, and the arguments of the quantities.

    >>> dim("hexagon").values
    {'vc': None, 'natarajan': 1, 'ds': 2, 'graph': 2}
    >>> dim([[0, 0], [0, 1], [1, 0]], kind="d_od", regularizer=[0, 1, 1]).values
    {'d_od': 1}
    """
    return _command("dim", **locals())


def pseudocube(
    class_: Any = None,
    *,
    dim: int,
    labels: int | None = None,
    natarajan: int | None = None,
    **options: Any,
) -> Result:
    """A pseudocube in a projection of a class, or over so many labels, or proof that there is none.

    >>> pseudocube(dim=2, labels=3, natarajan=1).values["size"]
    6
    """
    return _command("pseudocube", **locals())


def search(
    class_: Any,
    family: Names | None = None,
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
    return _command("search", **locals())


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
    return _command("score", **locals())


def pac(
    class_: Any,
    family: Names | None = None,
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
    return _command("pac", **locals())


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
    return _command("envelope", **locals())


def census(
    points: int,
    labels: int | None = None,
    hypotheses: int | None = None,
    compute: Names | None = None,
    **options: Any,
) -> Result:
    """Every class of a shape up to isomorphism, and the joint distribution of some quantities.

    The options are the model (`n`, `distinct`, `m`, `average`) and those of `verify`.

    >>> census(points=2, labels=2, compute="vc").values["distribution"]
    [{'vc': 0, 'classes': 1}, {'vc': 1, 'classes': 3}, {'vc': 2, 'classes': 1}]
    """
    return _command("census", **locals())


def hunt(
    conjecture: str,
    points: int | None = None,
    hypotheses: int | None = None,
    labels: int | None = None,
    **options: Any,
) -> Result:
    """The smallest counterexample with at most so many points and hypotheses, if there is one.

    >>> hunt("ds == natarajan", points=2, hypotheses=6).values["hypotheses"]
    6
    """
    return _command("hunt", **locals())


def find(
    condition: str,
    points: int,
    labels: int | None = None,
    hypotheses: int | None = None,
    **options: Any,
) -> Result:
    """A class on exactly so many points that meets the condition, or a proof that there is none.

    The options are `symmetry`, `effort`, `define`, the model, and those of `verify`.

    >>> find("ds == 2 and natarajan == 1", points=2, labels=3).values["hypotheses"]
    6
    """
    return _command("find", **locals())
