"""The Lean form of `search`: both bounds on the least leave-one-out error of six families."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from verifier.commands.search import search
from verifier.driver import Options, prove
from verifier.formal import counting, refutations
from verifier.formal.exports import Unproved
from verifier.formal.games import Game, Rules
from verifier.formal.leave_one_out import LeanModel, model_of
from verifier.formal.project import KERNEL, ORDERED, Project
from verifier.formal.tables import LeanTable
from verifier.formal.upper_bounds import UpperBounds
from verifier.kernel.errors import BadInput, PastLimit
from verifier.kernel.question import Answer
from verifier.kernel.run import Run
from verifier.learners.asking import Findings
from verifier.learners.few_tasks import BY_FEW, OnFew
from verifier.learners.learner import Learner
from verifier.learners.least_error import Obstruction
from verifier.learners.models import Model
from verifier.learners.tasks import Tasks


class Form(NamedTuple):
    """A family in Lean. In a statement, `{good}` says that the learner `A` keeps to a bound."""

    words: str
    rules: Rules
    lower: str
    upper: str
    proof: Callable[[UpperBounds, Learner[Tasks], int], str]  # of the upper bound


def induced(rule: str, good: str) -> str:
    """That a rule induces some learner, and only good ones."""
    return f"(∃ A, {rule} A) ∧\n∀ A, {rule} A → {good}"


FORMS = {
    "any": Form(
        "learner",
        Rules(commits=False, fits=False, ranks=False),
        "∀ A, ¬ {good}",
        "∃ A, {good}",
        UpperBounds.of_any,
    ),
    "local": Form(
        "local regularizer",
        Rules(commits=False, fits=True, ranks=True),
        f"∀ {ORDERED} (ψ : ({{X}} → Nat) → {{X}} → R),\n∃ A, Local H ψ A ∧ ¬ {{good}}",
        "∃ ψ : ({X} → Nat) → {X} → Rat, " + induced("Local H ψ", "{good}"),
        UpperBounds.of_local,
    ),
    "proper": Form(
        "proper learner",
        Rules(commits=True, fits=False, ranks=False),
        "∀ A, Proper H A → ¬ {good}",
        "∃ A, Proper H A ∧ {good}",
        UpperBounds.of_proper,
    ),
    "consistent": Form(
        "consistent learner",
        Rules(commits=True, fits=True, ranks=False),
        "∀ A, Consistent H A → ¬ {good}",
        "∃ A, Consistent H A ∧ {good}",
        UpperBounds.of_consistent,
    ),
    "weighted": Form(
        "weighted regularizer",
        Rules(commits=True, fits=False, ranks=True),
        "∀ (R : Type) [OrderedField R] (ψ : ({X} → Nat) → R) (weight : Sample ({X}) Nat → R),\n"
        "(∀ S, 0 ≤ weight S) →\n∃ A, Weighted H ψ weight A ∧ ¬ {good}",
        "∃ (ψ : ({X} → Nat) → Rat) (weight : Sample ({X}) Nat → Rat),\n"
        "(∀ h, 0 ≤ ψ h) ∧ (∀ S, 0 ≤ weight S) ∧ " + induced("Weighted H ψ weight", "{good}"),
        UpperBounds.of_weighted,
    ),
    "hard": Form(
        "hard regularizer",
        Rules(commits=True, fits=True, ranks=True),
        f"∀ {ORDERED} (ψ : ({{X}} → Nat) → R),\n∃ A, Hard H ψ A ∧ ¬ {{good}}",
        "∃ ψ : ({X} → Nat) → Rat, " + induced("Hard H ψ", "{good}"),
        UpperBounds.of_hard,
    ),
}
# A family with no Lean form may have given its lower bound to the largest one within it that has.
_WITHIN = {"local_soft": "local", "weighted_fixed": "hard"}


class LeastErrors:
    """The bounds of some families in one model. Those with one obstruction share its proof."""

    def __init__(self, model: LeanModel) -> None:
        self.model, self.project = model, model.project
        self._lost: dict[tuple[int, int], tuple[Game, str]] = {}

    def state(self, answers: Mapping[str, Answer], exact: str = "") -> None:
        """State each bound. `exact` is the name in Lean of the one value, if it has a name."""
        # Upper bounds come first, as their size is known at once. A lower bound of 0 says nothing.
        bounds = UpperBounds(self.model)
        uppers = {
            family: FORMS[family].proof(bounds, answer.upper_witness, int(answer.upper))
            for family, answer in answers.items()
            if answer.upper is not None
        }
        for family, answer in answers.items():
            form, stem = FORMS[family], exact or family
            if answer.lower:
                proof = self._lower(family, answer.lower_witness, int(answer.lower))
                bound = f"{exact} - 1" if exact else int(answer.lower) - 1
                words = self.model.sentence(f"Every {form.words}", "lower", int(answer.lower))
                self._state(f"{stem}_lower", words, form.lower, bound, proof)
            if answer.upper is not None:
                words = self.model.sentence(f"Some {form.words}", "upper", int(answer.upper))
                bound = exact or int(answer.upper)
                self._state(f"{stem}_upper", words, form.upper, bound, uppers[family])

    def _state(self, name: str, words: str, form: str, bound: int | str, proof: str) -> None:
        model = self.model
        proposition = form.format(X=model.table.points, good=model.at_most(bound))
        self.project.state(name, words, proposition, proof)

    def _lower(self, family: str, obstruction: Obstruction | OnFew, bound: int) -> str:
        key = id(obstruction), bound
        if key not in self._lost:
            self._lost[key] = self._game_lost(obstruction, bound - 1)
        game, lost = self._lost[key]
        return f"{lost}.{family} {game.within}" + f" {KERNEL}" * (family != "hard")

    def _game_lost(self, obstruction: Obstruction | OnFew, cap: int) -> tuple[Game, str]:
        """A game on the tasks of an obstruction, and a proof that it is lost."""
        model = self.model
        if isinstance(obstruction, OnFew):
            model, obstruction = model.numbering(obstruction.question.tasks), obstruction.why
        rules = FORMS[_WITHIN.get(obstruction.family, obstruction.family)].rules
        among = range(len(model.points)) if obstruction.tasks is None else obstruction.tasks
        game = Game(model, rules, cap, map(int, among))
        if obstruction.weights is not None:
            weights = dict(zip(among, obstruction.weights.tolist(), strict=True))
            return game, counting.by_weights(game, [weights[task] for task in game.among])
        if obstruction.rule == "core":
            return game, counting.by_core(game)
        refutation = refutations.shortest(game)
        return refutation.game, refutation.written()


def found_again(table: LeanTable, family: str, model: Model, value: int) -> str:
    """State a least error whose certificate may hold no evidence. Gives the name of its value."""
    name = f"{family}_{model.n}" + "_distinct" * model.distinct
    if any(one.name == f"{name}_upper" for one in table.project.stated):
        return name
    written = LeanModel(table, model)
    arguments = {param.name: param.default for param in search.params}
    arguments |= {"class_": table.table, "family": (family,)}
    arguments |= {"n": model.n, "distinct": model.distinct}
    run: Run = prove(search, arguments, Options(jobs=1))
    [findings] = run.shown(Findings)
    if findings.found[family].value != value:
        raise BadInput(f"{family} is too large for Lean: a search does not find its value again")
    words = f"The least leave-one-out error of the family {family}, on {written.where}."
    table.project.define(words, f"abbrev {name} : Nat", str(value))
    LeastErrors(written).state(findings.found, exact=name)
    return name


def _model(project: Project, given: Mapping[str, Any]) -> LeanModel:
    model = model_of(given)
    return LeanModel(LeanTable(project, given["class_"], model.undefined), model, given["below"])


def screen(project: Project, stated: Unproved) -> None:
    model = _model(project, stated.arguments)
    has_few = any(question.endswith(BY_FEW) for question in stated.questions)
    if not has_few and FORMS.keys() & stated.bounds.keys():
        _ = model.tasks


def export(project: Project, run: Run) -> None:
    """If the whole result is too large, the lower bounds that rest on a few tasks are exported."""
    found = {name: one for shown in run.shown(Findings) for name, one in shown.found.items()}
    try:
        _export(_model(project, run.arguments), found)
    except PastLimit:
        few = {
            family: replace(answer, upper=None)
            for family, answer in found.items()
            if family in FORMS and isinstance(answer.lower_witness, OnFew)
        }
        if not few:
            raise
        project.clear()
        LeastErrors(_model(project, run.arguments)).state(few)
        for family, answer in found.items():
            project.leave_out(_omitted(family, answer, has_lower=family in few))


def _omitted(family: str, answer: Answer, has_lower: bool) -> str:
    """What is left out of a family's bounds, in a result that is too large."""
    if family not in FORMS:
        return f"the family {family}, which has no Lean form"
    if not has_lower:
        return f"the family {family}, which is too large for Lean"
    if answer.upper_witness is None:
        return f"the upper bound on {family}, which comes with no learner"
    return f"the upper bound on {family}, which is too large for Lean"


def _export(model: LeanModel, found: Mapping[str, Answer]) -> None:
    project = model.project
    answers = {}
    for family, answer in found.items():
        if family not in FORMS:
            project.leave_out(f"the family {family}, which has no Lean form")
        elif answer.upper_witness is not None:
            answers[family] = answer
        elif answer.lower:
            answers[family] = replace(answer, upper=None)
            project.leave_out(f"the upper bound on {family}, which comes with no learner")
        else:
            project.leave_out(f"the family {family}, on which no bound was proved")
    LeastErrors(model).state(answers)
