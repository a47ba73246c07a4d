"""A learner that the checker has scored, for users to read and to call."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from typing import Any

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json
from verifier.learners.families import NOTHING, Family
from verifier.learners.learner import Layer, Learner, selected
from verifier.learners.models import NO_LABEL
from verifier.learners.multisets import Multisets
from verifier.learners.simplex import monomials
from verifier.learners.tasks import Tasks, numbered
from verifier.render.tasks import Examples, chances_of, examples_of, find, pair, share, task, words

_RANKED, SAMPLES = 12, 6  # the hypotheses and the samples that are worth reading


@dataclass(frozen=True, eq=False)
class Predictor:
    """A learner, with points, labels and hypotheses by their names.

    `family` is where it was found, which may be a narrower family than was asked for. On all
    distributions, `error` is an upper bound.
    """

    checked: Learner[Any]

    @property
    def family(self) -> str:
        return self.checked.family.name

    @property
    def error(self) -> Number:
        return self.checked.error

    @property
    def psi(self) -> list[Any] | None:
        """ψ as `score` takes it: a number per hypothesis, or in a local family a list per point."""
        if len(self._regularizers) != 1:
            return None
        rows = list(map(list, self.checked.layers[0].psi))
        return rows if self.checked.family.per_point else rows[0]

    @property
    def lambda_(self) -> Number | None:
        """λ, if there is one for all samples."""
        lambdas = [value for layer in self.checked.layers for value in layer.lambdas]
        return lambdas[0] if len(lambdas) == 1 else None

    def __repr__(self) -> str:
        kind = "randomised " * (self.checked.scale > 1) + self.family
        return f"<{kind} learner with error {'at most ' * bool(self.checked.worst)}{self.error}>"

    def predict(self, sample: Examples, point: Any) -> str | list[str] | None:
        """The label at a test point, after a sample of (point, label) pairs, or a list of labels.

        It is None where a vote is tied, or the output is undefined. Of tied minimisers, which only
        `erm` and a user's own ψ have, it follows the first.
        """
        if self.checked.scale > 1:
            raise BadInput("this learner is randomised: `chances` gives the chance of each label")
        labels, kind = list(self.chances(sample, point)), self.checked.family
        return labels if kind.unrestricted and kind.members > 1 else next(iter(labels), None)

    def chances(self, sample: Examples, point: Any) -> dict[str, Number]:
        """The chance that each label is predicted at a test point, after a sample.

        A deterministic learner shares out the orderings of a sample among its layers, in the order
        of a dictionary.
        """
        on = self.checked.on
        realizable = isinstance(on, Multisets) or on.realizable
        examples = np.array(examples_of(on.table, sample, on.m, realizable), dtype=np.int64)
        x = find(on.table.points, point, "point")
        decision, turn = self._decision(examples, x)
        parts = [_entry(layer.shares, decision) for layer in self.checked.layers]
        found = Counter[str]()
        for layer, part in zip(self.checked.layers, parts, strict=True):
            labels = self._labels(layer, decision, examples, x)
            if self.checked.scale == 1 and turn < part:
                return dict.fromkeys(labels, 1)
            turn -= part
            found.update(dict.fromkeys(labels, part))
        return {label: share(part, sum(parts)) for label, part in found.items() if part}

    def worst_task(self) -> Json:
        """The task that costs most, with its error. On all distributions, the worst one found."""
        on, costs = self.checked.on, self.checked.costs
        if self.checked.worst is not None:
            target, masses, error = self.checked.worst
            return {**pair(on.table, target, chances_of(masses)), "error": error}
        worst = int(costs.argmax())
        cost = share(costs[worst], self.checked.scale) * (len(costs) if on.average else 1)
        if on.points is None:
            return {"pair": worst, **task(on, worst), "error": on.error(cost)}
        target = on.table.hypotheses[on.targets[worst]]
        points = task(on, worst)["task"]
        if on.realizable:
            return {"points": points, "target": target, "mistakes": cost}
        return {"points": points, "best_hypothesis": target, "further_mistakes": cost}

    def shown(self) -> Json:
        """Its regularizers, or what it does where a sample leaves a doubt."""
        on, kind = self.checked.on, self.checked.family
        parts = [(n, _regularizer(on.table, kind, layer)) for layer, n in self._regularizers]
        if len(parts) > 1:
            total = sum(n for n, _ in parts)
            return {"mixture": [{"chance": share(n, total), **rows} for n, rows in parts]}
        rows = parts[0][1] if parts else {}
        if kind.ordered or kind.shifted:
            return rows
        if isinstance(on, Multisets):
            return rows | dict(self._on_multisets(on))
        if self.checked.scale > 1:
            return rows | {place: _chances(drawn) for place, drawn in self._on_tasks(on)}
        for place, drawn in islice(self._on_tasks(on), SAMPLES):
            rows[place] = self._in_words(drawn)
        decisions = kind.decisions(on).max() + 1
        return rows | ({"…": f"{decisions:,} in all"} if decisions > SAMPLES else {})

    @cached_property
    def _regularizers(self) -> list[tuple[Layer, int]]:
        """A layer of each ψ with the share of that ψ, which is the same on all samples."""
        layers = (layer for layer in self.checked.layers if layer.psi)
        groups = (list(same) for _, same in groupby(layers, lambda layer: id(layer.psi)))
        return [(same[0], sum(layer.shares[0] for layer in same)) for same in groups]

    def _decision(self, examples: Ints, x: int) -> tuple[int | None, int]:
        """The decision on a sample and a test point, if a task asks, and the ordering's turn."""
        on = self.checked.on
        if isinstance(on, Multisets):
            points, labels = np.divmod(examples, len(on.table.labels))
            shape = on.shapes.number[tuple(np.bincount(points, minlength=len(on.table.points)))]
            s = on.sample[(on.table.cells[:, points] == labels).all(axis=1).argmax(), shape]
            row = x * self.checked.family.per_point
            return row * len(on.shape) + s, _rank(points.tolist(), len(on.table.points))
        held = examples.tolist()
        if on.stand_in is not None:
            held = [on.stand_in.get(e, -1) for e in held]
        if on.stand_in is not None or on.points is not None:
            held.sort()
        return self._decisions.get((*held, x * self.checked.family.per_point)), 0

    @cached_property
    def _decisions(self) -> dict[tuple[int, ...], int]:
        """The number of each decision, by its examples and then its test point, or 0."""
        tasks, kind = self.checked.on, self.checked.family
        first = numbered(kind.decisions(tasks))[0]
        keys = np.c_[tasks.samples[tasks.sample[first]], tasks.point[first] * kind.per_point]
        return {tuple(key): d for d, key in enumerate(keys.tolist())}

    def _labels(self, layer: Layer, decision: int | None, examples: Ints, x: int) -> list[str]:
        """The labels that a layer predicts: one, a list, or none."""
        table = self.checked.on.table
        if layer.labels is not None and decision is not None:
            labels = layer.labels[decision]
        else:
            members = self._members(layer, decision, examples, x)
            labels = self.checked.family.predictions(table.cells[members, x])
        names = (table.labels[y] for y in sorted(set(labels.tolist()) - {NOTHING}))
        return [name for name in names if name != NO_LABEL]

    def _members(self, layer: Layer, decision: int | None, examples: Ints, x: int) -> Ints:
        """Where the model never asks, any hypothesis with the fewest mistakes will do."""
        if layer.choices is not None and decision is not None:
            members: Ints = layer.choices.reshape(-1, self.checked.family.members)[decision]
            return members
        table = self.checked.on.table
        points, labels = np.divmod(examples, len(table.labels))
        mistakes = (table.cells[:, points] != labels).sum(axis=1, dtype=np.int8)
        mistakes -= mistakes.min()
        if not layer.psi:
            return np.array([mistakes.argmin()])
        row = _entry(layer.psi, x)
        lambdas = [_entry(layer.lambdas, decision)] if layer.lambdas else []
        best = selected(self.checked.family, mistakes[None], len(points), row, lambdas)
        first: Ints = best.argmax(axis=1)
        return first

    def _drawn(self, examples: Ints, asked: Sequence[tuple[int, int]]) -> Counter[str]:
        """The share of each output on a sample: its labels at some test points, or its name.

        Each of `asked` is a decision with its test point.
        """
        table, found = self.checked.on.table, Counter[str]()
        for layer in self.checked.layers:
            if part := _entry(layer.shares, asked[0][0]):
                if self.checked.family.per_point:
                    lists = (self._labels(layer, d, examples, x) for d, x in asked)
                    found[" ".join(" or ".join(labels) for labels in lists)] += part
                else:
                    members = self._members(layer, asked[0][0], examples, 0)
                    found[" + ".join(table.hypotheses[h] for h in members)] += part
        return found

    def _on_tasks(self, tasks: Tasks) -> Iterator[tuple[str, Counter[str]]]:
        """Each decision with what is drawn there, and first those at which the tasks disagree."""
        table, kind = tasks.table, self.checked.family
        decisions = kind.decisions(tasks)
        labels = np.bincount(
            tasks.asked[numbered(tasks.asked * len(table.labels) + tasks.label)[0]]
        )
        queries = np.argsort(labels[tasks.asked] == 1, kind="stable")
        for q in queries[np.sort(numbered(decisions[queries])[0])].tolist():
            examples, x = tasks.samples[tasks.sample[q]], tasks.point[q]
            place = f"after {words(table, examples)}" + f", at {table.points[x]}" * kind.per_point
            yield place, self._drawn(examples, [(decisions[q], x)])

    def _on_multisets(self, multisets: Multisets) -> Iterator[tuple[str, str]]:
        """Each sample that leaves a doubt, with what is done on it."""
        table = multisets.table
        everywhere = np.arange(len(table.points))
        rows = everywhere if self.checked.family.per_point else everywhere[:1]
        for s in (np.count_nonzero(multisets.mistakes == 0, axis=1) > 1).nonzero()[0]:
            points = everywhere.repeat(multisets.shapes.counts[multisets.shape[s]])
            examples = points * len(table.labels) + table.cells[multisets.labeller[s], points]
            drawn = self._drawn(examples, [(x * len(multisets.shape) + s, x) for x in rows])
            yield f"after {words(table, examples)}", self._in_words(drawn)

    def _in_words(self, drawn: Counter[str]) -> str:
        verb = "predicts" if self.checked.family.per_point else "picks"
        if len(drawn) == 1:
            return f"{verb} {next(iter(drawn))}"
        if self.checked.scale == 1:
            texts = [f"{y} on {n:,} of {drawn.total():,} orderings" for y, n in drawn.items()]
        else:
            texts = [f"{y} with chance {chance}" for y, chance in _chances(drawn).items()]
        return "; ".join(f"{verb} {text}" for text in texts)


def _entry(entries: Any, index: int | None) -> Any:
    """From a list that has one entry for all, or one for each sample, test point or decision."""
    return entries[(index or 0) % len(entries)]


def _chances(shares: Counter[str]) -> dict[str, Number]:
    return {name: share(part, shares.total()) for name, part in shares.items() if part}


def _regularizer(table: Table, kind: Family, layer: Layer) -> Json:
    """ψ with its λ. Where λ depends on the sample, only the order of ψ."""
    psi = layer.psi
    weight = {"lambda": layer.lambdas[0]} if kind.shifted else {}
    if kind.per_point:
        return {"psi": dict(zip(table.points, psi, strict=True)), **weight}
    if kind.shifted:
        return {"psi": psi[0], **weight}
    value = psi[0].__getitem__
    ties = groupby(sorted(range(len(psi[0])), key=value)[:_RANKED], value)
    order = " < ".join(" = ".join(table.hypotheses[h] for h in tied) for _, tied in ties)
    order += " …" * (len(psi[0]) > _RANKED)
    return {"order": order, "psi": psi[0]} if kind.ordered else {"order": order}


def _rank(points: list[int], variables: int) -> int:
    """How many orderings of the same points come before this one, as in a dictionary."""
    counts, rank = np.bincount(points, minlength=variables).tolist(), 0
    orderings = monomials(variables, len(points))
    left = orderings.orderings[orderings.number[tuple(counts)]]
    for x in points:  # `left` orderings begin with the points so far
        rank += left * sum(counts[:x]) // sum(counts)
        left = left * counts[x] // sum(counts)
        counts[x] -= 1
    return int(rank)
