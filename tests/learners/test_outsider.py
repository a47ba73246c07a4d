"""A checker for `search` that follows docs/trust/numbering.md. The product only makes inputs."""

import json
import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import gcd, lcm, prod

import pytest
from conftest import ROOT

import verifier

PER_POINT, ORDERED = ("any", "local", "local_soft"), ("hard", "local", "erm")


class Outsider:
    """A query is (task, sample's number, test point, true label, weight)."""

    def __init__(self, stored, family):
        self.params, self.inputs, self.family = stored["params"], stored["inputs"], family
        table, undefined = self.inputs["class"], self.params.get("undefined")
        self.rows = [
            [None if table["labels"][y] == undefined else y for y in row] for row in table["cells"]
        ]
        self.points, self.unit, self.forgives = range(len(table["points"])), 1, Counter()
        self.samples, self.queries = self.drawn() if "m" in self.params else self.left_out()

    def errors(self, sample):
        return [sum(row[x] != y for x, y in sample) for row in self.rows]

    def mistakes(self, sample):
        errors = self.errors(sample)
        return tuple(count - min(errors) for count in errors)

    def space(self, sample):
        return tuple(count == 0 for count in self.mistakes(sample))

    def tasks(self):
        if given := self.inputs.get("tasks"):
            pairs = zip(given["targets"], given["points"], strict=True)
            tasks = {tuple((x, self.rows[h][x]) for x in sorted(points)) for h, points in pairs}
            return sorted(tasks, key=lambda task: list(zip(*task, strict=True)))
        n, distinct = self.params["n"], self.params["distinct"]
        choose = combinations if distinct else combinations_with_replacement
        if self.params["agnostic"]:
            tasks = choose(sorted({one for row in self.rows for one in enumerate(row)}), n)
            tasks = [task for task in tasks if not distinct or len(dict(task)) == n]
            return sorted(tasks, key=lambda task: list(zip(*task, strict=True)))
        pairs = product(choose(self.points, n), self.rows)
        tasks = (tuple((x, row[x]) for x in points) for points, row in pairs)
        return [task for task in dict.fromkeys(tasks) if None not in dict(task).values()]

    def left_out(self):
        queries = []
        for t, task in enumerate(self.tasks()):
            self.forgives[t] = min(self.errors(task))
            queries += [(t, task[:i] + task[i + 1 :], *task[i]) for i in range(len(task))]
        samples = sorted({sample for _, sample, _, _ in queries})
        return samples, [(t, samples.index(sample), x, y, 1) for t, sample, x, y in queries]

    def laws(self):
        if given := self.inputs.get("pairs"):
            for h, chances in zip(given["targets"], given["distributions"], strict=True):
                yield {(x, self.rows[h][x]): Fraction(p) for x, p in enumerate(chances) if p}
            return
        for row in self.rows:
            if examples := [(x, y) for x, y in enumerate(row) if y is not None]:
                yield dict.fromkeys(examples, Fraction(1, len(examples)))

    def drawn(self):
        laws, average = list(self.laws()), self.params["average"]

        def kind(example):
            return self.space([example]), *[law.get(example, 0) for law in laws if average]

        def seen(draw):
            if self.family in ("hard", "local") or (self.family == "erm" and not average):
                return self.space(draw)
            if self.family in ("weighted_fixed", "local_soft") or average:
                return tuple(sorted(map(kind, draw)))
            return draw

        first, chances = {}, Counter()
        for t, law in enumerate(laws):
            for draw in product(law, repeat=self.params["m"]):
                s, _ = first.setdefault(seen(draw), (len(first), draw))
                for example in law:
                    chances[t, s, *example] += prod(law[e] for e in (*draw, example))
        scale = lcm(*(chance.denominator for chance in chances.values()))
        unit = Fraction(gcd(*(int(chance * scale) for chance in chances.values())), scale)
        self.unit = unit / len(laws) if average else unit
        queries = [(0 if average else t, *rest, p / unit) for (t, *rest), p in chances.items()]
        return [draw for _, draw in first.values()], queries

    def decisions(self, queries):
        """In order, each as its sample's number, its row of ψ, and its queries."""
        found = defaultdict(list)
        for query in queries:
            found[query[1], query[2] if self.family in PER_POINT else 0].append(query)
        return [(*key, found[key]) for key in sorted(found)]

    def options(self, s):
        most = self.params.get("mistakes", 100) if self.family == "proper" else 100
        most = 0 if self.family in (*ORDERED, "consistent") else most
        allowed = [h for h, count in enumerate(self.mistakes(self.samples[s])) if count <= most]
        members = self.params.get("list" if self.family == "any" else "votes", 1)
        return list(product(allowed, repeat=members))

    def charges(self, option, queries):
        charges = Counter()
        for t, _, x, y, weight in queries:
            votes = Counter(self.rows[h][x] for h in option)
            mine, rival = votes.pop(y, 0), max(votes.values(), default=0)
            charges[t] += weight * (mine <= (0 if "list" in self.params else rival))
        return charges

    def error(self, taken):
        """`taken(d, s, x)` lists the options at a decision, of which each task gets its worst."""
        costs = Counter()
        for d, (s, x, queries) in enumerate(self.decisions(self.queries)):
            assert set(taken(d, s, x)) <= set(self.options(s))
            charges = [self.charges(option, queries) for option in taken(d, s, x)]
            costs.update({t: max(one[t] for one in charges) for t in charges[0]})
        return self.unit * max(cost - self.forgives[t] for t, cost in costs.items())

    def choices(self, choices):
        rows = [tuple(one) if isinstance(one, list) else (one,) for one in choices]
        assert len(rows) == len(self.decisions(self.queries))
        return None, self.error(lambda d, s, x: [rows[d]])

    def regularizer(self, psi, divisors=(), use=None):
        def minimisers(d, s, x):
            values = psi[x]
            if self.family not in ORDERED:
                m, divisor = len(self.samples[s]) or 1, divisors[use[s] if use else 0]
                both = zip(self.mistakes(self.samples[s]), values, strict=True)
                values = [Fraction(count, m) + Fraction(value, divisor) for count, value in both]
            least = min(values[h] for (h,) in self.options(s))
            return [(h,) for (h,) in self.options(s) if values[h] == least]

        error = self.error(minimisers)
        return error if self.family == "erm" and len(set(psi[0])) == 1 else None, error

    def weights(self, bound, tasks, weights, merged=lambda s: s):
        cap, weight = bound - 1, dict(zip(tasks, weights, strict=True))
        named = [(t, merged(s), *rest) for t, s, *rest in self.queries if t in weight]
        total = -sum(weight[t] * self.forgives[t] for t in tasks)
        for s, _, queries in self.decisions(named):
            charges = [self.charges(option, queries) for option in self.options(s)]
            kept = [one for one in charges if all(one[t] <= cap + self.forgives[t] for t in one)]
            if not kept:
                return bound * self.unit, None
            total += min(sum(weight[t] * one[t] for t in one) for one in kept)
        assert total > cap * sum(weights)
        return bound * self.unit, None

    def count(self, **fields):
        assert self.family in (*ORDERED, "weighted_fixed", "local_soft")
        seen = list(map(self.space if self.family in ORDERED else self.mistakes, self.samples))
        return self.weights(**fields, merged=lambda s: seen.index(seen[s]))

    def core(self, tasks):
        assert self.family in ("hard", "erm", "weighted_fixed") and not self.params["agnostic"]
        named = [query for query in self.queries if query[0] in tasks]
        contested = Counter(
            t for t, s, x, y, _ in named if any(q[1:3] == (s, x) and q[3] != y for q in named)
        )
        return min(contested[t] for t in tasks), None


def checked_rules(stored):
    """The rule of each entry that the page covers. Raises AssertionError if one does not hold."""
    for entry in stored["evidence"]:
        fields = dict(entry["evidence"])
        rule = fields.pop("by")
        if rule not in ("choices", "regularizer", "weights", "count", "core"):
            continue
        outsider = Outsider(stored, entry["question"])
        measure = "mean" if stored["params"]["average"] else "worst"
        if f"{measure} of {len(outsider.queries)} queries" not in entry["about"]:
            assert "m" in stored["params"]
            continue
        stated = [entry["proves"][side] for side in ("lower", "upper")]
        proved = getattr(outsider, rule)(**fields)
        assert list(proved) == [None if bound is None else Fraction(bound) for bound in stated]
        yield rule


def certificate(tmp_path, rows, **options):
    verifier.search(rows, **options).save(tmp_path / "c.json")
    return json.loads((tmp_path / "c.json").read_text())


def some_class(seed, labels="012"):
    chance = random.Random(seed)
    return chance.sample(["".join(row) for row in product(labels, repeat=3)], 7)


HEXAGON = ["00", "01", "11", "12", "22", "20"]
TASKS = [(h, points) for h in (5, 0, 3, 1, 6, 2, 4) for points in ([2, 0], [1, 1], [0, 1])]
PAIRS = [{"target": h, "distribution": ["1/2", "1/3", "1/6"][:: (-1) ** h]} for h in (3, 0, 2, 5)]
QUICK = "any,local,consistent,proper,hard,erm"


@pytest.mark.parametrize(
    "options",
    [
        {"n": 2, "distinct": True, "family": "all"},
        {"n": 3, "family": QUICK},
        {"n": 2, "family": "weighted,weighted_fixed,local_soft"},
        {"tasks": TASKS, "family": QUICK},
        {"n": 2, "agnostic": True, "family": QUICK},
        {"n": 3, "agnostic": True, "distinct": True, "family": "any,consistent"},
        {"n": 2, "distinct": True, "undefined": "1", "family": QUICK},
        {"n": 2, "distinct": True, "mistakes": 1},
        {"n": 1, "list": 2},
        {"n": 2, "distinct": True, "votes": 3},
        {"m": 1, "pairs": "uniform", "undefined": "1", "family": "consistent"},
        *({"m": 2, "pairs": PAIRS, "family": one} for one in ("any", "hard", "weighted_fixed")),
        *({"m": 2, "pairs": PAIRS, "average": True, "family": one} for one in ("proper", "erm")),
    ],
    ids=lambda options: "-".join(options),
)
def test_the_page_is_enough_to_check_the_evidence(options, tmp_path):
    for seed in range(3):
        assert list(checked_rules(certificate(tmp_path, some_class(seed), **options)))


def test_each_rule_is_met_and_can_fail(tmp_path):
    asked = [(HEXAGON, {"n": 2, "family": one}) for one in ("any", "hard", "weighted")]
    tasks = json.loads((ROOT / "instances/grid-4-tasks.json").read_text())
    asked += [(verifier.class_table("grid:side=4"), {"tasks": tasks, "family": "local"})]
    met = set()
    for rows, options in asked:
        stored = certificate(tmp_path, rows, distinct=True, **options)
        for entry in stored["evidence"]:
            alone = stored | {"evidence": [entry]}
            if not (rules := set(checked_rules(alone))):
                continue
            met |= rules
            if "bound" in entry["evidence"]:
                entry["evidence"]["bound"] += 1
            side, step = ("upper", -1) if entry["proves"]["lower"] is None else ("lower", 1)
            entry["proves"][side] += step
            with pytest.raises(AssertionError):
                list(checked_rules(alone))
    assert met == {"choices", "regularizer", "weights", "count", "core"}
