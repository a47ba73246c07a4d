import Learning.Binary
import Learning.Dimensions
import Learning.Littlestone
import Learning.Tables

/-!
# A class of dimension `d` has at least `2 ^ d` members

In each sense of shattering, the class can be split in two `d` times over.
-/

namespace Learning

variable {X Y : Type} {G H : Class X Y} {E : List X} {d : Nat}

/-- Every list of all the members of `H` has at least `n` entries. -/
def SizeAtLeast (H : Class X Y) (n : Nat) : Prop :=
  ∀ l : List (X → Y), (∀ h, H h → h ∈ l) → n ≤ l.length

theorem sizeAtLeast_one {h : X → Y} (mem : H h) : SizeAtLeast H 1 :=
  fun _ all => List.length_pos_of_mem (all h mem)

theorem SizeAtLeast.mono {n : Nat} (large : SizeAtLeast G n) (sub : ∀ h, G h → H h) :
    SizeAtLeast H n :=
  fun l all => large l fun h mem => all h (sub h mem)

/-- The sizes of two complementary parts add up. -/
theorem sizeAtLeast_two_pow_succ (P : (X → Y) → Prop)
    (within : SizeAtLeast (fun h => H h ∧ P h) (2 ^ d))
    (without : SizeAtLeast (fun h => H h ∧ ¬ P h) (2 ^ d)) : SizeAtLeast H (2 ^ (d + 1)) := by
  classical
  intro l all
  have first := within (l.filter (P ·)) fun h mem => by simp [all h mem.1, mem.2]
  have second := without (l.filter (¬ P ·)) fun h mem => by simp [all h mem.1, mem.2]
  have total := l.length_eq_countP_add_countP (P ·)
  simp only [List.countP_eq_length_filter, decide_eq_true_eq] at total
  omega

theorem LittlestoneAtLeast.sizeAtLeast (tree : LittlestoneAtLeast H d) : SizeAtLeast H (2 ^ d) := by
  induction d generalizing H with
  | zero => exact tree.elim fun _ => sizeAtLeast_one
  | succ d ih =>
    obtain ⟨x, a, b, differ, left, right⟩ := tree
    refine sizeAtLeast_two_pow_succ (· x = a) (ih left) ((ih right).mono ?_)
    exact fun h mem => ⟨mem.1, mem.2 ▸ differ.symm⟩

/-- A class that shows every pattern of some property on `E` has a member for each. -/
theorem sizeAtLeast_of_patterns [DecidableEq X] (P : (X → Y) → X → Prop) (nodup : E.Nodup)
    (shown : ∀ pattern : X → Bool, ∃ h, H h ∧ ∀ x ∈ E, (P h x ↔ pattern x)) :
    SizeAtLeast H (2 ^ E.length) := by
  induction E generalizing H with
  | nil => exact (shown fun _ => true).elim fun _ found => sizeAtLeast_one found.1
  | cons x E ih =>
    obtain ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    have half (b : Bool) : SizeAtLeast (fun h => H h ∧ (P h x ↔ b)) (2 ^ E.length) := by
      refine ih nodup fun pattern => ?_
      obtain ⟨h, mem, shows⟩ := shown fun y => if y = x then b else pattern y
      refine ⟨h, ⟨mem, by simpa using shows x List.mem_cons_self⟩, fun y hy => ?_⟩
      have other : y ≠ x := fun same => fresh (same ▸ hy)
      simpa [other] using shows y (List.mem_cons_of_mem x hy)
    exact sizeAtLeast_two_pow_succ (P · x) (by simpa using half true) (by simpa using half false)

section
variable [DecidableEq X]

theorem GraphShatters.sizeAtLeast (shattered : GraphShatters H E) (nodup : E.Nodup) :
    SizeAtLeast H (2 ^ E.length) :=
  shattered.elim fun f => sizeAtLeast_of_patterns (fun h x => h x = f x) nodup

theorem NatarajanShatters.sizeAtLeast (shattered : NatarajanShatters H E) (nodup : E.Nodup) :
    SizeAtLeast H (2 ^ E.length) := by
  obtain ⟨f, g, differ, mixtures⟩ := shattered
  refine GraphShatters.sizeAtLeast ⟨f, fun pattern => ?_⟩ nodup
  obtain ⟨h, mem, labels⟩ := mixtures pattern
  refine ⟨h, mem, fun x hx => ?_⟩
  cases side : pattern x <;> simp [labels x hx, side, (differ x hx).symm]

theorem VCShatters.sizeAtLeast [DecidableEq Y] {one : X → Y}
    (shattered : VCShatters (binary H one) E) (nodup : E.Nodup) : SizeAtLeast H (2 ^ E.length) := by
  refine GraphShatters.sizeAtLeast ⟨one, fun pattern => ?_⟩ nodup
  obtain ⟨_, ⟨h, mem, rfl⟩, labels⟩ := shattered pattern
  exact ⟨h, mem, fun x hx => by simp [← labels x hx]⟩

end

/-- The members of a pseudocube with one label at its first point are a pseudocube on the rest. -/
theorem DSShatters.littlestoneAtLeast (shattered : DSShatters H E) (nodup : E.Nodup) :
    LittlestoneAtLeast H E.length := by
  classical
  induction E generalizing H with
  | nil =>
    obtain ⟨C, members, nonempty, -⟩ := shattered
    exact (List.exists_mem_of_ne_nil C nonempty).imp members
  | cons x E ih =>
    obtain ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    obtain ⟨C, members, nonempty, neighbours⟩ := shattered
    have slice (f) (hf : f ∈ C) : DSShatters (Giving H x (f x)) E := by
      refine ⟨C.filter (· x = f x), by grind, List.ne_nil_of_mem (a := f) (by simp [hf]), ?_⟩
      intro h mem y hy
      have ⟨mem, label⟩ : h ∈ C ∧ h x = f x := by simpa using mem
      obtain ⟨g, hg, differ, agree⟩ := neighbours h mem y (List.mem_cons_of_mem x hy)
      obtain ⟨here, later⟩ := List.forall_mem_cons.1 agree
      have same : g x = h x := here fun same => fresh (same ▸ hy)
      exact ⟨g, by simp [hg, same, label], differ, later⟩
    obtain ⟨f, hf⟩ := List.exists_mem_of_ne_nil C nonempty
    obtain ⟨g, hg, differ, -⟩ := neighbours f hf x List.mem_cons_self
    exact ⟨x, _, _, differ, ih (slice g hg) nodup, ih (slice f hf) nodup⟩

theorem DSShatters.sizeAtLeast (shattered : DSShatters H E) (nodup : E.Nodup) :
    SizeAtLeast H (2 ^ E.length) :=
  (shattered.littlestoneAtLeast nodup).sizeAtLeast

/-- A table with fewer than `2 ^ (d + 1)` rows has dimension at most `d`. -/
theorem dimensionAtMost_of_length {p : Nat} {rows : List (List Nat)}
    {Shatters : List (Fin p) → Prop}
    (large : ∀ {E}, Shatters E → E.Nodup → SizeAtLeast (ofRows p rows) (2 ^ E.length))
    (few : rows.length < 2 ^ (d + 1)) : DimensionAtMost Shatters d := by
  intro E nodup shattered
  have many := large shattered nodup (rows.map (ofRow p)) fun h ⟨_, mem, same⟩ =>
    same ▸ List.mem_map_of_mem mem
  rw [List.length_map] at many
  exact Nat.le_of_lt_succ ((Nat.pow_lt_pow_iff_right Nat.one_lt_two).1 (Nat.lt_of_le_of_lt many few))

end Learning
