"""The one-inclusion graph of a class, as a networkx graph."""

from typing import Any

from verifier.api.commands import dim
from verifier.render.class_table import ClassTable


def one_inclusion_graph(class_: Any, /, **options: Any) -> Any:
    """The one-inclusion graph as a `networkx.DiGraph`, oriented with the least out-degree.

    A node is a hypothesis's name, with its `word` and whether it is in the `dense` subclass. Each
    line has one head, and an edge from each other member to it. An edge has the line's `point`, and
    all its members as `line`. The graph has the `density`, and the checked `result` of `dim`.
    `options` are those of `dim`. Raises TimeoutError if a time limit leaves no orientation.

    >>> graph = one_inclusion_graph("hexagon")
    >>> graph.number_of_edges(), max(degree for _, degree in graph.out_degree)
    (6, 1)
    """
    import networkx

    result = dim(class_, "density", **options)
    witness = result.witness.get("density", {})
    if "orientation" not in witness:
        raise TimeoutError(f"no orientation was found: {result.run.stopped}")
    table = ClassTable.of(result.run.arguments["class_"])
    dense = set(witness.get("dense", ()))
    graph = networkx.DiGraph(density=result.values["density"], points=table.points, result=result)
    for name, word in zip(table.hypotheses, table, strict=True):
        graph.add_node(name, word=tuple(word), dense=name in dense)
    for line in witness["orientation"]:
        members = (*line["from"], line["to"])
        for tail in line["from"]:
            graph.add_edge(tail, line["to"], point=line["point"], line=members)
    return graph
