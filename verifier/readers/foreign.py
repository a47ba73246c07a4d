"""Formats that are not read, and that would pass for a table. Each is refused by its name."""

import os
import re
from math import comb

from verifier.kernel.errors import BadInput

_AS_SETS = "write one set to a line, as the names of its points and nothing else, and give --sets"
_AS_ROWS = "save the class as CSV, with a row for each hypothesis"
_COMMENTS = r"(?:[ \t]*(?:[c%#](?:[ \t].*)?)?\n)*+"

# Each format with its suffixes, the way its text starts, and what to do instead.
_FORMATS = (
    ("an hMETIS or PaToH hypergraph", ".hgr .hmetis .patoh", None, _AS_SETS),
    (
        "a graph in graph6, sparse6 or digraph6",
        ".g6 .s6 .d6 .graph6 .sparse6",
        r">>(?:graph|sparse|digraph)6<<|(?:[:&][?-~]{2,}\n?)++\Z",
        _AS_SETS,
    ),
    (
        "a DIMACS or PACE file",
        ".cnf .col .clq .dimacs .gr",
        _COMMENTS + r"p [a-z]+ \d+ \d+",
        _AS_SETS,
    ),
    ("a list of edges or neighbours", ".edgelist .edges .adjlist .metis .graph", None, _AS_SETS),
    ("a graph in GML, DOT or Pajek", ".gml .dot .gv .net", r"(?i:\*vertices \d)", _AS_SETS),
    ("XML", ".xml .graphml .gexf", r"<\?xml", _AS_ROWS),
    ("a Matrix Market file", ".mtx", "%%MatrixMarket", _AS_ROWS),
    ("an ARFF file", ".arff", _COMMENTS + "(?i:@relation )", _AS_ROWS),
    ("a LIBSVM file", ".libsvm .svmlight .svm", None, _AS_ROWS),
)
_GRAPH6 = re.compile(r"(?:[C-}][?-~]++\n?)++")  # on 4 to 62 vertices


def refuse(path: str, text: str, all_labels: bool) -> None:
    """Refuse a file in one of these formats. With `all_labels`, no word is taken for a graph."""
    suffix = os.path.splitext(path)[1].lower()
    for name, suffixes, start, advice in _FORMATS:
        if suffix in suffixes.split():
            raise BadInput(
                f"{path}: {suffix} stands for {name}, which is not read: {advice}. "
                "End the file's name with .txt or .csv"
            )
        if start and re.match(start, text):
            raise BadInput(f"{path}: this is {name}, which is not read: {advice}")
    if not all_labels and _GRAPH6.fullmatch(text) and all(map(_is_graph6, text.split())):
        raise BadInput(
            f"{path}: each line is a graph in graph6, which is not read: {_AS_SETS}. "
            "If the lines are words, give --no-header"
        )


def _is_graph6(line: str) -> bool:
    """The first character counts the vertices. Each other one has six bits, one for each pair."""
    pairs = comb(ord(line[0]) - ord("?"), 2)
    padding = -pairs % 6
    is_padded = (ord(line[-1]) - ord("?")) % (1 << padding) == 0
    return is_padded and 6 * (len(line) - 1) == pairs + padding
