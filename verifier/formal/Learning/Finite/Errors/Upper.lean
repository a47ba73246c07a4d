import Learning.Finite.Samples

/-!
# Upper bounds, by going through all tasks

A *guarantee* is a quick test `right S x y`. It promises that the learner predicts `y` at `x`, after
the sample `S` in any order. So each multiset of points need be scored in one order only.
-/

namespace Learning

open Kernel

variable {X Y : Type} {H : Class X Y}

/-- `A` keeps the guarantee `right` on the realizable samples. -/
def Guaranteed (H : Class X Y) (right : Sample X Y → X → Y → Bool) (A : Learner X Y) : Prop :=
  ∀ S S' x y, S'.Perm S → Realizable H S → right S' x y → A S x = y

/-- A sample and the example that it leaves out make up the task. -/
theorem perm_label_eraseIdx (h : X → Y) {xs : List X} {x : X} {i : Nat} (mem : (x, i) ∈ xs.zipIdx) :
    ((x, h x) :: label h (xs.eraseIdx i)).Perm (label h xs) := by
  obtain ⟨lt, entry⟩ := List.mem_zipIdx' mem
  rw [entry]
  refine List.Perm.map (fun x => (x, h x)) (l₁ := xs[i] :: xs.eraseIdx i) ?_
  rw [List.eraseIdx_eq_take_drop_succ]
  exact List.perm_middle.symm.trans (by simp)

/-! ## One task -/

/-- `k (l.reverse ++ rest)`. The kernel builds that list first, so that it can recognise it. -/
noncomputable def reversed {α β : Type} (l rest : List α) (k : List α → β) : β :=
  fold l k (fun a next rest => next (a :: rest)) rest

/-- `reversed` passes on the reversed list. -/
theorem reversed_eq {α β : Type} (l rest : List α) (k : List α → β) :
    reversed l rest k = k (l.reverse ++ rest) := by
  induction l generalizing rest with
  | nil => rfl
  | cons a l ih => exact (ih (a :: rest)).trans (by simp)

/-- How many examples of `T` have no guarantee, when the others and `earlier` are the sample. -/
noncomputable def unsure (right : Sample X Y → X → Y → Bool) (T earlier : Sample X Y) : Nat :=
  List.rec (motive := fun _ => Sample X Y → Nat) (fun _ => 0)
    (fun e later rest earlier => Bool.rec (Nat.succ (rest (e :: earlier))) (rest (e :: earlier))
      (reversed later earlier fun S => Prod.rec (right S) e))
    T earlier

variable [DecidableEq Y] {right : Sample X Y → X → Y → Bool} {A : Learner X Y}

/-- A learner errs only where it has no guarantee, whatever the order of the task. -/
theorem Guaranteed.leaveOneOut_le (keeps : Guaranteed H right A) {h : X → Y} (member : H h)
    {xs : List X} {T : Sample X Y} (perm : T.Perm (label h xs)) :
    leaveOneOut A h xs ≤ unsure right T [] := by
  classical
  let doubtful (e : X × Y) : Bool := ¬ ∃ S, (e :: S).Perm (label h xs) ∧ right S e.1 e.2
  have counted (T earlier : Sample X Y) (perm : (T ++ earlier).Perm (label h xs)) :
      T.countP doubtful ≤ unsure right T earlier := by
    induction T generalizing earlier with
    | nil => simp
    | cons e T ih =>
      have later := ih (e :: earlier) (List.perm_middle.trans perm)
      show _ ≤ choose (reversed T earlier fun S => right S e.1 e.2) (unsure right T (e :: earlier))
        (unsure right T (e :: earlier) + 1)
      rw [reversed_eq, choose_eq, List.countP_cons]
      by_cases sure : right (T.reverse ++ earlier) e.1 e.2
      · have whole := (((List.reverse_perm T).append_right earlier).cons e).trans perm
        have safe : doubtful e = false := decide_eq_false fun none => none ⟨_, whole, sure⟩
        simpa [sure, safe]
      · rw [if_neg sure]
        split <;> omega
  refine Nat.le_trans ?_ (counted T [] (by simpa))
  have entries : label h xs = xs.zipIdx.map ((fun x => (x, h x)) ∘ Prod.fst) := by
    rw [← List.map_map, List.zipIdx_map_fst, label]
  rw [perm.countP_eq, entries, List.countP_map]
  refine List.countP_mono_left fun (x, i) mem wrong => decide_eq_true fun ⟨S, whole, sure⟩ => ?_
  exact of_decide_eq_true wrong <| keeps _ S x (h x)
    (whole.trans (perm_label_eraseIdx h mem).symm).cons_inv ⟨h, member, fits_own_label _ _⟩ sure

/-! ## All tasks -/

/-- The multisets of `n` of the points, or the sets if `distinct` is set, each in one order. -/
noncomputable def selections (distinct : Bool) (n : Nat) (points : List X) : List (List X) :=
  Nat.rec (motive := fun _ => List X → List (List X)) (fun _ => [[]])
    (fun _ shorter points => List.rec []
      (fun x later rest => fold (shorter (choose distinct later (x :: later))) rest
        fun xs rest => (x :: xs) :: rest) points)
    n points

/-- `selections` misses no multiset. -/
theorem exists_perm_mem_selections {distinct : Bool} {n : Nat} {points xs : List X}
    (length : xs.length = n) (sub : xs ⊆ points) (nodup : distinct → xs.Nodup) :
    ∃ xs' ∈ selections distinct n points, xs'.Perm xs := by
  induction n generalizing points xs with
  | zero => exact ⟨[], List.mem_singleton_self _, by simpa using length⟩
  | succ n shorter =>
    induction points with
    | nil => simp [List.subset_nil.1 sub] at length
    | cons x later ih =>
      have split : selections distinct (n + 1) (x :: later) =
          (selections distinct n (choose distinct later (x :: later))).map (x :: ·) ++
            selections distinct (n + 1) later := by
        show fold (selections distinct n _) (selections distinct (n + 1) later) _ = _
        induction selections distinct n (choose distinct later (x :: later)) <;> simp [*]
      rw [split]
      by_cases mem : x ∈ xs
      · obtain ⟨before, after, rfl⟩ := List.append_of_mem mem
        have others (set : distinct) := List.nodup_cons.1 (List.perm_middle.nodup (nodup set))
        obtain ⟨xs', listed, perm⟩ := shorter (xs := before ++ after)
          (points := choose distinct later (x :: later)) (by simp at length ⊢; omega)
          (fun z hz => by
            have listed : z ∈ x :: later := sub (List.perm_middle.mem_iff.2 (.tail x hz))
            cases distinct
            · exact listed
            · exact List.mem_of_ne_of_mem (fun same : z = x => (others rfl).1 (same ▸ hz)) listed)
          fun set => (others set).2
        exact ⟨x :: xs', List.mem_append_left _ (List.mem_map_of_mem listed),
          (perm.cons x).trans List.perm_middle.symm⟩
      · obtain ⟨xs', listed, perm⟩ :=
          ih fun z hz => List.mem_of_ne_of_mem (fun same : z = x => mem (same ▸ hz)) (sub hz)
        exact ⟨xs', List.mem_append_right _ listed, perm⟩

namespace Masks

variable (m : Masks H)

/-- `check` holds of each realizable way to extend the sample `T` by labels for the points `xs`. -/
noncomputable def everyLabelling (check : Sample X Y → Bool) (xs : List X) (T : Sample X Y) :
    Bool :=
  fold xs check (fun x rest T => all (m.labels x) fun y =>
    Bool.rec (rest ((x, y) :: T)) true (Nat.beq (m.space ((x, y) :: T)) 0)) T

omit [DecidableEq Y] in
/-- `everyLabelling` misses the labels of no member. -/
theorem check_of_everyLabelling {check : Sample X Y → Bool} {xs : List X} {T : Sample X Y} {i : Nat}
    (fits : (m.space T).testBit i) (ok : m.everyLabelling check xs T) :
    check ((label (m.member i) xs).reverse ++ T) := by
  induction xs generalizing T with
  | nil => exact ok
  | cons x xs ih =>
    obtain ⟨lt, old⟩ := m.testBit_space.1 fits
    have longer : (m.space ((x, m.member i x) :: T)).testBit i :=
      m.testBit_space.2 ⟨lt, List.forall_mem_cons.2 ⟨rfl, old⟩⟩
    have own : choose (Nat.beq (m.space ((x, m.member i x) :: T)) 0) true
        (m.everyLabelling check xs ((x, m.member i x) :: T)) = true :=
      of_all ok _ (m.member_mem_labels x i lt)
    simpa [label] using ih longer (by simpa [ne_zero_of_testBit longer] using own)

/-- Every task on the points `xs` has at most `k` queries with no guarantee. -/
noncomputable def keeps (right : Sample X Y → X → Y → Bool) (k : Nat) (xs : List X) : Bool :=
  m.everyLabelling (fun T => Nat.ble (unsure right T []) k) xs []

/-- So has the task of this target on these points. -/
noncomputable def keepsOn (right : Sample X Y → X → Y → Bool) (k : Nat) (task : Nat × List X) :
    Bool :=
  Nat.blt task.1 m.size && Nat.ble (unsure right (m.labelled task.1 task.2) []) k

variable {m} {n k : Nat}

/-- **The upper bound on all tasks.** -/
theorem leaveOneOutAtMost_of_keeps {distinct : Bool} {points : List X}
    (ok : ∀ xs ∈ selections distinct n points, m.keeps right k xs) (complete : ∀ x, x ∈ points)
    (A : Learner X Y) (sure : Guaranteed H right A) : LeaveOneOutAtMost H A n distinct k := by
  intro h member xs length nodup
  obtain ⟨xs', listed, perm⟩ := exists_perm_mem_selections length (fun x _ => complete x) nodup
  obtain ⟨i, lt, rfl⟩ := (m.mem_iff h).1 member
  have checked := m.check_of_everyLabelling (i := i) (by simpa [space]) (ok xs' listed)
  rw [List.append_nil, Nat.ble_eq] at checked
  exact Nat.le_trans (sure.leaveOneOut_le member ((List.reverse_perm _).trans (perm.map _))) checked

/-- **The upper bound on given tasks.** -/
theorem leaveOneOutOn_of_keepsOn {tasks : List (Nat × List X)}
    (ok : ∀ task ∈ tasks, m.keepsOn right k task) (A : Learner X Y) (sure : Guaranteed H right A) :
    LeaveOneOutOn m.member A tasks k := by
  intro task listed
  have own := ok task listed
  rw [keepsOn, Bool.and_eq_true, Nat.blt_eq, Nat.ble_eq, labelled_eq] at own
  exact Nat.le_trans (sure.leaveOneOut_le (m.member_mem own.1) (.refl _)) own.2

end Masks

end Learning
