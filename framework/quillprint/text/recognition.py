"""How well a sample of text fits one language: by script, letters and function words."""

import math
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import repeat

import attrs

from quillprint.text import scanning, typography

_AROUND_WORDS = string.punctuation + string.digits + "…¿¡•·§°।॥،؛؟"
_UNSPACED = ("HAN", "KANA", *scanning.UNSPACED_SCRIPTS)
# A sample is taken in this many places, so that a preface or a quotation does not decide.
_WINDOWS = 4
# A language's own text has a foreign word now and then; a neighbour's has one for every few
# function words that the two share.
_MOST_FOREIGN = 0.12
# Letters enough to tell the main script by.
_SCRIPT_LETTERS = 60
# Japanese has a kana for every second character; Chinese quotes one now and then.
_MOST_KANA = 0.1


@cache
def script_of(character: str) -> str:
    """Return a letter's script as Unicode names it, such as LATIN or CJK; "" for a non-letter."""
    if not character.isalpha():
        return ""
    name = unicodedata.name(character, "").removeprefix("HALFWIDTH ").removeprefix("FULLWIDTH ")
    return name.partition(" ")[0]


@attrs.frozen(eq=False)
class Sample:
    """An excerpt of a text, normalized, from which its language is recognized."""

    text: str

    @classmethod
    def of(cls, text: str, start: int, end: int, size: int) -> "Sample":
        """Take about `size` characters, evenly spread over `text[start:end]`."""
        if end - start <= size:
            return cls(typography.normalize(text[start:end]))
        width, step = size // _WINDOWS, (end - start) // _WINDOWS
        starts = (start + i * step + (step - width) // 2 for i in range(_WINDOWS))
        return cls(
            typography.normalize(" ".join(_whole_words(text[i : i + width]) for i in starts))
        )

    @cached_property
    def letters(self) -> int:
        """The approximate number of letters. A Han character counts as a short word."""
        return sum(map(len, self.words)) * _weight(self.script)

    @property
    def has_spaces(self) -> bool:
        return self.script not in _UNSPACED

    def likeness(self, other: "Sample") -> float:
        """Return the cosine of two samples' word counts, which function words dominate."""
        ours, theirs = (Counter(map(str.lower, sample.words)) for sample in (self, other))
        shared = sum(ours[word] * theirs[word] for word in ours.keys() & theirs)
        return shared / (math.hypot(*ours.values()) * math.hypot(*theirs.values()))

    @cached_property
    def words(self) -> list[str]:
        return list(filter(None, map(str.strip, self.text.split(), repeat(_AROUND_WORDS))))

    @cached_property
    def script(self) -> str:
        """The main script: LATIN, CYRILLIC and so on, HAN, or KANA for Han mixed with kana."""
        if self.text.isascii():
            return "LATIN" if self.words else ""
        letters = "".join(self.words)
        scripts = Counter(map(script_of, letters[:: len(letters) // _SCRIPT_LETTERS + 1]))
        del scripts[""]
        han, kana = scripts.pop("CJK", 0), scripts.pop("HIRAGANA", 0) + scripts.pop("KATAKANA", 0)
        scripts["KANA" if kana > _MOST_KANA * han else "HAN"] = han + kana
        weights = {name: count * _weight(name) for name, count in sorted(scripts.items()) if count}
        return max(weights, key=weights.__getitem__, default="")


def _weight(script: str) -> int:
    """Return a script's weight in letters. A character for a syllable counts as three."""
    return 3 if script in ("HAN", "KANA", "HANGUL") else 1


def _whole_words(window: str) -> str:
    """Drop the cut words at both ends, which could pass for another language's short ones."""
    words = window.split()
    return " ".join(words[1:-1]) if len(words) > 6 else window


@attrs.frozen(eq=False)
class Profile:
    """The function words and letters that tell one language from the others."""

    fold: Callable[[str], str]
    function_words: frozenset[str]
    foreign_words: frozenset[str]
    alphabet: frozenset[str]  # empty where any letter of the script will do
    own_letters: str

    @cached_property
    def script(self) -> str:
        return Sample(" ".join(sorted(self.function_words))).script

    def share(self, sample: Sample) -> float:
        """Return the share of words that point to this language, or 0 if too many are foreign."""
        if self._unspaced:
            found = self._unspaced.findall(sample.text)
            return sum(map(len, found)) / max(sum(map(len, sample.words)), 1)
        if sample.script != self.script:
            return 0.0
        folded = self.fold("\n".join(sample.words))
        words = folded.split("\n")
        own: float = sum(map(self.function_words.__contains__, words))
        own += sum(map(folded.count, self.own_letters)) / 2  # a word may well have two
        foreign = sum(map(self.foreign_words.__contains__, words))
        if foreign <= _MOST_FOREIGN * own and self.alphabet:
            foreign += self._misspelt(sample.words, folded)
        return own / len(words) if foreign <= _MOST_FOREIGN * own else 0.0

    def _misspelt(self, words: Sequence[str], folded: str) -> int:
        """Count the words, names aside, with a letter of this script that the language lacks."""
        strange = {c for c in set(folded) - self.alphabet if script_of(c) == self.script}
        if not strange:
            return 0
        pairs = zip(words, folded.split("\n"), strict=True)
        return sum(not strange.isdisjoint(lower) and not word.istitle() for word, lower in pairs)

    @cached_property
    def _unspaced(self) -> re.Pattern[str] | None:
        """The pattern that finds function words anywhere, for a script without spaces."""
        if self.script not in _UNSPACED:
            return None
        longest_first = sorted(self.function_words, key=lambda word: (-len(word), word))
        return re.compile("|".join(map(re.escape, longest_first)))
