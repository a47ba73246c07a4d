import Learning.Components
import Learning.Sampling
import Paper.Statements.Poisoned

/-!
# The blocks of a poisoned class: their hypotheses, markers and labels
-/

namespace Paper.Poisoned

open Learning

variable {Z : Sizes} {t s : Name Z} {x : Point Z}

/-- A hypothesis gives `$` just outside its block. -/
theorem hypothesis_eq_dollar : hypothesis t x = .dollar ↔ x.block ≠ t.block := by
  unfold hypothesis
  repeat' split
  all_goals simp_all

/-- A hypothesis gives `⋆` just where its kind says so, in its block. -/
theorem hypothesis_eq_star : hypothesis t x = .star ↔ x.block = t.block ∧ t.kind.star x.index := by
  unfold hypothesis
  repeat' split
  all_goals simp_all

/-- The only private label that a hypothesis gives is its own. -/
theorem eq_of_hypothesis_eq_name (names : hypothesis t x = .name s) : t = s := by
  unfold hypothesis at names
  repeat' split at names
  all_goals simp_all

/-- The marker `p_{j,i}`. -/
def marker (j : Nat) (i : Fin (Z.markers j)) : Point Z :=
  ⟨j, 2 * Z.hidden j + Z.markers j + i, by omega⟩

/-- A fallback gives `⋆` all over its block, except at its marker. -/
theorem fallback_eq_star {j : Nat} {i : Fin (Z.markers j)} :
    hypothesis ⟨j, .fallback i⟩ x = .star ↔ x.block = j ∧ x ≠ marker j i := by
  obtain ⟨b, index⟩ := x
  rw [hypothesis_eq_star]
  refine and_congr_right fun (same : b = j) => ?_
  subst same
  simp [Kind.star, marker, Fin.ext_iff]

/-- The markers of block `j`. -/
def markerList (Z : Sizes) (j : Nat) : List (Point Z) :=
  (List.finRange (Z.markers j)).map (marker j)

/-- The number of markers. -/
theorem length_markerList (j : Nat) : (markerList Z j).length = Z.markers j := by
  simp [markerList]

/-- The markers are distinct. -/
theorem nodup_markerList (j : Nat) : (markerList Z j).Nodup :=
  List.pairwise_map.mpr ((List.nodup_finRange _).imp fun differ => by
    simpa [marker, Fin.ext_iff] using differ)

/-- All hypotheses of a block. -/
def Kind.all (n k : Nat) : List (Kind n k) :=
  (List.finRange n).map .fallback ++ (draws [true, false] (2 * k + 2 * n)).filterMap fun A =>
    if h : A.length = 2 * k + 2 * n ∧ A.count true = k + n then some (.cantor A h.1 h.2) else none

/-- Each hypothesis of a block is listed. -/
theorem Kind.mem_all {n k : Nat} : ∀ kind : Kind n k, kind ∈ Kind.all n k
  | .fallback i => List.mem_append_left _ (List.mem_map_of_mem (List.mem_finRange i))
  | .cantor A length half => List.mem_append_right _ <|
    List.mem_filterMap.mpr ⟨A, mem_draws.mpr ⟨length, by simp⟩, dif_pos ⟨length, half⟩⟩

/-- The hypotheses of block `j`. -/
def members (Z : Sizes) (j : Nat) : List (Point Z → Label Z) :=
  (Kind.all _ _).map fun kind => hypothesis ⟨j, kind⟩

/-- Each hypothesis is listed in its block. -/
theorem mem_members (t : Name Z) : hypothesis t ∈ members Z t.block :=
  List.mem_map.mpr ⟨t.kind, t.kind.mem_all, rfl⟩

/-- A poisoned class is a union of finite components. -/
theorem finiteComponents (Z : Sizes) :
    FiniteComponents (poisonedClass Z) .dollar (·.block) (members Z) where
  has_background := .inl rfl
  finite j := by
    refine ⟨(List.finRange _).map (Point.mk j), ?_⟩
    rintro ⟨_, index⟩ rfl
    exact List.mem_map_of_mem (List.mem_finRange index)
  supported _ := Or.imp_right fun ⟨t, same⟩ => same ▸
    ⟨t.block, mem_members t, fun _ => hypothesis_eq_dollar.mpr⟩

end Paper.Poisoned
