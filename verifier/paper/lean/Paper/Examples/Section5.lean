import Learning.Examples.Constants
import Learning.Examples.Ties
import Paper.Proofs.Preferences.Infinite
import Paper.Proofs.Preferences.Menus
import Paper.Proofs.Sufficient.Localization

/-!
# The conditions of Section 5 can be met, and can fail

Example 5.8 and finding 7 do the same for the ordered and the selected dimension.
-/

namespace Paper.Examples
open Learning Learning.Examples Preferences Sufficient

/-! ## Fallback cores and sublevels -/

/-- The blank hypothesis is a fallback core of an infinite class. -/
theorem fallbackCore_blanks : FallbackCore blanks [fun _ => none] := by
  refine ⟨by simp, by simp [blanks], fun S ⟨g, h, ⟨hg, gFits⟩, ⟨hh, hFits⟩, other⟩ => ?_⟩
  refine ⟨_, .head _, fun e mem => (Option.eq_none_iff_forall_ne_some.2 fun L shown => ?_).symm⟩
  exact other ((eq_blankOn hg ((gFits e mem).trans shown)).trans
    (eq_blankOn hh ((hFits e mem).trans shown)).symm)

/-- The class of all binary functions has no fallback core. -/
theorem not_fallbackCore_all : ¬ ∃ F, FallbackCore (fun _ : Nat → Bool => True) F := fun core =>
  have ⟨A, _, _, learns, _⟩ := (theorem_5_4 _ _ _).1 core
  not_learnable_all ⟨A, learns⟩

/-- Classes with at most one member have a sublinear graph dimension. -/
theorem graphDimensionSublinear_of_unique {X Y : Type} {G : Nat → Class X Y} {f : X → Y}
    (unique : ∀ m g, G m g → g = f) : GraphDimensionSublinear G := by
  refine fun q => ⟨0, fun m _ => ⟨0, by simp, ?_⟩⟩
  rintro (_ | ⟨x, E⟩) _ ⟨witness, shows⟩
  · simp
  obtain ⟨g, hg, agrees⟩ := shows fun _ => true
  obtain ⟨k, hk, differs⟩ := shows fun _ => false
  rw [unique m g hg] at agrees
  rw [unique m k hk] at differs
  exact Bool.noConfusion ((differs x (.head _)).1 ((agrees x (.head _)).2 rfl))

/-- The graph dimension of all binary functions is not sublinear. -/
theorem not_graphDimensionSublinear_all :
    ¬ GraphDimensionSublinear fun _ (_ : Nat → Bool) => True := fun sublinear => by
  obtain ⟨n, small⟩ := sublinear 1
  obtain ⟨d, _, atMost⟩ := small n n.le_refl
  have := atMost (List.range (d + 1)) List.nodup_range
    ⟨fun _ => true, fun pattern => ⟨pattern, trivial, by simp⟩⟩
  rw [List.length_range] at this
  omega

/-- The premises of Theorem 5.5 can be met. -/
theorem learns_blanks {A} (hard : Hard blanks blankFirst A) : Learns blanks A := by
  refine theorem_5_5 _ _ _ blanks blankFirst (fun _ => 0) (fun S ambiguous => ?_)
    (graphDimensionSublinear_of_unique (f := fun _ => none) fun _ g low => ?_) A hard
  · exact ⟨fun _ => none, ⟨.inl rfl, by simp [blankFirst]⟩,
      by simpa using fallbackCore_blanks.fits S ambiguous⟩
  · simpa [blankFirst] using low.2

/-- The premises of Theorem A.4 can be met. -/
theorem learns_constants {A}
    (induced : Weighted constants (fun _ => (0 : Rat)) (fun _ => 1) A) : Learns constants A := by
  refine theorem_A_4 _ _ Rat constants (fun _ => 0) (fun _ => 1) (fun _ => 0) (fun _ => 0)
    (fun _ _ => Rat.le_refl) (fun _ => by decide) (fun S _ ⟨g, member, fits⟩ => ?_)
    (fun q => ⟨0, fun _ _ => by grind only⟩) (fun q => ⟨q, fun m large => ⟨1, by omega, ?_⟩⟩)
    A fun S _ _ => induced S
  · exact ⟨g, member, Std.le_of_eq (empiricalRisk_eq_zero fits), Rat.le_refl⟩
  · rintro (_ | ⟨x, _ | ⟨y, E⟩⟩) nodup ⟨witness, shows⟩ <;> try simp
    have other : y ≠ x := fun same => by simp [same] at nodup
    obtain ⟨_, ⟨⟨b, rfl⟩, _⟩, both⟩ := shows fun _ => true
    obtain ⟨_, ⟨⟨c, rfl⟩, _⟩, one⟩ := shows (· = x)
    have values := And.intro (And.intro (both x (by simp)) (both y (by simp)))
      (And.intro (one x (by simp)) (one y (by simp)))
    clear shows both one induced nodup
    grind only

/-! ## Revealed preferences -/

/-- The learner that repeats the first label has an injective regularizer. -/
theorem injectivelyRepresentable_repeatFirst :
    InjectivelyRepresentable Rat constants repeatFirst := by
  refine ⟨fun h => if h 0 then 1 else 0, fun _ _ => by grind only, ?_, fun S realizable => ?_⟩
  · rintro _ _ ⟨_ | _, rfl⟩ ⟨_ | _, rfl⟩ <;> simp
  refine ⟨consistent_repeatFirst S realizable, ?_⟩
  rintro _ ⟨⟨b, rfl⟩, fits⟩
  obtain _ | ⟨e, S⟩ := S
  · cases b <;> decide
  · obtain rfl : b = e.2 := fits e (.head _)
    exact Rat.le_refl

/-- So its preferences are acyclic, and its choices extend to all menus. -/
theorem acyclic_repeatFirst :
    Acyclic (Revealed constants repeatFirst) ∧ ∃ C, MenuExtension constants repeatFirst C :=
  ⟨injectivelyRepresentable_repeatFirst.acyclic,
    injectivelyRepresentable_repeatFirst.exists_menuExtension⟩

/-- The rotating learner of finding 3 has a cycle of preferences. -/
theorem not_acyclic_rotatingLearner :
    ¬ Acyclic (Revealed (fun h => ∃ i, h = single i) rotatingLearner) :=
  have step := revealed_rotatingLearner
  fun acyclic => acyclic (single 0) (.tail (.tail (.single (step 0)) (step 1)) (step 2))

/-- On any finitely many samples, the learner of finding 15 is representable. -/
theorem strictlyRepresentable_cautious (samples : List (Sample Bool Bool)) :
    StrictlyRepresentable (· ∈ [fun _ => false, id]) cautious (fun _ => (1 : Rat)) (· ∈ samples) :=
  (cautious_cyclesPositive _).strictlyRepresentable (fun S => by unfold cautious; split <;> simp)
    fun _ => by decide

/-- A learner that breaks one tie both ways has a cycle of weight 0. -/
theorem not_cyclesPositive :
    ¬ CyclesPositive (PreferenceEdge (· ∈ [fun _ => false, id])
      (fun S => if S = [] then id else fun _ => false) (fun _ => (1 : Rat))
      (· ∈ [[], [(false, false)]])) := fun positive =>
  absurd (positive id [id, fun _ => false] (0 + (0 + 0))
    (.cons ⟨[(false, false)], by simp, by simp, id_ne_false, rfl, by decide +kernel⟩
      (.cons ⟨[], by simp, by simp, id_ne_false.symm, rfl, by decide +kernel⟩ (.nil _)))
    (by simp) (by simp [id_ne_false])) (by decide +kernel)

end Paper.Examples
