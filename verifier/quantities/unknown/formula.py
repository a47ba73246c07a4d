"""A formula with a variable for each word and each sample, true if the unknown class realises it.

Every literal that this module hands out has a meaning, and its clauses only define that meaning.
So each class gives a model, until somebody adds a clause that asks for something.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import refuse_above

Sample = tuple[int, ...]  # a label for each point, or FREE. A word has no FREE
Clause = list[int]

FREE = -1
MAX_WORDS = 1 << 14
MAX_LITERALS = 10_000_000


class Renaming:
    """The label y at the point x becomes the label `labels[x][y]` at the point `points[x]`."""

    def __init__(self, points: Iterable[int], labels: Iterable[Iterable[int]]) -> None:
        self.points = list(points)
        self.labels = [list(row) for row in labels]
        self._sources = sorted(range(len(self.points)), key=self.points.__getitem__)
        self._images = [[*row, FREE] for row in self.labels]  # the index FREE is the last one

    def __call__(self, sample: Sample) -> Sample:
        return tuple([self._images[x][sample[x]] for x in self._sources])


def rotation(points: int, labels: int, steps: int = 1) -> Renaming:
    return Renaming([(x + steps) % points for x in range(points)], [range(labels)] * points)


def orbit(sample: Sample, renamings: Sequence[Renaming]) -> list[Sample]:
    """A sample's images under all products of the renamings."""
    found, known = [sample], {sample}
    for reached in found:  # the images of all earlier ones have been found
        for rename in renamings:
            if (image := rename(reached)) not in known:
                known.add(image)
                found.append(image)
    return found


def given(sample: Sample, point: int, label: int) -> Sample:
    """The same sample, but for its label at one point."""
    return (*sample[:point], label, *sample[point + 1 :])


class Unknown:
    """A set of words, which the renamings of `closed_under` map onto itself.

    Samples that those renamings take to each other share a variable. The least stands for all.
    """

    def __init__(
        self,
        points: int,
        labels: int,
        closed_under: Sequence[Renaming] = (),
        within: "Unknown | None" = None,
    ) -> None:
        self.points, self.labels, self.closed_under = points, labels, closed_under
        self.cnf: Cnf = within.cnf if within else Cnf(f"class-on-{points}-points")
        self._whole = within or self
        self._name = len(self.cnf.variables)  # tells it from other sets in the same formula
        self._literals = 0
        self._least: dict[Sample, Sample] = within._least if within else {}
        self._seen: dict[Sample, int] = {}
        self._declare()

    def _declare(self) -> None:
        """Make the variables on which all others depend."""
        refuse_above(MAX_WORDS, self.labels**self.points, "possible words")
        words = product(range(self.labels), repeat=self.points)
        self.members = {word: self.seen(word) for word in words}

    def add(self, clause: Iterable[int]) -> None:
        literals = list(dict.fromkeys(clause))
        self.reserve(len(literals))
        self.cnf.add(*literals)

    def reserve(self, literals: int) -> None:
        """Raise PastLimit if the formula has no room for so many more literals."""
        self._whole._literals += literals
        refuse_above(MAX_LITERALS, self._whole._literals, "literals or more in a formula")

    def fresh(self) -> int:
        """A variable with no meaning yet."""
        return self.cnf.var("auxiliary", len(self.cnf.variables))

    def either(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly if one of these is."""
        distinct = sorted(set(literals))
        if len(distinct) == 1:
            return distinct[0]
        name = ("either", *distinct)
        if name not in self.cnf.variables:
            whole = self.cnf.var(*name)
            self.add([-whole, *distinct])
            for literal in distinct:
                self.add([whole, -literal])
        return self.cnf.variables[name]

    def every(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly if all of these are."""
        return -self.either(-literal for literal in literals)

    def least(self, sample: Sample) -> Sample:
        """The least of a sample's images under products of the renamings."""
        if not self.closed_under:
            return sample
        if sample not in self._least:
            images = orbit(sample, self.closed_under)
            self.reserve(len(images))
            self._least |= dict.fromkeys(images, min(images))
        return self._least[sample]

    def seen(self, sample: Sample) -> int:
        """The literal "some member extends this sample"."""
        sample = self.least(sample)
        if sample not in self._seen:
            if FREE in sample:
                self._seen[sample] = self.either(self.at(sample, sample.index(FREE)))
            else:
                self._seen[sample] = self.cnf.var("member", self._name, *sample)
        return self._seen[sample]

    def at(self, sample: Sample, point: int) -> list[int]:
        """For each label, whether the sample is realised with that label at this point."""
        return [self.seen(given(sample, point, label)) for label in range(self.labels)]

    def ray(self, sample: Sample, point: int) -> int:
        """The literal "the sample is realised with some other label at this point of it"."""
        others = [label for label in range(self.labels) if label != sample[point]]
        return self.either(self.seen(given(sample, point, label)) for label in others)

    def splits(self, sample: Sample) -> dict[int, int]:
        """For each free point, the literal "two members that extend the sample differ there"."""
        return {
            x: self.either(map(self.every, combinations(self.at(sample, x), 2)))
            for x in range(self.points)
            if sample[x] == FREE
        }

    def splits_somewhere(self, sample: Sample) -> Clause:
        """A clause that can be made true exactly if the sample splits at some point."""
        return list(self.splits(sample).values())

    def sets(self, size: int) -> Iterator[tuple[int, ...]]:
        return combinations(range(self.points), size)

    def on(self, points: Sequence[int], labels: Iterable[Sequence[int]] = ()) -> Iterator[Sample]:
        """The samples on these points: all, or those with one of the listed labels at each."""
        allowed = dict(zip(points, labels or [range(self.labels)] * len(points), strict=True))
        return product(*(allowed.get(x, [FREE]) for x in range(self.points)))

    def samples(self, size: int) -> Iterator[Sample]:
        """The samples of so many points, each standing for all its images."""
        every_one = (sample for points in self.sets(size) for sample in self.on(points))
        return (sample for sample in every_one if self.least(sample) == sample)

    def subclass(self) -> "Unknown":
        """Another unknown set of words, within this one and closed under the same renamings."""
        part = Unknown(self.points, self.labels, self.closed_under, within=self)
        for word in self.samples(self.points):
            self.add([-part.members[word], self.members[word]])
        return part

    def inhabited(self) -> Clause:
        """The clause "there is a member"."""
        return self.at((FREE,) * self.points, 0)
