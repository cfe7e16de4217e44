"""Finding a text's quotations and its list of references."""

import re
from bisect import bisect

_MARK = re.compile("""``|''|(?<!\\S),,|["“”„‟«»‹›「」『』﹁﹂﹃﹄〝〞〟｢｣＂״'‘’‚]""")
# Marks as TeX, a plain keyboard and vertical or narrow type give them, and the usual forms.
_USUAL = {"``": "“", "''": '"', ",,": "„", "״": '"'} | dict(
    zip("﹁﹂﹃﹄〝〞〟｢｣", "「」『』「」」「」", strict=True)
)
_SINGLE = "'‘’‚"
# What follows an apostrophe that starts a word, as in "the '90s", "'tis" and Dutch "'s avonds".
_ELIDED = re.compile(r"(?<=['’])\d|(?:tis|twas|twere|em|til|[snt])\b", re.IGNORECASE)
# Used only where the spacing does not tell: in Chinese, and in French with its inner spaces.
_OPENING, _CLOSING = "“„‟«‹「『‘‚", "”»›」』’"
# About a page. Marks further apart are strays, or were put around an essay to hide it.
_LONGEST_QUOTATION = 3000
# A paragraph ends at a blank line, before an indent, or after a line too long to be wrapped.
_PARAGRAPH_BREAK = re.compile(r"\n(?:\s*\n|(?=\t|\u3000|  +\S)|(?<=[^\n]{130}\n))|\u2029")

# Compiled on first use, as few searches need it.
_HEADING = r"""(?imx)^[\W\d]{0,12}?(?:
        references|reference\ list|bibliography|works\ cited|literature(?:\ cited)?|sources
        |(?:seznam\ )?(?:použit[áé]\ )?(?:literatur[ay]|zdroj[eů])|bibliografi[ea]|prameny
        |(?:список\ )?(?:использованн\w+\ )?(?:литератур[аы]|источник(?:и|ов))
        |библиография|библиографический\ список
        |[参參]考(?:文[献獻]|[书書]目|[资資]料)|kaynakça|kaynaklar
        |literatur(?:verzeichnis)?|quellen(?:verzeichnis)?
        |bibliographie|références|bibliografía|referencias
    )[^\w\n]*$"""
_ENTRY = re.compile(r"(?:(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|https?://|www\.|ISBN|doi:)")
# No entry has more characters than this between two years or addresses.
_LONGEST_ENTRY = 400
_REST_OF_ENTRY = re.compile(rf"(?:[^\n]|\n(?![^\S\n]*\n)){{0,{_LONGEST_ENTRY // 2}}}")


def quotations(text: str) -> list[tuple[int, int]]:
    """Return the ranges of characters between an opening mark and its closing one."""
    spans = []
    breaks = [found.end() for found in _PARAGRAPH_BREAK.finditer(text)]
    opened: dict[bool, list[int]] = {False: [], True: []}  # double marks, and single ones
    for found in _MARK.finditer(text):
        mark, (place, end) = _USUAL.get(found[0], found[0]), found.span()
        before, after = text[place - 1 : place] or " ", text[end : end + 1] or " "
        stack = opened[mark in _SINGLE]
        # An apostrophe, or the mark of a Hebrew acronym.
        is_inner = mark in "'’" or (mark == '"' and "א" <= after <= "ת")
        if is_inner and before.isalnum() and after.isalnum():
            continue
        if mark in _SINGLE and not before.isalnum() and _ELIDED.match(text, place + 1):
            continue
        if stack and place - stack[-1] > _LONGEST_QUOTATION:
            stack.clear()
        # A quotation goes on into the next paragraph only if that opens with a mark again.
        crossed = bisect(breaks, place) - bisect(breaks, stack[-1]) if stack else 0
        if crossed > 1 or (crossed and text[breaks[bisect(breaks, place) - 1] : place].strip()):
            stack.clear()
        if _opens(mark, before, after, bool(stack)):
            stack.append(place)
        elif stack:
            start = stack.pop()
            # A quotation of several paragraphs opens each of them, and closes only the last.
            while stack and "\n" in text[start - 2 : start] and text[stack[-1]] == text[start]:
                start = stack.pop()
            if place - start <= _LONGEST_QUOTATION:
                spans.append((start, end))
    return spans


def _opens(mark: str, before: str, after: str, inside: bool) -> bool:
    """Return whether a mark opens a quotation, judged by its spacing or else by its shape."""
    free_before = before.isspace() or before in "([{"
    free_after = after.isspace() or after in ".,;:!?)]}"
    if mark in "「『„‚」』":
        return mark in _OPENING
    if free_before != free_after and max(before, after) < "\u2e80":
        return free_before
    return mark in _OPENING or (mark not in _CLOSING and not inside)


def bibliographies(text: str) -> list[tuple[int, int]]:
    """Return the ranges from a heading such as "References" to the last entry under it."""
    spans: list[tuple[int, int]] = []
    for heading in re.finditer(_HEADING, text):
        if spans and heading.start() < spans[-1][1]:
            continue
        end = heading.end()
        while entry := _ENTRY.search(text, end, end + _LONGEST_ENTRY):
            end = entry.end()
        if end > heading.end() and (rest := _REST_OF_ENTRY.match(text, end)):
            spans.append((heading.start(), rest.end()))
    return spans
