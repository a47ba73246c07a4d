"""The neighbouring models by brute force, from their definitions.

A task is its queries, each (sample, point, label, weight), with what it forgives. An output is the
set of the (point, label) that it gets right. `None` in a row means undefined.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product
from math import prod

from oracle.learners import game_value, undominated


def errors(row, examples):
    return sum(row[x] != y for x, y in examples)


def left_out(examples, forgiven=0):
    examples = tuple(sorted(examples))
    return [(examples[:i] + examples[i + 1 :], *e, 1) for i, e in enumerate(examples)], forgiven


def leave_one_out(rows, n, distinct, agnostic=False):
    had = sorted({(x, y) for row in rows for x, y in enumerate(row) if y is not None})
    tasks = []
    for examples in combinations_with_replacement(had, n):
        fewest = min(errors(row, examples) for row in rows)
        if (agnostic or not fewest) and (not distinct or len(dict(examples)) == n):
            tasks.append(left_out(examples, fewest))
    return tasks


def chosen(rows, tasks):
    return [left_out([(x, rows[h][x]) for x in points]) for h, points in tasks]


def iid(rows, pairs, m, average=False):
    tasks = []
    for h, chances in pairs:
        drawn = [(x, rows[h][x]) for x, p in enumerate(chances) if p]
        sequences = product(drawn, repeat=m + 1)
        tasks.append([(s[:-1], *s[-1], prod(chances[x] for x, _ in s)) for s in sequences])
    if average:
        return [([(*q[:3], Fraction(q[3], len(tasks))) for task in tasks for q in task], 0)]
    return [(task, 0) for task in tasks]


def plurality(labels):
    (label, most), *others = Counter(labels).most_common()
    return None if others and others[0][1] == most else label


def _excess(rows, sample):
    own = [errors(row, sample) for row in rows]
    return [k - min(own) for k in own]


def _rules(rows, samples, family):
    """For each ψ without ties, the hypothesis that it outputs on each sample."""
    count, m = len(rows), len(samples[0])
    excess = [_excess(rows, sample) for sample in samples]
    soft, found = family in ("weighted_fixed", "local_soft"), set()
    for whole in product(range(m + 1) if soft else [0], repeat=count):
        for order in permutations(range(count)):
            psi = [a * count + b for a, b in zip(whole, order, strict=True)]
            values = ([k * count + v for k, v in zip(ks, psi, strict=True)] for ks in excess)
            found.add(tuple(value.index(min(value)) for value in values))
    return found


def _learners(rows, tasks, family, members, mistakes):
    """Lists of menus. A learner takes one entry from each menu of one list.

    An entry says what it gets right: for each (sample, point) that it decides, a set of labels.
    """
    asked = sorted({(s, x) for queries, _ in tasks for s, x, _, _ in queries})
    samples = sorted({s for s, _ in asked})

    def follows(sample, word):
        return {(s, x): {word[x]} for s, x in asked if s == sample}

    if family == "any":
        labels = {y for row in rows for y in row if y is not None}
        lists = list(combinations(labels, min(members, len(labels))))
        yield [[{place: set(own)} for own in lists] for place in asked]
    elif family in ("proper", "consistent"):
        most, menus = 0 if family == "consistent" else 99 if mistakes is None else mistakes, []
        for s in samples:
            voters = [row for row, k in zip(rows, _excess(rows, s), strict=True) if k <= most]
            panels = combinations_with_replacement(voters, members)
            words = {tuple(map(plurality, zip(*panel, strict=True))) for panel in panels}
            menus.append([follows(s, word) for word in words])
        yield menus
    elif family == "weighted":
        m = len(samples[0])
        for order in permutations(range(len(rows))):
            psi, menus = [(m + 2) ** rank for rank in order], []
            for s in samples:
                scaled = [
                    [errors(row, s) * divisor + v for row, v in zip(rows, psi, strict=True)]
                    for divisor in psi
                ]
                best = {v.index(min(v)) for v in scaled if v.count(min(v)) == 1}
                menus.append([follows(s, rows[h]) for h in best])
            yield menus
    else:
        rules = [dict(zip(samples, rule, strict=True)) for rule in _rules(rows, samples, family)]
        points = range(len(rows[0]))
        yield [
            [{(s, x): {rows[rule[s]][x]} for s, x in asked if x in own} for rule in rules]
            for own in ([[x] for x in points] if family.startswith("local") else [points])
        ]


def _charges(entry, tasks):
    return tuple(
        sum(w for s, x, y, w in queries if y not in entry.get((s, x), [y])) for queries, _ in tasks
    )


def _plus(a, b):
    return tuple(x + y for x, y in zip(a, b, strict=True))


def _can_stay_below(bound, menus, spent):
    """Backtracking, on the menu with the fewest entries that still fit. The costs, or None."""
    menus = [[v for v in menu if max(_plus(spent, v)) < bound] for menu in menus]
    if not menus:
        return spent if max(spent) < bound else None
    first, *rest = sorted(menus, key=len)
    for v in first:
        if found := _can_stay_below(bound, rest, _plus(spent, v)):
            return found
    return None


def worst_consistent(rows, tasks):
    def cost(queries):
        total = 0
        for sample in {s for s, *_ in queries}:
            own = [(x, y, w) for s, x, y, w in queries if s == sample]
            best = [row for row, k in zip(rows, _excess(rows, sample), strict=True) if not k]
            total += max(sum(w for x, y, w in own if row[x] != y) for row in best)
        return total

    return max(cost(queries) - forgiven for queries, forgiven in tasks)


def least(rows, tasks, family, members=1, mistakes=None, randomized=False):
    if family == "erm":
        return worst_consistent(rows, tasks)
    start, best, vectors = tuple(-forgiven for _, forgiven in tasks), 99, set()
    for menus in _learners(rows, tasks, family, members, mistakes):
        priced = [undominated({_charges(entry, tasks) for entry in menu}) for menu in menus]
        if randomized:
            reached = [start]
            for menu in priced:
                reached = undominated({_plus(a, b) for a in reached for b in menu})
            vectors.update(reached)
            continue
        spent = start
        for menu in priced:
            spent = _plus(spent, menu[0]) if len(menu) == 1 else spent
        while found := _can_stay_below(best, [menu for menu in priced if menu[1:]], spent):
            best = max(found)
    if not randomized:
        return best
    shift = -min(start)
    return game_value([[cost + shift for cost in v] for v in undominated(vectors)]) - shift


def costs(tasks, chances):
    """What each task costs a learner, given the chance that it predicts each label."""
    return [
        sum(w * (1 - chances(s, x).get(y, 0)) for s, x, y, w in queries) - forgiven
        for queries, forgiven in tasks
    ]
