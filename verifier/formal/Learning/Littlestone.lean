import Learning.Definitions

/-!
# Definition of the Littlestone dimension
-/

namespace Learning

variable {X Y : Type}

/-- The members of `H` that give the point `x` the label `y`. -/
abbrev Giving (H : Class X Y) (x : X) (y : Y) : Class X Y :=
  fun h => H h ∧ h x = y

/-- `H` shatters a complete mistake tree of depth `d`. For depth 0, it has a member. For depth
`d + 1`, two labels of some point each leave members that shatter a tree of depth `d`. -/
def LittlestoneAtLeast (H : Class X Y) : Nat → Prop
  | 0 => ∃ h, H h
  | d + 1 => ∃ x a b, a ≠ b ∧
      LittlestoneAtLeast (Giving H x a) d ∧ LittlestoneAtLeast (Giving H x b) d

/-- `H` shatters no complete mistake tree that is deeper than `d`. -/
def LittlestoneAtMost (H : Class X Y) (d : Nat) : Prop :=
  ∀ depth, LittlestoneAtLeast H depth → depth ≤ d

end Learning
