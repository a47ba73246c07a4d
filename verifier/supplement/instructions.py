"""The first thing that the reader of a supplement opens."""

from collections.abc import Mapping, Sequence
from shlex import join

from verifier.checker import AUTHOR, PROGRAM
from verifier.render import terminal
from verifier.render.origins import Entry
from verifier.supplement import CERTIFICATES, CLASSES, PAGE
from verifier.version import VERSION

_START = f"""\
Checked results
===============

{PAGE} states the results. Each one has a certificate: a JSON file that holds
the question, the answer and the evidence for it.

To check them all, you need Python 3.11 or later, and numpy 2.1 or later. In this folder, run:

    python -P -m pip install numpy
    python -P {PROGRAM} {CERTIFICATES}

It prints a line for each certificate. It exits with 0 if all are valid, with 1 if one is invalid,
and with 3 if one could not be checked. A certificate is valid if its evidence proves all that it
states. Add --values to see each question, its values and its statements, and compare those with
the page. A statement whose basis is "argued" also rests on a written proof, which is not checked.
If numba is installed too, large certificates are checked much faster.
"""
_OWN = f"""\
The author's own code
---------------------

Some results also trust Python files that the author wrote. Those are in {AUTHOR}/, with the data
that they read. No certificate can make the checker run them, so the command above says
"not checked" for these results. Read the files first. If you trust them, and have any library
that they import, run:

    {{command}}
"""
_TRUST = f"""\
What you trust
--------------

{PROGRAM} is the checker of verify {VERSION}, under the MIT licence. It is a zip of Python source
with no solver in it, and it is a program like any other that you are sent. To read it, run:

    python -P -m zipfile -e {PROGRAM} source

Start at source/verifier/checker.py. Or leave it aside, install verify yourself, and run
`verify check {CERTIFICATES}`. The manual of verify proves each rule that the checker applies,
and describes the format for those who would write a checker of their own.

Only the certificates are checked. The page and the files in {CLASSES}/ are made from them, for you
to read. A class is under "inputs" in its certificate, or is named under "params". A file that ends
in .evidence belongs to the certificate of the same name.
"""


def _result(entry: Entry, remarks: Sequence[str]) -> str:
    lines = [terminal.headline(entry.run), *entry.sheets.values(), *remarks]
    return "\n".join([entry.file, *(f"    {terminal.one_line(line)}" for line in lines), ""])


def text(
    entries: Sequence[Entry], remarks: Mapping[str, Sequence[str]], own: Mapping[str, str]
) -> str:
    """`remarks` are on the classes of each certificate, and `own` has the file of each option."""
    options = [word for option in own.items() for word in option]
    command = terminal.one_line(join(["python", "-P", PROGRAM, CERTIFICATES, *options]))
    parts = [_START, *[_OWN.format(command=command)] * bool(own), _TRUST]
    parts += ["The certificates, and their classes\n-----------------------------------\n"]
    return "\n".join([*parts, *(_result(entry, remarks[entry.file]) for entry in entries)])
