"""No constant that only saves time has a say in whether a certificate is valid."""

import ast
import pickle
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import pytest
from stored_files import HERE, SMALL, check, forget, name, trusted_modules

from verifier import Invalid
from verifier.kernel import code_cache, jit

STORED = sorted(set(HERE.glob("*-[123]*/*.json")) - set(HERE.glob("wrong-*/*")))

# Every whole-number constant of the trusted code is tuning, with three exceptions. One that is
# tiny or huge only stands for something. A stated limit has MAX_ in its name. And these:
NOT_TUNING = {
    # The layout of data.
    "kernel.bits": "BITS",
    "kernel.clause_store": "*",
    "kernel.code_cache": "_SEAL_BYTES",
    "kernel.lrat": "SHAPE TAKEN MISSING NO_UNIT OPEN STRAY UNMET",
    "kernel.lrat_syntax": "*",
    "classes.components": "OWN",
    "quantities.littlestone": "_MASK_BITS",
    "exhaustive.boxes": "BITS",
    "exhaustive.orientations": "_BLOCK",
    "exhaustive.splits": "TESTS _RANKS",
    # Part of an encoding, or of how a reported bound is rounded.
    "kernel.reals": "*",
    "learners.near_targets": "CERTAIN",
    "learners.sums": "_COUNTER_SIZE _FEW_TERMS",
    "learners.predictions": "_FEW_TERMS",
}
# In a claim of the paper, a size is part of what it states. Only these divide its work.
TUNING_IN_CLAIMS = ("_SHARD", "_ORBITS_PER_SHARD", "_SLICE")
# Compiled loops read these. Machine code would keep a changed value after the test has ended, so
# they are changed only while the loops are interpreted.
IN_LOOPS = ("_FIRST_PATIENCE", "_ENOUGH_BOXES")


def constants():
    for module in trusted_modules():
        place = module.__name__.removeprefix("verifier.")
        exempt = NOT_TUNING.get(place, "").split()
        for constant in assigned(Path(module.__file__)):
            if place.startswith("paper"):
                is_tuning = constant in TUNING_IN_CLAIMS
            else:
                is_tuning = "MAX_" not in constant and not {constant, "*"} & set(exempt)
            value = getattr(module, constant)
            if is_tuning and type(value) is int and 2 < value < 1 << 56:
                yield module, constant


def assigned(file):
    for node in ast.parse(file.read_text()).body:
        for target in node.targets if isinstance(node, ast.Assign) else []:
            names = [part.id for part in ast.walk(target) if isinstance(part, ast.Name)]
            yield from filter(str.isupper, names)


def test_the_sizes_of_shards_and_the_efforts_count_as_tuning():
    found = {f"{module.__name__}.{constant}" for module, constant in constants()}
    assert found >= {
        "verifier.classes.census.SHARD",
        "verifier.classes.planes._SHARD",
        "verifier.exhaustive.small_learners.EFFORT",
    }


@pytest.fixture(params=[2, Fraction(1, 2)], ids=["doubled", "halved"])
def retune(request, monkeypatch):
    """Gives a function that scales some constants, also where they were imported."""

    def scale(chosen):
        values = [(constant, getattr(module, constant)) for module, constant in chosen]
        for module, (constant, value) in product(trusted_modules(), values):
            if vars(module).get(constant) is value:
                monkeypatch.setattr(module, constant, int(value * request.param))
        forget()

    yield scale
    forget()


def require_valid(paths):
    for path in paths:
        try:
            check(path)
        except Invalid as reason:
            pytest.fail(f"{name(path)}: {reason}")


def test_stored_certificates_stay_valid(retune, monkeypatch):
    chosen = [(module, constant) for module, constant in constants() if constant not in IN_LOOPS]
    compiled = jit._compile

    @cache
    def unchanged(loop):
        read = list(code_cache._describe(loop, set()))
        assert not [constant for _, constant in chosen if pickle.dumps(constant) in read]
        return compiled(loop)

    monkeypatch.setattr(jit, "_compile", unchanged)
    retune(chosen)
    assert len(STORED) > 200
    require_valid(STORED)


def test_small_certificates_stay_valid_when_the_loops_are_retuned_too(retune, monkeypatch):
    monkeypatch.setenv("VERIFY_COMPILE", "never")
    retune(list(constants()))
    require_valid(SMALL)
