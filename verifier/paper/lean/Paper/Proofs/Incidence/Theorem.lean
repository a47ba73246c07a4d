import Learning.Components
import Paper.Proofs.Incidence.Lower
import Paper.Proofs.Incidence.Upper
import Paper.Proofs.Planes.Existence

/-!
# Theorem 4.2
-/

namespace Paper.Incidence

open Learning

/-- The incidence class is a union of finite components. -/
theorem finiteComponents (P : Planes) : FiniteComponents (incidenceClass P) .dollar
    (·.owner.component) fun n => (vertices P n).map hypothesis where
  has_background := .inl rfl
  finite n := ⟨(vertices P n).flatMap block, fun x inside =>
    List.mem_flatMap.mpr ⟨x.owner, mem_vertices.mpr inside, mem_block x⟩⟩
  supported _ := Or.imp_right fun ⟨u, same⟩ => same ▸
    ⟨u.component, List.mem_map_of_mem (mem_vertices.mpr rfl),
      fun _ outside => hypothesis_eq_dollar.mpr outside.symm⟩

/-- There are planes of unbounded orders. -/
theorem exists_unbounded : ∃ P : Planes, P.Unbounded := by
  obtain ⟨order, spec⟩ := Classical.axiomOfChoice exists_prime_ge
  exact ⟨⟨order, fun n _ => .ofPrime _ (spec n).2⟩, fun q => ⟨q, (spec q).1⟩⟩

/-- No weighted objective learns the class, if the orders are unbounded. -/
theorem not_ruleLearns {P : Planes} (unbounded : P.Unbounded) {R : Type} [OrderedField R]
    (ψ : (Point P → Label P) → R) (weight) (nonneg : ∀ S, 0 ≤ weight S) :
    ¬RuleLearns (incidenceClass P) (Weighted (incidenceClass P) ψ weight) := by
  intro ⟨⟨B, attained⟩, learn⟩
  obtain ⟨A, -, follows, fails⟩ := theorem_4_2_lower P R ψ weight nonneg
  have induced : Weighted (incidenceClass P) ψ weight A := fun S => follows S (B S) (attained S)
  obtain ⟨m, small⟩ := learn A induced (1 / 4) (1 / 4) (by grind) (by grind)
  have half : (0 : Rat) < 1 / 2 := by decide +kernel
  have at_most_one : (1 / 2 : Rat) ^ (m + 1) ≤ 1 := by
    simpa using pow_le_pow_of_le (Rat.le_of_lt half) (by decide +kernel) (m + 1).zero_le
  obtain ⟨q, rare⟩ := exists_forall_one_sub_pow_le (Rat.pow_pos half) at_most_one half
  obtain ⟨n, large⟩ := unbounded q
  obtain ⟨v, D, -, hD, lower⟩ := fails n (m + 1) m.succ_pos
  have hh : incidenceClass P (hypothesis v) := .inr ⟨v, rfl⟩
  generalize hypothesis v = h at hh lower
  have upper : chance (draws D (m + 1)) (fun xs => 1 / 2 ≤ error D (A (label h xs)) h) ≤ 1 / 4 :=
    Rat.le_trans (chance_mono fun _ _ _ => by grind only) (small (m + 1) m.le_succ h hh D hD)
  have survives := Rat.le_trans lower upper
  have dies := rare (P.order n + 1) (by omega)
  generalize (1 - (1 / 2 : Rat) ^ (m + 1)) ^ (P.order n + 1) = t at survives dies
  clear lower upper rare small fails
  grind only

end Incidence

open Incidence in
/-- **Theorem 4.2.** -/
theorem theorem_4_2 : Statement.theorem_4_2 :=
  ⟨exists_unbounded, fun P unbounded =>
    ⟨(finiteComponents P).countable, (finiteComponents P).closed,
      (finiteComponents P).pointwiseFiniteRange, ⟨learner, proper_learner, learns_learner P⟩,
      fun _ _ => not_ruleLearns unbounded⟩⟩

end Paper
