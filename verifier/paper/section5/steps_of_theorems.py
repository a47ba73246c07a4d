"""The proofs of Section 5, step by step."""

from verifier.claims import Step, Theorem

# Every class of four hypotheses on three points, under every ψ, and then a class of the paper.
_CENSUS = {"points": 3, "hypotheses": 4}
_CORES = (_CENSUS, {"class": "cantor:points=6"})
_ORDERS = (_CENSUS, {"class": "poisoned:n=1"})
_LEARNERS = (_CENSUS, {"class": "hexagon"})
_CLASSES = ("points", "hypotheses", "labels", "class")  # the parameters that choose the classes
_ACCURACY = ("epsilon", "delta", "grid")

_IN_CORE = Step(
    "With ψ = 0 on the core and 1 elsewhere, each minimiser on an ambiguous sample is in the core.",
    "thm5-fallback-core",
    ("in-core",),
    _CORES,
    reads=_CLASSES,
)
_UNION_BOUND = Step(
    "The learner fails with chance at most K(1 − ε)^m, so (log K + log(1/δ))/ε examples suffice.",
    "thm5-fallback-core",
    ("failure-on-grid", "failure"),
    _CORES,
    value="max_failure",
)
_FEW_ERROR_SETS = Step(
    "The sample misses the set on which the output errs, and such sets obey Sauer's bound.",
    "thm5-disagreement",
    ("error-sets",),
    _ORDERS,
    reads=_CLASSES,
)
_EPSILON_NET = Step("The ε-net theorem gives the same bound on an infinite class.")
_EMBEDDING = Step("An acyclic relation on a countable class extends to an order that embeds in ℚ.")

THEOREMS = (
    Theorem(
        "Theorem",
        "5.3",
        "Hard SRM learns a class that has a fallback core of K hypotheses, from "
        "O((log K + log(1/δ))/ε) examples.",
        (
            _IN_CORE,
            Step(
                "A wrong output errs on one of K sets, and the sample has missed that set.",
                "thm5-fallback-core",
                ("error-sets",),
                _CORES,
                reads=_CLASSES,
            ),
            _UNION_BOUND,
            Step(
                "So it is for the completed Cantor block of Example 5.2, where K = 1.",
                "ex5-completions",
                ("cantor", "cantor-in-family", "cantor-error-sets", "cantor-failure"),
                reads=("points", *_ACCURACY),
            ),
        ),
        "Classes other than those listed, infinite ones among them.",
        formal=("Paper.theorem_5_3", "Paper.example_5_2", "Paper.finding_8"),
    ),
    Theorem(
        "Theorem",
        "5.4",
        "A class has a finite fallback core exactly when some consistent proper PAC learner has "
        "finitely many outputs on ambiguous samples.",
        (
            _IN_CORE,
            _UNION_BOUND,
            Step(
                "A consistent learner has at least as many outputs on ambiguous samples as a "
                "least core has members.",
                "thm5-fallback-core",
                ("least-range",),
                _CORES,
                reads=_CLASSES,
            ),
        ),
        "Infinite classes. On a finite class both sides are true, so their sizes are compared.",
        formal=("Paper.theorem_5_4",),
    ),
    Theorem(
        "Theorem",
        "5.5",
        "Hard SRM learns if each ambiguous sample of size m is consistent with a sublevel of ψ "
        "whose graph dimension d_m grows slowly enough.",
        (
            Step(
                "Every minimiser on an ambiguous sample lies in that sublevel.",
                "thm5-localization",
                ("in-sublevel",),
                _ORDERS,
                reads=(*_CLASSES, "m"),
            ),
            Step(
                "The sample misses the set on which the output errs, and such sets have VC "
                "dimension at most d_m.",
                "thm5-localization",
                ("error-sets", "error-dimension"),
                _ORDERS,
                reads=(*_CLASSES, "m"),
            ),
            Step(
                "The learner fails with chance at most exp(O(d_m·log(m + 1)) − εm/2).",
                "thm5-localization",
                ("failure-patterns", "failure-on-grid", "failure"),
                _ORDERS,
                value="max_failure",
                bound="paper_bound",
                bound_words="the paper's bound with our constants",
            ),
            Step(
                "So it is for the completed unions of Example 5.2, where d_m is 1.",
                "ex5-completions",
                (
                    "incidence",
                    "incidence-graph",
                    "tripartite",
                    "tripartite-graph",
                    "incidence-in-family",
                    "tripartite-in-family",
                    "unions-failure",
                ),
                reads=("q", "n", "components", *_ACCURACY),
            ),
            Step("The bound tends to 0 when d_m·log(m + 1) is o(m)."),
        ),
        "Infinite classes, and the limit in m.",
        formal=("Paper.theorem_5_5",),
    ),
    Theorem(
        "Theorem",
        "5.7",
        "If d_OD(ψ) = d is finite, hard SRM learns from O((d·log(1/ε) + log(1/δ))/ε) examples.",
        (
            Step(
                "Every output lies in the lower contour of the target.",
                "thm5-disagreement",
                ("in-contour",),
                _ORDERS,
                reads=_CLASSES,
            ),
            _FEW_ERROR_SETS,
            Step(
                "On that many examples the learner fails with chance at most δ.",
                "thm5-disagreement",
                ("failure-od-patterns", "failure-od-on-grid", "failure-od"),
                _ORDERS,
                reads=(*_CLASSES, *_ACCURACY),
            ),
            _EPSILON_NET,
        ),
        "Infinite classes.",
        (
            "The remark after the proof, that d_OD can be finite while the graph dimension is "
            "infinite, is false: d_OD is always at least ⌊graph/2⌋. The theorem is correct, but "
            "covers only classes of finite graph dimension. See `verify thm5-disagreement`.",
        ),
        formal=("Paper.theorem_5_7", "Paper.finding_4"),
    ),
    Theorem(
        "Example",
        "5.8",
        "Hard SRM learns a class on which every regularizer has infinite d_OD.",
        (
            Step(
                "Under the paper's ψ the learner fails with chance at most 2(1 − ε)^m.",
                "ex5-reveal",
                ("error-sets", "failure-on-grid", "failure"),
                value="max_failure",
            ),
            Step(
                "The lower contour of the last revealing hypothesis of block n shatters n points.",
                "ex5-reveal",
                ("shattered", "d-od"),
                value="d_od",
                reads=("n",),
            ),
        ),
        "The union of all the blocks.",
        formal=("Paper.example_5_8",),
    ),
    Theorem(
        "Proposition",
        "5.10",
        "If d_SOD(ψ) is finite, hard SRM learns.",
        (
            _FEW_ERROR_SETS,
            Step(
                "On O((d_SOD·log(1/ε) + log(1/δ))/ε) examples it fails with chance at most δ.",
                "thm5-disagreement",
                ("failure-sod-patterns", "failure-sod-on-grid", "failure-sod"),
                _ORDERS,
                value="max_failure",
                reads=(*_CLASSES, *_ACCURACY),
            ),
            _EPSILON_NET,
        ),
        "Infinite classes.",
        (
            "The converse, which the paper leaves open, is false. `verify ex5-blockers` checks "
            "the finite steps of the counterexample, and the whole of it has a proof in Lean.",
        ),
        formal=("Paper.proposition_5_10", "Paper.finding_7"),
    ),
    Theorem(
        "Theorem",
        "5.11",
        "On a countable class, an injective ψ induces a consistent learner exactly when the "
        "learner's revealed preferences have no cycle.",
        (
            Step("The equivalence holds on a finite class.", "thm5-acyclicity", sizes=_LEARNERS),
            _EMBEDDING,
        ),
        "Classes other than those listed, countably infinite ones among them.",
        formal=("Paper.theorem_5_11",),
    ),
    Theorem(
        "Proposition",
        "5.12",
        "On a countable class, hard SRM represents a consistent learner exactly when a "
        "contraction-consistent choice on all finite menus extends the learner.",
        (
            Step(
                "A contraction-consistent choice on pairs is a tournament with no three-cycle, and "
                "so a strict total order.",
                "prop5-three-cycles",
            ),
            Step(
                "For injective regularizers, the equivalence holds on a finite class.",
                "prop5-menus",
                sizes=_LEARNERS,
            ),
            _EMBEDDING,
        ),
        "Classes other than those listed, countably infinite ones among them.",
        (
            'The statement omits the word "injective", which its proof and Theorem 5.11 both have. '
            "The word is needed: see `verify prop5-menus-as-printed`.",
        ),
        formal=("Paper.proposition_5_12", "Paper.finding_3"),
    ),
    Theorem(
        "Theorem",
        "5.14",
        "On finitely many hypotheses and samples, some ψ makes each output the only minimiser of "
        "L̂ + λψ exactly when every cycle of the weighted preference graph is positive.",
        (
            Step(
                "An output beats a competitor exactly when ψ satisfies their edge strictly.",
                "thm5-cycles",
                ("edges",),
                reads=(),
            ),
            Step(
                "Around a cycle the terms in ψ cancel, so the cycle must be positive. This is "
                "for all real weights on up to five hypotheses.",
                "thm5-cycles",
                ("necessary",),
                reads=(),
            ),
            Step(
                "There, if every cycle is positive, some ψ satisfies every edge strictly.",
                "thm5-cycles",
                ("sufficient",),
                reads=(),
            ),
            Step(
                "For each learner of the class 0 1 2 whose cycles are all positive, the ψ of the "
                "proof makes each output the only minimiser. No other learner has a ψ.",
                "thm5-cycles",
                ("learners",),
                value="representable",
                reads=("class", "m"),
            ),
        ),
        "Real weights on more than five hypotheses.",
        (
            "The paper expects an extension to infinitely many samples to need an assumption such "
            "as compactness. It does need one: see `verify thm5-cycles-infinite`.",
        ),
        formal=("Paper.theorem_5_14", "Paper.finding_15"),
    ),
)
