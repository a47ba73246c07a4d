/-!
# Loops that the kernel runs quickly

The kernel evaluates a bare recursor several times faster than a definition by pattern matching.
Each function here is a familiar one, written so. Its lemma says which.
-/

namespace Learning.Kernel

variable {α β : Type}

/-- `if c then a else b`. -/
noncomputable def choose (c : Bool) (a b : α) : α :=
  Bool.rec b a c

@[simp] theorem choose_eq (c : Bool) (a b : α) : choose c a b = if c then a else b := by
  cases c <;> rfl

/-- `List.foldr`. -/
noncomputable def fold (l : List α) (last : β) (f : α → β → β) : β :=
  List.rec last (fun a _ rest => f a rest) l

@[simp] theorem fold_nil (last : β) (f : α → β → β) : fold [] last f = last := rfl

@[simp] theorem fold_cons (a : α) (l : List α) (last : β) (f : α → β → β) :
    fold (a :: l) last f = f a (fold l last f) := rfl

/-- What holds at the start of a fold, and is kept by each step, holds at its end. -/
theorem fold_induction {P : β → Prop} {l : List α} {last : β} {f : α → β → β} (start : P last)
    (step : ∀ a ∈ l, ∀ b, P b → P (f a b)) : P (fold l last f) := by
  induction l with
  | nil => exact start
  | cons a l ih =>
    obtain ⟨here, later⟩ := List.forall_mem_cons.1 step
    exact here _ (ih later)

/-- `List.all`. -/
noncomputable def all (l : List α) (p : α → Bool) : Bool :=
  List.rec true (fun a _ rest => Bool.rec false rest (p a)) l

@[simp] theorem all_eq (l : List α) (p : α → Bool) : all l p = l.all p := by
  induction l with
  | nil => rfl
  | cons a l ih =>
    show choose (p a) (all l p) false = _
    simp [ih]

/-- `List.any`. -/
noncomputable def any (l : List α) (p : α → Bool) : Bool :=
  List.rec false (fun a _ rest => Bool.rec rest true (p a)) l

@[simp] theorem any_eq (l : List α) (p : α → Bool) : any l p = l.any p := by
  induction l with
  | nil => rfl
  | cons a l ih =>
    show choose (p a) true (any l p) = _
    simp [ih]

/-- `List.getD`. -/
noncomputable def get (l : List α) (i : Nat) (default : α) : α :=
  List.rec (motive := fun _ => Nat → α) (fun _ => default)
    (fun a _ rest i => Nat.rec a (fun j _ => rest j) i) l i

@[simp] theorem get_eq (l : List α) (i : Nat) (default : α) :
    get l i default = l.getD i default := by
  induction l generalizing i with
  | nil => rfl
  | cons a l ih =>
    cases i with
    | zero => rfl
    | succ j => exact ih j

/-- `List.getD` again, for a loop over all the places. The kernel remembers each tail, so a place
costs one step more than the place before it. -/
noncomputable def scan (l : List α) (i : Nat) (default : α) : α :=
  List.rec default (fun a _ _ => a)
    (Nat.rec l (fun _ rest => List.rec [] (fun _ tail _ => tail) rest) i : List α)

@[simp] theorem scan_eq (l : List α) (i : Nat) (default : α) :
    scan l i default = l.getD i default := by
  have tails : (Nat.rec l (fun _ rest => List.rec [] (fun _ tail _ => tail) rest) i : List α)
      = l.drop i := by
    induction i with
    | zero => rfl
    | succ i ih =>
      simp only [ih, ← List.tail_drop]
      cases l.drop i <;> rfl
  rw [scan, tails, List.getD, ← List.head?_drop]
  cases l.drop i <;> rfl

/-- `f n`, where `n` is evaluated first. The kernel would else pass on the whole expression.

A sparse set is better left as an expression. The kernel hashes a number by its lowest bits, so
such sets collide in its cache. -/
noncomputable def force (n : Nat) (f : Nat → α) : α :=
  Nat.rec (f 0) (fun m _ => f m) (Nat.succ n)

@[simp] theorem force_eq (n : Nat) (f : Nat → α) : force n f = f n := rfl

end Learning.Kernel
