import Learning.Counts
import Learning.FiniteClasses
import Paper.Proofs.Poisoned.Blocks

/-!
# A proper learner for a poisoned class

A private label gives the target. With only `⋆` and `$`, the learner fits the sample in a small
block, and takes the fallback of a rare marker in a large one. A block with `M` hypotheses is small
for samples of at least `(M + 1)²` examples.
-/

namespace Paper.Poisoned

open Learning Classical

variable {Z : Sizes} {t : Name Z} {xs : List (Point Z)} {D : List (Point Z)} {m : Nat} {ε : Rat}

/-! ## The learner -/

/-- Block `j` is large for `m` examples: it has a marker, and too many hypotheses to try them
all. -/
def Large (Z : Sizes) (j m : Nat) : Prop :=
  0 < Z.markers j ∧ m < ((members Z j).length + 1) * ((members Z j).length + 1)

/-- Marker `i` is at most a share `1 / n` of `xs`. -/
def Rare (xs : List (Point Z)) (j : Nat) (i : Fin (Z.markers j)) : Prop :=
  hits (· = marker j i) xs * (markerList Z j).length ≤ xs.length

/-- A block that has markers has a rare one. -/
theorem exists_rare_marker {j : Nat} (positive : 0 < Z.markers j) (xs : List (Point Z)) :
    ∃ i, Rare xs j i := by
  obtain ⟨_, member, rare⟩ := exists_rare (nodup_markerList j)
    (List.ne_nil_of_length_pos (by rwa [length_markerList])) xs
  obtain ⟨i, -, rfl⟩ := List.mem_map.mp member
  exact ⟨i, rare⟩

/-- The output on a sample that shows `⋆` in block `j`, and no private label. -/
noncomputable def guess (j : Nat) : Learner (Point Z) (Label Z) := fun S =>
  if large : Large Z j S.length then
    hypothesis ⟨j, .fallback (exists_rare_marker large.1 (S.map (·.1))).choose⟩
  else if fitted : ∃ kind, Fits (hypothesis ⟨j, kind⟩) S then hypothesis ⟨j, fitted.choose⟩
  else fun _ => .dollar

/-- The learner. -/
noncomputable def learner : Learner (Point Z) (Label Z) := fun S =>
  if named : ∃ t x, (x, .name t) ∈ S then hypothesis named.choose
  else if starred : ∃ x, (x, .star) ∈ S then guess starred.choose.block S
  else fun _ => .dollar

/-- The learner is proper. -/
theorem proper_learner : Proper (poisonedClass Z) learner := by
  intro S
  unfold learner guess
  repeat' split
  all_goals first | exact .inl rfl | exact .inr ⟨_, rfl⟩

/-- The target `h_$` is learned exactly. -/
theorem learner_background : learner (label (fun _ => .dollar) xs) = fun _ => .dollar := by
  simp [learner, mem_label]

/-- The outputs, for a target in block `j`, that are chosen because they fit the sample. -/
noncomputable def candidates (Z : Sizes) (j m : Nat) : List (Point Z → Label Z) :=
  (fun _ => .dollar) :: if Large Z j m then [] else members Z j

/-- The output is the target, or a candidate that fits, or the fallback of a rare marker. -/
theorem learner_cases (t : Name Z) (xs : List (Point Z)) {f}
    (output : learner (label (hypothesis t) xs) = f) :
    f = hypothesis t ∨ (f ∈ candidates Z t.block xs.length ∧ ∀ x ∈ xs, f x = hypothesis t x) ∨
      Large Z t.block xs.length ∧ (∀ x ∈ xs, hypothesis t x ≠ .name t) ∧
        ∃ i, Rare xs t.block i ∧ f = hypothesis ⟨t.block, .fallback i⟩ := by
  have length : (label (hypothesis t) xs).length = xs.length := List.length_map _
  have points : (label (hypothesis t) xs).map (·.1) = xs := by simp [label, Function.comp_def]
  unfold learner at output
  split at output
  case isTrue named =>
    obtain ⟨x, member⟩ := named.choose_spec
    exact .inl (output ▸ congrArg _ (eq_of_hypothesis_eq_name (mem_label.mp member).2).symm)
  case isFalse unnamed =>
  split at output
  case isFalse unstarred =>
    refine .inr (.inl (output ▸ ⟨List.mem_cons_self, fun x hx => ?_⟩))
    cases value : hypothesis t x with
    | dollar => rfl
    | star => exact absurd ⟨x, mem_label.mpr ⟨hx, value⟩⟩ unstarred
    | name s => exact absurd ⟨s, x, mem_label.mpr ⟨hx, value⟩⟩ unnamed
  case isTrue starred =>
    rw [(hypothesis_eq_star.mp (mem_label.mp starred.choose_spec).2).1, guess] at output
    by_cases large : Large Z t.block (label (hypothesis t) xs).length
    · rw [dif_pos large] at output
      refine .inr (.inr ⟨length ▸ large, fun x hx value => ?_, _, ?_, output.symm⟩)
      · exact unnamed ⟨t, x, mem_label.mpr ⟨hx, value⟩⟩
      · simpa only [points] using (exists_rare_marker large.1 xs).choose_spec
    · have fitted : ∃ kind, Fits (hypothesis ⟨t.block, kind⟩) (label (hypothesis t) xs) :=
        ⟨t.kind, fits_label.mpr fun _ _ => rfl⟩
      rw [dif_neg large, dif_pos fitted] at output
      rw [← output, candidates, if_neg (length ▸ large)]
      exact .inr (.inl ⟨List.mem_cons_of_mem _ (mem_members ⟨t.block, _⟩),
        fits_label.mp fitted.choose_spec⟩)

/-! ## Its chance of failure -/

/-- A fallback of the target's block errs only at its marker and at the target's private points. -/
theorem error_fallback_le (i : Fin (Z.markers t.block)) :
    error D (hypothesis ⟨t.block, .fallback i⟩) (hypothesis t)
      ≤ chance D (hypothesis t · = .name t) + chance D (· = marker t.block i) := by
  refine chance_le_add fun x _ differ => ?_
  cases value : hypothesis t x with
  | name s => exact .inl (by rw [eq_of_hypothesis_eq_name value])
  | dollar =>
    exact absurd (value ▸ hypothesis_eq_dollar.mpr (hypothesis_eq_dollar.mp value :)) differ
  | star =>
    refine .inr (Decidable.byContradiction fun other => differ ?_)
    exact value ▸ fallback_eq_star.mpr ⟨(hypothesis_eq_star.mp value).1, other⟩

/-- A set of mass above `ε` is missed with chance at most `(1 - ε)^m`. -/
theorem chance_missed_le {α : Type} {D : List α} (hD : D ≠ []) (hε : ε ≤ 1) (p : α → Prop)
    [DecidablePred p] :
    chance (draws D m) (fun xs => ε < chance D p ∧ ∀ x ∈ xs, ¬p x) ≤ (1 - ε) ^ m := by
  by_cases heavy : ε < chance D p
  · refine chance_draws_le_pow (¬p ·) ?_ fun _ _ => And.right
    rw [chance_not hD]
    grind only
  · rw [chance_eq_zero fun _ _ both => heavy both.1]
    exact Rat.pow_nonneg ((Rat.le_iff_sub_nonneg _ _).mp hε)

/-- An error above `2 ε` needs a bad candidate that fits, heavy private points that are missed, or a
heavy marker that is rare. -/
theorem failureChance_learner_le (hD : D ≠ []) (h0 : 0 < ε) (h1 : ε ≤ 1) (hm : 0 < m)
    (many : Large Z t.block m → 2 ≤ Z.markers t.block * ε) :
    failureChance learner (hypothesis t) D m (2 * ε)
      ≤ (candidates Z t.block m).length * (1 - ε) ^ m + ((1 - ε) ^ m + 4 / (m * ε * ε)) := by
  let Fitted (xs : List (Point Z)) := ∃ f ∈ candidates Z t.block m,
    ε < error D f (hypothesis t) ∧ ∀ x ∈ xs, f x = hypothesis t x
  let Missed (xs : List (Point Z)) :=
    ε < chance D (hypothesis t · = .name t) ∧ ∀ x ∈ xs, ¬hypothesis t x = .name t
  let Heavy (xs : List (Point Z)) := Large Z t.block m ∧ ∃ z ∈ markerList Z t.block,
    ε < chance D (· = z) ∧ hits (· = z) xs * (markerList Z t.block).length ≤ m
  have fitted : chance (draws D m) Fitted ≤ (candidates Z t.block m).length * (1 - ε) ^ m :=
    Rat.le_trans (chance_le_sumOver fun _ _ => id)
      (sumOver_le fun f _ => chance_fits_le hD h1 f (hypothesis t))
  have missed : chance (draws D m) Missed ≤ (1 - ε) ^ m := chance_missed_le hD h1 _
  have heavy : chance (draws D m) Heavy ≤ 4 / (m * ε * ε) := by
    by_cases large : Large Z t.block m
    · exact Rat.le_trans (chance_mono fun _ _ => And.right) (chance_rare_heavy_le hD
        (nodup_markerList _) h0 (by rw [length_markerList]; exact many large) hm)
    · rw [chance_eq_zero fun _ _ both => large both.1]
      exact Rat.le_of_lt
        (div_pos (by decide) (Rat.mul_pos (Rat.mul_pos (Rat.natCast_pos.mpr hm) h0) h0))
  have either :
      chance (draws D m) (fun xs => Missed xs ∨ Heavy xs) ≤ (1 - ε) ^ m + 4 / (m * ε * ε) :=
    Rat.le_trans (chance_le_add fun _ _ => id) (Lean.Grind.OrderedAdd.add_le_add missed heavy)
  refine Rat.le_trans (chance_le_add fun xs drawn fails => ?_)
    (Lean.Grind.OrderedAdd.add_le_add fitted either)
  clear fitted missed heavy either many
  obtain rfl := length_of_mem_draws drawn
  generalize output : learner (label (hypothesis t) xs) = f at fails
  obtain rfl | ⟨member, fits⟩ | ⟨large, unnamed, i, rare, rfl⟩ := learner_cases t xs output
  · rw [error_self] at fails
    exact absurd (Rat.mul_pos (by decide) h0) (Std.not_gt_of_lt fails)
  · exact .inl ⟨f, member, by grind only, fits⟩
  · by_cases light : ε < chance D (· = marker t.block i)
    · exact .inr (.inr ⟨large, _, List.mem_map_of_mem (List.mem_finRange i), light, rare⟩)
    · have := error_fallback_le (D := D) i
      exact .inr (.inl ⟨by grind only, unnamed⟩)

/-- For long samples every large block has many markers, and there are at most `√m` candidates. -/
theorem exists_forall_large (grow : Z.Grow) (N : Nat) : ∃ n, ∀ m, n ≤ m → ∀ j,
    (Large Z j m → N ≤ Z.markers j) ∧
      (candidates Z j m).length * (candidates Z j m).length ≤ m := by
  obtain ⟨J, many⟩ := grow (N + 1)
  let need (j : Nat) := ((members Z j).length + 1) * ((members Z j).length + 1)
  refine ⟨((List.range J).map need).max?.getD 0 + 1, fun m hm j => ?_⟩
  have early (less : j < J) : need j ≤ m := Nat.le_trans
    (List.le_max?_getD_of_mem (List.mem_map_of_mem (List.mem_range.mpr less)))
      (Nat.le_of_succ_le hm)
  have late := many j
  by_cases large : Large Z j m
  · have : m < need j := large.2
    simp only [candidates, if_pos large, List.length_singleton]
    omega
  · have : ¬(0 < Z.markers j ∧ m < need j) := large
    simp only [candidates, if_neg large]
    exact ⟨fun h => absurd h large, show need j ≤ m by omega⟩

/-- The learner is a PAC learner, if the number of markers tends to infinity. -/
theorem learns_learner (grow : Z.Grow) : Learns (poisonedClass Z) learner := by
  refine learns_of_lt_one fun ε' δ' hε h1 hδ => ?_
  obtain ⟨ε, rfl⟩ : ∃ ε, ε' = 2 * ε := ⟨ε' / 2, by grind only⟩
  obtain ⟨δ, rfl⟩ : ∃ δ, δ' = 3 * δ := ⟨δ' / 3, by grind only⟩
  replace hε : 0 < ε := by grind only
  replace h1 : ε ≤ 1 := by grind only
  replace hδ : 0 < δ := by grind only
  obtain ⟨N, many⟩ := exists_forall_lt_natCast (2 / ε)
  obtain ⟨T, long⟩ := exists_forall_lt_natCast (1 / (ε * δ))
  obtain ⟨n₁, blocks⟩ := exists_forall_large grow N
  obtain ⟨n₂, missed⟩ := exists_forall_one_sub_pow_le hε h1 hδ
  obtain ⟨n₃, heavy⟩ := exists_forall_div_le (4 / (ε * ε)) hδ
  refine ⟨n₁ + n₂ + n₃ + T * T + 1, fun m hm h hh D hD => ?_⟩
  obtain rfl | ⟨t, rfl⟩ := hh
  · rw [failureChance, chance_eq_zero]
    · exact Rat.le_of_lt (Rat.mul_pos (by decide) hδ)
    · intro xs _
      rw [learner_background, error_self]
      exact Std.not_gt_of_lt (Rat.mul_pos (by decide) hε)
  obtain ⟨large, few⟩ := blocks m (by omega) t.block
  have bound := failureChance_learner_le (t := t) hD hε h1 (show 0 < m by omega) fun h =>
    Rat.le_of_lt ((Rat.div_lt_iff hε).mp (many _ (large h)))
  have fitted : (candidates Z t.block m).length * (1 - ε) ^ m ≤ δ := by
    refine mul_one_sub_pow_le (Rat.le_of_lt hε) h1 (Rat.le_of_lt hδ)
      (Rat.le_of_lt ((Rat.div_lt_iff (Rat.mul_pos hε hδ)).mp (long T (Nat.le_refl T)))) ?_
    obtain le | le := Nat.le_total (candidates Z t.block m).length T
    · exact Nat.le_trans (Nat.mul_le_mul_right T le) (by omega)
    · exact Nat.le_trans (Nat.mul_le_mul_left _ le) few
  have rare : 4 / (m * ε * ε) ≤ δ := by
    simpa only [Rat.div_def, Rat.inv_mul_rev, Rat.mul_assoc] using heavy m (by omega)
  refine Rat.le_trans bound (Rat.le_trans (Lean.Grind.OrderedAdd.add_le_add fitted
    (Lean.Grind.OrderedAdd.add_le_add (missed m (by omega)) rare)) ?_)
  clear bound fitted rare missed heavy long many
  grind only

end Paper.Poisoned
