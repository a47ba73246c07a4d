import Learning.Counts

/-!
# Training mistakes and empirical risk
-/

namespace Learning
open Lean.Grind

variable {X Y R : Type} [DecidableEq Y] {g h : X → Y} {S : Sample X Y}

/-- A hypothesis that fits a sample makes no mistake on it. -/
theorem mistakes_eq_zero : mistakes h S = 0 ↔ Fits h S := by
  simp [mistakes]

/-- The mistakes on a labelled sample are its points of disagreement with the target. -/
theorem mistakes_label (g : X → Y) (xs : List X) :
    mistakes g (label h xs) = xs.countP fun x => g x ≠ h x :=
  List.countP_map

/-- The expected number of training mistakes is `m` times the error. -/
theorem mean_mistakes {D : List X} (hD : D ≠ []) (g h : X → Y) (m : Nat) :
    mean (draws D m) (fun xs => (mistakes g (label h xs) : Nat)) = m * error D g h := by
  simp only [mistakes_label, ← hits_eq]
  exact mean_hits hD

/-- With an error of at most `1 / (2 k)`, a predictor makes fewer than `m / k` training mistakes at
least half of the time. -/
theorem half_le_chance_few_mistakes {D : List X} (hD : D ≠ []) {k m : Nat} (positive : 0 < m)
    (small : k * error D g h ≤ 1 / 2) :
    1 / 2 ≤ chance (draws D m) fun xs => k * mistakes g (label h xs) < m := by
  have markov : m * chance (draws D m) (fun xs => ¬ k * mistakes g (label h xs) < m)
      ≤ mean (draws D m) fun xs => k * (mistakes g (label h xs) : Nat) := by
    simp only [← Rat.natCast_mul]
    exact mul_chance_le_mean (fun _ _ => Rat.natCast_nonneg) fun _ _ many =>
      Rat.natCast_le_natCast.2 (Nat.not_lt.1 many)
  rw [mean_mul_left, mean_mistakes hD, chance_not (draws_ne_nil hD), ← Rat.mul_assoc,
    Rat.mul_comm k, Rat.mul_assoc] at markov
  have := Rat.le_trans (Rat.le_of_mul_le_mul_left markov (Rat.natCast_pos.2 positive)) small
  clear markov small
  grind only

/-- The rational numbers are Archimedean. -/
theorem archimedean_rat : Archimedean Rat := fun ε positive =>
  have ⟨k, large⟩ := exists_forall_lt_natCast (1 / ε)
  ⟨k, (Rat.div_lt_iff positive).1 (large k k.le_refl)⟩

variable [OrderedField R]
attribute [local instance] Semiring.natCast

/-- An empirical risk is not negative. -/
theorem empiricalRisk_nonneg (h : X → Y) (S : Sample X Y) : (0 : R) ≤ empiricalRisk h S := by
  rw [empiricalRisk, Field.div_eq_mul_inv]
  exact OrderedRing.mul_nonneg OrderedRing.natCast_nonneg
    (Field.IsOrdered.inv_nonneg_iff.2 OrderedRing.natCast_nonneg)

/-- A hypothesis that fits a sample has no empirical risk. -/
theorem empiricalRisk_eq_zero (fits : Fits h S) : empiricalRisk h S = (0 : R) := by
  rw [empiricalRisk, mistakes_eq_zero.2 fits, Field.div_eq_mul_inv, Semiring.natCast_zero,
    Semiring.zero_mul]

/-- The empirical risk, times the size of the sample, is the number of mistakes. -/
theorem empiricalRisk_mul_length (h : X → Y) (S : Sample X Y) :
    empiricalRisk h S * (S.length : R) = (mistakes h S : R) := by
  by_cases empty : S = []
  · simp [empty, mistakes, Semiring.natCast_zero, Semiring.mul_zero]
  · have positive := OrderedRing.pos_natCast_of_pos (R := R) _ (List.length_pos_iff.2 empty)
    rw [empiricalRisk, Field.div_eq_mul_inv, Semiring.mul_assoc,
      Field.inv_mul_cancel (Std.ne_of_lt positive).symm, Semiring.mul_one]

/-- Fewer mistakes make a smaller empirical risk. -/
theorem empiricalRisk_lt (fewer : mistakes g S < mistakes h S) :
    (empiricalRisk g S : R) < empiricalRisk h S := by
  have nonempty : 0 < S.length := Nat.lt_of_lt_of_le (Nat.zero_lt_of_lt fewer) List.countP_le_length
  rw [← Field.IsOrdered.mul_lt_mul_iff_of_pos_right (OrderedRing.pos_natCast_of_pos _ nonempty),
    empiricalRisk_mul_length, empiricalRisk_mul_length]
  exact OrderedRing.natCast_lt_natCast_of_lt _ _ fewer

/-- An empirical risk of at most `1 / q` means at most `m / q` mistakes. -/
theorem mul_mistakes_le {q : Nat} (small : (q : R) * empiricalRisk h S ≤ 1) :
    q * mistakes h S ≤ S.length := by
  apply OrderedRing.le_of_natCast_le_natCast (R := R)
  have := OrderedRing.mul_le_mul_of_nonneg_right small (OrderedRing.natCast_nonneg (a := S.length))
  rwa [Semiring.mul_assoc, empiricalRisk_mul_length, Semiring.one_mul, ← Semiring.natCast_mul]
    at this

/-- With at most `m / k` mistakes, the empirical risk is below any `gap` that is above `1 / k`. -/
theorem empiricalRisk_lt_of_mul_le {k : Nat} {gap : R} (nonempty : S ≠ [])
    (few : k * mistakes h S ≤ S.length) (wide : 1 < (k : R) * gap) : empiricalRisk h S < gap := by
  have positive := OrderedRing.pos_natCast_of_pos (R := R) _ (List.length_pos_iff.2 nonempty)
  have small : (k : R) * empiricalRisk h S ≤ 1 := by
    rw [← Field.IsOrdered.mul_le_mul_iff_of_pos_right positive, Semiring.mul_assoc,
      empiricalRisk_mul_length, Semiring.one_mul, ← Semiring.natCast_mul]
    exact OrderedRing.natCast_le_natCast_of_le _ _ few
  refine Std.not_le.1 fun large => Std.not_le.2 wide (Std.le_trans ?_ small)
  exact OrderedRing.mul_le_mul_of_nonneg_left large OrderedRing.natCast_nonneg

end Learning
