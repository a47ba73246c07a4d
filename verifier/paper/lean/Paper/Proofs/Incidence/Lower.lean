import Learning.Cube
import Paper.Proofs.Incidence.Graph

/-!
# The lower bound of Theorem 4.2

The target is the owner of a block, with all its out-neighbours at or below it, and the distribution
is uniform on that block. Each out-neighbour fits the sample with chance `2^-m`, independently.
-/

namespace Paper.Incidence

open Learning

variable {P : Planes}

/-- The uniform distribution on the block `Z_v`. -/
def block (v : Vertex P) : List (Point P) :=
  (cube v.out.attach).map fun z => ⟨v, z⟩

/-- A block is a distribution. -/
theorem block_ne_nil (v : Vertex P) : block v ≠ [] := by
  simpa [block] using cube_ne_nil _

/-- Each point lies in the block of its owner. -/
theorem mem_block (x : Point P) : x ∈ block x.owner := by
  obtain ⟨z, member, agrees⟩ := exists_mem_cube x.owner.out.attach x.bit
  obtain rfl : z = x.bit := funext fun u => agrees u (List.mem_attach _ u)
  exact List.mem_map_of_mem member

/-- The owner gives `⋆` all over its block. -/
theorem hypothesis_owner (v : Vertex P) (z) : hypothesis v ⟨v, z⟩ = .star :=
  hypothesis_eq_star.mpr (.inl rfl)

/-- On a block, every member of the class but the owner has an error of at least `1/2`. -/
theorem half_le_error {v : Vertex P} {g : Point P → Label P} (hg : incidenceClass P g)
    (other : g ≠ hypothesis v) : 1 / 2 ≤ error (block v) g (hypothesis v) := by
  rw [error, block, chance_map]
  obtain ⟨w, wrong⟩ : ∃ w : {u // u ∈ v.out}, ∀ z, z w = true → g ⟨v, z⟩ ≠ .star := by
    obtain ⟨w, hw⟩ := List.exists_mem_of_length_eq_add_one (length_out v)
    obtain rfl | ⟨u, rfl⟩ := hg
    · exact ⟨⟨w, hw⟩, by simp⟩
    have differ : u ≠ v := fun same => other (same ▸ rfl)
    by_cases out : u ∈ v.out
    · exact ⟨⟨u, out⟩, fun z bit => by simp [hypothesis_eq_star, differ, bit]⟩
    · exact ⟨⟨w, hw⟩, fun z _ => by simp [hypothesis_eq_star, differ, out]⟩
  rw [← chance_cube_eq (List.mem_attach _ w) true]
  exact chance_mono fun z _ bit => hypothesis_owner v z ▸ wrong z bit

/-- **(8).** Some out-neighbour has the bit 0 on all `m` draws with chance `1 - (1 - 2^-m)^d`. -/
theorem chance_survivor (v : Vertex P) (m : Nat) :
    chance (draws (cube v.out.attach) m) (fun zs => ¬∀ w ∈ v.out.attach, ¬∀ z ∈ zs, z w = false)
      = 1 - (1 - (1 / 2) ^ m) ^ v.out.length := by
  have nodup : v.out.attach.Nodup :=
    List.Pairwise.of_map (S := (· ≠ ·)) Subtype.val (fun _ _ => mt (congrArg _))
      (by rw [List.attach_map_subtype_val]; exact nodup_out v)
  have none := ((independent_cube v.out.attach fun _ => false).draws m).chance_pattern
    [] v.out.attach nodup fun _ => id
  rw [List.length_nil, Rat.pow_zero, Rat.one_mul, List.length_attach] at none
  rw [chance_not (draws_ne_nil (cube_ne_nil _)), ← none]
  exact congrArg _ (chance_congr fun _ _ => ⟨fun all => ⟨by simp, all⟩, And.right⟩)

variable {X Y R : Type} [DecidableEq Y] [OrderedField R]

/-- If `g` fits where `h` does and has no larger `ψ`, then its objective is no larger. -/
theorem objective_le {ψ : (X → Y) → R} {weight : Sample X Y → R} {S : Sample X Y} {g h : X → Y}
    (nonneg : 0 ≤ weight S) (hg : Fits g S) (hh : Fits h S) (le : ψ g ≤ ψ h) :
    objective ψ weight S g ≤ objective ψ weight S h := by
  have := Lean.Grind.OrderedRing.mul_le_mul_of_nonneg_left le nonneg
  simp only [objective, empiricalRisk, Fits.mistakes_eq_zero hg, Fits.mistakes_eq_zero hh]
  exact (Lean.Grind.OrderedAdd.add_le_right_iff _).mp this

/-- Ties can be broken against any one member `h`. Some member is a minimiser if there is any, and
is not `h` if another member costs no more. -/
theorem exists_minimises_ne {α : Type} (cost : α → R) {H : α → Prop} {h : α} (member : H h) :
    ∃ b, H b ∧ (∀ a, Minimises cost H a → Minimises cost H b) ∧
      ∀ g, H g → g ≠ h → cost g ≤ cost h → b ≠ h := by
  by_cases elsewhere : ∃ a, Minimises cost H a ∧ a ≠ h
  · obtain ⟨a, least, other⟩ := elsewhere
    exact ⟨a, least.1, fun _ _ => least, fun _ _ _ _ => other⟩
  have only (a) (least : Minimises cost H a) : Minimises cost H h :=
    Classical.byContradiction fun no => elsewhere ⟨a, least, fun same => no (same ▸ least)⟩
  by_cases tied : ∃ g, H g ∧ g ≠ h ∧ cost g ≤ cost h
  · obtain ⟨g, hg, other, le⟩ := tied
    refine ⟨g, hg, fun a least => ?_, fun _ _ _ _ => other⟩
    exact ⟨hg, fun b hb => Std.le_trans le ((only a least).2 b hb)⟩
  · exact ⟨h, member, only, fun g hg other le => absurd ⟨g, hg, other, le⟩ tied⟩

/-- The owner of the block of a sample's first point. -/
def firstOwner : Learner (Point P) (Label P)
  | [] => fun _ => .dollar
  | (x, _) :: _ => hypothesis x.owner

/-- That owner is in the class. -/
theorem proper_firstOwner : Proper (incidenceClass P) firstOwner
  | [] => .inl rfl
  | _ :: _ => .inr ⟨_, rfl⟩

end Incidence

open Learning Incidence

/-- **Theorem 4.2, the bound (8).** -/
theorem theorem_4_2_lower : Statement.theorem_4_2_lower := by
  intro P R _ ψ weight nonneg
  obtain ⟨A, spec⟩ := Classical.axiomOfChoice fun S =>
    exists_minimises_ne (objective ψ weight S) (proper_firstOwner S)
  refine ⟨A, fun S => (spec S).1, fun S => (spec S).2.1, fun n m hm => ?_⟩
  obtain ⟨v, rfl, -, degree, top⟩ := equation_7 P R (fun u => ψ (hypothesis u)) n
  refine ⟨v, block v, rfl, block_ne_nil v, ?_⟩
  rw [← degree, ← chance_survivor, chance_eq_mean (D := draws (block v) m)]
  conv => rhs; arg 1; rw [block]
  rw [mean_draws_map, ← chance_eq_mean]
  refine chance_mono fun zs drawn survivor => ?_
  obtain ⟨w, zeros⟩ : ∃ w, ∀ z ∈ zs, z w = false :=
    Classical.byContradiction fun none => survivor fun w _ zeros => none ⟨w, zeros⟩
  generalize sample : label (hypothesis v) (zs.map fun z => ⟨v, z⟩) = S
  have owner : firstOwner S = hypothesis v := by
    obtain ⟨z, zs, rfl⟩ := List.exists_cons_of_length_pos (length_of_mem_draws drawn ▸ hm)
    exact sample ▸ rfl
  have fits : Fits (hypothesis w.val) S := by
    refine sample ▸ fits_label.mpr (List.forall_mem_map.mpr fun z hz => ?_)
    rw [hypothesis_owner]
    exact hypothesis_eq_star.mpr (.inr ⟨w.property, zeros z hz⟩)
  have other : hypothesis w.val ≠ hypothesis v := fun same => by
    have := hypothesis_eq_star.mp (same ▸ hypothesis_owner v fun _ => true)
    simp [ne_of_mem_out w.property] at this
  have tie := objective_le (ψ := ψ) (nonneg S) fits (sample ▸ fits_label.mpr fun _ _ => rfl)
    (top w.val w.property)
  obtain ⟨member, -, avoids⟩ := spec S
  rw [owner] at avoids
  exact half_le_error member (avoids _ (.inr ⟨_, rfl⟩) other tie)

end Paper
