"""Time and peak memory of every command beside its peer, as a Markdown table.

    scripts/run pip install prefgraph rustworkx
    scripts/run python scripts/benchmark.py [AREA...] [--slow] [--seed N] [--only TEXT]

Quick cases take the best of several runs. Memory is the largest total over a process and its
workers, sampled as it runs. A peer is stopped soon after it has lost by the target ratio.
"""

import argparse
import compileall
import contextlib
import os
import pkgutil
import random
import sys
import tempfile
import threading
import time
from importlib import import_module
from pathlib import Path

import benchmarks
import psutil

import verifier

AREAS = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
PATIENCE = 600  # seconds


def once(side, limit):
    """Seconds, megabytes, and whether it ended by itself."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    peak, stopped, over = 0, False, threading.Event()

    def watch():
        nonlocal peak, stopped
        while not over.wait(0.05):
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                if stopped := time.perf_counter() - began > limit:
                    process.kill()
                    return

    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = psutil.Popen(side.words, stdout=output, env=environment)
        watcher = threading.Thread(target=watch)
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        over.set()
        watcher.join()
        output.seek(0)
        text = output.read()
    # 1 is the verdict `refuted` only for the command; from a script it is a traceback.
    if not stopped and os.waitstatus_to_exitcode(status) not in (0, int("-m" in side.words)):
        raise RuntimeError(f"status {os.waitstatus_to_exitcode(status)}")
    if side.timed_inside and not stopped:
        seconds = float(text.split()[-1])
    return seconds, max(peak, usage.ru_maxrss * 1024) / 1e6, not stopped


def measure(side, limit=PATIENCE):
    began, runs = time.perf_counter(), []
    while len(runs) < 5 and time.perf_counter() - began < 2.5:
        runs.append(once(side, limit))
    return min(runs)


def row(case):
    seconds, megabytes, ended = measure(case.ours)
    targets, met, peer, ratio = [], ended, "", ""
    if case.peer:
        limit = 5 + 1.2 * case.ratio * seconds if case.ratio else PATIENCE
        theirs, memory, finished = measure(case.peer, min(limit, PATIENCE))
        over = "" if finished else "> "
        peer = f"{case.peer_name}: {over}{theirs:.3g} s, {memory:.0f} MB"
        ratio = f"{over}{theirs / seconds:.3g}×"
        if case.ratio:
            targets.append(f"{case.ratio:g}×")
            met &= theirs / seconds >= case.ratio
    for most, used, unit in ((case.seconds, seconds, "s"), (case.megabytes, megabytes, "MB")):
        if most:
            targets.append(f"{most:g} {unit}")
            met &= used <= most
    target = f"{', '.join(targets)}: {'met' if met else 'MISSED'}" if targets else ""
    return [
        case.name,
        f"{'' if ended else '> '}{seconds:.3g}",
        f"{megabytes:.0f}",
        peer,
        ratio,
        target,
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(AREAS))
    parser.add_argument("--slow", action="store_true", help="the cases that take minutes, instead")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--only", default="", metavar="TEXT", help="cases whose name holds this")
    options = parser.parse_args()
    compileall.compile_dir(Path(verifier.__file__).parent, quiet=1)
    print(f"Seed {options.seed}, {os.cpu_count()} cores, Python {sys.version.split()[0]}.\n")
    print("| Case | Seconds | MB | Peer | Ratio | Target |\n|---|---|---|---|---|---|")
    failed = False
    for area in options.areas or AREAS:
        with tempfile.TemporaryDirectory() as folder:
            for case in import_module(f"benchmarks.{area}").cases(Path(folder), options.seed):
                if options.only in case.name and options.slow == case.slow:
                    try:
                        cells = row(case)
                    except RuntimeError as error:
                        cells, failed = [case.name, f"failed: {error}", "", "", "", ""], True
                    print(f"| {' | '.join(cells)} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
