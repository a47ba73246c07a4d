from itertools import combinations

import verifier

NAMED = {
    "table": [["$a$", "<b>"], ["$a$", "q"], ["y", "<b>"], ["y", r"\frac"]],
    "hypotheses": ["$x^$", "b & c", "a very long name indeed", "d"],
    "points": ["$s_$", "<t>"],
}


def texts(picture):
    figure = picture.figure()
    figure.draw_without_rendering()
    (axes,) = figure.axes
    boxes = [text.get_window_extent() for text in axes.texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    return axes, {text.get_position(): text.get_text() for text in axes.texts}


def test_the_tree_shows_each_path_in_the_users_own_text():
    result = verifier.dim(NAMED, "littlestone")
    picture = result.pictures()["tree"]
    _, at = texts(picture)
    assert at[0, 1.5] == "$s_$"
    for line, path in enumerate(result.witness["littlestone"]):
        assert at[2, line][:5] == path["hypothesis"][:5]
        assert [at[0.45, line // 2 * 2 + 0.5], at[1.45, line]] == path["labels"]
    assert b"&lt;t&gt;" in picture.image("svg")


def test_the_teaching_order_shows_each_set():
    result = verifier.dim(NAMED, "rtd")
    axes, at = texts(result.pictures()["teaching"])
    points = [text.get_text() for text in axes.get_xticklabels()]
    assert at == {
        (points.index(x), row): y
        for row, lesson in enumerate(result.witness["rtd"]["order"])
        for x, y in zip(lesson["points"], lesson["labels"], strict=True)
    }


def test_large_ones_are_cut_short_and_empty_ones_left_out():
    pictures = verifier.dim("cube:points=6", "littlestone,rtd").pictures()
    assert "first 5 levels" in pictures["tree"].caption
    assert [*texts(pictures["teaching"])[1].values()] != []
    assert not {"tree", "teaching"} & set(verifier.dim([[0, 1]], "littlestone,rtd").pictures())
