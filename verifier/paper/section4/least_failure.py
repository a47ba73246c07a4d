"""How seldom a weighted objective L̂ + λψ can have a minimiser other than the target.

docs/trust/section4.md proves that both rules speak of every real ψ and λ.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from verifier.classes.version_spaces import members
from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.fields import Json
from verifier.kernel.question import Answer, Question, at_least, at_most
from verifier.paper.section4.hard_pairs import Law


@dataclass(frozen=True, eq=False)
class LeastWeightedFailure(Question):
    """The least, over all ψ and λ, of the worst target's chance that another hypothesis minimises.

    `laws` gives each target's version spaces, in a class of so many `hypotheses`.
    """

    name = "least-failure"
    hypotheses: int
    laws: Mapping[int, Law]

    @property
    def about(self) -> str:
        return f"{len(self.laws)} targets among {self.hypotheses} hypotheses"

    def by_regularizer(self, psi: Json) -> Answer:
        """Ranks ψ, with a λ so small that one mistake outweighs any difference in ψ."""
        ranks = fields.indices(psi, self.hypotheses, self.hypotheses)
        worst = Fraction()
        for target, law in self.laws.items():
            failure = Fraction()
            for space, chance in law.items():
                if any(ranks[h] <= ranks[target] for h in members(space) if h != target):
                    failure += chance
            worst = max(worst, failure)
        return at_most(worst)

    def formula(self, bound: Fraction) -> Cnf:
        """Satisfiable if some ψ and λ keep every target's chance of failure below `bound`.

        A rival that interpolates, and whose ψ is not above the target's, does at least as well as
        the target for every λ ≥ 0. So λ needs no variable, and ψ matters only through its ranks.
        """
        cnf = Cnf("fails-less-often")
        ranks = range(self.hypotheses)
        for h in range(self.hypotheses):
            cnf.add(cnf.var("ψ ≥", h, 0))
            cnf.add(-cnf.var("ψ ≥", h, len(ranks)))
        for target, law in self.laws.items():
            rivals = {h for space in law for h in members(space)} - {target}
            for h in sorted(rivals):
                above = cnf.var("above", h, target)
                for t in ranks:
                    cnf.add(-above, -cnf.var("ψ ≥", target, t), cnf.var("ψ ≥", h, t + 1))

            ambiguous = sorted(law.keys() - {1 << target})
            fails = [cnf.var("fails", target, space) for space in ambiguous]
            for space, failing in zip(ambiguous, fails, strict=True):
                for h in members(space & ~(1 << target)):
                    cnf.add(failing, cnf.var("above", h, target))
            scale = lcm(bound.denominator, *(chance.denominator for chance in law.values()))
            weights = [int(law[space] * scale) for space in ambiguous]
            cnf.at_most(fails, int(bound * scale) - 1, weights)
        return cnf

    def by_refutation(self, bound: Json, proof: Json) -> Answer:
        least = Fraction(fields.rational(bound))
        self.formula(least).refute(proof)
        return at_least(least)
