"""Documents with real paragraphs and known changes, made from the novels in authors/."""

import random
import re
from dataclasses import dataclass
from itertools import accumulate

LANGUAGES = ("en", "de", "ru", "cs", "zh")
# Han characters to a word.
_HAN = 1.75


@dataclass(frozen=True)
class Case:
    language: str
    kind: str
    units: list[str]
    cuts: list[int]  # the first unit of each segment after the first

    @property
    def text(self):
        return "\n".join(self.units)

    @property
    def changes(self):
        return [int(unit in self.cuts) for unit in range(1, len(self.units))]


def paragraphs(path):
    return [" ".join(p.split()) for p in re.split(r"\n\s*\n", path.read_text("utf-8")) if p.strip()]


class Shelf:
    """One language's novels."""

    def __init__(self, data, language, seed):
        self.language, self.random = language, random.Random(f"{language} {seed}")
        self.works = {f: paragraphs(f) for f in sorted((data / "authors" / language).glob("*/*"))}

    def other(self, work=None):
        """A work by another author."""
        return self.random.choice([f for f in self.works if not work or f.parent != work.parent])

    def words(self, unit):
        return len(unit) / _HAN if self.language == "zh" else len(unit.split())

    def passage(self, work, words):
        """Whole paragraphs with that many words, or as little more as fifty draws find."""
        units, found = self.works[work], []
        for _ in range(50):
            start, end, size = (first := self.random.randrange(len(units))), first, 0
            while end < len(units) and size < words:
                size, end = size + self.words(units[end]), end + 1
            found.append((size < words, abs(size - words), units[start:end]))
            if words <= size < 1.2 * words:
                break
        return min(found)[2]

    def case(self, kind, *parts):
        cuts = list(accumulate(map(len, parts)))[:-1]
        return Case(self.language, kind, [unit for part in parts for unit in part], cuts)

    def insertion(self, work, words=1500):
        units = self.works[work]
        at = self.random.randrange(len(units) // 5, len(units) * 4 // 5)
        return self.case("insertion", units[:at], self.passage(self.other(work), words), units[at:])

    def joined(self, sizes):
        """Passages of those sizes, each by another author than the one before."""
        work, parts = None, []
        for words in sizes:
            parts.append(self.passage(work := self.other(work), words))
        return self.case("joined" if len(sizes) > 1 else "excerpt", *parts)
