"""Mutation testing of the trusted code: break one thing, and see whether a test notices.

    scripts/run python scripts/mutation.py [FILE...] [--guards] [--sample N] [--learn [TEST...]]

`COVERING` names the tests of each trusted module. The first run that needs a test, and `--learn`,
record its CPU time and the lines that it reaches. A mutant then meets the tests that reach its
line: first those that killed others in its function, and then the quickest.

The product is imported, and the tests are collected, once. A mutant exists only in a fork of that
process, so no file is changed. Hot loops stay interpreted, as each would have to be compiled anew.
"""

import argparse
import ast
import gc
import importlib
import json
import os
import pkgutil
import random
import resource
import signal
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType

import coverage
import pytest

import verifier
from verifier.kernel import jit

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
    "exhaustive/examples.py exhaustive/irredundant.py": "exhaustive quantities/test_stars.py",
    "exhaustive/orientations.py": "exhaustive paper/test_triangles.py",
    "exhaustive/small_learners.py": "exhaustive classes/test_census.py",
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


@dataclass
class Mutant:
    label: str
    path: Path
    function: str
    lines: set[str]
    tree: ast.Module
    change: tuple

    def install(self):
        """Give the function its broken code, and also each closure that it has already made."""
        setattr(*self.change)
        module = compile(ast.fix_missing_locations(self.tree), self.path, "exec")
        broken = {(code.co_qualname, code.co_firstlineno): code for code in codes(module)}
        for function in loaded()[str(self.path), self.function]:
            code = function.__code__
            function.__code__ = broken[code.co_qualname, code.co_firstlineno]


def codes(outer):
    for code in outer.co_consts:
        if isinstance(code, CodeType):
            yield code
            yield from codes(code)


@cache
def loaded():
    """The functions of the product, by file and by the name of the outermost one."""
    for module in pkgutil.walk_packages(verifier.__path__, "verifier."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    found = defaultdict(list)
    for function in gc.get_objects():
        if type(function) is FunctionType:
            code = function.__code__
            found[code.co_filename, code.co_qualname.partition(".<locals>")[0]].append(function)
    return found


@cache
def line_names(path):
    """A name for each line in a function, which edits elsewhere do not change."""
    text = path.read_text()
    lines = text.splitlines()
    return {
        number: f"{path.stem}.{name}: {lines[number - 1].strip()}"
        for name, function in functions(ast.parse(text))
        for number in range(function.body[0].lineno, function.end_lineno + 1)
    }


def mutants(path, guards):
    tree = ast.parse(path.read_text())
    for name, function in functions(tree):
        for node in (node for statement in function.body for node in ast.walk(statement)):
            for what, *change in changes(node, guards):
                where = f"{path.relative_to(ROOT)}:{node.lineno}:{node.col_offset + 1}"
                label = f"{where}: {what}: {ast.unparse(node).splitlines()[0][:90]}"
                lines = {line_names(path)[n] for n in range(node.lineno, node.end_lineno + 1)}
                yield Mutant(label, path, name, lines, tree, change)


def file_of(test):
    return test.partition("::")[0]


def forked(work, *arguments):
    """What `work` returns, or None if it dies, in a process group that is gone afterwards."""
    with tempfile.TemporaryFile("w+") as answer:
        if not (pid := os.fork()):
            try:
                os.setpgid(0, 0)
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
                resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
                print(json.dumps(work(*arguments)), file=answer, flush=True)
            except Exception as error:
                print(json.dumps({"fault": repr(error)}), file=answer, flush=True)
            finally:
                os._exit(0)
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        os.killpg(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        answer.seek(0)
        found = json.loads(answer.read() or "null")
    if isinstance(found, dict):  # a fault of this script must not pass for a mutant's death
        raise RuntimeError(found["fault"])
    return found


def passes(item, following, seconds):
    """Run one test. The process dies after so many CPU seconds, or if it waits for long."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.alarm(int(10 * seconds) + 10)
    item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return not item.session.testsfailed


def trace(item, budget):
    """A test's seconds and the lines that it reaches, if it passes within the budget."""
    paths = [path for path in TRUSTED if file_of(item.nodeid) in TESTS_OF[path]]
    tracer = coverage.Coverage(data_file=None, include=list(map(str, paths)))
    with tracer.collect():
        began = time.process_time()  # a busy machine must not change which tests fit
        if not passes(item, None, budget):
            return None
        seconds = time.process_time() - began
    data = tracer.get_data()
    reached = {line_names(p).get(n) for p in paths for n in data.lines(str(p)) or ()}
    return seconds, sorted(reached - {None})


def killer(mutant, items, record):
    """The first of the tests that fails on the mutant, or "" if none does."""
    mutant.install()
    for item, following in zip(items, [*items[1:], None], strict=True):
        if not passes(item, following, 2 * record[item.nodeid][0] + 0.3):
            return item.nodeid
    return ""


@dataclass
class Campaign:
    """A plugin that takes the place of pytest's loop over the tests."""

    chosen: list[Mutant]
    budget: float
    stale: list[str]

    def learn(self, items):
        record = json.loads(RECORD.read_text()) if RECORD.exists() else {}
        for test, item in items.items():
            if test not in record or file_of(test) in self.stale:
                record[test] = forked(trace, item, self.budget)
        RECORD.write_text(json.dumps(record))
        usable = {test: (record[test][0], set(record[test][1])) for test in items if record[test]}
        print(f"{len(usable)} of {len(items)} tests pass within the budget", flush=True)
        return usable

    def tests_for(self, mutant, record, kills):
        reaching = [test for test, (_, lines) in record.items() if lines & mutant.lines]
        spent = 0
        for test in sorted(reaching, key=lambda test: record[test][0] / (1 + 10 * kills[test])):
            if spent + record[test][0] <= self.budget:
                spent += record[test][0]
                yield test

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            return None  # pytest reports what it could not collect
        loaded()
        for path in TRUSTED:
            line_names(path)
        gc.freeze()  # or each fork would copy all memory, to look for garbage
        items = {item.nodeid: item for item in session.items}
        record, tally, kills = self.learn(items), Counter(), defaultdict(Counter)
        for mutant in self.chosen:
            nearby = kills[mutant.path, mutant.function]
            tests = [items[test] for test in self.tests_for(mutant, record, nearby)]
            outcome = "untested"
            if tests:
                test = forked(killer, mutant, tests, record)
                nearby[test] += 1
                outcome = {"": "survived", None: "ran out of time"}.get(test, "killed")
            tally[outcome] += 1
            if outcome != "killed":
                print(f"{outcome}: {mutant.label}", flush=True)
        print(f"{len(self.chosen)} mutants in {sum(os.times()[:4]):.0f} CPU s: {dict(tally)}")
        return True


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path, default=TRUSTED)
    parser.add_argument("--guards", action="store_true", help="only checks and comparisons")
    parser.add_argument("--sample", type=int, help="so many mutants, drawn with --seed")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--budget", type=float, default=5, help="seconds of tests for a mutant")
    parser.add_argument("--only", default="", metavar="TEXT", help="mutants whose label holds this")
    parser.add_argument("--again", type=Path, metavar="LOG", help="mutants that this output lists")
    parser.add_argument("--learn", nargs="*", metavar="TEST", help="record these test files again")
    options = parser.parse_args()
    chosen = [m for f in options.files for m in mutants(f.resolve(), options.guards)]
    chosen = [mutant for mutant in chosen if options.only in mutant.label]
    if options.again:
        listed = {line.partition(": ")[2] for line in options.again.read_text().splitlines()}
        chosen = [mutant for mutant in chosen if mutant.label in listed]
    if options.sample is not None:
        chosen = random.Random(options.seed).sample(chosen, min(options.sample, len(chosen)))
    if not chosen:
        parser.error("no mutant is chosen")
    os.chdir(ROOT)
    os.environ["VERIFY_COMPILE"] = "never"
    jit._compile = lambda loop: loop  # for the tests that insist
    files = sorted({file for mutant in chosen for file in TESTS_OF[mutant.path]})
    campaign = Campaign(
        chosen, options.budget, files if options.learn == [] else options.learn or []
    )
    with tempfile.TemporaryDirectory() as folder:
        quiet = ["-qq", "-s", "--tb=no", "-pno:cacheprovider", f"--basetemp={folder}"]
        return pytest.main([*quiet, "-knot always", *files], plugins=[campaign])


if __name__ == "__main__":
    raise SystemExit(main())
