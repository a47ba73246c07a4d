"""Provers for the questions of `verifier.quantities`."""

HOMES = {
    "LeastIdentifier": "identifiers",
    "FallbackCore": "cores",
    "Dimension": "dimensions",
    "AnyPseudocube": "dimensions",
    "Disambiguation": "dimensions",
    "OrderedDimension": "contours",
    "LeastOrderedDimension": "contours",
    "Littlestone": "littlestone",
}
