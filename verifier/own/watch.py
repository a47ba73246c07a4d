"""Slips that Python lets pass, and by which a false claim could hold.

`rewriting` puts the calls of a `Watch` into a user's file. Each gives its value back unchanged.
"""

from collections.abc import Callable, Iterator, Mapping, MappingView, Set
from contextlib import contextmanager
from functools import partial
from types import CoroutineType, GeneratorType
from typing import Any, TypeVar

import numpy as np

from verifier.kernel.errors import BadInput
from verifier.own.values import Open, is_truth, refuse_float, truth

NAME = "__watch__"  # of the watch, in the file's module
WATCHED_CALLS = ("all", "any", "int", "round", "floor", "ceil", "trunc", "Fraction")
_NOT_RUN = (GeneratorType, CoroutineType, map)
_NESTED = {list, tuple, *_NOT_RUN}
_PLAIN = {int, bool, str, tuple, list}  # which are the most often compared
_Value = TypeVar("_Value")


class Watch:
    """It sees one run of one claim."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.error: Exception | None = None  # the first that no `except` may hide
        self._slip = ""
        self._owed, self._made = set[int](), set[int]()  # lines of statements

    def __reduce__(self) -> tuple[Any, ...]:
        """A function of the file may go to a worker, where it makes no statement."""
        return Watch, ()

    @contextmanager
    def block(self, owed: tuple[int, ...] = ()) -> Iterator[None]:
        """Code that no error may cut short, and that must make the statements at these lines."""
        self._owed.update(owed)
        try:
            yield
        except Exception as error:
            self.error = self.error or error
            raise

    def made(self, value: _Value, line: int) -> _Value:
        self._made.add(line)
        return value

    def dropped(self, value: object, line: int, how: str = "drops") -> None:
        """The value of a line that is only an expression, or the one that the claim returns."""
        if isinstance(value, _NOT_RUN):
            self._slipped(f"line {line}: this {how} a {type(value).__name__} that is never run")
        elif _has_doubt(value):
            self._slipped(
                f"line {line}: this {how} a comparison, which states nothing: "
                "call run.asserts(words, truth), or assign it to a variable if it does not matter"
            )

    def _slipped(self, words: str) -> None:
        self._slip = self._slip or words

    def require_no_slip(self) -> None:
        """For a claim that has ended, and that would hold."""
        if self._slip:
            raise BadInput(self._slip)
        if missed := self._owed - self._made:
            raise BadInput(
                f"line {min(missed)}: this statement was never reached, as in an empty loop or "
                "after a return. If that is meant, put it under an `if` or an `else`"
            )

    def exact(self, value: _Value) -> _Value:
        """A side of a comparison, a quotient or a power. An infinity is no rounded number."""
        if type(value) not in _PLAIN and not (isinstance(value, float) and np.isinf(value)):
            try:
                refuse_float(value)
            except BadInput:
                with self.block():
                    raise
        return value

    def settled(self, value: _Value) -> _Value:
        """A side of `is`, to which an open comparison would be neither True nor False."""
        if isinstance(value, Open):
            bool(value)
        return value

    def careful(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """A function that has one of the names in WATCHED_CALLS."""
        return partial(self._call, function)

    def _call(self, function: Callable[..., Any], /, *given: Any, **options: Any) -> Any:
        if function in (all, any) and len(given) == 1:
            return function(self._singles(given[0]))
        if function in (np.all, np.any) and given:
            self._refuse_kinds(given[0], Mapping, MappingView, Set, Iterator)
        else:
            given = tuple(map(self.exact, given))
        return function(*given, **options)

    def _refuse_kinds(self, truths: object, *unfit: type) -> None:
        if isinstance(truths, unfit):
            self._refuse(f"this would not look at the values in a {type(truths).__name__}")

    def _singles(self, truths: Any) -> Iterator[object]:
        if type(truths) is not GeneratorType:  # the usual kind, in a learner's inner loop
            self._refuse_kinds(truths, Mapping)
        for one in truths:
            if type(one) in _NESTED:
                self._refuse(f"a {type(one).__name__} is true whatever its entries are")
            yield one

    def _refuse(self, cause: str) -> None:
        with self.block():
            raise BadInput(f"{cause}: give all or any one flat list of comparisons")


def _has_doubt(value: object) -> bool:
    """Whether this is, or holds, a comparison that is false or open."""
    if isinstance(value, np.ndarray):
        return value.dtype == bool and not value.all()
    if isinstance(value, dict):
        return _has_doubt(list(value.values()))
    if isinstance(value, list | tuple):
        return any(map(_has_doubt, value))
    return is_truth(value) and not truth(value)
