"""A number of the paper as a command."""

from verifier.api import claims

RELEASED = {
    "(10)": "thm4-local",
    "(11)": "thm3-error-scale",
    "(4)": "lemma4-support",
    "(5)": "lemma4-owner-learner",
    "(6)": "lemma4-owner-learner",
    "(7)": "lemma4-inversion",
    "(8)": "thm4-weighted-srm",
    "(9)": "lemma4-triangles",
    "2.4": "lemma2-range",
    "2.5": "lemma2-range",
    "2.6": "lemma2-range",
    "3.1": "thm3-no-envelope",
    "3.2": "lemma3-tree-learner",
    "3.3": "lemma3-dichotomy",
    "3.4": "cor3-disambiguation",
    "3.5": "thm3-poisoned",
    "3.6": "thm3-poisoned",
    "3.7": "thm3-poisoned",
    "3.8": "thm3-sublinear",
    "3.9": "thm3-error-scale",
    "4.2": "thm4-weighted-srm",
    "4.4": "thm4-union",
    "4.5": "lemma4-triangles",
    "4.6": "thm4-local",
    "5.10": "thm5-disagreement",
    "5.11": "thm5-acyclicity",
    "5.13": "thm5-cycles",
    "5.14": "thm5-cycles",
    "5.2": "ex5-completions",
    "5.3": "thm5-fallback-core",
    "5.4": "thm5-fallback-core",
    "5.5": "thm5-localization",
    "5.7": "thm5-disagreement",
    "5.8": "ex5-reveal",
    "5.9": "ex5-blockers",
    "A.1": "lemmaA-marker",
    "A.2": "lemmaA-halfset",
    "A.3": "lemma4-mixing",
    "A.4": "thmA-weighted",
    "B.1": "thm3-error-scale",
    "B.2": "propB-pathology",
    "B.3": "propB-pathology",
}


def test_a_number_keeps_the_claim_that_it_had_in_the_first_release():
    assert {number: claims.find(number).id for number in RELEASED} == RELEASED


def test_a_number_points_to_the_whole_proof(command):
    assert "`verify theorem A.3`" in command("A.3", "--q", 2).out
    assert "verify theorem" not in command("lemma4-mixing", "--q", 2).out


def test_the_number_of_a_section_is_no_check_of_the_lemma_that_shares_it(command, tmp_path):
    outcome = command("Lemma B.1", "--hidden", 2, "--draws", 2, "--cert", tmp_path / "c.json")
    assert "Lemma B.1 is not checked here" in outcome.out.splitlines()[0]
    assert "every step of the proof" not in outcome.out
    assert command("check", tmp_path / "c.json").code == 0
    assert "nothing of Lemma B.1" in command("explain", "B.1").out
