import Paper.Statements.Planes

/-!
# The incidences between half of the points and half of the lines, at one order
-/

namespace Paper

open Plane

/-- In every plane of order `q`, any `k` points and any `k` lines have at least `e` incidences. -/
def IncidencesAtLeast (q k e : Nat) : Prop :=
  ∀ (P : Plane q) A B, count A = k → count B = k → e ≤ P.incidences A B

/-- `lines` lists the points of each line of a plane of order `q`. In that plane, some `k` points
and some `k` lines have just `e` incidences. -/
def IncidencesAttained (q k e : Nat) (lines : List (List Nat)) : Prop :=
  ∃ P : Plane q, (∀ x l, P.on x l ↔ x.val ∈ lines.getD l []) ∧
    ∃ A B, count A = k ∧ count B = k ∧ P.incidences A B = e

end Paper
