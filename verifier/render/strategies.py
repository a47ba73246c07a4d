"""A learner that the checker has bounded on all distributions, for users to read and to call."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.fields import Json
from verifier.learners.distributions import Bounded
from verifier.learners.families import FAMILIES
from verifier.learners.simplex import monomials
from verifier.render.predictors import as_given, regularizer
from verifier.render.tasks import Examples, chances_of, examples_of, find, pair, share, words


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


@dataclass(frozen=True, eq=False)
class UniversalLearner:
    """No target and distribution cost it more than `error`."""

    bounded: Bounded

    @property
    def family(self) -> str:
        return self.bounded.family

    @property
    def error(self) -> Number:
        return self.bounded.bound

    @property
    def psi(self) -> list[Any] | None:
        found = self.bounded.strategy.regularizers
        return as_given(FAMILIES[self.family], found[0].psi) if len(found) == 1 else None

    @property
    def lambda_(self) -> Number | None:
        """λ, if there is one for all samples."""
        lambdas = [value for one in self.bounded.strategy.regularizers for value in one.lambdas]
        return lambdas[0] if len(lambdas) == 1 else None

    def __repr__(self) -> str:
        return f"<{self.family} learner with error at most {self.error}>"

    def chances(self, sample: Examples, point: Any) -> dict[str, Number]:
        """The chance of each label at a test point, after a sample of (point, label) pairs.

        A deterministic learner shares out the orderings of a sample among its layers, in the order
        of a dictionary.
        """
        strategy = self.bounded.strategy
        multisets, table = strategy.multisets, strategy.multisets.table
        examples = np.array(examples_of(table, sample, multisets.m), dtype=np.int64)
        points, labels = np.divmod(examples, len(table.labels))
        shape = multisets.shapes.number[tuple(np.bincount(points, minlength=len(table.points)))]
        s = multisets.sample[(table.cells[:, points] == labels).all(axis=1).argmax(), shape]
        x = find(table.points, point, "point")
        before, found = _rank(points.tolist(), len(table.points)), Counter[str]()
        for shares, outputs in strategy.layers:
            (label,) = table.word(outputs[x % len(outputs), s].argmax(), [x])
            if strategy.scale == 1 and before < shares[s]:
                return {label: 1}
            before -= shares[s]
            found[label] += shares[s]
        return {label: share(part, found.total()) for label, part in found.items() if part}

    def predict(self, sample: Examples, point: Any) -> str:
        """The label at a test point. Of tied minimisers, it follows the first."""
        if self.bounded.strategy.scale > 1:
            raise BadInput("this learner is randomised: `chances` gives the chance of each label")
        (label,) = self.chances(sample, point)
        return label

    def worst_task(self) -> Json:
        """The worst target and distribution that were found, and what they cost."""
        target, masses, cost = self.bounded.worst
        table = self.bounded.strategy.multisets.table
        return {**pair(table, target, chances_of(masses)), "error": cost}

    def shown(self) -> Json:
        """Its regularizers, or what it does on each sample that leaves a doubt."""
        strategy, kind = self.bounded.strategy, FAMILIES[self.family]
        table = strategy.multisets.table
        parts = [
            (share(one.share, strategy.scale), regularizer(table, kind, one.psi, one.lambdas))
            for one in strategy.regularizers
        ]
        if len(parts) > 1:
            return {"mixture": [{"chance": chance, **shown} for chance, shown in parts]}
        rows = parts[0][1] if parts else {}
        if kind.ordered or kind.shifted:
            return rows
        in_doubt = np.count_nonzero(strategy.multisets.mistakes == 0, axis=1) > 1
        return rows | dict(map(self._on_sample, in_doubt.nonzero()[0]))

    def _on_sample(self, s: int) -> tuple[str, str]:
        strategy = self.bounded.strategy
        multisets, table = strategy.multisets, strategy.multisets.table
        everywhere = np.arange(len(table.points))
        points = everywhere.repeat(multisets.shapes.counts[multisets.shape[s]])
        examples = points * len(table.labels) + table.cells[multisets.labeller[s], points]
        found = Counter[str]()
        for shares, outputs in strategy.layers:
            follows = outputs[:, s].argmax(axis=1)
            if FAMILIES[self.family].per_point:
                labels = (table.labels[y] for y in table.cells[follows, everywhere])
                found[f"predicts {' '.join(labels)}"] += shares[s]
            else:
                found[f"picks {table.hypotheses[follows[0]]}"] += shares[s]
        total, given = found.total(), {output: n for output, n in found.items() if n}
        if len(given) == 1:
            texts = list(given)
        elif strategy.scale == 1:
            texts = [f"{output} on {n:,} of {total:,} orderings" for output, n in given.items()]
        else:
            texts = [f"{output} with chance {share(n, total)}" for output, n in given.items()]
        return f"after {words(table, examples)}", "; ".join(texts)
