"""Provers for the questions that only the paper's claims ask."""

HOMES = {
    "LeastFailure": "least_failure",
    "MinEdges": "plane_questions",
    "MaxIntersection": "plane_questions",
    "MinMaxInversions": "plane_questions",
}
