import Learning.Finite.Errors.Game
import Learning.Finite.Propagation

/-!
# Clauses that every winning strategy satisfies

A table says what each variable of a refutation means. Any table will do, since each given clause is
checked against those meanings.
-/

namespace Learning

open Kernel Lean

/-- What a literal says of a strategy. -/
inductive Atom
  /-- The output at the query `q` is in the set. -/
  | among (q set : Nat)
  /-- In the order at the query `q`, the member `a` comes before the member `b`. -/
  | before (q a b : Nat)

namespace Game

variable {X Y : Type} [DecidableEq X] [DecidableEq Y] [Inhabited X] [Inhabited Y] {H : Class X Y}
  {m : Masks H} (g : Game m) (atoms : RArray Atom)

/-- What an atom says is true of a strategy. -/
def Holds (s : Strategy m g.rules) : Atom → Prop
  | .among q set => set.testBit (g.output s q)
  | .before q a b => s.rank (g.test q).1 a < s.rank (g.test q).1 b

/-- An atom that contradicts the given one. -/
noncomputable def opposite (everyone : Nat) : Atom → Atom
  | .among q set => .among q (without everyone set)
  | .before q a b => .before q b a

/-- The literal `2 v` is the atom `v`, and `2 v + 1` is its opposite. -/
noncomputable def literal (everyone l : Nat) : Atom :=
  force (Nat.div l 2) fun v =>
    choose (Nat.beq (Nat.mod l 2) 1) (opposite everyone (atoms.get v)) (atoms.get v)

/-- Some outputs at the query `q`, each of which makes the atom true. -/
noncomputable def support (q : Nat) : Atom → Nat
  | .among q' set => choose (g.same q q') set 0
  | .before q' a b =>
    choose (g.rules.ranks && g.sameOrder q q' && !Nat.beq a b &&
      (has (m.space (g.sample q)) b ||
        Nat.blt b m.size && Nat.ble (m.misses b (g.sample q)) (m.misses a (g.sample q))))
      (only a) 0

/-- The outputs that are left at the query `q`, if the clause is false. -/
noncomputable def remaining (c : List Nat) (q : Nat) : Nat :=
  fold c (g.options q) fun l rest => without rest (g.support q (literal atoms m.everyone l))

/-- The atoms say that `a` comes before `b`, `b` before `c`, and `c` before `a`, in one order. -/
noncomputable def triangle : List Atom → Bool
  | [.before q a b, .before q' b' c, .before q'' c' a'] =>
    Nat.beq a a' && Nat.beq b b' && Nat.beq c c' && !Nat.beq a b &&
      g.sameOrder q q' && g.sameOrder q q''
  | _ => false

/-- The three rules. If the clause were false, then:

* with the hint `3 q`, the query `q` would have no output;
* with `3 t + 1`, the task `t` would have too many errors;
* with `2`, an order would have a cycle. -/
noncomputable def valid (c : List Nat) (hint : Nat) : Bool :=
  force (Nat.div hint 3) fun i =>
    choose (Nat.beq (Nat.mod hint 3) 0) (Nat.beq (g.remaining atoms c i) 0) <|
      choose (Nat.beq (Nat.mod hint 3) 1) (g.overruns (g.remaining atoms c) i)
        (g.triangle (c.map (literal atoms m.everyone)))

variable {g atoms} {s : Strategy m g.rules}

omit [DecidableEq X] in
/-- A literal and its opposite are not both true. -/
theorem literal_consistent (l : Nat) (holds : g.Holds s (literal atoms m.everyone l)) :
    ¬ g.Holds s (literal atoms m.everyone (l ^^^ 1)) := by
  have excludes (atom : Atom) : ¬ (g.Holds s atom ∧ g.Holds s (opposite m.everyone atom)) := by
    cases atom
    · simp +contextual [Holds, opposite]
    · exact fun both => Nat.lt_asymm both.1 both.2
  have spelt (l : Nat) : literal atoms m.everyone l =
      if l % 2 = 1 then opposite m.everyone (atoms.get (l / 2)) else atoms.get (l / 2) := by
    simp only [literal, force_eq, choose_eq, Nat.beq_eq]
    rfl
  rw [spelt] at holds ⊢
  by_cases odd : l % 2 = 1 <;> simp [Nat.xor_div_two, odd] at holds ⊢
  · exact fun other => excludes _ ⟨other, holds⟩
  · exact fun other => excludes _ ⟨holds, other⟩

/-- `support` is sound. -/
theorem Wins.holds_of_support (wins : g.Wins s) {q : Nat} {atom : Atom}
    (mem : (g.support q atom).testBit (g.output s q)) : g.Holds s atom := by
  cases atom <;> simp only [support, choose_eq] at mem <;> split at mem
  any_goals exact absurd rfl (ne_zero_of_testBit mem)
  next same => rwa [wins.output_eq same] at mem
  next q' a b ok =>
    obtain rfl := testBit_only.1 mem
    simp only [Bool.and_eq_true, Bool.or_eq_true, has_eq, Nat.blt_eq, Nat.ble_eq] at ok
    obtain ⟨⟨⟨ranks, order⟩, other⟩, rival⟩ := ok
    rw [Holds, ← (eq_of_sameOrder order).2]
    refine Nat.lt_of_le_of_ne ?_ fun tie => by simp [s.rank_injective _ _ _ tie] at other
    obtain fits | ⟨lt, fewer⟩ := rival
    · exact s.rank_output_le ranks fits _
    · rw [m.misses_eq lt, output, m.misses_eq (s.output_lt _ _ (wins.realizable q))] at fewer
      exact s.ranks ranks _ _ (wins.realizable q) b lt fewer

/-- An order has no cycle of three members. -/
theorem exists_of_triangle {c : List Atom} (ok : g.triangle c) : ∃ atom ∈ c, g.Holds s atom := by
  unfold triangle at ok
  split at ok
  next q a b q' b' c q'' c' a' =>
    simp only [Bool.and_eq_true, Nat.beq_eq] at ok
    obtain ⟨⟨⟨⟨⟨rfl, rfl⟩, rfl⟩, other⟩, second⟩, third⟩ := ok
    have apart : s.rank (g.test q).1 a ≠ s.rank (g.test q).1 b :=
      fun tie => by simp [s.rank_injective _ _ _ tie] at other
    simp only [List.mem_cons, List.not_mem_nil, or_false, exists_eq_or_imp, exists_eq_left, Holds,
      ← (eq_of_sameOrder second).2, ← (eq_of_sameOrder third).2]
    omega
  next => cases ok

/-- A winning strategy satisfies each valid clause. -/
theorem Wins.exists_of_valid (wins : g.Wins s) (c : List Nat) (hint : Nat)
    (ok : g.valid atoms c hint) : ∃ l ∈ c, g.Holds s (literal atoms m.everyone l) := by
  refine Classical.byContradiction fun none => ?_
  have left (q : Nat) : (g.remaining atoms c q).testBit (g.output s q) := by
    refine fold_induction (P := (Nat.testBit · _)) (wins.output_mem_options q) ?_
    intro l listed rest mem
    simpa [mem] using mt wins.holds_of_support fun holds => none ⟨l, listed, holds⟩
  simp only [valid, force_eq, choose_eq] at ok
  split at ok
  · exact ne_zero_of_testBit (left _) (Nat.eq_of_beq_eq_true ok)
  split at ok
  · exact wins.not_overruns left _ ok
  obtain ⟨atom, listed, holds⟩ := exists_of_triangle (s := s) ok
  obtain ⟨l, mem, rfl⟩ := List.mem_map.1 listed
  exact none ⟨l, mem, holds⟩

/-- **The bound by a refutation.** -/
theorem lost_of_refutation {clauses : RArray Nat} {given last : Nat}
    (ok : Hinted (Propagation.follows clauses (g.valid atoms) given) (last + 1))
    (empty : Propagation.clause clauses last = []) : g.Lost := by
  intro s wins
  simpa [empty] using
    Propagation.exists_of_follows literal_consistent wins.exists_of_valid ok last last.lt_succ_self

end Game

end Learning
