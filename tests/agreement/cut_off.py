"""A run that is cut off at a random step, against the whole run and against its own check."""

import json
import random
from functools import partial

from oracle.dimensions import random_class

from verifier import Interval, checker, driver, readers, registry
from verifier.driver.limits import OutOfTime
from verifier.kernel import certificate
from verifier.quantities.catalogue import QUANTITIES


class CutOff(driver.Proving):
    """Time runs out at one step: before a prover's turn, a piece of evidence, or a shard."""

    def __init__(self, last, *arguments):
        super().__init__(*arguments)
        self.last, self.steps = last, 0

    def step(self):
        self.steps += 1
        if self.steps == self.last:
            raise OutOfTime

    def _tick(self):
        super()._tick()
        self.step()

    def _accept(self, *arguments):
        self.step()
        super()._accept(*arguments)

    def _parts(self, key, work, shards):
        def counted(shard):
            self.step()
            return work(shard)

        return super()._parts(key, counted, shards)


def width(rows):
    return len(set(map(tuple, zip(*rows, strict=True))))


def question(rng):
    table = random_class(rng, rng.randint(2, 6), rng.randint(2, 3), rng.randint(2, 3))
    kinds = rng.sample(list(QUANTITIES), 3)
    own = {"define": {"width": width}}
    cubes = "cube:points=1..3"
    return rng.choice(
        [
            ("dim", {"class_": table, "kind": kinds}),
            ("search", {"class_": table, "n": 2, "distinct": rng.random() < 0.5}),
            ("search", {"class_": table, "m": 1, "pairs": "uniform", "family": "any,hard"}),
            ("envelope", {"class_": table, "n": 2}),
            ("table", {"class_": cubes, "compute": ["width", "ds", "hard"], "n": 1, **own}),
            ("table", {"class_": table, "compute": [*kinds, "any"], "n": 2}),
            ("hunt", {"conjecture": "ds < width + 1", "class_": cubes, "where": "ds > 1", **own}),
            ("hunt", {"conjecture": "any(n=1) <= any(n=2)", "class_": table}),
            ("hunt", {"conjecture": "ds < 2", "points": 2, "hypotheses": 4, "proofs": True}),
            ("census", {"points": 3, "labels": 2, "compute": "vc", "where": "vc < 2"}),
        ]
    )


def stored(run):
    return json.loads(certificate.dumps(certificate.contents(run)))


def agree(partial_value, whole_value):
    if isinstance(partial_value, Interval) and not isinstance(whole_value, Interval | None):
        return Interval(whole_value, whole_value).within(partial_value)
    return True


def cut_at_random(rng, id, given, cuts=1):
    claim = registry.get(id)
    arguments = readers.arguments(claim, given)
    prove = partial(driver.prove, claim, arguments, driver.Options(jobs=1))
    whole = prove(kind=partial(CutOff, 0))
    for last in rng.sample(range(1, whole.steps + 1), min(cuts, whole.steps)):
        run = prove(kind=partial(CutOff, last))
        checked = checker.check_fields(stored(run), define=arguments.get("define"))
        assert run.stopped
        assert (checked.verdict, checked.values) == (run.verdict, run.values)
        assert checked.recomputed <= run.recomputed, "it did what the run could not finish"
        again = checker.check_fields(stored(checked), define=arguments.get("define"))
        assert stored(again) == stored(checked)
        assert run.verdict in ("undecided", whole.verdict)
        if run.verdict == "holds":
            assert {s.id for s in run.statements} == {s.id for s in whole.statements}
        assert all(agree(run.values[name], whole.values.get(name)) for name in run.values)


def trial(seed: int) -> None:
    rng = random.Random(seed)
    cut_at_random(rng, *question(rng))
