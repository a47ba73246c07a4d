"""Rows of results as a Markdown or a LaTeX table. Every cell stays text."""

import html
import re
import unicodedata
from collections.abc import Sequence

from verifier.render.overview import COLUMNS
from verifier.render.terminal import one_line

Rows = Sequence[Sequence[str]]

_MATH = {
    "≤": r"\le", "≥": r"\ge", "≈": r"\approx", "×": r"\times", "−": "-", "⋆": r"\star",
    "<": "<", ">": ">", "|": "|", "\\": r"\backslash", "{": r"\{", "}": r"\}", "~": r"\sim",
    "⌈": r"\lceil", "⌉": r"\rceil", "⌊": r"\lfloor", "⌋": r"\rfloor", "√": r"\surd",
    "ᵀ": "^T", "²": "^2", "³": "^3", "∖": r"\setminus", "→": r"\to", "…": r"\ldots",
    "α": r"\alpha", "ε": r"\varepsilon", "η": r"\eta", "λ": r"\lambda", "ψ": r"\psi",
}  # fmt: skip
_TEXT = (
    {"_": r"\_\hspace{0pt}", "^": r"\^{}", '"': r"\texttt{\char34}", "–": "--"}
    | {c: f"\\{c}" for c in "#$%&"}
    | {c: f"{{{c}}}" for c in "[]*`-"}  # else an argument of a new row, or part of a ligature
    | {c: f"${math}$" for c, math in _MATH.items()}
)
_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"'}


def _latex_character(c: str) -> str:
    if c in _TEXT or (c.isascii() and c.isprintable()):
        return _TEXT.get(c, c)
    parts = unicodedata.normalize("NFD", c)
    base, marks = parts[0], parts[1:]
    if base.isascii() and base.isalpha() and marks in _ACCENTS:
        return f"\\{_ACCENTS[marks]}{{{base}}}"
    return f"{{[}}U+{ord(c):04X}{{]}}"  # pdfLaTeX stops at a character that it has no glyph for


def latex(rows: Rows) -> str:
    widths = (0.17, 0.07, 0.09, 0.14, 0.29, 0.13, 0.11)
    column = r"p{{\dimexpr {}\linewidth-2\tabcolsep}}"
    head, *body = (
        " & ".join(r"\raggedright " + "".join(map(_latex_character, cell)) for cell in row)
        + r" \tabularnewline"
        for row in [COLUMNS, *rows]
    )
    lines = [
        r"% Compile this file alone, or \input it. It breaks across pages if longtable is loaded.",
        r"\ifx\documentclass\usepackage\def\verifyend{}\else",
        r"\documentclass{article}\usepackage[margin=15mm]{geometry}\usepackage{longtable}",
        r"\begin{document}\def\verifyend{\end{document}}\fi",
        r"\ifdefined\longtable\def\verifytable{longtable}\else\def\verifytable{tabular}\fi",
        r"{\footnotesize\setlength{\tabcolsep}{3pt}\renewcommand{\arraystretch}{1.25}\noindent",
        r"\expandafter\begin\expandafter{\verifytable}{"
        + "".join(map(column.format, widths))
        + "}",
        *(r"\hline", head, r"\hline", *body, r"\hline"),
        r"\expandafter\end\expandafter{\verifytable}}",
        r"\verifyend",
    ]
    return "\n".join(lines) + "\n"


def _markdown_cell(text: str) -> str:
    text = html.escape(one_line(" ".join(text.split())), quote=False)
    return re.sub(r"[\\`*\[\]|~$]|(?<!\w)_+|_+(?![^\W_])", lambda m: "\\" + "\\".join(m[0]), text)


def markdown(rows: Rows) -> str:
    head, *body = (f"| {' | '.join(map(_markdown_cell, row))} |" for row in [COLUMNS, *rows])
    return "\n".join([head, "|---" * len(COLUMNS) + "|", *body]) + "\n"
