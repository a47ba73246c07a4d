"""`verify table`: some quantities along a range of classes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from verifier.classes.logic import Term, Varying
from verifier.classes.ranges import CLASS_RANGE, MAX_MEMBERS, ClassRange
from verifier.commands.census import COMPUTE
from verifier.kernel.claim import Kind, Param, claim
from verifier.kernel.errors import BadInput, PastLimit, refuse_above
from verifier.kernel.exact import counted, parse
from verifier.kernel.fields import Json
from verifier.kernel.run import Chore, Run
from verifier.surveys import terms
from verifier.surveys.survey import Cell, Filling, Survey, decoded, is_open
from verifier.surveys.terms import OPTIONS, SAMPLE_SIZE, UNDEFINED

_SAMPLES = ("n", "m")  # the options that may be a range


@dataclass(frozen=True)
class SampleSizes:
    """Every sample size from `first` to `last`."""

    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.first}..{self.last}"


def _or_range(option: Param) -> Param:
    """An option for a sample size that also takes `A..B`."""

    def one(text: str) -> int:
        try:
            size = parse(text.strip())
        except BadInput:
            size = None
        if not isinstance(size, int):
            raise BadInput(f"must be a whole number, or a range such as 2..8, not {text:.40}")
        return int(option.kind.load(size))

    def load(field: Json) -> int | SampleSizes:
        first, dots, last = str(field).partition("..")
        if not dots:
            return one(first)
        if one(first) > one(last):
            raise BadInput(f"{field} is empty: write the smaller number first")
        return SampleSizes(one(first), one(last))

    def dump(value: int | SampleSizes) -> Json:
        return value if isinstance(value, int) else str(value)

    allowed = f"{option.kind.allowed}, or a range such as 2..8"
    return replace(option, kind=Kind("text", load, dump, allowed))


@claim(
    "table",
    Param("class_", CLASS_RANGE, "the classes", required=True, positional=True),
    replace(COMPUTE, default=None, required=True),
    *(_or_range(option) if option.name in _SAMPLES else option for option in OPTIONS),
    UNDEFINED,
    expected="solved",
    methods=("sat", "ilp"),
    example="cube:points=1..4 --compute vc,any --n 2",
)
def table(run: Run, class_: ClassRange, compute: tuple[str, ...], **options: Any) -> None:
    """Quantities and least errors along a range of classes or of sample sizes, with a row for each.

    A term may have arguments, as in `any(n=side)`. Each value is proved as `dim` or `search` would
    prove it. A class that is past the limits of one of them keeps its row, with those values left
    open, or with bounds.
    """
    samples = _samples(options)
    refuse_above(MAX_MEMBERS, len(samples) * len(class_.members), "rows")
    for name in _SAMPLES:
        if isinstance(options[name], SampleSizes):
            options[name] = Varying(Term(SAMPLE_SIZE), SAMPLE_SIZE)
    parameters = [*class_.at(0), *samples[0]]
    if len(set(parameters)) < len(parameters) or set(samples[0]) & set(compute):
        raise BadInput(f"{SAMPLE_SIZE} names the range of sample sizes: rename your own")
    survey = Survey.of(terms.listed(compute, options["define"], parameters), options)
    survey.declare(run)
    run.show(survey)
    # What no sample size can change is measured once for each class.
    sampled = [term for term in survey.terms if samples[0] and _may_vary(survey, term)]
    fixed = [term for term in survey.terms if term not in sampled]
    fillings, is_range = {}, bool(parameters)
    for number, (value, member) in enumerate(class_.members):
        size = class_.at(value)
        fillings[number, -1] = Filling(run, survey.only(fixed), member, size, is_range)
        for place, sample in enumerate(samples):
            at = size | sample
            fillings[number, place] = Filling(run, survey.only(sampled), member, at, is_range)
    run.share(
        [
            Chore(chore.kind, partial(_do, chore, filling, is_range))
            for filling in fillings.values()
            for chore in filling.chores
        ]
    )
    rows, open_rows = [], 0
    for number, (value, _) in enumerate(class_.members):
        cells = _cells(run, fillings[number, -1], class_.at(value))
        for place, sample in enumerate(samples):
            size = class_.at(value)
            cells |= _cells(run, fillings[number, place], size | sample)
            row = tuple(cells[term] for term in survey.terms)
            named = dict(zip(compute, map(decoded, row), strict=True))
            if value is not None and named.get(class_.parameter or "", value) != value:
                size = {"parameter": value}  # such as the `points` of a construction that has more
            rows.append(size | sample | named)
            open_rows += is_open(row)
    run.report(rows=rows)
    if open_rows:
        words = f"The exact values in {counted(open_rows, 'row')}"
        run.asserts(words, None, id="exact")


def _samples(options: Mapping[str, Any]) -> list[dict[str, int]]:
    """Each sample size under its key, or else one empty entry if there is no range of them."""
    ranges = [options[name] for name in _SAMPLES if isinstance(options[name], SampleSizes)]
    if not ranges:
        return [{}]
    if len(ranges) > 1:
        raise BadInput("give one range of sample sizes: --n (leave-one-out) or --m (i.i.d.)")
    return [{SAMPLE_SIZE: size} for size in range(ranges[0].first, ranges[0].last + 1)]


def _may_vary(survey: Survey, term: Term) -> bool:
    return terms.varies(survey.settings.get(term, {}))


def _do(chore: Chore, filling: Filling, is_range: bool) -> None:
    """Bad input ends the command at once. So does a limit, unless there are other rows."""
    chore.work()
    for refusal in filling.refusals:
        if not (is_range and isinstance(refusal, PastLimit)):
            raise refusal


def _cells(run: Run, filling: Filling, at: Mapping[str, int]) -> dict[Term, Cell]:
    """The values on one class. Within a range, those that are past a limit stay open."""
    for refusal in filling.refusals:
        if not (at and isinstance(refusal, PastLimit)):
            raise refusal
        run.note(f"At {', '.join(f'{name} = {value}' for name, value in at.items())}, {refusal}.")
    return filling.cells
