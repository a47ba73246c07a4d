import Paper.Proofs.Tree.Paths

/-!
# The definitions of Section 3.1 can be met, and can fail

Corollary 3.4 itself has `PartialShatters` both ways.
-/

namespace Paper.Tree.Examples

open Learning

/-- The path `b = (10, 01)` in `T₂`, with the coordinates `u = (1, 1)`. -/
def target : Target :=
  ⟨2, [(#v[true, false], 1), (#v[false, true], 1)], by simp⟩

/-- Its hypothesis is public at one point of each block on the path, and private at the other, off
the path, past its end, and in other trees. -/
theorem hypothesis_target :
    hypothesis target ⟨2, [], 1⟩ = .bit false ∧
    hypothesis target ⟨2, [#v[true, false]], 1⟩ = .bit true ∧
    hypothesis target ⟨2, [], 0⟩ = .name target ∧
    hypothesis target ⟨2, [#v[true, true]], 1⟩ = .name target ∧
    hypothesis target ⟨2, [#v[true, false], #v[false, true]], 1⟩ = .name target ∧
    hypothesis target ⟨1, [], 0⟩ = .name target := by
  decide +kernel

/-- The tree class shows each pattern on a block of one point. -/
theorem shows_treeClass (c : Vector Bool 1) : Shows treeClass [] c := by
  obtain ⟨t, bits⟩ := exists_target Nat.one_pos (fun _ => c) fun _ => 0
  refine ⟨hypothesis t, ⟨t, rfl⟩, fun j => ?_⟩
  rw [Subsingleton.elim j 0, hypothesis, show publicBit t ⟨1, [], 0⟩ = _ from bits 0 Nat.one_pos]

/-- The tree class shows no pattern on a block of two points. -/
theorem not_shows_treeClass (c : Vector Bool 2) : ¬Shows treeClass [] c := by
  rintro ⟨_, ⟨t, rfl⟩, shows⟩
  have first (j : Fin 2) : ∃ h, ⟨2, [], j⟩ = t.point 0 h := by
    have shown := shows j
    cases value : publicBit t ⟨2, [], j⟩ with
    | none => simp [hypothesis, value] at shown
    | some b =>
      obtain ⟨i, hi, same, -⟩ := publicBit_eq_some.mp value
      obtain rfl : 0 = i := (congrArg (·.node.length) same).trans (t.length_node_point hi)
      exact ⟨hi, same⟩
  exact absurd ((first 0).choose_spec.trans (first 1).choose_spec.symm) (by decide)

/-- The learner's image shows a pattern there, so the learner is improper. -/
theorem shows_image_learner : Shows (image learner) [] #v[true, false] :=
  ⟨_, ⟨[(⟨2, [#v[true, false]], 1⟩, .bit true)], rfl⟩, by decide +kernel⟩

/-- Filling every gap with 0 is a disambiguation. -/
theorem disambiguates_fill :
    Disambiguates (fun g => ∃ t, g = fun x => (publicBit t x).getD false) partialClass := by
  rintro _ ⟨t, rfl⟩ xs defined
  refine ⟨_, ⟨t, rfl⟩, fun x hx => ?_⟩
  obtain ⟨b, value⟩ := Option.ne_none_iff_exists'.mp (defined x hx)
  simp [value]

/-- The two constant functions are no disambiguation. -/
theorem not_disambiguates_constants :
    ¬Disambiguates (fun g => ∃ b, g = fun _ => b) partialClass := by
  intro total
  obtain ⟨_, ⟨b, rfl⟩, fits⟩ :=
    total _ ⟨target, rfl⟩ [⟨2, [], 1⟩, ⟨2, [#v[true, false]], 1⟩] (by decide +kernel)
  revert b
  decide +kernel

end Paper.Tree.Examples
