"""Censuses of all classes of a shape, and hunts for the smallest counterexample among them."""

from collections.abc import Sequence

from verifier.kernel import census as kernel
from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run

MAX_LISTED = 2_000_000  # classes that a claim holds in memory


def classes(
    run: Run, points: int, labels: int | None = None, hypotheses: int | None = None
) -> Sequence[Ints]:
    """One table for each class with exactly these points and hypotheses, proved complete."""
    shapes = kernel.shapes(points, labels, hypotheses)
    if sum(v.labelled // v.order for v in map(kernel.view, shapes)) > MAX_LISTED:
        raise BadInput(f"this census has over {MAX_LISTED:,} classes, too many to run a claim on")
    return [table for part in run.map("classes", kernel.whole, shapes) for table in part]
