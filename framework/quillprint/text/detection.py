"""Finding the language of a text among those of the installed tokenizers."""

import heapq
import zlib
from collections import Counter
from collections.abc import Sequence

import attrs

from quillprint.discovery import cached_until_registering, catalogue
from quillprint.documents import Document
from quillprint.errors import PluginError
from quillprint.text.language_profiles import TextSample
from quillprint.text.tokenizer import Tokenizer

# The sample sizes, in characters, that are tried in turn. The first decides for most texts.
_SAMPLE_SIZES = (400, 1600, 6000)
# A sample decides if its share of a language's function words is this many times that language's
# `least_function_share`.
_CLEAR = 1.6
# The letters needed to be sure of a script, of a language, and that no installed language fits.
_LETTERS_FOR_SCRIPT, _LETTERS_FOR_LANGUAGE, _LETTERS_FOR_NONE = 30, 120, 400
# A corpus's language is a vote among this many texts, or among the first few if they agree.
_VOTERS, _UNANIMOUS = 48, 8
# A text that reaches this fraction of `least_function_share` may still be in the language. Text
# messages and text typed without accents often score that low.
_POSSIBLE = 0.5


@attrs.frozen
class Guess:
    """A text's ISO 639-1 code, or None where no installed language fits, and its main script."""

    code: str | None
    script: str
    # Whether the text was long enough to rule out other languages.
    sure: bool
    _sample: TextSample = attrs.field(eq=False, repr=False)
    # The installed languages that the text may be in: `code` alone, if there is one.
    _possible: frozenset[str] = attrs.field(eq=False, repr=False)

    def differs_from(self, other: "Guess") -> bool:
        """Whether the two texts are surely in different languages."""
        if min(self._sample.letters, other._sample.letters) < _LETTERS_FOR_SCRIPT:
            return False
        if self.script != other.script:
            return True
        if not (self.sure and other.sure):
            return False
        if self.code or other.code:
            return self.code not in other._possible and other.code not in self._possible
        return self._possible.isdisjoint(other._possible) and self._sample.differs_from(
            other._sample
        )

    def rules_out(self, code: str) -> bool:
        """Whether the text is surely not in the language with this code."""
        is_known = self.code is not None or code in installed_languages()
        return self.sure and is_known and code not in self._possible

    def __str__(self) -> str:
        if self.code:
            return f'"{self.code}"'
        return f"another language ({self.script.title()} script)"


def detect_language(document: Document) -> Guess:
    """Detect a text's language from a sample, so the cost does not grow with its length."""
    start, end = max(document.own_ranges, key=lambda span: span[1] - span[0])
    for size in _SAMPLE_SIZES:
        sample = TextSample.of(document.text, start, end, size)
        fits = _fits(sample)
        code, fit = next(((code, fit) for code, fit in fits.items() if fit >= 1), (None, 0.0))
        if fit >= _CLEAR or size >= end - start or (not fits and size > _SAMPLE_SIZES[0]):
            break
    sure = sample.letters >= (_LETTERS_FOR_LANGUAGE if code else _LETTERS_FOR_NONE)
    return Guess(code, sample.script, sure, sample, frozenset([code] if code else fits))


def main_language(documents: Sequence[Document]) -> str | None:
    """Return the language of most of the texts, or None if it is no installed one."""
    voters = heapq.nsmallest(_VOTERS, documents, key=_fingerprint)
    votes: Counter[str | None] = Counter()
    short = []
    for document in voters:
        if (guess := detect_language(document)).sure:
            votes[guess.code] += 1
            if votes[guess.code] == votes.total() == _UNANIMOUS:
                return guess.code
        else:
            short.append(document.text)
    if short:
        together = detect_language(Document("", "\n".join(short)))
        votes[together.code] += len(short) if together.sure else not votes
    return next((code for code, count in votes.items() if 2 * count > votes.total()), None)


def language_conflict(questioned: Document, known: Sequence[Document]) -> str | None:
    """Return a message if a known text is in another language than the questioned."""
    guess = detect_language(questioned)
    for document in known:
        if guess.differs_from(other := detect_language(document)):
            return _difference(questioned, guess, document.id, other)
    return None


def language_warnings(documents: Sequence[Document]) -> dict[Document, str]:
    """Return a warning for each document that is not in the majority's language."""
    guesses = [detect_language(document) for document in documents]
    sure = [pair for pair in zip(documents, guesses, strict=True) if pair[1].sure]
    if not sure:
        return {}
    counts = Counter(guess for _, guess in sure)
    usual = max(sorted(counts, key=str), key=counts.__getitem__)
    alike = heapq.nsmallest(5, (p for p in sure if p[1] == usual), key=lambda p: _fingerprint(p[0]))
    # Languages without a tokenizer share a guess, so take a text that is like the others.
    model, usual = min(alike, key=lambda p: sum(p[1].differs_from(guess) for _, guess in alike))
    others = model.id if counts[usual] == 1 else "the main body of texts"
    return {
        document: _difference(document, guess, others, usual)
        for document, guess in zip(documents, guesses, strict=True)
        if guess.differs_from(usual)
    }


@cached_until_registering
def installed_languages() -> dict[str, Tokenizer]:
    """Return one tokenizer for each language, preferring the bundled ones."""
    found: dict[str, Tokenizer] = {}
    for entry in catalogue().of_kind(Tokenizer.kind):
        try:
            tokenizer = entry.load()()
        except (PluginError, TypeError):  # broken, or with an option that must be given
            continue
        if isinstance(tokenizer, Tokenizer) and tokenizer.language:
            found.setdefault(tokenizer.language, tokenizer)
    return found


def _fits(sample: TextSample) -> dict[str, float]:
    """Score each possible language, best first, by its share of function words over its minimum."""
    found = []
    for code, tokenizer in installed_languages().items():
        try:
            share = tokenizer.recognize(sample)
            fit = share / max(tokenizer.least_function_share, 1e-9)
        except Exception:  # a broken plugin fails only the recipes that name it
            continue
        if fit >= _POSSIBLE:
            found.append((share, code, fit))
    return {code: fit for _, code, fit in sorted(found, key=lambda item: -item[0])}


def _difference(document: Document, guess: Guess, others: str, theirs: Guess) -> str:
    if guess == theirs:
        return f"{document.id} and {others} seem to be in different languages."
    return f"different languages: {document.id} is in {guess}, but {others} is in {theirs}."


def _fingerprint(document: Document) -> tuple[int, str]:
    """Return a sort key that depends on the text alone and is unrelated to its language."""
    start = f"{len(document.text)} {document.text[:200]}"
    return zlib.crc32(start.encode("utf-8", "surrogatepass")), document.text
