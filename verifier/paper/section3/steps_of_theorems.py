"""The proofs of Section 3, of Lemmas A.1 and A.2, and of Appendix B, step by step."""

from verifier.claims import Step, Theorem

_LEARNER_STEPS = ("reveal", "outside", "small", "large")
_SECOND_BLOCK_STEPS = ("second-labels", "second-reveal", "second-outside", "second-large")
_BLOCK_STEPS = ("fallbacks", "halves", "targets")
_BLOCK = ("markers", "hidden")  # the parameters of the block that is tabulated

_TREE_LEARNER = (
    Step(
        "A private label reveals the target. Otherwise the learner is right down to the deepest "
        "point seen.",
        "lemma3-tree-learner",
        ("reveal", "prefix"),
        reads=("d", "depth"),
    ),
    Step(
        "So a loss above ε has chance at most (1 − ε)^m, for every distribution.",
        "lemma3-tree-learner",
        ("all-distributions",),
        value="worst_failure",
        bound="paper_bound",
        reads=("d", "depth", "m", "epsilon"),
    ),
)
_DICHOTOMY = Step(
    "A learner's image shows a full cube on some block, or it misses a whole path.",
    "lemma3-dichotomy",
    ("dichotomy",),
)
_MARKER_LEMMA = Step(
    "A least-observed marker is seldom heavy, for every distribution (Lemma A.1).",
    "lemmaA-marker",
    ("pigeonhole", "all-distributions"),
    ({"n": 10, "m": 10, "eta": "4/5"}, {"m": 200, "eta": "1/8"}),
    value="worst_failure",
    bound="paper_bound",
    bound_words="the paper's bound with our constant c",
)
_HALFSET_LEMMA = Step(
    "After a few draws, every procedure is likely to miss a fifth of a hidden half (Lemma A.2).",
    "lemmaA-halfset",
    ("formula", "tail", "lower-bound"),
    ({}, {"k": 729, "n": 9, "m": 300}),
    value="probability",
)
_POSTERIOR = (
    Step("Given the sample, the hidden set is uniform.", "lemmaA-halfset", ("posterior",)),
    Step(
        "So on average an output covers at most about half of its unseen points.",
        "lemmaA-halfset",
        ("overlap",),
    ),
    _HALFSET_LEMMA,
)
_CLOSED = (
    Step(
        "In a union of two copies of X_1, a point takes only its own block's labels and $, and a "
        "function that fits the class on each block and each two points is in it.",
        "lemma2-range",
        ("dollar-outside", "finite-range", "closed"),
        ({"class": "poisoned:n=1+poisoned:n=1,background=true"},),
    ),
    Step("So the union of all the blocks is countable, closed, and of pointwise finite range."),
)
_MARKER_LEARNER = (
    Step(
        "On X_1 and a block of two markers and four core points, the proper learner is consistent, "
        "or errs only on the target's private points and one least-observed marker.",
        "thm3-marker-learner",
        _LEARNER_STEPS,
        reads=_BLOCK,
    ),
    Step(
        "So it does on X_2, up to the order of the core points.",
        "thm3-marker-learner",
        _SECOND_BLOCK_STEPS,
        reads=(),
    ),
    _MARKER_LEMMA,
    Step(
        "So it seldom fails, for every target and distribution.",
        "thm3-marker-learner",
        ("cutoff", "all-distributions", "seldom"),
        value="failure",
        reads=("m", "epsilon"),
    ),
)
_INTERPOLATION = (
    Step(
        "With high probability the sample has every marker.",
        "thm3-poisoned",
        ("markers-seen",),
        reads=("m",),
    ),
    Step(
        "On the block X_2, only Cantor hypotheses are * at every marker.",
        "thm3-poisoned",
        _BLOCK_STEPS,
        reads=_BLOCK,
    ),
    *_POSTERIOR,
    Step(
        "On the hard distributions of the block X_2, each interpolating proper learner often has a "
        "loss of 3/20, while another proper learner never does.",
        "thm3-poisoned",
        ("tabulated", "gap"),
        value="tabulated_failure",
        reads=(*_BLOCK, "draws"),
    ),
    Step(
        "On the block that m calls for, it has that loss with chance at least 1/2.",
        "thm3-poisoned",
        ("lower-bound",),
        value="failure",
        reads=("m",),
    ),
)
_TUNED_LEARNER = (
    *_CLOSED,
    Step(
        "The learner of Theorem 3.6 errs only where its proof says, on X_1 and a block of two "
        "markers and four core points.",
        "lemmaB-learnable",
        _LEARNER_STEPS,
        reads=_BLOCK,
    ),
    Step(
        "So it does on this class's X_2, up to the order of the core points.",
        "lemmaB-learnable",
        _SECOND_BLOCK_STEPS,
        reads=(),
    ),
    _MARKER_LEMMA,
    Step("For every scale there are cutoffs that grow slowly enough."),
    Step(
        "So the learner seldom fails. The scale here is a_j = √j.",
        "lemmaB-learnable",
        ("cutoff", "all-distributions", "seldom"),
        value="failure",
        reads=("m", "epsilon"),
    ),
)
_RARE_SAMPLE = Step(
    "The sample 1, ..., m has chance at most m^−m, for every distribution.",
    "propB-pathology",
    ("am-gm",),
    value="probability",
    bound="paper_bound",
    reads=("m",),
)

THEOREMS = (
    Theorem(
        "Theorem",
        "3.1",
        "Some learnable class lies in no properly learnable class.",
        (
            *_TREE_LEARNER,
            _DICHOTOMY,
            Step("A full cube is a pseudocube.", "lemma3-dichotomy", ("pseudocube",), reads=("d",)),
            Step(
                "Missing a path of length 2m costs an expected loss of (1 − 1/(2m))^m/d.",
                "thm3-no-envelope",
                ("targets", "lower-bound"),
                ({}, {"d": 8, "m": 200}),
                value="min_error",
                bound="paper_bound",
            ),
            Step("That is more than a PAC learner's.", "thm3-no-envelope", ("contradiction",)),
            Step(
                "So the image has infinite DS dimension, and no class that holds it is learnable."
            ),
        ),
        "The infinite trees, every d at once, and that a learnable class has finite DS dimension.",
        (
            "The tree class lacks the pointwise finite range that Section 2.2 promises. The "
            "theorem also holds for a class that has it: see `verify thm3-finite-range`.",
        ),
        formal=("Paper.theorem_3_1", "Paper.theorem_3_1_more_labels", "Paper.theorem_3_1_image"),
    ),
    Theorem(
        "Lemma",
        "3.2",
        "The improper learner for the tree class fails with chance at most exp(−mε).",
        _TREE_LEARNER,
        "Paths of every length, and every d at once.",
        formal=("Paper.lemma_3_2",),
    ),
    Theorem(
        "Lemma",
        "3.3",
        "An image shows a full cube at some node, or it misses an infinite path.",
        (_DICHOTOMY,),
        "The infinite path.",
        formal=("Paper.lemma_3_3",),
    ),
    Theorem(
        "Corollary",
        "3.4",
        "Some partial class of VC dimension 1 has no disambiguation of finite VC dimension.",
        (
            Step("The partial tree class has VC dimension 1.", "cor3-disambiguation", ("vc",)),
            Step(
                "On a deep enough tree, every disambiguation has VC dimension at least d.",
                "cor3-disambiguation",
                ("targets", "reaches-d"),
                ({}, {"d": 3, "depth": 1}),
            ),
        ),
        "The union of the trees of every d and every depth.",
        formal=("Paper.corollary_3_4",),
    ),
    Theorem(
        "Theorem",
        "3.6",
        "The poisoned class is properly learnable, but not by a learner that interpolates.",
        (*_MARKER_LEARNER, *_CLOSED, *_INTERPOLATION),
        "Every m at once, and that the class is closed.",
        formal=("Paper.theorem_3_6",),
    ),
    Theorem(
        "Corollary",
        "3.7",
        "The poisoned class is properly learnable, but not by hard SRM, which interpolates.",
        (*_MARKER_LEARNER, *_INTERPOLATION),
        "Every m at once.",
        (
            "The remark after it is right that one fallback is too few. But a marker needs no "
            "appreciable mass to reject a fallback: (log m)/m is enough.",
        ),
        formal=("Paper.corollary_3_7",),
    ),
    Theorem(
        "Theorem",
        "3.8",
        "A properly learnable class has a proper learner that makes o(m) training mistakes.",
        (
            Step(
                "Training and then validating leaves at most 2m/r mistakes on every sample.",
                "thm3-sublinear",
                ("mistakes",),
                ({}, {"m": 60}),
                value="max_mistakes",
                bound="paper_bound",
            ),
            Step("The number r tends to infinity with m."),
            Step(
                "An output of error 1/r² is turned down with chance at most 1/r.",
                "thm3-sublinear",
                ("validation", "rejection"),
                value="rejection",
            ),
            Step(
                "So R·n_A(1/R², 1/R) examples are enough.",
                "thm3-sample-complexity",
                ("base-learner", "base-guarantee", "parameters", "all-distributions"),
                value="samples",
            ),
        ),
        "Infinite classes, and every base learner at once.",
        formal=("Paper.theorem_3_8",),
    ),
    Theorem(
        "Theorem",
        "3.9",
        "For each scale a_m = o(m), some properly learnable class forces Ω(a_m) training mistakes.",
        (
            Step(
                "At one m, Nr/m ≤ √(r/m) and N·exp(−r/8) ≤ exp(−3r/32).",
                "thm3-error-scale",
                ("markers", "mass", "decay"),
                reads=("a", "m"),
            ),
            Step("So N, Nr/m and N·exp(−r/8) have the limits of (11)."),
            *_TUNED_LEARNER,
            Step(
                "With high probability every marker comes up r/2 times.",
                "thm3-error-scale",
                ("markers-seen",),
                value="marker_tail",
                bound="paper_bound",
                reads=("a", "m"),
            ),
            Step(
                "On the block X_2, each fallback errs at its own marker.",
                "thm3-error-scale",
                _BLOCK_STEPS,
                reads=_BLOCK,
            ),
            Step("So on X_m every fallback then makes r/2 mistakes."),
            *_POSTERIOR,
            Step(
                "On the block X_2, a cap on the mistakes makes every proper learner fail often.",
                "thm3-error-scale",
                ("tabulated", "gap"),
                value="tabulated_failure",
                bound="tabulated_bound",
                bound_words="our bound from the proof's steps",
                reads=(*_BLOCK, "draws", "cap"),
            ),
            Step(
                "On the block X_m, a proper learner that seldom fails makes r/2 mistakes at least "
                "half the time, for some target and distribution.",
                "thm3-error-scale",
                ("lower-bound",),
                value="mistakes_chance",
                reads=("a", "m"),
            ),
        ),
        "The limits in (11), every scale and every m at once, and that the class is closed.",
        formal=("Paper.theorem_3_9",),
    ),
    Theorem(
        "Lemma",
        "A.1",
        "Among at least 8/η markers, a least-observed one seldom has a mass above η.",
        (_MARKER_LEMMA,),
        "That one constant serves every η, δ and m.",
        (
            "The printed proof has a gap for η and δ near 1, which the pigeonhole principle "
            "closes. The paper uses the lemma only for η ≤ 1/4, where its proof is sound.",
        ),
    ),
    Theorem(
        "Lemma",
        "A.2",
        "After o(K) draws from a hidden half, every procedure leaves out a fifth of it with chance "
        "1 − o(1).",
        _POSTERIOR,
        "That one constant serves every K.",
    ),
    Theorem(
        "Lemma",
        "B.1",
        "The class of Theorem 3.9 is closed, of pointwise finite range, and properly learnable.",
        _TUNED_LEARNER,
        "Every scale and every m at once, and that the class is closed.",
        formal=("Paper.lemma_B_1",),
    ),
    Theorem(
        "Proposition",
        "B.2",
        "A proper PAC learner can get every example of some sample of each size wrong.",
        (
            Step(
                "The learner gets all of the sample 1, ..., m wrong, and is right on every other "
                "sample of the points 0 to m + 1.",
                "propB-pathology",
                ("B.2-exception", "B.2-otherwise"),
                reads=("m",),
            ),
            _RARE_SAMPLE,
            Step(
                "So it errs with at most that chance.",
                "propB-pathology",
                ("B.2-upper-bound",),
                reads=("m",),
            ),
        ),
        "Every m at once, and mass on points past m + 1.",
    ),
    Theorem(
        "Proposition",
        "B.3",
        "Such a learner can have the optimal sample complexity Θ(log(1/δ)/ε).",
        (
            Step(
                "The learner gets all of the sample 1, ..., m wrong, and is consistent on every "
                "other sample of the points 0 to m + 1.",
                "propB-pathology",
                ("B.3-exception", "B.3-otherwise"),
                reads=("m",),
            ),
            _RARE_SAMPLE,
            Step(
                "So it fails with chance at most 3·exp(−εm).",
                "propB-pathology",
                ("B.3-upper-bound",),
                value="max_failure",
            ),
            Step(
                "Every learner fails with chance at least (1 − 2ε)^m/2.",
                "propB-pathology",
                ("B.3-lower-bound",),
                value="min_failure",
            ),
        ),
        "Every m and every ε at once, and mass on points past m + 1.",
    ),
)
