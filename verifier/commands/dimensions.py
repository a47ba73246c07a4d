"""`verify dim` and `verify pseudocube`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from verifier.classes.constructions import CLASS
from verifier.classes.regularizer import REGULARIZER, Regularizer, ranks
from verifier.classes.table import Table, first_occurrences
from verifier.kernel.claim import TEXT, Kind, Param, claim, some_of, whole
from verifier.kernel.errors import BadInput, Stopped
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, at_least, at_most
from verifier.kernel.run import Run
from verifier.quantities import contours, shattering
from verifier.quantities.cores import FallbackCore
from verifier.quantities.dimensions import AnyPseudocube, Dimension, Disambiguation
from verifier.quantities.shattering import Search, Shattered

ORDERED = ("d_od", "d_sod")
KINDS = (*shattering.KINDS, "fallback_core", *ORDERED, "disambiguation")
MAX_WORDS = 100_000
GLOBAL = replace(REGULARIZER, allowed="a JSON list with one number per hypothesis")
_LABEL = Kind("undefined", TEXT.load)


def measure(
    run: Run,
    table: Table,
    kind: str,
    regularizer: Sequence[Number] | None = None,
    undefined: str | None = None,
) -> Answer | None:
    """Bounds on one of KINDS with their witnesses, or None where it is not defined."""
    codes, height = _codes(table, undefined), len(table.hypotheses)
    if not _is_defined(codes, kind):
        return None
    if kind in shattering.KINDS:
        return _shatter(run, codes, [kind])[kind]
    ceiling = shattering.ceiling(codes)
    if kind == "disambiguation":
        partial = Answer(_shatter(run, codes, ["vc"])["vc"].lower, ceiling)
        bits = np.where(codes < 0, -1, codes == codes.max(axis=0))
        return _witnessed(run, Disambiguation(bits), partial)
    if height > contours.MAX_HYPOTHESES:
        answer = _bounded(run, codes, kind)
        if not answer.exact:
            run.note(f"{kind} is only bounded past {contours.MAX_HYPOTHESES:,} hypotheses.")
        return answer
    if kind == "fallback_core":
        return _witnessed(run, FallbackCore(codes), Answer(1, height))
    # With two hypotheses, one that is not the first has both itself and the first as rivals.
    known, selected = Answer(min(1, ceiling), ceiling), kind == "d_sod"
    if regularizer is None:
        return _witnessed(run, contours.LeastOrderedDimension(codes, selected), known)
    return run.ask(contours.OrderedDimension(codes, ranks(regularizer), selected)) & known


def _bounded(run: Run, codes: Ints, kind: str) -> Answer:
    """A core or an ordered dimension, where there are too many pairs of hypotheses to visit."""
    if kind == "fallback_core":
        return Answer(1, len(codes) - 1)
    graph = _shatter(run, codes, ["graph"])["graph"]
    if kind == "d_sod":
        return Answer(1, graph.upper)
    known = Answer(max(1, (graph.lower or 0) // 2), graph.upper)
    least = run.ask(contours.LeastOrderedDimension(codes, False), known)
    # Only its lower bound holds for a given ψ as well.
    return replace(known, lower=least.lower, lower_witness=least.lower_witness)


def equals(answer: Answer, value: int) -> bool | None:
    """Whether the bounds prove that value, rule it out, or (None) leave it open."""
    if False in (answer.at_least(value), answer.at_most(value)):
        return False
    return answer.exact or None


def _is_defined(codes: Ints, kind: str) -> bool:
    return kind not in ("vc", "disambiguation") or shattering.is_binary(codes)


def _witnessed(run: Run, question: Question, known: Answer) -> Answer:
    """Ask for a minimum, with a witness even where the upper bound is known without one."""
    return run.ask(question, Answer(known.lower)) & known


def _codes(table: Table, undefined: str | None) -> Ints:
    if undefined is None or undefined not in table.labels:
        return table.codes
    return np.where(table.cells == table.labels.index(undefined), -1, table.codes)


def _shatter(
    run: Run, codes: Ints, kinds: Sequence[str], size: int | None = None
) -> dict[str, Answer]:
    """Some of the four dimensions or, with a `size`, enough to tell whether they reach it."""
    columns = first_occurrences(codes.T)  # two copies of a column are never shattered together
    codes, binary = codes.T[columns].T, shattering.is_binary(codes)
    known = Answer(0, shattering.ceiling(codes))
    answers = {kind: run.ask(Dimension(codes, kind, size), known) for kind in kinds}
    with suppress(Stopped):
        # Natarajan ≤ DS ≤ graph, and all are equal on two labels, so one search may settle several.
        for kind in sorted(kinds, key=("ds", "vc", "natarajan", "graph").index):
            while (
                answers[kind].at_least(wanted := size or int(answers[kind].lower or 0) + 1) is None
            ):
                search = Search(codes, kind, wanted)
                found = next(filter(None, run.map("search", search.find, search.windows())), None)
                run.trusted_search |= found is None
                for other in kinds:
                    if found and (binary or other == kind):
                        answers[other] &= at_least(wanted, found.checked(codes, other))
                    elif not found and (binary or KINDS.index(other) <= KINDS.index(kind)):
                        answers[other] &= at_most(wanted - 1)
    for kind, answer in answers.items():
        if found := answer.lower_witness:
            answers[kind] = replace(
                answer, lower_witness=Shattered(columns[found.points], found.rows)
            )
    return answers


def _words(table: Table, found: Shattered, kind: str) -> Json:
    """A shattered set in the user's names, with the words in order and a hypothesis for each."""
    rows = sorted(found.rows.tolist(), key=lambda h: table.word(h, found.points))
    shown = {"points": [table.points[x] for x in found.points]}
    if kind == "graph":
        shown["reference"] = table.word(found.rows[0], found.points)
    words = [table.word(h, found.points) for h in rows]
    return shown | {"words": words, "hypotheses": [table.hypotheses[h] for h in rows]}


def _completed(table: Table, total: Ints, undefined: str | None) -> Json:
    """Each hypothesis with its gaps filled. At a point with one label, that label will do."""
    defined = np.where(_codes(table, undefined) < 0, -1, table.cells)
    one = defined.max(axis=0)
    zero = np.where(defined < 0, one, defined).min(axis=0)
    labels = np.array([*table.labels, "0"], dtype=object)[np.where(total, one, zero)]
    return dict(zip(table.hypotheses, labels.tolist(), strict=True))


def witness(table: Table, kind: str, answer: Answer, undefined: str | None = None) -> Json:
    """What `measure` found, in the user's names. It is empty if there is nothing to show."""
    lower, upper = answer.lower_witness, answer.upper_witness
    if isinstance(lower, Shattered):
        return _words(table, lower, kind)
    if isinstance(lower, contours.Contour):
        return {"target": table.hypotheses[lower.target]} | _words(table, lower.shattered, kind)
    if kind == "disambiguation":
        return {} if upper is None else _completed(table, upper, undefined)
    sets = {"core" if kind == "fallback_core" else "order": upper, "stuck": lower}
    return {key: [table.hypotheses[h] for h in s] for key, s in sets.items() if s is not None}


@claim(
    "dim",
    Param("class_", CLASS, "the class", required=True, positional=True),
    Param("kind", some_of(*KINDS), "which values; by default " + ",".join(shattering.KINDS)),
    Param("regularizer", GLOBAL, "ψ for d_od and d_sod, instead of the best one"),
    Param("undefined", _LABEL, "the label that means 'undefined' in a partial class"),
    methods=("sat", "ilp"),
    expected="solved",
    example="hexagon",
)
def dim(
    run: Run,
    class_: Table,
    kind: tuple[str, ...] | None,
    regularizer: Regularizer | None,
    undefined: str | None,
) -> None:
    """Dimensions of a class, each with a witness and a proof that it is exact.

    vc, natarajan, ds and graph are the most points that are shattered in each sense. fallback_core
    is the size of a least core (5.1). d_od (5.6) and d_sod (5.9) are the least over all
    regularizers, unless one is given. disambiguation is how low the VC dimension can be once
    the undefined cells are filled in.
    """
    kinds = kind or shattering.KINDS + ORDERED * (regularizer is not None)
    run.resolve(kind=kinds)
    psi = None if regularizer is None else regularizer.psi(class_)
    if psi is not None and not set(kinds) & set(ORDERED):
        raise BadInput("a regularizer matters only to the kinds d_od and d_sod")
    codes = _codes(class_, undefined)
    if undefined is not None:
        if total_only := [k for k in kinds if k in ("fallback_core", *ORDERED)]:
            raise BadInput(f"{total_only[0]} is not defined for a partial class")
        if codes.min() >= 0:
            run.note(f"No cell has the label {undefined!r}, so the class is total.")
    run.report(**dict.fromkeys(kinds, Interval()))
    together = [k for k in kinds if k in shattering.KINDS and _is_defined(codes, k)]
    answers = _shatter(run, codes, together) if together else {}
    for name in kinds:
        answer = answers.get(name) or measure(run, class_, name, psi, undefined)
        run.report(**{name: answer})
        if answer is None:
            run.note(f"{name} is defined only where no point has more than two labels.")
        elif shown := witness(class_, name, answer, undefined):
            run.show(**{"pseudocube" if name == "ds" else name: shown})


@claim(
    "pseudocube",
    Param("class_", CLASS, "the class to look in; without one, give --labels", positional=True),
    Param("dim", whole(1, 64), "the dimension of the pseudocube", required=True),
    Param("labels", whole(1, 1000), "look in every class with this many labels"),
    Param("natarajan", whole(0, 64), "with --labels: the largest Natarajan dimension allowed"),
    methods=("sat",),
    example="hexagon --dim 2",
)
def pseudocube(
    run: Run, class_: Table | None, dim: int, labels: int | None, natarajan: int | None
) -> None:
    """Find a pseudocube, or prove that there is none.

    A non-empty set of words is a pseudocube if any one letter of any member can be changed so as to
    give another member. Look for one in the projections of a class on `dim` points,
    or among all sets of words over so many labels, with a cap on their Natarajan dimension.
    """
    if (class_ is None) == (labels is None):
        raise BadInput("give either a class or --labels, and not both")
    run.report(size=None)
    if class_ is not None:
        if natarajan is not None:
            raise BadInput("--natarajan goes with --labels, and not with a class")
        answer = _shatter(run, class_.codes, ["ds"], dim)["ds"]
        statement = f"some projection of the class contains a pseudocube of dimension {dim}"
        if run.asserts(statement, answer.at_least(dim)):
            run.report(size=len(answer.lower_witness.rows))
            run.show(pseudocube=_words(class_, answer.lower_witness, "ds"))
    elif labels is not None:
        if 1 << dim > MAX_WORDS:
            raise BadInput(f"a pseudocube of dimension {dim} has over {MAX_WORDS:,} words")
        run.report(table=None)
        answer = run.ask(AnyPseudocube(dim, labels, dim if natarajan is None else natarajan))
        statement = f"some pseudocube of dimension {dim} has at most {labels} labels at each point"
        cap = "" if natarajan is None else f" and Natarajan dimension at most {natarajan}"
        if run.asserts(statement + cap, answer.truth):
            words = answer.lower_witness.tolist()
            run.report(size=len(words), table=words)
    if run.statements[0].truth is None:
        run.report(size=Interval())
