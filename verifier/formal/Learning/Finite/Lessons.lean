import Learning.Finite.Subsets
import Learning.Finite.Words
import Learning.Teaching

/-!
# Checkers for the recursive teaching dimension

The upper bound is an order in which each member is taught within those from it on. The lower
bound is a subclass in which every short word that occurs at all occurs twice.
-/

namespace Learning.Masks

open Kernel

variable {X Y : Type} {H : Class X Y} (m : Masks H) {d M : Nat}

/-! ## The upper bound -/

/-- In every non-empty subclass of the set `M`, at most `d` points teach some member. -/
def Teachable (d M : Nat) : Prop :=
  RTDAtMost (m.within M) d

theorem Teachable.zero : m.Teachable d 0 := by
  rintro G ⟨⟨g, mem⟩, sub⟩
  obtain ⟨i, -, bit, -⟩ := sub g mem
  simp at bit

/-- A member that `E` teaches within a set may be added to the rest of that set. -/
theorem Teachable.insert {m : Masks H} {i : Nat} {E : List X} (rest : m.Teachable d M)
    (hi : i < m.size) (short : E.length ≤ d) (alone : m.alike M i E = 0) :
    m.Teachable d (2 ^ i ||| M) := by
  rintro G ⟨nonempty, sub⟩
  have cases (g) (mem : G g) : g = m.member i ∨ m.within M g := by
    obtain ⟨j, hj, bit, rfl⟩ := sub g mem
    obtain rfl | bit : i = j ∨ M.testBit j := by simpa [Nat.testBit_two_pow] using bit
    · exact .inl rfl
    · exact .inr ⟨j, hj, bit, rfl⟩
  by_cases present : G (m.member i)
  · refine ⟨E, _, ⟨present, fun g mem agree => (cases g mem).resolve_right ?_⟩, short⟩
    rintro ⟨j, hj, bit, rfl⟩
    simpa [alone] using (m.testBit_alike hi hj).2 ⟨bit, agree⟩
  · exact rest G ⟨nonempty, fun g mem => (cases g mem).resolve_left fun same =>
      present (same ▸ mem)⟩

/-- Each lesson teaches its member within `M` and those before it. With them all, `M` is `N`. -/
noncomputable def teaches (d N : Nat) (lessons : List (Nat × List X)) : Nat → Bool :=
  fold lessons (Nat.beq N) fun lesson rest M =>
    Nat.blt lesson.1 m.size && Nat.ble lesson.2.length d &&
      Nat.beq (m.alike M lesson.1 lesson.2) 0 && rest (Nat.lor (Nat.pow 2 lesson.1) M)

theorem Teachable.extend {m : Masks H} {N : Nat} (start : m.Teachable d M)
    (lessons : List (Nat × List X)) (ok : m.teaches d N lessons M) : m.Teachable d N := by
  induction lessons generalizing M with
  | nil => exact Nat.eq_of_beq_eq_true ok ▸ start
  | cons lesson lessons ih =>
    simp only [teaches, fold_cons, Bool.and_eq_true, Nat.blt_eq, Nat.ble_eq, Nat.beq_eq] at ok
    obtain ⟨⟨⟨hi, short⟩, alone⟩, later⟩ := ok
    exact ih (start.insert hi short alone) later

/-- The upper bound, once the whole class is known to be teachable. -/
theorem Teachable.rtd_atMost {m : Masks H} (teachable : m.Teachable d M) (whole : M = m.everyone) :
    RTDAtMost H d := by
  refine fun G sub => teachable G ⟨sub.1, fun g mem => ?_⟩
  obtain ⟨i, hi, rfl⟩ := (m.mem_iff g).1 (sub.2 g mem)
  exact ⟨i, hi, whole ▸ m.testBit_everyone.2 hi, rfl⟩

/-! ## The lower bound -/

/-- Each word on `S` that a member of `M` has, another has too. They differ at one of `points`. -/
noncomputable def crowded (points S : List X) : Nat → Bool :=
  fold S (fun M => any points fun x => !flat (m.column x) M) fun x rest M =>
    all (m.column x) fun e => choose (Nat.beq (Nat.land M e) 0) true (rest (Nat.land M e))

theorem crowded_sound {points S : List X} {i : Nat} (ok : m.crowded points S M) (hi : i < m.size)
    (bit : M.testBit i) (inside : ∀ j, M.testBit j → j < m.size) :
    ∃ j, M.testBit j ∧ m.member j ≠ m.member i ∧ ∀ x ∈ S, m.member j x = m.member i x := by
  induction S generalizing M with
  | nil =>
    rw [crowded, fold_nil, any_eq, List.any_eq_true] at ok
    obtain ⟨x, -, varied⟩ := ok
    refine Classical.byContradiction fun alone => ?_
    refine absurd (m.flat_of_member_eq (x := x) hi fun j bit => ?_) (by simpa using varied)
    have same : m.member j = m.member i :=
      Classical.byContradiction fun differ => alone ⟨j, bit, differ, nofun⟩
    exact ⟨inside j bit, congrFun same x⟩
  | cons x S ih =>
    rw [crowded, fold_cons, all_eq, List.all_eq_true] at ok
    let part := M &&& m.mask x (m.member i x)
    have bits (j) : part.testBit j ↔ M.testBit j ∧ j < m.size ∧ m.member j x = m.member i x := by
      simp [part, testBit_mask]
    have present := (bits i).2 ⟨bit, hi, rfl⟩
    have positive : part ≠ 0 := fun zero => by simp [zero] at present
    have passes : choose (Nat.beq part 0) true (m.crowded points S part) = true :=
      ok _ (m.mask_mem_column x hi)
    obtain ⟨j, bit, differ, agree⟩ :=
      ih (by simpa [positive] using passes) present fun j bit => ((bits j).1 bit).2.1
    obtain ⟨bit, -, here⟩ := (bits j).1 bit
    exact ⟨j, bit, differ, List.forall_mem_cons.2 ⟨here, agree⟩⟩

theorem nonemptySubclass_within (positive : 0 < M) (small : M < 2 ^ m.size) :
    NonemptySubclass (m.within M) H ∧ ∀ j, M.testBit j → j < m.size := by
  have inside (j) (bit : M.testBit j) : j < m.size :=
    (Nat.pow_lt_pow_iff_right Nat.one_lt_two).1
      (Nat.lt_of_le_of_lt (Nat.ge_two_pow_of_testBit bit) small)
  obtain ⟨i, bit⟩ := Nat.exists_testBit_of_ne_zero (Nat.ne_of_gt positive)
  exact ⟨⟨⟨_, i, inside i bit, bit, rfl⟩, fun _ => m.mem_of_within⟩, inside⟩

/-- The lower bound 0 only says that the class has a member. -/
theorem rtd_atLeast_zero (positive : 0 < m.size) : RTDAtLeast H 0 :=
  ⟨H, ⟨⟨_, m.member_mem positive⟩, fun _ => id⟩, fun _ _ _ => Nat.zero_le _⟩

/-- The lower bound, from a set in which no `d` points teach a member. -/
theorem rtd_atLeast {p : Nat} {H : Class (Fin p) Y} (m : Masks H)
    (each : everySubset (m.crowded (List.finRange p) · M) (List.finRange p) d [])
    (ok : 0 < M ∧ M < 2 ^ m.size ∧ d ≤ p) : RTDAtLeast H (d + 1) := by
  obtain ⟨subclass, inside⟩ := m.nonemptySubclass_within ok.1 ok.2.1
  refine ⟨_, subclass, ?_⟩
  rintro E _ ⟨⟨i, hi, bit, rfl⟩, only⟩
  refine Nat.lt_of_not_le fun short => ?_
  obtain ⟨S, sub, passes⟩ := exists_superset_test each short ok.2.2
  obtain ⟨j, bit, differ, agree⟩ := m.crowded_sound passes hi bit inside
  exact differ (only _ ⟨j, inside j bit, bit, rfl⟩ fun x mem => agree x (sub mem))

end Learning.Masks
