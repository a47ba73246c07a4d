"""A learner for `verify score --learner instances/learners.py:majority`."""

from collections import Counter


def majority(sample, point):
    """The commonest label in the sample, wherever the test point is."""
    [(label, _)] = Counter(label for _, label in sample).most_common(1)
    return label
