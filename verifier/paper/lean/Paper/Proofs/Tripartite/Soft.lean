import Learning.Risk
import Paper.Proofs.Tripartite.Lower

/-!
# Proof of finding 10: the soft local rule

If `ψ · z` is not constant on the edges of its graph, a least edge `f` is linked to a larger edge
`e`. Under the target `e` and a small mass on `z`, the learner then errs at `z` however large the
sample is. If `ψ · z` is always constant there, the ties alone give the error of Theorem 4.6.
-/

namespace Paper.Tripartite
open Learning

variable {N : Nat}

/-- Two edges are linked at `z` if they have a common endpoint, and different heads in `z`. -/
def Linked (z : Orientation N) (e f : Edge N) : Prop :=
  head z e ≠ head z f ∧ ∃ a, e ∈ incident a ∧ f ∈ incident a

/-- Two vertices of different parts have an edge between them. -/
theorem exists_edge {a b : Vertex N} (apart : a.1 ≠ b.1) :
    ∃ e, e ∈ incident a ∧ e ∈ incident b := by
  simp only [mem_incident]
  obtain forward | backward : a.1 + 1 = b.1 ∨ b.1 + 1 = a.1 := by omega
  · exact ⟨(a.1, a.2, b.2), ⟨false, rfl⟩, true, Prod.ext forward rfl⟩
  · exact ⟨(b.1, b.2, a.2), ⟨true, Prod.ext backward rfl⟩, false, rfl⟩

/-- The tail of the edge `e` in the orientation `z`. -/
def tail (z : Orientation N) (e : Edge N) : Vertex N :=
  endpoint e (!z e)

/-- An edge is linked to every other edge at its tail. -/
theorem linked_of_mem_incident_tail {z : Orientation N} {e f : Edge N} (other : f ≠ e)
    (mem : f ∈ incident (tail z e)) : Linked z e f := by
  refine ⟨fun same => other (eq_of_endpoints fun b => ?_).symm, _, mem_incident.2 ⟨_, rfl⟩, mem⟩
  obtain ⟨c, shared⟩ := mem_incident.1 mem
  obtain rfl | rfl : b = z e ∨ b = !z e := (Decidable.em _).imp_right Bool.eq_not_of_ne
  · exact ⟨_, same⟩
  · exact ⟨c, shared.symm⟩

/-- The links connect all the edges: what spreads along them spreads from any edge to any other. -/
theorem spreads {z : Orientation N} {P : Edge N → Prop}
    (closed : ∀ e f, Linked z e f → (P e ↔ P f)) (e f : Edge N) (start : P e) : P f := by
  have atTail (g k : Edge N) (mem : k ∈ incident (tail z g)) : P g ↔ P k :=
    if same : k = g then same ▸ .rfl else closed g k (linked_of_mem_incident_tail same mem)
  have across (g k : Edge N) (apart : (tail z g).1 ≠ (tail z k).1) : P g ↔ P k :=
    have ⟨between, first, second⟩ := exists_edge apart
    (atTail g between first).trans (atTail k between second).symm
  by_cases apart : (tail z e).1 ≠ (tail z f).1
  · exact (across e f apart).1 start
  let third : Edge N := ((tail z e).1 + 1, e.2)
  have elsewhere : (tail z e).1 ≠ (tail z third).1 := by
    rw [tail.eq_1 z third]
    cases z third <;> simp only [third, endpoint, Bool.not_false, Bool.not_true] <;> omega
  exact (across third f (by omega)).1 ((across e third elsewhere).1 start)

/-- In some orientation, two given edges at `a` are the only ones that point to `a`. -/
theorem exists_alone {a : Vertex N} {e f : Edge N} (first : e ∈ incident a)
    (second : f ∈ incident a) :
    ∃ w : Orientation N, ∀ g, head w g = a ↔ g = e ∨ g = f := by
  refine ⟨fun g => decide (g = e ∨ g = f ↔ endpoint g true = a), fun g => ?_⟩
  have differ : endpoint g false ≠ endpoint g true := by simp [endpoint_inj]
  have chosen (pair : g = e ∨ g = f) : endpoint g false = a ∨ endpoint g true = a := by
    obtain rfl | rfl := pair
    · simpa only [mem_incident, Bool.exists_bool] using first
    · simpa only [mem_incident, Bool.exists_bool] using second
  unfold head
  clear first second
  by_cases pair : g = e ∨ g = f <;> by_cases forward : endpoint g true = a <;>
    simp only [pair, forward] <;> grind only

variable {R : Type} [OrderedField R] {ℓ : Endpoints} {ψ : (Point → Label) → Point → R}
  {A : Learner Point Label} {m : Scale}

/-- A hypothesis that gives a label of `G_m` belongs to an edge of `G_m`. -/
theorem exists_edge_of_label {h : Point → Label} (member : hypotheses ℓ h) {x : Point}
    {a : Vertex (side m)} (value : h x = ⟨m, a⟩) : ∃ g, h = hypothesis ℓ m g :=
  exists_edge_of_versionSpace (S := [(x, ⟨m, a⟩)]) (.head _) ⟨member, by simpa [Fits]⟩

/-- Let `f` be least at `z`, and let `e` agree with it alone at `w`. On a sample of `z` and `w` that
`e` labels, the soft rule errs at `z` if `f` has a small risk. -/
theorem errs_of_small_risk (induced : SoftLocal (hypotheses ℓ) ψ A) {z w : Orientation (side m)}
    {e f : Edge (side m)} {xs : List Point}
    (least : ∀ g, ψ (hypothesis ℓ m f) ⟨m, z⟩ ≤ ψ (hypothesis ℓ m g) ⟨m, z⟩)
    (differ : head z e ≠ head z f) (alone : ∀ g, head w g = head w e → g = e ∨ g = f)
    (support : ∀ x ∈ xs, x = ⟨m, z⟩ ∨ x = ⟨m, w⟩)
    (minority : 2 * mistakes (hypothesis ℓ m f) (label (hypothesis ℓ m e) xs) < xs.length)
    (small : empiricalRisk (hypothesis ℓ m f) (label (hypothesis ℓ m e) xs)
      < ψ (hypothesis ℓ m e) ⟨m, z⟩ - ψ (hypothesis ℓ m f) ⟨m, z⟩) :
    A (label (hypothesis ℓ m e) xs) ⟨m, z⟩ ≠ hypothesis ℓ m e ⟨m, z⟩ := by
  intro right
  obtain ⟨h, ⟨member, best⟩, output⟩ := induced _ (realizable_label ⟨m, e, rfl⟩ xs) ⟨m, z⟩
  rw [output, hypothesis_own] at right
  obtain ⟨g, rfl⟩ := exists_edge_of_label member right
  have beats := best _ ⟨m, f, rfl⟩
  have low := least g
  by_cases pair : g = e ∨ g = f
  · obtain rfl | rfl := pair
    · have := empiricalRisk_nonneg (R := R) (hypothesis ℓ m g) (label (hypothesis ℓ m g) xs)
      clear induced least alone support minority best output right member
      grind only
    · exact differ (by simpa using right.symm)
  · have total := List.length_eq_countP_add_countP
      (fun x => hypothesis ℓ m f x ≠ hypothesis ℓ m e x) (l := xs)
    have covered : (xs.countP fun x => ¬ decide (hypothesis ℓ m f x ≠ hypothesis ℓ m e x))
        ≤ mistakes (hypothesis ℓ m g) (label (hypothesis ℓ m e) xs) := by
      rw [mistakes_label]
      refine List.countP_mono_left fun x mem => ?_
      obtain rfl | rfl := support x mem
      · simp [differ.symm]
      · simp [mt (alone g) pair]
    rw [← mistakes_label] at total
    have worse := empiricalRisk_lt (R := R) (g := hypothesis ℓ m f) (h := hypothesis ℓ m g)
      (S := label (hypothesis ℓ m e) xs) (by omega)
    clear induced least alone support minority best output right member total covered small
    grind only

/-- If a least edge at `z` is linked to a larger one, no learner of the soft rule learns. -/
theorem not_learns_of_linked (archimedean : Archimedean R) (induced : SoftLocal (hypotheses ℓ) ψ A)
    {z : Orientation (side m)} {e f : Edge (side m)} (linked : Linked z e f)
    (least : ∀ g, ψ (hypothesis ℓ m f) ⟨m, z⟩ ≤ ψ (hypothesis ℓ m g) ⟨m, z⟩)
    (larger : ψ (hypothesis ℓ m f) ⟨m, z⟩ < ψ (hypothesis ℓ m e) ⟨m, z⟩) :
    ¬ Learns (hypotheses ℓ) A := by
  intro learns
  obtain ⟨differ, a, first, second⟩ := linked
  obtain ⟨w, alone⟩ := exists_alone first second
  have atE := (alone e).2 (.inl rfl)
  have atF := (alone f).2 (.inr rfl)
  obtain ⟨k, wide⟩ := archimedean _ (Lean.Grind.OrderedAdd.sub_pos_iff.2 larger)
  let D : List Point := ⟨m, z⟩ :: List.replicate (2 * k + 3) ⟨m, w⟩
  have hD : D ≠ [] := List.cons_ne_nil _ _
  obtain ⟨mass, definition⟩ : ∃ mass : Rat, 1 / (D.length : Rat) = mass := ⟨_, rfl⟩
  have positive : 0 < mass := definition ▸ div_pos (by decide) (length_pos hD)
  have rare : error D (hypothesis ℓ m f) (hypothesis ℓ m e) = mass := by
    rw [← definition, error, chance]
    simp [D, List.countP_replicate, atE, atF, differ.symm]
  have half : ((k + 2 : Nat) : Rat) * mass = 1 / 2 := by
    have := Rat.div_mul_cancel (a := 1) (Rat.ne_of_gt (length_pos hD))
    rw [definition, show D.length = 2 * (k + 2) by simp [D]; omega, Rat.natCast_mul] at this
    generalize ((k + 2 : Nat) : Rat) = K at this
    clear wide larger least alone rare definition atE atF
    grind only
  obtain ⟨n, accurate⟩ := learns.expectedError_le (div_pos (b := 4) positive (by decide))
  let Few (xs : List Point) : Prop :=
    (k + 2) * mistakes (hypothesis ℓ m f) (label (hypothesis ℓ m e) xs) < n + 1
  have likely : 1 / 2 ≤ chance (draws D (n + 1)) Few :=
    half_le_chance_few_mistakes hD n.succ_pos (by rw [rare, half]; exact Rat.le_refl)
  have errs :
      mass * chance (draws D (n + 1)) Few ≤ expectedError A (hypothesis ℓ m e) D (n + 1) := by
    refine mul_chance_le_mean (fun _ _ => chance_nonneg) fun xs drawn few => ?_
    have ⟨length, support⟩ := mem_draws.1 drawn
    simp only [Few, Nat.add_mul] at few
    rw [← definition]
    refine inv_length_le_chance (.head _) (errs_of_small_risk induced least differ
      (fun g same => (alone g).1 (same.trans atE)) (fun x mem => by simpa [D] using support x mem)
      (by omega) (empiricalRisk_lt_of_mul_le (k := k) ?_ ?_ wide))
    · exact List.ne_nil_of_length_pos (by simp [label, length])
    · rw [show (label (hypothesis ℓ m e) xs).length = n + 1 by simp [label, length]]
      omega
  have absurdity := Rat.le_trans (Rat.mul_le_mul_of_nonneg_left likely (Rat.le_of_lt positive))
    (Rat.le_trans errs (accurate (n + 1) n.le_succ _ ⟨m, e, rfl⟩ D hD))
  clear errs likely accurate half rare definition wide larger least alone atE atF
  grind only

/-- If a learner of the soft rule learns, `ψ · z` is constant on the edges of the graph of `z`. -/
theorem le_of_learns (archimedean : Archimedean R) (induced : SoftLocal (hypotheses ℓ) ψ A)
    (learns : Learns (hypotheses ℓ) A) (z : Orientation (side m)) (e f : Edge (side m)) :
    ψ (hypothesis ℓ m e) ⟨m, z⟩ ≤ ψ (hypothesis ℓ m f) ⟨m, z⟩ := by
  let Least (e : Edge (side m)) : Prop :=
    ∀ g, ψ (hypothesis ℓ m e) ⟨m, z⟩ ≤ ψ (hypothesis ℓ m g) ⟨m, z⟩
  have step {e f} (linked : Linked z e f) (least : Least f) : Least e := fun g =>
    Std.le_trans (Std.not_lt.1 fun larger =>
      not_learns_of_linked archimedean induced linked least larger learns) (least g)
  obtain ⟨start, _, least⟩ := exists_minimises (P := fun _ => True)
    (fun g => ψ (hypothesis ℓ m g) ⟨m, z⟩) (edges _) (fun g _ => mem_edges g) ⟨e, trivial⟩
  refine spreads (z := z) (P := Least) (fun _ _ linked => ?_) start e (fun g => least g trivial) f
  exact ⟨step ⟨linked.1.symm, linked.2.imp fun _ => And.symm⟩, step linked⟩

end Tripartite

open Learning Tripartite

/-- **Finding 10.** -/
theorem finding_10 : Statement.finding_10 := by
  intro ℓ R _ ψ archimedean ⟨⟨B, inducedB⟩, allLearn⟩
  obtain ⟨A, follows, contrary⟩ :=
    exists_contrary fun S x => Minimises (fun h => empiricalRisk h S + ψ h x) (hypotheses ℓ)
  have induced : SoftLocal (hypotheses ℓ) ψ A := fun S realizable x =>
    follows S x ((inducedB S realizable x).imp fun _ => And.left)
  have learns := allLearn A induced
  refine not_learns (fun m => ?_) learns
  obtain ⟨rank, injective, _⟩ := exists_rank (fun _ => 0) (edges (side m)) mem_edges
  refine exists_le_expectedError_of_errs m (rank := fun _ => rank) (fun _ => injective) ?_
  intro a z₀ zs z ⟨f, _, first, wrong⟩ right
  have fits : Fits (hypothesis ℓ m f) ((z₀ :: zs).map fun z => (⟨m, z⟩, ⟨m, a⟩)) :=
    List.forall_mem_map.2 fun z mem => by simp [first.1 z mem]
  obtain ⟨h, ⟨member, best⟩, output⟩ := induced _ ⟨_, ⟨m, f, rfl⟩, fits⟩ ⟨m, z⟩
  obtain ⟨g, rfl⟩ := exists_edge_of_label member (output.symm.trans right)
  refine contrary _ _ ⟨m, z⟩ (hypothesis ℓ m f) ⟨⟨m, f, rfl⟩, fun k hk => ?_⟩ (by simpa) right
  refine Std.le_trans (Lean.Grind.OrderedAdd.add_le_add ?_ ?_) (best k hk)
  · exact Std.le_trans (Std.le_of_eq (empiricalRisk_eq_zero fits)) (empiricalRisk_nonneg ..)
  · exact le_of_learns archimedean induced learns z f g

end Paper
