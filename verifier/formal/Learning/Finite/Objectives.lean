import Learning.Definitions

/-!
# Weighted objectives without fractions
-/

namespace Learning

open Lean.Grind

attribute [local instance] Semiring.natCast

variable {X Y R : Type} [DecidableEq Y] [OrderedField R]

/-- A positive number is positive in every ordered field. -/
theorem natCast_pos {n : Nat} (positive : 0 < n) : (0 : R) < (n : R) :=
  OrderedRing.pos_natCast_of_pos n positive

/-- Division by a positive number can be undone. -/
theorem div_mul_natCast (a : R) {n : Nat} (positive : 0 < n) : a / (n : R) * (n : R) = a := by
  rw [Field.div_eq_mul_inv, Semiring.mul_assoc,
    Field.inv_mul_cancel (Std.ne_of_lt (natCast_pos positive)).symm, Semiring.mul_one]

/-- A quotient of natural numbers is not negative. -/
theorem natCast_div_nonneg (a b : Nat) : 0 ≤ (a : Rat) / (b : Rat) :=
  Rat.mul_nonneg Rat.natCast_nonneg (Field.IsOrdered.inv_nonneg_iff.2 Rat.natCast_nonneg)

/-- What the mistakes on a sample are divided by. On the empty sample there are none. -/
def divisor (S : Sample X Y) : Nat :=
  max S.length 1

omit [DecidableEq Y] in
/-- The divisor of a sample is never 0. -/
theorem divisor_pos (S : Sample X Y) : 0 < divisor S :=
  Nat.le_max_right ..

/-- The objective with the weight `top / bottom`, times its denominators. -/
theorem objective_mul (ψ : (X → Y) → R) {weight : Sample X Y → R} {S : Sample X Y}
    {top bottom : Nat} (positive : 0 < bottom) (fraction : weight S = (top : R) / (bottom : R))
    (h : X → Y) :
    objective ψ weight S h * ((divisor S : R) * (bottom : R)) =
      (mistakes h S : R) * (bottom : R) + (divisor S : R) * (top : R) * ψ h := by
  have risk : empiricalRisk h S * (divisor S : R) = (mistakes h S : R) := by
    cases S with
    | nil => simp [empiricalRisk, mistakes, Semiring.natCast_zero, Field.div_eq_mul_inv,
        Semiring.zero_mul]
    | cons e S =>
      rw [divisor, Nat.max_eq_left (by simp)]
      exact div_mul_natCast _ (by simp)
  have penalty : weight S * (bottom : R) = (top : R) := fraction ▸ div_mul_natCast _ positive
  rw [objective, ← risk, ← penalty]
  clear risk penalty fraction
  grind only

end Learning
