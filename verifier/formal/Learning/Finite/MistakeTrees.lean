import Learning.Finite.Counting
import Learning.Finite.Words

/-!
# Checkers for the Littlestone dimension

The lower bound is a tree. The upper bound goes through sets of members that are too shallow: at
each point, all their parts but one are too small, or are known to be shallower still.
-/

namespace Learning

open Kernel

variable {X Y : Type} {G H : Class X Y} {d M : Nat}

theorem LittlestoneAtLeast.mono (tree : LittlestoneAtLeast G d) (sub : ∀ h, G h → H h) :
    LittlestoneAtLeast H d := by
  induction d generalizing G H with
  | zero => exact tree.imp sub
  | succ d ih =>
    obtain ⟨x, a, b, differ, left, right⟩ := tree
    exact ⟨x, a, b, differ, ih left fun h => And.imp_left (sub h),
      ih right fun h => And.imp_left (sub h)⟩

theorem LittlestoneAtLeast.of_le {depth : Nat} (tree : LittlestoneAtLeast H depth)
    (le : d ≤ depth) : LittlestoneAtLeast H d := by
  induction le with
  | refl => exact tree
  | step _ ih =>
    obtain ⟨_, _, _, -, left, -⟩ := tree
    exact ih (left.mono fun _ => And.left)

/-- `M &&& (M - 1)` lacks at most one member of `M`. -/
theorem exists_testBit_pred (M : Nat) : ∃ j, ∀ i, M.testBit i → i ≠ j → (M - 1).testBit i := by
  induction M using Nat.strongRecOn with
  | ind M ih =>
    by_cases zero : M = 0
    · simp [zero]
    by_cases odd : M % 2 = 1
    · refine ⟨0, fun | 0 => by simp | i + 1 => ?_⟩
      have half : (M - 1) / 2 = M / 2 := by omega
      simp +contextual [Nat.testBit_succ, half]
    · obtain ⟨j, kept⟩ := ih (M / 2) (by omega)
      refine ⟨j + 1, fun | 0 => by simp [odd] | i + 1 => ?_⟩
      have half : (M - 1) / 2 = M / 2 - 1 := by omega
      simpa [Nat.testBit_succ, half] using kept i

/-- The set has fewer than `count` members. -/
noncomputable def fewer (count : Nat) : Nat → Bool :=
  Nat.rec (fun _ => false)
    (fun _ rest M => choose (Nat.beq M 0) true (rest (Nat.land M (Nat.sub M 1)))) count

theorem fewer_sound {count : Nat} (ok : fewer count M) :
    ∃ l : List Nat, l.length < count ∧ ∀ i, M.testBit i → i ∈ l := by
  induction count generalizing M with
  | zero => cases ok
  | succ count ih =>
    by_cases zero : M = 0
    · exact ⟨[], Nat.succ_pos _, by simp [zero]⟩
    change choose (Nat.beq M 0) true (fewer count (M &&& (M - 1))) at ok
    obtain ⟨l, short, all⟩ := @ih (M &&& (M - 1)) (by simpa [zero] using ok)
    obtain ⟨j, kept⟩ := exists_testBit_pred M
    refine ⟨j :: l, Nat.succ_lt_succ short, fun i bit => ?_⟩
    by_cases same : i = j
    · exact same ▸ List.mem_cons_self
    · exact List.mem_cons_of_mem j (all i (by simp [bit, kept i bit same]))

/-- A mistake tree. A node has a point, and a label for each of its branches. -/
inductive MistakeTree (X Y : Type) where
  | leaf
  | node (x : X) (a b : Y) (left right : MistakeTree X Y)

namespace Masks

variable (m : Masks H)

theorem within_and_mask (x : X) (y : Y) (h : X → Y) :
    m.within (M &&& m.mask x y) h ↔ Giving (m.within M) x y h := by
  simp only [within, Giving, Nat.testBit_and, Bool.and_eq_true, testBit_mask]
  grind

/-- The set `M` shatters the tree, which is complete and has depth `d`. -/
noncomputable def shattersTree [DecidableEq Y] : MistakeTree X Y → Nat → Nat → Bool
  | .leaf, d, M => d == 0 && M &&& m.everyone != 0
  | .node x a b left right, d, M => d != 0 && a != b &&
      shattersTree left (d - 1) (M &&& m.mask x a) && shattersTree right (d - 1) (M &&& m.mask x b)

theorem shattersTree_sound [DecidableEq Y] {tree : MistakeTree X Y} (ok : m.shattersTree tree d M) :
    LittlestoneAtLeast (m.within M) d := by
  induction tree generalizing d M with
  | leaf =>
    obtain ⟨rfl, nonempty⟩ : d = 0 ∧ M &&& m.everyone ≠ 0 := by simpa [shattersTree] using ok
    obtain ⟨i, bit⟩ := Nat.exists_testBit_of_ne_zero nonempty
    rw [Nat.testBit_and, Bool.and_eq_true, testBit_everyone] at bit
    exact ⟨_, i, bit.2, bit.1, rfl⟩
  | node x a b left right first second =>
    simp only [shattersTree, Bool.and_eq_true, bne_iff_ne] at ok
    obtain ⟨⟨⟨positive, differ⟩, left_ok⟩, right_ok⟩ := ok
    obtain ⟨d, rfl⟩ := Nat.exists_eq_succ_of_ne_zero positive
    exact ⟨x, a, b, differ, (first left_ok).mono fun h => (m.within_and_mask x a h).1,
      (second right_ok).mono fun h => (m.within_and_mask x b h).1⟩

/-- The lower bound, from a tree. -/
theorem littlestone_atLeast [DecidableEq Y] (tree : MistakeTree X Y)
    (ok : m.shattersTree tree d m.everyone) : LittlestoneAtLeast H d :=
  (m.shattersTree_sound ok).mono fun _ => m.mem_of_within

/-- None of these sets shatters a tree of depth `d`. -/
def Shallow (d : Nat) (sets : List Nat) : Prop :=
  ∀ M ∈ sets, ¬ LittlestoneAtLeast (m.within M) d

theorem Shallow.nil : m.Shallow d [] :=
  nofun

theorem Shallow.cons {m : Masks H} {sets : List Nat} (first : m.Shallow d [M])
    (rest : m.Shallow d sets) : m.Shallow d (M :: sets) :=
  List.forall_mem_cons.2 ⟨first M List.mem_cons_self, rest⟩

theorem shallow_of_fewer (ok : fewer (2 ^ d) M) : m.Shallow d [M] := by
  refine List.forall_mem_singleton.2 fun tree => ?_
  obtain ⟨l, short, all⟩ := fewer_sound ok
  have long := tree.sizeAtLeast (l.map m.member) fun h ⟨i, _, bit, same⟩ =>
    same ▸ List.mem_map_of_mem (all i bit)
  exact Nat.not_le_of_lt short (by simpa using long)

/-- The part is among the `known` sets, or is too small for a tree of depth `d`. -/
noncomputable def excused (d : Nat) (known : List Nat) (part : Nat) : Bool :=
  choose (any known (Nat.beq part)) true (fewer (2 ^ d) part)

/-- At each point, every part of `M` is excused, except perhaps that of the `spared` label. -/
noncomputable def staysShallow {p : Nat} {H : Class (Fin p) Nat} (m : Masks H) (d M : Nat)
    (known spared : List Nat) : Bool :=
  all (List.finRange p) fun x => all (m.labels x) fun y =>
    choose (Nat.beq y (get spared x 0)) true (excused d known (Nat.land M (m.mask x y)))

theorem Shallow.succ {p : Nat} {H : Class (Fin p) Nat} {m : Masks H} {known : List Nat}
    (shallow : m.Shallow d known) (spared : List Nat) (ok : m.staysShallow d M known spared) :
    m.Shallow (d + 1) [M] := by
  simp only [staysShallow, all_eq, List.all_eq_true] at ok
  have only (x y) (tree : LittlestoneAtLeast (Giving (m.within M) x y) d) :
      y = spared.getD x 0 := by
    obtain ⟨_, ⟨i, hi, -, rfl⟩, label⟩ := tree.of_le (Nat.zero_le d)
    have passes := ok x (List.mem_finRange x) y (label ▸ m.member_mem_labels x i hi)
    have deep := tree.mono fun h => (m.within_and_mask x y h).2
    simp only [choose_eq, get_eq, excused, any_eq] at passes
    split at passes
    next same => exact Nat.eq_of_beq_eq_true same
    split at passes
    next listed => exact absurd deep (shallow _ (by simpa using listed))
    exact absurd deep (m.shallow_of_fewer passes _ List.mem_cons_self)
  refine List.forall_mem_singleton.2 fun ⟨x, a, b, differ, left, right⟩ => ?_
  exact differ ((only x a left).trans (only x b right).symm)

/-- The upper bound, once the whole class is known to be shallow. -/
theorem Shallow.littlestone_atMost {m : Masks H} (shallow : m.Shallow (d + 1) [M])
    (whole : M = m.everyone) : LittlestoneAtMost H d := by
  refine fun depth tree => Nat.le_of_not_lt fun deep => shallow M List.mem_cons_self ?_
  refine (tree.of_le deep).mono fun h mem => ?_
  obtain ⟨i, hi, rfl⟩ := (m.mem_iff h).1 mem
  exact ⟨i, hi, whole ▸ m.testBit_everyone.2 hi, rfl⟩

end Masks

end Learning
