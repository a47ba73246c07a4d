"""Write docs/claims.md from the catalogue: `python scripts/claims_page.py`."""

from pathlib import Path

import verifier
from verifier.paper.items import ITEMS

PAGE = Path(__file__).parents[1] / "docs" / "claims.md"
HEAD = """\
# The paper, item by item

<!-- Made by scripts/claims_page.py. Edit the claims or paper/items.py, and run it again. -->

A *claim* is one finite statement from arXiv:2608.26516, at a size that you choose. It runs by its
id or by the paper's number. `verify explain` gives its full statement, its parameters, its expected
verdict, and what stays infinitary. [Theorems](theorems.md) puts the claims together into proofs.

```console
$ verify A.2 --k 5
lemmaA-halfset (k = 5, n = 1, m = 2): holds
  probability  67/70
```
"""
REST = "The other items have no claim, and `verify explain NUMBER` says why: {}."


def escaped(text):
    """Markdown would read |, * and $ in a formula as a table, emphasis and mathematics."""
    pieces = text.split("`")
    pieces[::2] = [p.translate({ord(c): f"\\{c}" for c in "|*$<"}) for p in pieces[::2]]
    return "`".join(pieces)


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(escaped, line))} |" for line in lines)


def page():
    rows = [[", ".join(claim.paper), f"`{claim.id}`", claim.title] for claim in verifier.list()]
    rest = REST.format(", ".join(item.name for item in ITEMS if item.reason))
    return "\n".join([HEAD, table(["Item", "Claim", "Says"], rows), "", rest, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
