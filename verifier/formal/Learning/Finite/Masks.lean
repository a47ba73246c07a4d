import Learning.Finite.Kernel
import Learning.Tables

/-!
# A finite class as bit masks

The members of a class are numbered, and a set of them is a natural number with a bit for each.
The kernel has fast arithmetic, so it intersects two such sets in one step.
-/

namespace Learning

open Kernel

variable {α X Y : Type}

/-- A numbering of the members of `H`, with the set of those that give each point each label. -/
structure Masks (H : Class X Y) where
  /-- The members have the numbers below this. Two numbers may name one member. -/
  size : Nat
  /-- The member with a given number. -/
  member : Nat → X → Y
  /-- The members that give a point a label. -/
  mask : X → Y → Nat
  /-- The labels that a point has. -/
  labels : X → List Y
  /-- The masks of those labels. -/
  column : X → List Nat
  mem_iff : ∀ h, H h ↔ ∃ i, i < size ∧ h = member i
  testBit_mask : ∀ x y i, (mask x y).testBit i ↔ i < size ∧ member i x = y
  member_mem_labels : ∀ x i, i < size → member i x ∈ labels x
  column_eq : ∀ x, column x = (labels x).map (mask x)

namespace Masks

section
variable {H : Class X Y} (m : Masks H) {i j e : Nat} {x : X}

/-- The set of all members. -/
def everyone : Nat :=
  2 ^ m.size - 1

@[simp] theorem testBit_everyone : m.everyone.testBit i ↔ i < m.size := by
  simp [everyone]

/-- Each number below the size names a member. -/
theorem member_mem (hi : i < m.size) : H (m.member i) :=
  (m.mem_iff _).2 ⟨i, hi, rfl⟩

/-- The column of a point has the mask of each member's label. -/
theorem mask_mem_column (x : X) (hi : i < m.size) : m.mask x (m.member i x) ∈ m.column x :=
  m.column_eq x ▸ List.mem_map_of_mem (m.member_mem_labels x i hi)

/-- A mask of a column that holds `i` holds just the members that agree with `i` there. -/
theorem testBit_iff_of_mem_column (he : e ∈ m.column x) (hi : e.testBit i) :
    e.testBit j ↔ j < m.size ∧ m.member j x = m.member i x := by
  obtain ⟨y, -, rfl⟩ := List.mem_map.1 (m.column_eq x ▸ he)
  rw [m.testBit_mask, ((m.testBit_mask ..).1 hi).2]

end

/-! ## The masks of a table -/

/-- The set of the places in `l` at which `p` holds. -/
noncomputable def places (l : List α) (p : α → Bool) : Nat :=
  fold l 0 fun a rest => Nat.add (Nat.mul 2 rest) (choose (p a) 1 0)

theorem testBit_places (l : List α) (p : α → Bool) (i : Nat) :
    (places l p).testBit i = l[i]?.any p := by
  induction l generalizing i with
  | nil => simp [places]
  | cons a l ih =>
    have step : places (a :: l) p = 2 * places l p + if p a then 1 else 0 := by simp [places]
    cases i with
    | zero => cases pa : p a <;> simp [step, pa, Nat.testBit_zero]
    | succ i =>
      have half : places (a :: l) p / 2 = places l p := by split at step <;> omega
      simp [Nat.testBit_succ, half, ih]

/-- The set of the rows that have `y` at place `x`. -/
noncomputable def giving (rows : List (List Nat)) (x y : Nat) : Nat :=
  places rows fun row => Nat.beq (scan row x 0) y

theorem testBit_giving (rows : List (List Nat)) (x y i : Nat) :
    (giving rows x y).testBit i ↔ i < rows.length ∧ (rows.getD i []).getD x 0 = y := by
  by_cases inside : i < rows.length <;> simp [giving, testBit_places, inside]

/-- The union of some sets. -/
noncomputable def union (sets : List Nat) : Nat :=
  fold sets 0 Nat.lor

theorem testBit_union (sets : List Nat) (i : Nat) :
    (union sets).testBit i ↔ ∃ e ∈ sets, e.testBit i := by
  induction sets with
  | nil => simp [union]
  | cons e sets ih => simp [union, ← ih]

/-- The table has `n` rows of `p` entries, and `columns` has the masks of all the `labels`. -/
noncomputable def agree (p n : Nat) (rows labels columns : List (List Nat)) : Bool :=
  Nat.beq rows.length n && all rows (fun row => Nat.beq row.length p) &&
    all (List.range p) fun x => force x fun x =>
      scan columns x [] == (scan labels x []).map (giving rows x) &&
        Nat.beq (union (scan columns x [])) (2 ^ n - 1)

/-- The value that stands beside the first `key` among the keys, or 0. -/
noncomputable def lookup (keys values : List Nat) (key : Nat) : Nat :=
  fold keys (fun _ => 0)
    (fun first rest values => choose (Nat.beq key first) (values.headD 0) (rest values.tail)) values

theorem lookup_map (keys : List Nat) (f : Nat → Nat) (key : Nat) :
    lookup keys (keys.map f) key = if key ∈ keys then f key else 0 := by
  induction keys with
  | nil => rfl
  | cons first keys ih =>
    show choose (Nat.beq key first) (f first) (lookup keys (keys.map f) key) = _
    by_cases same : key = first <;> simp [same, ih]

section
variable {p n : Nat} {rows labels columns : List (List Nat)}

theorem length_of_agree (ok : agree p n rows labels columns) : rows.length = n := by
  simp only [agree, Bool.and_eq_true, Nat.beq_eq] at ok
  exact ok.1.1

theorem column_of_agree (ok : agree p n rows labels columns) (x : Fin p) :
    columns.getD x [] = (labels.getD x []).map (giving rows x) ∧
      union (columns.getD x []) = 2 ^ n - 1 := by
  simp only [agree, all_eq, scan_eq, force_eq, Bool.and_eq_true, List.all_eq_true] at ok
  simpa using ok.2 x (List.mem_range.2 x.isLt)

theorem mem_labels_of_agree (ok : agree p n rows labels columns) (x : Fin p) {i : Nat}
    (hi : i < n) : (rows.getD i []).getD x 0 ∈ labels.getD x [] := by
  obtain ⟨listed, covers⟩ := column_of_agree ok x
  have covered : (union (columns.getD x [])).testBit i := by simpa only [covers,
    Nat.testBit_two_pow_sub_one, decide_eq_true_eq]
  obtain ⟨e, mem, bit⟩ := (testBit_union ..).1 covered
  obtain ⟨y, hy, rfl⟩ := List.mem_map.1 (listed ▸ mem)
  exact ((testBit_giving ..).1 bit).2 ▸ hy

end

/-- The masks of a table, once they have been compared with it. Row `i` has the number `i`. -/
noncomputable def ofRows (p n : Nat) (rows labels columns : List (List Nat))
    (ok : agree p n rows labels columns) : Masks (Learning.ofRows p rows) where
  size := n
  member i := ofRow p (rows.getD i [])
  mask x y := lookup (scan labels x []) (scan columns x []) y
  labels x := scan labels x []
  column x := scan columns x []
  mem_iff h := by
    have length := length_of_agree ok
    constructor
    · rintro ⟨row, mem, rfl⟩
      obtain ⟨i, hi, rfl⟩ := List.getElem_of_mem mem
      exact ⟨i, length ▸ hi, by simp [hi]⟩
    · rintro ⟨i, hi, rfl⟩
      exact ⟨_, by simp [length, hi], rfl⟩
  testBit_mask x y i := by
    rw [scan_eq, scan_eq, (column_of_agree ok x).1, lookup_map]
    split
    next => rw [testBit_giving, length_of_agree ok, ofRow]
    next absent =>
      rw [Nat.zero_testBit]
      exact ⟨nofun, fun ⟨hi, gives⟩ => absurd (gives ▸ mem_labels_of_agree ok x hi) absent⟩
  member_mem_labels x i hi := scan_eq labels .. ▸ mem_labels_of_agree ok x hi
  column_eq x := by
    rw [scan_eq, scan_eq, (column_of_agree ok x).1]
    exact List.map_congr_left fun y mem => by rw [lookup_map, if_pos mem]

end Masks

end Learning
