"""The parts of a prover's search, kept in a ledger so that the same command need not redo them."""

import io
import pickle
from collections.abc import Callable
from dataclasses import is_dataclass
from hashlib import sha256
from typing import Any, NamedTuple, Protocol

from verifier.driver.executor import Executor
from verifier.driver.relay import Sealed
from verifier.version import VERSION

_PLAIN = {
    ("fractions", "Fraction"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
    ("numpy._core.multiarray", "scalar"),
    ("numpy._core.numeric", "_frombuffer"),
}


class Ledger(Protocol):
    def get(self, sweep: str, key: str, claim: str = "") -> Any: ...
    def put(self, sweep: str, key: str, outcome: Any) -> None: ...
    def get_bytes(self, sweep: str, key: str) -> bytes | None: ...
    def put_bytes(self, sweep: str, key: str, outcome: bytes) -> None: ...
    def settle(self) -> None: ...


class _Ticket(NamedTuple):
    key: str
    found: bytes | None
    running: Any


class Recording(Executor):
    """Runs sealed work on another executor, unless the ledger has its result.

    The key covers the work, the item and the version, as another solver may answer otherwise.
    No result is believed: it is only a prover's material, and the evidence is checked as ever.
    """

    def __init__(
        self, executor: Executor, ledger: Ledger, sweep: str, resumed: Callable[[], None]
    ) -> None:
        self._executor, self._ledger, self._sweep, self._resumed = executor, ledger, sweep, resumed

    @property
    def ahead(self) -> int:
        return self._executor.ahead

    def submit(self, work: Sealed, item: bytes) -> _Ticket:
        key = f"part {VERSION} {sha256(work.digest + item).hexdigest()}"
        found = self._ledger.get_bytes(self._sweep, key)
        if found is not None and _is_data(found):
            return _Ticket(key, found, None)
        return _Ticket(key, None, self._executor.submit(work, item))

    def result(self, ticket: _Ticket) -> bytes:
        if ticket.found is not None:
            self._resumed()
            return ticket.found
        result: bytes = self._executor.result(ticket.running)
        self._ledger.put_bytes(self._sweep, ticket.key, result)
        return result

    def cancel(self, ticket: _Ticket) -> None:
        if ticket.found is None:
            self._executor.cancel(ticket.running)


class _DataOnly(pickle.Unpickler):
    """A ledger is a file that anyone may have made, so nothing in it may name code to run."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _PLAIN:
            return super().find_class(module, name)
        if module.startswith("verifier.provers.") and name.isidentifier():
            found = super().find_class(module, name)
            is_record = is_dataclass(found) or issubclass(found, tuple)
            if is_record and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def _is_data(pickled: bytes) -> bool:
    try:
        _DataOnly(io.BytesIO(pickled)).load()
    except Exception:  # whatever is wrong with it, it is work to do again
        return False
    return True
