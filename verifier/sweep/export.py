"""A sweep's classes as CSV, straight from its ledger."""

from collections.abc import Iterator

from verifier.classes.conjecture import Conjecture
from verifier.commands.survey import NAMES
from verifier.driver.sweeping import Sweeping
from verifier.kernel.errors import BadInput
from verifier.sweep.ledger import Ledger

_SIZES = ("hypotheses", "points")


def csv(ledger: Ledger, run: Sweeping) -> Iterator[bytes]:
    """One row for each class: its size, its hypotheses as words, and its values."""
    names = run.arguments.get("compute") or Conjecture(run.arguments["conjecture"], NAMES).names
    kept = [at for at, name in enumerate(names) if name not in _SIZES]
    yield ",".join([*_SIZES, "table", *(names[at] for at in kept)]).encode() + b"\n"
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
