import Learning.Definitions

/-!
# Definitions of the dimensions

Each dimension is the largest size of a set of points that a class shatters in some sense. A set of
points is a list without repeats.
-/

namespace Learning

variable {X Y : Type}

/-- A binary class shatters `E`: it shows every pattern of labels there. -/
def VCShatters (H : Class X Bool) (E : List X) : Prop :=
  ∀ pattern : X → Bool, ∃ h, H h ∧ ∀ x ∈ E, h x = pattern x

/-- `H` shows on `E` every mixture of two functions that differ all over `E`. -/
def NatarajanShatters (H : Class X Y) (E : List X) : Prop :=
  ∃ f g : X → Y, (∀ x ∈ E, f x ≠ g x) ∧
    ∀ pattern : X → Bool, ∃ h, H h ∧ ∀ x ∈ E, h x = if pattern x then f x else g x

/-- For some function `f`, every subset of `E` is where a member of `H` agrees with `f`. -/
def GraphShatters (H : Class X Y) (E : List X) : Prop :=
  ∃ f : X → Y, ∀ pattern : X → Bool, ∃ h, H h ∧ ∀ x ∈ E, (h x = f x ↔ pattern x)

/-- `C` is a pseudocube on `E`: it is finite and not empty, and each member has, for each point of
`E`, a neighbour that differs from it there and nowhere else in `E`. -/
def Pseudocube (C : List (X → Y)) (E : List X) : Prop :=
  C ≠ [] ∧ ∀ f ∈ C, ∀ x ∈ E, ∃ g ∈ C, g x ≠ f x ∧ ∀ y ∈ E, y ≠ x → g y = f y

/-- `H` contains a pseudocube on `E`. -/
def DSShatters (H : Class X Y) (E : List X) : Prop :=
  ∃ C, (∀ h ∈ C, H h) ∧ Pseudocube C E

/-- The sets on which a member of `G` differs from `h`, as a binary class. -/
def Disagreements [DecidableEq Y] (G : Class X Y) (h : X → Y) : Class X Bool :=
  fun set => ∃ g, G g ∧ set = fun x => decide (g x ≠ h x)

/-- Some set of `d` points is shattered. -/
def DimensionAtLeast (Shatters : List X → Prop) (d : Nat) : Prop :=
  ∃ E, E.Nodup ∧ E.length = d ∧ Shatters E

/-- No set of more than `d` points is shattered. -/
def DimensionAtMost (Shatters : List X → Prop) (d : Nat) : Prop :=
  ∀ E, E.Nodup → Shatters E → E.length ≤ d

end Learning
