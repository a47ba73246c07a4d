"""The ways in which a command ends without an answer."""


class BadInput(ValueError):
    """The user's input cannot be taken. The message names the place and the cause."""


class PastLimit(BadInput):
    """The input is past a stated limit on size."""


class Unchecked(BadInput):
    """A certificate can be checked only with something that its reader has not given."""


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


def refuse_above(limit: int, count: int, what: str, advice: str = "") -> None:
    """Refuse work that needs `count` of `what`, before it begins, if that is past the limit."""
    if count > limit:
        exponent = (int(count).bit_length() - 1) * 3 // 10  # as 2^10 is over 10^3
        shown = f"{count:,}" if exponent < 18 else f"over 10^{exponent}"
        message = f"this needs {shown} {what}, and the limit is {limit:,}"
        raise PastLimit(f"{message}: {advice}" if advice else message)
