"""`verify lrat`, against the time that CaDiCaL takes to find the proof."""

import subprocess
from pathlib import Path

from benchmarks import Case, command, script

INSTANCES = Path(__file__).parents[2] / "instances"

# Random 3-SAT just past the threshold. With these seeds the proofs have 36 and 111 MB.
FIND = """
import random
from pathlib import Path
from verifier.kernel.cnf import Cnf
from verifier.provers import Job
from verifier.provers.kernel import sat
draw, cnf = random.Random(1), Cnf("random{n}")
for _ in range(int(4.5 * {n})):
    cnf.add(*[draw.choice([-1, 1]) * v for v in draw.sample(range(1, {n} + 1), 3)])
assert sat.solve(cnf, Job(export=lambda name, data: Path({folder!r}, name).write_bytes(data))).proof
"""


def cases(folder, seed):
    yield Case("lrat, tiny", command("lrat", INSTANCES / "square.cnf", INSTANCES / "square.lrat"))
    for n, size, ratio in ((250, "36 MB", None), (285, "111 MB", 10)):
        find = script(FIND.format(n=n, folder=str(folder)))
        subprocess.run(find.words, check=True)
        ours = command("lrat", folder / f"random{n}.cnf", folder / f"random{n}.lrat")
        yield Case(f"lrat, {size}", ours, find, "CaDiCaL finding it", ratio=ratio, megabytes=300)
