import Learning.Nets
import Learning.Order
import Paper.Statements.Sufficient

/-!
# Proof of finding 4

Pair up the points of a graph-shattered set. For each way to pick one point of every pair, some
hypothesis agrees with the witness on just the picked points. The one with the largest `ψ` has all
the others in its lower contour, and its disagreements with them shatter its picked points.
-/

namespace Paper.Sufficient
open Learning

variable {X Y R : Type} [DecidableEq Y] [LE R] [Std.IsLinearOrder R] {H : Class X Y}

/-- Of `k` pairs of graph-shattered points, one point of each pair is shattered in the order `ψ`. -/
theorem orderedShatters_of_pairs (ψ : (X → Y) → R) {k : Nat} {E : List X}
    (shatters : GraphShatters H E) (point : Fin k → Bool → X) (inside : ∀ j b, point j b ∈ E)
    (distinct : ∀ i j b c, point i b = point j c → i = j ∧ b = c) :
    DimensionAtLeast (OrderedShatters H ψ) k := by
  classical
  obtain ⟨witness, shows⟩ := shatters
  have picks (pick : Fin k → Bool) :
      ∃ h, H h ∧ ∀ j b, h (point j b) = witness (point j b) ↔ pick j = b := by
    obtain ⟨h, member, agrees⟩ := shows fun x => ∃ i, point i (pick i) = x
    refine ⟨h, member, fun j b => ?_⟩
    rw [agrees _ (inside j b), decide_eq_true_eq]
    refine ⟨fun ⟨i, same⟩ => ?_, fun same => ⟨j, by rw [same]⟩⟩
    obtain ⟨rfl, picked⟩ := distinct _ _ _ _ same
    exact picked
  obtain ⟨hypothesis, spec⟩ := Classical.axiomOfChoice picks
  have listed (pick : Fin k → Bool) : pick ∈ cube (List.finRange k) := by
    obtain ⟨z, mem, agrees⟩ := exists_mem_cube (List.finRange k) pick
    rwa [← funext fun j => agrees j (List.mem_finRange j)]
  obtain ⟨top, _, largest⟩ :=
    exists_largest (fun pick => ψ (hypothesis pick)) (cube_ne_nil (List.finRange k))
  refine ⟨(List.finRange k).map fun j => point j (top j), ?_, by simp, hypothesis top, (spec top).1,
    fun pattern => ?_⟩
  · exact (List.nodup_finRange k).map _ fun i j other same => other (distinct _ _ _ _ same).1
  · let flipped (j : Fin k) : Bool := top j ^^ pattern (point j (top j))
    refine ⟨_, ⟨hypothesis flipped, ⟨(spec _).1, largest _ (listed _)⟩, rfl⟩, ?_⟩
    refine List.forall_mem_map.2 fun j _ => ?_
    simp only [((spec top).2 j (top j)).2 rfl, ne_eq, (spec flipped).2 j (top j)]
    exact (by decide : ∀ a b : Bool, decide (¬ (a ^^ b) = a) = b) _ _

end Sufficient

open Learning Sufficient

/-- **Finding 4.** -/
theorem finding_4 : Statement.finding_4 := by
  refine fun X Y R _ _ _ H ψ n => ⟨?_, ?_⟩
  · rintro ⟨E, nodup, rfl, shatters⟩
    have small (j : Fin (E.length / 2)) (b : Bool) : 2 * j.val + b.toNat < E.length := by
      have := b.toNat_le
      omega
    refine orderedShatters_of_pairs ψ shatters (fun j b => E[2 * j.val + b.toNat]'(small j b))
      (fun _ _ => List.getElem_mem _) fun i j b c same => ?_
    have index := (List.getElem_inj nodup).1 same
    cases b <;> cases c <;> simp [Fin.ext_iff] at index ⊢ <;> omega
  · intro ⟨E, nodup, length, h, _, shatters⟩
    obtain ⟨witness, shows⟩ := graphShatters_of_disagreements shatters
    exact ⟨E, nodup, length, witness, fun pattern => (shows pattern).imp fun _ =>
      And.imp_left And.left⟩

end Paper
