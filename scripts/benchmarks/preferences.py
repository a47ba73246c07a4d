"""Menus against prefgraph, and difference constraints against rustworkx and networkx."""

from benchmarks import Case, call, command, script

MENUS = """
import random
random.seed({seed})
rank = random.sample(range(1000), 1000)
menus = [random.sample(range(1000), 10) for _ in range(100_000)]
choices = [min(menu, key=rank.__getitem__) for menu in menus]
if {flipped}:
    choices[50_000] = max(menus[50_000], key=rank.__getitem__)
"""
PREFGRAPH = "from prefgraph.engine import Engine\n"
ANALYSE = "Engine().analyze_menus([(menus, choices, 1000)])"
READ = """
import csv
rows = list(csv.reader(open({path!r})))[1:]
menus = [list(map(int, menu.split(","))) for menu, _ in rows]
choices = [int(choice) for _, choice in rows]
"""
OURS = "import numpy as np\nfrom verifier import constraints, represent\nconstraints([])\n"
DENSE = """
import numpy as np
rng = np.random.default_rng({seed})
x = rng.integers(0, 10**6, 1000)
bounds = x[:, None] - x + rng.integers(0, 1000, (1000, 1000))
"""
RUSTWORKX = """
import rustworkx as rx
graph = rx.PyDiGraph.from_adjacency_matrix(bounds.T.astype(float), null_value=np.inf)
"""
NETWORKX = """
import networkx as nx
from fractions import Fraction
graph = nx.DiGraph()
graph.add_weighted_edges_from(
    (u, v, Fraction(w)) for v, row in enumerate(bounds.tolist()) for u, w in enumerate(row))
"""
SHAPES = {
    "chain": "x = rng.permutation(m + 1); left, right = x[1:], x[:-1]; bound = -np.ones(m, int)",
    "sparse": "x = rng.integers(0, 10**6, m // 5); left, right = rng.integers(0, m // 5, (2, m)); "
    "bound = x[left] - x[right] + rng.integers(0, 1000, m)",
}
# A chain whose every vertex lowers a hub with n leaves. Slack edges hide the chain's order.
HUB = """
chain, hub, leaves = np.arange(n), np.full(n, n), n + 1 + np.arange(n)
left = np.concatenate([rng.permutation(n), chain[1:], hub, leaves])
right = np.concatenate([chain, chain[:-1], chain, hub])
bound = np.concatenate([[100 * n] * n, [-10 * n], [1] * (n - 2), -2 * chain, [-1] * n])
"""
SOLVE = "constraints({'left': left, 'right': right, 'relation': '<=', 'bound': bound})"


def cases(folder, seed):
    files, lists = [], []
    for flipped in (False, True):
        made, setup = {}, MENUS.format(seed=seed, flipped=flipped)
        exec(setup, made)
        rows = zip(made["menus"], made["choices"], strict=True)
        files.append(folder / f"menus-{flipped}.csv")
        lines = (f'"{",".join(map(str, menu))}",{choice}\n' for menu, choice in rows)
        files[-1].write_text("menu,choice\n" + "".join(lines))
        lists.append(call(OURS + setup, "represent(menus, choices)"))
    whole = script(PREFGRAPH + READ.format(path=str(files[0])) + ANALYSE)
    engine = call(PREFGRAPH + MENUS.format(seed=seed, flipped=False), ANALYSE)
    plain, flipped = (command("represent", path) for path in files)
    yield Case("represent 100,000 menus", plain, whole, "prefgraph", ratio=2)
    yield Case("represent() 100,000 menus", lists[0], engine, "prefgraph", ratio=2)
    yield Case("represent, one flipped", flipped, plain, "none flipped", ratio=1 / 2)
    yield Case("represent(), one flipped", lists[1], lists[0], "none flipped", ratio=1 / 2)

    dense = DENSE.format(seed=seed)
    ours = call(OURS + dense, "constraints(bounds)")
    peer = call(dense + RUSTWORKX, "rx.digraph_bellman_ford_shortest_path_lengths(graph, 0, float)")
    yield Case("constraints() dense 1,000", ours, peer, "rustworkx", ratio=1)
    peer = call(dense + NETWORKX, "nx.single_source_bellman_ford_path_length(graph, 0)")
    yield Case("constraints() dense 1,000, exact", ours, peer, "networkx", ratio=50, slow=True)
    for shape, code in SHAPES.items():
        tenth, full = (
            call(f"{OURS}m, rng = {m}, np.random.default_rng({seed})\n{code}", SOLVE)
            for m in (10**5, 10**6)
        )
        yield Case(f"constraints() {shape} 10^6", full, tenth, "a tenth of it", ratio=1 / 30)
    tenth, full = (
        call(f"{OURS}n, rng = {n}, np.random.default_rng({seed}){HUB}", SOLVE) for n in (400, 4000)
    )
    yield Case("constraints() chain and hub 4,000", full, tenth, "a tenth of it", ratio=1 / 30)
