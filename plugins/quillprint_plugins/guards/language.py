"""A guard against comparing style across languages."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.text.detection import Guess, detect_language, language_conflict, language_warnings
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint.verification.verifier import Reference, left_out_warning

# Texts that share so many of their words are in one language, which is slower to detect.
_ONE_LANGUAGE = 0.35
# A few stray messages in another language, up to this share of the known words, change nothing.
_STRAY_SHARE = 0.05
_CONFLICT = "different languages: "
# More than one of a candidate's works is looked at, so that a stray text does not decide.
_WORKS_FOR_LANGUAGE = 3
# Among more candidates' works than this, one stray text in another language changes nothing.
_MOST_CHECKS = 300


@attrs.frozen
class SameLanguage(Guard):
    """Withholds the answer where the texts that it compares are in different languages.

    Reference texts in another language are left out. Candidates' texts are kept, with a warning.
    """

    switch = "same_language"
    heeds_left_out = True

    def clean(self, corpus: Corpus) -> tuple[Corpus, list[str]]:
        documents = [text.document for text in corpus]
        if not isinstance(corpus, Reference):
            some = documents[:: len(documents) // _MOST_CHECKS + 1]
            return corpus, list(language_warnings(some).values())
        foreign = language_warnings(documents)
        places = [place for place, document in enumerate(documents) if document in foreign]
        names = sorted(corpus.ids[place] for place in places)
        return corpus.without(places), left_out_warning("in another language", names)

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        return [case if case.reason else case.withhold(_mixed(case)) for case in cases]

    def veto(self, case: Case, ranking: Sequence[str], corpus: Corpus) -> str | None:
        """Refuse a winner who writes in another language, or who alone writes in the text's."""
        guess = _language(case.questioned)

        def is_foreign(author: str) -> bool:
            works = corpus.by_author[author][:_WORKS_FOR_LANGUAGE]
            return all(guess.differs_from(_language_of_work(corpus, work)) for work in works)

        if is_foreign(winner := ranking[0]):
            works = corpus.by_author[winner][:_WORKS_FOR_LANGUAGE]
            return language_conflict(case.questioned.document, [corpus.documents[n] for n in works])
        if all(map(is_foreign, ranking[1:])):
            return f"Only {winner} has texts in its language, so it is compared with nobody else."
        return None


def _mixed(case: Case) -> str | None:
    questioned = case.questioned.whole
    others = [
        text
        for text in case.known
        if _shared_words(questioned, text.whole) < _ONE_LANGUAGE
        and _language(questioned).differs_from(_language(text))
    ]
    if sum(text.word_count for text in others) <= _STRAY_SHARE * case.lengths.known:
        return None
    if not (conflict := language_conflict(questioned.document, [t.document for t in others])):
        return None
    return (
        f"Style cannot be compared across languages: {conflict.removeprefix(_CONFLICT)} "
        "Supply known texts in the questioned text's language only."
    )


def _language(text: Tokens) -> Guess:
    return text.memo("language", lambda whole: detect_language(whole.document))


def _language_of_work(corpus: Corpus, place: int) -> Guess:
    return corpus.memo(
        ("language", place), lambda _: detect_language(corpus.documents[place]), save=False
    )


def _shared_words(text: Tokens, other: Tokens) -> float:
    """The share of a text's words that the other uses too."""
    used = np.zeros(len(other.lexicon.forms), bool)
    used[other.ids] = True
    return np.count_nonzero(used.take(text.ids) & text.is_word) / text.word_count
