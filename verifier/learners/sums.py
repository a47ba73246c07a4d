"""A bound on a weighted sum of literals, whatever the size of the weights."""

from collections import deque
from itertools import product
from math import gcd

from verifier.kernel.cnf import Cnf

# These two numbers are part of the encoding, which stored proofs depend on.
_COUNTER_SIZE = 10_000  # variables in a counter, beyond which it counts in a coarser unit
_FEW_TERMS = 10  # so few have few partial sums, and are always counted exactly


def at_most(cnf: Cnf, weights: dict[int, int], cap: int) -> None:
    """The true literals weigh at most `cap`.

    A counter of rounded-down weights propagates well. Where it is not exact, an adder joins it.
    """
    if sum(weights.values()) <= cap:
        return
    unit = gcd(*weights.values()) or 1
    coarse = unit
    if len(weights) > _FEW_TERMS:
        exact_size = (max(cap, 0) // unit) * len(weights)
        coarse *= 1 + exact_size // _COUNTER_SIZE
    cnf.at_most(list(weights), cap // coarse, [weight // coarse for weight in weights.values()])
    if coarse != unit:
        digits = _binary_sum(cnf, {literal: weight // unit for literal, weight in weights.items()})
        _not_above(cnf, digits, cap // unit)


def clauses_to_add(terms: int, cap: int) -> int:
    """About how many an adder takes: 16 for each binary digit of a weight that is 1."""
    return 8 * terms * cap.bit_length()


def _binary_sum(cnf: Cnf, weights: dict[int, int]) -> list[int]:
    """A literal for each binary digit of the sum, lowest first, or 0 if that digit is never 1."""
    digits: list[int] = []
    carries: list[int] = []
    # The sum is the `digits` so far, plus the `carries` and the weights' digits from `place` up.
    for place in range(sum(weights.values()).bit_length()):
        column = deque([literal for literal, weight in weights.items() if (weight >> place) & 1])
        column += carries
        carries = []
        while len(column) > 1:
            terms = [column.popleft() for _ in range(min(3, len(column)))]
            odd = cnf.var("adder", len(cnf.variables))
            carry = cnf.var("adder", len(cnf.variables))
            for bits in product((0, 1), repeat=len(terms)):
                unless = [-term if bit else term for term, bit in zip(terms, bits, strict=True)]
                cnf.add(*unless, odd if sum(bits) % 2 else -odd)
                cnf.add(*unless, carry if sum(bits) > 1 else -carry)
            column.append(odd)
            carries.append(carry)
        digits.append(column[0] if column else 0)
    return digits


def _not_above(cnf: Cnf, digits: list[int], cap: int) -> None:
    """Where `cap` has a 0, the number may have a 1 only if it lacks some higher 1 of `cap`."""
    for place, digit in enumerate(digits):
        higher = [digits[i] for i in range(place + 1, len(digits)) if (cap >> i) & 1]
        if digit and all(higher) and not (cap >> place) & 1:
            cnf.add(-digit, *(-literal for literal in higher))
