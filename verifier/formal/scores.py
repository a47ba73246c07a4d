"""The Lean form of `score`: the leave-one-out error of a given regularizer or learner."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from verifier.formal import packing
from verifier.formal.exports import Unproved
from verifier.formal.least_errors import induced
from verifier.formal.leave_one_out import LeanModel, model_of
from verifier.formal.project import KERNEL, Project, literal
from verifier.formal.tables import LeanTable
from verifier.formal.upper_bounds import Induced, UpperBounds, Values
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.learners.asking import Findings
from verifier.learners.families import NOTHING
from verifier.learners.learner import Layer, Learner
from verifier.learners.tasks import Tasks

_FAMILIES = ("any", "hard", "local", "weighted", "weighted_fixed")


class Score:
    """One scored learner. Its lower bound is its error on its worst task."""

    def __init__(self, model: LeanModel, learner: Learner[Tasks]) -> None:
        self.model, self.project, self.table = model, model.project, model.table
        self.bounds, self.error = UpperBounds(model), int(learner.error)
        self.worst = int(learner.costs.argmax())

    def _keeps(self) -> str:
        """A proof that a learner with one mistake fewer has so few on the worst task too."""
        model, masks = self.model, self.table.masks
        target, points = model.targets[self.worst], literal(model.points[self.worst])
        if model.is_chosen:
            member = f"({target}, {points}) {KERNEL}"
        else:
            member = f"_ ({masks}.member_mem (i := {target}) {KERNEL}) {points} rfl {KERNEL}"
        on_task = f"leaveOneOut A ({masks}.member {target}) {points} ≤ {self.error - 1}"
        return self.project.lemma(
            f"∀ A, {model.at_most(self.error - 1)} → {on_task}", f"fun A good => good {member}"
        )

    def _state(self, side: str, subject: str, proposition: str, proof: str) -> None:
        words = self.model.sentence(subject, side, self.error)
        self.project.state(f"error_{side}", words, proposition, proof)

    def of_predictions(self, labels: Ints) -> None:
        model, project, table, tasks = self.model, self.project, self.table, self.model.tasks
        packing.require_listable(2 * (tasks.samples.size + len(labels)), "the list of predictions")
        # A prediction that is no label of the class is written as a number that is none.
        numbers = dict(enumerate(table.numbers)) | {NOTHING: max(table.numbers) + 1}
        entries = defaultdict(list)
        for asked, query in enumerate(np.unique(tasks.asked, return_index=True)[1].tolist()):
            sample, point = model.query(query)
            entries[tuple(sample)].append((point, numbers[labels[asked, 0]]))
        project.define(
            "The learner's predictions. Each entry has a sample, and then test points with their "
            "predicted labels. The learner was given each sample in this order alone.",
            f"noncomputable def predictions : List (Sample ({table.points}) Nat × "
            f"List ({table.points} × Nat))",
            literal([(list(sample), answers) for sample, answers in entries.items()]),
        )
        project.define(
            "The learner, which predicts the same after any order of a sample.",
            f"noncomputable def A : {model.learner}",
            "ofPredictions predictions",
        )
        upper = self.bounds.of_predictions("predictions", self.error)
        if self.error:
            steps = 20 * model.n**2 * len(entries)
            project.spend(steps, model.size, at_once=steps)
            proof = f"fun good => absurd ({self._keeps()} A good) {KERNEL}"
            self._state("lower", "The learner", f"¬ {model.at_most(self.error - 1)}", proof)
        self._state("upper", "The learner", model.at_most(self.error), upper)

    def of_regularizer(self, family: str, layer: Layer) -> None:
        model, table = self.model, self.table
        rule, (induces, upper) = self._regularizer(family, layer.psi, layer.lambdas)
        if self.error:
            steps = model.n * table.height * (30 + 10 * model.n) + table.height**2
            self.project.spend(steps, model.size, at_once=steps)
            self._state(
                "lower",
                "Some learner that ψ induces",
                f"∃ A, {rule} A ∧ ¬ {model.at_most(self.error - 1)}",
                f"{induces}.exists_not_good {self._keeps()} {KERNEL}",
            )
        proposition = induced(rule, model.at_most(self.error))
        self._state("upper", "Every learner that ψ induces", proposition, upper)

    def _regularizer(
        self, family: str, psi: Sequence[Sequence[Number]], lambdas: Sequence[Number]
    ) -> tuple[str, Induced]:
        """Define ψ. Gives its rule, and the proofs of `UpperBounds`."""
        project, table, bounds, height = self.project, self.table, self.bounds, self.table.height
        packing.require_listable(len(psi) * height, "the regularizer")
        whole = Values.of([value for row in psi for value in row])
        function = f"ofValues {table.width} rows ({whole.least}) {literal(whole.scale)}"
        head = f"noncomputable def ψ (h : {table.points} → Nat)"
        if family == "local":
            lists = [whole.steps[at : at + height] for at in range(0, len(whole.steps), height)]
            project.define(
                "The regularizer, with a list of values for each point.",
                f"{head} (x : {table.points}) : Rat",
                f"{function} ({literal(lists)}.getD x []) h",
            )
            return "Local H ψ", bounds.local([whole._replace(steps=s) for s in lists], self.error)
        project.define("The regularizer.", f"{head} : Rat", f"{function} {literal(whole.steps)} h")
        if family == "hard":
            return "Hard H ψ", bounds.hard(whole, self.error)
        [weight] = lambdas
        project.define(
            "The weight λ, which is the same for all samples.",
            f"def weight (_ : Sample ({table.points}) Nat) : Rat",
            f"{literal(weight.numerator)} / {literal(weight.denominator)}",
        )
        return "Weighted H ψ weight", bounds.weighted(whole, lambdas, self.error)


def screen(project: Project, stated: Unproved) -> None:
    model = model_of(stated.arguments)
    _ = LeanModel(LeanTable(project, stated.arguments["class_"], model.undefined), model).tasks


def export(project: Project, run: Run) -> None:
    model = model_of(run.arguments)
    table = LeanTable(project, run.arguments["class_"], model.undefined)
    for findings in run.shown(Findings):
        [(family, answer)] = findings.found.items()
        if family not in _FAMILIES:
            raise BadInput(f"the family {family} has no Lean form")
        learner: Learner[Tasks] = answer.upper_witness
        score = Score(LeanModel(table, model, run.arguments["below"]), learner)
        [layer] = learner.layers
        if layer.labels is None:
            score.of_regularizer(family, layer)
        else:
            score.of_predictions(layer.labels)
