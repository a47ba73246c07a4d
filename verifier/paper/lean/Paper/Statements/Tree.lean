import Learning.Dimensions

/-!
# Section 3.1: learning does not reduce to proper learning

The tree class, its learner, and the statements 3.1 to 3.4. Depths and coordinates count from 0.
-/

namespace Paper

open Learning

namespace Tree

/-- The point `x_{d,v,j}`: coordinate `j` in the block of the node `v` of the tree `T_d`. A node is
the list of the patterns of `d` bits that lead to it. No point has `d = 0`. -/
structure Point where
  d : Nat
  node : List (Vector Bool d)
  j : Fin d
  deriving DecidableEq

/-- The name `(d, b, u)` of a hypothesis: a path of one or more steps `(bᵢ, uᵢ)` in `T_d`. -/
structure Target where
  d : Nat
  steps : List (Vector Bool d × Fin d)
  nonempty : steps ≠ []
  deriving DecidableEq

/-- The public labels 0 and 1, and the private label `α_{d,b,u}` of each hypothesis. -/
inductive Label where
  | bit (b : Bool)
  | name (t : Target)
  deriving DecidableEq

/-- The bit `bᵢ(uᵢ)` if `x` is coordinate `uᵢ` of the node `(b₁, …, bᵢ₋₁)`, and otherwise `none`. -/
def publicBit (t : Target) (x : Point) : Option Bool :=
  match t.steps[x.node.length]? with
  | some (b, u) => if x = ⟨t.d, (t.steps.take x.node.length).map (·.1), u⟩ then some b[u] else none
  | none => none

/-- The hypothesis `h_{d,b,u}`: its public bit where it has one, and elsewhere its private label. -/
def hypothesis (t : Target) (x : Point) : Label :=
  match publicBit t x with
  | some b => .bit b
  | none => .name t

/-- The tree class: all `h_{d,b,u}`, for every `d ≥ 1` and paths of every length `ℓ ≥ 1`. -/
def treeClass : Class Point Label :=
  fun h => ∃ t, h = hypothesis t

/-- The predictor `h_S` for the deepest example `(x, y)`. It gives `y` at `x`, the pattern `bᵢ` on
the block of each node on the way to `x`, and 0 elsewhere. -/
def stitch (x : Point) (y : Label) (z : Point) : Label :=
  if z = x then y else
    match x.node[z.node.length]? with
    | some b =>
      .bit <| (List.finRange x.d).any fun j => z = ⟨x.d, x.node.take z.node.length, j⟩ ∧ b[j]
    | none => .bit false

/-- The hypothesis that a private label names. -/
def Label.target? : Label → Option Target
  | .name t => some t
  | .bit _ => none

/-- The paper's improper learner. A private label gives the target. Without one, it stitches from a
deepest example. On the empty sample it gives 0 everywhere. -/
def learner : Learner Point Label := fun S =>
  match S.findSome? (·.2.target?), S.maxOn? (·.1.node.length) with
  | some t, _ => hypothesis t
  | none, some (x, y) => stitch x y
  | none, none => fun _ => .bit false

/-- `im(A)`: the outputs of `A`, on all samples. -/
def image (A : Learner Point Label) : Class Point Label :=
  fun f => ∃ S, f = A S

/-- Some member of `H` gives the pattern `c` on the block of the node `v`. -/
def Shows (H : Class Point Label) {d : Nat} (v : List (Vector Bool d)) (c : Vector Bool d) : Prop :=
  ∃ f, H f ∧ ∀ j, f ⟨d, v, j⟩ = .bit c[j]

/-- The tree class with every private label replaced by "undefined", which is `none`. -/
def partialClass : Class Point (Option Bool) :=
  fun h => ∃ t, h = publicBit t

/-- A partial class shatters `E`: it shows every pattern of defined labels there. -/
def PartialShatters {X : Type} (H : Class X (Option Bool)) (E : List X) : Prop :=
  ∀ pattern : X → Bool, ∃ h, H h ∧ ∀ x ∈ E, h x = some (pattern x)

/-- The total class `G` disambiguates `H`: it fits every finite sample that `H` fits. That holds in
particular if each member of `H` has an extension in `G`. -/
def Disambiguates {X : Type} (G : Class X Bool) (H : Class X (Option Bool)) : Prop :=
  ∀ h, H h → ∀ xs : List X, (∀ x ∈ xs, h x ≠ none) → ∃ g, G g ∧ ∀ x ∈ xs, h x = some (g x)

end Tree

open Tree

/-- **Theorem 3.1.** The tree class is learnable, and lies in no properly learnable class.

Narrower: the first half is for distributions with finite support and rational masses. The domain is
countable, so a written limit gives all the others. The second half is for deterministic learners,
as Section 2 defines them; the paper's proof also covers randomized ones. -/
def Statement.theorem_3_1 : Prop :=
  Learnable treeClass ∧
    ∀ envelope : Class Point Label, (∀ h, treeClass h → envelope h) → ¬ProperlyLearnable envelope

/-- **Theorem 3.1, with more labels.** No properly learnable class holds the tree class, even if it
may use further labels. `embed` names the tree's labels among them.

Narrower: learners are deterministic. -/
def Statement.theorem_3_1_more_labels : Prop :=
  ∀ (Y : Type) [DecidableEq Y] (embed : Label → Y), (∀ a b, embed a = embed b → a = b) →
    ∀ envelope : Class Point Y, (∀ h, treeClass h → envelope (embed ∘ h)) →
      ¬ProperlyLearnable envelope

/-- **The stronger statement in the proof of Theorem 3.1.** The image of each PAC learner for the
tree class has infinite DS dimension, and lies in no learnable class.

Narrower: learners are deterministic. -/
def Statement.theorem_3_1_image : Prop :=
  ∀ A, Learns treeClass A →
    (∀ d, DimensionAtLeast (DSShatters (image A)) d) ∧
      ∀ H : Class Point Label, (∀ f, image A f → H f) → ¬Learnable H

/-- **Lemma 3.2.** The paper's learner has an error above `ε` with chance at most `(1 - ε)^m`. That
is the bound in the paper's proof, and is at most its `exp(-mε)`.

Narrower: distributions have finite support and rational masses, and `ε` is rational. -/
def Statement.lemma_3_2 : Prop :=
  ∀ h, treeClass h → ∀ D : List Point, D ≠ [] → ∀ ε : Rat, 0 < ε → ε < 1 → ∀ m,
    failureChance learner h D m ε ≤ (1 - ε) ^ m

/-- **Lemma 3.3.** Either some block shows every pattern, or there is an infinite path along which
each block lacks the pattern that leads on. The paper has this for `H = im(A)`; here `H` is any
class. -/
def Statement.lemma_3_3 : Prop :=
  ∀ (H : Class Point Label) (d : Nat),
    (∃ v : List (Vector Bool d), ∀ c, Shows H v c) ∨
      ∃ b : Nat → Vector Bool d, ∀ i, ¬Shows H ((List.range i).map b) (b i)

/-- **Corollary 3.4.** The partial tree class has VC dimension 1, and each total class that
disambiguates it has infinite VC dimension. -/
def Statement.corollary_3_4 : Prop :=
  DimensionAtLeast (PartialShatters partialClass) 1 ∧
    DimensionAtMost (PartialShatters partialClass) 1 ∧
    ∀ G, Disambiguates G partialClass → ∀ d, DimensionAtLeast (VCShatters G) d

end Paper
