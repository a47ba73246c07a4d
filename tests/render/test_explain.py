"""`explain` defines every value: in `backticks`, or at the start of a line."""

import ast
import inspect
import json
import re
import shlex
from collections import defaultdict

import pytest
from conftest import ROOT

import verifier
from verifier import registry
from verifier.learners.families import FAMILIES
from verifier.quantities.catalogue import QUANTITIES


def undefined(names, *ids):
    text = "\n".join(verifier.explain(id) for id in ids)
    text += "".join(map(verifier.explain, re.findall(r"values are as in `(.+?)`", text)))
    return {name for name in names if not re.search(rf"`{name}`|^ *{name}(:|  )", text, re.M)}


def reported(module):
    """The keywords of each call of `report` in a module, even if no default run gets there."""
    calls = (
        node
        for node in ast.walk(ast.parse(inspect.getsource(module)))
        if isinstance(node, ast.Call)
    )
    reports = (call for call in calls if getattr(call.func, "attr", "") == "report")
    return {keyword.arg for call in reports for keyword in call.keywords if keyword.arg}


def by_module():
    found = defaultdict(list)
    for id in registry.CLAIMS + registry.COMMANDS:
        found[inspect.getmodule(registry.get(id).function)].append(id)
    return found


@pytest.mark.parametrize(
    ("module", "ids"), by_module().items(), ids=lambda x: getattr(x, "__name__", "")
)
def test_every_value_that_the_code_names_is_defined(module, ids):
    assert not undefined(reported(module), *ids)


def test_every_value_in_the_stored_proofs_is_defined():
    stored = [json.loads(path.read_text()) for path in (ROOT / "proofs").glob("*.json")]
    lacking = {one["claim"]: undefined(one["values"], one["claim"]) for one in stored}
    assert lacking and not {id: names for id, names in lacking.items() if names}


def test_every_family_and_quantity_is_defined():
    assert not undefined(FAMILIES, "search") | undefined(FAMILIES, "pac")
    assert not undefined(QUANTITIES, "dim")
    assert undefined(["no_such_value"], "dim")


@pytest.mark.parametrize("name", [*QUANTITIES, *FAMILIES])
def test_a_quantity_or_a_family_is_explained_by_its_own_name(name):
    text = " ".join(verifier.explain(name).split())
    assert text.startswith(f"{name}: ") and text.endswith(f" {name}")
    assert name in FAMILIES or QUANTITIES[name].definition in text


def test_a_definition_comes_with_the_terms_that_it_uses(command):
    assert "A ray of a sample" in verifier.explain("star")
    assert "A ray of a sample" in verifier.explain("dim")
    assert "A ray of a sample" not in verifier.explain("ds")
    assert json.loads(command("explain", "star", "--json").out)["id"] == "star"


def test_a_headline_names_a_function_of_your_own_once():
    text = str(verifier.dim("hexagon", "size", define={"size": len}))
    assert text.startswith("dim (hexagon): solved, trusting your function size\n")
    assert "Whatever the words “trusting your function size” leave open." in text


@pytest.mark.parametrize("id", ["represent", "constraints", "census", "hunt", "find"])
def test_the_example_of_a_command_runs(id, command, monkeypatch):
    monkeypatch.chdir(ROOT)
    words = shlex.split(verifier.explain(id).rpartition("Example: verify ")[2])
    assert command(*words, "--jobs", "1").code in (0, 1)


def test_the_repr_of_a_long_result_is_short():
    assert len(repr(verifier.theorem("3.3", jobs=1))) < 300
