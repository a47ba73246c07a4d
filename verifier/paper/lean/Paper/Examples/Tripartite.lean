import Learning.Risk
import Paper.Proofs.Tripartite.Lower

/-!
# The statements about the tripartite class are not empty

Local regularizers do induce learners on it. So the rules do not fail for want of a learner.
-/

namespace Paper.Examples
open Learning Tripartite

/-- The class is not empty. -/
theorem tripartite_nonempty (ℓ : Endpoints) : ∃ h, hypotheses ℓ h :=
  ⟨_, ⟨2, by decide⟩, (0, ⟨0, by decide⟩, ⟨0, by decide⟩), rfl⟩

/-- Every local regularizer with values in the natural numbers induces a learner. -/
theorem exists_local (ℓ : Endpoints) (ψ : (Point → Label) → Point → Nat) :
    ∃ A, Local (hypotheses ℓ) ψ A :=
  have ⟨A, follows, _⟩ := exists_contrary_learner (hypotheses ℓ) ψ
  ⟨A, fun S realizable => follows S fun _ => exists_minimises_nat _ realizable⟩

/-- The soft local regularizer 0 induces a learner. -/
theorem exists_softLocal (ℓ : Endpoints) :
    ∃ A, SoftLocal (hypotheses ℓ) (fun _ _ => (0 : Rat)) A := by
  obtain ⟨A, hard, _⟩ := exists_hard_of_nat (tripartite_nonempty ℓ) fun _ => 0
  refine ⟨A, fun S realizable _ => ?_⟩
  have ⟨member, fits⟩ := hard.consistent S realizable
  refine ⟨A S, ⟨member, fun g _ => ?_⟩, rfl⟩
  simpa only [Rat.add_zero, empiricalRisk_eq_zero fits] using empiricalRisk_nonneg (R := Rat) g S

end Paper.Examples
