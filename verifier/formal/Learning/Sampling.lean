import Learning.Mean

/-!
# Independent draws

Means over `draws D m`, the chance that all draws lie in a set, and the passage between PAC learning
and bounds on the chance of failure or on the expected error.
-/

namespace Learning

variable {α β X Y : Type} {D : List α} {m : Nat}

/-! ## The list of all samples -/

/-- There are `|D|^m` sequences of `m` draws. -/
theorem length_draws : (draws D m).length = D.length ^ m := by
  induction m with
  | zero => rfl
  | succ m ih => simp [draws, List.length_flatMap, ih, List.map_const', Nat.pow_succ']

/-- Draws from a distribution form a distribution. -/
theorem draws_ne_nil (hD : D ≠ []) : draws D m ≠ [] := by
  rw [← List.length_pos_iff, length_draws]
  exact Nat.pow_pos (List.length_pos_iff.mpr hD)

/-- The sequences of `m` draws are the lists of `m` entries of `D`. -/
theorem mem_draws {xs : List α} : xs ∈ draws D m ↔ xs.length = m ∧ ∀ x ∈ xs, x ∈ D := by
  induction m generalizing xs with
  | zero => cases xs <;> simp [draws]
  | succ m ih =>
    cases xs with
    | nil => simp [draws]
    | cons x xs => simp [draws, ih, and_left_comm]

/-- A sequence of `m` draws has length `m`. -/
theorem length_of_mem_draws {xs : List α} (h : xs ∈ draws D m) : xs.length = m :=
  (mem_draws.mp h).1

/-- The mean over no draws. -/
@[simp] theorem mean_draws_zero {F : List α → Rat} : mean (draws D 0) F = F [] :=
  mean_singleton

/-- A mean over `m + 1` draws is a mean over the first draw and then over the others. -/
theorem mean_draws_succ {F : List α → Rat} :
    mean (draws D (m + 1)) F = mean D fun x => mean (draws D m) fun xs => F (x :: xs) := by
  rw [draws, mean_flatMap fun _ => List.length_map _]
  simp only [mean_map]

/-- A chance over `m + 1` draws is a mean over the first draw of a chance over the others. -/
theorem chance_draws_succ {P : List α → Prop} [DecidablePred P] :
    chance (draws D (m + 1)) P = mean D fun x => chance (draws D m) fun xs => P (x :: xs) := by
  simp only [chance_eq_mean, mean_draws_succ]

/-- The first `k` draws are independent of the next `m`. -/
theorem mean_draws_add {k : Nat} {F : List α → Rat} :
    mean (draws D (k + m)) F
      = mean (draws D k) fun xs => mean (draws D m) fun ys => F (xs ++ ys) := by
  induction k generalizing F with
  | zero => simp
  | succ k ih => simp only [Nat.add_right_comm k 1 m, mean_draws_succ, ih, List.cons_append]

/-- Draws from an image are images of draws. -/
theorem mean_draws_map {E : List β} {k : β → α} {F : List α → Rat} :
    mean (draws (E.map k) m) F = mean (draws E m) fun bs => F (bs.map k) := by
  induction m generalizing F with
  | zero => simp
  | succ m ih => simp only [mean_draws_succ, mean_map, ih, List.map_cons]

/-- Drawing one position again changes no mean. -/
theorem mean_draws_set (hD : D ≠ []) (i : Nat) (F : List α → Rat) :
    mean (draws D m) (fun xs => mean D fun x => F (xs.set i x)) = mean (draws D m) F := by
  induction m generalizing i F with
  | zero => simp [mean_const hD]
  | succ m ih =>
    simp only [mean_draws_succ]
    cases i with
    | zero =>
      simp only [List.set_cons_zero, mean_const hD]
      exact mean_comm
    | succ i => exact mean_congr fun x _ => ih i fun xs => F (x :: xs)

/-- All of `m` draws satisfy `p` with the `m`th power of its chance. -/
theorem chance_draws_forall (p : α → Prop) [DecidablePred p] :
    chance (draws D m) (fun xs => ∀ x ∈ xs, p x) = chance D p ^ m := by
  induction m with
  | zero => simp [chance_eq_mean, indicator]
  | succ m ih =>
    rw [chance_draws_succ, Rat.pow_succ, ← ih, chance_eq_mean (p := p), ← mean_mul_left]
    refine mean_congr fun x _ => ?_
    by_cases hx : p x
    · simp [indicator, hx]
    · simp [indicator, hx, chance_eq_zero]

/-- An event on which all draws lie in a set of mass at most `c` has chance at most `c^m`. -/
theorem chance_draws_le_pow {P : List α → Prop} [DecidablePred P] {c : Rat} (p : α → Prop)
    [DecidablePred p] (hc : chance D p ≤ c) (hP : ∀ xs ∈ draws D m, P xs → ∀ x ∈ xs, p x) :
    chance (draws D m) P ≤ c ^ m :=
  calc chance (draws D m) P ≤ chance (draws D m) fun xs => ∀ x ∈ xs, p x := chance_mono hP
    _ = chance D p ^ m := chance_draws_forall p
    _ ≤ c ^ m := pow_le_pow chance_nonneg hc m

/-! ## Geometric decay -/

/-- Bernoulli's inequality, in the form `(1 - ε)^m ≤ 1 / (1 + m ε)`. -/
theorem one_sub_pow_mul_le_one {ε : Rat} (h0 : 0 ≤ ε) (h1 : ε ≤ 1) (m : Nat) :
    (1 - ε) ^ m * (1 + m * ε) ≤ 1 := by
  induction m with
  | zero => grind
  | succ m ih =>
    have power : 0 ≤ (1 - ε) ^ m := Rat.pow_nonneg (by grind)
    have slack : 0 ≤ (1 - ε) ^ m * ((m + 1 : Nat) * (ε * ε)) :=
      Rat.mul_nonneg power (Rat.mul_nonneg Rat.natCast_nonneg (Rat.mul_nonneg h0 h0))
    rw [Rat.pow_succ]
    generalize (1 - ε) ^ m = t at *
    grind

/-- `(1 - ε)^m` is at most `δ` once `m ε δ` is at least 1. -/
theorem one_sub_pow_le {ε δ : Rat} (h0 : 0 ≤ ε) (h1 : ε ≤ 1) (hδ : 0 ≤ δ) (hm : 1 ≤ m * (ε * δ)) :
    (1 - ε) ^ m ≤ δ := by
  have power : 0 ≤ (1 - ε) ^ m := Rat.pow_nonneg (by grind)
  have := Rat.mul_le_mul_of_nonneg_right (one_sub_pow_mul_le_one h0 h1 m) hδ
  have := Rat.mul_le_mul_of_nonneg_left hm power
  have := Rat.mul_nonneg power hδ
  generalize (1 - ε) ^ m = t at *
  grind

/-- `K (1 - ε)^m` is at most `δ` once `m` is `K` times a number `T ≥ 1 / (ε δ)`. -/
theorem mul_one_sub_pow_le {ε δ : Rat} {K T : Nat} (h0 : 0 ≤ ε) (h1 : ε ≤ 1) (hδ : 0 ≤ δ)
    (hT : 1 ≤ T * (ε * δ)) (hm : K * T ≤ m) : K * (1 - ε) ^ m ≤ δ := by
  obtain rfl | positive := K.eq_zero_or_pos
  · simpa using hδ
  rw [Rat.mul_comm, ← le_div_iff (Rat.natCast_pos.mpr positive)]
  refine one_sub_pow_le h0 h1 (Rat.mul_nonneg hδ (inv_natCast_nonneg K)) ?_
  rw [Rat.div_def, ← Rat.mul_assoc ε, ← Rat.mul_assoc, ← Rat.div_def,
    le_div_iff (Rat.natCast_pos.mpr positive), Rat.mul_comm]
  calc (K : Rat) * 1 ≤ K * (T * (ε * δ)) := Rat.mul_le_mul_of_nonneg_left hT Rat.natCast_nonneg
    _ = (K * T : Nat) * (ε * δ) := by rw [Rat.natCast_mul, Rat.mul_assoc]
    _ ≤ m * (ε * δ) :=
      Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.mpr hm) (Rat.mul_nonneg h0 hδ)

/-- `(1 - ε)^m` tends to 0. -/
theorem exists_forall_one_sub_pow_le {ε δ : Rat} (h0 : 0 < ε) (h1 : ε ≤ 1) (hδ : 0 < δ) :
    ∃ n : Nat, ∀ m, n ≤ m → (1 - ε) ^ m ≤ δ := by
  obtain ⟨n, hn⟩ := exists_forall_lt_natCast (1 / (ε * δ))
  refine ⟨n, fun m hm => one_sub_pow_le (Rat.le_of_lt h0) h1 (Rat.le_of_lt hδ) ?_⟩
  exact Rat.le_of_lt ((Rat.div_lt_iff (Rat.mul_pos h0 hδ)).mp (hn m hm))

/-! ## Labelled samples -/

/-- The examples of a labelled sample. -/
theorem mem_label {h : X → Y} {xs : List X} {e : X × Y} :
    e ∈ label h xs ↔ e.1 ∈ xs ∧ h e.1 = e.2 := by
  obtain ⟨x, y⟩ := e
  simp only [label, List.mem_map, Prod.mk.injEq]
  grind

/-- `g` fits the sample that `h` labels just when the two agree on its points. -/
theorem fits_label {g h : X → Y} {xs : List X} : Fits g (label h xs) ↔ ∀ x ∈ xs, g x = h x :=
  List.forall_mem_map

/-- A sample that a member of the class labels is realizable. -/
theorem realizable_label {H : Class X Y} {h : X → Y} (hh : H h) (xs : List X) :
    Realizable H (label h xs) :=
  ⟨h, hh, fits_label.mpr fun _ _ => rfl⟩

/-! ## PAC learning -/

variable [DecidableEq Y] {H : Class X Y} {A : Learner X Y}

/-- A predictor with an error above `ε` is right only on sets of mass below `1 - ε`. -/
theorem chance_le_of_lt_error {D : List X} (hD : D ≠ []) {f h : X → Y} {ε : Rat} {p : X → Prop}
    [DecidablePred p] (hε : ε < error D f h) (right : ∀ x, p x → f x = h x) :
    chance D p ≤ 1 - ε := by
  have : error D f h ≤ chance D fun x => ¬p x := chance_mono fun x _ => mt (right x)
  rw [chance_not hD] at this
  grind

/-- A predictor that fits a sample makes no mistake on it. -/
theorem Fits.mistakes_eq_zero {h : X → Y} {S : Sample X Y} (fits : Fits h S) : mistakes h S = 0 :=
  List.countP_eq_zero.mpr fun e he => by simpa using fits e he

/-- The target has no error. -/
theorem error_self {D : List X} {h : X → Y} : error D h h = 0 :=
  chance_eq_zero fun _ _ hne => hne rfl

/-- To show that `A` learns, it is enough to treat each `ε` below 1. -/
theorem learns_of_lt_one
    (bound : ∀ ε δ : Rat, 0 < ε → ε < 1 → 0 < δ → ∃ n, ∀ m, n ≤ m →
      ∀ h, H h → ∀ D : List X, D ≠ [] → failureChance A h D m ε ≤ δ) : Learns H A := by
  intro ε δ hε hδ
  by_cases small : ε < 1
  · exact bound ε δ hε small hδ
  · refine ⟨0, fun m _ h _ D _ => ?_⟩
    rw [failureChance, chance_eq_zero]
    · exact Rat.le_of_lt hδ
    · exact fun _ _ => Rat.not_lt.mpr (Rat.le_trans chance_le_one (Rat.not_lt.mp small))

/-- A learner whose chance of failure is at most `C (1 - c ε)^m` is a PAC learner. -/
theorem learns_of_failureChance_le (C c : Rat) (hC : 0 < C) (hc0 : 0 < c) (hc1 : c ≤ 1)
    (bound : ∀ h, H h → ∀ D : List X, D ≠ [] → ∀ ε : Rat, 0 < ε → ε < 1 → ∀ m, 1 ≤ m →
      failureChance A h D m ε ≤ C * (1 - c * ε) ^ m) : Learns H A := by
  refine learns_of_lt_one fun ε δ hε0 hε1 hδ => ?_
  have rate : c * ε ≤ 1 := by
    simpa using mul_le_mul hc1 (Rat.le_of_lt hε1) (Rat.le_of_lt hc0) (Rat.le_of_lt hε0)
  obtain ⟨n, hn⟩ := exists_forall_one_sub_pow_le (Rat.mul_pos hc0 hε0) rate (div_pos hδ hC)
  refine ⟨n + 1, fun m hm h hh D hD => Rat.le_trans (bound h hh D hD ε hε0 hε1 m (by omega)) ?_⟩
  rw [Rat.mul_comm]
  exact (le_div_iff hC).mp (hn m (by omega))

/-- The expected error of a PAC learner tends to 0, uniformly in target and distribution. -/
theorem Learns.expectedError_le (hA : Learns H A) {ε : Rat} (hε : 0 < ε) :
    ∃ n, ∀ m, n ≤ m → ∀ h, H h → ∀ D : List X, D ≠ [] → expectedError A h D m ≤ ε := by
  obtain ⟨n, hn⟩ := hA (ε / 2) (ε / 2) (by grind) (by grind)
  refine ⟨n, fun m hm h hh D hD => ?_⟩
  have : expectedError A h D m ≤ ε / 2 + failureChance A h D m (ε / 2) :=
    mean_le_add_chance (draws_ne_nil hD) (by grind) fun _ _ => chance_le_one
  have := hn m hm h hh D hD
  grind

/-- A learner for a class learns each of its subclasses. -/
theorem Learns.mono {G : Class X Y} (hA : Learns G A) (sub : ∀ h, H h → G h) : Learns H A := by
  intro ε δ hε hδ
  obtain ⟨n, hn⟩ := hA ε δ hε hδ
  exact ⟨n, fun m hm h hh => hn m hm h (sub h hh)⟩

end Learning
