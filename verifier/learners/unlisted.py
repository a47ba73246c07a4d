"""Where a model has many queries, the bounds that need no list of them come first."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer
from verifier.kernel.run import Run
from verifier.learners.asking import posed
from verifier.learners.distributions import AllDistributions
from verifier.learners.families import HARD, LOCAL, Family, in_asking_order
from verifier.learners.few_tasks import FewTasks
from verifier.learners.models import ALL, Model
from verifier.learners.near_targets import NearTargets
from verifier.learners.questions import Finite, fitting
from verifier.learners.tasks import MAX_QUERIES, all_queries

_MANY_QUERIES = 1_000_000  # with fewer, listing them all is as quick as a look at a few


class Listed(NamedTuple):
    """The questions to ask. There are none if the first bounds are enough."""

    questions: Mapping[str, Finite | AllDistributions] = {}  # of families whose queries are listed
    unlisted: Mapping[str, FewTasks | NearTargets] = {}  # of the others, and any aid to those
    refusals: Mapping[str, str] = {}  # why each of the others has too many

    @property
    def aids(self) -> set[str]:
        return self.unlisted.keys() - self.refusals.keys()

    def excuses(self, bounds: Bounds, hints: Hints) -> list[str]:
        """Each limit that has left some families open, after their names."""
        names = defaultdict(list)
        for name, reason in self.refusals.items():
            if not hints.is_enough(bounds[name]):
                names[reason].append(name)
        return [f"{', '.join(some)}: {reason}" for reason, some in names.items()]


def _questions(
    table: Table, model: Model, families: Sequence[Family], refusal: str = ""
) -> Mapping[str, FewTasks | NearTargets]:
    if model.chosen or model.pairs == ALL or not model.has_tasks(table):
        return {}
    if model.agnostic:
        table.total("--agnostic")
    kind = NearTargets if model.n is None else FewTasks
    asked = list(map(model.learners, in_asking_order(families)))
    if kind is FewTasks and model.randomized and HARD in asked and LOCAL not in asked:
        asked.insert(0, LOCAL)  # its best replies are far quicker to find, and it bounds `hard`
    return {one.name: kind(table, model, one, refusal) for one in asked}


def _is_slow_to_list(table: Table, model: Model) -> bool:
    """Leave-one-out past its limit is not, since it is refused at once."""
    if model.n is not None:
        return _MANY_QUERIES < all_queries(table, model.n, model.distinct) <= MAX_QUERIES
    assert model.m is not None
    return bool(table.cells.size * len(table.points) ** model.m > _MANY_QUERIES)


def listed(
    run: Run, table: Table, model: Model, families: Sequence[Family], bounds: Bounds, hints: Hints
) -> Listed:
    """`posed` for each family that fits, after `bounds` has learnt what needs no list."""
    few, names = _questions(table, model, families), [family.name for family in families]
    if not few:
        return Listed(posed(run, table, model, families))
    if _is_slow_to_list(table, model) or any(map(run.has_stored, few.values())):
        run.settle(few, bounds, replace(hints, aids=few.keys() - names))
        if all(hints.is_enough(attained(bounds[name])) for name in names):
            return Listed()
    found = run.compute("tasks", fitting, table, model, list(map(model.learners, families)))
    if not found.refusals:
        return Listed(found.questions)
    past = [family for family in families if family.name in found.refusals]
    return Listed(found.questions, _questions(table, model, past, found.refusal), found.refusals)


def attained(known: Answer) -> Answer:
    """The bounds, less an upper bound that no learner goes with. A search should find one."""
    return known if known.upper_witness is not None else replace(known, upper=None)
