"""A learner's choices: a learner file, menus, a networkx graph, or a function run on samples."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from operator import iadd
from typing import Any

import numpy as np

from verifier.classes.constructions import build
from verifier.classes.table import Table
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.learners.constraints import System, whole
from verifier.learners.preferences import ChoiceRecord, Menus, refuse_if_long
from verifier.readers import classes, columns, number, systems, text
from verifier.readers.columns import Records
from verifier.readers.labels import Names, label, unbracketed
from verifier.readers.sheets import Sheet
from verifier.readers.text import Meant, at, keyed, listed

KEYS = "menu", "choice"
MAX_SAMPLES = 2_000_000  # on which a function is run
Sample = tuple[tuple[int, Any], ...]


def read(source: Any, context: Mapping[str, Any]) -> ChoiceRecord | Menus | System:
    if isinstance(source, ChoiceRecord | Menus):
        return source
    if text.is_graph(source):
        weighted = context.get("model") == "weighted"
        return systems.from_graph(source, "<") if weighted else _from_graph(source)
    if not text.is_path(source):
        if isinstance(source, Mapping) and "menu" not in source:
            return _learner(source)
        return _menus(columns.from_memory(source, KEYS, "menu"))
    data, meant = text.load(source)
    if isinstance(data, Sheet):
        return _menus(columns.from_sheet(data, KEYS, meant))
    with at(source):
        choices = data.get("choices") if isinstance(data, dict) else data
        if isinstance(choices, list) and not choices:
            raise BadInput("there is no choice to explain")
        return read(data, context)


def _menus(records: Records) -> Menus:
    (menus, choices), place = records.columns, records.place
    if isinstance(menus, np.ndarray) and menus.ndim == 2 and columns.is_integers(choices):
        sizes = np.full(len(menus), menus.shape[1])
        flat: Any = np.concatenate([menus.ravel(), choices.ravel()], dtype=np.int64)
    else:
        kinds = set(map(type, menus))
        joined = ",".join(menus) if kinds == {str} else "[]"
        if not any(bracket in joined for bracket in "[({"):
            sizes = np.array([menu.count(",") + 1 for menu in menus])
            flat = joined.split(",")
        else:
            if not kinds <= {list, tuple}:
                menus = [_items(menu, place(m)) for m, menu in enumerate(menus)]
            sizes = np.fromiter(map(len, menus), np.int64)
            flat = reduce(iadd, menus, [])
        flat.extend(choices)
    if not sizes.all():
        raise BadInput(f"{place(int(sizes.argmin()))}: the menu is empty")
    total, ends = len(flat) - len(sizes), sizes.cumsum()
    if total != sizes.sum():
        raise BadInput("give one choice for each menu")

    def place_of_name(i: int) -> str:
        if i >= total:
            return f"{place(i - total)} has no choice"
        return place(int(ends.searchsorted(i, "right")))

    codes, names = columns.names(flat, place_of_name, records.meant)
    found = Menus(names, codes[:total], sizes, codes[total:])
    offered = np.logical_or.reduceat(found.items == found.chosen.repeat(sizes), found.starts)
    if not offered.all():
        m = int(offered.argmin())
        menu = ",".join(names[i] for i in found.menu(m)[:40])
        raise BadInput(f"{place(m)}: the choice {names[found.chosen[m]]} is not on its menu {menu}")
    return found


def _items(menu: Any, place: str) -> Sequence[Any]:
    with at(place):
        if isinstance(menu, str):
            return unbracketed(menu).split(",")
        return listed(menu, "a list of items", any_order=True)


def _from_graph(graph: Any) -> Menus:
    """An edge h → g says that h was chosen over g."""
    position, names = systems.nodes(graph)
    ends = np.array([(position[h], position[g]) for h, g in graph.edges()], np.int64).reshape(-1, 2)
    for h in ends[ends[:, 0] == ends[:, 1], 0]:
        raise BadInput(f"the edge {names[h]} → {names[h]} has {names[h]} chosen over itself")
    return Menus(names, ends.ravel(), np.full(len(ends), 2), ends[:, 0])


def _learner(data: Any) -> ChoiceRecord:
    given = dict(keyed(data, ["table", "choices"], ["points", "hypotheses", "labels"]))
    choices = listed(given.pop("choices"), "a list of choices")
    if isinstance(given["table"], str):
        with at("table"):  # a file never runs code or reads another, so only a construction
            given["table"] = build(given["table"])
    table = classes.from_data(given, Meant()).total()
    refuse_if_long(len(choices), 0, len(table.hypotheses))
    point, hypothesis = Names.of_points(table), Names.of_hypotheses(table)
    labels = {name: i for i, name in enumerate(table.labels)}
    examples = []
    sizes = []
    outputs = []
    lambdas = []
    try:
        for choice in choices:
            choice = keyed(choice, ["sample", "output"], ["lambda"])
            sample = listed(choice["sample"], "a list of [point, label]", any_order=True)
            for example in sample:
                if len(pair := listed(example, "[point, label]")) != 2:
                    raise BadInput(f"expected [point, label], and found {example!r:.40}")
                if (y := label(pair[1])) not in labels:
                    raise BadInput(f"no hypothesis uses the label {y!r:.40}")
                examples.append((point(pair[0]), labels[y]))
            outputs.append(hypothesis(choice["output"]))
            lambdas.append(_lambda(choice.get("lambda", 1)))
            sizes.append(len(sample))
    except BadInput as error:
        raise BadInput(f"choices[{len(sizes)}]: {error}") from None
    return _assemble(table, examples, sizes, outputs, lambdas)


def _lambda(value: Any) -> Number:
    try:
        found = number(value)
    except BadInput as error:
        raise BadInput(f"lambda: {error}") from None
    if found <= 0:
        raise BadInput(f"lambda must be positive, not {value!s:.40}")
    return found


def _assemble(
    table: Table, examples: Any, sizes: list[int], outputs: list[int], lambdas: list[Number]
) -> ChoiceRecord:
    refuse_if_long(len(sizes), len(examples), len(table.hypotheses))
    points, labels = np.array(examples, np.int64).reshape(-1, 2).T
    above = whole([x.numerator for x in lambdas])
    below = whole([x.denominator for x in lambdas])
    return ChoiceRecord(table, points, labels, whole(sizes), whole(outputs), above, below)


def from_function(
    learn: Callable[[Sample], Any], class_: Any, size: Any, lambda_: Any, reading: Mapping[str, Any]
) -> ChoiceRecord:
    """The choices of `learn` on every realizable sequence of at most `size` examples."""
    if class_ is None or not isinstance(size, int | np.integer) or size < 0:
        raise BadInput("a learner function needs class_, and size: the most examples in a sample")
    table = classes.read(class_, reading).total()
    hypothesis = Names.of_hypotheses(table)
    own = own_labels(class_, table)
    samples = _realizable(table, int(size))
    rows = {tuple(table.labels[y] for y in row): h for h, row in enumerate(table.cells.tolist())}
    words = isinstance(class_, list | tuple) and isinstance(class_[0], str)
    outputs = []
    lambdas = []
    fixed = None if callable(lambda_) else _lambda(lambda_)
    for coded in samples:
        sample = tuple((x, own[y]) for x, y in coded)
        output, weight = learn(sample), fixed or lambda_(sample)
        try:
            if isinstance(output, list | tuple | np.ndarray) or (words and isinstance(output, str)):
                if (row := tuple(map(label, output))) not in rows:
                    raise BadInput(f"the output {output!r:.60} is not in the class")
                outputs.append(rows[row])
            else:
                outputs.append(hypothesis(output))
            lambdas.append(fixed or _lambda(weight))
        except BadInput as error:
            raise BadInput(f"on the sample {sample!r:.200}: {error}") from None
    return _assemble(table, reduce(iadd, samples, []), list(map(len, samples)), outputs, lambdas)


def own_labels(class_: Any, table: Table) -> list[Any]:
    """The labels as the user's rows hold them, so that `row[x] == y` works. A file's are text."""
    rows: Any = class_.get("table") if isinstance(class_, Mapping) else class_
    if text.is_frame(rows):
        rows = [np.asarray(column) for column in text.columns_of(rows)]
    elif isinstance(rows, np.ndarray):
        rows = list(np.asarray(rows))
    values = set().union(*rows) if isinstance(rows, list | tuple | set | frozenset) else ()
    own = {label(value): _plain(value) for value in sorted(values, key=repr)}
    return [own.get(name, name) for name in table.labels]


def _plain(value: Any) -> Any:
    """A numpy scalar as Python's own. A float32 stays, since widening it would change its label."""
    narrow = isinstance(value, np.float32 | np.float16)
    return value.item() if isinstance(value, np.generic) and not narrow else value


def _realizable(table: Table, size: int) -> list[Sample]:
    """Shorter samples first. Each carries its version space as a set of bits."""
    hypotheses, points = table.cells.shape
    too_many = BadInput(f"size {size} gives over {MAX_SAMPLES:,} samples, or is over 40")
    if size > 40 or points**size > MAX_SAMPLES:
        raise too_many
    fitting: dict[tuple[int, int], int] = {}
    for x, column in enumerate(table.cells.T if size else ()):
        labels = np.unique(column).tolist()
        refuse_if_long(len(fitting) + len(labels), 0, hypotheses)
        fitting |= {(x, y): int.from_bytes(np.packbits(column == y)) for y in labels}
    level: list[tuple[Sample, int]] = [((), -1)]
    samples: list[Sample] = [()]
    following: dict[int, list[tuple[tuple[int, int], int]]] = {}
    for _ in range(size):
        count = len(samples)
        for _, space in level:
            if space not in following:
                following[space] = [(e, space & fit) for e, fit in fitting.items() if space & fit]
            if (count := count + len(following[space])) > MAX_SAMPLES:
                raise too_many
            refuse_if_long(count, 0, hypotheses)
        level = [((*sample, e), rest) for sample, space in level for e, rest in following[space]]
        samples += [sample for sample, _ in level]
    return samples
