"""`verify lrat`."""

import argparse

from verifier.api.lrat import lrat


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Check an LRAT refutation. Exit code 0: s VERIFIED. 1: s NOT VERIFIED.\n"
        "Either file may be compressed with gzip, xz or bzip2."
    )
    parser.add_argument("formula", metavar="FORMULA.cnf", help="a formula in DIMACS CNF")
    parser.add_argument("proof", metavar="PROOF.lrat", help="its refutation, in text or binary")


def run(name: str, /, formula: str, proof: str) -> int:
    verification = lrat(formula, proof)
    print(verification)
    return 0 if verification else 1
