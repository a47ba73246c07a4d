"""The Lean form of `represent` and `constraints`: that a solution exists, or that none does."""

from math import lcm

import numpy as np

from verifier.formal import packing
from verifier.formal.exports import Unproved
from verifier.formal.project import KERNEL, ORDERED, Project, literal
from verifier.formal.tables import LeanTable
from verifier.kernel.errors import BadInput
from verifier.kernel.question import Answer
from verifier.kernel.run import Run
from verifier.learners.constraints import System
from verifier.learners.preferences import ChoiceRecord, Menus

_FIELD = "(R : Type) [OrderedField R]"


def _records(rows: list[tuple[object, ...]]) -> str:
    """A Lean list of structures."""
    return f"[{', '.join('⟨' + ', '.join(map(literal, row)) + '⟩' for row in rows)}]"


def _picked(project: Project, places: list[int], each: int) -> str:
    """The places of a cycle in a list. Lean takes `each` steps on one, once it has found it."""
    steps = 5 * max(places) + each * len(places)
    project.spend(steps, f"a cycle of {len(places):,} steps", at_once=steps)
    return project.datum("cycle", "List Nat", literal(places))


def _system(project: Project, system: System, answer: Answer, name: str) -> None:
    rows = list(zip(*(column.ravel().tolist() for column in system.columns()), strict=True))
    project.names["variable"] = dict(enumerate(system.names))
    project.define(
        "The constraints. Each has its left and right variable, whether it is strict, and the "
        "numerator and denominator of its bound.",
        "noncomputable def constraints : List Constraint",
        _records(rows),
    )
    if answer.truth:
        values, scale = answer.lower_witness
        tree = packing.numbers(project, "values", values.tolist() or [0])
        x = f"(Constraint.solution {tree} {literal(scale)})"
        check = f"fun c : Constraint => decide (c.Holds {x})"
        what = f"a system of {len(rows):,} constraints"
        each = packing.every(project, "constraints", check, [300] * len(rows), what)
        project.state(
            name,
            "Some rational numbers, none of them negative, satisfy all the constraints.",
            "∃ x : Nat → Rat, (∀ i, 0 ≤ x i) ∧ ∀ c ∈ constraints, c.Holds x",
            f"⟨{x}, Constraint.solution_nonneg _ _, fun c mem => of_decide_eq_true ({each} c mem)⟩",
        )
        return
    places = answer.upper_witness[0].tolist()
    scale = literal(lcm(*(rows[place][-1] for place in places)))
    cycle = _picked(project, places, 100)
    project.state(
        f"not_{name}",
        "No numbers of an ordered field, such as the reals, satisfy all the constraints.",
        f"∀ {_FIELD} (x : Nat → R), ¬ ∀ c ∈ constraints, c.Holds x",
        f"fun _ _ => Constraint.not_holds_of_picked (scale := {scale}) {cycle} {KERNEL}",
    )


def _menus(project: Project, menus: Menus, answer: Answer) -> None:
    project.names["item"] = dict(enumerate(menus.names))
    project.define(
        "Each menu, with the item that was chosen from it.",
        "noncomputable def choices : List (List Nat × Nat)",
        literal([(menus.menu(m), chosen) for m, chosen in enumerate(menus.chosen.tolist())]),
    )
    explains = f"ExplainsMenus {len(menus.names)} choices ψ"
    words = "ψ with no ties has each choice as the least item of its menu."
    if answer.truth:
        ranks = packing.numbers(project, "ranks", answer.lower_witness.tolist() or [0])
        check = f"isLeast (untied {len(menus.names)} {ranks})"
        what = f"a list of {len(menus.sizes):,} menus"
        each = packing.every(project, "choices", check, (40 * menus.sizes).tolist(), what)
        proof = f"exists_explainsMenus {each}"
        project.state("representable", f"Some {words}", f"∃ ψ : Nat → Nat, {explains}", proof)
        return
    cycle = _picked(project, answer.upper_witness.tolist(), 40 * int(menus.sizes.max()))
    proposition = f"∀ {ORDERED} (ψ : Nat → R), ¬ {explains}"
    proof = f"not_explainsMenus {cycle} {KERNEL}"
    project.state("not_representable", f"No {words}", proposition, proof)


class _Choices:
    """A learner's outputs on some samples."""

    def __init__(self, project: Project, learner: ChoiceRecord) -> None:
        self.project, self.learner = project, learner
        self.table = table = LeanTable(project, learner.table)
        project.imports(["Learning.Tasks"], ["Learning.Finite.Preferences"])
        labels = np.array(table.numbers)[learner.labels]
        examples = list(zip(learner.points.tolist(), labels.tolist(), strict=True))
        ends, sizes = learner.sizes.cumsum().tolist(), learner.sizes.tolist()
        self.samples = [examples[end - size : end] for end, size in zip(ends, sizes, strict=True)]
        self.arguments = f"H (rowAt {table.width} rows) choices ψ"
        self.psi = f"ψ : ({table.points} → Nat) →"
        self.longest = max(sizes, default=0)

    def _every(self, check: str, steps: int) -> str:
        """A proof that each choice passes a check, which takes so many steps on a hypothesis."""
        height, count = self.table.height, len(self.samples)
        what = f"a learner with {count:,} samples and {height:,} hypotheses"
        each = [height * steps + self.longest * self.table.width] * count
        return packing.every(self.project, "choices", f"{self.table.masks}.{check}", each, what)

    def hard(self, answer: Answer, realizable: list[int]) -> None:
        project, table = self.project, self.table
        project.define(
            "Each sample, with the row that the learner outputs on it.",
            f"noncomputable def choices : List (Sample ({table.points}) Nat × Nat)",
            literal(list(zip(self.samples, self.learner.outputs.tolist(), strict=True))),
        )
        words = "ψ with no ties has each output as the least member of its version space."
        explains, numbers = f"ExplainsHard {self.arguments}", table.numbering
        if answer.truth:
            ranks = packing.numbers(project, "ranks", answer.lower_witness.tolist())
            each = self._every(f"isFirst (untied {table.masks}.size {ranks})", 15)
            proof = f"{numbers}.exists_explainsHard {each}"
            project.state("representable", f"Some {words}", f"∃ {self.psi} Nat, {explains}", proof)
            return
        places = [realizable[menu] for menu in answer.upper_witness.tolist()]
        cycle = _picked(project, places, 100 + self.longest * table.width)
        proposition = f"∀ {ORDERED} ({self.psi} R),\n¬ {explains}"
        proof = f"{numbers}.not_explainsHard {cycle} {KERNEL}"
        project.state("not_representable", f"No {words}", proposition, proof)

    def weighted(self, answer: Answer) -> None:
        project, table, learner = self.project, self.table, self.learner
        columns = learner.outputs, learner.numerators, learner.denominators
        project.define(
            "Each sample, with the row that the learner outputs on it, and the numerator and "
            "denominator of its λ.",
            f"noncomputable def choices : List (WeightedChoice ({table.points}) Nat)",
            _records(list(zip(self.samples, *(one.tolist() for one in columns), strict=True))),
        )
        words = "ψ ≥ 0 makes each output the only minimiser of its weighted objective."
        explains, numbers = f"ExplainsWeighted {self.arguments}", table.numbering
        if answer.truth:
            values, scale = answer.lower_witness
            tree = packing.numbers(project, "values", values.tolist())
            each = self._every(f"isOnly {tree} {literal(scale)}", 20 + 10 * self.longest)
            proof = f"{numbers}.exists_explainsWeighted {KERNEL} {each}"
            project.state("representable", f"Some {words}", f"∃ {self.psi} Rat, {explains}", proof)
            return
        steps = answer.upper_witness[0]
        scale = literal(lcm(*learner.multigraph().rows(steps)[-1]))
        each_step = 200 + self.longest * (20 + table.width)
        cycle = _picked(project, (steps // table.height).tolist(), each_step)
        proposition = f"∀ {_FIELD} ({self.psi} R),\n¬ {explains}"
        proof = f"{numbers}.not_explainsWeighted (scale := {scale}) {cycle} {KERNEL}"
        project.state("not_representable", f"No {words}", proposition, proof)


def _require_listable(given: System | Menus | ChoiceRecord) -> None:
    if isinstance(given, System):
        packing.require_listable(5 * given.columns()[0].size, "the list of constraints")
    elif isinstance(given, Menus):
        packing.require_listable(len(given.items) + len(given.chosen), "the list of menus")
    else:
        numbers = 2 * len(given.points) + 3 * len(given.sizes)
        packing.require_listable(numbers, "the list of samples")


def screen(project: Project, stated: Unproved) -> None:
    _require_listable(stated.arguments["file"])


def export(project: Project, run: Run) -> None:
    given = run.arguments["file"]
    if run.verdict == "undecided":
        raise BadInput(f"this result of {run.claim.id} is undecided, so it has no Lean form")
    _require_listable(given)
    project.imports(["Learning.Choices"], ["Learning.Finite.Cycles"])
    [entry, *_] = run.evidence
    if isinstance(given, System):
        name = "solvable" if run.claim.id == "constraints" else "representable"
        _system(project, given, given.check(entry.evidence), name)
    elif isinstance(given, Menus):
        _menus(project, given, given.check(entry.evidence))
    elif run.arguments["model"] == "weighted":
        _Choices(project, given).weighted(given.check(entry.evidence))
    else:
        menus, realizable = given.version_spaces()
        _Choices(project, given).hard(menus.check(entry.evidence), realizable.tolist())
