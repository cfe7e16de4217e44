"""Whether text in an RTF file can be seen, by its colour table, style sheet and shading."""

from typing import TypeAlias

import attrs

from quillprint_plugins.readers.extraction.visibility import (
    BLACK,
    PARAGRAPHS_OVER_A_PICTURE,
    WHITE,
    Colour,
    Look,
    blend,
)

# The number that each control word in force was given. Groups share one, so it is never changed.
Format: TypeAlias = dict[bytes, int]

_CHARACTER_WORDS = frozenset(b"v cf fs charscalex highlight cb chcbpat chcfpat chshdng cs".split())
_PARAGRAPH_WORDS = frozenset(b"s sbasedon cbpat cfpat shading intbl".split())
# Those that give a ground's fill, the colour of its pattern, and the pattern's share in 10,000.
_CELL_SHADING = (b"clcbpat", b"clcfpat", b"clshdng")
_SHADINGS = ((b"cbpat", b"cfpat", b"shading"), (b"chcbpat", b"chcfpat", b"chshdng"))
_CHANNELS = (b"red", b"green", b"blue")
FORMAT_WORDS = frozenset([
    *_CHARACTER_WORDS, *_PARAGRAPH_WORDS, *_CELL_SHADING, *_CHANNELS,
    *b"plain pard trowd cellx trcbpat background shpfblwtxt".split(),
])  # fmt: skip
_LONGEST_CHAIN = 100


@attrs.define
class RtfStyles:
    """The tables in a file's header, and the grounds that the parser has met since."""

    _colours: list[Colour | None] = attrs.Factory(list)
    _channels: dict[bytes, int] = attrs.Factory(dict)
    _styles: dict[int, Format] = attrs.Factory(dict)
    _page: Colour | None = WHITE
    _box: Colour | None = WHITE  # the fill of the latest shape
    _is_in_background: bool = False
    _over_picture: int = 0
    # The shading of each cell of the current row, the last being the one that is being defined.
    _cells: list[Format] = attrs.Factory(lambda: [{}])
    _cell: int = 0
    # The latest answer of `hidden_size`, and the format that it was for.
    _latest: tuple[Format | None, float | None] = (None, None)

    def obey(
        self, format: Format, word: bytes, number: int | None, table: bytes, is_body: bool
    ) -> Format:
        """Return the format after a control word. `table` is the header's table that has it."""
        value = 1 if number is None else number
        self._latest = None, None
        if word in _CHARACTER_WORDS or word in _PARAGRAPH_WORDS:
            return format | {word: value}
        if word in (b"plain", b"pard"):
            kept = _PARAGRAPH_WORDS if word == b"plain" else _CHARACTER_WORDS
            return {key: given for key, given in format.items() if key in kept}
        if word in _CHANNELS and table == b"colortbl":
            self._channels[word] = value % 256
        elif word == b"background":
            self._is_in_background = True
        elif word == b"shpfblwtxt" and value and not self._is_in_background:
            self._over_picture = PARAGRAPHS_OVER_A_PICTURE
        elif is_body and word == b"trowd":
            self._cells = [{}]
        elif is_body and word == b"cellx":
            self._cells.append({k: v for k, v in self._cells[-1].items() if k == b"trcbpat"})
        elif is_body:
            self._cells[-1][word] = value
        return format

    def end_entry(self, table: bytes, format: Format) -> None:
        """Take in the colour or the style that a semicolon has ended."""
        if table == b"colortbl":
            red, green, blue = (self._channels.get(channel, 0) for channel in _CHANNELS)
            self._colours.append((red, green, blue) if self._channels else None)
            self._channels = {}
        else:
            # A table's style has no number of either kind, and must not replace the default one.
            self._styles.setdefault(format.get(b"cs", format.get(b"s", 0)), format)

    def start_shape(self) -> None:
        self._box = WHITE

    def set_shape_property(self, name: str, value: str) -> None:
        """Record a shape's fill. The page's colour is given as that of a shape too."""
        value = value.strip()
        if name == "fillColor" and value.isdecimal():
            red, green, blue, _ = (int(value[:10]) % 2**32).to_bytes(4, "little")
            self._box = self._box and (red, green, blue)
        elif name == "fillType" and value != "0":
            self._box = None
        elif name == "fFilled" and value == "0" and not self._is_in_background:
            self._box = None  # It may lie over anything.
        if self._is_in_background:
            self._page = self._box

    def end_paragraph(self, word: bytes) -> None:
        self._over_picture -= 1
        self._cell = 0 if word == b"row" else self._cell + (word == b"cell")
        self._latest = None, None

    def hidden_size(self, format: Format, in_box: bool) -> float | None:
        """The `Look.hidden_size` of text in this format, at the place that the parser is at."""
        self._is_in_background = False
        if format is not self._latest[0]:
            self._latest = format, self._look(format, in_box).hidden_size()
        return self._latest[1]

    def _look(self, own: Format, in_box: bool) -> Look:
        format = self._style(own.get(b"s")) | self._style(own.get(b"cs")) | own
        ground = None if self._over_picture > 0 else self._page
        if in_box:
            ground = None if format.get(b"intbl") else self._box
        elif self._cell < len(self._cells) - 1 and (format.get(b"intbl") or self._cell):
            cell = self._cells[self._cell]
            ground = self._shaded(cell, _CELL_SHADING, self._colour(cell, b"trcbpat") or ground)
        elif format.get(b"intbl"):
            ground = None  # The row is defined only after its text.
        for words in _SHADINGS:
            ground = self._shaded(format, words, ground)
        highlight = self._colour(format, b"highlight") or self._colour(format, b"cb")
        # An automatic colour turns white on dark shading, but stays black under a highlight.
        colour = self._colour(format, b"cf") or (self._colour(format, b"highlight") and BLACK)
        points = (format.get(b"fs") or 24) / 2 * min((format.get(b"charscalex") or 100) / 100, 1)
        return Look(colour, highlight or ground, points, is_off=bool(format.get(b"v")))

    def _style(self, number: int | None) -> Format:
        """Return a style's properties. Word repeats them at each use, but other programs do not."""
        found: Format = {}
        for _ in range(_LONGEST_CHAIN):
            if number not in self._styles:
                break
            style = self._styles[number]
            found, number = style | found, style.get(b"sbasedon")
        return found

    def _colour(self, format: Format, word: bytes) -> Colour | None:
        """The colour that a word names. For a ground, the number 0 means none."""
        index = format.get(word, 0)
        is_given = word in format and (index > 0 or (index == 0 and word == b"cf"))
        return self._colours[index] if is_given and index < len(self._colours) else None

    def _shaded(
        self, format: Format, words: tuple[bytes, bytes, bytes], under: Colour | None
    ) -> Colour | None:
        fill, ink, share = words
        ground = self._colour(format, fill) or under
        if ground and format.get(share):
            return blend(self._colour(format, ink) or BLACK, ground, format[share] / 10_000)
        return ground
