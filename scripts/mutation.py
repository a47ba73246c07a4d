"""Mutation testing of the trusted code: break one thing, and see whether a test notices.

    scripts/run python scripts/mutation.py [FILE...] [--guards] [--sample N] [--learn [TEST...]]

`COVERING` names the tests of each trusted module. The first run that needs a file of tests, and
`--learn`, record which of its tests enter which functions. Each mutant then meets the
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
RECORD = ROOT / ".mutation.json"
_CHECKING = (
    "kernel/test_guards.py kernel/test_replay.py kernel/test_bounds.py kernel/test_checker.py "
    "formats/test_format_2.py formats/test_format_3.py formats/test_damaged.py "
    "formats/test_misfiled.py formats/test_migration.py"
)
_SWEEPING = "classes/test_where.py classes/test_conditions.py classes/test_census.py"
_COUNTING = (
    "quantities/test_quantity_values.py quantities/test_quantity_records.py "
    "quantities/test_stars.py"
)
# Trusted modules and folders of `verifier`, with their files and folders of `tests`. A module has
# the first line that holds it. None is a test that starts a new Python, which no mutant reaches.
COVERING = {
    "checker.py formats/ registry.py builtin.py": _CHECKING,
    "own claims.py kernel/within.py": "own",
    "kernel/replay.py kernel/run.py kernel/bounds.py": _CHECKING,
    "kernel": "kernel formats/test_format_2.py formats/test_damaged.py",
    "classes/logic.py classes/conjecture.py": "classes/test_conditions.py classes/test_where.py",
    "classes/census.py classes/ranges.py commands/census.py commands/hunt.py": _SWEEPING,
    "surveys commands/table.py": f"{_SWEEPING} surveys",
    "commands/find.py quantities/unknown": "finding",
    "commands/search.py commands/score.py commands/pac.py commands/envelope.py": "learners",
    "classes/symmetries.py": "learners",
    "classes": "classes readers kernel/test_guards.py",
    "quantities": "quantities kernel/test_guards.py",
    "learners": "learners kernel/test_guards.py",
    "exhaustive/atoms.py exhaustive/splits.py exhaustive/pseudocubes.py": "exhaustive",
    "exhaustive/boxes.py exhaustive/independent_sets.py": "exhaustive",
    "exhaustive/small_shattering.py": "exhaustive",
    "exhaustive/orientations.py": "paper/test_triangles.py",
    "exhaustive/small_learners.py": "classes/test_census.py",
    "exhaustive": f"exhaustive {_COUNTING}",
    "commands": "quantities learners classes",
    "paper theorems.py": "paper kernel/test_guards.py",
}


def python_files(folder, names):
    """The files that some names, between spaces, stand for in a folder."""
    paths = [ROOT / folder / name for name in names.split()]
    return [file for p in paths for file in (sorted(p.rglob("*.py")) if p.is_dir() else [p])]


TESTS_OF = {
    module: [str(test.relative_to(ROOT)) for test in python_files("tests", tests)]
    for modules, tests in reversed(COVERING.items())
    for module in python_files("verifier", modules)
    if "provers" not in module.parts and module.name not in ("pictures.py", "exports.py")
}
TRUSTED = sorted(TESTS_OF)
SWAPS = {
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In,
    ast.And: ast.Or, ast.Or: ast.And, ast.Add: ast.Sub, ast.Sub: ast.Add,
    ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd, ast.LShift: ast.RShift, ast.RShift: ast.LShift,
}  # fmt: skip
OPPOSITES = {"all": "any", "any": "all", "min": "max", "max": "min"}
FORMULAS = ("cnf", "unknown")  # the names under which clauses are added


def functions(tree):
    """The outermost functions and methods."""
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            yield node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from ((f"{node.name}.{name}", method) for name, method in functions(node))


def nothing():
    return ast.parse("lambda *_: None", mode="eval").body


def changes(node, guards):
    """Each way to break a node, as (what, object, attribute, new value)."""
    match node:
        case ast.Call(func=ast.Name(id="require"), args=[_, *rest]):
            yield "no require", node, "args", [ast.Constant(True), *rest]
        case ast.Call(func=ast.Attribute(attr="refute")):
            yield "no refutation", node, "func", nothing()
        case ast.Call(func=ast.Attribute(attr="distinct")):
            yield "repeats allowed", node.func, "attr", "indices"
        case ast.If(body=[ast.Raise()]):
            yield "no raise", node, "test", ast.Constant(False)
        case ast.Compare(ops=[op, *rest]) if type(op) in SWAPS:
            yield f"{type(op).__name__} swapped", node, "ops", [SWAPS[type(op)](), *rest]
        case _ if guards:
            return
        case ast.Call(func=ast.Attribute(value=owner, attr="add" | "at_most" | "not_below")) if (
            ast.unparse(owner).endswith(FORMULAS)
        ):
            yield "no clause", node, "func", nothing()
        case ast.UnaryOp(op=ast.USub() | ast.Invert(), operand=x) if type(x) is not ast.Constant:
            yield "no negation", node, "op", ast.UAdd()
        case ast.BoolOp(op=op) | ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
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


def recorded():
    return json.loads(RECORD.read_text()) if RECORD.exists() else {}


def file_of(test):
    return test.partition("::")[0]


def learn(tests):
    """For each test, its seconds and the functions that it enters."""
    tracer = coverage.Coverage(data_file=None, include=list(map(str, TRUSTED)))
    seconds = {}

    class Recorder:
        def pytest_runtest_setup(self, item):
            tracer.switch_context(item.nodeid)
            self.began = time.process_time()  # a busy machine must not change which tests fit

        def pytest_runtest_logreport(self, report):
            if report.when == "call" and report.passed:
                seconds[report.nodeid] = time.process_time() - self.began

    with tracer.collect():
        pytest.main(["-q", "-knot always", *tests], plugins=[Recorder()])
    entered = defaultdict(set)
    for path in TRUSTED:
        contexts = tracer.get_data().contexts_by_lineno(str(path))
        for name, node in functions(ast.parse(path.read_text())):
            for line in range(node.body[0].lineno, node.end_lineno + 1):
                for test in contexts.get(line, ()):
                    entered[test].add(f"{path.relative_to(ROOT)}:{name}")
    known = {t: v for t, v in recorded().items() if file_of(t) not in tests}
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
        os.environ["VERIFY_COMPILE"] = "never"  # unless a test insists, as compiling takes long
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

    files = sorted(set(map(file_of, tests)))
    return pytest.main(["-x", "--tb=no", "-pno:cacheprovider", *files], plugins=[Selector()])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path, default=TRUSTED)
    parser.add_argument("--guards", action="store_true", help="only checks and comparisons")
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
    needed = {file for _, _, path, *_ in chosen for file in TESTS_OF[path]}
    new = needed - set(map(file_of, recorded()))
    if stale := needed if options.learn == [] else new.union(options.learn or []):
        sys.stdout.reconfigure(line_buffering=True)
        forked(learn, sorted(stale))
    record, tally, began = recorded(), Counter(), time.monotonic()
    for label, function, *mutant in chosen:
        tests, spent, files = {}, 0, TESTS_OF[mutant[0]]
        entering = [(s, t) for t, (s, seen) in record.items() if function in seen]
        for seconds, test in sorted((s, t) for s, t in entering if file_of(t) in files):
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
