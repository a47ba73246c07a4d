import Paper.Statements.Sufficient

/-!
The general definitions, decided on a small class by trying every function. An `example` shows that
what is decided for one sample is what the definition asks of each.
-/

namespace Rules
open Learning

/-- A type whose members can all be tried. -/
class Listed (α : Type) where
  all : List α
  complete : ∀ a, a ∈ all

variable {α : Type} {n k : Nat}

instance : Listed Bool := ⟨[false, true], by decide⟩

instance : Listed (Fin n) := ⟨List.finRange n, List.mem_finRange⟩

def functions [Listed α] : (n : Nat) → List (Fin n → α)
  | 0 => [Fin.elim0]
  | n + 1 => Listed.all.flatMap fun a => (functions n).map fun f i =>
    if zero : i = 0 then a else f (i.pred zero)

instance [Listed α] : Listed (Fin n → α) where
  all := functions n
  complete f := by
    induction n with
    | zero => exact List.mem_singleton.mpr (funext (·.elim0))
    | succ n ih =>
      refine List.mem_flatMap.mpr ⟨f 0, Listed.complete _, List.mem_map.mpr ?_⟩
      exact ⟨(f ·.succ), ih _, funext fun i => by by_cases zero : i = 0 <;> simp [zero]⟩

instance [Listed α] (p : α → Prop) [DecidablePred p] : Decidable (∀ a, p a) :=
  decidable_of_iff (Listed.all.all (p ·)) (by simp [Listed.complete])

instance [Listed α] (p : α → Prop) [DecidablePred p] : Decidable (∃ a, p a) :=
  decidable_of_iff (Listed.all.any (p ·)) (by simp [Listed.complete])

instance [DecidableEq α] : DecidableEq (Fin n → α) :=
  fun f g => decidable_of_iff (∀ i, f i = g i) funext_iff.symm

abbrev Function (n k : Nat) := Fin n → Fin k

def word (f : Function n k) : List Nat :=
  (List.finRange n).map (f ·)

abbrev ofRows (rows : List (List Nat)) : Class (Fin n) (Fin k) :=
  fun h => word h ∈ rows

def those (p : Function n k → Prop) [DecidablePred p] : List (List Nat) :=
  (Listed.all.filter (p ·)).map word

instance [Listed α] (cost : α → Rat) (P : α → Prop) [DecidablePred P] (a : α) :
    Decidable (Minimises cost P a) := by unfold Minimises; infer_instance

section
variable (H : Class (Fin n) (Fin k)) [DecidablePred H] (ψ : Function n k → Rat)
  (φ : Function n k → Fin n → Rat) (weight : Rat) (S : Sample (Fin n) (Fin k))
  (A : Learner (Fin n) (Fin k))

instance : Decidable (Realizable H S) := by unfold Realizable; infer_instance

instance (f) : Decidable (LocalChoice H φ S f) := by unfold LocalChoice; infer_instance

abbrev HardAt (f : Function n k) : Prop :=
  Realizable H S → Minimises ψ (VersionSpace H S) f

abbrev LocalAt (f : Function n k) : Prop :=
  Realizable H S → LocalChoice H φ S f

abbrev WeightedAt (f : Function n k) : Prop :=
  Minimises (objective ψ (fun _ => weight) S) H f

abbrev SoftAt (f : Function n k) : Prop :=
  Realizable H S → ∀ x, ∃ h, Minimises (fun h => empiricalRisk h S + φ h x) H h ∧ f x = h x

abbrev ConsistentAt (f : Function n k) : Prop :=
  Realizable H S → VersionSpace H S f

example : Hard H ψ A ↔ ∀ S, HardAt H ψ S (A S) := .rfl
example : Local H φ A ↔ ∀ S, LocalAt H φ S (A S) := .rfl
example : Weighted H ψ (fun _ => weight) A ↔ ∀ S, WeightedAt H ψ weight S (A S) := .rfl
example : SoftLocal H φ A ↔ ∀ S, SoftAt H φ S (A S) := .rfl
example : Consistent H A ↔ ∀ S, ConsistentAt H S (A S) := .rfl

variable (E : List (Fin n))

instance (B : Class (Fin n) Bool) [DecidablePred B] : Decidable (VCShatters B E) := by
  unfold VCShatters; infer_instance

instance : Decidable (NatarajanShatters H E) := by unfold NatarajanShatters; infer_instance

instance : Decidable (GraphShatters H E) := by unfold GraphShatters; infer_instance

instance (C : List (Function n k)) : Decidable (Pseudocube C E) := by
  unfold Pseudocube; infer_instance

instance (h) : DecidablePred (Disagreements H h) := by unfold Disagreements; infer_instance

instance : Decidable (Paper.Sufficient.OrderedShatters H ψ E) := by
  unfold Paper.Sufficient.OrderedShatters; infer_instance

end

/-- ψ at the point `x` has a value for each row. All values are in quarters. -/
def psi (rows values : List (List Nat)) (h : Function n k) (x : Nat) : Rat :=
  (values[x]![rows.idxOf (word h)]?.getD 0 : Nat) / 4

/-- For each sample, the outputs that each family allows. A global ψ is that at the point 0. -/
def outputs (n k : Nat) (rows values : List (List Nat)) (weight : Rat)
    (samples : List (Sample (Fin n) (Fin k))) : List (List (List (List Nat))) :=
  let ψ := psi (n := n) (k := k) rows values
  samples.map fun S => [
    those (HardAt (ofRows rows) (ψ · 0) S),
    those (LocalAt (ofRows rows) (ψ · ·) S),
    those (WeightedAt (ofRows rows) (ψ · 0) weight S),
    those (SoftAt (ofRows rows) (ψ · ·) S),
    those (ConsistentAt (ofRows rows) S)]

def sublists : List α → List (List α)
  | [] => [[]]
  | a :: others => (sublists others).flatMap fun some => [some, a :: some]

/-- The Natarajan, graph, DS and ordered disagreement dimensions. -/
def dimensions (n k : Nat) (rows values : List (List Nat)) : List Nat :=
  let H : Class (Fin n) (Fin k) := ofRows rows
  let members := Listed.all.filter (H ·)
  let largest (shatters : List (Fin n) → Bool) :=
    (((sublists (List.finRange n)).filter shatters).map List.length).max?.getD 0
  [largest (NatarajanShatters H ·),
    largest (GraphShatters H ·),
    largest fun E => (sublists members).any (Pseudocube · E),
    largest (Paper.Sufficient.OrderedShatters H (psi rows values · 0) ·)]

end Rules
