from random import Random

from oracle import identifiers as oracle

from verifier import verify


def trial(seed):
    random = Random(seed)
    most, points = random.randint(1, 14), random.randint(1, 7)
    drawn = [tuple(random.randrange(3) for _ in range(points)) for _ in range(most)]
    rows = [list(row) for row in dict.fromkeys(drawn)]
    for method in ("auto", "sat"):
        result = verify("lemma2-range", class_=rows, method=method)
        assert result.verdict == "holds"
        assert result.values["identifier"] == oracle.least_identifier(rows)
        assert result.values["labels_per_point"] == [len(set(c)) for c in zip(*rows, strict=True)]
