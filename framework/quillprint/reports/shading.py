"""Cutting a text into the pieces that its marks shade, or that lie between its stops."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise, zip_longest

import numpy as np
from markupsafe import Markup, escape

from quillprint.reports.line_wraps import unwrapped
from quillprint.reports.sheet import Band, BandedText, ShadedText, SourcedText, Stop

_DEPTHS = 3
# The heaviest marks are too few to set the scale; this share of them is at the deepest shade.
_TOP_SHARE = 0.05


def shaded(block: ShadedText) -> Markup:
    return Markup("".join(_pieces(block)))


def banded(block: BandedText) -> Iterator[tuple[Band, list[tuple[Stop | None, str]]]]:
    """Yield each band with its text, which is cut at the stops."""
    text, offsets = unwrapped(block.document), [stop.offset for stop in block.stops]
    for band in block.bands:
        own = block.stops[bisect_left(offsets, band.start) : bisect_left(offsets, band.end)]
        edges = [band.start, *(stop.offset for stop in own[1:]), band.end]
        pieces = [text[start:end] for start, end in pairwise(edges)]
        pieces[0] = pieces[0].lstrip()
        yield band, list(zip_longest(own, pieces))


def by_source(block: SourcedText) -> Iterator[tuple[str, int | None, str]]:
    """Yield each stretch of the text, its source, and the numbers of those that start there."""
    text = unwrapped(block.document)
    owners = np.full(len(text), -1, np.int32)
    openings: dict[int, dict[str, None]] = {}
    for start, end, source in reversed(block.spans):
        owners[start:end] = source
    for start, _, source in block.spans:
        openings.setdefault(start, {})[str(source + 1)] = None
    starts = sorted({*np.flatnonzero(np.diff(owners, prepend=-2)).tolist(), *openings})
    for start, end in pairwise([*starts, len(text)]):
        owner = int(owners[start])
        yield text[start:end], None if owner < 0 else owner, ",".join(openings.get(start, ()))


def _pieces(block: ShadedText) -> Iterator[str]:
    text = unwrapped(block.document)
    marks = [mark for mark in block.marks if abs(mark.weight) > 0]
    marks.sort(key=lambda mark: abs(mark.weight))
    full = abs(marks[int((1 - _TOP_SHARE) * len(marks))].weight) if marks else 1
    owners = np.full(len(text), -1, np.int32)  # each character's mark
    spans = [*((mark.start, mark.end) for mark in marks), *block.omitted]
    for number, (start, end) in enumerate(spans):
        owners[max(start, 0) : max(end, 0)] = number
    starts = np.flatnonzero(np.diff(owners, prepend=-2))
    for owner, (start, end) in zip(
        owners[starts].tolist(), pairwise([*starts.tolist(), len(text)]), strict=True
    ):
        piece = escape(text[start:end])
        if owner < 0:
            yield piece
        elif owner >= len(marks):
            yield f"<del>{piece}</del>"
        else:
            mark = marks[owner]
            depth = min(int(_DEPTHS * min(abs(mark.weight) / full, 1)) + 1, _DEPTHS)
            title = f' title="{escape(mark.label)}"' if mark.label else ""
            side = "for" if mark.weight > 0 else "against"
            yield f'<mark class="{side} d{depth}"{title}>{piece}</mark>'
