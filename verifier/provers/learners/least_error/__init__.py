"""A family's least error on finitely many tasks. `schedule` says which step runs when."""
