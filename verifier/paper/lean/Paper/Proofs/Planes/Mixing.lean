import Learning.Mean
import Paper.Statements.Planes

/-!
# Lemma A.3

Count the points of `A` on each line. The axioms give the sum of these counts and of their squares,
and so their variance. The inequality of Cauchy and Schwarz bounds their deviation on `B`.
-/

namespace Paper.Plane

open Learning

variable {α : Type} {q : Nat} (P : Plane q)

/-- The entries of `M Mᵀ`. -/
theorem count_common (x y : Fin (size q)) :
    count (fun l => P.on x l && P.on y l) = (if x = y then q else 0) + 1 := by
  by_cases same : x = y
  · simpa [same] using P.count_lines y
  · simpa [same] using P.count_joins x y same

/-- Two distinct points lie on at most one line. -/
theorem line_unique {x y l k : Fin (size q)} (differ : x ≠ y) (xl : P.on x l) (yl : P.on y l)
    (xk : P.on x k) (yk : P.on y k) : l = k := by
  have one := P.count_joins x y differ
  rw [count, List.countP_eq_length_filter, List.length_eq_one_iff] at one
  obtain ⟨line, only⟩ := one
  have eq_line (i) (xi : P.on x i) (yi : P.on y i) : i = line := by
    rw [← List.mem_singleton, ← only]
    simp [xi, yi]
  rw [eq_line l xl yl, eq_line k xk yk]

/-- The number of the points `xs` on the line `l`. -/
def load (xs : List (Fin (size q))) (l : Fin (size q)) : Rat :=
  sumOver xs fun x => indicator (P.on x l)

/-- The loads sum to `d` for each point. -/
theorem sumOver_load (xs : List (Fin (size q))) :
    sumOver (List.finRange (size q)) (P.load xs) = xs.length * (q + 1) := by
  unfold load
  rw [sumOver_comm, ← sumOver_const]
  refine sumOver_congr fun x _ => ?_
  simpa [sumOver_indicator, count] using congrArg (Nat.cast : Nat → Rat) (P.count_lines x)

/-- The squares of the loads of `a` distinct points sum to `a (q + a)`. -/
theorem sumOver_load_mul_self {xs : List (Fin (size q))} (nodup : xs.Nodup) :
    sumOver (List.finRange (size q)) (fun l => P.load xs l * P.load xs l)
      = xs.length * (q + xs.length) := by
  have square (l) : P.load xs l * P.load xs l
      = sumOver xs fun x => sumOver xs fun y => indicator (P.on x l && P.on y l) := by
    conv => lhs; rhs; rw [load]
    rw [← sumOver_mul_left]
    refine sumOver_congr fun x _ => ?_
    cases P.on x l <;> simp [indicator, load, sumOver_const]
  have entry (x y) : sumOver (List.finRange (size q)) (fun l => indicator (P.on x l && P.on y l))
      = q * indicator (y = x) + 1 := by
    have := P.count_common x y
    rw [sumOver_indicator]
    by_cases same : x = y <;> simp_all [count, indicator, Rat.zero_add, eq_comm (a := y)]
  simp only [square]
  rw [sumOver_comm, ← sumOver_const]
  refine sumOver_congr fun x hx => ?_
  have once : xs.countP (fun y => y = x) = 1 := by
    simpa [hx, List.count, Bool.beq_eq_decide_eq] using nodup.count (a := x)
  rw [sumOver_comm]
  simp only [entry]
  rw [sumOver_add, sumOver_mul_left, sumOver_indicator, once, sumOver_const]
  simp

/-- The squared deviations of the loads from their mean sum to at most `q a`. -/
theorem sumOver_deviation_le {xs : List (Fin (size q))} (nodup : xs.Nodup) {μ : Rat}
    (hμ : μ = (q + 1) / (size q : Rat) * xs.length) :
    sumOver (List.finRange (size q)) (fun l => (P.load xs l - μ) * (P.load xs l - μ))
      ≤ q * xs.length := by
  have expand (t : Rat) : (t - μ) * (t - μ) = t * t + (-2 * μ * t + μ * μ) := by grind
  simp only [expand]
  rw [sumOver_add, sumOver_add, sumOver_mul_left (c := -2 * μ), sumOver_const,
    P.sumOver_load_mul_self nodup, P.sumOver_load, List.length_finRange]
  have positive : (0 : Rat) < (size q : Nat) := Rat.natCast_pos.mpr (Nat.succ_pos _)
  have size_eq : ((size q : Nat) : Rat) = q * q + q + 1 := by simp
  generalize ((size q : Nat) : Rat) = N at *
  obtain ⟨s, hs⟩ : ∃ s, (xs.length : Rat) = s * N :=
    ⟨_, (Rat.div_mul_cancel (Rat.ne_of_gt positive)).symm⟩
  have μ_eq : μ = (q + 1) * s := by
    rw [hμ, hs, Rat.mul_comm s, ← Rat.mul_assoc, Rat.div_mul_cancel (Rat.ne_of_gt positive)]
  have slack := Rat.mul_nonneg (Rat.natCast_nonneg (a := q))
    (Rat.mul_nonneg (Rat.le_of_lt positive) (mul_self_nonneg s))
  rw [μ_eq, hs]
  subst size_eq
  clear expand hμ hs μ_eq
  grind only

/-- The inequality of Cauchy and Schwarz, against a constant. -/
theorem sumOver_mul_self_le (D : List α) (f : α → Rat) :
    sumOver D f * sumOver D f ≤ D.length * sumOver D fun x => f x * f x := by
  have pairs : 0 ≤ sumOver D fun x => sumOver D fun y => (f x - f y) * (f x - f y) :=
    sumOver_nonneg fun _ _ => sumOver_nonneg fun _ _ => mul_self_nonneg _
  have expand (s t : Rat) : (s - t) * (s - t) = s * s + (-2 * s * t + t * t) := by grind
  have inner (x) : sumOver D (fun y => (f x - f y) * (f x - f y))
      = D.length * (f x * f x) + (-2 * sumOver D f * f x + sumOver D fun y => f y * f y) := by
    simp only [expand]
    rw [sumOver_add, sumOver_add, sumOver_const, sumOver_mul_left (c := -2 * f x)]
    grind only
  simp only [inner] at pairs
  rw [sumOver_add, sumOver_add, sumOver_mul_left, sumOver_mul_left (c := -2 * sumOver D f),
    sumOver_const] at pairs
  grind only

/-- Leaving out non-negative terms makes a sum no larger. -/
theorem sumOver_filter_le (D : List α) (p : α → Bool) {f : α → Rat} (hf : ∀ x, 0 ≤ f x) :
    sumOver (D.filter p) f ≤ sumOver D f := by
  induction D with
  | nil => exact Rat.le_refl
  | cons a D ih =>
    have := hf a
    cases h : p a <;> simp [h] <;> grind only

/-- `e(A, B)` is the sum of the loads of `A` on the lines of `B`. -/
theorem incidences_eq (A B : Fin (size q) → Bool) : (P.incidences A B : Rat)
    = sumOver ((List.finRange (size q)).filter B) (P.load ((List.finRange (size q)).filter A)) := by
  rw [incidences]
  induction (List.finRange (size q)).filter B with
  | nil => rfl
  | cons l ls ih =>
    rw [List.map_cons, List.sum_cons, Rat.natCast_add, ih, sumOver_cons, load, sumOver_indicator]
    simp [count, List.countP_filter, Bool.and_comm]

/-- The mixing estimate, squared. -/
theorem mixing (A B : Fin (size q) → Bool) :
    ((P.incidences A B : Rat) - (q + 1) / (size q : Rat) * count A * count B) ^ 2
      ≤ q * count A * count B := by
  simp only [incidences_eq, count, List.countP_eq_length_filter]
  have nodup : ((List.finRange (size q)).filter A).Nodup := (List.nodup_finRange _).filter A
  generalize (List.finRange (size q)).filter A = xs at nodup
  generalize hμ : (q + 1) / (size q : Rat) * xs.length = μ
  have variance := Rat.le_trans (sumOver_filter_le _ B fun _ => mul_self_nonneg _)
    (P.sumOver_deviation_le nodup hμ.symm)
  generalize (List.finRange (size q)).filter B = ls at variance
  have bound := Rat.le_trans (sumOver_mul_self_le ls fun l => P.load xs l - μ)
    (Rat.mul_le_mul_of_nonneg_left variance Rat.natCast_nonneg)
  simp only [Rat.sub_eq_add_neg, sumOver_add, sumOver_const] at bound
  clear hμ variance
  grind only

/-- The arithmetic of the halves: `t` is `|A| |B| / N`, which is at least `N / 4`. -/
theorem le_of_mixing {q N t e : Rat} (hq : 16 ≤ q) (hN : 0 < N) (ht : N ≤ 4 * t)
    (mixing : (e - (q + 1) * t) ^ 2 ≤ q * (t * N)) : (q + 1) * N ≤ 8 * e := by
  refine Rat.not_lt.mp fun few => ?_
  have t_pos : 0 < t := by grind only
  have mean_pos : 0 < (q + 1) * t := Rat.mul_pos (by grind only) t_pos
  have scaled := Rat.mul_le_mul_of_nonneg_left ht (show 0 ≤ q + 1 by grind only)
  have gap : (q + 1) * t ≤ 2 * ((q + 1) * t - e) := by
    clear mixing
    grind only
  have lower := mul_le_mul gap gap (Rat.le_of_lt mean_pos) (Rat.le_of_lt mean_pos)
  have upper := Rat.mul_le_mul_of_nonneg_left ht
    (Rat.mul_nonneg (show 0 ≤ q by grind only) (Rat.le_of_lt t_pos))
  have large : 0 < (q - 15) * (q + 1) * (t * t) :=
    Rat.mul_pos (Rat.mul_pos (by grind only) (by grind only)) (Rat.mul_pos t_pos t_pos)
  have := mul_self_nonneg t
  grind only

end Plane

open Learning Plane

/-- **Lemma A.3.** -/
theorem lemma_A_3 : Statement.lemma_A_3 :=
  fun _ P => ⟨P.count_common, P.mixing⟩

/-- **The use of Lemma A.3 before (7).** -/
theorem lemma_A_3_halves : Statement.lemma_A_3_halves := by
  intro q P A B hq hA hB
  have positive : (0 : Rat) < (size q : Nat) := Rat.natCast_pos.mpr (Nat.succ_pos _)
  have product := Rat.natCast_le_natCast.mpr (Nat.mul_le_mul hA hB)
  have mixing := P.mixing A B
  rw [← Rat.natCast_le_natCast, Rat.natCast_mul, Rat.natCast_mul, Rat.natCast_add q]
  rw [Rat.natCast_mul, Rat.natCast_mul, Rat.natCast_mul, Rat.natCast_mul] at product
  generalize ((size q : Nat) : Rat) = N at positive product mixing
  refine le_of_mixing (t := count A * count B / N) (Rat.natCast_le_natCast.mpr hq) positive ?_ ?_
  · rw [Rat.div_def, ← Rat.mul_assoc, ← Rat.div_def, le_div_iff positive]
    clear mixing
    grind only
  · rw [Rat.div_mul_cancel (Rat.ne_of_gt positive)]
    simp only [Rat.div_def] at mixing ⊢
    generalize N⁻¹ = r at mixing
    grind only

end Paper
