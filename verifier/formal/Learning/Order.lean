import Learning.Definitions

/-!
# Least elements and ranks

A cost with values in a linear order has a minimiser on every finite set, and its ties can be
broken by a rank. A local regularizer induces a learner that breaks its ties as badly as it can.
-/

namespace Learning

variable {α X Y R : Type} [LE R]

/-- A cost has a minimiser among those entries of a list that satisfy `P`, if there are any. -/
theorem exists_minimises_mem [Std.IsLinearOrder R] (cost : α → R) (P : α → Prop) (l : List α)
    (h : ∃ a ∈ l, P a) : ∃ a, Minimises cost (fun a => a ∈ l ∧ P a) a := by
  unfold Minimises
  induction l with
  | nil => simp at h
  | cons b l ih =>
    by_cases rest : ∃ a ∈ l, P a
    · obtain ⟨a, ha, least⟩ := ih rest
      by_cases better : P b ∧ cost b ≤ cost a
      · exact ⟨b, by grind⟩
      · exact ⟨a, by grind⟩
    · exact ⟨b, by grind⟩

/-- A cost has a minimiser on a non-empty set that a list covers. -/
theorem exists_minimises [Std.IsLinearOrder R] (cost : α → R) {P : α → Prop} (l : List α)
    (finite : ∀ a, P a → a ∈ l) (nonempty : ∃ a, P a) : ∃ a, Minimises cost P a := by
  obtain ⟨b, hb⟩ := nonempty
  obtain ⟨a, ha, least⟩ := exists_minimises_mem cost P l ⟨b, finite b hb, hb⟩
  exact ⟨a, ha.2, fun c hc => least c ⟨finite c hc, hc⟩⟩

/-- On a finite type, the ties of a cost can be broken by giving each element its own rank. -/
theorem exists_rank [Std.IsLinearOrder R] (cost : α → R) (l : List α) (all : ∀ a, a ∈ l) :
    ∃ rank : α → Nat, (∀ a b, rank a = rank b → a = b) ∧
      ∀ a b, rank a < rank b → cost a ≤ cost b := by
  classical
  obtain ⟨sorted, mem, ordered⟩ :
      ∃ s : List α, (∀ a, a ∈ s) ∧ s.Pairwise fun a b => decide (cost a ≤ cost b) :=
    ⟨l.mergeSort fun a b => cost a ≤ cost b, by simp [all],
      List.pairwise_mergeSort (by grind) (by grind) l⟩
  have small (a : α) : sorted.idxOf a < sorted.length := List.idxOf_lt_length_of_mem (mem a)
  have entry (a : α) : sorted[sorted.idxOf a]'(small a) = a := List.getElem_idxOf _
  refine ⟨sorted.idxOf, fun a b same => ?_, fun a b less => ?_⟩
  · rw [← entry a, ← entry b]
    simp only [same]
  · simpa only [entry, decide_eq_true_eq] using
      List.pairwise_iff_getElem.1 ordered _ _ (small a) (small b) less

/-- Some learner follows the local regularizer `ψ` wherever that is possible, and avoids the first
label of the sample whenever a minimiser does. -/
theorem exists_contrary_learner [Nonempty Y] (H : Class X Y) (ψ : (X → Y) → X → R) :
    ∃ A : Learner X Y,
      (∀ S, (∀ x, ∃ h, Minimises (ψ · x) (VersionSpace H S) h) → LocalChoice H ψ S (A S)) ∧
      ∀ e S x h, Minimises (ψ · x) (VersionSpace H (e :: S)) h → h x ≠ e.2 →
        A (e :: S) x ≠ e.2 := by
  have pick (S : Sample X Y) (x : X) : ∃ g : X → Y, ∀ h, Minimises (ψ · x) (VersionSpace H S) h →
      Minimises (ψ · x) (VersionSpace H S) g ∧ ∀ e ∈ S.head?, h x ≠ e.2 → g x ≠ e.2 := by
    by_cases contrary : ∃ g, Minimises (ψ · x) (VersionSpace H S) g ∧ ∀ e ∈ S.head?, g x ≠ e.2
    · obtain ⟨g, least, avoids⟩ := contrary
      exact ⟨g, fun _ _ => ⟨least, fun e he _ => avoids e he⟩⟩
    · refine ⟨Classical.epsilon (Minimises (ψ · x) (VersionSpace H S)), fun h least => ?_⟩
      refine ⟨Classical.epsilon_spec ⟨h, least⟩, fun e he avoids => ?_⟩
      exact absurd ⟨h, least, by simp_all⟩ contrary
  refine ⟨fun S x => (pick S x).choose x, fun S attained x => ?_, fun e S x h least => ?_⟩
  · obtain ⟨h, least⟩ := attained x
    exact ⟨_, ((pick S x).choose_spec h least).1, rfl⟩
  · exact ((pick (e :: S) x).choose_spec h least).2 e rfl

end Learning
