import Learning.Order
import Learning.Sampling
import Paper.Statements.Grid

/-!
# Proof of the grid class's lower bound

Leave the cell `(e, f)` out of row `e`, or out of column `f`. The version space is `{r_e, c_f}` both
times, and the two tasks need opposite labels. Whichever of the two `ψ` prefers at that cell, the
learner errs on the other's task.
-/

namespace Paper.Grid
open Learning

variable {N : Nat} {X Y : Type}

/-- The points `point j`, for all `j` but `i`. -/
def others (point : Fin N → X) (i : Fin N) : List X :=
  ((List.finRange N).map point).eraseIdx i

/-- The members of `others`. -/
theorem mem_others {point : Fin N → X} {i : Fin N} {x : X} :
    x ∈ others point i ↔ ∃ j, j ≠ i ∧ point j = x := by
  rw [others, List.mem_eraseIdx_iff_getElem]
  constructor
  · rintro ⟨j, small, other, rfl⟩
    exact ⟨⟨j, by simpa using small⟩, Fin.ne_of_val_ne other, by simp⟩
  · rintro ⟨j, other, rfl⟩
    exact ⟨j, by simp, Fin.val_ne_of_ne other, by simp⟩

/-- Leave-one-out mistakes on an indexed family of points, as a sum over the index. -/
theorem leaveOneOut_eq_sumOver [DecidableEq Y] (A : Learner X Y) (h : X → Y) (point : Fin N → X) :
    (leaveOneOut A h ((List.finRange N).map point) : Rat) = sumOver (List.finRange N) fun i =>
      indicator (A (label h (others point i)) (point i) ≠ h (point i)) := by
  have indexed : ((List.finRange N).map point).zipIdx
      = (List.finRange N).map fun i => (point i, i.val) :=
    List.ext_getElem (by simp) (by simp)
  rw [sumOver_indicator, leaveOneOut, indexed, List.countP_map]
  rfl

/-- Without the cell `(e, f)`, the row `e` leaves just `r_e` and `c_f`. -/
theorem versionSpace_row {e f : Fin N} (spare : ∃ j, j ≠ f) (h : Cell N → Bool) :
    VersionSpace (hypotheses N) (label (rowHypothesis e) (others (e, ·) f)) h
      ↔ h ∈ [rowHypothesis e, columnHypothesis f] := by
  simp only [VersionSpace, fits_label, mem_others, List.mem_cons, List.not_mem_nil, or_false]
  constructor
  · rintro ⟨⟨i, rfl | rfl⟩, fits⟩
    · obtain ⟨j, other⟩ := spare
      obtain rfl : e = i := by simpa [rowHypothesis] using fits _ ⟨j, other, rfl⟩
      exact .inl rfl
    · refine .inr (congrArg _ (Decidable.byContradiction fun other => ?_))
      simpa [rowHypothesis, columnHypothesis] using fits _ ⟨i, other, rfl⟩
  · rintro (rfl | rfl)
    · exact ⟨⟨e, .inl rfl⟩, fun _ _ => rfl⟩
    · refine ⟨⟨f, .inr rfl⟩, ?_⟩
      rintro _ ⟨j, other, rfl⟩
      simp [rowHypothesis, columnHypothesis, other]

/-- Without the cell `(e, f)`, the column `f` leaves just `r_e` and `c_f`. -/
theorem versionSpace_column {e f : Fin N} (spare : ∃ j, j ≠ e) (h : Cell N → Bool) :
    VersionSpace (hypotheses N) (label (columnHypothesis f) (others (·, f) e)) h
      ↔ h ∈ [rowHypothesis e, columnHypothesis f] := by
  simp only [VersionSpace, fits_label, mem_others, List.mem_cons, List.not_mem_nil, or_false]
  constructor
  · rintro ⟨⟨i, rfl | rfl⟩, fits⟩
    · refine .inl (congrArg _ (Decidable.byContradiction fun other => ?_))
      simpa [rowHypothesis, columnHypothesis] using fits _ ⟨i, other, rfl⟩
    · obtain ⟨j, other⟩ := spare
      obtain rfl : f = i := by simpa [columnHypothesis] using fits _ ⟨j, other, rfl⟩
      exact .inr rfl
  · rintro (rfl | rfl)
    · refine ⟨⟨e, .inl rfl⟩, ?_⟩
      rintro _ ⟨j, other, rfl⟩
      simp [rowHypothesis, columnHypothesis, other]
    · exact ⟨⟨f, .inr rfl⟩, fun _ _ => rfl⟩

/-- With two indices or more, each has another. -/
theorem exists_ne (large : 2 ≤ N) (i : Fin N) : ∃ j, j ≠ i :=
  if first : i.val = 0 then ⟨⟨1, large⟩, Fin.ne_of_val_ne (by simp [first])⟩
  else ⟨⟨0, by omega⟩, Fin.ne_of_val_ne (Ne.symm first)⟩

variable {R : Type} [LE R] [Std.IsLinearOrder R] {ψ : (Cell N → Bool) → Cell N → R}
  {A : Learner (Cell N) Bool}

/-- A learner that breaks the ties of `ψ` against the sample errs at each cell on one of its two
tasks. -/
theorem errs_on_row_or_column (large : 2 ≤ N)
    (contrary : ∀ e S x h, Minimises (ψ · x) (VersionSpace (hypotheses N) (e :: S)) h →
      h x ≠ e.2 → A (e :: S) x ≠ e.2) (e f : Fin N) :
    A (label (rowHypothesis e) (others (e, ·) f)) (e, f) ≠ rowHypothesis e (e, f) ∨
      A (label (columnHypothesis f) (others (·, f) e)) (e, f) ≠ columnHypothesis f (e, f) := by
  have errs (target rival : Cell N → Bool) (point : Fin N → Cell N) (i : Fin N)
      (constant : ∀ j, target (point j) = target (e, f)) (differs : rival (e, f) ≠ target (e, f))
      (least : Minimises (ψ · (e, f))
        (VersionSpace (hypotheses N) (label target (others point i))) rival) :
      A (label target (others point i)) (e, f) ≠ target (e, f) := by
    obtain ⟨j, other⟩ := exists_ne large i
    obtain ⟨x, xs, split⟩ :=
      List.exists_cons_of_ne_nil (List.ne_nil_of_mem (mem_others (point := point) |>.2 ⟨j, other, rfl⟩))
    obtain ⟨k, _, rfl⟩ := mem_others.1 (split ▸ List.mem_cons_self)
    rw [split] at least ⊢
    rw [← constant k] at differs ⊢
    exact contrary _ _ _ rival least differs
  obtain prefers | prefers := Std.le_total
    (a := ψ (columnHypothesis f) (e, f)) (b := ψ (rowHypothesis e) (e, f))
  · refine .inl (errs _ (columnHypothesis f) _ _ (fun _ => rfl)
      (by simp [rowHypothesis, columnHypothesis]) ?_)
    simp only [Minimises, versionSpace_row (exists_ne large f)]
    simp [prefers]
  · refine .inr (errs _ (rowHypothesis e) _ _ (fun _ => rfl)
      (by simp [rowHypothesis, columnHypothesis]) ?_)
    simp only [Minimises, versionSpace_column (exists_ne large e)]
    simp [prefers]

/-- The total of the mistakes, as a sum of rational numbers. -/
theorem totalMistakes_eq (A : Learner (Cell N) Bool) :
    (totalMistakes A : Rat) = sumOver (List.finRange N) fun i =>
      (leaveOneOut A (rowHypothesis i) (row i) : Rat)
        + leaveOneOut A (columnHypothesis i) (column i) := by
  unfold totalMistakes
  induction List.finRange N with
  | nil => rfl
  | cons i l ih => rw [List.map_cons, List.sum_cons, sumOver_cons, ← ih]; simp

end Grid

open Learning Grid

/-- **The grid class's lower bound.** -/
theorem grid_lower : Statement.grid_lower := by
  intro N R _ _ ψ large
  obtain ⟨A, follows, contrary⟩ := exists_contrary_learner (hypotheses N) ψ
  have total : N * N ≤ totalMistakes A := by
    have cells : ((N * N : Nat) : Rat)
        = sumOver (List.finRange N) fun _ => sumOver (List.finRange N) fun _ => 1 := by
      simp [sumOver_const]
    rw [← Rat.natCast_le_natCast, cells, totalMistakes_eq, sumOver_add]
    simp only [row, column, leaveOneOut_eq_sumOver]
    conv => rhs; rhs; rw [sumOver_comm]
    simp only [← sumOver_add]
    refine sumOver_le_sumOver fun e _ => sumOver_le_sumOver fun f _ => ?_
    have errs := errs_on_row_or_column large contrary e f
    clear follows contrary cells
    grind only [indicator]
  refine ⟨A, fun S realizable => follows S fun x => ?_, total, fun k atMost => ?_⟩
  · refine exists_minimises _
      ((List.finRange N).flatMap fun i => [rowHypothesis i, columnHypothesis i]) ?_ realizable
    intro h ⟨⟨i, member⟩, _⟩
    exact List.mem_flatMap.2 ⟨i, List.mem_finRange i, by simpa using member⟩
  · have few : (totalMistakes A : Rat) ≤ (List.finRange N).length * ((2 * k : Nat) : Rat) := by
      rw [totalMistakes_eq]
      refine sumOver_le fun i _ => ?_
      have := atMost _ ⟨i, .inl rfl⟩ (row i) (by simp [row])
        fun _ => (List.nodup_finRange N).map _ (by simp)
      have := atMost _ ⟨i, .inr rfl⟩ (column i) (by simp [column])
        fun _ => (List.nodup_finRange N).map _ (by simp)
      rw [← Rat.natCast_add, Rat.natCast_le_natCast]
      omega
    rw [← Rat.natCast_mul, Rat.natCast_le_natCast, List.length_finRange] at few
    exact Nat.le_of_mul_le_mul_left (Nat.le_trans total few) (by omega)

end Paper
