"""A regularizer: one number per hypothesis or, for a local one, one such list per point."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from verifier.classes.regularizer import Regularizer
from verifier.classes.table import Table
from verifier.files import PathLike
from verifier.kernel.errors import BadInput, Invalid
from verifier.kernel.exact import Number
from verifier.learners.families import FAMILIES, HARD
from verifier.readers import columns, number, text
from verifier.readers.headings import is_corner, is_word, name_columns
from verifier.readers.labels import Names, label, table_in
from verifier.readers.sheets import Sheet
from verifier.readers.text import at, by_name, is_path, listed

_KEYS = "hypothesis", "psi"
_FORM = "a list with one number per hypothesis, or one such list per point"
# The family of a ψ that `search` shows, by whether it has a list per point, and whether a λ.
_BY_SHAPE = {
    (family.per_point, family.shifted): name
    for name, family in FAMILIES.items()
    if family.ordered or family.shifted
}


def read(source: Any, context: Mapping[str, Any]) -> Regularizer:
    table = table_in(context)
    if table is None:
        raise BadInput("a regularizer needs a class")
    if isinstance(source, Regularizer):
        return source
    data = _from_file(source) if is_path(source) else source
    with at(source if is_path(source) else "regularizer"):
        data = by_name(_from_frame(data) if text.is_frame(data) else data)
        if hasattr(data, "verdict"):
            data = data.fields()
        if hasattr(data, "worst_task"):  # one of a result's `learners`
            data = _of_search({data.family: {"learner": data.shown()}}, context)
        elif isinstance(data, Mapping) and isinstance(data.get("values"), Mapping):
            data = _of_result(data, source, context)
        entries = data if isinstance(data, Mapping) else listed(data, _FORM)
        values = list(entries.values() if isinstance(entries, Mapping) else entries)
        if not any(isinstance(v, Iterable) and not isinstance(v, str) for v in values):
            return Regularizer((_psi(entries, table),))
        rows = []
        by_point = _in_order(entries, Names.of_points(table), "lists")
        for point, (row, *_) in zip(table.points, by_point, strict=True):
            with at(f"point {point}"):
                rows.append(_psi(row, table))
        return Regularizer(tuple(rows), local=True)


def _from_file(path: PathLike) -> Any:
    """Lists, one number to a line, or rows of a name and a number."""
    sheet, meant = text.load(path)
    if not isinstance(sheet, Sheet):
        return sheet
    sheet.trim()
    top = [[cell.strip().lower() for cell in row] for row in sheet.rows[:20]]
    widths = set(map(len, sheet.rows))
    if widths == {1}:
        return [row[0] for row in sheet.rows[top[0] == ["psi"] :]]
    if len(top) == 1 and sheet.delimiter is None:
        return sheet.rows[0]
    if any(set(_KEYS) <= set(row) for row in top):
        names, values = columns.from_sheet(sheet, _KEYS, meant).columns
    elif widths == {2} and (is_corner(top[0][0]) or all(is_word(row[0]) for row in top)):
        sheet.skip(is_corner(top[0][0]))
        names = [row[0] for row in sheet.rows]
        values = columns.with_points([row[1] for row in sheet.rows], sheet)
    else:
        raise BadInput(
            f"{path}: a regularizer is JSON, one number to a line, or CSV headed hypothesis,psi"
        )
    if twice := text.repeated(map(label, names)):
        raise BadInput(f"{path}: hypothesis {twice} has two rows")
    return dict(zip(names, values, strict=True))


def _from_frame(frame: Any) -> Any:
    """A column for each point, or one for all. The index or a column names the hypotheses."""
    heads = list(map(label, frame.columns))
    if twice := text.repeated(heads):
        raise BadInput(f"two columns are named {twice}")
    if heads and (taken := name_columns(heads)):
        frame = frame.set_index(frame.columns[taken[-1]])
    elif len(heads) > 1 and str not in map(type, [*frame.index, *frame.columns]):
        raise BadInput("the rows of this data frame could be points or hypotheses: name them")
    series = text.columns_of(frame)
    return series[0] if len(series) == 1 else dict(zip(frame.columns, series, strict=True))


def _of_result(result: Mapping[str, Any], source: Any, context: Mapping[str, Any]) -> Any:
    """The ψ in a result or a certificate of `represent` or `search`."""
    if result.get("claim") != "search":
        if "psi" not in result["values"]:
            raise BadInput(f"this result of {result.get('claim')!s:.40} holds no regularizer")
        return result["values"]["psi"]
    if "evidence" not in result or not is_path(source):
        return _of_search(result.get("witness"), context)
    from verifier import checker
    from verifier.render import learners

    try:
        return _of_search(learners.witness(checker.check(Path(source))), context)
    except Invalid as reason:
        raise BadInput(f"the certificate is invalid: {reason}") from None


def _of_search(witness: Any, context: Mapping[str, Any]) -> Any:
    """The ψ found for the family asked about, provided that it gives the same learner here."""
    shown = {
        name: entry.get("learner")
        for name, entry in (witness.items() if isinstance(witness, Mapping) else ())
        if isinstance(entry, Mapping)
    }
    found: dict[str, Mapping[str, Any]] = {}
    for name, learner in shown.items():
        if isinstance(learner, Mapping) and "psi" in learner:
            kind = _BY_SHAPE[isinstance(learner["psi"], Mapping), "lambda" in learner]
            if kind == name or kind not in found:
                found[kind] = learner
    family = context.get("family") or HARD.name
    asked = FAMILIES.get(family, HARD).with_one_lambda
    same_for_all_points = _BY_SHAPE[False, asked.shifted]
    learner = found.get(asked.name) or found.get(same_for_all_points)
    if learner is None:
        others = f": it has one for {' and '.join(found)}" if found else ""
        raise BadInput(f"this search holds no regularizer for the family {family}{others}")
    if context.get("lambda_") is None and number(learner.get("lambda", 1)) != 1:
        raise BadInput(f"this ψ was found with λ = {learner['lambda']}: give lambda as well")
    return learner["psi"]


def _psi(entries: Any, table: Table) -> tuple[Number, ...]:
    psi = []
    given = _in_order(by_name(entries), Names.of_hypotheses(table), "numbers")
    for name, values in zip(table.hypotheses, given, strict=True):
        try:
            value, *others = set(map(number, values))
            if others:
                raise BadInput("its row is repeated in the class, with a different number")
        except BadInput as error:
            raise BadInput(f"hypothesis {name}: {error}") from None
        psi.append(value)
    return tuple(psi)


def _in_order(entries: Any, names: Names, noun: str) -> list[list[Any]]:
    """What is given for each point or hypothesis, by position or by name."""
    size = max(names.meanings) + 1
    found: list[list[Any]] = [[] for _ in range(size)]
    if isinstance(entries, Mapping):
        for key, value in entries.items():
            found[names(key)].append(value)
        if [] in found:
            name = names.names[list(names.meanings).index(found.index([]))]
            raise BadInput(f"{names.what} {name} is missing")
        return found
    values = listed(entries, _FORM)
    if len(values) not in (size, len(names.names)):
        raise BadInput(f"there are {len(values)} {noun}: give one per {names.what}, {size} in all")
    for i, value in zip(
        range(size) if len(values) == size else names.meanings, values, strict=True
    ):
        found[i].append(value)
    return found
