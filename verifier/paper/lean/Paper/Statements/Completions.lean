import Paper.Statements.Blocks
import Paper.Statements.Incidence
import Paper.Statements.Tripartite

/-!
# Example 5.2: fallback completions
-/

namespace Paper
open Learning Sufficient

namespace Completions

variable {X Y : Type}

/-- The class `H`, with the members of `F` adjoined. -/
abbrev adjoin (H F : Class X Y) : Class X Y :=
  fun h => H h ∨ F h

/-- Once `F` is adjoined to `H`, one of its members fits each ambiguous sample. `F` has graph
dimension 1. -/
structure SimpleCompletion (H F : Class X Y) : Prop where
  fits : ∀ S, Ambiguous (adjoin H F) S → Realizable F S
  dimension_ge : DimensionAtLeast (GraphShatters F) 1
  dimension_le : DimensionAtMost (GraphShatters F) 1

/-- The first Cantor class on `2 n` points. Each half `A` has a hypothesis that gives the private
label `A` there, and `⋆`, which is `none`, elsewhere. -/
def firstCantor (n : Nat) : Class (Fin (2 * n)) (Option (List Nat)) :=
  fun h => ∃ A : List Nat, A.Sublist (List.range (2 * n)) ∧ A.length = n ∧
    h = fun x => if x.val ∈ A then some A else none

/-- The union of the first Cantor classes, each hypothesis giving `$` outside its own block. -/
def cantorUnion : Class (Blocks.Point (2 * ·)) Blocks.Label :=
  fun h => ∃ n A, 1 ≤ n ∧ A.Sublist (List.range (2 * n)) ∧ A.length = n ∧ h = Blocks.marked n A

/-- `h_$`, and for each component the hypothesis that is `⋆` there and `$` elsewhere. -/
def incidenceFallbacks (P : Incidence.Planes) : Class (Incidence.Point P) (Incidence.Label P) :=
  fun h => h = (fun _ => .dollar) ∨
    ∃ n, h = fun x => if n = x.owner.component then .star else .dollar

/-- The constant hypothesis of each vertex label. -/
def tripartiteFallbacks : Class Tripartite.Point Tripartite.Label :=
  fun h => ∃ a, h = fun _ => a

end Completions

open Completions

/-- **Example 5.2.** With the all-`⋆` hypothesis, the first Cantor class has a core of one element.
The incidence and tripartite classes have fallback families of graph dimension 1.

Narrower than the paper: the Cantor class is that of one block (see `Statement.finding_8`), and the
EMX-derived class is left out. -/
def Statement.example_5_2 : Prop :=
  (∀ n, FallbackCore (adjoin (firstCantor n) (· = fun _ => none)) [fun _ => none]) ∧
  (∀ P, SimpleCompletion (Incidence.incidenceClass P) (incidenceFallbacks P)) ∧
  ∀ ℓ, SimpleCompletion (Tripartite.hypotheses ℓ) tripartiteFallbacks

/-- **Finding 8.** The union of the blocks, with the all-`⋆` hypothesis, has no finite core. -/
def Statement.finding_8 : Prop :=
  ¬ ∃ F, FallbackCore (adjoin cantorUnion (· = fun _ => .star)) F

end Paper
