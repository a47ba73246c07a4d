"""A report as LaTeX, which needs no package. Users' text stays text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from verifier.render.document import (
    Block,
    Grid,
    Heading,
    Items,
    Paragraph,
    Printed,
    Source,
    on_paper,
    runs_of,
)

_MATH = {
    "≤": r"\le", "≥": r"\ge", "≈": r"\approx", "≠": r"\ne", "×": r"\times", "−": "-", "⋆": r"\star",
    "<": "<", ">": ">", "|": "|", "\\": r"\backslash", "{": r"\{", "}": r"\}", "~": r"\sim",
    "⌈": r"\lceil", "⌉": r"\rceil", "⌊": r"\lfloor", "⌋": r"\rfloor", "√": r"\surd",
    "ᵀ": "^T", "²": "^2", "³": "^3", "ⁿ": "^n", "∖": r"\setminus", "→": r"\to", "…": r"\ldots",
    "·": r"\cdot", "∞": r"\infty", "∪": r"\cup", "∩": r"\cap", "∈": r"\in", "⊆": r"\subseteq",
    "≺": r"\prec", "½": r"\frac12", "¼": r"\frac14", "ℚ": r"\mathbf{Q}", "′": "'",
    "α": r"\alpha", "β": r"\beta", "γ": r"\gamma", "δ": r"\delta", "ε": r"\varepsilon",
    "η": r"\eta", "λ": r"\lambda", "μ": r"\mu", "π": r"\pi", "σ": r"\sigma", "ψ": r"\psi",
    "Θ": r"\Theta", "Σ": r"\Sigma", "Φ": r"\Phi", "Ω": r"\Omega", "Γ": r"\Gamma",
    "∀": r"\forall", "∃": r"\exists", "¬": r"\neg", "∧": r"\wedge", "∨": r"\vee", "∘": r"\circ",
    "↔": r"\leftrightarrow", "ℓ": r"\ell", "⟨": r"\langle", "⟩": r"\rangle", "∉": r"\notin",
    "⁺": "^+", "⁻": "^-", "¹": "^1",
}  # fmt: skip
_TEXT = (
    {"_": r"\_\hspace{0pt}", "^": r"\^{}", '"': r"\texttt{\char34}", "–": "--"}
    | {"$": r"{\char36}", "“": "``", "”": "''", "’": "'"}
    | {c: f"\\{c}" for c in "#%&"}
    | {c: f"{{{c}}}" for c in "[]*`-"}  # else an argument of a new row, or part of a ligature
    | {c: f"${math}$" for c, math in _MATH.items()}
)
_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"'}
_LETTER = re.compile(r"[A-Za-z][\u0300-\u0303\u0308]|.", re.DOTALL)  # with its accent, if apart
_FORMS = {
    "text": "{}",
    "code": r"\texttt{{{}}}",
    "sup": r"\textsuperscript{{{}}}",
    "sub": r"\textsubscript{{{}}}",
}
_HEADINGS = {1: "section", 2: "subsection", 3: "subsubsection"}
_SHORT = 24  # lines of a table that is never broken across pages
_START = (
    r"% Compile this file alone, or \input it. Tables break across pages if longtable is loaded.",
    r"\ifx\documentclass\usepackage\def\verifyend{}\else",
    r"\documentclass{article}\usepackage[margin=25mm]{geometry}\usepackage{longtable}",
    r"\begin{document}\def\verifyend{\end{document}}\fi",
    r"\ifdefined\longtable\def\verifytable{longtable}\else\def\verifytable{tabular}\fi",
    r"\begingroup\raggedright\setlength{\parskip}{1ex}",
)


def _letter(c: str) -> str:
    if c in _TEXT or (c.isascii() and c.isprintable()):
        return _TEXT.get(c, c)
    parts = unicodedata.normalize("NFD", c)
    base, marks = parts[0], parts[1:]
    if base.isascii() and base.isalpha() and marks in _ACCENTS:
        return f"\\{_ACCENTS[marks]}{{{base}}}"
    return f"{{[}}U+{ord(c):04X}{{]}}"  # pdfLaTeX stops at a character that it has no glyph for


def _text(text: str) -> str:
    return "".join(
        _FORMS[kind].format("".join(map(_letter, _LETTER.findall(piece))))
        for kind, piece in runs_of(text)
    )


def _items(block: Items) -> Iterator[str]:
    labels = [f"{item.number or ''} {item.mark}".strip() for item in block.items]
    widest = _text(max(labels, key=len))
    yield (
        rf"\begin{{list}}{{}}{{\settowidth\labelwidth{{\textbf{{{widest}}}}}"
        r"\setlength\labelsep{1em}\setlength\leftmargin{\dimexpr\labelwidth+\labelsep}"
        r"\setlength\itemsep{0pt}\setlength\topsep{0pt}}"
    )
    for label, item in zip(labels, block.items, strict=True):
        below = "".join(rf"\newline{{\small {_text(line)}}}" for line in item.below)
        yield rf"\item[{{\textbf{{{_text(label)}}}\hfill}}] {_text(item.text)}{below}"
    yield r"\end{list}"


def _grid(block: Grid) -> Iterator[str]:
    column = r"p{{\dimexpr {}\linewidth-2\tabcolsep}}"
    columns = "".join(map(column.format, block.widths)) or "r" * len(block.head)
    start = r"\raggedright " if block.widths else ""
    head, *body = (
        " & ".join(start + _text(cell) for cell in row) + r" \tabularnewline"
        for row in [block.head, *block.rows]
    )
    begin, end = r"\begin{tabular}", r"\end{tabular}"
    if len(body) > (_SHORT // 4 if block.widths else _SHORT):
        begin, end = (
            rf"\expandafter\{word}\expandafter{{\verifytable}}" for word in ("begin", "end")
        )
    yield r"{\small\renewcommand{\arraystretch}{1.2}"
    yield f"{begin}{{{columns}}}"
    yield from (r"\hline", head, r"\hline", *body, r"\hline")
    yield end + "}"


def _source(block: Source) -> Iterator[str]:
    yield r"{\footnotesize\ttfamily\setlength{\parskip}{0pt}"
    for line in block.lines:
        indent = (len(line) - len(line.lstrip())) / 2
        yield rf"\hangindent{indent + 2}em\hspace*{{{indent}em}}{_text(line.lstrip())}\par"
    yield "}"


def _block(block: Printed) -> str:
    match block:
        case Heading(text, level):
            return rf"\{_HEADINGS[level]}*{{{_text(text)}}}"
        case Paragraph(text, lead):
            return (rf"\textbf{{{_text(lead)}}} " if lead else "") + _text(text)
        case Items():
            return "\n".join(_items(block))
        case Source():
            return "\n".join(_source(block))
        case Grid():
            return "\n".join(_grid(block))


def latex(blocks: Sequence[Block]) -> str:
    body = "\n\n".join(map(_block, on_paper(blocks)))
    return "\n".join([*_START, "", body, "", r"\endgroup", r"\verifyend", ""])
