import Learning.Counts
import Learning.Order
import Paper.Statements.Validation

/-!
# Theorem 3.8

Train on the first `k` examples. Keep the output if it errs on at most a share `1 / r` of the
others, and otherwise fall back on a hypothesis that fits the whole sample.
-/

namespace Paper.Validation

open Learning

variable {X Y : Type} [DecidableEq Y] {H : Class X Y} {A F : Learner X Y} {r k : Nat}

/-- Train `A` on `k` examples and validate it on the others. If that fails or `r < 2`, use `F`. -/
def validated (A F : Learner X Y) (r k : Nat) : Learner X Y := fun S =>
  if 2 ≤ r ∧ r * mistakes (A (S.take k)) (S.drop k) ≤ S.length - k then A (S.take k) else F S

/-- The output errs on at most a share `2 / r` of a sample that the fallback fits. -/
theorem empiricalRisk_validated_le {S : Sample X Y} (fits : Fits (F S) S)
    (short : r * k ≤ S.length) :
    empiricalRisk (validated A F r k S) S ≤ 2 / (r : Rat) := by
  show (mistakes (validated A F r k S) S : Rat) / (S.length : Rat) ≤ _
  have nonneg : 0 ≤ 2 / (r : Rat) := Rat.mul_nonneg (by decide) (inv_natCast_nonneg r)
  by_cases empty : S = []
  · simpa [empty, Rat.div_def] using nonneg
  unfold validated
  split
  case isTrue passes =>
    generalize A (S.take k) = h at passes
    have parts : mistakes h S = mistakes h (S.take k) + mistakes h (S.drop k) := by
      rw [mistakes, mistakes, mistakes, ← List.countP_append, List.take_append_drop]
    have first : r * mistakes h (S.take k) ≤ r * k :=
      Nat.mul_le_mul_left r (Nat.le_trans List.countP_le_length (List.length_take_le k S))
    have few : mistakes h S * r ≤ 2 * S.length := by
      rw [Nat.mul_comm, parts, Nat.mul_add]
      omega
    rw [div_le_iff (length_pos empty), Rat.mul_comm, Rat.div_def, ← Rat.mul_assoc, ← Rat.div_def,
      le_div_iff (Rat.natCast_pos.mpr (by omega)), Rat.mul_comm _ 2]
    simpa using Rat.natCast_le_natCast.mpr few
  case isFalse =>
    rw [Fits.mistakes_eq_zero fits]
    simpa [Rat.div_def] using nonneg

/-- By Markov's inequality, an error of at most `1 / r²` is turned down with chance at most
`1 / r`. -/
theorem chance_rejected_le {D : List X} (hD : D ≠ []) {f h : X → Y} {l : Nat} (hl : 0 < l)
    (hr : 0 < r) (good : error D f h ≤ 1 / (r * r : Rat)) :
    chance (draws D l) (fun ys => l < r * mistakes f (label h ys)) ≤ 1 / (r : Rat) := by
  have r_pos : (0 : Rat) < r := Rat.natCast_pos.mpr hr
  have count (ys) : r * hits (fun x => f x ≠ h x) ys = (r * mistakes f (label h ys) : Nat) := by
    simp [hits_eq, mistakes, label, Function.comp_def]
  have markov : l * chance (draws D l) (fun ys => l < r * mistakes f (label h ys))
      ≤ mean (draws D l) fun ys => r * hits (fun x => f x ≠ h x) ys :=
    mul_chance_le_mean (fun ys _ => count ys ▸ Rat.natCast_nonneg) fun ys _ many =>
      count ys ▸ Rat.natCast_le_natCast.mpr (Nat.le_of_lt many)
  rw [mean_mul_left, mean_hits hD, ← error] at markov
  rw [← Rat.mul_assoc, Rat.mul_comm r, Rat.mul_assoc] at markov
  refine Rat.le_trans (Rat.le_of_mul_le_mul_left markov (Rat.natCast_pos.mpr hl)) ?_
  rw [le_div_iff r_pos, Rat.mul_comm r, Rat.mul_assoc]
  exact (le_div_iff (Rat.mul_pos r_pos r_pos)).mp good

/-- The validated learner fails only if `A` does, or if a good output is turned down. -/
theorem failureChance_validated_le {D : List X} (hD : D ≠ []) {h : X → Y} {l : Nat} (hl : 0 < l)
    (hr : 2 ≤ r) :
    failureChance (validated A F r k) h D (k + l) (1 / (r * r : Rat))
      ≤ failureChance A h D k (1 / (r * r : Rat)) + 1 / (r : Rat) := by
  rw [failureChance, failureChance, chance_eq_mean, chance_eq_mean, mean_draws_add]
  conv => rhs; rw [← mean_const (c := 1 / (r : Rat)) (draws_ne_nil (m := k) hD), ← mean_add]
  refine mean_le_mean fun xs hxs => ?_
  rw [← chance_eq_mean]
  by_cases bad : 1 / (r * r : Rat) < error D (A (label h xs)) h
  · have : 0 ≤ 1 / (r : Rat) := Rat.mul_nonneg (by decide) (inv_natCast_nonneg r)
    rw [indicator_of bad]
    exact Rat.le_trans chance_le_one
      (by simpa [Rat.add_zero] using (Rat.add_le_add_left (c := 1)).mpr this)
  rw [indicator_of_not bad, Rat.zero_add]
  refine Rat.le_trans (chance_mono fun ys hys fails => ?_)
    (chance_rejected_le hD hl (by omega) (Rat.not_lt.mp bad))
  refine Nat.lt_of_not_le fun passes => bad ?_
  have first : (label h xs).length = k := by simpa [label] using length_of_mem_draws hxs
  have second : (label h ys).length = l := by simpa [label] using length_of_mem_draws hys
  rw [label, List.map_append, ← label, ← label, validated, List.take_left' first,
    List.drop_left' first, if_pos ⟨hr, by simpa [first, second] using passes⟩] at fails
  exact fails

/-- There is a largest `r` with `r · size r ≤ m`, if no size is 0. -/
theorem exists_largest (size : Nat → Nat) (positive : ∀ r, 1 ≤ size r) (m : Nat) :
    ∃ r, r * size r ≤ m ∧ ∀ R, R * size R ≤ m → R ≤ r := by
  obtain ⟨r, short, largest⟩ := exists_minimises (fun r : Nat => -(r : Int))
    (P := fun r => r * size r ≤ m) (List.range (m + 1))
    (fun r le => List.mem_range.mpr <| Nat.lt_succ_of_le <|
      Nat.le_trans (Nat.le_mul_of_pos_right r (positive r)) le) ⟨0, by simp⟩
  exact ⟨r, short, fun R le => by simpa using largest R le⟩

omit [DecidableEq Y] in
/-- A class with a proper learner has one that fits every realizable sample. -/
theorem exists_proper_fits (proper : Proper H A) :
    ∃ F : Learner X Y, ∀ S, H (F S) ∧ (Realizable H S → Fits (F S) S) := by
  refine Classical.axiomOfChoice (r := fun S f => H f ∧ (Realizable H S → Fits f S)) fun S => ?_
  by_cases realizable : Realizable H S
  · exact realizable.imp fun _ ⟨member, fits⟩ => ⟨member, fun _ => fits⟩
  · exact ⟨A S, proper S, fun h => absurd h realizable⟩

/-- With `r ≥ R` and `r k ≤ m`, the validated learner meets the accuracy and confidence of `R`. -/
theorem failureChance_validated_le_of_suffices {R m : Nat} {ε δ : Rat} (hR : 2 ≤ R) (le : R ≤ r)
    (hk : 1 ≤ k) (short : r * k ≤ m) (hε : 1 / (R * R : Rat) ≤ ε) (hδ : 2 / (R : Rat) ≤ δ)
    (base : Suffices H A (1 / (r * r : Rat)) (1 / (r : Rat)) k) {h : X → Y} (hh : H h) {D : List X}
    (hD : D ≠ []) : failureChance (validated A F r k) h D m ε ≤ δ := by
  have R_pos : (0 : Rat) < R := Rat.natCast_pos.mpr (by omega)
  have cast : (R : Rat) ≤ r := Rat.natCast_le_natCast.mpr le
  have accuracy : 1 / (r * r : Rat) ≤ ε := Rat.le_trans (div_le_div (by decide)
    (Rat.mul_pos R_pos R_pos) (mul_le_mul cast cast Rat.natCast_nonneg Rat.natCast_nonneg)) hε
  have twice : 2 * k ≤ r * k := Nat.mul_le_mul_right k (by omega)
  obtain ⟨l, rfl⟩ : ∃ l, m = k + l := ⟨m - k, by omega⟩
  calc failureChance (validated A F r k) h D (k + l) ε
      ≤ failureChance (validated A F r k) h D (k + l) (1 / (r * r : Rat)) :=
        chance_mono fun _ _ => Std.lt_of_le_of_lt accuracy
    _ ≤ failureChance A h D k (1 / (r * r : Rat)) + 1 / (r : Rat) :=
        failureChance_validated_le hD (by omega) (by omega)
    _ ≤ 1 / (r : Rat) + 1 / (r : Rat) := Rat.add_le_add_right.mpr (base k (Nat.le_refl k) h hh D hD)
    _ = 2 / (r : Rat) := by
        simp only [Rat.div_def, ← Rat.add_mul, show (1 + 1 : Rat) = 2 by decide +kernel]
    _ ≤ δ := Rat.le_trans (div_le_div (by decide) R_pos cast) hδ

/-- The reciprocal of a whole number from 2 on is strictly between 0 and 1. -/
theorem one_div_mem (hr : 2 ≤ r) : 0 < 1 / (r : Rat) ∧ 1 / (r : Rat) < 1 := by
  have positive : (0 : Rat) < r := Rat.natCast_pos.mpr (by omega)
  refine ⟨div_pos (by decide) positive, ?_⟩
  rw [Rat.div_lt_iff positive, Rat.one_mul]
  exact Rat.natCast_lt_natCast.mpr hr

end Validation

open Learning Validation

/-- **Theorem 3.8.** -/
theorem theorem_3_8 : Statement.theorem_3_8 := by
  intro X Y _ H A n proper positive complexity
  let size (r : Nat) := n (1 / (r * r : Rat)) (1 / (r : Rat))
  obtain ⟨r, largest⟩ := Classical.axiomOfChoice (exists_largest size fun _ => positive _ _)
  obtain ⟨F, fallback⟩ := exists_proper_fits proper
  let B : Learner X Y := fun S => validated A F (r S.length) (size (r S.length)) S
  have rate (ε δ : Rat) (R : Nat) (hR : 2 ≤ R) (hε : 1 / (R * R : Rat) ≤ ε)
      (hδ : 2 / (R : Rat) ≤ δ) : Suffices H B ε δ (R * size R) := by
    intro m hm h hh D hD
    have le : R ≤ r m := (largest m).2 R hm
    have two : 2 ≤ r m := by omega
    have square := one_div_mem (Nat.le_trans two (Nat.le_mul_self _))
    rw [Rat.natCast_mul] at square
    have base := complexity _ _ square.1 square.2 (one_div_mem two).1 (one_div_mem two).2
    refine Rat.le_trans (chance_mono fun xs drawn fails => ?_)
      (failureChance_validated_le_of_suffices (F := F) hR le (positive _ _)
        (largest m).1 hε hδ base hh hD)
    have length : (label h xs).length = m := by simpa [label] using length_of_mem_draws drawn
    simpa only [B, length] using fails
  refine ⟨B, fun m => 2 / (r m : Rat), fun S => ?_, fun ε δ hε hδ => ?_, fun η hη => ?_,
    fun S realizable => empiricalRisk_validated_le ((fallback S).2 realizable) (largest _).1, rate⟩
  · simp only [B, validated]
    split
    · exact proper _
    · exact (fallback S).1
  · obtain ⟨R₁, accurate⟩ := exists_forall_div_le 1 hε
    obtain ⟨R₂, confident⟩ := exists_forall_div_le 2 hδ
    refine ⟨_, rate ε δ (R₁ + R₂ + 2) (by omega) ?_ (confident _ (by omega))⟩
    rw [← Rat.natCast_mul]
    exact accurate _ (Nat.le_trans (by omega) (Nat.le_mul_self _))
  · obtain ⟨R, small⟩ := exists_forall_div_le 2 hη
    exact ⟨R * size R, fun m hm =>
      ⟨Rat.mul_nonneg (by decide) (inv_natCast_nonneg _), small _ ((largest m).2 R hm)⟩⟩

end Paper
