import Learning.Finite.Kernel

/-!
# Data that is quick to read, and checks that are divided among lemmas

Lean reads one long number much faster than a list, and the kernel frees its memory only between
lemmas.
-/

namespace Learning.Kernel

open Lean (RArray)

variable {α : Type}

/-! ## Sets as bit masks -/

/-- `Nat.testBit`. -/
noncomputable def has (set i : Nat) : Bool :=
  Nat.beq (Nat.mod (Nat.shiftRight set i) 2) 1

@[simp] theorem has_eq (set i : Nat) : has set i = set.testBit i := by
  rw [Bool.eq_iff_iff, has, Nat.beq_eq, Nat.testBit_eq_decide_div_mod_eq, decide_eq_true_eq,
    ← Nat.shiftRight_eq_div_pow]
  rfl

/-- The set whose only member is `i`. -/
noncomputable def only (i : Nat) : Nat :=
  Nat.shiftLeft 1 i

@[simp] theorem testBit_only {i j : Nat} : (only i).testBit j ↔ i = j := by
  simp [only, Nat.one_shiftLeft, Nat.testBit_two_pow]

/-- The members of `a` that are not in `b`. -/
noncomputable def without (a b : Nat) : Nat :=
  Nat.xor a (Nat.land a b)

@[simp] theorem testBit_without {a b i : Nat} :
    (without a b).testBit i = (a.testBit i && !b.testBit i) := by
  cases bit : a.testBit i <;> simp [without, bit]

/-- Every member of `a` is in `b`. -/
noncomputable def subset (a b : Nat) : Bool :=
  Nat.beq (Nat.land a b) a

/-- `subset` compares the members. -/
theorem subset_iff {a b : Nat} : subset a b ↔ ∀ i, a.testBit i → b.testBit i := by
  simp [subset, Nat.eq_iff_testBit_eq]

/-- A set with a member is not empty. -/
theorem ne_zero_of_testBit {set i : Nat} (mem : set.testBit i) : set ≠ 0 := by
  rintro rfl
  simp at mem

/-! ## Lists and tables -/

/-- What `all` has checked holds of each entry. -/
theorem of_all {l : List α} {p : α → Bool} (ok : all l p) (a : α) (mem : a ∈ l) : p a :=
  List.all_eq_true.1 (all_eq l p ▸ ok) a mem

/-- A list of numbers as the digits of one, from the lowest. The first digit is their count. -/
noncomputable def unpack (base packed : Nat) : List Nat :=
  Nat.rec (motive := fun _ => Nat → List Nat) (fun _ => [])
    (fun _ rest digits =>
      force (Nat.div digits base) fun digits =>
        force (Nat.mod digits base) fun digit => digit :: rest digits)
    (Nat.mod packed base) packed

/-- The sum of `f` over a list. -/
noncomputable def total (l : List α) (f : α → Nat) : Nat :=
  fold l 0 fun a rest => Nat.add (f a) rest

@[simp] theorem total_nil (f : α → Nat) : total [] f = 0 := rfl

@[simp] theorem total_cons (a : α) (l : List α) (f : α → Nat) :
    total (a :: l) f = f a + total l f := rfl

/-- A sum over two lists is the sum of their sums. -/
theorem total_append (l l' : List α) (f : α → Nat) :
    total (l ++ l') f = total l f + total l' f := by
  induction l <;> simp [*, Nat.add_assoc]

/-- `List.countP`. -/
noncomputable def count (l : List α) (p : α → Bool) : Nat :=
  fold l 0 fun a rest => Bool.rec rest (Nat.succ rest) (p a)

@[simp] theorem count_eq (l : List α) (p : α → Bool) : count l p = l.countP p := by
  induction l with
  | nil => rfl
  | cons a l ih =>
    show choose (p a) (count l p + 1) (count l p) = _
    cases holds : p a <;> simp [ih, holds]

/-- The entries of a search tree. -/
noncomputable def leaves (tree : RArray α) : List α :=
  tree.rec (fun a => [a]) fun _ _ _ left right => left ++ right

/-- Whatever the key, a search tree gives one of its entries. -/
theorem get_mem_leaves (tree : RArray α) (i : Nat) : tree.get i ∈ leaves tree := by
  induction tree with
  | leaf a => exact List.mem_singleton_self a
  | branch pivot left right inLeft inRight =>
    show choose (Nat.ble pivot i) (right.get i) (left.get i) ∈ leaves left ++ leaves right
    cases Nat.ble pivot i
    · exact List.mem_append_left _ inLeft
    · exact List.mem_append_right _ inRight

/-! ## A long check, in several lemmas -/

/-- The first `n` entries of a list pass a check. -/
def Passes (l : List α) (check : α → Bool) (n : Nat) : Prop :=
  ∀ a ∈ l.take n, check a

/-- The entries from the place `start` to just before `stop` all pass. -/
noncomputable def passes (l : List α) (check : α → Bool) (start stop : Nat) : Bool :=
  all ((l.drop start).take (stop - start)) check

namespace Passes

variable {l : List α} {check : α → Bool} {start stop : Nat}

/-- Nothing need be checked at the start. -/
theorem zero : Passes l check 0 := by
  simp [Passes]

/-- One more lemma checks the next stretch. -/
theorem extend (before : Passes l check start) (ok : passes l check start stop) :
    Passes l check stop := by
  intro a mem
  have longer := List.take_subset_take_left l (by omega : stop ≤ start + (stop - start)) mem
  rw [List.take_add, List.mem_append] at longer
  rw [passes, all_eq, List.all_eq_true] at ok
  exact longer.elim (before a) (ok a)

/-- Once the list has ended, every entry has passed. -/
theorem all (before : Passes l check stop) (done : (l.drop stop).isEmpty) : ∀ a ∈ l, check a := by
  rw [List.isEmpty_iff, List.drop_eq_nil_iff] at done
  rwa [Passes, List.take_of_length_le done] at before

end Passes

/-- Each number below `n` passes a check, given the right hint. -/
def Hinted (check : Nat → Nat → Bool) (n : Nat) : Prop :=
  ∀ i < n, ∃ hint, check i hint

/-- The numbers from `start` to just before `stop` pass, each with the next of the hints. -/
noncomputable def hinted (check : Nat → Nat → Bool) (hints : List Nat) (start stop : Nat) : Bool :=
  fold hints (Nat.ble stop) (fun hint rest i => choose (check i hint) (force (i + 1) rest) false)
    start

namespace Hinted

variable {check : Nat → Nat → Bool} {start stop : Nat}

/-- Nothing need be checked at the start. -/
theorem zero : Hinted check 0 := nofun

/-- One more lemma checks the next stretch. -/
theorem extend (before : Hinted check start) (hints : List Nat)
    (ok : hinted check hints start stop) : Hinted check stop := by
  induction hints generalizing start with
  | nil => exact fun i lt => before i (Nat.lt_of_lt_of_le lt (Nat.le_of_ble_eq_true ok))
  | cons hint hints ih =>
    have both : check start hint ∧ hinted check hints (start + 1) stop := by simpa [hinted] using ok
    exact ih (Nat.forall_lt_succ_right.2 ⟨before, hint, both.1⟩) both.2

end Hinted

end Learning.Kernel
