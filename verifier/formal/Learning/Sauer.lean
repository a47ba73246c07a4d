import Learning.Dimensions

/-!
# Few patterns on a finite set

The lemma of Sauer, Shelah and Perles in its polynomial form, and the fact that a full cube is a
pseudocube.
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

/-- **Sauer's lemma.** A class that shatters only sets of fewer than `k` points of `E` shows at most
`(|E| + 1)^k` patterns on `E`. -/
theorem exists_covers (E : List X) {H : Class X Bool} {k : Nat}
    (small : ∀ T, T.Nodup → T ⊆ E → VCShatters H T → T.length < k) :
    ∃ G, G.length ≤ (E.length + 1) ^ k ∧ Covers G H E := by
  induction E generalizing H k with
  | nil => exact ⟨[fun _ => false], by simp, by simp [Covers]⟩
  | cons x E ih =>
    obtain _ | k := k
    · refine ⟨[], by simp, fun h hh => ?_⟩
      exact absurd (small [] .nil (by simp) fun _ => ⟨h, hh, by simp⟩) (by simp)
    obtain ⟨G₁, size₁, all⟩ := ih fun T nodup sub => small T nodup (List.subset_cons_of_subset x sub)
    have grows : (E.length + 1) ^ (k + 1) + (E.length + 1) ^ k ≤ ((x :: E).length + 1) ^ (k + 1) := by
      rw [Nat.pow_succ, Nat.pow_succ, ← Nat.mul_succ]
      exact Nat.mul_le_mul_right _ (Nat.pow_le_pow_left (by simp) k)
    by_cases hx : x ∈ E
    · refine ⟨G₁, Nat.le_trans size₁ (Nat.le_trans (Nat.le_add_right _ _) grows), fun h hh => ?_⟩
      obtain ⟨g, hg, agrees⟩ := all h hh
      exact ⟨g, hg, List.forall_mem_cons.mpr ⟨agrees x hx, agrees⟩⟩
    · obtain ⟨G₂, size₂, doubled⟩ := @ih (Doubled H x E) k fun T nodup sub shatters =>
        Nat.lt_of_succ_lt_succ <| small (x :: T) (List.nodup_cons.mpr ⟨fun h => hx (sub h), nodup⟩)
          (List.cons_subset_cons x sub) (vcShatters_cons sub shatters)
      obtain ⟨G, size, covers⟩ := exists_covers_cons all doubled
      exact ⟨G, by omega, covers⟩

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
