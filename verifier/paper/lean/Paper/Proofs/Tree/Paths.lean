import Paper.Statements.Tree

/-!
# Paths in the tree: public points, blocks, and Lemma 3.3
-/

namespace Paper.Tree

open Learning

/-- The public point of `t` at depth `i`. -/
abbrev Target.point (t : Target) (i : Nat) (hi : i < t.steps.length) : Point :=
  ⟨t.d, (t.steps.take i).map (·.1), t.steps[i].2⟩

/-- The public point at depth `i` has that depth. -/
theorem Target.length_node_point (t : Target) {i : Nat} (hi : i < t.steps.length) :
    (t.point i hi).node.length = i := by
  simp [Nat.le_of_lt hi]

/-- `t` has a bit just at its public points. -/
theorem publicBit_eq_some {t : Target} {x : Point} {b : Bool} :
    publicBit t x = some b ↔
      ∃ i, ∃ hi : i < t.steps.length, x = t.point i hi ∧ b = t.steps[i].1[t.steps[i].2] := by
  constructor
  · intro h
    by_cases hi : x.node.length < t.steps.length
    · simp only [publicBit, List.getElem?_eq_getElem hi, Option.ite_none_right_eq_some] at h
      exact ⟨_, hi, h.1, (Option.some.inj h.2).symm⟩
    · simp [publicBit, List.getElem?_eq_none (Nat.le_of_not_lt hi)] at h
  · rintro ⟨i, hi, rfl, rfl⟩
    simp only [publicBit, t.length_node_point hi, List.getElem?_eq_getElem hi, if_true]

/-- An example determines the bits at all public points that are no deeper. -/
theorem stitch_eq {t : Target} {x z : Point} {a b : Bool} (hx : publicBit t x = some a)
    (hz : publicBit t z = some b) (depth : z.node.length ≤ x.node.length) :
    stitch x (.bit a) z = .bit b := by
  by_cases same : z = x
  · simp_all [stitch]
  obtain ⟨i, hi, rfl, -⟩ := publicBit_eq_some.mp hx
  obtain ⟨k, hk, rfl, rfl⟩ := publicBit_eq_some.mp hz
  rw [t.length_node_point, t.length_node_point] at depth
  have above : k < i := Nat.lt_of_le_of_ne depth fun e => same (by subst e; rfl)
  rw [stitch, if_neg same, t.length_node_point hk]
  simp only [List.getElem?_map, List.getElem?_take_of_lt above,
    List.getElem?_eq_getElem hk, Option.map_some, ← List.map_take, List.take_take,
    Nat.min_eq_left (Nat.le_of_lt above), Label.bit.injEq]
  rw [Bool.eq_iff_iff]
  simp

/-- Each choice of coordinates along the first `ℓ` steps of a path has its hypothesis. -/
theorem exists_target {d ℓ : Nat} (hℓ : 0 < ℓ) (b : Nat → Vector Bool d) (u : Nat → Fin d) :
    ∃ t, ∀ i < ℓ, publicBit t ⟨d, (List.range i).map b, u i⟩ = some (b i)[u i] := by
  refine ⟨⟨d, (List.range ℓ).map fun i => (b i, u i), by simpa using Nat.ne_of_gt hℓ⟩, ?_⟩
  intro i hi
  refine publicBit_eq_some.mpr ⟨i, by simpa, ?_, by simp⟩
  simp [Target.point, ← List.map_take, Nat.min_eq_left (Nat.le_of_lt hi)]

/-- The block `E_{d,v}` of a node. -/
def block {d : Nat} (v : List (Vector Bool d)) : List Point :=
  (List.finRange d).map fun j => ⟨d, v, j⟩

/-- A block has `d` points. -/
@[simp] theorem length_block {d : Nat} (v : List (Vector Bool d)) : (block v).length = d := by
  simp [block]

/-- The points of a block are distinct. -/
theorem nodup_block {d : Nat} (v : List (Vector Bool d)) : (block v).Nodup :=
  List.pairwise_map.mpr ((List.nodup_finRange d).imp fun differ => by simpa using differ)

/-- If each node lacks some pattern, then following those patterns gives an infinite path. -/
theorem exists_full_or_path {P : Type} (Shows : List P → P → Prop) :
    (∃ v, ∀ c, Shows v c) ∨ ∃ b : Nat → P, ∀ i, ¬Shows ((List.range i).map b) (b i) := by
  refine Classical.or_iff_not_imp_left.mpr fun none => ?_
  obtain ⟨next, lacks⟩ := Classical.axiomOfChoice fun v =>
    Classical.not_forall.mp fun full => none ⟨v, full⟩
  let node (i : Nat) : List P := i.rec [] fun _ v => v ++ [next v]
  have node_eq (i : Nat) : (List.range i).map (fun k => next (node k)) = node i := by
    induction i with
    | zero => rfl
    | succ i ih => rw [List.range_succ, List.map_append, ih]; rfl
  exact ⟨fun i => next (node i), fun i => by rw [node_eq]; exact lacks _⟩

end Tree

/-- **Lemma 3.3.** -/
theorem lemma_3_3 : Statement.lemma_3_3 :=
  fun H _ => Tree.exists_full_or_path (Tree.Shows H)

end Paper
