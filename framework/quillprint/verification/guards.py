"""When no ratio is due. Each reason says what to supply."""

from collections.abc import Sequence

import attrs

from quillprint.components import option
from quillprint.text.detection import Guess, detect_language, language_conflict
from quillprint.text.tokens import Tokens
from quillprint.verification.lengths import Lengths
from quillprint.verification.suitability import Standing

NO_REFERENCE = (
    "There is no reference, so nothing shows how common this style is. Supply texts of the same "
    "kind by other authors (--reference)."
)
# Text in the reference's language has over half of its share of common words, whatever its kind.
_LEAST_COVERAGE = 1 / 3
# Both sides far out makes strangers look alike, and counts most. One side far out makes one
# author look like two, but may just be an unusual author.
_WEIGHT_OF_THE_FURTHER = 0.25
_CONFLICT = "different languages: "
_SIDES = "The questioned text is", "The known texts are"


@attrs.frozen
class Guards:
    """The limits within which a ratio is given."""

    min_words: int = option(60, "The fewest words on each side.", at_least=1)
    min_authors: int = option(5, "The fewest authors in the reference.", at_least=4)
    max_strangeness: float | None = option(
        1.0, "How unlike the reference a case may be; 1 passes 97 in 100 good cases.", above=0
    )
    same_language: bool = option(True, "Withhold the ratio where the languages differ.")
    cut_overlap: bool = option(True, "Cut out passages that both sides have.")

    def too_short(self, lengths: Lengths, was_cut: bool) -> str | None:
        if lengths.shorter >= self.min_words:
            return None
        return (
            f"There is too little text{', once the overlap is cut out' * was_cut}: "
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
        # A text that stands in many cases is looked at once.
        ours, *theirs = (t.memo("language", _language) for t in (questioned, *known))
        others = [
            t.document for t, guess in zip(known, theirs, strict=True) if ours.differs_from(guess)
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
            subject = "The case's texts are" if all(foreign) else _SIDES[foreign.index(True)]
            return (
                f"{subject} not in the language of the reference, as its common words are "
                "missing. Supply questioned, known and reference texts in one language."
            )
        nearer, further = sorted((questioned.strangeness, known.strangeness))
        strangeness = nearer + _WEIGHT_OF_THE_FURTHER * (further - nearer)
        if self.max_strangeness is None or strangeness <= self.max_strangeness:
            return None
        if nearer > self.max_strangeness / 2:
            return (
                "The reference is unsuitable: the questioned and the known texts are both unlike "
                "it, which would make any two authors look alike. Supply a reference of the same "
                "genre, period and spelling."
            )
        return (
            f"{_SIDES[known.strangeness > questioned.strangeness]} of another kind than the "
            "reference and the other side, which would make even one author look like two. "
            "Supply known texts and a reference of the questioned text's genre and period."
        )


def _language(text: Tokens) -> Guess:
    return detect_language(text.document)
