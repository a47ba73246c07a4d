import Learning.Sampling

/-!
# Learners that are right wherever the sample has been

Two bounds on the chance of failure. In both, the sample lies in a set on which the output is right.
The sets form a chain in the first, and overlap only in a common background in the second.
-/

namespace Learning

variable {X Y : Type} [DecidableEq Y] {A : Learner X Y} {h : X → Y} {D : List X} {ε : Rat}

/-- **The chain lemma.** If the output is right at each point whose rank is at most that of some
point of the sample, then the chance of failure is at most `(1 - ε)^m`. -/
theorem failureChance_le_of_chain (rank : X → Nat)
    (right : ∀ xs, ∀ y ∈ xs, ∀ x, rank x ≤ rank y → A (label h xs) x = h x)
    (hD : D ≠ []) (hε : ε ≤ 1) (m : Nat) : failureChance A h D m ε ≤ (1 - ε) ^ m := by
  let Low (y : X) := chance D (fun x => rank x ≤ rank y) ≤ 1 - ε
  refine chance_draws_le_pow Low ?_ fun xs _ fails y hy =>
    chance_le_of_lt_error hD fails (right xs y hy)
  by_cases none : D.filter (Low ·) = []
  · rw [chance_eq_zero (by simpa using none)]
    exact (Rat.le_iff_sub_nonneg _ _).mp hε
  · have top : (D.filter (Low ·)).maxOn rank none ∈ D.filter (Low ·) := List.maxOn_mem
    refine Rat.le_trans (chance_mono fun x hx low => ?_)
      (of_decide_eq_true (List.mem_filter.mp top).2)
    exact List.le_apply_maxOn_of_mem (List.mem_filter.mpr ⟨hx, decide_eq_true low⟩)

section
open Classical
variable {R : Type} (region : X → Option R)

/-- `x` lies in the background, where `region` is `none`, or in the region `r`. -/
def Within (r : Option R) (x : X) : Prop :=
  region x = none ∨ region x = r

/-- The points `xs` lie in the background and one region, which have a mass of at most `1 - ε`. -/
private def Confined (D : List X) (ε : Rat) (xs : List X) : Prop :=
  ∃ r, chance D (Within region r) ≤ 1 - ε ∧ ∀ x ∈ xs, Within region r x

/-- A first draw outside the background fixes the region in which the other draws must stay. -/
private theorem chance_confined_cons_le {x : X} (hx : region x ≠ none) (hε : ε ≤ 1) (m : Nat) :
    chance (draws D m) (fun xs => Confined region D ε (x :: xs)) ≤ (1 - ε) ^ m := by
  have fixed {xs} (h : Confined region D ε (x :: xs)) :
      chance D (Within region (region x)) ≤ 1 - ε ∧ ∀ y ∈ xs, Within region (region x) y := by
    obtain ⟨r, light, within⟩ := h
    rw [(within x List.mem_cons_self).resolve_left hx]
    exact ⟨light, fun y hy => within y (List.mem_cons_of_mem _ hy)⟩
  by_cases light : chance D (Within region (region x)) ≤ 1 - ε
  · exact chance_draws_le_pow _ light fun _ _ h => (fixed h).2
  · rw [chance_eq_zero fun _ _ h => light (fixed h).1]
    exact Rat.pow_nonneg (by grind)

/-- The chance that `m` draws are confined is at most `2 (1 - ε/2)^m`. -/
private theorem chance_confined_le (hD : D ≠ []) (h0 : 0 ≤ ε) (h1 : ε ≤ 1) (m : Nat) :
    chance (draws D m) (Confined region D ε) ≤ 2 * (1 - ε / 2) ^ m := by
  by_cases light : chance D (region · = none) ≤ 1 - ε
  case neg =>
    rw [chance_eq_zero]
    · exact Rat.mul_nonneg (by decide) (Rat.pow_nonneg (by grind))
    · exact fun _ _ ⟨_, hr, _⟩ => light (Rat.le_trans (chance_mono fun _ _ => by exact Or.inl) hr)
  induction m with
  | zero => exact Rat.le_trans chance_le_one (by simp +decide)
  | succ m ih =>
    have first (x : X) : chance (draws D m) (fun xs => Confined region D ε (x :: xs))
        ≤ (1 - ε / 2) ^ m * (1 + indicator (region x = none)) := by
      by_cases hx : region x = none
      · have : chance (draws D m) (fun xs => Confined region D ε (x :: xs))
            ≤ chance (draws D m) (Confined region D ε) :=
          chance_mono fun _ _ ⟨r, hr, within⟩ => ⟨r, hr, (List.forall_mem_cons.mp within).2⟩
        rw [indicator_of hx]
        grind
      · rw [indicator_of_not hx, Rat.add_zero, Rat.mul_one]
        exact Rat.le_trans (chance_confined_cons_le region hx h1 m)
          (pow_le_pow (by grind) (by grind) m)
    calc chance (draws D (m + 1)) (Confined region D ε)
        ≤ mean D fun x => (1 - ε / 2) ^ m * (1 + indicator (region x = none)) := by
          rw [chance_draws_succ]
          exact mean_le_mean fun x _ => first x
      _ = (1 - ε / 2) ^ m * (1 + chance D (region · = none)) := by
          rw [mean_mul_left, mean_add, mean_const hD, chance_eq_mean]
      _ ≤ (1 - ε / 2) ^ m * (2 - ε) :=
          Rat.mul_le_mul_of_nonneg_left (by grind) (Rat.pow_nonneg (by grind))
      _ = 2 * (1 - ε / 2) ^ (m + 1) := by
          rw [Rat.pow_succ]
          grind

/-- **The one-region lemma.** Suppose that the output is the target, unless the sample lies in the
background and one region, and that it is then right on those. The chance of failure is at most
`2 (1 - ε/2)^m`, however many regions there are. -/
theorem failureChance_le_of_regions
    (right : ∀ xs, A (label h xs) = h ∨
      ∃ r, (∀ x ∈ xs, Within region r x) ∧ ∀ x, Within region r x → A (label h xs) x = h x)
    (hD : D ≠ []) (h0 : 0 ≤ ε) (h1 : ε ≤ 1) (m : Nat) :
    failureChance A h D m ε ≤ 2 * (1 - ε / 2) ^ m := by
  refine Rat.le_trans (chance_mono fun xs _ fails => ?_) (chance_confined_le region hD h0 h1 m)
  obtain exact | ⟨r, within, right⟩ := right xs
  · rw [exact, error_self] at fails
    exact absurd h0 (Rat.not_le.mpr fails)
  · exact ⟨r, chance_le_of_lt_error hD fails right, within⟩

end

end Learning
