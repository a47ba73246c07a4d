"""Values as a user's claim sees them. What the bounds do not decide is open, and never false."""

import operator
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any, NoReturn

import numpy as np

from verifier.kernel import certificate, fields
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, Number, simplest
from verifier.kernel.run import Run
from verifier.render.numbers import number

Stop = Callable[[], NoReturn]  # ends the run as undecided
_FLOATS = (float, np.floating, Decimal)


def refuse_float(value: object) -> None:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        raise BadInput("an array of floats is not exact: give it dtype=int, or use Fractions")
    if isinstance(value, _FLOATS):
        raise BadInput(
            f"{value} is a float, which is not exact: use a Fraction, such as Fraction(1, 3), "
            "and compare powers in place of roots or logarithms"
        )


def _without_floats(operation: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Any, *others: Any) -> Any:
        for other in others:
            refuse_float(other)
        refuse_float(result := operation(self, *others))  # as a root would be
        return guarded(result)

    return method


class Exact(Fraction):
    """A fraction that never meets a float, since to Python a third is above `1 / 3`.

    A fraction that is computed from it is one too.
    """

    __hash__ = Fraction.__hash__


_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
_REFLECTED = tuple(f"r{name}" for name in _ARITHMETIC)
for _name in ("eq", "lt", "le", "gt", "ge", "neg", "pos", "abs", *_ARITHMETIC, *_REFLECTED):
    setattr(Exact, f"__{_name}__", _without_floats(getattr(Fraction, f"__{_name}__")))


def guarded(value: Any) -> Any:
    """A value on its way to a user's code."""
    return Exact(value) if isinstance(value, Fraction) else value


class _Unsettled:
    """Whatever needs to know the value ends the run."""

    __array_ufunc__ = None  # so that numpy leaves its operators to us

    def __init__(self, stop: Stop) -> None:
        self._stop = stop

    def _needed(self, *_: object) -> NoReturn:
        self._stop()

    __bool__ = __hash__ = __index__ = __int__ = __float__ = __round__ = __abs__ = _needed
    __floor__ = __ceil__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _needed
    __pow__ = __rpow__ = __rtruediv__ = _needed


class Open(_Unsettled):
    """The truth of a comparison that the bounds do not decide."""

    def __and__(self, other: object) -> "Open | bool":
        return False if truth(other) is False else self

    def __or__(self, other: object) -> "Open | bool":
        return True if truth(other) is True else self

    __rand__, __ror__ = __and__, __or__
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _Unsettled._needed
    __add__ = __radd__ = __xor__ = __rxor__ = __hash__ = _Unsettled._needed

    def __repr__(self) -> str:
        return "open"


def is_truth(value: object) -> bool:
    return isinstance(value, bool | np.bool_ | Open)


def truth(value: object) -> bool | None:
    """True, false or open (None). Nothing else counts as one, as a 0 or a list would to Python."""
    if not is_truth(value):
        raise BadInput(f"expected a comparison, or True or False, and not {value!r:.40}")
    return None if isinstance(value, Open) else bool(value)


class Bounded(_Unsettled):
    """A number of which only bounds are proved. None stands for a side with no bound."""

    def __init__(self, bounds: Interval, stop: Stop) -> None:
        super().__init__(stop)
        self.bounds, self.lower, self.upper = bounds, guarded(bounds.lower), guarded(bounds.upper)

    def __add__(self, other: object) -> "Bounded":
        ours, theirs = self.bounds, _bounds(other)
        lower = None if ours.lower is None or theirs.lower is None else ours.lower + theirs.lower
        upper = None if ours.upper is None or theirs.upper is None else ours.upper + theirs.upper
        return Bounded(Interval(lower, upper), self._stop)

    def __mul__(self, other: object) -> "Bounded":
        factor, ends = self._factor(other), (self.bounds.lower, self.bounds.upper)
        lower, upper = (None if end is None else end * factor for end in ends)
        return Bounded(Interval(upper, lower) if factor < 0 else Interval(lower, upper), self._stop)

    def _factor(self, other: object) -> Number:
        factor = _bounds(other).value
        return self._needed() if isinstance(factor, Interval) else factor

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: object) -> "Bounded":
        return self * Fraction(1, self._factor(other))

    def __neg__(self) -> "Bounded":
        return self * -1

    def __sub__(self, other: object) -> "Bounded":
        return self + -Bounded(_bounds(other), self._stop)

    def __rsub__(self, other: object) -> "Bounded":
        return -self + other

    def _compared(self, relation: Callable[[int, int], bool], other: object) -> bool | Open:
        """It is settled if it comes out the same at each sign that the difference may have."""
        difference = (self - other).bounds
        is_possible = {
            -1: not difference.at_least(0),
            0: Interval(0, 0).within(difference),
            1: not difference.at_most(0),
        }
        truths = {relation(sign, 0) for sign in is_possible if is_possible[sign]}
        return truths.pop() if len(truths) == 1 else Open(self._stop)

    def __eq__(self, other: object) -> Any:
        return self._compared(operator.eq, other) if _is_numeric(other) else self._needed()

    def __ne__(self, other: object) -> Any:
        return self._compared(operator.ne, other) if _is_numeric(other) else self._needed()

    def __lt__(self, other: object) -> bool | Open:
        return self._compared(operator.lt, other)

    def __le__(self, other: object) -> bool | Open:
        return self._compared(operator.le, other)

    def __gt__(self, other: object) -> bool | Open:
        return self._compared(operator.gt, other)

    def __ge__(self, other: object) -> bool | Open:
        return self._compared(operator.ge, other)

    __hash__ = _Unsettled._needed

    def __repr__(self) -> str:
        return number(self.bounds)


def _is_numeric(value: object) -> bool:
    return isinstance(value, Bounded | Rational | float)


def _bounds(value: object) -> Interval:
    if isinstance(value, Bounded):
        return value.bounds
    refuse_float(value)
    if not isinstance(value, Rational):
        raise BadInput(f"expected a number, and not {value!r:.40}")
    return Interval(_plain_number(value), _plain_number(value))


def _plain_number(value: Rational) -> Number:
    return simplest(Fraction(int(value.numerator), int(value.denominator)))


class Row(dict[str, Any]):
    """A part of a value, by name. A misspelt name is an error, also in `get`."""

    def get(self, name: str, _: object = None) -> Any:
        return self[name]


class Values(Mapping[str, Any]):
    """The values of one command by name. `holds` is its verdict, as true, false or open."""

    def __init__(self, run: Run, stop: Stop, refuse: Callable[[BadInput], NoReturn]) -> None:
        self._run, self._stop, self._refuse = run, stop, refuse
        self._is_read = False

    @property
    def is_overlooked(self) -> bool:
        """Whether the command has stated something that is not proved, and nothing was read."""
        return bool(self._run.statements) and self._run.verdict != "holds" and not self._is_read

    def get(self, name: str, _: object = None) -> Any:
        """A default would hide a misspelt name."""
        return self[name]

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str):
            self._not_one_value()
        if name not in self._run.values or not self._is_final(name):
            self._require_decided()
        self._is_read = True
        return name in self._run.values

    def __getitem__(self, name: str) -> Any:
        values, command = self._run.values, self._run.claim.id
        if str(name) not in self:
            self._refuse(BadInput(f"{command} gave no value {name!r}: it gave {', '.join(values)}"))
        return self._seen(values[name])

    def _is_final(self, name: str) -> bool:
        """Whether a value means in an undecided result what it means in any other.

        Bounds do, and so do the rows of a range. But a count or a list may still be short, and
        None may only say that nothing was found yet.
        """
        values = self._run.values
        if isinstance(values[name], Interval) or name == "rows":
            return True
        are_measures = all(isinstance(one, Rational | Interval | None) for one in values.values())
        return are_measures and not self._run.statements and values[name] is not None

    def _require_decided(self) -> None:
        if self._run.verdict == "undecided":
            self._stop()

    def _seen(self, value: Any) -> Any:
        if isinstance(value, Interval):
            bare = Interval(value.lower, value.upper)
            return self._seen(value.value) if value.exact else Bounded(bare, self._stop)
        if isinstance(value, Fraction):
            return value.numerator if value.denominator == 1 else Exact(value)
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, Mapping):
            return Row({key: self._seen(entry) for key, entry in value.items()})
        if isinstance(value, list | tuple):
            return [self._seen(entry) for entry in value]
        return value

    def __iter__(self) -> Iterator[str]:
        if self._run.statements:  # which values there are may depend on how those come out
            self._require_decided()
        return iter(self._run.values)

    def __len__(self) -> int:
        return len(list(iter(self)))

    @property
    def holds(self) -> bool | Open:
        if self._run.verdict == "solved":
            raise BadInput(f"this {self._run.claim.id} asks no question: compare its values")
        verdict, self._is_read = self._run.verdict, True
        return Open(self._stop) if verdict == "undecided" else verdict == "holds"

    def __eq__(self, other: object) -> bool:
        """To Python they would differ from any number, even from the only one among them."""
        return super().__eq__(other) if isinstance(other, Mapping) else self._not_one_value()

    def _not_one_value(self, *_: object) -> NoReturn:
        name = next(iter(self._run.values), "name")
        raise BadInput(
            f"{self._run.claim.id} gives its values by name: compare one, as in values[{name!r}]"
        )

    __lt__ = __le__ = __gt__ = __ge__ = _not_one_value

    def __bool__(self) -> NoReturn:
        raise BadInput("values are neither true nor false: compare one, or use their `.holds`")

    def __repr__(self) -> str:
        return f"<the values of {self._run.claim.id}>"


def recorded(value: Any) -> Any:
    """A value that a claim reports, as a certificate can hold it."""
    refuse_float(value)
    if isinstance(value, Bounded):
        return value.bounds
    if isinstance(value, Open):
        return Interval()
    if isinstance(value, np.ndarray | np.generic):
        return recorded(value.tolist())
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Integral | Fraction):
        return _plain_number(value)
    if isinstance(value, list | tuple | range):
        return list(map(recorded, value))
    if isinstance(value, Mapping):
        entries = {str(key): recorded(entry) for key, entry in value.items()}
        if fields.is_interval(entries) or certificate.points_beside(entries):
            raise BadInput(f"a certificate has its own use for the keys {', '.join(entries)}")
        return entries
    raise BadInput(f"a value is a number, a text, or a list or dict of those, not {value!r:.40}")
