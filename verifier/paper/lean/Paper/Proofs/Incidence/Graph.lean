import Learning.Order
import Paper.Proofs.Planes.Mixing
import Paper.Statements.Incidence

/-!
# The graph of an incidence class: (4), (7), and the labels of a hypothesis
-/

namespace Paper.Incidence

open Learning

variable {P : Planes} {u v : Vertex P} {x : Point P}

/-- The vertices of component `n`. -/
def vertices (P : Planes) (n : Nat) : List (Vertex P) :=
  (List.finRange 3).flatMap fun r => (List.finRange _).map fun i => ⟨n, r, i⟩

/-- `vertices` lists just the vertices of its component. -/
theorem mem_vertices {n : Nat} : v ∈ vertices P n ↔ v.component = n := by
  simp only [vertices, List.mem_flatMap, List.mem_map, List.mem_finRange, true_and]
  constructor
  · rintro ⟨r, i, rfl⟩
    rfl
  · rintro rfl
    exact ⟨v.layer, v.index, rfl⟩

/-- An out-neighbour is a line through the vertex, in the next layer. -/
theorem mem_out : u ∈ v.out ↔
    ∃ l, (P.plane v.component v.layer).on v.index l ∧ ⟨v.component, v.layer + 1, l⟩ = u := by
  simp [Vertex.out]

/-- An out-neighbour lies in the same component, and in the next layer. -/
theorem layer_of_mem_out (out : u ∈ v.out) : u.component = v.component ∧ u.layer = v.layer + 1 := by
  obtain ⟨l, -, rfl⟩ := mem_out.mp out
  exact ⟨rfl, rfl⟩

/-- No vertex is its own out-neighbour. -/
theorem ne_of_mem_out (out : u ∈ v.out) : u ≠ v := by
  rintro rfl
  have := (layer_of_mem_out out).2
  omega

/-- A support lies in one component. -/
theorem component_of_mem_support (member : u ∈ v.support) : u.component = v.component := by
  obtain rfl | out := List.mem_cons.mp member
  · rfl
  · exact (layer_of_mem_out out).1

/-- The out-neighbours are distinct. -/
theorem nodup_out (v : Vertex P) : v.out.Nodup :=
  List.pairwise_map.mpr (((List.nodup_finRange _).filter _).imp fun differ => by simpa using differ)

/-- A vertex has `q + 1` out-neighbours. -/
theorem length_out (v : Vertex P) : v.out.length = P.order v.component + 1 := by
  rw [Vertex.out, List.length_map, ← List.countP_eq_length_filter]
  exact (P.plane v.component v.layer).count_lines v.index

/-- Two distinct vertices share at most one out-neighbour. -/
theorem eq_of_mem_out {w a b : Vertex P} (differ : v ≠ w) (av : a ∈ v.out) (aw : a ∈ w.out)
    (bv : b ∈ v.out) (bw : b ∈ w.out) : a = b := by
  obtain ⟨n, r, i⟩ := v
  obtain ⟨n', r', j⟩ := w
  obtain rfl : n = n' := (layer_of_mem_out av).1.symm.trans (layer_of_mem_out aw).1
  obtain rfl : r = r' := by
    have : r + 1 = r' + 1 := (layer_of_mem_out av).2.symm.trans (layer_of_mem_out aw).2
    omega
  obtain ⟨l, il, rfl⟩ := mem_out.mp av
  obtain ⟨k, ik, rfl⟩ := mem_out.mp bv
  have jl : (P.plane n r).on j l := by simpa [mem_out] using aw
  have jk : (P.plane n r).on j k := by simpa [mem_out] using bw
  rw [(P.plane n r).line_unique (by simpa using differ) il jl ik jk]

/-- `g_u` gives `$` just outside its component. -/
theorem hypothesis_eq_dollar : hypothesis u x = .dollar ↔ u.component ≠ x.owner.component := by
  unfold hypothesis
  repeat' split
  all_goals simp_all

/-- `g_u` gives `⋆` on its own block, and on half of each block that has `u` as an out-neighbour. -/
theorem hypothesis_eq_star : hypothesis u x = .star ↔
    u = x.owner ∨ ∃ out : u ∈ x.owner.out, x.bit ⟨u, out⟩ = false := by
  have := fun out : u ∈ x.owner.out => (layer_of_mem_out out).1
  unfold hypothesis
  split
  · grind
  · repeat' split
    all_goals simp [*]

/-- The only private label that `g_u` gives is its own. -/
theorem eq_of_hypothesis_eq_name (names : hypothesis u x = .name v) : u = v := by
  unfold hypothesis at names
  repeat' split at names
  all_goals simp_all

/-- `g_u` gives `⋆` only on blocks whose support has `u`. -/
theorem mem_support_of_star (star : hypothesis u x = .star) : u ∈ x.owner.support := by
  obtain own | ⟨out, -⟩ := hypothesis_eq_star.mp star
  · exact own ▸ List.mem_cons_self
  · exact List.mem_cons_of_mem _ out

end Incidence

open Learning Incidence

/-- **(4).** -/
theorem equation_4 : Statement.equation_4 := by
  intro P v w a b differ av aw bv bw
  have next {s t : Vertex P} (out : s ∈ t.out) := (layer_of_mem_out out).2
  have shared := @eq_of_mem_out P v w a b differ
  simp only [Vertex.support, List.mem_cons] at av aw bv bw
  have := @next a v
  have := @next a w
  have := @next b v
  have := @next b w
  clear next
  grind

/-- **(7).** The vertex is one at which `ψ` is largest. -/
theorem equation_7 : Statement.equation_7 := by
  intro P R _ ψ n
  obtain ⟨v, rfl, top⟩ := exists_minimises (fun v => -ψ v) (P := fun v => v.component = n)
    (vertices P n) (fun _ => mem_vertices.mpr) ⟨⟨n, 0, 0⟩, rfl⟩
  refine ⟨v, rfl, nodup_out v, length_out v, fun w out => ?_⟩
  have : -ψ v ≤ -ψ w := top w (layer_of_mem_out out).1
  grind only

end Paper
