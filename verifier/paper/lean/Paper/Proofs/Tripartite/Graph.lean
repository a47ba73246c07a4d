import Paper.Statements.Tripartite

/-!
# The complete tripartite graph, and the hypotheses of its edges
-/

namespace Paper.Tripartite
open Learning

variable {N : Nat}

/-- The list of edges is complete. -/
theorem mem_edges (e : Edge N) : e ∈ edges N := by
  obtain ⟨r, i, j⟩ := e
  simp [edges, List.mem_finRange]

/-- An edge has two different endpoints. -/
theorem endpoint_inj {e : Edge N} {b c : Bool} : endpoint e b = endpoint e c ↔ b = c := by
  obtain ⟨r, i, j⟩ := e
  cases b <;> cases c <;> simp [endpoint] <;> omega

/-- An edge is determined by its endpoints. -/
theorem eq_of_endpoints {e f : Edge N} (shared : ∀ b, ∃ c, endpoint f b = endpoint e c) :
    f = e := by
  obtain ⟨r, i, j⟩ := e
  obtain ⟨s, k, l⟩ := f
  obtain ⟨b, first⟩ := shared false
  obtain ⟨c, second⟩ := shared true
  cases b <;> cases c <;> simp only [endpoint, Prod.mk.injEq] at first second ⊢ <;> omega

/-- The `2 N` edges at a vertex. -/
def incident : Vertex N → List (Edge N)
  | (r, i) => (List.finRange N).map (fun j => (r, i, j)) ++ (List.finRange N).map (r + 2, ·, i)

/-- Every vertex has degree `2 N`. -/
theorem length_incident (a : Vertex N) : (incident a).length = 2 * N := by
  simp [incident, Nat.two_mul]

/-- No edge is listed twice at a vertex. -/
theorem nodup_incident (a : Vertex N) : (incident a).Nodup := by
  obtain ⟨r, i⟩ := a
  refine List.nodup_append.2 ⟨?_, ?_, ?_⟩
  · exact (List.nodup_finRange N).map _ (by simp)
  · exact (List.nodup_finRange N).map _ (by simp)
  · simp only [List.forall_mem_map, ne_eq, Prod.mk.injEq]
    omega

/-- The edges at a vertex are those that have it as an endpoint. -/
theorem mem_incident {a : Vertex N} {e : Edge N} : e ∈ incident a ↔ ∃ b, endpoint e b = a := by
  obtain ⟨r, i⟩ := a
  obtain ⟨s, k, l⟩ := e
  have shift : r + 2 = s ↔ s + 1 = r := by omega
  simp only [incident, List.mem_append, List.mem_map, List.mem_finRange, true_and, Prod.mk.injEq,
    Bool.exists_bool, endpoint, shift]
  grind only

/-- The parts are not empty. -/
theorem side_pos (m : Scale) : 0 < side m :=
  Nat.pow_pos (by decide)

/-- On an orientation of its own graph, a hypothesis gives the head of its edge. -/
@[simp] theorem hypothesis_own (ℓ : Endpoints) (m : Scale) (e : Edge (side m))
    (z : Orientation (side m)) : hypothesis ℓ m e ⟨m, z⟩ = ⟨m, head z e⟩ := by
  simp [hypothesis]

/-- A hypothesis gives only the endpoints of its edge. -/
theorem exists_hypothesis_eq (ℓ : Endpoints) (m : Scale) (e : Edge (side m)) (x : Point) :
    ∃ b, hypothesis ℓ m e x = ⟨m, endpoint e b⟩ := by
  unfold hypothesis
  split <;> exact ⟨_, rfl⟩

/-- One label of the graph `G_m` confines the version space to the edges of that graph. -/
theorem exists_edge_of_versionSpace {ℓ : Endpoints} {S : Sample Point Label} {h : Point → Label}
    {x : Point} {a : Label} (mem : (x, a) ∈ S) (fits : VersionSpace (hypotheses ℓ) S h) :
    ∃ e, h = hypothesis ℓ a.1 e := by
  obtain ⟨⟨m, e, rfl⟩, fits⟩ := fits
  obtain ⟨b, value⟩ := exists_hypothesis_eq ℓ m e x
  obtain rfl : a = ⟨m, endpoint e b⟩ := (fits _ mem).symm.trans value
  exact ⟨e, rfl⟩

end Paper.Tripartite
