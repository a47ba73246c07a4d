import Paper.Proofs.Tripartite.Triangles
import Paper.Proofs.Tripartite.Upper

/-!
# Theorem 4.6: no hard local regularizer learns the tripartite class

The learner breaks ties against the label that it has seen. A first survivor, under any strict order
that refines `ψ`, is a minimiser of `ψ`. So the learner errs whenever a first survivor does, and
(10) bounds its error.
-/

namespace Paper.Tripartite
open Learning

variable {R : Type} [LE R] [Std.IsLinearOrder R] {ℓ : Endpoints}

/-- With `N = 2 ^ (m - 1)`, the right side of (10) is at least `1 / 100`. -/
theorem le_witnessChance (m : Scale) : 1 / 100 ≤ witnessChance (side m) m * side m * (1 / 12) := by
  have half : (side m : Rat) * (1 / 2) ^ m.val = 1 / 2 := by
    obtain ⟨_ | k, large⟩ := m
    · omega
    rw [side, Rat.natCast_pow, Rat.pow_succ, ← Rat.mul_assoc]
    simp only [Nat.add_sub_cancel, ← Lean.Grind.CommSemiring.mul_pow]
    rw [show ((2 : Nat) : Rat) * (1 / 2) = 1 by decide +kernel, Lean.Grind.Semiring.one_pow,
      Rat.one_mul]
  have bernoulli := one_sub_mul_le_pow (half_pow_bounds m).1 (half_pow_bounds m).2 (side m)
  rw [half] at bernoulli
  have square := mul_le_mul bernoulli bernoulli (by decide +kernel) (by decide +kernel)
  rw [← Lean.Grind.Semiring.pow_add, ← Nat.two_mul] at square
  unfold witnessChance
  clear bernoulli
  generalize (1 - (1 / 2 : Rat) ^ m.val) ^ (2 * side m) = t at square
  rw [Rat.mul_comm _ t, Rat.mul_assoc t, Rat.mul_comm _ (side m), half]
  clear half
  grind only

/-- The version space of a non-empty sample is finite, so `ψ` has a least value on it. -/
theorem exists_minimises_versionSpace (cost : (Point → Label) → R) {S : Sample Point Label}
    (nonempty : S ≠ []) (realizable : Realizable (hypotheses ℓ) S) :
    ∃ h, Minimises cost (VersionSpace (hypotheses ℓ) S) h := by
  obtain ⟨⟨x, a⟩, mem⟩ := List.exists_mem_of_ne_nil S nonempty
  refine exists_minimises cost ((edges _).map (hypothesis ℓ a.1)) (fun h fits => ?_) realizable
  obtain ⟨e, rfl⟩ := exists_edge_of_versionSpace mem fits
  exact List.mem_map_of_mem (mem_edges e)

/-- A first survivor minimises any cost that its order refines. -/
theorem FirstSurvivor.minimises {m : Scale} {cost : (Point → Label) → R}
    {rank : Edge (side m) → Nat} (injective : ∀ f g, rank f = rank g → f = g)
    (refines : ∀ f g, rank f < rank g → cost (hypothesis ℓ m f) ≤ cost (hypothesis ℓ m g))
    {a : Vertex (side m)} {f : Edge (side m)} {zs : List (Orientation (side m))}
    (nonempty : zs ≠ []) (first : FirstSurvivor rank a f zs) :
    Minimises cost (VersionSpace (hypotheses ℓ) (zs.map fun z => (⟨m, z⟩, ⟨m, a⟩)))
      (hypothesis ℓ m f) := by
  have fits_iff (g : Edge (side m)) :
      Fits (hypothesis ℓ m g) (zs.map fun z => (⟨m, z⟩, ⟨m, a⟩)) ↔ Survives a g zs := by
    simp only [Fits, List.forall_mem_map, hypothesis_own, Sigma.mk.injEq, heq_eq_eq, true_and]
  refine ⟨⟨⟨m, f, rfl⟩, (fits_iff f).2 first.1⟩, fun h fits => ?_⟩
  obtain ⟨z, mem⟩ := List.exists_mem_of_ne_nil zs nonempty
  obtain ⟨g, rfl⟩ : ∃ g, h = hypothesis ℓ m g :=
    exists_edge_of_versionSpace (a := ⟨m, a⟩) (List.mem_map.2 ⟨z, mem, rfl⟩) fits
  have survives := (fits_iff g).1 fits.2
  obtain less | same | more := Nat.lt_trichotomy (rank f) (rank g)
  · exact refines f g less
  · exact injective f g same ▸ Std.le_refl _
  · exact absurd survives (first.2 g (mem_incident.2 ⟨_, survives z mem⟩) more)

/-- A learner that errs whenever the first survivor does, under some strict local orders, has an
expected error of at least `1 / 100` on `m` examples. -/
theorem exists_le_expectedError_of_errs {A : Learner Point Label} (m : Scale)
    {rank : Orientation (side m) → Edge (side m) → Nat}
    (injective : ∀ z f g, rank z f = rank z g → f = g)
    (errs : ∀ a z₀ zs z, Errs (rank z) a z (z₀ :: zs) →
      A ((z₀ :: zs).map fun z => (⟨m, z⟩, ⟨m, a⟩)) ⟨m, z⟩ ≠ ⟨m, a⟩) :
    ∃ h D, hypotheses ℓ h ∧ D ≠ [] ∧ 1 / 100 ≤ expectedError A h D m := by
  obtain ⟨e, b, bound⟩ := exists_hard_pair (side_pos m) m injective
  refine ⟨hypothesis ℓ m e, (hard e b).map (⟨m, ·⟩), ⟨m, e, rfl⟩, by simp [hard_ne_nil], ?_⟩
  refine Rat.le_trans (le_witnessChance m) (Rat.le_trans bound ?_)
  simp only [expectedError, error, chance_eq_mean]
  rw [mean_draws_map, mean_comm]
  refine mean_le_mean fun zs drawn => ?_
  rw [mean_map, ← chance_eq_mean, ← chance_eq_mean]
  refine chance_mono fun z tested wrong => ?_
  have ⟨length, inside⟩ := mem_draws.1 drawn
  have sample : label (hypothesis ℓ m e) (zs.map (⟨m, ·⟩))
      = zs.map fun z => (⟨m, z⟩, ⟨m, endpoint e b⟩) := by
    rw [label, List.map_map]
    exact List.map_congr_left fun z mem => by simp [head_of_mem_hard (inside z mem)]
  obtain ⟨z₀, zs, rfl⟩ := List.exists_cons_of_length_pos (l := zs) (by have := m.2; omega)
  rw [sample, hypothesis_own, head_of_mem_hard tested]
  exact errs _ z₀ zs z wrong

/-- A learner that avoids the first label of the sample, whenever a minimiser of `ψ` does, has an
expected error of at least `1 / 100` at every sample size from 2 on. -/
theorem exists_le_expectedError {ψ : (Point → Label) → Point → R} {A : Learner Point Label}
    (contrary : ∀ e S x h, Minimises (ψ · x) (VersionSpace (hypotheses ℓ) (e :: S)) h →
      h x ≠ e.2 → A (e :: S) x ≠ e.2) (m : Scale) :
    ∃ h D, hypotheses ℓ h ∧ D ≠ [] ∧ 1 / 100 ≤ expectedError A h D m := by
  obtain ⟨rank, ranks⟩ := Classical.axiomOfChoice fun z : Orientation (side m) =>
    exists_rank (fun f => ψ (hypothesis ℓ m f) ⟨m, z⟩) (edges _) mem_edges
  refine exists_le_expectedError_of_errs m (fun z => (ranks z).1) ?_
  intro a z₀ zs z ⟨f, _, first, wrong⟩
  exact contrary _ _ ⟨m, z⟩ _ (first.minimises (ranks z).1 (ranks z).2 (by simp)) (by simpa)

/-- A learner with such an error at every sample size is not a PAC learner. -/
theorem not_learns {A : Learner Point Label}
    (errs : ∀ m : Scale, ∃ h D, hypotheses ℓ h ∧ D ≠ [] ∧ 1 / 100 ≤ expectedError A h D m) :
    ¬ Learns (hypotheses ℓ) A := fun learns => by
  obtain ⟨n, small⟩ := learns.expectedError_le (ε := 1 / 200) (by decide +kernel)
  obtain ⟨h, D, member, nonempty, large⟩ := errs ⟨n + 2, by omega⟩
  exact absurd (Rat.le_trans large (small (n + 2) (by omega) h member D nonempty))
    (by decide +kernel)

/-- There is a label. -/
instance : Nonempty Label :=
  ⟨⟨⟨2, by decide⟩, 0, 0, by decide⟩⟩

end Tripartite

open Learning Tripartite

/-- **Theorem 4.6, the bound that ends its proof.** -/
theorem theorem_4_6_lower : Statement.theorem_4_6_lower := by
  intro ℓ R _ _ ψ
  obtain ⟨A, follows, contrary⟩ := exists_contrary_learner (hypotheses ℓ) ψ
  refine ⟨A, fun S nonempty realizable => ?_, fun m large => ?_⟩
  · exact follows S fun x => exists_minimises_versionSpace _ nonempty realizable
  · exact exists_le_expectedError contrary ⟨m, large⟩

/-- **Theorem 4.6.** -/
theorem theorem_4_6 : Statement.theorem_4_6 := by
  refine fun ℓ => ⟨⟨_, learns ℓ⟩, ?_⟩
  intro R _ _ ψ ⟨⟨B, induced⟩, allLearn⟩
  obtain ⟨A, follows, contrary⟩ := exists_contrary_learner (hypotheses ℓ) ψ
  refine not_learns (exists_le_expectedError contrary) (allLearn A fun S realizable => ?_)
  exact follows S fun x => (induced S realizable x).imp fun _ => And.left

end Paper
