import Learning.Dimensions

/-!
# The grid class: hard local regularizers in leave-one-out

This class is not in the paper. It is binary, and yet every hard local regularizer makes many
leave-one-out mistakes on it.
-/

namespace Paper
open Learning

namespace Grid

variable {N : Nat}

/-- A point is a cell of the `N × N` grid: its row, and its column. -/
abbrev Cell (N : Nat) := Fin N × Fin N

/-- `r_e` is 0 on the row `e`, and 1 elsewhere. -/
def rowHypothesis (e : Fin N) : Cell N → Bool :=
  fun x => x.1 ≠ e

/-- `c_f` is 1 on the column `f`, and 0 elsewhere. -/
def columnHypothesis (f : Fin N) : Cell N → Bool :=
  fun x => x.2 = f

/-- The grid class. -/
def hypotheses (N : Nat) : Class (Cell N) Bool :=
  fun h => ∃ i, h = rowHypothesis i ∨ h = columnHypothesis i

/-- The cells of the row `e`. -/
def row (e : Fin N) : List (Cell N) :=
  (List.finRange N).map (e, ·)

/-- The cells of the column `f`. -/
def column (f : Fin N) : List (Cell N) :=
  (List.finRange N).map (·, f)

/-- The leave-one-out mistakes of `A` on the `2 N` tasks "`r_e` on row `e`" and "`c_f` on column
`f`", in all. -/
def totalMistakes (A : Learner (Cell N) Bool) : Nat :=
  ((List.finRange N).map fun i =>
    leaveOneOut A (rowHypothesis i) (row i) + leaveOneOut A (columnHypothesis i) (column i)).sum

/-! ## All the grids in one class -/

/-- A point of the union is a cell of a grid of side at least 4. -/
abbrev Point := (side : {N : Nat // 4 ≤ N}) × Cell side

/-- A hypothesis of one grid, with its labels flipped on a checkerboard, and 0 on all other grids.
`^^` is exclusive or. -/
def lift (side : {N : Nat // 4 ≤ N}) (h : Cell side → Bool) (x : Point) : Bool :=
  if own : x.1 = side then h (own ▸ x.2) ^^ ((x.2.1.val + x.2.2.val) % 2 = 1) else false

/-- The union of all the grids. -/
def union : Class Point Bool :=
  fun h => ∃ side g, hypotheses side.val g ∧ h = lift side g

end Grid

open Grid

/-- **The grid class's lower bound.** For `N ≥ 1`, every hard local regularizer induces a learner
that errs once for each cell on the `2 N` tasks. So it errs at least `N / 2` times on some task of
`N` distinct points.

The tasks do not depend on `ψ`. That the bound also holds for a random `ψ`, by taking the mean of
the total, is a written step. -/
def Statement.grid_lower : Prop :=
  ∀ (N : Nat) (R : Type) [LE R] [Std.IsLinearOrder R] (ψ : (Cell N → Bool) → Cell N → R), 1 ≤ N →
    ∃ A, Local (hypotheses N) ψ A ∧ N * N ≤ totalMistakes A ∧
      ∀ k, LeaveOneOutAtMost (hypotheses N) A N (distinct := true) k → N ≤ 2 * k

/-- **The grid class has VC dimension at most 3,** whatever its side. -/
def Statement.grid_dimension : Prop :=
  ∀ N, DimensionAtMost (VCShatters (hypotheses N)) 3

/-- **One binary class separates PAC from leave-one-out,** for hard local regularizers. The union of
the grids has a finite VC dimension. Every consistent learner PAC learns it, and so does some hard
local regularizer. Yet each one that induces any learner induces one that errs on half of some `N`
distinct points in leave-one-out, for every `N ≥ 4`.

"PAC learns" speaks of the distributions with finite support and rational masses. -/
def Statement.grid_separation : Prop :=
  DimensionAtMost (VCShatters union) 4 ∧
  (∀ A, Consistent union A → Learns union A) ∧
  (∃ ψ : (Point → Bool) → Point → Nat, RuleLearns union (Local union ψ)) ∧
  ∀ (R : Type) [LE R] [Std.IsLinearOrder R] (ψ : (Point → Bool) → Point → R),
    (∃ A, Local union ψ A) → ∃ A, Local union ψ A ∧
      ∀ N k, 4 ≤ N → LeaveOneOutAtMost union A N (distinct := true) k → N ≤ 2 * k

end Paper
