"""Trusted: tasks, error models, families of learners, their least errors, and preferences."""
