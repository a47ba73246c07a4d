import Learning.Finite.Masks
import Learning.Finite.Packed
import Learning.Tasks

/-!
# Version spaces, mistakes and minimisers, on bit masks

The kernel remembers each term that it has evaluated. So within one lemma, a function of a sample
costs something only the first time that the sample occurs.
-/

namespace Learning

open Kernel

variable {X Y : Type}

/-- The order of a sample does not decide what fits it. -/
theorem fits_iff_of_perm {h : X → Y} {S S' : Sample X Y} (perm : S.Perm S') :
    Fits h S ↔ Fits h S' := by
  simp only [Fits, perm.mem_iff]

/-- A hypothesis fits the sample that it labels. -/
theorem fits_own_label (h : X → Y) (xs : List X) : Fits h (label h xs) := by
  simp [Fits, label]

/-- To fit is to make no mistake. -/
theorem no_mistakes_iff_fits [DecidableEq Y] {h : X → Y} {S : Sample X Y} :
    mistakes h S = 0 ↔ Fits h S := by
  simp [mistakes]

namespace Masks

variable {H : Class X Y} (m : Masks H) {S : Sample X Y} {i : Nat}

/-! ## Samples -/

/-- `label (m.member i) xs`, from the masks, which the kernel reads faster than a row. -/
noncomputable def labelled (i : Nat) (xs : List X) : Sample X Y :=
  xs.map fun x => (x, fold (m.labels x) (m.member i x) fun y => choose (has (m.mask x y) i) y)

@[simp] theorem labelled_eq (i : Nat) (xs : List X) : m.labelled i xs = label (m.member i) xs := by
  refine List.map_congr_left fun x _ => congrArg (x, ·) ?_
  refine fold_induction (P := (· = m.member i x)) rfl fun y _ rest later => ?_
  rw [choose_eq, has_eq]
  split
  next gives => exact ((m.testBit_mask ..).1 gives).2.symm
  next => exact later

/-- The members that fit a sample. -/
noncomputable def space (S : Sample X Y) : Nat :=
  fold S m.everyone fun e rest => Nat.land (m.mask e.1 e.2) rest

/-- `space` has the numbers of the version space. -/
theorem testBit_space : (m.space S).testBit i ↔ i < m.size ∧ Fits (m.member i) S := by
  induction S with
  | nil => simp [space, Fits]
  | cons e S ih =>
    show (m.mask e.1 e.2 &&& m.space S).testBit i ↔ _
    rw [Nat.testBit_and, Bool.and_eq_true, ih, m.testBit_mask]
    simp only [Fits, List.forall_mem_cons]
    exact ⟨fun ⟨⟨lt, first⟩, _, rest⟩ => ⟨lt, first, rest⟩,
      fun ⟨lt, first, rest⟩ => ⟨⟨lt, first⟩, lt, rest⟩⟩

/-- The order of a sample does not change its version space. -/
theorem space_eq_of_perm {S' : Sample X Y} (perm : S.Perm S') : m.space S = m.space S' :=
  Nat.eq_of_testBit_eq fun _ => by
    rw [Bool.eq_iff_iff, testBit_space, testBit_space, fits_iff_of_perm perm]

/-- The version space has the members with the numbers in `space`. -/
theorem versionSpace_iff {h : X → Y} :
    VersionSpace H S h ↔ ∃ i, (m.space S).testBit i ∧ h = m.member i := by
  simp only [VersionSpace, m.mem_iff, testBit_space]
  exact ⟨fun ⟨⟨i, lt, same⟩, fits⟩ => ⟨i, ⟨lt, same ▸ fits⟩, same⟩,
    fun ⟨i, ⟨lt, fits⟩, same⟩ => ⟨⟨i, lt, same⟩, same ▸ fits⟩⟩

/-- A sample is realizable exactly if its `space` is not empty. -/
theorem realizable_iff : Realizable H S ↔ m.space S ≠ 0 := by
  constructor
  · rintro ⟨h, fits⟩
    obtain ⟨i, mem, -⟩ := m.versionSpace_iff.1 fits
    exact ne_zero_of_testBit mem
  · intro nonempty
    obtain ⟨i, mem⟩ := Nat.exists_testBit_of_ne_zero nonempty
    exact ⟨_, m.versionSpace_iff.2 ⟨i, mem, rfl⟩⟩

/-- The mistakes of the member `i` on a sample. -/
noncomputable def misses (i : Nat) (S : Sample X Y) : Nat :=
  count S fun e => Bool.rec true false (has (m.mask e.1 e.2) i)

/-- `misses` counts a member's mistakes. -/
theorem misses_eq [DecidableEq Y] (lt : i < m.size) : m.misses i S = mistakes (m.member i) S := by
  rw [misses, count_eq]
  refine List.countP_congr fun e _ => ?_
  show choose (has (m.mask e.1 e.2) i) false true ↔ _
  simp [← Bool.not_eq_true, m.testBit_mask, lt]

/-! ## Minimisers -/

/-- The members whose cost is at most `bound`. -/
noncomputable def atMost (cost : Nat → Nat) (bound : Nat) : Nat :=
  places (List.range m.size) fun i => Nat.ble (cost i) bound

/-- `atMost` has the members within the bound. -/
theorem testBit_atMost {cost : Nat → Nat} {bound : Nat} :
    (m.atMost cost bound).testBit i ↔ i < m.size ∧ cost i ≤ bound := by
  by_cases lt : i < m.size <;> simp [atMost, testBit_places, lt]

/-- The cheapest of those members of a set that are `among` the listed ones, if there are any. -/
noncomputable def best (cost : Nat → Nat) (set : Nat) (among : List Nat) : Nat :=
  fold among 0 fun i rest => choose (has set i)
    (force rest fun j => choose (has set j) (choose (Nat.ble (cost j) (cost i)) j i) i) rest

/-- `best` is in the set, and costs no more than any listed member of it. -/
theorem best_le {cost : Nat → Nat} {set : Nat} {among : List Nat} (listed : i ∈ among)
    (mem : set.testBit i) :
    set.testBit (best cost set among) ∧ cost (best cost set among) ≤ cost i := by
  induction among with
  | nil => cases listed
  | cons a among ih =>
    rw [best, fold_cons, ← best]
    simp only [choose_eq, force_eq, has_eq, Nat.ble_eq]
    grind

/-- The members of a set that have the least cost in it. -/
noncomputable def cheapest (cost : Nat → Nat) (set : Nat) : Nat :=
  force (best cost set (List.range m.size)) fun i =>
    force (cost i) fun least => Nat.land set (m.atMost cost least)

/-- `cheapest` has exactly the minimisers. -/
theorem testBit_cheapest {cost : Nat → Nat} {set : Nat} (small : ∀ j, set.testBit j → j < m.size) :
    (m.cheapest cost set).testBit i ↔ Minimises cost (set.testBit ·) i := by
  have least {j} (mem : set.testBit j) :=
    best_le (cost := cost) (List.mem_range.2 (small j mem)) mem
  simp only [cheapest, force_eq, Nat.land_eq, Nat.testBit_and, Bool.and_eq_true, testBit_atMost]
  exact ⟨fun ⟨mem, _, le⟩ => ⟨mem, fun j other => Nat.le_trans le (least other).2⟩,
    fun ⟨mem, le⟩ => ⟨mem, small i mem, le _ (least mem).1⟩⟩

/-! ## The number of a member -/

/-- `number` gives each member its own number back. -/
def Numbers (number : (X → Y) → Nat) : Prop :=
  ∀ i < m.size, number (m.member i) = i

/-- The members that agree with the member `i` at some points. -/
noncomputable def twins (points : List X) (i : Nat) : Nat :=
  fold points m.everyone fun x rest =>
    fold (m.column x) rest fun set rest => choose (has set i) (Nat.land set rest) rest

/-- Equal members are twins at any points. -/
theorem testBit_twins (points : List X) {j : Nat} (lt : j < m.size)
    (same : m.member j = m.member i) : (m.twins points i).testBit j := by
  refine fold_induction (P := (Nat.testBit · j)) (by simpa) fun x _ rest mem => ?_
  refine fold_induction (P := (Nat.testBit · j)) mem fun set listed rest mem => ?_
  by_cases own : set.testBit i
  · simp [own, mem, m.testBit_iff_of_mem_column listed own, lt, same]
  · simp [own, mem]

/-- No two members agree at all these points. -/
noncomputable def separated (points : List X) : Bool :=
  all (List.range m.size) fun i => Nat.beq (m.twins points i) (only i)

/-- If no two rows are equal, `rowNumber` gives each its own number. -/
theorem numbers_rowNumber {p : Nat} {rows : List (List Nat)} (m : Masks (Learning.ofRows p rows))
    (member : m.member = rowAt p rows) (points : List (Fin p))
    (ok : m.size = rows.length ∧ m.separated points) : m.Numbers (rowNumber p rows) := by
  intro i lt
  have row {j} (lt : j < rows.length) : ofRow p rows[j] = m.member j := by simp [member, rowAt, lt]
  rw [rowNumber, List.findIdx_eq (ok.1 ▸ lt)]
  refine ⟨by simp [row], fun j earlier => decide_eq_false fun same => ?_⟩
  have twin := m.testBit_twins points (Nat.lt_trans earlier lt) (row _ ▸ funext same)
  have alone := of_all ok.2 i (List.mem_range.2 lt)
  rw [Nat.eq_of_beq_eq_true alone, testBit_only] at twin
  omega

end Masks

end Learning
