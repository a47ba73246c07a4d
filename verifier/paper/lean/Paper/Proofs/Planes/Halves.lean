import Learning.Finite.Words
import Paper.Proofs.Planes.Mixing
import Paper.Statements.Halves

/-!
# Checkers for the incidences between two sets in a plane

The lower bound holds in every plane. A line's load is a whole number `c`, so for any whole `s` it
has `(c - s) (c - s - 1) ≥ 0`. Sum that with one `s` for the lines of `B`, and another for the rest.
The sums of the loads and of their squares are known, as in the proof of Lemma A.3.
-/

namespace Paper

open Learning Learning.Kernel Plane

variable {α : Type} {q k e : Nat}

/-! ## The lower bound -/

/-- The square of a whole number is not below the chord from `s` to `s + 1`. -/
theorem chord_le_mul_self (c s : Nat) : (2 * s + 1 : Rat) * c + -(s * (s + 1)) ≤ c * c := by
  have product : (0 : Rat) ≤ (c - s) * (c - s - 1) := by
    obtain below | above := Nat.lt_or_ge s c
    · have gap : (s + 1 : Rat) ≤ c := by exact_mod_cast below
      exact Rat.mul_nonneg (by grind only) (by grind only)
    · have gap : (c : Rat) ≤ s := by exact_mod_cast above
      have flipped := @Rat.mul_nonneg (s - c) (s + 1 - c) (by grind only) (by grind only)
      grind only
  grind only

theorem sumOver_filter_add (D : List α) (p : α → Bool) (f : α → Rat) :
    sumOver (D.filter p) f + sumOver (D.filter (!p ·)) f = sumOver D f := by
  induction D with
  | nil => exact Rat.add_zero 0
  | cons a D ih => cases side : p a <;> simp [side, ← ih] <;> grind only

/-- The chord's bound, summed over some lines. -/
theorem Plane.chord_le_sumOver (P : Plane q) (xs lines : List (Fin (size q))) (s : Nat) :
    (2 * s + 1) * sumOver lines (P.load xs) + lines.length * -(s * (s + 1) : Rat)
      ≤ sumOver lines fun l => P.load xs l * P.load xs l := by
  rw [← sumOver_mul_left, ← sumOver_const, ← sumOver_add]
  refine sumOver_le_sumOver fun l _ => ?_
  rw [load, sumOver_indicator]
  exact chord_le_mul_self _ s

/-- The lower bound, if the chords at `s` and at `s + gap` rule out `e - 1` incidences or fewer. -/
theorem incidencesAtLeast_of_chords (s gap : Nat)
    (ok : let t : Rat := s + gap
      k * (q + k) + k * (s * (s + 1)) + ((size q : Nat) - k) * (t * (t + 1)) + 2 * gap * (e - 1)
        < (2 * t + 1) * (k * (q + 1))) : IncidencesAtLeast q k e := by
  intro P A B hA hB
  refine Nat.le_of_not_lt fun few => ?_
  have few : (P.incidences A B + 1 : Rat) ≤ e := by exact_mod_cast few
  have scaled := Rat.mul_le_mul_of_nonneg_left few (Rat.natCast_nonneg (a := gap))
  rw [count, List.countP_eq_length_filter] at hA hB
  rw [incidences_eq] at scaled
  have nodup := (List.nodup_finRange (size q)).filter A
  generalize (List.finRange (size q)).filter A = xs at hA nodup scaled
  have split := sumOver_filter_add (List.finRange (size q)) B
  have lines := split fun _ => 1
  have loads := (split _).trans (P.sumOver_load xs)
  have squares := (split _).trans (P.sumOver_load_mul_self nodup)
  have within := P.chord_le_sumOver xs ((List.finRange (size q)).filter B) s
  have without := P.chord_le_sumOver xs ((List.finRange (size q)).filter (!B ·)) (s + gap)
  rw [sumOver_const, sumOver_const, sumOver_const, List.length_finRange] at lines
  rw [hB] at lines within
  rw [hA] at loads squares
  have subtract {a b c : Rat} (sum : a + b = c) : b = c - a := by grind only
  rw [Rat.mul_one, Rat.mul_one, Rat.mul_one] at lines
  rw [subtract lines, subtract loads, subtract squares, Rat.natCast_add] at without
  clear lines loads squares split subtract
  grind only

/-- A lower bound holds of any smaller number too. -/
theorem IncidencesAtLeast.mono {fewer : Nat} (many : IncidencesAtLeast q k e) (le : fewer ≤ e) :
    IncidencesAtLeast q k fewer :=
  fun P A B hA hB => Nat.le_trans le (many P A B hA hB)

/-! ## A listed plane -/

/-- The number of the entries at which `p` holds. -/
noncomputable def tally (l : List α) (p : α → Bool) : Nat :=
  fold l 0 fun a rest => choose (p a) (Nat.succ rest) rest

@[simp] theorem tally_eq (l : List α) (p : α → Bool) : tally l p = l.countP p := by
  induction l with
  | nil => rfl
  | cons a l ih => cases side : p a <;> simp [tally, side, ← ih]

/-- The point `x` is on the listed line `l`. -/
noncomputable def listed {N : Nat} (lines : List (List Nat)) (x l : Fin N) : Bool :=
  (Masks.setOf (get lines l [])).testBit x

/-- The axioms of a plane, for each of the numbers `xs` as a point and as a line. -/
noncomputable def axiomsHold (q : Nat) (lines : List (List Nat)) (xs : List (Fin (size q))) : Bool :=
  all xs fun x =>
    Nat.beq (tally (List.finRange (size q)) (listed lines x)) (q + 1) &&
    Nat.beq (tally (List.finRange (size q)) (listed lines · x)) (q + 1) &&
    all (List.finRange (size q)) fun y => choose (Nat.ble x y) true
      (Nat.beq (tally ((List.finRange (size q)).filter (listed lines x)) (listed lines y)) 1)

/-- The axioms may be checked in two parts. -/
theorem axiomsHold_append {lines : List (List Nat)} {some more : List (Fin (size q))}
    (first : axiomsHold q lines some = true) (second : axiomsHold q lines more = true) :
    axiomsHold q lines (some ++ more) = true := by
  rw [axiomsHold, all_eq] at *
  rw [List.all_append, first, second, Bool.and_self]

/-- The plane whose lines are listed. -/
noncomputable def Plane.ofLines {lines : List (List Nat)} {xs : List (Fin (size q))}
    (ok : axiomsHold q lines xs = true) (every : xs = List.finRange (size q)) : Plane q :=
  have each (x : Fin (size q)) :
      (count (listed lines x) = q + 1 ∧ count (listed lines · x) = q + 1) ∧
        ∀ y, y < x → count (fun l => listed lines y l && listed lines x l) = 1 := by
    rw [axiomsHold, all_eq, List.all_eq_true] at ok
    have passes := ok x (every ▸ List.mem_finRange x)
    simpa [count, Fin.lt_def, List.countP_filter, Decidable.or_iff_not_imp_left] using passes
  { on := listed lines
    count_lines x := (each x).1.1
    count_points l := (each l).1.2
    count_joins x y differ := by
      obtain before | after := Fin.lt_or_lt_of_ne differ
      · exact (each y).2 x before
      · simpa only [Bool.and_comm] using (each x).2 y after }

/-- The incidences of two sets, in a listed plane. -/
theorem incidencesAttained_of_sets {lines : List (List Nat)} {xs : List (Fin (size q))}
    (plane : axiomsHold q lines xs = true) (every : xs = List.finRange (size q)) (A B : Nat)
    (ok : count (N := size q) (A.testBit ·) = k ∧ count (N := size q) (B.testBit ·) = k ∧
      (ofLines plane every).incidences (A.testBit ·) (B.testBit ·) = e) :
    IncidencesAttained q k e lines :=
  ⟨ofLines plane every, fun _ _ => get_eq lines .. ▸ Masks.testBit_setOf, _, _, ok⟩

end Paper
