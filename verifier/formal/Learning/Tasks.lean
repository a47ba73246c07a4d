import Learning.Tables

/-!
# Tasks, regularizers and learners that are given as lists

Rows are numbered from 0, in the order of the table.
-/

namespace Learning

variable {X Y : Type}

/-- The hypothesis in the row with the number `i`. -/
def rowAt (p : Nat) (rows : List (List Nat)) (i : Nat) : Fin p → Nat :=
  ofRow p (rows.getD i [])

/-- The number of the first row that is the hypothesis `h`. -/
def rowNumber (p : Nat) (rows : List (List Nat)) (h : Fin p → Nat) : Nat :=
  rows.findIdx fun row => ∀ x, ofRow p row x = h x

/-- The regularizer that gives the row `i` the value `least + values[i] / scale`. -/
def ofValues (p : Nat) (rows : List (List Nat)) (least : Rat) (scale : Nat) (values : List Nat)
    (h : Fin p → Nat) : Rat :=
  least + (values.getD (rowNumber p rows h) 0 : Nat) / (scale : Rat)

/-- `A` makes at most `k` leave-one-out mistakes on each of the `tasks`. A task is the number of its
target, with its points. -/
def LeaveOneOutOn [DecidableEq Y] (target : Nat → X → Y) (A : Learner X Y)
    (tasks : List (Nat × List X)) (k : Nat) : Prop :=
  ∀ task ∈ tasks, leaveOneOut A (target task.1) task.2 ≤ k

/-- The learner that looks its answers up. Each entry has a sample, which stands for all its
orderings, and the label that is then predicted at some points. Elsewhere the label is 0. -/
def ofPredictions [DecidableEq X] (entries : List (Sample X Nat × List (X × Nat))) :
    Learner X Nat :=
  fun S x => ((entries.find? fun entry => entry.1.Perm S).bind (·.2.lookup x)).getD 0

end Learning
