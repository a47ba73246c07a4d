"""The best learner against all distributions, and the worst distribution for one learner."""

from verifier.provers.learners.distributions import adversary, best_learner  # noqa: F401
