import Paper.Statements.Sufficient

/-!
# Example 5.8 and finding 7: two classes of blocks

In both classes a hypothesis lives on one block. It gives a private label on a set `A`, `⋆` on the
rest of the block, and `$` elsewhere. The all-`$` hypothesis is a member too.
-/

namespace Paper
open Learning Sufficient

namespace Blocks

/-- The block `n` has `size n` points, numbered from 0. -/
structure Point (size : Nat → Nat) where
  block : Nat
  index : Nat
  inside : index < size block

/-- The labels `$` and `⋆`, and the private label of the set `A` in the block `n`. -/
inductive Label
  | dollar
  | star
  | reveal (n : Nat) (A : List Nat)
  deriving DecidableEq

variable {size : Nat → Nat}

/-- The all-`$` hypothesis. -/
def background : Point size → Label :=
  fun _ => .dollar

/-- The hypothesis of the set `A` in the block `n`. That of the empty set is the fallback `f_n`. -/
def marked (n : Nat) (A : List Nat) (x : Point size) : Label :=
  if x.block ≠ n then .dollar else if x.index ∈ A then .reveal n A else .star

/-- The all-`$` hypothesis, and those of the `allowed` sets in the blocks from 1 on. -/
def hypotheses (size : Nat → Nat) (allowed : Nat → List Nat → Prop) : Class (Point size) Label :=
  fun h => h = background ∨ ∃ n A, 1 ≤ n ∧ allowed n A ∧ h = marked n A

/-! ## Example 5.8 -/

/-- `H_RF`. The block `n` has `2 n` points, and a hypothesis for each set of at most `n`. -/
def revealOrFallback : Class (Point (2 * ·)) Label :=
  hypotheses _ fun n A => A.Sublist (List.range (2 * n)) ∧ A.length ≤ n

open Classical in
/-- The paper's ranks: the all-`$` hypothesis, then all fallbacks, then all others. -/
noncomputable def fallbacksFirst (h : Point (2 * ·) → Label) : Nat :=
  if h = background then 0 else if ∃ n, h = marked n [] then 1 else 2

/-! ## Finding 7 -/

/-- The block `n` has `n` core points, and then `n * n` markers. -/
abbrev blockerSize (n : Nat) : Nat :=
  n + n * n

/-- There is a hypothesis for each set of core points, and for each single marker. -/
def blockers : Class (Point blockerSize) Label :=
  hypotheses _ fun n A => A.Sublist (List.range n) ∨ ∃ i, i < n * n ∧ A = [n + i]

/-- `ψ` ranks the all-`$` hypothesis first. Within a block it ranks the markers next, and then
larger sets of core points before smaller ones. -/
structure BlockerRanking (ψ : (Point blockerSize → Label) → Nat) : Prop where
  background_first : ∀ h, blockers h → h ≠ background → ψ background < ψ h
  markers_next : ∀ n i A, i < n * n → List.Sublist A (List.range n) →
    ψ (marked n [n + i]) < ψ (marked n A)
  larger_first : ∀ n A B, List.Sublist A (List.range n) → List.Sublist B (List.range n) →
    B.length < A.length → ψ (marked n A) < ψ (marked n B)

end Blocks

open Blocks

/-- **Example 5.8.** The paper's hard-SRM rule learns `H_RF`, and yet every regularizer has an
infinite ordered disagreement dimension there. Beyond the paper, that rule has `d_SOD ≤ 1`, and
fails with a chance of at most `2 (1 - ε) ^ m`.

Narrower than the paper: distributions have finite support and rational masses. -/
def Statement.example_5_8 : Prop :=
  RuleLearns revealOrFallback (Hard revealOrFallback fallbacksFirst) ∧
  (∀ (R : Type) [LE R] [Std.IsLinearOrder R] (ψ : (Point (2 * ·) → Label) → R) (n : Nat),
    DimensionAtLeast (OrderedShatters revealOrFallback ψ) n) ∧
  DimensionAtMost (SelectedShatters revealOrFallback fallbacksFirst) 1 ∧
  ∀ A, Hard revealOrFallback fallbacksFirst A → ∀ h, revealOrFallback h →
    ∀ (D : List (Point (2 * ·))) (m : Nat) (ε : Rat), D ≠ [] → 0 ≤ ε → ε ≤ 1 →
      failureChance A h D m ε ≤ 2 * (1 - ε) ^ m

/-- **Finding 7: a regularizer can learn with an infinite `d_SOD`.** The paper leaves this open,
after Definition 5.9.

Narrower than the finding: distributions have finite support and rational masses, and no rate is
stated. -/
def Statement.finding_7 : Prop :=
  (∃ ψ, BlockerRanking ψ) ∧
  ∀ ψ, BlockerRanking ψ →
    RuleLearns blockers (Hard blockers ψ) ∧ ∀ n, DimensionAtLeast (SelectedShatters blockers ψ) n

end Paper
