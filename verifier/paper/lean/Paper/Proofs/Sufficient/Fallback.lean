import Learning.FiniteClasses
import Learning.Order
import Paper.Statements.Sufficient

/-!
# Proofs of Theorems 5.3 and 5.4

The regularizer is 0 on the core and 1 elsewhere. Its output is the target, or a member of the core.
-/

namespace Paper.Sufficient
open Learning

variable {X Y : Type} {H : Class X Y} {F : List (X → Y)} {A : Learner X Y}

open Classical in
/-- The regularizer that prefers the core. -/
noncomputable def coreFirst (F : List (X → Y)) (h : X → Y) : Nat :=
  if h ∈ F then 0 else 1

/-- A consistent output other than the target shows that the sample is ambiguous. -/
theorem eq_or_ambiguous {g h : X → Y} {xs : List X} (member : H h)
    (fits : VersionSpace H (label h xs) g) : g = h ∨ Ambiguous H (label h xs) :=
  (Classical.em (g = h)).imp_right fun other =>
    ⟨g, h, fits, ⟨member, fits_label.2 fun _ _ => rfl⟩, other⟩

/-- On an ambiguous sample, the regularizer selects a member of the core. -/
theorem FallbackCore.output_mem (core : FallbackCore H F) (hard : Hard H (coreFirst F) A)
    {S : Sample X Y} (ambiguous : Ambiguous H S) : A S ∈ F := by
  obtain ⟨f, mem, fits⟩ := core.fits S ambiguous
  have least := (hard S ⟨f, core.subset f mem, fits⟩).2 f ⟨core.subset f mem, fits⟩
  simpa [coreFirst, mem] using least

/-- A class with a core is not empty. -/
theorem FallbackCore.exists_member (core : FallbackCore H F) : ∃ h, H h :=
  (List.exists_mem_of_ne_nil F core.nonempty).imp core.subset

variable [DecidableEq Y]

/-- Every selector of the regularizer fails with chance at most `K (1 - ε) ^ m`. -/
theorem FallbackCore.failureChance_le (core : FallbackCore H F) (hard : Hard H (coreFirst F) A)
    (h : X → Y) (member : H h) (D : List X) (m : Nat) (ε : Rat) (hD : D ≠ []) (nonneg : 0 ≤ ε)
    (small : ε ≤ 1) : failureChance A h D m ε ≤ F.length * (1 - ε) ^ m := by
  refine failureChance_le_of_candidates F hD nonneg small fun xs _ => ?_
  have fits := (hard _ (realizable_label member xs)).1
  exact (eq_or_ambiguous member fits).imp_right fun ambiguous =>
    ⟨core.output_mem hard ambiguous, fits_label.1 fits.2⟩

/-- Every selector of the regularizer learns. -/
theorem FallbackCore.learns (core : FallbackCore H F) (hard : Hard H (coreFirst F) A) :
    Learns H A := by
  refine learns_of_failureChance_le F.length 1 (length_pos core.nonempty) (by decide) (by decide) ?_
  intro h member D hD ε positive small m _
  simpa using core.failureChance_le hard h member D m ε hD (Rat.le_of_lt positive)
    (Rat.le_of_lt small)

end Sufficient

open Learning Sufficient

/-- **Theorem 5.3.** -/
theorem theorem_5_3 : Statement.theorem_5_3 := by
  intro X Y _ H F core
  obtain ⟨A, hard, _⟩ := exists_hard_of_nat core.exists_member (coreFirst F)
  exact ⟨coreFirst F, ⟨⟨A, hard⟩, fun _ => core.learns⟩, fun _ => core.failureChance_le⟩

/-- **Theorem 5.4.** -/
theorem theorem_5_4 : Statement.theorem_5_4 := by
  classical
  refine fun X Y _ H => ⟨fun ⟨F, core⟩ => ?_, fun ⟨A, consistent, proper, _, range, finite⟩ => ?_⟩
  · obtain ⟨A, hard, proper⟩ := exists_hard_of_nat core.exists_member (coreFirst F)
    exact ⟨A, hard.consistent, proper, core.learns hard, F, fun _ => core.output_mem hard⟩
  · refine ⟨A [] :: range.filter (H ·), by simp, by simp [proper []], fun S ambiguous => ?_⟩
    have ⟨g, _, fits, _⟩ := ambiguous
    exact ⟨A S, by simp [finite S ambiguous, proper S], (consistent S ⟨g, fits⟩).2⟩

end Paper
