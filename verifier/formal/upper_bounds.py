"""Proofs that a learner or a regularizer errs at most so often. Lean goes through every task."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count, groupby, islice
from math import isqrt, lcm, prod
from typing import NamedTuple

import numpy as np

from verifier.classes.regularizer import ranks
from verifier.formal import packing
from verifier.formal.leave_one_out import LeanModel
from verifier.formal.project import KERNEL, literal
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.learners.learner import Learner, selected
from verifier.learners.tasks import Tasks

_REGULARIZERS = "Learning.Finite.Errors.Regularizers"


class Values(NamedTuple):
    """A row of ψ. It gives the hypothesis h the value least + steps[h] / scale."""

    least: Number
    scale: int
    steps: list[int]

    @classmethod
    def of(cls, psi: Sequence[Number]) -> "Values":
        """The same numbers."""
        least, scale = min(0, *psi), lcm(*(value.denominator for value in psi))
        return cls(least, scale, [int((value - least) * scale) for value in psi])


class Induced(NamedTuple):
    """Two proofs about a regularizer."""

    induces: str  # of which hypotheses its learners may output
    good: str  # that it has such learners, and that all of them keep to the bound


class UpperBounds:
    """Each method adds evidence for one kind of learner, and gives a proof of its bound."""

    def __init__(self, model: LeanModel) -> None:
        self.model, self.project, self.table = model, model.project, model.table
        self.masks = self.table.masks

    @property
    def tasks(self) -> Tasks:
        return self.model.tasks

    def _guaranteed(self, right: str, bound: int, query_steps: int) -> str:
        """A proof that each learner with the guarantee `right` keeps to the bound."""
        model, width = self.model, self.table.width
        task_steps = model.n * (20 + 2 * model.n + query_steps)
        if model.is_chosen:
            steps = [task_steps + self.table.height + model.n * width] * len(model.points)
            check = f"{self.masks}.keepsOn ({right}) {bound}"
            each = packing.every(self.project, "tasks", check, steps, model.size)
            return f"(Masks.leaveOneOutOn_of_keepsOn {each})"
        labels = max(map(len, self.table.columns))
        task_steps += 4 * model.n * labels
        steps = [task_steps * len(list(same)) for _, same in groupby(model.points)]
        sets = f"selections {literal(model.distinct)} {model.n} (List.finRange {width})"
        check = f"{self.masks}.keeps ({right}) {bound}"
        each = packing.every(self.project, sets, check, steps, model.size)
        return f"(Masks.leaveOneOutAtMost_of_keeps {each} List.mem_finRange)"

    # Learners that look their outputs up.

    @cached_property
    def _primes(self) -> list[dict[int, int]]:
        """A prime for each point and each of its labels."""
        primes = (k for k in count(2) if all(k % d for d in range(2, isqrt(k) + 1)))
        columns = self.table.columns
        return [dict(zip(labels, islice(primes, len(labels)), strict=True)) for labels in columns]

    @cached_property
    def _codes(self) -> str:
        self.project.imports(checkers=["Learning.Finite.Errors.Learners"])
        codes = literal([list(primes.values()) for primes in self._primes])
        return self.project.datum("codes", "List (List Nat)", codes)

    @cached_property
    def _keys(self) -> list[int]:
        """The key of each sample."""
        points, labels = np.divmod(self.tasks.samples, len(self.table.numbers))
        named = np.array(self.table.numbers)[labels]
        samples = (
            zip(*one, strict=True) for one in zip(points.tolist(), named.tolist(), strict=True)
        )
        return [prod(self._primes[x][y] for x, y in sample) for sample in samples]

    def _outputs(self, learner: Learner[Tasks]) -> Ints:
        """For each query, a hypothesis that a learner of any family outputs."""
        tasks, family, [layer] = self.tasks, learner.family, learner.layers
        if layer.choices is not None:
            return layer.choices[family.decisions(tasks)]
        rows = (selected(family, tasks.mistakes, tasks.m, row, layer.lambdas) for row in layer.psi)
        first = np.array([best.argmax(axis=1) for best in rows])
        return first[tasks.point * family.per_point, tasks.sample]

    def _looked_up(self, kind: str, entries: dict[int, int], bound: int) -> str:
        table = packing.numbers(self.project, "outputs", entries)
        right = f"{self.masks}.{kind}Right {self._codes} {table}"
        return self._guaranteed(right, bound, 2 * len(entries).bit_length())

    def of_any(self, learner: Learner[Tasks], bound: int) -> str:
        tasks = self.tasks
        labels = self.table.rows[self._outputs(learner), tasks.point]
        queries = zip(tasks.sample.tolist(), tasks.point.tolist(), labels.tolist(), strict=True)
        entries = {self._keys[s] * self.table.width + x: y for s, x, y in queries}
        return f"Masks.exists_good {self._looked_up('any', entries, bound)}"

    def _committed(self, kind: str, learner: Learner[Tasks], bound: int) -> str:
        queries = zip(self.tasks.sample.tolist(), self._outputs(learner).tolist(), strict=True)
        entries = {self._keys[s]: h for s, h in queries}
        return f"Masks.exists_{kind} {self._looked_up(kind, entries, bound)}"

    def of_proper(self, learner: Learner[Tasks], bound: int) -> str:
        return f"{self._committed('proper', learner, bound)} {KERNEL}"

    def of_consistent(self, learner: Learner[Tasks], bound: int) -> str:
        return self._committed("consistent", learner, bound)

    def of_predictions(self, entries: str, bound: int) -> str:
        """For the learner `ofPredictions entries`."""
        right = f"{self.masks}.predictionsRight {self._codes} {entries}"
        good = self._guaranteed(right, bound, len(self.tasks.samples) + self.table.width)
        return f"{good} _ (Masks.guaranteed_ofPredictions {entries})"

    # Regularizers with given values.

    def _has_values(self, values: Values, steps: str) -> str:
        self.project.imports(checkers=[_REGULARIZERS])
        positive = f"(scale := {literal(values.scale)}) {KERNEL}"
        return f"({self.table.numbering}.hasValues ({values.least}) {positive} {steps})"

    def _induced(self, induces: str, outputs: str, bound: int, steps: int) -> Induced:
        """`outputs` gives the minimisers after a sample, in so many steps on each hypothesis."""
        good = self._guaranteed(
            f"{self.masks}.allRight {outputs}", bound, self.table.height * steps
        )
        return Induced(induces, f"{induces}.all_good (fun _ _ _ => id) {good}")

    def _cheapest(self, steps: str) -> str:
        return f"{self.masks}.cheapest (Kernel.scan {steps} · 0) ({self.masks}.space S)"

    def hard(self, values: Values, bound: int) -> Induced:
        steps = self.project.datum("values", "List Nat", literal(values.steps))
        induces = f"{self._has_values(values, steps)}.mirrors.induces_hard"
        return self._induced(induces, f"fun S _ => {self._cheapest(steps)}", bound, 2)

    def local(self, rows: Sequence[Values], bound: int) -> Induced:
        """The rows share their `least` and their `scale`."""
        lists = self.project.datum("values", "List (List Nat)", literal([r.steps for r in rows]))
        steps = f"({lists}.getD x [])"
        mirrors = f"fun x : {self.table.points} => {self._has_values(rows[0], steps)}.mirrors"
        outputs = f"fun S (x : {self.table.points}) => {self._cheapest(steps)}"
        return self._induced(f"(Masks.induces_local {mirrors})", outputs, bound, 6)

    def weighted(self, values: Values, lambdas: Sequence[Number], bound: int) -> Induced:
        """`lambdas` has one λ, or one for each sample. Those then have the numerator 1."""
        project, masks, top = self.project, self.masks, literal(lambdas[0].numerator)
        below = [one.denominator - 1 for one in lambdas]  # Lean adds the 1, so none can be 0
        if len(lambdas) == 1:
            bottom, invariant = f"(fun _ => {literal(below[0])})", "fun _ _ _ => rfl"
        else:
            divisors = packing.numbers(
                project, "divisors", dict(zip(self._keys, below, strict=True))
            )
            bottom = f"({masks}.entry {self._codes} {divisors})"
            invariant = f"fun _ _ => {masks}.entry_eq_of_perm _ _"
        steps = project.datum("values", "List Nat", literal(values.steps))
        has_values = self._has_values(values, steps)
        induces = f"({has_values}.induces_weighted {KERNEL} {top} {bottom} ({invariant}))"
        arguments = f"{literal(values.scale)} (Kernel.scan {steps} · 0) {top} ({bottom} S + 1) S"
        outputs = f"fun S _ => {masks}.minimisers {arguments}"
        return self._induced(induces, outputs, bound, 4 + self.model.n)

    def of_weighted(self, learner: Learner[Tasks], bound: int) -> str:
        [layer] = learner.layers
        [psi], lambdas = layer.psi, layer.lambdas
        values = Values(0, 1, (np.array(psi, dtype=object) - min(psi)).tolist())
        if learner.family.ordered:  # with so small a λ, one mistake outweighs all of ψ
            lambdas = [Fraction(1, self.model.n * (max(values.steps) + 1))]
        good = self.weighted(values, lambdas, bound).good
        return f"⟨_, _, Masks.ofValues_nonneg, fun _ => natCast_div_nonneg _ _, {good}⟩"

    # Regularizers of which only the order matters. To break a tie can only lower the error.

    def _ordered(self, point: str, order: str, induces: str, bound: int) -> str:
        """`order` is a Lean list, which may depend on the test point that `point` binds."""
        self.project.imports(checkers=[_REGULARIZERS])
        first = f"Masks.firstIn {order} ({self.masks}.space S)"
        right = f"{self.masks}.allRight fun S {point} => {first}"
        good = self._guaranteed(right, bound, self.table.height // 2)
        return f"⟨_, {induces}.all_good (fun S _ => Masks.firstIn_of_cheapest _ S) {good}⟩"

    def of_hard(self, learner: Learner[Tasks], bound: int) -> str:
        [psi] = learner.layers[0].psi
        order = self.project.datum("order", "List Nat", literal(ranks(psi).argsort()))
        mirrors = f"({self.table.numbering}.mirrors_ofOrder {order})"
        return self._ordered("_", order, f"{mirrors}.induces_hard", bound)

    def of_local(self, learner: Learner[Tasks], bound: int) -> str:
        bits = self.table.height.bit_length()
        rows = (ranks(psi).argsort().tolist() for psi in learner.layers[0].psi)
        orders = packing.numbers(self.project, "orders", (packing.packed(r, bits) for r in rows))
        order = f"(Kernel.unpack {1 << bits} ({orders}.get x))"
        point = f"(x : {self.table.points})"
        mirrors = f"fun {point} => {self.table.numbering}.mirrors_ofOrder {order}"
        return self._ordered(point, order, f"(Masks.induces_local {mirrors})", bound)
