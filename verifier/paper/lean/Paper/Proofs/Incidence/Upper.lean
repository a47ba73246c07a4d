import Learning.Chains
import Paper.Proofs.Incidence.Graph

/-!
# The learner of Theorem 4.2

The learner outputs the target, unless the sample has only `$` and the `⋆` of one block. It is then
right on all such points, and the one-region lemma applies.
-/

namespace Paper.Incidence

open Learning

variable {P : Planes} {h : Point P → Label P} {u : Vertex P} {xs : List (Point P)}

/-- The learner is proper. -/
theorem proper_learner : Proper (incidenceClass P) learner := by
  intro S
  unfold learner
  split
  · exact .inr ⟨_, rfl⟩
  · exact .inl rfl

/-- The owners of the blocks in which `h` gives `⋆` at a point of `xs`. -/
def starred (h : Point P → Label P) (xs : List (Point P)) : List (Vertex P) :=
  ((label h xs).filter (·.2 = .star)).map (·.1.owner)

/-- The members of `starred`. -/
theorem mem_starred {v : Vertex P} : v ∈ starred h xs ↔ ∃ x ∈ xs, h x = .star ∧ x.owner = v := by
  simp [starred, label, List.filter_map, and_assoc]

/-- A private label reveals the target. -/
theorem learner_of_name {x : Point P} (hx : x ∈ xs) {v : Vertex P}
    (names : hypothesis u x = .name v) :
    learner (label (hypothesis u) xs) = hypothesis u := by
  cases found : (label (hypothesis u) xs).findSome? (·.2.vertex?) with
  | none => cases List.findSome?_eq_none_iff.mp found (x, .name v) (mem_label.mpr ⟨hx, names⟩)
  | some w =>
    obtain ⟨⟨y, a⟩, member, vertex⟩ := List.exists_of_findSome?_eq_some found
    obtain rfl : a = .name w := by cases a <;> simp_all [Label.vertex?]
    obtain rfl := eq_of_hypothesis_eq_name (mem_label.mp member).2
    simp [learner, found]

/-- Without a private label, the learner goes by the blocks in which it has seen `⋆`. -/
theorem learner_of_no_name (unnamed : ∀ x ∈ xs, ∀ v, h x ≠ .name v) :
    learner (label h xs) = ((common (starred h xs)).map hypothesis).getD fun _ => .dollar := by
  have found : (label h xs).findSome? (·.2.vertex?) = none := by
    refine List.findSome?_eq_none_iff.mpr (List.forall_mem_map.mpr fun x hx => ?_)
    have := unnamed x hx
    cases _ : h x <;> simp_all [Label.vertex?]
  rw [learner, found, ← starred]
  cases common (starred h xs) <;> rfl

/-- Of one block, the owner is chosen. -/
theorem common_of_forall_eq {v : Vertex P} {others : List (Vertex P)} (same : ∀ w ∈ others, w = v) :
    common (v :: others) = some v := by
  have own : ∀ w ∈ others, v ∈ w.support := fun w hw => same w hw ▸ List.mem_cons_self
  rw [common, Vertex.support, List.find?_cons_of_pos]
  exact decide_eq_true own

/-- Of two blocks, the one vertex in both supports is chosen. -/
theorem common_of_ne {v w : Vertex P} {others : List (Vertex P)} (hw : w ∈ others) (differ : v ≠ w)
    (supported : ∀ s ∈ v :: others, u ∈ s.support) : common (v :: others) = some u := by
  obtain ⟨uv, rest⟩ := List.forall_mem_cons.mp supported
  cases found : common (v :: others) with
  | none => exact absurd (decide_eq_true rest) (List.find?_eq_none.mp found u uv)
  | some a =>
    rw [common] at found
    have all : ∀ s ∈ others, a ∈ s.support := by simpa using List.find?_some found
    rw [equation_4 P v w a u differ (List.mem_of_find?_eq_some found) (all w hw) uv (rest w hw)]

/-- The regions of a target: its `⋆` points block by block, and all its private points. The
background is where it gives `$`. -/
def region (h : Point P → Label P) (x : Point P) : Option (Option (Vertex P)) :=
  match h x with
  | .dollar => none
  | .star => some (some x.owner)
  | .name _ => some none

/-- The points of the background. -/
theorem within_none {x : Point P} : Within (region h) none x ↔ h x = .dollar := by
  cases value : h x <;> simp [Within, region, value]

/-- The points of the background and of the region of one block. -/
theorem within_block {x : Point P} {v : Vertex P} :
    Within (region h) (some (some v)) x ↔ h x = .dollar ∨ h x = .star ∧ x.owner = v := by
  cases value : h x <;> simp [Within, region, value]

/-- The premise of the one-region lemma. -/
theorem learner_right (hh : incidenceClass P h) (xs : List (Point P)) :
    learner (label h xs) = h ∨ ∃ r, (∀ x ∈ xs, Within (region h) r x) ∧
      ∀ x, Within (region h) r x → learner (label h xs) x = h x := by
  by_cases named : ∃ x ∈ xs, ∃ v, h x = .name v
  · obtain ⟨x, hx, v, names⟩ := named
    obtain rfl | ⟨u, rfl⟩ := hh
    · cases names
    · exact .inl (learner_of_name hx names)
  have unnamed : ∀ x ∈ xs, ∀ v, h x ≠ .name v := by simpa using named
  have seen (x) (hx : x ∈ xs) : h x = .dollar ∨ h x = .star ∧ x.owner ∈ starred h xs := by
    cases value : h x with
    | dollar => exact .inl rfl
    | star => exact .inr ⟨rfl, mem_starred.mpr ⟨x, hx, value, rfl⟩⟩
    | name v => exact absurd value (unnamed x hx v)
  rw [learner_of_no_name unnamed]
  cases blocks : starred h xs with
  | nil =>
    refine .inr ⟨none, fun x hx => within_none.mpr ?_, fun x within => (within_none.mp within).symm⟩
    simpa [blocks] using seen x hx
  | cons v others =>
    obtain rfl | ⟨u, rfl⟩ := hh
    · obtain ⟨_, _, ⟨⟩, _⟩ := mem_starred.mp (blocks ▸ List.mem_cons_self)
    have supported : ∀ s ∈ v :: others, u ∈ s.support := fun s hs => by
      obtain ⟨x, -, star, rfl⟩ := mem_starred.mp (blocks ▸ hs)
      exact mem_support_of_star star
    by_cases several : ∃ w ∈ others, v ≠ w
    · obtain ⟨w, hw, differ⟩ := several
      rw [common_of_ne hw differ supported]
      exact .inl rfl
    have same : ∀ w ∈ others, w = v := by simpa [eq_comm (a := v)] using several
    rw [common_of_forall_eq same]
    refine .inr ⟨some (some v), fun x hx => within_block.mpr ?_, fun x within => ?_⟩
    · exact (seen x hx).imp_right fun ⟨star, member⟩ =>
        ⟨star, (List.mem_cons.mp (blocks ▸ member)).elim id (same _)⟩
    · obtain dollar | ⟨star, rfl⟩ := within_block.mp within
      · have component := component_of_mem_support (supported v List.mem_cons_self)
        exact dollar ▸ hypothesis_eq_dollar.mpr (component ▸ hypothesis_eq_dollar.mp dollar)
      · exact star ▸ hypothesis_eq_star.mpr (.inl rfl)

end Incidence

open Learning Incidence

/-- **Theorem 4.2, the rate of its learner.** -/
theorem theorem_4_2_upper : Statement.theorem_4_2_upper :=
  fun _ => ⟨proper_learner, fun h hh _ hD _ h0 h1 m =>
    failureChance_le_of_regions (region h) (learner_right hh) hD (Rat.le_of_lt h0)
      (Rat.le_of_lt h1) m⟩

/-- The paper's learner is a PAC learner. -/
theorem Incidence.learns_learner (P : Planes) : Learns (incidenceClass P) learner := by
  refine learns_of_failureChance_le 2 (1 / 2) (by decide) (by grind) (by grind) ?_
  intro h hh D hD ε h0 h1 m _
  rw [show 1 / 2 * ε = ε / 2 by grind]
  exact (theorem_4_2_upper P).2 h hh D hD ε h0 h1 m

end Paper
