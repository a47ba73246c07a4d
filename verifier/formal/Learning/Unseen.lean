import Learning.Dimensions
import Learning.Sampling

/-!
# Lower bounds from choices that the sample does not show

An adversary makes `ℓ` independent choices `u`, each from a list `J`. A short sample shows few of
them, and each of the others is still uniform when the learner has answered. So a class of infinite
Natarajan dimension is not learnable.
-/

namespace Learning

variable {α X Y : Type} {J : List α} {ℓ : Nat}

/-- The numbers below a positive `ℓ` form a distribution. -/
theorem range_ne_nil (hℓ : 0 < ℓ) : List.range ℓ ≠ [] := by
  simpa using Nat.ne_of_gt hℓ

/-- A list of `m` numbers has at most a share `m / ℓ` of the numbers below `ℓ`. -/
theorem chance_range_mem_le (seen : List Nat) :
    chance (List.range ℓ) (· ∈ seen) ≤ seen.length / (ℓ : Rat) := by
  have count : (List.range ℓ).countP (fun i => i ∈ seen) ≤ seen.length := by
    rw [List.countP_eq_length_filter]
    refine List.Nodup.length_le_of_subset (List.nodup_range.filter _) fun i hi => ?_
    simpa using (List.mem_filter.mp hi).2
  rw [chance, List.length_range]
  exact Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.mpr count) (inv_natCast_nonneg _)

/-- Let `Errs u i j` depend on `u` only at the positions `seen`. Then it holds at the true choice
`j = uᵢ` nearly as often as at a fresh choice `j`. -/
theorem mean_fresh_le_mean_chosen (hJ : J ≠ []) (default : α) (seen : List Nat)
    (Errs : List α → Nat → α → Prop) [∀ u i j, Decidable (Errs u i j)]
    (blind : ∀ u i j, i ∉ seen → Errs (u.set i j) = Errs u) :
    mean (draws J ℓ) (fun u => mean (List.range ℓ) fun i => chance J (Errs u i))
      ≤ mean (draws J ℓ) (fun u => chance (List.range ℓ) fun i => Errs u i (u.getD i default))
        + seen.length / (ℓ : Rat) := by
  refine Rat.le_trans ?_ (Rat.add_le_add_left.mpr (chance_range_mem_le seen))
  simp only [chance_eq_mean (D := List.range ℓ)]
  rw [mean_comm, mean_comm (D := draws J ℓ), ← mean_add]
  refine mean_le_mean fun i hi => ?_
  by_cases isSeen : i ∈ seen
  · have : mean (draws J ℓ) (fun u => chance J (Errs u i)) ≤ 1 :=
      mean_le (draws_ne_nil hJ) fun _ _ => chance_le_one
    have : 0 ≤ mean (draws J ℓ) fun u => indicator (Errs u i (u.getD i default)) :=
      mean_nonneg fun _ _ => indicator_nonneg
    rw [indicator_of isSeen]
    grind
  · rw [indicator_of_not isSeen, Rat.add_zero]
    rw [← mean_draws_set hJ i fun u => indicator (Errs u i (u.getD i default))]
    refine mean_le_mean fun u hu => ?_
    have inside : i < u.length := length_of_mem_draws hu ▸ List.mem_range.mp hi
    rw [← chance_eq_mean]
    exact chance_mono fun j _ errs => by simpa [blind u i j isSeen, inside] using errs

variable [DecidableEq Y] {H : Class X Y} {A : Learner X Y}

/-- Position `i` offers the examples `offer i j`. Suppose that a member of `H` fits every choice of
one example at each position, and that each output errs on a share `c` of the examples of each
position. Then some target gives an expected error of at least `c - m / ℓ`. -/
theorem exists_le_expectedError (hJ : J ≠ []) (hℓ : 0 < ℓ) (default : α) (offer : Nat → α → X × Y)
    {c : Rat}
    (fitted : ∀ u : Nat → α, ∃ h, H h ∧ ∀ i < ℓ, h (offer i (u i)).1 = (offer i (u i)).2)
    (errs : ∀ S, ∀ i < ℓ, c ≤ chance J fun j => A S (offer i j).1 ≠ (offer i j).2) (m : Nat) :
    ∃ h D, H h ∧ D ≠ [] ∧ c - m / (ℓ : Rat) ≤ expectedError A h D m := by
  let chosen (u : List α) (i : Nat) := offer i (u.getD i default)
  let loss (u : List α) (seen : List Nat) :=
    chance (List.range ℓ) fun i => A (seen.map (chosen u)) (chosen u i).1 ≠ (chosen u i).2
  have each : ∀ seen ∈ draws (List.range ℓ) m,
      c - m / (ℓ : Rat) ≤ mean (draws J ℓ) (loss · seen) := by
    intro seen hseen
    have blind (u i j) (hi : i ∉ seen) : seen.map (chosen (u.set i j)) = seen.map (chosen u) :=
      List.map_congr_left fun k hk => by
        simp [chosen, List.getElem?_set_ne (show i ≠ k from fun e => hi (e ▸ hk))]
    have upper := mean_fresh_le_mean_chosen (ℓ := ℓ) hJ default seen
      (fun u i j => A (seen.map (chosen u)) (offer i j).1 ≠ (offer i j).2)
      fun u i j hi => by rw [blind u i j hi]
    rw [length_of_mem_draws hseen] at upper
    refine Rat.sub_right_le_iff_le_add.mpr (Rat.le_trans ?_ upper)
    refine le_mean (draws_ne_nil hJ) fun u _ => le_mean (range_ne_nil hℓ) fun i hi => ?_
    exact errs _ i (List.mem_range.mp hi)
  have average := le_mean (draws_ne_nil (range_ne_nil hℓ)) each
  rw [mean_comm] at average
  obtain ⟨u, -, hu⟩ := exists_mean_le (draws_ne_nil (m := ℓ) hJ) fun u =>
    mean (draws (List.range ℓ) m) (loss u)
  obtain ⟨h, hh, fits⟩ := fitted fun i => u.getD i default
  refine ⟨h, (List.range ℓ).map fun i => (chosen u i).1, hh, by simpa using range_ne_nil hℓ, ?_⟩
  refine Rat.le_trans (Rat.le_trans average hu) ?_
  rw [expectedError, mean_draws_map]
  refine mean_le_mean fun seen hseen => ?_
  have sample : label h (seen.map fun i => (chosen u i).1) = seen.map (chosen u) := by
    rw [label, List.map_map]
    refine List.map_congr_left fun i hi => Prod.ext rfl (fits i ?_)
    exact List.mem_range.mp ((mem_draws.mp hseen).2 i hi)
  rw [sample, error, chance_map]
  exact chance_mono fun i hi => by rw [fits i (List.mem_range.mp hi)]; exact id

/-- If the offers of `exists_le_expectedError` exist for every `ℓ`, with one share `c > 0`, then `A`
is no PAC learner. -/
theorem not_learns_of_offers (hJ : J ≠ []) {c : Rat} (hc : 0 < c)
    (offers : ∀ ℓ, 0 < ℓ → ∃ offer : Nat → α → X × Y,
      (∀ u : Nat → α, ∃ h, H h ∧ ∀ i < ℓ, h (offer i (u i)).1 = (offer i (u i)).2) ∧
      ∀ S, ∀ i < ℓ, c ≤ chance J fun j => A S (offer i j).1 ≠ (offer i j).2) : ¬Learns H A := by
  intro learns
  have half : 0 < c / 2 := by grind
  obtain ⟨m, small⟩ := learns.expectedError_le half
  obtain ⟨n, large⟩ := exists_forall_lt_natCast (m / (c / 2))
  have few : m / ((n + 1 : Nat) : Rat) < c / 2 := by
    rw [Rat.div_lt_iff' (Rat.natCast_pos.mpr n.succ_pos), ← Rat.div_lt_iff half]
    exact large _ n.le_succ
  obtain ⟨offer, fitted, errs⟩ := offers (n + 1) n.succ_pos
  obtain ⟨h, D, hh, hD, lower⟩ :=
    exists_le_expectedError hJ n.succ_pos (J.head hJ) offer fitted errs m
  have upper := small m (Nat.le_refl m) h hh D hD
  generalize m / ((n + 1 : Nat) : Rat) = share at *
  grind

/-- A class of infinite Natarajan dimension is not learnable. -/
theorem not_learnable_of_natarajan (infinite : ∀ d, DimensionAtLeast (NatarajanShatters H) d) :
    ¬Learnable H := by
  classical
  intro ⟨A, learns⟩
  refine not_learns_of_offers (J := [true, false]) (c := 1 / 2) (by simp) (by grind) ?_ learns
  intro ℓ hℓ
  obtain ⟨E, nodup, rfl, f, g, differ, shows⟩ := infinite ℓ
  let point (i : Nat) := E.getD i E[0]
  have point_eq (i) (hi : i < E.length) : point i = E[i] := by simp [point, hi]
  refine ⟨fun i b => (point i, if b then f (point i) else g (point i)),
    fun u => ?_, fun S i hi => ?_⟩
  · obtain ⟨h, hh, agrees⟩ := shows fun x => u (E.idxOf x)
    refine ⟨h, hh, fun i hi => ?_⟩
    simpa only [point_eq i hi, nodup.idxOf_getElem i hi] using agrees E[i] (List.getElem_mem hi)
  · have := differ (point i) (point_eq i hi ▸ List.getElem_mem hi)
    by_cases isF : A S (point i) = f (point i)
    · exact inv_length_le_chance (D := [true, false]) (x := false) (by simp) (by simpa [isF])
    · exact inv_length_le_chance (D := [true, false]) (x := true) (by simp) isF

end Learning
