import Learning.Definitions

/-!
# A class that is given as a table

The points are `0, …, p - 1`, and the labels are natural numbers.
-/

namespace Learning

/-- The hypothesis that gives the point `x` the entry at place `x` of `row`. -/
def ofRow (p : Nat) (row : List Nat) : Fin p → Nat :=
  fun x => row.getD x 0

/-- The class on `p` points that has a member for each row. -/
def ofRows (p : Nat) (rows : List (List Nat)) : Class (Fin p) Nat :=
  fun h => ∃ row ∈ rows, h = ofRow p row

end Learning
