import Learning.FiniteClasses
import Learning.Order
import Learning.Risk
import Learning.Unseen

/-!
# Learnability can fail, and the regularizer matters

The class of all binary functions is not learnable. In a second class, one hypothesis is blank
everywhere, and each other is blank on a finite set and shows that set elsewhere. A regularizer that
prefers the blank hypothesis learns it. The constant regularizer induces that same learner, but does
not learn, since ties go against it. A weighted objective with a small weight learns the class too.
-/

namespace Learning.Examples

/-- The class of all binary functions on the natural numbers is not learnable. -/
theorem not_learnable_all : ¬ Learnable fun _ : Nat → Bool => True :=
  not_learnable_of_natarajan fun d => ⟨List.range d, List.nodup_range, List.length_range,
    fun _ => true, fun _ => false, by simp, fun pattern => ⟨pattern, trivial, by simp⟩⟩

/-- Nor is it properly learnable. -/
theorem not_properlyLearnable_all : ¬ ProperlyLearnable fun _ : Nat → Bool => True :=
  fun ⟨A, _, learns⟩ => not_learnable_all ⟨A, learns⟩

/-- Blank on the points of `L`, and labelled `L` elsewhere. -/
def blankOn (L : List Nat) (x : Nat) : Option (List Nat) :=
  if x ∈ L then none else some L

/-- The blank hypothesis, and one that is blank on each finite set. -/
def blanks : Class Nat (Option (List Nat)) :=
  fun h => h = (fun _ => none) ∨ ∃ L, h = blankOn L

open Classical in
/-- The regularizer that prefers the blank hypothesis. -/
noncomputable def blankFirst (h : Nat → Option (List Nat)) : Nat :=
  if h = fun _ => none then 0 else 1

/-- A label that is not blank names its hypothesis. -/
theorem eq_blankOn {h : Nat → Option (List Nat)} (member : blanks h) {x : Nat} {L : List Nat}
    (shown : h x = some L) : h = blankOn L := by
  obtain rfl | ⟨K, rfl⟩ := member
  · cases shown
  · exact congrArg _ (by grind only [blankOn])

/-- The regularizer that prefers the blank hypothesis learns. -/
theorem ruleLearns_blankFirst : RuleLearns blanks (Hard blanks blankFirst) := by
  refine ⟨(exists_hard_of_nat ⟨_, .inl rfl⟩ _).imp fun _ => And.left, fun A hard => ?_⟩
  refine learns_of_failureChance_le 1 1 (by decide) (by decide) (by decide) ?_
  intro h member D hD ε positive small m _
  rw [Rat.one_mul ε]
  refine failureChance_le_of_candidates [fun _ => none] hD (Rat.le_of_lt positive)
    (Rat.le_of_lt small) fun xs _ => ?_
  have ⟨⟨output, fits⟩, least⟩ := hard _ (realizable_label member xs)
  rw [fits_label] at fits
  by_cases shown : ∃ x ∈ xs, ∃ L, h x = some L
  · obtain ⟨x, mem, L, value⟩ := shown
    exact .inl ((eq_blankOn output ((fits x mem).trans value)).trans (eq_blankOn member value).symm)
  · have := least _ ⟨.inl rfl, fits_label.2 fun x mem =>
      (Option.eq_none_iff_forall_ne_some.2 fun L value => shown ⟨x, mem, L, value⟩).symm⟩
    exact .inr ⟨by simpa [blankFirst] using this, fits⟩

/-- A weight that is worth half a mistake on the sample. -/
def halfMistake (S : Sample Nat (Option (List Nat))) : Rat :=
  (2 * (max S.length 1 : Nat))⁻¹

/-- With that weight, the objective counts mistakes twice and the regularizer once. -/
theorem objective_halfMistake (S) (h : Nat → Option (List Nat)) :
    objective (fun h => (blankFirst h : Rat)) halfMistake S h
      = (2 * mistakes h S + blankFirst h : Nat) * halfMistake S := by
  have risk : (empiricalRisk h S : Rat) = (mistakes h S : Nat) / (max S.length 1 : Nat) := by
    cases S with
    | nil => simp [empiricalRisk, mistakes, Rat.div_def, Rat.zero_mul]
    | cons e S =>
      rw [Nat.max_eq_left (by simp)]
      rfl
  have positive : (0 : Rat) < (max S.length 1 : Nat) := Rat.natCast_pos.2 (by omega)
  rw [objective, risk, halfMistake, Rat.natCast_add, Rat.natCast_mul]
  generalize ((max S.length 1 : Nat) : Rat) = n at positive
  grind

/-- A weighted objective can learn an infinite class on which some consistent learner fails. -/
theorem ruleLearns_halfMistake :
    RuleLearns blanks (Weighted blanks (fun h => (blankFirst h : Rat)) halfMistake) := by
  have counts (S h) : Minimises (objective (fun h => (blankFirst h : Rat)) halfMistake S) blanks h ↔
      Minimises (fun h => 2 * mistakes h S + blankFirst h) blanks h := by
    have positive : 0 < halfMistake S :=
      Rat.inv_pos.2 (Rat.mul_pos (by decide) (Rat.natCast_pos.2 (by omega)))
    simp only [Minimises, objective_halfMistake, Rat.natCast_le_natCast,
      Lean.Grind.Field.IsOrdered.mul_le_mul_iff_of_pos_right positive]
  constructor
  · refine Classical.axiomOfChoice (r := fun S => Minimises (objective _ _ S) _) fun S => ?_
    exact (exists_minimises_nat _ ⟨_, .inl rfl⟩).imp fun h => (counts S h).2
  refine fun A induced => ruleLearns_blankFirst.2 A fun S ⟨target, fits⟩ => ?_
  have ⟨member, least⟩ := (counts S _).1 (induced S)
  have le (g) (fits : VersionSpace blanks S g) :
      2 * mistakes (A S) S + blankFirst (A S) ≤ blankFirst g := by
    simpa [mistakes_eq_zero.2 fits.2] using least g fits.1
  have small : blankFirst target ≤ 1 := by grind only [blankFirst]
  have exact : mistakes (A S) S = 0 := by have := le target fits; omega
  exact ⟨⟨member, mistakes_eq_zero.1 exact⟩, fun g fits => by have := le g fits; omega⟩

/-- Some consistent learner does not learn the class: on a blank sample, it is blank only there. -/
theorem exists_consistent_not_learns : ∃ A, Consistent blanks A ∧ ¬ Learns blanks A := by
  obtain ⟨B, hard, _⟩ := exists_hard_of_nat (H := blanks) ⟨_, .inl rfl⟩ blankFirst
  let A : Learner Nat (Option (List Nat)) := fun S =>
    if Fits (fun _ => none) S then blankOn (S.map (·.1)) else B S
  refine ⟨A, fun S realizable => ?_, fun learns => ?_⟩
  · simp only [A]
    split
    next blank =>
      exact ⟨.inr ⟨_, rfl⟩, fun e mem => (if_pos (List.mem_map_of_mem mem)).trans (blank e mem)⟩
    next => exact hard.consistent S realizable
  obtain ⟨n, small⟩ := learns.expectedError_le (ε := 1 / 4) (by decide +kernel)
  have hD : List.range (2 * (n + 1)) ≠ [] := by simp
  have large : 1 / 2 ≤ expectedError A (fun _ => none) (List.range (2 * (n + 1))) (n + 1) := by
    refine le_mean (draws_ne_nil hD) fun xs drawn => ?_
    have output : A (label (fun _ => none) xs) = blankOn xs :=
      (if_pos (fits_label.2 fun _ _ => rfl)).trans (by simp [label, Function.comp_def])
    have seen : chance (List.range (2 * (n + 1))) (· ∈ xs) ≤ 1 / 2 := by
      refine Rat.le_trans (chance_range_mem_le xs)
        ((div_le_iff (Rat.natCast_pos.2 (by omega))).2 ?_)
      rw [length_of_mem_draws drawn]
      clear small output
      grind only
    rw [output, error, chance_congr (q := fun x => ¬ x ∈ xs) (by simp [blankOn]), chance_not hD]
    clear small output
    grind only
  exact absurd (Rat.le_trans large (small _ n.le_succ _ (.inl rfl) _ hD)) (by decide +kernel)

/-- The constant hard regularizer does not learn the class. -/
theorem not_ruleLearns_hard : ¬ RuleLearns blanks (Hard blanks fun _ => 0) := fun rule =>
  have ⟨A, consistent, fails⟩ := exists_consistent_not_learns
  fails (rule.2 A fun S realizable => ⟨consistent S realizable, fun _ _ => Nat.le_refl 0⟩)

/-- Nor does the constant local regularizer. -/
theorem not_ruleLearns_local : ¬ RuleLearns blanks (Local blanks fun _ _ => 0) := fun rule =>
  have ⟨A, consistent, fails⟩ := exists_consistent_not_learns
  fails (rule.2 A fun S realizable _ =>
    ⟨_, ⟨consistent S realizable, fun _ _ => Nat.le_refl 0⟩, rfl⟩)

end Learning.Examples
