import Paper.Proofs.Tripartite.Survival

/-!
# Theorem 4.6: averaging over the triangles

Each cyclic triangle of the test orientation gives one of its edges a witness, and the witnesses of
one target win on disjoint events. This file proves the paper's bound (10), for all `N` and `m`.
-/

namespace Paper.Tripartite
open Learning

variable {N : Nat}

/-- The edge that follows `e` round its triangle with the third vertex `k`, when `e` points to its
endpoint `b`. -/
def next : Edge N → Bool → Fin N → Edge N
  | (r, i, _), false, k => (r + 2, k, i)
  | (r, _, j), true, k => (r + 1, j, k)

/-- The next edge starts where `e` ends. -/
theorem endpoint_next (e : Edge N) (b : Bool) (k : Fin N) :
    endpoint (next e b k) (!b) = endpoint e b := by
  obtain ⟨r, i, j⟩ := e
  cases b
  · exact Prod.ext (show r + 2 + 1 = r by omega) rfl
  · rfl

/-- The next edge is an edge at the head of `e`. -/
theorem next_mem_incident (e : Edge N) (b : Bool) (k : Fin N) :
    next e b k ∈ incident (endpoint e b) :=
  mem_incident.2 ⟨_, endpoint_next e b k⟩

/-- Different triangles have different next edges. -/
theorem next_inj {e : Edge N} {b : Bool} {k l : Fin N} (same : next e b k = next e b l) :
    k = l := by
  cases b <;> simpa [next] using same

/-- In the triangle of `e` with `k`, the next edge points away from the head of `e`, and comes
before `e`. -/
abbrev Witness (rank : Edge N → Nat) (z : Orientation N) (e : Edge N) (k : Fin N) : Prop :=
  z (next e (z e) k) = z e ∧ rank (next e (z e) k) < rank e

/-- The first survivor of `zs` at `a` does not point to `a` in the test orientation `z`. -/
abbrev Errs (rank : Edge N → Nat) (a : Vertex N) (z : Orientation N) (zs : List (Orientation N)) :
    Prop :=
  ∃ f ∈ incident a, FirstSurvivor rank a f zs ∧ head z f ≠ a

/-- At most one witness is the first survivor, and if one is then the learner errs. -/
theorem sumOver_witnesses_le {rank : Edge N → Nat} (injective : ∀ f g, rank f = rank g → f = g)
    (z : Orientation N) (e : Edge N) (zs : List (Orientation N)) :
    sumOver (List.finRange N) (fun k =>
        indicator (Witness rank z e k ∧ FirstSurvivor rank (head z e) (next e (z e) k) zs))
      ≤ indicator (Errs rank (head z e) z zs) := by
  refine sumOver_indicator_le (List.nodup_finRange N) ?_ ?_
  · intro k l ⟨_, survives, first⟩ ⟨_, survives', first'⟩
    refine next_inj (e := e) (b := z e) (injective _ _ (Nat.le_antisymm ?_ ?_))
    · exact Nat.not_lt.1 fun less => first _ (next_mem_incident ..) less survives'
    · exact Nat.not_lt.1 fun less => first' _ (next_mem_incident ..) less survives
  · intro k ⟨⟨away, _⟩, first⟩
    refine ⟨_, next_mem_incident e (z e) k, first, ?_⟩
    rw [head, head, away, ← endpoint_next e (z e) k]
    simp [endpoint_inj]

/-- For one target and test orientation, the chances of the witnesses add up. -/
theorem le_chance_errs {rank : Edge N → Nat} (injective : ∀ f g, rank f = rank g → f = g) (m : Nat)
    (z : Orientation N) (e : Edge N) :
    witnessChance N m * sumOver (List.finRange N) (fun k => indicator (Witness rank z e k))
      ≤ chance (draws (hard e (z e)) m) (Errs rank (head z e) z) := by
  rw [chance_eq_mean]
  refine Rat.le_trans ?_ (mean_le_mean fun zs _ => sumOver_witnesses_le injective z e zs)
  rw [mean_sumOver, ← sumOver_mul_left]
  refine sumOver_le_sumOver fun k _ => ?_
  rw [← chance_eq_mean]
  by_cases witness : Witness rank z e k
  · rw [indicator_of witness, Rat.mul_one]
    exact Rat.le_trans (le_chance_firstSurvivor (z e) m (next_mem_incident e (z e) k) witness.2)
      (chance_mono fun _ _ first => ⟨witness, first⟩)
  · rw [indicator_of_not witness, Rat.mul_zero]
    exact chance_nonneg

/-- The triangle on the vertices `(0, i)`, `(1, j)` and `(2, k)` is a directed cycle of `z`. -/
abbrev Cyclic (z : Orientation N) (i j k : Fin N) : Prop :=
  z (0, i, j) = z (1, j, k) ∧ z (1, j, k) = z (2, k, i)

/-- Every cyclic triangle gives one of its edges a witness. -/
theorem indicator_cyclic_le {rank : Edge N → Nat} (injective : ∀ f g, rank f = rank g → f = g)
    (z : Orientation N) (i j k : Fin N) :
    indicator (Cyclic z i j k) ≤ indicator (Witness rank z (0, i, j) k)
      + (indicator (Witness rank z (1, j, k) i) + indicator (Witness rank z (2, k, i) j)) := by
  have some (cyclic : Cyclic z i j k) :
      Witness rank z (0, i, j) k ∨ Witness rank z (1, j, k) i ∨ Witness rank z (2, k, i) j := by
    have differ : rank (0, i, j) ≠ rank (1, j, k) := fun same => by simpa using injective _ _ same
    have second := cyclic.1.symm
    have third := cyclic.2.symm.trans second
    cases first : z (0, i, j) <;> rw [first] at second third
    all_goals
      simp [Witness, next, first, second, third]
      omega
  unfold indicator
  clear injective
  grind only

/-- A triangle is cyclic with chance `1 / 4`. -/
theorem chance_cyclic (i j k : Fin N) : chance (cube (edges N)) (Cyclic · i j k) = 1 / 4 := by
  have given (b : Bool) :
      chance (halfCube (edges N) (0, i, j) b) (Cyclic · i j k) = (1 / 2) ^ 2 := by
    refine Eq.trans (chance_congr fun z mem => ?_) (independent_halfCube (mem_edges (0, i, j)) b
      (fun _ => b) [(1, j, k), (2, k, i)] (by simp) (by simp [mem_edges]))
    simp only [Cyclic, eq_of_mem_halfCube mem, List.forall_mem_cons]
    grind
  rw [chance_eq_mean, mean_cube_eq (mem_edges (0, i, j)), ← chance_eq_mean, ← chance_eq_mean,
    given, given]
  decide +kernel

/-- The mean of `F` over all triples. -/
def meanTriples (F : Fin N → Fin N → Fin N → Rat) : Rat :=
  mean (List.finRange N) fun i => mean (List.finRange N) fun j => mean (List.finRange N) (F i j)

/-- A mean over all triples is unchanged by rotating them. -/
theorem meanTriples_rotate (F : Fin N → Fin N → Fin N → Rat) :
    meanTriples (fun i j k => F j k i) = meanTriples F := by
  rw [meanTriples, mean_comm]
  exact mean_congr fun _ _ => mean_comm

/-- A mean over an edge and a third vertex is a mean over a triangle and one of its edges. -/
theorem mean_edges_eq (F : Edge N → Fin N → Rat) :
    mean (edges N) (fun e => mean (List.finRange N) (F e))
      = meanTriples (fun i j k => F (0, i, j) k + (F (1, j, k) i + F (2, k, i) j)) / 3 := by
  have additive : meanTriples (fun i j k => F (0, i, j) k + (F (1, j, k) i + F (2, k, i) j))
      = meanTriples (fun i j k => F (0, i, j) k) + (meanTriples (fun i j k => F (1, j, k) i)
        + meanTriples (fun i j k => F (2, k, i) j)) := by
    simp only [meanTriples, mean_add]
  rw [additive, meanTriples_rotate (fun i j k => F (1, i, j) k),
    ← meanTriples_rotate (fun i j k => F (2, k, i) j), edges,
    mean_flatMap (n := N * N) (by simp [List.length_flatMap, List.map_const'])]
  rw [show List.finRange 3 = [0, 1, 2] by decide, mean]
  have part (r : Fin 3) := mean_flatMap (E := List.finRange N) (n := N)
    (k := fun i => (List.finRange N).map fun j => (r, i, j))
    (f := fun e => mean (List.finRange N) (F e)) (by simp)
  simp [part, mean_map, meanTriples, Rat.add_zero]

/-- A quarter of the triangles are cyclic, so one in twelve pairs of an edge and a third vertex has
a witness. -/
theorem le_mean_witnesses (positive : 0 < N) {rank : Orientation N → Edge N → Nat}
    (injective : ∀ z f g, rank z f = rank z g → f = g) :
    1 / 12 ≤ mean (cube (edges N)) fun z => mean (edges N) fun e =>
      mean (List.finRange N) fun k => indicator (Witness (rank z) z e k) := by
  have nonempty : List.finRange N ≠ [] := List.ne_nil_of_mem (List.mem_finRange ⟨0, positive⟩)
  have quarter : mean (cube (edges N))
      (fun z => meanTriples fun i j k => indicator (Cyclic z i j k)) = 1 / 4 := by
    simp only [meanTriples, mean_comm (D := cube (edges N)), ← chance_eq_mean (D := cube _),
      chance_cyclic, mean_const nonempty]
  rw [show (1 / 12 : Rat) = 1 / 4 * 3⁻¹ by decide +kernel, ← quarter, ← mean_mul_right]
  refine mean_le_mean fun z _ => ?_
  rw [mean_edges_eq]
  refine Rat.mul_le_mul_of_nonneg_right ?_ (inv_natCast_nonneg 3)
  exact mean_le_mean fun i _ => mean_le_mean fun j _ => mean_le_mean fun k _ =>
    indicator_cyclic_le (injective z) z i j k

/-- **(10).** Under any strict local orders, some target and distribution `D_{a,e}` has an expected
error of at least `N p (1 - p) ^ (2 N) / 12`. -/
theorem exists_hard_pair (positive : 0 < N) (m : Nat) {rank : Orientation N → Edge N → Nat}
    (injective : ∀ z f g, rank z f = rank z g → f = g) :
    ∃ e b, witnessChance N m * N * (1 / 12) ≤ mean (hard e b) fun z =>
      chance (draws (hard e b) m) (Errs (rank z) (endpoint e b) z) := by
  let risk (e : Edge N) (z : Orientation N) : Rat :=
    chance (draws (hard e (z e)) m) (Errs (rank z) (head z e) z)
  have average :
      witnessChance N m * N * (1 / 12) ≤ mean (edges N) fun e =>
        mean (cube (edges N)) (risk e) := by
    refine Rat.le_trans (Rat.mul_le_mul_of_nonneg_left (le_mean_witnesses positive injective)
      (Rat.mul_nonneg (witnessChance_nonneg N m) Rat.natCast_nonneg)) ?_
    rw [mean_comm, ← mean_mul_left]
    refine mean_le_mean fun e _ => ?_
    rw [← mean_mul_left]
    refine mean_le_mean fun z _ => ?_
    rw [mean_eq, List.length_finRange, Rat.mul_assoc, Rat.mul_comm N,
      Rat.div_mul_cancel (Rat.ne_of_gt (Rat.natCast_pos.2 positive))]
    exact le_chance_errs (injective z) m z e
  obtain ⟨e, _, worst⟩ := exists_mean_le
    (List.ne_nil_of_mem (mem_edges (0, ⟨0, positive⟩, ⟨0, positive⟩)))
    fun e => mean (cube (edges N)) (risk e)
  obtain ⟨b, _, worse⟩ := exists_mean_le (D := [false, true]) (by simp)
    fun b => mean (halfCube (edges N) e b) (risk e)
  rw [mean_pair, ← mean_cube_eq (mem_edges e)] at worse
  refine ⟨e, b, Rat.le_trans (Rat.le_trans average (Rat.le_trans worst worse)) ?_⟩
  refine mean_le_mean fun z mem => ?_
  obtain rfl := eq_of_mem_halfCube mem
  exact Rat.le_refl

end Paper.Tripartite
