from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from conftest import ROOT
from matplotlib.patches import FancyArrowPatch

import verifier
from verifier import Interval
from verifier.render import pictures

DISTINCT = {"n": 2, "distinct": True}


def drawn(picture):
    figure = picture.figure()
    figure.draw_without_rendering()
    return figure


@pytest.mark.parametrize(
    ("result", "kind"),
    [
        (lambda: verifier.dim("cube:points=5", kind="ds"), "pseudocube"),
        (lambda: verifier.dim(list(product(range(3), repeat=2)), kind="ds"), "pseudocube"),
        (lambda: verifier.search("cantor:points=4", "any,hard", **DISTINCT), "orientation"),
        (lambda: verifier.search(ROOT / "instances/dinners.csv", **DISTINCT), "orientation"),
        (lambda: verifier.represent(ROOT / "instances/menus.csv"), "preferences"),
    ],
)
def test_no_edge_or_box_covers_a_name(result, kind):
    for axes in drawn(result().pictures()[kind]).axes:
        boxes = [text.get_window_extent() for text in axes.texts]
        assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
        edges = [one for one in axes.get_children() if isinstance(one, FancyArrowPatch)]
        assert edges
        for edge in edges:
            path = edge.get_transform().transform_path(edge.get_path())
            lines = path.to_polygons(closed_only=False)
            assert not any(
                type(path)(line).intersects_bbox(box, False) for line in lines for box in boxes
            )


def test_the_orientation_names_its_points_and_shows_why_a_family_fails():
    picture = verifier.search("hexagon", **DISTINCT).pictures()["orientation"]
    figure = picture.figure()
    best, worst = figure.axes
    assert [best.get_title(), worst.get_title()] == [
        "any: 1 mistake at worst",
        "hard: 2 mistakes at worst",
    ]
    assert "x0, x1" in figure.get_suptitle() and "a cycle of 6 tasks" in picture.caption
    for axes, shaded in ((best, 0), (worst, 6)):
        colours = [text.get_bbox_patch().get_facecolor() for text in axes.texts]
        assert sum(colour != (1, 1, 1, 1) for colour in colours) == shaded
        assert sum(int(text.get_text()[-2]) for text in axes.texts) == len(axes.patches) == 6


def test_the_user_chooses_the_families_and_the_points():
    result = verifier.search("cube:points=3", "any,hard", **DISTINCT)
    figure = result.orientation("hard, any", ["x2", "x1"]).figure()
    assert [axes.get_title().split(":")[0] for axes in figure.axes] == ["hard", "any"]
    assert "x1, x2" in figure.get_suptitle()
    (plain,) = result.orientation(arrows=False).figure().axes
    assert sorted(text.get_text() for text in plain.texts) == ["00", "01", "10", "11"]
    assert [type(edge.get_arrowstyle()).__name__ for edge in plain.patches] == ["Curve"] * 4
    for wrong in ({"family": "local"}, {"points": "x0"}, {"points": "x0,x0"}, {"points": "x0,y"}):
        with pytest.raises(verifier.BadInput):
            result.orientation(**wrong)
    with pytest.raises(verifier.BadInput, match="--distinct"):
        verifier.search("hexagon", "any", n=2).orientation()


@pytest.mark.parametrize(
    ("name", "family", "tasks", "edges"),
    [("grid:side=3", "local", 6, 9), ("singletons:points=4", "hard", 4, 6)],
)
def test_an_obstruction_on_several_sets_of_points_is_drawn_whole(name, family, tasks, edges):
    picture = verifier.search(name, family, n=3, distinct=True).pictures()["orientation"]
    (axes,) = picture.figure().axes
    assert (len(axes.texts), len(axes.patches)) == (tasks, edges)
    assert sum(int(text.get_text()[-2]) for text in axes.texts) == edges


def test_the_command_chooses_the_orientation(command, tmp_path):
    verifier.search("cube:points=3", "any,hard", **DISTINCT, cert=tmp_path / "c.json")
    words = "report", tmp_path / "c.json", "--out", tmp_path / "r.md", "--points", "x1,x2"
    assert "--pictures" in command(*words).err
    assert command(*words, "--pictures", tmp_path, "--family", "any").code == 0
    drawn = (tmp_path / "c-orientation.svg").read_text()
    assert "Labels at x1, x2" in drawn and "any:" in drawn and "hard:" not in drawn
    assert command(*words, "--pictures", tmp_path, "--no-arrows").code == 0
    assert "mistake" not in (tmp_path / "c-orientation.svg").read_text()


def test_the_incidence_picture_shows_the_sparse_block():
    picture = verifier.verify("lemma4-mixing", q=7).pictures()["incidence"]
    matrix = picture.figure().axes[0].images[0].get_array()
    assert ((matrix == 3).sum(), (matrix == 3)[:29, :29].sum()) == (83, 83)
    assert picture.image("svg") == picture.image("svg")


def test_large_objects_are_summarised():
    cube = list(product(range(2), repeat=6))
    ring = [(f"x{i}", f"x{(i + 1) % 500}", "<", 0) for i in range(500)]
    for result, kind in (
        (verifier.dim(cube, kind="ds"), "pseudocube"),
        (verifier.search(cube, "any", n=6, distinct=True), "orientation"),
        (verifier.verify("lemma4-mixing", q=13), "incidence"),
        (verifier.constraints(ring), "preferences"),
    ):
        assert 0 < len(result.pictures()[kind].figure().axes[0].texts) < 30


def test_growth_names_its_sizes_and_keeps_its_legend_off_the_data():
    runs = [verifier.verify("thm4-weighted-srm", m=m, q=q).run for m, q in ((1, 101), (2, 2))]
    figure = drawn(pictures.charts.growth(runs))
    (axes,), (legend,) = figure.axes, figure.legends
    assert [tick.get_text() for tick in axes.get_xticklabels()] == [
        "m = 1\nq = 101",
        "m = 2\nq = 2",
    ]
    assert not legend.get_window_extent().overlaps(axes.get_window_extent())
    assert axes.get_ylabel().startswith("1 − least chance of failure")  # since it is near 1
    assert axes.lines[0].get_ydata()[0] == pytest.approx(-102 * 0.30103)


def test_a_plot_draws_no_line_through_bounds_or_undefined_values():
    result = verifier.table("cube:points=1..5", "vc")
    cells = [Fraction(1, 2), None, Interval(2, 4), Interval(3, None), Interval()]
    for row, cell in zip(result.values["rows"], cells, strict=True):
        row["vc"] = cell
    (axes,) = result.pictures()["range"].figure().axes
    np.testing.assert_equal(axes.lines[0].get_ydata(), [0.5, *[np.nan] * 4])
    assert axes.collections[0].get_segments()[0].tolist() == [[3, 2], [3, 4]]
    assert [(text.get_text(), text.get_position()) for text in axes.texts] == [("↑", (4, 3))]


def test_a_counterexample_keeps_the_user_s_names():
    given = {"table": [["a", "x"], ["b", "y"]], "points": ["p", "q"], "hypotheses": ["f", "g"]}
    (axes,) = verifier.hunt("ds == 0", class_=given).pictures()["class"].figure().axes
    assert [text.get_text() for text in axes.texts] == ["a", "x", "b", "y"]
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["f", "g"]


def test_a_census_is_drawn_as_its_counts():
    result = verifier.census(2, 2, compute="vc")
    (axes,) = result.pictures()["distribution"].figure().axes
    assert [bar.get_width() for bar in axes.patches] == [1, 3, 1]
    assert axes.get_yticklabels()[1].get_text() == "vc = 1"
