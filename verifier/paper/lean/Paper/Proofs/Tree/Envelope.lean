import Learning.Chains
import Learning.Sauer
import Learning.Unseen
import Paper.Proofs.Tree.Paths

/-!
# Lemma 3.2 and Theorem 3.1
-/

namespace Paper.Tree

open Learning

/-! ## The learner -/

/-- A label of `h_t` names `t` if it is private, and nothing if it is public. -/
theorem target?_hypothesis (t : Target) (x : Point) :
    (hypothesis t x).target? = if publicBit t x = none then some t else none := by
  cases h : publicBit t x <;> simp [hypothesis, h, Label.target?]

/-- Public points are ranked by their depth, and private points come after them all. -/
def rank (t : Target) (x : Point) : Nat :=
  if publicBit t x = none then t.steps.length else x.node.length

/-- A public point is less deep than the path is long. -/
theorem length_node_lt {t : Target} {x : Point} (h : publicBit t x ≠ none) :
    x.node.length < t.steps.length := by
  obtain ⟨b, hb⟩ := Option.ne_none_iff_exists'.mp h
  obtain ⟨i, hi, rfl, -⟩ := publicBit_eq_some.mp hb
  rwa [t.length_node_point]

/-- The learner is right at each point whose rank is at most that of a point of the sample. -/
theorem learner_eq_of_rank_le (t : Target) (xs : List Point) (y : Point) (hy : y ∈ xs) (z : Point)
    (le : rank t z ≤ rank t y) : learner (label (hypothesis t) xs) z = hypothesis t z := by
  cases found : (label (hypothesis t) xs).findSome? (·.2.target?) with
  | some s =>
    obtain ⟨e, he, names⟩ := List.exists_of_findSome?_eq_some found
    rw [← (mem_label.mp he).2, target?_hypothesis] at names
    obtain rfl : t = s := by grind
    simp only [learner, found]
  | none =>
    have isPublic (x) (hx : x ∈ xs) : publicBit t x ≠ none := by
      simpa [target?_hypothesis] using
        List.findSome?_eq_none_iff.mp found (x, hypothesis t x) (mem_label.mpr ⟨hx, rfl⟩)
    have sampled : (y, hypothesis t y) ∈ label (hypothesis t) xs := mem_label.mpr ⟨hy, rfl⟩
    have nonempty := List.ne_nil_of_mem sampled
    obtain ⟨⟨x, a⟩, deepest, member, deeper⟩ : ∃ e,
        (label (hypothesis t) xs).maxOn? (·.1.node.length) = some e ∧
        e ∈ label (hypothesis t) xs ∧ y.node.length ≤ e.1.node.length :=
      ⟨_, List.maxOn?_eq_some_maxOn nonempty, List.maxOn_mem,
        List.le_apply_maxOn_of_mem (f := fun e : Point × Label => e.1.node.length) sampled⟩
    obtain ⟨hx, rfl⟩ : x ∈ xs ∧ hypothesis t x = a := mem_label.mp member
    have shallow := length_node_lt (isPublic y hy)
    have ⟨zPublic, depth⟩ : publicBit t z ≠ none ∧ z.node.length ≤ y.node.length := by
      rw [rank, rank, if_neg (isPublic y hy)] at le
      grind
    obtain ⟨a, ha⟩ := Option.ne_none_iff_exists'.mp (isPublic x hx)
    obtain ⟨b, hb⟩ := Option.ne_none_iff_exists'.mp zPublic
    simp only [learner, found, deepest]
    simp only [hypothesis, ha, hb]
    exact stitch_eq ha hb (Nat.le_trans depth deeper)

end Tree

open Learning Tree

/-- **Lemma 3.2.** -/
theorem lemma_3_2 : Statement.lemma_3_2 := by
  rintro _ ⟨t, rfl⟩ D hD ε - hε m
  exact failureChance_le_of_chain (rank t) (learner_eq_of_rank_le t) hD (Rat.le_of_lt hε) m

namespace Tree

/-- The paper's learner is a PAC learner. -/
theorem learns_learner : Learns treeClass learner := by
  refine learns_of_failureChance_le 1 1 (by decide) (by decide) (by decide) ?_
  intro h hh D hD ε h0 h1 m _
  simpa using lemma_3_2 h hh D hD ε h0 h1 m

/-! ## The image of a learner -/

/-- Condition 2 of Lemma 3.3 is impossible for a PAC learner. -/
theorem not_learns_of_path {A : Learner Point Label} {d : Nat} (b : Nat → Vector Bool d)
    (lacks : ∀ i, ¬Shows (image A) ((List.range i).map b) (b i)) : ¬Learns treeClass A := by
  have wrong (S i) : ∃ j, A S ⟨d, (List.range i).map b, j⟩ ≠ .bit (b i)[j] :=
    Classical.not_forall.mp fun shows => lacks i ⟨A S, ⟨S, rfl⟩, shows⟩
  have nonempty : List.finRange d ≠ [] :=
    (wrong [] 0).elim fun j _ => List.ne_nil_of_mem (List.mem_finRange j)
  refine not_learns_of_offers nonempty (div_pos (a := 1) (by decide) (length_pos nonempty)) ?_
  refine fun ℓ hℓ => ⟨fun i j => (⟨d, (List.range i).map b, j⟩, .bit (b i)[j]), ?_, ?_⟩
  · intro u
    obtain ⟨t, bits⟩ := exists_target hℓ b u
    exact ⟨hypothesis t, ⟨t, rfl⟩, fun i hi => by simp only [hypothesis, bits i hi]⟩
  · intro S i _
    obtain ⟨j, hj⟩ := wrong S i
    exact inv_length_le_chance (List.mem_finRange j) hj

/-- The outputs of a PAC learner show every pattern of bits on some set of `d` points. -/
theorem exists_cube {A : Learner Point Label} (learns : Learns treeClass A) (d : Nat) :
    ∃ E : List Point, E.Nodup ∧ E.length = d ∧
      ∀ pattern : Point → Bool, ∃ S, ∀ x ∈ E, A S x = .bit (pattern x) := by
  obtain ⟨v, full⟩ | ⟨b, lacks⟩ := lemma_3_3 (image A) d
  · refine ⟨block v, nodup_block v, length_block v, fun pattern => ?_⟩
    obtain ⟨_, ⟨S, rfl⟩, shows⟩ := full (Vector.ofFn fun j => pattern ⟨d, v, j⟩)
    exact ⟨S, List.forall_mem_map.mpr fun j _ => by simp [shows j]⟩
  · exact absurd learns (not_learns_of_path b lacks)

/-- Each class that holds the image of a PAC learner has full binary cubes of every size. -/
theorem natarajan_of_image {A : Learner Point Label} (learns : Learns treeClass A)
    {H : Class Point Label} (sub : ∀ f, image A f → H f) (d : Nat) :
    DimensionAtLeast (NatarajanShatters H) d := by
  obtain ⟨E, nodup, length, cube⟩ := exists_cube learns d
  refine ⟨E, nodup, length, fun _ => .bit true, fun _ => .bit false, by simp, fun pattern => ?_⟩
  obtain ⟨S, shows⟩ := cube pattern
  refine ⟨A S, sub _ ⟨S, rfl⟩, fun x hx => ?_⟩
  rw [shows x hx]
  cases pattern x <;> rfl

end Tree

/-- **The stronger statement in the proof of Theorem 3.1.** -/
theorem theorem_3_1_image : Statement.theorem_3_1_image := by
  refine fun A learns => ⟨fun d => ?_, fun H sub => ?_⟩
  · obtain ⟨E, nodup, length, shatters⟩ := natarajan_of_image learns (fun _ => id) d
    exact ⟨E, nodup, length, dsShatters_of_natarajanShatters shatters⟩
  · exact not_learnable_of_natarajan (natarajan_of_image learns sub)

/-- **Theorem 3.1.** -/
theorem theorem_3_1 : Statement.theorem_3_1 := by
  refine ⟨⟨learner, learns_learner⟩, fun envelope sub ⟨A, proper, learns⟩ => ?_⟩
  have image_sub : ∀ f, image A f → envelope f := fun _ ⟨S, e⟩ => e ▸ proper S
  exact (theorem_3_1_image A (learns.mono sub)).2 envelope image_sub ⟨A, learns⟩

/-- **Theorem 3.1, with more labels.** Reading each foreign label as a private one turns a learner
for the envelope into one for the tree class. Each cube of that learner is one of the envelope. -/
theorem theorem_3_1_more_labels : Statement.theorem_3_1_more_labels := by
  intro Y _ embed injective envelope sub ⟨A, proper, learns⟩
  have reading (y : Y) :
      ∃ a, (∀ b, embed b = y → a = b) ∧ ∀ b, a = .bit b → y = embed (.bit b) := by
    by_cases known : ∃ a, embed a = y
    · obtain ⟨a, rfl⟩ := known
      exact ⟨a, fun b same => injective a b same.symm, fun _ => congrArg embed⟩
    · exact ⟨.name ⟨1, [(#v[true], 0)], by simp⟩, fun b same => absurd ⟨b, same⟩ known, by simp⟩
  obtain ⟨read, spec⟩ := Classical.axiomOfChoice reading
  let B : Learner Point Label := fun S x => read (A (S.map fun e => (e.1, embed e.2)) x)
  have learnsTree : Learns treeClass B := by
    refine fun ε δ hε hδ => (learns ε δ hε hδ).imp fun n small m hm h hh D hD => ?_
    refine Rat.le_trans (chance_mono fun xs _ fails => ?_) (small m hm _ (sub h hh) D hD)
    refine Std.lt_of_lt_of_le fails (chance_mono fun x _ => mt fun right => (spec _).1 _ ?_)
    simpa [label, Function.comp_def] using right.symm
  refine not_learnable_of_natarajan (fun d => ?_) ⟨A, learns⟩
  obtain ⟨E, nodup, length, cube⟩ := exists_cube learnsTree d
  refine ⟨E, nodup, length, fun _ => embed (.bit true), fun _ => embed (.bit false), ?_, ?_⟩
  · exact fun _ _ same => nomatch injective _ _ same
  · intro pattern
    obtain ⟨S, shows⟩ := cube pattern
    refine ⟨_, proper (S.map fun e => (e.1, embed e.2)), fun x hx => ?_⟩
    rw [(spec _).2 _ (shows x hx)]
    cases pattern x <;> rfl

end Paper
