import Learning.FiniteClasses
import Paper.Proofs.Tripartite.Graph

/-!
# Theorem 4.6: the tripartite class is learnable

The learner outputs the target, or the constant function of the one endpoint that it has seen. A
constant with an error above `ε` fits `m` draws with chance at most `(1 - ε) ^ m`.
-/

namespace Paper.Tripartite
open Learning

/-- On a non-empty sample, the learner outputs the target or a constant that fits the sample. -/
theorem learner_eq (ℓ : Endpoints) (m : Scale) (e : Edge (side m)) (x₀ : Point) (xs : List Point) :
    let h := hypothesis ℓ m e
    learner ℓ (label h (x₀ :: xs)) = h ∨
      learner ℓ (label h (x₀ :: xs)) = (fun _ => h x₀) ∧ ∀ x ∈ x₀ :: xs, h x = h x₀ := by
  intro h
  obtain ⟨b, first⟩ : ∃ b, h x₀ = ⟨m, endpoint e b⟩ := exists_hypothesis_eq ℓ m e x₀
  have sample : label h (x₀ :: xs) = (x₀, ⟨m, endpoint e b⟩) :: label h xs := by
    simp [label, first]
  have seen (v : Vertex (side m)) :
      (label h (x₀ :: xs)).any (fun (_, y) => y = ⟨m, v⟩) ↔ ∃ x ∈ x₀ :: xs, h x = ⟨m, v⟩ := by
    simp only [label, List.any_map, List.any_eq_true, Function.comp, decide_eq_true_eq]
  rw [sample] at seen ⊢
  simp only [learner]
  split
  next f found =>
    have both := List.find?_some found
    rw [Bool.and_eq_true, seen, seen] at both
    refine .inl (congrArg _ (eq_of_endpoints fun c => ?_))
    obtain ⟨x, _, value⟩ : ∃ x ∈ x₀ :: xs, h x = ⟨m, endpoint f c⟩ := by
      cases c
      · exact both.1
      · exact both.2
    obtain ⟨d, value'⟩ := exists_hypothesis_eq ℓ m e x
    exact ⟨d, by simpa using value.symm.trans value'⟩
  next missing =>
    have notBoth := List.find?_eq_none.1 missing e (mem_edges e)
    rw [Bool.and_eq_true, seen, seen] at notBoth
    refine .inr ⟨by rw [first], fun x mem => ?_⟩
    obtain ⟨c, value⟩ : ∃ c, h x = ⟨m, endpoint e c⟩ := exists_hypothesis_eq ℓ m e x
    rw [first, value]
    cases b <;> cases c
    · rfl
    · exact absurd ⟨⟨x₀, .head _, first⟩, x, mem, value⟩ notBoth
    · exact absurd ⟨⟨x, mem, value⟩, x₀, .head _, first⟩ notBoth
    · rfl

end Tripartite

open Learning Tripartite

/-- **Theorem 4.6, the rate of its learner.** -/
theorem theorem_4_6_upper : Statement.theorem_4_6_upper := by
  rintro ℓ _ ⟨k, e, rfl⟩ D m ε hD hm nonneg small
  let constant (b : Bool) : Point → Label := fun _ => ⟨k, endpoint e b⟩
  refine failureChance_le_of_candidates [constant false, constant true] hD nonneg small ?_
  intro xs length
  obtain ⟨x₀, xs, rfl⟩ := List.exists_cons_of_length_pos (length ▸ hm)
  obtain exact | ⟨output, same⟩ := learner_eq ℓ k e x₀ xs
  · exact .inl exact
  · obtain ⟨b, first⟩ := exists_hypothesis_eq ℓ k e x₀
    rw [output]
    refine .inr ⟨?_, fun x mem => (same x mem).symm⟩
    cases b <;> simp [first, constant]

/-- The paper's learner is a PAC learner for the tripartite class. -/
theorem Tripartite.learns (ℓ : Endpoints) : Learns (hypotheses ℓ) (learner ℓ) := by
  refine learns_of_failureChance_le 2 1 (by decide) (by decide) (by decide) ?_
  intro h hh D hD ε positive small m hm
  simpa using theorem_4_6_upper ℓ h hh D m ε hD hm (Rat.le_of_lt positive) (Rat.le_of_lt small)

end Paper
