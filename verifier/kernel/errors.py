"""The ways in which a command ends without an answer."""


class BadInput(ValueError):
    """The user's input cannot be taken. The message names the place and the cause."""


class Invalid(Exception):
    """Evidence or a certificate does not prove what it states."""


class Stopped(Exception):
    """A limit was reached before a recomputation was complete."""


class Fault(RuntimeError):
    """The product went wrong, for instance by making evidence that its checker rejects."""


def require(condition: object, reason: str) -> None:
    """Reject evidence unless `condition` is true. Unlike `assert`, `python -O` keeps it."""
    if not condition:
        raise Invalid(reason)
