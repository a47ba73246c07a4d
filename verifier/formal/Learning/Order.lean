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

/-- Every list of natural numbers misses one. -/
theorem exists_not_mem (l : List Nat) : ∃ n, n ∉ l :=
  Classical.not_forall.1 fun all => by
    have := (List.nodup_range (n := l.length + 1)).length_le_of_subset fun n _ => all n
    rw [List.length_range] at this
    omega

/-- Some entry of a non-empty list has the largest cost. -/
theorem exists_largest [Std.IsLinearOrder R] (cost : α → R) {l : List α} (nonempty : l ≠ []) :
    ∃ a ∈ l, ∀ b ∈ l, cost b ≤ cost a := by
  classical
  exact ⟨l.maxOn cost nonempty, List.maxOn_mem, fun _ mem => List.le_apply_maxOn_of_mem mem⟩

/-- A cost in the natural numbers has a minimiser on every non-empty set. -/
theorem exists_minimises_nat (cost : α → Nat) {P : α → Prop} (nonempty : ∃ a, P a) :
    ∃ a, Minimises cost P a := by
  obtain ⟨a, ha⟩ := nonempty
  induction value : cost a using Nat.strongRecOn generalizing a with
  | ind n ih =>
    by_cases better : ∃ b, P b ∧ cost b < cost a
    · obtain ⟨b, hb, less⟩ := better
      exact ih _ (value ▸ less) b hb rfl
    · exact ⟨a, ha, fun b hb => Nat.not_lt.1 fun less => better ⟨b, hb, less⟩⟩

/-- A learner that a hard regularizer induces is consistent. -/
theorem Hard.consistent {H : Class X Y} {ψ : (X → Y) → R} {A : Learner X Y} (hard : Hard H ψ A) :
    Consistent H A :=
  fun S realizable => (hard S realizable).1

/-- On a non-empty class, a regularizer in the natural numbers induces a proper learner. -/
theorem exists_hard_of_nat {H : Class X Y} (nonempty : ∃ h, H h) (ψ : (X → Y) → Nat) :
    ∃ A, Hard H ψ A ∧ Proper H A := by
  have pick (S : Sample X Y) : ∃ h, H h ∧ (Realizable H S → Minimises ψ (VersionSpace H S) h) := by
    by_cases realizable : Realizable H S
    · obtain ⟨h, least⟩ := exists_minimises_nat ψ realizable
      exact ⟨h, least.1.1, fun _ => least⟩
    · exact nonempty.imp fun _ member => ⟨member, realizable.elim⟩
  obtain ⟨A, spec⟩ := Classical.axiomOfChoice pick
  exact ⟨A, fun S => (spec S).2, fun S => (spec S).1⟩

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

/-- Some learner predicts with a `Best` hypothesis wherever there is one, and avoids the first label
of the sample whenever a `Best` hypothesis does. -/
theorem exists_contrary [Nonempty Y] (Best : Sample X Y → X → Class X Y) :
    ∃ A : Learner X Y,
      (∀ S x, (∃ h, Best S x h) → ∃ h, Best S x h ∧ A S x = h x) ∧
      ∀ e S x h, Best (e :: S) x h → h x ≠ e.2 → A (e :: S) x ≠ e.2 := by
  have pick (S : Sample X Y) (x : X) : ∃ g : X → Y, ∀ h, Best S x h →
      Best S x g ∧ ∀ e ∈ S.head?, h x ≠ e.2 → g x ≠ e.2 := by
    by_cases contrary : ∃ g, Best S x g ∧ ∀ e ∈ S.head?, g x ≠ e.2
    · obtain ⟨g, best, avoids⟩ := contrary
      exact ⟨g, fun _ _ => ⟨best, fun e he _ => avoids e he⟩⟩
    · refine ⟨Classical.epsilon (Best S x), fun h best => ?_⟩
      refine ⟨Classical.epsilon_spec ⟨h, best⟩, fun e he avoids => ?_⟩
      exact absurd ⟨h, best, by simp_all⟩ contrary
  refine ⟨fun S x => (pick S x).choose x, fun S x ⟨h, best⟩ => ?_, fun e S x h best => ?_⟩
  · exact ⟨_, ((pick S x).choose_spec h best).1, rfl⟩
  · exact ((pick (e :: S) x).choose_spec h best).2 e rfl

/-- Some learner follows the local regularizer `ψ` wherever that is possible, and avoids the first
label of the sample whenever a minimiser does. -/
theorem exists_contrary_learner [Nonempty Y] (H : Class X Y) (ψ : (X → Y) → X → R) :
    ∃ A : Learner X Y,
      (∀ S, (∀ x, ∃ h, Minimises (ψ · x) (VersionSpace H S) h) → LocalChoice H ψ S (A S)) ∧
      ∀ e S x h, Minimises (ψ · x) (VersionSpace H (e :: S)) h → h x ≠ e.2 →
        A (e :: S) x ≠ e.2 :=
  have ⟨A, follows, contrary⟩ := exists_contrary fun S x => Minimises (ψ · x) (VersionSpace H S)
  ⟨A, fun S attained x => follows S x (attained x), contrary⟩

end Learning
