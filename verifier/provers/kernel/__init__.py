"""Solvers: SAT with proofs, and integer programs with branch trees."""

HOMES = {
    "Satisfiable": "formulas",
}
