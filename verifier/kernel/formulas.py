"""Whether a formula that a claim writes down has a model."""

from dataclasses import dataclass

from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import require
from verifier.kernel.fields import Json
from verifier.kernel.question import Answer, Question, no, yes


@dataclass(frozen=True, eq=False)
class Satisfiable(Question):
    cnf: Cnf
    name = "formula"

    @property
    def about(self) -> str:
        return self.cnf.name

    def by_model(self, true: Json) -> Answer:
        model = set(fields.integers(true, 1, len(self.cnf.variables)).tolist())
        for clause in self.cnf.clauses:
            satisfied = any(x in model if x > 0 else -x not in model for x in clause)
            require(satisfied, "a clause is false")
        return yes([name for name, x in self.cnf.variables.items() if x in model])

    def by_refutation(self, proof: Json) -> Answer:
        self.cnf.refute(proof)
        return no()
