import Learning.Binary
import Learning.Finite.Masks
import Learning.Finite.Subsets

/-!
# Checkers for the VC, Natarajan and graph dimensions

A cut is a pair of sets of members, its two sides. Each of these dimensions takes a cut at each
point, and asks that every choice of sides have a common member.
-/

namespace Learning

open Kernel

variable {X Y : Type}

/-- One side of a cut. -/
def side (cut : Nat × Nat) (first : Bool) : Nat :=
  if first then cut.1 else cut.2

/-- For every choice of a side at each point of `E`, some member of `M` is on all those sides. -/
def Crosses (cut : X → Nat × Nat) (E : List X) (M : Nat) : Prop :=
  ∀ pattern : X → Bool, ∃ i, M.testBit i ∧ ∀ x ∈ E, (side (cut x) (pattern x)).testBit i

/-- A test for `Crosses`. -/
noncomputable def crosses (cut : X → Nat × Nat) (E : List X) : Nat → Bool :=
  fold E (fun M => Nat.blt 0 M) fun x rest M =>
    rest (Nat.land M (cut x).1) && rest (Nat.land M (cut x).2)

theorem crosses_sound {cut : X → Nat × Nat} {E : List X} {M : Nat} (ok : crosses cut E M) :
    Crosses cut E M := by
  intro pattern
  induction E generalizing M with
  | nil =>
    obtain ⟨i, bit⟩ := Nat.exists_testBit_of_ne_zero (Nat.ne_of_gt (Nat.blt_eq ▸ ok))
    exact ⟨i, bit, nofun⟩
  | cons x E ih =>
    have both : crosses cut E (M &&& (cut x).1) ∧ crosses cut E (M &&& (cut x).2) :=
      Bool.and_eq_true_iff.1 ok
    have chosen : crosses cut E (M &&& side (cut x) (pattern x)) := by
      cases pattern x <;> simp [side, both]
    obtain ⟨i, bit, rest⟩ := ih chosen
    rw [Nat.testBit_and, Bool.and_eq_true] at bit
    exact ⟨i, bit.1, List.forall_mem_cons.2 ⟨bit.2, rest⟩⟩

/-- The cut that is taken first may be taken on either side. -/
theorem Crosses.of_cons [DecidableEq X] {cut : X → Nat × Nat} {x : X} {E : List X} {M : Nat}
    (crossed : Crosses cut (x :: E) M) (fresh : x ∉ E) (first : Bool) :
    Crosses cut E (M &&& side (cut x) first) := by
  intro pattern
  obtain ⟨i, bit, sides⟩ := crossed fun y => if y = x then first else pattern y
  refine ⟨i, by simpa [bit] using sides x List.mem_cons_self, fun y mem => ?_⟩
  have other : y ≠ x := fun same => fresh (same ▸ mem)
  simpa [other] using sides y (List.mem_cons_of_mem x mem)

theorem Crosses.ne_zero {cut : X → Nat × Nat} {E : List X} {M : Nat} (crossed : Crosses cut E M) :
    M ≠ 0 := by
  obtain ⟨i, bit, -⟩ := crossed fun _ => true
  rintro rfl
  simp at bit

/-- Both sides of a cut, within each of some cells. -/
noncomputable def halves (a b : Nat) (cells : List Nat) : List Nat :=
  fold cells [] fun M rest => Nat.land M a :: Nat.land M b :: rest

theorem mem_halves {a b N : Nat} {cells : List Nat} (mem : N ∈ halves a b cells) :
    ∃ M ∈ cells, ∃ first, N = M &&& side (a, b) first := by
  induction cells with
  | nil => cases mem
  | cons M cells ih =>
    obtain _ | ⟨_, _ | ⟨_, later⟩⟩ := mem
    · exact ⟨M, List.mem_cons_self, true, rfl⟩
    · exact ⟨M, List.mem_cons_self, false, rfl⟩
    · obtain ⟨L, mem, rest⟩ := ih later
      exact ⟨L, List.mem_cons_of_mem M mem, rest⟩

/-- Whichever of its `cuts` is taken at each point of `S`, some cell comes to be empty. -/
noncomputable def noBox (cuts : X → List (Nat × Nat)) (S : List X) : List Nat → Bool :=
  fold S (fun _ => false) fun x rest cells => all (cuts x) fun cut =>
    choose (any cells fun M => choose (Nat.beq (Nat.land M cut.1) 0) true
      (Nat.beq (Nat.land M cut.2) 0)) true (rest (halves cut.1 cut.2 cells))

theorem noBox_sound [DecidableEq X] {cuts : X → List (Nat × Nat)} {cut : X → Nat × Nat}
    {S : List X} {cells : List Nat} (nodup : S.Nodup)
    (listed : ∀ x ∈ S, cut x ∈ cuts x ∨ (cut x).swap ∈ cuts x)
    (crossed : ∀ M ∈ cells, Crosses cut S M) : ¬ noBox cuts S cells := by
  induction S generalizing cells with
  | nil => nofun
  | cons x S ih =>
    obtain ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    obtain ⟨here, later⟩ := List.forall_mem_cons.1 listed
    obtain ⟨⟨a, b⟩, mem, same⟩ : ∃ c ∈ cuts x, ∀ s, ∃ t, side c s = side (cut x) t := by
      obtain mem | mem := here
      · exact ⟨_, mem, fun s => ⟨s, rfl⟩⟩
      · exact ⟨_, mem, fun s => ⟨!s, by cases s <;> rfl⟩⟩
    have half (M) (cell : M ∈ cells) (s) : Crosses cut S (M &&& side (a, b) s) := by
      obtain ⟨t, equal⟩ := same s
      exact equal ▸ (crossed M cell).of_cons fresh t
    intro ok
    rw [noBox, fold_cons, all_eq, List.all_eq_true] at ok
    have ok := ok _ mem
    rw [choose_eq] at ok
    split at ok
    next empty =>
      obtain ⟨M, cell, zero⟩ := List.any_eq_true.1 (any_eq .. ▸ empty)
      have first := (half M cell true).ne_zero
      have second := (half M cell false).ne_zero
      simp_all [side]
    next =>
      refine ih nodup later (fun N mem => ?_) ok
      obtain ⟨M, cell, s, rfl⟩ := mem_halves mem
      exact half M cell s

/-- Each entry of a list, paired with each later one. -/
def pairs : List Nat → List (Nat × Nat)
  | [] => []
  | a :: later => later.map (a, ·) ++ pairs later

theorem mem_pairs {l : List Nat} {a b : Nat} (ha : a ∈ l) (hb : b ∈ l) (differ : a ≠ b) :
    (a, b) ∈ pairs l ∨ (b, a) ∈ pairs l := by
  induction l with
  | nil => cases ha
  | cons c l ih => grind [pairs]

namespace Masks

variable {H : Class X Y} (m : Masks H) {f g : X → Y} {E : List X} {d : Nat}

/-! ## The Natarajan dimension -/

/-- The cuts between the labels of `f` and those of `g`. -/
def between (f g : X → Y) (x : X) : Nat × Nat :=
  (m.mask x (f x), m.mask x (g x))

theorem testBit_between {x : X} {s : Bool} {i : Nat} : (side (m.between f g x) s).testBit i ↔
    i < m.size ∧ m.member i x = if s then f x else g x := by
  cases s <;> simp [side, between, testBit_mask]

/-- The lower bound, from the points and two functions. -/
theorem natarajan_atLeast (E : List X) (f g : X → Y)
    (ok : E.Nodup ∧ E.length = d ∧ (∀ x ∈ E, f x ≠ g x) ∧ crosses (m.between f g) E m.everyone) :
    DimensionAtLeast (NatarajanShatters H) d := by
  obtain ⟨nodup, length, differ, crossed⟩ := ok
  refine ⟨E, nodup, length, f, g, differ, fun pattern => ?_⟩
  obtain ⟨i, bit, sides⟩ := crosses_sound crossed pattern
  exact ⟨_, m.member_mem (m.testBit_everyone.1 bit), fun x mem =>
    (m.testBit_between.1 (sides x mem)).2⟩

/-- No two labels at each point of `S` have all their mixtures. -/
noncomputable def noMixtures (S : List X) : Bool :=
  noBox (fun x => pairs (m.column x)) S [m.everyone]

theorem noMixtures_sound [DecidableEq X] (S E : List X) (nodup : S.Nodup) (sub : S ⊆ E)
    (ok : m.noMixtures S) : ¬ NatarajanShatters H E := by
  rintro ⟨f, g, differ, mixtures⟩
  have shown (pattern : X → Bool) :
      ∃ i, i < m.size ∧ ∀ x ∈ S, m.member i x = if pattern x then f x else g x := by
    obtain ⟨h, mem, labels⟩ := mixtures pattern
    obtain ⟨i, hi, rfl⟩ := (m.mem_iff h).1 mem
    exact ⟨i, hi, fun x mem => labels x (sub mem)⟩
  refine noBox_sound (cut := m.between f g) nodup (fun x mem => ?_) ?_ ok
  · obtain ⟨i, hi, first⟩ := shown fun _ => true
    obtain ⟨j, hj, second⟩ := shown fun _ => false
    have first : m.member i x = f x := first x mem
    have second : m.member j x = g x := second x mem
    refine mem_pairs (first ▸ m.mask_mem_column x hi) (second ▸ m.mask_mem_column x hj) ?_
    intro same
    have bit := (m.testBit_mask x (f x) i).2 ⟨hi, first⟩
    rw [same, testBit_mask] at bit
    exact differ x (sub mem) (first ▸ bit.2)
  · refine List.forall_mem_singleton.2 fun pattern => ?_
    obtain ⟨i, hi, labels⟩ := shown pattern
    exact ⟨i, m.testBit_everyone.2 hi, fun x mem => m.testBit_between.2 ⟨hi, labels x mem⟩⟩

/-! ## The graph dimension -/

/-- The cut between the members in `e` and the others. -/
def against (e : Nat) : Nat × Nat :=
  (e, Nat.xor m.everyone e)

/-- The cuts between agreeing with `f` and not. -/
def agreeing (f : X → Y) (x : X) : Nat × Nat :=
  m.against (m.mask x (f x))

theorem testBit_agreeing {x : X} {s : Bool} {i : Nat} (hi : i < m.size) :
    (side (m.agreeing f x) s).testBit i ↔ (m.member i x = f x ↔ s) := by
  have bit := m.testBit_mask x (f x) i
  have present := m.testBit_everyone.2 hi
  cases s <;> simp [side, agreeing, against, present] <;> grind

/-- Every subset of `E` is where a member of `H` agrees with `f`. -/
def _root_.Learning.AgreementsShatter (H : Class X Y) (f : X → Y) (E : List X) : Prop :=
  ∀ pattern : X → Bool, ∃ h, H h ∧ ∀ x ∈ E, (h x = f x ↔ pattern x)

theorem agreementsShatter_of_crosses (ok : crosses (m.agreeing f) E m.everyone) :
    AgreementsShatter H f E := by
  intro pattern
  obtain ⟨i, bit, sides⟩ := crosses_sound ok pattern
  have hi := m.testBit_everyone.1 bit
  exact ⟨_, m.member_mem hi, fun x mem => (m.testBit_agreeing hi).1 (sides x mem)⟩

theorem crosses_of_agreementsShatter {S : List X} (shattered : AgreementsShatter H f E)
    (sub : S ⊆ E) : ∀ M ∈ [m.everyone], Crosses (m.agreeing f) S M := by
  refine List.forall_mem_singleton.2 fun pattern => ?_
  obtain ⟨h, mem, labels⟩ := shattered pattern
  obtain ⟨i, hi, rfl⟩ := (m.mem_iff h).1 mem
  exact ⟨i, m.testBit_everyone.2 hi, fun x mem => (m.testBit_agreeing hi).2 (labels x (sub mem))⟩

/-- The lower bound, from the points and a function. -/
theorem graph_atLeast (E : List X) (f : X → Y)
    (ok : E.Nodup ∧ E.length = d ∧ crosses (m.agreeing f) E m.everyone) :
    DimensionAtLeast (GraphShatters H) d :=
  ⟨E, ok.1, ok.2.1, f, m.agreementsShatter_of_crosses ok.2.2⟩

/-- No word on `S` has every pattern of agreement. -/
noncomputable def noAgreements (S : List X) : Bool :=
  noBox (fun x => (m.column x).map m.against) S [m.everyone]

theorem noAgreements_sound [DecidableEq X] (S E : List X) (nodup : S.Nodup) (sub : S ⊆ E)
    (ok : m.noAgreements S) : ¬ GraphShatters H E := by
  rintro ⟨f, shattered⟩
  refine noBox_sound nodup (fun x mem => .inl ?_) (m.crosses_of_agreementsShatter shattered sub) ok
  obtain ⟨h, member, labels⟩ := shattered fun _ => true
  obtain ⟨i, hi, rfl⟩ := (m.mem_iff h).1 member
  have agrees := (labels x (sub mem)).2 rfl
  exact List.mem_map_of_mem (agrees ▸ m.mask_mem_column x hi)

/-! ## The VC dimension -/

theorem _root_.Learning.vcShatters_binary_iff [DecidableEq Y] :
    VCShatters (binary H f) E ↔ AgreementsShatter H f E := by
  refine forall_congr' fun pattern => ⟨?_, ?_⟩
  · rintro ⟨_, ⟨h, mem, rfl⟩, labels⟩
    exact ⟨h, mem, fun x mem => by simp [← labels x mem]⟩
  · rintro ⟨h, mem, labels⟩
    exact ⟨_, ⟨h, mem, rfl⟩, fun x mem => by simp [labels x mem]⟩

/-- The lower bound, from the points. -/
theorem vc_atLeast [DecidableEq Y] (E : List X) (f : X → Y)
    (ok : E.Nodup ∧ E.length = d ∧ crosses (m.agreeing f) E m.everyone) :
    DimensionAtLeast (VCShatters (binary H f)) d :=
  ⟨E, ok.1, ok.2.1, vcShatters_binary_iff.2 (m.agreementsShatter_of_crosses ok.2.2)⟩

variable {p : Nat} {H : Class (Fin p) Nat} (m : Masks H) (row : List Nat)

/-- Some pattern of agreement with the `row` is missing on `S`. -/
noncomputable def noPatterns (S : List (Fin p)) : Bool :=
  noBox (fun x => [m.against (m.mask x (scan row x 0))]) S [m.everyone]

theorem noPatterns_sound (S E : List (Fin p)) (nodup : S.Nodup) (sub : S ⊆ E)
    (ok : m.noPatterns row S) : ¬ VCShatters (binary H (ofRow p row)) E := by
  intro shattered
  have crossed := m.crosses_of_agreementsShatter (vcShatters_binary_iff.1 shattered) sub
  exact noBox_sound nodup (fun _ _ => .inl (by simp [agreeing, ofRow])) crossed ok

/-- The class has two labels at each point, if its lists of labels do. -/
theorem twoLabels (ok : all (List.finRange p) fun x => all (m.labels x) fun a =>
      all (m.labels x) fun b => a == scan row x 0 || b == scan row x 0 || a == b) :
    TwoLabels H (ofRow p row) := by
  intro g h x hg hh
  obtain ⟨i, hi, rfl⟩ := (m.mem_iff g).1 hg
  obtain ⟨j, hj, rfl⟩ := (m.mem_iff h).1 hh
  simp only [all_eq, scan_eq, List.all_eq_true] at ok
  have pair :=
    ok x (List.mem_finRange x) _ (m.member_mem_labels x i hi) _ (m.member_mem_labels x j hj)
  grind [ofRow]

end Masks

end Learning
