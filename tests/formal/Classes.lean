import Paper.Proofs.Poisoned.Blocks
import Paper.Statements.Completions
import Paper.Statements.Grid
import Paper.Statements.Tree

/-! The paper's classes and learners at small sizes, as lists of numbers. -/

namespace Classes
open Learning Paper

variable {X Y : Type} [DecidableEq Y]

/-- A row for each function. Labels are numbered as they first come, after the `special` ones. -/
def table (functions : List (X → Y)) (points : List X) (special : List Y := []) : List (List Nat) :=
  let rows := functions.map (points.map ·)
  let labels := (special ++ rows.flatten).eraseDups
  rows.map (·.map labels.idxOf)

/-- The class followed by the learner's output in each case, and then its three errors in each.
A case is the place of a target, and those of some points. -/
def learning (A : Learner X Y) (members : List (X → Y)) (points : List X)
    (cases : List (Nat × List Nat)) : List (List (List Nat)) :=
  let cases := cases.filterMap fun (t, xs) => members[t]?.map (·, xs.filterMap (points[·]?))
  let outputs := cases.map fun (h, xs) => A (label h xs)
  let errors := cases.map fun (h, xs) =>
    [(leaveOneOut A h xs : Rat), expectedError A h xs 2, failureChance A h xs 2 (1 / 4)]
  [table (members ++ outputs) points, errors.map (·.flatMap fun r => [r.num.toNat, r.den])]

/-! ## The tree. A pattern is a number, with the bit `j` for coordinate `j`. -/

def pattern (d bits : Nat) : Vector Bool d :=
  .ofFn fun j => bits.testBit j

def treePoints (points : List (Nat × List Nat × Nat)) : List Tree.Point :=
  points.filterMap fun (d, node, j) =>
    if inside : j < d then some ⟨d, node.map (pattern d), j, inside⟩ else none

def treeTargets (targets : List (Nat × List (Nat × Nat))) : List Tree.Target :=
  targets.filterMap fun (d, steps) =>
    let steps := steps.filterMap fun (b, u) =>
      if inside : u < d then some (pattern d b, (⟨u, inside⟩ : Fin d)) else none
    if nonempty : steps ≠ [] then some ⟨d, steps, nonempty⟩ else none

/-! ## The poisoned blocks -/

def poisoned (Z : Poisoned.Sizes) (blocks : List Nat) : List (List Nat) :=
  table ((fun _ => .dollar) :: blocks.flatMap (Poisoned.members Z))
    (blocks.flatMap fun j => (List.finRange _).map (⟨j, ·⟩)) [.star, .dollar]

/-! ## The incidence class. Vertex `i` leads to `i`, `i + 1` and `i + 3` in the next layer. -/

def fanos : Incidence.Planes :=
  ⟨fun _ => 2, fun _ _ =>
    ⟨fun i l => l - i ∈ [0, 1, 3], by decide +kernel, by decide +kernel, by decide +kernel⟩⟩

def vertices (component : Nat) : List (Incidence.Vertex fanos) :=
  (List.finRange 3).flatMap fun r => (List.finRange 7).map (⟨component, r, ·⟩)

def incidencePoints (component : Nat) : List (Incidence.Point fanos) :=
  (vertices component).flatMap fun v => (List.range 8).map fun z =>
    ⟨v, fun u => z.testBit ([3, 1, 0].idxOf ((u.val.index.val + 7 - v.index.val) % 7))⟩

/-! ## The tripartite class. Vertex `(r, i)` has the number `r * N + i`. -/

section
open Tripartite

def ends {N : Nat} (e : Edge N) : List Nat :=
  [false, true].map fun bit => (endpoint e bit).1 * N + (endpoint e bit).2

/-- Each edge points at its lower end, unless it is among those `raised`. -/
def orientation {N : Nat} (raised : List (List Nat)) : Orientation N := fun e =>
  decide (ends e ∈ raised ∨ (ends e).reverse ∈ raised) == decide ((ends e)[0]! < (ends e)[1]!)

def lower : Endpoints :=
  fun _ => orientation []

def scale (m : Nat) : Scale :=
  ⟨m + 2, by omega⟩

/-- The hypotheses of `G_{m+2}`, in the order of their ends. -/
def edgeHypotheses (m : Nat) : List (Point → Label) :=
  ((edges _).mergeSort fun e f => (ends e).mergeSort ≤ (ends f).mergeSort).map
    (hypothesis lower (scale m))

def orientations (m : Nat) (raised : List (List (List Nat))) : List Point :=
  raised.map (⟨scale m, orientation ·⟩)

end

/-! ## The grid -/

def cells (N : Nat) : List (Grid.Cell N) :=
  (List.finRange N).flatMap Grid.row

def lines (N : Nat) : List (Grid.Cell N → Bool) :=
  (List.finRange N).map Grid.rowHypothesis ++ (List.finRange N).map Grid.columnHypothesis

/-- It gives the label of the first example, or else 1. -/
def firstLabel : Learner X Bool :=
  fun S _ => (S.head?.map (·.2)).getD true

/-! ## The blocks of Section 5. Each `example` ties a test of membership to the definition. -/

def subsets (size : Nat) : List (List Nat) :=
  (List.range (2 ^ size)).map fun set => (List.range size).filter set.testBit

def blocks (size : Nat → Nat) (allowed : Nat → List Nat → Prop) [∀ n, DecidablePred (allowed n)]
    (ns : List Nat) : List (List Nat) :=
  let members := ns.flatMap fun n => ((subsets (size n)).filter (allowed n ·)).map (Blocks.marked n)
  let points : List (Blocks.Point size) :=
    ns.flatMap fun n => (List.finRange (size n)).map fun ⟨i, inside⟩ => ⟨n, i, inside⟩
  table (Blocks.background :: members) points [.star, .dollar]

abbrev reveals (n : Nat) (A : List Nat) : Prop :=
  A.Sublist (List.range (2 * n)) ∧ A.length ≤ n

example : Blocks.revealOrFallback = Blocks.hypotheses _ reveals := rfl

abbrev blocking (n : Nat) (A : List Nat) : Prop :=
  A.Sublist (List.range n) ∨ ∃ i, i < n * n ∧ A = [n + i]

example : Blocks.blockers = Blocks.hypotheses _ blocking := rfl

abbrev halves (n : Nat) (A : List Nat) : Prop :=
  A.Sublist (List.range (2 * n)) ∧ A.length = n

example h : Completions.cantorUnion h ↔ ∃ n A, 1 ≤ n ∧ halves n A ∧ h = Blocks.marked n A := by
  simp only [Completions.cantorUnion, and_assoc]

def half (n : Nat) (A : List Nat) (x : Fin (2 * n)) : Option (List Nat) :=
  if x.val ∈ A then some A else none

example n h : Completions.firstCantor n h ↔ ∃ A, halves n A ∧ h = half n A := by
  simp only [Completions.firstCantor, and_assoc]
  rfl

def firstCantor (n : Nat) : List (List Nat) :=
  table (((subsets (2 * n)).filter (halves n ·)).map (half n)) (List.finRange _) [none, some []]

end Classes
