"""The paper's theorems, step by step."""

from functools import partial
from typing import Any

from verifier import files, own, registry
from verifier.api import claims, outputs, report
from verifier.api.certificates import flattened
from verifier.claims import Paper
from verifier.kernel.errors import BadInput
from verifier.registry import theorems
from verifier.result import Result


def theorem(*numbers: Any, out: files.PathLike | None = None, **options: Any) -> Result:
    """Run every step of these theorems' proofs, or with no number those of every theorem.

    `out` gets the report, as `.html`, `.tex` or `.md`. `options` are those of `verify`.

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
    result = claims.verify("theorem", numbers=chosen, **options)
    if out is not None:
        write = partial(report.write, [result], is_cut_off=bool(result.run.stopped))
        outputs.publish(result, out, write)
    return result


def _number(word: str, paper: Paper | None) -> str:
    """The theorem that a reader means by `a.3` or `Theorem 4.2`."""
    for number, one in paper.theorems.items() if paper else ():
        if word.strip().casefold() in (number.casefold(), f"{one.kind} {number}".casefold()):
            return number
    item = registry.item(word)
    if item and item.number in theorems():
        return item.number
    cause = f"{item.name} has no proof of its own" if item else f"there is no theorem {word!r:.40}"
    raise BadInput(f"{cause}. Choose among {', '.join(theorems(paper))}.")
