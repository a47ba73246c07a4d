import Learning.Risk
import Paper.Proofs.Preferences.Cycles

/-!
# Proof of finding 15

The two hypotheses are the constant `false` and the identity. The learner minimises its mistakes,
and breaks a tie for the constant. A regularizer must then prefer the constant, but by less than
`1 / k` for every `k`.
-/

namespace Paper.Preferences
open Learning Lean.Grind

variable {R : Type} [OrderedField R]

/-- The learner that outputs the identity only if it makes fewer mistakes than the constant. -/
def cautious : Learner Bool Bool := fun S =>
  if mistakes id S < mistakes (fun _ => false) S then id else fun _ => false

/-- The two hypotheses differ. -/
theorem id_ne_false : id ≠ fun _ : Bool => false :=
  fun same => Bool.noConfusion (congrFun same true)

/-- An edge to the identity is positive, and an edge to the constant is not negative. -/
theorem cautious_edge {samples : Sample Bool Bool → Prop} {g h : Bool → Bool} {w : R}
    (edge : PreferenceEdge (· ∈ [fun _ => false, id]) cautious (fun _ => 1) samples g h w) :
    h = id ∧ g ≠ id ∧ 0 < w ∨ g = id ∧ h ≠ id ∧ 0 ≤ w := by
  obtain ⟨S, _, member, other, rfl, rfl⟩ := edge
  simp only [List.mem_cons, List.not_mem_nil, or_false] at member
  by_cases fewer : mistakes id S < mistakes (fun _ => false) S
  · rw [cautious, if_pos fewer] at other ⊢
    obtain rfl := member.resolve_right other
    have := empiricalRisk_lt (R := R) fewer
    exact .inl ⟨rfl, other, by grind only⟩
  · rw [cautious, if_neg fewer] at other ⊢
    obtain rfl := member.resolve_left other
    refine .inr ⟨rfl, other.symm, ?_⟩
    obtain less | same := Nat.lt_or_eq_of_le (Nat.not_lt.1 fewer)
    · have := empiricalRisk_lt (R := R) less
      grind only
    · rw [empiricalRisk, empiricalRisk, same]
      grind only

/-- Every cycle has an edge to the identity, so it is positive. -/
theorem cautious_cyclesPositive (samples : Sample Bool Bool → Prop) :
    CyclesPositive
      (PreferenceEdge (· ∈ [fun _ => false, id]) cautious (fun _ => (1 : R)) samples) := by
  have walks {a c s} {w : R}
      (walk : Walk (PreferenceEdge (· ∈ [fun _ => false, id]) cautious (fun _ => 1) samples)
        a c s w) :
      0 ≤ w ∧ (a ≠ id → c = id → 0 < w) := by
    induction walk with
    | nil => grind only
    | cons edge _ ih =>
      have := cautious_edge edge
      grind only
  intro a s w walk nonempty _
  cases walk with
  | nil => contradiction
  | cons edge rest =>
    have := cautious_edge edge
    have := walks rest
    clear walks
    grind only

/-- No regularizer makes every output of the learner the only minimiser. -/
theorem cautious_not_representable (archimedean : Archimedean R) :
    ¬ StrictlyRepresentable (· ∈ [fun _ => false, id]) cautious (fun _ => (1 : R))
      (Realizable (· ∈ [fun _ => false, id])) := by
  intro ⟨ψ, _, strict⟩
  have onLabel (xs : List Bool) := strict _ (realizable_label (h := id) (by simp) xs)
  have fits (xs : List Bool) : Fits id (label id xs) := fits_label.2 fun _ _ => rfl
  have prefers : 0 < ψ id - ψ fun _ => false := by
    have tie := onLabel [false] id (by simp) id_ne_false
    rw [show cautious (label id [false]) = fun _ => false from rfl, objective, objective,
      empiricalRisk_eq_zero (fits _), empiricalRisk_eq_zero (by decide)] at tie
    clear onLabel strict fits
    grind only
  obtain ⟨k, wide⟩ := archimedean _ prefers
  let S := label id (true :: List.replicate k false)
  have once : mistakes (fun _ => false) S = 1 := by simp [S, mistakes_label, List.countP_replicate]
  have output : cautious S = id := if_pos (by rw [once, mistakes_eq_zero.2 (fits _)]; decide)
  have small := empiricalRisk_lt_of_mul_le (h := fun _ => false) (S := S) (List.cons_ne_nil _ _)
    (by rw [once]; simp [S, label]) wide
  have wins := strict S (realizable_label (h := id) (by simp) _) (fun _ => false) (by simp)
    (output ▸ id_ne_false.symm)
  rw [output, objective, objective, empiricalRisk_eq_zero (fits _)] at wins
  clear onLabel strict fits wide once output
  grind only

end Preferences

open Preferences

/-- **Finding 15.** -/
theorem finding_15 : Statement.finding_15 := by
  refine ⟨fun _ => false, id, cautious, fun S => ?_, fun R _ archimedean =>
    ⟨cautious_cyclesPositive _, cautious_not_representable archimedean⟩⟩
  unfold cautious
  split <;> simp

end Paper
