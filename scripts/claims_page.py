"""Write docs/claims.md from the catalogue: `python scripts/claims_page.py`."""

from pathlib import Path

import verifier
from verifier.paper.items import ITEMS
from verifier.render import catalogue

PAGE = Path(__file__).parents[1] / "docs" / "claims.md"
HEAD = """\
# The paper, item by item

<!-- Made by scripts/claims_page.py. Edit the claims or paper/items.py, and run it again. -->

Every numbered item of arXiv:2608.26516 leads to a claim, or to the reason that it has none. A claim
proves a finite statement at the size that it is given, and never an asymptotic theorem. Where the
paper and the product differ, [the findings](findings.md) say how.

A claim runs by its id or by the paper's number, and `verify explain` prints what is on this page:

```console
$ verify A.2 --k 5
lemmaA-halfset (k = 5, n = 1, m = 2): holds
  probability  67/70
$ verify explain 2.1
Definition 2.1 (hard SRM) has no claim of its own. It defines a family of learners ...
```
"""


def escaped(text):
    """Markdown would read |, * and $ in a formula as a table, emphasis and mathematics."""
    pieces = text.split("`")
    pieces[::2] = [p.translate({ord(c): f"\\{c}" for c in "|*$<"}) for p in pieces[::2]]
    return "`".join(pieces)


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(escaped, line))} |" for line in lines)


def section(claim):
    parts = [f"### {claim.id}", escaped(claim.statement)]
    parts.append(f"In the paper: {', '.join(claim.paper)}. Expected verdict: `{claim.expected}`.")
    if claim.infinitary:
        parts.append(f"What stays infinitary: {escaped(claim.infinitary)}")
    rows = [[f"`{catalogue.option(p)}`", catalogue.meaning(p)] for p in claim.params]
    if len(claim.methods) > 1:
        rows.append(["`--method`", ", ".join(claim.methods)])
    if rows:
        parts.append(table(["Parameter", "Meaning"], rows))
    return "\n\n".join([*parts, f"Example: `{catalogue.example(claim)}`"])


def page():
    claims, rows = verifier.list(), []
    for item in ITEMS:
        links = [f"[`{c.id}`](#{c.id.lower()})" for c in claims if item.number in c.paper]
        rows.append([item.name, item.subject, ", ".join(links) or item.reason])
    items = table(["Item", "Subject", "Claim, or why there is none"], rows)
    return "\n\n".join([HEAD + "\n## Items", items, "## Claims", *map(section, claims)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
