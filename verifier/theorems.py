"""Trusted: `verify theorem`, which runs every step of some theorems' proofs."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

from verifier import registry
from verifier.claims import Paper, Size, Step, Theorem
from verifier.kernel import certificate, fields
from verifier.kernel.claim import Claim, Param, claim, some_of
from verifier.kernel.errors import Stopped, Unchecked, require
from verifier.kernel.fields import Json
from verifier.kernel.run import (
    Cuts,
    OnSpan,
    Part,
    Plan,
    Run,
    Span,
    Spans,
    Statement,
    every,
    numbers,
    trusting,
    unkept,
)
from verifier.kernel.within import Within
from verifier.registry import theorems

Use = tuple[str, str]  # a claim's id, and the size at which it is run as JSON
_NUMBER = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")
_ALL_OF = "all of "  # starts the id of a statement about a whole claim
FINITE_ONLY = "for the finite steps only"
_NO_STEP = "with no step of the proof itself checked"


class Check(NamedTuple):
    """One step at one size."""

    step: Step
    use: Use


class _InShard(Within):
    """A claim that runs inside a shard of another, and files its evidence there."""

    def _cases(self, name: str, work: OnSpan[Part], whole: Span, cuts: Cuts) -> Spans[Part]:
        """A command that a user's claim calls may reject a long span. The paper's take any."""
        if isinstance(cuts, Plan):
            spans: Iterable[Span] = chain.from_iterable(cuts.stages(whole, unkept))
        else:
            inner = cuts() if self.root.scope else ()
            spans = (Span(*ends) for ends in pairwise([whole.start, *inner, whole.stop]))
        for span in spans:
            yield span, work(self, span)


def _use(step: Step, size: Size) -> Use:
    return step.claim or "", json.dumps(size, sort_keys=True)


def outcome_of(run: Run) -> Json:
    """What the steps need to know of a claim's run, as plain JSON."""
    trust = trusting(run.claim.own.name) if run.claim.own else ""  # the headline says it once
    outcome = {
        "params": certificate.question(run)[0],
        "verdict": run.verdict,
        "statements": run.statements,
        "values": run.values,
        "qualifications": [words for words in run.qualifications if words != trust],
    }
    return json.loads(certificate.dumps(outcome))


def _outcome(uses: list[Use], outer: Run, span: Span) -> Json:
    """What one claim gives at one size."""
    require(len(numbers(span)) == 1, "a shard of a theorem is one claim at one size")
    id, size = uses[numbers(span).start]
    used = registry.get(id, outer.claim.own)
    run = _InShard(outer, used, used.arguments(json.loads(size), older=False))
    # Inside a user's claim the steps may share one shard, and their evidence must not mix.
    with outer.root.filing(span.start[0], "step", run) if outer.root.scope else nullcontext():
        run.evaluate()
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


def _is_number(field: Json) -> bool:
    """A user's claim may report anything else under the name that a step gives."""
    return fields.is_interval(field) or bool(_NUMBER.fullmatch(str(field)))


def _exact(field: Json) -> Any:
    return fields.interval(field) if fields.is_interval(field) else fields.rational(field)


def _used(step: Step, outcome: Json) -> dict[str, Json]:
    """The parameters of a claim that one of its steps depends on."""
    reads = outcome["params"] if step.reads is None else step.reads
    return {key: value for key, value in outcome["params"].items() if key in reads}


def judged(step: Step, outcome: Json) -> dict[str, Any]:
    """The row of a step, given what its claim gave at one size."""
    statements = _statements(step, outcome)
    truth = _truth(statements, outcome["verdict"])
    argument = "; ".join(dict.fromkeys(one.argument for one in statements if one.argument))
    values = outcome["values"]
    shown = [name for name in (step.value, step.bound) if _is_number(values.get(name))]
    return {
        "step": step.words,
        "claim": step.claim,
        "basis": "none" if truth is None else "argued" if argument else "checked",
        "size": outcome["params"],
        "used": _used(step, outcome),
        "true": truth,
        "argument": argument,
        "qualifications": outcome["qualifications"],
        "values": {name: _exact(values[name]) for name in shown},
        "statements": [one.words for one in statements],
    }


def left_out(one: Theorem, has_lean_run: bool = False) -> str:
    """What lies beyond the theorem's finite steps, and beyond its proof in Lean if that was run."""
    if not one.formal:
        return one.unchecked
    if not has_lean_run:
        return f"{one.unchecked} Its proof in Lean was not checked in this run."
    return (
        "The rest of the paper's own proof, as Lean's may go another way. "
        "Whatever the paper's statement says beyond Lean's."
    )


def unchecked(one: Theorem, has_lean_run: bool = False) -> str:
    """The same, with the theorem's name and its steps that have no finite check."""
    places = [str(place) for place, step in enumerate(one.steps, start=1) if step.claim is None]
    listed = " and ".join(filter(None, [", ".join(places[:-1]), *places[-1:]]))
    steps = f"Step{'s' * (len(places) > 1)} {listed}. " if places else ""
    return f"{one.kind} {one.number}: {steps}{left_out(one, has_lean_run)}"


@claim(
    "theorem",
    Param("numbers", some_of(*theorems()), "the theorems", required=True, positional=True),
    example="4.2",
)
def theorem(run: Run, numbers: tuple[str, ...]) -> None:
    """Every step of some theorems of the paper.

    Each finite step of a proof is run at one size or more. Most of these sizes are small, and some
    are the paper's own. A step is listed as proved, as argued from checked premises, or as not
    checked. The verdict is about those finite steps. It is undecided if there is none.

    Most theorems also have a proof for every size, which Lean checks only with --lean. A
    certificate covers the finite steps alone.

    `steps` has a row for each step at each of its sizes, in the paper's order.
    """
    chosen = [one for one in theorems(run.claim.own).values() if one.number in numbers]
    planned = _planned(chosen)
    checks = _stated(run.stated, chosen, planned) or planned
    if run.claim.own:  # the file is pinned, so its theorems have the steps that they had
        pinned = _planned([one for one in chosen if one.number in run.claim.own.theorems])
        require(pinned.keys() <= checks.keys(), "it leaves out a step that the file of claims has")
    # A shard for each use, in the order in which the statements first name them.
    uses = list(dict.fromkeys(check.use for check in checks.values()))
    run.unchecked += map(unchecked, chosen)
    run.qualify(FINITE_ONLY if planned else _NO_STEP)
    if lacking := planned.keys() - checks.keys():
        run.qualify(f"without {len(lacking)} of the {len(planned)} checks that are made today")
    outcomes = {check.use: _not_reached(check.use) for check in (planned | checks).values()}
    whole, cuts = Span((0,), (len(uses),)), partial(every, 1, len(uses))
    try:
        if not uses:
            raise Stopped
        for span, outcome in run.cases("steps", partial(_outcome, uses), whole, cuts):
            outcomes[uses[span.start[0]]] = outcome
    finally:
        run.report(steps=[row for one in chosen for row in _rows(one, outcomes)])
        run.in_words.add("steps")
        _assert_checks(run, checks, planned, outcomes)


def command(own: Paper) -> Claim:
    """`theorem`, with the theorems of a user's file beside the paper's."""
    (numbers,) = theorem.params
    return replace(theorem, params=(replace(numbers, kind=some_of(*theorems(own))),), own=own)


def _planned(chosen: Sequence[Theorem]) -> dict[str, Check]:
    """Each step of these theorems at each of its sizes, by the id of its statement."""
    checks: dict[str, Check] = {}
    for step in (step for one in chosen for step in one.steps if step.claim):
        for size in step.sizes:
            use = _use(step, size)
            checks.setdefault(" ".join([*use, *step.statements]), Check(step, use))
    return checks


def _stated(
    ids: Sequence[str], chosen: Sequence[Theorem], planned: Mapping[str, Check]
) -> dict[str, Check]:
    """The checks that a certificate states. Its release may have had other ones than today's."""
    steps = [id for id in ids if not id.startswith(_ALL_OF)]
    checks = {id: planned.get(id) or _former(id) for id in steps}
    claims = {check.step.claim for check in checks.values()}
    for one in chosen if checks else ():
        own = {step.claim for step in one.steps if step.claim}
        require(not own or own & claims, f"it states no step of {one.kind} {one.number}")
    for id in () if planned else map(str, claims):  # the verdict rests on former steps alone
        is_related = any(one.number in registry.get(id).paper for one in chosen)
        require(is_related, f"{id} is no step of these theorems")
    return checks


def _former(id: str) -> Check:
    """A check that is not made today, from its id: a claim, a size, and some of its statements."""
    claim_id, _, rest = id.partition(" ")
    if claim_id not in registry.CLAIMS:
        raise Unchecked(f"one of its steps is the claim {claim_id!r:.60}, which is unknown here")
    _, end = json.JSONDecoder().raw_decode(rest)
    step = Step("A check that is no longer a step", claim_id, tuple(rest[end:].split()))
    return Check(step, (claim_id, rest[:end]))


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


def _assert_checks(
    run: Run,
    checks: Mapping[str, Check],
    planned: Mapping[str, Check],
    outcomes: Mapping[Use, Json],
) -> None:
    """Assert each check. A refuted claim refutes the run, whether or not a step shows the fault."""
    for id, (step, use) in checks.items():
        row = judged(step, outcomes[use])
        words = f"{step.words} [{_where(use, outcomes[use] | {'params': row['used']})}]"
        run.asserts(words, row["true"], id=id, argued=row["argument"])
    planned_uses = {check.use for check in planned.values()}
    for use, outcome in outcomes.items():
        if outcome["verdict"] == "refuted":
            require(use in planned_uses, f"{_where(use, outcome)} is no step of these theorems")
            words = f"Every statement is true in {_where(use, outcome)}"
            run.asserts(words, False, id=_ALL_OF + " ".join(use))


def _where(use: Use, outcome: Json) -> str:
    size = [f"{key} = {value}" for key, value in outcome["params"].items()]
    return ", ".join([use[0], *size, *outcome["qualifications"]])
