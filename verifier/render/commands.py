"""One record for each command: how its result is shown, what it leaves out, and how it resumes.

Nothing else asks which command ran. A method imports what it needs, since most runs draw nothing.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from verifier import builtin
from verifier.classes.table import Table
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Json
from verifier.kernel.run import Run
from verifier.quantities.engine import Found
from verifier.render import glossary

if TYPE_CHECKING:
    from verifier.render.pictures.canvas import Picture

PictureKind = Literal[
    "incidence",
    "families",
    "range",
    "distribution",
    "class",
    "pseudocube",
    "tree",
    "teaching",
    "orientation",
    "preferences",
]
Pictures = dict[PictureKind, "Picture | None"]  # None where this run has no such picture


class Command:
    """These defaults serve a claim of a paper, whose statement defines its own values."""

    values: Mapping[str, str] = {}  # what each value means
    beyond = ""  # what lies beyond its question
    settled_by = ""  # the verdict, if any, that leaves nothing beyond it
    resumes = False  # it takes --out and --scheduler
    lists_classes = False  # its folder gets a CSV of them, and --method means --proofs
    has_steps = False  # it is shown theorem by theorem
    shows_every_row = False  # its rows are the answer itself, so none is left out
    unsupported: Mapping[str, str] = {}  # options of `search` that it lacks, each with the reason

    def refuse(self, claim: Claim, option: str) -> NoReturn:
        """Refuse an option that is `unsupported`."""
        reason = self.unsupported[option]
        raise BadInput(f"--{option} is not supported with {claim.id}: {reason}. `search` takes it")

    def description(self, claim: Claim) -> list[str]:
        """Sentences to follow its statement."""
        return []

    def warning(self, arguments: Mapping[str, Any]) -> str:
        """What to say before it starts. It may raise BadInput instead."""
        return ""

    def witness(self, run: Run) -> dict[str, Json]:
        """The objects behind its values, as plain data in the user's names."""
        quantities = {
            "pseudocube" if one.name == "ds" else one.name: one.worded() for one in run.shown(Found)
        }
        return run.witness | {name: worded for name, worded in quantities.items() if worded}

    def notes(self, run: Run) -> list[str]:
        return run.notes

    def found_class(self, run: Run) -> Table | None:
        """The class that it gives as its value `table`."""
        from verifier.render.class_table import found_class

        return found_class(run)

    def pictures(self, run: Run) -> Pictures:
        from verifier.render.pictures import graphs, surveys

        found = self.found_class(run)
        general: Pictures = {
            "class": surveys.one_class(found),
            "pseudocube": graphs.pseudocube(run),
        }
        return builtin.paper().pictures(run) | general

    def columns(self, run: Run) -> list[str]:
        """What the entries of each row are, if it lists classes."""
        return []

    def measured(self, run: Run) -> list[str]:
        """The names of the quantities and other terms that it was asked to measure."""
        return []


class SurveyCommand(Command):
    """It measures some terms on each of many classes."""

    def measured(self, run: Run) -> list[str]:
        from verifier.surveys.survey import Survey

        return [term.name for survey in run.shown(Survey) for term in survey.terms]


class OwnClaim(Command):
    """A claim of a user's own. No name of its values has a meaning here."""

    resumes = True

    def found_class(self, run: Run) -> Table | None:
        return None


class TheoremCommand(Command):
    has_steps = True


class DimCommand(Command):
    resumes = True

    def description(self, claim: Claim) -> list[str]:
        return glossary.terms(claim.statement)

    def measured(self, run: Run) -> list[str]:
        return [one.name for one in run.shown(Found)]

    def pictures(self, run: Run) -> Pictures:
        from verifier.render.pictures import witnesses

        own: Pictures = {
            "tree": witnesses.mistake_tree(run),
            "teaching": witnesses.teaching_order(run),
        }
        return super().pictures(run) | own


class PseudocubeCommand(Command):
    resumes = True
    values: Mapping[str, str] = {
        "size": "the number of words in the pseudocube that was found",
        "table": "with --labels, those words",
    }


_CYCLE = {
    "cycle": "if there is none, some inequalities that add up to a contradiction",
    "weight": "the sum of the bounds around that cycle",
}


class ConstraintsCommand(Command):
    values: Mapping[str, str] = {"solution": "a value for each variable", **_CYCLE}
    caption = "The constraints: an arrow leads from left to right."

    def pictures(self, run: Run) -> Pictures:
        from verifier.render.pictures import graphs

        return {"preferences": graphs.preferences(run, self.caption)}


class RepresentCommand(ConstraintsCommand):
    values: Mapping[str, str] = {
        "psi": "the value of ψ at each hypothesis",
        **_CYCLE,
        "outside": "or else a choice that is not consistent with its sample",
    }
    caption = "The revealed preferences: an arrow leads from a choice to what it passed over."


_OTHER_MODELS = "Other sample sizes, and other models of error."
_OF_NEIGHBOURS = "tasks", "undefined", "agnostic", "list", "votes"


class PacCommand(Command):
    values, beyond, resumes = glossary.FAMILIES, "Other values of ε and δ.", True
    unsupported: Mapping[str, str] = dict.fromkeys(
        _OF_NEIGHBOURS, "it ranges over all distributions, for which that model is not built"
    )

    def witness(self, run: Run) -> dict[str, Json]:
        from verifier.render import learners

        return learners.witness(run)

    def pictures(self, run: Run) -> Pictures:
        from verifier.render.pictures import charts

        return {"families": charts.sample_complexities(run)}


class SearchCommand(Command):
    values, beyond, resumes = glossary.FAMILIES, _OTHER_MODELS, True

    def witness(self, run: Run) -> dict[str, Json]:
        from verifier.render import learners

        return learners.witness(run)

    def notes(self, run: Run) -> list[str]:
        """The gaps between the families come just after the model."""
        from verifier.render import learners

        return [*run.notes[:1], *learners.gaps(learners.findings(run).found), *run.notes[1:]]

    def pictures(self, run: Run) -> Pictures:
        from verifier.render.pictures import charts, orientations

        return {"families": charts.least_errors(run), "orientation": orientations.orientation(run)}


class ScoreCommand(Command):
    values: Mapping[str, str] = {"error": "the error of the given regularizer or learner"}
    unsupported: Mapping[str, str] = {
        "randomized": "a given regularizer or learner has no coin",
        "mistakes": "a given regularizer or learner decides its own training mistakes",
    }
    beyond = _OTHER_MODELS

    def witness(self, run: Run) -> dict[str, Json]:
        from verifier.render import learners

        given = next(iter(learners.of(run).values()), None)
        return {} if given is None else {"worst_task": given.worst_task()}

    def pictures(self, run: Run) -> Pictures:
        from verifier.render.pictures import orientations

        return {"orientation": orientations.orientation(run)}


class EnvelopeCommand(Command):
    beyond, resumes = _OTHER_MODELS, True
    unsupported: Mapping[str, str] = dict.fromkeys(
        (*_OF_NEIGHBOURS, "randomized", "mistakes"),
        "it is built for deterministic proper learners in the paper's own models",
    )
    values: Mapping[str, str] = {
        "ds": "the least DS dimension of an envelope",
        "error": "the error that is allowed",
        "table": "such an envelope, with a row of labels for each member",
    }

    def witness(self, run: Run) -> dict[str, Json]:
        from verifier.render import envelopes

        return envelopes.witness(run)


class CensusCommand(SurveyCommand):
    beyond, resumes, lists_classes = "Classes of other shapes.", True, True
    values: Mapping[str, str] = {
        "classes": "the number of classes",
        "distribution": "each combination of values, with the number of classes that have it",
    }

    def pictures(self, run: Run) -> Pictures:
        from verifier.render.pictures import surveys

        return {"distribution": surveys.distribution(run)}

    def columns(self, run: Run) -> list[str]:
        return list(run.arguments["compute"])


_OTHER_CLASSES = "Classes other than those asked about."
_CLASS = {
    "table": "the class that was found, with a row of labels for each hypothesis",
    "hypotheses": "the number of its rows",
    "points": "the number of its columns",
}
_TERM = {"any other": "a quantity or a family of learners, which `verify explain NAME` defines"}


class FindCommand(Command):
    values, beyond, settled_by, resumes = _CLASS | _TERM, _OTHER_CLASSES, "holds", True


class HuntCommand(SurveyCommand):
    beyond, settled_by, resumes, lists_classes = _OTHER_CLASSES, "refuted", True, True
    values: Mapping[str, str] = {
        **_CLASS,
        "at": "in a range, the parameter of the counterexample",
        "classes": "the number of classes that were tried",
        "skipped": "how many of them lack a value that the conjecture needs",
        "undecided": "on how many the conjecture was not settled",
        **_TERM,
    }

    def warning(self, arguments: Mapping[str, Any]) -> str:
        from verifier.commands.hunt import past_limits

        return past_limits(arguments)

    def found_class(self, run: Run) -> Table | None:
        """Of the user's own classes, the member itself, which has their names."""
        return next(iter(run.shown(Table)), None) or super().found_class(run)

    def pictures(self, run: Run) -> Pictures:
        from verifier.render.pictures import surveys

        which = "The counterexample" if run.verdict == "refuted" else "The class"
        return {"class": surveys.one_class(self.found_class(run), which)}

    def columns(self, run: Run) -> list[str]:
        from verifier.surveys.survey import Survey

        return [str(term) for survey in run.shown(Survey) for term in survey.terms]


class TableCommand(SurveyCommand):
    beyond, shows_every_row = "Classes and sample sizes other than those in the table.", True
    values: Mapping[str, str] = {
        "rows": "for each class and sample size, the parameters and the values computed"
    }

    def pictures(self, run: Run) -> Pictures:
        from verifier.render.pictures import curves, surveys

        if not run.values:
            return {}
        return {"range": curves.of_table(run), "class": surveys.member(run.arguments["class_"])}


_RECORDS = {
    "theorem": TheoremCommand,
    "dim": DimCommand,
    "pseudocube": PseudocubeCommand,
    "constraints": ConstraintsCommand,
    "represent": RepresentCommand,
    "pac": PacCommand,
    "search": SearchCommand,
    "score": ScoreCommand,
    "envelope": EnvelopeCommand,
    "census": CensusCommand,
    "find": FindCommand,
    "hunt": HuntCommand,
    "table": TableCommand,
}


def of(claim: Claim) -> Command:
    return _RECORDS.get(claim.id, OwnClaim if claim.own else Command)()
