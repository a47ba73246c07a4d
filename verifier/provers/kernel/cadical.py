"""CaDiCaL 3.0, through PySAT's C module: a model, or a trimmed refutation in binary LRAT."""

import errno
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO

import numpy as np
import pysolvers

from verifier.kernel.fields import Ints
from verifier.provers.kernel.trim import trim

# Python sees Ctrl-C only between two calls of the solver, so each gets at most about a second of
# work: so many conflicts, and fewer where each must propagate through a large formula.
_ROUND, _SHORTEST_ROUND, _CONFLICTS_TIMES_CLAUSES = 10_000, 1_000, 500_000_000
_NO_SIGNAL_HANDLER = 0  # PySAT's own jumps out of the solver, and leaves SIGINT blocked
_ANSWERS = {1: True, -1: False}


class Solver:
    """An incremental solver, which writes its proof to `file` as it goes."""

    def __init__(self, file: IO[bytes], variables: int, options: Mapping[str, int]) -> None:
        self._handle = pysolvers.cadical300_new()
        for option, value in {"factor": 0, **options, "lrat": 1, "binary": 1}.items():
            pysolvers.cadical300_set(self._handle, option, value)
        self._file = file
        self._stream = pysolvers.cadical300_tracepr(self._handle, file)
        self._variables = variables
        self._clauses = 0
        pysolvers.cadical300_dec_vars(self._handle, variables)

    def add(self, flat: Ints) -> None:
        """Add flattened clauses."""
        add, handle, literals = pysolvers.cadical300_add_cl, self._handle, flat.data
        ends = (flat == 0).nonzero()[0].tolist()
        start = 0
        for end in ends:
            add(handle, literals[start:end])
            start = end + 1
        self._clauses += len(ends)

    def prefer(self, literals: Iterable[int]) -> None:
        """Try these literals before their negations."""
        known = [int(literal) for literal in literals if abs(literal) <= self._variables]
        if known:
            pysolvers.cadical300_setphases(self._handle, known)

    def solve(self, conflicts: int | None, assumptions: Sequence[int] = ()) -> bool | None:
        """Whether there is a model, or None if the conflicts ran out."""
        most = min(_ROUND, _SHORTEST_ROUND + _CONFLICTS_TIMES_CLAUSES // (self._clauses + 1))
        status = spent = 0
        while not status and (conflicts is None or spent < conflicts):
            budget = most if conflicts is None else min(most, conflicts - spent)
            pysolvers.cadical300_cbudget(self._handle, budget)
            status = pysolvers.cadical300_solve_lim(self._handle, assumptions, _NO_SIGNAL_HANDLER)
            spent += budget
        return _ANSWERS.get(status)

    @property
    def conflicts(self) -> int:
        """How many there have been in all."""
        return int(pysolvers.cadical300_acc_stats(self._handle)["conflicts"])

    def model(self, last: int) -> set[int]:
        """The true variables, up to `last`."""
        return {v for v in pysolvers.cadical300_model(self._handle) or () if 0 < v <= last}

    def refutation(self, ids: Ints, variables: Ints) -> bytes:
        """The proof of the empty clause, with clauses and variables renamed as `trim` says."""
        pysolvers.flushpr(self._stream)
        proof = None
        if self._file.seek(0, os.SEEK_END):
            proof = trim(np.memmap(self._file, mode="r").data, ids, variables)
        if proof is None:  # CaDiCaL goes on without a word when it cannot write
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), tempfile.gettempdir())
        return proof

    def close(self) -> None:
        """Free the solver. This must come before its file is closed."""
        pysolvers.cadical300_del(self._handle, self._file)
        # PySAT never closes its C stream. What is left in the buffer would be written at exit, to
        # whatever file has the descriptor's number by then.
        pysolvers.flushpr(self._stream)


@contextmanager
def started(variables: int, options: Mapping[str, int]) -> Iterator[Solver]:
    """A solver for the variables 1 to `variables`, with these of CaDiCaL's own options."""
    with tempfile.TemporaryFile() as file:
        solver = Solver(file, variables, options)
        try:
            yield solver
        finally:
            solver.close()
