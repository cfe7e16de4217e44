"""Whether a person can see a piece of text, judged by its colour, background and size.

The readers call the background colour the ground.
"""

import re
from typing import NamedTuple, TypeAlias

# Red, green and blue, each from 0 to 255.
Colour: TypeAlias = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)

# Small print is set in 5 or 6 points. Up to this size a word looks like a speck or a thin rule.
_MOST_HIDDEN_POINTS = 3.0
# The palest greys that word processors offer differ from white by up to 25 in each channel.
# Channels are compared, not brightness, because yellow on white and red on green can be seen.
_MOST_HIDDEN_DIFFERENCE = 28
# A picture that lies behind the text is taken for the ground of this many paragraphs: a full page.
PARAGRAPHS_OVER_A_PICTURE = 30

_HEX = re.compile(r"#?([0-9a-fA-F]{6})")
_NUMBER = re.compile(r"\s*([-+]?(?:\d{1,12}(?:\.\d{0,20})?|\.\d{1,20}))\s*(%|[a-zA-Z]*)")
POINTS_IN = {"pt": 1.0, "px": 0.75, "pc": 12.0, "in": 72.0, "cm": 72 / 2.54, "mm": 72 / 25.4}


class Fill(NamedTuple):
    """The paint of a shape or of letters. Its colour is None for a picture or a gradient."""

    colour: Colour | None
    opacity: float = 1.0

    def over(self, ground: Colour | None) -> Colour | None:
        """The colour that shows where this fill covers a ground."""
        if self.opacity <= 0 or self.opacity >= 1:
            return self.colour if self.opacity > 0 else ground
        return self.colour and ground and blend(self.colour, ground, self.opacity)


class Look(NamedTuple):
    """How a piece of text is drawn. None stands for what is automatic or not known."""

    colour: Colour | None = None
    ground: Colour | None = WHITE
    points: float = 12.0
    opacity: float = 1.0
    # The text is switched off, so it is not drawn and takes no room.
    is_off: bool = False

    def hidden_size(self) -> float | None:
        """The size at which the text takes room although it is unseen, or None if it is seen."""
        if self.is_off:
            return 0.0
        colour, ground = self.colour, self.ground
        if self.opacity < 1:
            if colour is None or ground is None:  # Take the most that the two can differ.
                colour, ground = BLACK, WHITE
            colour = blend(colour, ground, self.opacity)
        return max(self.points, 0.0) if is_invisible(colour, ground, self.points) else None


def is_invisible(colour: Colour | None, ground: Colour | None, points: float | None) -> bool:
    """Whether text is too small to see, or too like the ground that it stands on.

    Pass None for what is not known, such as an automatic colour or a picture as the ground.
    What is not known never hides text. An empty page is `WHITE`.
    """
    if points is not None and points <= _MOST_HIDDEN_POINTS:
        return True
    if colour is None or ground is None:
        return False
    return all(abs(a - b) <= _MOST_HIDDEN_DIFFERENCE for a, b in zip(colour, ground, strict=True))


def blend(colour: Colour, ground: Colour, opacity: float) -> Colour:
    """The colour that shows where a partly transparent one, of opacity 0 to 1, covers a ground."""
    share = min(max(opacity, 0.0), 1.0)
    red, green, blue = (round(b + (a - b) * share) for a, b in zip(colour, ground, strict=True))
    return red, green, blue


def hex_colour(value: str | None) -> Colour | None:
    """The colour that six hexadecimal digits give, or None for anything else, such as "auto"."""
    if not (found := _HEX.match(value or "")):
        return None
    red, green, blue = bytes.fromhex(found[1])
    return red, green, blue


def measure(value: str | None, default: float = 0.0) -> tuple[float, str]:
    """The number and the unit of a value such as "12pt" or "50%"."""
    found = _NUMBER.match(value or "")
    return (float(found[1]), found[2].lower()) if found else (default, "")
