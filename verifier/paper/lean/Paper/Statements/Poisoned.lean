import Learning.Regularity

/-!
# Sections 3.2 and 3.3: proper learning may need mistakes on the sample

One construction serves Definition 3.5 and Appendix B.1, which differ only in the sizes of their
blocks. Blocks, points and markers count from 0.
-/

namespace Paper

open Learning

namespace Poisoned

/-- Block `j` has `n = markers j` markers, and a core of `2 k + n` points, where `k = hidden j`. -/
structure Sizes where
  markers : Nat → Nat
  hidden : Nat → Nat

/-- The sizes of Definition 3.5: `n` markers and `2 n³ + n` core points. Block 0 has no points. -/
def cubic : Sizes where
  markers n := n
  hidden n := n ^ 3

/-- The number of markers tends to infinity. -/
def Sizes.Grow (Z : Sizes) : Prop :=
  ∀ n, ∃ J, ∀ j, J ≤ j → n ≤ Z.markers j

/-- A point of a block. The `2 k + n` core points come first, and then the `n` markers. -/
structure Point (Z : Sizes) where
  block : Nat
  index : Fin (2 * Z.hidden block + 2 * Z.markers block)
  deriving DecidableEq

/-- The hypotheses of a block: one for each half `A` of its points, and one for each marker. -/
inductive Kind (n k : Nat) where
  | cantor (A : List Bool) (length : A.length = 2 * k + 2 * n) (half : A.count true = k + n)
  | fallback (i : Fin n)
  deriving DecidableEq

/-- Where a hypothesis gives `⋆` in its block: on `A`, or everywhere but at its marker. -/
def Kind.star {n k : Nat} : Kind n k → Nat → Bool
  | cantor A _ _, x => A.getD x false
  | fallback i, x => x ≠ 2 * k + n + i

/-- The name of a Cantor hypothesis `c_{j,A}`, or of a fallback `s_{j,i}`. -/
structure Name (Z : Sizes) where
  block : Nat
  kind : Kind (Z.markers block) (Z.hidden block)
  deriving DecidableEq

/-- The labels `⋆` and `$`, and the private label `λ_{j,A}` or poison label `ρ_{j,i}` of each
name. -/
inductive Label (Z : Sizes) where
  | star
  | dollar
  | name (t : Name Z)
  deriving DecidableEq

/-- A hypothesis gives `$` outside its block, and inside it either `⋆` or its own label. -/
def hypothesis {Z : Sizes} (t : Name Z) (x : Point Z) : Label Z :=
  if x.block ≠ t.block then .dollar
  else if t.kind.star x.index then .star
  else .name t

/-- The poisoned first-Cantor class: `h_$`, the Cantor hypotheses and the fallbacks. -/
def poisonedClass (Z : Sizes) : Class (Point Z) (Label Z) :=
  fun h => h = (fun _ => .dollar) ∨ ∃ t, h = hypothesis t

/-- `a m = o(m)`. -/
def Sublinear (a : Nat → Nat) : Prop :=
  ∀ K, ∃ n, ∀ m, n ≤ m → K * a m ≤ m

end Poisoned

open Poisoned

/-- **Theorem 3.6.** The poisoned class is countable, closed, and has pointwise finite range. It is
properly PAC learnable, but by no interpolating proper learner.

Narrower: "properly learnable" is for distributions with finite support and rational masses. The
interpolating learners are deterministic; the paper's proof also covers randomized ones. The learner
in our proof tells small blocks from large ones by another cutoff than the paper's `m^(1/5)`. -/
def Statement.theorem_3_6 : Prop :=
  Countable (poisonedClass cubic) ∧ Closed (poisonedClass cubic) ∧
    PointwiseFiniteRange (poisonedClass cubic) ∧ ProperlyLearnable (poisonedClass cubic) ∧
    ∀ A, Consistent (poisonedClass cubic) A → ¬Learns (poisonedClass cubic) A

/-- **Corollary 3.7.** The poisoned class is properly learnable, but by no hard regularizer.

Narrower: "properly learnable" is for distributions with finite support and rational masses. -/
def Statement.corollary_3_7 : Prop :=
  ProperlyLearnable (poisonedClass cubic) ∧
    ∀ (R : Type) [LE R] (ψ : (Point cubic → Label cubic) → R),
      ¬RuleLearns (poisonedClass cubic) (Hard (poisonedClass cubic) ψ)

/-- **Lemma B.1,** for all sizes of blocks in which the number of markers tends to infinity. The
class is countable, closed, of pointwise finite range, and properly PAC learnable.

Narrower: "properly learnable" is for distributions with finite support and rational masses. That
the paper's own `N_m` tends to infinity, in (11), is not proved. -/
def Statement.lemma_B_1 : Prop :=
  ∀ Z : Sizes, Z.Grow →
    Countable (poisonedClass Z) ∧ Closed (poisonedClass Z) ∧
      PointwiseFiniteRange (poisonedClass Z) ∧ ProperlyLearnable (poisonedClass Z)

/-- **Theorem 3.9.** For each `a m = o(m)` there is a countable, closed, properly learnable class of
pointwise finite range on which every proper PAC learner makes `a m` mistakes on its sample with
chance at least `1/2`, at all large `m`, for some target and distribution. So `c = 1/2` serves. A
sequence of real numbers is covered by rounding it up.

Narrower: learners are deterministic. "Properly learnable" is for distributions with finite support
and rational masses. The class in our proof has other sizes of blocks than that of Appendix B.1. -/
def Statement.theorem_3_9 : Prop :=
  ∀ a, Sublinear a → ∃ Z : Sizes,
    Countable (poisonedClass Z) ∧ Closed (poisonedClass Z) ∧
    PointwiseFiniteRange (poisonedClass Z) ∧ ProperlyLearnable (poisonedClass Z) ∧
    ∀ A, Proper (poisonedClass Z) A → Learns (poisonedClass Z) A →
      ∃ n, ∀ m, n ≤ m → ∃ h D, poisonedClass Z h ∧ D ≠ [] ∧
        1 / 2 ≤ chance (draws D m) fun xs => a m ≤ mistakes (A (label h xs)) (label h xs)

end Paper
