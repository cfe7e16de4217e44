"""The conformance checks for attributors."""

import json
from collections.abc import Sequence

import numpy as np

from quillprint.arrays import Floats
from quillprint.attribution.attributor import Attributor, Candidates, Decision, Ranker
from quillprint.attribution.candidates import grouped
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.results import plain
from quillprint.testing import samples
from quillprint.testing.contract import ContractError, close, require
from quillprint.text.tokens import Tokens

_AUTHORS, _WORDS = 3, 1000


def check_ranks_the_true_author_high(attributor: Attributor) -> None:
    _, ranker, texts = _fitted(attributor)
    scores = _scores(ranker, texts)
    leads = scores.diagonal() - scores.mean(axis=1)
    require(leads.sum() > 0, "texts must score higher for their own authors than for the others")


def check_texts_do_not_affect_each_other(attributor: Attributor) -> None:
    _, ranker, texts = _fitted(attributor)
    alone = _scores(ranker, texts[1:2])
    require(close(alone, _scores(ranker, texts)[1:2]), "a score must not depend on the other texts")


def check_fits_the_same_every_time(attributor: Attributor) -> None:
    candidates, ranker, texts = _fitted(attributor)
    again = _scores(attributor.fit(candidates), texts)
    require(close(again, _scores(ranker, texts)), "draw every random choice from the field `seed`")


def check_refuses_or_ranks_with_one_work_each(attributor: Attributor) -> None:
    candidates, _, texts = _fitted(attributor)
    try:
        ranker = attributor.fit({name: own[:1] for name, own in candidates.items()})
        _usable(ranker, texts[:1])
    except InputError:
        return


def check_refuses_or_ranks_tiny_texts(attributor: Attributor) -> None:
    odd = samples.tokenized(attributor, [Document("odd", text) for text in samples.AWKWARD])
    _usable(_fitted(attributor)[1], [text for text in odd if text.word_count])


def check_can_be_saved(attributor: Attributor) -> None:
    _, ranker, texts = _fitted(attributor)
    again = _scores(samples.reloaded(ranker), texts)
    require(close(again, _scores(ranker, texts)), "a saved fit must give the same scores")


@samples.once
def _fitted(attributor: Attributor) -> tuple[Candidates, Ranker, list[Tokens]]:
    """Return the candidates, the fitted attributor, and one further work by each candidate."""
    documents = samples.corpus(_AUTHORS, 4, _WORDS, samples.vocabulary_for(attributor))
    questioned = documents[::4]
    candidates = grouped(
        samples.tokenized(attributor, [d for d in documents if d not in questioned])
    )
    return candidates, attributor.fit(candidates), samples.tokenized(attributor, questioned)


def _usable(ranker: Ranker, texts: Sequence[Tokens]) -> Sequence[Decision | InputError]:
    answers = ranker.rank(texts)
    require(len(answers) == len(texts), "`rank` must give one answer for each text")
    for answer in answers:
        if not isinstance(answer, InputError):
            require(isinstance(answer, Decision), "give a Decision, or return an InputError")
            require(np.shape(answer.scores) == (_AUTHORS,), "give one score for each candidate")
            require(np.isfinite(answer.scores).all(), "scores must be finite")
            json.dumps(plain(answer.details))
    return answers


def _scores(ranker: Ranker, texts: Sequence[Tokens]) -> Floats:
    rows = []
    for answer in _usable(ranker, texts):
        if isinstance(answer, InputError):
            raise ContractError(f"a text of {_WORDS:,} words must get a Decision, not {answer!r}")
        rows.append(answer.scores)
    return np.array(rows)
