import Learning.Choices
import Learning.Finite.Objectives
import Learning.Finite.Packed
import Learning.Order

/-!
# Difference constraints and menus

A solution is checked on every constraint or menu. A cycle shows that there is none.
-/

namespace Learning

open Kernel Lean Grind

variable {α R : Type}

/-- The entries of a list at some places. -/
noncomputable def picked (l : List α) (places : List Nat) : List α :=
  places.filterMap (scan (l.map some) · none)

/-- What is picked from a list is in it. -/
theorem mem_of_mem_picked {l : List α} {places : List Nat} {a : α} (mem : a ∈ picked l places) :
    a ∈ l := by
  obtain ⟨i, -, found⟩ := List.mem_filterMap.1 mem
  exact List.mem_of_getElem? (i := i) (by cases entry : l[i]? <;> simp_all)

/-- Each entry has a link from the one before it, and the first has one from `previous`. -/
def linked (link : α → α → Bool) (previous : α) : List α → Bool
  | [] => true
  | a :: l => link previous a && linked link a l

/-- The list is not empty, and its links close up. -/
def isCycle (link : α → α → Bool) (l : List α) : Bool :=
  l.getLast?.any (linked link · l)

/-- No cost rises along every link of a cycle. -/
theorem exists_link_le [LE R] [Std.IsLinearOrder R] (cost : α → R) {link : α → α → Bool}
    {l : List α} (cycle : isCycle link l) : ∃ a ∈ l, ∃ b ∈ l, link a b ∧ cost b ≤ cost a := by
  obtain ⟨last, found, links⟩ := (Option.any_eq_true ..).1 cycle
  have listed := List.mem_of_getLast? found
  obtain ⟨b, mem, least⟩ := exists_minimises cost l (fun _ => id) ⟨last, listed⟩
  suffices ∃ a ∈ last :: l, link a b from
    have ⟨a, before, joined⟩ := this
    have inside : a ∈ l := (List.mem_cons.1 before).elim (· ▸ listed) id
    ⟨a, inside, b, mem, joined, least a inside⟩
  clear cycle found listed least
  induction l generalizing last with
  | nil => cases mem
  | cons a l ih =>
    rw [linked, Bool.and_eq_true] at links
    obtain rfl | later := List.mem_cons.1 mem
    · exact ⟨last, .head _, links.1⟩
    · exact (ih a links.2 later).imp fun _ both => ⟨.tail _ both.1, both.2⟩

/-! ## Difference constraints -/

namespace Constraint

/-- The values of a table, each divided by `scale`. -/
noncomputable def solution (values : RArray Nat) (scale : Nat) (i : Nat) : Rat :=
  (values.get i : Nat) / (scale : Rat)

/-- No value of a `solution` is negative. -/
theorem solution_nonneg (values : RArray Nat) (scale i : Nat) : 0 ≤ solution values scale i :=
  natCast_div_nonneg ..

/-- The bound times `scale`, which its denominator divides. -/
def scaled (scale : Nat) (c : Constraint) : Int :=
  c.numerator * (scale / c.denominator : Nat)

/-- The left sides add up to 0, and the bounds to less, or to 0 with a strict one among them. -/
def absurd (scale : Nat) (cycle : List Constraint) : Bool :=
  isCycle (fun a b => a.right == b.left) cycle && 0 < scale &&
    cycle.all (scale % ·.denominator == 0) &&
    (cycle.map (scaled scale)).sum < if cycle.any (·.strict) then 1 else 0

attribute [local instance] Semiring.natCast Ring.intCast

variable [OrderedField R] {x : Nat → R} {scale : Nat}

/-- A constraint, multiplied by a multiple of its denominator. -/
theorem Holds.mul_scale {c : Constraint} (holds : c.Holds x) (positive : 0 < scale)
    (divides : scale % c.denominator = 0) :
    (x c.left - x c.right) * (scale : R) ≤ (c.scaled scale : R) ∧
      (c.strict → (x c.left - x c.right) * (scale : R) < (c.scaled scale : R)) := by
  have factor := Nat.dvd_of_mod_eq_zero divides
  have bound : (c.scaled scale : R) = (c.numerator : R) / (c.denominator : R) * (scale : R) := by
    conv => rhs; rw [← Nat.mul_div_cancel' factor, Semiring.natCast_mul, ← Semiring.mul_assoc]
    rw [div_mul_natCast _ (Nat.pos_of_dvd_of_pos factor positive), scaled, Ring.intCast_mul,
      Ring.intCast_natCast]
  rw [bound, Field.IsOrdered.mul_le_mul_iff_of_pos_right (natCast_pos positive),
    Field.IsOrdered.mul_lt_mul_iff_of_pos_right (natCast_pos positive)]
  unfold Holds at holds
  split at holds
  next => exact ⟨Std.le_of_lt holds, fun _ => holds⟩
  next weak => exact ⟨holds, fun strict => (weak strict).elim⟩

/-- No values satisfy an absurd cycle. -/
theorem not_holds_of_absurd {cycle : List Constraint} (ok : absurd scale cycle) :
    ¬ ∀ c ∈ cycle, c.Holds x := by
  intro holds
  simp only [absurd, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, beq_iff_eq] at ok
  obtain ⟨⟨⟨closed, positive⟩, divides⟩, small⟩ := ok
  obtain ⟨last, found, links⟩ := (Option.any_eq_true ..).1 closed
  have walk (l : List Constraint) (sub : l ⊆ cycle) (previous : Constraint)
      (links : linked (fun a b => a.right == b.left) previous l) :
      let gap := (x previous.right - x (l.getLastD previous).right) * (scale : R)
      let bound : R := ((l.map (scaled scale)).sum : Int)
      gap ≤ bound ∧ (l.any (·.strict) → gap < bound) := by
    induction l generalizing previous with
    | nil => simp [AddCommGroup.sub_self, Semiring.zero_mul, Ring.intCast_zero, Std.le_refl]
    | cons c l ih =>
      rw [linked, Bool.and_eq_true, beq_iff_eq] at links
      obtain ⟨mem, later⟩ := List.cons_subset.1 sub
      have rest := ih later c links.2
      have step := (holds c mem).mul_scale positive (divides c mem)
      have telescope (a b c : R) : (a - c) * (scale : R) = (a - b) * scale + (b - c) * scale := by
        simp only [← Semiring.right_distrib, Ring.sub_eq_add_neg, Semiring.add_assoc,
          ← Semiring.add_assoc (-b), Ring.neg_add_cancel, AddCommMonoid.zero_add]
      simp only [List.getLastD_cons, List.map_cons, List.sum_cons, Ring.intCast_add, links.1,
        List.any_cons, Bool.or_eq_true] at rest ⊢
      rw [telescope _ (x c.right)]
      refine ⟨OrderedAdd.add_le_add step.1 rest.1, fun strict => strict.elim ?_ ?_⟩
      · exact fun here => Std.lt_of_lt_of_le (OrderedAdd.add_lt_left (step.2 here) _)
          (OrderedAdd.add_le_right _ rest.1)
      · exact fun later => Std.lt_of_le_of_lt (OrderedAdd.add_le_left step.1 _)
          (OrderedAdd.add_lt_right _ (rest.2 later))
  have around := walk cycle (fun _ => id) last links
  simp only [List.getLastD_eq_getLast?, found, Option.getD_some, AddCommGroup.sub_self,
    Semiring.zero_mul] at around
  rw [← Ring.intCast_zero] at around
  split at small
  next strict =>
    have := OrderedRing.lt_of_intCast_lt_intCast _ _ (around.2 strict)
    omega
  next =>
    have := OrderedRing.le_of_intCast_le_intCast _ _ around.1
    omega

/-- **A system with an absurd cycle has no solution.** -/
theorem not_holds_of_picked {system : List Constraint} (places : List Nat)
    (ok : absurd scale (picked system places)) (x : Nat → R) : ¬ ∀ c ∈ system, c.Holds x :=
  fun holds => not_holds_of_absurd ok fun c mem => holds c (mem_of_mem_picked mem)

end Constraint

/-! ## Menus -/

/-- The choice from `a` is not on offer there, or it passes over the choice from `b`. -/
def passesOver (offers : α → Nat → Bool) (choice : α → Nat) (a b : α) : Bool :=
  !offers a (choice a) || offers a (choice b) && choice a != choice b

/-- If choices are least under a `ψ` with no ties, then they pass over each other in no cycle. -/
theorem not_isCycle_passesOver [LE R] [Std.IsLinearOrder R] {offers : α → Nat → Bool}
    {choice : α → Nat} {l : List α} {ψ : Nat → R}
    (injective : ∀ a ∈ l, ∀ i j, offers a i → offers a j → ψ i = ψ j → i = j)
    (least : ∀ a ∈ l, Minimises ψ (offers a ·) (choice a)) :
    ¬ isCycle (passesOver offers choice) l := by
  intro cycle
  obtain ⟨a, mem, b, -, link, le⟩ := exists_link_le (fun a => ψ (choice a)) cycle
  obtain ⟨own, first⟩ := least a mem
  obtain ⟨offered, other⟩ : offers a (choice b) ∧ choice a ≠ choice b := by
    simpa [passesOver, own] using link
  exact other (injective a mem _ _ own offered (Std.le_antisymm (first _ offered) le))

/-- A rank with no ties, in which the table's order is kept. -/
noncomputable def untied (n : Nat) (ranks : RArray Nat) (i : Nat) : Nat :=
  Nat.add (Nat.mul (ranks.get i) n) i

/-- `untied` has no ties on the first `n` items. -/
theorem untied_injective (n : Nat) (ranks : RArray Nat) (a : Nat) (ha : a < n) (b : Nat)
    (hb : b < n) (same : untied n ranks a = untied n ranks b) : a = b := by
  simpa [untied, Nat.mod_eq_of_lt, ha, hb] using congrArg (· % n) same

/-- The choice is on its menu, and has the least rank there. -/
noncomputable def isLeast (rank : Nat → Nat) (c : List Nat × Nat) : Bool :=
  any c.1 (Nat.beq c.2) && all c.1 fun i => Nat.ble (rank c.2) (rank i)

/-- **A rank that passes the check explains the menus.** -/
theorem exists_explainsMenus {n : Nat} {choices : List (List Nat × Nat)} {ranks : RArray Nat}
    (ok : ∀ c ∈ choices, isLeast (untied n ranks) c) : ∃ ψ : Nat → Nat, ExplainsMenus n choices ψ :=
  ⟨_, untied_injective n ranks, fun c mem => by simpa [isLeast, Minimises] using ok c mem⟩

/-- The menus offer only the first `n` items, and their choices pass over each other in a cycle. -/
def refutesMenus (n : Nat) (cycle : List (List Nat × Nat)) : Bool :=
  cycle.all (·.1.all (· < n)) && isCycle (passesOver (·.1.contains) (·.2)) cycle

/-- **Nothing explains menus that have a cycle.** -/
theorem not_explainsMenus {n : Nat} {choices : List (List Nat × Nat)} (places : List Nat)
    (ok : refutesMenus n (picked choices places)) (R : Type) [LE R] [Std.IsLinearOrder R]
    (ψ : Nat → R) : ¬ ExplainsMenus n choices ψ := by
  simp only [refutesMenus, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at ok
  refine fun ⟨injective, least⟩ => not_isCycle_passesOver (ψ := ψ) ?_ ?_ ok.2
  · intro c mem i j hi hj
    exact injective i (ok.1 c mem i (by simpa using hi)) j (ok.1 c mem j (by simpa using hj))
  · exact fun c mem => by simpa using least c (mem_of_mem_picked mem)

end Learning
