"""Hard searches on this checkout and on another, as a Markdown table.

    scripts/run python scripts/compare_searches.py OTHER_CHECKOUT [--half tuning] [--only TEXT]

Each time is that of a whole command, checking included. Both checkouts run on this interpreter.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.hard_searches import HELD_OUT, TUNING, Instance

HALVES = {"held-out": HELD_OUT, "tuning": TUNING}
HERE = Path(__file__).parents[1]
SLOW = 2  # seconds. A ratio counts only where the other checkout takes longer
WARM_UP = Instance((16, 6, 2, 7), "weighted_fixed")  # so that nothing is compiled while timed


class Timed(NamedTuple):
    lower: int
    upper: int | None
    seconds: float
    cpu: float

    @property
    def decided(self):
        return self.lower == self.upper

    def __str__(self):
        value = self.lower if self.decided else f"{self.lower} to {self.upper}"
        return f"{value} | {self.seconds:.1f} ({self.cpu:.1f})"


def timed(checkout, words, limit):
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    command = [sys.executable, "-m", "verifier", *words, "--json", "--timeout", str(limit)]
    began, used = time.perf_counter(), _cpu()
    done = subprocess.run(
        command, cwd=checkout, env=environment, stdout=subprocess.PIPE, check=False
    )
    (value,) = json.loads(done.stdout)["values"].values()
    bounds = (value["lower"], value["upper"]) if isinstance(value, dict) else (value, value)
    return Timed(*bounds, time.perf_counter() - began, _cpu() - used)


def _cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def summary(pairs):
    left_open = [ours for theirs, ours in pairs if not theirs.decided]
    decided = sum(ours.decided for ours in left_open)
    yield f"Of the {len(left_open)} that the other leaves open, this decides {decided}."
    lost = sum(theirs.decided and not ours.decided for theirs, ours in pairs)
    yield f"Of those that the other decides, this leaves {lost} open."
    slow = [(theirs, ours) for theirs, ours in pairs if theirs.seconds > SLOW]
    for which, chosen in (
        ("and decides", [pair for pair in slow if pair[0].decided]),
        ("and either decides", [pair for pair in slow if pair[0].decided or pair[1].decided]),
    ):
        if chosen:
            ratio = geometric_mean(theirs.seconds / ours.seconds for theirs, ours in chosen)
            yield (
                f"On the {len(chosen)} where the other takes over {SLOW} s {which}, the geometric "
                f"mean of its time over ours is {ratio:.2g}."
            )
    yield "An open search counts at its time limit."


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("other", type=Path, help="a checkout, such as that of the last release")
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--only", default="", metavar="TEXT", help="those whose name holds this")
    parser.add_argument("--limits", type=float, nargs=2, default=(20, 60), metavar=("ITS", "OURS"))
    parser.add_argument("--seed", type=int, default=0, help="of the order of rows and points")
    options = parser.parse_args()
    sides = list(zip((options.other.resolve(), HERE), options.limits, strict=True))
    print("| Search | Other | Seconds (CPU) | This | Seconds (CPU) |\n|---|---|---|---|---|")
    pairs = []
    with tempfile.TemporaryDirectory() as folder:
        for checkout, _ in sides:
            timed(checkout, WARM_UP.words(Path(folder), options.seed), 120)
        for instance in HALVES[options.half]:
            if options.only in str(instance):
                words = instance.words(Path(folder), options.seed)
                theirs, ours = (timed(checkout, words, limit) for checkout, limit in sides)
                print(f"| {instance} | {theirs} | {ours} |", flush=True)
                for one, other in (theirs, ours), (ours, theirs):
                    if other.upper is not None and one.lower > other.upper:
                        raise SystemExit("The two checkouts contradict each other.")
                pairs.append((theirs, ours))
    print("", *summary(pairs), sep="\n")


if __name__ == "__main__":
    main()
