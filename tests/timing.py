"""A time limit that does not depend on how busy the machine is."""

from itertools import count


def time_is_up_after(monkeypatch, flag):
    """Stop the driver's clock until the file `flag` exists, and its messages have been read."""
    ticks = count()
    monkeypatch.setattr(
        "verifier.driver.proving.monotonic", lambda: 1e18 * (flag.exists() and next(ticks) > 5)
    )
    return flag
