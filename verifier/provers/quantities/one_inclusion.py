"""Density by maximum flows, and degeneracy by peeling."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.jit import fastest
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.classes.orienting import share_out
from verifier.quantities.one_inclusion import Degeneracy, Density, Lines, totals


@proves(Density, "*")
def density(question: Density, job: Job) -> Iterator[Evidence]:
    part, bound, shares = densest(question)
    yield {"by": "part", "members": part}
    lines = question.lines
    # Any member can be the head of a line that nobody needs.
    heads = lines.member[np.unique(lines.line, return_index=True)[1]]
    taken = shares if bound.denominator == 1 else _flow(lines, Fraction(ceil(bound)))[0]
    heads[lines.line[taken > 0]] = lines.member[taken > 0]
    yield {"by": "shares", "whole": bound.denominator, "shares": shares, "heads": heads}


def densest(question: Density) -> tuple[Ints, Fraction, Ints]:
    """A densest part, its density, and shares that prove it. A failed flow gives a denser part."""
    part = question.everyone
    while True:
        bound = Fraction(question.by_part(part).lower or 0)
        shares, denser = _flow(question.lines, bound)
        if not len(denser):
            return part, bound, shares
        part = denser


def _flow(lines: Lines, bound: Fraction) -> tuple[Ints, Ints]:
    """Shares that keep every load within the bound, or else (second) a part that is denser."""
    needs = np.bincount(lines.member) * bound.denominator - bound.numerator
    return share_out(lines.line, lines.member, needs, whole=bound.denominator)


@proves(Degeneracy, "*")
def degeneracy(question: Degeneracy, job: Job) -> Iterator[Evidence]:
    line, member, _ = question.lines
    degrees = np.bincount(member, minlength=len(question.codes))
    # A line's last member is the sum of its members, once the others have been taken off.
    sums = totals(line, member)
    lines = line[np.argsort(member, kind="stable")]
    starts = np.concatenate([[0], degrees.cumsum()])
    order = np.zeros_like(degrees)
    peel = fastest(_peel, 5 * (len(line) + len(order)))
    stuck_from = peel(lines, starts, np.bincount(line), sums, degrees, order)
    yield {"by": "part", "members": np.sort(order[stuck_from:])}
    yield {"by": "order", "order": order}


def _peel(lines: Ints, starts: Ints, sizes: Ints, sums: Ints, degrees: Ints, order: Ints) -> int:
    """Fill `order`, taking off whoever has at most `level` directions, for level = 0, 1, 2, ...

    Gives the number that were taken off before the last level.
    """
    queued = done = level = 0
    while True:
        stuck_from = done
        for h in range(len(order)):
            if degrees[h] == level:  # those with fewer have been queued
                order[queued] = h
                queued += 1
        while done < queued:
            h = order[done]
            done += 1
            for line in lines[starts[h] : starts[h + 1]]:
                sizes[line] -= 1
                sums[line] -= h
                if sizes[line] == 1 and degrees[sums[line]] > level:
                    degrees[sums[line]] -= 1
                    if degrees[sums[line]] == level:
                        order[queued] = sums[line]
                        queued += 1
        if done == len(order):
            return stuck_from
        level += 1
