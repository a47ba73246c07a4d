"""A quantity uses the method that is asked for, or refuses it, or is named in a note."""

import pytest

import verifier
from verifier.quantities.catalogue import QUANTITIES

ROWS = ["000", "100", "010", "001"]


def lacking(result):
    return [note for note in result.run.notes if note.startswith("There is no method")]


@pytest.mark.parametrize("method", ["sat", "ilp"])
@pytest.mark.parametrize("name", QUANTITIES)
def test_a_note_says_if_the_method_was_not_used(name, method):
    has_it = QUANTITIES[name].second_method == method
    try:
        result = verifier.dim(ROWS, name, method=method)
    except verifier.BadInput as refusal:
        assert not has_it and f"has no method {method}" in str(refusal)
        return
    assert result.values == verifier.dim(ROWS, name).values
    assert bool(lacking(result)) != has_it


def test_the_note_names_only_those_that_lack_it():
    asked = "vc,littlestone,td,density"
    results = [
        verifier.dim(ROWS, asked, method="sat"),
        verifier.table(ROWS, asked, method="sat"),
        verifier.census(points=2, labels=2, compute=asked, method="sat"),
        verifier.hunt("vc + td <= 9 + littlestone + density", class_=ROWS, method="sat"),
    ]
    for result in results:
        (note,) = lacking(result)
        assert "no method sat for littlestone, density. " in note
    assert not lacking(verifier.dim(ROWS, asked))
