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
    "WorstTeaching": "teaching",
    "BestTeaching": "teaching",
    "RecursiveTeaching": "teaching",
    "NoClashTeaching": "no_clash",
    "StarNumber": "largest",
    "HollowStarNumber": "largest",
    "ListDimension": "largest",
    "Density": "one_inclusion",
    "Degeneracy": "one_inclusion",
    "Compression": "compression",
    "UnlabeledCompression": "compression",
    "OrderCompression": "compression",
}
