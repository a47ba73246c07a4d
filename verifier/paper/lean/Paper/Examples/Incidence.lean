import Paper.Proofs.Incidence.Theorem

/-!
# The definitions of Section 4.1 can be met, and can fail

Theorem 4.2 itself says that some planes are `Unbounded`.
-/

namespace Paper.Incidence.Examples

open Learning

/-- 2 is a prime. -/
theorem prime_two : Prime 2 :=
  (exists_prime_dvd 2 (Nat.le_refl 2)).elim fun _ ⟨prime, divides⟩ =>
    Nat.le_antisymm (Nat.le_of_dvd (by decide) divides) prime.1 ▸ prime

/-- 4 is no prime. -/
theorem not_prime_four : ¬Prime 4 :=
  fun prime => absurd (prime.2 2 (by decide)) (by decide)

/-- The Fano plane, whose lines are the shifts of `{0, 1, 3}` modulo 7. -/
def fano : Plane 2 where
  on x l := x - l ∈ [0, 1, 3]
  count_lines := by decide +kernel
  count_points := by decide +kernel
  count_joins := by decide +kernel

/-- The shifts of `{0, 1, 2}` have the right degrees, but are no plane. -/
theorem not_plane_of_runs : ¬∃ P : Plane 2, P.on = fun x l => decide (x - l ∈ [0, 1, 2]) := by
  intro ⟨P, runs⟩
  have joins := P.count_joins 0 1 (by decide)
  rw [runs] at joins
  exact absurd joins (by decide +kernel)

/-- The Fano plane has 21 incidences, and the points 0 and 1 have 2 with the line 0. -/
theorem incidences_fano :
    fano.incidences (fun _ => true) (fun _ => true) = 21 ∧ fano.incidences (· < 2) (· = 0) = 2 := by
  decide +kernel

/-- The Fano plane, in every component. -/
def fanos : Planes :=
  ⟨fun _ => 2, fun _ _ => fano⟩

/-- Those orders are bounded. -/
theorem not_unbounded_fanos : ¬fanos.Unbounded :=
  fun unbounded => (unbounded 3).elim fun _ => (by decide : ¬3 ≤ 2)

/-- Vertex `i` of layer `r`, in component `n`. -/
def vertex (n : Nat) (r : Fin 3) (i : Fin 7) : Vertex fanos :=
  ⟨n, r, i⟩

/-- On a block: its owner, an out-neighbour at both bits, a vertex of the next layer that is no
out-neighbour, and a vertex of another component. -/
theorem hypothesis_fanos :
    hypothesis (vertex 0 0 0) ⟨vertex 0 0 0, fun _ => true⟩ = .star ∧
    hypothesis (vertex 0 1 0) ⟨vertex 0 0 0, fun _ => false⟩ = .star ∧
    hypothesis (vertex 0 1 0) ⟨vertex 0 0 0, fun _ => true⟩ = .name (vertex 0 1 0) ∧
    hypothesis (vertex 0 1 1) ⟨vertex 0 0 0, fun _ => false⟩ = .name (vertex 0 1 1) ∧
    hypothesis (vertex 1 0 0) ⟨vertex 0 0 0, fun _ => false⟩ = .dollar := by
  decide +kernel

/-- Some objective induces a learner on each incidence class: the empirical risk alone does. So
Theorem 4.2 does not hold for want of minimisers. -/
theorem exists_weighted (P : Planes) :
    ∃ A, Weighted (incidenceClass P) (fun _ => (0 : Rat)) (fun _ => 0) A := by
  refine Classical.axiomOfChoice (r := fun S => Minimises (objective _ _ S) _) fun S => ?_
  obtain ⟨_, ⟨h, member, rfl⟩, least⟩ := exists_minimises (id : Nat → Nat)
    (P := fun k => ∃ h, incidenceClass P h ∧ mistakes h S = k) (List.range (S.length + 1))
    (fun _ ⟨_, _, same⟩ => same ▸ List.mem_range.mpr (Nat.lt_succ_of_le List.countP_le_length))
    ⟨_, _, .inl rfl, rfl⟩
  refine ⟨h, member, fun g hg => Rat.add_le_add_right.mpr ?_⟩
  exact Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.mpr (least _ ⟨g, hg, rfl⟩))
    (inv_natCast_nonneg _)

end Paper.Incidence.Examples
