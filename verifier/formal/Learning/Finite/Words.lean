import Learning.Finite.Masks

/-!
# Sets of members that agree at some points
-/

namespace Learning.Masks

open Kernel

variable {X Y : Type} {H : Class X Y} (m : Masks H) {i j M : Nat} {x : X} {S : List X}

/-- The members of `H` that are in the set `M`. -/
def within (M : Nat) : Class X Y :=
  fun h => ∃ i, i < m.size ∧ M.testBit i ∧ h = m.member i

theorem mem_of_within {h : X → Y} (inside : m.within M h) : H h := by
  obtain ⟨i, hi, -, rfl⟩ := inside
  exact m.member_mem hi

/-- The first of some sets that holds `i`. -/
noncomputable def holding (sets : List Nat) (i : Nat) : Nat :=
  fold sets 0 fun e rest => choose (Nat.beq (Nat.land (Nat.shiftRight e i) 1) 1) e rest

theorem holding_spec {sets : List Nat} (found : ∃ e ∈ sets, e.testBit i) :
    holding sets i ∈ sets ∧ (holding sets i).testBit i := by
  induction sets with
  | nil => simp at found
  | cons e sets ih =>
    have step : holding (e :: sets) i = if e.testBit i then e else holding sets i := by
      simp [holding, Nat.testBit, Nat.one_and_eq_mod_two]
    by_cases bit : e.testBit i
    · simp [step, bit]
    · simp [step, bit, ih (by simpa [bit] using found)]

/-- The members that agree with `i` at `x`. -/
noncomputable def own (i : Nat) (x : X) : Nat :=
  holding (m.column x) i

theorem testBit_own (hi : i < m.size) :
    (m.own i x).testBit j ↔ j < m.size ∧ m.member j x = m.member i x := by
  obtain ⟨mem, bit⟩ := holding_spec ⟨_, m.mask_mem_column x hi, (m.testBit_mask ..).2 ⟨hi, rfl⟩⟩
  exact m.testBit_iff_of_mem_column mem bit

/-- The members of `M` that agree with `i` on `S`. -/
noncomputable def alike (M i : Nat) (S : List X) : Nat :=
  fold S M fun x rest => Nat.land (m.own i x) rest

theorem testBit_of_alike (bit : (m.alike M i S).testBit j) : M.testBit j := by
  induction S with
  | nil => exact bit
  | cons x S ih => exact ih (Bool.and_eq_true_iff.1 (Nat.testBit_and .. ▸ bit)).2

theorem testBit_alike (hi : i < m.size) (hj : j < m.size) :
    (m.alike M i S).testBit j ↔ M.testBit j ∧ ∀ x ∈ S, m.member j x = m.member i x := by
  induction S with
  | nil => simp [alike]
  | cons x S ih =>
    show (m.own i x &&& m.alike M i S).testBit j ↔ _
    rw [Nat.testBit_and, Bool.and_eq_true, m.testBit_own hi, ih]
    grind

/-- All of `M` lies in one mask of the column. -/
noncomputable def flat (column : List Nat) (M : Nat) : Bool :=
  any column fun e => Nat.beq (Nat.land M e) M

/-- Two members of a flat set agree at that point. -/
theorem member_eq_of_flat (ok : flat (m.column x) M) (hi : M.testBit i) (hj : M.testBit j) :
    m.member j x = m.member i x := by
  rw [flat, any_eq, List.any_eq_true] at ok
  obtain ⟨e, mem, inside⟩ := ok
  have inside : M &&& e = M := Nat.eq_of_beq_eq_true inside
  rw [← inside, Nat.testBit_and, Bool.and_eq_true] at hi hj
  exact ((m.testBit_iff_of_mem_column mem hi.2).1 hj.2).2

/-- A set whose members all agree with `i` at a point is flat there. -/
theorem flat_of_member_eq (hi : i < m.size)
    (agree : ∀ j, M.testBit j → j < m.size ∧ m.member j x = m.member i x) :
    flat (m.column x) M := by
  rw [flat, any_eq, List.any_eq_true]
  refine ⟨_, m.mask_mem_column x hi, Nat.beq_eq ▸ Nat.eq_of_testBit_eq fun j => ?_⟩
  simpa [testBit_mask] using agree j

/-- The set of some numbers. -/
noncomputable def setOf (members : List Nat) : Nat :=
  fold members 0 fun i rest => Nat.lor (Nat.pow 2 i) rest

theorem testBit_setOf {members : List Nat} : (setOf members).testBit i ↔ i ∈ members := by
  induction members with
  | nil => simp [setOf]
  | cons j members ih =>
    show (2 ^ j ||| setOf members).testBit i ↔ _
    simp [Nat.testBit_two_pow, ih, eq_comm (a := j)]

end Learning.Masks
