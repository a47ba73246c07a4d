"""A claim that takes a dimension from a search says that it rests on one."""

import pytest

import verifier


@pytest.mark.parametrize(
    ("id", "given"),
    [
        ("lemma3-dichotomy", {"d": 2, "depth": 1}),
        ("thmA-learning", {"class_": "cube:points=2", "m": 4}),
        ("thm5-localization", {"class_": "hexagon", "m": 2}),
        ("thm5-disagreement", {"class_": [[0]]}),
    ],
)
def test_check_reports_the_search(id, given, tmp_path):
    verifier.verify(id, **given, jobs=1).save(tmp_path / "c.json")
    assert verifier.check(tmp_path / "c.json", jobs=1).run.trusted_search
