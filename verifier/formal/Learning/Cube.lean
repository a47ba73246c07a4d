import Learning.Sampling

/-!
# Independent events and fair bits

`cube l` is the distribution of independent fair bits at the coordinates `l`. Events that are
independent stay so when each must hold on all of `m` draws.
-/

namespace Learning

variable {α ι : Type} {D : List α}

/-! ## Disjoint events and conditioning -/

/-- Disjoint cases of an event count for no more than the event. -/
theorem sumOver_indicator_le {p : α → Prop} {q : Prop} [DecidablePred p] [Decidable q]
    (nodup : D.Nodup) (disjoint : ∀ a b, p a → p b → a = b) (implies : ∀ a, p a → q) :
    sumOver D (fun a => indicator (p a)) ≤ indicator q := by
  induction D with
  | nil => exact indicator_nonneg
  | cons a D ih =>
    rw [List.nodup_cons] at nodup
    by_cases h : p a
    · have others : ∀ b ∈ D, ¬ p b := fun b mem hb => nodup.1 (disjoint b a hb h ▸ mem)
      rw [sumOver_cons, sumOver_congr fun b mem => indicator_of_not (others b mem), sumOver_const]
      simp [indicator_of h, indicator_of (implies a h), Rat.add_zero]
    · simpa [indicator_of_not h, Rat.zero_add] using ih nodup.2

/-- A conditional mean, times the chance of the condition. -/
theorem mean_filter_mul_chance (p : α → Prop) [DecidablePred p] (f : α → Rat) :
    mean (D.filter p) f * chance D p = mean D fun x => indicator (p x) * f x := by
  have sums : sumOver D (fun x => indicator (p x) * f x) = sumOver (D.filter p) f := by
    induction D with
    | nil => rfl
    | cons a D ih =>
      rw [sumOver_cons, ih]
      by_cases h : p a <;> simp [h, indicator, Rat.zero_add]
  rw [mean_eq, mean_eq, sums, chance, List.countP_eq_length_filter]
  by_cases empty : D.filter p = []
  · simp [empty, Rat.div_def]
  · have := length_pos empty
    grind only

/-- A conditional chance, times the chance of the condition. -/
theorem chance_filter_mul_chance (p q : α → Prop) [DecidablePred p] [DecidablePred q] :
    chance (D.filter p) q * chance D p = chance D fun x => p x ∧ q x := by
  rw [chance_eq_mean, mean_filter_mul_chance, chance_eq_mean]
  exact mean_congr fun x _ => by grind [indicator]

/-! ## Independent events -/

/-- The events `E i`, for the indices that are `free`, are independent with chance `p` each. -/
def Independent (D : List α) (free : ι → Prop) (E : ι → α → Prop) [∀ i, DecidablePred (E i)]
    (p : Rat) : Prop :=
  ∀ I : List ι, I.Nodup → (∀ i ∈ I, free i) → chance D (fun x => ∀ i ∈ I, E i x) = p ^ I.length

variable {free : ι → Prop} {E : ι → α → Prop} [∀ i, DecidablePred (E i)] {p : Rat}

/-- Independent events stay independent when each must hold on all of `m` draws. -/
theorem Independent.draws (independent : Independent D free E p) (m : Nat) :
    Independent (draws D m) free (fun i xs => ∀ x ∈ xs, E i x) (p ^ m) := by
  intro I nodup all
  have swap (n : Nat) : (p ^ n) ^ m = (p ^ m) ^ n := by
    have pow_mul (a b : Nat) : (p ^ a) ^ b = p ^ (a * b) := by
      induction b with
      | zero => simp
      | succ b ih => rw [Rat.pow_succ, ih, Nat.mul_succ, Lean.Grind.Semiring.pow_add]
    rw [pow_mul, pow_mul, Nat.mul_comm]
  rw [← swap, ← independent I nodup all, ← chance_draws_forall]
  exact chance_congr fun _ _ => ⟨fun h x hx i hi => h i hi x hx, fun h i hi x hx => h x hx i hi⟩

/-- The chance that the independent events of `I` all hold, and those of `J` all fail. -/
theorem Independent.chance_pattern (independent : Independent D free E p) (I J : List ι)
    (nodup : (I ++ J).Nodup) (all : ∀ i ∈ I ++ J, free i) :
    chance D (fun x => (∀ i ∈ I, E i x) ∧ ∀ j ∈ J, ¬ E j x)
      = p ^ I.length * (1 - p) ^ J.length := by
  induction J generalizing I with
  | nil => simpa using independent I (by simpa using nodup) (by simpa using all)
  | cons j J ih =>
    have moved : (j :: I ++ J).Nodup := List.perm_middle.nodup_iff.1 nodup
    have movedFree : ∀ i ∈ j :: I ++ J, free i := fun i hi => all i (List.perm_middle.mem_iff.2 hi)
    have holds := ih (j :: I) moved movedFree
    have either := ih I moved.of_cons fun i hi => movedFree i (.tail _ hi)
    have split : chance D (fun x => (∀ i ∈ I, E i x) ∧ ∀ k ∈ J, ¬ E k x)
        = chance D (fun x => (∀ i ∈ j :: I, E i x) ∧ ∀ k ∈ J, ¬ E k x)
          + chance D (fun x => (∀ i ∈ I, E i x) ∧ ∀ k ∈ j :: J, ¬ E k x) := by
      simp only [chance_eq_mean, ← mean_add]
      refine mean_congr fun x _ => ?_
      by_cases h : E j x <;> simp [indicator, h, Rat.add_zero, Rat.zero_add]
    rw [holds, either] at split
    simp only [List.length_cons, Rat.pow_succ] at split ⊢
    generalize p ^ I.length = a, (1 - p) ^ J.length = b at split ⊢
    clear ih holds either moved movedFree all nodup
    grind only

/-- A power of `1 - p` is at least its linear part: Bernoulli's inequality. -/
theorem one_sub_mul_le_pow (nonneg : 0 ≤ p) (small : p ≤ 1) (n : Nat) :
    1 - n * p ≤ (1 - p) ^ n := by
  induction n with
  | zero => grind
  | succ n ih =>
    have := Rat.mul_le_mul_of_nonneg_right ih (show 0 ≤ 1 - p by grind only)
    have := Rat.mul_nonneg (Rat.natCast_nonneg (a := n)) (Rat.mul_nonneg nonneg nonneg)
    rw [Rat.pow_succ]
    generalize (1 - p) ^ n = t at *
    grind only

/-- The powers of a number from 0 to 1 decrease. -/
theorem pow_le_pow_of_le (nonneg : 0 ≤ p) (small : p ≤ 1) {k n : Nat} (le : k ≤ n) :
    p ^ n ≤ p ^ k := by
  induction le with
  | refl => exact Rat.le_refl
  | step _ ih =>
    simpa [Rat.pow_succ] using mul_le_mul ih small (Rat.pow_nonneg nonneg) nonneg

/-! ## Fair bits -/

variable [DecidableEq ι]

/-- Independent fair bits at the coordinates of a list. The other bits are `false`. -/
def cube : List ι → List (ι → Bool)
  | [] => [fun _ => false]
  | i :: l => [false, true].flatMap fun b => (cube l).map fun z j => if j = i then b else z j

/-- Every pattern on its coordinates occurs in the cube. -/
theorem exists_mem_cube (l : List ι) (c : ι → Bool) : ∃ z ∈ cube l, ∀ i ∈ l, z i = c i := by
  induction l with
  | nil => exact ⟨_, .head _, by simp⟩
  | cons i l ih =>
    obtain ⟨z, mem, agrees⟩ := ih
    refine ⟨fun j => if j = i then c i else z j, ?_, by grind⟩
    exact List.mem_flatMap.2 ⟨c i, by cases c i <;> simp, List.mem_map.2 ⟨z, mem, rfl⟩⟩

/-- The cube is a distribution. -/
theorem cube_ne_nil (l : List ι) : cube l ≠ [] :=
  List.ne_nil_of_mem (exists_mem_cube l fun _ => false).choose_spec.1

/-- The bits of the cube are independent and fair. -/
theorem independent_cube (l : List ι) (c : ι → Bool) :
    Independent (cube l) (· ∈ l) (fun i z => z i = c i) (1 / 2) := by
  induction l with
  | nil =>
    intro I _ all
    obtain rfl : I = [] := List.eq_nil_iff_forall_not_mem.2 (by simpa using all)
    simpa using chance_eq_one (cube_ne_nil []) (by simp)
  | cons i l ih =>
    intro I nodup all
    have rest := ih (I.erase i) (nodup.erase i) fun j hj =>
      List.mem_of_ne_of_mem (nodup.mem_erase_iff.1 hj).1 (all j (List.mem_of_mem_erase hj))
    have given (b : Bool) :
        chance (cube l) (fun z => ∀ j ∈ I, (if j = i then b else z j) = c j)
          = if i ∈ I → b = c i then (1 / 2) ^ (I.erase i).length else 0 := by
      split
      · rw [← rest]
        refine chance_congr fun z _ => ?_
        simp only [nodup.mem_erase_iff]
        clear rest ih all
        grind only
      · exact chance_eq_zero fun z _ h => ‹¬ _› fun mem => by simpa using h i mem
    rw [chance_eq_mean, cube, mean_flatMap fun _ => List.length_map _, mean_pair]
    simp only [mean_map]
    rw [← chance_eq_mean, ← chance_eq_mean, given, given]
    clear given rest ih all
    by_cases mem : i ∈ I
    · rw [(List.perm_cons_erase mem).length_eq, List.length_cons, Rat.pow_succ]
      generalize (1 / 2 : Rat) ^ (I.erase i).length = t
      cases c i <;> grind only
    · rw [List.erase_of_not_mem mem]
      generalize (1 / 2 : Rat) ^ I.length = t
      grind only

/-- The cube, given that the bit `i` is `b`. -/
def halfCube (l : List ι) (i : ι) (b : Bool) : List (ι → Bool) :=
  (cube l).filter fun z => z i = b

variable {l : List ι} {i : ι}

/-- Each bit of the cube is fair. -/
theorem chance_cube_eq (mem : i ∈ l) (b : Bool) : chance (cube l) (fun z => z i = b) = 1 / 2 := by
  simpa using independent_cube l (fun _ => b) [i] (by simp) (by simpa)

/-- Half of the cube is a distribution. -/
theorem halfCube_ne_nil (mem : i ∈ l) (b : Bool) : halfCube l i b ≠ [] := by
  obtain ⟨z, hz, agrees⟩ := exists_mem_cube l fun _ => b
  exact List.ne_nil_of_mem (List.mem_filter.2 ⟨hz, by simpa using agrees i mem⟩)

/-- On half of the cube, the given bit is fixed. -/
theorem eq_of_mem_halfCube {b : Bool} {z : ι → Bool} (mem : z ∈ halfCube l i b) : z i = b := by
  simpa using (List.mem_filter.1 mem).2

/-- A mean over the cube is the average of the means over its two halves. -/
theorem mean_cube_eq (mem : i ∈ l) (f : (ι → Bool) → Rat) :
    mean (cube l) f = (mean (halfCube l i false) f + mean (halfCube l i true) f) / 2 := by
  have half (b : Bool) :
      mean (halfCube l i b) f * (1 / 2) = mean (cube l) fun z => indicator (z i = b) * f z := by
    rw [← chance_cube_eq mem b]
    exact mean_filter_mul_chance _ f
  have total : mean (cube l) f
      = mean (cube l) fun z => indicator (z i = false) * f z + indicator (z i = true) * f z :=
    mean_congr fun z _ => by grind [indicator]
  rw [mean_add, ← half, ← half] at total
  grind only

/-- Given one bit, the others are independent and fair. -/
theorem independent_halfCube (mem : i ∈ l) (b : Bool) (c : ι → Bool) :
    Independent (halfCube l i b) (fun j => j ∈ l ∧ j ≠ i) (fun j z => z j = c j) (1 / 2) := by
  intro I nodup all
  have joint := independent_cube l (fun j => if j = i then b else c j) (i :: I)
    (List.nodup_cons.2 ⟨fun h => (all i h).2 rfl, nodup⟩)
    (List.forall_mem_cons.2 ⟨mem, fun j hj => (all j hj).1⟩)
  have product : chance (halfCube l i b) (fun z => ∀ j ∈ I, z j = c j) * (1 / 2)
      = (1 / 2) ^ I.length * (1 / 2) := by
    rw [← Rat.pow_succ, ← List.length_cons (a := i), ← joint, ← chance_cube_eq mem b, halfCube,
      chance_filter_mul_chance]
    refine chance_congr fun z _ => ?_
    simp +contextual [fun j hj => (all j hj).2]
  generalize (1 / 2 : Rat) ^ I.length = t at product ⊢
  clear joint all
  grind only

end Learning
