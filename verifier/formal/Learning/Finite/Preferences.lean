import Learning.Finite.Cycles
import Learning.Finite.Samples

/-!
# Whether one regularizer explains a learner's outputs

Version spaces are menus, and weighted objectives give difference constraints.
-/

namespace Learning.Masks

open Kernel Lean Grind

variable {X Y : Type} {H : Class X Y} (m : Masks H)

/-! ## Hard regularizers -/

/-- No member fits the sample, or the output fits it and has the least rank of those that do. -/
noncomputable def isFirst (rank : Nat → Nat) (c : Sample X Y × Nat) : Bool :=
  force (m.space c.1) fun set => Nat.beq set 0 || has set c.2 &&
    all (List.range m.size) fun i => !has set i || Nat.ble (rank c.2) (rank i)

/-- The samples are realizable, and their outputs pass over each other in a cycle. -/
noncomputable def refutesHard (cycle : List (Sample X Y × Nat)) : Bool :=
  all cycle (fun c => Nat.blt 0 (m.space c.1) && Nat.blt c.2 m.size) &&
    isCycle (passesOver (fun c => has (m.space c.1)) (·.2)) cycle

/-! ## Weighted regularizers -/

/-- What a choice asks of the values of its output and of the member `i`. -/
noncomputable def constraint (c : WeightedChoice X Y) (i : Nat) : Constraint where
  left := c.output
  right := i
  strict := true
  numerator := ((m.misses i c.sample : Int) - m.misses c.output c.sample) * c.denominator
  denominator := divisor c.sample * c.numerator

/-- The output is a member, and the weight is positive. -/
noncomputable def isChoice (c : WeightedChoice X Y) : Bool :=
  Nat.blt c.output m.size && Nat.blt 0 c.numerator && Nat.blt 0 c.denominator

/-- The output is the only minimiser, if the member `i` has the value `values[i] / scale`. -/
noncomputable def isOnly (values : RArray Nat) (scale : Nat) (c : WeightedChoice X Y) : Bool :=
  force (c.denominator * scale) fun a => force (divisor c.sample * c.numerator) fun b =>
    let cost (i : Nat) := Nat.add (Nat.mul (m.misses i c.sample) a) (Nat.mul b (values.get i))
    m.isChoice c &&
      all (List.range m.size) fun i => Nat.beq i c.output || Nat.blt (cost c.output) (cost i)

/-- Each choice is set against the output of the next, and those constraints are absurd. -/
noncomputable def refutesWeighted (scale : Nat) (cycle : List (WeightedChoice X Y)) : Bool :=
  let steps := cycle.zip (cycle.rotateLeft.map (·.output))
  all steps (fun (c, i) => m.isChoice c && Nat.blt i m.size && !Nat.beq i c.output) &&
    Constraint.absurd scale (steps.map fun (c, i) => m.constraint c i)

variable {m} {number : (X → Y) → Nat}

/-- Members with different numbers differ. -/
theorem Numbers.injective (numbers : m.Numbers number) {i j : Nat} (hi : i < m.size)
    (hj : j < m.size) (same : m.member i = m.member j) : i = j := by
  rw [← numbers i hi, same, numbers j hj]

/-- **A rank that passes the check explains a learner's outputs.** -/
theorem Numbers.exists_explainsHard (numbers : m.Numbers number) {ranks : RArray Nat}
    {choices : List (Sample X Y × Nat)} (ok : ∀ c ∈ choices, m.isFirst (untied m.size ranks) c) :
    ∃ ψ : (X → Y) → Nat, ExplainsHard H m.member choices ψ := by
  refine ⟨fun h => untied m.size ranks (number h), fun g h hg hh same => ?_, fun c mem real => ?_⟩
  · obtain ⟨i, hi, rfl⟩ := (m.mem_iff g).1 hg
    obtain ⟨j, hj, rfl⟩ := (m.mem_iff h).1 hh
    simp only [numbers i hi, numbers j hj] at same
    rw [untied_injective _ _ i hi j hj same]
  have own := ok c mem
  simp only [isFirst, force_eq, Bool.or_eq_true, Nat.beq_eq, m.realizable_iff.1 real, false_or,
    Bool.and_eq_true, has_eq] at own
  refine ⟨m.versionSpace_iff.2 ⟨_, own.1, rfl⟩, fun g fits => ?_⟩
  obtain ⟨i, inside, rfl⟩ := m.versionSpace_iff.1 fits
  have lt := (m.testBit_space.1 inside).1
  simpa [numbers i lt, numbers _ (m.testBit_space.1 own.1).1, inside] using
    of_all own.2 i (List.mem_range.2 lt)

/-- **No hard regularizer explains outputs that have a cycle.** -/
theorem Numbers.not_explainsHard (numbers : m.Numbers number) {choices : List (Sample X Y × Nat)}
    (places : List Nat) (ok : m.refutesHard (picked choices places)) (R : Type) [LE R]
    [Std.IsLinearOrder R] (ψ : (X → Y) → R) : ¬ ExplainsHard H m.member choices ψ := by
  rw [refutesHard, Bool.and_eq_true] at ok
  refine fun ⟨injective, least⟩ =>
    not_isCycle_passesOver (ψ := fun i => ψ (m.member i)) ?_ (fun c mem => ?_) ok.2
  · simp only [has_eq, m.testBit_space]
    exact fun _ _ i j hi hj same => numbers.injective hi.1 hj.1
      (injective _ _ (m.member_mem hi.1) (m.member_mem hj.1) same)
  have own := of_all ok.1 c mem
  rw [Bool.and_eq_true, Nat.blt_eq, Nat.blt_eq] at own
  obtain ⟨fits, first⟩ :=
    least c (mem_of_mem_picked mem) (m.realizable_iff.2 (Nat.ne_of_gt own.1))
  simp only [has_eq]
  exact ⟨m.testBit_space.2 ⟨own.2, fits.2⟩,
    fun i inside => first _ (m.versionSpace_iff.2 ⟨i, inside, rfl⟩)⟩

variable [DecidableEq Y]

section
attribute [local instance] Semiring.natCast Ring.intCast

/-- The output beats the member `i` exactly if their constraint holds. -/
theorem objective_lt_iff {R : Type} [OrderedField R] (ψ : (X → Y) → R) {c : WeightedChoice X Y}
    (ok : m.isChoice c) {i : Nat} (lt : i < m.size) :
    objective ψ (fun _ => (c.numerator : R) / (c.denominator : R)) c.sample (m.member c.output) <
        objective ψ (fun _ => (c.numerator : R) / (c.denominator : R)) c.sample (m.member i) ↔
      (m.constraint c i).Holds fun i => ψ (m.member i) := by
  simp only [isChoice, Bool.and_eq_true, Nat.blt_eq] at ok
  obtain ⟨⟨output, top⟩, bottom⟩ := ok
  have positive := Nat.mul_pos (divisor_pos c.sample) top
  simp only [Constraint.Holds, constraint, if_true]
  rw [← Field.IsOrdered.mul_lt_mul_iff_of_pos_right
      (OrderedRing.mul_pos (natCast_pos (divisor_pos c.sample)) (natCast_pos bottom)),
    objective_mul ψ bottom rfl, objective_mul ψ bottom rfl,
    ← Field.IsOrdered.mul_lt_mul_iff_of_pos_right (a := ψ _ - ψ _) (natCast_pos positive),
    div_mul_natCast _ positive, m.misses_eq lt, m.misses_eq output]
  simp only [Ring.intCast_mul, Ring.intCast_sub, Ring.intCast_natCast, Semiring.natCast_mul]
  clear positive output top bottom lt
  generalize (mistakes (m.member i) c.sample : R) = a,
    (mistakes (m.member c.output) c.sample : R) = b,
    (divisor c.sample : R) = d, (c.numerator : R) = top, (c.denominator : R) = bottom
  grind only

end

/-- **No weighted regularizer explains outputs that have an absurd cycle.** -/
theorem Numbers.not_explainsWeighted (numbers : m.Numbers number) {scale : Nat}
    {choices : List (WeightedChoice X Y)} (places : List Nat)
    (ok : m.refutesWeighted scale (picked choices places)) (R : Type) [OrderedField R]
    (ψ : (X → Y) → R) : ¬ ExplainsWeighted H m.member choices ψ := by
  rw [refutesWeighted, Bool.and_eq_true] at ok
  refine fun ⟨_, beats⟩ => Constraint.not_holds_of_absurd (x := fun i => ψ (m.member i)) ok.2 ?_
  rw [List.forall_mem_map]
  intro (c, i) mem
  have own := of_all ok.1 _ mem
  simp only [Bool.and_eq_true, Nat.blt_eq] at own
  obtain ⟨⟨choice, lt⟩, other⟩ := own
  have output : c.output < m.size := by simp_all [isChoice]
  exact (objective_lt_iff ψ choice lt).1 <| beats c (mem_of_mem_picked (List.of_mem_zip mem).1) _
    (m.member_mem lt) fun same => by simp [numbers.injective lt output same] at other

/-- **Values that pass the check explain a learner's outputs.** -/
theorem Numbers.exists_explainsWeighted (numbers : m.Numbers number) {values : RArray Nat}
    {scale : Nat} {choices : List (WeightedChoice X Y)} (positive : 0 < scale)
    (ok : ∀ c ∈ choices, m.isOnly values scale c) :
    ∃ ψ : (X → Y) → Rat, ExplainsWeighted H m.member choices ψ := by
  refine ⟨fun h => Constraint.solution values scale (number h),
    fun _ _ => Constraint.solution_nonneg .., fun c mem g member other => ?_⟩
  obtain ⟨i, lt, rfl⟩ := (m.mem_iff g).1 member
  have own := ok c mem
  simp only [isOnly, isChoice, force_eq, Bool.and_eq_true, Nat.blt_eq] at own
  obtain ⟨⟨⟨output, -⟩, bottom⟩, beats⟩ := own
  have less := of_all beats i (List.mem_range.2 lt)
  simp only [Bool.or_eq_true, Nat.beq_eq, mt (congrArg m.member) other, false_or, Nat.blt_eq,
    m.misses_eq lt, m.misses_eq output] at less
  replace less := Rat.natCast_lt_natCast.2 less
  simp only [Nat.add_eq, Nat.mul_eq, Rat.natCast_add, Rat.natCast_mul] at less
  refine Rat.lt_of_mul_lt_mul_right (c := (divisor c.sample : Rat) * (c.denominator : Rat)) ?_
    (Rat.mul_nonneg Rat.natCast_nonneg Rat.natCast_nonneg)
  have product := objective_mul (fun h => Constraint.solution values scale (number h))
    (weight := fun _ => (c.numerator : Rat) / (c.denominator : Rat)) (S := c.sample) bottom rfl
  rw [product, product]
  refine Rat.lt_of_mul_lt_mul_right ?_ (Rat.natCast_nonneg (a := scale))
  simpa only [numbers i lt, numbers _ output, Constraint.solution, Rat.add_mul, Rat.mul_assoc,
    div_mul_natCast _ positive] using less

end Learning.Masks
