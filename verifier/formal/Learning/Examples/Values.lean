import Learning.Definitions

/-!
# The numerical definitions, on cases small enough to work by hand
-/

namespace Learning.Examples

/-- Repeats the label of a point that it has seen, and predicts `false` elsewhere. -/
def memorise : Learner Nat Bool :=
  fun S x => (S.lookup x).getD false

/-- An entry that is listed twice has twice the mass. -/
theorem chance_value : chance [0, 0, 1] (· = 0) = 2 / 3 := by
  decide +kernel

/-- A mean weighs the entries in the same way. -/
theorem mean_value : mean [1, 1, 4] id = 2 := by
  decide +kernel

/-- Draws are ordered, and with replacement. -/
theorem draws_value : draws [0, 1] 2 = [[0, 0], [0, 1], [1, 0], [1, 1]] :=
  rfl

/-- The error is the mass of the points of disagreement. -/
theorem error_value : error [0, 1, 2, 3] (· < 1 : Nat → Bool) (· < 3) = 1 / 2 := by
  decide +kernel

/-- A test point is missed by two draws from three points with chance `4 / 9`. -/
theorem expectedError_value : expectedError memorise (fun _ => true) [0, 1, 2] 2 = 4 / 9 := by
  decide +kernel

/-- Two different draws leave an error of just `1 / 3`, which is not above `1 / 3`. So only a
repeated draw fails. -/
theorem failureChance_value :
    failureChance memorise (fun _ => true) [0, 1, 2] 2 (1 / 3) = 1 / 3 := by
  decide +kernel

/-- Leaving out one copy of a point leaves the other in the sample. -/
theorem leaveOneOut_value : leaveOneOut memorise (fun _ => true) [0, 0, 1, 2] = 2 := by
  decide +kernel

/-- One mistake in two examples, plus 3 times 5. -/
theorem objective_value :
    objective (fun _ => (5 : Rat)) (fun _ => 3) [(0, true), (1, false)] (fun _ => true)
      = 31 / 2 := by
  decide +kernel

/-- The empty sample has no empirical risk. -/
theorem empiricalRisk_nil : empiricalRisk (fun _ : Nat => true) [] = (0 : Rat) := by
  decide +kernel

end Learning.Examples
