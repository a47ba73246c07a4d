"""`verify theorem --lean`: Lean checks whole theorems, after their finite steps have been run.

Nothing that is added to the run here goes into its certificate, whose checker has no Lean.
"""

from collections.abc import Sequence

from verifier import builtin
from verifier.claims import Theorem
from verifier.formal import statements, toolchain
from verifier.formal.statements import Accepted, Formal
from verifier.kernel.errors import BadInput
from verifier.kernel.run import Run
from verifier.theorems import FINITE_ONLY, unchecked

_STOPS = {
    TimeoutError: "time limit",
    KeyboardInterrupt: "interrupted",
    MemoryError: "out of memory",
}


def require_checkable(chosen: Sequence[Theorem]) -> None:
    """Refuse before any work, if there is nothing for Lean to check, or no Lean."""
    if not any(one.formal for one in chosen):
        names = " or ".join(f"{one.kind} {one.number}" for one in chosen)
        others = [number for number, one in builtin.paper().theorems.items() if one.formal]
        raise BadInput(f"there is no Lean proof of {names}. These have one: {', '.join(others)}")
    toolchain.program()


def axioms(stated: Sequence[Formal], timeout: float | None = None) -> dict[str, list[str]]:
    """Have Lean check that each theorem proves its statement, from the standard axioms alone."""
    library = builtin.paper().lean
    assert library is not None
    modules = statements.proofs(library)
    if absent := [one.declaration for one in stated if one.declaration not in modules]:
        raise toolchain.Rejected(f"the Lean sources lack the proof of {', '.join(absent)}")
    theorems = [
        toolchain.Theorem(modules[one.declaration], one.declaration, one.proposition)
        for one in stated
    ]
    return toolchain.axioms(theorems, [library], timeout=timeout)


def check(run: Run, chosen: Sequence[Theorem], timeout: float | None) -> None:
    """Add Lean's answer to a run of these theorems' steps. Without one, the run is unfinished."""
    stated = {one.number: statements.of(builtin.paper(), one) for one in chosen if one.formal}
    run.report(formal=[])
    run.in_words.add("formal")
    if run.stopped:
        return
    try:
        used = axioms([formal for some in stated.values() for formal in some], timeout)
    except tuple(_STOPS) as stop:
        run.stopped = next(why for kind, why in _STOPS.items() if isinstance(stop, kind))
        run.is_complete = False
        run.note(f"Lean was stopped early ({run.stopped}). The modules that it built are kept.")
        return
    rows = [
        _row(number, formal, used[formal.declaration])
        for number, some in stated.items()
        for formal in some
    ]
    run.report(formal=rows)
    run.show(*(Accepted(*pair) for pair in used.items()))
    revised = {unchecked(one): unchecked(one, has_lean_run=True) for one in chosen}
    run.unchecked = [revised.get(words, words) for words in run.unchecked]
    if run.verdict == "holds":
        extent = _extent([some[0] for some in stated.values()], len(chosen))
        run.qualifications[run.qualifications.index(FINITE_ONLY)] = extent


def _row(number: str, formal: Formal, used: list[str]) -> dict[str, object]:
    return {
        "theorem": number,
        "declaration": formal.declaration,
        "axioms": used,
        "statement": formal.source,
        "narrower": formal.narrower,
    }


def _extent(proved: Sequence[Formal], asked: int) -> str:
    """What the headline says of the theorems' own statements."""
    narrower = " (narrower than the paper)" * any(one.narrower for one in proved)
    in_lean = f"as stated in Lean{narrower}"
    if len(proved) == asked:
        return f"for every size {in_lean}"
    return f"for the finite steps, and for {len(proved)} of the {asked} theorems {in_lean}"
