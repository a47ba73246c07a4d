import Learning.Definitions

/-!
# Sums, means and chances over a list

Linearity, monotonicity, the exchange of two means, the union bound and Markov's inequality.
-/

namespace Learning

variable {α β : Type} {D : List α} {f g : α → Rat} {c : Rat}

/-! ## Rational numbers -/

/-- The reciprocal of a natural number is not negative. -/
theorem inv_natCast_nonneg (n : Nat) : 0 ≤ (n : Rat)⁻¹ :=
  Lean.Grind.Field.IsOrdered.inv_nonneg_iff.mpr Rat.natCast_nonneg

/-- A quotient with a positive divisor is at most `c` when the dividend is at most `c` divisors. -/
theorem div_le_iff {a b c : Rat} (hb : 0 < b) : a / b ≤ c ↔ a ≤ c * b := by
  rw [← Rat.not_lt, ← Rat.not_lt, Rat.lt_div_iff hb]

/-- A quotient with a positive divisor is at least `c` when the dividend is at least `c`
divisors. -/
theorem le_div_iff {a b c : Rat} (hb : 0 < b) : c ≤ a / b ↔ c * b ≤ a := by
  rw [← Rat.not_lt, ← Rat.not_lt, Rat.div_lt_iff hb]

/-- A quotient of positive numbers is positive. -/
theorem div_pos {a b : Rat} (ha : 0 < a) (hb : 0 < b) : 0 < a / b :=
  Rat.mul_pos ha (Rat.inv_pos.mpr hb)

/-- Inequalities between non-negative numbers can be multiplied. -/
theorem mul_le_mul {a b c d : Rat} (hab : a ≤ b) (hcd : c ≤ d) (ha : 0 ≤ a) (hc : 0 ≤ c) :
    a * c ≤ b * d :=
  calc a * c ≤ b * c := Rat.mul_le_mul_of_nonneg_right hab hc
    _ ≤ b * d := Rat.mul_le_mul_of_nonneg_left hcd (Rat.le_trans ha hab)

/-- A square is not negative. -/
theorem mul_self_nonneg (a : Rat) : 0 ≤ a * a := by
  have : 0 ≤ a ^ 2 := Lean.Grind.OrderedRing.sq_nonneg
  grind

/-- Powers of non-negative numbers keep their order. -/
theorem pow_le_pow {a b : Rat} (ha : 0 ≤ a) (hab : a ≤ b) (m : Nat) : a ^ m ≤ b ^ m := by
  induction m with
  | zero => simp
  | succ m ih =>
    rw [Rat.pow_succ, Rat.pow_succ]
    exact mul_le_mul ih hab (Rat.pow_nonneg ha) ha

/-- A power of a power. -/
theorem pow_mul (a : Rat) (m n : Nat) : a ^ (m * n) = (a ^ m) ^ n := by
  induction n with
  | zero => simp
  | succ n ih => rw [Nat.mul_succ, Lean.Grind.Semiring.pow_add, ih, Rat.pow_succ]

/-- Every rational number is below all large natural numbers. -/
theorem exists_forall_lt_natCast (a : Rat) : ∃ n : Nat, ∀ m : Nat, n ≤ m → a < m := by
  refine ⟨(a.floor + 1).toNat, fun m hm => ?_⟩
  have : a.floor < (m : Int) := by omega
  exact Rat.floor_lt_iff.mp this

/-- Reciprocals of positive numbers come in the opposite order. -/
theorem div_le_div {a b c : Rat} (hc : 0 ≤ c) (ha : 0 < a) (hab : a ≤ b) : c / b ≤ c / a := by
  have share : 0 ≤ c / a := Rat.mul_nonneg hc (Rat.le_of_lt (Rat.inv_pos.mpr ha))
  rw [div_le_iff (Std.lt_of_lt_of_le ha hab)]
  simpa [Rat.div_mul_cancel (Rat.ne_of_gt ha)] using Rat.mul_le_mul_of_nonneg_left hab share

/-- `c / r` tends to 0. -/
theorem exists_forall_div_le (c : Rat) {η : Rat} (hη : 0 < η) :
    ∃ R : Nat, ∀ r : Nat, R ≤ r → c / (r : Rat) ≤ η := by
  obtain ⟨R, large⟩ := exists_forall_lt_natCast (c / η)
  refine ⟨R + 1, fun r hr => Rat.le_of_lt ?_⟩
  rw [Rat.div_lt_iff' (Rat.natCast_pos.mpr (by omega)), ← Rat.div_lt_iff hη]
  exact large r (by omega)

/-! ## Sums -/

/-- The sum of `f` over the entries of `D`. -/
def sumOver (D : List α) (f : α → Rat) : Rat :=
  (D.map f).sum

/-- The empty sum is 0. -/
@[simp] theorem sumOver_nil : sumOver [] f = 0 := rfl

/-- A sum is its first term plus the rest. -/
@[simp] theorem sumOver_cons {a : α} : sumOver (a :: D) f = f a + sumOver D f := rfl

/-- A sum over two lists, one after the other. -/
theorem sumOver_append {E : List α} : sumOver (D ++ E) f = sumOver D f + sumOver E f := by
  induction D with
  | nil => simp [Rat.zero_add]
  | cons a D ih => simp [ih, Rat.add_assoc]

/-- A sum over an image. -/
theorem sumOver_map {E : List β} {k : β → α} :
    sumOver (E.map k) f = sumOver E fun b => f (k b) := by
  simp [sumOver, Function.comp_def]

/-- A sum over a concatenation is a double sum. -/
theorem sumOver_flatMap {E : List β} {k : β → List α} :
    sumOver (E.flatMap k) f = sumOver E fun b => sumOver (k b) f := by
  induction E with
  | nil => rfl
  | cons b E ih => simp [sumOver_append, ih]

/-- Sums of equal terms are equal. -/
theorem sumOver_congr (h : ∀ x ∈ D, f x = g x) : sumOver D f = sumOver D g :=
  congrArg List.sum (List.map_congr_left h)

/-- Sums are additive. -/
theorem sumOver_add : sumOver D (fun x => f x + g x) = sumOver D f + sumOver D g := by
  induction D with
  | nil => simp [Rat.add_zero]
  | cons a D ih => grind [sumOver_cons]

/-- A constant factor comes out of a sum. -/
theorem sumOver_mul_left : sumOver D (fun x => c * f x) = c * sumOver D f := by
  induction D with
  | nil => simp
  | cons a D ih => simp [ih, Rat.mul_add]

/-- The sum of a constant. -/
theorem sumOver_const : sumOver D (fun _ => c) = D.length * c := by
  induction D with
  | nil => simp
  | cons a D ih => simp [ih, Rat.add_mul, Rat.add_comm]

/-- Sums are monotone. -/
theorem sumOver_le_sumOver (h : ∀ x ∈ D, f x ≤ g x) : sumOver D f ≤ sumOver D g := by
  induction D with
  | nil => exact Rat.le_refl
  | cons a D ih =>
    rw [List.forall_mem_cons] at h
    have := ih h.2
    have := h.1
    grind [sumOver_cons]

/-- A sum of non-negative terms is not negative. -/
theorem sumOver_nonneg (h : ∀ x ∈ D, 0 ≤ f x) : 0 ≤ sumOver D f := by
  simpa [sumOver_const] using sumOver_le_sumOver h

/-- A sum of terms at most `c` is at most `c` times their number. -/
theorem sumOver_le (h : ∀ x ∈ D, f x ≤ c) : sumOver D f ≤ D.length * c := by
  simpa [sumOver_const] using sumOver_le_sumOver h

/-- Two sums can be exchanged. -/
theorem sumOver_comm {E : List β} {F : α → β → Rat} :
    sumOver D (fun x => sumOver E (F x)) = sumOver E fun y => sumOver D (F · y) := by
  induction D with
  | nil => simp [sumOver_const]
  | cons a D ih => simp [ih, sumOver_add]

/-- 1 if `p` holds, and 0 if not. -/
def indicator (p : Prop) [Decidable p] : Rat :=
  if p then 1 else 0

/-- The indicator of a true proposition. -/
theorem indicator_of {p : Prop} [Decidable p] (h : p) : indicator p = 1 := if_pos h

/-- The indicator of a false proposition. -/
theorem indicator_of_not {p : Prop} [Decidable p] (h : ¬p) : indicator p = 0 := if_neg h

/-- An indicator is at least 0. -/
theorem indicator_nonneg {p : Prop} [Decidable p] : 0 ≤ indicator p := by
  grind [indicator]

/-- An indicator is at most 1. -/
theorem indicator_le_one {p : Prop} [Decidable p] : indicator p ≤ 1 := by
  grind [indicator]

/-- A sum of indicators is a count. -/
theorem sumOver_indicator {p : α → Prop} [DecidablePred p] :
    sumOver D (fun x => indicator (p x)) = (D.countP fun x => p x : Nat) := by
  induction D with
  | nil => rfl
  | cons a D ih =>
    rw [sumOver_cons, ih]
    by_cases h : p a <;> simp [indicator, h, Rat.add_comm, Rat.zero_add]

/-! ## Means -/

/-- A non-empty list has a positive length. -/
theorem length_pos (hD : D ≠ []) : 0 < (D.length : Rat) :=
  Rat.natCast_pos.mpr (List.length_pos_iff.mpr hD)

/-- A mean is a sum divided by the number of terms. -/
theorem mean_eq : mean D f = sumOver D f / D.length := rfl

/-- The mean over no entries is 0. -/
@[simp] theorem mean_nil : mean [] f = 0 := by
  simp [mean, Rat.div_def]

/-- The mean over one entry. -/
@[simp] theorem mean_singleton {a : α} : mean [a] f = f a := by
  simp [mean]
  grind

/-- The mean over two entries. -/
theorem mean_pair {a b : α} : mean [a, b] f = (f a + f b) / 2 := by
  simp [mean, Rat.add_zero]

/-- Means of equal terms are equal. -/
theorem mean_congr (h : ∀ x ∈ D, f x = g x) : mean D f = mean D g := by
  rw [mean_eq, mean_eq, sumOver_congr h]

/-- Means are additive. -/
theorem mean_add : mean D (fun x => f x + g x) = mean D f + mean D g := by
  simp only [mean_eq, sumOver_add, Rat.div_def, Rat.add_mul]

/-- A constant factor on the left comes out of a mean. -/
theorem mean_mul_left : mean D (fun x => c * f x) = c * mean D f := by
  simp only [mean_eq, sumOver_mul_left, Rat.div_def, Rat.mul_assoc]

/-- A constant factor on the right comes out of a mean. -/
theorem mean_mul_right : mean D (fun x => f x * c) = mean D f * c := by
  simp only [Rat.mul_comm _ c, mean_mul_left]

/-- The mean of a constant. -/
theorem mean_const (hD : D ≠ []) : mean D (fun _ => c) = c := by
  rw [mean_eq, sumOver_const, Rat.mul_comm, Rat.mul_div_cancel (Rat.ne_of_gt (length_pos hD))]

/-- Means are monotone. -/
theorem mean_le_mean (h : ∀ x ∈ D, f x ≤ g x) : mean D f ≤ mean D g :=
  Rat.mul_le_mul_of_nonneg_right (sumOver_le_sumOver h) (inv_natCast_nonneg _)

/-- A mean of non-negative terms is not negative. -/
theorem mean_nonneg (h : ∀ x ∈ D, 0 ≤ f x) : 0 ≤ mean D f :=
  Rat.mul_nonneg (sumOver_nonneg h) (inv_natCast_nonneg _)

/-- An upper bound on the terms bounds their mean. -/
theorem mean_le (hD : D ≠ []) (h : ∀ x ∈ D, f x ≤ c) : mean D f ≤ c := by
  simpa only [mean_const hD] using mean_le_mean h

/-- A lower bound on the terms bounds their mean. -/
theorem le_mean (hD : D ≠ []) (h : ∀ x ∈ D, c ≤ f x) : c ≤ mean D f := by
  simpa only [mean_const hD] using mean_le_mean h

/-- Some term is at least the mean. -/
theorem exists_mean_le (hD : D ≠ []) (f : α → Rat) : ∃ x ∈ D, mean D f ≤ f x := by
  obtain ⟨x, hx, hmax⟩ : ∃ x ∈ D, ∀ y ∈ D, f y ≤ f x :=
    ⟨D.maxOn f hD, List.maxOn_mem, fun _ hy => List.le_apply_maxOn_of_mem hy⟩
  exact ⟨x, hx, mean_le hD hmax⟩

/-- A lower bound on a mean is one on some term. -/
theorem exists_le_of_le_mean (hD : D ≠ []) (h : c ≤ mean D f) : ∃ x ∈ D, c ≤ f x :=
  (exists_mean_le hD f).imp fun _ => And.imp_right (Rat.le_trans h)

/-- Some term is at most the mean. -/
theorem exists_le_mean (hD : D ≠ []) (f : α → Rat) : ∃ x ∈ D, f x ≤ mean D f := by
  obtain ⟨x, hx, hle⟩ := exists_mean_le hD fun x => -1 * f x
  rw [mean_mul_left] at hle
  exact ⟨x, hx, by grind⟩

/-- A mean over an image. -/
theorem mean_map {E : List β} {k : β → α} : mean (E.map k) f = mean E fun b => f (k b) := by
  simp only [mean_eq, sumOver_map, List.length_map]

/-- A mean over lists of one length, joined, is the mean of their means. -/
theorem mean_flatMap {E : List β} {k : β → List α} {n : Nat} (hk : ∀ b, (k b).length = n) :
    mean (E.flatMap k) f = mean E fun b => mean (k b) f := by
  have length : (E.flatMap k).length = E.length * n := by
    simp [List.length_flatMap, hk, List.map_const']
  simp only [mean_eq, sumOver_flatMap, length, hk, Rat.div_def]
  simp only [Rat.mul_comm _ (n : Rat)⁻¹, sumOver_mul_left, Rat.natCast_mul, Rat.inv_mul_rev]
  grind

/-- A mean and a sum can be exchanged. -/
theorem mean_sumOver {E : List β} {F : α → β → Rat} :
    mean D (fun x => sumOver E (F x)) = sumOver E fun y => mean D (F · y) := by
  simp only [mean_eq, Rat.div_def, Rat.mul_comm _ (D.length : Rat)⁻¹, sumOver_mul_left]
  rw [sumOver_comm]

/-- Two means can be exchanged. -/
theorem mean_comm {E : List β} {F : α → β → Rat} :
    mean D (fun x => mean E (F x)) = mean E fun y => mean D (F · y) := by
  simp only [mean_eq (D := E), Rat.div_def, mean_mul_right, mean_sumOver]

/-! ## Chances -/

variable {p q : α → Prop} [DecidablePred p] [DecidablePred q]

/-- A chance is the mean of an indicator. -/
theorem chance_eq_mean : chance D p = mean D fun x => indicator (p x) := by
  rw [mean_eq, sumOver_indicator, chance]

/-- A chance is at least 0. -/
theorem chance_nonneg : 0 ≤ chance D p := by
  rw [chance_eq_mean]
  exact mean_nonneg fun _ _ => indicator_nonneg

/-- A chance is at most 1. -/
theorem chance_le_one : chance D p ≤ 1 := by
  rw [chance_eq_mean]
  by_cases hD : D = []
  · simp +decide [hD]
  · exact mean_le hD fun _ _ => indicator_le_one

/-- A larger event has a larger chance. -/
theorem chance_mono (h : ∀ x ∈ D, p x → q x) : chance D p ≤ chance D q := by
  rw [chance_eq_mean, chance_eq_mean]
  refine mean_le_mean fun x hx => ?_
  have := h x hx
  grind [indicator]

/-- Equivalent events have equal chances. -/
theorem chance_congr (h : ∀ x ∈ D, p x ↔ q x) : chance D p = chance D q :=
  Rat.le_antisymm (chance_mono fun x hx => (h x hx).mp) (chance_mono fun x hx => (h x hx).mpr)

/-- An event that never happens has chance 0. -/
theorem chance_eq_zero (h : ∀ x ∈ D, ¬p x) : chance D p = 0 := by
  rw [chance, List.countP_eq_zero.mpr (by simpa using h)]
  simp [Rat.div_def]

/-- An event that always happens has chance 1. -/
theorem chance_eq_one (hD : D ≠ []) (h : ∀ x ∈ D, p x) : chance D p = 1 := by
  rw [chance_eq_mean, mean_congr fun x hx => indicator_of (h x hx), mean_const hD]

/-- The chance of the complement. -/
theorem chance_not (hD : D ≠ []) : chance D (fun x => ¬p x) = 1 - chance D p := by
  have total : mean D (fun x => indicator (¬p x) + indicator (p x)) = mean D fun _ => 1 :=
    mean_congr fun x _ => by grind [indicator]
  rw [mean_add, mean_const hD, ← chance_eq_mean, ← chance_eq_mean] at total
  grind

/-- A chance under an image. -/
theorem chance_map {E : List β} {k : β → α} : chance (E.map k) p = chance E fun b => p (k b) := by
  simp only [chance_eq_mean, mean_map]

/-- An event that holds at some entry has at least the chance of one entry. -/
theorem inv_length_le_chance {x : α} (hx : x ∈ D) (hp : p x) :
    1 / (D.length : Rat) ≤ chance D p := by
  have : 1 ≤ D.countP fun x => p x := List.countP_pos_iff.mpr ⟨x, hx, by simpa⟩
  exact Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.mpr this) (inv_natCast_nonneg _)

/-- The union bound for two events. -/
theorem chance_le_add {r : α → Prop} [DecidablePred r] (h : ∀ x ∈ D, r x → p x ∨ q x) :
    chance D r ≤ chance D p + chance D q := by
  simp only [chance_eq_mean, ← mean_add]
  refine mean_le_mean fun x hx => ?_
  have := h x hx
  grind [indicator]

/-- The union bound. -/
theorem chance_le_sumOver {E : List β} {r : β → α → Prop} [∀ b, DecidablePred (r b)]
    (h : ∀ x ∈ D, p x → ∃ b ∈ E, r b x) : chance D p ≤ sumOver E fun b => chance D (r b) := by
  simp only [chance_eq_mean, ← mean_sumOver (F := fun x b => indicator (r b x))]
  refine mean_le_mean fun x hx => ?_
  rw [sumOver_indicator]
  by_cases hp : p x
  · rw [indicator_of hp]
    exact Rat.natCast_le_natCast.mpr (List.countP_pos_iff.mpr (by simpa using h x hx hp))
  · rw [indicator_of_not hp]
    exact Rat.natCast_nonneg

/-- Markov's inequality: `f` is not negative, and is at least `c` on the event `p`. -/
theorem mul_chance_le_mean (hf : ∀ x ∈ D, 0 ≤ f x) (hp : ∀ x ∈ D, p x → c ≤ f x) :
    c * chance D p ≤ mean D f := by
  rw [chance_eq_mean, ← mean_mul_left]
  refine mean_le_mean fun x hx => ?_
  by_cases h : p x
  · simpa [indicator_of h] using hp x hx h
  · simpa [indicator_of_not h] using hf x hx

/-- A function at most 1 has a mean of at most `c` plus its chance to be above `c`. -/
theorem mean_le_add_chance (hD : D ≠ []) (hc : 0 ≤ c) (hf : ∀ x ∈ D, f x ≤ 1) :
    mean D f ≤ c + chance D fun x => c < f x :=
  calc mean D f ≤ mean D fun x => c + indicator (c < f x) :=
        mean_le_mean fun x hx => by have := hf x hx; grind [indicator]
    _ = _ := by rw [mean_add, mean_const hD, chance_eq_mean]

end Learning
