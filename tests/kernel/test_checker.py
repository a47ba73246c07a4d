"""The checker's own guards, each on the smallest certificate that meets it."""

import pytest
from agreement.cut_off import stored

import verifier
from verifier import BadInput, Invalid, checker


@pytest.fixture
def census():
    return stored(verifier.census(1, 2, compute="vc", jobs=1).run)


def test_a_later_format_is_not_read_as_this_one(census):
    with pytest.raises(Invalid, match="only the formats"):
        checker.check_fields(census | {"format": 4})


def test_a_statement_has_no_words_of_its_own():
    fields = stored(verifier.hunt("vc < 2", 1, 1, jobs=1).run)
    fields["statements"][0]["words"] = "P = NP"
    with pytest.raises(Invalid, match="malformed"):
        checker.check_fields(fields)


@pytest.mark.parametrize("stop", [[1], [0], [99]])
def test_no_work_is_done_on_a_span_that_is_out_of_order(census, stop):
    def refuse(work, shards):
        raise AssertionError("a shard was started")

    census["sweeps"]["classes"][0]["stop"] = stop
    with pytest.raises(Invalid, match="out of order"):
        checker.check_fields(census, refuse)


def test_only_no_bounds_follow_from_a_value_that_is_undefined():
    fields = stored(verifier.dim([[0], [1], [2]], kind="vc").run)
    checker.check_fields(fields | {"values": {"vc": {"lower": None, "upper": None}}})
    with pytest.raises(Invalid, match="vc"):
        checker.check_fields(fields | {"values": {"vc": {"lower": 0, "upper": None}}})


def test_a_file_that_cannot_be_read_is_invalid(tmp_path):
    with pytest.raises(Invalid, match="cannot be read"):
        checker.check(tmp_path)


def test_a_fault_of_the_machine_is_no_verdict(tmp_path):
    def full(work, shards):
        raise OSError(28, "No space left on device")

    verifier.census(1, 2, jobs=1).save(tmp_path / "c.json")
    with pytest.raises(OSError, match="No space"):
        checker.check(tmp_path / "c.json", full)


def test_nothing_to_check_is_not_a_success(tmp_path):
    with pytest.raises(BadInput, match="no such file"):
        checker.certificates([tmp_path / "absent.json"])
    with pytest.raises(BadInput, match="nothing to check"):
        checker.certificates([tmp_path])


@pytest.mark.parametrize("names", [("lower", "upper"), ("upper", "lower")])
def test_a_solution_is_no_interval_whatever_its_variables_are_called(names):
    fields = stored(verifier.constraints([(*names, "<", 0)]).run)
    assert checker.check_fields(fields).verdict == "holds"
    with pytest.raises(Invalid, match="solution"):
        checker.check_fields(fields | {"values": {"solution": {"lower": -5, "upper": 5}}})


@pytest.mark.parametrize("names", [("$beside", "$beside"), ("bytes", "zlib"), ("upper", "lower")])
def test_a_saved_solution_may_have_the_keys_of_the_format(names, tmp_path):
    result = verifier.constraints([(*names, "<=", 0)], cert=tmp_path / "c.json")
    assert verifier.check(tmp_path / "c.json").values == result.values
    assert result.values["solution"].keys() == set(names)


def test_a_result_about_a_total_class_is_not_passed_off_as_one_about_a_partial_class():
    def echo(sample):
        return [sample[0][1] if sample else 0]

    fields = stored(verifier.represent(echo, class_=[[0], [1]], size=1).run)
    assert checker.check_fields(fields).verdict == "holds"
    fields["inputs"]["file"]["table"]["gaps"] = [[1], [0]]
    with pytest.raises(Invalid, match="needs a total class"):
        checker.check_fields(fields)
