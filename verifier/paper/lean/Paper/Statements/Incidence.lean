import Learning.Regularity
import Paper.Statements.Planes

/-!
# Section 4.1: a properly learnable class that no weighted objective learns

Definition 4.1 takes planes of the orders `2^12, 2^13, …`, and does not say which. The statements
here hold for any planes of unbounded orders, and so for each choice that the paper allows.
-/

namespace Paper

open Learning

namespace Incidence

/-- The planes of an incidence class. Component `n` has three, all of the order `order n`. The plane
`r` leads from layer `r` to layer `r + 1`. The paper takes three copies of one plane. -/
structure Planes where
  order : Nat → Nat
  plane : (n : Nat) → (r : Fin 3) → Plane (order n)

/-- The orders are unbounded. -/
def Planes.Unbounded (P : Planes) : Prop :=
  ∀ q, ∃ n, q ≤ P.order n

/-- A vertex. It is a point of the plane that leaves its layer, and a line of the one that
enters. -/
structure Vertex (P : Planes) where
  component : Nat
  layer : Fin 3
  index : Fin (Plane.size (P.order component))
  deriving DecidableEq

variable {P : Planes}

/-- `Γ⁺(v)`: the lines through `v`, in the next layer. -/
def Vertex.out (v : Vertex P) : List (Vertex P) :=
  ((List.finRange _).filter ((P.plane v.component v.layer).on v.index)).map
    fun l => ⟨v.component, v.layer + 1, l⟩

/-- `S(v)`: the vertex `v`, followed by `Γ⁺(v)`. -/
def Vertex.support (v : Vertex P) : List (Vertex P) :=
  v :: v.out

/-- A point `(v, z)` of the block `Z_v`: a bit for each member of `Γ⁺(v)`. -/
structure Point (P : Planes) where
  owner : Vertex P
  bit : {u // u ∈ owner.out} → Bool

/-- The labels `⋆` and `$`, and the private label `τ_u` of each vertex. -/
inductive Label (P : Planes) where
  | star
  | dollar
  | name (u : Vertex P)
  deriving DecidableEq

/-- The hypothesis `g_u` of (5), which gives `$` outside its component. -/
def hypothesis (u : Vertex P) (x : Point P) : Label P :=
  if u.component ≠ x.owner.component then .dollar
  else if u = x.owner then .star
  else if ∃ out : u ∈ x.owner.out, x.bit ⟨u, out⟩ = false then .star
  else .name u

/-- The incidence class: `h_$`, and every `g_u`. -/
def incidenceClass (P : Planes) : Class (Point P) (Label P) :=
  fun h => h = (fun _ => .dollar) ∨ ∃ u, h = hypothesis u

/-- The vertex that a private label names. -/
def Label.vertex? : Label P → Option (Vertex P)
  | .name u => some u
  | _ => none

/-- The first vertex that is in the support of all these vertices. If they are all `v`, it is
`v`. -/
def common : List (Vertex P) → Option (Vertex P)
  | [] => none
  | v :: others => v.support.find? fun u => ∀ w ∈ others, u ∈ w.support

/-- The paper's proper learner. A private label gives the target. Without one, it reads the blocks
in which it has seen `⋆`. It outputs the owner of a single block, the vertex common to the supports
of several, and `h_$` if there are none. -/
def learner : Learner (Point P) (Label P) := fun S =>
  match S.findSome? (·.2.vertex?) <|> common ((S.filter (·.2 = .star)).map (·.1.owner)) with
  | some u => hypothesis u
  | none => fun _ => .dollar

end Incidence

open Incidence

/-- **Theorem 4.2.** The incidence class is countable, closed, and has pointwise finite range. It is
properly PAC learnable, but no weighted objective learns it. `ψ` and the weight `λ ≥ 0` take values
in any ordered field, and `ψ` may be negative. The first clause says that there is such a class.
As in the paper, an objective with no minimiser on some sample does not learn. The bound (8) below
does without that convention.

Narrower: "properly learnable" is for distributions with finite support and rational masses. The
domain is countable, so a written limit gives all the others. The planes that are shown to exist
have prime orders. That there are planes of the paper's orders, which are powers of 2, is not
proved. -/
def Statement.theorem_4_2 : Prop :=
  (∃ P : Planes, P.Unbounded) ∧
  ∀ P : Planes, P.Unbounded →
    Countable (incidenceClass P) ∧ Closed (incidenceClass P) ∧
    PointwiseFiniteRange (incidenceClass P) ∧ ProperlyLearnable (incidenceClass P) ∧
    ∀ (R : Type) [OrderedField R] (ψ : (Point P → Label P) → R) weight, (∀ S, 0 ≤ weight S) →
      ¬RuleLearns (incidenceClass P) (Weighted (incidenceClass P) ψ weight)

/-- **Theorem 4.2, the rate of its learner.** The paper's learner is proper, and has an error above
`ε` with chance at most `2 (1 - ε/2)^m`. That is below the paper's `3 exp(-mε/2)`.

Narrower: distributions have finite support and rational masses, and `ε` is rational. -/
def Statement.theorem_4_2_upper : Prop :=
  ∀ P : Planes, Proper (incidenceClass P) learner ∧
    ∀ h, incidenceClass P h → ∀ D : List (Point P), D ≠ [] → ∀ ε : Rat, 0 < ε → ε < 1 → ∀ m,
      failureChance learner h D m ε ≤ 2 * (1 - ε / 2) ^ m

/-- **Theorem 4.2, the bound (8).** For every objective, one way of breaking ties fails as follows.
At each sample size `m ≥ 1`, some target `g_v` of each component and some distribution give it an
error of at least `1/2` with chance at least `1 - (1 - 2^-m)^d`. Here `d = q + 1`, where the paper
has `d/8`.

The learner is proper, and minimises the objective on every sample that has a minimiser. So
Theorem 4.2 also holds if minimisers are asked for only on the non-empty realizable samples. -/
def Statement.theorem_4_2_lower : Prop :=
  ∀ (P : Planes) (R : Type) [OrderedField R] (ψ : (Point P → Label P) → R) weight,
    (∀ S, 0 ≤ weight S) →
    ∃ A, Proper (incidenceClass P) A ∧
      (∀ S h, Minimises (objective ψ weight S) (incidenceClass P) h →
        Minimises (objective ψ weight S) (incidenceClass P) (A S)) ∧
      ∀ n m, 1 ≤ m → ∃ (v : Vertex P) (D : List (Point P)), v.component = n ∧ D ≠ [] ∧
        1 - (1 - (1 / 2) ^ m) ^ (P.order n + 1) ≤ chance (draws D m) fun xs =>
          1 / 2 ≤ error D (A (label (hypothesis v) xs)) (hypothesis v)

/-- **(4).** The supports of two distinct vertices share at most one vertex. -/
def Statement.equation_4 : Prop :=
  ∀ (P : Planes) (v w a b : Vertex P), v ≠ w →
    a ∈ v.support → a ∈ w.support → b ∈ v.support → b ∈ w.support → a = b

/-- **(7).** Under every `ψ`, each component has a vertex with `d = q + 1` out-neighbours, all at or
below it. The paper has `d/8` of them. -/
def Statement.equation_7 : Prop :=
  ∀ (P : Planes) (R : Type) [OrderedField R] (ψ : Vertex P → R) (n : Nat),
    ∃ v : Vertex P, v.component = n ∧ v.out.Nodup ∧ v.out.length = P.order n + 1 ∧
      ∀ w ∈ v.out, ψ w ≤ ψ v

end Paper
