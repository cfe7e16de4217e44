"""The candidates' works: put in order, passed through the guards, and checked."""

from collections.abc import Mapping, Sequence

from quillprint.attribution.attributor import Candidates
from quillprint.documents import Document
from quillprint.errors import InputError, listed
from quillprint.reading.texts import Texts, as_documents, by_author
from quillprint.text.corpus import Corpus
from quillprint.text.shingles import fingerprint
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Guard
from quillprint.verification.guarding import clean_corpus

# With less, a candidate's style is barely sketched, and their own texts often go to others.
_THIN_WORDS = 500
# Below this share of the largest candidate's words the comparison is uneven, up to an ample amount.
_THIN_SHARE, _AMPLE_WORDS = 0.1, 5000
_MOST_WARNINGS = 20


def as_candidates(texts: Texts) -> list[Document]:
    documents = as_documents(texts, "candidates")
    named = map(str, texts) if isinstance(texts, Mapping) else ()
    if empty := sorted(set(named) - {str(document.author) for document in documents}):
        raise InputError(f"candidates: there is no text by {listed(empty)}.")
    return documents


def in_order(documents: Sequence[Document]) -> list[Document]:
    """Sort the candidates' texts by author and id. Refuse fewer than two authors."""
    groups = by_author(documents)
    if not groups:
        raise InputError("candidates: there are none. Give texts by at least two authors.")
    if len(groups) == 1:
        raise InputError(
            f"candidates: there is only one, {listed(groups)}, and attribution chooses among "
            "several. To ask whether one person wrote a text, use `verify`."
        )
    return [d for own in groups.values() for d in sorted(own, key=lambda d: d.id)]


def cleaned(works: Sequence[Tokens], guards: Sequence[Guard]) -> tuple[Corpus, list[str]]:
    """Return the works that pass the guards, and warnings about the others."""
    kept = [work for work in works if work.word_count]
    # An order that depends neither on the files' names nor on their typesetting.
    kept.sort(key=lambda work: (work.document.author, fingerprint(work)))
    corpus, notes = clean_corpus(guards, Corpus.of(kept))
    wordless = [work.document.id for work in works if not work.word_count]
    warnings = [f"{name} has no words, and was not used." for name in wordless] + notes
    # Every result repeats them.
    if len(warnings) > _MOST_WARNINGS:
        more = len(warnings) - _MOST_WARNINGS + 1
        warnings[-more:] = [f"{more:,} more notes tell of candidates' texts that were not used."]
    return corpus, warnings


def usable(works: Sequence[Tokens], guards: Sequence[Guard]) -> tuple[Corpus, list[str]]:
    """Clean the candidates' works, and refuse a candidate who is left with none."""
    corpus, warnings = cleaned(works, guards)
    if lost := {w.document.author or "" for w in works} - set(corpus.authors):
        raise InputError(
            f"candidates: every text by {listed(sorted(lost))} is wordless or stands under "
            "another author too."
        )
    return corpus, warnings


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
