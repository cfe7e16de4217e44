"""The candidates' works: put in order, checked, and without those that are there twice."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import attrs

from quillprint.attribution.attributor import Candidates
from quillprint.attribution.editions import repeats
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.texts import Texts, as_documents, by_author
from quillprint.storage import stored
from quillprint.text.detection import Guess, detect_language, language_conflict
from quillprint.text.tokens import Tokens
from quillprint.verification.roster import fingerprint

# With less, a candidate's style is barely sketched, and their own texts often go to others.
_THIN_WORDS = 500
# Below this share of the largest candidate's words the comparison is uneven, up to an ample amount.
_THIN_SHARE, _AMPLE_WORDS = 0.1, 5000
_MOST_NAMED, _MOST_WARNINGS = 5, 20
# More than one, so that a stray text in another language does not decide.
_WORKS_FOR_LANGUAGE = 3


@stored("attribution corpus")
@attrs.frozen(eq=False, repr=False)
class Corpus:
    """One entry for each work. The texts are kept to verify a winner and to leave a work out."""

    ids: tuple[str, ...]
    authors: tuple[str, ...]
    texts: tuple[str, ...]
    # Filled where it is made, as a fitted folder does not hold the documents' annotations.
    _given: list[Document] = attrs.field(factory=list, init=False)

    @classmethod
    def of(cls, works: Sequence[Tokens]) -> "Corpus":
        documents = [work.document for work in works]
        corpus = cls(
            tuple(document.id for document in documents),
            tuple(document.author or "" for document in documents),
            tuple(document.text for document in documents),
        )
        corpus._given.extend(documents)
        return corpus

    @cached_property
    def documents(self) -> list[Document]:
        return self._given or list(map(Document, self.ids, self.texts, self.authors))

    @cached_property
    def works(self) -> dict[str, list[Document]]:
        return by_author(self.documents)

    @cached_property
    def _languages(self) -> dict[str, list[Guess]]:
        return {}

    def named(self, works: Iterable[int]) -> str:
        return listed(f"{self.ids[work]} ({self.authors[work]})" for work in works)

    def decided_by_language(self, document: Document, ranking: Iterable[str]) -> str | None:
        """Why a ranking says nothing of style: the winner, or all else, is in another language."""
        guess, (winner, *others) = detect_language(document), ranking
        if self._is_foreign(guess, winner):
            return language_conflict(document, self.works[winner][:_WORKS_FOR_LANGUAGE])
        if all(self._is_foreign(guess, author) for author in others):
            return f"Only {winner} has texts in its language, so it is compared with nobody else."
        return None

    def _is_foreign(self, guess: Guess, author: str) -> bool:
        if author not in self._languages:
            some = self.works[author][:_WORKS_FOR_LANGUAGE]
            self._languages.setdefault(author, list(map(detect_language, some)))
        return all(map(guess.differs_from, self._languages[author]))


def as_candidates(texts: Texts) -> list[Document]:
    documents = as_documents(texts, "candidates")
    named = map(str, texts) if isinstance(texts, Mapping) else ()
    if empty := sorted(set(named) - {str(document.author) for document in documents}):
        raise InputError(f"candidates: there is no text by {listed(empty)}.")
    return documents


def in_order(documents: Sequence[Document]) -> list[Document]:
    """By author and then by name; there must be two authors."""
    groups = by_author(documents)
    if not groups:
        raise InputError("candidates: there are none. Give texts by at least two authors.")
    if len(groups) == 1:
        raise InputError(
            f"candidates: there is only one, {listed(groups)}, and attribution chooses among "
            "several. To ask whether one person wrote a text, use `verify`."
        )
    return [d for own in groups.values() for d in sorted(own, key=lambda d: d.id)]


def usable(works: Sequence[Tokens]) -> tuple[list[Tokens], list[str]]:
    """The works that can stand for their author, and a warning for each of the others."""
    twins: dict[str, list[Tokens]] = {}
    for work in works:
        if work.word_count:
            twins.setdefault(fingerprint(work), []).append(work)
    wordless = [work.document.id for work in works if not work.word_count]
    kept, warnings = [], [f"{name} has no words, and was not used." for name in wordless]
    for same in twins.values():
        is_disputed = len({work.document.author for work in same}) > 1
        if not is_disputed:
            kept.append(same[0])
        if len(same) > 1:
            fate = "under different authors, so none was used" if is_disputed else "and count once"
            warnings.append(f"{listed(w.document.id for w in same)} are the same text, {fate}.")
    # An order that depends neither on the files' names nor on their typesetting.
    kept.sort(key=lambda work: (work.document.author, fingerprint(work)))
    kept = _without_editions(kept, warnings)
    # Every result repeats them.
    if len(warnings) > _MOST_WARNINGS:
        more = len(warnings) - _MOST_WARNINGS + 1
        warnings[-more:] = [f"{more:,} more notes tell of candidates' texts that were not used."]
    if lost := {w.document.author or "" for w in works} - {w.document.author for w in kept}:
        raise InputError(
            f"candidates: every text by {listed(sorted(lost))} is wordless or stands under "
            "another author too."
        )
    return kept, warnings


def _without_editions(works: list[Tokens], warnings: list[str]) -> list[Tokens]:
    found, disputed, named = repeats(works), set(), []
    for place, (other, is_whole) in found.items():
        ours, theirs = works[place].document, works[other].document
        if is_whole and ours.author != theirs.author:
            disputed.add(other)
            warnings.append(
                f"{ours.id} and {theirs.id} are nearly the same text, under different authors, "
                "so neither was used."
            )
        else:
            named.append(f"{ours.id} (in {theirs.id})")
    if named:
        warnings.append(f"Not used, as most of it stands in a longer text: {listed(named)}.")
    return [w for place, w in enumerate(works) if place not in found and place not in disputed]


def grouped(works: Sequence[Tokens]) -> Candidates:
    candidates: dict[str, list[Tokens]] = {}
    for work in works:
        candidates.setdefault(work.document.author or "", []).append(work)
    return candidates


def check_amounts(candidates: Candidates, least: int) -> list[str]:
    """Refuse a candidate with fewer words than `least`, and warn of those with few."""
    words = {name: sum(work.word_count for work in own) for name, own in candidates.items()}
    if short := [f"{name} ({count})" for name, count in words.items() if count < least]:
        raise InputError(
            f"candidates: too few words by {listed(short)}; each needs at least {least}. "
            "Add texts, or leave these candidates out."
        )
    enough = max(_THIN_WORDS, min(_THIN_SHARE * max(words.values()), _AMPLE_WORDS))
    thin = [f"{name} ({count:,} words)" for name, count in words.items() if count < enough]
    warning = f"There is little text by {listed(thin)}, so their own texts may go to others."
    return [warning] if thin else []


def listed(names: Iterable[str]) -> str:
    every = list(names)
    if len(every) > _MOST_NAMED:
        every[_MOST_NAMED - 1 :] = [f"{len(every) - _MOST_NAMED + 1:,} more"]
    return " and ".join(filter(None, (", ".join(every[:-1]), *every[-1:])))
