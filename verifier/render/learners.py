"""What a run of `search`, `score` or `pac` has found, in the user's own names."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from verifier.kernel.fields import Json
from verifier.kernel.question import UNKNOWN, Answer
from verifier.kernel.run import Run
from verifier.learners.asking import Findings
from verifier.learners.distributions import AllDistributions, HardPairs
from verifier.learners.few_tasks import OnFew
from verifier.learners.near_targets import Confusion
from verifier.learners.questions import Finite
from verifier.render import obstructions, symmetries
from verifier.render.predictors import Predictor


def findings(run: Run) -> Findings:
    return next(iter(run.shown(Findings)), Findings({}))


def _question(run: Run, family: str) -> Finite:
    question = findings(run).questions[family]
    assert not isinstance(question, AllDistributions)
    return question


def of(run: Run) -> dict[str, Predictor]:
    """The best learner of each family, or the given one in `score`."""
    witnesses = {name: answer.upper_witness for name, answer in findings(run).found.items()}
    return {name: Predictor(one) for name, one in witnesses.items() if one is not None}


def _from_aid(run: Run, name: str) -> Json:
    """The obstruction to the easier question that gave a family its lower bound."""
    bound = findings(run).found[name].lower or 0
    for aid, answer in findings(run).aids:
        applies = name in (aid.family.name, *aid.family.includes)
        if not applies or name not in findings(run).questions:
            continue
        if not answer.lower_witness or answer.lower is None:
            continue
        if answer.lower + _question(run, name).tasks.unit > bound:  # its bound is rounded up
            kind = f"{aid.name} on average" if aid.tasks.average else aid.name
            return {kind: obstructions.on_tasks(aid.tasks, answer.lower_witness, answer.lower)}
    return None


def _obstruction(run: Run, name: str, answer: Answer) -> Json:
    """It is spelt out for the family that it was found for, and the others refer to that."""
    why = answer.lower_witness
    if why is None:
        return _from_aid(run, name)
    if isinstance(why, Answer):  # in `pac`, the least chance of failure with one example fewer
        shown = obstructions.on_distributions(run.arguments["class_"], why.lower_witness, why.lower)  # type: ignore[arg-type]
        return {"m": answer.lower - 1, **shown}  # type: ignore[operator]
    if why.family != name and findings(run).found.get(why.family, UNKNOWN).lower_witness is why:
        return f"that of {why.family}"
    assert answer.lower is not None
    if isinstance(why, HardPairs):
        return obstructions.on_distributions(run.arguments["class_"], why, answer.lower)
    if isinstance(why, Confusion):
        return (
            "near targets often give the same sample, and one of them then has the wrong label "
            f"(couples of targets: {why.couples:,})"
        )
    generators = findings(run).symmetries.lower_witness or ()
    if isinstance(why, OnFew):
        return obstructions.explained(why.question, why.why, answer.lower, generators)
    return obstructions.explained(_question(run, why.family), why, answer.lower, generators)


def witness(run: Run) -> dict[str, Json]:
    """For each family, its best learner and why none is better. Each is spelt out once."""
    found, learners = findings(run).found, of(run)
    shown: dict[str, Json] = {}
    for name, answer in found.items():
        entry: dict[str, Json] = {}
        if learner := learners.get(name):
            origin = found.get(learner.family, answer)
            if origin is not answer and origin.upper_witness is answer.upper_witness:
                entry["learner"] = f"that of {learner.family}"
            else:
                entry["learner"] = learner.shown()
                if learner.checked.worst is not None:
                    entry["worst_task"] = learner.worst_task()
        if answer.lower and (why := _obstruction(run, name, answer)):
            entry["obstruction"] = why
        if entry:
            shown[name] = entry
    if (group := findings(run).symmetries).lower_witness:
        shown["symmetries"] = symmetries.described(run.arguments["class_"], group)
    return shown


def gaps(found: Mapping[str, Answer]) -> Iterator[str]:
    """The families from best to worst where all are exact, and else each proved gap."""
    if all(answer.exact for answer in found.values()):
        ranked = sorted(found, key=lambda name: found[name].lower or 0)
        levels = [" = ".join(tied) for _, tied in groupby(ranked, lambda name: found[name].lower)]
        if len(found) > 1:
            yield f"Gaps: {' < '.join(levels)}." if len(levels) > 1 else "No gap between families."
        return
    for name, answer in found.items():
        if answer.upper is not None:
            worse = [other for other in found if found[other].at_most(answer.upper) is False]
            if worse:
                yield f"Gap: {name} is better than {', '.join(worse)}."
