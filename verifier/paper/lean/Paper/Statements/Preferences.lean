import Learning.Regularity

/-!
# Section 5.3: when one regularizer represents a learner

A regularizer takes its values in any ordered field `R`. With `R` the real numbers, these are the
paper's statements.
-/

namespace Paper
open Learning

namespace Preferences

variable {α X Y R : Type}

/-! ## Hard regularizers -/

/-- The revealed preference `h ≺_A g`: on some sample `A` outputs `h`, though `g` fits too. -/
def Revealed (H : Class X Y) (A : Learner X Y) (h g : X → Y) : Prop :=
  ∃ S, A S = h ∧ VersionSpace H S g ∧ g ≠ h

/-- No chain of one or more steps of `r` returns to its start. -/
def Acyclic (r : α → α → Prop) : Prop :=
  ∀ a, ¬ Relation.TransGen r a a

/-- Some non-negative regularizer, with no ties on `H`, induces `A` as a hard-SRM learner. -/
def InjectivelyRepresentable (R : Type) [OrderedField R] (H : Class X Y) (A : Learner X Y) : Prop :=
  ∃ ψ : (X → Y) → R,
    (∀ h, H h → 0 ≤ ψ h) ∧ (∀ h g, H h → H g → ψ h = ψ g → h = g) ∧ Hard H ψ A

/-- A menu is a non-empty finite subset of `H`. -/
structure Menu (H M : Class X Y) : Prop where
  nonempty : ∃ h, M h
  finite : ∃ l : List (X → Y), ∀ h, M h → h ∈ l
  subset : ∀ h, M h → H h

/-- `C` is a contraction-consistent choice function on the menus of `H` that extends `A`. -/
structure MenuExtension (H : Class X Y) (A : Learner X Y) (C : Class X Y → X → Y) : Prop where
  chooses : ∀ M, Menu H M → M (C M)
  contraction : ∀ M B, Menu H M → Menu H B → M (C B) → (∀ h, M h → B h) → C M = C B
  agrees : ∀ S M, Menu H M → M (A S) → (∀ h, M h → VersionSpace H S h) → C M = A S

/-! ## Weighted regularizers -/

variable [OrderedField R]

/-- `Walk Edge a c sources w`: edges lead from `a` to `c`. They start at the vertices `sources`, in
turn, and weigh `w` in all. `Edge a b w` says that an edge from `a` to `b` has the weight `w`. -/
inductive Walk (Edge : α → α → R → Prop) : α → α → List α → R → Prop
  | nil (a) : Walk Edge a a [] 0
  | cons {a b c sources w w'} :
    Edge a b w → Walk Edge b c sources w' → Walk Edge a c (a :: sources) (w + w')

/-- Every directed cycle, which is a closed walk that repeats no vertex, has a positive weight. -/
def CyclesPositive (Edge : α → α → R → Prop) : Prop :=
  ∀ a sources w, Walk Edge a a sources w → sources ≠ [] → sources.Nodup → 0 < w

/-- Definition 5.13. For each of the samples `S`, and each competitor `g`, the weighted
revealed-preference multigraph has an edge from `g` to `A S`. -/
def PreferenceEdge [DecidableEq Y] (H : Class X Y) (A : Learner X Y) (weight : Sample X Y → R)
    (samples : Sample X Y → Prop) (g h : X → Y) (w : R) : Prop :=
  ∃ S, samples S ∧ H g ∧ g ≠ A S ∧ h = A S ∧
    w = (empiricalRisk g S - empiricalRisk (A S) S) / weight S

/-- Under some non-negative regularizer, `A S` is the only minimiser of the weighted objective, for
each of the samples `S`. -/
def StrictlyRepresentable [DecidableEq Y] (H : Class X Y) (A : Learner X Y)
    (weight : Sample X Y → R) (samples : Sample X Y → Prop) : Prop :=
  ∃ ψ : (X → Y) → R, (∀ h, H h → 0 ≤ ψ h) ∧
    ∀ S, samples S → ∀ g, H g → g ≠ A S → objective ψ weight S (A S) < objective ψ weight S g

end Preferences

open Preferences

/-- **Theorem 5.11.** A consistent learner on a countable class is representable by an injective
hard-SRM regularizer if and only if its revealed preferences are acyclic. -/
def Statement.theorem_5_11 : Prop :=
  ∀ (X Y R : Type) [OrderedField R] (H : Class X Y) (A : Learner X Y),
    Countable H → Consistent H A → (InjectivelyRepresentable R H A ↔ Acyclic (Revealed H A))

/-- **Proposition 5.12.** A consistent learner on a countable class is representable by
an injective hard-SRM regularizer if and only if its choices have a contraction-consistent extension
to all non-empty finite menus.

Narrower than the printed statement: the word "injective" is added. The paper's proof has it, and so
does Theorem 5.11, of which the paper calls this another form. The word is needed (finding 3). -/
def Statement.proposition_5_12 : Prop :=
  ∀ (X Y R : Type) [OrderedField R] (H : Class X Y) (A : Learner X Y),
    Countable H → Consistent H A → (InjectivelyRepresentable R H A ↔ ∃ C, MenuExtension H A C)

/-- **Finding 3: Proposition 5.12 needs the word "injective",** since Definition 2.1 allows ties. On
a binary class with three points, the regularizer 0 induces a learner that has no extension. -/
def Statement.finding_3 : Prop :=
  ∃ (H : Class (Fin 3) Bool) (A : Learner (Fin 3) Bool),
    Countable H ∧ Consistent H A ∧ Hard H (fun _ => (0 : Rat)) A ∧ ¬ ∃ C, MenuExtension H A C

/-- **Theorem 5.14.** Take a finite class, a learner with values in it, positive coefficients and
finitely many samples. Some regularizer makes each output the only minimiser if and only if every
directed cycle of the weighted revealed-preference multigraph has a positive weight. -/
def Statement.theorem_5_14 : Prop :=
  ∀ (X Y R : Type) [DecidableEq Y] [OrderedField R] (H : List (X → Y)) (A : Learner X Y)
    (weight : Sample X Y → R) (samples : List (Sample X Y)),
    Proper (· ∈ H) A → (∀ S, 0 < weight S) →
      (StrictlyRepresentable (· ∈ H) A weight (· ∈ samples) ↔
        CyclesPositive (PreferenceEdge (· ∈ H) A weight (· ∈ samples)))

/-- **Finding 15: on infinitely many samples, Theorem 5.14 needs a further assumption,** as the
paper expects. With two hypotheses, the coefficient 1 and all realizable samples, every cycle can be
positive although no regularizer represents the learner. -/
def Statement.finding_15 : Prop :=
  ∃ (u v : Bool → Bool) (A : Learner Bool Bool), Proper (· ∈ [u, v]) A ∧
    ∀ (R : Type) [OrderedField R], Archimedean R →
      CyclesPositive (PreferenceEdge (· ∈ [u, v]) A (fun _ => (1 : R)) (Realizable (· ∈ [u, v]))) ∧
      ¬ StrictlyRepresentable (· ∈ [u, v]) A (fun _ => (1 : R)) (Realizable (· ∈ [u, v]))

end Paper
