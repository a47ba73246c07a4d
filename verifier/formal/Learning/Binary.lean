import Learning.Definitions

/-!
# A class with two labels at each point, as a binary class
-/

namespace Learning

variable {X Y : Type}

/-- At each point `x`, the members of `H` use the label `one x` and at most one other. -/
def TwoLabels (H : Class X Y) (one : X → Y) : Prop :=
  ∀ g h x, H g → H h → g x ≠ one x → h x ≠ one x → g x = h x

/-- `H` with the label `one x` at each point `x` read as `true`, and any other as `false`. -/
def binary [DecidableEq Y] (H : Class X Y) (one : X → Y) : Class X Bool :=
  fun b => ∃ h, H h ∧ b = fun x => decide (h x = one x)

end Learning
