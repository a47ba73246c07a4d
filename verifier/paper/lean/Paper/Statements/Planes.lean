/-!
# Projective planes, and Lemma A.3
-/

namespace Paper

/-- `N`, the number of points of a plane of order `q`, and of its lines. -/
abbrev Plane.size (q : Nat) : Nat :=
  q * q + q + 1

/-- The number of points, or of lines, in the set `A`. -/
def Plane.count {N : Nat} (A : Fin N → Bool) : Nat :=
  (List.finRange N).countP A

/-- A projective plane of order `q`, as Section 4.1 recalls it. -/
structure Plane (q : Nat) where
  /-- `on x l` says that the point `x` lies on the line `l`. -/
  on : Fin (Plane.size q) → Fin (Plane.size q) → Bool
  /-- Every point lies on `q + 1` lines. -/
  count_lines : ∀ x, Plane.count (fun l => on x l) = q + 1
  /-- Every line contains `q + 1` points. -/
  count_points : ∀ l, Plane.count (fun x => on x l) = q + 1
  /-- Every two distinct points lie on exactly one common line. -/
  count_joins : ∀ x y, x ≠ y → Plane.count (fun l => on x l && on y l) = 1

/-- `e(A, B)`: the number of pairs of a point of `A` and a line of `B` through it. -/
def Plane.incidences {q : Nat} (P : Plane q) (A B : Fin (size q) → Bool) : Nat :=
  (((List.finRange (size q)).filter B).map fun l => count fun x => A x && P.on x l).sum

/-- `p` is a prime number. -/
def Prime (p : Nat) : Prop :=
  2 ≤ p ∧ ∀ k, k ∣ p → k = 1 ∨ k = p

open Plane

/-- **Lemma A.3.** In every plane `M Mᵀ = q I + J`, and `|e(A, B) - d |A| |B| / N| ≤ √(q |A| |B|)`
for all sets `A` of points and `B` of lines, where `d = q + 1`. Both sides are squared here.

Narrower: the singular values `d` and `√q`, a step between the two, are not stated. -/
def Statement.lemma_A_3 : Prop :=
  ∀ (q : Nat) (P : Plane q),
    (∀ x y, count (fun l => P.on x l && P.on y l) = (if x = y then q else 0) + 1) ∧
    ∀ A B : Fin (size q) → Bool,
      ((P.incidences A B : Rat) - (q + 1) / (size q : Rat) * count A * count B) ^ 2
        ≤ q * count A * count B

/-- **The use of Lemma A.3 before (7).** For `q ≥ 16`, at least half of the points and at least half
of the lines have at least `d N / 8` incidences. -/
def Statement.lemma_A_3_halves : Prop :=
  ∀ (q : Nat) (P : Plane q) (A B : Fin (size q) → Bool),
    16 ≤ q → size q ≤ 2 * count A → size q ≤ 2 * count B → (q + 1) * size q ≤ 8 * P.incidences A B

/-- **Planes exist,** of every prime order, and so of orders as large as one likes.

Narrower: Definition 4.1 cites their existence for all prime powers, and uses powers of 2. -/
def Statement.planes_exist : Prop :=
  (∀ p, Prime p → Nonempty (Plane p)) ∧ ∀ n, ∃ p, n ≤ p ∧ Prime p

end Paper
