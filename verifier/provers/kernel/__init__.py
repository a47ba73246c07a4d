"""Solvers: SAT with proofs, and integer programs with branch trees."""
