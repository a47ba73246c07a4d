"""Branch and bound for a large independent set that also holds none of some listed sets.

A set of vertices is an array of words, with BITS vertices in each. See docs/trust/dimensions.md.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from verifier.kernel.bits import BITS, Marks, as_sets, first_of, words_for
from verifier.kernel.fields import Ints
from verifier.kernel.jit import Meter, inner, lean, ones

NONE, SEVERAL = -1, -2
_CALL = 10**9  # operations between two chances for Ctrl-C
_ENDLESS = 1 << 62
METER = Meter()  # also for `irredundant`, whose loop runs by turns with this one


class Path(NamedTuple):
    """The sets at each depth of the search."""

    taken: Ints  # the vertices that have been chosen: as many as the depth
    free: Ints  # those that could join them
    untried: Ints  # the free ones on which the search has yet to branch
    best: Ints  # one set only: the largest that has been found


class Cover(NamedTuple):
    """Scratch for the bound at one node."""

    cliques: Ints  # [c]: disjoint cliques
    spent: Ints  # [c]: whether it already serves a vertex that was set aside
    common: Ints  # the vertices that could join the clique which is being built
    gone: Ints  # the vertices that are joined to v, or to a forced one
    struck: Ints  # [i]: those that the i-th forced vertex added to them
    source: Ints  # [i]: that vertex's clique
    wanted: Ints  # the vertices of the cliques that led to the conflict

    @classmethod
    def empty(cls, count: int, words: int) -> "Cover":
        cliques, struck = np.zeros((2, count + 1, words), np.int64)
        spent, source = np.zeros((2, count + 1), np.int64)
        common, gone, wanted = np.zeros((3, words), np.int64)
        return cls(cliques, spent, common, gone, struck, source, wanted)


def independent(joined: Marks, spaces: Marks, size: int, nodes: int) -> tuple[Ints, bool]:
    """The most vertices found, if more than `size`, that hold no joined pair and no whole row of
    `spaces`. Also whether the search came to its end within so many nodes.
    """
    *_, (found, has_ended, _) = _search(joined, spaces, spaces[:0], size, nodes)
    return found, has_ended


def ever_larger(joined: Marks, needed: Marks, size: int) -> Iterator[tuple[int, Ints]]:
    """After each piece of work, its steps and the largest independent set past `size` so far.

    It must meet each row of `needed`, and is empty while there is none.
    """
    for found, _, steps in _search(joined, needed[:0], needed, size, _ENDLESS):
        yield steps, found


def sparsest_first(joined: Marks) -> list[int]:
    """Put last, again and again, a vertex with the most neighbours among those left."""
    degrees, last_first = joined.sum(axis=1), []
    for _ in joined:
        last_first.append(v := int(degrees.argmax()))
        degrees -= joined[v]
        degrees[v] = -1
    return last_first[::-1]


def _search(
    joined: Marks, spaces: Marks, needed: Marks, size: int, nodes: int
) -> Iterator[tuple[Ints, bool, int]]:
    """After each piece: the best set so far, whether that was the end, and its steps."""
    count = len(joined)
    words = words_for(count, BITS)
    near = as_sets(joined | np.eye(count, dtype=bool))
    listed = as_sets(spaces), as_sets(needed)
    rows = len(spaces) + len(needed)
    taken, free, untried = np.zeros((3, count + 2, words), np.int64)
    free[0] = untried[0] = as_sets(np.ones((1, count), dtype=bool))
    path = Path(taken, free, untried, best=np.zeros(words, np.int64))
    cover = Cover.empty(count, words)
    depth, piece, steps = 0, 4, 0
    while True:
        yield np.flatnonzero(path.best[:, None] & (1 << np.arange(BITS))), depth < 0, steps
        if depth < 0 or not nodes:
            return
        piece = min(nodes, 2 * piece, 1 + _CALL // (1 + count * count + rows))
        nodes -= piece
        steps = piece * (30 * count * words + rows)
        branch = METER.fastest(_branch, steps)
        depth, size = branch(near, *listed, path, cover, depth, size, piece)


@lean
def _branch(
    near: Ints,
    spaces: Ints,
    needed: Ints,
    path: Path,
    cover: Cover,
    depth: int,
    size: int,
    nodes: int,
) -> tuple[int, int]:
    """Go on for so many nodes. Gives the new depth, which is −1 at the end, and the new size.

    At each depth, no set of `free` vertices that has no `untried` one takes `taken` past `size`,
    unless it is below the node that is being searched.
    """
    taken, free, untried, best = path
    words = near.shape[1]
    while depth >= 0:
        v = first_of(untried[depth])
        if v == NONE:
            depth -= 1
            continue
        if not nodes:
            break
        nodes -= 1
        word, bit = v // BITS, 1 << (v % BITS)
        untried[depth, word] ^= bit
        for w in range(words):  # v is the last of the untried vertices that the set will have
            free[depth + 1, w] = free[depth, w] & ~untried[depth, w] & ~near[v, w]
            taken[depth + 1, w] = taken[depth, w]
        depth += 1
        taken[depth, word] |= bit
        for s in range(len(spaces)):  # the last vertex of a space is not free
            if spaces[s, word] & bit:
                u = _only(spaces[s], taken[depth])
                if u >= 0:
                    free[depth, u // BITS] &= ~(1 << (u % BITS))
        if not _meet_all(needed, taken[depth], free[depth]):
            depth -= 1
            continue
        if depth > size and _meet_all(needed, taken[depth], taken[depth]):
            size = depth
            for w in range(words):
                best[w] = taken[depth, w]
        for w in range(words):
            untried[depth, w] = free[depth, w]
        _set_aside(near, untried[depth], size - depth, cover)
    return depth, size


@inner
def _meet_all(needed: Ints, some: Ints, others: Ints) -> bool:
    """Whether each row of `needed` has a vertex of one of the two sets."""
    for s in range(len(needed)):
        w = 0
        while w < len(some) and not needed[s, w] & (some[w] | others[w]):
            w += 1
        if w == len(some):
            return False
    return True


@inner
def _set_aside(near: Ints, rest: Ints, most: int, cover: Cover) -> None:
    """Take from `rest` some vertices among which at most `most` are independent."""
    cliques = cover.cliques
    common = cover.common
    words = len(rest)
    count = 0
    while count < most and first_of(rest) >= 0:
        for w in range(words):
            common[w] = rest[w]
            cliques[count, w] = 0
        v = first_of(common)
        while v != NONE:  # `common` has the vertices of `rest` that are joined to the whole clique
            bit = 1 << (v % BITS)
            cliques[count, v // BITS] |= bit
            rest[v // BITS] ^= bit
            for w in range(words):
                common[w] &= near[v, w] & rest[w]
            v = first_of(common)
        cover.spent[count] = False
        count += 1
    for w in range(words):
        candidates = rest[w]
        while candidates:
            bit = candidates & -candidates
            candidates ^= bit
            if _clashes(w * BITS + ones(bit - 1), near, count, cover):
                rest[w] ^= bit


@inner
def _clashes(v: int, near: Ints, count: int, cover: Cover) -> bool:
    """Whether no independent set has v and meets each of some unspent cliques. It spends those.

    Take v, and then any vertex that is the last of its clique, until a clique has none left.
    """
    cliques, spent, _, gone, struck, source, wanted = cover
    words = len(gone)
    for w in range(words):
        gone[w] = near[v, w]
    forced = c = calm = 0
    is_empty = False
    # An independent set that has v and meets each source has each forced vertex, and none that is
    # gone. The last `calm` cliques forced nothing.
    while calm < count:
        u = SEVERAL if spent[c] else _only(cliques[c], gone)
        if u == NONE:
            spent[c] = is_empty = True
            break
        if u != SEVERAL:
            for w in range(words):
                struck[forced, w] = near[u, w] & ~gone[w]
                gone[w] |= near[u, w]
            source[forced] = c
            spent[c] = True
            forced += 1
            calm = 0
        c += 1
        if c == count:
            c = 0
        calm += 1
    # Going back, a source stays spent only if it struck a vertex from a clique that does.
    for w in range(words):
        wanted[w] = cliques[c, w] if is_empty else 0
    for i in range(forced - 1, -1, -1):
        needed = 0
        for w in range(words):
            needed |= wanted[w] & struck[i, w]
        spent[source[i]] = needed != 0
        if needed:
            for w in range(words):
                wanted[w] |= cliques[source[i], w]
    return is_empty


@inner
def _only(vertices: Ints, gone: Ints) -> int:
    """The one vertex that is not gone, or else NONE or SEVERAL."""
    count = last = 0
    for w in range(len(vertices)):  # it counts no more than two in a word, and takes no branch
        left = vertices[w] & ~gone[w]
        count += int(left != 0) + int((left & (left - 1)) != 0)
        last = w if left else last
    if count != 1:
        return SEVERAL if count else NONE
    return last * BITS + ones((vertices[last] & ~gone[last]) - 1)
