import Learning.Definitions

/-!
# Definitions: countable, closed, and of pointwise finite range
-/

namespace Learning

variable {X Y : Type}

/-- The members of `H` can be numbered, with no number used twice. -/
def Countable (H : Class X Y) : Prop :=
  ∃ number : (X → Y) → Nat, ∀ g h, H g → H h → number g = number h → g = h

/-- `H` is closed in the product of discrete topologies: it has each function that agrees with some
member on every finite set of points. -/
def Closed (H : Class X Y) : Prop :=
  ∀ f : X → Y, (∀ xs : List X, ∃ h, H h ∧ ∀ x ∈ xs, h x = f x) → H f

/-- At each point, the members of `H` give only finitely many labels. -/
def PointwiseFiniteRange (H : Class X Y) : Prop :=
  ∀ x, ∃ labels : List Y, ∀ h, H h → h x ∈ labels

end Learning
