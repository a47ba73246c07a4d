"""A user's own file of claims: reading it, and running its claims.

Only a verdict that says that it trusts such a file rests on this folder.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from verifier.claims import Paper
from verifier.kernel.claim import Claim
from verifier.kernel.run import Run

# While a user's claim runs, the public functions put their question to this, and start no run of
# their own. It takes the command, and a function that reads its arguments.
Ask = Callable[[Claim, Callable[[], dict[str, Any]]], Run]
ASK = ContextVar[Ask | None]("ask", default=None)


def read(claims: Any) -> Paper | None:
    """The paper that `--claims` names, if it was given."""
    if claims is None or isinstance(claims, Paper):
        return claims
    from verifier.own import loading

    return loading.read(claims)
