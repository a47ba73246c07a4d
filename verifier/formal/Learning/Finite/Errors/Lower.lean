import Learning.Finite.Errors.Game
import Learning.Order

/-!
# From a lost game to a lower bound

Each learner of a family gives a strategy that errs no more. A regularizer's ties are broken by a
fixed order, which is one of the learners that it induces.
-/

namespace Learning

open Kernel Lean

variable {X Y R : Type} {H : Class X Y}

/-- The ties of a cost on the numbers below `n` can be broken by a rank. -/
theorem exists_rank_below [LE R] [Std.IsLinearOrder R] (n : Nat) (cost : Nat → R) :
    ∃ rank : Nat → Nat, (∀ a b, rank a = rank b → a = b) ∧
      ∀ a < n, ∀ b < n, rank a ≤ rank b → cost a ≤ cost b := by
  obtain ⟨rank, injective, monotone⟩ :=
    exists_rank (fun i : Fin n => cost i) (List.finRange n) List.mem_finRange
  refine ⟨fun i => if lt : i < n then 2 * rank ⟨i, lt⟩ else 2 * i + 1, fun a b same => ?_, ?_⟩
  · dsimp only at same
    split at same <;> split at same
    next ha hb => exact congrArg Fin.val (injective ⟨a, ha⟩ ⟨b, hb⟩ (by omega))
    all_goals omega
  · intro a ha b hb le
    simp only [ha, hb, dite_true] at le
    by_cases less : rank ⟨a, ha⟩ < rank ⟨b, hb⟩
    · exact monotone _ _ less
    · cases injective ⟨a, ha⟩ ⟨b, hb⟩ (by omega)
      exact Std.le_refl _

/-- A number of least rank among those that satisfy `P`, if there are any. -/
noncomputable def earliest (rank : Nat → Nat) (P : Nat → Prop) : Nat :=
  Classical.epsilon (Minimises rank P)

/-- `earliest` has the least rank. -/
theorem minimises_earliest (rank : Nat → Nat) {P : Nat → Prop} (nonempty : ∃ i, P i) :
    Minimises rank P (earliest rank P) :=
  Classical.epsilon_spec (exists_minimises_nat rank nonempty)

variable [DecidableEq Y]

/-- Leave-one-out mistakes, counted by the place that is left out. -/
theorem leaveOneOut_eq_countP_range [Inhabited X] (A : Learner X Y) (h : X → Y) (xs : List X) :
    leaveOneOut A h xs = (List.range xs.length).countP fun i =>
      A (label h (xs.eraseIdx i)) (xs.getD i default) ≠ h (xs.getD i default) := by
  have indexed : xs.zipIdx = (List.range xs.length).map fun i => (xs.getD i default, i) :=
    List.ext_getElem (by simp) fun i lt _ => by simp [List.length_zipIdx ▸ lt]
  rw [leaveOneOut, indexed, List.countP_map]
  rfl

namespace Game

variable {m : Masks H} (g : Game m)

/-- Every `Good` learner keeps to the cap on each of the game's tasks. -/
def Within (Good : Learner X Y → Prop) : Prop :=
  ∀ T ∈ leaves g.tasks, ∃ h xs, H h ∧ xs.length = g.n ∧ T = label h xs ∧
    ∀ A, Good A → leaveOneOut A h xs ≤ g.cap

variable [DecidableEq X]

/-- Each task is realizable and has `n` points, which do not repeat if `distinct` is set. -/
noncomputable def wellFormed (distinct : Bool) : Bool :=
  all (leaves g.tasks) fun T =>
    Nat.blt 0 (m.space T) && Nat.beq T.length g.n && (!distinct || (T.map (·.1)).Nodup)

variable {g}

/-- Well-formed tasks are among all those of `n` points. -/
theorem within_leaveOneOutAtMost {distinct : Bool} (ok : g.wellFormed distinct) :
    g.Within (LeaveOneOutAtMost H · g.n distinct g.cap) := by
  intro T mem
  have own := of_all ok T mem
  simp only [Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq] at own
  obtain ⟨⟨nonempty, length⟩, nodup⟩ := own
  obtain ⟨h, member, fits⟩ := m.realizable_iff.2 (Nat.ne_of_gt nonempty)
  refine ⟨h, T.map (·.1), member, by simpa, ?_, fun A good => ?_⟩
  · rw [label, List.map_map, List.map_congr_left (g := id) fun e he => by simp [fits e he]]
    simp
  · exact good h member _ (by simpa) fun set => by simpa [set] using nodup

/-- The game's tasks are some of the given ones. -/
theorem within_leaveOneOutOn (tasks : List (Nat × List X))
    (ok : all tasks (fun task => Nat.blt task.1 m.size && Nat.beq task.2.length g.n) ∧
      (leaves g.tasks).isSublist (tasks.map fun task => m.labelled task.1 task.2)) :
    g.Within (LeaveOneOutOn m.member · tasks g.cap) := by
  intro T mem
  obtain ⟨task, listed, rfl⟩ := List.mem_map.1 ((List.isSublist_iff_sublist.1 ok.2).subset mem)
  have own := of_all ok.1 task listed
  rw [Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq] at own
  exact ⟨_, _, m.member_mem own.1, own.2, m.labelled_eq .., fun A good => good task listed⟩

omit [DecidableEq X]
variable [Inhabited X] [Inhabited Y] {Good : Learner X Y → Prop}

/-- A learner is not good if some strategy is right wherever it is. -/
theorem Lost.not_good (lost : g.Lost) (within : g.Within Good) (s : Strategy m g.rules)
    {A : Learner X Y} (covers : ∀ S x h, VersionSpace H S h → A S x = h x →
      m.member (s.output S x) x = h x) : ¬ Good A := by
  have fits (h : X → Y) (xs : List X) (i : Nat) : Fits h ((label h xs).eraseIdx i) :=
    fun e mem => fits_own_label h xs e (List.mem_of_mem_eraseIdx mem)
  refine fun good => lost s ⟨fun q => ?_, fun t => ?_⟩
  · obtain ⟨h, xs, member, -, task, -⟩ := within _ (get_mem_leaves g.tasks (Nat.div q g.n))
    exact ⟨h, member, by simpa only [sample, force_eq, Game.task, task] using fits h xs _⟩
  obtain ⟨h, xs, member, length, task, keeps⟩ := within _ (get_mem_leaves g.tasks t)
  refine Nat.le_trans ?_ (keeps A good)
  rw [leaveOneOut_eq_countP_range, length]
  refine List.countP_mono_left fun i mem wrong => decide_eq_true fun right => ?_
  have lt := List.mem_range.1 mem
  have quotient : Nat.div (t * g.n + i) g.n = t :=
    Nat.div_eq_of_lt_le (by omega) (by rw [Nat.succ_mul]; omega)
  have remainder : Nat.mod (t * g.n + i) g.n = i := Nat.mul_add_mod_of_lt lt
  have erased : (label h xs).eraseIdx i = label h (xs.eraseIdx i) := by
    simp [label, List.eraseIdx_eq_take_drop_succ]
  have tested : (label h xs).getD i default = (xs.getD i default, h (xs.getD i default)) := by
    simp [label, length, lt]
  simp only [errs, answer, output, sample, test, force_eq, quotient, remainder, Game.task, task,
    scan_eq, erased, tested, Bool.not_eq_true'] at wrong
  have target : VersionSpace H (label h (xs.eraseIdx i)) h := ⟨member, fits_own_label _ _⟩
  exact ne_true_of_eq_false wrong
    ((m.testBit_mask ..).2 ⟨s.output_lt _ _ ⟨h, target⟩, covers _ _ h target right⟩)

/-! ## Learners with no regularizer -/

/-- **The lower bound for any learner.** -/
theorem Lost.any (lost : g.Lost) (within : g.Within Good)
    (rules : g.rules.commits = false ∧ g.rules.fits = false ∧ g.rules.ranks = false)
    (A : Learner X Y) : ¬ Good A := by
  have pick (S : Sample X Y) (x : X) : ∃ i, (Realizable H S → i < m.size) ∧
      ∀ h, H h → A S x = h x → m.member i x = h x := by
    by_cases given : ∃ h, H h ∧ A S x = h x
    · obtain ⟨h, member, same⟩ := given
      obtain ⟨i, lt, rfl⟩ := (m.mem_iff h).1 member
      exact ⟨i, fun _ => lt, fun _ _ same' => same ▸ same'⟩
    · refine ⟨0, fun ⟨h, member, _⟩ => ?_, fun h member same => absurd ⟨h, member, same⟩ given⟩
      obtain ⟨i, lt, -⟩ := (m.mem_iff h).1 member
      exact Nat.zero_lt_of_lt lt
  exact lost.not_good within
    { output S x := (pick S x).choose
      rank _ := id
      output_lt S x := (pick S x).choose_spec.1
      rank_injective _ _ _ := id
      commits := by simp [rules]
      fits := by simp [rules]
      ranks := by simp [rules] }
    fun S x h target => (pick S x).choose_spec.2 h target.1

/-- The bound for a learner that outputs members, which fit if the rules say so. -/
theorem Lost.committed (lost : g.Lost) (within : g.Within Good) (rules : g.rules.ranks = false)
    {A : Learner X Y} (keeps : ∀ S, Realizable H S → H (A S) ∧ (g.rules.fits → Fits (A S) S)) :
    ¬ Good A := by
  let number (S : Sample X Y) := Classical.epsilon fun i => i < m.size ∧ A S = m.member i
  have numbered {S} (realizable : Realizable H S) : number S < m.size ∧ A S = m.member (number S) :=
    Classical.epsilon_spec ((m.mem_iff _).1 (keeps S realizable).1)
  exact lost.not_good within
    { output S _ := number S
      rank _ := id
      output_lt _ _ realizable := (numbered realizable).1
      rank_injective _ _ _ := id
      commits := by simp
      fits fits S _ realizable := (numbered realizable).2 ▸ (keeps S realizable).2 fits
      ranks := by simp [rules] }
    fun S x h target right => (numbered ⟨h, target⟩).2 ▸ right

/-- **The lower bound for proper learners.** -/
theorem Lost.proper (lost : g.Lost) (within : g.Within Good)
    (rules : g.rules.fits = false ∧ g.rules.ranks = false) (A : Learner X Y) (proper : Proper H A) :
    ¬ Good A :=
  lost.committed within rules.2 fun S _ => ⟨proper S, by simp [rules]⟩

/-- **The lower bound for consistent learners.** -/
theorem Lost.consistent (lost : g.Lost) (within : g.Within Good) (rules : g.rules.ranks = false)
    (A : Learner X Y) (consistent : Consistent H A) : ¬ Good A :=
  lost.committed within rules fun S realizable =>
    (consistent S realizable).imp id fun fits _ => fits

/-! ## Regularizers -/

/-- The bound for the learner that predicts with the first member of the version space. -/
theorem Lost.ordered (lost : g.Lost) (within : g.Within Good) (rank : X → Nat → Nat)
    (injective : ∀ x a b, rank x a = rank x b → a = b)
    (commits : g.rules.commits → ∀ x x', rank x = rank x') :
    ¬ Good fun S x => m.member (earliest (rank x) ((m.space S).testBit ·)) x := by
  have first {S} (x : X) (realizable : Realizable H S) :=
    minimises_earliest (rank x) (Nat.exists_testBit_of_ne_zero (m.realizable_iff.1 realizable))
  have fits {S} (x : X) (realizable : Realizable H S) := m.testBit_space.1 (first x realizable).1
  refine lost.not_good within
    { output S x := earliest (rank x) ((m.space S).testBit ·)
      rank := rank
      output_lt _ x realizable := (fits x realizable).1
      rank_injective := injective
      commits rule x x' := by simp [commits rule x x']
      fits _ _ x realizable := (fits x realizable).2
      ranks _ S x realizable i lt fewer := (first x realizable).2 i (m.testBit_space.2 ⟨lt, ?_⟩) }
    fun _ _ _ _ => id
  rw [no_mistakes_iff_fits.2 (fits x realizable).2] at fewer
  exact no_mistakes_iff_fits.1 (Nat.le_zero.1 fewer)

omit [DecidableEq Y] [Inhabited X] [Inhabited Y] in
/-- The first member of the version space, in a rank that refines `ψ`, minimises `ψ` there. -/
theorem minimises_member_earliest [LE R] {ψ : (X → Y) → R} {rank : Nat → Nat} {S : Sample X Y}
    (monotone : ∀ a < m.size, ∀ b < m.size, rank a ≤ rank b → ψ (m.member a) ≤ ψ (m.member b))
    (realizable : Realizable H S) :
    Minimises ψ (VersionSpace H S) (m.member (earliest rank ((m.space S).testBit ·))) := by
  obtain ⟨mem, first⟩ :=
    minimises_earliest rank (Nat.exists_testBit_of_ne_zero (m.realizable_iff.1 realizable))
  refine ⟨m.versionSpace_iff.2 ⟨_, mem, rfl⟩, fun h fits => ?_⟩
  obtain ⟨i, other, rfl⟩ := m.versionSpace_iff.1 fits
  exact monotone _ (m.testBit_space.1 mem).1 i (m.testBit_space.1 other).1 (first i other)

/-- **The lower bound for hard regularizers.** -/
theorem Lost.hard (lost : g.Lost) (within : g.Within Good) (R : Type) [LE R] [Std.IsLinearOrder R]
    (ψ : (X → Y) → R) : ∃ A, Hard H ψ A ∧ ¬ Good A := by
  obtain ⟨rank, injective, monotone⟩ := exists_rank_below m.size fun i => ψ (m.member i)
  exact ⟨_, fun _ => minimises_member_earliest monotone,
    lost.ordered within (fun _ => rank) (fun _ => injective) fun _ _ _ => rfl⟩

/-- **The lower bound for local regularizers.** -/
theorem Lost.local (lost : g.Lost) (within : g.Within Good) (rules : g.rules.commits = false)
    (R : Type) [LE R] [Std.IsLinearOrder R] (ψ : (X → Y) → X → R) :
    ∃ A, Local H ψ A ∧ ¬ Good A := by
  obtain ⟨rank, spec⟩ :=
    Classical.axiomOfChoice fun x => exists_rank_below m.size fun i => ψ (m.member i) x
  exact ⟨_, fun S realizable x => ⟨_, minimises_member_earliest (spec x).2 realizable, rfl⟩,
    lost.ordered within rank (fun x => (spec x).1) (by simp [rules])⟩

omit [Inhabited X] [Inhabited Y] in
open Grind in
attribute [local instance] Semiring.natCast in
/-- Fewer mistakes and a smaller `ψ` give a smaller objective. -/
theorem objective_le_objective [OrderedField R] {ψ : (X → Y) → R} {weight : Sample X Y → R}
    {S : Sample X Y} {f h : X → Y} (nonneg : 0 ≤ weight S) (fewer : mistakes f S ≤ mistakes h S)
    (earlier : ψ f ≤ ψ h) : objective ψ weight S f ≤ objective ψ weight S h := by
  have penalty := OrderedRing.mul_le_mul_of_nonneg_left earlier nonneg
  have risk := OrderedRing.mul_le_mul_of_nonneg_right
    (OrderedRing.natCast_le_natCast_of_le (R := R) _ _ fewer)
    (Field.IsOrdered.inv_nonneg_iff.2 (OrderedRing.natCast_nonneg (a := S.length)))
  simp only [objective, empiricalRisk, Field.div_eq_mul_inv]
  exact OrderedAdd.add_le_add risk penalty

/-- **The lower bound for weighted regularizers.** -/
theorem Lost.weighted (lost : g.Lost) (within : g.Within Good)
    (rules : g.rules.fits = false ∧ 0 < m.size) (R : Type) [OrderedField R] (ψ : (X → Y) → R)
    (weight : Sample X Y → R) (nonneg : ∀ S, 0 ≤ weight S) :
    ∃ A, Weighted H ψ weight A ∧ ¬ Good A := by
  obtain ⟨rank, injective, monotone⟩ := exists_rank_below m.size fun i => ψ (m.member i)
  let Best (S : Sample X Y) := Minimises (fun i => objective ψ weight S (m.member i)) (· < m.size)
  have first (S : Sample X Y) := minimises_earliest rank (P := Best S)
    (exists_minimises _ (List.range m.size) (fun _ => List.mem_range.2) ⟨0, rules.2⟩)
  refine ⟨fun S => m.member (earliest rank (Best S)), fun S => ?_, lost.not_good within
    { output S _ := earliest rank (Best S)
      rank _ := rank
      output_lt S _ _ := (first S).1.1
      rank_injective _ := injective
      commits := by simp
      fits := by simp [rules]
      ranks _ S _ _ i lt fewer := ?_ }
    fun _ _ _ _ => id⟩
  · refine ⟨m.member_mem (first S).1.1, fun h member => ?_⟩
    obtain ⟨i, lt, rfl⟩ := (m.mem_iff h).1 member
    exact (first S).1.2 i lt
  · -- If the rival came earlier, it would be a minimiser too.
    refine (Nat.le_total ..).elim id fun earlier => (first S).2 i ⟨lt, fun j hj => ?_⟩
    exact Std.le_trans
      (objective_le_objective (nonneg S) fewer (monotone i lt _ (first S).1.1 earlier))
      ((first S).1.2 j hj)

end Game

end Learning
