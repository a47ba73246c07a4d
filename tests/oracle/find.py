"""Every class of a small frame, with its quantities straight from their definitions."""

from functools import cache
from itertools import permutations, product

from oracle import dimensions, quantities

KINDS = ("vc", "natarajan", "ds", "graph")
OTHERS = ("labels", "degeneracy", "td_min", "rtd", "star", "td")


def classes(points, labels, cyclic):
    words = list(product(range(labels), repeat=points))
    turns = range(points if cyclic else 1)
    orbits = sorted({tuple(sorted({word[i:] + word[:i] for i in turns})) for word in words})
    for chosen in product((False, True), repeat=len(orbits)):
        if any(chosen):
            yield [word for orbit, taken in zip(orbits, chosen) if taken for word in orbit]  # noqa: B905


def copies(rows, labels):
    points = range(len(rows[0]))
    for order in permutations(points):
        for names in product(permutations(range(labels)), repeat=len(points)):
            yield frozenset(tuple(names[x][row[x]] for x in order) for row in rows)


def values(rows):
    found = {kind: dimensions.dimension(rows, kind) for kind in KINDS}
    found |= {name: getattr(quantities, name)(rows) for name in OTHERS}
    return found | {"hypotheses": len(rows), "points": len(rows[0])}


@cache
def measured(points, labels, cyclic=False, most=9):
    """Each class of at most so many hypotheses, with its values."""
    known, found = {}, []
    for rows in classes(points, labels, cyclic):
        if len(rows) <= most:
            if frozenset(rows) not in known:
                known |= dict.fromkeys(copies(rows, labels), values(rows))
            found.append((rows, known[frozenset(rows)]))
    return found


def truth(condition, values):
    """Kleene's logic, with None for undefined. A condition is a comparison's text, or a tuple."""
    if isinstance(condition, str):
        try:
            return eval(condition, {name: v for name, v in values.items() if v is not None})
        except (NameError, ZeroDivisionError):
            return None
    sign, *parts = condition
    truths = [truth(part, values) for part in parts]
    if sign == "not":
        return None if truths[0] is None else not truths[0]
    decisive = sign == "or"
    return decisive if decisive in truths else None if None in truths else not decisive


def text(condition):
    if isinstance(condition, str):
        return condition
    sign, *parts = condition
    return f"not ({text(parts[0])})" if sign == "not" else f"({f' {sign} '.join(map(text, parts))})"
