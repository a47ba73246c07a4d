"""A family's least error on finitely many tasks. `schedule` says which step runs when."""

from verifier.provers.learners.least_error import schedule  # noqa: F401
