"""The page of separations says what its certificates prove."""

from runpy import run_path

import networkx
from conftest import ROOT

import verifier

SCRIPT = run_path(str(ROOT / "scripts" / "separations.py"))


def test_the_page_is_current():
    assert SCRIPT["PAGE"].read_text("utf-8") == SCRIPT["page"]()


def test_each_pair_has_one_valid_certificate():
    paths = [SCRIPT["path"](*pair) for subject in SCRIPT["SUBJECTS"] for pair in subject.pairs]
    assert sorted([*paths, *SCRIPT["SOFT_PROOFS"].values()]) == sorted(SCRIPT["FOLDER"].iterdir())
    assert sum(path.stat().st_size for path in paths) < 700_000
    assert {verifier.check(path).verdict for path in paths} == {"holds", "refuted"}


def test_the_certificates_on_the_soft_rule_prove_what_the_page_says():
    grid, count, ds = map(verifier.check, SCRIPT["SOFT_PROOFS"].values())
    assert grid.values == {"local_soft": 0, "local": 4}
    assert (count.verdict, count.params["below"], ds.values) == ("refuted", 2, {"ds": 1})
    rows, _ = SCRIPT["class_of_graph"](SCRIPT["cage"]())
    assert count.table == ds.table == verifier.class_table(rows)
    assert networkx.girth(SCRIPT["cage"]()) == 12


def test_without_its_pads_the_class_does_not_tie_the_samples():
    graph = networkx.LCF_graph(30, [-13, -9, 7, -7, 9, 13], 5)
    rows, tasks = SCRIPT["class_of_graph"](graph)
    for kept, is_tied in ((4, True), (3, False)):
        mistakes = [
            sum(rows[0][x] != rows[v][x] for x in task["points"][:kept])
            for v, task in enumerate(tasks)
        ]
        far = networkx.shortest_path_length(graph, 0)
        assert (mistakes == [min(far[v], 3) for v in range(30)]) == is_tied
