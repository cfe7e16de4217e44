"""Project Gutenberg's header and licence, which stand in a book's file but are not its author's."""

import re

from quillprint.documents.line_ends import with_line_feeds

# Every marker names the project in capitals; looking for that first costs next to nothing.
_SIGN = "GUTENBERG"
_START = re.compile(
    r"\*{3}\s*START\s+OF\s+TH(?:E|IS)\s+PROJECT\s+GUTENBERG[^*]{0,400}\*{3}"
    r"|\*END\*\s*THE\s+SMALL\s+PRINT![^\n]*"
)
_END = re.compile(r"\*{3}\s*END\s+OF\s+TH(?:E|IS)\s+PROJECT\s+GUTENBERG")
_NAME = re.compile(r"project\s+gutenberg", re.IGNORECASE)
_CREDIT = re.compile(
    r"\s*(?:Produced|E-?text prepared|Transcribed) by\s.{0,600}?\n\s*\n", re.DOTALL
)
_BLANK_LINE = re.compile(r"\n\s*\n")
_SIGN_OFF = re.compile(r"End\s+of\s+(?:the\s+|this\s+)?Project\s+Gutenberg", re.IGNORECASE)
# The sign-off stands this near the end marker, and the licence ends this near its last "Gutenberg".
_NEAR = 1000
# The longest header, that of the 1990s, and the licence are each under 20,000 characters.
_FAR = 30_000


def own_ranges(text: str) -> tuple[tuple[int, int], ...]:
    """Return the (start, end) of each stretch of the text outside headers and licences."""
    if _SIGN not in text:
        return ((0, len(text)),)
    text = with_line_feeds(text)
    markers = sorted([*_START.finditer(text), *_END.finditer(text)], key=re.Match.start)
    earliest = [0, *(marker.end() for marker in markers)]
    latest = [*(marker.start() for marker in markers[1:]), len(text)]
    skipped = [
        _header(text, marker, a) if marker.re is _START else _licence(text, marker, a, b)
        for marker, a, b in zip(markers, earliest, latest, strict=False)
    ]
    ranges, done = [], 0
    for start, end in [*sorted(skipped), (len(text), len(text))]:
        if start > done:
            ranges.append((done, start))
        done = max(done, end)
    return tuple(ranges) or ((0, 0),)


def _header(text: str, marker: re.Match[str], earliest: int) -> tuple[int, int]:
    """Find a header: from the first line that names the project to the transcribers' credit."""
    earliest = max(earliest, marker.start() - _FAR)
    named = _NAME.search(text, earliest, marker.start())
    start = text.rfind("\n", earliest, named.start()) + 1 if named else marker.start()
    credit = _CREDIT.match(text, marker.end())
    return max(start, earliest), (credit or marker).end()


def _licence(text: str, marker: re.Match[str], earliest: int, latest: int) -> tuple[int, int]:
    """Find a licence: from the sign-off to the last paragraph that names the project."""
    sign_off = _SIGN_OFF.search(text, max(marker.start() - _NEAR, earliest), marker.start())
    start = (sign_off or marker).start()
    names = _NAME.finditer(text, marker.start(), min(latest, marker.end() + _FAR))
    last = max(named.end() for named in names)
    if latest == len(text) and latest - last < _NEAR:
        return start, latest
    blank_line = _BLANK_LINE.search(text, last, last + _NEAR)
    return start, blank_line.end() if blank_line else last
