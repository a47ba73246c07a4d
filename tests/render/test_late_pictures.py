"""Pictures keep to the time limit."""

import time

import pytest

import verifier
from verifier import files
from verifier.api import tables
from verifier.driver.checking import NotChecked
from verifier.render.pictures.canvas import Picture


@pytest.fixture
def result():
    return verifier.search("hexagon", "any", n=2, distinct=True)


@pytest.fixture
def endless(monkeypatch):
    monkeypatch.setattr(Picture, "image", lambda *_: time.sleep(600))


def test_a_page_that_is_late_has_no_pictures_and_says_so(result, endless, tmp_path):
    with pytest.raises(NotChecked, match="before all pictures were drawn"):
        verifier.report(result, out=tmp_path / "r.html", timeout=0.01)
    page = (tmp_path / "r.html").read_text()
    assert "before all pictures" in page and "hexagon" in page and "<img" not in page
    assert not files.is_finished(tmp_path / "r.html")


def test_it_does_not_replace_a_page_that_has_them(result, tmp_path, request):
    verifier.report(result, out=tmp_path / "r.html", pictures=tmp_path / "p", timeout=600)
    assert list((tmp_path / "p").glob("*.pdf"))
    request.getfixturevalue("endless")
    with pytest.raises(NotChecked, match="was not replaced"):
        verifier.report(result, out=tmp_path / "r.html", timeout=0.01)
    assert "<img" in (tmp_path / "r.html").read_text()


def test_the_text_is_written_though_the_folder_is_late(result, endless, tmp_path):
    with pytest.raises(NotChecked, match="before all pictures were drawn"):
        verifier.report(result, out=tmp_path / "r.md", pictures=tmp_path / "p", timeout=0.01)
    assert files.is_finished(tmp_path / "r.md")


def test_a_supplement_that_is_late_is_not_written(result, endless, tmp_path):
    with pytest.raises(NotChecked):
        verifier.report(result, out=tmp_path / "r.zip", timeout=1)
    assert not (tmp_path / "r.zip").exists()


@pytest.mark.parametrize(("place", "left"), [("plot", 58), ("out", 60)])
def test_a_table_sets_time_aside_for_its_plot(place, left, tmp_path):
    path = tmp_path / ("t.svg" if place == "plot" else "t.csv")
    result = tables.table("cube:points=1..2", "vc", timeout=60, **{place: path})
    assert result.run.options.timeout == left and path.exists()
