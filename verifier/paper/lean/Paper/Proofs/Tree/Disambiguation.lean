import Learning.Sauer
import Learning.Unseen
import Paper.Proofs.Tree.Paths

/-!
# Corollary 3.4

The paper gives no proof. A disambiguation of VC dimension below `d` lacks a pattern all along some
path in `T_d`. Each of its members then extends at most a share `(1 - 1/d)^ℓ` of the concepts on the
first `ℓ` steps. By Sauer's lemma it has only polynomially many patterns there, which is too few.
-/

namespace Paper.Tree

open Learning

/-! ## The dimension of the partial class -/

/-- The partial class shatters a point. -/
theorem dimensionAtLeast_partialClass : DimensionAtLeast (PartialShatters partialClass) 1 := by
  refine ⟨[⟨1, [], 0⟩], by simp, rfl, fun pattern => ?_⟩
  obtain ⟨t, bits⟩ := exists_target Nat.one_pos (fun _ => #v[pattern ⟨1, [], 0⟩]) fun _ => 0
  exact ⟨publicBit t, ⟨t, rfl⟩, by simpa using bits 0 Nat.one_pos⟩

/-- Of two shattered points, neither is as deep as the other, since it would fix the other's bit. -/
theorem eq_of_partialShatters {E : List Point} (shatters : PartialShatters partialClass E)
    {x z : Point} (hx : x ∈ E) (hz : z ∈ E) (depth : z.node.length ≤ x.node.length) : z = x := by
  obtain ⟨_, ⟨s, rfl⟩, hs⟩ := shatters fun _ => true
  obtain ⟨_, ⟨t, rfl⟩, ht⟩ := shatters fun y => y = x
  have isTrue := stitch_eq (hs x hx) (hs z hz) depth
  have isSame := stitch_eq (ht x hx) (ht z hz) depth
  simpa [isTrue] using isSame

/-- The partial class shatters no two points. -/
theorem dimensionAtMost_partialClass : DimensionAtMost (PartialShatters partialClass) 1
  | [], _, _ | [_], _, _ => by simp
  | x :: z :: _, nodup, shatters => by
    have differ : x ≠ z := by grind
    obtain depth | depth := Nat.le_total x.node.length z.node.length
    · exact absurd (eq_of_partialShatters shatters (by simp) (by simp) depth) differ
    · exact absurd (eq_of_partialShatters shatters (by simp) (by simp) depth) differ.symm

/-! ## Two estimates -/

/-- If each of `ℓ` independent choices passes its test with chance at most `c`, then all pass with
chance at most `c^ℓ`. -/
theorem chance_draws_passes_le {α : Type} {J : List α} {c : Rat} (default : α) (ℓ : Nat)
    (Passes : Nat → α → Prop) [∀ i j, Decidable (Passes i j)] (hc : ∀ i, chance J (Passes i) ≤ c) :
    chance (draws J ℓ) (fun u => ∀ i < ℓ, Passes i (u.getD i default)) ≤ c ^ ℓ := by
  induction ℓ generalizing Passes with
  | zero => simpa using chance_le_one
  | succ ℓ ih =>
    have power : 0 ≤ c ^ ℓ := Rat.pow_nonneg (Rat.le_trans chance_nonneg (hc 0))
    refine Rat.le_trans ?_ (Rat.pow_succ c ℓ ▸ Rat.mul_le_mul_of_nonneg_left (hc 0) power)
    rw [chance_draws_succ, chance_eq_mean (p := Passes 0), ← mean_mul_left]
    refine mean_le_mean fun j _ => ?_
    by_cases passes : Passes 0 j
    · rw [indicator_of passes, Rat.mul_one]
      refine Rat.le_trans ?_ (ih (fun i => Passes (i + 1)) fun i => hc (i + 1))
      exact chance_mono fun u _ all i hi => all (i + 1) (Nat.succ_lt_succ hi)
    · rw [indicator_of_not passes, chance_eq_zero fun _ _ all => passes (all 0 ℓ.succ_pos)]
      simp

/-- Geometric decay overtakes polynomial growth. With `ℓ = (k + 1) t`, each of `k` factors
`(1 - ε)^t` holds one factor of the polynomial below a constant, and the last tends to 0. -/
theorem exists_pow_mul_pow_lt_one {ε : Rat} (h0 : 0 < ε) (h1 : ε ≤ 1) (d k : Nat) :
    ∃ ℓ, 0 < ℓ ∧ ((ℓ * d + 1 : Nat) : Rat) ^ k * (1 - ε) ^ ℓ < 1 := by
  obtain ⟨C, large⟩ := exists_forall_lt_natCast (((k + 1) * d : Nat) / ε)
  have hC := (Rat.div_lt_iff h0).mp (large (C + 1) C.le_succ)
  have positive : 0 < ((C + 1 : Nat) : Rat) ^ k := Rat.pow_pos (Rat.natCast_pos.mpr C.succ_pos)
  obtain ⟨n, small⟩ := exists_forall_one_sub_pow_le h0 h1 (div_pos (a := 1 / 2) (by grind) positive)
  obtain ⟨t, ht, last⟩ : ∃ t : Nat, 0 < t ∧ (1 - ε) ^ t * ((C + 1 : Nat) : Rat) ^ k ≤ 1 / 2 :=
    ⟨n + 1, n.succ_pos, (le_div_iff positive).mp (small _ n.le_succ)⟩
  have power : 0 ≤ (1 - ε) ^ t := Rat.pow_nonneg (by grind)
  have linear : ((t * (k + 1) * d + 1 : Nat) : Rat) ≤ (C + 1 : Nat) * (1 + t * ε) := by
    have := Rat.mul_le_mul_of_nonneg_left (Rat.le_of_lt hC) (Rat.natCast_nonneg (a := t))
    have : (0 : Rat) ≤ C := Rat.natCast_nonneg
    simp only [Rat.natCast_add, Rat.natCast_mul] at *
    grind
  have factor : ((t * (k + 1) * d + 1 : Nat) : Rat) * (1 - ε) ^ t ≤ (C + 1 : Nat) :=
    calc _ ≤ (C + 1 : Nat) * (1 + t * ε) * (1 - ε) ^ t :=
        Rat.mul_le_mul_of_nonneg_right linear power
      _ = (C + 1 : Nat) * ((1 - ε) ^ t * (1 + t * ε)) := by
        rw [Rat.mul_assoc, Rat.mul_comm ((1 - ε) ^ t)]
      _ ≤ (C + 1 : Nat) * 1 := Rat.mul_le_mul_of_nonneg_left
        (one_sub_pow_mul_le_one (Rat.le_of_lt h0) h1 t) Rat.natCast_nonneg
      _ = _ := Rat.mul_one _
  refine ⟨t * (k + 1), Nat.mul_pos ht k.succ_pos, ?_⟩
  have regroup (a b : Rat) : a ^ k * b ^ (t * (k + 1)) = b ^ t * (a * b ^ t) ^ k := by
    rw [Lean.Grind.CommSemiring.mul_pow, ← pow_mul, Nat.mul_succ, Lean.Grind.Semiring.pow_add]
    rw [← Rat.mul_assoc, Rat.mul_comm]
  have powers := pow_le_pow (Rat.mul_nonneg Rat.natCast_nonneg power) factor k
  rw [regroup]
  exact Std.lt_of_le_of_lt (Rat.le_trans (Rat.mul_le_mul_of_nonneg_left powers power) last)
    (by grind)

/-! ## Disambiguations -/

/-- A disambiguation that lacks a pattern all along a path has infinite VC dimension. -/
theorem dimensionAtLeast_of_path {G : Class Point Bool} (total : Disambiguates G partialClass)
    {d : Nat} (b : Nat → Vector Bool d) (default : Fin d)
    (lacks : ∀ g, G g → ∀ i, ∃ j, g ⟨d, (List.range i).map b, j⟩ ≠ (b i)[j]) (k : Nat) :
    DimensionAtLeast (VCShatters G) k := by
  classical
  refine Classical.byContradiction fun small => ?_
  let J := List.finRange d
  have hJ : J ≠ [] := List.ne_nil_of_mem (List.mem_finRange default)
  let ε := 1 / (J.length : Rat)
  have h1 : ε ≤ 1 := Rat.le_trans
    (inv_length_le_chance (p := fun _ => True) (List.mem_finRange default) trivial) chance_le_one
  obtain ⟨ℓ, hℓ, few⟩ :=
    exists_pow_mul_pow_lt_one (ε := ε) (div_pos (by decide) (length_pos hJ)) h1 d k
  let point (i : Nat) (j : Fin d) : Point := ⟨d, (List.range i).map b, j⟩
  let E := (List.range ℓ).flatMap fun i => block ((List.range i).map b)
  have length_E : E.length = ℓ * d := by simp [E, List.length_flatMap, List.map_const']
  have mem_E {i} (hi : i < ℓ) (j) : point i j ∈ E :=
    List.mem_flatMap.mpr ⟨i, List.mem_range.mpr hi, List.mem_map_of_mem (List.mem_finRange j)⟩
  obtain ⟨patterns, size, covers⟩ := exists_covers_of_not_dimensionAtLeast E small
  -- A pattern passes at `j` if it gives the path's bit there, and not on the whole block.
  let Passes (f : Point → Bool) (i : Nat) (j : Fin d) :=
    f (point i j) = (b i)[j] ∧ ∃ j', f (point i j') ≠ (b i)[j']
  have rare (f i) : chance J (Passes f i) ≤ 1 - ε := by
    obtain ⟨j, fails⟩ : ∃ j, ¬Passes f i j :=
      Classical.not_forall.mp fun all => (all default).2.elim fun j hj => hj (all j).1
    have : ε ≤ chance J fun j => ¬Passes f i j := inv_length_le_chance (List.mem_finRange j) fails
    rw [chance_not hJ] at this
    grind
  have extended (u : Nat → Fin d) : ∃ f ∈ patterns, ∀ i < ℓ, Passes f i (u i) := by
    obtain ⟨t, bits⟩ := exists_target hℓ b u
    obtain ⟨g, hg, fits⟩ := total _ ⟨t, rfl⟩ ((List.range ℓ).map fun i => point i (u i))
      (List.forall_mem_map.mpr fun i hi => by simp [point, bits i (List.mem_range.mp hi)])
    obtain ⟨f, hf, agrees⟩ := covers g hg
    refine ⟨f, hf, fun i hi => ?_⟩
    have here := (List.forall_mem_map.mp fits i (List.mem_range.mpr hi)).symm.trans (bits i hi)
    simp only [Passes, agrees _ (mem_E hi _)]
    exact ⟨Option.some.inj here, lacks g hg i⟩
  refine Rat.not_le.mpr few ?_
  calc 1 = chance (draws J ℓ) fun _ => True := (chance_eq_one (draws_ne_nil hJ) (by simp)).symm
    _ ≤ sumOver patterns fun f =>
          chance (draws J ℓ) fun u => ∀ i < ℓ, Passes f i (u.getD i default) :=
        chance_le_sumOver fun u _ _ => extended fun i => u.getD i default
    _ ≤ patterns.length * (1 - ε) ^ ℓ :=
        sumOver_le fun f _ => chance_draws_passes_le default ℓ (Passes f) (rare f)
    _ ≤ _ := by
        refine Rat.mul_le_mul_of_nonneg_right ?_
          (Rat.pow_nonneg ((Rat.le_iff_sub_nonneg _ _).mp h1))
        rw [← Rat.natCast_pow, ← length_E]
        exact Rat.natCast_le_natCast.mpr size

/-- Every disambiguation of the partial class has infinite VC dimension. -/
theorem dimensionAtLeast_of_disambiguates {G : Class Point Bool}
    (total : Disambiguates G partialClass) (d : Nat) : DimensionAtLeast (VCShatters G) d := by
  obtain ⟨v, full⟩ | ⟨b, lacks⟩ := exists_full_or_path fun v (c : Vector Bool d) =>
    ∃ g, G g ∧ ∀ j, g ⟨d, v, j⟩ = c[j]
  · refine ⟨block v, nodup_block v, length_block v, fun pattern => ?_⟩
    obtain ⟨g, hg, shows⟩ := full (Vector.ofFn fun j => pattern ⟨d, v, j⟩)
    exact ⟨g, hg, List.forall_mem_map.mpr fun j _ => by simp [shows j]⟩
  · have wrong (g) (hg : G g) (i) : ∃ j, g ⟨d, (List.range i).map b, j⟩ ≠ (b i)[j] :=
      Classical.not_forall.mp fun shows => lacks i ⟨g, hg, shows⟩
    obtain ⟨t, -⟩ := exists_target (d := 1) Nat.one_pos (fun _ => #v[true]) fun _ => 0
    obtain ⟨g, hg, -⟩ := total _ ⟨t, rfl⟩ [] (by simp)
    obtain ⟨j, -⟩ := wrong g hg 0
    exact dimensionAtLeast_of_path total b j wrong d

end Tree

open Tree in
/-- **Corollary 3.4.** -/
theorem corollary_3_4 : Statement.corollary_3_4 :=
  ⟨dimensionAtLeast_partialClass, dimensionAtMost_partialClass,
    fun _ => dimensionAtLeast_of_disambiguates⟩

end Paper
