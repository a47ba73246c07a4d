from random import Random

from oracle import planes

import verifier


def trial(seed):
    random = Random(seed)
    q = random.choice([2, 2, 3])
    lines = planes.desarguesian(q)
    names = random.sample(range(len(lines)), len(lines))
    lines = [[names[x] for x in line] for line in random.sample(lines, len(lines))]
    for _ in range(random.choice([0, 0, 1, 2])):
        line = random.choice(lines)
        line[random.randrange(q + 1)] = random.choice([x for x in names if x not in line])
    result = verifier.verify("lemma4-mixing", plane=lines)
    assert result.verdict == ("holds" if planes.is_plane(lines, q) else "refuted")
    if result.verdict == "holds":
        assert result.values["min_edges"] == planes.min_edges(lines)
    claim = random.choice(["lemma4-mixing", "lemma4-support", "lemma4-inversion"])
    method = "ilp" if claim == "lemma4-mixing" else random.choice(["sat", "ilp"])
    auto, other = (verifier.verify(claim, plane=lines, method=m) for m in ("auto", method))
    assert (auto.verdict, auto.values) == (other.verdict, other.values)
