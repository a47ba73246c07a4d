"""Compression schemes by SAT. A sample joins the formula once a proposed scheme fails on it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from verifier.kernel.bits import Marks
from verifier.kernel.cnf import Cnf
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.kernel import conquer, sat
from verifier.provers.kernel.splitting import Splitter
from verifier.provers.quantities.teaching import hardest
from verifier.quantities.compression import (
    Compression,
    Decoding,
    OrderCompression,
    UnlabeledCompression,
)
from verifier.quantities.teaching import RecursiveTeaching

_LITERALS = 5_000_000  # past this, only bounds are given
_AT_ONCE = 2_000_000  # up to so many literals, the second round has every sample
_DECODED = 2_000_000_000  # entries × masks of a decoder that is worth checking
_CONFLICTS = 10_000  # in a brief try
_FEW = 16  # hypotheses, up to which SAT alone finds the lower bound for an order
_FIRST = 500  # samples that a round may add at least; it may also double their number


Reader = Callable[[Cnf, set[int], int], tuple[Evidence, Marks]]


def _from_below(
    question: Compression | OrderCompression, job: Job, first: Callable[[int], Marks], read: Reader
) -> Iterator[Evidence]:
    """Try each size in turn: briefly, so as to have some scheme, and then for as long as it takes.

    `first` marks samples to begin with. `read` turns a model into evidence, if it is any, and marks
    the samples on which it fails.
    """
    for is_brief in (True, False):
        for size in range(int(job.answer.lower or 0), question.codes.shape[1] + 1):
            samples = _some(first(size), _FIRST)
            while job.answer.at_most(size) is None:
                if question.literals(size, samples) > _LITERALS:
                    break
                cnf = question.formula(size, samples)
                if is_brief:
                    outcome = sat.solve(cnf, job, _CONFLICTS)
                else:
                    outcome = conquer.solve(Splitter(cnf), job)
                if (proof := outcome.proof) is not None:
                    yield {"by": "refutation", "size": size, "samples": samples, "proof": proof}
                if outcome.model is None:
                    break
                evidence, failed = read(cnf, outcome.model, size)
                if evidence:
                    yield evidence
                samples = np.vstack([samples, _some(failed, max(_FIRST, len(samples)))])
                everything = np.argwhere(first(size) | _marked(samples, failed.shape))
                if question.literals(size, everything) <= _AT_ONCE:
                    samples = everything
            if question.literals(size, samples) > _LITERALS:
                break


def _some(marked: Marks, most: int) -> Ints:
    """Some of the marked pairs of a hypothesis and a mask: the shortest samples first."""
    pairs = np.argwhere(marked)
    pairs = np.random.default_rng(0).permutation(pairs)
    return pairs[np.argsort(np.bitwise_count(pairs[:, 1]), kind="stable")[:most]]


def _marked(samples: Ints, shape: tuple[int, ...]) -> Marks:
    marks = np.zeros(shape, bool)
    marks[samples[:, 0], samples[:, 1]] = True
    return marks


def _distinct_samples(question: Compression) -> Marks:
    """Marks one pair of a hypothesis and a mask for each realizable sample."""
    repeated = np.zeros((len(question.codes), len(question.masks)), bool)
    for h, word in enumerate(question.codes):
        repeated[h, (question.codes[:h] == word) @ question.bits] = True
    for bit in question.bits:
        repeated |= repeated[:, question.masks | bit]
    return question.realizable & ~repeated


def _decoder(question: Compression, cnf: Cnf, model: set[int]) -> list[Decoding]:
    """The outputs that a model gives, shortest input first. An open label is the first one."""
    width = question.codes.shape[1]
    empty = (), (() if question.sees_labels else None)
    outputs: dict[Any, Ints] = {empty: np.zeros(width, np.int64)}
    for seen, x, y in sat.true_names(cnf, model, "output"):
        outputs.setdefault(seen, np.zeros(width, np.int64))[x] = y
    decoder = []
    for points, labels in sorted(outputs, key=lambda seen: (len(seen[0]), seen)):
        shown = None if labels is None else np.array(labels, np.int64)
        decoder.append(Decoding(np.array(points, np.int64), shown, outputs[points, labels]))
    return decoder


def _good_order(question: OrderCompression) -> tuple[Ints, Marks]:
    """The best of a few orders, and its incompressible samples. None is longer than `star`."""
    codes, lengths = question.codes, np.bitwise_count(question.masks)
    agreement = sum(np.bincount(column + 1)[column + 1] for column in codes.T)
    central = np.argsort(-agreement, kind="stable")
    outwards = np.argsort((codes != codes[central[0]]).sum(axis=1), kind="stable")
    orders = [question.everyone, central, outwards, np.lexsort(codes.T)]
    tried = [(order, question.incompressible(order)) for order in orders]
    return min(tried, key=lambda pair: lengths[pair[1].any(axis=0)].max())


def _first_consistent(question: Compression) -> Iterator[Evidence]:
    """The decoder that gives the first consistent member of an order, with any gaps filled."""
    _, samples = _good_order(OrderCompression(question.codes))
    if samples.sum() * len(question.masks) <= _DECODED:
        entries = []
        for h, mask in _some(samples, _DECODED).tolist():
            word, points = question.codes[h], question.points_of(mask)
            entries.append([points, word[points], np.maximum(word, 0)])
        yield {"by": "decoder", "entries": entries}


@proves(UnlabeledCompression, "*")
@proves(Compression, "*")
def decoder(question: Compression, job: Job) -> Iterator[Evidence]:
    distinct = _distinct_samples(question)
    words = distinct.sum(axis=0)
    lengths = np.bitwise_count(question.masks)
    for length in range(1, question.codes.shape[1] + 1):
        masks = np.flatnonzero(lengths == length)
        points = np.array(question.points_of(int(masks[words[masks].argmax()])))
        most = words[masks].max()
        while question.compressed_samples(size := int(job.answer.lower or 0), points) < most:
            yield {"by": "counting", "size": size, "points": points}
    if question.sees_labels and job.method == "auto":
        yield from _first_consistent(question)

    def scheme(cnf: Cnf, model: set[int], size: int) -> tuple[Evidence, Marks]:
        entries = _decoder(question, cnf, model)
        failed = question.failures(entries) & distinct
        evidence = {"by": "decoder", "entries": [list(entry) for entry in entries]}
        return ({} if failed.any() else evidence), failed

    yield from _from_below(question, job, lambda size: distinct, scheme)


@proves(OrderCompression, "*")
def order(question: OrderCompression, job: Job) -> Iterator[Evidence]:
    count = len(question.codes)
    lengths = np.bitwise_count(question.masks)

    def too_long(order: Ints, size: int) -> Marks:
        return question.incompressible(order) & (lengths > size)

    def scheme(cnf: Cnf, model: set[int], size: int) -> tuple[Evidence, Marks]:
        found = np.argsort(sat.places(cnf, model, count))
        return {"by": "order", "order": found}, too_long(found, size)

    yield {"by": "order", "order": _good_order(question)[0]}
    if count > _FEW and not question.is_partial:
        yield from _stuck(RecursiveTeaching(question.codes), job)
    yield from _from_below(question, job, lambda size: too_long(question.everyone, size), scheme)


def _stuck(teaching: RecursiveTeaching, job: Job) -> Iterator[Evidence]:
    """The subclass that is hardest to teach, if that is soon refuted."""
    hard, size = hardest(teaching, teaching.everyone)
    proof = sat.solve(teaching.formula(hard, size - 1), job, 10 * _CONFLICTS).proof
    if proof is not None:
        yield {"by": "stuck", "hard": hard, "size": size - 1, "proof": proof}
