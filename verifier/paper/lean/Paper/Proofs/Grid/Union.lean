import Learning.Components
import Learning.Nets
import Paper.Proofs.Grid.Lower

/-!
# The VC dimension of a grid, and the union of all grids

Each way to split four cells into two pairs of labels needs a pair that is alone in its row, or
alone in its column. No four cells have enough such pairs.

After the flips, each sample of the `2 N` tasks has a 1. That confines its version space to one
grid, where the argument for one grid applies.
-/

namespace Paper.Grid
open Learning

variable {N : Nat}

/-- The cells `a` and `b` have one value of `line`, which `c` and `d` do not have. -/
abbrev Alone (line : Cell N → Fin N) (a b c d : Cell N) : Prop :=
  line a = line b ∧ line c ≠ line a ∧ line d ≠ line a

/-- To give 1 to `a` and `b`, and 0 to `c` and `d`, one of these pairs must be alone in its line. -/
theorem alone_of_shatters {E : List (Cell N)} (shatters : VCShatters (hypotheses N) E)
    (a b c d : Cell N) (inside : a ∈ E ∧ b ∈ E ∧ c ∈ E ∧ d ∈ E)
    (apart : c ≠ a ∧ c ≠ b ∧ d ≠ a ∧ d ≠ b) : Alone (·.1) c d a b ∨ Alone (·.2) a b c d := by
  obtain ⟨h, member, shows⟩ := shatters fun x => x = a ∨ x = b
  have values : h a = true ∧ h b = true ∧ h c = false ∧ h d = false := by
    simp [shows, inside, apart]
  clear shows apart inside
  obtain ⟨i, rfl | rfl⟩ := member
  · exact .inl (by grind only [rowHypothesis])
  · exact .inr (by grind only [columnHypothesis])

/-- A grid shatters no four cells. -/
theorem dimension_le_three (N : Nat) : DimensionAtMost (VCShatters (hypotheses N)) 3 := by
  rintro (_ | ⟨a, _ | ⟨b, _ | ⟨c, _ | ⟨d, E⟩⟩⟩⟩) nodup shatters <;> try simp
  have distinct : [a, b, c, d].Nodup := nodup.sublist (by simp)
  simp only [List.nodup_cons, List.mem_cons, List.not_mem_nil, or_false, not_or] at distinct
  obtain ⟨⟨ab, ac, ad⟩, ⟨bc, bd⟩, cd, _⟩ := distinct
  have split := alone_of_shatters shatters
  have first := split a b c d (by simp) ⟨Ne.symm ac, Ne.symm bc, Ne.symm ad, Ne.symm bd⟩
  have second := split a c b d (by simp) ⟨Ne.symm ab, bc, Ne.symm ad, Ne.symm cd⟩
  have third := split a d b c (by simp) ⟨Ne.symm ab, bd, Ne.symm ac, cd⟩
  clear split shatters nodup ab ac ad bc bd cd
  grind only

variable {side : {N : Nat // 4 ≤ N}}

/-- On its own grid, a hypothesis of the union is flipped on a checkerboard. -/
theorem lift_own (h : Cell side → Bool) (x : Cell side) :
    lift side h ⟨side, x⟩ = (h x ^^ (x.1.val + x.2.val) % 2 = 1) := by
  simp [lift]

/-- A hypothesis of the union gives 1 only on its own grid. -/
theorem eq_of_lift {h : Cell side → Bool} {x : Point} (one : lift side h x = true) : x.1 = side :=
  Decidable.byContradiction fun other => by simp [lift, other] at one

/-- A shattered set lies in one grid, and that grid shatters all but one of its points. -/
theorem dimension_union_le : DimensionAtMost (VCShatters union) 4 := by
  classical
  rintro (_ | ⟨⟨side, anchor⟩, E⟩) nodup shatters
  · simp
  rw [List.nodup_cons] at nodup
  have own : ∀ x ∈ E, x.1 = side := by
    obtain ⟨_, ⟨_, _, _, rfl⟩, shows⟩ := shatters fun _ => true
    exact fun x mem =>
      (eq_of_lift (shows x (.tail _ mem))).trans (eq_of_lift (shows _ (.head _))).symm
  obtain ⟨cells, rfl⟩ : ∃ cells : List (Cell side), E = cells.map (⟨side, ·⟩) := by
    clear nodup shatters
    induction E with
    | nil => exact ⟨[], rfl⟩
    | cons x E ih =>
      obtain ⟨cells, rfl⟩ := ih fun y mem => own y (.tail _ mem)
      obtain rfl := own x (.head _)
      exact ⟨x.2 :: cells, rfl⟩
  rw [List.length_cons, List.length_map]
  refine Nat.succ_le_succ (dimension_le_three side cells
    (nodup.2.of_map _ fun _ _ other same => other (same ▸ rfl)) fun pattern => ?_)
  obtain ⟨_, ⟨side', g, member, rfl⟩, shows⟩ :=
    shatters fun x => if x = ⟨side, anchor⟩ then true else lift side pattern x
  obtain rfl : side = side' := eq_of_lift ((shows _ (.head _)).trans (if_pos rfl))
  refine ⟨g, member, fun x mem => ?_⟩
  have listed : (⟨side, x⟩ : Point) ∈ cells.map (⟨side, ·⟩) := List.mem_map_of_mem mem
  have := (shows _ (.tail _ listed)).trans (if_neg (ne_of_mem_of_not_mem listed nodup.1))
  rwa [lift_own, lift_own, Bool.xor_left_inj] at this

/-- A sample that lies in one grid and has a 1 has the version space that it has in that grid. -/
theorem versionSpace_lift {target : Cell side → Bool} {point : Fin side → Cell side} {i : Fin side}
    (one : ∃ j, j ≠ i ∧ lift side target ⟨side, point j⟩ = true) (h : Point → Bool) :
    VersionSpace union (label (lift side target) (others (⟨side, point ·⟩) i)) h ↔
      ∃ g, VersionSpace (hypotheses side) (label target (others point i)) g ∧ h = lift side g := by
  simp only [VersionSpace, fits_label, mem_others]
  constructor
  · rintro ⟨⟨side', g, member, rfl⟩, fits⟩
    obtain ⟨j, other, value⟩ := one
    obtain rfl : side = side' := eq_of_lift ((fits _ ⟨j, other, rfl⟩).trans value)
    refine ⟨g, ⟨member, ?_⟩, rfl⟩
    rintro _ ⟨k, other, rfl⟩
    simpa only [lift_own, Bool.xor_left_inj] using fits _ ⟨k, other, rfl⟩
  · rintro ⟨g, ⟨member, fits⟩, rfl⟩
    refine ⟨⟨side, g, member, rfl⟩, ?_⟩
    rintro _ ⟨k, other, rfl⟩
    rw [lift_own, lift_own, fits _ ⟨k, other, rfl⟩]

/-- Four indices leave each parity, when one is taken out. -/
theorem exists_parity (i : Fin side) (n : Nat) : ∃ j : Fin side, j ≠ i ∧ (j.val + n) % 2 = 0 := by
  have large := side.2
  by_cases taken : i.val = n % 2
  · exact ⟨⟨n % 2 + 2, by omega⟩, Fin.ne_of_val_ne (by simp only; omega), by simp only; omega⟩
  · exact ⟨⟨n % 2, by omega⟩, Fin.ne_of_val_ne (Ne.symm taken), by simp only; omega⟩

/-- Every consistent learner learns the union. -/
theorem learns_of_consistent (A) (consistent : Consistent union A) : Learns union A := by
  refine consistent.learns (d := 4) fun E nodup ⟨witness, shows⟩ => ?_
  refine dimension_union_le E nodup fun pattern => ?_
  obtain ⟨h, member, agrees⟩ := shows fun x => pattern x = witness x
  exact ⟨h, member, fun x mem =>
    (by decide : ∀ a b c : Bool, (a = c ↔ decide (b = c)) → a = b) _ _ _ (agrees x mem)⟩

/-- The union is countable. -/
theorem countable_union : Countable union := by
  let members (side : {N : Nat // 4 ≤ N}) := (List.finRange side).flatMap fun i =>
    [lift side (rowHypothesis i), lift side (columnHypothesis i)]
  refine countable_of_lists (fun N => if large : 4 ≤ N then members ⟨N, large⟩ else []) ?_
  rintro _ ⟨side, g, ⟨i, kind⟩, rfl⟩
  refine ⟨side, ?_⟩
  rw [dif_pos side.2]
  refine List.mem_flatMap.2 ⟨i, List.mem_finRange i, ?_⟩
  obtain rfl | rfl := kind <;> simp

/-- A numbering of the union, used at every point, is a local regularizer that learns. It has no
ties, so its learners are consistent. -/
theorem exists_ruleLearns :
    ∃ ψ : (Point → Bool) → Point → Nat, RuleLearns union (Local union ψ) := by
  obtain ⟨number, injective⟩ := countable_union
  obtain ⟨B, hard, -⟩ := exists_hard_of_nat (H := union)
    ⟨_, ⟨4, Nat.le_refl 4⟩, _, ⟨⟨0, by decide⟩, .inl rfl⟩, rfl⟩ number
  refine ⟨fun h _ => number h, ⟨B, fun S realizable _ => ⟨_, hard S realizable, rfl⟩⟩, ?_⟩
  refine fun A induced => learns_of_consistent A fun S realizable => ?_
  have ⟨fits, least⟩ := hard S realizable
  have same : A S = B S := funext fun x => by
    obtain ⟨h, ⟨hFits, hLeast⟩, value⟩ := induced S realizable x
    rw [value, injective h (B S) hFits.1 fits.1 (Nat.le_antisymm (hLeast _ fits) (least _ hFits))]
  exact same ▸ fits

end Grid

open Learning Grid

/-- **The grid class has VC dimension at most 3.** -/
theorem grid_dimension : Statement.grid_dimension :=
  dimension_le_three

/-- **One binary class separates PAC from leave-one-out.** -/
theorem grid_separation : Statement.grid_separation := by
  refine ⟨dimension_union_le, Grid.learns_of_consistent, exists_ruleLearns, ?_⟩
  intro R _ _ ψ ⟨B, induced⟩
  obtain ⟨A, follows, blind⟩ := exists_blind_learner union ψ
  refine ⟨A, fun S realizable => follows S fun x => (induced S realizable x).imp fun _ => And.left,
    fun N k large => ?_⟩
  obtain ⟨side, rfl⟩ : ∃ side : {N : Nat // 4 ≤ N}, side.val = N := ⟨⟨N, large⟩, rfl⟩
  refine le_two_mul (r := fun e => lift side (rowHypothesis e))
    (c := fun f => lift side (columnHypothesis f)) (cell := fun e f => ⟨side, e, f⟩) (by omega)
    (fun i => ⟨side, _, ⟨i, .inl rfl⟩, rfl⟩) (fun i => ⟨side, _, ⟨i, .inr rfl⟩, rfl⟩) (by simp)
    fun e f => ne_or_ne (congrFun (blind _ _ fun h => ?_) _) ?_
  · rw [versionSpace_lift (point := (e, ·)), versionSpace_lift (point := (·, f))]
    · simp only [versionSpace_row, versionSpace_column]
    · refine (exists_parity e f).imp fun j => And.imp_right fun even => ?_
      simp [lift_own, columnHypothesis, even]
    · refine (exists_parity f (e + 1)).imp fun j => And.imp_right fun odd => ?_
      simp [lift_own, rowHypothesis, show (e.val + j.val) % 2 = 1 by omega]
  · rw [lift_own, lift_own, ne_eq, Bool.xor_left_inj]
    simp [rowHypothesis, columnHypothesis]

end Paper
