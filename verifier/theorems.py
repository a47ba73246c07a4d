"""Trusted: `verify theorem`, which runs every step of some theorems' proofs."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from importlib import import_module
from typing import Any

from verifier import registry
from verifier.kernel import certificate
from verifier.kernel.bounds import Bounds
from verifier.kernel.claim import Claim, Param, claim, some_of
from verifier.kernel.errors import require
from verifier.kernel.fields import Json
from verifier.kernel.question import Question
from verifier.kernel.run import Cut, Part, Run, Shard, Span, Statement, every, numbers
from verifier.paper.theorems import Size, Step, Theorem

_SECTIONS = ("section2", "section3", "section4", "section5", "appendix_a")
Use = tuple[str, str]  # a claim's id, and the size at which it is run as JSON


@cache
def theorems() -> dict[str, Theorem]:
    """Every theorem by its number, in the paper's order."""
    modules = [import_module(f"verifier.paper.{name}.steps_of_theorems") for name in _SECTIONS]
    listed = [theorem for module in modules for theorem in module.THEOREMS]
    return {theorem.number: theorem for theorem in sorted(listed, key=_place)}


def _place(theorem: Theorem) -> tuple[str, int]:
    section, number = theorem.number.split(".")
    return section, int(number)


class _Within(Run):
    """A claim that runs inside a shard of another, and files its evidence there."""

    def __init__(self, outer: Run, claim: Claim, arguments: dict[str, Any]) -> None:
        super().__init__(claim, arguments)
        self._outer = outer

    def settle(self, questions: Mapping[str, Question], bounds: Bounds, **hints: Any) -> None:
        self._outer.settle(questions, bounds, **hints)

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


def _outcome(uses: list[Use], outer: Run, span: Span) -> Json:
    """What one claim gives at one size."""
    require(len(numbers(span)) == 1, "a shard of a theorem is one claim at one size")
    id, size = uses[numbers(span).start]
    used = registry.get(id)
    run = _Within(outer, used, used.arguments(json.loads(size), older=False)).evaluate()
    outer.trusted_search |= run.trusted_search
    outcome = {
        "params": certificate.question(run)[0],
        "verdict": run.verdict,
        "statements": run.statements,
        "values": run.values,
        "qualifications": run.qualifications,
    }
    return json.loads(certificate.dumps(outcome))


def _statements(step: Step, outcome: Json) -> list[Statement]:
    """The statements that make a step. One that the claim never reached is open."""
    made = {statement[0]: Statement(*statement) for statement in outcome["statements"]}
    return [made.get(id, Statement(id, id, None)) for id in step.statements or made]


def _truth(step: Step, outcome: Json) -> bool | None:
    """A statement may lean on those before it, so a step needs the whole claim to go well."""
    expected = registry.get(step.claim or "").expected
    if outcome["verdict"] == "undecided":
        return None
    if outcome["verdict"] != expected:
        return False
    is_reached = all(statement.truth is not None for statement in _statements(step, outcome))
    return True if is_reached else None


def _checked_step(run: Run, step: Step, use: Use, outcome: Json | None) -> dict[str, Json]:
    """Assert a step at one size, and give its row."""
    row = {"step": step.words, "claim": step.claim, "basis": "none", "size": json.loads(use[1])}
    id = " ".join([*use, *step.statements])
    if outcome is None:
        run.asserts(step.words, None, id=id)
        return row | {"true": None}
    statements, truth = _statements(step, outcome), _truth(step, outcome)
    argued = "; ".join(dict.fromkeys(s.argument for s in statements if s.argument))
    run.asserts(step.words, truth, id=id, argued=argued)
    if truth is not None:
        row["basis"] = "argued" if argued else "checked"
    shown = [name for name in (step.value, step.bound) if name in outcome["values"]]
    return row | {
        "size": outcome["params"],
        "true": truth,
        "argument": argued,
        "qualifications": outcome["qualifications"],
        "values": {name: outcome["values"][name] for name in shown},
        "statements": [statement.words for statement in statements],
    }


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
    """
    chosen = [theorems()[number] for number in numbers]
    steps = [step for one in chosen for step in one.steps if step.claim]
    uses = list(dict.fromkeys(_use(step, size) for step in steps for size in step.sizes))
    run.unchecked += [f"{one.kind} {one.number}: {one.unchecked}" for one in chosen]
    run.qualify("for the finite steps only")
    outcomes: dict[Use, Json] = {}
    whole, cuts = Span((0,), (len(uses),)), partial(every, 1, len(uses))
    try:
        for span, outcome in run.cases("steps", partial(_outcome, uses), whole, cuts):
            outcomes[uses[span.start[0]]] = outcome
    finally:
        run.report(steps=[row for one in chosen for row in _rows(run, one, outcomes)])
        run.in_words.add("steps")
    if not uses:
        run.asserts("Some step has a finite check", None, id="any")


def _rows(run: Run, one: Theorem, outcomes: Mapping[Use, Json]) -> Iterator[dict[str, Json]]:
    for place, step in enumerate(one.steps, start=1):
        head = {"theorem": one.number, "place": place}
        if step.claim is None:
            yield head | {"step": step.words, "claim": None, "basis": "none"}
            continue
        for use in (_use(step, size) for size in step.sizes):
            yield head | _checked_step(run, step, use, outcomes.get(use))
