"""`any` in the neighbouring models against a plain CP-SAT model, and the grid's own tasks."""

import json
import random

from baseline import random_class

from benchmarks import Case, call, command, script

_UNDEFINED = 0.1  # the share of the partial class's cells
_SIDE = 50


def cases(folder, seed):
    rng, total = random.Random(seed), random_class(200, 8, 3, seed)
    partial = [["*" if rng.random() < _UNDEFINED else y for y in row] for row in total]
    for name, rows, options, keywords in (
        ("agnostic", total, ["--agnostic"], "agnostic=True"),
        ("lists of 2", total, ["--list", 2], "list=2"),
        ("partial", partial, ["--undefined", "*"], "undefined='*'"),
    ):
        path = folder / f"models-{name.split()[0]}.json"
        path.write_text(json.dumps(rows))
        title = f"search (200, 8, 3) any n=4, {name}"
        load = f"import json; H = json.load(open({str(path)!r}))"
        ours = command("search", path, "--family", "any", "--n", 4, "--distinct", *options)
        plain = f"baseline.cp_any(H, 4, {keywords})"
        yield Case(title, ours, script(f"{load}; import baseline; {plain}"), "CP-SAT", seconds=10)
        # Nearly all of that is start-up. Here each side has run once, and so has loaded its code.
        search = f"verifier.search(H, 'any', n=4, distinct=True, {keywords})"
        sides = (
            call(f"{load}; import {module}; {statement}", statement)
            for module, statement in (("verifier", search), ("baseline", plain))
        )
        yield Case(f"{title}, in Python", *sides, "CP-SAT", ratio=10)

    lines = range(_SIDE)
    rows = [{"target": f"r{e}", "points": [f"x{e}.{f}" for f in lines]} for e in lines]
    columns = [{"target": f"c{f}", "points": [f"x{e}.{f}" for e in lines]} for f in lines]
    path = folder / "models-grid.json"
    path.write_text(json.dumps(rows + columns))
    ours = command("search", f"grid:side={_SIDE}", "--tasks", path, "--family", "local")
    yield Case(f"search grid:side={_SIDE} local, rows and columns", ours, seconds=10)
    for family in "weighted,weighted_fixed", "local --randomized":
        ours = command("search", f"grid:side={_SIDE}", "--tasks", path, "--family", *family.split())
        yield Case(f"search grid:side={_SIDE} {family}, rows and columns", ours, seconds=10)
