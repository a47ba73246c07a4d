"""Random questions of every kind: the product against the oracle, and each method against `auto`.

    scripts/run python scripts/agreement.py --trials 10000 [--seed N] [AREA...]

Each area of tests/agreement/ gets that many trials. A failure prints the seed that repeats it.
"""

import argparse
import pkgutil
import random
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path

TESTS = Path(__file__).parents[1] / "tests"
AREAS = [module.name for module in pkgutil.iter_modules([str(TESTS / "agreement")])]
sys.path.insert(0, str(TESTS))


def fails(area, seed):
    try:
        import_module(f"agreement.{area}").trial(seed)
    except Exception:
        print(f"Repeat with: {area} --trials 1 --seed {seed}\n{traceback.format_exc()}", flush=True)
        return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(AREAS))
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=random.randrange(10**9))
    options = parser.parse_args()
    seeds, failures = range(options.seed, options.seed + options.trials), 0
    with ProcessPoolExecutor() as pool:
        for area in options.areas or AREAS:
            failed = sum(pool.map(partial(fails, area), seeds, chunksize=25))
            print(
                f"{area}: {len(seeds) - failed} of {len(seeds)} agree, from seed {seeds.start}",
                flush=True,
            )
            failures += failed
    return int(failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
