import Learning.Order
import Learning.Sampling
import Paper.Statements.Grid

/-!
# Proof of the grid class's lower bound

Leave the cell `(e, f)` out of row `e`, or out of column `f`. The version space is `{r_e, c_f}` both
times, and the two tasks need opposite labels. A learner that sees only the version space
errs on one of them.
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

/-- With two different indices, each index has another. -/
theorem exists_ne {a b : Fin N} (apart : a ≠ b) (i : Fin N) : ∃ j, j ≠ i :=
  if same : a = i then ⟨b, same ▸ apart.symm⟩ else ⟨a, same⟩

/-- Without the cell `(e, f)`, the row `e` leaves just `r_e` and `c_f`. -/
theorem versionSpace_row {e f : Fin N} (h : Cell N → Bool) :
    VersionSpace (hypotheses N) (label (rowHypothesis e) (others (e, ·) f)) h
      ↔ h ∈ [rowHypothesis e, columnHypothesis f] := by
  simp only [VersionSpace, fits_label, mem_others, List.mem_cons, List.not_mem_nil, or_false]
  constructor
  · rintro ⟨⟨i, rfl | rfl⟩, fits⟩
    · refine .inl (congrArg _ (Decidable.byContradiction fun apart => ?_))
      obtain ⟨j, other⟩ := exists_ne apart f
      simpa [rowHypothesis, Ne.symm apart] using fits _ ⟨j, other, rfl⟩
    · refine .inr (congrArg _ (Decidable.byContradiction fun other => ?_))
      simpa [rowHypothesis, columnHypothesis] using fits _ ⟨i, other, rfl⟩
  · rintro (rfl | rfl)
    · exact ⟨⟨e, .inl rfl⟩, fun _ _ => rfl⟩
    · refine ⟨⟨f, .inr rfl⟩, ?_⟩
      rintro _ ⟨j, other, rfl⟩
      simp [rowHypothesis, columnHypothesis, other]

/-- Without the cell `(e, f)`, the column `f` leaves just `r_e` and `c_f`. -/
theorem versionSpace_column {e f : Fin N} (h : Cell N → Bool) :
    VersionSpace (hypotheses N) (label (columnHypothesis f) (others (·, f) e)) h
      ↔ h ∈ [rowHypothesis e, columnHypothesis f] := by
  simp only [VersionSpace, fits_label, mem_others, List.mem_cons, List.not_mem_nil, or_false]
  constructor
  · rintro ⟨⟨i, rfl | rfl⟩, fits⟩
    · refine .inl (congrArg _ (Decidable.byContradiction fun other => ?_))
      simpa [rowHypothesis, columnHypothesis] using fits _ ⟨i, other, rfl⟩
    · refine .inr (congrArg _ (Decidable.byContradiction fun apart => ?_))
      obtain ⟨j, other⟩ := exists_ne apart e
      simpa [columnHypothesis, Ne.symm apart] using fits _ ⟨j, other, rfl⟩
  · rintro (rfl | rfl)
    · refine ⟨⟨e, .inl rfl⟩, ?_⟩
      rintro _ ⟨j, other, rfl⟩
      simp [rowHypothesis, columnHypothesis, other]
    · exact ⟨⟨f, .inr rfl⟩, fun _ _ => rfl⟩

/-- A sum of natural numbers, as a sum of rational numbers. -/
theorem natCast_sum (l : List X) (f : X → Nat) :
    ((l.map f).sum : Nat) = sumOver l fun x => f x := by
  induction l with
  | nil => rfl
  | cons x l ih => rw [List.map_cons, List.sum_cons, sumOver_cons, ← ih, Rat.natCast_add]

variable [DecidableEq Y] {A : Learner X Y} {r c : Fin N → X → Y} {cell : Fin N → Fin N → X}

/-- A learner that errs at each cell, on its row or on its column, errs `N * N` times in all. -/
theorem square_le_sum
    (errs : ∀ e f, A (label (r e) (others (cell e) f)) (cell e f) ≠ r e (cell e f) ∨
      A (label (c f) (others (cell · f) e)) (cell e f) ≠ c f (cell e f)) :
    N * N ≤ ((List.finRange N).map fun i => leaveOneOut A (r i) ((List.finRange N).map (cell i))
      + leaveOneOut A (c i) ((List.finRange N).map (cell · i))).sum := by
  have cells : ((N * N : Nat) : Rat)
      = sumOver (List.finRange N) fun _ => sumOver (List.finRange N) fun _ => 1 := by
    simp [sumOver_const]
  rw [← Rat.natCast_le_natCast, cells, natCast_sum]
  simp only [Rat.natCast_add, sumOver_add, leaveOneOut_eq_sumOver]
  conv => rhs; rhs; rw [sumOver_comm]
  simp only [← sumOver_add]
  refine sumOver_le_sumOver fun e _ => sumOver_le_sumOver fun f _ => ?_
  replace errs := errs e f
  clear cells
  grind only [indicator]

/-- Such a learner errs at least `N / 2` times on one of the `2 N` tasks. -/
theorem le_two_mul {H : Class X Y} {k : Nat} (positive : 1 ≤ N) (rows : ∀ i, H (r i))
    (columns : ∀ i, H (c i)) (distinct : ∀ e f e' f', cell e f = cell e' f' → e = e' ∧ f = f')
    (errs : ∀ e f, A (label (r e) (others (cell e) f)) (cell e f) ≠ r e (cell e f) ∨
      A (label (c f) (others (cell · f) e)) (cell e f) ≠ c f (cell e f))
    (atMost : LeaveOneOutAtMost H A N true k) : N ≤ 2 * k := by
  refine Nat.le_of_mul_le_mul_left (Nat.le_trans (square_le_sum errs) ?_) positive
  rw [← Rat.natCast_le_natCast, natCast_sum, Rat.natCast_mul]
  refine Rat.le_trans (sumOver_le (c := (2 * k : Nat)) fun i _ => ?_) (by simp)
  have := atMost _ (rows i) ((List.finRange N).map (cell i)) (by simp) fun _ =>
    (List.nodup_finRange N).map _ fun _ _ other same => other (distinct _ _ _ _ same).2
  have := atMost _ (columns i) ((List.finRange N).map (cell · i)) (by simp) fun _ =>
    (List.nodup_finRange N).map _ fun _ _ other same => other (distinct _ _ _ _ same).1
  rw [Rat.natCast_le_natCast]
  omega

/-- Some learner follows `ψ` wherever that is possible, and sees only the version space. -/
theorem exists_blind_learner {R : Type} [LE R] (H : Class X Bool) (ψ : (X → Bool) → X → R) :
    ∃ A : Learner X Bool,
      (∀ S, (∀ x, ∃ h, Minimises (ψ · x) (VersionSpace H S) h) → LocalChoice H ψ S (A S)) ∧
      ∀ S T, (∀ h, VersionSpace H S h ↔ VersionSpace H T h) → A S = A T := by
  refine ⟨fun S x => Classical.epsilon (Minimises (ψ · x) (VersionSpace H S)) x,
    fun S attained x => ⟨_, Classical.epsilon_spec (attained x), rfl⟩, fun S T same => ?_⟩
  simp only [show VersionSpace H S = VersionSpace H T from funext fun h => propext (same h)]

/-- Two equal predictions cannot match two different labels. -/
theorem ne_or_ne {p q a b : Bool} (same : p = q) (differ : a ≠ b) : p ≠ a ∨ q ≠ b := by
  grind only

end Grid

open Learning Grid

/-- **The grid class's lower bound.** -/
theorem grid_lower : Statement.grid_lower := by
  intro N R _ _ ψ positive
  obtain ⟨A, follows, blind⟩ := exists_blind_learner (hypotheses N) ψ
  have errs (e f : Fin N) :
      A (label (rowHypothesis e) (others (e, ·) f)) (e, f) ≠ rowHypothesis e (e, f) ∨
        A (label (columnHypothesis f) (others (·, f) e)) (e, f) ≠ columnHypothesis f (e, f) := by
    refine ne_or_ne (congrFun (blind _ _ fun h => ?_) _) (by simp [rowHypothesis, columnHypothesis])
    rw [versionSpace_row, versionSpace_column]
  refine ⟨A, fun S realizable => follows S fun x => ?_, square_le_sum errs, fun k => ?_⟩
  · refine exists_minimises _
      ((List.finRange N).flatMap fun i => [rowHypothesis i, columnHypothesis i]) ?_ realizable
    intro h ⟨⟨i, member⟩, _⟩
    exact List.mem_flatMap.2 ⟨i, List.mem_finRange i, by simpa using member⟩
  · exact le_two_mul positive (fun i => ⟨i, .inl rfl⟩) (fun i => ⟨i, .inr rfl⟩) (by simp) errs

end Paper
