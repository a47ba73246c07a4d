import Paper.Proofs.Poisoned.Blocks
import Paper.Proofs.Poisoned.Slots

/-!
# A proper learner must take a fallback, and so make mistakes

Fix a block with `n` markers, and pair the core point `s < k` with `k + s`. The hidden set has one
point of each pair, chosen by a fair bit. Half of the mass lies on it, and half on the markers. An
output other than a fallback is wrong on a quarter of the paired points, and the sample shows few of
the bits. So a good learner mostly takes a fallback, which errs at each draw of its marker.

The paper hides a uniform set of `k` core points. Independent bits avoid its hypergeometric tail.
-/

namespace Paper.Poisoned

open Learning

variable {Z : Sizes} {j : Nat} (hn : 0 < Z.markers j)

/-- The point at a place in block `j`. -/
def pointAt (x : Nat) : Point Z :=
  ⟨j, x % _, Nat.mod_lt x (by omega)⟩

/-- The point that the bit `b` selects in slot `s`. -/
def offered (s : Nat) (b : Bool) : Point Z :=
  pointAt hn (position (Z.markers j) (Z.hidden j) s b)

/-- The sample in which the bits `u` select the points of the slots `seen`. All labels are `⋆`. -/
def sample (u : List Bool) (seen : List Nat) : Sample (Point Z) (Label Z) :=
  seen.map fun s => (offered hn s (u.getD s true), .star)

/-- `f` is a fallback of block `j`. -/
def IsFallback (j : Nat) (f : Point Z → Label Z) : Prop :=
  ∃ i, f = hypothesis ⟨j, .fallback i⟩

/-- Where a hypothesis of the block gives `⋆` on the slots. -/
theorem hypothesis_offered {kind : Kind (Z.markers j) (Z.hidden j)} {s : Nat} (b : Bool)
    (hs : s < Z.hidden j + Z.markers j) :
    hypothesis ⟨j, kind⟩ (offered hn s b) = .star ↔
      kind.star (position (Z.markers j) (Z.hidden j) s b) := by
  have inside : position (Z.markers j) (Z.hidden j) s b < 2 * Z.hidden j + 2 * Z.markers j := by
    grind [position]
  simp [hypothesis_eq_star, offered, pointAt, Nat.mod_eq_of_lt inside]

/-- Each choice of bits has a target that gives `⋆` on all the points that they select. -/
theorem exists_target {u : List Bool} (length : u.length = Z.hidden j) :
    ∃ h, poisonedClass Z h ∧ ∀ s ∈ slots (Z.markers j) (Z.hidden j),
      h (offered hn s (u.getD s true)) = .star := by
  obtain ⟨kind, star⟩ := length ▸ exists_cantor (Z.markers j) u
  exact ⟨_, .inr ⟨⟨j, kind⟩, rfl⟩, fun s member =>
    (hypothesis_offered hn _ (lt_of_mem_slots member)).mpr (star s (lt_of_mem_slots member))⟩

/-- Every member of the class but the block's fallbacks is wrong on a quarter of the paired
points. -/
theorem quarter_le_of_not_fallback (few : 2 * Z.markers j ≤ Z.hidden j) {f : Point Z → Label Z}
    (member : poisonedClass Z f) (other : ¬IsFallback j f) :
    1 / 4 ≤ mean (List.range (Z.hidden j)) fun s =>
      chance [true, false] fun b => f (offered hn s b) ≠ .star := by
  suffices ∃ A : List Bool, A.count true ≤ Z.hidden j + Z.markers j ∧ ∀ s < Z.hidden j, ∀ b,
      f (offered hn s b) = .star → A.getD (position (Z.markers j) (Z.hidden j) s b) false by
    obtain ⟨A, small, covers⟩ := this
    refine Rat.le_trans
      (quarter_le_mean (by omega) few _ (Nat.le_trans (countP_getD_le A _) small)) ?_
    exact mean_le_mean fun s hs => chance_mono fun b _ => mt (covers s (List.mem_range.mp hs) b)
  obtain rfl | ⟨⟨block, kind⟩, rfl⟩ := member
  · exact ⟨[], by simp, by simp⟩
  by_cases same : j = block
  · subst same
    cases kind with
    | fallback i => exact absurd ⟨i, rfl⟩ other
    | cantor A _ half =>
      exact ⟨A, Nat.le_of_eq half, fun s _ b => (hypothesis_offered hn b (by omega)).mp⟩
  · exact ⟨[], by simp, fun _ _ _ star => absurd (hypothesis_eq_star.mp star).1 same⟩

/-- A fallback errs at each draw of its marker. -/
theorem count_le_mistakes (i : Fin (Z.markers j)) (u : List Bool) (seen : List Nat) :
    seen.count (Z.hidden j + i) ≤ mistakes (hypothesis ⟨j, .fallback i⟩) (sample hn u seen) := by
  rw [mistakes, sample, List.countP_map]
  refine List.countP_mono_left fun s _ same => decide_eq_true ?_
  obtain rfl : s = Z.hidden j + i := by simpa using same
  refine mt (hypothesis_offered hn _ (by omega)).mp ?_
  grind [Kind.star, position]

open Classical in
/-- On average over the bits, the output is a fallback or is wrong on many hidden points. -/
theorem le_mean_error_add {A : Learner (Point Z) (Label Z)} (few : 2 * Z.markers j ≤ Z.hidden j)
    {seen : List Nat} (short : 16 * seen.length ≤ Z.hidden j)
    (proper : ∀ u ∈ draws [true, false] (Z.hidden j), poisonedClass Z (A (sample hn u seen))) :
    3 / 16 ≤ mean (draws [true, false] (Z.hidden j)) fun u =>
      2 * chance (slots (Z.markers j) (Z.hidden j))
          (fun s => A (sample hn u seen) (offered hn s (u.getD s true)) ≠ .star)
        + 1 / 4 * indicator (IsFallback j (A (sample hn u seen))) := by
  have hk : 0 < Z.hidden j := by omega
  have blind (u : List Bool) (i b) (unseen : i ∉ seen) :
      sample hn (u.set i b) seen = sample hn u seen :=
    List.map_congr_left fun s hs => by
      simp [List.getElem?_set_ne (show i ≠ s from fun same => unseen (same ▸ hs))]
  have unseen := mean_fresh_le_mean_chosen (J := [true, false]) (ℓ := Z.hidden j) (by simp) true
    seen (fun u s b => A (sample hn u seen) (offered hn s b) ≠ .star)
    fun u i b hi => by rw [blind u i b hi]
  have share : seen.length / (Z.hidden j : Rat) ≤ 1 / 16 := by
    have := Rat.natCast_le_natCast.mpr short
    rw [div_le_iff (Rat.natCast_pos.mpr hk)]
    rw [Rat.natCast_mul] at this
    clear unseen blind proper
    grind only
  have fresh : 1 / 4 ≤ mean (draws [true, false] (Z.hidden j)) fun u =>
      (mean (List.range (Z.hidden j)) fun s =>
        chance [true, false] fun b => A (sample hn u seen) (offered hn s b) ≠ .star)
      + 1 / 4 * indicator (IsFallback j (A (sample hn u seen))) := by
    refine le_mean (draws_ne_nil (by simp)) fun u hu => ?_
    by_cases fallback : IsFallback j (A (sample hn u seen))
    · rw [indicator_of fallback, Rat.mul_one]
      exact Rat.le_add_iff_sub_le.mpr (Rat.sub_self ▸ mean_nonneg fun _ _ => chance_nonneg)
    · rw [indicator_of_not fallback, Rat.mul_zero, Rat.add_zero]
      exact quarter_le_of_not_fallback hn few (proper u hu) fallback
  have markers : 0 ≤ mean (draws [true, false] (Z.hidden j)) fun u =>
      chance (List.range (Z.markers j)) fun i =>
        A (sample hn u seen) (offered hn (Z.hidden j + i) (u.getD (Z.hidden j + i) true)) ≠ .star :=
    mean_nonneg fun _ _ => chance_nonneg
  have combine {a b c d e : Rat} :
      1 / 4 ≤ a + d → a ≤ b + e → e ≤ 1 / 16 → 0 ≤ c → 3 / 16 ≤ b + c + d := by
    clear unseen fresh markers share blind proper
    grind only
  simp only [two_mul_chance_slots hn hk, mean_add] at fresh ⊢
  exact combine fresh unseen share markers

include hn in
/-- **A good proper learner makes mistakes.** Let `64 n² ≤ m ≤ k / 16`, and let a learner with
outputs in the class have an expected error of at most `1/100` on `m` examples. Then for some target
and distribution it makes more than `m / (4 n)` mistakes with chance at least `1/2`. -/
theorem exists_many_mistakes {A : Learner (Point Z) (Label Z)} {m : Nat}
    (long : 64 * (Z.markers j * Z.markers j) ≤ m) (short : 16 * m ≤ Z.hidden j)
    (proper : ∀ S, Realizable (poisonedClass Z) S → poisonedClass Z (A S))
    (good : ∀ h, poisonedClass Z h → ∀ D, D ≠ [] → expectedError A h D m ≤ 1 / 100) :
    ∃ h D, poisonedClass Z h ∧ D ≠ [] ∧ 1 / 2 ≤ chance (draws D m) fun xs =>
      m < 4 * Z.markers j * mistakes (A (label h xs)) (label h xs) := by
  classical
  have few : 2 * Z.markers j ≤ Z.hidden j := by
    have := Nat.le_mul_self (Z.markers j)
    omega
  have hk : 0 < Z.hidden j := by omega
  have nonempty := slots_ne_nil hn hk
  let I := slots (Z.markers j) (Z.hidden j)
  have labelled {u : List Bool} {h} {seen}
      (star : ∀ s ∈ I, h (offered hn s (u.getD s true)) = .star) (drawn : seen ∈ draws I m) :
      label h (seen.map fun s => offered hn s (u.getD s true)) = sample hn u seen := by
    rw [label, List.map_map]
    exact List.map_congr_left fun s hs => Prod.ext rfl (star s ((mem_draws.mp drawn).2 s hs))
  have average := le_mean (draws_ne_nil (m := m) nonempty) fun seen drawn =>
    le_mean_error_add hn (A := A) few (seen := seen) (length_of_mem_draws drawn ▸ short)
      fun u hu => by
      obtain ⟨h, hh, star⟩ := exists_target hn (length_of_mem_draws hu)
      exact proper _ (labelled star drawn ▸ realizable_label hh _)
  rw [mean_comm] at average
  obtain ⟨u, hu, hard⟩ := exists_le_of_le_mean (draws_ne_nil (by simp)) average
  obtain ⟨h, hh, star⟩ := exists_target hn (length_of_mem_draws hu)
  have hD : I.map (fun s => offered hn s (u.getD s true)) ≠ [] := by simpa using nonempty
  refine ⟨h, _, hh, hD, ?_⟩
  have small : mean (draws I m) (fun seen =>
      chance I fun s => A (sample hn u seen) (offered hn s (u.getD s true)) ≠ .star) ≤ 1 / 100 := by
    refine Rat.le_trans ?_ (good h hh _ hD)
    rw [expectedError, mean_draws_map]
    refine mean_le_mean fun seen drawn => ?_
    rw [labelled star drawn, error, chance_map]
    exact chance_mono fun s hs => by rw [star s hs]; exact id
  rw [mean_add, mean_mul_left, mean_mul_left, ← chance_eq_mean] at hard
  rw [chance_eq_mean, mean_draws_map, ← chance_eq_mean]
  have combine {error fallback scarce many : Rat} : 3 / 16 ≤ 2 * error + 1 / 4 * fallback →
      error ≤ 1 / 100 → scarce ≤ 1 / 8 → fallback ≤ scarce + many → 1 / 2 ≤ many := by
    clear hard small average labelled star good proper
    grind only
  refine combine hard small (chance_scarce_le hn hk long)
    (chance_le_add fun seen drawn ⟨i, output⟩ => ?_)
  rw [labelled star drawn, output]
  have := Nat.mul_le_mul_left (4 * Z.markers j) (count_le_mistakes hn i u seen)
  exact (Nat.lt_or_ge m _).symm.imp_left fun le =>
    ⟨i, List.mem_range.mpr i.isLt, Nat.le_trans this le⟩

end Paper.Poisoned
