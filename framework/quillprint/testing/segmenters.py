"""The conformance checks for segmenters."""

from collections.abc import Sequence

import numpy as np

from quillprint.documents import Document
from quillprint.errors import InputError, RecipeError
from quillprint.results import plain
from quillprint.segmentation.segmenter import Changes, Finder, Labelled, Segmenter, Training, Units
from quillprint.segmentation.units import lay_out
from quillprint.testing import samples
from quillprint.testing.contract import ContractError, close, require

# A document has two authors, each for this many units of this many words.
_UNITS, _WORDS = 8, 150
_TRAINING_DOCUMENTS, _OWN_WORDS = 8, 30


def check_finds_a_plain_change(segmenter: Segmenter) -> None:
    finder, documents = _fitted(segmenter)
    for answer in _answers(finder, documents):
        near = np.abs(np.arange(len(answer.found)) - (_UNITS - 1)) <= 1
        require(answer.found[near].any(), "it must cut where two very different authors meet")
        require(near[answer.strengths.argmax()], "the strongest gap must be where they meet")


def check_documents_do_not_affect_each_other(segmenter: Segmenter) -> None:
    finder, documents = _fitted(segmenter)
    same = _same(_answers(finder, documents)[1], _answers(finder, documents[1:])[0])
    require(same, "an answer must not depend on the other documents, or on chance")


def check_refuses_or_answers_odd_documents(segmenter: Segmenter) -> None:
    finder, _ = _fitted(segmenter)
    lines = [" ".join(text.split()) for text in samples.AWKWARD]
    texts = ["a\nb", "\n".join(lines * 2), "\n".join([samples.prose(0, 0, 12).strip()] * 60)]
    documents = _units(segmenter, texts)
    for units, answer in zip(documents, finder.segment(documents), strict=True):
        if not isinstance(answer, InputError):
            _require_form(units, answer)
    require(not len(finder.segment([])), "no documents must give no answers")


def check_works_or_says_so_unfitted(segmenter: Segmenter) -> None:
    _, documents = _fitted(segmenter)
    try:
        _answers(segmenter, documents[:1])
    except RecipeError:
        require(segmenter.learns, "a segmenter that learns nothing must work unfitted")


def check_can_be_saved(segmenter: Segmenter) -> None:
    finder, documents = _fitted(segmenter)
    again = _answers(samples.reloaded(finder), documents[:1])[0]
    require(_same(again, _answers(finder, documents[:1])[0]), "a saved fit must answer the same")


@samples.once
def _fitted(segmenter: Segmenter) -> tuple[Finder, list[Units]]:
    """Return the fitted segmenter, and two documents by authors that it has not seen."""
    vocabulary = samples.vocabulary_for(segmenter)

    def text(number: int, first: int) -> str:
        authors = [2 * number + (unit >= first) for unit in range(2 * _UNITS)]
        parts = (samples.prose(a, n, _WORDS, _own(a, vocabulary)) for n, a in enumerate(authors))
        return "\n".join(" ".join(part.split()) for part in parts)

    documents = _units(segmenter, [text(number, _UNITS) for number in (0, 1)])
    if not segmenter.learns:
        return segmenter, documents
    firsts = range(_UNITS // 2, _UNITS // 2 + _TRAINING_DOCUMENTS)
    known = _units(segmenter, [text(first, first) for first in firsts])
    labelled = [
        Labelled(units, np.arange(1, len(units)) == first)
        for units, first in zip(known, firsts, strict=True)
    ]
    return segmenter.fit(Training(labelled)), documents


def _own(author: int, vocabulary: Sequence[str]) -> list[str]:
    """Return an author's commonest words. Some are unique to them, so that a change is obvious."""
    letters = np.random.default_rng(author).choice(
        list("chjnstwy"), (_OWN_WORDS, 3 + author % 2 * 4)
    )
    return [*vocabulary[author % 2 :: 2], *map("".join, letters)]


def _units(segmenter: Segmenter, texts: Sequence[str]) -> list[Units]:
    documents = [Document(f"sample-{number}", text) for number, text in enumerate(texts)]
    return [lay_out(text, "line").units for text in samples.tokenized(segmenter, documents)]


def _answers(finder: Finder, documents: Sequence[Units]) -> list[Changes]:
    answers = finder.segment(documents)
    require(len(answers) == len(documents), "`segment` must give one answer for each document")
    return [_require_form(*pair) for pair in zip(documents, answers, strict=True)]


def _require_form(units: Units, answer: object) -> Changes:
    if not isinstance(answer, Changes):
        raise ContractError(f"a document of {len(units)} units must get Changes, not {answer!r}")
    gaps = (len(units) - 1,)
    require(answer.found.shape == answer.strengths.shape == gaps, "give a value for each gap")
    require(answer.found.dtype == bool, "`found` must hold booleans")
    require(bool(np.isfinite(answer.strengths).all()), "strengths must be finite")
    if answer.groups is not None:
        require(answer.groups.shape == (len(units),), "give a group for each unit")
        steady = not np.diff(answer.groups)[~answer.found].any()
        require(steady, "a group must not change within a segment")
    plain(answer.details)  # raises where they cannot be written as JSON
    return answer


def _same(one: Changes, other: Changes) -> bool:
    return np.array_equal(one.found, other.found) and close(one.strengths, other.strengths)
