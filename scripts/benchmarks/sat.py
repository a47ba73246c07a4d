"""`verify lrat`, against the time that CaDiCaL takes to find the proof."""

import subprocess
import sys
from pathlib import Path

from benchmarks import Case, command, script

INSTANCES = Path(__file__).parents[2] / "instances"

# Random 3-SAT just past the threshold. The proof is as CaDiCaL writes it, and is not trimmed.
FIND = """
import random
import pysolvers
draw, n = random.Random(1), {n}
clauses = [
    [draw.choice([-1, 1]) * v for v in draw.sample(range(1, n + 1), 3)] for _ in range(int(4.5 * n))
]
with open({stem!r} + ".cnf", "w") as formula, open({stem!r} + ".lrat", "w+b") as proof:
    print("p cnf", n, len(clauses), file=formula)
    solver = pysolvers.cadical300_new()
    for option, value in dict(factor=0, lrat=1, binary={binary}).items():
        pysolvers.cadical300_set(solver, option, value)
    stream = pysolvers.cadical300_tracepr(solver, proof)
    pysolvers.cadical300_dec_vars(solver, n)
    for clause in clauses:
        print(*clause, 0, file=formula)
        pysolvers.cadical300_add_cl(solver, clause)
    assert not pysolvers.cadical300_solve(solver, [], 0)
    pysolvers.flushpr(stream)
"""


def cases(folder, seed):
    yield Case("lrat, tiny", command("lrat", INSTANCES / "square.cnf", INSTANCES / "square.lrat"))
    slow = "--slow" in sys.argv  # so that no proof is made that will not be checked
    texts = [(250, 0, "36 MB", None), (285, 0, "111 MB", 10)]
    for n, binary, name, ratio in [(325, 1, "binary, 248 MB", 30)] if slow else texts:
        stem = str(folder / f"random{n}")
        find = script(FIND.format(n=n, stem=stem, binary=binary))
        subprocess.run(find.words, check=True)
        ours = command("lrat", f"{stem}.cnf", f"{stem}.lrat")
        peer = "CaDiCaL finding it"
        yield Case(f"lrat, {name}", ours, find, peer, ratio=ratio, megabytes=300, slow=slow)
