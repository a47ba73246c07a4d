import Learning.Definitions

/-!
# Difference constraints, and regularizers that explain given choices

Variables, items and hypotheses are numbered from 0.
-/

namespace Learning

attribute [local instance] Lean.Grind.Semiring.natCast Lean.Grind.Ring.intCast

variable {X Y R : Type}

/-- A bound `numerator / denominator` on the variable `left` minus the variable `right`. -/
structure Constraint where
  left : Nat
  right : Nat
  strict : Bool
  numerator : Int
  denominator : Nat

/-- The values `x` satisfy a constraint. -/
abbrev Constraint.Holds [OrderedField R] (x : Nat → R) (c : Constraint) : Prop :=
  if c.strict then x c.left - x c.right < (c.numerator : R) / (c.denominator : R)
  else x c.left - x c.right ≤ (c.numerator : R) / (c.denominator : R)

/-- `ψ` has no ties on the first `n` items, and each choice is the least item of its menu. An entry
of `choices` is a menu, with the item that was chosen from it. -/
def ExplainsMenus [LE R] (n : Nat) (choices : List (List Nat × Nat)) (ψ : Nat → R) : Prop :=
  (∀ a < n, ∀ b < n, ψ a = ψ b → a = b) ∧ ∀ c ∈ choices, Minimises ψ (· ∈ c.1) c.2

/-- `ψ` has no ties on `H`, and on each realizable sample the output is the least member of the
version space. An entry of `choices` is a sample, with the number of the output. -/
def ExplainsHard [LE R] (H : Class X Y) (hypothesis : Nat → X → Y)
    (choices : List (Sample X Y × Nat)) (ψ : (X → Y) → R) : Prop :=
  (∀ g h, H g → H h → ψ g = ψ h → g = h) ∧
    ∀ c ∈ choices, Realizable H c.1 → Minimises ψ (VersionSpace H c.1) (hypothesis c.2)

/-- A sample, the number of the output on it, and its weight `λ = numerator / denominator`. -/
structure WeightedChoice (X Y : Type) where
  sample : Sample X Y
  output : Nat
  numerator : Nat
  denominator : Nat

/-- `ψ` is not negative, and each output has a smaller objective than every other member of `H`. -/
def ExplainsWeighted [DecidableEq Y] [OrderedField R] (H : Class X Y) (hypothesis : Nat → X → Y)
    (choices : List (WeightedChoice X Y)) (ψ : (X → Y) → R) : Prop :=
  (∀ h, H h → 0 ≤ ψ h) ∧ ∀ c ∈ choices, ∀ g, H g → g ≠ hypothesis c.output →
    let cost := objective ψ (fun _ => (c.numerator : R) / (c.denominator : R)) c.sample
    cost (hypothesis c.output) < cost g

end Learning
