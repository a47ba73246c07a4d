import Learning.Sampling

/-!
# Learning from finitely many candidates

A predictor with an error above `ε` fits `m` draws with chance at most `(1 - ε) ^ m`. So a learner
that outputs the target, or one of `K` fixed predictors that fits the sample, is a PAC learner.
-/

namespace Learning

variable {X Y : Type} [DecidableEq Y] {D : List X} {m : Nat} {ε : Rat}

/-- A predictor with an error above `ε` fits `m` draws with chance at most `(1 - ε) ^ m`. -/
theorem chance_fits_le (hD : D ≠ []) (hε : ε ≤ 1) (f h : X → Y) :
    chance (draws D m) (fun xs => ε < error D f h ∧ ∀ x ∈ xs, f x = h x) ≤ (1 - ε) ^ m := by
  by_cases bad : ε < error D f h
  · exact chance_draws_le_pow (fun x => f x = h x) (chance_le_of_lt_error hD bad fun _ => id)
      fun _ _ event => event.2
  · rw [chance_eq_zero fun _ _ event => bad event.1]
    exact Rat.pow_nonneg (by grind only)

/-- A learner that outputs the target, or a candidate that fits the sample, fails with chance at
most `(1 - ε) ^ m` for each candidate. -/
theorem failureChance_le_of_candidates {A : Learner X Y} {h : X → Y} (candidates : List (X → Y))
    (hD : D ≠ []) (nonneg : 0 ≤ ε) (small : ε ≤ 1)
    (output : ∀ xs : List X, xs.length = m →
      A (label h xs) = h ∨ A (label h xs) ∈ candidates ∧ ∀ x ∈ xs, A (label h xs) x = h x) :
    failureChance A h D m ε ≤ candidates.length * (1 - ε) ^ m := by
  refine Rat.le_trans (chance_le_sumOver ?_) (sumOver_le fun f _ => chance_fits_le hD small f h)
  intro xs drawn fails
  obtain exact | ⟨mem, fits⟩ := output xs (length_of_mem_draws drawn)
  · rw [exact, error_self] at fails
    exact absurd fails (Rat.not_lt.2 nonneg)
  · exact ⟨_, mem, fails, fits⟩

end Learning
