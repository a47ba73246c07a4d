"""The definitions of docs/quantities.md, by brute force. A class is a list of distinct tuples."""

from fractions import Fraction
from itertools import combinations, count, permutations, product
from math import comb


def subsets(things, most=None):
    things = list(things)
    sizes = range((len(things) if most is None else most) + 1)
    return [part for size in sizes for part in combinations(things, size)]


def points(rows):
    return range(len(rows[0]))


def projection(rows, chosen):
    return {tuple(h[x] for x in chosen) for h in rows}


def neighbours(words, word, i):
    return [w for w in words if w != word and w[:i] + w[i + 1 :] == word[:i] + word[i + 1 :]]


def consistent(rows, sample):
    return [h for h in rows if all(h[x] == y for x, y in sample)]


def realizable(rows):
    """A hypothesis of a partial class has None where it is undefined."""
    examples = [[(x, y) for x, y in enumerate(h) if y is not None] for h in rows]
    return sorted({sample for own in examples for sample in subsets(own)})


def labels(rows):
    return max(len(set(column) - {None}) for column in zip(*rows, strict=True))


def edges(part):
    lines = [(x, h[:x] + h[x + 1 :]) for h in part for x in points(part)]
    return sum(lines.count(line) - 1 for line in set(lines))


def density(rows):
    return max(Fraction(edges(part), len(part)) for part in subsets(rows)[1:])


def degeneracy(rows):
    return max(
        min(sum(bool(neighbours(part, h, x)) for x in points(rows)) for h in part)
        for part in subsets(rows)[1:]
    )


def list_ds(rows, k=2):
    def has_core(words, size):
        kept = {w for w in words if all(len(neighbours(words, w, i)) >= k for i in range(size))}
        return bool(kept) if kept == words else has_core(kept, size)

    return max(len(s) for s in subsets(points(rows)) if has_core(projection(rows, s), len(s)))


def star(rows):
    return max(
        sum(bool(neighbours(words, word, i)) for i in range(len(chosen)))
        for chosen in subsets(points(rows))
        for words in [projection(rows, chosen)]
        for word in words
    )


def hollow_star(rows):
    sizes = [0]
    for chosen in subsets(points(rows)):
        for word in product(*({h[x] for h in rows} for x in chosen)):
            sample = list(zip(chosen, word, strict=True))
            proper = subsets(sample)[:-1]
            if not consistent(rows, sample) and all(consistent(rows, s) for s in proper):
                sizes.append(len(sample))
    return max(sizes)


def teaching(rows, h):
    sets = subsets(points(rows))
    return next(len(s) for s in sets if consistent(rows, [(x, h[x]) for x in s]) == [h])


def td(rows):
    return max(teaching(rows, h) for h in rows)


def td_min(rows):
    return min(teaching(rows, h) for h in rows)


def rtd(rows):
    return max(td_min(part) for part in subsets(rows)[1:])


def nctd(rows):
    def extends(chosen, k):
        if len(chosen) == len(rows):
            return True
        h = rows[len(chosen)]
        return any(
            all(any(g[x] != h[x] for x in s + t) for g, t in zip(rows, chosen, strict=False))
            and extends([*chosen, s], k)
            for s in combinations(points(rows), k)
        )

    return next(k for k in count() if extends([], k))


def compression(rows, labelled=True):
    """Give each sample in turn to a subsample, whose decoding must then extend it."""

    def serves(samples, decoder, k):
        def options(sample):
            keys = [t if labelled else tuple(x for x, _ in t) for t in subsets(sample, k)]
            return [t for t in keys if all(decoder.get((t, x), y) == y for x, y in sample)]

        def is_served(sample):
            return any(all((t, x) in decoder for x, _ in sample) for t in options(sample))

        left = sorted((s for s in samples if not is_served(s)), key=lambda s: len(options(s)))
        return not left or any(
            serves(left[1:], decoder | {(t, x): y for x, y in left[0]}, k) for t in options(left[0])
        )

    sizes = range(len(rows[0]) + 1)
    return next((k for k in sizes if serves(realizable(rows), {}, k)), None)


def unlabeled_compression(rows):
    return compression(rows, labelled=False)


def order_compression(rows):
    def cost(order, sample):
        first = consistent(order, sample)[0]
        return next(len(t) for t in subsets(sample) if consistent(order, t)[0] == first)

    samples = realizable(rows)
    return min(max(cost(order, s) for s in samples) for order in permutations(rows))


def shattered(rows):
    return [s for s in subsets(points(rows)) if len(projection(rows, s)) == 2 ** len(s)]


def maximum(rows):
    vc = len(shattered(rows)[-1])
    total = sum(comb(len(rows[0]), i) for i in range(vc + 1))
    return int(len(rows) == total) if labels(rows) <= 2 else None


def ample(rows):
    return int(len(rows) == len(shattered(rows))) if labels(rows) <= 2 else None
