"""A certifying verifier for the finite combinatorics of multiclass learning theory.

Every import runs this module, the checker's included, so the public names load on first use.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "api.claims": "verify list explain Interrupted",
    "api.everything": "all",
    "api.certificates": "check",
    "api.lrat": "lrat",
    "api.classes": "class_table",
    "api.commands": "dim pseudocube search score pac envelope census hunt find",
    "api.preferences": "represent constraints",
    "api.nightly": "nightly",
    "api.theorems": "theorem",
    "api.tables": "table",
    "api.graphs": "one_inclusion_graph",
    "api.report": "report",
    "api.lean": "lean",
    "quantities.defined": "invariant",
    "driver.checking": "NotChecked",
    "result": "Result",
    "kernel.exact": "Interval",
    "kernel.errors": "BadInput Invalid Fault",
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"verifier.{home}"), name)
    raise AttributeError(f"module 'verifier' has no attribute {name!r}")


def __dir__() -> list[str]:
    return " ".join(_HOMES.values()).split()
