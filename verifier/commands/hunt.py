"""`verify hunt`: the smallest counterexample to a conjecture."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from verifier.classes.census import MAX_HYPOTHESES
from verifier.classes.logic import All, Truth
from verifier.classes.ranges import CLASS_RANGE, ClassRange
from verifier.classes.table import Table
from verifier.commands.census import HYPOTHESES, LABELS, POINTS
from verifier.kernel.claim import TEXT, Param, claim
from verifier.kernel.errors import BadInput, PastLimit, Stopped
from verifier.kernel.exact import counted
from verifier.kernel.run import Chore, Run
from verifier.surveys import terms
from verifier.surveys.listing import (
    WHERE,
    Listing,
    Test,
    declare_copies,
    from_words,
    needs_all_copies,
    restricted,
    with_where,
)
from verifier.surveys.renamings import Renamings, refuse_if_many
from verifier.surveys.survey import Filling, Row
from verifier.surveys.terms import OPTIONS, PROOFS, UNDEFINED

Size = tuple[int, int]  # hypotheses and points


def _tests(
    conjecture: str, where: str | None, options: Mapping[str, Any], parameters: Sequence[str] = ()
) -> tuple[Test, Test | None]:
    parsed = terms.condition(conjecture, options["define"], parameters)
    survey, restriction = restricted(parsed.terms, where, options, parameters)
    return Test(parsed.condition, survey), restriction


class Hunt:
    """What has been seen so far. A class that may or may not meet `where` counts as OPEN."""

    def __init__(self, run: Run, test: Test, where: Test | None) -> None:
        self.run, self.test, self.where = run, test, where
        self.seen = Counter[Truth]()
        with_where(test.survey, where).declare(run)
        run.show(test.survey)

    def show(self, table: list[list[int]], row: Row) -> None:
        self.run.report(hypotheses=len(table), points=len(table[0]), table=table)
        self.run.report(**self.test.survey.named(row))

    def conclude(self, classes: str, is_complete: bool) -> None:
        """Assert the conjecture of the `classes`, which have all been seen if it `is_complete`."""
        seen, total = self.seen, self.seen.total()
        if is_complete and not seen[Truth.FALSE] and total and seen[Truth.UNDEFINED] == total:
            which = "this class" if total == 1 else f"all {total:,} classes"
            raise BadInput(f"the conjecture is undefined on {which}")
        truth = True if is_complete and not seen[Truth.OPEN] else None
        given = self.run.arguments
        words = f"{given['conjecture']} on {classes}"
        if self.where:
            words += f" with {given['where']}"
        if skipped := seen[Truth.UNDEFINED]:
            words += " where it is defined"
            self.run.qualify(f"with {skipped:,} of {total:,} classes skipped as undefined")
        if is_complete and not total:
            self.run.qualify("but only because no class meets the condition")
        self.run.asserts(words, False if seen[Truth.FALSE] else truth, id="conjecture")


def _listings(
    test: Test, where: Test | None, points: int, hypotheses: int, labels: int | None, proofs: bool
) -> dict[Size, Listing | str]:
    """Each size in the order of the hunt, with its listing or why it is past the limits."""
    found: dict[Size, Listing | str] = {}
    renamings = Renamings.within(labels, hypotheses)
    for n, p in product(range(1, hypotheses + 1), range(1, points + 1)):
        try:
            found[n, p] = Listing.of(p, labels, n, test.survey, where, proofs, renamings)
        except BadInput as limit:
            found[n, p] = str(limit)
    return found


def _past_limits(listings: Mapping[Size, Listing | str]) -> str:
    past = {size: reason for size, reason in listings.items() if isinstance(reason, str)}
    if not past:
        return ""
    sizes = [f"{n} × {p}" for n, p in past]
    listed = ", ".join(sizes[:12]) + (f" and {len(sizes) - 12:,} more" if len(sizes) > 12 else "")
    first = next(iter(past.values()))
    return f"These shapes (hypotheses × points) are past the limits: {listed}. The first: {first}."


def _most_hypotheses(points: int | None, hypotheses: int | None, labels: int | None) -> int:
    if points and hypotheses:
        return hypotheses
    if points and labels and labels**points <= MAX_HYPOTHESES:
        return int(labels**points)
    raise BadInput("hunt needs points and hypotheses: the most of each that a class may have")


def past_limits(arguments: Mapping[str, Any]) -> str:
    """A sentence on the shapes that a hunt with these arguments will have to leave out, if any.

    Raises PastLimit if a user's function would have to see too many copies of classes.
    """
    if arguments["class_"] is not None:
        return ""
    points, labels = arguments["points"], arguments["labels"]
    test, where = _tests(arguments["conjecture"], arguments["where"], arguments)
    most = _most_hypotheses(points, arguments["hypotheses"], labels)
    if needs_all_copies(test.survey, where):
        sizes = product(range(1, most + 1), range(1, points + 1))
        refuse_if_many(Renamings.within(labels, most).count(sizes))
    return _past_limits(_listings(test, where, points, most, labels, arguments["proofs"]))


@claim(
    "hunt",
    Param("conjecture", TEXT, "such as 'local == any'", required=True, positional=True),
    Param("points", POINTS, "at most so many points"),
    Param("hypotheses", HYPOTHESES, "at most so many hypotheses"),
    LABELS,
    Param("class_", CLASS_RANGE, "try this one class, or this range, instead"),
    WHERE,
    *OPTIONS,
    replace(UNDEFINED, help=f"with --class: {UNDEFINED.help}"),
    PROOFS,
    methods=("sat", "ilp"),
    example='"ds == graph" --points 2 --hypotheses 4',
)
def hunt(
    run: Run,
    conjecture: str,
    points: int | None,
    hypotheses: int | None,
    labels: int | None,
    class_: ClassRange | None,
    where: str | None,
    proofs: bool,
    **options: Any,
) -> None:
    """The smallest counterexample to a conjecture: fewest hypotheses, then fewest points.

    Write it as a Python condition, such as `ds <= graph and not hard > points`, whose variables are
    a class's quantities and size. A class is skipped, and counted, only if the conjecture's truth
    there depends on a value that the class does not have. `none_up_to` is the number of hypotheses
    up to which every class has been tried.
    """
    parameters = [class_.parameter] if class_ and class_.parameter else []
    state = Hunt(run, *_tests(conjecture, where, options, parameters))
    if class_ is not None:
        if points or hypotheses or labels:
            raise BadInput("give either a class, or points and hypotheses (or labels)")
        _try_each(state, class_)
        return
    if options["undefined"] is not None:
        raise BadInput(
            "--undefined is supported only with --class: a hunt lists classes up to a renaming "
            "of their labels, which would not keep the mark"
        )
    most = _most_hypotheses(points, hypotheses, labels)
    listings = _listings(state.test, state.where, points or 0, most, labels, proofs)
    declare_copies(run, with_where(state.test.survey, state.where), Renamings.within(labels, most))
    finished: list[Size] = []
    with suppress(Stopped):
        _try_shapes(state, listings, finished)
    classes = f"every class of at most {counted(most, 'hypothesis', 'hypotheses')}"
    classes += f" × {counted(points or 0, 'point')}"
    state.conclude(classes + (f" and {labels} labels" if labels else ""), finished == [*listings])
    left = [size for size in listings if size not in finished]
    if state.seen[Truth.FALSE]:
        is_first = left[0] == (run.values["hypotheses"], run.values["points"])
        if is_first and not state.seen[Truth.OPEN]:
            run.asserts("No counterexample is smaller", True, id="smallest")
        else:
            run.qualify("perhaps not by the smallest class")
    elif left:
        run.note(_finished(finished))
    if sentence := _past_limits({size: listings[size] for size in left}):
        run.note(sentence)
    run.report(classes=state.seen.total())
    run.report(skipped=state.seen[Truth.UNDEFINED], undecided=state.seen[Truth.OPEN])
    if not state.seen[Truth.OPEN]:
        run.report(none_up_to=left[0][0] - 1 if left else most)


def _try_shapes(state: Hunt, listings: Mapping[Size, Listing | str], finished: list[Size]) -> None:
    """Go through the sizes until the first counterexample, and list those that are `finished`."""
    for (n, p), listing in listings.items():
        if isinstance(listing, str):
            continue
        try:
            for found in listing.sweep(state.run, f"{n}x{p}", state.test):
                truth = Truth.OPEN if found is None else state.test.truth(found[1])
                state.seen[truth] += 1
                if found is not None and truth is Truth.FALSE:
                    state.show(from_words(found[0]), found[1])
                    return
        except PastLimit as limit:
            state.run.note(f"The hunt ends at {n} hypotheses × {p} points: {limit}.")
            return
        finished.append((n, p))


def _finished(sizes: list[Size]) -> str:
    """Which shapes were finished: for each number of points, up to how many hypotheses."""
    reach = Counter[int]()
    for n, p in sizes:
        if reach[p] == n - 1:
            reach[p] = n
    parts = [f"up to {n} on {counted(p, 'point')}" for p, n in sorted(reach.items()) if n]
    return f"Hypotheses for which every class was tried: {'; '.join(parts) or 'none'}."


def _coded(table: Table, undefined: str | None) -> list[list[Any]]:
    """A class with each point's labels numbered, and * where it is undefined."""
    codes = table.codes.astype(object)
    if table.gaps is not None:
        codes[table.gaps] = "*"
    if undefined in table.labels:
        codes[table.cells == table.labels.index(undefined)] = "*"
    return list(codes.tolist())


def _measured(state: Hunt, classes: ClassRange) -> list[tuple[Filling, Filling]]:
    """For each class up to the first counterexample, the rows of --where and of the conjecture."""
    run, where, test = state.run, state.where, state.test
    tests = where or Test(All(()), test.survey.only(())), test
    rows = []
    for value, table in classes.members:
        at = classes.at(value)
        filtering, testing = (
            Filling(run, one.survey, table, at, condition=one.condition) for one in tests
        )
        rows.append((filtering, testing))
    last = len(rows)  # no later class is needed

    def do(number: int, chore: Chore, is_test: bool) -> None:
        nonlocal last
        filtering, testing = rows[number]

        def meets() -> Truth:
            return where.truth(filtering.so_far) if where else Truth.TRUE

        if number > last or (is_test and meets() is not Truth.TRUE):
            if number <= last and meets() is Truth.OPEN and not filtering.is_finished:
                raise Stopped  # to wait for --where
            return
        chore.work()
        is_refuted = meets() is Truth.TRUE and test.truth(testing.so_far) is Truth.FALSE
        filling = testing if is_test else filtering
        if is_refuted or (filling.is_finished and filling.refusals):
            last = number

    run.share(
        [
            Chore(chore.kind, partial(do, number, chore, filling is pair[1]))
            for number, pair in enumerate(rows)
            for filling in pair
            for chore in filling.chores
        ]
    )
    return rows


def _try_each(state: Hunt, classes: ClassRange) -> None:
    """Go through the user's classes until the first counterexample."""
    run, where = state.run, state.where
    measured = _measured(state, classes)
    for (value, table), (filtering, testing) in zip(classes.members, measured, strict=True):
        at = classes.at(value)
        meets = where.truth(filtering.row()) if where else Truth.TRUE
        if meets is Truth.OPEN:
            state.seen[Truth.OPEN] += 1
        if meets is not Truth.TRUE:
            continue
        truth = state.test.truth(testing.row())
        state.seen[truth] += 1
        if classes.parameter is None or truth is Truth.FALSE:
            for refusal in dict.fromkeys(map(str, testing.glance())):
                run.note(f"A value that the verdict does not need is left open: {refusal}.")
            state.show(_coded(table, state.test.survey.undefined), testing.so_far)
            run.show(table)
        if truth is Truth.FALSE:
            if at:
                run.report(at=at)
            break
    if classes.parameter is None:
        state.conclude("this class", is_complete=True)
        return
    first, last = classes.members[0][0], classes.members[-1][0]
    state.conclude(f"each class given, from {classes.parameter} = {first} to {last}", True)
    run.report(classes=state.seen.total(), skipped=state.seen[Truth.UNDEFINED])
