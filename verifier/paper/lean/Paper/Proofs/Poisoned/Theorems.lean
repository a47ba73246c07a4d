import Paper.Proofs.Poisoned.Lower
import Paper.Proofs.Poisoned.Upper

/-!
# Lemma B.1, Theorem 3.6, Corollary 3.7 and Theorem 3.9
-/

namespace Paper

open Learning Poisoned

/-- **Lemma B.1.** -/
theorem lemma_B_1 : Statement.lemma_B_1 :=
  fun Z grow => ⟨(finiteComponents Z).countable, (finiteComponents Z).closed,
    (finiteComponents Z).pointwiseFiniteRange, learner, proper_learner, learns_learner grow⟩

/-- In Definition 3.5 the number of markers tends to infinity. -/
theorem Poisoned.grow_cubic : cubic.Grow :=
  fun n => ⟨n, fun _ => id⟩

/-- No interpolating learner learns the poisoned class: block `n` defeats it on `64 n²` examples. -/
theorem Poisoned.not_learns_of_consistent {A} (consistent : Consistent (poisonedClass cubic) A) :
    ¬Learns (poisonedClass cubic) A := by
  intro learns
  obtain ⟨m, good⟩ := learns.expectedError_le (ε := 1 / 100) (by grind)
  obtain ⟨n, large⟩ : ∃ n, m + 1024 ≤ n := ⟨_, Nat.le_refl _⟩
  have square := Nat.le_mul_self n
  have short : 16 * (64 * (n * n)) ≤ n ^ 3 :=
    calc 16 * (64 * (n * n)) = n * n * 1024 := by omega
      _ ≤ n * n * n := Nat.mul_le_mul_left _ (by omega)
      _ = n ^ 3 := by grind only
  obtain ⟨h, D, hh, -, many⟩ := exists_many_mistakes (Z := cubic) (j := n) (show 0 < n by omega)
    (Nat.le_refl _) short (fun S realizable => (consistent S realizable).1)
    (good (64 * (n * n)) (by omega))
  rw [chance_eq_zero] at many
  · grind only
  · intro xs _
    rw [Fits.mistakes_eq_zero (consistent _ (realizable_label hh xs)).2]
    exact Nat.not_lt_zero _

/-- **Theorem 3.6.** -/
theorem theorem_3_6 : Statement.theorem_3_6 := by
  obtain ⟨countable, closed, range, learnable⟩ := lemma_B_1 cubic grow_cubic
  exact ⟨countable, closed, range, learnable, fun _ => not_learns_of_consistent⟩

/-- **Corollary 3.7.** -/
theorem corollary_3_7 : Statement.corollary_3_7 := by
  refine ⟨⟨learner, proper_learner, learns_learner grow_cubic⟩, fun R _ ψ ⟨⟨A, hard⟩, learn⟩ => ?_⟩
  exact not_learns_of_consistent (fun S realizable => (hard S realizable).1) (learn A hard)

/-- Block `m` has as many markers as allow each of them `4 a m` and `64 n` of `m` draws. -/
def Poisoned.tuned (a : Nat → Nat) : Sizes where
  markers m := min (m / (4 * (a m + 1))) (m / 64).sqrt
  hidden m := 16 * m

/-- The tuned number of markers tends to infinity, if `a` is sublinear. -/
theorem Poisoned.grow_tuned {a : Nat → Nat} (sublinear : Sublinear a) : (tuned a).Grow := by
  intro n
  obtain ⟨J, small⟩ := sublinear (8 * n)
  refine ⟨J + 8 * n + 64 * (n * n), fun m hm => Nat.le_min.mpr ⟨?_, ?_⟩⟩
  · have := small m (by omega)
    rw [Nat.le_div_iff_mul_le (by omega)]
    grind only
  · have root := Nat.lt_succ_sqrt (m / 64)
    exact Nat.le_of_lt_succ (Nat.mul_self_lt_mul_self_iff.mp (Nat.lt_of_le_of_lt (by omega) root))

/-- **Theorem 3.9.** -/
theorem theorem_3_9 : Statement.theorem_3_9 := by
  intro a sublinear
  obtain ⟨countable, closed, range, learnable⟩ := lemma_B_1 _ (grow_tuned sublinear)
  refine ⟨tuned a, countable, closed, range, learnable, fun A proper learns => ?_⟩
  obtain ⟨n, good⟩ := learns.expectedError_le (ε := 1 / 100) (by grind)
  obtain ⟨J, positive⟩ := grow_tuned sublinear 1
  refine ⟨n + J, fun m hm => ?_⟩
  have long : 64 * ((tuned a).markers m * (tuned a).markers m) ≤ m := by
    have root : (tuned a).markers m ≤ (m / 64).sqrt := Nat.min_le_right _ _
    have := Nat.le_trans (Nat.mul_le_mul root root) (Nat.sqrt_le _)
    omega
  have room : 4 * (tuned a).markers m * (a m + 1) ≤ m := by
    rw [Nat.mul_comm 4, Nat.mul_assoc, ← Nat.le_div_iff_mul_le (by omega)]
    exact Nat.min_le_left _ _
  obtain ⟨h, D, hh, hD, many⟩ := exists_many_mistakes (positive m (by omega)) long (Nat.le_refl _)
    (fun S _ => proper S) (good m (by omega))
  refine ⟨h, D, hh, hD, Rat.le_trans many (chance_mono fun xs _ more => ?_)⟩
  have := Nat.lt_of_mul_lt_mul_left (Nat.lt_of_le_of_lt room more)
  omega

end Paper
