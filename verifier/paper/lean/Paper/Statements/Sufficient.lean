import Learning.Dimensions

/-!
# Sections 5.1, 5.2 and A.4: when a regularizer learns

Distributions have finite support and rational masses. On an uncountable domain the paper's
statements say more, and the usual conditions of measurability are then understood. A statement
about every hard-SRM selector is empty if `ψ` induces none, as the paper's is.

A bound `K * (1 - c * ε) ^ m` on the chance of failure is at most `δ` from
`m = (log K + log (1 / δ)) / (c * ε)` on. That is how the paper's sample complexities are stated.
-/

namespace Paper
open Learning

namespace Sufficient

variable {X Y R : Type}

/-- At least two members of `H` fit `S`. -/
def Ambiguous (H : Class X Y) (S : Sample X Y) : Prop :=
  ∃ g h, VersionSpace H S g ∧ VersionSpace H S h ∧ g ≠ h

/-- Definition 5.1. `F` is a finite non-empty part of `H`, and some member of `F` fits each
ambiguous sample. -/
structure FallbackCore (H : Class X Y) (F : List (X → Y)) : Prop where
  nonempty : F ≠ []
  subset : ∀ f ∈ F, H f
  fits : ∀ S, Ambiguous H S → ∃ f ∈ F, Fits f S

/-- `H_r`, the members of `H` on which `ψ` is at most `r`. -/
abbrev Sublevel [LE R] (H : Class X Y) (ψ : (X → Y) → R) (r : R) : Class X Y :=
  fun h => H h ∧ ψ h ≤ r

/-- The graph dimension of `G m` is `o(m)`: for each `q`, it is at most `m / q` in the end. -/
def GraphDimensionSublinear (G : Nat → Class X Y) : Prop :=
  ∀ q : Nat, ∃ n, ∀ m, n ≤ m → ∃ d, q * d ≤ m ∧ DimensionAtMost (GraphShatters (G m)) d

/-- Definition 5.6. For some target, its disagreements with its lower contour shatter `E`. The
largest size of such an `E` is `d_OD(ψ)`. -/
def OrderedShatters [DecidableEq Y] [LE R] (H : Class X Y) (ψ : (X → Y) → R) (E : List X) : Prop :=
  ∃ h, H h ∧ VCShatters (Disagreements (Sublevel H ψ (ψ h)) h) E

/-- `Sel_ψ(h)`, the minimisers of `ψ` in the version spaces of the samples that `h` labels. -/
def Selected [LE R] (H : Class X Y) (ψ : (X → Y) → R) (h : X → Y) : Class X Y :=
  fun g => ∃ xs, Minimises ψ (VersionSpace H (label h xs)) g

/-- Definition 5.9. For some target, its disagreements with the selected hypotheses shatter `E`. The
largest size of such an `E` is `d_SOD(ψ)`. -/
def SelectedShatters [DecidableEq Y] [LE R] (H : Class X Y) (ψ : (X → Y) → R) (E : List X) : Prop :=
  ∃ h, H h ∧ VCShatters (Disagreements (Selected H ψ h) h) E

/-- `A` fails with a chance of at most `(8 / ε) ^ d * (1 - ε / 8) ^ m`. So its sample complexity is
`O((d log (1 / ε) + log (1 / δ)) / ε)`. -/
def HasNetRate [DecidableEq Y] (H : Class X Y) (A : Learner X Y) (d : Nat) : Prop :=
  ∀ h, H h → ∀ (D : List X) (m : Nat) (ε : Rat), D ≠ [] → 0 < ε → ε ≤ 1 →
    failureChance A h D m ε ≤ (8 / ε) ^ d * (1 - ε / 8) ^ m

end Sufficient

open Sufficient

/-- **Theorem 5.3.** A class with a fallback core of size `K` is learnable by hard SRM. Under every
way of breaking ties, the chance of failure is at most `K (1 - ε) ^ m`.

Narrower than the paper: distributions have finite support and rational masses. A written limit
gives all the others on a countable domain, but the paper allows any domain. -/
def Statement.theorem_5_3 : Prop :=
  ∀ (X Y : Type) [DecidableEq Y] (H : Class X Y) (F : List (X → Y)), FallbackCore H F →
    ∃ ψ : (X → Y) → Nat, RuleLearns H (Hard H ψ) ∧
      ∀ A, Hard H ψ A → ∀ h, H h → ∀ (D : List X) (m : Nat) (ε : Rat), D ≠ [] → 0 ≤ ε → ε ≤ 1 →
        failureChance A h D m ε ≤ F.length * (1 - ε) ^ m

/-- **Theorem 5.4.** A class has a finite fallback core if and only if it has a consistent proper
PAC learner whose range on ambiguous samples is finite.

Narrower than the paper: distributions have finite support and rational masses. A written limit
gives all the others on a countable domain, but the paper allows any domain. -/
def Statement.theorem_5_4 : Prop :=
  ∀ (X Y : Type) [DecidableEq Y] (H : Class X Y),
    (∃ F, FallbackCore H F) ↔
      ∃ A, Consistent H A ∧ Proper H A ∧ Learns H A ∧
        ∃ range : List (X → Y), ∀ S, Ambiguous H S → A S ∈ range

/-- **Theorem 5.5.** Let a member of the sublevel `r m` fit each ambiguous sample of size `m`. If
the graph dimension `d_m` of that sublevel is `o(m)`, then every hard-SRM selector learns.

Narrower than the paper: distributions have finite support and rational masses. A written limit
gives all the others on a countable domain, but the paper allows any domain.

Wider than the paper, which asks that `d_m log (m + 1) = o(m)`. -/
def Statement.theorem_5_5 : Prop :=
  ∀ (X Y R : Type) [DecidableEq Y] [LE R] [Std.IsLinearOrder R] (H : Class X Y) (ψ : (X → Y) → R)
    (r : Nat → R),
    (∀ S, Ambiguous H S → Realizable (Sublevel H ψ (r S.length)) S) →
    GraphDimensionSublinear (fun m => Sublevel H ψ (r m)) →
    ∀ A, Hard H ψ A → Learns H A

/-- **Theorem 5.7.** If `d_OD(ψ) ≤ d`, then every hard-SRM selector learns, with a sample complexity
of `O((d log (1 / ε) + log (1 / δ)) / ε)`.

Narrower than the paper: distributions have finite support and rational masses. A written limit
gives all the others on a countable domain, but the paper allows any domain. -/
def Statement.theorem_5_7 : Prop :=
  ∀ (X Y R : Type) [DecidableEq Y] [LE R] [Std.IsLinearOrder R] (H : Class X Y) (ψ : (X → Y) → R)
    (d : Nat), DimensionAtMost (OrderedShatters H ψ) d →
    ∀ A, Hard H ψ A → Learns H A ∧ HasNetRate H A d

/-- **Proposition 5.10.** If `d_SOD(ψ) ≤ d`, then every hard-SRM selector learns, at the rate of
Theorem 5.7.

Narrower than the paper: distributions have finite support and rational masses. A written limit
gives all the others on a countable domain, but the paper allows any domain. -/
def Statement.proposition_5_10 : Prop :=
  ∀ (X Y R : Type) [DecidableEq Y] [LE R] [Std.IsLinearOrder R] (H : Class X Y) (ψ : (X → Y) → R)
    (d : Nat), DimensionAtMost (SelectedShatters H ψ) d →
    ∀ A, Hard H ψ A → Learns H A ∧ HasNetRate H A d

/-- **Finding 4.** For every class and every `ψ`, `⌊graph / 2⌋ ≤ d_OD(ψ) ≤ graph`. So `d_OD(ψ)`
cannot be finite while the graph dimension is infinite, though the paper remarks that it can.

Narrower than the finding: that both ends are reached is not stated. -/
def Statement.finding_4 : Prop :=
  ∀ (X Y R : Type) [DecidableEq Y] [LE R] [Std.IsLinearOrder R] (H : Class X Y) (ψ : (X → Y) → R)
    (n : Nat),
    (DimensionAtLeast (GraphShatters H) n → DimensionAtLeast (OrderedShatters H ψ) (n / 2)) ∧
    (DimensionAtLeast (OrderedShatters H ψ) n → DimensionAtLeast (GraphShatters H) n)

attribute [local instance] Lean.Grind.Semiring.natCast

/-- **Theorem A.4.** On each realizable sample of size `m ≥ 1`, let some hypothesis have an
empirical risk of at most `η m` and a `ψ` of at most `r m`. Let `η m + weight m * r m` tend to 0,
and let the sublevel `r m + η m / weight m` have a graph dimension of `o(m)`. Then every learner
that minimises the weighted objective on those samples learns.

Narrower than the paper: distributions have finite support and rational masses. A written limit
gives all the others on a countable domain, but the paper allows any domain.

Wider than the paper, which asks that the dimension times `log (m + 1)` be `o(m)`. -/
def Statement.theorem_A_4 : Prop :=
  ∀ (X Y R : Type) [DecidableEq Y] [OrderedField R] (H : Class X Y) (ψ : (X → Y) → R)
    (weight η r : Nat → R),
    (∀ h, H h → 0 ≤ ψ h) → (∀ m, 0 < weight m) →
    (∀ S, S ≠ [] → Realizable H S →
      ∃ g, H g ∧ empiricalRisk g S ≤ η S.length ∧ ψ g ≤ r S.length) →
    (∀ q : Nat, ∃ n, ∀ m, n ≤ m → (q : R) * (η m + weight m * r m) ≤ 1) →
    GraphDimensionSublinear (fun m => Sublevel H ψ (r m + η m / weight m)) →
    ∀ A : Learner X Y,
      (∀ S, S ≠ [] → Realizable H S → Minimises (objective ψ (weight ·.length) S) H (A S)) →
      Learns H A

end Paper
