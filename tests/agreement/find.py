"""Random conditions: each kind of refutation, and `find` itself, against every class."""

from random import Random

from oracle import find as oracle

import verifier
from verifier.provers import Job
from verifier.provers.quantities.unknown.relaxing import Relaxed
from verifier.provers.quantities.unknown.solving import Refuter
from verifier.quantities.unknown.existence import Descent, Existence, Frame
from verifier.quantities.unknown.needs import ENCODED
from verifier.quantities.unknown.relaxation import Relaxation
from verifier.surveys.terms import condition as parsed

FRAMES = [(1, 3, False), (2, 2, False), (3, 2, False), (2, 3, False), (2, 3, True), (4, 2, True)]
EXACT = [*oracle.KINDS, "labels", "degeneracy", "td_min", "rtd", "star", "hypotheses"]


def comparison(random, names):
    a, b = random.choices(names, k=2)
    small = random.randint(0, 9 if a == "hypotheses" else 3)
    left, right = random.choice(
        [(a, small), (a, small), (a, b), (f"{a} + {b}", small), (f"{small} // {a}", b)]
    )
    return f"{left} {random.choice(['<', '<=', '==', '!=', '>=', '>'])} {right}"


def condition(random, names, depth=2):
    if depth == 0 or random.random() < 0.2:
        return comparison(random, names)
    sign = random.choice(["and", "and", "and", "or", "not"])
    return sign, *(condition(random, names, depth - 1) for _ in range(1 + (sign != "not")))


def refutations(text, frame):
    """For the plain formula, and the descent if there is one: whether it was refuted."""
    question = Existence(parsed(text, None).condition, frame)
    descent = Descent.of(question.need(frame.labels, ENCODED), frame.labels)
    for kind in [None, descent] if descent else [None]:
        evidence = Refuter(question, frame.labels, kind).attempt(Job(), 10**6)
        yield evidence is not None and question.check(evidence).truth is False


def trial(seed):
    random = Random(seed)
    points, labels, cyclic = random.choice(FRAMES)
    most = random.choice([3, 5, 7, 9])
    is_exact = random.random() < 0.7
    asked = condition(random, [*EXACT, "points", *["td"] * 3 * (not is_exact)])
    if random.random() < 0.4:
        asked = "and", asked, f"{random.choice(['td_min', 'rtd'])} >= {random.randint(1, 3)}"
    meeting = [
        sorted(rows)
        for rows, values in oracle.measured(points, labels, cyclic)
        if len(rows) <= most and oracle.truth(asked, values)
    ]
    text = oracle.text(asked)
    plain, *by_descent = refutations(text, Frame(points, labels, most, cyclic))
    assert not (meeting and (plain or any(by_descent))), text
    assert plain or meeting or not is_exact, text
    question = Existence(parsed(text, None).condition, Frame(points, labels, most, cyclic))
    if points > 1 and meeting:
        relaxation = Relaxation(random.randint(2, points), *random.choices([False, True], k=2))
        search = Relaxed(question.need(labels, ENCODED), points, labels, relaxation)
        assert search.glance(Job()).proof is None, text
    result = verifier.find(
        text, points, labels, most, symmetry="cyclic" if cyclic else None, jobs=1
    )
    assert result.verdict == ("holds" if meeting else "refuted"), text
    assert not meeting or sorted(map(tuple, result.values["table"])) in meeting, text
