"""One match from a pair's chains of sentences and from the passages that its words gave."""

from collections.abc import Iterable, Sequence

import numpy as np

from quillprint.arrays import Floats
from quillprint.text_reuse.detector import Match, Passage, SentencePair, Span, covered
from quillprint_plugins.reuse.compared_text import ComparedText, is_quoted
from quillprint_plugins.reuse.semantic.growing import Lead
from quillprint_plugins.reuse.semantic.scoring import Chain, Link

# A passage with this share of its words matched is best shown word by word.
_CLOSE = 0.7
# A looser one gives way to chains that cover this share of it.
_COVERED = 0.8
# A passage ends where more sentences of the copy than this have no twin.
_LONGEST_GAP = 2


def new_evidence(lead: Lead, chain: Chain, by_words: Match | None) -> float:
    """Return a chain's evidence outside the passages that are copied almost word for word.

    Their own evidence is so strong that it would carry any honest sentences around them.
    """
    copied = [passage.a for passage in by_words.passages if _is_close(passage)] if by_words else []
    new = sum(link.evidence for link in chain.links if not _is_taken(lead, link, copied))
    return chain.evidence * new / sum(link.evidence for link in chain.links)


def merge(lead: Lead, chains: Sequence[Chain], by_words: Match | None) -> Match:
    """Return the match, whose `a` is the lead's. `by_words` must have the same `a`."""
    runs = [run for chain in chains for run in _runs(lead, chain.links, ())]
    spans = [lead.a.span(run[0].a_first, run[-1].a_end) for run in runs]
    passages = [
        passage
        for passage in (by_words.passages if by_words else ())
        if _is_close(passage) or _share_within(passage.a, spans) < _COVERED
    ]
    taken = [passage.a for passage in passages]
    passages += [_passage(lead, free) for run in runs for free in _runs(lead, run, taken)]
    if by_words and not any(passage.sentences for passage in passages):
        return by_words
    passages.sort(key=lambda passage: (passage.a, passage.b))
    a, b = lead.a.text, lead.b.text
    in_a, in_b = _matched(a, passages, "a"), _matched(b, passages, "b")
    score = float(np.mean(in_a * a.counted))
    shares = float(in_a.mean()), float(in_b.mean())
    if by_words and by_words.shares:
        score = max(score, by_words.score)
        shares = max(shares[0], by_words.shares[0]), max(shares[1], by_words.shares[1])
    return Match(a.document, b.document, score, tuple(passages), shares)


def turned(match: Match) -> Match:
    """Return the same match with its two documents exchanged."""
    passages = sorted(map(Passage.turned, match.passages), key=lambda one: (one.a, one.b))
    shares = match.shares and (match.shares[1], match.shares[0])
    return Match(match.b, match.a, match.score, tuple(passages), shares)


def _runs(lead: Lead, links: Iterable[Link], taken: Sequence[Span]) -> list[list[Link]]:
    """Split a chain at its long gaps, and around the sentences that other passages have taken."""
    runs: list[list[Link]] = []
    last = None
    for link in links:
        if _is_taken(lead, link, taken):
            last = None
            continue
        if last is None or link.a_first - last.a_end > _LONGEST_GAP:
            runs.append([])
        runs[-1].append(last := link)
    return runs


def _is_close(passage: Passage) -> bool:
    return (passage.similarity or 0) >= _CLOSE or bool(passage.disguises)


def _is_taken(lead: Lead, link: Link, taken: Iterable[Span]) -> bool:
    return _share_within(lead.a.span(link.a_first, link.a_end), taken) > 0.5


def _share_within(span: Span, others: Iterable[Span]) -> float:
    start, end = span
    parts = [(max(start, first), min(end, last)) for first, last in others if first < end]
    return covered(part for part in parts if part[0] < part[1]) / (end - start)


def _passage(lead: Lead, links: Sequence[Link]) -> Passage:
    a, b = lead.a, lead.b
    in_a, in_b = (links[0].a_first, links[-1].a_end), (links[0].b_first, links[-1].b_end)
    sentences = tuple(
        SentencePair(a.span(x.a_first, x.a_end), b.span(x.b_first, x.b_end), round(x.cosine, 3))
        for x in links
    )
    return Passage(
        a.span(*in_a),
        b.span(*in_b),
        "translated" if lead.is_translation else "paraphrased",
        round(float(np.mean([link.cosine for link in links])), 3),
        is_quoted(a.text, *a.word_bounds[list(in_a)].tolist()),
        is_quoted(b.text, *b.word_bounds[list(in_b)].tolist()),
        sentences=sentences,
    )


def _matched(text: ComparedText, passages: Iterable[Passage], side: str) -> Floats:
    """Return how far each word is matched: by the similarity of its sentence, or its passage."""
    matched = np.zeros(len(text.words))
    for passage in passages:
        for part in passage.sentences or (passage,):
            words = matched[slice(*text.words.starts.searchsorted(getattr(part, side)))]
            np.maximum(words, min(part.similarity or 1, 1), out=words)
    return matched
