"""Branch and cut on the number of orderings of each sample that get each output.

The relaxation is the game of a randomised learner against the pairs so far, and its prior is the
evidence at a leaf. Rounding its shares gives a learner, whose worst pairs are the cuts.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count, pairwise

import numpy as np

from verifier.kernel.fields import Ints, Json
from verifier.kernel.ilp import Box
from verifier.kernel.question import Evidence
from verifier.learners.counts import SILENT, Counts
from verifier.learners.tasks import Exact, starts
from verifier.provers.learners.distributions.adversary import short_below
from verifier.provers.learners.distributions.costly_pairs import Duel
from verifier.provers.learners.distributions.rounding import CoarsePairs, improved
from verifier.provers.learners.minimax import DUAL_SIMPLEX, Floats, Minimax, apportion_each, rounded

_NICE = 720_720  # divisible by every number up to 16, so that simple shares stay exact
_SLACK = 1e-9
_STEPS = 100  # of one local search
_BETWEEN = 100  # nodes between two local searches, at least
_FEW_ORDERINGS = 1_000  # with more, moving one of them changes too little
_REPORT = 4_000  # nodes before the first lower bound is given, and then four times as many


@dataclass
class _Node:
    """`prior` proves `bound` on the box. Until the node is solved, both are its parent's."""

    box: Box
    bound: float
    prior: Floats
    change: tuple[int, int, float] | None = None  # the side, the option, and how far it must move
    branch: list[int] = field(default_factory=list)
    children: list["_Node"] = field(default_factory=list)


class Branching:
    def __init__(self, duel: Duel) -> None:
        self.duel, self.question = duel, duel.question
        self.options = options = self.question.options()
        self.randomized = self.question.model.randomized
        self.scale = _NICE * (1 if duel.gap > 1e-4 else 10_000)
        self.first, self.decision = options.first, options.decision
        self.orderings = options.orderings.astype(float)
        self.rows = np.zeros((0, len(self.decision)))  # what all orderings cost each pair
        self.program = Minimax(len(self.first), method=DUAL_SIMPLEX)
        for decision in self.decision.tolist():
            self.program.add_column(decision)
        self.coarse = CoarsePairs(options)
        self._gains, self._seen = np.zeros((2, 2, len(self.decision)))
        self._box: Box = {}
        self._tried: set[tuple[int, ...]] = set()

    def search(self, most: int | None) -> Iterator[Evidence]:
        """The most promising node comes first, and then a dive from it."""
        shares = np.zeros(len(self.decision))
        shares[self._fitting()] = 1
        yield from self.duel.play(self._learner(self._counts(shares)), None)
        if not len(self.decision):
            return
        root = _Node({}, 0.0, np.ones(1))
        order = count()
        restart = _BETWEEN // 4
        waiting = [(0.0, next(order), root)]
        solved = 0
        report = _REPORT
        while waiting and solved != most and waiting[0][0] < self.duel.aim() + _SLACK:
            node = heappop(waiting)[-1]
            while solved != most and not self.duel.is_over:
                solved += 1
                yield from self._solve(node)
                if not node.children:
                    break
                option, split = node.branch
                is_up = self.program.shares[option] * self.orderings[option] > split + 0.5
                node, other = node.children[::-1] if is_up else node.children
                heappush(waiting, (other.bound, next(order), other))
            if self.duel.is_over:
                return
            if solved >= restart and not self.randomized and self.orderings.max() < _FEW_ORDERINGS:
                restart = solved + _BETWEEN + solved // 8
                yield from self._search_locally()
            if solved > report:
                report *= 4
                yield self._lower(root)
        yield self._lower(root)

    def _fitting(self) -> Ints:
        """For each decision, an option that makes no training mistake."""
        options, multisets = self.options, self.question.multisets
        labels = multisets.table.cells[multisets.labeller[options.sample]]
        fits = ((options.words == labels) | (options.words == SILENT)).all(axis=1).nonzero()[0]
        first: Ints = fits[starts(self.decision[fits])]
        return first

    def _take_pairs(self) -> bool:
        """Add a row for each pair that is new. Says whether there was one."""
        new = self.duel.pairs[len(self.rows) :]
        for target, masses in new:
            charges = self.options.charges(target, masses) * self.options.orderings
            row = (charges / sum(masses) ** (self.question.multisets.m + 1)).astype(float)
            row[row < 1e-13] = 0
            self.rows = np.vstack([self.rows, row])
            self.program.add_row(
                0, zip(row.nonzero()[0].tolist(), row[row > 0].tolist(), strict=True)
            )
        return bool(new)

    def _solve(self, node: _Node) -> Iterator[Evidence]:
        """Raise a node's bound with cuts, try its rounded learner, and branch if need be."""
        for option in self._box.keys() | node.box.keys():
            if self._box.get(option) != node.box.get(option):
                low, high = node.box.get(option, (0, self.orderings[option]))
                self.program.restrict(
                    option, *np.array([low, high], float) / self.orderings[option]
                )
        self._box = node.box
        self._take_pairs()
        before = node.bound
        while (value := self.program.solve()) is not None:
            node.bound, node.prior = value, self.program.prior
            if value >= self.duel.aim() + _SLACK:
                break
            beaten = self.coarse.above(self.program.shares, value + 2 * float(self.duel.gap))
            self.duel.pairs += [pair for pair in beaten if pair not in self.duel.pairs]
            if not self._take_pairs():
                yield from self._try(self._counts(self.program.shares))
                if self.duel.is_over:
                    return
                if not self._take_pairs():
                    if value < self.duel.aim() + _SLACK and not self.randomized:
                        self._branch(node)
                    break
        if node.change is not None:
            side, option, distance = node.change
            self._gains[side, option] += max(node.bound - before, 0) / distance
            self._seen[side, option] += 1

    def _try(self, counts: Exact) -> Iterator[Evidence]:
        """Play a learner, unless a known pair already shows that it is of no use."""
        shares = (counts / self.options.orderings).astype(float)
        shares /= self.scale if self.randomized else 1
        cost = (self.rows @ shares).max()
        enough = self.duel.aim() + self.duel.gap / 8
        if cost < enough and tuple(counts) not in self._tried:
            beaten = self.coarse.above(shares, float(enough))
            if new := [pair for pair in beaten if pair not in self.duel.pairs]:
                self.duel.pairs += new
                return
            self._tried.add(tuple(counts))
            yield from self.duel.play(self._learner(counts), Fraction(cost) + self.duel.gap / 8)

    def _search_locally(self) -> Iterator[Evidence]:
        """From the last solution, for as long as that finds better learners or new pairs."""
        counts = self._counts(self.program.shares).astype(np.int64)
        while not self.duel.is_over:
            counts = improved(counts, self.rows / self.orderings, self.decision, _STEPS)
            yield from self._try(counts.astype(object))
            if not self._take_pairs():
                return

    def _branch(self, node: _Node) -> None:
        """On the count that promises to raise the bound most on both sides.

        That goes by earlier branches on it or, at first, by what its orderings can cost. Only the
        decisions whose orderings can cost most are considered.
        """
        counts = self.program.shares * self.orderings
        distances = np.array([counts % 1, 1 - counts % 1])
        stake = np.maximum.reduceat(self.rows.max(axis=0) / self.orderings, self.first)
        rates = (self._gains + stake[self.decision] / 8) / (self._seen + 1)
        off = distances.min(axis=0)
        at_stake = np.where(off > 1e-6, stake[self.decision], 0)
        heavy = (off > 1e-6) & (at_stake >= at_stake.max() / 2)
        option = int(np.where(heavy, (rates * distances).prod(axis=0), -1).argmax())
        split = int(counts[option])
        low, high = node.box.get(option, (0, self.options.orderings[option]))
        if off[option] > 1e-6 and low <= split < high:
            node.branch = [option, split]
            for side, span in enumerate([(low, split), (split + 1, high)]):
                change = side, option, distances[side, option]
                child = _Node(node.box | {option: span}, node.bound, node.prior, change)
                node.children.append(child)

    def _counts(self, shares: Floats) -> Exact:
        """Whole counts near some shares. A randomised learner has `scale` for each ordering."""
        sums = self.options.orderings[self.first] * (self.scale if self.randomized else 1)
        return apportion_each(shares, self.decision, sums)

    def _learner(self, counts: Exact) -> Json:
        """Layers of choices. The orderings of a sample go to its options in turn, at each point."""
        options, multisets = self.options, self.question.multisets
        cells, per_point = multisets.table.cells, self.question.family.per_point
        totals = multisets.orderings * (self.scale if self.randomized else 1)
        # For each sample, the first ordering that each option takes.
        turns: list[list[tuple[int, int]]] = [[] for _ in totals]
        for begin, end in pairwise([*self.first.tolist(), len(counts)]):
            taken = 0
            for option in (begin + counts[begin:end].nonzero()[0]).tolist():
                turns[options.sample[option]].append((taken, option))
                taken += counts[option]
        cuts = [sorted({0, *(at for at, _ in own)}) for own in turns]
        layers = max(map(len, cuts))
        choices = np.tile(multisets.labeller, (layers, cells.shape[1] if per_point else 1, 1))
        shares = np.zeros((layers, len(totals)), dtype=object)
        for s, own in enumerate(turns):
            shares[: len(cuts[s]), s] = [b - a for a, b in pairwise([*cuts[s], totals[s]])]
            for at, option in own:  # a later option of the decision overwrites the later layers
                word = options.words[option]
                later = slice(cuts[s].index(at), None)
                if per_point:
                    follows = ((cells == word) & (multisets.mistakes[s, :, None] == 0)).argmax(0)
                    choices[later, word != SILENT, s] = follows[word != SILENT]
                else:
                    choices[later, 0, s] = (cells == word).all(axis=1).argmax()
        return [{"choices": c, "shares": n.tolist()} for c, n in zip(choices, shares, strict=True)]

    def _lower(self, root: _Node) -> Evidence:
        """The tree so far, with the bound that its weakest leaf proves."""
        nodes = [root]
        tree = []
        leaves = []
        while nodes:
            node = nodes.pop()
            nodes += reversed(node.children)
            if node.children:
                tree.append(node.branch)
                continue
            named = (node.prior > 1 / self.scale).nonzero()[0]
            weights = rounded(node.prior[named], self.scale).tolist()
            leaves.append((node.box, {"pairs": named.tolist(), "weights": weights}))
            tree.append(leaves[-1][1])  # type: ignore[arg-type]
        used = sorted({pair for _, leaf in leaves for pair in leaf["pairs"]})
        pairs = [self.duel.pairs[k] for k in used]
        place = {k: at for at, k in enumerate(used)}
        program, bounds = Counts(self.options, pairs), []
        for box, leaf in leaves:
            leaf["pairs"] = [place[pair] for pair in leaf["pairs"]]
            least = program.least(box, leaf["pairs"], leaf["weights"])
            bounds.append(Fraction(least, sum(leaf["weights"]) * program.scale))
        bound = short_below(min(bounds), self.duel.gap / 8, self.duel.aim())
        return {"by": "counts", "bound": bound, "pairs": pairs, "tree": tree}
