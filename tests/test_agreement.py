import pkgutil
from importlib import import_module

import agreement
import pytest


@pytest.mark.parametrize("area", [m.name for m in pkgutil.iter_modules(agreement.__path__)])
def test_a_seeded_sample_agrees_with_the_oracle(area):
    trial = import_module(f"agreement.{area}").trial
    for seed in range(1000, 1040):
        trial(seed)
