"""Learners that the checker has scored on finitely many tasks, for users to read and to call."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json
from verifier.learners.families import Family, Scored, selected
from verifier.learners.randomized import Mixture
from verifier.learners.tasks import Tasks, numbered
from verifier.render.tasks import Examples, examples_of, find, share, task, words

_RANKED, SAMPLES = 12, 6  # the hypotheses and the samples that are worth reading
Rows = Sequence[Sequence[Number]]


def regularizer(table: Table, kind: Family, psi: Rows, lambdas: Sequence[Number]) -> Json:
    """ψ with its λ. Where λ depends on the sample, only the order of ψ."""
    weight = {"lambda": lambdas[0]} if kind.shifted else {}
    if kind.per_point:
        return {"psi": dict(zip(table.points, psi, strict=True)), **weight}
    if kind.shifted:
        return {"psi": psi[0], **weight}
    value = psi[0].__getitem__
    ties = groupby(sorted(range(len(psi[0])), key=value)[:_RANKED], value)
    order = " < ".join(" = ".join(table.hypotheses[h] for h in tied) for _, tied in ties)
    order += " …" * (len(psi[0]) > _RANKED)
    return {"order": order, "psi": psi[0]} if kind.ordered else {"order": order}


def as_given(kind: Family, psi: Rows) -> list[Any] | None:
    """ψ as `score` takes it: a number per hypothesis, or in a local family a list per point."""
    rows = list(map(list, psi))
    return (rows if kind.per_point else rows[0]) if rows else None


def _in_doubt(tasks: Tasks, kind: Family) -> Ints:
    """A query of each decision, and first of those at which the tasks disagree."""
    labels = np.bincount(
        tasks.asked[numbered(tasks.asked * len(tasks.table.labels) + tasks.label)[0]]
    )
    queries = np.argsort(labels[tasks.asked] == 1, kind="stable")
    return queries[np.sort(numbered(kind.decisions(tasks)[queries])[0])]


def _decision(tasks: Tasks, kind: Family, query: int) -> str:
    after = f"after {words(tasks.table, tasks.samples[tasks.sample[query]])}"
    return f"{after}, at {tasks.table.points[tasks.point[query]]}" if kind.per_point else after


def _answer(tasks: Tasks, kind: Family, query: int, h: int) -> str:
    """The label that a hypothesis gives or, if it is chosen before the test point, its name."""
    table = tasks.table
    return table.word(h, [tasks.point[query]])[0] if kind.per_point else table.hypotheses[h]


def _worst_task(tasks: Tasks, costs: Any, scale: int = 1) -> Json:
    worst = int(costs.argmax())
    cost = share(costs[worst], scale) * (len(tasks.targets) if tasks.average else 1)
    if tasks.points is None:
        return {"pair": worst, **task(tasks, worst), "error": tasks.error(cost)}  # type: ignore[arg-type]
    target = tasks.table.hypotheses[tasks.targets[worst]]
    return {"points": task(tasks, worst)["task"], "target": target, "mistakes": cost}


@dataclass(frozen=True, eq=False)
class Learner:
    """A deterministic learner. Points, labels and hypotheses go by their names.

    `family` is where it was found, which may be a narrower family than was asked for.
    """

    tasks: Tasks
    scored: Scored
    kind: Family

    @property
    def family(self) -> str:
        return self.scored.family

    @property
    def error(self) -> Number:
        return self.scored.error(self.tasks)

    @property
    def psi(self) -> list[Any] | None:
        return as_given(self.kind, self.scored.psi)

    @property
    def lambda_(self) -> Number | None:
        """λ, if there is one for all samples."""
        return self.scored.lambdas[0] if len(self.scored.lambdas) == 1 else None

    def __repr__(self) -> str:
        return f"<{self.family} learner with error {self.error}>"

    def predict(self, sample: Examples, point: Any) -> str:
        """The label at a test point after a sample of (point, label) pairs.

        Of tied minimisers, which only a user's own ψ has, it follows the first.
        """
        table, x = self.tasks.table, find(self.tasks.table.points, point, "point")
        examples = examples_of(table, sample, self.tasks.samples.shape[1])
        return table.word(self._output(self.decision(examples, x), x, examples), [x])[0]

    def decision(self, examples: list[int], x: int) -> int | None:
        """The number of the decision that a sample and a test point call for, if a task asks."""
        tasks = self.tasks
        if tasks.stand_in is not None:
            examples = [tasks.stand_in.get(e, -1) for e in examples]
        if tasks.stand_in is not None or tasks.points is not None:
            examples = sorted(examples)
        s = self._samples.get(tuple(examples))
        return self._asked.get((s, x)) if s is not None and self.kind.unrestricted else s

    @cached_property
    def _samples(self) -> dict[tuple[int, ...], int]:
        return {tuple(row): s for s, row in enumerate(self.tasks.samples.tolist())}

    @cached_property
    def _asked(self) -> dict[tuple[int, int], int]:
        tasks = self.tasks
        keys = zip(tasks.sample.tolist(), tasks.point.tolist(), strict=True)
        return dict(zip(keys, tasks.asked.tolist(), strict=True))

    def _output(self, decision: int | None, x: int, examples: Any) -> int:
        """Where the model never asks, any consistent hypothesis will do."""
        psi, lambdas, choices = self.scored.psi, self.scored.lambdas, self.scored.choices
        points, labels = np.divmod(np.array(examples, dtype=int), len(self.tasks.table.labels))
        mistakes = (self.tasks.table.cells[:, points] != labels).sum(axis=1, dtype=np.int8)
        if choices is not None:
            return int(mistakes.argmin() if decision is None else choices[decision])
        own = lambdas if len(lambdas) <= 1 else [lambdas[decision or 0]]
        row = psi[x % len(psi)]
        return int(selected(self.kind, mistakes[None], len(points), row, own).argmax())

    def worst_task(self) -> Json:
        """The task that costs most, with its error and a hypothesis that labels it."""
        return _worst_task(self.tasks, self.scored.costs)

    def shown(self) -> Json:
        """A regularizer in full, or the choices on a few of the samples that leave a doubt."""
        tasks, kind, scored = self.tasks, self.kind, self.scored
        rows = regularizer(tasks.table, kind, scored.psi, scored.lambdas) if scored.psi else {}
        if kind.ordered or kind.shifted:
            return rows
        queries, decisions = _in_doubt(tasks, kind), kind.decisions(tasks)
        verb = "predicts" if kind.per_point else "picks"
        for q in queries[:SAMPLES].tolist():
            h = self._output(decisions[q], tasks.point[q], tasks.samples[tasks.sample[q]])
            rows[_decision(tasks, kind, q)] = f"{verb} {_answer(tasks, kind, q, h)}"
        return rows | ({"…": f"{len(queries):,} in all"} if len(queries) > SAMPLES else {})


@dataclass(frozen=True, eq=False)
class MixedLearner:
    """A randomised learner: a mixture of deterministic `learners`."""

    tasks: Tasks
    mixture: Mixture
    kind: Family

    @property
    def family(self) -> str:
        return self.mixture.family

    @property
    def error(self) -> Number:
        return self.mixture.error(self.tasks)

    @cached_property
    def learners(self) -> list[Learner]:
        return [Learner(self.tasks, scored, self.kind) for scored in self.mixture.learners]

    def __repr__(self) -> str:
        return f"<randomised {self.family} learner with error {self.error}>"

    def chances(self, sample: Examples, point: Any) -> dict[str, Number]:
        """The chance of each label at a test point, after a sample of (point, label) pairs."""
        table, shares, sample = self.tasks.table, self.mixture.shares, list(sample)
        if shares.ndim > 1:
            examples = examples_of(table, sample, self.tasks.samples.shape[1])
            decision = self.learners[0].decision(examples, find(table.points, point, "point"))
            shares = shares[:, decision or 0]  # where no task asks, all the learners agree
        labels = Counter[str]()
        for learner, part in zip(self.learners, shares, strict=True):
            labels[learner.predict(sample, point)] += part
        return {y: share(part, self.mixture.scale) for y, part in labels.items() if part}

    def worst_task(self) -> Json:
        """The task that costs most, with its expected error and a hypothesis that labels it."""
        return _worst_task(self.tasks, self.mixture.costs, self.mixture.scale)

    def shown(self) -> Json:
        """Each learner with its chance or, if each decision draws for itself, each lottery."""
        tasks, kind, (_, scored, shares, scale, _) = self.tasks, self.kind, self.mixture
        if shares.ndim == 1 and kind.regularized:
            parts = zip(shares, self.learners, strict=True)
            return {"mixture": [{"chance": share(n, scale), **one.shown()} for n, one in parts]}
        decisions, lotteries = kind.decisions(tasks), {}
        for q in _in_doubt(tasks, kind).tolist():
            d, lottery = decisions[q], Counter[str]()
            for one, part in zip(scored, shares if shares.ndim == 1 else shares[:, d], strict=True):
                assert one.choices is not None
                if part:
                    lottery[_answer(tasks, kind, q, one.choices[d])] += part
            lotteries[_decision(tasks, kind, q)] = {y: share(n, scale) for y, n in lottery.items()}
        return lotteries
