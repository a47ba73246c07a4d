"""The least envelope, by SAT: each model's pseudocubes are forbidden, until it has none."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from verifier.kernel import lrat
from verifier.kernel.cnf import Cnf
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.envelopes import OWN, LeastEnvelope, Pseudocube, Word
from verifier.learners.families import PROPER
from verifier.learners.least_error import LeastError
from verifier.provers import Job, proves
from verifier.provers.kernel import sat
from verifier.provers.learners import nested

_PROPER_ROUNDS = 3  # of the search for a learner that needs no new member
_PER_MODEL = 200  # pseudocubes


def _peeled(words: set[Word]) -> set[Word]:
    """The union of the pseudocubes among some words."""
    while words:
        size = len(words)
        for i in range(len(next(iter(words)))):
            lines: dict[Word, list[Word]] = {}
            for word in words:
                lines.setdefault(word[:i] + word[i + 1 :], []).append(word)
            words = {word for line in lines.values() if len(line) > 1 for word in line}
        if len(words) == size:
            break
    return words


def _pseudocubes(cells: Ints, old: int, size: int) -> Iterator[Pseudocube]:
    """Pseudocubes on `size` points. Each needs all the words that the first `old` rows lack."""
    for points in combinations(range(cells.shape[1]), size):
        words = list(map(tuple, cells[:, points].tolist()))
        given, left = set(words[:old]), _peeled(set(words))
        while left:
            least = left
            for word in sorted(left - given):
                if word in least:
                    least = _peeled(least - {word}) or least
            yield Pseudocube(points, sorted(least))
            left = _peeled(left - {max(least - given)}) if least - given else set()


def _members(question: LeastEnvelope, cnf: Cnf, model: set[int]) -> Evidence:
    """A model's outputs. One that another member extends is replaced by that member."""
    tasks = question.tasks
    outputs = np.full((len(tasks.samples), len(tasks.table.points)), OWN)
    for s, x, y in sat.true_names(cnf, model, "gives"):
        outputs[s, x] = y
    members, choices = tasks.table.cells, np.zeros(len(outputs), dtype=np.int64)
    for s in np.argsort((outputs == OWN).sum(axis=1), kind="stable"):
        extends = ((members == outputs[s]) | (outputs[s] == OWN)).all(axis=1)
        choices[s] = extends.argmax() if extends.any() else len(members)
        if not extends.any():
            members = np.vstack([members, outputs[s]])
    return {"by": "members", "members": members[len(tasks.table.cells) :], "choices": choices}


def _of_the_class(cells: Ints) -> Iterator[Evidence]:
    for size in range(1, cells.shape[1] + 1):
        found = next(_pseudocubes(cells, len(cells), size), None)
        if found is None:
            return
        row = {word: h for h, word in enumerate(map(tuple, cells[:, found.points].tolist()))}
        yield {"by": "words", "points": found.points, "rows": [row[word] for word in found.words]}


def _without(question: LeastEnvelope, job: Job, size: int) -> Iterator[Evidence]:
    """An envelope with no pseudocube on `size` points, or the proof that there is none."""
    from verifier.provers.kernel import cadical

    cnf = question.formula()
    forbidden = list[Pseudocube]()
    added = 0
    gives = [variable for name, variable in cnf.variables.items() if name[0] == "gives"]
    with cadical.started(len(cnf.variables) + 100_000, {"phase": 0}) as solver:
        while True:
            solver.add(lrat.flatten(cnf.clauses[added:]))
            added = len(cnf.clauses)
            if [] in cnf.clauses[-1:] or not solver.solve(None):
                break
            evidence = _members(question, cnf, solver.model(max(gives)))
            cells = question.completed(evidence["members"])
            cubes = _pseudocubes(cells, len(question.tasks.table.cells), size)
            new = [cube for cube, _ in zip(cubes, range(_PER_MODEL), strict=False)]
            if not new or job.answer.upper is None:
                yield evidence
            if not new:
                return
            for pseudocube in new:
                question.forbid(cnf, pseudocube)
            forbidden += new
    proof = sat.solve(cnf, job).proof
    yield {"by": "refutation", "size": size, "pseudocubes": forbidden, "proof": proof}


@proves(LeastEnvelope)
def _auto(question: LeastEnvelope, job: Job) -> Iterator[Evidence]:
    tasks, below = question.tasks, job.hints.below
    yield from _of_the_class(tasks.table.cells)
    if question.epsilon is None:
        just_above = (question.cap + 1) * tasks.unit
        proper = nested.ask(LeastError(tasks, PROPER), _PROPER_ROUNDS, just_above)
        if proper.upper is not None and proper.answer.at_most(question.error):
            yield {"by": "members", "members": [], "choices": proper.upper["choices"]}
    while not job.hints.is_enough(job.answer):
        yield from _without(question, job, int(below or (job.answer.lower or 0) + 1))
