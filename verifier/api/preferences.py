"""Revealed preferences and difference constraints, from files, lists, arrays and graphs."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from verifier.api.claims import verify
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import simplest
from verifier.learners.constraints import System
from verifier.learners.preferences import ChoiceRecord, Menus
from verifier.readers import choices as choices_reader
from verifier.readers import systems
from verifier.readers.text import is_graph
from verifier.result import Result

Edge = tuple[int, int, dict[str, Any]]


class GraphResult(Result):
    """A result whose question is about a directed graph."""

    def __init__(self, result: Result, source: Any) -> None:
        super().__init__(result.run)
        self.saved, self.unsaved = result.saved, result.unsaved
        self._nodes = list(source) if is_graph(source) else None

    def graph(self) -> Any:
        """The question as a networkx MultiDiGraph, with the answer on it.

        Hard model: an edge h → g for each time that h was chosen over g. Otherwise an edge
        right → left for each constraint, with its `weight` and `relation`. Nodes have `psi` or
        `solution` if there is one, and edges have `in_cycle`.
        """
        import networkx

        given = self.run.arguments["file"]
        if isinstance(given, ChoiceRecord):
            hard = self.run.arguments["model"] == "hard"
            question = given.version_spaces()[0] if hard else given.multigraph()
        else:
            question = given
        found = [entry.evidence for entry in self.run.evidence] or [{}]
        if isinstance(question, Menus):
            edges = _preferences(question, list(found[0].get("menus", ())))
        else:
            edges = _constraints(question, set(found[0].get("steps", ())), given is not question)
        nodes, graph = self._nodes or question.names, networkx.MultiDiGraph()
        answers = {key: self.values[key] for key in ("psi", "solution") if key in self.values}
        for node, name in zip(nodes, question.names, strict=True):
            graph.add_node(node, **{key: values[name] for key, values in answers.items()})
        graph.add_edges_from((nodes[u], nodes[v], data) for u, v, data in edges)
        return graph


def _preferences(menus: Menus, cycle: list[int]) -> Iterator[Edge]:
    chosen = menus.chosen.tolist()
    over = {m: chosen[after] for m, after in zip(cycle, cycle[1:] + cycle[:1], strict=True)}
    for m, h in enumerate(chosen):
        for g in dict.fromkeys(menus.menu(m).tolist()):
            if g != h:
                yield h, g, {"in_cycle": over.get(m) == g}


def _constraints(system: System, cycle: set[int], without_loops: bool) -> Iterator[Edge]:
    rows = zip(*(column.ravel().tolist() for column in system.columns()), strict=True)
    for e, (left, right, strict, above, below) in enumerate(rows):
        if left != right or not without_loops:
            weight, relation = simplest(Fraction(above, below)), "<" if strict else "<="
            yield right, left, {"weight": weight, "relation": relation, "in_cycle": e in cycle}


def represent(
    file: Any,
    choices: Any = None,
    *,
    model: str = "hard",
    class_: Any = None,
    size: int | None = None,
    lambda_: Any = None,
    **options: Any,
) -> GraphResult:
    """One regularizer that explains a learner's choices, or a cycle that forbids it.

    `file` is a path, a learner as a dict, a list of (menu, choice), a list of menus beside
    `choices`, a networkx graph, or a function from a sample to a hypothesis of `class_`. A function
    is run on every realizable sample of at most `size` examples, and `lambda_` is then a number or
    a function of the sample. `options` are those of `verify`.

    >>> represent([("a,b", "b"), ("b,c", "c")]).values
    {'psi': {'a': 2, 'b': 1, 'c': 0}}
    >>> represent([[0, 1], [1, 2], [2, 0]], [0, 1, 2]).verdict
    'refuted'
    """
    given = file if choices is None else {"menu": file, "choice": choices}
    if callable(file):
        weight = 1 if lambda_ is None else lambda_
        given = choices_reader.from_function(file, class_, size, weight, options)
        options["sets"] = False  # the class has been read
    elif any(value is not None for value in (class_, size, lambda_)):
        raise BadInput("class_, size and lambda_ go with a learner function")
    return GraphResult(verify("represent", file=given, model=model, **options), file)


def constraints(file: Any, *, relation: str | None = None, **options: Any) -> GraphResult:
    """A solution of a system of difference constraints, or a cycle that forbids one.

    `file` is a path, rows or columns of (left, right, relation, bound), a square array whose entry
    [i, j] bounds x[i] − x[j], or a networkx graph whose edge u → v bounds x[v] − x[u] by its
    `weight`. For the last two, `relation` is `<` or by default `<=`.

    >>> constraints([("a", "b", "<", 0.1), ("b", "c", "<", 0.2), ("c", "a", "<", -0.3)]).verdict
    'refuted'
    """
    system = systems.read(file, {}, relation)
    return GraphResult(verify("constraints", file=system, **options), file)
