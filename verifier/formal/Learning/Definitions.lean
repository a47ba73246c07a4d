/-!
# Definitions of multiclass learning

Points have any type `X`, and labels any type `Y`. Learners are deterministic. The empty sequence
counts as a sample.

Core Lean has no real numbers, and two choices do without them.

* A distribution is a non-empty list, each entry equally likely. Entries may repeat, so these are
  the distributions with finite support and rational masses. A PAC learner must succeed on these,
  so a lower bound loses nothing. An upper bound needs one written step: each distribution on a
  countable domain is a limit of these in total variation. On other domains that step fails, and an
  upper bound says nothing of distributions without atoms.
* A regularizer takes values in any linear order, or in any ordered field where it is added to a
  loss. The real numbers are one case.
-/

namespace Learning

variable {α X Y R : Type}

/-! ## Classes, samples and learners -/

/-- A hypothesis class: `H h` says that the function `h` is a member. -/
abbrev Class (X Y : Type) := (X → Y) → Prop

/-- A sample is a sequence of examples, each a point with a label. -/
abbrev Sample (X Y : Type) := List (X × Y)

/-- A learner turns a sample into a predictor, which need not be in the class. -/
abbrev Learner (X Y : Type) := Sample X Y → X → Y

/-- The sample in which `h` labels the points `xs`. -/
def label (h : X → Y) (xs : List X) : Sample X Y :=
  xs.map fun x => (x, h x)

/-- `h` makes no mistake on the sample `S`. -/
abbrev Fits (h : X → Y) (S : Sample X Y) : Prop :=
  ∀ e ∈ S, h e.1 = e.2

/-- The version space: the members of `H` that fit `S`. -/
abbrev VersionSpace (H : Class X Y) (S : Sample X Y) : Class X Y :=
  fun h => H h ∧ Fits h S

/-- Some member of `H` fits `S`. -/
def Realizable (H : Class X Y) (S : Sample X Y) : Prop :=
  ∃ h, VersionSpace H S h

/-- On every sample, `A` outputs a member of `H`. -/
def Proper (H : Class X Y) (A : Learner X Y) : Prop :=
  ∀ S, H (A S)

/-- On every realizable sample, `A` outputs a member of `H` that fits it. -/
def Consistent (H : Class X Y) (A : Learner X Y) : Prop :=
  ∀ S, Realizable H S → VersionSpace H S (A S)

/-! ## Chance -/

/-- The chance of `p` under the distribution `D`: the share of its entries that satisfy `p`. -/
def chance (D : List α) (p : α → Prop) [DecidablePred p] : Rat :=
  (D.countP fun x => p x : Nat) / (D.length : Rat)

/-- The expected value of `f` under the distribution `D`. -/
def mean (D : List α) (f : α → Rat) : Rat :=
  (D.map f).sum / (D.length : Rat)

/-- The distribution of `m` independent draws from `D`: all sequences of `m` of its entries. -/
def draws (D : List α) : Nat → List (List α)
  | 0 => [[]]
  | m + 1 => D.flatMap fun x => (draws D m).map (x :: ·)

/-! ## PAC learning, in the realizable case -/

section
variable [DecidableEq Y]

/-- The error of `f`: the chance under `D` that it differs from the target `h`. -/
def error (D : List X) (f h : X → Y) : Rat :=
  chance D fun x => f x ≠ h x

/-- The expected error of `A` on `m` draws from `D` that `h` labels. -/
def expectedError (A : Learner X Y) (h : X → Y) (D : List X) (m : Nat) : Rat :=
  mean (draws D m) fun xs => error D (A (label h xs)) h

/-- The chance that `A` has an error above `ε`, on `m` draws from `D` that `h` labels. -/
def failureChance (A : Learner X Y) (h : X → Y) (D : List X) (m : Nat) (ε : Rat) : Rat :=
  chance (draws D m) fun xs => ε < error D (A (label h xs)) h

/-- `A` is a PAC learner for `H`: from some sample size on, which depends on `ε` and `δ` alone, its
error is above `ε` with chance at most `δ`, whatever the target and the distribution. -/
def Learns (H : Class X Y) (A : Learner X Y) : Prop :=
  ∀ ε δ : Rat, 0 < ε → 0 < δ → ∃ n, ∀ m, n ≤ m →
    ∀ h, H h → ∀ D : List X, D ≠ [] → failureChance A h D m ε ≤ δ

/-- `H` has a PAC learner. -/
def Learnable (H : Class X Y) : Prop :=
  ∃ A, Learns H A

/-- `H` has a proper PAC learner. -/
def ProperlyLearnable (H : Class X Y) : Prop :=
  ∃ A, Proper H A ∧ Learns H A

/-- A rule, such as `Hard H ψ`, learns `H`: it induces some learner, and every learner that it
induces is a PAC learner. So ties go against the rule. -/
def RuleLearns (H : Class X Y) (Induced : Learner X Y → Prop) : Prop :=
  (∃ A, Induced A) ∧ ∀ A, Induced A → Learns H A

/-! ## Leave-one-out error -/

/-- The mistakes of `A` when each entry of `xs` in turn is the test point, and the other entries,
labelled by `h`, are the sample. -/
def leaveOneOut (A : Learner X Y) (h : X → Y) (xs : List X) : Nat :=
  xs.zipIdx.countP fun (x, i) => A (label h (xs.eraseIdx i)) x ≠ h x

/-- `A` makes at most `k` leave-one-out mistakes on any `n` points that a member of `H` labels.
The points may repeat, unless `distinct` is set. -/
def LeaveOneOutAtMost (H : Class X Y) (A : Learner X Y) (n : Nat) (distinct : Bool) (k : Nat) :
    Prop :=
  ∀ h, H h → ∀ xs : List X, xs.length = n → (distinct → xs.Nodup) → leaveOneOut A h xs ≤ k

end

/-! ## Regularized learners -/

/-- `a` satisfies `P`, and nothing that satisfies `P` has a smaller `cost`. -/
def Minimises [LE R] (cost : α → R) (P : α → Prop) (a : α) : Prop :=
  P a ∧ ∀ b, P b → cost a ≤ cost b

/-- `ψ` induces `A` as a hard regularizer: on every realizable sample, `A` outputs a member of the
version space with the least `ψ`. -/
def Hard [LE R] (H : Class X Y) (ψ : (X → Y) → R) (A : Learner X Y) : Prop :=
  ∀ S, Realizable H S → Minimises ψ (VersionSpace H S) (A S)

/-- At each point `x`, `f` gives the label of a member of the version space with the least
`ψ · x`. -/
def LocalChoice [LE R] (H : Class X Y) (ψ : (X → Y) → X → R) (S : Sample X Y) (f : X → Y) : Prop :=
  ∀ x, ∃ h, Minimises (ψ · x) (VersionSpace H S) h ∧ f x = h x

/-- `ψ` induces `A` as a hard local regularizer, on every realizable sample. -/
def Local [LE R] (H : Class X Y) (ψ : (X → Y) → X → R) (A : Learner X Y) : Prop :=
  ∀ S, Realizable H S → LocalChoice H ψ S (A S)

/-- A linearly ordered field, such as the rational or the real numbers. -/
class OrderedField (R : Type) extends Lean.Grind.Field R, LE R, LT R, Std.IsLinearOrder R,
  Std.LawfulOrderLT R, Lean.Grind.OrderedRing R

instance : OrderedField Rat where

attribute [local instance] Lean.Grind.Semiring.natCast

variable [DecidableEq Y] [OrderedField R]

/-- The number of examples of `S` on which `h` errs. -/
def mistakes (h : X → Y) (S : Sample X Y) : Nat :=
  S.countP fun e => h e.1 ≠ e.2

/-- The share of the examples of `S` on which `h` errs. It is 0 on the empty sample. -/
def empiricalRisk (h : X → Y) (S : Sample X Y) : R :=
  (mistakes h S : R) / (S.length : R)

/-- The weighted objective of `h` on `S`: its empirical risk plus `weight S` times `ψ h`. -/
def objective (ψ : (X → Y) → R) (weight : Sample X Y → R) (S : Sample X Y) (h : X → Y) : R :=
  empiricalRisk h S + weight S * ψ h

/-- `ψ` and `weight` induce `A` as a weighted regularizer: on every sample, `A` outputs a member of
`H` with the least objective. -/
def Weighted (H : Class X Y) (ψ : (X → Y) → R) (weight : Sample X Y → R) (A : Learner X Y) : Prop :=
  ∀ S, Minimises (objective ψ weight S) H (A S)

/-- `ψ` induces `A` as a soft local regularizer: on every realizable sample, `A` labels each point
`x` as a member of `H` does that has the least empirical risk plus `ψ · x`. -/
def SoftLocal (H : Class X Y) (ψ : (X → Y) → X → R) (A : Learner X Y) : Prop :=
  ∀ S, Realizable H S → ∀ x,
    ∃ h, Minimises (fun h => empiricalRisk h S + ψ h x) H h ∧ A S x = h x

/-- No positive element of `R` is infinitely small. This holds of the rational and real numbers. -/
def Archimedean (R : Type) [OrderedField R] : Prop :=
  ∀ ε : R, 0 < ε → ∃ k : Nat, 1 < (k : R) * ε

end Learning
