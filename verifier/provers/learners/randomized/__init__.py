"""The best mixture of learners, and the hardest prior."""

from verifier.provers.learners.randomized import mixtures  # noqa: F401
