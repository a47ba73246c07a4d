import Learning.Cube
import Learning.Dimensions

/-!
# Few patterns on a finite set

The lemma of Sauer, Shelah and Perles in a weighted and a polynomial form, and the fact that a full
cube is a pseudocube.
-/

namespace Learning

variable {X Y : Type}

/-- Each member of `H` agrees on `E` with an entry of `G`. -/
def Covers (G : List (X → Bool)) (H : Class X Bool) (E : List X) : Prop :=
  ∀ h, H h → ∃ g ∈ G, ∀ x ∈ E, g x = h x

/-- The functions whose pattern on `E` is shown by `H` with both labels at `x`. -/
private def Doubled (H : Class X Bool) (x : X) (E : List X) : Class X Bool :=
  fun g => ∀ b, ∃ h, H h ∧ h x = b ∧ ∀ y ∈ E, g y = h y

/-- If the doubled patterns shatter `T`, then `H` shatters `T` together with `x`. -/
private theorem vcShatters_cons {H : Class X Bool} {x : X} {E T : List X} (sub : T ⊆ E)
    (shatters : VCShatters (Doubled H x E) T) : VCShatters H (x :: T) := by
  intro pattern
  obtain ⟨g, doubled, shows⟩ := shatters pattern
  obtain ⟨h, hh, here, agrees⟩ := doubled (pattern x)
  exact ⟨h, hh, List.forall_mem_cons.mpr ⟨here, fun y hy => agrees y (sub hy) ▸ shows y hy⟩⟩

/-- One more point adds a pattern only for each doubled pattern. -/
private theorem exists_covers_cons {H : Class X Bool} {x : X} {E : List X}
    {G₁ G₂ : List (X → Bool)} (all : Covers G₁ H E) (doubled : Covers G₂ (Doubled H x E) E) :
    ∃ G, G.length = G₁.length + G₂.length ∧ Covers G H (x :: E) := by
  classical
  let extend (g : X → Bool) (b : Bool) (y : X) := if y = x then b else g y
  have extend_eq {g h : X → Bool} {b} (here : b = h x) (agrees : ∀ y ∈ E, g y = h y) :
      ∀ y ∈ x :: E, extend g b y = h y := by grind
  let CanBeTrue (g : X → Bool) := ∃ h, H h ∧ h x = true ∧ ∀ y ∈ E, g y = h y
  refine ⟨G₁.map (fun g => extend g (CanBeTrue g)) ++ G₂.map (extend · false), by simp, ?_⟩
  intro h hh
  obtain ⟨g, hg, agrees⟩ := all h hh
  by_cases here : decide (CanBeTrue g) = h x
  · exact ⟨_, List.mem_append_left _ (List.mem_map_of_mem hg), extend_eq here agrees⟩
  · have isFalse : h x = false :=
      Bool.eq_false_iff.mpr fun isTrue => here (isTrue ▸ decide_eq_true ⟨h, hh, isTrue, agrees⟩)
    have canBeTrue : CanBeTrue g := by simpa [isFalse] using here
    obtain ⟨g', hg', agrees'⟩ := doubled g fun
      | false => ⟨h, hh, isFalse, agrees⟩
      | true => canBeTrue
    refine ⟨_, List.mem_append_right _ (List.mem_map_of_mem hg'), extend_eq isFalse.symm ?_⟩
    exact fun y hy => (agrees' y hy).trans (agrees y hy)

/-- **Sauer's lemma, with a weight `t`.** A class that shatters only sets of fewer than `k` points
of `E` shows at most `(1 + t) ^ |E| / t ^ (k - 1)` patterns on `E`. -/
theorem exists_covers_mul_pow_le {t : Rat} (nonneg : 0 ≤ t) (le_one : t ≤ 1) (E : List X)
    {F : Class X Bool} {k : Nat} (small : ∀ T, T.Nodup → T ⊆ E → VCShatters F T → T.length < k) :
    ∃ G, G.length * t ^ k ≤ t * (1 + t) ^ E.length ∧ Covers G F E := by
  have room (n : Nat) : 0 ≤ t * (1 + t) ^ n :=
    Rat.mul_nonneg nonneg (Rat.pow_nonneg (by grind only))
  have empty {F : Class X Bool} (E : List X)
      (small : ∀ T, T.Nodup → T ⊆ E → VCShatters F T → T.length < 0) :
      ∃ G, G.length * t ^ 0 ≤ t * (1 + t) ^ E.length ∧ Covers G F E :=
    ⟨[], by simpa using room _, fun h hh =>
      absurd (small [] .nil (by simp) fun _ => ⟨h, hh, by simp⟩) (by simp)⟩
  induction E generalizing F k with
  | nil =>
    obtain _ | k := k
    · exact empty _ small
    · refine ⟨[fun _ => false], ?_, by simp [Covers]⟩
      simpa using pow_le_pow_of_le nonneg le_one (Nat.le_add_left 1 k)
  | cons x E ih =>
    obtain _ | k := k
    · exact empty _ small
    obtain ⟨G₁, size₁, all⟩ :=
      ih fun T nodup sub => small T nodup (List.subset_cons_of_subset x sub)
    rw [List.length_cons, Rat.pow_succ (1 + t)]
    by_cases hx : x ∈ E
    · refine ⟨G₁, Rat.le_trans size₁ ?_, fun h hh => ?_⟩
      · have := Rat.mul_nonneg (room E.length) nonneg
        clear ih empty room small size₁
        generalize (1 + t) ^ E.length = p at this
        grind only
      · obtain ⟨g, hg, agrees⟩ := all h hh
        exact ⟨g, hg, List.forall_mem_cons.mpr ⟨agrees x hx, agrees⟩⟩
    · obtain ⟨G₂, size₂, doubled⟩ := @ih (Doubled F x E) k fun T nodup sub shatters =>
        Nat.lt_of_succ_lt_succ <| small (x :: T) (List.nodup_cons.mpr ⟨fun h => hx (sub h), nodup⟩)
          (List.cons_subset_cons x sub) (vcShatters_cons sub shatters)
      obtain ⟨G, size, covers⟩ := exists_covers_cons all doubled
      refine ⟨G, ?_, covers⟩
      replace size₂ := Rat.mul_le_mul_of_nonneg_right size₂ nonneg
      rw [size, Rat.natCast_add]
      rw [Rat.pow_succ] at size₁ ⊢
      clear ih empty room small
      generalize (1 + t) ^ E.length = p, t ^ k = q at size₁ size₂
      grind only

/-- **Sauer's lemma.** A class that shatters only sets of fewer than `k` points of `E` shows at most
`(|E| + 1)^k` patterns on `E`. -/
theorem exists_covers (E : List X) {H : Class X Bool} {k : Nat}
    (small : ∀ T, T.Nodup → T ⊆ E → VCShatters H T → T.length < k) :
    ∃ G, G.length ≤ (E.length + 1) ^ k ∧ Covers G H E := by
  obtain ⟨t, positive, inverse⟩ : ∃ t : Rat, 0 < t ∧ ((E.length + 1 : Nat) : Rat) * t = 1 :=
    have positive := Rat.natCast_pos.2 E.length.succ_pos
    ⟨_, Rat.inv_pos.2 positive, Rat.mul_inv_cancel _ (Rat.ne_of_gt positive)⟩
  have nonneg := Rat.le_of_lt positive
  have linear : 1 - E.length * t = t := by clear small; grind only
  have le_one : t ≤ 1 := by
    have := Rat.mul_nonneg (Rat.natCast_nonneg (a := E.length)) nonneg
    clear small inverse
    grind only
  obtain ⟨G, size, covers⟩ := exists_covers_mul_pow_le nonneg le_one E small
  refine ⟨G, Rat.natCast_le_natCast.1
    (Rat.le_of_mul_le_mul_right ?_ (Rat.pow_pos (n := k) positive)),
    covers⟩
  rw [Rat.natCast_pow, ← Lean.Grind.CommSemiring.mul_pow, inverse, Lean.Grind.Semiring.one_pow]
  have bernoulli := linear ▸ one_sub_mul_le_pow nonneg le_one E.length
  have product : (1 - t) ^ E.length * (1 + t) ^ E.length ≤ 1 ^ E.length := by
    clear small size bernoulli linear inverse
    rw [← Lean.Grind.CommSemiring.mul_pow]
    have := mul_self_nonneg t
    exact pow_le_pow (Rat.mul_nonneg (by grind only) (by grind only)) (by grind only) _
  rw [Lean.Grind.Semiring.one_pow] at product
  refine Rat.le_trans size (Rat.le_trans (Rat.mul_le_mul_of_nonneg_right bernoulli ?_) product)
  exact Rat.pow_nonneg (Rat.add_nonneg (by decide) nonneg)

/-- A class that shatters no `k` points shows at most `(|E| + 1)^k` patterns on `E`. -/
theorem exists_covers_of_not_dimensionAtLeast (E : List X) {H : Class X Bool} {k : Nat}
    (small : ¬DimensionAtLeast (VCShatters H) k) :
    ∃ G, G.length ≤ (E.length + 1) ^ k ∧ Covers G H E := by
  refine exists_covers E fun T nodup _ shatters => Nat.lt_of_not_le fun large => small ?_
  refine ⟨T.take k, nodup.sublist (List.take_sublist k T), by simp [large], fun pattern => ?_⟩
  obtain ⟨h, hh, shows⟩ := shatters pattern
  exact ⟨h, hh, fun x hx => shows x (List.mem_of_mem_take hx)⟩

/-- A full cube is a pseudocube. -/
theorem dsShatters_of_natarajanShatters {H : Class X Y} {E : List X}
    (shatters : NatarajanShatters H E) : DSShatters H E := by
  classical
  obtain ⟨f, g, differ, shows⟩ := shatters
  obtain ⟨G, -, covers⟩ := exists_covers E (H := fun _ => True) (k := E.length + 1)
    fun T nodup sub _ => Nat.lt_succ_of_le (nodup.length_le_of_subset sub)
  obtain ⟨member, spec⟩ := Classical.axiomOfChoice shows
  refine ⟨G.map member, List.forall_mem_map.mpr fun p _ => (spec p).1, ?_, ?_⟩
  · obtain ⟨p, hp, -⟩ := covers (fun _ => true) trivial
    exact List.ne_nil_of_mem (List.mem_map_of_mem hp)
  · refine List.forall_mem_map.mpr fun p _ x hx => ?_
    obtain ⟨p', hp', flipped⟩ := covers (fun y => if y = x then !p y else p y) trivial
    refine ⟨member p', List.mem_map_of_mem hp', ?_, fun y hy other => ?_⟩
    · rw [(spec p').2 x hx, (spec p).2 x hx, flipped x hx]
      cases p x <;> simp [differ x hx, (differ x hx).symm]
    · simp only [(spec p').2 y hy, (spec p).2 y hy, flipped y hy, if_neg other]

end Learning
