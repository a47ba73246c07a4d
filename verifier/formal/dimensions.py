"""The Lean form of `dim`: both bounds on each of six dimensions.

A certificate's witnesses are used where it has them. The provers find the rest again.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np

from verifier.formal import subsets
from verifier.formal.exports import Unproved
from verifier.formal.project import KERNEL, STEPS_AT_ONCE, Project, literal
from verifier.formal.subsets import Steps
from verifier.formal.tables import LeanTable, mask
from verifier.kernel.errors import Fault, refuse_above
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.question import UNKNOWN, Answer
from verifier.kernel.run import Run
from verifier.provers.quantities import littlestone, teaching
from verifier.quantities.engine import Found
from verifier.quantities.littlestone import Littlestone, MistakeTree
from verifier.quantities.shattering import KINDS, Shattered, ShatteredSetSearch
from verifier.quantities.teaching import Lessons, RecursiveTeaching
from verifier.surveys.terms import NAMES

MAX_VERSION_SPACES = 5_000  # in the upper bound on the Littlestone dimension, each with a lemma
_LEMMA_STEPS = 300  # what it costs to state a lemma


class Dimension(ABC):
    """One dimension of one table. `answer` has its bounds, and perhaps their witnesses."""

    kind: str
    words: str  # its name in a sentence
    definitions: tuple[str, ...]
    checker: str

    def __init__(self, table: LeanTable, answer: Answer) -> None:
        self.table, self.project, self.answer = table, table.project, answer
        self.codes = table.table.codes
        self.everyone = (1 << table.height) - 1
        self.columns = [list(column.values()) for column in table.columns]

    def state(self, exact: str = "") -> None:
        """State each bound that there is. `exact` is the name of the value, if it has one."""
        self.project.imports(self.definitions, [self.checker])
        lower, upper = self.answer.lower, self.answer.upper
        # The upper bound is the likelier to be refused, so it is worked on first.
        most = None if upper is None else self.at_most(int(upper))
        if lower is not None:
            self._state("lower", "Least", int(lower), exact, self.at_least(int(lower)))
        if upper is not None and most is not None:
            self._state("upper", "Most", int(upper), exact, most)

    def _state(self, name: str, side: str, bound: int, exact: str, proof: str) -> None:
        self.project.state(
            f"{self.kind}_{name}",
            f"The {self.words} is at {side.lower()} {bound}.",
            f"{self.proposition(side)} {exact or bound}",
            f"show {self.proposition(side)} {bound} from\n{proof}",
        )

    @abstractmethod
    def proposition(self, side: str) -> str:
        """That it is at "Least" or at "Most" the number that follows."""

    @abstractmethod
    def at_least(self, bound: int) -> str:
        """A proof, with its evidence added to the project."""

    @abstractmethod
    def at_most(self, bound: int) -> str:
        """A proof, with its evidence added to the project."""

    def spend(self, steps: int, at_once: int = 0) -> None:
        size = f"{self.table.height:,} × {self.table.width:,}"
        self.project.spend(steps, f"{self.kind} of {size}", at_once)


class Shattering(Dimension):
    """A dimension that is the size of a largest shattered set."""

    definitions: tuple[str, ...] = ("Learning.Dimensions",)
    checker = "Learning.Finite.Boxes"
    sense: str  # Lean's name for this sense of shattering
    shattered = "H"
    test: str  # Lean's test that a set is not shattered
    arguments = ""  # of that test

    def proposition(self, side: str) -> str:
        return f"DimensionAt{side} ({self.sense} {self.shattered})"

    def at_least(self, bound: int) -> str:
        found = self.answer.lower_witness
        if not bound:
            found = Shattered(np.arange(0), np.arange(1))
        elif not (isinstance(found, Shattered) and len(found.points) == bound):
            found = ShatteredSetSearch(self.codes, self.kind, bound).find()
        if found is None:
            raise Fault(f"no set of {bound} points is shattered, though {self.kind} was so large")
        self.spend(8 << bound)
        return self.shatters(found)

    def at_most(self, bound: int) -> str:
        if self.table.height.bit_length() <= bound + 1:
            self.project.imports(checkers=["Learning.Finite.Counting"])
            return f"dimensionAtMost_of_length {self.sense}.sizeAtLeast {KERNEL}"
        masks = self.table.masks
        test = f"({masks}.{self.test}{self.arguments})"
        each = subsets.every_subset(self.table, test, bound + 1, self.steps, self.kind)
        return f"dimensionAtMost_of_everySubset ({masks}.{self.test}_sound{self.arguments}) {each}"

    @abstractmethod
    def shatters(self, found: Shattered) -> str:
        """A proof of the lower bound that this witness gives."""

    def steps(self, points: list[int]) -> Steps:
        """The steps of the test on these points."""
        return subsets.no_box([self.cuts(self.columns[x]) for x in points], [self.everyone])

    def cuts(self, column: list[int]) -> list[subsets.Cut]:
        """Each way in which the test divides the rows at a point."""
        return [(part, self.everyone ^ part) for part in column]

    def function(self, row: int) -> str:
        return f"(ofRow {self.table.width} {literal(self.table.rows[row])})"


class VC(Shattering):
    kind, words, sense = "vc", "VC dimension", "VCShatters"
    definitions = ("Learning.Dimensions", "Learning.Binary")
    shattered, test, arguments = "(binary H one)", "noPatterns", " ones"

    def state(self, exact: str = "") -> None:
        table, project = self.table, self.project
        project.imports(self.definitions, [self.checker])
        project.define(
            "At each point, the label that is read as `true`.",
            "noncomputable def ones : List Nat",
            literal(table.rows.max(axis=0)),
        )
        project.define(
            "The same, as a function.",
            f"noncomputable def one : {table.points} → Nat",
            f"ofRow {table.width} ones",
        )
        proof = f"{table.masks}.twoLabels ones {KERNEL}"
        project.state("two_labels", "No point has more than two labels.", "TwoLabels H one", proof)
        super().state(exact)

    def shatters(self, found: Shattered) -> str:
        return f"{self.table.masks}.vc_atLeast {literal(found.points)} one {KERNEL}"

    def cuts(self, column: list[int]) -> list[subsets.Cut]:
        return super().cuts(column)[-1:]


class Natarajan(Shattering):
    kind, words, sense, test = "natarajan", "Natarajan dimension", "NatarajanShatters", "noMixtures"

    def shatters(self, found: Shattered) -> str:
        words = self.codes[np.ix_(found.rows, found.points)]
        opposite = found.rows[np.argmax((words != words[0]).all(axis=1))]
        functions = f"{self.function(found.rows[0])} {self.function(opposite)}"
        return f"{self.table.masks}.natarajan_atLeast {literal(found.points)} {functions} {KERNEL}"

    def cuts(self, column: list[int]) -> list[subsets.Cut]:
        return list(combinations(column, 2))


class Graph(Shattering):
    kind, words, sense, test = "graph", "graph dimension", "GraphShatters", "noAgreements"

    def shatters(self, found: Shattered) -> str:
        reference = self.function(found.rows[0])
        return f"{self.table.masks}.graph_atLeast {literal(found.points)} {reference} {KERNEL}"


class DS(Shattering):
    kind, words, sense, test = "ds", "DS dimension", "DSShatters", "noPseudocube"
    checker = "Learning.Finite.Pseudocubes"

    def shatters(self, found: Shattered) -> str:
        project, masks = self.project, self.table.masks
        each = 1 + len(found.points) * sum(len(self.columns[x]) + 2 for x in found.points)
        self.spend(each * len(found.rows))
        cube = project.datum("pseudocube", "Nat", literal(mask(found.rows)))
        test = f"{masks}.haveNeighbours {literal(found.points)} {cube}"
        first, *rest = (
            project.lemma(f"{test} {literal(some)} = true") for some in _pieces(found.rows, each)
        )
        for lemma in rest:
            first = f"({masks}.haveNeighbours_append {first} {lemma})"
        return f"{masks}.ds_atLeast {first} {KERNEL}"

    def steps(self, points: list[int]) -> Steps:
        return subsets.peeling([self.columns[x] for x in points], self.everyone)


def _pieces(entries: Ints, steps_of_each: int) -> list[Ints]:
    """The entries in order, in pieces that are each enough for one lemma."""
    size = max(1, STEPS_AT_ONCE // steps_of_each)
    return [entries[start : start + size] for start in range(0, len(entries), size)]


class _FewMistakeTrees(littlestone.MistakeTrees):
    """The prover's search, which ends as soon as its evidence is too long for Lean."""

    def tree(
        self, members: Ints, depth: int, sample: littlestone.Sample
    ) -> littlestone.Tree | None:
        advice = "littlestone of this class is too large"
        refuse_above(MAX_VERSION_SPACES, len(self.failures), "version spaces or more", advice)
        return super().tree(members, depth, sample)


class LittlestoneDimension(Dimension):
    kind, words = "littlestone", "Littlestone dimension"
    definitions, checker = ("Learning.Littlestone",), "Learning.Finite.MistakeTrees"

    def proposition(self, side: str) -> str:
        return f"LittlestoneAt{side} H"

    def _search(self, depth: int) -> tuple[littlestone.Tree | None, list[littlestone.Sample]]:
        """A tree of this depth if there is one, and the samples whose version spaces had none."""
        search = _FewMistakeTrees(Littlestone(self.codes))
        return search.tree(np.arange(self.table.height), depth, []), search.failures

    def at_least(self, bound: int) -> str:
        found = self.answer.lower_witness
        if not bound:
            found = MistakeTree(np.arange(0), np.arange(1))
        elif not (isinstance(found, MistakeTree) and len(found.rows) == 1 << bound):
            levels, _ = self._search(bound)
            if levels is None:
                raise Fault(f"there is no mistake tree of depth {bound}, though one was proved")
            found = MistakeTree(np.concatenate(levels[:-1]), np.array(levels[-1]))
        self.spend(_LEMMA_STEPS << bound)
        type = f"MistakeTree ({self.table.points}) Nat"
        tree = self.project.datum("tree", type, self._written(found.points, 1, found.rows))
        return f"{self.table.masks}.littlestone_atLeast {tree} {KERNEL}"

    def _written(self, points: Ints, node: int, leaves: Ints) -> str:
        """The tree below a node. The root is 1, and the children of n are 2n and 2n + 1."""
        if len(leaves) == 1:
            return ".leaf"
        x, (left, right) = points[node - 1], np.split(leaves, 2)
        labels = f"{self.table.rows[left[0], x]} {self.table.rows[right[0], x]}"
        first = self._written(points, 2 * node, left)
        second = self._written(points, 2 * node + 1, right)
        return f"(.node {x} {labels} {first} {second})"

    def at_most(self, bound: int) -> str:
        masks = self.table.masks
        if self.table.height.bit_length() <= bound + 1:
            whole = f"({masks}.shallow_of_fewer (M := {literal(self.everyone)}) {KERNEL})"
            return f"Masks.Shallow.littlestone_atMost {whole} {KERNEL}"
        tree, failures = self._search(bound + 1)
        if tree is not None:
            raise Fault(f"there is a mistake tree of depth {bound + 1}, though none was proved")
        lemmas: dict[tuple[int, int], str] = {}  # that a set has no tree of a depth
        for sample in failures:  # each comes after those that it needs
            members = self.everyone
            for x, code in sample:
                members &= mask(np.flatnonzero(self.codes[:, x] == code))
            depth = bound + 1 - len(sample)
            lemmas[members, depth] = self._shallow(members, depth, lemmas)
        return f"{lemmas[self.everyone, bound + 1]}.littlestone_atMost {KERNEL}"

    def _shallow(self, members: int, depth: int, lemmas: dict[tuple[int, int], str]) -> str:
        """A lemma that a set has no tree of this depth, from those on its parts."""
        needed: dict[int, str] = {}
        spared = []
        for column in self.table.columns:
            parts = {y: members & part for y, part in column.items()}
            large = {y: part for y, part in parts.items() if part.bit_count() >> (depth - 1)}
            unknown = (y for y, part in large.items() if (part, depth - 1) not in lemmas)
            spared.append(next(unknown, max(parts, key=lambda y: parts[y].bit_count())))
            needed |= {
                part: lemmas[part, depth - 1] for y, part in large.items() if y != spared[-1]
            }
        counting = 2 * members.bit_count() * self.table.width
        steps = _LEMMA_STEPS + counting + sum(map(len, self.columns)) * (len(needed) + 10)
        self.spend(steps, at_once=steps)
        masks = self.table.masks
        known = f"(Masks.Shallow.nil {masks})"
        for lemma in needed.values():
            known = f"({lemma}.cons {known})"
        return self.project.lemma(
            f"{masks}.Shallow {depth} [{literal(members)}]",
            f"Masks.Shallow.succ (d := {depth - 1}) {known} {literal(spared)} {KERNEL}",
        )


class RTD(Dimension):
    kind, words = "rtd", "recursive teaching dimension"
    definitions, checker = ("Learning.Teaching",), "Learning.Finite.Lessons"

    def proposition(self, side: str) -> str:
        return f"RTDAt{side} H"

    def _peeled(self, size: int) -> tuple[dict[int, Ints], Ints]:
        """The rows that `size` points teach in turn, with those points, and the rows left."""
        question = RecursiveTeaching(self.codes)
        plan: dict[int, Ints] = {}
        return plan, teaching.peel(question, question.everyone, size, plan)

    def at_least(self, bound: int) -> str:
        masks = self.table.masks
        if not bound:
            return f"{masks}.rtd_atLeast_zero {KERNEL}"
        stuck = self.answer.lower_witness
        members = mask(self._peeled(bound - 1)[1] if stuck is None else stuck)
        subclass = self.project.datum("subclass", "Nat", literal(members))
        test = f"({masks}.crowded (List.finRange {self.table.width}) · {subclass})"
        steps = partial(self._steps, members)
        each = subsets.every_subset(self.table, test, bound - 1, steps, self.kind)
        return f"{masks}.rtd_atLeast {each} {KERNEL}"

    def _steps(self, members: int, points: list[int]) -> Steps:
        return subsets.crowding([self.columns[x] for x in points], self.columns, members)

    def at_most(self, bound: int) -> str:
        masks, lessons = self.table.masks, self.answer.upper_witness
        if isinstance(lessons, Lessons) and lessons.size <= bound:
            plan = dict(zip(lessons.targets.tolist(), lessons.sets, strict=True))
        else:
            plan, _ = self._peeled(bound)
        each = 20 + bound * (10 + max(map(len, self.columns)))
        self.spend(each * len(plan))
        proof, taught = f"(Masks.Teachable.zero {masks})", 0
        for some in _pieces(np.array(list(plan))[::-1], each):  # Lean starts from the last
            taught |= mask(some)
            listed = literal([(h, plan[h]) for h in some.tolist()])
            proof = self.project.lemma(
                f"{masks}.Teachable {bound} {literal(taught)}",
                f"Masks.Teachable.extend {proof} {listed} {KERNEL}",
            )
        return f"{proof}.rtd_atMost {KERNEL}"


DIMENSIONS: dict[str, Callable[[LeanTable, Answer], Dimension]] = {
    one.kind: one for one in (VC, Natarajan, DS, Graph, LittlestoneDimension, RTD)
}


def why_left_out(name: str, value: object) -> str:
    """Why the value of a quantity is not exported, or "" if it is. No user's name is repeated."""
    if name not in NAMES:
        return "a function of your own, which has no definition in Lean"
    if name not in DIMENSIONS:
        return f"{name}, which has no definition in Lean"
    if value is None:
        return f"{name}, which is not defined for this class"
    return f"{name}, on which no bound was proved" if value == Interval() else ""


def screen(project: Project, stated: Unproved) -> None:
    """An upper bound on shattering is sized from a few sets of points, with no search."""
    table = LeanTable(project, stated.arguments["class_"], stated.arguments["undefined"])
    for name, bounds in stated.bounds.items():
        if name in KINDS and bounds.upper is not None and 0 <= bounds.upper <= table.width:
            DIMENSIONS[name](table, UNKNOWN).at_most(int(bounds.upper))


def export(project: Project, run: Run) -> None:
    table = LeanTable(project, run.arguments["class_"], run.arguments["undefined"])
    found = {one.name: one.answer for one in run.shown(Found)}
    for name, value in run.values.items():
        if reason := why_left_out(name, value):
            project.leave_out(reason)
        else:
            DIMENSIONS[name](table, found[name]).state()
