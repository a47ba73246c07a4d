import Learning.Regularity

/-!
# Unions of finite components

A class is countable, closed and of pointwise finite range if each of its members gives a background
label outside one finite component.
-/

namespace Learning

variable {X Y : Type}

/-- `H` is a union of finite components over the label `background`. The point `x` lies in component
number `component x`, and `members n` lists the hypotheses of component `n`. -/
structure FiniteComponents (H : Class X Y) (background : Y) (component : X → Nat)
    (members : Nat → List (X → Y)) : Prop where
  /-- The class has the function that gives the background label everywhere. -/
  has_background : H fun _ => background
  /-- Each component has finitely many points. -/
  finite : ∀ n, ∃ xs : List X, ∀ x, component x = n → x ∈ xs
  /-- Each other member is listed in a component, and gives the background label outside it. -/
  supported : ∀ h, H h → h = (fun _ => background) ∨
    ∃ n, h ∈ members n ∧ ∀ x, component x ≠ n → h x = background

/-- Two numbers can be read from the square of their sum plus the first. -/
private theorem eq_of_pair_eq {a b c d : Nat} (h : (a + b) * (a + b) + a = (c + d) * (c + d) + c) :
    a = c ∧ b = d := by
  have gap {s t : Nat} (less : s < t) : s * s + s < t * t :=
    calc s * s + s < (s + 1) * (s + 1) := by grind
      _ ≤ t * t := Nat.mul_le_mul less less
  have sums : a + b = c + d := by
    have := @gap (a + b) (c + d)
    have := @gap (c + d) (a + b)
    omega
  rw [sums] at h
  omega

/-- A class that a sequence of lists covers is countable. -/
theorem countable_of_lists {H : Class X Y} (lists : Nat → List (X → Y))
    (covers : ∀ h, H h → ∃ n, h ∈ lists n) : Countable H := by
  have place (h : X → Y) : ∃ p : Nat × Nat, H h → (lists p.1)[p.2]? = some h := by
    by_cases hh : H h
    · obtain ⟨n, member⟩ := covers h hh
      obtain ⟨i, entry⟩ := List.getElem?_of_mem member
      exact ⟨(n, i), fun _ => entry⟩
    · exact ⟨(0, 0), fun member => absurd member hh⟩
  obtain ⟨p, entry⟩ := Classical.axiomOfChoice place
  refine ⟨fun h => ((p h).1 + (p h).2) * ((p h).1 + (p h).2) + (p h).1, fun g h hg hh same => ?_⟩
  obtain ⟨list, index⟩ := eq_of_pair_eq same
  exact Option.some.inj (by rw [← entry g hg, ← entry h hh, list, index])

namespace FiniteComponents

variable {H : Class X Y} {background : Y} {component : X → Nat} {members : Nat → List (X → Y)}

/-- A member that leaves the background at `x` belongs to the component of `x`. -/
theorem of_ne (union : FiniteComponents H background component members) {h : X → Y} (hh : H h)
    {x : X} (active : h x ≠ background) :
    h ∈ members (component x) ∧ ∀ y, component y ≠ component x → h y = background := by
  obtain rfl | ⟨n, member, outside⟩ := union.supported h hh
  · exact absurd rfl active
  · obtain rfl : component x = n := Decidable.byContradiction fun other => active (outside x other)
    exact ⟨member, outside⟩

/-- A union of finite components is countable. -/
theorem countable (union : FiniteComponents H background component members) : Countable H := by
  refine countable_of_lists (fun n => (fun _ => background) :: members n) fun h hh => ?_
  obtain rfl | ⟨n, member, -⟩ := union.supported h hh
  · exact ⟨0, List.mem_cons_self⟩
  · exact ⟨n, List.mem_cons_of_mem _ member⟩

/-- A union of finite components is closed. -/
theorem closed (union : FiniteComponents H background component members) : Closed H := by
  intro f fits
  by_cases idle : ∀ x, f x = background
  · exact funext idle ▸ union.has_background
  obtain ⟨x, active⟩ := Classical.not_forall.mp idle
  obtain ⟨xs, all⟩ := union.finite (component x)
  obtain ⟨h, hh, agrees⟩ := fits xs
  suffices same : ∀ y, h y = f y from funext same ▸ hh
  intro y
  by_cases inside : component y = component x
  · exact agrees y (all y inside)
  · obtain ⟨g, hg, pair⟩ := fits [x, y]
    rw [(union.of_ne hh (agrees x (all x rfl) ▸ active)).2 y inside, ← pair y (by simp)]
    exact ((union.of_ne hg (pair x (by simp) ▸ active)).2 y inside).symm

/-- A union of finite components has pointwise finite range. -/
theorem pointwiseFiniteRange (union : FiniteComponents H background component members) :
    PointwiseFiniteRange H := by
  refine fun x => ⟨background :: (members (component x)).map (· x), fun h hh => ?_⟩
  refine List.mem_cons.mpr (Classical.or_iff_not_imp_left.mpr fun active => ?_)
  exact List.mem_map.mpr ⟨h, (union.of_ne hh active).1, rfl⟩

end FiniteComponents

end Learning
