import Learning.Nets
import Learning.Order
import Paper.Proofs.Blocks.Selection

/-!
# Proof of finding 7

A sample selects a set of core points only if it has all `n * n` markers. So on `m` examples the
possible errors have a VC dimension of at most `√m + 2`, and the ε-net theorem applies. Yet every
set of core points is selected by some sample.
-/

namespace Paper.Blocks
open Learning Sufficient

variable {ψ : (Point blockerSize → Label) → Nat} {n m : Nat}

/-- The sets of core points lie within the block. -/
theorem lt_blockerSize {A : List Nat} (subset : A.Sublist (List.range n)) :
    ∀ i ∈ A, i < blockerSize n :=
  fun _ mem => Nat.lt_add_right _ (List.mem_range.1 (subset.subset mem))

/-- Some regularizer ranks the blockers as finding 7 asks. -/
theorem exists_blockerRanking : ∃ ψ, BlockerRanking ψ := by
  classical
  let Codes (h : Point blockerSize → Label) (code : Nat × List Nat) : Prop :=
    (∀ i ∈ code.2, i < blockerSize code.1) ∧ marked code.1 code.2 = h
  let rank (code : Nat × List Nat) : Nat :=
    if code.2.Sublist (List.range code.1) then 2 + (code.1 - code.2.length) else 1
  let ψ (h) : Nat := if h = background then 0 else rank (Classical.epsilon (Codes h))
  have value {n A} (positive : 0 < blockerSize n) (inside : ∀ i ∈ A, i < blockerSize n) :
      ψ (marked n A) = rank (n, A) := by
    have ⟨inside', same⟩ := Classical.epsilon_spec (p := Codes (marked n A)) ⟨(n, A), inside, rfl⟩
    have ⟨block, set⟩ := marked_inj positive inside inside' same
    exact (if_neg (marked_ne_background positive)).trans (congrArg rank (Prod.ext block set))
  refine ⟨ψ, fun h _ other => ?_, fun n i A small subset => ?_, fun n A B inA inB fewer => ?_⟩
  · simp only [ψ, if_true, if_neg other, rank]
    split <;> omega
  · have positive : 0 < blockerSize n := by unfold blockerSize; omega
    rw [value positive (by simpa), value positive (lt_blockerSize subset)]
    simp only [rank, if_pos subset, List.singleton_sublist, List.mem_range]
    split <;> omega
  · have short : A.length ≤ n := by simpa using inA.length_le
    have positive : 0 < blockerSize n := by unfold blockerSize; omega
    rw [value positive (lt_blockerSize inA), value positive (lt_blockerSize inB)]
    simp only [rank, if_pos inA, if_pos inB]
    omega

/-! ## The selected dimension is infinite -/

/-- Under the empty set's hypothesis, all the other points of the block select the core set `U`. -/
theorem BlockerRanking.selected (ranking : BlockerRanking ψ) (positive : 1 ≤ n) {U : List Nat}
    (subset : U.Sublist (List.range n)) : Selected blockers ψ (marked n []) (marked n U) := by
  let xs : List (Point blockerSize) :=
    ((List.finRange (blockerSize n)).filter (·.val ∉ U)).map fun i => ⟨n, i.val, i.isLt⟩
  have seen (i) (inside : i < blockerSize n) (outside : i ∉ U) : ⟨n, i, inside⟩ ∈ xs :=
    List.mem_map.2 ⟨⟨i, inside⟩, by simp [outside, List.mem_finRange], rfl⟩
  have marker (i : Nat) : n + i ∉ U := fun mem => by
    have := List.mem_range.1 (subset.subset mem)
    omega
  refine ⟨xs, ⟨.inr ⟨n, U, positive, .inl subset, rfl⟩, fits_label.2 ?_⟩,
    fun g ⟨member, fits⟩ => ?_⟩
  · exact List.forall_mem_map.2 fun i mem => by simpa [marked] using (List.mem_filter.1 mem).2
  have star (i) (inside : i < blockerSize n) (outside : i ∉ U) : g ⟨n, i, inside⟩ = .star := by
    simpa [marked] using fits_label.1 fits _ (seen i inside outside)
  have atMarker := star (n + 0) (Nat.add_lt_add_left (Nat.mul_pos positive positive) n) (marker 0)
  obtain rfl | ⟨k, B, _, allowed, rfl⟩ := member
  · cases atMarker
  obtain rfl : n = k :=
    Decidable.byContradiction fun other => by simp [marked, other] at atMarker
  have within (i) (mem : i ∈ B) (inside : i < blockerSize n) : i ∈ U :=
    Decidable.byContradiction fun outside => by simpa [marked, mem] using star i inside outside
  obtain core | ⟨i, small, rfl⟩ := allowed
  case inr => exact absurd (within _ (.head _) (by simpa)) (marker i)
  have filtered {A : List Nat} (sub : A.Sublist (List.range n)) :
      A = (List.range n).filter (· ∈ A) :=
    have kept : A.Sublist ((List.range n).filter (· ∈ A)) := by
      simpa only [List.filter_eq_self.2 fun _ => decide_eq_true] using sub.filter (· ∈ A)
    kept.eq_of_length_le (List.Nodup.length_le_of_subset (List.nodup_range.filter _) fun _ mem => by
      simpa using (List.mem_filter.1 mem).2)
  have sub : B.Sublist U := by
    have := core.filter (· ∈ U)
    rwa [← filtered subset,
      List.filter_eq_self.2 fun i mem => decide_eq_true (within i mem (lt_blockerSize core i mem))]
        at this
  by_cases fewer : B.length < U.length
  · exact Nat.le_of_lt (ranking.larger_first n U B subset core fewer)
  · exact sub.eq_of_length_le (Nat.not_lt.1 fewer) ▸ Nat.le_refl _

/-- The selected disagreements shatter the core of every block. -/
theorem BlockerRanking.selectedDimension_ge (ranking : BlockerRanking ψ) (n : Nat) :
    DimensionAtLeast (SelectedShatters blockers ψ) n := by
  obtain rfl | positive := Nat.eq_zero_or_pos n
  · exact ⟨[], .nil, rfl, _, .inr ⟨1, [], Nat.le_refl 1, .inl (by simp), rfl⟩,
      fun _ => ⟨_, ⟨_, ranking.selected (Nat.le_refl 1) (List.nil_sublist _), rfl⟩, by simp⟩⟩
  have room : n ≤ blockerSize n := Nat.le_add_right ..
  refine ⟨firstPoints room, nodup_firstPoints room, by simp [firstPoints], marked n [],
    .inr ⟨n, [], positive, .inl (by simp), rfl⟩, fun pattern => ?_⟩
  obtain ⟨U, subset, shows⟩ := exists_sublist room pattern
  refine ⟨_, ⟨_, ranking.selected positive subset, rfl⟩, fun x mem => ?_⟩
  simp [marked, shows x mem]

/-! ## The regularizer learns -/

/-- The outputs on `m` examples, for a target in the block `n`. They have at most one private point
from the index `limit` on. -/
def Outputs (n limit : Nat) : Class (Point blockerSize) Label :=
  fun g => g = background ∨ ∃ B, g = marked n B ∧ ∀ i ∈ B, ∀ j ∈ B, limit ≤ i → i = j

/-- Two points of one block with the same index are equal. -/
theorem Point.ext {size : Nat → Nat} {x y : Point size} (block : x.block = y.block)
    (index : x.index = y.index) : x = y := by
  cases x
  cases y
  simp_all

/-- The errors of those outputs have a VC dimension of at most `limit + 2`. -/
theorem dimension_outputs_le (n limit : Nat) (A : List Nat) :
    DimensionAtMost (VCShatters (Disagreements (Outputs n limit) (marked n A))) (limit + 2) := by
  classical
  intro E nodup shatters
  have inBlock (x) (mem : x ∈ E) : x.block = n := by
    obtain ⟨_, ⟨g, output, rfl⟩, shows⟩ := shatters fun _ => true
    have differs := of_decide_eq_true (shows x mem)
    obtain rfl | ⟨B, rfl, _⟩ := output
    · exact Decidable.not_not.1 fun outside => differs (marked_eq_dollar.2 outside).symm
    · exact (marked_ne_marked.1 differs).1
  have allBut (z) (hz : z ∈ E) : ∃ B : List Nat, (∀ i ∈ B, ∀ j ∈ B, limit ≤ i → i = j) ∧
      ∀ x ∈ E, (B ≠ A ∧ (x.index ∈ A ∨ x.index ∈ B) ↔ x ≠ z) := by
    obtain ⟨_, ⟨g, output, rfl⟩, shows⟩ := shatters fun x => x ≠ z
    obtain rfl | ⟨B, rfl, single⟩ := output
    · have agrees : Label.dollar = marked n A z :=
        Decidable.not_not.1 fun differs => decide_eq_decide.1 (shows z hz) |>.1 differs rfl
      exact absurd (inBlock z hz) (marked_eq_dollar.1 agrees.symm)
    · refine ⟨B, single, fun x mem => ?_⟩
      rw [← decide_eq_decide.1 (shows x mem), marked_ne_marked, and_iff_right (inBlock x mem)]
  have low : (E.filter (·.index < limit)).length ≤ limit := by
    have distinct : ((E.filter (·.index < limit)).map (·.index)).Nodup :=
      List.pairwise_map.2 ((nodup.filter _).imp_of_mem fun hx hy other same => other <| Point.ext
        ((inBlock _ (List.mem_filter.1 hx).1).trans (inBlock _ (List.mem_filter.1 hy).1).symm) same)
    simpa using distinct.length_le_of_subset (l₂ := List.range limit)
      (List.forall_mem_map.2 fun x mem => by simpa using (List.mem_filter.1 mem).2)
  have high : (E.filter fun x => ¬ x.index < limit).length ≤ 2 := by
    have distinct := nodup.filter fun x => ¬ x.index < limit
    have facts : ∀ x ∈ E.filter fun x => ¬ x.index < limit, x ∈ E ∧ limit ≤ x.index := by simp
    generalize E.filter (fun x => ¬ x.index < limit) = T at distinct facts
    obtain _ | ⟨x, _ | ⟨y, _ | ⟨z, T⟩⟩⟩ := T <;> try simp
    have ⟨hx, above⟩ := facts x (by simp)
    have hy := (facts y (by simp)).1
    have hz := (facts z (by simp)).1
    have ⟨xy, xz, yz⟩ : x ≠ y ∧ x ≠ z ∧ y ≠ z := by
      refine ⟨?_, ?_, ?_⟩ <;> rintro rfl <;> simp at distinct
    have outside (w) (hw : w ∈ E) (other : z ≠ w) : w.index ∉ A := fun mem => by
      obtain ⟨B, _, shows⟩ := allBut w hw
      exact (shows w hw).1 ⟨((shows z hz).2 other).1, .inl mem⟩ rfl
    obtain ⟨B, single, shows⟩ := allBut z hz
    exact xy <| Point.ext ((inBlock x hx).trans (inBlock y hy).symm) <|
      single _ (((shows x hx).2 xz).2.resolve_left (outside x hx xz.symm))
        _ (((shows y hy).2 yz).2.resolve_left (outside y hy yz.symm)) above
  have total := List.length_eq_countP_add_countP (·.index < limit) (l := E)
  simp only [List.countP_eq_length_filter, decide_eq_true_eq] at total
  omega

/-- On fewer than `n * n` examples, some marker is unseen, so no set of core points is selected. -/
theorem BlockerRanking.outputsFrom (ranking : BlockerRanking ψ)
    {L : Learner (Point blockerSize) Label}
    (hard : Hard blockers ψ L) (positive : 1 ≤ n) {A : List Nat} (member : blockers (marked n A)) :
    OutputsFrom L (marked n A) m (Outputs n (if n * n ≤ m then n else 0)) 0 := by
  intro xs length
  have least := hard _ (realizable_label member xs)
  have exact := Nat.le_of_eq (mistakes_eq_zero.2 least.1.2)
  obtain blank | target | ⟨B, core | ⟨i, _, rfl⟩, output, early⟩ :=
    selected_cases ranking.background_first positive least
  · exact .inr ⟨.inl blank, exact⟩
  · exact .inl target
  · have allSeen : (List.range' n (n * n)) ⊆ xs.map (·.index) := by
      intro j mem
      obtain ⟨i, small, rfl⟩ : ∃ i, i < n * n ∧ j = n + i := by simpa using List.mem_range'.1 mem
      refine Decidable.byContradiction fun unseen => ?_
      refine Nat.not_le.2 (ranking.markers_next n i B small core) (output ▸ ?_)
      exact early _ (.inr ⟨i, small, rfl⟩) fun x seen _ same =>
        unseen (List.mem_map.2 ⟨x, seen, by simpa using same⟩)
    have long : n * n ≤ m := by
      simpa [length] using (List.nodup_range' (s := n) (n := n * n)).length_le_of_subset allSeen
    refine .inr ⟨.inr ⟨B, output, fun i mem _ _ above => ?_⟩, exact⟩
    rw [if_pos long] at above
    exact absurd (List.mem_range.1 (core.subset mem)) (Nat.not_lt.2 above)
  · exact .inr ⟨.inr ⟨_, output, by simp⟩, exact⟩

/-- Every selector of the regularizer learns. -/
theorem BlockerRanking.learns (ranking : BlockerRanking ψ) {L : Learner (Point blockerSize) Label}
    (hard : Hard blockers ψ L) : Learns blockers L := by
  refine learns_of_dimension fun q => ⟨4 * (q * q) + 4 * q, fun m large h member => ?_⟩
  obtain rfl | ⟨n, A, positive, _, rfl⟩ := id member
  · refine ⟨fun _ => False, 0, 0, by simp, fun E _ shatters => ?_, fun xs _ => .inl ?_⟩
    · obtain ⟨_, ⟨_, ⟨⟩, _⟩, _⟩ := shatters fun _ => true
    · exact eq_background ranking.background_first (hard _ (realizable_label member xs))
        fun _ _ => rfl
  refine ⟨_, _, 0, ?_, dimension_outputs_le n _ A, ranking.outputsFrom hard positive member⟩
  rw [Nat.add_zero, Nat.mul_add]
  split
  · obtain small | big := Nat.le_total n (2 * q)
    · have := Nat.mul_le_mul_left q small
      rw [Nat.mul_left_comm] at this
      omega
    · have := Nat.mul_le_mul_right n big
      rw [Nat.mul_assoc] at this
      omega
  · omega

end Blocks

open Learning Blocks

/-- **Finding 7.** -/
theorem finding_7 : Statement.finding_7 :=
  ⟨exists_blockerRanking, fun ψ ranking =>
    ⟨⟨(exists_hard_of_nat ⟨background, .inl rfl⟩ ψ).imp fun _ => And.left, fun _ => ranking.learns⟩,
      ranking.selectedDimension_ge⟩⟩

end Paper
