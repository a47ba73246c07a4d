import Learning.Definitions

/-!
# Potentials in an ordered field

A countable strict partial order embeds in any ordered field. A finite system of strict difference
constraints has a solution if all its closed walks are positive. Both place one value at a time.
-/

namespace Learning

variable {α R : Type} [OrderedField R]

/-! ## Placing one value -/

/-- There is room above finitely many values. -/
theorem exists_above (L : List R) : ∃ t, ∀ l ∈ L, l < t := by
  induction L with
  | nil => exact ⟨0, by simp⟩
  | cons l L ih =>
    obtain ⟨t, above⟩ := ih
    by_cases l < t
    · exact ⟨t, by grind⟩
    · exact ⟨l + 1, by grind⟩

/-- There is room between finitely many values and one that is above them. -/
theorem exists_above_and_lt (L : List R) (u : R) (h : ∀ l ∈ L, l < u) :
    ∃ t, t < u ∧ ∀ l ∈ L, l < t := by
  induction L with
  | nil => exact ⟨u - 1, by grind, by simp⟩
  | cons l L ih =>
    rw [List.forall_mem_cons] at h
    obtain ⟨t, below, above⟩ := ih h.2
    by_cases l < t
    · exact ⟨t, below, by grind⟩
    · exact ⟨(l + u) / 2, by grind, by grind⟩

/-- There is room between two finite sets, if one is below the other. -/
theorem exists_between (L U : List R) (h : ∀ u ∈ U, ∀ l ∈ L, l < u) :
    ∃ t, (∀ l ∈ L, l < t) ∧ ∀ u ∈ U, t < u := by
  induction U with
  | nil => simpa using exists_above L
  | cons u U ih =>
    rw [List.forall_mem_cons] at h
    obtain ⟨t, above, below⟩ := ih h.2
    obtain ⟨t', below', above'⟩ := exists_above_and_lt L u h.1
    by_cases t < u
    · exact ⟨t, above, by grind⟩
    · exact ⟨t', above', by grind⟩

/-- The value between two finite sets can avoid a third. -/
theorem exists_between_not_mem (L U taken : List R) (h : ∀ u ∈ U, ∀ l ∈ L, l < u) :
    ∃ t, (∀ l ∈ L, l < t) ∧ (∀ u ∈ U, t < u) ∧ t ∉ taken := by
  induction taken generalizing L with
  | nil => simpa using exists_between L U h
  | cons a taken ih =>
    by_cases low : ∀ u ∈ U, a < u
    · obtain ⟨t, above, below, fresh⟩ := ih (a :: L) (by grind)
      rw [List.forall_mem_cons] at above
      exact ⟨t, above.2, below, by grind⟩
    · obtain ⟨t, above, below, fresh⟩ := ih L h
      exact ⟨t, above, below, by grind⟩

/-! ## Embedding a countable order -/

/-- Below `n`, the values of `v` are positive and distinct, and increase along `r`. -/
private structure EmbedsBelow (r : Nat → Nat → Prop) (n : Nat) (v : Nat → R) : Prop where
  positive : ∀ i, i < n → 0 < v i
  injective : ∀ i j, i < n → j < n → v i = v j → i = j
  increasing : ∀ i j, i < n → j < n → r i j → v i < v j

/-- An embedding of the numbers below `n` extends to `n`. -/
private theorem EmbedsBelow.extend {r : Nat → Nat → Prop} (irrefl : ∀ i, ¬ r i i)
    (trans : ∀ i j k, r i j → r j k → r i k) {n : Nat} {v : Nat → R} (old : EmbedsBelow r n v) :
    ∃ t, EmbedsBelow r (n + 1) fun i => if i = n then t else v i := by
  classical
  have room := exists_between_not_mem
    (0 :: ((List.range n).filter (r · n)).map v)
    (((List.range n).filter (r n ·)).map v)
    ((List.range n).map v)
  simp only [List.forall_mem_cons, List.forall_mem_map] at room
  simp only [List.mem_filter, List.mem_range, List.mem_map, decide_eq_true_eq] at room
  obtain ⟨t, ⟨positive, above⟩, below, fresh⟩ := room fun j hj =>
    ⟨old.positive j hj.1, fun i hi => old.increasing i j hi.1 hj.1 (trans i n j hi.2 hj.2)⟩
  clear room trans
  refine ⟨t, fun i => ?_, fun i j => ?_, fun i j => ?_⟩
  · have := old.positive i
    grind
  · have := old.injective i j
    grind
  · have := old.increasing i j
    grind

/-- A strict partial order on the natural numbers embeds in the positive elements of `R`. -/
theorem exists_embedding {r : Nat → Nat → Prop} (irrefl : ∀ i, ¬ r i i)
    (trans : ∀ i j k, r i j → r j k → r i k) :
    ∃ v : Nat → R, (∀ i, 0 < v i) ∧ (∀ i j, v i = v j → i = j) ∧ ∀ i j, r i j → v i < v j := by
  let stage (n : Nat) : {v : Nat → R // EmbedsBelow r n v} :=
    n.rec ⟨fun _ => 0, by simp, by simp, by simp⟩
      fun _ old => ⟨_, (old.2.extend irrefl trans).choose_spec⟩
  have stable (n i : Nat) (less : i < n) : (stage n).1 i = (stage (i + 1)).1 i := by
    induction n with
    | zero => omega
    | succ n ih =>
      by_cases last : i = n
      · rw [last]
      · exact (if_neg last).trans (ih (by omega))
  refine ⟨fun i => (stage (i + 1)).1 i, fun i => ?_, fun i j => ?_, fun i j => ?_⟩
  · exact (stage (i + 1)).2.positive i (by omega)
  · have := (stage (i + j + 1)).2.injective i j (by omega) (by omega)
    rwa [stable _ i (by omega), stable _ j (by omega)] at this
  · have := (stage (i + j + 1)).2.increasing i j (by omega) (by omega)
    rwa [stable _ i (by omega), stable _ j (by omega)] at this

/-! ## Strict difference constraints -/

/-- The constraint `x target - x source < bound` on a potential `x`. -/
structure StrictBound (α R : Type) where
  source : α
  target : α
  bound : R

/-- `Chained C a b w`: one or more constraints of `C` lead from `a` to `b`, with bounds that sum to
`w`. -/
inductive Chained (C : List (StrictBound α R)) : α → α → R → Prop
  | single {c} : c ∈ C → Chained C c.source c.target c.bound
  | join {a b c w w'} : Chained C a b w → Chained C b c w' → Chained C a c (w + w')

/-- Fourier-Motzkin elimination: the constraints without the vertex `v`, and the sum of each one
into `v` with each one out of it. -/
private theorem exists_elimination (C : List (StrictBound α R)) (v : α) :
    ∃ C' : List (StrictBound α R), ∀ c, c ∈ C' ↔ c.source ≠ v ∧ c.target ≠ v ∧
      (c ∈ C ∨ ∃ d ∈ C, ∃ e ∈ C, d.target = v ∧ e.source = v ∧
        c = ⟨d.source, e.target, d.bound + e.bound⟩) := by
  classical
  let sums : List (StrictBound α R) :=
    (C.filter (·.target = v)).flatMap fun d =>
      (C.filter (·.source = v)).map fun e => ⟨d.source, e.target, d.bound + e.bound⟩
  refine ⟨(C ++ sums).filter fun c => c.source ≠ v ∧ c.target ≠ v, fun c => ?_⟩
  simp only [sums, List.mem_filter, List.mem_append, List.mem_flatMap, List.mem_map,
    decide_eq_true_eq]
  grind

/-- A potential that meets the constraints left by eliminating `v` extends to `v`. -/
private theorem exists_potential_of_elimination (C : List (StrictBound α R)) (v : α) (x : α → R)
    (loops : ∀ c ∈ C, c.source = c.target → 0 < c.bound)
    (kept : ∀ c ∈ C, c.source ≠ v → c.target ≠ v → x c.target - x c.source < c.bound)
    (sums : ∀ d ∈ C, ∀ e ∈ C, d.target = v → e.source = v → d.source ≠ v → e.target ≠ v →
      x e.target - x d.source < d.bound + e.bound) :
    ∃ x : α → R, ∀ c ∈ C, x c.target - x c.source < c.bound := by
  classical
  have room := exists_between
    ((C.filter fun e => e.source = v ∧ e.target ≠ v).map fun e => x e.target - e.bound)
    ((C.filter fun d => d.target = v ∧ d.source ≠ v).map fun d => x d.source + d.bound)
  simp only [List.forall_mem_map, List.mem_filter, decide_eq_true_eq] at room
  obtain ⟨t, above, below⟩ := room fun d hd e he => by
    have := sums d hd.1 e he.1 hd.2.1 he.2.1 hd.2.2 he.2.2
    grind only
  refine ⟨fun a => if a = v then t else x a, fun c hc => ?_⟩
  have cases := And.intro (And.intro (above c) (below c)) (And.intro (loops c hc) (kept c hc))
  clear room above below loops kept sums
  grind

/-- Strict difference constraints on the vertices `V` have a solution, if every closed chain of them
has a positive sum. -/
theorem exists_potential (V : List α) (C : List (StrictBound α R))
    (inside : ∀ c ∈ C, c.source ∈ V ∧ c.target ∈ V) (positive : ∀ a w, Chained C a a w → 0 < w) :
    ∃ x : α → R, ∀ c ∈ C, x c.target - x c.source < c.bound := by
  induction V generalizing C with
  | nil => exact ⟨fun _ => 0, fun c hc => by simpa using inside c hc⟩
  | cons v V ih =>
    obtain ⟨C', mem⟩ := exists_elimination C v
    have inside' (c) (hc : c ∈ C') : c.source ∈ V ∧ c.target ∈ V := by
      obtain ⟨source, target, old | ⟨d, hd, e, he, _, _, rfl⟩⟩ := (mem c).1 hc
      · simpa [source, target] using inside c old
      · exact ⟨List.mem_of_ne_of_mem source (inside d hd).1,
          List.mem_of_ne_of_mem target (inside e he).2⟩
    have lift {a b w} (chain : Chained C' a b w) : Chained C a b w := by
      induction chain with
      | single hc =>
        obtain ⟨_, _, old | ⟨d, hd, e, he, into, out, rfl⟩⟩ := (mem _).1 hc
        · exact .single old
        · exact .join (into ▸ .single hd : Chained C _ v _) (out ▸ .single he)
      | join _ _ first second => exact .join first second
    obtain ⟨x, meets⟩ := ih C' inside' fun a w chain => positive a w (lift chain)
    apply exists_potential_of_elimination C v x
    · intro c hc loop
      have chain := Chained.single hc
      exact positive _ _ (loop ▸ chain)
    · exact fun c hc source target => meets c ((mem c).2 ⟨source, target, .inl hc⟩)
    · intro d hd e he into out source target
      exact meets ⟨d.source, e.target, d.bound + e.bound⟩
        ((mem _).2 ⟨source, target, .inr ⟨d, hd, e, he, into, out, rfl⟩⟩)

end Learning
