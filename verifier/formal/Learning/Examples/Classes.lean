import Learning.Dimensions
import Learning.Order
import Learning.Regularity

/-!
# Each kind of shattering, and each regularity condition, can hold and can fail
-/

namespace Learning.Examples

/-! ## Dimensions -/

/-- The functions that are `true` at just one point. -/
def singletons : Class Nat Bool :=
  fun h => ∃ i, h = fun x => decide (x = i)

/-- The singletons have VC dimension at least 1. -/
theorem vc_singletons_ge : DimensionAtLeast (VCShatters singletons) 1 := by
  refine ⟨[0], by simp, rfl, fun pattern => ⟨_, ⟨if pattern 0 then 0 else 1, rfl⟩, ?_⟩⟩
  cases value : pattern 0 <;> simp [value]

/-- The singletons have VC dimension at most 1. -/
theorem vc_singletons_le : DimensionAtMost (VCShatters singletons) 1 := by
  rintro (_ | ⟨x, _ | ⟨y, E⟩⟩) nodup shatters <;> try simp
  obtain ⟨_, ⟨i, rfl⟩, shows⟩ := shatters fun _ => true
  simp at shows nodup
  omega

/-- So their VC dimension is not at least 2. -/
theorem not_vc_singletons_ge : ¬ DimensionAtLeast (VCShatters singletons) 2 :=
  fun ⟨E, nodup, length, shatters⟩ => absurd (vc_singletons_le E nodup shatters) (by omega)

/-- Nor is it at most 0. -/
theorem not_vc_singletons_le : ¬ DimensionAtMost (VCShatters singletons) 0 := fun small =>
  have ⟨E, nodup, length, shatters⟩ := vc_singletons_ge
  absurd (small E nodup shatters) (by omega)

/-- The function on two points with the labels `a` and `b`. -/
def pair (a b : Fin 3) : Bool → Fin 3 :=
  fun x => if x then b else a

/-- Six hypotheses on two points, each one label away from the next round a cycle. -/
def hexagon : List (Bool → Fin 3) :=
  [pair 0 0, pair 0 1, pair 1 1, pair 1 2, pair 2 2, pair 2 0]

/-- The hexagon is a pseudocube on its two points. -/
theorem dsShatters_hexagon : DSShatters (· ∈ hexagon) [false, true] :=
  ⟨hexagon, fun _ => id, List.cons_ne_nil _ _, by decide⟩

/-- The hexagon graph-shatters its two points. -/
theorem graphShatters_hexagon : GraphShatters (· ∈ hexagon) [false, true] := by
  have all : ∀ a b : Bool, ∃ h ∈ hexagon, (h false = 0 ↔ a) ∧ (h true = 0 ↔ b) := by decide
  exact ⟨fun _ => 0, fun pattern => by simpa using all (pattern false) (pattern true)⟩

/-- The hexagon Natarajan-shatters one point. -/
theorem natarajanShatters_hexagon : NatarajanShatters (· ∈ hexagon) [false] := by
  have all : ∀ a : Bool, ∃ h ∈ hexagon, h false = if a then 0 else 1 := by decide
  exact ⟨fun _ => 0, fun _ => 1, by simp, fun pattern => by simpa using all (pattern false)⟩

/-- The hexagon has no square, so it does not Natarajan-shatter both. -/
theorem not_natarajanShatters_hexagon : ¬ NatarajanShatters (· ∈ hexagon) [false, true] := by
  intro ⟨f, g, differ, shows⟩
  have noSquare : ∀ a b c d : Fin 3, a ≠ c → b ≠ d → ¬ ∀ p q : Bool,
      ∃ h ∈ hexagon, h false = (if p then a else c) ∧ h true = (if q then b else d) := by
    decide +kernel
  refine noSquare (f false) (f true) (g false) (g true) (differ _ (by simp)) (differ _ (by simp)) ?_
  exact fun p q => by simpa using shows fun x => if x then q else p

/-- A class with one member graph-shatters no point. -/
theorem not_graphShatters_one : ¬ GraphShatters (· = pair 0 0) [false] := by
  intro ⟨f, shows⟩
  obtain ⟨_, rfl, agrees⟩ := shows fun _ => true
  obtain ⟨_, rfl, differs⟩ := shows fun _ => false
  simp_all

/-- A class with one member DS-shatters no point. -/
theorem not_dsShatters_one : ¬ DSShatters (· = pair 0 0) [false] := by
  intro ⟨C, inside, nonempty, neighbours⟩
  obtain ⟨f, mem⟩ := List.exists_mem_of_ne_nil C nonempty
  obtain ⟨g, mem', differs, _⟩ := neighbours f mem false (.head _)
  exact differs (by rw [inside f mem, inside g mem'])

/-! ## Regularity -/

/-- The constant functions into the natural numbers. -/
def levels : Class Nat Nat :=
  fun h => ∃ n, h = fun _ => n

/-- The constant functions are countable. -/
theorem countable_levels : Countable levels :=
  ⟨(· 0), by rintro _ _ ⟨a, rfl⟩ ⟨b, rfl⟩ rfl; rfl⟩

/-- All binary functions are not countable, by Cantor's diagonal. -/
theorem not_countable_all : ¬ Countable fun _ : Nat → Bool => True := by
  classical
  intro ⟨number, distinct⟩
  let diagonal (n : Nat) : Bool := ∃ h, number h = n ∧ h n = false
  have paradox : diagonal (number diagonal) = true ↔ diagonal (number diagonal) = false :=
    decide_eq_true_iff.trans
      ⟨fun ⟨h, same, value⟩ => distinct h _ trivial trivial same ▸ same ▸ value,
        fun value => ⟨diagonal, rfl, value⟩⟩
  exact (by decide : ∀ b : Bool, ¬ (b = true ↔ b = false)) _ paradox

/-- The constant functions are closed. -/
theorem closed_levels : Closed levels := by
  refine fun f limit => ⟨f 0, funext fun x => ?_⟩
  obtain ⟨_, ⟨n, rfl⟩, agrees⟩ := limit [0, x]
  exact (agrees x (by simp)).symm.trans (agrees 0 (by simp))

/-- The singletons are not closed: they lack their limit, which is `false` everywhere. -/
theorem not_closed_singletons : ¬ Closed singletons := fun closed => by
  obtain ⟨i, same⟩ := closed (fun _ => false) fun xs =>
    have ⟨i, unseen⟩ := exists_not_mem xs
    ⟨_, ⟨i, rfl⟩, fun x mem => decide_eq_false fun same => unseen (same ▸ mem)⟩
  simpa using congrFun same i

/-- A binary class has pointwise finite range. -/
theorem pointwiseFiniteRange_singletons : PointwiseFiniteRange singletons :=
  fun x => ⟨[false, true], fun h _ => by cases h x <;> simp⟩

/-- The constant functions do not. -/
theorem not_pointwiseFiniteRange_levels : ¬ PointwiseFiniteRange levels := fun finite =>
  have ⟨labels, covers⟩ := finite 0
  have ⟨n, missing⟩ := exists_not_mem labels
  missing (covers _ ⟨n, rfl⟩)

end Learning.Examples
