"""The stored certificates, and what happens while one of them is checked."""

import pkgutil
import sys
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import released_encodings

import verifier
from verifier import checker, exhaustive, own
from verifier.kernel import jit
from verifier.kernel.question import Question
from verifier.kernel.replay import Replay
from verifier.quantities.contours import ordered_dimension
from verifier.readers import definitions

HERE = Path(__file__).parent
SMALL = sorted(HERE.glob("certificates-[123]/*.json"))
LARGE = sorted(HERE.glob("certificates-[23]-large/*.json"))
PROOFS = sorted((HERE.parents[1] / "proofs").glob("*.json"))
TRUSTED = (
    "kernel",
    "classes",
    "quantities",
    "learners",
    "exhaustive",
    "surveys",
    "commands",
    "paper",
)


def name(path):
    return f"{path.parent.name}/{path.name}"


def check(path):
    beside = path.with_suffix(".py")
    functions = beside if beside.exists() else HERE / "own_functions.py"
    claims = own.read(HERE / "own_claims.py") if path.stem.startswith("own-") else None
    return checker.check(path, define=definitions.read(functions, {}), own=claims)


@cache
def trusted_modules():
    found = pkgutil.walk_packages(verifier.__path__, "verifier.")
    names = [one.name for one in found if not {"provers", "pictures"} & {*one.name.split(".")}]
    return [import_module(name) for name in names if name.split(".")[1] in TRUSTED]


def forget():
    """Empty the caches of results, so that the next check does all of its work."""
    for module in set(trusted_modules()) - {jit}:
        for value in vars(module).values():
            if hasattr(value, "cache_clear") and not isinstance(value, type):
                value.cache_clear()


@contextmanager
def rules_used():
    """Collect each rule that accepts evidence, as its class and the name of its method."""
    rules, original = set(), Question.check

    def recording(question, evidence):
        answer = original(question, evidence)
        rule = "by_" + evidence["by"].replace("-", "_")
        rules.add((next(kind for kind in type(question).__mro__ if rule in vars(kind)), rule))
        return answer

    with patch.object(Question, "check", recording):
        yield rules


@contextmanager
def first_search():
    """Collect the name of the first search that gives no proof, be it interpreted or compiled."""
    found, before = [], sys.gettrace()
    folder, fastest = exhaustive.__path__[0], jit.fastest.__code__

    def on_call(frame, *_):
        code = frame.f_locals["loop"].__code__ if frame.f_code is fastest else frame.f_code
        if code.co_filename.startswith(folder) or code is ordered_dimension.__code__:
            found.append(code.co_name)
            sys.settrace(before)

    sys.settrace(on_call)
    try:
        yield found
    finally:
        sys.settrace(before)


class Watched(NamedTuple):
    run: Replay
    rules: set
    encodings: list
    search: list


@cache
def watched(path):
    """One check that serves all the tests of a certificate."""
    forget()
    encodings = released_encodings.recording(stop=False)
    with rules_used() as rules, encodings as hashes, first_search() as search:
        run = check(path)
    return Watched(run, rules, sorted(hashes), search)
