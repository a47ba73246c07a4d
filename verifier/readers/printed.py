"""Nested lists as Python, numpy, Sage, GAP, MATLAB and Mathematica print them.

One grammar takes them all: entries within brackets, with commas or spaces between them. Nothing is
evaluated. What could change the meaning, such as a transpose or an unknown function, is refused.
"""

import ast
import re
from fractions import Fraction
from itertools import pairwise
from typing import Any, NoReturn

from verifier.kernel.errors import BadInput

ELIDED = re.compile(r"\.\.\.?|[…⋮⋯⋱]|(?:<<|«)\d+(?:>>|»)")
LEFT_OUT = "stands for entries that the printout left out: print or save them all"
RANGE = re.compile(r"[-\w]+\.\.[-\w]*|\.\.[-\w]+")  # as GAP writes one
NO_RANGE = "is a range, which is not read: write out its entries"

_WRAPPER = r"""(?:\w+\.)?(?:[aA]rray|[mM]atrix|tensor|vector|list|tuple|(?:frozen)?set|Decimal
    |u?int\d+|float\d+|str_)\((?:\s*(?:ZZ|QQ|GF\(\d+\))\s*,)?"""
STARTS = re.compile(rf"\s*(?:\[(?!,)|[{{(]|{_WRAPPER})", re.VERBOSE)
_TOKEN = re.compile(
    rf"""(?P<skip>[^\S\n]+|\\\n|(?<!\S)[\#%]\ .*|\(\*\s[^*]*\*\)|//\s*\w+Form
        |,\s*(?:dtype|shape|device)=(?:\([^()]*\)|[^\s,()]+))
    |(?P<digits>\[\d(?:\ \d)++\]|\[\d(?:,\ ?\d)++\]|\(\d(?:,\ ?\d)++\))
    |(?P<fraction>Fraction\((?P<above>-?\d{{1,999}}),\ ?(?P<below>[1-9]\d{{0,999}})\))
    |(?P<open>[\[{{(]|{_WRAPPER})
    |(?P<close>[\]}})])
    |(?P<text>'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")
    |(?P<word>(?:Z\([\d^]+\)|[^\s,;:|'"\[\]{{}}()])++(?!['"\[{{(]))
    |(?P<mark>[,;:\n])
    |(?P<stray>[^\s,]{{1,20}})""",
    re.VERBOSE | re.ASCII,
)
_CLOSING = {"[": "]", "{": "}", "(": ")"}
_CONSTANTS = {"None": None, "null": None, "--": None, "True": True, "False": False}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
_PADDED = re.compile(r"0[0-9]+")  # a word such as 011, beside which 101 is a word too
_MAX_DEPTH = 20


class Unordered(list[Any]):
    """The members of a printed set."""


def parse(text: str, matrix: bool = False) -> Any:
    """The value that a text shows. Several values, each on a line of its own, are a list.

    In a `matrix`, a new line within one pair of brackets starts a row, as in MATLAB. Otherwise it
    continues a long vector, as in numpy.
    """
    return _Parser(text, matrix).whole()


class _Parser:
    def __init__(self, text: str, matrix: bool) -> None:
        self.text, self.matrix = text, matrix
        self.tokens = (token for token in _TOKEN.finditer(text) if token.lastgroup != "skip")
        self.position = 0
        # Braces are Mathematica's lists if they are the only brackets, and else Python's sets.
        self.has_sets = bool(re.search(r"\[|\((?!\*)", text))

    def refuse(self, cause: str) -> NoReturn:
        line = self.text.count("\n", 0, self.position) + 1
        raise BadInput(f"line {line}: {cause}")

    def whole(self) -> Any:
        values, gaps = self.entries(None, 0)
        if not all("\n" in gap for gap in gaps[1:-1]):
            self.refuse("put brackets around the whole list, or one row on each line")
        if not all(isinstance(value, list | tuple | dict) for value in values):
            self.refuse("something stands outside the brackets")
        return values[0] if len(values) == 1 else values

    def entries(self, closing: str | None, depth: int) -> tuple[list[Any], list[str]]:
        """The values up to a closing bracket, and the marks before, between and after them."""
        values, gaps = list[Any](), [""]
        for token in self.tokens:
            self.position = token.start()
            if token.lastgroup == "mark":
                gaps[-1] += token[0]
            elif token[0] == closing:
                break
            else:
                values.append(self.value(token, depth))
                gaps.append("")
        else:
            if closing:
                self.refuse(f"the text ends before the closing {closing}")
        if "," in gaps[0] or any(gap.count(",") > 1 for gap in set(gaps)):
            self.refuse("an entry is missing before a comma")
        return values, gaps

    def value(self, token: re.Match[str], depth: int) -> Any:
        kind, word = token.lastgroup, token[0]
        if kind == "digits":  # the usual row of a large class, taken in one step
            row = list(map(int, word[1:-1].replace(",", " ").split()))
            return row if word[0] == "[" else tuple(row)
        if kind == "fraction":
            return Fraction(int(token["above"]), int(token["below"]))
        if kind == "open":
            return self.group(word, depth + 1)
        if kind == "text":
            try:
                return ast.literal_eval(word) if "\\" in word else word[1:-1]
            except (SyntaxError, ValueError):
                self.refuse(f"{word:.40} has a backslash out of place")
        if kind != "word":
            self.refuse(f"{word!r} is out of place: expected numbers or texts within brackets")
        if ".." in word and RANGE.fullmatch(word):
            self.refuse(f"{word:.40} {NO_RANGE}")
        if ELIDED.fullmatch(word):
            self.refuse(f"{word} {LEFT_OUT}")
        if word.startswith("np."):
            word = word.removeprefix("np.").removesuffix("_")
        return int(word) if _INTEGER.fullmatch(word) else _CONSTANTS.get(word, word)

    def group(self, opening: str, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            self.refuse("the brackets are nested too deeply")
        values, gaps = self.entries(_CLOSING.get(opening, ")"), depth)
        if opening not in _CLOSING:
            if opening.endswith("set(") and not values:
                return Unordered()
            if len(values) != 1:
                self.refuse(f"{opening}...) takes one list here: write the rows within it")
            is_set = opening.endswith("set(") and isinstance(values[0], list | tuple)
            return Unordered(values[0]) if is_set else values[0]
        between = gaps[1:-1]
        if any(":" in gap for gap in set(gaps)):
            return self.mapping(values, between, opening)
        if {"", ","} <= set(between):
            self.refuse("some entries of a list have a comma between them, and some have none")
        if any(isinstance(value, str) and _PADDED.fullmatch(value) for value in values):
            values = [str(value) if type(value) is int else value for value in values]
        flat = not any(isinstance(value, list | tuple) for value in values)
        by_line = self.matrix and depth == 1 and flat and not any(map(_is_long_text, values))
        ends = [
            i for i, gap in enumerate(between, 1) if ";" in gap or (by_line and set(gap) == {"\n"})
        ]
        if 0 < len(ends) < len(between):  # MATLAB's rows; a column of single entries is a list
            return [values[start:end] for start, end in pairwise([0, *ends, len(values)])]
        if opening == "{" and self.has_sets:
            return Unordered(values)
        return tuple(values) if opening == "(" else values

    def mapping(self, values: list[Any], between: list[str], opening: str) -> dict[Any, Any]:
        keys, colons = values[::2], [":" in gap for gap in between]
        alternating = colons == [True, False] * (len(keys) - 1) + [True]
        if opening != "{" or not alternating or not set(map(type, keys)) <= {str, int}:
            self.refuse("a colon is out of place")
        if len(set(keys)) < len(keys):
            self.refuse("a key is repeated")
        return dict(zip(keys, values[1::2], strict=True))


def _is_long_text(value: Any) -> bool:
    """Whether this could be a word, in a list of words that numpy wrapped."""
    return isinstance(value, str) and len(value) > 1 and "." not in value
