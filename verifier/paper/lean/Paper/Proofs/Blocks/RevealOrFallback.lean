import Paper.Proofs.Blocks.Selection
import Paper.Proofs.Sufficient.Contours
import Paper.Proofs.Sufficient.Localization

/-!
# Proof of Example 5.8

The rule selects the target, the all-`$` hypothesis or one fallback. The class has infinite graph
dimension, so by finding 4 every regularizer has an infinite ordered disagreement dimension.
-/

namespace Paper.Blocks
open Learning Sufficient

/-- Under each target, the rule selects only the target, the all-`$` hypothesis or one fallback. -/
theorem exists_fallback {h : Point (2 * ·) → Label} (member : revealOrFallback h) :
    ∃ f, ∀ g, Selected revealOrFallback fallbacksFirst h g → g = h ∨ g ∈ [background, f] := by
  have first (g) (_ : revealOrFallback g) (other : g ≠ background) :
      fallbacksFirst background < fallbacksFirst g := by
    simp only [fallbacksFirst, if_true, if_neg other]
    split <;> decide
  obtain rfl | ⟨n, A, positive, _, rfl⟩ := member
  · exact ⟨background, fun g ⟨_, least⟩ => .inl (eq_background first least fun _ _ => rfl)⟩
  refine ⟨marked n [], fun g ⟨xs, least⟩ => ?_⟩
  obtain rfl | rfl | ⟨B, ⟨subset, _⟩, rfl, early⟩ := selected_cases first positive least
  · simp
  · simp
  have nonempty : 0 < 2 * n := by omega
  have rank := early [] (by simp) (by simp)
  simp only [fallbacksFirst, if_neg (marked_ne_background (size := (2 * ·)) nonempty)] at rank
  rw [if_pos (c := ∃ k, marked n [] = marked k []) ⟨n, rfl⟩] at rank
  split at rank
  next fallback =>
    obtain ⟨k, same⟩ := fallback
    obtain ⟨rfl, rfl⟩ := marked_inj (size := (2 * ·)) nonempty
      (fun i mem => List.mem_range.1 (subset.subset mem)) (by simp) same.symm
    simp
  next => omega

/-- Three selected hypotheses cannot show the four patterns on two points. -/
theorem selectedDimension_le_one :
    DimensionAtMost (SelectedShatters revealOrFallback fallbacksFirst) 1 := by
  classical
  intro E nodup ⟨h, member, shatters⟩
  obtain _ | ⟨x, _ | ⟨y, E⟩⟩ := E
  · simp
  · simp
  obtain ⟨f, few⟩ := exists_fallback member
  have other : y ≠ x := fun same => by simp [same] at nodup
  have shown (a b : Bool) (some : a || b) : ∃ g ∈ [background, f],
      decide (g x ≠ h x) = a ∧ decide (g y ≠ h y) = b := by
    obtain ⟨_, ⟨g, selected, rfl⟩, shows⟩ := shatters fun z => if z = x then a else b
    have atX := (shows x (by simp)).trans (if_pos rfl)
    have atY := (shows y (by simp)).trans (if_neg other)
    refine ⟨g, (few g selected).resolve_left ?_, atX, atY⟩
    rintro rfl
    simp [← atX, ← atY] at some
  have patterns :=
    And.intro (shown true true rfl) (And.intro (shown true false rfl) (shown false true rfl))
  simp only [List.mem_cons, List.not_mem_nil, or_false, exists_eq_or_imp, exists_eq_left]
    at patterns
  clear shown few shatters nodup member
  grind only

/-- The block `n` graph-shatters its first `n` points. -/
theorem graphDimension_ge {n : Nat} (positive : 1 ≤ n) :
    DimensionAtLeast (GraphShatters revealOrFallback) n := by
  have room : n ≤ 2 * n := by omega
  refine ⟨firstPoints room, nodup_firstPoints room, by simp [firstPoints], fun _ => .star,
    fun pattern => ?_⟩
  obtain ⟨A, subset, shows⟩ := exists_sublist (size := (2 * ·)) room fun x => !pattern x
  refine ⟨marked n A, .inr ⟨n, A, positive,
    ⟨subset.trans (List.range_sublist.2 room), ?_⟩, rfl⟩, ?_⟩
  · simpa using subset.length_le
  · intro x mem
    simp [marked, shows x mem]

end Blocks

open Learning Blocks

/-- **Example 5.8.** -/
theorem example_5_8 : Statement.example_5_8 := by
  refine ⟨⟨?_, fun A hard => ?_⟩, fun R _ _ ψ n => ?_, selectedDimension_le_one, ?_⟩
  · exact (exists_hard_of_nat ⟨background, .inl rfl⟩ _).imp fun _ => And.left
  · exact (proposition_5_10 _ _ _ _ _ 1 selectedDimension_le_one A hard).1
  · have := (finding_4 _ _ R _ ψ (2 * n + 1)).1 (graphDimension_ge (by omega))
    rwa [show (2 * n + 1) / 2 = n by omega] at this
  · intro A hard h member D m ε hD nonneg small
    obtain ⟨f, few⟩ := exists_fallback member
    refine failureChance_le_of_candidates [background, f] hD nonneg small fun xs _ => ?_
    have least := hard _ (realizable_label member xs)
    exact (few _ ⟨xs, least⟩).imp_right fun mem => ⟨mem, fits_label.1 least.1.2⟩

end Paper
