import Paper.Proofs.Poisoned.Theorems
import Paper.Proofs.Validation

/-!
# The definitions of Sections 3.2 and 3.3 can be met, and can fail

`grow_cubic` shows that some sizes `Grow`.
-/

namespace Paper.Poisoned.Examples

open Learning

/-- With one marker in every block, the number of markers does not grow. -/
theorem not_grow_one : ¬Sizes.Grow ⟨fun _ => 1, fun n => n⟩ :=
  fun grow => (grow 2).elim fun J many => absurd (many J (Nat.le_refl J)) (by decide : ¬2 ≤ 1)

/-- The square root is sublinear. -/
theorem sublinear_sqrt : Sublinear Nat.sqrt := by
  refine fun K => ⟨K * K, fun m hm => Nat.le_trans (Nat.mul_le_mul_right _ ?_) (Nat.sqrt_le m)⟩
  exact Nat.le_of_lt_succ
    (Nat.mul_self_lt_mul_self_iff.mp (Nat.lt_of_le_of_lt hm (Nat.lt_succ_sqrt m)))

/-- A hundredth of `m` is not sublinear. -/
theorem not_sublinear_div : ¬Sublinear (· / 100) := by
  intro sublinear
  obtain ⟨n, small⟩ := sublinear 101
  have := small (100 * (n + 1)) (by omega)
  simp only at this
  omega

/-- Block 1 has six Cantor hypotheses and one fallback. -/
theorem length_members_one : (members cubic 1).length = 7 := by
  decide +kernel

/-- The Cantor hypothesis of block 1 that gives `⋆` on its first point and on its marker. -/
def cantor : Name cubic :=
  ⟨1, .cantor [true, false, false, true] rfl rfl⟩

/-- The fallback of block 1. -/
def fallback : Name cubic :=
  ⟨1, .fallback ⟨0, by decide⟩⟩

/-- Their labels on block 1, and on a point of block 2. -/
theorem hypothesis_one :
    (List.finRange _).map (hypothesis cantor ⟨1, ·⟩) = [.star, .name cantor, .name cantor, .star] ∧
    (List.finRange _).map (hypothesis fallback ⟨1, ·⟩) = [.star, .star, .star, .name fallback] ∧
    hypothesis cantor ⟨2, 0, by decide⟩ = .dollar := by
  decide +kernel

/-- The poisoned class has interpolating proper learners, so Theorem 3.6 speaks of some. -/
theorem exists_consistent :
    ∃ A, Proper (poisonedClass cubic) A ∧ Consistent (poisonedClass cubic) A :=
  (Validation.exists_proper_fits proper_learner).imp fun _ spec =>
    ⟨fun S => (spec S).1, fun S realizable => ⟨(spec S).1, (spec S).2 realizable⟩⟩

/-- Every PAC learner has a sample complexity as Theorem 3.8 asks for it. -/
theorem exists_complexity {X Y : Type} [DecidableEq Y] {H : Class X Y} {A : Learner X Y}
    (learns : Learns H A) : ∃ n : Rat → Rat → Nat,
      (∀ ε δ, 1 ≤ n ε δ) ∧ ∀ ε δ, 0 < ε → 0 < δ → Suffices H A ε δ (n ε δ) := by
  refine ⟨fun ε δ => if h : 0 < ε ∧ 0 < δ then (learns ε δ h.1 h.2).choose + 1 else 1, ?_, ?_⟩
  · intro ε δ
    simp only
    split <;> omega
  · intro ε δ hε hδ m hm
    simp only [dif_pos (And.intro hε hδ)] at hm
    exact (learns ε δ hε hδ).choose_spec m (by omega)

/-- No number of examples suffices for a learner that ignores them. -/
theorem not_suffices_constant (n : Nat) :
    ¬Suffices (fun _ : Unit → Bool => True) (fun _ _ => false) (1 / 2) (1 / 2) n := by
  intro suffice
  have fails := suffice n (Nat.le_refl n) (fun _ => true) trivial [()] (by simp)
  rw [failureChance, chance_eq_one (draws_ne_nil (by simp)) fun _ _ => by decide +kernel] at fails
  exact absurd fails (by decide +kernel)

end Paper.Poisoned.Examples
