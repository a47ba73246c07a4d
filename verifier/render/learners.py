"""Checked learners and obstructions, in the user's own names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer
from verifier.kernel.run import Run
from verifier.learners.families import FAMILIES, Family, Scored, selected
from verifier.learners.least_error import Obstruction
from verifier.learners.tasks import Tasks, numbered

Examples = Iterable[tuple[Any, Any]]  # (point, label), by name
_SHOWN, _RANKED, _SAMPLES = 40, 12, 6  # the tasks, hypotheses and samples that are worth reading


def _words(tasks: Tasks, examples: Ints) -> str:
    table, pairs = tasks.table, (divmod(e, len(tasks.table.labels)) for e in examples.tolist())
    return " ".join(f"({table.points[x]},{table.labels[y]})" for x, y in pairs) or "(empty)"


def task_name(tasks: Tasks, task: int) -> str:
    """The labelled points of a leave-one-out task, or the number and target of a pair."""
    table, target = tasks.table, tasks.targets[task]
    if tasks.points is None:
        return f"pair {task} (target {table.hypotheses[target]})"
    points = tasks.points[task]
    return _words(tasks, points * len(table.labels) + table.cells[target, points])


@dataclass(frozen=True, eq=False)
class Learner:
    """A learner that the checker has scored. Points, labels and hypotheses go by their names.

    `family` is where it was found, which may be a narrower family than was asked for.
    """

    tasks: Tasks
    scored: Scored

    @property
    def family(self) -> str:
        return self.scored.family

    @property
    def _kind(self) -> Family:
        return FAMILIES[self.family]

    @property
    def error(self) -> Number:
        return self.scored.error(self.tasks)

    @property
    def psi(self) -> list[Any] | None:
        """ψ as `score` takes it: a number per hypothesis, or for `local` such a list per point."""
        rows = list(map(list, self.scored.psi))
        return (rows if self._kind.per_point else rows[0]) if rows else None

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
        table, x = self.tasks.table, _find(self.tasks.table.points, point, "point")
        examples = [
            _find(table.points, p, "point") * len(table.labels) + _find(table.labels, y, "label")
            for p, y in sample
        ]
        if len(examples) != self.tasks.samples.shape[1]:
            raise BadInput(f"the size of a sample is {self.tasks.samples.shape[1]} in this model")
        mistakes = self._mistakes(examples)
        if mistakes.all():
            raise BadInput("no hypothesis is consistent with the sample")
        if self.tasks.stand_in is not None:
            examples = [self.tasks.stand_in.get(e, -1) for e in examples]
        if self.tasks.stand_in is not None or self.tasks.points is not None:
            examples.sort()
        h = self._output(self._samples.get(tuple(examples)), x, mistakes)
        return table.word(h, [x])[0]

    @cached_property
    def _samples(self) -> dict[tuple[int, ...], int]:
        return {tuple(row): s for s, row in enumerate(self.tasks.samples.tolist())}

    @cached_property
    def _asked(self) -> dict[tuple[int, int], int]:
        tasks = self.tasks
        keys = zip(tasks.sample.tolist(), tasks.point.tolist(), strict=True)
        return dict(zip(keys, tasks.asked.tolist(), strict=True))

    def _output(self, s: int | None, x: int, mistakes: Any) -> int:
        """Where the model never asks, any consistent hypothesis will do."""
        psi, lambdas, choices = self.scored.psi, self.scored.lambdas, self.scored.choices
        if choices is not None:
            key = self._asked.get((s, x)) if s is not None and self._kind.per_point else s
            return int(mistakes.argmin() if key is None else choices[key])
        own = lambdas if len(lambdas) <= 1 else [lambdas[s or 0]]
        size = self.tasks.samples.shape[1]
        return int(selected(self._kind, mistakes[None], size, psi[x % len(psi)], own).argmax())

    def worst_task(self) -> Json:
        """The task that costs most, with its error and a hypothesis that labels it."""
        tasks, worst = self.tasks, int(self.scored.costs.argmax())
        cost = int(self.scored.costs[worst]) * (len(tasks.targets) if tasks.average else 1)
        target = tasks.table.hypotheses[tasks.targets[worst]]
        if tasks.points is None:
            return {"pair": worst, "target": target, "error": tasks.error(cost)}
        return {"points": task_name(tasks, worst), "target": target, "mistakes": cost}

    def shown(self) -> Json:
        """A regularizer in full, or the choices on a few of the samples that leave a doubt."""
        tasks, table, psi = self.tasks, self.tasks.table, self.scored.psi
        kind = self._kind
        weight = {"lambda": self.lambda_} if kind.shifted else {}
        if kind.regularized and kind.per_point:
            return {"psi": dict(zip(table.points, psi, strict=True)), **weight}
        if kind.ordered:
            return {"order": self._order(), "psi": psi[0]}
        if kind.shifted:
            return {"psi": psi[0], **weight}
        rows = {"order": self._order()} if kind.regularized else {}
        owner = kind.decisions(tasks)
        labels = np.bincount(
            tasks.asked[numbered(tasks.asked * len(table.labels) + tasks.label)[0]]
        )
        queries = np.argsort(labels[tasks.asked] == 1, kind="stable")
        queries = queries[np.sort(numbered(owner[queries])[0])]
        for q in queries[:_SAMPLES].tolist():
            s, x = int(tasks.sample[q]), int(tasks.point[q])
            after = f"after {_words(tasks, tasks.samples[s])}"
            if self.scored.choices is not None and self._kind.per_point:
                label = table.labels[table.cells[self.scored.choices[owner[q]], x]]
                rows[f"{after}, at {table.points[x]}"] = f"predicts {label}"
            else:
                h = self._output(s, x, self._mistakes(tasks.samples[s]))
                rows[after] = f"picks {table.hypotheses[h]}"
        return rows | ({"…": f"{len(queries):,} in all"} if len(queries) > _SAMPLES else {})

    def _order(self) -> str:
        names, psi = self.tasks.table.hypotheses, self.scored.psi[0]
        ties = groupby(sorted(range(len(psi)), key=psi.__getitem__)[:_RANKED], psi.__getitem__)
        order = " < ".join(" = ".join(names[h] for h in tied) for _, tied in ties)
        return order + " …" * (len(psi) > _RANKED)

    def _mistakes(self, examples: Any) -> Any:
        points, labels = np.divmod(np.array(examples, dtype=int), len(self.tasks.table.labels))
        return (self.tasks.table.cells[:, points] != labels).sum(axis=1, dtype=np.int8)


def _find(names: tuple[str, ...], name: Any, what: str) -> int:
    if str(name) not in names:
        raise BadInput(f"there is no {what} {name!s:.40}")
    return names.index(str(name))


def _reason(tasks: Tasks, why: Obstruction, count: int, bound: Number) -> str:
    some = f"{count:,} {'task' if tasks.points is not None else 'pair'}{'s' * (count != 1)}"
    if why.rule == "subsets":
        return "every order, by a dynamic programme over subsets"
    if why.rule == "core":
        shape = "a cycle" if bound == 2 else "a core"
        return f"{shape} of {some}: whichever ψ reaches last loses {bound} of its edges"
    if why.rule != "weights":
        proof = "an LRAT refutation" if why.rule == "refutation" else "a branch tree"
        return proof if tasks.average else f"no such learner stays below {bound} on {some}: {proof}"
    if tasks.average:
        return f"the best choice after each sample still leaves {bound}"
    assert why.weights is not None
    if not why.weights.any():
        return f"after one sample, every choice costs one of {some} at least {bound}"
    if why.weights.min() < why.weights.max():
        return f"the weighted mean error on {some} forces {bound}"
    if tasks.points is not None and bound == 1 and count == 2:
        return "2 tasks that no learner gets both right"
    if tasks.points is not None and FAMILIES[why.family].unrestricted:
        return f"a dense part of the one-inclusion graph: {some}, with a mean above {bound - 1}"
    return f"the mean error on {some} forces {bound}"


def _obstruction(tasks: Tasks, why: Obstruction, bound: Number) -> Json:
    some = [] if why.tasks is None or tasks.average else why.tasks.tolist()
    rows: list[Json] = [{"task": task_name(tasks, task)} for task in some[: _SHOWN + 1]]
    if why.weights is not None and why.weights.min() < why.weights.max():
        rows = [row | {"weight": w} for row, w in zip(rows, why.weights.tolist(), strict=False)]
    elif rows:
        rows = [[row["task"]] for row in rows]
    reason = _reason(tasks, why, len(some), bound)
    return {"reason": reason, "tasks": rows} if 0 < len(rows) <= _SHOWN else reason


def _shown(found: Mapping[str, Answer], tasks: Mapping[str, Tasks]) -> dict[str, Json]:
    """For each family, its best learner and why none is better. Each is spelt out once."""
    witness: dict[str, Json] = {}
    for name, answer in found.items():
        entry, scored, why = {}, answer.upper_witness, answer.lower_witness
        if scored is not None:
            shared = scored.family != name and found[scored.family].upper_witness is scored
            learner = Learner(tasks[scored.family], scored)
            entry["learner"] = f"that of {scored.family}" if shared else learner.shown()
        if why is not None and answer.lower:
            shared = why.family != name and found[why.family].lower_witness is why
            entry["obstruction"] = (
                f"that of {why.family}"
                if shared
                else _obstruction(tasks[why.family], why, answer.lower)
            )
        if entry:
            witness[name] = entry
    return witness


def of(run: Run) -> dict[str, Learner]:
    """The best learner of each family in a run of `search`, or the given one in `score`."""
    found: Mapping[str, Answer] = run.witness.get("found", {})
    return {
        name: Learner(run.witness["tasks"][scored.family], scored)
        for name, answer in found.items()
        if (scored := answer.upper_witness)
    }


def witness(run: Run) -> dict[str, Json]:
    """What a run of `search` or `score` has found, in words."""
    if run.claim.id == "score":
        scored = [*of(run).values()]
        return {"worst_task": scored[0].worst_task()} if scored else {}
    return _shown(run.witness.get("found", {}), run.witness.get("tasks", {}))
