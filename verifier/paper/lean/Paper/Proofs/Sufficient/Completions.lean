import Learning.Order
import Paper.Proofs.Blocks.Selection
import Paper.Proofs.Tripartite.Graph
import Paper.Statements.Completions

/-!
# Proofs of Example 5.2 and finding 8

A label that names its hypothesis cannot occur in an ambiguous sample.
-/

namespace Paper.Completions
open Learning Sufficient

variable {X Y : Type} {H F : Class X Y}

/-- An ambiguous sample has no label that only one hypothesis gives. -/
theorem not_mem_of_ambiguous {S : Sample X Y} (ambiguous : Ambiguous H S) {x : X} {y : Y}
    (owner : X → Y) (names : ∀ h, H h → h x = y → h = owner) : (x, y) ∉ S := fun mem =>
  have ⟨g, h, first, second, other⟩ := ambiguous
  other ((names g first.1 (first.2 _ mem)).trans (names h second.1 (second.2 _ mem)).symm)

/-- Two members that differ at a point graph-shatter it. -/
theorem dimension_ge_one {f g : X → Y} (first : F f) (second : F g) (x : X) (differ : g x ≠ f x) :
    DimensionAtLeast (GraphShatters F) 1 := by
  refine ⟨[x], by simp, rfl, f, fun pattern => ?_⟩
  cases value : pattern x
  · exact ⟨g, second, by simp [value, differ]⟩
  · exact ⟨f, first, by simp [value]⟩

/-- The graph dimension is at most 1 if no four members show the four patterns on two points. -/
theorem dimension_le_one
    (noSquare : ∀ (x y : X) (f g h k : X → Y), F f → F g → F h → F k →
      g x = f x → g y ≠ f y → h x ≠ f x → h y = f y → k x ≠ f x → k y ≠ f y → False) :
    DimensionAtMost (GraphShatters F) 1 := by
  classical
  rintro (_ | ⟨x, _ | ⟨y, E⟩⟩) nodup ⟨witness, shows⟩ <;> try simp
  have other : y ≠ x := fun same => by simp [same] at nodup
  have shown (a b : Bool) : ∃ h, F h ∧ (h x = witness x ↔ a) ∧ (h y = witness y ↔ b) := by
    obtain ⟨h, member, agrees⟩ := shows fun z => if z = x then a else b
    exact ⟨h, member, by simpa using agrees x (by simp), by simpa [other] using agrees y (by simp)⟩
  obtain ⟨f, hf, fx, fy⟩ := shown true true
  obtain ⟨g, hg, gx, gy⟩ := shown true false
  obtain ⟨h, hh, hx, hy⟩ := shown false true
  obtain ⟨k, hk, kx, ky⟩ := shown false false
  replace noSquare := noSquare x y f g h k hf hg hh hk
  clear shown shows nodup
  grind only

/-- The all-`⋆` hypothesis is a core of the completed first Cantor class. -/
theorem fallbackCore_firstCantor (n : Nat) :
    FallbackCore (adjoin (firstCantor n) (· = fun _ => none)) [fun _ => none] := by
  refine ⟨by simp, by simp [adjoin], fun S ambiguous => ⟨_, .head _, ?_⟩⟩
  rintro ⟨x, _ | A⟩ mem
  · rfl
  refine absurd mem
    (not_mem_of_ambiguous ambiguous (fun x => if x.val ∈ A then some A else none) ?_)
  rintro _ (⟨B, _, _, rfl⟩ | rfl) value
  · rw [(Option.some_inj.1 (Option.ite_none_right_eq_some.1 value).2 : B = A)]
  · cases value

open Incidence in
/-- The completion of the incidence class. -/
theorem simpleCompletion_incidence (P : Planes) :
    SimpleCompletion (incidenceClass P) (incidenceFallbacks P) := by
  refine ⟨fun S ambiguous => ?_, ?_, dimension_le_one ?_⟩
  · have unnamed (x u) : (x, Label.name u) ∉ S := by
      refine not_mem_of_ambiguous ambiguous (hypothesis u) ?_
      rintro _ ((rfl | ⟨v, rfl⟩) | rfl | ⟨n, rfl⟩) value
      · cases value
      · unfold hypothesis at value
        repeat' split at value
        all_goals cases value
        rfl
      · cases value
      · grind only
    obtain ⟨g, _, ⟨(rfl | ⟨u, rfl⟩) | fallback, fits⟩, _⟩ := ambiguous
    · exact ⟨_, .inl rfl, fits⟩
    · refine ⟨_, .inr ⟨u.component, rfl⟩, fun ⟨x, y⟩ mem => ?_⟩
      obtain rfl : hypothesis u x = y := fits _ mem
      have common : hypothesis u x ≠ .name u := fun named => unnamed x u (named ▸ mem)
      clear fits unnamed mem
      revert common
      unfold hypothesis
      repeat' split
      all_goals simp_all
    · exact ⟨g, fallback, fits⟩
  · exact dimension_ge_one (.inl rfl) (.inr ⟨0, rfl⟩) ⟨⟨0, 0, 0, Nat.succ_pos _⟩, fun _ => false⟩
      (by simp)
  · have form {f} (member : incidenceFallbacks P f) : ∃ n : Option Nat,
        f = fun x => if n = some x.owner.component then .star else .dollar := by
      obtain rfl | ⟨n, rfl⟩ := member
      · exact ⟨none, by simp⟩
      · exact ⟨some n, by simp⟩
    intro x y f g h k hf hg hh hk
    obtain ⟨a, rfl⟩ := form hf
    obtain ⟨b, rfl⟩ := form hg
    obtain ⟨c, rfl⟩ := form hh
    obtain ⟨d, rfl⟩ := form hk
    clear form hf hg hh hk
    grind only

open Tripartite in
/-- Two different labels of a hypothesis are the two endpoints of its edge. -/
theorem eq_of_two_labels {ℓ : Endpoints} {m k : Scale} {e : Edge (side m)} {f : Edge (side k)}
    {x y : Point} (differ : hypothesis ℓ m e x ≠ hypothesis ℓ m e y)
    (first : hypothesis ℓ m e x = hypothesis ℓ k f x)
    (second : hypothesis ℓ m e y = hypothesis ℓ k f y) : hypothesis ℓ m e = hypothesis ℓ k f := by
  obtain ⟨a, ex⟩ := exists_hypothesis_eq ℓ m e x
  obtain ⟨b, ey⟩ := exists_hypothesis_eq ℓ m e y
  obtain ⟨c, fx⟩ := exists_hypothesis_eq ℓ k f x
  obtain ⟨d, fy⟩ := exists_hypothesis_eq ℓ k f y
  simp only [ex, ey, fx, fy] at differ first second
  obtain rfl : m = k := congrArg Sigma.fst first
  refine congrArg _ (eq_of_endpoints fun side => ?_)
  have apart : a ≠ b := fun same => differ (same ▸ rfl)
  obtain rfl | rfl := (by decide : ∀ a b s : Bool, a ≠ b → s = a ∨ s = b) a b side apart
  · exact ⟨c, by simpa using first⟩
  · exact ⟨d, by simpa using second⟩

open Tripartite in
/-- The completion of the tripartite class. -/
theorem simpleCompletion_tripartite (ℓ : Endpoints) :
    SimpleCompletion (hypotheses ℓ) tripartiteFallbacks := by
  let vertex (r : Fin 3) : Label := ⟨⟨2, by decide⟩, r, 0, by decide⟩
  refine ⟨?_, ?_, dimension_le_one ?_⟩
  · intro S ⟨g, h, ⟨first, gFits⟩, ⟨second, hFits⟩, other⟩
    obtain ⟨m, e, rfl⟩ | constant := first
    case inr => exact ⟨g, constant, gFits⟩
    obtain ⟨k, f, rfl⟩ | constant := second
    case inr => exact ⟨h, constant, hFits⟩
    obtain _ | ⟨start, S⟩ := S
    · exact ⟨_, ⟨vertex 0, rfl⟩, by simp [Fits]⟩
    refine ⟨_, ⟨start.2, rfl⟩, fun later mem => Decidable.byContradiction fun differ => other ?_⟩
    rw [← gFits start (.head _), ← gFits later mem] at differ
    exact eq_of_two_labels differ ((gFits start (.head _)).trans (hFits start (.head _)).symm)
      ((gFits later mem).trans (hFits later mem).symm)
  · exact dimension_ge_one ⟨vertex 0, rfl⟩ ⟨vertex 1, rfl⟩ ⟨⟨2, by decide⟩, fun _ => false⟩
      (by decide)
  · rintro x y _ _ _ _ ⟨a, rfl⟩ ⟨b, rfl⟩ _ _ same differ
    exact absurd same differ

open Blocks in
/-- A core of the union has a member in each block from 2 on. -/
theorem exists_marked_mem {F : List (Point (2 * ·) → Label)}
    (core : FallbackCore (adjoin cantorUnion (· = fun _ => .star)) F) {n : Nat} (large : 2 ≤ n) :
    ∃ A, marked n A ∈ F := by
  let inside : Point (2 * ·) := ⟨n, 0, by omega⟩
  let outside : Point (2 * ·) := ⟨1, 0, by decide⟩
  have half (start : Nat) (positive : 1 ≤ start) (small : start ≤ n) :
      VersionSpace (adjoin cantorUnion (· = fun _ => .star)) [(inside, .star), (outside, .dollar)]
        (marked n (List.range' start n)) := by
    refine ⟨.inl ⟨n, _, by omega, ?_, by simp, rfl⟩, ?_⟩
    · rw [show 2 * n = start + (2 * n - start) by omega, List.range_eq_range',
        ← List.range'_append_1, Nat.zero_add]
      exact List.sublist_append_of_sublist_right (List.range'_sublist_right.2 (by omega))
    · simp [Fits, marked, inside, outside]
      omega
  obtain ⟨f, mem, fits⟩ := core.fits _ ⟨_, _, half 1 (by omega) (by omega), half 2 (by omega) large,
    fun same => by
      have := congrFun same ⟨n, 1, by omega⟩
      simp [marked] at this
      omega⟩
  obtain ⟨k, A, _, _, _, rfl⟩ | rfl := core.subset f mem
  · obtain rfl : n = k := Decidable.byContradiction fun other => by
      simpa [marked, inside, other] using fits _ (.head _)
    exact ⟨A, mem⟩
  · cases fits _ (.tail _ (.head _))

end Completions

open Learning Completions

/-- **Example 5.2.** -/
theorem example_5_2 : Statement.example_5_2 :=
  ⟨fallbackCore_firstCantor, simpleCompletion_incidence, simpleCompletion_tripartite⟩

open Blocks in
/-- **Finding 8.** -/
theorem finding_8 : Statement.finding_8 := by
  intro ⟨F, core⟩
  let block (f : Point (2 * ·) → Label) : Nat := Classical.epsilon fun n => ∃ A, marked n A = f
  obtain ⟨n, fresh⟩ := exists_not_mem (0 :: 1 :: F.map block)
  simp only [List.mem_cons, not_or] at fresh
  obtain ⟨A, mem⟩ := exists_marked_mem core (n := n) (by omega)
  obtain ⟨B, same⟩ : ∃ B, marked (block (marked n A)) B = marked n A :=
    Classical.epsilon_spec (p := fun k => ∃ B, marked (size := (2 * ·)) k B = marked n A)
      ⟨n, A, rfl⟩
  refine fresh.2.2 (List.mem_map.2 ⟨_, mem, Decidable.byContradiction fun other => ?_⟩)
  let x : Point (2 * ·) := ⟨n, 0, by omega⟩
  exact marked_eq_dollar.1 ((congrFun same x).symm.trans (marked_eq_dollar.2 (Ne.symm other))) rfl

end Paper
