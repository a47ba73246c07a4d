"""The least fallback core (5.1). See docs/trust/dimensions.md."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.ilp import Program
from verifier.kernel.jit import fastest, inner, lean
from verifier.kernel.question import Answer, Question, at_least, at_most, fingerprint
from verifier.quantities.contours import is_core, version_space, version_spaces
from verifier.quantities.engine import Measurement

NONE, SEVERAL = -1, -2
BITS = 62  # vertices in a word
_LOG = np.zeros(67, np.int64)  # the powers of two have distinct remainders
_LOG[(1 << np.arange(BITS)) % 67] = np.arange(BITS)
_steps = 0  # taken by this process


@inner
def _first(vertices: Ints) -> int:
    for w in range(len(vertices)):
        if vertices[w]:
            return int(w * BITS + _LOG[(vertices[w] & -vertices[w]) % 67])
    return NONE


@inner
def _only(vertices: Ints, gone: Ints) -> int:
    """The one vertex that is not gone, or else NONE or SEVERAL."""
    left = last = 0
    for w in range(len(vertices)):
        bits = vertices[w] & ~gone[w]
        left, last = left + int(bits != 0) + int(bits & bits - 1 != 0), w if bits else last
    if left != 1:
        return SEVERAL if left else NONE
    return int(last * BITS + _LOG[(vertices[last] & ~gone[last]) % 67])


@inner
def _clashes(v: int, near: Ints, count: int, sets: Ints, lists: Ints) -> bool:
    """Whether no independent set has v and meets each of some unspent cliques. It spends those.

    Take v, and then any vertex that is the last of its clique, until a clique has none left.
    """
    cliques, struck, gone, spent, source = sets[0], sets[1], sets[2, 0], lists[0], lists[1]
    words, forced, c, calm, empty = len(gone), 0, 0, 0, False
    for w in range(words):
        gone[w] = near[v, w]
    while calm < count:
        u = SEVERAL if spent[c] else _only(cliques[c], gone)
        if u == NONE:
            spent[c] = empty = True
            break
        if u >= 0:
            for w in range(words):
                struck[forced, w], gone[w] = near[u, w] & ~gone[w], gone[w] | near[u, w]
            source[forced], spent[c], forced, calm = c, True, forced + 1, 0
        c, calm = c + 1 if c + 1 < count else 0, calm + 1
    # Going back, a clique stays spent only if it struck a vertex from one that does.
    wanted = sets[2, 1]
    for w in range(words):
        wanted[w] = cliques[c, w] if empty else 0
    for i in range(forced - 1, -1, -1):
        needed = 0
        for w in range(words):
            needed |= wanted[w] & struck[i, w]
        spent[source[i]] = needed != 0
        for w in range(words if needed else 0):
            wanted[w] |= cliques[source[i], w]
    return empty


@inner
def _cover(near: Ints, rest: Ints, most: int, sets: Ints, lists: Ints) -> None:
    """Take from `rest` some vertices among which at most `most` are independent."""
    cliques, common, spent, words, count = sets[0], sets[2, 0], lists[0], len(rest), 0
    while count < most and _first(rest) >= 0:
        for w in range(words):
            common[w], cliques[count, w] = rest[w], 0
        v = _first(common)
        while v >= 0:
            cliques[count, v // BITS] |= 1 << v % BITS
            rest[v // BITS] ^= 1 << v % BITS
            for w in range(words):
                common[w] &= near[v, w] & rest[w]
            v = _first(common)
        spent[count], count = False, count + 1
    for w in range(words):
        bits = rest[w]
        while bits:
            bit, bits = bits & -bits, bits & bits - 1
            if _clashes(w * BITS + _LOG[bit % 67], near, count, sets, lists):
                rest[w] ^= bit


@lean
def _branch(near: Ints, spaces: Ints, sets: Ints, lists: Ints, state: Ints) -> None:
    """Go on, for so many nodes, with the search for an independent set larger than `size`.

    At each depth, the sets of `free` vertices that have no `untried` one are done with.
    """
    free, untried, taken, best, words = sets[3], sets[4], sets[5], sets[2, 2], near.shape[1]
    depth, size, nodes = state[0], state[1], state[2]
    while depth >= 0:
        v = _first(untried[depth])
        if v < 0:
            depth -= 1
            continue
        if not nodes:
            break
        untried[depth, v // BITS] ^= 1 << v % BITS
        for w in range(words):
            free[depth + 1, w] = free[depth, w] & ~untried[depth, w] & ~near[v, w]
            taken[depth + 1, w] = taken[depth, w]
        depth, nodes = depth + 1, nodes - 1
        taken[depth, v // BITS] |= 1 << v % BITS
        for s in range(len(spaces)):  # the last vertex of a space is not free
            if spaces[s, v // BITS] >> v % BITS & 1:
                u = _only(spaces[s], taken[depth])
                if u >= 0:
                    free[depth, u // BITS] &= ~(1 << u % BITS)
        for w in range(words):
            untried[depth, w] = free[depth, w]
            best[w] = taken[depth, w] if depth > size else best[w]
        size = max(size, depth)
        _cover(near, untried[depth], size - depth, sets, lists)
    state[0], state[1] = depth, size


def independent(joined: Ints, spaces: Ints, size: int, nodes: int) -> tuple[Ints, bool]:
    """The most vertices found, if more than `size`, that hold no joined pair and no whole row of
    `spaces`. Also whether the search came to its end.
    """
    global _steps
    count, words, bits = len(joined), len(joined) // BITS + 1, 1 << np.arange(BITS)

    def packed(rows: Ints) -> Ints:
        wide = np.zeros((len(rows), words * BITS), dtype=bool)
        wide[:, :count] = rows
        return np.array(wide.reshape(-1, words, BITS) @ bits)

    near, spaces = packed(joined | np.eye(count, dtype=bool)), packed(spaces)
    sets, lists = np.zeros((6, count + 2, words), np.int64), np.zeros((2, count), np.int64)
    sets[3:5, 0], state, piece = packed(np.ones_like(joined[:1])), np.array([0, size, 0]), 4
    while state[0] >= 0 and nodes:  # in short pieces, so that Ctrl-C is seen
        state[2] = piece = min(nodes, 2 * piece, 1 + 10**9 // (count * count + len(spaces)))
        nodes, _steps = nodes - piece, _steps + piece * (30 * count * words + len(spaces))
        fastest(_branch, _steps)(near, spaces, sets, lists, state)
    return np.flatnonzero(sets[2, 2, :, None] & bits), bool(state[0] < 0)


@dataclass(frozen=True, eq=False)
class FallbackCore(Question):
    """The size of a least non-empty set that meets the version space of every ambiguous sample."""

    name = "fallback-core"
    searching = ("exhaustion",)
    codes: Ints

    @property
    def about(self) -> str:
        return fingerprint(self.codes)

    @cached_property
    def joined(self) -> Ints:
        """Whether {g, h} is a version space. A core leaves out at most one of such a pair."""
        height = len(self.codes)
        rows = (np.unpackbits(version_spaces(self.codes, h), 1, height) for h in range(height))
        return np.array([spaces.sum(axis=1) == 2 for spaces in rows])

    def by_core(self, members: Json) -> Answer:
        members = fields.distinct(members, len(self.codes))
        require(is_core(self.codes, members), "this is no fallback core")
        return at_most(len(members), members)

    def by_exhaustion(self, order: Json, pairs: Json, size: Json, nodes: Json) -> Answer:
        """Search, for so many nodes, for more than `size` hypotheses that a core could leave out.

        They hold no joined pair, nor the whole version space of a listed one.
        """
        height = len(self.codes)
        order, size = fields.distinct(order, height, height), fields.integer(size, 0, height)
        pairs = fields.integers(pairs, 0, height - 1, (None, 2))
        require((pairs[:, 0] != pairs[:, 1]).all(), "a pair is not ambiguous")
        spaces = np.zeros((len(pairs), height), dtype=bool)
        for space, (g, h) in zip(spaces, pairs, strict=True):
            space[version_space(self.codes, g, h)] = True
        joined, nodes = self.joined[np.ix_(order, order)], fields.integer(nodes, 0)
        out, ended = independent(joined, spaces[:, order], size, nodes)
        lower = at_least(height - max(size, len(out)) if ended else 0)
        core = np.sort(np.delete(order, out))
        return lower & at_most(len(core), core) if len(out) and is_core(self.codes, core) else lower

    def by_branch_tree(self, groups: Json, bound: Json, tree: Json) -> Answer:
        return at_least(self.program(fields.items(groups)).lower_bound(bound, tree))

    def program(self, groups: list[Json]) -> Program:
        """A core meets the version space of each listed pair. Of a longer group, in which each pair
        is a version space by itself, it leaves out at most one.
        """
        program, spaces = Program("fallback-core"), dict[tuple[int, int], list[int]]()
        for h in range(len(self.codes)):
            program.var("in the core", h, cost=1)
        for listed in groups:
            group = fields.distinct(listed, len(self.codes)).tolist()
            pairs = list(combinations(group, 2))
            spaces |= {p: version_space(self.codes, *p) for p in pairs if p not in spaces}
            members = {h for pair in pairs for h in spaces[pair]}
            require(len(pairs) == 1 or {len(spaces[p]) for p in pairs} == {2}, "not a group")
            program.at_least([(h, 1) for h in sorted(members)], len(group) - 1)
        return program


def measure(of: Measurement, name: str) -> Answer:
    # An ambiguous sample has two consistent hypotheses, so a core can leave out any one.
    return of.least(FallbackCore(of.codes), 1) & at_most(max(1, len(of.codes) - 1))
