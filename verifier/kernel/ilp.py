"""Integer programs, and the branch trees that bound their optimum."""

from collections.abc import Hashable, Iterable, Sequence

from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Json

Terms = Iterable[tuple[int, int]]  # (variable, coefficient); a variable may come more than once
Box = dict[int, tuple[int, int]]  # the variables whose range a branch has narrowed


class Program:
    """Minimise cost·x over bounded integers x, subject to rows of the form terms·x ≥ bound."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.names: list[tuple[Hashable, ...]] = []
        self.ranges: list[tuple[int, int]] = []
        self.costs: list[int] = []
        self.rows: list[tuple[list[tuple[int, int]], int]] = []

    def var(self, *name: Hashable, low: int = 0, high: int = 1, cost: int = 0) -> int:
        self.names.append(name)
        self.ranges.append((int(low), int(high)))
        self.costs.append(int(cost))
        return len(self.names) - 1

    def at_least(self, terms: Terms, bound: int) -> None:
        self.rows.append(([(int(x), int(a)) for x, a in terms], int(bound)))

    def at_most(self, terms: Terms, bound: int) -> None:
        self.at_least([(x, -a) for x, a in terms], -bound)

    def equal(self, terms: Sequence[tuple[int, int]], bound: int) -> None:
        self.at_least(terms, bound)
        self.at_most(terms, bound)

    def leaf_proves(self, bound: int, box: Box, leaf: Json) -> bool:
        """Whether the multipliers weights/scale show that no solution in `box` costs under `bound`.

        For any y ≥ 0, cost·x ≥ y·b + (cost − yA)·x, and the last term is least at a corner. So
        multipliers need not be optimal to be sound, and an empty box just takes large ones.
        """
        scale = fields.integer(leaf["scale"], 1)
        # For every solution x, scale·cost·x ≥ least + reduced·x.
        reduced = [scale * cost for cost in self.costs]
        least = 0
        for row, weight in zip(leaf["rows"], leaf["weights"], strict=True):
            terms, right = self.rows[fields.integer(row, 0)]
            weight = fields.integer(weight, 0)
            least += weight * right
            for x, a in terms:
                reduced[x] -= weight * a
        for x, cost in enumerate(reduced):
            if cost:
                low, high = box.get(x, self.ranges[x])
                least += cost * (low if cost > 0 else high)
        return least > scale * (bound - 1)  # costs are integers

    def lower_bound(self, bound: Json, tree: Json) -> int:
        """`bound`, once `tree` has shown that no solution costs less.

        The tree is listed depth first. A branch [x, k] is followed by the subtree for x ≤ k and
        then that for x > k; a leaf holds multipliers.
        """
        bound = fields.integer(bound)
        open_boxes: list[Box] = [{}]
        for node in fields.items(tree):  # each solution that costs less is in an open box
            require(open_boxes, "the branch tree has a node too many")
            box = open_boxes.pop()
            if isinstance(node, dict):
                require(self.leaf_proves(bound, box, node), f"a leaf does not prove {bound}")
            else:
                x, split = fields.items(node, 2)
                x = fields.integer(x, 0)
                low, high = box.get(x, self.ranges[x])
                split = fields.integer(split, low, high - 1)
                open_boxes.append(box | {x: (split + 1, high)})
                open_boxes.append(box | {x: (low, split)})
        require(not open_boxes, "the branch tree leaves a case open")
        return int(bound)
