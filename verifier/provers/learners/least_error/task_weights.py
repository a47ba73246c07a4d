"""Weights on tasks that prove a lower bound, from a linear program.

In the program a learner may mix its options. Whatever a symmetry exchanges shares one variable or
one row. Colour refinement finds those classes with no search for the symmetries themselves
(Grohe, Kersting, Mladenov and Selman, 2014).
"""

import numpy as np

from verifier.classes.symmetries import mixed
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.families import Marks
from verifier.learners.game import Game
from verifier.learners.tasks import numbered, starts, totals
from verifier.provers.learners.least_error.densities import weights
from verifier.provers.learners.minimax import PRESOLVED, Floats, Minimax

_HASHED = 1 << 61  # amounts are hashed by their remainders
_FOLDED = 20_000  # entries from which a program is folded. A smaller one weighs fewer tasks
# The largest weight is tried at each of these, and the first that loses nothing is taken.
_SCALES = (1, 2, 3, 4, 5, 6, 12, 60, 1e3, 1e6)
_FINEST = 1e9
_FEW_SCALES, _MANY_CHARGES = (1, 12, 60, 1e3, 1e6), 1_000_000


def best_weights(game: Game, cap: int, sizes: range) -> Evidence | None:
    """The best bound up to cap + 1 that weights on tasks give, with small whole weights.

    They are the duals of the linear program, once the options that alone cost some task more than
    `cap` are gone. None if its size is not in `sizes`.
    """
    allowed = np.ones(len(game.decision), dtype=bool)
    allowed[game.option[game.excess > cap]] = False
    if not np.logical_or.reduceat(allowed, game.first).all():
        return _with_vetoes(game, cap + 1, np.zeros(game.count, dtype=np.int64))
    program = _Relaxation(game, allowed)
    if len(program.task) >= _FOLDED:
        program.fold()
    if not len(program.options) or program.size not in sizes:
        return None
    duals = program.duals(cap)
    if not duals.any():
        return None

    def proved(scale: float) -> tuple[int, Ints]:
        rounded = np.rint(duals * (scale / duals.max())).astype(np.int64)
        total = game.least_total(rounded, cap)
        return min(cap + 1, -(-total // int(rounded.sum()))), rounded

    best = proved(_FINEST)
    scales = _SCALES if len(game.amount) < _MANY_CHARGES else _FEW_SCALES
    bound, given = next((found for found in map(proved, scales) if found[0] >= best[0]), best)
    return _with_vetoes(game, bound, given) if bound else None


class _Relaxation:
    """Each decision shares 1 among its `options`, so as to make the worst task's cost least.

    `option`, `task` and `amount` are the charges. Options with one `variable` get equal shares,
    and tasks with one `row` then have equal costs.
    """

    def __init__(self, game: Game, allowed: Marks) -> None:
        self._decision = game.decision
        self._forgiven = game.forgiven
        count = len(allowed)
        # Hashes find the options of a decision that are alike, and then the decisions that are.
        self._hashed = mixed((game.amount % _HASHED).astype(np.int64))
        kind = totals(game.option, mixed(mixed(game.task) + self._hashed), count)
        is_free = np.bincount(game.option, minlength=count) == 0
        has_free = np.logical_or.reduceat(is_free, game.first)
        kept = (allowed & ~has_free[game.decision]).nonzero()[0]
        kept = kept[np.sort(numbered(kind[kept] + mixed(game.decision[kept]))[0])]
        first, alike = numbered(totals(game.decision[kept], mixed(kind[kept]), len(has_free)))
        copies = np.zeros(len(has_free), dtype=np.int64)
        copies[first] = np.bincount(alike)
        self.options = kept[copies[game.decision[kept]] > 0]

        charged = np.bincount(self.options, minlength=count)[game.option] > 0
        self.option = game.option[charged]
        self.task = game.task[charged]
        times = copies[game.decision[self.option]]
        self.amount = game.amount[charged] * times
        self._hashed = mixed(self._hashed[charged] + times) | 1
        self.variable = np.arange(count)
        self.row = np.arange(game.count)

    def fold(self) -> None:
        """Join options, and tasks, for as long as nothing in the program tells them apart."""
        variable = np.zeros_like(self.variable)
        row = self._forgiven
        decision = self._decision[self.options]
        classes, before = 2, 0
        while classes > before:
            menus = totals(decision, mixed(variable[self.options]), self._decision[-1] + 1)
            charges = totals(self.option, mixed(row)[self.task] * self._hashed, len(variable))
            variable = numbered(mixed(mixed(variable) + mixed(menus)[self._decision]) + charges)[1]
            paid = totals(self.task, mixed(variable)[self.option] * self._hashed, len(row))
            row = numbered(mixed(mixed(row)) + paid)[1]
            if 2 * row.max() > len(row):  # too little symmetry to pay
                return
            classes, before = variable.max() + row.max() + 2, classes
        self.variable, self.row = variable, row

    def _entries(self) -> tuple[Ints, Ints]:
        """The charges on the first task of each row, and the entry that each is added to."""
        is_first = np.zeros(len(self.row), dtype=bool)
        is_first[numbered(self.row)[0]] = True
        charges = is_first[self.task].nonzero()[0]
        keys = self.variable[self.option[charges]] * len(self.row) + self.row[self.task[charges]]
        return charges, keys

    @property
    def size(self) -> int:
        return len(self._entries()[0])

    def duals(self, cap: int) -> Floats:
        """A weight for each task, in floats. They are all 0 if the solver fails."""
        # A column is the share of all its variable's options in one decision. Decisions that have
        # one variable in common have all in common.
        decision = self._decision[self.options]
        variables, first, column = np.unique(
            self.variable[self.options], return_index=True, return_inverse=True
        )
        options = np.bincount(column[decision == decision[first][column]])  # of each column
        menus, menu = numbered(decision[first])
        program = Minimax(len(menus), cap + 1, PRESOLVED)
        for own in menu.tolist():
            program.add_column(own)

        charges, keys = self._entries()
        first, entry = numbered(keys)
        variable, row = np.divmod(keys[first], len(self.row))
        column = variables.searchsorted(variable)
        amount = totals(entry, self.amount[charges], len(first)) / options[column]
        rows, row = np.unique(row, return_inverse=True)
        for forgiven in self._forgiven[numbered(self.row)[0][rows]].tolist():
            program.add_row(-forgiven)
        for place in zip(row.tolist(), column.tolist(), amount.tolist(), strict=True):
            program.set(*place)

        duals = np.zeros(len(self.row))
        if program.solve() is not None:
            duals[rows] = program.prior
        return duals[self.row] / np.bincount(self.row)[self.row]


def _with_vetoes(game: Game, bound: int, given: Ints) -> Evidence:
    """The weighted tasks, and those of weight 0 that are needed to rule out cheap options."""
    never = int(game.tasks.weight.sum()) * int(given.max(initial=1)) + 1
    exact = np.int64 if never < 1 << 62 else object
    charges = game.amount.astype(exact) * given.astype(exact)[game.task]
    cost = totals(game.option, charges, len(game.decision))
    dear, left = game.excess >= bound, cost.copy()
    left[game.option[dear]] = never
    least = np.minimum.reduceat(left, game.first)
    needed = cost < least[game.decision]
    if least.max() == never:  # one decision has no option left
        given, needed = given * 0, game.decision == least.argmax()
    needed[game.option[dear & (given[game.task] > 0)]] = False
    vetoes = (dear & needed[game.option]).nonzero()[0]
    vetoes = game.task[vetoes[starts(game.option[vetoes])]]
    tasks = np.union1d(given.nonzero()[0], vetoes)
    return weights(bound, tasks, given[tasks])
