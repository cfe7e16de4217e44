"""Tokenizing problems into cases."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.guessed_authors import is_guessed
from quillprint.text.corpus import Corpus
from quillprint.text.shingles import fingerprint
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens
from quillprint.verification.problems import Problem
from quillprint.verification.verifier import Case


def cases_of(
    problems: Sequence[Problem], tokenizer: Tokenizer, reference: Corpus
) -> list[Case | InputError]:
    """Return each problem's case, or the reason why it cannot be one."""
    documents = list(dict.fromkeys(d for problem in problems for d in problem.documents))
    texts = dict(zip(documents, tokenizer.tokenize(documents), strict=True))

    @cache
    def known_side(documents: tuple[Document, ...]) -> tuple[tuple[Tokens, ...], list[str]]:
        require_words(own := [texts[document] for document in documents])
        # Each text once, in an order that depends neither on its name nor on how it was saved.
        distinct = {fingerprint(t): t for t in sorted(own, key=lambda text: text.document.id)}
        notes = _notes_on([text.document for text in own])
        return tuple(distinct[key] for key in sorted(distinct)), notes

    cases: list[Case | InputError] = []
    for problem in problems:
        try:
            if not problem.known:
                raise InputError(
                    f"{problem.id}: there is no known text to compare it with.",
                    file=problem.id,
                    key="known",
                )
            require_words([questioned := texts[problem.questioned]])
            known, notes = known_side(problem.known)
            own = frozenset(reference.by_author.get(problem.candidate or "", ()))
            warnings = (*questioned.document.warnings, *notes)
            cases.append(Case(questioned, known, own, warnings=warnings))
        except InputError as error:
            cases.append(error)
    return cases


def require_words(texts: Iterable[Tokens]) -> None:
    for text in texts:
        if not text.word_count:
            raise InputError(
                f"{text.document.id}: there are no words in this text.",
                code="no-text",
                file=text.document.id,
            )


def _notes_on(known: Sequence[Document]) -> list[str]:
    notes = sorted(warning for document in known for warning in document.warnings)
    names = Counter(document.author for document in known if document.author)
    stated = {document.author for document in known if not is_guessed(document)} - {None}
    if len(names) > 1 and (max(names.values()) > 1 or len(stated) > 1):
        notes.append(
            f"The known texts are filed under {len(names)} names, such as "
            f"{' and '.join(sorted(names)[:2])}, but were all taken for one person's."
        )
    return notes
