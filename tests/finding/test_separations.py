"""The page of separations says what its certificates prove."""

from runpy import run_path

from conftest import ROOT

import verifier

SCRIPT = run_path(str(ROOT / "scripts" / "separations.py"))


def test_the_page_is_current():
    assert SCRIPT["PAGE"].read_text("utf-8") == SCRIPT["page"]()


def test_each_pair_has_one_valid_certificate():
    paths = [SCRIPT["path"](*pair) for subject in SCRIPT["SUBJECTS"] for pair in subject.pairs]
    assert sorted(paths) == sorted(SCRIPT["FOLDER"].iterdir())
    assert sum(path.stat().st_size for path in paths) < 700_000
    assert {verifier.check(path).verdict for path in paths} == {"holds", "refuted"}
