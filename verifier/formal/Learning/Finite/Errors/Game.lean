import Learning.Finite.Samples

/-!
# The game that every family of learners plays

A *query* is a task with one of its examples left out as the test. At each query a *strategy*
outputs a member of the class, and predicts with it. Three rules tell the families apart.

| Family | `commits` | `fits` | `ranks` |
|---|---|---|---|
| any | | | |
| proper | yes | | |
| consistent | yes | yes | |
| local | | yes | yes |
| weighted | yes | | yes |
| hard | yes | yes | yes |
-/

namespace Learning

open Kernel Lean

variable {X Y : Type} [DecidableEq Y] {H : Class X Y}

/-- The rules that a strategy must keep. `Strategy` says what each means. -/
structure Rules where
  commits : Bool
  fits : Bool
  ranks : Bool

/-- A way to play that keeps the rules. -/
structure Strategy (m : Masks H) (rules : Rules) where
  /-- The number of the member that predicts after a sample, at a test point. -/
  output : Sample X Y → X → Nat
  /-- An order of the members, for each test point. -/
  rank : X → Nat → Nat
  output_lt : ∀ S x, Realizable H S → output S x < m.size
  rank_injective : ∀ x a b, rank x a = rank x b → a = b
  /-- The test point makes no difference. -/
  commits : rules.commits → ∀ x x', (∀ S, output S x = output S x') ∧ rank x = rank x'
  /-- The output makes no training mistake. -/
  fits : rules.fits → ∀ S x, Realizable H S → Fits (m.member (output S x)) S
  /-- The output comes first among the members that make at most as many training mistakes. -/
  ranks : rules.ranks → ∀ S x, Realizable H S → ∀ i < m.size,
    mistakes (m.member i) S ≤ mistakes (m.member (output S x)) S → rank x (output S x) ≤ rank x i

namespace Strategy

variable {m : Masks H} {rules : Rules} (s : Strategy m rules) {S : Sample X Y} {i : Nat}

/-- A strategy that fits outputs a member of the version space. -/
theorem output_mem_space (fits : rules.fits) (realizable : Realizable H S) (x : X) :
    (m.space S).testBit (s.output S x) :=
  m.testBit_space.2 ⟨s.output_lt S x realizable, s.fits fits S x realizable⟩

/-- A strategy that ranks puts no member of the version space before its output. -/
theorem rank_output_le (ranks : rules.ranks) (mem : (m.space S).testBit i) (x : X) :
    s.rank x (s.output S x) ≤ s.rank x i := by
  obtain ⟨lt, fits⟩ := m.testBit_space.1 mem
  refine s.ranks ranks S x ⟨_, m.member_mem lt, fits⟩ i lt ?_
  simp [no_mistakes_iff_fits.2 fits]

end Strategy

/-- Tasks of `n` examples each, on none of which a strategy may err more than `cap` times. The query
`t * n + i` leaves out the example `i` of the task `t`. -/
structure Game (m : Masks H) where
  rules : Rules
  n : Nat
  cap : Nat
  tasks : RArray (Sample X Y)

namespace Game

variable [DecidableEq X] [Inhabited X] [Inhabited Y] {m : Masks H} (g : Game m)

/-- The examples of a task. -/
noncomputable def task (t : Nat) : Sample X Y :=
  g.tasks.get t

/-- The sample of a query. -/
noncomputable def sample (q : Nat) : Sample X Y :=
  force (Nat.div q g.n) fun t => (g.task t).eraseIdx (Nat.mod q g.n)

/-- The example that a query leaves out. -/
noncomputable def test (q : Nat) : X × Y :=
  force (Nat.div q g.n) fun t => scan (g.task t) (Nat.mod q g.n) default

/-- The members that answer a query rightly. -/
noncomputable def answer (q : Nat) : Nat :=
  m.mask (g.test q).1 (g.test q).2

/-- The members that may be output at a query. -/
noncomputable def options (q : Nat) : Nat :=
  choose g.rules.fits (m.space (g.sample q)) m.everyone

/-- Every strategy has one order at both queries. -/
noncomputable def sameOrder (q q' : Nat) : Bool :=
  g.rules.commits || (g.test q).1 == (g.test q').1

/-- Every strategy has one output at both queries. -/
noncomputable def same (q q' : Nat) : Bool :=
  Nat.beq q q' || g.sameOrder q q' &&
    choose (g.rules.fits && g.rules.ranks)
      (Nat.beq (m.space (g.sample q)) (m.space (g.sample q'))) (g.sample q == g.sample q')

/-- If the output at each query `q` is in the set `can q`, then the task `t` has too many errors. -/
noncomputable def overruns (can : Nat → Nat) (t : Nat) : Bool :=
  Nat.blt g.cap <| count (List.range g.n) fun i =>
    force (t * g.n + i) fun q => Nat.beq (Nat.land (can q) (g.answer q)) 0

variable (s : Strategy m g.rules)

/-- The output of a strategy at a query. -/
noncomputable def output (q : Nat) : Nat :=
  s.output (g.sample q) (g.test q).1

/-- A strategy errs at a query. -/
noncomputable def errs (q : Nat) : Bool :=
  !(g.answer q).testBit (g.output s q)

/-- The tasks are realizable, and a strategy keeps to the cap on each. -/
structure Wins : Prop where
  realizable : ∀ q, Realizable H (g.sample q)
  keeps : ∀ t, (List.range g.n).countP (fun i => g.errs s (t * g.n + i)) ≤ g.cap

/-- No strategy wins. -/
def Lost : Prop :=
  ∀ s, ¬ g.Wins s

variable {g s} {q q' : Nat}

omit [DecidableEq X] in
/-- The output at a query is one of its options. -/
theorem Wins.output_mem_options (wins : g.Wins s) (q : Nat) :
    (g.options q).testBit (g.output s q) := by
  by_cases fits : g.rules.fits
  · simpa [options, fits, output] using s.output_mem_space fits (wins.realizable q) _
  · simpa [options, fits, output] using s.output_lt _ _ (wins.realizable q)

/-- `sameOrder` is sound. -/
theorem eq_of_sameOrder (same : g.sameOrder q q') :
    (∀ S, s.output S (g.test q).1 = s.output S (g.test q').1) ∧
      s.rank (g.test q).1 = s.rank (g.test q').1 := by
  rw [sameOrder, Bool.or_eq_true, beq_iff_eq] at same
  rcases same with commits | equal
  · exact s.commits commits ..
  · simp [equal]

/-- `same` is sound. -/
theorem Wins.output_eq (wins : g.Wins s) (same : g.same q q') : g.output s q = g.output s q' := by
  simp only [Game.same, Bool.or_eq_true, Nat.beq_eq, Bool.and_eq_true, choose_eq] at same
  obtain rfl | ⟨order, samples⟩ := same
  · rfl
  rw [output, output, (eq_of_sameOrder order).1]
  split at samples
  next rules =>
    have spaces := Nat.eq_of_beq_eq_true samples
    have mem (q) := s.output_mem_space rules.1 (wins.realizable q) (g.test q').1
    refine s.rank_injective (g.test q').1 _ _ (Nat.le_antisymm ?_ ?_)
    · exact s.rank_output_le rules.2 (spaces ▸ mem q') _
    · exact s.rank_output_le rules.2 (spaces ▸ mem q) _
  next => rw [beq_iff_eq.1 samples]

omit [DecidableEq X] in
/-- A winning strategy overruns no task. -/
theorem Wins.not_overruns (wins : g.Wins s) {can : Nat → Nat}
    (inside : ∀ q, (can q).testBit (g.output s q)) (t : Nat) : ¬ g.overruns can t := by
  simp only [overruns, Nat.blt_eq, Nat.not_lt, count_eq, force_eq]
  refine Nat.le_trans (List.countP_mono_left fun i _ disjoint => ?_) (wins.keeps t)
  have bit := congrArg (Nat.testBit · (g.output s (t * g.n + i))) (Nat.eq_of_beq_eq_true disjoint)
  simpa [errs, inside] using bit

end Game

end Learning
