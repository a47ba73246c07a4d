import Learning.Finite.Packed

/-!
# Refutations by unit propagation

A literal is a number, and `l ^^^ 1` contradicts `l`. The first clauses of a refutation are given.
Each later one follows from earlier ones by unit propagation, as in an LRAT proof.
-/

namespace Learning.Propagation

open Kernel Lean

variable (clauses : RArray Nat)

/-- The literals of the clause with the number `j`. -/
noncomputable def clause (j : Nat) : List Nat :=
  unpack 1048576 (clauses.get j)

/-- The same, as a set. -/
noncomputable def literals (j : Nat) : Nat :=
  fold (clause clauses j) 0 fun l rest => Nat.lor (only l) rest

/-- `literals` has the literals of the clause. -/
theorem testBit_literals {j l : Nat} : (literals clauses j).testBit l ↔ l ∈ clause clauses j := by
  unfold literals
  induction clause clauses j with
  | nil => simp
  | cons a c ih =>
    rw [fold_cons, Nat.lor_eq, Nat.testBit_or, Bool.or_eq_true, ih, testBit_only, List.mem_cons,
      eq_comm]

/-- Some clause before the `i`-th, namely the `j`-th, has all its literals in the set. -/
noncomputable def falsified (i j set : Nat) : Bool :=
  Bool.rec (subset (literals clauses j) set) false (Nat.ble i j)

/-- Suppose that the literals of `set` are false. Each step then names a clause before the `i`-th,
and the one literal that it has left. After the steps, the clause `conflict` has none left. -/
noncomputable def propagates (i conflict : Nat) (steps : List Nat) (set : Nat) : Bool :=
  fold steps (falsified clauses i conflict)
    (fun step rest set =>
      force (Nat.div step 1048576) fun j => force (Nat.mod step 1048576) fun l =>
        Bool.rec false (rest (Nat.lor set (only (Nat.xor l 1))))
          (falsified clauses i j (Nat.lor set (only l))))
    set

/-- The clause `i` is one of the first `given`, and `valid` with this hint. Or the hint has the
conflict and the steps by which it follows. -/
noncomputable def follows (valid : List Nat → Nat → Bool) (given i hint : Nat) : Bool :=
  choose (Nat.blt i given) (valid (clause clauses i) hint)
    (force (Nat.mod hint 1048576) fun conflict =>
      propagates clauses i conflict (unpack 1099511627776 (Nat.div hint 1048576))
        (literals clauses i))

variable {clauses} {truth : Nat → Prop}

/-- If propagation ends in a conflict, then some literal of the set is true. -/
theorem exists_of_propagates (consistent : ∀ l, truth l → ¬ truth (l ^^^ 1)) {i conflict set : Nat}
    {steps : List Nat} (earlier : ∀ j < i, ∃ l ∈ clause clauses j, truth l)
    (ok : propagates clauses i conflict steps set) : ∃ l, set.testBit l ∧ truth l := by
  have inside {j set} (ok : falsified clauses i j set) : ∃ l, set.testBit l ∧ truth l := by
    change choose (Nat.ble i j) false _ = true at ok
    obtain ⟨lt, sub⟩ : j < i ∧ subset (literals clauses j) set := by simpa using ok
    obtain ⟨l, mem, holds⟩ := earlier j lt
    exact ⟨l, subset_iff.1 sub l ((testBit_literals _).2 mem), holds⟩
  induction steps generalizing set with
  | nil => exact inside ok
  | cons step steps ih =>
    change choose (falsified clauses i _ (set ||| only (step % 1048576)))
      (propagates clauses i conflict steps (set ||| only (step % 1048576 ^^^ 1))) false = true at ok
    rw [choose_eq, Bool.if_false_right, Bool.and_eq_true, decide_eq_true_eq] at ok
    obtain ⟨l, mem, holds⟩ := inside ok.1
    obtain ⟨l', mem', holds'⟩ := ih ok.2
    rw [Nat.testBit_or, Bool.or_eq_true, testBit_only] at mem mem'
    obtain mem | rfl := mem
    · exact ⟨l, mem, holds⟩
    obtain mem' | rfl := mem'
    · exact ⟨l', mem', holds'⟩
    exact absurd holds' (consistent _ holds)

/-- If the valid clauses are true, then so is each clause that follows from them. -/
theorem exists_of_follows (consistent : ∀ l, truth l → ¬ truth (l ^^^ 1))
    {valid : List Nat → Nat → Bool} (sound : ∀ c hint, valid c hint → ∃ l ∈ c, truth l)
    {given n : Nat} (ok : Hinted (follows clauses valid given) n) (i : Nat) (lt : i < n) :
    ∃ l ∈ clause clauses i, truth l := by
  induction i using Nat.strongRecOn with
  | ind i ih =>
    obtain ⟨hint, ok⟩ := ok i lt
    rw [follows, choose_eq] at ok
    split at ok
    · exact sound _ _ ok
    · simpa only [testBit_literals] using
        exists_of_propagates consistent (fun j earlier => ih j earlier (by omega)) ok

end Learning.Propagation
