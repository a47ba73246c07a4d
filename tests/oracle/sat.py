"""Satisfiability, DIMACS and LRAT, from their definitions."""

import re
from itertools import product


def satisfiable(clauses):
    variables = sorted({abs(x) for clause in clauses for x in clause})
    return any(
        all(true.intersection(clause) for clause in clauses)
        for true in map(set, product(*((v, -v) for v in variables)))
    )


def read_dimacs(text):
    """The clauses, or None for a malformed file."""
    lines = [line.split() for line in text.replace("\r", "\n").split("\n")]
    header, *body = [words for words in lines if words and words[0][0] != "c"] or [[]]
    if len(header) != 4 or header[:2] != ["p", "cnf"] or not "".join(header[2:]).isdigit():
        return None
    if int(header[2]) > 10**17:
        return None
    clauses = [[]]
    for word in (word for words in body for word in words):
        if word == "0":
            clauses.append([])
        elif re.fullmatch(r"-?[1-9][0-9]*", word) and abs(int(word)) <= int(header[2]):
            clauses[-1].append(int(word))
        else:
            return None
    return None if clauses.pop() or len(clauses) != int(header[3]) else clauses


def propagate(true, clauses):
    """Extend `true` by units. True at a conflict, None at a clause that is no unit, else False."""
    if any(-x in true for x in true):
        return True
    for clause in clauses:
        free = {x for x in clause if -x not in true}
        if len(free) != 1:
            return None if free else True
        true |= free
    return False


def follows(live, clause, hints):
    if any(abs(hint) not in live for hint in hints):
        return False
    groups = [[None]]
    for hint in hints:
        if hint < 0:
            groups.append([-hint])
        else:
            groups[-1].append(live[hint])
    true = {-x for x in clause}
    found = propagate(true, groups[0][1:])
    if found is not False or not clause:
        return bool(found)
    candidates = {key for key, other in live.items() if -clause[0] in other}
    listed = {key: units for key, *units in groups[1:]}
    if len(listed) < len(groups) - 1 or not set(listed) <= candidates:
        return False
    return all(
        propagate(true | {-x for x in live[key] if x != -clause[0]}, listed.get(key, []))
        for key in candidates
    )


def as_binary(text):
    def encoded(number):
        code = 2 * abs(number) + (number < 0)
        groups = [code >> shift & 127 for shift in range(0, max(code.bit_length(), 1), 7)]
        return bytes([*(group + 128 for group in groups[:-1]), groups[-1]])

    steps = []
    for words in map(bytes.split, text.splitlines()):
        kind, numbers = (b"d", words[2:]) if words[1] == b"d" else (b"a", words)
        steps.append(kind + b"".join(encoded(int(number)) for number in numbers))
    return b"".join(steps)


def binary_lines(proof):
    """A line of text for each step. What is malformed gives a line that is malformed."""
    while proof:
        kind, proof = proof[:1], proof[1:]
        words = [b"0", b"d"] if kind == b"d" else []
        while words.count(b"0") < 2:
            found = re.match(rb"[\x80-\xff]{0,8}[\0-\x7f]", proof)
            code = found and sum(byte % 128 * 128**i for i, byte in enumerate(found[0]))
            if kind not in b"ad" or code in (None, 1):
                yield b"malformed"
                return
            words.append(b"%d" % (code // 2 * (-1) ** (code % 2)))
            proof = proof[found.end() :]
        yield b" ".join(words)


def first_fault(clauses, proof):
    """The first wrong line or step, or 0 if there is no empty clause, or None if all is well."""
    lines = binary_lines(proof) if proof[:1] in (b"a", b"d") else proof.split(b"\n")
    live, refuted = dict(enumerate(clauses, 1)), [] in clauses
    for number, line in enumerate(lines, 1):
        words = re.findall(rb"[^ \t\r]+", line)
        if not words or words[0].startswith(b"c"):
            continue
        deletes = words[1:2] == [b"d"]
        if deletes:
            del words[1]
        if not all(re.fullmatch(rb"-?[0-9]+", w) and abs(int(w)) <= 10**17 for w in words):
            return number
        key, *rest = map(int, words)
        if rest[-1:] != [0] or rest.count(0) != 2 - deletes or key < 1 - deletes:
            return number
        if deletes:
            if min(rest) < 0:
                return number
            live = {k: clause for k, clause in live.items() if k not in rest}
            continue
        clause, hints = rest[: rest.index(0)], rest[rest.index(0) + 1 : -1]
        if key in live or not follows(live, clause, hints):
            return number
        live[key] = clause
        refuted |= not clause
    return None if refuted else 0
