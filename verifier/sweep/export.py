"""A sweep's classes as CSV, straight from its ledger."""

from collections.abc import Iterator
from csv import writer
from io import StringIO

from verifier.driver.sweeping import Sweeping, sweep_name
from verifier.kernel.conjecture import Conjecture
from verifier.kernel.errors import BadInput
from verifier.paper.commands.quantities import NAMES
from verifier.sweep.ledger import Ledger

_SIZES = ("hypotheses", "points")


def csv(ledger: Ledger, run: Sweeping) -> Iterator[bytes]:
    """One row for each class: its size, its hypotheses as words, and its values."""
    names = run.arguments.get("compute") or Conjecture(run.arguments["conjecture"], NAMES).names
    kept = [at for at, name in enumerate(names) if name not in _SIZES]
    yield ",".join([*_SIZES, "table", *(names[at] for at in kept)]).encode() + b"\n"
    for key in run.recorded:
        if not (outcome := ledger.get(sweep_name(run), key)):
            raise BadInput("the ledger was damaged during the run: the same command repairs it")
        text = StringIO()
        writer(text, lineterminator="\n").writerows(
            [words.count(" ") + 1, len(words.partition(" ")[0]), words, *(row[at] for at in kept)]
            for words, row in zip(outcome[0]["tables"], outcome[0]["rows"], strict=True)
        )
        yield text.getvalue().encode()
