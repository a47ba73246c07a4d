import Learning.Nets
import Paper.Proofs.Sufficient.Fallback

/-!
# Proofs of Theorems 5.5, 5.7 and A.4, and Proposition 5.10

Each confines the output to a family of small dimension, and then applies the ε-net theorem.
-/

namespace Paper
open Learning Sufficient

/-- **Theorem 5.5.** -/
theorem theorem_5_5 : Statement.theorem_5_5 := by
  intro X Y R _ _ _ H ψ r low sublinear A hard
  refine learns_of_dimension fun q => (sublinear q).imp fun n simple m large h member => ?_
  obtain ⟨d, share, small⟩ := simple m large
  refine ⟨Sublevel H ψ (r m), d, 0, share,
    fun E nodup shatters => small E nodup (graphShatters_of_disagreements shatters), ?_⟩
  intro xs length
  have ⟨fits, least⟩ := hard _ (realizable_label member xs)
  refine (eq_or_ambiguous member fits).imp_right fun ambiguous => ?_
  obtain ⟨g, ⟨hg, below⟩, gFits⟩ := low _ ambiguous
  rw [label, List.length_map, length] at below
  exact ⟨⟨fits.1, Std.le_trans (least g ⟨hg, gFits⟩) below⟩,
    Nat.le_of_eq (mistakes_eq_zero.2 fits.2)⟩

/-- **Proposition 5.10.** -/
theorem proposition_5_10 : Statement.proposition_5_10 := by
  intro X Y R _ _ _ H ψ d bounded A hard
  have small {h} (member : H h) :
      DimensionAtMost (VCShatters (Disagreements (Selected H ψ h) h)) d :=
    fun E nodup shatters => bounded E nodup ⟨h, member, shatters⟩
  have outputs {h} (member : H h) (m : Nat) : OutputsFrom A h m (Selected H ψ h) 0 := fun xs _ =>
    have least := hard _ (realizable_label member xs)
    .inr ⟨⟨xs, least⟩, Nat.le_of_eq (mistakes_eq_zero.2 least.1.2)⟩
  constructor
  · exact learns_of_dimension fun q =>
      ⟨q * d, fun m large h member => ⟨_, d, 0, large, small member, outputs member m⟩⟩
  · exact fun h member D m ε hD positive le_one =>
      failureChance_le_of_dimension hD positive le_one (small member) (outputs member m)

/-- **Theorem 5.7.** A selected hypothesis lies in the lower contour of the target. -/
theorem theorem_5_7 : Statement.theorem_5_7 := by
  intro X Y R _ _ _ H ψ d bounded
  refine proposition_5_10 X Y R H ψ d fun E nodup ⟨h, member, shatters⟩ => ?_
  refine bounded E nodup ⟨h, member, fun pattern => ?_⟩
  obtain ⟨_, ⟨g, ⟨xs, fits, least⟩, rfl⟩, shows⟩ := shatters pattern
  exact ⟨_, ⟨g, ⟨fits.1, least h ⟨member, fits_label.2 fun _ _ => rfl⟩⟩, rfl⟩, shows⟩

open Lean.Grind
attribute [local instance] Semiring.natCast

/-- An objective that is at most that of the comparator bounds both of its terms. -/
theorem Sufficient.terms_le {R : Type} [OrderedField R] {risk value weight η r : R}
    (risk_nonneg : 0 ≤ risk) (value_nonneg : 0 ≤ value) (positive : 0 < weight)
    (le : risk + weight * value ≤ η + weight * r) :
    risk ≤ η + weight * r ∧ value ≤ r + η / weight := by
  have := OrderedRing.mul_nonneg (Std.le_of_lt positive) value_nonneg
  have scaled : value - r ≤ η * weight⁻¹ :=
    (Field.IsOrdered.le_mul_inv_iff_mul_le _ _ positive).2 (by grind only)
  rw [Field.div_eq_mul_inv]
  generalize η * weight⁻¹ = t at scaled
  grind only

/-- **Theorem A.4.** -/
theorem theorem_A_4 : Statement.theorem_A_4 := by
  intro X Y R _ _ H ψ weight η r nonneg positive comparator vanishes sublinear A minimises
  have bounds {S} (nonempty : S ≠ []) (realizable : Realizable H S) :
      empiricalRisk (A S) S ≤ η S.length + weight S.length * r S.length ∧
        ψ (A S) ≤ r S.length + η S.length / weight S.length := by
    obtain ⟨g, member, risk, value⟩ := comparator S nonempty realizable
    have ⟨output, least⟩ := minimises S nonempty realizable
    refine terms_le (empiricalRisk_nonneg ..) (nonneg _ output) (positive _) ?_
    exact Std.le_trans (least g member) (OrderedAdd.add_le_add risk
      (OrderedRing.mul_le_mul_of_nonneg_left value (Std.le_of_lt (positive _))))
  refine learns_of_dimension fun q => ?_
  obtain ⟨n, simple⟩ := sublinear (2 * q)
  obtain ⟨n', accurate⟩ := vanishes (2 * q + 1)
  refine ⟨n + n' + 1, fun m large h member => ?_⟩
  obtain ⟨d, share, small⟩ := simple m (by omega)
  refine ⟨_, d, m / (2 * q + 1), ?_,
    fun E nodup shatters => small E nodup (graphShatters_of_disagreements shatters), ?_⟩
  · have := Nat.mul_div_le m (2 * q + 1)
    rw [Nat.succ_mul] at this
    rw [Nat.mul_assoc] at share this
    rw [Nat.mul_add]
    generalize m / (2 * q + 1) = a at this
    omega
  · intro xs length
    have realizable := realizable_label member xs
    have size : (label h xs).length = m := by simpa [label] using length
    have nonempty : label h xs ≠ [] := List.ne_nil_of_length_pos (by omega)
    have ⟨risk, value⟩ := size ▸ bounds nonempty realizable
    have output := (minimises _ nonempty realizable).1
    refine .inr ⟨⟨output, value⟩, (Nat.le_div_iff_mul_le (by omega)).2 ?_⟩
    rw [Nat.mul_comm, ← size]
    exact mul_mistakes_le (R := R) (Std.le_trans
      (OrderedRing.mul_le_mul_of_nonneg_left risk OrderedRing.natCast_nonneg)
        (accurate m (by omega)))

end Paper
