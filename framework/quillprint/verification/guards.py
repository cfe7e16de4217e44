"""When no ratio is due. Each reason says what to supply."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.components import option
from quillprint.text.detection import Guess, detect_language, language_conflict
from quillprint.text.tokens import Tokens
from quillprint.verification.conventions import subject_of
from quillprint.verification.lengths import Lengths
from quillprint.verification.suitability import Standing, strangeness_of

NO_REFERENCE = (
    "There is no reference, so nothing shows how common this style is. Supply texts of the same "
    "kind by other authors (--reference)."
)
ALL_LEFT_OUT = (
    "Nothing is left of the reference without the case's own texts and their authors. Supply a "
    "reference by other authors, and known texts by the candidate alone."
)
# Text in the reference's language has over half of its share of common words, whatever its kind.
_LEAST_COVERAGE = 1 / 3
# From this share of the limit on, a ratio for one author fades, so that there is no cliff.
_FADES_FROM = 0.6
# Texts that share so many of their words are in one language, which is slower to detect.
_ONE_LANGUAGE = 0.35
_CONFLICT = "different languages: "


@attrs.frozen
class Guards:
    """The limits within which a ratio is given."""

    min_words: int = option(60, "The fewest words on each side.", at_least=1)
    min_authors: int = option(4, "The fewest authors in the reference.", at_least=4)
    max_strangeness: float | None = option(
        1.0, "How unlike the reference a case may be; 1 passes 98 in 100 good cases.", above=0
    )
    same_language: bool = option(True, "Withhold the ratio where the languages differ.")
    cut_overlap: bool = option(True, "Cut out shared passages, repeats and recurring lines.")
    same_typing: bool = option(
        True, "Cut out markup, and withhold the ratio for odd capitals or word order."
    )

    def too_short(self, lengths: Lengths, was_cut: bool) -> str | None:
        if lengths.shorter >= self.min_words:
            return None
        return (
            f"There is too little text{', once overlap and repeats are cut out' * was_cut}: "
            f"{lengths.questioned:,} questioned and {lengths.known:,} known words, where each "
            f"side needs {self.min_words}. Supply more; short messages by one hand can count as "
            "one text (--join)."
        )

    def too_few_authors(self, authors: int) -> str | None:
        if authors >= self.min_authors:
            return None
        return (
            f"The reference is too small: a ratio needs {self.min_authors} other authors with "
            f"enough text, and it has {authors}. Supply more, each in a folder of their own."
        )

    def mixed_languages(self, questioned: Tokens, known: Sequence[Tokens]) -> str | None:
        if not self.same_language:
            return None
        others = [
            text.document
            for text in known
            if _shared_words(questioned, text) < _ONE_LANGUAGE
            and _language(questioned).differs_from(_language(text))
        ]
        if not (others and (conflict := language_conflict(questioned.document, others))):
            return None
        return (
            f"Style cannot be compared across languages: {conflict.removeprefix(_CONFLICT)} "
            "Supply known texts in the questioned text's language only."
        )

    def unsuitable(self, questioned: Standing, known: Standing) -> str | None:
        foreign = [side.coverage < _LEAST_COVERAGE for side in (questioned, known)]
        if self.same_language and any(foreign):
            return (
                f"{subject_of(foreign)} not in the language of the reference, as its common words "
                "are missing. Supply questioned, known and reference texts in one language."
            )
        limit = self.max_strangeness
        if limit is None or strangeness_of(questioned, known) <= limit:
            return None
        nearer, further = sorted((questioned, known), key=lambda side: side.strangeness)
        if nearer.strangeness > limit / 2 or nearer.words < further.words:
            return (
                "The reference is unsuitable: the case's texts are unlike "
                "it, which would make any two authors look alike. Supply a reference of the same "
                "genre, period and spelling."
            )
        return (
            f"{subject_of([further is questioned, further is known])} of another kind than the "
            "reference and the other side, which would make even one author look like two. "
            "Supply known texts and a reference of the questioned text's genre and period."
        )

    def strangeness(self, questioned: Standing, known: Standing) -> float:
        """The case's, or that of a typical one where this guard is off."""
        return 0.0 if self.max_strangeness is None else strangeness_of(questioned, known)

    def trust(self, strangeness: float) -> float:
        """The share of a positive log ratio that stands: 1, down to 0 at the limit."""
        if self.max_strangeness is None:
            return 1.0
        room = 1 - strangeness / self.max_strangeness
        return min(max(room / (1 - _FADES_FROM), 0), 1)


def _language(text: Tokens) -> Guess:
    return text.memo("language", lambda whole: detect_language(whole.document))


def _shared_words(text: Tokens, other: Tokens) -> float:
    """The share of a text's words that the other uses too."""
    used = np.zeros(len(other.lexicon.forms), bool)
    used[other.ids] = True
    return np.count_nonzero(used.take(text.ids) & text.is_word) / text.word_count
