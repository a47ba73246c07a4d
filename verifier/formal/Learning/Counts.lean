import Learning.Cube

/-!
# The number of draws that fall in a set

Its mean, its variance, Chebyshev's bound on its lower tail, and the choice of a light point among
many by the fewest draws.
-/

namespace Learning

variable {α : Type} {D : List α} {m : Nat}

/-- The number of entries of `xs` that satisfy `p`, as a rational number. -/
def hits (p : α → Prop) [DecidablePred p] (xs : List α) : Rat :=
  sumOver xs fun x => indicator (p x)

variable {p : α → Prop} [DecidablePred p]

/-- `hits` is a count. -/
theorem hits_eq {xs : List α} : hits p xs = (xs.countP fun x => p x : Nat) :=
  sumOver_indicator

/-- The mean of a function of one indicator. -/
theorem mean_comp_indicator (hD : D ≠ []) (F : Rat → Rat) :
    mean D (fun x => F (indicator (p x))) = F 0 + (F 1 - F 0) * chance D p := by
  have linear (x) : F (indicator (p x)) = F 0 + (F 1 - F 0) * indicator (p x) := by
    by_cases h : p x
    · rw [indicator_of h]
      grind only
    · rw [indicator_of_not h]
      grind only
  rw [mean_congr fun x _ => linear x, mean_add, mean_const hD, mean_mul_left, chance_eq_mean]

/-- Of `m` draws, `m` times the mass of a set fall in it on average. -/
theorem mean_hits (hD : D ≠ []) : mean (draws D m) (hits p) = m * chance D p := by
  induction m with
  | zero => simp [hits]
  | succ m ih =>
    have step (x) : mean (draws D m) (fun xs => hits p (x :: xs))
        = indicator (p x) + m * chance D p := by
      rw [← ih, ← mean_const (c := indicator (p x)) (draws_ne_nil (m := m) hD), ← mean_add]
      rfl
    rw [mean_draws_succ, mean_congr fun x _ => step x, mean_add, mean_const hD, ← chance_eq_mean]
    grind only

/-- The mean square distance of the count from `c`: its squared bias plus its variance. -/
theorem mean_hits_sub_sq (hD : D ≠ []) (c : Rat) :
    mean (draws D m) (fun xs => (hits p xs - c) ^ 2)
      = (m * chance D p - c) ^ 2 + m * chance D p * (1 - chance D p) := by
  induction m generalizing c with
  | zero => simp [hits, Rat.add_zero]
  | succ m ih =>
    have shift (x xs) : hits p (x :: xs) - c = hits p xs - (c - indicator (p x)) := by
      simp only [hits, sumOver_cons]
      grind only
    simp only [mean_draws_succ, shift, ih]
    rw [mean_comp_indicator hD fun t =>
      (m * chance D p - (c - t)) ^ 2 + m * chance D p * (1 - chance D p)]
    clear ih shift
    grind only

/-- **Chebyshev's bound.** A set of mass at least `μ` gets at most `m μ / 2` of `m` draws with
chance at most `4 / (m μ)`. -/
theorem mul_chance_scarce_le (hD : D ≠ []) {μ : Rat} (heavy : μ ≤ chance D p) :
    m * μ * chance (draws D m) (fun xs => 2 * hits p xs ≤ m * μ) ≤ 4 := by
  have larger := Rat.mul_le_mul_of_nonneg_left heavy (Rat.natCast_nonneg (a := m))
  have nonneg : 0 ≤ m * chance D p := Rat.mul_nonneg Rat.natCast_nonneg chance_nonneg
  have variance := mean_hits_sub_sq (p := p) (m := m) hD (m * chance D p)
  have slack : 0 ≤ m * chance D p * chance D p := Rat.mul_nonneg nonneg chance_nonneg
  generalize m * chance D p = e at larger nonneg variance slack
  have markov : e * e / 4 * chance (draws D m) (fun xs => 2 * hits p xs ≤ m * μ)
      ≤ mean (draws D m) fun xs => (hits p xs - e) ^ 2 := by
    refine mul_chance_le_mean (fun _ _ => Lean.Grind.OrderedRing.sq_nonneg) fun xs _ scarce => ?_
    have gap : e ≤ 2 * (e - hits p xs) := by grind only
    have := mul_le_mul gap gap nonneg nonneg
    clear variance slack
    grind only
  refine Rat.le_trans (Rat.mul_le_mul_of_nonneg_right larger chance_nonneg) ?_
  rw [variance] at markov
  generalize chance (draws D m) (fun xs => 2 * hits p xs ≤ m * μ) = t at markov
  obtain positive | rfl := Rat.le_iff_lt_or_eq.mp nonneg
  · refine Rat.le_of_mul_le_mul_left ?_ positive
    clear variance larger heavy
    grind only
  · simp +decide

variable [DecidableEq α] {markers : List α}

/-- A point is at most one of several distinct markers. -/
private theorem sumOver_indicator_eq_le (nodup : markers.Nodup) (x : α) :
    sumOver markers (fun z => indicator (x = z)) ≤ 1 :=
  sumOver_indicator_le (q := True) nodup (fun _ _ ha hb => ha.symm.trans hb) fun _ _ => trivial

/-- One of `N` distinct markers is at most a share `1 / N` of any sample. -/
theorem exists_rare (nodup : markers.Nodup) (nonempty : markers ≠ []) (xs : List α) :
    ∃ z ∈ markers, hits (· = z) xs * markers.length ≤ xs.length := by
  obtain ⟨z, member, least⟩ := exists_le_mean nonempty fun z => hits (· = z) xs
  refine ⟨z, member, Rat.le_trans ((le_div_iff (length_pos nonempty)).mp least) ?_⟩
  show sumOver markers (fun z => sumOver xs fun x => indicator (x = z)) ≤ _
  rw [sumOver_comm]
  simpa using sumOver_le (D := xs) fun x _ => sumOver_indicator_eq_le nodup x

/-- **The light marker.** Among `N ≥ 2 / η` markers, one that is heavier than `η` gets at most a
share `1 / N` of `m` draws with chance at most `4 / (m η²)`. -/
theorem chance_rare_heavy_le (hD : D ≠ []) (nodup : markers.Nodup) {η : Rat} (hη : 0 < η)
    (many : 2 ≤ markers.length * η) (hm : 0 < m) :
    chance (draws D m) (fun xs =>
        ∃ z ∈ markers, η < chance D (· = z) ∧ hits (· = z) xs * markers.length ≤ m)
      ≤ 4 / (m * η * η) := by
  have scale : 0 < m * η := Rat.mul_pos (Rat.natCast_pos.mpr hm) hη
  have bound : 0 < 4 / (m * η * η) := div_pos (by decide) (Rat.mul_pos scale hη)
  have each (z) : chance (draws D m) (fun xs => η < chance D (· = z) ∧ 2 * hits (· = z) xs ≤ m * η)
      ≤ 4 / (m * η * η) * chance D (· = z) := by
    by_cases heavy : η < chance D (· = z)
    · refine Rat.le_trans (chance_mono fun _ _ => And.right) (Rat.le_trans ?_
        (Rat.mul_le_mul_of_nonneg_left (Rat.le_of_lt heavy) (Rat.le_of_lt bound)))
      rw [Rat.div_def, Rat.inv_mul_rev, Rat.mul_comm η⁻¹, ← Rat.mul_assoc, Rat.mul_assoc _ η⁻¹,
        Rat.inv_mul_cancel η (Rat.ne_of_gt hη), Rat.mul_one, ← Rat.div_def, le_div_iff scale,
        Rat.mul_comm]
      exact mul_chance_scarce_le hD (Rat.le_of_lt heavy)
    · rw [chance_eq_zero fun _ _ both => heavy both.1]
      exact Rat.mul_nonneg (Rat.le_of_lt bound) chance_nonneg
  have total : sumOver markers (fun z => chance D (· = z)) ≤ 1 := by
    simp only [chance_eq_mean, ← mean_sumOver (F := fun x z => indicator (x = z))]
    exact mean_le hD fun x _ => sumOver_indicator_eq_le nodup x
  calc _ ≤ sumOver markers fun z =>
          chance (draws D m) fun xs => η < chance D (· = z) ∧ 2 * hits (· = z) xs ≤ m * η := by
        refine chance_le_sumOver fun xs _ ⟨z, member, heavy, rare⟩ => ⟨z, member, heavy, ?_⟩
        have nonneg : 0 ≤ hits (· = z) xs := hits_eq (p := (· = z)) ▸ Rat.natCast_nonneg
        refine Rat.le_trans (Rat.mul_le_mul_of_nonneg_right many nonneg) ?_
        rw [Rat.mul_comm, ← Rat.mul_assoc]
        exact Rat.mul_le_mul_of_nonneg_right rare (Rat.le_of_lt hη)
    _ ≤ sumOver markers fun z => 4 / (m * η * η) * chance D (· = z) :=
        sumOver_le_sumOver fun z _ => each z
    _ ≤ 4 / (m * η * η) := by
        rw [sumOver_mul_left]
        simpa using Rat.mul_le_mul_of_nonneg_left total (Rat.le_of_lt bound)

end Learning
