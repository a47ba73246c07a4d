from verifier.claims import Step, Theorem, claim, ladder, whole


@claim("cantor-graph", n=whole(1, 8, default=3))
def cantor_graph(run, n):
    """The first Cantor class on 2n points has graph dimension n, and DS dimension 1."""
    values = run.dim(f"cantor:points={2 * n}", kind="graph,ds")
    run.asserts(f"the graph dimension is {n}", values["graph"] == n)
    run.asserts("the DS dimension is 1", values["ds"] == 1)
    run.report(graph=values["graph"])


Theorem(
    "Theorem",
    "1",
    "No function of the DS dimension bounds the graph dimension.",
    [
        Step("The two dimensions are 1 and n.", cantor_graph, sizes=[{"n": 2}, {"n": 4}]),
        Step("Let n grow."),
    ],
    unchecked="Every other n.",
)
ladder(cantor_graph, n=range(1, 7))
