import Learning.Definitions

/-!
# Definition of the recursive teaching dimension

It is the largest, over the non-empty subclasses, of the fewest points that teach some member.
-/

namespace Learning

variable {X Y : Type}

/-- The points `E` teach `h` within `G`: it is the only member with its labels on `E`. -/
def Teaches (G : Class X Y) (E : List X) (h : X → Y) : Prop :=
  G h ∧ ∀ g, G g → (∀ x ∈ E, g x = h x) → g = h

/-- `G` is a subclass of `H`, and is not empty. -/
def NonemptySubclass (G H : Class X Y) : Prop :=
  (∃ g, G g) ∧ ∀ g, G g → H g

/-- In some non-empty subclass, it takes at least `d` points to teach any member. -/
def RTDAtLeast (H : Class X Y) (d : Nat) : Prop :=
  ∃ G, NonemptySubclass G H ∧ ∀ E h, Teaches G E h → d ≤ E.length

/-- In every non-empty subclass, at most `d` points teach some member. -/
def RTDAtMost (H : Class X Y) (d : Nat) : Prop :=
  ∀ G, NonemptySubclass G H → ∃ E h, Teaches G E h ∧ E.length ≤ d

end Learning
