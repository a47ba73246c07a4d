"""The best mixture of learners, and the hardest prior."""
