import Learning.Counts
import Learning.Unseen
import Paper.Statements.Poisoned

/-!
# The slots of a block with `n` markers

Slot `s < k` is the pair of the core points `s` and `k + s`, of which a bit selects one. Slot
`k + i` is marker `i`. The hard distributions draw a slot, and take its selected point.
-/

namespace Paper.Poisoned

open Learning

variable {n k : Nat}

/-- The distribution of the slots, with half of its mass on the pairs and half on the markers. -/
def slots (n k : Nat) : List Nat :=
  (List.range k).flatMap fun s => (List.range n).flatMap fun i => [s, k + i]

/-- The slots form a distribution. -/
theorem slots_ne_nil (hn : 0 < n) (hk : 0 < k) : slots n k ≠ [] :=
  List.ne_nil_of_mem (a := 0) <| List.mem_flatMap.mpr
    ⟨0, List.mem_range.mpr hk, List.mem_flatMap.mpr ⟨0, List.mem_range.mpr hn, List.mem_cons_self⟩⟩

/-- There are `k + n` slots. -/
theorem lt_of_mem_slots {s : Nat} (member : s ∈ slots n k) : s < k + n := by
  simp only [slots, List.mem_flatMap, List.mem_range, List.mem_cons, List.not_mem_nil] at member
  grind only

/-- The chance of a set of slots is the average of its chances on the pairs and on the markers. -/
theorem two_mul_chance_slots (hn : 0 < n) (hk : 0 < k) (p : Nat → Prop) [DecidablePred p] :
    2 * chance (slots n k) p
      = chance (List.range k) p + chance (List.range n) fun i => p (k + i) := by
  have length (s) : ((List.range n).flatMap fun i => [s, k + i]).length = n * 2 := by
    simp [List.length_flatMap, List.map_const']
  have inner (s) (f : Nat → Rat) : mean ((List.range n).flatMap fun i => [s, k + i]) f
      = (f s + mean (List.range n) fun i => f (k + i)) * 2⁻¹ := by
    rw [mean_flatMap (n := 2) fun _ => rfl]
    simp only [mean_pair, Rat.div_def, mean_mul_right, mean_add, mean_const (range_ne_nil hn)]
  simp only [chance_eq_mean, slots, mean_flatMap length, inner]
  rw [mean_mul_right, mean_add, mean_const (range_ne_nil hk), Rat.mul_comm, Rat.mul_assoc,
    Rat.inv_mul_cancel 2 (by decide), Rat.mul_one]

/-- With `m ≥ 64 n²` draws, some marker has at most `m / (4 n)` with chance at most `1/8`. -/
theorem chance_scarce_le (hn : 0 < n) (hk : 0 < k) {m : Nat} (long : 64 * (n * n) ≤ m) :
    chance (draws (slots n k) m) (fun seen => ∃ i ∈ List.range n, 4 * n * seen.count (k + i) ≤ m)
      ≤ 1 / 8 := by
  have n_pos : (0 : Rat) < n := Rat.natCast_pos.mpr hn
  obtain ⟨μ, hμ⟩ : ∃ μ : Rat, 1 / (n : Rat) = 2 * μ := ⟨1 / (n : Rat) / 2, by grind only⟩
  have unit : 2 * μ * n = 1 := hμ ▸ Rat.div_mul_cancel (Rat.ne_of_gt n_pos)
  have μ_pos : 0 < μ := by
    have := hμ ▸ div_pos (a := 1) (by decide) n_pos
    grind only
  have scale (c : Rat) : c * n * μ = c / 2 := by
    clear hμ
    grind only
  refine Rat.le_trans (chance_le_sumOver fun _ _ => id)
    (Rat.le_trans (sumOver_le (c := μ / 4) fun i hi => ?_) (by rw [List.length_range]; grind only))
  have heavy : μ ≤ chance (slots n k) (· = k + i) := by
    have halves := two_mul_chance_slots hn hk (· = k + i)
    have one := inv_length_le_chance (p := fun j => k + j = k + i) hi rfl
    have := chance_nonneg (D := List.range k) (p := (· = k + i))
    rw [List.length_range, hμ] at one
    clear hμ unit scale
    grind only
  have chebyshev := mul_chance_scarce_le (m := m) (slots_ne_nil hn hk) heavy
  have scaled {a : Nat} (le : a ≤ m) : a * μ ≤ m * μ :=
    Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.mpr le) (Rat.le_of_lt μ_pos)
  refine Rat.le_trans (chance_mono (q := fun seen => 2 * hits (· = k + i) seen ≤ m * μ) ?_) ?_
  · refine fun seen _ scarce => Rat.le_trans ?_ (scaled (Nat.mul_right_comm .. ▸ scarce))
    simp only [hits_eq, List.count, Bool.beq_eq_decide_eq, Rat.natCast_mul, scale]
    clear hμ unit scale chebyshev scaled heavy
    grind only
  · have large :=
      Rat.le_trans (Rat.mul_le_mul_of_nonneg_right (scaled long) chance_nonneg) chebyshev
    rw [← Nat.mul_assoc, Rat.natCast_mul, scale, Rat.natCast_mul] at large
    generalize chance (draws (slots n k) m) (fun seen => 2 * hits (· = k + i) seen ≤ m * μ)
      = t at large
    refine Rat.le_of_mul_le_mul_left ?_ n_pos
    clear hμ scale chebyshev scaled heavy
    grind only

/-- The place in its block of the point that the bit `b` selects in slot `s`. -/
def position (n k s : Nat) (b : Bool) : Nat :=
  if s < k then (if b then s else k + s) else k + n + s

/-- Each choice of bits selects a half of the block, which has a Cantor hypothesis. -/
theorem exists_cantor (n : Nat) (u : List Bool) :
    ∃ kind : Kind n u.length, ∀ s < u.length + n,
      kind.star (position n u.length s (u.getD s true)) := by
  refine ⟨.cantor (u ++ (u.map not ++ (.replicate n false ++ .replicate n true))) ?_ ?_, ?_⟩
  · simp only [List.length_append, List.length_map, List.length_replicate]
    omega
  · have pairs : u.count true + (u.map not).count true = u.length := by
      induction u with
      | nil => rfl
      | cons b u ih => cases b <;> simp <;> omega
    simp [List.count_replicate, ← Nat.add_assoc, pairs]
  · intro s hs
    simp only [Kind.star, position]
    grind

/-- A list has at least as many entries `true` as it has at its first `l` places. -/
theorem countP_getD_le (A : List Bool) (l : Nat) :
    (List.range l).countP (A.getD · false) ≤ A.count true := by
  induction A generalizing l with
  | nil => simp
  | cons b A ih =>
    cases l with
    | zero => simp
    | succ l =>
      have := ih l
      cases b <;> simpa [List.range_succ_eq_map, Function.comp_def] using this

/-- A set with at most `k + n ≤ 3 k / 2` of the paired points lacks a quarter of them. -/
theorem quarter_le_mean (hk : 0 < k) (few : 2 * n ≤ k) (star : Nat → Bool)
    (small : (List.range (k + k)).countP star ≤ k + n) :
    1 / 4 ≤ mean (List.range k) fun s =>
      chance [true, false] fun b => ¬star (position n k s b) := by
  have pair (s) (hs : s ∈ List.range k) : chance [true, false] (fun b => ¬star (position n k s b))
      = 1 + -(1 / 2) * (indicator (star s) + indicator (star (k + s))) := by
    rw [chance_not (by simp), chance_eq_mean, mean_pair]
    simp only [position, if_pos (List.mem_range.mp hs), if_true, Bool.false_eq_true, if_false]
    grind only
  rw [List.range_add, List.countP_append, List.countP_map] at small
  have total : mean (List.range k) (fun s => indicator (star s) + indicator (star (k + s)))
      ≤ 3 / 2 := by
    rw [mean_eq, sumOver_add, sumOver_indicator, sumOver_indicator, List.length_range,
      div_le_iff (Rat.natCast_pos.mpr hk)]
    have sum := Rat.natCast_le_natCast.mpr small
    have := Rat.natCast_le_natCast.mpr few
    simp only [Bool.decide_eq_true, Function.comp_def, Rat.natCast_add, Rat.natCast_mul] at *
    clear pair
    grind only
  rw [mean_congr pair, mean_add, mean_const (range_ne_nil hk), mean_mul_left]
  clear pair small
  grind only

end Paper.Poisoned
