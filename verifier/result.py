"""What every function returns."""

from functools import cached_property
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from verifier import files, saving
from verifier.classes.table import Table
from verifier.kernel import certificate
from verifier.kernel.errors import BadInput
from verifier.kernel.run import Run
from verifier.render import commands, scope, terminal

if TYPE_CHECKING:
    from verifier.render.class_table import ClassTable
    from verifier.render.origins import Entry
    from verifier.render.pictures import Picture
    from verifier.render.predictors import Predictor

EXIT_CODES = {"holds": 0, "solved": 0, "refuted": 1, "undecided": 3}
_RECORDS = ("rows", "distribution", "steps")


class Result:
    """A verdict with its values, all of which came out of the checker.

    `values` holds integers, Fractions, and Intervals where only bounds are proved. `statements`
    lists each finite statement with its truth, and `witness` the objects behind the values.
    """

    def __init__(self, run: Run, path: Path | None = None) -> None:
        self.run, self.path = run, path  # the certificate that it was checked from, if any
        self.claim, self.verdict, self.values = run.claim.id, run.verdict, run.values
        self.statements = [(statement.words, statement.truth) for statement in run.statements]
        self.notes = commands.of(run.claim).notes(run)
        self.unchecked = " ".join(scope.unchecked(run))
        self.saved: Path | None = None  # where its certificate was last written
        self.unsaved = ""  # why a certificate that was asked for was not written
        self.resumed_cases: int | None = None  # of a census or a hunt: classes from a ledger

    @cached_property
    def witness(self) -> dict[str, Any]:
        return commands.of(self.run.claim).witness(self.run)

    @cached_property
    def learners(self) -> dict[str, "Predictor"]:
        """The checked learners of `search`, `score` and `pac`, by family."""
        from verifier.render import learners

        return learners.of(self.run)

    @cached_property
    def table(self) -> "ClassTable | None":
        """The class that was found, or else the one that was given, as rows with names."""
        from verifier.render.class_table import ClassTable

        found, given = self.values.get("table"), self.run.arguments.get("class_")
        if isinstance(found, list):
            return ClassTable.of(Table.of(found))
        return ClassTable.of(given) if isinstance(given, Table) else None

    @property
    def params(self) -> dict[str, Any]:
        return certificate.question(self.run)[0]

    def fields(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "claim": self.claim,
            "params": self.params,
            "verdict": self.verdict,
            "values": self.values,
            "statements": [
                {"id": s.id, "statement": s.words, "true": s.truth, "basis": s.basis}
                | ({"argument": s.argument} if s.argument else {})
                for s in self.run.statements
            ],
            "qualifications": self.run.qualifications,
            "notes": self.notes,
            "witness": self.witness,
            "unchecked": self.unchecked,
        } | ({} if self.resumed_cases is None else {"resumed_cases": self.resumed_cases})

    def to_json(self) -> str:
        return certificate.dumps(self.fields())

    def to_frame(self) -> Any:
        """A pandas data frame of its rows, distribution or steps, or else one row of values."""
        import pandas  # type: ignore[import-untyped]

        lists = [self.values[name] for name in _RECORDS if isinstance(self.values.get(name), list)]
        return pandas.DataFrame(lists[0] if lists else [self.values])

    def save(self, path: files.PathLike) -> None:
        """Write the certificate. It replaces only a certificate, and no better one."""
        if not getattr(self.run, "has_question", True):
            raise BadInput(f"{path}: the input was not read in time, so there is no certificate")
        saving.save(self.run, path)
        self.saved = Path(path)

    @property
    def stem(self) -> str:
        """What to name its files after."""
        return self.path.stem if self.path else self.claim

    @property
    def entry(self) -> "Entry":
        """What a report takes: the run, with the name of its certificate if it has one."""
        from verifier.render.origins import Entry

        path = self.path or self.saved
        return Entry(self.run, path.name if path else "")

    def pictures(self) -> dict[str, "Picture"]:
        """Pictures of the evidence by name, each with `.save("a.pdf")` and `.figure()`."""
        from verifier.render import pictures

        return pictures.of_run(self.run)

    def orientation(self, family: Any = None, points: Any = None, arrows: bool = True) -> "Picture":
        """The picture `orientation`, with a panel for each of some families, or on given points.

        Both are names, in a list or between commas. With no `arrows` the graph is not oriented.
        """
        from verifier.render.pictures import orientations

        families, points = (
            [name.strip() for name in given.split(",")] if isinstance(given, str) else list(given)
            for given in (() if family is None else family, () if points is None else points)
        )
        if picture := orientations.orientation(self.run, families, points, arrows):
            return picture
        raise BadInput(f"{terminal.question(self.run)} has no orientation. {orientations.NEEDS}")

    def _repr_html_(self) -> str:
        from verifier.render import page, review

        return page.fragment(review.alone(self.entry))

    def __str__(self) -> str:
        return terminal.describe(self.run)

    def __repr__(self) -> str:
        values = shorten(terminal.inline(self.values), 200, placeholder=" …")
        return f"<{terminal.headline(self.run)}; {values}>"
