"""A user's claims. Stored certificates hold the digest of this file, so never change it."""

from verifier.claims import Step, Theorem, claim, whole


@claim("cube-errs", n=whole(1, 3, default=2))
def cube_errs(run, n):
    """On the cube, every learner errs on half of the points."""
    cube = f"cube:points={n}"
    error = run.search(cube, family="any", n=n, distinct=True)["any"]
    run.asserts("the VC dimension is n", run.dim(cube, kind="vc")["vc"] == n, id="vc")
    run.asserts("half are wrong", 2 * error >= n, id="half", argued="that the order is irrelevant")
    run.report(error=error)


Theorem(
    "Lemma",
    "1",
    "No learner learns the infinite cube.",
    [Step("Half are wrong.", cube_errs, sizes=[{"n": 2}], value="error"), Step("Let n grow.")],
    unchecked="Every other n.",
)
