"""Mutation testing of the trusted code: break one thing, and see whether a test notices.

    scripts/run python scripts/mutation.py [FILE...] [--guards] [--sample N] [--learn [TEST...]]

The first run, and `--learn`, record which tests enter which functions. Each mutant then meets the
quickest tests that enter its function. It exists only in a forked process: no file is changed.
"""

import argparse
import ast
import json
import os
import random
import resource
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from importlib.machinery import SourceFileLoader
from pathlib import Path

import coverage
import numpy  # noqa: F401 (imported once here, and not in every fork)
import pytest

ROOT = Path(__file__).parents[1]
_FOLDERS = ("kernel", "classes", "quantities", "learners", "exhaustive", "commands", "paper")
RECORD = ROOT / ".mutation.json"
TRUSTED = [
    ROOT / "verifier/checker.py",
    *sorted(p for part in _FOLDERS for p in (ROOT / "verifier" / part).rglob("*.py")),
]
# These start other processes, which a mutant does not reach, or compare with stored text.
SKIPPED = ("docs", "install", "report", "catalogue")
SWAPS = {
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq, ast.And: ast.Or, ast.Or: ast.And, ast.Add: ast.Sub, ast.Sub: ast.Add,
}  # fmt: skip
OPPOSITES = {"all": "any", "any": "all", "min": "max", "max": "min"}


def functions(tree):
    """The outermost functions and methods."""
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            yield node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from ((f"{node.name}.{name}", method) for name, method in functions(node))


def changes(node, guards):
    """Each way to break a node, as (what, object, attribute, new value)."""
    match node:
        case ast.Call(func=ast.Name(id="require"), args=[_, *rest]):
            yield "no require", node, "args", [ast.Constant(True), *rest]
        case ast.Call(func=ast.Attribute(attr="refute")):
            yield "no refutation", node, "func", ast.parse("lambda *_: None", mode="eval").body
        case ast.Call(func=ast.Attribute(attr="distinct")):
            yield "repeats allowed", node.func, "attr", "indices"
        case ast.If(body=[ast.Raise()]):
            yield "no raise", node, "test", ast.Constant(False)
        case _ if guards:
            return
        case ast.Compare(ops=[op, *rest]) if type(op) in SWAPS:
            yield f"{type(op).__name__} swapped", node, "ops", [SWAPS[type(op)](), *rest]
        case ast.BoolOp(op=op) | ast.BinOp(op=op) if type(op) in SWAPS:
            yield f"{type(op).__name__} swapped", node, "op", SWAPS[type(op)]()
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in OPPOSITES:
            field = "id" if isinstance(node.func, ast.Name) else "attr"
            yield f"{name} swapped", node.func, field, OPPOSITES[name]


def mutants(path, guards):
    tree = ast.parse(path.read_text())
    for name, function in functions(tree):
        for node in (node for statement in function.body for node in ast.walk(statement)):
            for what, *change in changes(node, guards):
                where = f"{path.relative_to(ROOT)}:{node.lineno}"
                label = f"{where}: {what}: {ast.unparse(node).splitlines()[0][:90]}"
                yield label, f"{path.relative_to(ROOT)}:{name}", path, tree, change


def learn(tests):
    """For each test, its seconds and the functions that it enters."""
    tracer = coverage.Coverage(data_file=None, include=list(map(str, TRUSTED)))
    seconds = {}

    class Recorder:
        def pytest_runtest_setup(self, item):
            tracer.switch_context(item.nodeid)

        def pytest_runtest_logreport(self, report):
            if report.when == "call" and report.passed and "always" not in report.nodeid:
                seconds[report.nodeid] = report.duration

    with tracer.collect():
        ignored = [f"--ignore=tests/test_{name}.py" for name in SKIPPED]
        pytest.main(["-q", *ignored, *tests], plugins=[Recorder()])
    entered = defaultdict(set)
    for path in TRUSTED:
        contexts = tracer.get_data().contexts_by_lineno(str(path))
        for name, node in functions(ast.parse(path.read_text())):
            for line in range(node.body[0].lineno, node.end_lineno + 1):
                for test in contexts.get(line, ()):
                    entered[test].add(f"{path.relative_to(ROOT)}:{name}")
    known = json.loads(RECORD.read_text()) if tests and RECORD.exists() else {}
    known = {t: v for t, v in known.items() if t.partition("::")[0] not in tests}
    RECORD.write_text(json.dumps(known | {t: [s, sorted(entered[t])] for t, s in seconds.items()}))


def forked(work, *arguments):
    """The exit status of `work`, in a process group that is gone afterwards."""
    if not (pid := os.fork()):
        try:
            os.setpgid(0, 0)
            os._exit(int(work(*arguments) or 0))
        finally:
            os._exit(99)
    status = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    os.killpg(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    return status.si_status if status.si_code == os.CLD_EXITED else -1


def attack(path, tree, change, tests, budget, cache):
    setattr(*change)
    code, original = (
        compile(ast.fix_missing_locations(tree), path, "exec"),
        SourceFileLoader.get_code,
    )
    SourceFileLoader.get_code = lambda s, name: code if s.path == str(path) else original(s, name)
    if "jit" in path.read_text():  # numba would reuse, or keep, the wrong machine code
        os.environ["VERIFY_CACHE"] = cache
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (int(2 * budget) + 10,) * 2)
    signal.alarm(int(8 * budget) + 30)

    class Selector:
        def pytest_collection_modifyitems(self, items):
            items[:] = sorted(
                (i for i in items if i.nodeid in tests), key=lambda i: tests[i.nodeid]
            )

    files = sorted({test.partition("::")[0] for test in tests})
    return pytest.main(["-x", "--tb=no", "-pno:cacheprovider", *files], plugins=[Selector()])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path, default=TRUSTED)
    parser.add_argument("--guards", action="store_true", help="only remove checks")
    parser.add_argument("--sample", type=int, help="so many mutants, drawn with --seed")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--budget", type=float, default=5, help="seconds of tests for a mutant")
    parser.add_argument("--only", default="", metavar="TEXT", help="mutants whose label holds this")
    parser.add_argument("--learn", nargs="*", metavar="TEST", help="record these test files again")
    options = parser.parse_args()
    chosen = [m for f in options.files for m in mutants(f.resolve(), options.guards)]
    chosen = [mutant for mutant in chosen if options.only in mutant[0]]
    if options.sample is not None:
        chosen = random.Random(options.seed).sample(chosen, min(options.sample, len(chosen)))
    os.chdir(ROOT)
    if options.learn is not None or not RECORD.exists():
        sys.stdout.reconfigure(line_buffering=True)
        forked(learn, options.learn or [])
    record, tally, began = json.loads(RECORD.read_text()), Counter(), time.monotonic()
    for label, function, *mutant in chosen:
        tests, spent = {}, 0
        for seconds, test in sorted((s, t) for t, (s, seen) in record.items() if function in seen):
            if not tests or (spent := spent + seconds) < options.budget:
                tests[test] = seconds
        with tempfile.TemporaryDirectory() as cache:
            status = forked(attack, *mutant, tests, options.budget, cache) if tests else 5
        outcome = {0: "survived", 5: "untested", -1: "ran out of time"}.get(status, "killed")
        tally[outcome] += 1
        if outcome != "killed":
            print(f"{outcome}: {label}", flush=True)
    print(f"{len(chosen)} mutants in {time.monotonic() - began:.0f} s: {dict(tally)}")


if __name__ == "__main__":
    main()
