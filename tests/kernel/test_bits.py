"""Rows of marks as words, and the meter that decides when many small jobs pay for compiling."""

import numpy as np
import pytest

from verifier.kernel import jit
from verifier.kernel.bits import packed


@pytest.mark.parametrize("per_word", [62, 64])
@pytest.mark.parametrize("count", [0, 1, 8, 61, 62, 63, 64, 65, 124, 128, 129])
def test_each_mark_is_its_own_bit(count, per_word):
    marks = np.random.default_rng(count).random((5, count)) < 0.5
    for row, words in zip(marks, packed(marks, per_word).tolist(), strict=True):
        number = sum(word << per_word * w for w, word in enumerate(words))
        assert number == sum(1 << i for i in np.flatnonzero(row).tolist())
        assert max(words) < 1 << per_word


def test_small_jobs_add_up_to_one_that_is_worth_compiling(monkeypatch):
    monkeypatch.setattr(jit, "_compile", lambda loop: "compiled")
    monkeypatch.delenv("VERIFY_COMPILE", raising=False)
    meter, third = jit.Meter(), jit.WORTH_COMPILING // 3 + 1
    first_slice = meter.slice()
    assert [meter.fastest(abs, third) for _ in range(3)] == [abs, abs, "compiled"]
    assert first_slice < jit.WORTH_COMPILING < meter.slice()
    assert jit.Meter().fastest(abs, third) is abs
