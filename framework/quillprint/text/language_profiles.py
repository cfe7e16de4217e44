"""How well a sample of text fits one language: by script, letters and function words."""

import math
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import repeat

import attrs

from quillprint.documents.normal_forms import unicode_normalize
from quillprint.text import scanning, typography

_AROUND_WORDS = string.punctuation + string.digits + "…¿¡•·§°।॥،؛؟"
_UNSPACED = ("HAN", "KANA", *scanning.UNSPACED_SCRIPTS)
# A sample is taken in this many places, so that a preface or a quotation does not decide.
_WINDOWS = 4
# The most foreign words for each of the language's function words. Its own texts have few, while a
# related language has one for every few function words that the two share.
_MOST_FOREIGN = 0.12
# The main script is judged from about this many letters.
_SCRIPT_LETTERS = 60
# Japanese has a kana for every second character; Chinese quotes one now and then.
_MOST_KANA = 0.1
# Texts in languages without a tokenizer are compared only if each has this many words.
_WORDS_TO_COMPARE = 120
# Cosines of word counts. One language gives about 0.75, German and Dutch 0.1.
_ALIKE_WORDS, _UNLIKE_WORDS, _UNRELATED_WORDS = 0.6, 0.25, 0.1
# Below this, as in Korean, Hebrew and Turkish, two texts of one language may share few words.
_LEAST_REPETITION = 0.0055
# The cosine of pairs of letters is over 0.9 in one language, and 0.6 between unrelated ones.
_ALIKE_PAIRS, _UNLIKE_PAIRS = 0.9, 0.72
# Those limits hold for these scripts. Syllabaries and abjads give lower cosines.
_ALPHABETS = ("LATIN", "CYRILLIC")
_ACCENTS = re.compile("[\u0300-\u036f]")


@cache
def script_of(character: str) -> str:
    """Return a letter's script as Unicode names it, such as LATIN or CJK; "" for a non-letter."""
    if not character.isalpha():
        return ""
    name = unicodedata.name(character, "").removeprefix("HALFWIDTH ").removeprefix("FULLWIDTH ")
    return name.partition(" ")[0]


@attrs.frozen(eq=False)
class TextSample:
    """An excerpt of a text, normalized, from which its language is recognized."""

    text: str

    @classmethod
    def of(cls, text: str, start: int, end: int, size: int) -> "TextSample":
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
        """Whether its script puts spaces between words."""
        return self.script not in _UNSPACED

    def differs_from(self, other: "TextSample") -> bool:
        """Return whether two samples in one script are surely in different languages.

        The evidence is their frequent words and their pairs of letters: the more one of them
        differs, the less the other has to. Close relatives pass for one language.
        """
        if not (self.has_spaces and min(len(self.words), len(other.words)) >= _WORDS_TO_COMPARE):
            return False
        ours, theirs = self, other
        if self is self._unaccented or other is other._unaccented:  # as some people type
            ours, theirs = self._unaccented, other._unaccented
        words = ours._word_counts.cosine(theirs._word_counts)
        if words >= _ALIKE_WORDS:
            return False
        repetition = min(ours._word_counts.repetition, theirs._word_counts.repetition)
        has_frequent_words = repetition >= _LEAST_REPETITION
        if self.script not in _ALPHABETS:
            return has_frequent_words and words < _UNRELATED_WORDS
        pairs = ours._letter_pairs.cosine(theirs._letter_pairs)
        is_suspect = has_frequent_words and words < _UNLIKE_WORDS
        return pairs < (_ALIKE_PAIRS if is_suspect else _UNLIKE_PAIRS)

    @cached_property
    def _unaccented(self) -> "TextSample":
        text, accents = _ACCENTS.subn("", unicode_normalize("NFD", self.text))
        return TextSample(text) if accents else self

    @cached_property
    def _word_counts(self) -> "_Counts":
        return _Counts(Counter(map(str.lower, self.words)))

    @cached_property
    def _letter_pairs(self) -> "_Counts":
        """The pairs of adjacent letters, without those of words in another script."""
        text = " ".join(word for word in self.words if script_of(word[0]) == self.script).lower()
        return _Counts(Counter(map(str.__add__, text, text[1:])))

    @cached_property
    def words(self) -> list[str]:
        """The words as white space parts them, without the punctuation around them."""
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


@attrs.frozen(eq=False)
class _Counts:
    """How often each word, or each pair of letters, occurs in a sample."""

    counts: Counter[str]

    @cached_property
    def repetition(self) -> float:
        """The chance that two different places hold the same item: Simpson's index."""
        repeats = sum(count * (count - 1) for count in self.counts.values())
        return max(repeats, 1) / self._size**2

    def cosine(self, other: "_Counts") -> float:
        """Estimate the cosine of the two distributions, without the bias of small samples."""
        ours, theirs = self.counts, other.counts
        shared = sum(ours[item] * theirs[item] for item in ours.keys() & theirs)
        return shared / (self._size * other._size) / math.sqrt(self.repetition * other.repetition)

    @cached_property
    def _size(self) -> int:
        return max(self.counts.total(), 1)


def _evidence(foreign_words: Iterable[str]) -> float:
    """Count foreign words, but discount the commonest, which may be a writer's habit."""
    counts = Counter(foreign_words)
    commonest = max(counts.values(), default=0)
    return counts.total() - commonest + math.sqrt(commonest)


def _weight(script: str) -> int:
    """Return a script's weight in letters. A character for a syllable counts as three."""
    return 3 if script in ("HAN", "KANA", "HANGUL") else 1


def _whole_words(window: str) -> str:
    """Drop the cut words at both ends, which could pass for another language's short ones."""
    words = window.split()
    return " ".join(words[1:-1]) if len(words) > 6 else window


@attrs.frozen(eq=False)
class LanguageProfile:
    """The function words and letters that tell one language from the others."""

    fold: Callable[[str], str]
    function_words: frozenset[str]
    foreign_words: frozenset[str]
    alphabet: frozenset[str]  # empty where any letter of the script will do
    own_letters: str

    @cached_property
    def script(self) -> str:
        return TextSample(" ".join(sorted(self.function_words))).script

    def share(self, sample: TextSample) -> float:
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
        foreign = _evidence(filter(self.foreign_words.__contains__, words))
        if foreign <= _MOST_FOREIGN * own and self.alphabet:
            foreign += _evidence(self._misspelt(sample.words, folded))
        return own / len(words) if foreign <= _MOST_FOREIGN * own else 0.0

    def _misspelt(self, words: Sequence[str], folded: str) -> list[str]:
        """Return the words, names aside, with a letter of this script that the language lacks."""
        strange = {c for c in set(folded) - self.alphabet if script_of(c) == self.script}
        if not strange:
            return []
        pairs = zip(words, folded.split("\n"), strict=True)
        return [lower for word, lower in pairs if not (strange.isdisjoint(lower) or word.istitle())]

    @cached_property
    def _unspaced(self) -> re.Pattern[str] | None:
        """The pattern that finds function words anywhere, for a script without spaces."""
        if self.script not in _UNSPACED:
            return None
        longest_first = sorted(self.function_words, key=lambda word: (-len(word), word))
        return re.compile("|".join(map(re.escape, longest_first)))
