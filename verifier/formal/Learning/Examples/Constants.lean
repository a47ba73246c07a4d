import Learning.FiniteClasses
import Learning.Order
import Learning.Risk

/-!
# Each kind of learner can succeed, and can fail

The class has the two constant functions, so one example reveals the target.
-/

namespace Learning.Examples

/-- The two constant functions. -/
def constants : Class Nat Bool :=
  fun h => ∃ b, h = fun _ => b

/-- Repeats the first label of the sample. -/
def repeatFirst : Learner Nat Bool :=
  fun S _ => (S.head?.map (·.2)).getD false

/-- Ignores the sample. -/
def stubborn : Learner Nat Bool :=
  fun _ _ => false

/-- A sample with both labels is not realizable. -/
theorem not_realizable : ¬ Realizable constants [(0, false), (1, true)] := by
  rintro ⟨_, ⟨b, rfl⟩, fits⟩
  cases b <;> simp [Fits] at fits

/-- The learner that repeats the first label is proper. -/
theorem proper_repeatFirst : Proper constants repeatFirst :=
  fun _ => ⟨_, rfl⟩

/-- The learner that repeats the first label is consistent. -/
theorem consistent_repeatFirst : Consistent constants repeatFirst := by
  rintro S ⟨_, ⟨b, rfl⟩, fits⟩
  refine ⟨⟨_, rfl⟩, fun e mem => ?_⟩
  obtain ⟨first, rest, rfl⟩ := List.exists_cons_of_ne_nil (List.ne_nil_of_mem mem)
  exact (fits first (.head _)).symm.trans (fits e mem)

/-- A learner that outputs a function with two values is not proper. -/
theorem not_proper : ¬ Proper constants fun _ x => x = 0 := fun proper => by
  obtain ⟨b, same⟩ := proper []
  exact Bool.noConfusion ((congrFun same 0).trans (congrFun same 1).symm)

/-- The stubborn learner is not consistent. -/
theorem not_consistent_stubborn : ¬ Consistent constants stubborn := fun consistent =>
  Bool.noConfusion ((consistent _ (realizable_label ⟨true, rfl⟩ [0])).2 (0, true) (.head _))

/-- A learner that always predicts with a member of the version space learns the constants. -/
theorem learns_of_predicts {A : Learner Nat Bool}
    (predicts : ∀ S, Realizable constants S → ∀ x, ∃ h, VersionSpace constants S h ∧ A S x = h x) :
    Learns constants A := by
  refine learns_of_lt_one fun ε δ positive small hδ => ⟨1, ?_⟩
  rintro m large _ ⟨b, rfl⟩ D hD
  refine Rat.le_trans (failureChance_le_of_candidates [] hD (Rat.le_of_lt positive)
    (Rat.le_of_lt small) fun xs length => .inl (funext fun x => ?_))
      (by simpa using Rat.le_of_lt hδ)
  obtain ⟨x₀, xs, rfl⟩ := List.exists_cons_of_length_pos (length ▸ large)
  obtain ⟨_, ⟨⟨c, rfl⟩, fits⟩, output⟩ := predicts _ (realizable_label ⟨b, rfl⟩ (x₀ :: xs)) x
  exact output.trans (fits _ (.head _))

/-- Every consistent learner learns the constants. -/
theorem learns_of_consistent {A : Learner Nat Bool} (consistent : Consistent constants A) :
    Learns constants A :=
  learns_of_predicts fun S realizable _ => ⟨_, consistent S realizable, rfl⟩

/-- The constants are properly learnable. -/
theorem properlyLearnable_constants : ProperlyLearnable constants :=
  ⟨_, proper_repeatFirst, learns_of_consistent consistent_repeatFirst⟩

/-- The stubborn learner does not learn them. -/
theorem not_learns_stubborn : ¬ Learns constants stubborn := fun learns => by
  obtain ⟨n, small⟩ := learns (1 / 2) (1 / 2) (by decide +kernel) (by decide +kernel)
  have fails := small n n.le_refl _ ⟨true, rfl⟩ [0] (by simp)
  have wrong : 1 / 2 < error [0] (fun _ => false) (fun _ => true) := by decide +kernel
  rw [failureChance, chance_eq_one (draws_ne_nil (by simp)) fun _ _ => by exact wrong] at fails
  exact absurd fails (by decide +kernel)

/-! ## Leave-one-out -/

/-- On two points, the learner that repeats the first label makes no mistake. -/
theorem leaveOneOutAtMost_two : LeaveOneOutAtMost constants repeatFirst 2 false 0 := by
  rintro _ ⟨b, rfl⟩ (_ | ⟨x, _ | ⟨y, _ | _⟩⟩) length _ <;> try simp at length
  simp [leaveOneOut, repeatFirst, label]

/-- On one point it has no sample, and can err. -/
theorem not_leaveOneOutAtMost_one : ¬ LeaveOneOutAtMost constants repeatFirst 1 true 0 :=
  fun atMost => absurd (atMost _ ⟨true, rfl⟩ [0] rfl (by simp)) (by decide)

/-! ## Regularizers -/

/-- Every cost has a minimiser among the constants. -/
theorem exists_minimises_constants (cost : (Nat → Bool) → Rat) :
    ∃ h, Minimises cost constants h := by
  refine exists_minimises cost [fun _ => false, fun _ => true] ?_ ⟨_, false, rfl⟩
  rintro _ ⟨_ | _, rfl⟩ <;> simp

/-- With no penalty, a minimiser of the empirical risk fits every realizable sample. -/
theorem versionSpace_of_minimises {S : Sample Nat Bool} {h : Nat → Bool}
    (realizable : Realizable constants S)
    (least : Minimises (fun g => (empiricalRisk g S : Rat)) constants h) :
    VersionSpace constants S h := by
  obtain ⟨g, member, fits⟩ := realizable
  refine ⟨least.1, mistakes_eq_zero.1 (Nat.eq_zero_of_not_pos fun errs => ?_)⟩
  exact Rat.not_le.2 (empiricalRisk_lt (by rwa [mistakes_eq_zero.2 fits])) (least.2 g member)

/-- A hard regularizer can learn. -/
theorem ruleLearns_hard : RuleLearns constants (Hard constants fun _ => 0) :=
  ⟨(exists_hard_of_nat ⟨_, false, rfl⟩ _).imp fun _ => And.left,
    fun _ hard => learns_of_consistent hard.consistent⟩

/-- A hard local regularizer can learn. -/
theorem ruleLearns_local : RuleLearns constants (Local constants fun _ _ => 0) := by
  refine ⟨⟨repeatFirst, fun S realizable _ => ?_⟩, fun A induced => learns_of_predicts ?_⟩
  · exact ⟨_, ⟨consistent_repeatFirst S realizable, fun _ _ => Nat.le_refl 0⟩, rfl⟩
  · exact fun S realizable x => (induced S realizable x).imp fun _ => And.imp_left And.left

/-- A soft local regularizer can learn. -/
theorem ruleLearns_softLocal : RuleLearns constants (SoftLocal constants fun _ _ => (0 : Rat)) := by
  simp only [RuleLearns, SoftLocal, Rat.add_zero]
  obtain ⟨A, least⟩ :=
    Classical.axiomOfChoice fun S => exists_minimises_constants (empiricalRisk · S)
  refine ⟨⟨A, fun S _ _ => ⟨_, least S, rfl⟩⟩, fun B induced => learns_of_predicts ?_⟩
  exact fun S realizable x =>
    (induced S realizable x).imp fun _ => And.imp_left (versionSpace_of_minimises realizable)

/-- A weighted regularizer can learn. -/
theorem ruleLearns_weighted :
    RuleLearns constants (Weighted constants (fun _ => (0 : Rat)) fun _ => 1) := by
  refine ⟨Classical.axiomOfChoice fun _ => exists_minimises_constants _, fun A induced => ?_⟩
  refine learns_of_consistent fun S realizable => versionSpace_of_minimises realizable ?_
  simpa only [Minimises, objective, Rat.mul_zero, Rat.add_zero] using induced S

/-- A penalty of 1 on the constant `true` induces the stubborn learner. -/
theorem weighted_stubborn :
    Weighted constants (fun h => if h 0 then (1 : Rat) else 0) (fun _ => 1) stubborn := by
  refine fun S => ⟨⟨false, rfl⟩, ?_⟩
  rintro _ ⟨_ | _, rfl⟩
  · exact Rat.le_refl
  have low := empiricalRisk_nonneg (R := Rat) (fun _ => true) S
  have high : empiricalRisk (stubborn S) S ≤ (1 : Rat) := by
    simpa only [chance, empiricalRisk, mistakes] using
      chance_le_one (D := S) (p := fun e => stubborn S e.1 ≠ e.2)
  simp only [objective, show stubborn S 0 = false from rfl]
  grind only

/-- So a weighted regularizer can induce a learner, and yet fail on a learnable class. -/
theorem not_ruleLearns_weighted :
    ¬ RuleLearns constants
      (Weighted constants (fun h => if h 0 then (1 : Rat) else 0) fun _ => 1) :=
  fun rule => not_learns_stubborn (rule.2 _ weighted_stubborn)

/-- No hard regularizer induces the stubborn learner. -/
theorem not_hard_stubborn (ψ : (Nat → Bool) → Nat) : ¬ Hard constants ψ stubborn :=
  fun hard => not_consistent_stubborn hard.consistent

/-- No hard local regularizer induces the stubborn learner. -/
theorem not_local_stubborn (ψ : (Nat → Bool) → Nat → Nat) : ¬ Local constants ψ stubborn := by
  intro induced
  obtain ⟨h, ⟨⟨_, fits⟩, _⟩, output⟩ := induced _ (realizable_label ⟨true, rfl⟩ [0]) 0
  exact Bool.noConfusion (output.trans (fits (0, true) (.head _)))

end Learning.Examples
