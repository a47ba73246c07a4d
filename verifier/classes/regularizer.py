"""A user's regularizer: one number per hypothesis or, for a local one, one such list per point."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verifier.classes.table import Table
from verifier.kernel import fields
from verifier.kernel.claim import Kind
from verifier.kernel.errors import BadInput, require
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json


def ranks(psi: Sequence[Number]) -> Ints:
    """The same weak order, as the integers 0, 1, 2, ... with ties kept."""
    rank = {value: i for i, value in enumerate(sorted(set(psi)))}
    return np.array([rank[value] for value in psi], dtype=np.int64)


@dataclass(frozen=True)
class Regularizer:
    """ψ(h) is `rows[0][h]`. If it is local, ψ(h, x) is `rows[x][h]`."""

    rows: tuple[tuple[Number, ...], ...]
    local: bool = False

    def psi(self, table: Table) -> tuple[Number, ...]:
        """ψ(h) for each hypothesis of the table."""
        if self.local:
            raise BadInput("the regularizer is local, and this needs one number per hypothesis")
        return self.by_point(table)[0]

    def by_point(self, table: Table) -> tuple[tuple[Number, ...], ...]:
        """ψ(·, x) for each point of the table: the same list each time unless it is local."""
        hypotheses, points = table.cells.shape
        if self.local and len(self.rows) != points:
            raise BadInput(f"the regularizer has {len(self.rows)} lists for {points} points")
        for row in self.rows:
            if len(row) != hypotheses:
                raise BadInput(
                    f"the regularizer has {len(row)} numbers for {hypotheses} hypotheses"
                )
        return self.rows if self.local else self.rows * points

    def dump(self) -> Json:
        return {"local": self.rows} if self.local else {"psi": self.rows[0]}

    @classmethod
    def load(cls, field: Json) -> "Regularizer":
        require(isinstance(field, dict) and set(field) in ({"psi"}, {"local"}), "expected psi")
        rows = fields.items(field["local"]) if "local" in field else [field["psi"]]
        numbers = tuple(tuple(map(fields.rational, fields.items(row))) for row in rows)
        return cls(numbers, "local" in field)


REGULARIZER = Kind(
    "regularizers",
    Regularizer.load,
    Regularizer.dump,
    allowed="a JSON list with one number per hypothesis, or one such list per point",
)
