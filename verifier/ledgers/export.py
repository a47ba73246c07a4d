"""A sweep's classes as CSV, straight from its ledger."""

import io
from collections.abc import Iterator, Sequence
from csv import writer

from verifier.driver.sweeping import Sweeping
from verifier.kernel.errors import BadInput
from verifier.ledgers.ledger import Ledger

_SIZES = ("hypotheses", "points")


def csv(ledger: Ledger, run: Sweeping, names: Sequence[str]) -> Iterator[bytes]:
    """One row for each class: its size, its hypotheses as words, and its values by `names`."""
    kept = [at for at, name in enumerate(names) if name not in _SIZES]
    header = io.StringIO()
    writer(header, lineterminator="\n").writerow([*_SIZES, "table", *(names[at] for at in kept)])
    yield header.getvalue().encode()
    for key in run.recorded:
        if not (outcome := ledger.get(run.sweep, key)):
            raise BadInput("the ledger was damaged during the run: the same command repairs it")
        tables, rows = outcome[0]["tables"], [*map(tuple, outcome[0]["rows"])]
        words = tables[0].split() if tables else [""]  # a shard has one shape
        size = f"{len(words)},{len(words[0])}"
        # No cell needs quoting: each is made of digits, letters, spaces, dots and a slash.
        values = {r: "".join("," if r[at] is None else f",{r[at]}" for at in kept) for r in {*rows}}
        lines = [f"{size},{table}{values[row]}\n" for table, row in zip(tables, rows, strict=True)]
        yield "".join(lines).encode()
