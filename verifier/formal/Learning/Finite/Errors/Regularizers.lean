import Learning.Finite.Errors.Upper
import Learning.Finite.Objectives
import Learning.Order

/-!
# The error of a given regularizer

A regularizer allows some predictors after each sample, and induces each learner that outputs those.
Its error is that of the worst such learner. Both bounds on it come from the sets of minimisers.
-/

namespace Learning

open Kernel

variable {X Y : Type} {H : Class X Y}

/-- At `x` and after `S`, the `Induced` learners predict as the members of the set `outputs S x` do.
They choose independently at each sample, among the predictors that are allowed there. -/
structure Induces (m : Masks H) (Induced : Learner X Y → Prop) (outputs : Sample X Y → X → Nat) :
    Prop where
  perm : ∀ S S' x, S.Perm S' → outputs S x = outputs S' x
  allowed : ∃ Allowed : Sample X Y → (X → Y) → Prop,
    (∀ A, Induced A ↔ ∀ S, Allowed S (A S)) ∧ (∀ S, ∃ f, Allowed S f) ∧ ∀ S, Realizable H S → ∀ x y,
      (∃ f, Allowed S f ∧ f x = y) ↔ ∃ i, (outputs S x).testBit i ∧ m.member i x = y
  lt : ∀ S x i, (outputs S x).testBit i → i < m.size

namespace Masks

variable (m : Masks H)

/-- The guarantee that all of some outputs give. -/
noncomputable def allRight (outputs : Sample X Y → X → Nat) (S : Sample X Y) (x : X) (y : Y) :
    Bool :=
  subset (outputs S x) (m.mask x y)

/-- The queries of a task at which some of the outputs err. -/
noncomputable def worst (outputs : Sample X Y → X → Nat) (i : Nat) (xs : List X) : Nat :=
  count xs.zipIdx fun (x, j) =>
    !m.allRight outputs (label (m.member i) (xs.eraseIdx j)) x (m.member i x)

end Masks

namespace Induces

variable {m : Masks H} {Induced Good : Learner X Y → Prop} {outputs wider : Sample X Y → X → Nat}

/-- **The upper bound.** It may be checked on `wider` sets, which are quicker to find. -/
theorem all_good (induces : Induces m Induced outputs)
    (sub : ∀ S x i, (outputs S x).testBit i → (wider S x).testBit i)
    (good : ∀ A, Guaranteed H (m.allRight wider) A → Good A) :
    (∃ A, Induced A) ∧ ∀ A, Induced A → Good A := by
  obtain ⟨Allowed, induced, nonempty, labels⟩ := induces.allowed
  refine ⟨(Classical.axiomOfChoice nonempty).imp fun A => (induced A).2, fun A hA => good A ?_⟩
  intro S S' x y perm realizable right
  obtain ⟨i, mem, same⟩ := (labels S realizable x _).1 ⟨A S, (induced A).1 hA S, rfl⟩
  rw [← induces.perm S' S x perm] at mem
  exact same ▸ ((m.testBit_mask ..).1 (subset_iff.1 right i (sub S' x i mem))).2

/-- **The lower bound.** One learner breaks all ties against a given task. -/
theorem exists_not_good [DecidableEq Y] (induces : Induces m Induced outputs) {i k : Nat}
    {xs : List X} (keeps : ∀ A, Good A → leaveOneOut A (m.member i) xs ≤ k)
    (ok : i < m.size ∧ k < m.worst outputs i xs) : ∃ A, Induced A ∧ ¬ Good A := by
  obtain ⟨Allowed, induced, nonempty, labels⟩ := induces.allowed
  -- A predictor errs at the test point exactly if it errs more on the task than on the sample.
  let Errs (S : Sample X Y) (f : X → Y) := mistakes f S < mistakes f (label (m.member i) xs)
  have pick (S : Sample X Y) : ∃ f, Allowed S f ∧ ∀ g, Allowed S g → Errs S g → Errs S f := by
    by_cases some : ∃ f, Allowed S f ∧ Errs S f
    · exact some.imp fun f both => ⟨both.1, fun _ _ _ => both.2⟩
    · exact (nonempty S).imp fun f allowed => ⟨allowed, fun g hg errs => absurd ⟨g, hg, errs⟩ some⟩
  obtain ⟨A, contrary⟩ := Classical.axiomOfChoice pick
  refine ⟨A, (induced A).2 fun S => (contrary S).1, fun good => Nat.not_le.2 ok.2 ?_⟩
  rw [Masks.worst, count_eq]
  refine Nat.le_trans (List.countP_mono_left fun (x, j) mem unsure => ?_) (keeps A good)
  have errs_iff (f : X → Y) : Errs (label (m.member i) (xs.eraseIdx j)) f ↔ f x ≠ m.member i x := by
    simp only [Errs, mistakes, ← (perm_label_eraseIdx (m.member i) mem).countP_eq, List.countP_cons]
    by_cases right : f x = m.member i x <;> simp [right]
  simp only [Masks.allRight, Bool.not_eq_true', ← Bool.not_eq_true, subset_iff, m.testBit_mask,
    Classical.not_forall] at unsure
  obtain ⟨o, output, wrong⟩ := unsure
  obtain ⟨f, allowed, same⟩ :=
    (labels _ ⟨_, m.member_mem ok.1, fits_own_label _ _⟩ x _).2 ⟨o, output, rfl⟩
  exact decide_eq_true <| (errs_iff _).1 <| (contrary _).2 f allowed <|
    (errs_iff f).2 fun right => wrong ⟨induces.lt _ _ o output, same ▸ right⟩

end Induces

namespace Masks

variable (m : Masks H) {ψ : (X → Y) → Rat} {cost : Nat → Nat}

/-- `cost` puts the members in the same order as `ψ` does, with the same ties. -/
def Mirrors (ψ : (X → Y) → Rat) (cost : Nat → Nat) : Prop :=
  ∀ i < m.size, ∀ j < m.size, ψ (m.member i) ≤ ψ (m.member j) ↔ cost i ≤ cost j

/-- The member `i` has the value `least + value i / scale`. -/
def HasValues (ψ : (X → Y) → Rat) (scale : Nat) (value : Nat → Nat) : Prop :=
  0 < scale ∧ ∃ least : Rat, ∀ i < m.size, ψ (m.member i) = least + (value i : Rat) / (scale : Rat)

/-- `ofValues` gives each member its value. -/
theorem Numbers.hasValues {p : Nat} {rows : List (List Nat)} {H : Class (Fin p) Nat} {m : Masks H}
    (numbers : m.Numbers (rowNumber p rows)) (least : Rat) {scale : Nat} (positive : 0 < scale)
    (values : List Nat) :
    m.HasValues (ofValues p rows least scale values) scale (scan values · 0) :=
  ⟨positive, least, fun i lt => by simp only [ofValues, numbers i lt, scan_eq]⟩

/-- With `least = 0`, no value is negative. -/
theorem ofValues_nonneg {p scale : Nat} {rows : List (List Nat)} {values : List Nat}
    (h : Fin p → Nat) : 0 ≤ ofValues p rows 0 scale values h :=
  Rat.add_nonneg Rat.le_refl (natCast_div_nonneg ..)

variable {m} {scale : Nat}

/-- Values are in the order of their numerators. -/
theorem HasValues.mirrors (values : m.HasValues ψ scale cost) : m.Mirrors ψ cost := by
  intro i hi j hj
  obtain ⟨positive, least, value⟩ := values
  rw [value i hi, value j hj, Rat.add_le_add_left, Rat.div_def, Rat.div_def,
    Lean.Grind.Field.IsOrdered.mul_le_mul_iff_of_pos_right
      (Rat.inv_pos.2 (Rat.natCast_pos.2 positive)), Rat.natCast_le_natCast]

/-- The minimisers of `ψ` in a subclass are the cheapest members of its set. -/
theorem Mirrors.minimises_iff (mirrors : m.Mirrors ψ cost) {P : Class X Y} {set : Nat}
    (small : ∀ i, set.testBit i → i < m.size)
    (members : ∀ h, P h ↔ ∃ i, set.testBit i ∧ h = m.member i) {h : X → Y} :
    Minimises ψ P h ↔ ∃ i, (m.cheapest cost set).testBit i ∧ h = m.member i := by
  simp only [m.testBit_cheapest small]
  constructor
  · rintro ⟨mem, least⟩
    obtain ⟨i, hi, rfl⟩ := (members h).1 mem
    exact ⟨i, ⟨hi, fun j hj => (mirrors i (small i hi) j (small j hj)).1
      (least _ ((members _).2 ⟨j, hj, rfl⟩))⟩, rfl⟩
  · rintro ⟨i, ⟨hi, least⟩, rfl⟩
    refine ⟨(members _).2 ⟨i, hi, rfl⟩, fun g mem => ?_⟩
    obtain ⟨j, hj, rfl⟩ := (members g).1 mem
    exact (mirrors i (small i hi) j (small j hj)).2 (least j hj)

/-- `cheapest` has only members. -/
theorem lt_of_cheapest {set i : Nat} (mem : (m.cheapest cost set).testBit i) : i < m.size := by
  simp only [cheapest, force_eq, Nat.land_eq, Nat.testBit_and, Bool.and_eq_true] at mem
  exact (m.testBit_atMost.1 mem.2).1

/-- A non-empty subclass of a finite class has a minimiser. -/
theorem exists_minimises_of_subset (m : Masks H) (ψ : (X → Y) → Rat) {P : Class X Y}
    (sub : ∀ h, P h → H h) (nonempty : ∃ h, P h) : ∃ h, Minimises ψ P h := by
  refine exists_minimises ψ ((List.range m.size).map m.member) (fun h mem => ?_) nonempty
  obtain ⟨i, lt, rfl⟩ := (m.mem_iff h).1 (sub h mem)
  exact List.mem_map_of_mem (List.mem_range.2 lt)

/-! ## Hard and local regularizers -/

/-- The minimisers of `ψ` in a version space are its cheapest members. -/
theorem Mirrors.minimises_space_iff (mirrors : m.Mirrors ψ cost) {S : Sample X Y} {h : X → Y} :
    Minimises ψ (VersionSpace H S) h ↔
      ∃ i, (m.cheapest cost (m.space S)).testBit i ∧ h = m.member i :=
  mirrors.minimises_iff (fun _ mem => (m.testBit_space.1 mem).1) fun _ => m.versionSpace_iff

/-- A hard regularizer outputs the cheapest members of the version space. -/
theorem Mirrors.induces_hard [Nonempty Y] (mirrors : m.Mirrors ψ cost) :
    Induces m (Hard H ψ) fun S _ => m.cheapest cost (m.space S) where
  perm _ _ _ perm := by rw [m.space_eq_of_perm perm]
  lt _ _ _ := lt_of_cheapest
  allowed := by
    refine ⟨fun S f => Realizable H S → Minimises ψ (VersionSpace H S) f, fun _ => .rfl,
      fun S => ?_, fun S realizable x y => ?_⟩
    · exact ⟨Classical.epsilon (Minimises ψ (VersionSpace H S)), fun realizable =>
        Classical.epsilon_spec (m.exists_minimises_of_subset ψ (fun _ => And.left) realizable)⟩
    simp only [realizable, true_imp_iff, mirrors.minimises_space_iff]
    exact ⟨fun ⟨_, ⟨i, mem, same⟩, gives⟩ => ⟨i, mem, same ▸ gives⟩,
      fun ⟨i, mem, gives⟩ => ⟨_, ⟨i, mem, rfl⟩, gives⟩⟩

/-- A local regularizer predicts with the members of the version space that are cheapest at `x`. -/
theorem induces_local [Nonempty Y] {ψ : (X → Y) → X → Rat} {cost : X → Nat → Nat}
    (mirrors : ∀ x, m.Mirrors (ψ · x) (cost x)) :
    Induces m (Local H ψ) fun S x => m.cheapest (cost x) (m.space S) where
  perm _ _ _ perm := by rw [m.space_eq_of_perm perm]
  lt _ _ _ := lt_of_cheapest
  allowed := by
    classical
    let usual (S : Sample X Y) (x : X) := Classical.epsilon (Minimises (ψ · x) (VersionSpace H S)) x
    have chosen {S} (realizable : Realizable H S) : LocalChoice H ψ S (usual S) := fun x =>
      ⟨_, Classical.epsilon_spec (m.exists_minimises_of_subset _ (fun _ => And.left) realizable),
        rfl⟩
    refine ⟨fun S f => Realizable H S → LocalChoice H ψ S f, fun _ => .rfl,
      fun S => ⟨_, chosen⟩, fun S realizable x y => ⟨?_, ?_⟩⟩
    · rintro ⟨f, allowed, rfl⟩
      obtain ⟨h, least, same⟩ := allowed realizable x
      obtain ⟨i, mem, rfl⟩ := (mirrors x).minimises_space_iff.1 least
      exact ⟨i, mem, same.symm⟩
    · rintro ⟨i, mem, rfl⟩
      refine ⟨fun z => if z = x then m.member i z else usual S z, fun _ z => ?_, if_pos rfl⟩
      by_cases same : z = x
      · exact ⟨_, (mirrors z).minimises_space_iff.2 ⟨i, same ▸ mem, rfl⟩, if_pos same⟩
      · simpa only [if_neg same] using chosen realizable z

/-- The regularizer that gives each member its place in `order`. -/
def ofOrder (number : (X → Y) → Nat) (order : List Nat) (h : X → Y) : Rat :=
  order.idxOf (number h)

/-- `ofOrder` follows its order. -/
theorem Numbers.mirrors_ofOrder {number : (X → Y) → Nat} (numbers : m.Numbers number)
    (order : List Nat) : m.Mirrors (ofOrder number order) order.idxOf := by
  intro i hi j hj
  rw [ofOrder, ofOrder, numbers i hi, numbers j hj, Rat.natCast_le_natCast]

/-- The first member of a set in `order`, or the whole set if the order has none of it. -/
noncomputable def firstIn (order : List Nat) (set : Nat) : Nat :=
  force set fun set => fold order set fun i rest => Bool.rec rest (only i) (has set i)

/-- `firstIn` has every minimiser of the place in the order. -/
theorem firstIn_of_cheapest (order : List Nat) (S : Sample X Y) (i : Nat)
    (mem : (m.cheapest order.idxOf (m.space S)).testBit i) :
    (firstIn order (m.space S)).testBit i := by
  obtain ⟨fits, least⟩ := (m.testBit_cheapest fun _ mem => (m.testBit_space.1 mem).1).1 mem
  clear mem
  induction order with
  | nil => exact fits
  | cons a order ih =>
    show (choose (has (m.space S) a) (only a) (firstIn order (m.space S))).testBit i
    simp only [List.idxOf_cons, Bool.cond_eq_ite, beq_iff_eq] at least
    rw [choose_eq, has_eq]
    split
    next first => simpa using least a first
    next absent =>
      have other {j} (mem : (m.space S).testBit j) : a ≠ j := fun same => absent (same ▸ mem)
      exact ih fun j mem => by simpa [other fits, other mem] using least j mem

/-! ## Weighted regularizers -/

/-- The minimisers of the objective whose weight is `top / bottom`. -/
noncomputable def minimisers (m : Masks H) (scale : Nat) (value : Nat → Nat) (top bottom : Nat)
    (S : Sample X Y) : Nat :=
  force (bottom * scale) fun a => force (divisor S * top) fun b =>
    m.cheapest (fun i => Nat.add (Nat.mul (m.misses i S) a) (Nat.mul b (value i))) m.everyone

variable [DecidableEq Y] {value : Nat → Nat} {weight : Sample X Y → Rat}

/-- `minimisers` has exactly the minimisers of the objective. -/
theorem HasValues.minimises_objective_iff (values : m.HasValues ψ scale value) {S : Sample X Y}
    {top bottom : Nat} (positive : 0 < bottom) (fraction : weight S = (top : Rat) / (bottom : Rat))
    {h : X → Y} : Minimises (objective ψ weight S) H h ↔
      ∃ i, (m.minimisers scale value top bottom S).testBit i ∧ h = m.member i := by
  simp only [minimisers, force_eq]
  refine Mirrors.minimises_iff (HasValues.mirrors (scale := divisor S * bottom * scale) ?_)
    (by simp) (by simp [m.mem_iff])
  obtain ⟨scaled, least, value_eq⟩ := values
  have whole := Nat.mul_pos (Nat.mul_pos (divisor_pos S) positive) scaled
  refine ⟨whole, weight S * least, fun i lt => ?_⟩
  have product := objective_mul ψ positive fraction (m.member i)
  have own := div_mul_natCast (value i : Rat) scaled
  have penalty := fraction ▸ div_mul_natCast (top : Rat) positive
  have nonzero := Rat.ne_of_gt (Rat.natCast_pos.2 whole)
  rw [value_eq i lt] at product
  simp only [m.misses_eq lt, Nat.add_eq, Nat.mul_eq, Rat.natCast_add, Rat.natCast_mul] at nonzero ⊢
  generalize (value i : Rat) / (scale : Rat) = share at product own
  clear value_eq fraction whole
  grind only

/-- A weighted regularizer outputs the `minimisers`. -/
theorem HasValues.induces_weighted (values : m.HasValues ψ scale value) (nonempty : 0 < m.size)
    (top : Nat) (bottom : Sample X Y → Nat) (invariant : ∀ S S', S.Perm S' → bottom S = bottom S') :
    Induces m (Weighted H ψ fun S => (top : Rat) / (bottom S + 1 : Nat))
      fun S _ => m.minimisers scale value top (bottom S + 1) S where
  lt _ _ _ := lt_of_cheapest
  perm S S' _ perm := by
    have misses (i : Nat) : m.misses i S = m.misses i S' := by
      simp only [misses, count_eq, perm.countP_eq]
    simp only [minimisers, invariant S S' perm, divisor, perm.length_eq, misses]
  allowed := by
    refine ⟨fun S => Minimises (objective ψ _ S) H, fun _ => .rfl,
      fun S => m.exists_minimises_of_subset _ (fun _ => id) ⟨_, m.member_mem nonempty⟩,
      fun S _ x y => ?_⟩
    simp only [values.minimises_objective_iff (S := S) (Nat.succ_pos (bottom S))
      (weight := fun S => (top : Rat) / (bottom S + 1 : Nat)) rfl]
    exact ⟨fun ⟨_, ⟨i, mem, same⟩, gives⟩ => ⟨i, mem, same ▸ gives⟩,
      fun ⟨i, mem, gives⟩ => ⟨_, ⟨i, mem, rfl⟩, gives⟩⟩

end Masks

end Learning
