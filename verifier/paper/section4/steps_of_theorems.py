"""The theorems of Section 4, and Lemma A.3, step by step."""

from verifier.claims import Step, Theorem

_PLANES = ({"q": 3}, {"q": 4096})  # the second is the paper's for m = 2
_OBJECTIVES = ({"m": 2, "q": 3}, {"m": 2, "q": 4096})
_GRAPHS = ({"m": 2, "n": 2}, {"m": 6, "n": 32})  # both are the paper's
_GLUED = (
    "In a union of two components, a point takes only its own component's labels and $, and a "
    "function that fits the class on each component and each two points is in it."
)
_NO_MIXING = "(7) needs no mixing: no out-neighbour is above a vertex with the largest ψ."
_SMALL_PLANES = "Only the paper's chain of inequalities needs q ≥ 16; dN/8 holds for every q."

THEOREMS = (
    Theorem(
        "Theorem",
        "4.2",
        "The incidence class is countable, closed and of pointwise finite range. A proper learner "
        "learns it, but no weighted objective L̂ + λψ does.",
        (
            Step(
                "(4): two supports share at most one vertex.",
                "lemma4-support",
                sizes=_PLANES,
                value="max_intersection",
            ),
            Step(
                "The owner learner errs only after a sample within one set A_{u,v}, and is right "
                "on that set.",
                "lemma4-owner-learner",
                ("block-losses", "labels", "one-region"),
                reads=("q",),
            ),
            Step(
                "(6): within one component, the owner learner has a loss above ε with chance at "
                "most (1 − ε)^(k − 1).",
                "lemma4-owner-learner",
                ("grid", "failure"),
                reads=("q", "k", "grid"),
            ),
            Step(
                "In the union, that chance is at most 3·exp(−kε/2).",
                "lemma4-owner-learner",
                ("dollars", "failure-in-union"),
                reads=("q", "k"),
            ),
            Step(
                _GLUED,
                "lemma2-range",
                ("dollar-outside", "finite-range", "closed"),
                ({"class": "incidence:q=2+incidence:q=3,background=true"},),
            ),
            Step("So the countable union has pointwise finite range, and is closed."),
            Step(
                "In some layer, the median of ψ is at least that of the next layer. Half of the "
                "first is at or above its median, and half of the next at or below its own.",
                "lemma4-medians",
                ("falls", "halves"),
            ),
            Step(
                "Half of one layer has at least dN/8 arcs to any half of the next.",
                "lemma4-mixing",
                ("plane", "halves"),
                _PLANES,
                "min_edges",
                "required_edges",
            ),
            Step(
                "So some vertex of the first half has d/8 out-neighbours in the second.",
                "lemma4-medians",
                ("vertex",),
                value="min_out_neighbours",
                bound="paper_bound",
            ),
            Step(
                "(7): under every ψ, some vertex has d/8 out-neighbours at or below it. This is "
                "checked directly, and not from the steps before.",
                "lemma4-inversion",
                ("inversion",),
                _PLANES,
                "min_max_inversions",
                "paper_bound",
            ),
            Step(
                "(8): under every ψ and λ, some target often has a minimiser of loss at least ½.",
                "thm4-weighted-srm",
                sizes=_OBJECTIVES,
                value="min_failure",
                bound="paper_bound",
            ),
            Step("That happens for every m, so some induced learner is not a PAC learner."),
            Step(
                "A remark of Section 1.2, and no step of the proof: a local regularizer that ranks "
                "each block's owner first does learn a component.",
                "thm4-owner-first",
            ),
        ),
        "The planes of all the other orders, and the infinite union. The learner is run only on "
        "small planes, as a block of the paper's smallest has 2^4097 points.",
        (_NO_MIXING, _SMALL_PLANES),
        formal=(
            "Paper.theorem_4_2",
            "Paper.theorem_4_2_upper",
            "Paper.theorem_4_2_lower",
            "Paper.equation_4",
            "Paper.equation_7",
            "Paper.planes_exist",
        ),
    ),
    Theorem(
        "Theorem",
        "4.4",
        "One countable, closed class of pointwise finite range is properly learnable, but neither "
        "by an interpolating proper learner nor by a weighted objective.",
        (
            Step(
                "Validating between the two components' learners adds little to the loss.",
                "lemma4-validation",
            ),
            Step("So the union is properly learnable, as Theorems 3.6 and 4.2 say of each part."),
            Step(
                _GLUED,
                "lemma2-range",
                ("dollar-outside", "finite-range", "closed"),
                ({"class": "poisoned:n=1+incidence:q=2,background=true"},),
            ),
            Step("So the countable union has pointwise finite range, and is closed."),
            Step(
                "On each hard distribution, the other component's hypotheses have loss 1.",
                "thm4-union",
                ("one-component", "outsiders"),
                value="min_loss",
                reads=("n", "q"),
            ),
            Step(
                "On X_1, the least error of an interpolating proper learner is the same in the "
                "union as in the component.",
                "thm4-union",
                ("consistent",),
                value="consistent",
            ),
            Step(
                "In a union with a block of two markers, on that block's hard distributions, every "
                "interpolating proper learner often fails, and another proper learner never does.",
                "thm4-union",
                ("gap",),
                reads=("q",),
            ),
            Step(
                "The least failure of a weighted objective is the same in the union as in the "
                "component, and meets (8).",
                "thm4-union",
                ("weighted", "weighted-fails"),
                value="min_failure",
            ),
        ),
        "Theorems 3.6 and 4.2, which have steps of their own, and the infinite union. The union is "
        "built only of small blocks and a small plane.",
    ),
    Theorem(
        "Theorem",
        "4.6",
        "The tripartite class is learnable, but not by any hard local regularizer.",
        (
            Step(
                "Two labels identify the target. After one label, the constant classifier errs "
                "only where the target gives the other.",
                "lemma4-edge-learner",
                ("two-labels", "one-region"),
                reads=("n",),
            ),
            Step(
                "So that learner seldom fails, for every distribution.",
                "lemma4-edge-learner",
                ("one-region", "grid", "failure"),
                reads=("n", "k"),
            ),
            Step(
                "Ties may be broken by a fixed enumeration, so strict orders suffice.",
                "lemma4-ties",
            ),
            Step(
                "Under D(a,e), each other edge at a survives independently with chance p = 2^−m.",
                "thm4-local",
                ("labels", "version-space"),
                _GRAPHS,
            ),
            Step(
                "(9): each cyclic triangle gives its own error, with chance at least p(1 − p)^2N.",
                "thm4-local",
                ("witnesses", "first-survivor"),
                _GRAPHS,
            ),
            Step(
                "There are 3N² edges, and N³/4 cyclic triangles on average.",
                "thm4-local",
                ("graph", "cyclic"),
                _GRAPHS,
                reads=("n",),
            ),
            Step(
                "(10): every local regularizer has an average error of at least 1/100.",
                "thm4-local",
                ("average-error", "one-hundredth"),
                _GRAPHS,
                "min_error",
                "paper_bound",
            ),
            Step("That holds for every m, so some induced learner is not a PAC learner."),
        ),
        "The graphs of all the other sizes, and the infinite union.",
        (
            "Beyond the paper: a soft local rule, which minimises L̂ + ψ(·, x) for a fixed ψ, "
            "fails too. See `verify thm4-local-soft`.",
            "(9) and (10) both gain a factor 1/(1 − p)².",
            "The class lacks the pointwise finite range that Section 2.2 promises. The theorem "
            "is also true of a class that has it: see `verify thm4-finite-range`.",
        ),
        formal=(
            "Paper.theorem_4_6",
            "Paper.theorem_4_6_upper",
            "Paper.theorem_4_6_lower",
            "Paper.finding_10",
            "Paper.grid_lower",
            "Paper.grid_dimension",
            "Paper.grid_separation",
        ),
    ),
    Theorem(
        "Lemma",
        "A.3",
        "The incidence matrix of a plane has MMᵀ = qI + J, so that any sets of points and of lines "
        "have nearly their expected number of incidences.",
        (
            Step("MMᵀ = qI + J.", "lemma4-mixing", ("plane",), _PLANES),
            Step("So the singular values of M are d and √q."),
            Step(
                "e(A,B) is within √(q|A||B|) of d|A||B|/N, for all sets A and B.",
                "lemma4-mixing",
                ("mixing",),
                _PLANES,
            ),
        ),
        "All the other planes.",
        (_SMALL_PLANES,),
        formal=("Paper.lemma_A_3", "Paper.lemma_A_3_halves"),
    ),
)
