"""The conformance checks for reuse detectors."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from quillprint.documents import Document
from quillprint.results import plain
from quillprint.testing import samples
from quillprint.testing.contract import require
from quillprint.text_reuse.detector import Comparison, Match, Notice, ReuseDetector
from quillprint.text_reuse.postings import Postings
from quillprint.text_reuse.result import CommonText


def check_finds_a_copy_and_nothing_else(detector: ReuseDetector) -> None:
    source, copy, *others = _documents()
    matches = _matches(detector, [source, copy, *others])
    found = [{match.a.id, match.b.id} for match in matches]
    require(found == [{"source", "copy"}], "report a half-copied text once, and no unrelated one")
    for passage in matches[0].passages:
        in_a, in_b = matches[0].a.text[slice(*passage.a)], matches[0].b.text[slice(*passage.b)]
        words = in_a.split()
        middle = " ".join(words[len(words) // 2 :][:3])
        require(middle in " ".join(in_b.split()), "a passage's spans must point at the shared text")


def check_compares_with_sources_alone(detector: ReuseDetector) -> None:
    source, copy, one, other = _documents()
    twin = Document("twin", one.text)
    found = _ids(_matches(detector, [copy, one, twin], sources=[other, source]))
    require(found == [("copy", "source")], "with sources, `a` is checked and `b` is a source")
    require(not _matches(detector, [one, twin], sources=[]), "no sources must give no pairs")


def check_compares_listed_pairs_alone(detector: ReuseDetector) -> None:
    source, copy, one, _ = _documents()
    sources = [Document("twin", one.text), source]
    found = _ids(_matches(detector, [copy, one], sources=sources, pairs=[(0, 1), (1, 1)]))
    require(found == [("copy", "source")], "where `pairs` is given, compare only those")


def check_ignores_templates(detector: ReuseDetector) -> None:
    source, copy, *others = _documents()
    matches = _matches(detector, [source, copy, *others], ignore=[Document("prompt", source.text)])
    require(not matches, "text that is in `ignore` must make no pair")


def check_order_does_not_matter(detector: ReuseDetector) -> None:
    documents = _documents()
    scores = [[m.score for m in _matches(detector, d)] for d in (documents, documents[::-1])]
    same = len(scores[0]) == len(scores[1]) and np.allclose(scores[0], scores[1])
    require(same, "scores must not depend on the order of the documents")


def check_copes_with_awkward_texts(detector: ReuseDetector) -> None:
    odd = [Document(f"odd {n}", text) for n, text in enumerate(("", *samples.AWKWARD * 2))]
    _matches(detector, odd[:2])
    found = [set(ids) for ids in _ids(_matches(detector, [*odd, *_documents()]))]
    require({"source", "copy"} in found, "tiny or odd texts must not affect the others")


def check_fingerprints(detector: ReuseDetector) -> None:
    if detector.scheme is None:
        return
    documents = _documents()
    keys = detector.fingerprints(samples.tokenized(detector, documents))
    (alone,) = detector.fingerprints(samples.tokenized(detector, documents[1:2]))
    require(len(keys) == len(documents), "`fingerprints` must give an array for each text")
    fits = all(k.dtype == np.int64 and not (k >> Postings.KEY_BITS).any() for k in keys)
    require(fits, "keys must be 64-bit integers from 0 up to 2 ** Postings.KEY_BITS")
    require(np.array_equal(alone, keys[1]), "a text's keys must not depend on the other texts")
    require(np.isin(keys[1], keys[0]).any(), "a copy must share keys with its source")


def _documents() -> list[Document]:
    source, own, one, other = (samples.prose(author, 0, 400) for author in range(4))
    copy = own[: len(own) // 2] + "\n\n" + source[len(source) // 2 :]
    texts = {"source": source, "copy": copy, "one": one, "other": other}
    return [Document(id, text) for id, text in texts.items()]


def _ids(matches: Sequence[Match]) -> list[tuple[str, str]]:
    return [(match.a.id, match.b.id) for match in matches]


def _matches(detector: ReuseDetector, documents: Sequence[Document], **given: Any) -> list[Match]:
    findings = list(
        detector.detect(Comparison(documents, samples.tokenizer_for(detector), **given))
    )
    known = all(isinstance(found, Match | CommonText | Notice) for found in findings)
    require(known, "`detect` must yield only Match, CommonText and Notice")
    matches = [found for found in findings if isinstance(found, Match)]
    for match in matches:
        require(math.isfinite(match.score), "scores must be finite")
        require(match.a is not match.b, "a document is no copy of itself")
        require(all(0 <= share <= 1 for share in match.shares or ()), "shares must be from 0 to 1")
        for passage in match.passages:
            sides = (passage.a, match.a), (passage.b, match.b)
            inside = all(0 <= start < end <= len(side.text) for (start, end), side in sides)
            require(inside, "a passage must be a range of characters in each document")
            plain(passage)  # raises where it cannot be written as JSON
    return matches
