import Learning.Dimensions
import Learning.Finite.Words

/-!
# Checkers for the DS dimension

The lower bound looks for each neighbour in a given pseudocube. The upper bound peels: a member
that has no neighbour in some direction is in no pseudocube, and is removed.
-/

namespace Learning.Masks

open Kernel

variable {X Y : Type} [DecidableEq X] {H : Class X Y} (m : Masks H) {i j M d : Nat} {x : X}

/-- The points of `S` other than `x`. -/
def others (S : List X) (x : X) : List X :=
  S.filter (· ≠ x)

/-- Each of these members has a neighbour in the set `C`, in each direction of `E`. -/
noncomputable def haveNeighbours (E : List X) (C : Nat) (members : List Nat) : Bool :=
  all members fun i => Nat.blt i m.size &&
    all E fun x => !flat (m.column x) (m.alike C i (others E x))

/-- The test may be made in two parts. -/
theorem haveNeighbours_append {E : List X} {C : Nat} {some more : List Nat}
    (first : m.haveNeighbours E C some = true) (second : m.haveNeighbours E C more = true) :
    m.haveNeighbours E C (some ++ more) = true := by
  rw [haveNeighbours, all_eq] at *
  rw [List.all_append, first, second, Bool.and_self]

/-- The lower bound, from the points and the members of a pseudocube, whose set is `C`. -/
theorem ds_atLeast {E : List X} {C : Nat} {members : List Nat}
    (neighbours : m.haveNeighbours E C members = true)
    (ok : E.Nodup ∧ E.length = d ∧ members ≠ [] ∧ C = setOf members) :
    DimensionAtLeast (DSShatters H) d := by
  obtain ⟨nodup, length, nonempty, rfl⟩ := ok
  simp only [haveNeighbours, all_eq, List.all_eq_true, Bool.and_eq_true, Nat.blt_eq] at neighbours
  refine ⟨E, nodup, length, members.map m.member, ?_, by simpa, ?_⟩
  · exact List.forall_mem_map.2 fun i mem => m.member_mem (neighbours i mem).1
  refine List.forall_mem_map.2 fun i mem x hx => Classical.byContradiction fun alone => ?_
  obtain ⟨hi, varied⟩ := neighbours i mem
  refine absurd (m.flat_of_member_eq (x := x) hi fun j bit => ?_) (by simpa using varied x hx)
  have listed := testBit_setOf.1 (m.testBit_of_alike bit)
  have hj := (neighbours j listed).1
  have agrees := ((m.testBit_alike hi hj).1 bit).2
  refine ⟨hj, Classical.byContradiction fun differs => alone ?_⟩
  exact ⟨_, List.mem_map_of_mem listed, differs, fun y hy other =>
    agrees y (by simp [others, hy, other])⟩

/-- The members of `M` that agree with another on `S`, and differ from it at the point of the
`column`. The set is split by the label at each point in turn, until it is flat. -/
noncomputable def withNeighbour (column : List Nat) (S : List X) : Nat → Nat :=
  fold S (fun M => choose (flat column M) 0 M) fun y rest M =>
    choose (flat column M) 0
      (fold (m.column y) 0 fun e found => Nat.lor (rest (Nat.land M e)) found)

omit [DecidableEq X] in
theorem testBit_withNeighbour {S : List X} (hi : i < m.size) (hj : j < m.size)
    (differ : m.member j x ≠ m.member i x) (agree : ∀ y ∈ S, m.member j y = m.member i y)
    (bit_i : M.testBit i) (bit_j : M.testBit j) :
    (m.withNeighbour (m.column x) S M).testBit i := by
  have varied {M : Nat} (bit_i : M.testBit i) (bit_j : M.testBit j) : ¬ flat (m.column x) M :=
    fun ok => differ (m.member_eq_of_flat ok bit_i bit_j)
  induction S generalizing M with
  | nil => simp [withNeighbour, varied bit_i bit_j, bit_i]
  | cons y S ih =>
    obtain ⟨here, later⟩ := List.forall_mem_cons.1 agree
    have kept := @ih (M &&& m.mask y (m.member i y)) later
      (by simp [testBit_mask, bit_i, hi]) (by simp [testBit_mask, bit_j, hj, here])
    rw [withNeighbour, fold_cons, choose_eq, if_neg (varied bit_i bit_j)]
    have mem := m.mask_mem_column y hi
    generalize m.column y = column at mem
    induction mem with
    | head => exact (Nat.testBit_or ..).trans (Bool.or_eq_true_iff.2 (.inl kept))
    | tail _ _ later => exact (Nat.testBit_or ..).trans (Bool.or_eq_true_iff.2 (.inr later))

/-- What is left of `M` after peeling once in each direction of `S`. -/
noncomputable def peeled (S : List X) (M : Nat) : Nat :=
  fold S M fun x left => force left (m.withNeighbour (m.column x) (others S x))

/-- So many rounds of peeling leave nothing of `M`. -/
noncomputable def peelsAway (S : List X) (rounds : Nat) : Nat → Bool :=
  Nat.rec (fun _ => false)
    (fun _ rest M => force (m.peeled S M) fun left =>
      choose (Nat.beq left 0) true (choose (Nat.beq left M) false (rest left))) rounds

/-- Peeling on `S` leaves nothing of the class. -/
noncomputable def noPseudocube (S : List X) : Bool :=
  m.peelsAway S m.size m.everyone

theorem noPseudocube_sound (S E : List X) (_ : S.Nodup) (sub : S ⊆ E) (ok : m.noPseudocube S) :
    ¬ DSShatters H E := by
  rintro ⟨C, members, nonempty, neighbours⟩
  -- The invariant: no member of the pseudocube is ever removed.
  let Holds (M : Nat) := ∀ i, i < m.size → m.member i ∈ C → M.testBit i
  have direction (x) (hx : x ∈ S) (M) (holds : Holds M) :
      Holds (m.withNeighbour (m.column x) (others S x) M) := by
    intro i hi mem
    obtain ⟨g, hg, differ, agree⟩ := neighbours _ mem x (sub hx)
    obtain ⟨j, hj, rfl⟩ := (m.mem_iff g).1 (members g hg)
    refine m.testBit_withNeighbour hi hj differ (fun y hy => ?_) (holds i hi mem) (holds j hj hg)
    have ⟨hy, other⟩ : y ∈ S ∧ y ≠ x := by simpa [others] using hy
    exact agree y (sub hy) other
  have round (M) (holds : Holds M) : Holds (m.peeled S M) :=
    fold_induction holds fun x hx left => direction x hx left
  have positive (M) (holds : Holds M) : M ≠ 0 := by
    obtain ⟨h, mem⟩ := List.exists_mem_of_ne_nil C nonempty
    obtain ⟨i, hi, rfl⟩ := (m.mem_iff h).1 (members h mem)
    rintro rfl
    simpa using holds i hi mem
  suffices stays : ∀ rounds M, Holds M → ¬ m.peelsAway S rounds M from
    stays _ _ (fun i hi _ => m.testBit_everyone.2 hi) ok
  intro rounds
  induction rounds with
  | zero => nofun
  | succ rounds ih =>
    intro M holds
    show choose (Nat.beq (m.peeled S M) 0) true (choose _ false (m.peelsAway S rounds _)) ≠ true
    simp [positive _ (round M holds), ih _ (round M holds)]

end Learning.Masks
