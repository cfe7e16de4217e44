"""Whether a person can see a piece of text, judged by its colour, its ground and its size."""

from typing import TypeAlias

# Red, green and blue, each from 0 to 255.
Colour: TypeAlias = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)

# Small print is set in 5 or 6 points. Up to this size a word looks like a speck or a thin rule.
_MOST_HIDDEN_POINTS = 3.0
# The palest greys that word processors offer differ from white by up to 25 in each channel.
# Channels are compared, not brightness, because yellow on white and red on green can be seen.
_MOST_HIDDEN_DIFFERENCE = 28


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
