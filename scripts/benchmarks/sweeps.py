"""Censuses against the baseline's routines, and two workers against one."""

from benchmarks import Case, Side, command, script

COMPUTE = "vc,natarajan,ds,graph,any,local,proper,consistent,hard"
# The baseline takes hours, so it is timed on a sample of the classes, and the time is scaled up.
SAMPLED = """
import random, time, baseline
from verifier.classes import census
rng, seen, sample = random.Random({seed}), 0, []
for shape in census.shapes({points}, {labels}, None):
    for shard in census.shards(shape):
        tables = census.tables(shard)[0]
        seen += len(tables)
        sample += [table.tolist() for table in tables if rng.random() < {share}]
began = time.perf_counter()
for table in sample:
    H = [tuple(row) for row in table]
    tasks = baseline.transductive(H, {n}, {repeats})
    for name in {compute!r}.split(","):
        getattr(baseline, name, lambda H: baseline.rung(H, tasks, name))(H)
print((time.perf_counter() - began) * seen / len(sample))
"""


def cases(folder, seed):
    for points, labels, share in ((3, 3, 1 / 200), (5, 2, 1 / 5000)):
        shape = "census", "--points", points, "--labels", labels
        slow = points == 5
        yield Case(f"count {points} points, {labels} labels", command(*shape))
        for n, distinct in ((2, True), (3, False)):
            words = *shape, "--compute", COMPUTE, "--n", n, *["--distinct"] * distinct
            sizes = {"points": points, "labels": labels, "n": n, "repeats": not distinct}
            code = SAMPLED.format(seed=seed, share=share, compute=COMPUTE, **sizes)
            name = f"census {points} points, {labels} labels, n={n}" + " distinct" * distinct
            peer = Side(script(code).words, timed_inside=True)
            ours = command(*words, "--jobs", 2)
            yield Case(name, ours, peer, "baseline, sampled", ratio=20, slow=slow)
        some = ("--hypotheses", 13) * slow
        two, one = (command(*words, *some, "--jobs", jobs) for jobs in (2, 1))
        yield Case(f"census {points} points, two workers", two, one, "one worker", ratio=1.8)
    gap = "local == any", "--points", 4, "--hypotheses", 6, "--n", 2, "--distinct"
    yield Case("hunt local == any", command("hunt", *gap))
