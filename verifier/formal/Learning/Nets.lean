import Learning.Risk
import Learning.Sauer
import Learning.Symmetrization

/-!
# The ε-net theorem

Take a family of sets of VC dimension at most `d`. The chance that `m` draws hit some member of mass
above `ε` at most `a` times is at most `(8 / ε) ^ (d + a) * (1 - ε / 8) ^ m`. So a learner whose
errors lie in such families is a PAC learner, provided that `d + a = o(m)`.
-/

namespace Learning

variable {X Y : Type} {D : List X} {m : Nat} {ε : Rat}

/-- A class of VC dimension at most `d` shows at most `(8 / ε) ^ d * (1 + ε / 8) ^ n` patterns on
`n` points. -/
theorem exists_covers_of_dimensionAtMost (positive : 0 < ε) (le_one : ε ≤ 1) {F : Class X Bool}
    {d : Nat} (small : DimensionAtMost (VCShatters F) d) (E : List X) :
    ∃ G, (G.length : Rat) ≤ (8 / ε) ^ d * (1 + ε / 8) ^ E.length ∧ Covers G F E := by
  obtain ⟨G, size, covers⟩ := exists_covers_mul_pow_le (t := ε / 8) (k := d + 1) (by grind only)
    (by grind only) E fun T nodup _ shatters => Nat.lt_succ_of_le (small T nodup shatters)
  refine ⟨G, ?_, covers⟩
  have cancel : (ε / 8) ^ d * (8 / ε) ^ d = 1 := by
    rw [← Lean.Grind.CommSemiring.mul_pow, show ε / 8 * (8 / ε) = 1 by clear size; grind only,
      Lean.Grind.Semiring.one_pow]
  rw [Rat.pow_succ, ← Rat.mul_assoc, Rat.mul_comm _ (ε / 8)] at size
  have := Rat.mul_le_mul_of_nonneg_right
    (Rat.le_of_mul_le_mul_left size (div_pos positive (by decide)))
    (Rat.pow_nonneg (n := d) (Rat.le_of_lt (div_pos (a := 8) (by decide) positive)))
  rwa [Rat.mul_assoc, cancel, Rat.mul_one, Rat.mul_comm] at this

/-- **The ε-net theorem,** for a set that is chosen from the sample. On the event `P` the set has a
mass above `ε`, is in a family of VC dimension at most `d`, and is hit at most `a` times. -/
theorem chance_few_hits_le (hD : D ≠ []) (positive : 0 < ε) (le_one : ε ≤ 1) {F : Class X Bool}
    {d a : Nat} (small : DimensionAtMost (VCShatters F) d) (chosen : List X → X → Bool)
    (P : List X → Prop) [DecidablePred P]
    (event : ∀ xs, xs.length = m → P xs →
      ε < chance D (chosen xs ·) ∧ F (chosen xs) ∧ xs.countP (chosen xs) ≤ a) :
    chance (draws D m) P ≤ (8 / ε) ^ (d + a) * (1 - ε / 8) ^ m := by
  have ratio : 2 ≤ 8 / ε := (le_div_iff positive).2 (by grind only)
  have growth : 0 < (1 + ε * (1 / 2)) ^ m := Rat.pow_pos (by grind only)
  have decay : 0 ≤ (1 - ε / 8) ^ m := Rat.pow_nonneg (by clear growth; grind only)
  have halves : 0 < (1 / 2 : Rat) ^ a := Rat.pow_pos (by decide +kernel)
  have patterns : 0 ≤ (8 / ε) ^ d := Rat.pow_nonneg (Rat.le_trans (by decide) ratio)
  have upper := mean_score_le (m := m) (B := (8 / ε) ^ d * (1 + ε / 8) ^ (2 * m)) hD chosen P
    fun E length => by
      obtain ⟨G, size, covers⟩ := exists_covers_of_dimensionAtMost positive le_one small E
      exact ⟨G, length ▸ size, fun xs hxs holds => covers _ (event xs hxs holds).2.1⟩
  have lower : (1 / 2) ^ a * (1 + ε * (1 / 2)) ^ m * chance (draws D m) P ≤ mean (draws D m)
      fun xs => mean (draws D m) fun ys => indicator (P xs) * score (chosen xs) xs ys := by
    refine mul_chance_le_mean (fun _ _ => mean_nonneg fun _ _ =>
      Rat.mul_nonneg indicator_nonneg (score_nonneg ..)) fun xs drawn holds => ?_
    obtain ⟨heavy, _, hits⟩ := event xs (length_of_mem_draws drawn) holds
    simp only [indicator_of holds, Rat.one_mul, score, mean_mul_left, mean_pow_countP hD]
    refine mul_le_mul (pow_le_pow_of_le (by decide +kernel) (by decide +kernel) hits)
      (pow_le_pow ?_ ?_ m) (Rat.le_of_lt halves) (Rat.le_of_lt growth)
    all_goals
      clear upper event growth decay halves patterns ratio
      grind only
  have rates : (1 + ε / 8) ^ (2 * m) ≤ (1 + ε * (1 / 2)) ^ m * (1 - ε / 8) ^ m := by
    clear upper lower event growth decay halves patterns ratio
    rw [Nat.two_mul, Lean.Grind.Semiring.pow_add, ← Lean.Grind.CommSemiring.mul_pow,
      ← Lean.Grind.CommSemiring.mul_pow]
    have := Rat.mul_le_mul_of_nonneg_left le_one (Rat.le_of_lt positive)
    exact pow_le_pow (mul_self_nonneg _) (by grind only) m
  have hits : 1 ≤ (1 / 2 : Rat) ^ a * (8 / ε) ^ a := by
    rw [← Lean.Grind.CommSemiring.mul_pow]
    refine Rat.le_trans (by simp [Lean.Grind.Semiring.one_pow])
      (pow_le_pow (a := 1) (by decide) ?_ a)
    clear upper lower event growth decay halves patterns rates
    generalize 8 / ε = K at ratio
    grind only
  refine Rat.le_of_mul_le_mul_left (Rat.le_trans lower (Rat.le_trans upper ?_))
    (Rat.mul_pos halves growth)
  calc _ ≤ (8 / ε) ^ d * ((1 + ε * (1 / 2)) ^ m * (1 - ε / 8) ^ m) * 1 := by
        simpa using Rat.mul_le_mul_of_nonneg_left rates patterns
    _ ≤ _ := Rat.mul_le_mul_of_nonneg_left hits
        (Rat.mul_nonneg patterns (Rat.mul_nonneg (Rat.le_of_lt growth) decay))
    _ = _ := by
        have rearrange (a b c d e : Rat) : a * (b * c) * (d * e) = d * b * (a * e * c) := by
          clear upper lower event growth decay halves patterns rates hits ratio
          grind only
        rw [rearrange, Lean.Grind.Semiring.pow_add]

/-- `K ^ j * (1 - e) ^ m` tends to 0 when `j` is a small enough share of `m`. -/
theorem exists_forall_pow_mul_pow_le {K e δ : Rat} (hK : 0 < K) (positive : 0 < e) (le_one : e ≤ 1)
    (hδ : 0 < δ) : ∃ q n : Nat, ∀ m j, n ≤ m → q * j ≤ m → K ^ j * (1 - e) ^ m ≤ δ := by
  obtain ⟨q, pays⟩ := exists_forall_one_sub_pow_le positive le_one (div_pos (a := 1) (by decide) hK)
  obtain ⟨n, small⟩ := exists_forall_one_sub_pow_le positive le_one hδ
  have nonneg (i : Nat) : 0 ≤ (1 - e) ^ i := Rat.pow_nonneg ((Rat.le_iff_sub_nonneg _ _).1 le_one)
  have paid (j i : Nat) : K ^ j * (1 - e) ^ (q * j + i) ≤ (1 - e) ^ i := by
    induction j with
    | zero => simp
    | succ j ih =>
      have := mul_le_mul ((le_div_iff hK).1 (pays q q.le_refl)) ih
        (Rat.mul_nonneg (nonneg _) (Rat.le_of_lt hK))
        (Rat.mul_nonneg (Rat.pow_nonneg (Rat.le_of_lt hK)) (nonneg _))
      rw [Rat.one_mul] at this
      refine Rat.le_trans (Std.le_of_eq ?_) this
      simp only [Nat.mul_succ, Lean.Grind.Semiring.pow_add, Rat.pow_one]
      clear pays small nonneg ih this
      generalize K ^ j = a, (1 - e) ^ (q * j) = b, (1 - e) ^ q = c, (1 - e) ^ i = d
      grind only
  refine ⟨2 * q, 2 * n, fun m j large share => ?_⟩
  rw [Nat.mul_assoc] at share
  rw [show m = q * j + (m - q * j) by omega]
  exact Rat.le_trans (paid j _) (small _ (by omega))

/-! ## Learners whose errors lie in a simple family -/

variable [DecidableEq Y] {A : Learner X Y} {h : X → Y}

/-- On every `m` points that `h` labels, `A` outputs `h`, or a member of `G` that makes at most `a`
mistakes on them. -/
def OutputsFrom (A : Learner X Y) (h : X → Y) (m : Nat) (G : Class X Y) (a : Nat) : Prop :=
  ∀ xs : List X, xs.length = m →
    A (label h xs) = h ∨ G (A (label h xs)) ∧ mistakes (A (label h xs)) (label h xs) ≤ a

/-- A set that the disagreements with `h` shatter is graph-shattered around `h`. -/
theorem graphShatters_of_disagreements {G : Class X Y} {E : List X}
    (shatters : VCShatters (Disagreements G h) E) : GraphShatters G E := by
  refine ⟨h, fun pattern => ?_⟩
  obtain ⟨_, ⟨g, member, rfl⟩, shows⟩ := shatters fun x => !pattern x
  refine ⟨g, member, fun x mem => ?_⟩
  have differs : decide (g x ≠ h x) = !pattern x := shows x mem
  cases value : pattern x <;> simpa [value] using differs

/-- The chance of failure of a learner whose disagreements with the target have VC dimension at most
`d`, and that makes at most `a` training mistakes. -/
theorem failureChance_le_of_dimension (hD : D ≠ []) (positive : 0 < ε) (le_one : ε ≤ 1)
    {G : Class X Y} {d a : Nat} (small : DimensionAtMost (VCShatters (Disagreements G h)) d)
    (outputs : OutputsFrom A h m G a) :
    failureChance A h D m ε ≤ (8 / ε) ^ (d + a) * (1 - ε / 8) ^ m := by
  refine chance_few_hits_le hD positive le_one small (fun xs x => A (label h xs) x ≠ h x) _ ?_
  intro xs length fails
  obtain exact | ⟨member, few⟩ := outputs xs length
  · rw [exact, error_self] at fails
    exact absurd positive (Rat.not_lt.2 (Rat.le_of_lt fails))
  · refine ⟨by simpa [error] using fails, ⟨_, member, rfl⟩, ?_⟩
    rwa [mistakes_label] at few

/-- A learner is a PAC learner if that dimension and its training mistakes are both `o(m)`. -/
theorem learns_of_dimension {H : Class X Y}
    (sublinear : ∀ q : Nat, ∃ n, ∀ m, n ≤ m → ∀ h, H h → ∃ G d a, q * (d + a) ≤ m ∧
      DimensionAtMost (VCShatters (Disagreements G h)) d ∧ OutputsFrom A h m G a) :
    Learns H A := by
  refine learns_of_lt_one fun ε δ positive lt_one hδ => ?_
  obtain ⟨q, n, tail⟩ := exists_forall_pow_mul_pow_le (K := 8 / ε) (e := ε / 8)
    (div_pos (by decide) positive) (div_pos positive (by decide))
      (by clear sublinear; grind only) hδ
  obtain ⟨n', simple⟩ := sublinear q
  refine ⟨n + n', fun m large h member D hD => ?_⟩
  obtain ⟨G, d, a, share, small, outputs⟩ := simple m (by omega) h member
  exact Rat.le_trans (failureChance_le_of_dimension hD positive (Rat.le_of_lt lt_one) small outputs)
    (tail m _ (by omega) share)

/-- Every consistent learner learns a class of finite graph dimension. -/
theorem Consistent.learns {H : Class X Y} {d : Nat} (consistent : Consistent H A)
    (small : DimensionAtMost (GraphShatters H) d) : Learns H A := by
  refine learns_of_dimension fun q => ⟨q * d, fun m large h member => ⟨H, d, 0, large, ?_, ?_⟩⟩
  · exact fun E nodup shatters => small E nodup (graphShatters_of_disagreements shatters)
  · intro xs _
    have output := consistent _ (realizable_label member xs)
    exact .inr ⟨output.1, Nat.le_of_eq (mistakes_eq_zero.2 output.2)⟩

end Learning
