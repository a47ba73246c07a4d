"""Runs read theorem by theorem: each step of a proof, with its basis at each size."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verifier import builtin
from verifier.claims import Paper, Step, Theorem
from verifier.formal import statements
from verifier.formal.statements import Accepted, Formal
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.run import Run
from verifier.registry import papers, theorems
from verifier.render import commands
from verifier.render.numbers import number, with_decimal
from verifier.theorems import judged, left_out, outcome_of

NO_CERTIFICATE = "no certificate"
# From the best to the worst.
MARKS = {
    "proved": "established on the object named, at the size shown",
    "argued": "follows from checked premises by a written argument, which is named",
    "not checked": "no finite check covers it",
    NO_CERTIFICATE: "it has a finite check, which is not among these results",
    "open": "its check was not finished, or does not apply at that size",
    "false": "refuted at the size shown",
}


def in_words(claim: str | None, value: str) -> str:
    """A value of a claim, in the words of that claim's paper if it has any."""
    paper = builtin.paper()
    return paper.value_words().get(value, value) if claim in paper.claims else value


@dataclass(frozen=True)
class Check:
    """One step at one size."""

    mark: str
    text: str  # the size, the written argument, any qualification, and the value that matters
    statements: tuple[str, ...]
    argument: str


@dataclass(frozen=True)
class Line:
    """One step at all its sizes, with the best marks first."""

    step: Step
    checks: list[Check]

    @property
    def mark(self) -> str:
        """A further size takes nothing from what is proved at another, unless it refutes it."""
        marks = [check.mark for check in self.checks]
        if not marks:
            return NO_CERTIFICATE if self.step.claim else "not checked"
        return "false" if "false" in marks else marks[0]

    @property
    def is_missing(self) -> bool:
        """Whether it has a finite check that these runs do not settle."""
        return self.mark == NO_CERTIFICATE or any(check.mark == "open" for check in self.checks)

    def below(self) -> list[str]:
        """What stands under the step's sentence."""
        if self.step.claim and not self.checks:
            return ["No certificate here covers this step."]
        return [check.text for check in self.checks]


@dataclass(frozen=True)
class Reading:
    paper: Paper
    theorem: Theorem
    lines: list[Line]
    axioms: Mapping[str, list[str]]  # of each declaration that Lean checked in these runs

    @property
    def name(self) -> str:
        return f"{self.theorem.kind} {self.theorem.number}"

    @property
    def formal(self) -> list[Formal]:
        return statements.of(self.paper, self.theorem)

    @property
    def has_lean_run(self) -> bool:
        return bool(self.theorem.formal) and set(self.theorem.formal) <= self.axioms.keys()

    @property
    def left_out(self) -> str:
        return left_out(self.theorem, self.has_lean_run)

    def accepted(self, one: Formal) -> str:
        """What Lean said of one of the theorem's statements."""
        axioms = ", ".join(self.axioms[one.declaration]) or "none"
        return f"Lean accepts `{one.declaration}` as a proof of this. Axioms: {axioms}."

    def in_lean(self) -> str:
        """That a proof is there, whether it was checked, and how its statement is narrower."""
        if not self.formal:
            return ""
        own, *others = self.formal
        if self.has_lean_run:
            return f"It is proved for every size, as stated above. {own.narrower}".strip()
        titles = "; ".join(one.title.rstrip(".,") for one in others)
        sentences = [
            "There is a proof for every size, which was not checked in this run.",
            f"`verify theorem {self.theorem.number} --lean` checks it.",
            own.narrower,
            titles and f"That command also checks these: {titles}.",
        ]
        return " ".join(filter(None, sentences))

    @property
    def tally(self) -> str:
        """Such as `6 proved, 1 argued, 2 not checked`."""
        counts = Counter(line.mark for line in self.lines)
        words = {NO_CERTIFICATE: "with no certificate"}
        return ", ".join(f"{counts[m]} {words.get(m, m)}" for m in MARKS if counts[m])


def _check(step: Step, row: Mapping[str, Any]) -> Check:
    truths = {None: "open", False: "false", True: "argued" if row["argument"] else "proved"}
    mark = truths[row["true"]]
    size = ", ".join(f"{key} = {number(value)}" for key, value in row["used"].items())
    without_size = "as it is stated" if step.reads == () else "on its own inputs"
    text = mark.capitalize()
    if size or mark != "open":
        text += f" at {size}" if size else f" {without_size}"
    if row["argument"]:
        text += f", by {row['argument']}"
    text += "".join(f" ({words})" for words in row["qualifications"])
    if step.value in (values := row["values"]):
        text += f". {in_words(step.claim, step.value or '')}: {with_decimal(values[step.value])}"
        if mark == "argued" and values[step.value] == values.get(step.bound):
            text += f". That is {step.bound_words} again, from the argument and not from a table"
        elif step.bound in values:
            text += f", where {step.bound_words} is {with_decimal(values[step.bound])}"
    return Check(mark, f"{text}.", tuple(row["statements"]), row["argument"])


def _covers(run: Run, step: Step) -> bool:
    """A claim's run counts at any size, unless the step is about some other class."""
    if step.claim != run.claim.id:
        return False
    given = run.arguments.get("class_")
    text = None if given is None else given.construction
    return any(size.get("class", text) == text for size in step.sizes)


def _rows(run: Run, own: Paper | None) -> Iterator[tuple[str, int, Mapping[str, Any] | None]]:
    """The theorem and place of each step that a run speaks of, with its row if it is checked."""
    if commands.of(run.claim).has_steps:
        for row in run.values.get("steps", []):
            yield row["theorem"], row["place"], row if row["claim"] else None
        return
    for theorem in theorems(own).values():
        for place, step in enumerate(theorem.steps, start=1):
            if _covers(run, step):
                yield theorem.number, place, judged(step, outcome_of(run))


def own_paper(runs: Sequence[Run]) -> Paper | None:
    """The user's file that some of these runs rest on. Two files may mean two things by one id."""
    papers = {run.claim.own.digest: run.claim.own for run in runs if run.claim.own}
    if len(papers) > 1:
        raise BadInput("these results come from different files of claims: report on each apart")
    return next(iter(papers.values()), None)


def _lines(theorem: Theorem, checks: Mapping[int, list[Check]]) -> list[Line]:
    return [Line(step, checks[place]) for place, step in enumerate(theorem.steps, start=1)]


def readings(runs: Sequence[Run]) -> list[Reading]:
    """Each theorem that some of these runs touch, in the paper's order."""
    known = theorems(own := own_paper(runs))
    checks: dict[str, dict[int, list[Check]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        for theorem, place, row in _rows(run, own):
            found = checks[theorem][place]
            if row and (check := _check(known[theorem].steps[place - 1], row)) not in found:
                found.append(check)
                found.sort(key=lambda one: list(MARKS).index(one.mark))
    axioms = {one.declaration: one.axioms for run in runs for one in run.shown(Accepted)}
    return [
        Reading(paper, one, _lines(one, checks[key]), axioms)
        for paper in papers(own)
        for key, one in paper.theorems.items()
        if key in checks
    ]


def size(run: Run) -> dict[str, Number]:
    """The parameters that are numbers."""
    return {name: value for name, value in run.arguments.items() if type(value) in (int, Fraction)}


def compared(run: Run) -> tuple[str, str, str] | None:
    """The names of a claim's value that matters and of the bound on it, and whose bound it is."""
    steps = (step for theorem in theorems(run.claim.own).values() for step in theorem.steps)
    for step in steps:
        value, bound = step.value or "", step.bound or ""
        if step.claim == run.claim.id and {value, bound} <= run.values.keys():
            return value, bound, step.bound_words
    return None
