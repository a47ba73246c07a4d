import Learning.Dimensions
import Learning.Finite.Kernel

/-!
# A test on every set of so many points

The kernel frees its memory only between theorems, so a long loop is split into several.
-/

namespace Learning

open Kernel

variable {X : Type} {test : List X → Bool} {pool chosen : List X} {k : Nat}

/-- `test` holds of `chosen` together with any `k` entries of `pool`. -/
noncomputable def everySubset (test : List X → Bool) (pool : List X) : Nat → List X → Bool :=
  fold pool (fun k chosen => Nat.rec (test chosen) (fun _ _ => true) k)
    fun x rest k chosen => Nat.rec (test chosen)
      (fun fewer _ => choose (rest fewer (x :: chosen)) (rest k chosen) false) k

theorem everySubset_zero : everySubset test pool 0 chosen = test chosen := by
  cases pool <;> rfl

theorem everySubset_cons {x : X} : everySubset test (x :: pool) (k + 1) chosen =
    (everySubset test pool k (x :: chosen) && everySubset test pool (k + 1) chosen) := by
  show choose (everySubset test pool k (x :: chosen)) (everySubset test pool (k + 1) chosen) _ = _
  simp

/-- The sets with the first entry of the pool, and those without it, are all the sets. -/
theorem everySubset_split {x : X} (within : everySubset test pool k (x :: chosen) = true)
    (without : everySubset test pool (k + 1) chosen = true) :
    everySubset test (x :: pool) (k + 1) chosen = true := by
  rw [everySubset_cons, within, without, Bool.and_self]

theorem test_of_everySubset {S : List X} (sub : S.Sublist pool)
    (ok : everySubset test pool S.length chosen) : test (S.reverse ++ chosen) := by
  induction sub generalizing chosen with
  | slnil => exact ok
  | @cons S pool x _ ih =>
    cases S with
    | nil => simpa [everySubset_zero] using ok
    | cons y S =>
      rw [List.length_cons, everySubset_cons, Bool.and_eq_true] at ok
      exact ih ok.2
  | cons_cons x _ ih =>
    rw [List.length_cons, everySubset_cons, Bool.and_eq_true] at ok
    simpa using ih ok.1

/-- Among `k` or more distinct points there are `k` on which the test holds. -/
theorem exists_subset_test {p : Nat} {test : List (Fin p) → Bool} {E : List (Fin p)}
    (ok : everySubset test (List.finRange p) k []) (nodup : E.Nodup) (large : k ≤ E.length) :
    ∃ S : List (Fin p), S.Nodup ∧ S ⊆ E ∧ test S := by
  let sorted := (List.finRange p).filter (· ∈ E)
  have same : sorted.Perm E :=
    (List.perm_ext_iff_of_nodup ((List.nodup_finRange p).filter _) nodup).2 (by simp)
  have sub : (sorted.take k).Sublist (List.finRange p) :=
    (List.take_sublist ..).trans List.filter_sublist
  have length : (sorted.take k).length = k := List.length_take_of_le (same.length_eq ▸ large)
  refine ⟨(sorted.take k).reverse, ?_, ?_, ?_⟩
  · exact (List.reverse_perm _).nodup_iff.2 (sub.nodup (List.nodup_finRange p))
  · exact fun x mem => same.subset (List.mem_of_mem_take (List.mem_reverse.1 mem))
  · exact List.append_nil (List.reverse _) ▸ test_of_everySubset sub (length.symm ▸ ok)

/-- No more than `d` points are shattered, if each set of `d + 1` passes a test that no part of a
shattered set passes. -/
theorem dimensionAtMost_of_everySubset {p d : Nat} {Shatters : List (Fin p) → Prop}
    {test : List (Fin p) → Bool} (sound : ∀ S E, S.Nodup → S ⊆ E → test S → ¬ Shatters E)
    (ok : everySubset test (List.finRange p) (d + 1) []) : DimensionAtMost Shatters d := by
  intro E nodup shattered
  refine Nat.le_of_not_lt fun large => ?_
  obtain ⟨S, distinct, sub, passes⟩ := exists_subset_test ok nodup large
  exact sound S E distinct sub passes shattered

/-- A list of at most `k` entries of the pool lies within `k` places of it. -/
theorem exists_sublist_superset [DecidableEq X] (nodup : pool.Nodup) {E : List X}
    (small : E.length ≤ k) (room : k ≤ pool.length) :
    ∃ S : List X, S.Sublist pool ∧ S.length = k ∧ ∀ x ∈ E, x ∈ pool → x ∈ S := by
  induction pool generalizing E k with
  | nil => exact ⟨[], .slnil, by simp at room; simp [room], by simp⟩
  | cons a pool ih =>
    obtain ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    by_cases full : k = (a :: pool).length
    · exact ⟨a :: pool, .refl _, full.symm, fun _ _ => id⟩
    have room : k ≤ pool.length := by grind
    by_cases needed : a ∈ E
    · have positive := List.length_pos_of_mem needed
      obtain ⟨S, sub, length, holds⟩ := @ih (k - 1) nodup (E.erase a) (by grind) (by omega)
      exact ⟨a :: S, sub.cons_cons a, by grind, by grind⟩
    · obtain ⟨S, sub, length, holds⟩ := ih nodup small room
      exact ⟨S, sub.cons a, length, by grind⟩

/-- Any `k` points or fewer lie among some on which the test holds. -/
theorem exists_superset_test {p : Nat} {test : List (Fin p) → Bool} {E : List (Fin p)}
    (ok : everySubset test (List.finRange p) k []) (small : E.length ≤ k) (room : k ≤ p) :
    ∃ S : List (Fin p), E ⊆ S ∧ test S := by
  obtain ⟨S, sub, rfl, holds⟩ :=
    exists_sublist_superset (List.nodup_finRange p) small (by simpa using room)
  refine ⟨S.reverse, fun x mem => ?_, by simpa using test_of_everySubset sub ok⟩
  exact List.mem_reverse.2 (holds x mem (List.mem_finRange x))

end Learning
