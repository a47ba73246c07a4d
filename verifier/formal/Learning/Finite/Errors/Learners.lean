import Learning.Finite.Errors.Upper

/-!
# Learners that look their outputs up

Each example has a code, and the *key* of a sample is the product of its codes. Any codes are sound.
With distinct primes, two samples have one key only if they differ in their order alone.
-/

namespace Learning.Masks

open Kernel Lean

variable {p : Nat} {H : Class (Fin p) Nat} (m : Masks H) (codes : List (List Nat))

/-- The key of a sample. `codes` has a list for each point, with an entry for each of its labels. -/
noncomputable def key (S : Sample (Fin p) Nat) : Nat :=
  fold S 1 fun e rest => Nat.mul (lookup (m.labels e.1) (scan codes e.1 []) e.2) rest

/-- The order of a sample does not change its key. -/
theorem key_eq_of_perm {S S' : Sample (Fin p) Nat} (perm : S.Perm S') :
    m.key codes S = m.key codes S' := by
  induction perm with
  | nil => rfl
  | cons e _ ih => exact congrArg (Nat.mul _) ih
  | swap => exact Nat.mul_left_comm ..
  | trans _ _ first second => exact first.trans second

variable (table : RArray Nat)

/-- The table's entry for a sample. -/
noncomputable def entry (S : Sample (Fin p) Nat) : Nat :=
  force (m.key codes S) table.get

/-- The order of a sample does not change its entry. -/
theorem entry_eq_of_perm {S S' : Sample (Fin p) Nat} (perm : S.Perm S') :
    m.entry codes table S = m.entry codes table S' := by
  rw [entry, entry, m.key_eq_of_perm codes perm]

/-- The guarantee of a table that has a label for each sample and test point. -/
noncomputable def anyRight (S : Sample (Fin p) Nat) (x : Fin p) (y : Nat) : Bool :=
  force (Nat.add (Nat.mul (m.key codes S) p) x) fun slot => Nat.beq (table.get slot) y

/-- The guarantee of a table that has a member for each sample. -/
noncomputable def properRight (S : Sample (Fin p) Nat) (x : Fin p) (y : Nat) : Bool :=
  has (m.mask x y) (m.entry codes table S)

/-- The same, where that member has to fit. -/
noncomputable def consistentRight (S : Sample (Fin p) Nat) (x : Fin p) (y : Nat) : Bool :=
  has (Nat.land (m.mask x y) (m.space S)) (m.entry codes table S)

/-- What a list of predictions gives for a sample. Keys are compared first, since that is quick. -/
noncomputable def predicted (entries : List (Sample (Fin p) Nat × List (Fin p × Nat)))
    (S : Sample (Fin p) Nat) : Option (Sample (Fin p) Nat × List (Fin p × Nat)) :=
  force (m.key codes S) fun key => fold entries none fun entry rest =>
    Bool.rec rest (choose (entry.1.Perm S) (some entry) rest) (Nat.beq (m.key codes entry.1) key)

/-- The guarantee of a list of predictions. -/
noncomputable def predictionsRight (entries : List (Sample (Fin p) Nat × List (Fin p × Nat)))
    (S : Sample (Fin p) Nat) (x : Fin p) (y : Nat) : Bool :=
  Nat.beq (((m.predicted codes entries S).bind (·.2.lookup x)).getD 0) y

variable {m codes table} {Good : Learner (Fin p) Nat → Prop}

/-- Some learner keeps the guarantee of a table of labels. -/
theorem exists_good (good : ∀ A, Guaranteed H (m.anyRight codes table) A → Good A) :
    ∃ A, Good A := by
  refine ⟨fun S x => table.get (m.key codes S * p + x), good _ fun S S' x y perm _ right => ?_⟩
  rw [anyRight, m.key_eq_of_perm codes perm] at right
  exact Nat.eq_of_beq_eq_true right

/-- Some proper learner keeps the guarantee of a table of members. -/
theorem exists_proper (good : ∀ A, Guaranteed H (m.properRight codes table) A → Good A)
    (nonempty : 0 < m.size) : ∃ A, Proper H A ∧ Good A := by
  refine ⟨fun S => m.member (m.entry codes table S % m.size),
    fun S => m.member_mem (Nat.mod_lt _ nonempty), good _ fun S S' x y perm _ right => ?_⟩
  rw [properRight, has_eq, m.testBit_mask, m.entry_eq_of_perm codes table perm] at right
  simpa only [Nat.mod_eq_of_lt right.1] using right.2

/-- Some consistent learner keeps the guarantee of a table of members that fit. -/
theorem exists_consistent (good : ∀ A, Guaranteed H (m.consistentRight codes table) A → Good A) :
    ∃ A, Consistent H A ∧ Good A := by
  refine ⟨fun S => if (m.space S).testBit (m.entry codes table S)
    then m.member (m.entry codes table S) else Classical.epsilon (VersionSpace H S),
    fun S realizable => ?_, good _ fun S S' x y perm _ right => ?_⟩
  · dsimp only
    split
    next fits => exact m.versionSpace_iff.2 ⟨_, fits, rfl⟩
    next => exact Classical.epsilon_spec realizable
  · rw [consistentRight, has_eq, Nat.land_eq, Nat.testBit_and, Bool.and_eq_true, m.testBit_mask,
      m.entry_eq_of_perm codes table perm, m.space_eq_of_perm perm] at right
    simpa only [right.2, if_true] using right.1.2

/-- The learner of a list of predictions keeps that list's guarantee. -/
theorem guaranteed_ofPredictions (entries : List (Sample (Fin p) Nat × List (Fin p × Nat))) :
    Guaranteed H (m.predictionsRight codes entries) (ofPredictions entries) := by
  intro S S' x y perm _ right
  suffices found : m.predicted codes entries S' = entries.find? fun entry => entry.1.Perm S by
    rwa [predictionsRight, found, Nat.beq_eq] at right
  clear right
  induction entries with
  | nil => rfl
  | cons entry entries ih =>
    show choose (Nat.beq (m.key codes entry.1) (m.key codes S'))
      (choose (entry.1.Perm S') (some entry) (m.predicted codes entries S'))
      (m.predicted codes entries S') = _
    by_cases same : entry.1.Perm S'
    · simp [m.key_eq_of_perm codes same, same, same.trans perm]
    · simp [same, ih, mt (List.Perm.trans · perm.symm) same]

end Learning.Masks
