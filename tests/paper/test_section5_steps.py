"""Each step of a theorem names statements and values that its claim really gives."""

import pytest

import verifier
from verifier.paper.appendix_a.steps_of_theorems import THEOREMS as APPENDIX
from verifier.paper.section5.steps_of_theorems import THEOREMS

STEPS = [step for theorem in (*THEOREMS, *APPENDIX) for step in theorem.steps if step.claim]


@pytest.mark.parametrize("claim", sorted({step.claim for step in STEPS}))
def test_steps_name_what_their_claim_gives(claim):
    steps = [step for step in STEPS if step.claim == claim]
    result = verifier.verify(claim, **steps[0].sizes[0])
    for step in steps:
        assert set(step.statements) <= {one.id for one in result.run.statements if one.truth}
        assert {step.value, step.bound} - {None} <= result.values.keys()
