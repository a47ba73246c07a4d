"""The written arguments on which `argued` statements rest, each in a sentence for a review.

Each is proved on a page of docs/trust, under a heading that is its name.
"""

_BY_PAGE = {
    "section3": {
        "the chain lemma": "If each sample lies in a set of one chain on which its output is "
        "right, a loss above ε has chance at most (1 − ε)^m.",
        "the unseen-depth argument": "An output errs somewhere on each block of a missed path. At "
        "a depth that the sample has not met, that is the public point with chance 1/d.",
        "the count of extensions": "A function that misses a path of length L extends at most "
        "(d − 1)^L of its d^L concepts, and Sauer's lemma allows too few functions.",
        "the finite-range argument": "With $ outside each component, the learners keep their "
        "bounds, and the hard samples keep their version spaces.",
        "the hidden-set argument": "Given the sample, the hidden set is uniform among those that "
        "hold the points seen. So what any output leaves out of it is hypergeometric.",
        "the capped-mistakes argument": "Once every marker comes up r/2 times, a learner with "
        "fewer mistakes outputs no fallback, and Lemma A.2 applies to it.",
        "the pigeonhole argument": "The least of N counts is at most m/N, and each of the fewer "
        "than 1/η heavy markers is seldom that rare.",
        "the marker-learner argument": "On a small block the finite-class bound applies. On a "
        "large one, a loss needs a missed set of large mass, or a heavy least-observed marker.",
        "training, then validating": "The rule reads only the number of mistakes in validation, "
        "and two points give every such number.",
        "the validation argument": "The learner fails only if its base learner does, or if a good "
        "output is turned down. Each has chance at most 1/r.",
        "the exceptional-sample argument": "On every sample but 1, ..., m the learner is "
        "consistent, so the finite-class bound applies.",
    },
    "section4": {
        "counting words": "Hypotheses that differ on some points are no more than the words that "
        "the ranges of those points allow.",
        "the inversion (7) and independent coordinates": "Each out-neighbour of the owner fits m "
        "draws independently with chance 2^−m. One that fits, and is not above the owner, makes "
        "the objective fail.",
        "the one-region lemma": "If a wrong output needs a sample within one of some disjoint "
        "regions, and is right there, a loss above ε has chance at most (1 − ε)^(k − 1).",
        "conditioning on the number of draws in the component": "The bound (6), summed over that "
        "binomial number, is at most 3·exp(−kε/2).",
        "the validation lemma": "Validation adds more than ε to the loss only if its r examples "
        "miss a fixed set of mass above ε.",
        "outsiders never interpolate": "A hypothesis of loss 1 is in no version space of a hard "
        "sample, so adding it changes no least error.",
    },
    "planes": {
        "the singular values of M": "MMᵀ = qI + J gives the singular values d and √q, and the "
        "Cauchy–Schwarz inequality then gives the mixing bound.",
        "the sum of squares": "MMᵀ = qI + J fixes the sum of the squares of the lines' meetings "
        "with a set. Too few incidences would make that sum larger.",
        "the axioms of a plane": "Two lines share one point, and supports in different layers "
        "share at most one of their two owners.",
        "taking a vertex with the largest ψ": "All d of its out-neighbours are at or below it.",
    },
    "triangles": {
        "counting in a complete tripartite graph": "K(N,N,N) has 3N² edges and N³ triangles, and "
        "each vertex has degree 2N.",
        "each hypothesis reading only its own edge": "The edges' directions are independent, so a "
        "few hypotheses have the same joint law on the whole class as on their own edges.",
        "summing the witnesses' chances": "Each cyclic triangle adds an error event of its own, "
        "so the chances in (9) add up to (10).",
        "a small mass on the test point": "A soft rule whose ψ is not constant on a component errs "
        "at a point of small mass, on all large samples.",
    },
    "section5": {
        "the union bound": "If the outputs err on one of N sets, the chance of failing is at most "
        "N times the chance that the sample meets one heavy set too seldom.",
        "the union bound and Hoeffding's inequality": "A sample's share of one error set is more "
        "than ε below its mass with chance at most exp(−2mε²), and the error sets are few.",
        "the blockers' argument": "A block with n² ≤ m has few hypotheses. In a larger one some "
        "marker is unseen, and its hypothesis is selected.",
        "the limit of 1/k": "No real number lies strictly between 0 and every 1/k.",
    },
}
ARGUMENTS = {
    name: f"{says} The proof is in the manual, in `docs/trust/{page}.md`."
    for page, arguments in _BY_PAGE.items()
    for name, says in arguments.items()
}
