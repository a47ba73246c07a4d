import Learning.Finite.Errors.Game
import Learning.Order

/-!
# Two ways to show by counting that a game is lost

The weighted mean of the tasks' errors may be above the cap whatever a strategy outputs. Or the
task that a strategy ranks last may have too many rivals.
-/

namespace Learning

open Kernel Lean

/-- Some queries at which a strategy has one output. -/
structure Decision where
  /-- Any output errs on at least so much of their weight. -/
  price : Nat
  /-- The queries, for `unpack`. -/
  packed : Nat
  /-- Sets of outputs, each with a task on which they alone would err too often. -/
  excluded : List (Nat × Nat)

/-- The queries of a decision. -/
noncomputable def Decision.queries (d : Decision) : List Nat :=
  unpack (2 ^ 24) d.packed

/-- The entries are below `bound`, outside the set `seen`, and all different. -/
noncomputable def fresh (bound : Nat) (l : List Nat) (seen : Nat) : Bool :=
  fold l (fun _ => true)
    (fun a rest seen => Nat.blt a bound && !has seen a && rest (Nat.lor seen (only a))) seen

/-- `fresh` is sound. -/
theorem nodup_of_fresh {bound seen : Nat} {l : List Nat} (ok : fresh bound l seen) :
    l.Nodup ∧ ∀ a ∈ l, a < bound ∧ ¬ seen.testBit a := by
  induction l generalizing seen with
  | nil => simp
  | cons a l ih =>
    obtain ⟨first, rest⟩ : (a < bound ∧ seen.testBit a = false) ∧
      fresh bound l (seen ||| only a) := by simpa [fresh] using ok
    have later := ih rest
    simp only [Nat.testBit_or, Bool.or_eq_true, testBit_only] at later
    grind

/-- A sum over different entries of a list is at most the sum over all. -/
theorem total_le_of_nodup {l l' : List Nat} (f : Nat → Nat) (nodup : l.Nodup) (sub : l ⊆ l') :
    total l f ≤ total l' f := by
  induction l generalizing l' with
  | nil => simp
  | cons a l ih =>
    obtain ⟨before, after, rfl⟩ := List.append_of_mem (sub List.mem_cons_self)
    have rest := ih (l' := before ++ after) (List.nodup_cons.1 nodup).2 (by grind)
    simp only [total_append, total_cons] at rest ⊢
    omega

namespace Game

variable {X Y : Type} [DecidableEq X] [DecidableEq Y] [Inhabited X] [Inhabited Y] {H : Class X Y}
  {m : Masks H} (g : Game m) (weights : RArray Nat)

/-! ## A weighted mean -/

/-- The weight of a query is that of its task. -/
noncomputable def weight (q : Nat) : Nat :=
  force (Nat.div q g.n) weights.get

/-- Each member of `set` errs on at least `price` of the weight of the queries. -/
noncomputable def costs (queries : List Nat) (set price : Nat) : Bool :=
  fold queries (fun set price => Nat.beq set 0 || Nat.beq price 0)
    (fun q rest set price => Nat.beq set 0 || Nat.beq price 0 ||
      force (Nat.land set (g.answer q)) (rest · price) &&
        force (without set (g.answer q)) fun set => force (price - g.weight weights q) (rest set))
    set price

/-- The price of a decision is right. -/
noncomputable def priced (d : Decision) : Bool :=
  force (d.queries.headD 0) fun first =>
    all d.queries (g.same first) &&
      all d.excluded (fun (set, t) =>
        g.overruns (fun q => choose (g.same first q) set m.everyone) t) &&
      g.costs weights d.queries
        (fold d.excluded (g.options first) fun e rest => without rest e.1) d.price

/-- No query counts twice, and the prices add up to more than the first `tasks` tasks allow. -/
noncomputable def overdrawn (tasks : Nat) (decisions : List Decision) : Bool :=
  fresh (tasks * g.n) (decisions.flatMap (·.queries)) 0 &&
    Nat.blt (g.cap * total (List.range tasks) weights.get) (total decisions (·.price))

/-- What a strategy pays at a query. -/
noncomputable def charge (s : Strategy m g.rules) (q : Nat) : Nat :=
  if g.errs s q then g.weight weights q else 0

variable {g weights} {s : Strategy m g.rules}

omit [DecidableEq X] in
/-- `costs` is sound for the member that a strategy outputs. -/
theorem le_of_costs {queries : List Nat} {set price i : Nat} (mem : set.testBit i)
    (outputs : ∀ q ∈ queries, g.output s q = i) (ok : g.costs weights queries set price) :
    price ≤ total queries (g.charge weights s) := by
  induction queries generalizing set price with
  | nil => simpa [costs, ne_zero_of_testBit mem] using ok
  | cons q queries ih =>
    rw [List.forall_mem_cons] at outputs
    obtain rfl | ⟨right, wrong⟩ : price = 0 ∨ g.costs weights queries (set &&& g.answer q) price ∧
        g.costs weights queries (without set (g.answer q)) (price - g.weight weights q) := by
      simpa [costs, ne_zero_of_testBit mem] using ok
    · exact Nat.zero_le _
    rw [total_cons, charge, errs, outputs.1]
    cases answers : (g.answer q).testBit i
    · simpa [Nat.add_comm] using ih (by simp [mem, answers]) outputs.2 wrong
    · simpa using ih (by simp [mem, answers]) outputs.2 right

/-- A winning strategy pays at least the price of each decision. -/
theorem Wins.price_le (wins : g.Wins s) {d : Decision} (ok : g.priced weights d) :
    d.price ≤ total d.queries (g.charge weights s) := by
  simp only [priced, force_eq, all_eq, Bool.and_eq_true, List.all_eq_true] at ok
  generalize d.queries.headD 0 = first at ok
  obtain ⟨⟨same, excluded⟩, costs⟩ := ok
  refine le_of_costs (i := g.output s first) ?_ (fun q mem => (wins.output_eq (same q mem)).symm)
    costs
  refine fold_induction (P := (Nat.testBit · _)) (wins.output_mem_options first) ?_
  intro e listed rest mem
  suffices ¬ e.1.testBit (g.output s first) by simpa [mem]
  refine fun inside => wins.not_overruns (fun q => ?_) e.2 (excluded e listed)
  by_cases same : g.same first q
  · simpa [same, ← wins.output_eq same]
  · simpa [same, output] using s.output_lt _ _ (wins.realizable q)

omit [DecidableEq X] in
/-- A winning strategy pays at most the cap times the weight of the tasks. -/
theorem Wins.total_charge_le (wins : g.Wins s) (tasks : Nat) :
    total (List.range (tasks * g.n)) (g.charge weights s) ≤
      g.cap * total (List.range tasks) weights.get := by
  induction tasks with
  | zero => simp
  | succ t ih =>
    have own (l : List Nat) (small : ∀ i ∈ l, i < g.n) :
        total (l.map (t * g.n + ·)) (g.charge weights s) =
          l.countP (fun i => g.errs s (t * g.n + i)) * weights.get t := by
      induction l with
      | nil => simp
      | cons i l ih =>
        obtain ⟨lt, later⟩ := List.forall_mem_cons.1 small
        have task : Nat.div (t * g.n + i) g.n = t :=
          Nat.div_eq_of_lt_le (by omega) (by rw [Nat.succ_mul]; omega)
        rw [List.map_cons, total_cons, ih later, charge, weight, task, force_eq, List.countP_cons]
        split <;> simp [Nat.add_mul, Nat.add_comm]
    rw [Nat.succ_mul, List.range_add, total_append, own _ fun _ => List.mem_range.1,
      List.range_succ, total_append, Nat.mul_add]
    exact Nat.add_le_add ih (Nat.mul_le_mul_right _ (wins.keeps t))

/-- **The bound by a weighted mean.** -/
theorem lost_of_overdrawn {tasks : Nat} {decisions : List Decision}
    (priced : ∀ d ∈ decisions, g.priced weights d) (ok : g.overdrawn weights tasks decisions) :
    g.Lost := by
  intro s wins
  rw [overdrawn, Bool.and_eq_true, Nat.blt_eq] at ok
  obtain ⟨nodup, small⟩ := nodup_of_fresh ok.1
  have paid : total decisions (·.price) ≤
      total (decisions.flatMap (·.queries)) (g.charge weights s) := by
    clear ok nodup small
    induction decisions with
    | nil => simp
    | cons d decisions ih =>
      rw [List.forall_mem_cons] at priced
      rw [List.flatMap_cons, total_append]
      exact Nat.add_le_add (wins.price_le priced.1) (ih priced.2)
  have once := total_le_of_nodup (g.charge weights s) nodup fun q mem =>
    List.mem_range.2 (small q mem).1
  have capped := wins.total_charge_le (weights := weights) tasks
  omega

/-! ## A core -/

variable (g)

/-- The task `rival` has the sample of the query `q`, and another label at its test point. -/
noncomputable def contests (t q rival : Nat) : Bool :=
  subset (Nat.land (m.space (g.sample q)) (g.answer q)) (m.space (g.task t)) &&
    subset (m.space (g.task rival)) (without (m.space (g.sample q)) (m.space (g.task t))) &&
    Nat.blt 0 (m.space (g.task rival))

/-- More than `cap` queries of the task `t` are contested by one of the first `tasks` tasks.
`packed` names a task for each query. -/
noncomputable def outvoted (tasks t packed : Nat) : Bool :=
  Nat.blt g.cap <| count (List.range g.n) fun i =>
    force (scan (unpack (2 ^ 24) packed) i 0) fun rival =>
      Nat.blt rival tasks && force (t * g.n + i) fun q => g.contests t q rival

variable {g}

omit [DecidableEq X] in
/-- **The bound by a core.** The task that a strategy ranks last errs wherever it is contested. -/
theorem lost_of_outvoted {tasks : Nat} (rules : g.rules = ⟨true, true, true⟩)
    (ok : Hinted (g.outvoted (tasks + 1)) (tasks + 1)) : g.Lost := by
  intro s wins
  have ⟨commits, fits, ranks⟩ : g.rules.commits ∧ g.rules.fits ∧ g.rules.ranks := by simp [rules]
  let first (t : Nat) := s.output (g.task t) default
  obtain ⟨t, listed, last⟩ := exists_largest (fun t => s.rank default (first t))
    (l := List.range (tasks + 1)) (by simp)
  obtain ⟨packed, outvoted⟩ := ok t (List.mem_range.1 listed)
  simp only [Game.outvoted, Nat.blt_eq, count_eq, force_eq] at outvoted
  refine Nat.not_le.2 outvoted (Nat.le_trans (List.countP_mono_left ?_) (wins.keeps t))
  intro i _ contested
  generalize scan (unpack (2 ^ 24) packed) i 0 = rival at contested
  generalize t * g.n + i = q at contested ⊢
  simp only [contests, Bool.and_eq_true, Nat.blt_eq, subset_iff, Nat.land_eq, Nat.testBit_and,
    testBit_without, Bool.not_eq_true'] at contested
  obtain ⟨lt, ⟨own, other⟩, nonempty⟩ := contested
  rw [errs, output, (s.commits commits _ default).1, Bool.not_eq_true', ← Bool.not_eq_true]
  intro right
  have inTask := own _ ⟨s.output_mem_space fits (wins.realizable q) default, right⟩
  have ⟨inSample, notInTask⟩ := other _
    (s.output_mem_space fits (m.realizable_iff.2 (Nat.ne_of_gt nonempty)) default)
  have same : s.output (g.sample q) default = first rival := s.rank_injective default _ _ <|
    Nat.le_antisymm (s.rank_output_le ranks inSample _)
      (Nat.le_trans (last rival (List.mem_range.2 lt)) (s.rank_output_le ranks inTask _))
  rw [same] at inTask
  exact ne_true_of_eq_false notInTask inTask

end Game

end Learning
