"""From a claim to its verdict. The only place that knows of time limits, processes and export."""

from verifier.driver.limits import Options, OutOfTime, alarm
from verifier.driver.proving import Proving, prove

__all__ = ["Options", "OutOfTime", "Proving", "alarm", "prove"]
