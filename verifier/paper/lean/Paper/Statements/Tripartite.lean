import Learning.Definitions

/-!
# Theorem 4.6: a learnable class that no hard local regularizer learns

The construction is Definition 4.5. The paper lets the distinguished endpoint of each edge be any,
and so does each statement here.
-/

namespace Paper
open Learning

namespace Tripartite

/-! ## The complete tripartite graph with parts of size `N` -/

/-- A vertex: its part, and its place in that part. -/
abbrev Vertex (N : Nat) := Fin 3 × Fin N

/-- The edge `(r, i, j)` joins the vertices `(r, i)` and `(r + 1, j)`. -/
abbrev Edge (N : Nat) := Fin 3 × Fin N × Fin N

/-- All `3 * N ^ 2` edges. -/
def edges (N : Nat) : List (Edge N) :=
  (List.finRange 3).flatMap fun r =>
    (List.finRange N).flatMap fun i =>
      (List.finRange N).map fun j => (r, i, j)

/-- The endpoint of an edge that a bit selects. -/
def endpoint {N : Nat} : Edge N → Bool → Vertex N
  | (r, i, _), false => (r, i)
  | (r, _, j), true => (r + 1, j)

/-- An orientation has a bit for each edge. -/
abbrev Orientation (N : Nat) := Edge N → Bool

/-- The head of the edge `e` in the orientation `z`. -/
def head {N : Nat} (z : Orientation N) (e : Edge N) : Vertex N :=
  endpoint e (z e)

/-! ## The class -/

/-- There is one graph `G_m` for each `m ≥ 2`. -/
abbrev Scale := {m : Nat // 2 ≤ m}

/-- `N_m`, the size of each part of `G_m`. -/
def side (m : Scale) : Nat :=
  2 ^ (m.val - 1)

/-- A point is an orientation of one of the graphs. -/
abbrev Point := (m : Scale) × Orientation (side m)

/-- A label is a vertex of one of the graphs. -/
abbrev Label := (m : Scale) × Vertex (side m)

/-- A choice of the distinguished endpoint `ℓ(e)` of every edge: the head in a fixed orientation. -/
abbrev Endpoints := (m : Scale) → Orientation (side m)

/-- `h_e` gives the head of `e` on an orientation of its own graph, and `ℓ(e)` elsewhere.
`own ▸ x.2` is the orientation `x.2`, read as one of `G_m`. -/
def hypothesis (ℓ : Endpoints) (m : Scale) (e : Edge (side m)) (x : Point) : Label :=
  if own : x.1 = m then ⟨m, head (own ▸ x.2) e⟩ else ⟨m, head (ℓ m) e⟩

/-- The tripartite orientation class. -/
def hypotheses (ℓ : Endpoints) : Class Point Label :=
  fun h => ∃ m e, h = hypothesis ℓ m e

/-- The paper's learner. If the sample shows both endpoints of an edge, it outputs that edge's
hypothesis. Otherwise it predicts the first label everywhere. -/
def learner (ℓ : Endpoints) : Learner Point Label
  | [] => fun _ => ⟨⟨2, by decide⟩, 0, 0, by decide⟩
  | S@((_, a) :: _) =>
    let seen (v : Vertex (side a.1)) : Bool := S.any fun (_, y) => y = ⟨a.1, v⟩
    match (edges (side a.1)).find? fun e => seen (endpoint e false) && seen (endpoint e true) with
    | some e => hypothesis ℓ a.1 e
    | none => fun _ => a

end Tripartite

open Tripartite

/-- **Theorem 4.6.** The tripartite orientation class is PAC learnable, but no hard local
regularizer learns it. `ψ` takes values in any linear order, such as the reals. (3) is read on
the realizable samples, since no other has a version space. A `ψ` that induces no learner does not
learn; the bound below does without that convention.

Narrower than the paper: "learnable" speaks of the distributions with finite support and rational
masses. The domain is countable, so a written limit gives all the others. -/
def Statement.theorem_4_6 : Prop :=
  ∀ ℓ : Endpoints,
    Learnable (hypotheses ℓ) ∧
    ∀ (R : Type) [LE R] [Std.IsLinearOrder R] (ψ : (Point → Label) → Point → R),
      ¬ RuleLearns (hypotheses ℓ) (Local (hypotheses ℓ) ψ)

/-- **Theorem 4.6, the rate of its learner,** which the paper does not give. On `m ≥ 1` examples the
error is above `ε` with chance at most `2 (1 - ε) ^ m`.

Narrower than the paper: distributions have finite support and rational masses. -/
def Statement.theorem_4_6_upper : Prop :=
  ∀ (ℓ : Endpoints) (h : Point → Label), hypotheses ℓ h →
    ∀ (D : List Point) (m : Nat) (ε : Rat), D ≠ [] → 1 ≤ m → 0 ≤ ε → ε ≤ 1 →
      failureChance (learner ℓ) h D m ε ≤ 2 * (1 - ε) ^ m

/-- **Theorem 4.6, the bound that ends its proof.** For every `ψ`, one way of breaking ties has an
expected error of at least `1 / 100` at every sample size `m ≥ 2`, on some target and distribution.

The learner follows `ψ` on every realizable sample but the empty one, where `ψ` may have no least
value. So the theorem does not hold merely because some `ψ` induces no learner. -/
def Statement.theorem_4_6_lower : Prop :=
  ∀ (ℓ : Endpoints) (R : Type) [LE R] [Std.IsLinearOrder R] (ψ : (Point → Label) → Point → R),
    ∃ A : Learner Point Label,
      (∀ S, S ≠ [] → Realizable (hypotheses ℓ) S → LocalChoice (hypotheses ℓ) ψ S (A S)) ∧
      ∀ m, 2 ≤ m → ∃ h D, hypotheses ℓ h ∧ D ≠ [] ∧ 1 / 100 ≤ expectedError A h D m

/-- **Finding 10.** No soft local regularizer learns the tripartite class either. The paper claims
nothing about this rule. Its introduction recalls the same objective with a `ψ` that is learned from
the unlabelled sample. Here `ψ` is fixed in advance, with values in the reals or any other
Archimedean field. A `ψ` with no minimiser on some realizable sample, even the empty one, does not
learn. -/
def Statement.finding_10 : Prop :=
  ∀ (ℓ : Endpoints) (R : Type) [OrderedField R] (ψ : (Point → Label) → Point → R), Archimedean R →
    ¬ RuleLearns (hypotheses ℓ) (SoftLocal (hypotheses ℓ) ψ)

end Paper
