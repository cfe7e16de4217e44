"""Cutting texts into slices of about one length, and sampling those evenly."""

import math
from collections.abc import Collection, Sequence
from statistics import median
from typing import TypeVar

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.storage import stored
from quillprint.text.slicing import join, pack, packing, stretches, windows
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Reference

T = TypeVar("T")

# Fewer slices of each of more authors would not show how an author varies.
_FEWEST_SLICES_AN_AUTHOR = 4
# No author has more than this many times the slices of the median one.
_LARGEST_SHARE = 4


@stored("slice origins")
@attrs.frozen(eq=False)
class SliceOrigins:
    """Where slices of a reference come from. An author's slices are adjacent, as a work's are."""

    authors: Ints  # (slices,), as in `Corpus.author_numbers`
    # Texts too short for a slice are joined, and count as one work.
    works: Ints  # (slices,), numbered from 0
    work_of_text: Ints  # (texts of the reference,); -1 for a text that gave no slice

    def from_texts(self, places: Collection[int]) -> Bools:
        """Mark the slices that may hold words of the reference's texts at these positions."""
        marked = np.zeros(len(self.works) + 1, bool)
        marked[self.work_of_text[list(places)]] = True
        return marked[self.works]


def reference_slices(
    reference: Reference, words: int, most: int
) -> tuple[list[Tokens], SliceOrigins]:
    """Cut about `most` slices at most, shared evenly among authors and among their works."""
    counts = reference.word_counts
    able = [
        own
        for total, own in zip(reference.author_words, reference.works_by_author, strict=True)
        if total >= words
    ]
    able.sort(key=lambda places: len(places) < 2)
    packed = [
        [[own[n] for n in part] for part in packing([counts[n] for n in own], words)]
        for own in able[: max(most // _FEWEST_SLICES_AN_AUTHOR, 2)]
    ]
    sizes = [[round(sum(counts[n] for n in work) / words) for work in works] for works in packed]
    totals = list(map(sum, sizes))
    largest = int(_LARGEST_SHARE * median(totals or [0]))
    quotas = share_out([min(total, largest) for total in totals], most)
    chosen = [
        (places, count)
        for works, own, quota in zip(packed, sizes, quotas, strict=True)
        for places, count in zip(works, share_out(own, quota), strict=True)
        if count
    ]
    texts: list[Tokens] = []
    work_of_text = np.full(len(reference), -1)
    for number, (places, count) in enumerate(chosen):
        work, work_of_text[places] = join([reference[place] for place in places]), number
        # From the middle, where there is no title or table of contents.
        if (first := (work.word_count - count * words) // 2) >= 0:
            texts += stretches(work, range(first, first + count * words, words), words)
        else:
            texts += windows(work, words, count)
    works = np.repeat(np.arange(len(chosen)), [count for _, count in chosen])
    authors = reference.author_numbers[[places[0] for places, _ in chosen]]
    return texts, SliceOrigins(authors[works], works, work_of_text)


def cover(texts: Sequence[Tokens], words: int, most: int) -> list[Tokens]:
    """Cut one author's texts into about `most` slices at most, in proportion to their lengths."""
    parts = pack(texts, words)
    parts = parts[:: math.ceil(len(parts) / most)]
    total = max(sum(part.word_count for part in parts), 1)
    shares = [max(round(most * part.word_count / total), 1) for part in parts]
    return [
        w for part, share in zip(parts, shares, strict=True) for w in windows(part, words, share)
    ]


def equal_parts(text: Tokens, words: int) -> list[Tokens]:
    """Cut a text into equal parts of about that many words, so that each word counts once."""
    if (count := round(text.word_count / words)) <= 1:
        return [text]
    bounds = np.append(np.flatnonzero(text.is_word), len(text))
    bounds[0] = 0
    return text.split(bounds[np.arange(count + 1) * text.word_count // count])


def evenly(items: Sequence[T], most: int) -> list[T]:
    """Take at most so many items, at even steps."""
    places = np.linspace(0, len(items) - 1, min(len(items), most)).astype(int)
    return [items[place] for place in places.tolist()]


def share_out(wanted: Sequence[int], total: int) -> list[int]:
    """Divide a total into equal shares, giving nobody more than they want."""
    shares = [0] * len(wanted)
    for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        shares[place] = min(wanted[place], total // (len(wanted) - done))
        total -= shares[place]
    return shares
