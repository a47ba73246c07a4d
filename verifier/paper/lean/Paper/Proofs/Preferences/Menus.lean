import Learning.Order
import Learning.Potentials
import Paper.Statements.Preferences

/-!
# Proofs of Theorem 5.11, Proposition 5.12 and finding 3

An acyclic relation on a countable class embeds in the field. An injective regularizer chooses from
every menu, and a contraction-consistent choice orders the class by its choices from pairs.
-/

namespace Paper.Preferences
open Learning Relation

variable {α X Y R : Type} [OrderedField R] {H : Class X Y} {A : Learner X Y}

/-- A relation that lies within a strict partial order is acyclic. -/
theorem acyclic_of_subrelation {r order : α → α → Prop} (irrefl : ∀ a, ¬ order a a)
    (trans : ∀ a b c, order a b → order b c → order a c) (within : ∀ a b, r a b → order a b) :
    Acyclic r := by
  have chains {a b} (chain : TransGen r a b) : order a b := by
    induction chain with
    | single step => exact within _ _ step
    | tail _ step ih => exact trans _ _ _ ih (within _ _ step)
  exact fun a cycle => irrefl a (chains cycle)

/-! ## Theorem 5.11 -/

/-- An injective regularizer increases along every revealed preference, so they have no cycle. -/
theorem InjectivelyRepresentable.acyclic (representable : InjectivelyRepresentable R H A) :
    Acyclic (Revealed H A) := by
  obtain ⟨ψ, _, injective, hard⟩ := representable
  refine acyclic_of_subrelation (order := fun h g => ψ h < ψ g) (fun _ => Std.lt_irrefl)
    (fun _ _ _ => Std.lt_trans) ?_
  rintro _ g ⟨S, rfl, fits, other⟩
  have ⟨member, least⟩ := hard S ⟨g, fits⟩
  exact Std.lt_of_le_of_ne (least g fits) fun tie => other (injective _ _ fits.1 member.1 tie.symm)

/-- Acyclic preferences on a countable class come from an injective regularizer. -/
theorem Acyclic.injectivelyRepresentable (countable : Countable H) (consistent : Consistent H A)
    (acyclic : Acyclic (Revealed H A)) : InjectivelyRepresentable R H A := by
  obtain ⟨number, distinct⟩ := countable
  let before (i j : Nat) : Prop :=
    ∃ h g, H h ∧ H g ∧ number h = i ∧ number g = j ∧ TransGen (Revealed H A) h g
  have irrefl (i) : ¬ before i i := by
    rintro ⟨h, g, hh, hg, rfl, same, chain⟩
    exact acyclic h (distinct g h hg hh same ▸ chain)
  have trans (i j k) : before i j → before j k → before i k := by
    rintro ⟨h, g, hh, hg, rfl, rfl, first⟩ ⟨g', f, hg', hf, same, rfl, second⟩
    exact ⟨h, f, hh, hf, rfl, rfl, first.trans (distinct g' g hg' hg same ▸ second)⟩
  obtain ⟨v, positive, injective, increasing⟩ := exists_embedding (R := R) irrefl trans
  refine ⟨fun h => v (number h), fun h _ => Std.le_of_lt (positive _),
    fun h g hh hg tie => distinct h g hh hg (injective _ _ tie), fun S realizable => ?_⟩
  refine ⟨consistent S realizable, fun g fits => ?_⟩
  by_cases same : g = A S
  · exact same ▸ Std.le_refl _
  · exact Std.le_of_lt (increasing _ _
      ⟨A S, g, (consistent S realizable).1, fits.1, rfl, rfl, .single ⟨S, rfl, fits, same⟩⟩)

/-! ## Proposition 5.12 -/

/-- An injective regularizer chooses its least member from every menu. -/
theorem InjectivelyRepresentable.exists_menuExtension
    (representable : InjectivelyRepresentable R H A) : ∃ C, MenuExtension H A C := by
  obtain ⟨ψ, _, injective, hard⟩ := representable
  have : Nonempty (X → Y) := ⟨A []⟩
  let C (M : Class X Y) := Classical.epsilon (Minimises ψ M)
  have least {M} (menu : Menu H M) : Minimises ψ M (C M) :=
    Classical.epsilon_spec (exists_minimises ψ _ menu.finite.choose_spec menu.nonempty)
  have unique {M B h} (menu : Menu H M) (minimises : Minimises ψ B h) (offered : M h)
      (subset : ∀ g, M g → B g) : C M = h :=
    injective _ _ (menu.subset _ (least menu).1) (menu.subset _ offered)
      (Std.le_antisymm ((least menu).2 h offered) (minimises.2 _ (subset _ (least menu).1)))
  exact ⟨C, fun _ menu => (least menu).1,
    fun _ _ menu larger offered subset => unique menu (least larger) offered subset,
    fun S _ menu offered subset => unique menu (hard S ⟨_, subset _ offered⟩) offered subset⟩

/-- A non-empty list of members of `H` is a menu. -/
theorem menu_cons {h : X → Y} {l : List (X → Y)} (members : ∀ g ∈ h :: l, H g) :
    Menu H (· ∈ h :: l) :=
  ⟨⟨h, .head _⟩, ⟨h :: l, fun _ => id⟩, members⟩

/-- The choices of an extension from pairs are a strict order, which has the revealed
preferences. -/
theorem MenuExtension.acyclic {C : Class X Y → X → Y} (extension : MenuExtension H A C)
    (consistent : Consistent H A) : Acyclic (Revealed H A) := by
  refine acyclic_of_subrelation (order := fun h g => H h ∧ H g ∧ h ≠ g ∧ C (· ∈ [h, g]) = h)
    (fun _ order => order.2.2.1 rfl) ?_ ?_
  · intro h g k ⟨hh, hg, h_ne_g, first⟩ ⟨_, hk, g_ne_k, second⟩
    have triple : Menu H (· ∈ [h, g, k]) := menu_cons (by simp [hh, hg, hk])
    have restrict (a b) (ha : a ∈ [h, g, k]) (hb : b ∈ [h, g, k])
        (offered : C (· ∈ [h, g, k]) ∈ [a, b]) : C (· ∈ [a, b]) = C (· ∈ [h, g, k]) := by
      have subset : ∀ f ∈ [a, b], f ∈ [h, g, k] := by grind only [List.mem_cons, List.not_mem_nil]
      exact extension.contraction _ _ (menu_cons fun f hf => triple.subset f (subset f hf)) triple
        offered subset
    have chosen : C (· ∈ [h, g, k]) ∈ [h, g, k] := extension.chooses _ triple
    have pair₁ := restrict h g (by simp) (by simp)
    have pair₂ := restrict g k (by simp) (by simp)
    have pair₃ := restrict h k (by simp) (by simp)
    clear restrict triple
    rw [first] at pair₁
    rw [second] at pair₂
    generalize C (· ∈ [h, g, k]) = c, C (· ∈ [h, k]) = d at chosen pair₁ pair₂ pair₃
    clear first second
    grind
  · rintro _ g ⟨S, rfl, fits, other⟩
    have output := consistent S ⟨g, fits⟩
    have both : ∀ f ∈ [A S, g], VersionSpace H S f :=
      List.forall_mem_cons.2 ⟨output, List.forall_mem_singleton.2 fits⟩
    exact ⟨output.1, fits.1, other.symm,
      extension.agrees S _ (menu_cons fun f hf => (both f hf).1) (.head _) both⟩

/-! ## Finding 3 -/

/-- The hypothesis that is `true` at the point `i` alone. -/
def single (i : Fin 3) : Fin 3 → Bool :=
  fun x => x = i

/-- The three singletons are different. -/
theorem single_inj {i j : Fin 3} (same : single i = single j) : i = j := by
  simpa [single] using congrFun same i

/-- Told only that the point `i` is `false`, this learner outputs the next singleton. -/
def rotatingLearner : Learner (Fin 3) Bool := fun S =>
  let start := (S.head?.map (·.1)).getD 0
  single (([start + 1, start + 2, start].find? fun i => Fits (single i) S).getD 0)

/-- The rotating learner is consistent. -/
theorem consistent_rotatingLearner : Consistent (fun h => ∃ i, h = single i) rotatingLearner := by
  rintro S ⟨_, ⟨i, rfl⟩, fits⟩
  refine ⟨⟨_, rfl⟩, ?_⟩
  unfold rotatingLearner
  generalize (S.head?.map (·.1)).getD 0 = start
  cases found : [start + 1, start + 2, start].find? fun i => Fits (single i) S with
  | none => exact absurd (decide_eq_true fits) (List.find?_eq_none.1 found i (by simp; omega))
  | some j =>
    have := List.find?_some found
    simpa only [found, Option.getD_some] using of_decide_eq_true this

/-- The rotating learner prefers each singleton to the next. -/
theorem revealed_rotatingLearner (i : Fin 3) :
    Revealed (fun h => ∃ i, h = single i) rotatingLearner (single i) (single (i + 1)) := by
  refine ⟨[(i + 2, false)], funext ?_, ⟨⟨_, rfl⟩, ?_⟩, mt single_inj (by omega)⟩
  all_goals
    revert i
    decide

end Preferences

open Learning Preferences

/-- **Theorem 5.11.** -/
theorem theorem_5_11 : Statement.theorem_5_11 :=
  fun _ _ _ _ _ _ countable consistent =>
    ⟨(·.acyclic), (·.injectivelyRepresentable countable consistent)⟩

/-- **Proposition 5.12.** -/
theorem proposition_5_12 : Statement.proposition_5_12 :=
  fun _ _ _ _ _ _ countable consistent =>
    ⟨(·.exists_menuExtension), fun ⟨_, extension⟩ =>
      (extension.acyclic consistent).injectivelyRepresentable countable consistent⟩

/-- **Finding 3.** -/
theorem finding_3 : Statement.finding_3 := by
  have consistent := consistent_rotatingLearner
  refine ⟨_, _, ?_, consistent, ?_, ?_⟩
  · refine ⟨fun h => (h 1).toNat + 2 * (h 2).toNat, ?_⟩
    rintro _ _ ⟨i, rfl⟩ ⟨j, rfl⟩ same
    refine congrArg single ?_
    revert i j
    decide
  · exact fun S realizable => ⟨consistent S realizable, fun _ _ => Rat.le_refl⟩
  · intro ⟨C, extension⟩
    have step := revealed_rotatingLearner
    exact extension.acyclic consistent (single 0)
      (.tail (.tail (.single (step 0)) (step 1)) (step 2))

end Paper
