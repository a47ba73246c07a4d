"""The best learner against all distributions, and the worst distribution for one learner."""
