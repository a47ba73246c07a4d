import Learning.Sampling
import Paper.Statements.Blocks

/-!
# What a hard regularizer selects in a class of blocks

If the all-`$` hypothesis comes first, the output is that hypothesis, or the target, or a hypothesis
of the target's block on a sample that shows only `⋆` there.
-/

namespace Paper.Blocks
open Learning

variable {size : Nat → Nat} {allowed : Nat → List Nat → Prop} {n k : Nat} {A B : List Nat}

/-- A hypothesis gives `$` just outside its block. -/
theorem marked_eq_dollar {x : Point size} : marked n A x = .dollar ↔ x.block ≠ n := by
  grind only [marked]

/-- A hypothesis of a non-empty block is not the all-`$` one. -/
theorem marked_ne_background (positive : 0 < size n) : marked (size := size) n A ≠ background :=
  fun same => marked_eq_dollar.1 (congrFun same ⟨n, 0, positive⟩) rfl

/-- Two hypotheses of one block differ on their two sets, unless these are the same. -/
theorem marked_ne_marked {x : Point size} :
    marked n B x ≠ marked n A x ↔ x.block = n ∧ B ≠ A ∧ (x.index ∈ A ∨ x.index ∈ B) := by
  grind only [marked]

/-- A hypothesis determines its block and its set. -/
theorem marked_inj (positive : 0 < size n) (inA : ∀ i ∈ A, i < size n) (inB : ∀ i ∈ B, i < size k)
    (same : marked (size := size) k B = marked n A) : k = n ∧ B = A := by
  obtain rfl : k = n := by
    have := congrFun same ⟨n, 0, positive⟩
    grind only [marked]
  refine ⟨rfl, Decidable.byContradiction fun other => ?_⟩
  have absent (i : Nat) (mem : i ∈ A ∨ i ∈ B) : False :=
    marked_ne_marked.2 ⟨rfl, other, mem⟩ (congrFun same ⟨k, i, mem.elim (inA i) (inB i)⟩)
  rw [List.eq_nil_iff_forall_not_mem.2 fun i mem => absent i (.inl mem),
    List.eq_nil_iff_forall_not_mem.2 fun i mem => absent i (.inr mem)] at other
  exact other rfl

/-- The first `n` points of the block `n`. -/
def firstPoints (room : n ≤ size n) : List (Point size) :=
  (List.finRange n).map fun i => ⟨n, i.val, Nat.lt_of_lt_of_le i.isLt room⟩

/-- The first points are distinct. -/
theorem nodup_firstPoints (room : n ≤ size n) : (firstPoints room).Nodup :=
  (List.nodup_finRange n).map _ (by simp [Fin.ext_iff])

/-- Every pattern on the first points is that of a set of their indices. -/
theorem exists_sublist (room : n ≤ size n) (pattern : Point size → Bool) :
    ∃ A : List Nat, A.Sublist (List.range n) ∧
      ∀ x ∈ firstPoints room, x.block = n ∧ (x.index ∈ A ↔ pattern x) := by
  refine ⟨(List.range n).filter fun i => ∃ inside : i < size n, pattern ⟨n, i, inside⟩,
    List.filter_sublist, List.forall_mem_map.2 fun i _ => ?_⟩
  simp [Nat.lt_of_lt_of_le i.isLt room]

variable {ψ : (Point size → Label) → Nat} {g h : Point size → Label} {xs : List (Point size)}
  (first : ∀ h, hypotheses size allowed h → h ≠ background → ψ background < ψ h)
include first

/-- On a sample of `$` alone, the all-`$` hypothesis is selected. -/
theorem eq_background (least : Minimises ψ (VersionSpace (hypotheses size allowed) (label h xs)) g)
    (blank : ∀ x ∈ xs, h x = .dollar) : g = background :=
  Classical.byContradiction fun other => Nat.not_le.2 (first g least.1.1 other)
    (least.2 _ ⟨.inl rfl, fits_label.2 fun x mem => (blank x mem).symm⟩)

/-- The selected hypothesis is the all-`$` one, or the target, or lies in the target's block and
comes no later than the hypothesis of any set that the sample misses. -/
theorem selected_cases (positive : 1 ≤ n)
    (least : Minimises ψ (VersionSpace (hypotheses size allowed) (label (marked n A) xs)) g) :
    g = background ∨ g = marked n A ∨ ∃ B, allowed n B ∧ g = marked n B ∧
      ∀ C, allowed n C → (∀ x ∈ xs, x.block = n → x.index ∉ C) → ψ g ≤ ψ (marked n C) := by
  by_cases visited : ∃ x ∈ xs, x.block = n
  case neg =>
    exact .inl (eq_background first least fun x mem =>
      marked_eq_dollar.2 fun here => visited ⟨x, mem, here⟩)
  obtain ⟨x, mem, here⟩ := visited
  obtain ⟨⟨rfl | ⟨k, B, _, ok, rfl⟩, fits⟩, least⟩ := least
  · exact .inl rfl
  rw [fits_label] at fits
  obtain rfl : k = n := by
    have := fits x mem
    clear fits least first
    grind only [marked]
  by_cases same : B = A
  · exact .inr (.inl (same ▸ rfl))
  refine .inr (.inr ⟨B, ok, rfl, fun C okC missed => ?_⟩)
  refine least _ ⟨.inr ⟨k, C, positive, okC, rfl⟩, fits_label.2 fun y seen => ?_⟩
  refine Decidable.byContradiction fun differs => ?_
  obtain ⟨inside, _, inA | inC⟩ := marked_ne_marked.1 differs
  · exact marked_ne_marked.2 ⟨inside, same, .inl inA⟩ (fits y seen)
  · exact missed y seen inside inC

end Paper.Blocks
