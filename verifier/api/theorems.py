"""The paper's theorems, step by step."""

import re
from functools import partial
from time import monotonic
from typing import Any

from verifier import files, own, registry
from verifier.api import claims, outputs, report
from verifier.api.certificates import flattened
from verifier.claims import Paper, Theorem
from verifier.kernel.errors import BadInput
from verifier.registry import theorems
from verifier.result import Result


def theorem(
    *numbers: Any, out: files.PathLike | None = None, lean: bool = False, **options: Any
) -> Result:
    """Run every step of these theorems' proofs, or with no number those of every theorem.

    `out` gets the report, as `.html`, `.tex` or `.md`. With `lean`, Lean also checks each whole
    theorem that has a proof there. `options` are those of `verify`.

    >>> [(row["place"], row["basis"]) for row in theorem("3.3").values["steps"]]
    [(1, 'checked')]
    """
    paper = own.read(options.pop("claims", None))
    asked = [_number(word, paper) for given in flattened(numbers) for word in str(given).split(",")]
    chosen = [number for number in theorems(paper) if number in asked or not asked]
    if paper and paper.theorems.keys() & chosen:  # the built-in theorems need no trust in the file
        options["claims"] = paper
    if out is not None:
        rule = "a review is .html, .tex or .md; --cert FILE saves the certificate"
        report.require_free(out, report.SUFFIXES, rule, options.get("cert"))
    if lean:
        result = _with_lean([theorems(paper)[number] for number in chosen], options)
    else:
        result = claims.verify("theorem", numbers=chosen, **options)
    if out is not None:
        write = partial(report.write, [result], is_cut_off=bool(result.run.stopped))
        outputs.publish(result, out, write)
    return result


def _with_lean(chosen: list[Theorem], options: dict[str, Any]) -> Result:
    """The finite steps, and then Lean in the time that is left."""
    from verifier.formal import theorems as formal

    formal.require_checkable(chosen)
    began, timeout = monotonic(), options.get("timeout")
    finite = claims.verify("theorem", numbers=[one.number for one in chosen], **options)
    formal.check(finite.run, chosen, None if timeout is None else began + timeout - monotonic())
    result = Result(finite.run)
    result.saved, result.unsaved = finite.saved, finite.unsaved
    if result.run.stopped == "interrupted":
        raise claims.Interrupted(result)
    return result


def _number(word: str, paper: Paper | None) -> str:
    """The theorem that a reader means by `a.3` or `Theorem 4.2`.

    The name of a Lean statement, such as `finding-4`, means the theorem that it goes with.
    """
    for number, one in paper.theorems.items() if paper else ():
        if word.strip().casefold() in (number.casefold(), f"{one.kind} {number}".casefold()):
            return number
    name = re.sub("[ -]", "_", word.strip()).casefold()
    for number, one in theorems().items():
        if any(name in (full.casefold(), full.partition(".")[2].casefold()) for full in one.formal):
            return number
    item = registry.item(word)
    if item and item.number in theorems():
        return item.number
    cause = f"{item.name} has no proof of its own" if item else f"there is no theorem {word!r:.40}"
    raise BadInput(f"{cause}. Choose among {', '.join(theorems(paper))}.")
