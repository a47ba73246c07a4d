"""Provers for the questions of `verifier.classes`."""

HOMES = {
    "Residues": "planes",
}
