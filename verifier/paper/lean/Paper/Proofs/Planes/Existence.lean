import Paper.Statements.Planes

/-!
# Planes of prime order

The affine plane over the integers modulo `p`, with a point at infinity for each direction. Points
and lines have the same names, and the incidence relation is symmetric.
-/

namespace Paper

/-! ## Primes -/

/-- Each number from 2 on has a prime divisor. -/
theorem exists_prime_dvd (n : Nat) (large : 2 ≤ n) : ∃ p, Prime p ∧ p ∣ n := by
  induction n using Nat.strongRecOn with
  | ind n ih =>
    by_cases split : ∃ k, k ∣ n ∧ k ≠ 1 ∧ k ≠ n
    · obtain ⟨k, divides, _, _⟩ := split
      have : k ≤ n := Nat.le_of_dvd (by omega) divides
      have : 0 < k := Nat.pos_of_dvd_of_pos divides (by omega)
      obtain ⟨p, prime, factor⟩ := ih k (by omega) (by omega)
      exact ⟨p, prime, Nat.dvd_trans factor divides⟩
    · exact ⟨n, ⟨large, fun k divides => by grind⟩, Nat.dvd_refl n⟩

/-- The numbers from 1 to `n` have a positive common multiple. -/
theorem exists_common_multiple (n : Nat) : ∃ M, 0 < M ∧ ∀ k, 0 < k → k ≤ n → k ∣ M := by
  induction n with
  | zero => exact ⟨1, by omega, by omega⟩
  | succ n ih =>
    obtain ⟨M, positive, divides⟩ := ih
    refine ⟨M * (n + 1), Nat.mul_pos positive n.succ_pos, fun k hk le => ?_⟩
    obtain less | rfl := Nat.le_succ_iff.mp le
    · exact Nat.dvd_mul_right_of_dvd (divides k hk less) _
    · exact Nat.dvd_mul_left _ _

/-- Euclid's theorem: there are primes as large as one likes. -/
theorem exists_prime_ge (n : Nat) : ∃ p, n ≤ p ∧ Prime p := by
  obtain ⟨M, positive, divides⟩ := exists_common_multiple n
  obtain ⟨p, prime, factor⟩ := exists_prime_dvd (M + 1) (by omega)
  refine ⟨p, Nat.le_of_not_lt fun small => ?_, prime⟩
  have large := prime.1
  have := Nat.dvd_one.mp ((Nat.dvd_add_iff_right (divides p (by omega) (by omega))).mpr factor)
  omega

/-- Modulo a prime, multiplying by a number other than 0 is one to one. -/
theorem eq_zero_of_mul_eq_zero {p : Nat} [NeZero p] (prime : Prime p) {a b : Fin p} (ha : a ≠ 0)
    (product : a * b = 0) : b = 0 := by
  have zero_of_dvd {c : Fin p} (divides : p ∣ c) : c = 0 :=
    Fin.ext (Nat.eq_zero_of_dvd_of_lt divides c.isLt)
  have coprime : Nat.Coprime p a := (prime.2 _ (Nat.gcd_dvd_left p a)).resolve_right fun whole =>
    ha (zero_of_dvd (Nat.gcd_eq_left_iff_dvd.mp whole))
  exact zero_of_dvd
    (coprime.dvd_of_dvd_mul_left (Nat.dvd_of_mod_eq_zero (congrArg Fin.val product)))

/-- Modulo a prime, each number other than 0 has an inverse, since its multiples are distinct. -/
theorem exists_inverse {p : Nat} [NeZero p] (prime : Prime p) {a : Fin p} (ha : a ≠ 0) :
    ∃ b, a * b = 1 := by
  refine Classical.byContradiction fun none => ?_
  have distinct : (1 :: (List.finRange p).map (a * ·)).Nodup := by
    refine List.nodup_cons.mpr ⟨by simpa using none, List.pairwise_map.mpr ?_⟩
    refine (List.nodup_finRange p).imp fun {b c} differ same => differ ?_
    have := eq_zero_of_mul_eq_zero prime ha (b := b - c) (by grind)
    grind
  have := distinct.length_le_of_subset fun x _ => List.mem_finRange x
  simp only [List.length_cons, List.length_map] at this
  omega

/-! ## The plane -/

namespace Plane

/-- The name of a point, and of a line.

| Name | As a point | As a line |
|---|---|---|
| `affine a b` | `(a, b)` | `y = a x - b` |
| `ideal a` | the direction of slope `a` | `x = a` |
| `vertical` | the vertical direction | the line at infinity |
-/
inductive Name (p : Nat) where
  | affine (a b : Fin p)
  | ideal (a : Fin p)
  | vertical
  deriving DecidableEq

namespace Name

variable {p : Nat}

/-- All names. -/
def all (p : Nat) : List (Name p) :=
  vertical :: ((List.finRange p).map ideal ++
    (List.finRange p).flatMap fun a => (List.finRange p).map (affine a))

/-- Each name is listed. -/
theorem mem_all (x : Name p) : x ∈ all p := by
  cases x <;> simp [all]

/-- There are `p² + p + 1` names. -/
theorem length_all : (all p).length = size p := by
  simp [all, List.length_flatMap, List.map_const', Nat.add_comm p]

/-- A one-to-one image of the residues has no repeats. -/
theorem nodup_map {f : Fin p → Name p} (injective : ∀ a b, f a = f b → a = b) :
    ((List.finRange p).map f).Nodup :=
  List.pairwise_map.mpr ((List.nodup_finRange p).imp fun differ => mt (injective _ _) differ)

/-- No name is listed twice. -/
theorem nodup_all : (all p).Nodup := by
  refine List.nodup_cons.mpr ⟨by simp, List.nodup_append.mpr ⟨nodup_map (by simp), ?_, ?_⟩⟩
  · refine List.pairwise_flatMap.mpr ⟨fun a _ => nodup_map (by simp), ?_⟩
    exact (List.nodup_finRange p).imp fun differ => by simp [differ]
  · simp only [List.forall_mem_map, List.forall_mem_flatMap]
    simp

/-- The name with the number `i`. -/
def get (i : Fin (size p)) : Name p :=
  (all p)[i.val]'(Nat.lt_of_lt_of_eq i.isLt length_all.symm)

/-- Different numbers have different names. -/
theorem get_injective {i k : Fin (size p)} (same : get i = get k) : i = k :=
  Fin.ext ((List.getElem_inj nodup_all).mp same)

/-- To count the numbers with a property, list the names that have it. -/
theorem count_eq_length {P : Name p → Bool} (names : List (Name p)) (nodup : names.Nodup)
    (listed : ∀ x, P x ↔ x ∈ names) : count (fun i => P (get i)) = names.length := by
  have numbered : (List.finRange (size p)).map get = all p :=
    List.ext_getElem (by simp [length_all]) (by simp [get])
  refine (List.countP_map (f := get)).symm.trans ?_
  rw [numbered, List.countP_eq_length_filter]
  refine ((List.perm_ext_iff_of_nodup (nodup_all.filter P) nodup).mpr fun x => ?_).length_eq
  simp [mem_all, listed]

/-- The point `x` lies on the line `l`. -/
def on : (x l : Name p) → Bool
  | affine x y, affine a b => y + b = a * x
  | affine x _, ideal a | ideal x, affine a _ => x = a
  | ideal _, vertical | vertical, ideal _ | vertical, vertical => true
  | _, _ => false

/-- Incidence is symmetric. -/
theorem on_comm (x l : Name p) : on x l = on l x := by
  cases x <;> cases l <;> simp only [on] <;> grind

variable [NeZero p]

/-- Each point lies on `p + 1` lines. -/
theorem count_on (x : Name p) : count (fun l => on x (get l)) = p + 1 := by
  have pencil (first : Name p) (f : Fin p → Name p) (injective : ∀ a b, f a = f b → a = b)
      (new : ∀ a, f a ≠ first) (listed : ∀ l, on x l ↔ l = first ∨ ∃ a, f a = l) :
      count (fun l => on x (get l)) = p + 1 := by
    rw [count_eq_length (first :: (List.finRange p).map f)
      (List.nodup_cons.mpr ⟨by simpa using new, nodup_map injective⟩) (by simpa using listed)]
    simp
  cases x with
  | affine x y =>
    refine pencil (ideal x) (fun a => affine a (a * x - y)) (by simp +contextual) (by simp) ?_
    intro l
    cases l <;> simp [on] <;> grind
  | ideal x =>
    exact pencil vertical (affine x) (by simp) (by simp) fun l => by cases l <;> simp [on]
  | vertical => exact pencil vertical ideal (by simp) (by simp) fun l => by cases l <;> simp [on]

/-- Two distinct points lie on exactly one line. -/
theorem exists_join (prime : Prime p) {x y : Name p} (differ : x ≠ y) :
    ∃ line, ∀ l, (on x l && on y l) ↔ l = line := by
  match x, y with
  | affine x y, affine x' y' =>
    by_cases same : x = x'
    · exact ⟨ideal x, fun l => by cases l <;> simp [on] <;> grind⟩
    · obtain ⟨i, inverse⟩ := exists_inverse prime (a := x - x') (by grind)
      refine ⟨affine ((y - y') * i) ((y - y') * i * x - y), fun l => ?_⟩
      cases l <;> simp [on] <;> grind
  | affine x y, ideal a | ideal a, affine x y =>
    exact ⟨affine a (a * x - y), fun l => by cases l <;> simp [on] <;> grind⟩
  | affine x _, vertical | vertical, affine x _ =>
    exact ⟨ideal x, fun l => by cases l <;> simp [on, eq_comm]⟩
  | ideal _, ideal _ => exact ⟨vertical, fun l => by cases l <;> simp [on]; grind⟩
  | ideal _, vertical | vertical, ideal _ => exact ⟨vertical, fun l => by cases l <;> simp [on]⟩
  | vertical, vertical => exact absurd rfl differ

end Name

/-- The plane of a prime order `p`. -/
def ofPrime (p : Nat) (prime : Prime p) : Plane p :=
  have : NeZero p := ⟨Nat.ne_zero_of_lt prime.1⟩
  { on x l := Name.on (.get x) (.get l)
    count_lines x := Name.count_on _
    count_points l := by simpa only [Name.on_comm _ (.get l)] using Name.count_on (.get l)
    count_joins x y differ := by
      obtain ⟨line, only⟩ := Name.exists_join prime (mt Name.get_injective differ)
      exact Name.count_eq_length (P := fun l => Name.on (.get x) l && Name.on (.get y) l) [line]
        (by simp) (by simpa only [List.mem_singleton] using only) }

end Plane

/-- **Planes exist.** -/
theorem planes_exist : Statement.planes_exist :=
  ⟨fun p prime => ⟨.ofPrime p prime⟩, exists_prime_ge⟩

end Paper
