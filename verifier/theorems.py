"""Trusted: `verify theorem`, which runs every step of some theorems' proofs."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from verifier import registry
from verifier.claims import Size, Step, Theorem
from verifier.kernel import certificate, fields
from verifier.kernel.bounds import Bounds
from verifier.kernel.claim import Claim, Param, claim, some_of
from verifier.kernel.errors import require
from verifier.kernel.fields import Json
from verifier.kernel.hints import Hints
from verifier.kernel.question import Question
from verifier.kernel.run import Cut, Part, Run, Shard, Span, Statement, every, numbers
from verifier.registry import theorems

Use = tuple[str, str]  # a claim's id, and the size at which it is run as JSON


class _Within(Run):
    """A claim that runs inside a shard of another, and files its evidence there."""

    def __init__(self, outer: Run, claim: Claim, arguments: dict[str, Any]) -> None:
        super().__init__(claim, arguments)
        self._outer = outer

    def settle(self, questions: Mapping[str, Question], bounds: Bounds, hints: Hints) -> None:
        self._outer.settle(questions, bounds, hints)

    def _parts(
        self, name: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        return self._outer.map(name, work, shards)

    def _cases(
        self,
        name: str,
        work: Callable[[Run, Span], Part],
        whole: Span,
        cuts: Callable[[], Sequence[Cut]],
    ) -> Iterator[tuple[Span, Part]]:
        """A shard is not split again."""
        yield whole, work(self, whole)


def _use(step: Step, size: Size) -> Use:
    return step.claim or "", json.dumps(size, sort_keys=True)


def outcome_of(run: Run) -> Json:
    """What the steps need to know of a claim's run, as plain JSON."""
    outcome = {
        "params": certificate.question(run)[0],
        "verdict": run.verdict,
        "statements": run.statements,
        "values": run.values,
        "qualifications": run.qualifications,
    }
    return json.loads(certificate.dumps(outcome))


def _outcome(uses: list[Use], outer: Run, span: Span) -> Json:
    """What one claim gives at one size."""
    require(len(numbers(span)) == 1, "a shard of a theorem is one claim at one size")
    id, size = uses[numbers(span).start]
    used = registry.get(id)
    run = _Within(outer, used, used.arguments(json.loads(size), older=False)).evaluate()
    outer.trusted_search |= run.trusted_search
    return outcome_of(run)


def _statements(step: Step, outcome: Json) -> list[Statement]:
    """The statements that make a step. One that the claim never made is open."""
    made = [Statement(*statement) for statement in outcome["statements"]]
    if not step.statements:
        return made
    absent = [id for id in step.statements if all(one.id != id for one in made)]
    chosen = [one for one in made if one.id in step.statements]
    return chosen + [Statement(id, id, None) for id in absent]


def _truth(statements: list[Statement], verdict: str) -> bool | None:
    """A statement may lean on any other of its claim, so a step needs the whole claim to hold."""
    truths = {statement.truth for statement in statements}
    if False in truths:
        return False
    return True if verdict == "holds" and truths == {True} else None


def _exact(field: Json) -> Any:
    return fields.interval(field) if fields.is_interval(field) else fields.rational(field)


def judged(step: Step, outcome: Json) -> dict[str, Any]:
    """The row of a step, given what its claim gave at one size."""
    statements = _statements(step, outcome)
    truth = _truth(statements, outcome["verdict"])
    argument = "; ".join(dict.fromkeys(one.argument for one in statements if one.argument))
    values = outcome["values"]
    shown = [name for name in (step.value, step.bound) if values.get(name) is not None]
    return {
        "step": step.words,
        "claim": step.claim,
        "basis": "none" if truth is None else "argued" if argument else "checked",
        "size": outcome["params"],
        "true": truth,
        "argument": argument,
        "qualifications": outcome["qualifications"],
        "values": {name: _exact(values[name]) for name in shown},
        "statements": [one.words for one in statements],
    }


def unchecked(one: Theorem) -> str:
    """What no run of this theorem's steps covers."""
    places = [str(place) for place, step in enumerate(one.steps, start=1) if step.claim is None]
    listed = " and ".join(filter(None, [", ".join(places[:-1]), *places[-1:]]))
    steps = f"Step{'s' * (len(places) > 1)} {listed}. " if places else ""
    return f"{one.kind} {one.number}: {steps}{one.unchecked}"


@claim(
    "theorem",
    Param("numbers", some_of(*theorems()), "the theorems", required=True, positional=True),
    example="4.2",
)
def theorem(run: Run, numbers: tuple[str, ...]) -> None:
    """Every step of some theorems of the paper.

    Each step of a proof is run at a size that is checked in full, and at the paper's own size. It
    is listed as proved, as argued from checked premises, or as not checked. The verdict is about
    those finite steps only, and never about the theorem itself.

    `steps` has a row for each step at each of its sizes, in the paper's order.
    """
    chosen = [one for one in theorems().values() if one.number in numbers]
    steps = [step for one in chosen for step in one.steps if step.claim]
    uses = list(dict.fromkeys(_use(step, size) for step in steps for size in step.sizes))
    run.unchecked += map(unchecked, chosen)
    run.qualify("for the finite steps only")
    outcomes = {use: _not_reached(use) for use in uses}
    whole, cuts = Span((0,), (len(uses),)), partial(every, 1, len(uses))
    try:
        for span, outcome in run.cases("steps", partial(_outcome, uses), whole, cuts):
            outcomes[uses[span.start[0]]] = outcome
    finally:
        run.report(steps=[row for one in chosen for row in _rows(one, outcomes)])
        run.in_words.add("steps")
        _assert_steps(run, steps, outcomes)


def _not_reached(use: Use) -> Json:
    nothing: Json = {"statements": [], "values": {}, "qualifications": []}
    return {"params": json.loads(use[1]), "verdict": "undecided", **nothing}


def _rows(one: Theorem, outcomes: Mapping[Use, Json]) -> Iterator[dict[str, Any]]:
    for place, step in enumerate(one.steps, start=1):
        head = {"theorem": one.number, "place": place}
        if step.claim is None:
            yield head | {"step": step.words, "claim": None, "basis": "none"}
            continue
        for size in step.sizes:
            yield head | judged(step, outcomes[_use(step, size)])


def _assert_steps(run: Run, steps: Sequence[Step], outcomes: Mapping[Use, Json]) -> None:
    """Assert each step once at each size. A refuted claim refutes the run, in a step or not."""
    asserted = set()
    for step in steps:
        for use in (_use(step, size) for size in step.sizes):
            id, row = " ".join([*use, *step.statements]), judged(step, outcomes[use])
            if id not in asserted:
                words = f"{step.words} [{_where(use, outcomes[use])}]"
                run.asserts(words, row["true"], id=id, argued=row["argument"])
            asserted.add(id)
    for use, outcome in outcomes.items():
        if outcome["verdict"] == "refuted":
            words = f"Every statement is true in {_where(use, outcome)}"
            run.asserts(words, False, id=" ".join(["all of", *use]))


def _where(use: Use, outcome: Json) -> str:
    size = [f"{key} = {value}" for key, value in outcome["params"].items()]
    return ", ".join([use[0], *size, *outcome["qualifications"]])
