"""One night: climb each ladder of the plan from where the last night left it."""

import re
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any
from xml.etree import ElementTree

from verifier import driver, files, readers, registry, saving
from verifier.claims import Ladder, Paper
from verifier.driver.sweeping import Sweeping
from verifier.formats import corrections
from verifier.kernel.certificate import dumps
from verifier.kernel.errors import Unchecked
from verifier.ledgers.ledger import Ledger, Unusable
from verifier.nights.plan import OPEN
from verifier.readers.home import Data, has_changed, watching
from verifier.render import terminal
from verifier.result import Result
from verifier.version import VERSION

_SLICE = 60.0  # seconds that any step may take, unless the night is too short for that
_GROWTH = 4  # a step may take this many times what its ladder has had so far
_AGAIN = 0.25  # the share of a night in which first steps may be repeated
# How an attempt can end, with its element in JUnit XML and its exit code.
_ENDINGS = {
    "passed": (None, 0),
    "bounded": (None, 0),  # the verdict is as expected, and time ran out on a side value
    "undecided": ("skipped", 0),  # the provers gave up, and would again
    "unfinished": ("skipped", 0),  # time ran out
    "FOUND": ("failure", 1),  # a class that answers an open question: somebody must look
    "failed": ("failure", 1),
    "mistake": ("error", 2),  # in a user's file of claims
    "error": ("error", 70),
}
_PASSED = ("passed", "bounded")


@dataclass(frozen=True)
class Attempt:
    ladder: str
    size: str
    ending: str
    detail: str
    seconds: float
    certificate: str | None = None
    version: str = VERSION

    def __str__(self) -> str:
        name = f"{self.ladder} {self.size}".strip()
        return terminal.one_line(f"{self.ending:10}  {self.seconds:7.1f} s  {name}: {self.detail}")


def _certificate(ladder: Ladder, size: str) -> str:
    name = re.sub(r"[^\w.]+", "-", f"{ladder.name} {size}").strip("-")
    return f"certificates/{name}.json"


def require_free(out: Path, ladders: list[Ladder]) -> None:
    """Refuse a folder in which a night would replace somebody else's file."""
    files.require_writable(out, folder=True)
    for name in ("summary.md", "summary.json", "junit.xml", "report.html"):
        files.require_replaceable(out / name)
    for ladder in ladders:
        for size in ladder.steps:
            saving.require_free(out / _certificate(ladder, size))


class Night:
    """`values` maps each ladder to its largest size that has passed, on this night or before."""

    def __init__(
        self, out: Path, ledger: Ledger, ladders: list[Ladder], own: Paper | None = None
    ) -> None:
        self._out, self._ledger, self._ladders, self._own = out, ledger, ladders, own
        self.attempts: list[Attempt] = []
        self.results: dict[str, Result] = {}  # tonight's last of each ladder
        self.interrupted = False
        self._history = {
            (ladder.name, size): found
            for ladder in ladders
            for size in ladder.steps
            if (found := self._recalled(ladder, size))
        }

    def _key(self, name: str, size: str) -> str:
        """A step's name in the ledger. A user's ladder starts afresh when its file changes."""
        if self._own and any(one.name == name for one in self._own.ladders()):
            return f"{name} {size} {self._own.digest}"
        return f"{name} {size}"

    def _recalled(self, ladder: Ladder, size: str) -> Attempt | None:
        """How a step ended on an earlier night, unless its claim or its data has changed since."""
        key = self._key(ladder.name, size)
        found = self._ledger.get("nightly", key)
        if found is None:
            return None
        version = self._ledger.version("nightly", key)
        if corrections.since(version, ladder.claim, ladder.steps[size]):
            return None
        data = found.pop("data", None)
        if data and self._own and has_changed(self._own.path, data):
            return None
        return Attempt(**found | {"version": version})

    def climb(self, seconds: float, options: driver.Options, client: Any) -> Iterator[Attempt]:
        """Give the next slice of time to the ladder that has had least, over all nights."""
        end, share = monotonic() + seconds, min(_SLICE, 1 + seconds / len(self._ladders))
        left = {ladder: sizes for ladder in self._ladders if (sizes := self._remaining(ladder))}
        # First steps are run again, so that every night tries every claim on today's code.
        firsts = [(ladder, next(iter(ladder.steps))) for ladder in self._ladders]
        again = [(ladder, size) for ladder, size in firsts if size not in left.get(ladder, ())]
        try:
            while (again or left) and not self.interrupted and (time := end - monotonic()) > 0:
                if again and (not left or time > seconds * (1 - _AGAIN)):
                    ladder, size = again.pop(0)
                else:
                    ladder = min(left, key=self._spent)
                    size = left[ladder][0]
                if len(left) + len(again) > 1:
                    time = min(time, max(share, _GROWTH * self._spent(ladder)))
                own = registry.get(ladder.claim, self._own).own
                with watching(own.path) if own else nullcontext(Data()) as data:
                    attempt = self._attempt(ladder, size, replace(options, timeout=time), client)
                self._record(attempt, {**data, **own.data} if own else data)
                left[ladder] = self._remaining(ladder)
                if not left[ladder] or _ENDINGS[attempt.ending][1]:
                    del left[ladder]
                yield attempt
        except KeyboardInterrupt:
            self.interrupted = True
        self._write()

    def _remaining(self, ladder: Ladder) -> list[str]:
        """The sizes still to do. Those that lack only a side value wait for all the others."""
        past = {
            size: one
            for size in ladder.steps
            if (one := self._history.get((ladder.name, size)))
            and not corrections.is_weaker(one.version, ladder.claim)
        }
        bounded = [one for one in past.values() if one.ending == "bounded"]
        done = ("passed", "undecided", "bounded", "FOUND")
        new = [size for size in ladder.steps if size not in past or past[size].ending not in done]
        return new + [one.size for one in sorted(bounded, key=lambda one: one.seconds)]

    def _spent(self, ladder: Ladder) -> float:
        return float(self._ledger.get("nightly seconds", ladder.name) or 0)

    def _attempt(self, ladder: Ladder, size: str, options: driver.Options, client: Any) -> Attempt:
        began, claim, saved = monotonic(), registry.get(ladder.claim, self._own), None
        try:
            arguments = readers.arguments(claim, ladder.steps[size])
            kind = partial(Sweeping, ledger=self._ledger, client=client)
            run = driver.prove(claim, arguments, options, began, kind)
            self.interrupted = run.stopped == "interrupted"
            expected = ladder.expected or claim.expected
            verdict = terminal.qualified(run) if claim.own else run.verdict
            detail = verdict + (f" ({run.stopped})" if run.stopped else "")
            if expected == OPEN and run.verdict == "holds":
                ending = "FOUND"
                detail = f"a class answers an open question, in {_certificate(ladder, size)}"
            elif run.verdict == expected or (expected == OPEN and run.verdict == "refuted"):
                ending = "bounded" if run.stopped else "passed"
            elif run.verdict == "undecided":
                ending = "unfinished" if run.stopped else "undecided"
            else:
                ending, detail = "failed", f"{detail}, where {expected} is expected"
            shown = {k: v for k, v in run.values.items() if not isinstance(v, list | dict)}
            detail += f"; {terminal.inline(shown)[:300]}" if shown else ""
            if not run.stopped:
                self._ledger.forget(run.sweep)
            if ending != "unfinished":
                self.results[ladder.name] = result = Result(run)
                saved = _certificate(ladder, size)
                with suppress(saving.WouldLose):
                    result.save(self._out / saved)
        except Unusable:
            raise  # with no ledger the night cannot go on
        except Unchecked as mistake:
            ending, detail, saved = "mistake", str(mistake), None
        except Exception as error:
            ending, detail, saved = "error", f"{type(error).__name__}: {error}", None
        return Attempt(ladder.name, size, ending, detail, monotonic() - began, saved)

    def _record(self, attempt: Attempt, data: Data) -> None:
        """`data` is what a user's claim has read."""
        self.attempts.append(attempt)
        spent = self._ledger.get("nightly seconds", attempt.ladder) or 0
        self._ledger.put("nightly seconds", attempt.ladder, spent + attempt.seconds)
        step = attempt.ladder, attempt.size
        past = self._history.get(step)
        # Running out of time takes back no earlier pass, and clears no failure.
        settled = past and past.ending == "passed" and past.version == VERSION
        weaker = {"unfinished": past is not None, "bounded": settled}
        is_find_kept = past and past.ending == "FOUND"
        if not weaker.get(attempt.ending) and not is_find_kept:
            self._history[step] = attempt
            self._ledger.put("nightly", self._key(*step), asdict(attempt) | {"data": data})
        self._ledger.settle(now=True)
        self._write()

    def _standing(self, ladder: Ladder) -> dict[str, Any]:
        past = [found for size in ladder.steps if (found := self._history.get((ladder.name, size)))]
        passed = [attempt for attempt in past if attempt.ending in _PASSED]
        return {
            "passed": len(passed),
            "steps": len(ladder.steps),
            "largest": (passed[-1].size or "default") if passed else None,
            "bounded": bool(passed) and passed[-1].ending == "bounded",
            "result": passed[-1].detail if passed else None,
            "certificate": passed[-1].certificate if passed else None,
            "version": passed[-1].version if passed else None,
        }

    @property
    def values(self) -> dict[str, dict[str, Any]]:
        return {ladder.name: self._standing(ladder) for ladder in self._ladders}

    @property
    def _unexpected(self) -> list[Attempt]:
        """A failure stands until its step has passed, even on a night too short to reach it."""
        return [attempt for attempt in self._history.values() if _ENDINGS[attempt.ending][1]]

    @property
    def verdict(self) -> str:
        if any(attempt.ending == "failed" for attempt in self._unexpected):
            return "refuted"
        begun = all(standing["passed"] for standing in self.values.values())
        return "holds" if begun and not self._unexpected else "undecided"

    @property
    def status(self) -> int:
        """The exit code. Running out of hours is how a night ends, and no failure."""
        codes = [_ENDINGS[attempt.ending][1] for attempt in self._unexpected]
        return 130 if self.interrupted else min(codes, default=0)

    def to_json(self) -> str:
        attempts = [
            asdict(attempt) | {"seconds": round(attempt.seconds)} for attempt in self.attempts
        ]
        head = {"claim": "nightly", "params": {}, "verdict": self.verdict}
        return dumps(head | {"values": self.values, "attempts": attempts})

    def _rows(self) -> list[list[str]]:
        return [["ladder", "steps passed", "largest size", "result"]] + [
            [
                name,
                f"{at['passed']} of {at['steps']}",
                (at["largest"] or "none yet")
                + " (bounds only)" * at["bounded"]
                + f" (by {at['version']})" * (at["version"] not in (None, VERSION)),
                at["result"] or "",
            ]
            for name, at in self.values.items()
        ]

    def _headline(self) -> str:
        passed = sum(attempt.ending in _PASSED for attempt in self.attempts)
        return f"nightly: {passed:,} steps passed tonight; unexpected: {len(self._unexpected)}"

    def __str__(self) -> str:
        table = [f"  {line}" for line in terminal.table([row[:3] for row in self._rows()])]
        where = f"The summary, certificates and JUnit XML are in {self._out}."
        return "\n".join([self._headline(), *map(str, self._unexpected), "", *table, "", where])

    def _write(self) -> None:
        head, *rows = self._rows()
        table = [f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows)]
        wrong = [f"    {attempt}" for attempt in self._unexpected]
        lines = [f"# {self._headline()}", "", *wrong, *[""] * bool(wrong), *table, ""]
        files.write(self._out / "summary.md", "\n".join(lines))
        files.write(self._out / "summary.json", self.to_json() + "\n")
        latest = {(one.ladder, one.size): one for one in (*self.attempts, *self._unexpected)}
        files.write(self._out / "junit.xml", _junit([*latest.values()]))


def _junit(attempts: list[Attempt]) -> bytes:
    root = ElementTree.Element("testsuites")
    tags = [_ENDINGS[attempt.ending][0] for attempt in attempts]
    counts = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        {name: str(tags.count(tag)) for name, tag in counts.items()},
        name="nightly",
        tests=str(len(attempts)),
        time=f"{sum(attempt.seconds for attempt in attempts):.3f}",
    )
    for attempt, tag in zip(attempts, tags, strict=True):
        name, time = attempt.size or "default", f"{attempt.seconds:.3f}"
        case = ElementTree.SubElement(
            suite, "testcase", classname=attempt.ladder, name=name, time=time
        )
        if tag:
            ElementTree.SubElement(case, tag, message=terminal.plain(attempt.detail))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
