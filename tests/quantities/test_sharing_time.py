"""Under a time limit a hard chore holds up no easy one, and the certificate is quick to check."""

import time

import pytest

import verifier
from verifier import Interval, provers
from verifier.kernel import jit
from verifier.provers.rounds import share_time
from verifier.quantities import counting, dimensions
from verifier.quantities.littlestone import Littlestone

LIMIT = 2


def forever(*_):
    while True:
        time.sleep(1)


def slow(rows):
    """It never ends on a class with four hypotheses."""
    return forever() if len(rows) == 4 else 1


def quick(rows):
    return len(rows)


def test_the_scheduler_tries_everyone_before_it_gives_anyone_long():
    needs, clock, order = [99, 0.1, 99, 0.1, 3], [60.0], []

    def finishes(at, seconds):
        order.append(at)
        clock[0] -= min(seconds, needs[at])
        return needs[at] <= seconds

    assert share_time("ababc", lambda: clock[0], finishes) == [0, 2]
    assert order[:5] == [0, 1, 3, 4, 2], "a kind that has overrun goes last"


def test_a_hard_prover_and_a_hard_recomputation_starve_no_quantity(monkeypatch, certified):
    provers.import_provers(Littlestone.__module__)
    monkeypatch.setitem(provers.PROVERS, (Littlestone, "*"), forever)
    monkeypatch.setattr(counting, "_shattered_sets", forever)
    result = verifier.dim("cube:points=2", "littlestone,ample,degeneracy", timeout=LIMIT)
    assert result.run.stopped
    assert (result.values["degeneracy"], result.values["ample"]) == (2, Interval(0, 1))
    certified(result)


def test_the_compiler_is_loaded_once_for_all_later_turns(monkeypatch):
    loaded = []

    def needs_it_loaded(rows):
        return len(rows) if loaded else forever()

    monkeypatch.setattr(jit, "preload", lambda: loaded.append(True))
    define = {"first": needs_it_loaded, "second": needs_it_loaded}
    result = verifier.dim("hexagon", "first,second", define=define, timeout=10)
    assert result.values == {"first": 6, "second": 6}


def test_a_hard_row_starves_no_other(tmp_path):
    define = {"slow": slow, "quick": quick}
    result = verifier.table("cube:points=1..3", "slow,quick,vc", define=define, timeout=LIMIT)
    rows = [[row[name] for name in ("slow", "quick", "vc")] for row in result.values["rows"]]
    assert rows == [[1, 2, 1], [Interval(), 4, 2], [1, 8, 3]]
    result.save(tmp_path / "cut.json")
    assert verifier.check(tmp_path / "cut.json", define=define, timeout=60).values == result.values


@pytest.mark.parametrize(("conjecture", "where"), [("slow + vc < 4", None), ("vc < 3", "slow > 0")])
def test_a_hard_class_hides_no_later_counterexample(conjecture, where, tmp_path):
    define = {"slow": slow}
    given = {"class_": "cube:points=1..4", "where": where, "define": define}
    result = verifier.hunt(conjecture, **given, timeout=LIMIT)
    assert (result.verdict, result.values["at"]) == ("refuted", {"points": 3})
    result.save(tmp_path / "cut.json")
    assert verifier.check(tmp_path / "cut.json", define=define, timeout=60).values == result.values


def test_a_search_that_another_quantity_spared_is_not_checked(monkeypatch, certified):
    monkeypatch.setattr("verifier.provers.quantities.dimensions._QUICK", 0)
    monkeypatch.setattr("verifier.quantities.dimensions._searched", searched_up_to_one)
    result = verifier.dim("singletons:points=8", "vc,littlestone", timeout=60)
    assert not result.run.stopped
    assert certified(result).values == {"vc": 1, "littlestone": 1}


def searched_up_to_one(of, kind, size, searched=dimensions._searched):
    return searched(of, kind, size) if size == 1 else of.run.compute("endless", forever)


def test_compression_has_a_bound_below_star_with_no_solver(monkeypatch):
    monkeypatch.setattr("verifier.provers.quantities.compression._LITERALS", 0)
    star = verifier.dim("boxes:d=2,side=3", "star").values["star"]
    result = verifier.dim("boxes:d=2,side=3", "compression")
    assert result.values["compression"].upper <= min(star, 8)
    assert result.witness["compression"]
