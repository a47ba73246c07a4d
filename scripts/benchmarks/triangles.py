"""The best local regularizer on the tripartite class."""

from benchmarks import Case, command


def cases(folder, seed):
    yield Case("lemma4-triangles", command("lemma4-triangles"), seconds=2)
    yield Case("thm4-local", command("thm4-local"), seconds=2)
    yield Case("thm4-local m=6", command("thm4-local", "--m", 6), seconds=2)
    for m, seconds in ((1, 60), (2, None), (3, None)):
        ours = command("thm4-local", "--n", 3, "--m", m)
        yield Case(f"thm4-local n=3 m={m}", ours, seconds=seconds, slow=m > 1)
