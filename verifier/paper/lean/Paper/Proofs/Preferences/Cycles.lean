import Learning.Potentials
import Paper.Statements.Preferences

/-!
# Proof of Theorem 5.14

A strict preference is a difference constraint. If all cycles are positive then so are all closed
walks, since a walk can be cut into a path and cycles. The constraints then have a solution.
-/

namespace Paper.Preferences
open Learning

variable {α X Y R : Type} [OrderedField R] {Edge : α → α → R → Prop}

/-- Along a walk of at least one edge, strict difference constraints telescope. -/
theorem Walk.sub_lt {x : α → R} (meets : ∀ a b w, Edge a b w → x b - x a < w) {a c sources w}
    (walk : Walk Edge a c sources w) : x c - x a ≤ w ∧ (sources ≠ [] → x c - x a < w) := by
  induction walk with
  | nil => grind only
  | cons edge _ ih =>
    have := meets _ _ _ edge
    grind only

/-- Two walks that meet make one. -/
theorem Walk.append {a b c s s' w w'} (first : Walk Edge a b s w) (second : Walk Edge b c s' w') :
    Walk Edge a c (s ++ s') (w + w') := by
  induction first with
  | nil => rwa [show 0 + w' = w' by grind only]
  | cons edge _ ih =>
    rw [Lean.Grind.Semiring.add_assoc]
    exact .cons edge (ih second)

/-- A walk splits at its first visit to a vertex `v`. -/
theorem Walk.split {a c v s w} (walk : Walk Edge a c s w) (visits : v ∈ s ++ [c]) :
    ∃ s₁ s₂ w₁ w₂, Walk Edge a v s₁ w₁ ∧ Walk Edge v c s₂ w₂ ∧ v ∉ s₁ ∧ s = s₁ ++ s₂ ∧
      w = w₁ + w₂ := by
  induction walk with
  | nil a =>
    obtain rfl : v = a := by simpa using visits
    exact ⟨[], [], 0, 0, .nil v, .nil v, by simp, rfl, by grind only⟩
  | @cons a b c s w w' edge rest ih =>
    by_cases here : v = a
    · subst here
      exact ⟨[], _, 0, _, .nil v, .cons edge rest, by simp, rfl, by grind only⟩
    · obtain ⟨s₁, s₂, w₁, w₂, first, second, fresh, rfl, rfl⟩ := ih (by simpa [here] using visits)
      exact ⟨_, s₂, _, w₂, .cons edge first, second, by simp [here, fresh], rfl, by grind only⟩

/-- If all cycles are positive, cutting them out of a walk leaves a path that weighs no more. -/
theorem Walk.exists_path (positive : CyclesPositive Edge) {a c s w} (walk : Walk Edge a c s w) :
    ∃ s' w', Walk Edge a c s' w' ∧ (s' ++ [c]).Nodup ∧ w' ≤ w := by
  induction walk with
  | nil a => exact ⟨[], 0, .nil a, by simp, by grind only⟩
  | @cons a b c _ _ _ edge _ ih =>
    obtain ⟨s, w, path, simple, lighter⟩ := ih
    by_cases visits : a ∈ s ++ [c]
    · obtain ⟨s₁, s₂, w₁, w₂, first, second, fresh, rfl, rfl⟩ := path.split visits
      rw [List.append_assoc, List.nodup_append] at simple
      have := positive _ _ _ (.cons edge first) (by simp) (List.nodup_cons.2 ⟨fresh, simple.1⟩)
      exact ⟨s₂, w₂, second, simple.2.1, by grind only⟩
    · exact ⟨_, _, .cons edge path, List.nodup_cons.2 ⟨visits, simple⟩, by grind only⟩

/-- If all cycles are positive, so are all closed walks. -/
theorem Walk.pos (positive : CyclesPositive Edge) {a s w} (walk : Walk Edge a a s w)
    (nonempty : s ≠ []) : 0 < w := by
  cases walk with
  | nil => contradiction
  | cons edge rest =>
    obtain ⟨s, w, path, simple, lighter⟩ := rest.exists_path positive
    have := positive _ _ _ (.cons edge path) (by simp)
      ((List.perm_append_singleton _ _).nodup_iff.1 simple)
    grind only

/-- A chain of constraints that are edges is a walk. -/
theorem exists_walk_of_chained {C : List (StrictBound α R)}
    (edges : ∀ c ∈ C, Edge c.source c.target c.bound) {a b w} (chain : Chained C a b w) :
    ∃ s, s ≠ [] ∧ Walk Edge a b s w := by
  induction chain with
  | @single c hc =>
    have walk := Walk.cons (edges c hc) (.nil _)
    rw [Lean.Grind.Semiring.add_zero] at walk
    exact ⟨_, by simp, walk⟩
  | join _ _ first second =>
    obtain ⟨s, nonempty, first⟩ := first
    obtain ⟨s', _, second⟩ := second
    exact ⟨s ++ s', by simp [nonempty], first.append second⟩

variable [DecidableEq Y]

/-- A strict preference of the weighted objective is a difference constraint on the regularizer. -/
theorem objective_lt_iff (ψ : (X → Y) → R) {weight : Sample X Y → R} {S : Sample X Y}
    (positive : 0 < weight S) (h g : X → Y) :
    objective ψ weight S h < objective ψ weight S g ↔
      ψ h - ψ g < (empiricalRisk g S - empiricalRisk h S) / weight S := by
  rw [Lean.Grind.Field.div_eq_mul_inv,
    Lean.Grind.Field.IsOrdered.lt_mul_inv_iff_mul_lt _ _ positive]
  unfold objective
  grind only

/-- If a regularizer represents a learner, then all cycles are positive. This half needs nothing to
be finite. -/
theorem StrictlyRepresentable.cyclesPositive {H : Class X Y} {A : Learner X Y}
    {weight : Sample X Y → R} {samples : Sample X Y → Prop} (positive : ∀ S, 0 < weight S)
    (representable : StrictlyRepresentable H A weight samples) :
    CyclesPositive (PreferenceEdge H A weight samples) := by
  obtain ⟨ψ, _, strict⟩ := representable
  intro a sources w walk nonempty _
  have meets (g h w) (edge : PreferenceEdge H A weight samples g h w) : ψ h - ψ g < w := by
    obtain ⟨S, hS, hg, other, rfl, rfl⟩ := edge
    exact (objective_lt_iff ψ (positive S) _ _).1 (strict S hS g hg other)
  have := (walk.sub_lt meets).2 nonempty
  grind only

/-- On a finite class and finitely many samples, positive cycles give a regularizer. -/
theorem CyclesPositive.strictlyRepresentable {H : List (X → Y)} {A : Learner X Y}
    {weight : Sample X Y → R} {samples : List (Sample X Y)} (proper : Proper (· ∈ H) A)
    (positive : ∀ S, 0 < weight S)
    (cycles : CyclesPositive (PreferenceEdge (· ∈ H) A weight (· ∈ samples))) :
    StrictlyRepresentable (· ∈ H) A weight (· ∈ samples) := by
  classical
  let constraint (S : Sample X Y) (g : X → Y) : StrictBound (X → Y) R :=
    ⟨g, A S, (empiricalRisk g S - empiricalRisk (A S) S) / weight S⟩
  let C := samples.flatMap fun S => (H.filter (· ≠ A S)).map (constraint S)
  have mem (c) : c ∈ C ↔ ∃ S ∈ samples, ∃ g, (g ∈ H ∧ g ≠ A S) ∧ constraint S g = c := by
    simp only [C, List.mem_flatMap, List.mem_map, List.mem_filter, decide_eq_true_eq]
  have inside (c) (hc : c ∈ C) : c.source ∈ H ∧ c.target ∈ H := by
    obtain ⟨S, _, g, hg, rfl⟩ := (mem c).1 hc
    exact ⟨hg.1, proper S⟩
  have edges (c) (hc : c ∈ C) :
      PreferenceEdge (· ∈ H) A weight (· ∈ samples) c.source c.target c.bound := by
    obtain ⟨S, hS, g, hg, rfl⟩ := (mem c).1 hc
    exact ⟨S, hS, hg.1, hg.2, rfl, rfl⟩
  obtain ⟨x, meets⟩ := exists_potential H C inside fun a w chain => by
    obtain ⟨s, nonempty, walk⟩ := exists_walk_of_chained edges chain
    exact walk.pos cycles nonempty
  obtain ⟨shift, above⟩ := exists_above (H.map fun h => -x h)
  refine ⟨fun h => x h + shift, fun h hh => ?_, fun S hS g hg other => ?_⟩
  · have := above _ (List.mem_map_of_mem hh)
    grind only
  · have : x (A S) - x g < (empiricalRisk g S - empiricalRisk (A S) S) / weight S :=
      meets (constraint S g) ((mem _).2 ⟨S, hS, g, ⟨hg, other⟩, rfl⟩)
    rwa [objective_lt_iff _ (positive S),
      show x (A S) + shift - (x g + shift) = x (A S) - x g by grind only]

end Preferences

/-- **Theorem 5.14.** -/
theorem theorem_5_14 : Statement.theorem_5_14 :=
  fun _ _ _ _ _ _ _ _ _ proper positive =>
    ⟨(·.cyclesPositive positive), (·.strictlyRepresentable proper positive)⟩

end Paper
