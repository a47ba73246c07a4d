import Learning.Cube
import Learning.Order
import Paper.Proofs.Tripartite.Graph

/-!
# Theorem 4.6: the chance that a witness is the first survivor

Fix the target `e` and its endpoint `a`. Under `D_{a,e}`, each other edge at `a` survives `m` draws
independently, with chance `p = 2⁻ᵐ`. This file proves the paper's bound (9).
-/

namespace Paper.Tripartite
open Learning

variable {N : Nat}

/-- `D_{a,e}`, where `a` is the endpoint `b` of `e`: the orientations in which `e` points to `a`. -/
def hard (e : Edge N) (b : Bool) : List (Orientation N) :=
  halfCube (edges N) e b

/-- `D_{a,e}` is a distribution. -/
theorem hard_ne_nil (e : Edge N) (b : Bool) : hard e b ≠ [] :=
  halfCube_ne_nil (mem_edges e) b

/-- Under `D_{a,e}`, the head of `e` is always `a`. -/
theorem head_of_mem_hard {e : Edge N} {b : Bool} {z : Orientation N} (mem : z ∈ hard e b) :
    head z e = endpoint e b :=
  congrArg _ (eq_of_mem_halfCube mem)

/-- The edge `f` survives the orientations `zs`, all labelled `a`. -/
abbrev Survives (a : Vertex N) (f : Edge N) (zs : List (Orientation N)) : Prop :=
  ∀ z ∈ zs, head z f = a

/-- The edges at `a`, other than the target, survive independently. -/
theorem independent_survives (e : Edge N) (b : Bool) (a : Vertex N) (m : Nat) :
    Independent (draws (hard e b) m) (fun f => f ∈ incident a ∧ f ≠ e) (Survives a)
      ((1 / 2) ^ m) := by
  refine Independent.draws (E := fun f z => head z f = a) (fun I nodup all => ?_) m
  rw [← independent_halfCube (mem_edges e) b (fun f => endpoint f true = a) I nodup
    fun f hf => ⟨mem_edges f, (all f hf).2⟩]
  refine chance_congr fun z _ => forall₂_congr fun f hf => ?_
  obtain ⟨c, rfl⟩ := mem_incident.1 (all f hf).1
  simp [head, endpoint_inj]

/-- `f` survives, and no edge at `a` of a lower rank does. -/
abbrev FirstSurvivor (rank : Edge N → Nat) (a : Vertex N) (f : Edge N)
    (zs : List (Orientation N)) : Prop :=
  Survives a f zs ∧ ∀ g ∈ incident a, rank g < rank f → ¬ Survives a g zs

/-- The right side of (9): `p (1 - p) ^ (2 N)`, with `p = 2⁻ᵐ`. -/
def witnessChance (N m : Nat) : Rat :=
  (1 / 2) ^ m * (1 - (1 / 2) ^ m) ^ (2 * N)

/-- `2⁻ᵐ` lies between 0 and 1. -/
theorem half_pow_bounds (m : Nat) : 0 ≤ (1 / 2 : Rat) ^ m ∧ (1 / 2 : Rat) ^ m ≤ 1 :=
  ⟨Rat.pow_nonneg (by grind only),
    by simpa using pow_le_pow_of_le (p := 1 / 2) (by grind only) (by grind only) m.zero_le⟩

/-- The right side of (9) is not negative. -/
theorem witnessChance_nonneg (N m : Nat) : 0 ≤ witnessChance N m :=
  Rat.mul_nonneg (half_pow_bounds m).1
    (Rat.pow_nonneg ((Rat.le_iff_sub_nonneg _ _).1 (half_pow_bounds m).2))

/-- **(9).** An edge at `a` that comes before the target is the first survivor with a chance of at
least `p (1 - p) ^ (2 N)`. -/
theorem le_chance_firstSurvivor {rank : Edge N → Nat} {e f : Edge N} {a : Vertex N} (b : Bool)
    (m : Nat) (at_a : f ∈ incident a) (before : rank f < rank e) :
    witnessChance N m ≤ chance (draws (hard e b) m) (FirstSurvivor rank a f) := by
  let earlier := (incident a).filter (rank · < rank f)
  have nodup : ([f] ++ earlier).Nodup :=
    List.nodup_cons.2 ⟨by simp [earlier], (nodup_incident a).filter _⟩
  have free : ∀ g ∈ [f] ++ earlier, g ∈ incident a ∧ g ≠ e := by grind
  have exact := (independent_survives e b a m).chance_pattern [f] earlier nodup free
  have few : earlier.length ≤ 2 * N := length_incident a ▸ List.length_filter_le ..
  have ⟨nonneg, small⟩ := half_pow_bounds m
  calc witnessChance N m
    _ ≤ (1 / 2) ^ m * (1 - (1 / 2) ^ m) ^ earlier.length := by
      refine Rat.mul_le_mul_of_nonneg_left ?_ nonneg
      generalize (1 / 2 : Rat) ^ m = p at nonneg small
      clear exact free
      exact pow_le_pow_of_le (by grind only) (by grind only) few
    _ = _ := by
      rw [List.length_singleton, Rat.pow_one] at exact
      rw [← exact]
      refine chance_congr fun zs _ => ?_
      simp only [earlier, List.forall_mem_singleton, List.mem_filter, decide_eq_true_eq, and_imp]

end Paper.Tripartite
