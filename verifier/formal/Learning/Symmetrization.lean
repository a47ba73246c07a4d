import Learning.Sampling

/-!
# Symmetrization

Draw a second sample, and swap the two at random positions. This changes no mean. Give each set a
score that grows with its hits in the second sample and shrinks with its hits in the first. Over the
swaps, a fixed set has a mean score of at most 1. So a set that is chosen from the first sample has
a mean score of at most the number of patterns that it can show on the two.
-/

namespace Learning

variable {X : Type} {D : List X} {m : Nat}

/-- The list `xs`, with the entries of `ys` at the positions that `swaps` marks. -/
def mix : List Bool → List X → List X → List X
  | b :: swaps, x :: xs, y :: ys => (if b then y else x) :: mix swaps xs ys
  | _, _, _ => []

/-- A mixture of two lists has only their entries. -/
theorem mem_of_mem_mix {swaps : List Bool} {xs ys : List X} {x : X} (mem : x ∈ mix swaps xs ys) :
    x ∈ xs ∨ x ∈ ys := by
  fun_induction mix swaps xs ys <;> grind

/-- A mixture of lists of one length has that length. -/
theorem length_mix {swaps : List Bool} {xs ys : List X} (first : xs.length = swaps.length)
    (second : ys.length = swaps.length) : (mix swaps xs ys).length = swaps.length := by
  induction swaps generalizing xs ys with
  | nil => simp [mix]
  | cons b swaps ih =>
    obtain ⟨x, xs, rfl⟩ := List.exists_cons_of_length_eq_add_one first
    obtain ⟨y, ys, rfl⟩ := List.exists_cons_of_length_eq_add_one second
    simpa [mix] using ih (by simpa using first) (by simpa using second)

/-- Swapping two independent samples at fixed positions changes no mean. -/
theorem mean_mix (swaps : List Bool) (G : List X → List X → Rat) :
    (mean (draws D swaps.length) fun xs => mean (draws D swaps.length) fun ys =>
      G (mix swaps xs ys) (mix swaps ys xs))
      = mean (draws D swaps.length) fun xs => mean (draws D swaps.length) (G xs) := by
  induction swaps generalizing G with
  | nil => simp [mix]
  | cons b swaps ih =>
    have heads (F : List X → List X → Rat) :
        (mean (draws D (swaps.length + 1)) fun xs => mean (draws D (swaps.length + 1)) (F xs))
          = mean D fun x => mean D fun y => mean (draws D swaps.length) fun xs =>
              mean (draws D swaps.length) fun ys => F (x :: xs) (y :: ys) := by
      simp only [mean_draws_succ]
      exact mean_congr fun _ _ => mean_comm
    rw [List.length_cons, heads, heads]
    cases b
    · exact mean_congr fun x _ => mean_congr fun y _ => ih fun xs ys => G (x :: xs) (y :: ys)
    · rw [mean_comm]
      exact mean_congr fun x _ => mean_congr fun y _ => ih fun xs ys => G (x :: xs) (y :: ys)

/-- The score of a set `g` halves with each hit in `xs`, and grows by half with each hit in `ys`. -/
def score (g : X → Bool) (xs ys : List X) : Rat :=
  (1 / 2) ^ xs.countP g * (3 / 2) ^ ys.countP g

/-- A score is not negative. -/
theorem score_nonneg (g : X → Bool) (xs ys : List X) : 0 ≤ score g xs ys :=
  Rat.mul_nonneg (Rat.pow_nonneg (by decide +kernel)) (Rat.pow_nonneg (by decide +kernel))

/-- The first position contributes one factor to the score. -/
theorem score_cons (g : X → Bool) (x y : X) (xs ys : List X) :
    score g (x :: xs) (y :: ys)
      = (if g x then 1 / 2 else 1) * (if g y then 3 / 2 else 1) * score g xs ys := by
  unfold score
  cases first : g x <;> cases second : g y <;> simp [first, second, Rat.pow_succ]
  all_goals
    generalize (1 / 2 : Rat) ^ xs.countP g = a, (3 / 2 : Rat) ^ ys.countP g = b
    grind only

/-- Over random swaps, a fixed set has a mean score of at most 1. -/
theorem mean_score_mix_le (g : X → Bool) {xs ys : List X} (first : xs.length = m)
    (second : ys.length = m) :
    mean (draws [false, true] m) (fun swaps => score g (mix swaps xs ys) (mix swaps ys xs))
      ≤ 1 := by
  induction m generalizing xs ys with
  | zero => simp [mix, score]
  | succ m ih =>
    obtain ⟨x, xs, rfl⟩ := List.exists_cons_of_length_eq_add_one first
    obtain ⟨y, ys, rfl⟩ := List.exists_cons_of_length_eq_add_one second
    have rest := ih (xs := xs) (ys := ys) (by simpa using first) (by simpa using second)
    simp only [mean_draws_succ, mean_pair, mix, score_cons, mean_mul_left]
    generalize mean _ _ = t at rest ⊢
    clear ih first second
    cases first : g x <;> cases second : g y <;> simp [first, second] <;> grind only

/-- The mean of `(3 / 2) ^ hits` over `m` draws. -/
theorem mean_pow_countP (hD : D ≠ []) (g : X → Bool) :
    mean (draws D m) (fun ys => (3 / 2) ^ ys.countP g) = (1 + chance D (g ·) * (1 / 2)) ^ m := by
  induction m with
  | zero => simp
  | succ m ih =>
    have factor (y : X) (ys : List X) : (3 / 2 : Rat) ^ (y :: ys).countP g
        = (3 / 2) ^ ys.countP g * (1 + indicator (g y) * (1 / 2)) := by
      cases hit : g y
      · simp [hit, indicator, Rat.add_zero]
      · rw [List.countP_cons_of_pos hit, Rat.pow_succ]
        exact congrArg _ (by decide +kernel)
    simp only [mean_draws_succ, factor, mean_mul_right, ih, mean_mul_left, mean_add, mean_const hD,
      Rat.pow_succ, chance_eq_mean]

/-- **Symmetrization.** On the event `P`, a set `chosen xs` depends on the sample. If such sets show
at most `B` patterns on any `2 m` points, then their mean score is at most `B`. -/
theorem mean_score_le (hD : D ≠ []) (chosen : List X → X → Bool) (P : List X → Prop)
    [DecidablePred P] {B : Rat}
    (few : ∀ E : List X, E.length = 2 * m → ∃ G : List (X → Bool), (G.length : Rat) ≤ B ∧
      ∀ xs, xs.length = m → P xs → ∃ g ∈ G, ∀ x ∈ E, g x = chosen xs x) :
    (mean (draws D m) fun xs => mean (draws D m) fun ys =>
      indicator (P xs) * score (chosen xs) xs ys) ≤ B := by
  have coins : draws [false, true] m ≠ [] := draws_ne_nil (by simp)
  have swapped (swaps) (drawn : swaps ∈ draws [false, true] m) :=
    length_of_mem_draws drawn ▸ mean_mix (D := D) swaps fun xs ys =>
      indicator (P xs) * score (chosen xs) xs ys
  rw [← mean_const coins (c := mean (draws D m) _), ← mean_congr swapped, mean_comm]
  refine mean_le (draws_ne_nil hD) fun xs first => ?_
  rw [mean_comm]
  refine mean_le (draws_ne_nil hD) fun ys second => ?_
  replace first := length_of_mem_draws first
  replace second := length_of_mem_draws second
  obtain ⟨G, size, covers⟩ := few (xs ++ ys) (by simp; omega)
  calc _ ≤ mean (draws [false, true] m) fun swaps =>
          sumOver G fun g => score g (mix swaps xs ys) (mix swaps ys xs) := by
        refine mean_le_mean fun swaps drawn => ?_
        have length := length_of_mem_draws drawn
        by_cases event : P (mix swaps xs ys)
        · obtain ⟨g, mem, agrees⟩ :=
            covers _ ((length_mix (by omega) (by omega)).trans length) event
          have same : score (chosen (mix swaps xs ys)) (mix swaps xs ys) (mix swaps ys xs)
              = score g (mix swaps xs ys) (mix swaps ys xs) := by
            unfold score
            congr 2 <;> refine List.countP_congr fun x hx => ?_
            · rw [agrees x (List.mem_append.2 (mem_of_mem_mix hx))]
            · rw [agrees x (List.mem_append.2 (mem_of_mem_mix hx).symm)]
          rw [indicator_of event, Rat.one_mul, same]
          obtain ⟨before, after, rfl⟩ := List.append_of_mem mem
          rw [sumOver_append, sumOver_cons]
          have nonneg (l : List (X → Bool)) := sumOver_nonneg (D := l)
            fun g _ => score_nonneg g (mix swaps xs ys) (mix swaps ys xs)
          have both := And.intro (nonneg before) (nonneg after)
          clear swapped few covers agrees nonneg same size
          grind only
        · rw [indicator_of_not event, Rat.zero_mul]
          exact sumOver_nonneg fun _ _ => score_nonneg ..
    _ ≤ G.length * 1 := by
        rw [mean_sumOver]
        exact sumOver_le fun g _ => mean_score_mix_le g first second
    _ ≤ B := by rwa [Rat.mul_one]

end Learning
