"""A prover's own use of another question, whose evidence it will pass on inside its own."""

from copy import deepcopy
from dataclasses import dataclass

from verifier.kernel.bounds import Bounds
from verifier.kernel.exact import Number
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer, Evidence, Question, at_least
from verifier.provers.rounds import settle_here


@dataclass
class Found:
    """Bounds on a value that is not negative, each with the evidence for it, if it needs any."""

    answer: Answer
    lower: Evidence | None = None
    upper: Evidence | None = None

    def keep(self, evidence: Evidence, proved: Answer) -> None:
        raises_lower, drops_upper = proved.improves(self.answer)
        if raises_lower:
            self.lower = deepcopy(evidence)
        if drops_upper:
            self.upper = deepcopy(evidence)
        self.answer &= proved


def ask(
    question: Question, rounds: int | None, below: Number | None = None, readable: bool = False
) -> Found:
    """Run a question's prover for some rounds, or until it is known how `below` compares."""
    found = Found(at_least(0))
    bounds = Bounds({question.name: found.answer})
    hints = Hints(below=below, readable=readable)
    settle_here({question.name: question}, bounds, hints, rounds, found.keep)
    return found
