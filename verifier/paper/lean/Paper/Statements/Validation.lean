import Learning.Definitions

/-!
# Theorem 3.8: a proper learner needs only `o(m)` mistakes on its sample
-/

namespace Paper

open Learning

/-- From `n` examples on, `A` has an error above `ε` with chance at most `δ`. -/
def Suffices {X Y : Type} [DecidableEq Y] (H : Class X Y) (A : Learner X Y) (ε δ : Rat) (n : Nat) :
    Prop :=
  ∀ m, n ≤ m → ∀ h, H h → ∀ D : List X, D ≠ [] → failureChance A h D m ε ≤ δ

/-- **Theorem 3.8.** Let the proper learner `A` have the sample complexity `n ≥ 1`. Then some proper
PAC learner `B` has an empirical risk of at most `γ m` on every realizable sample of size `m`, where
`γ` tends to 0. It needs at most `R n(R⁻², R⁻¹)` examples, for each whole number `R` that is at
least 2, `ε^(-1/2)` and `2/δ`.

Narrower: distributions have finite support and rational masses, in the premise on `A` as in the
conclusion on `B`. A written limit gives all the others on a countable domain, but the paper allows
any domain. Learners are deterministic. The paper leaves `n ≥ 1` unsaid, and its proof needs it. -/
def Statement.theorem_3_8 : Prop :=
  ∀ (X Y : Type) [DecidableEq Y] (H : Class X Y) (A : Learner X Y) (n : Rat → Rat → Nat),
    Proper H A → (∀ ε δ, 1 ≤ n ε δ) →
    (∀ ε δ, 0 < ε → ε < 1 → 0 < δ → δ < 1 → Suffices H A ε δ (n ε δ)) →
    ∃ (B : Learner X Y) (γ : Nat → Rat), Proper H B ∧ Learns H B ∧
      (∀ η, 0 < η → ∃ k, ∀ m, k ≤ m → 0 ≤ γ m ∧ γ m ≤ η) ∧
      (∀ S, Realizable H S → empiricalRisk (B S) S ≤ γ S.length) ∧
      ∀ (ε δ : Rat) (R : Nat), 2 ≤ R → 1 / (R * R : Rat) ≤ ε → 2 / (R : Rat) ≤ δ →
        Suffices H B ε δ (R * n (1 / (R * R : Rat)) (1 / (R : Rat)))

end Paper
