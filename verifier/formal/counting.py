"""Proofs by counting that a game is lost: by a weighted mean of the tasks, or by a core."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_

from verifier.formal import packing
from verifier.formal.games import Game
from verifier.formal.project import KERNEL, literal

_BITS = 24  # of a packed query or task
_CHECKER = "Learning.Finite.Errors.Counting"


def behaviours(game: Game, queries: Sequence[int], options: int) -> dict[int, list[int]]:
    """The options, in sets that err alike, each with the queries at which it errs."""
    parts: dict[int, list[int]] = {options: []} if options else {}
    for query in queries:
        right, whole, parts = game.answers[query], parts, {}
        for part, wrong in whole.items():
            parts |= {part & right: wrong, part & ~right: [*wrong, query]}
        parts.pop(0, None)
    return parts


def _excluded(game: Game, queries: Sequence[int]) -> list[tuple[int, int]]:
    """Sets of a decision's options, each with a task on which they alone err too often."""
    of_task = defaultdict(list)
    for query in queries:
        of_task[query // game.n].append(query)
    return [
        (part, task)
        for task, own in of_task.items()
        for part, wrong in behaviours(game, own, game.options(queries[0])).items()
        if len(wrong) > game.cap
    ]


def by_weights(game: Game, weights: Sequence[int]) -> str:
    """A proof that the game is lost, as the mean error under these weights is above the cap."""
    project, name, n = game.project, game.name, game.n
    project.imports(checkers=[_CHECKER])
    too_much = game.cap * sum(weights) + 1
    decisions, steps = [], []
    for queries in game.decisions:
        excluded = _excluded(game, queries)
        barred = reduce(or_, (part for part, _ in excluded), 0)
        parts = behaviours(game, queries, game.options(queries[0]) & ~barred).values()
        price = min((sum(weights[q // n] for q in wrong) for wrong in parts), default=too_much)
        if price:
            numbers = f"{packing.raw(price)} {packing.raw(packing.packed(queries, _BITS))}"
            decisions.append(f".mk {numbers} {literal(excluded)}")
            each = 60 + 20 * n + 8 * len(parts)
            steps.append(len(queries) * each + len(excluded) * n * (20 + 20 * n))
    what = f"a count over {len(game.queries):,} queries"
    project.spend(30 * len(game.queries), what, at_once=20 * len(game.queries))
    listed = project.datum("decisions", "List Decision", f"[{', '.join(decisions)}]")
    check = f"{name}.priced {packing.numbers(project, 'weights', weights)}"
    priced = packing.every(project, listed, check, steps, what)
    proof = f"Game.lost_of_overdrawn (tasks := {len(weights)}) {priced} {KERNEL}"
    return project.lemma(f"{name}.Lost", proof)


def by_core(game: Game) -> str:
    """A proof that the game is lost, as each task disagrees with the others too often."""
    project, name, n, count = game.project, game.name, game.n, len(game.tasks)
    project.imports(checkers=[_CHECKER])
    givers: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)  # of each answer, a task
    asked = [(game.space(query), game.point(query)) for query in game.queries]
    for query in game.queries:
        givers[asked[query]][game.answers[query]] = query // n

    def rival(query: int) -> int:
        """A task that wants another answer, or a number that is no task."""
        wanted = givers[asked[query]].items()
        return next((task for answer, task in wanted if answer != game.answers[query]), count)

    hints = [packing.packed(list(map(rival, game.of_task(t))), _BITS) for t in range(count)]
    steps = [n * (80 + 20 * n)] * count
    what = f"a core of {count:,} tasks"
    each = packing.hinted(project, f"{name}.outvoted {count}", hints, steps, what)
    proof = f"Game.lost_of_outvoted (tasks := {count - 1}) rfl {each}"
    return project.lemma(f"{name}.Lost", proof)
