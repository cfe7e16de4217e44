"""Guards that cut copied passages from a case. Copying is not style."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Bools
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.detector import ReuseDetector
from quillprint.verification.guard import Case, Corpus, Guard, named_works
from quillprint.verification.verifier import SharedPassage
from quillprint_plugins.guards.copy_search import Pair, WordPairIndex, shared_tokens

# A text is another one, and no longer just quotes it, where this share of it is copied.
_SAME_TEXT = 0.9
# The distinct words that a passage must match. Stock phrases have fewer, and they are style.
_KNOWN_WORDS, _CANDIDATE_WORDS = 10, 24
_DETECTOR = 'Finds the passages; "character-passages" with `shortest = {}` otherwise.'


@attrs.frozen
class SharedPassages(Guard):
    """Cuts what the questioned and the known texts share out of both, even where it is edited.

    A known text that is the questioned text is dropped instead.
    """

    tasks = ("verify",)
    switch = "cut_overlap"
    heeds_left_out = True

    detector: ReuseDetector | None = option(None, _DETECTOR.format(_KNOWN_WORDS))

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        index_of = cache(WordPairIndex.of)
        pairs = [
            (case.questioned, case.known[place])
            for case in cases
            for place in index_of(case.known).suspects(case.questioned)
        ]
        found = shared_tokens(pairs, self.detector, _KNOWN_WORDS)
        return [_separated(case, found) for case in cases]


@attrs.frozen
class CandidatePassages(Guard):
    """Cuts from a text the passages that also stand in a candidate's works, even where edited.

    Where too little would remain, the text stays whole and those works are left out instead.
    """

    tasks = ("attribute",)

    detector: ReuseDetector | None = option(None, _DETECTOR.format(_CANDIDATE_WORDS))
    min_words: int = option(30, "The fewest words that must remain.", at_least=1)

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        index = corpus.memo("word pairs", WordPairIndex.of)
        suspects = [[] if case.reason else index.suspects(case.questioned) for case in cases]
        works = _tokenized(corpus, sorted({place for own in suspects for place in own}))
        pairs = [
            {place: (case.questioned, works[place]) for place in own}
            for case, own in zip(cases, suspects, strict=True)
        ]
        every = [pair for own in pairs for pair in own.values()]
        found = shared_tokens(every, self.detector, _CANDIDATE_WORDS)
        return [
            self._without(case, {n: found[p][0] for n, p in own.items() if p in found}, corpus)
            for case, own in zip(cases, pairs, strict=True)
        ]

    def prepare(self, corpus: Corpus) -> None:
        self.check([], corpus)

    def _without(self, case: Case, copied: Mapping[int, Bools], corpus: Corpus) -> Case:
        if not copied:
            return case
        text = case.questioned
        rest = text[~np.logical_or.reduce(list(copied.values()))]
        if rest.word_count < max(self.min_words, (1 - _SAME_TEXT) * text.word_count):
            return case.leave_out(copied)
        sources = named_works(corpus, sorted(copied, key=lambda work: -int(copied[work].sum())))
        return case.cut(
            rest,
            f"{text.document.id}: {text.word_count - rest.word_count:,} of its words also stand "
            f"in {sources}, and were left out.",
        )


def _tokenized(corpus: Corpus, places: Sequence[int]) -> dict[int, Tokens]:
    """Tokenize only these works, as a corpus that was loaded from a folder has no tokens yet."""
    if not (places and corpus.tokenizer):
        return {}
    texts = corpus.tokenizer.tokenize([corpus.documents[place] for place in places])
    return dict(zip(places, texts, strict=True))


def _separated(case: Case, found: Mapping[Pair, list[Bools]]) -> Case:
    questioned = case.questioned
    if not any((questioned, text) in found for text in case.known):
        return case
    copied, known, warnings = np.zeros(len(questioned), bool), [], []
    passages = list(case.shared_passages)
    for text in case.known:
        if (questioned, text) not in found:
            known.append(text)
            continue
        (here, there), name = found[questioned, text], text.document.id
        if min(here.mean(), there.mean()) >= _SAME_TEXT:
            warnings.append(f"{name} is the questioned text, so it was left out of the known ones.")
            continue
        copied |= here
        known.append(text[~there])
        passages += _passages(questioned, here, name)
        warnings.append(
            f"{questioned[here].word_count:,} words of {questioned.document.id} also stand in "
            f"{name}. Copying is not style, so this overlap was cut out of both before scoring."
        )
    case = case.cut(questioned[~copied] if copied.any() else questioned, *warnings, known=known)
    return attrs.evolve(case, shared_passages=tuple(passages))


def _passages(text: Tokens, inside: Bools, known_id: str) -> Iterator[SharedPassage]:
    words = text[text.is_word]
    edges = np.flatnonzero(np.diff(inside[text.is_word], prepend=False, append=False))
    for a, b in edges.reshape(-1, 2).tolist():
        yield SharedPassage(known_id, int(words.starts[a]), int(words.ends[b - 1]), b - a)
