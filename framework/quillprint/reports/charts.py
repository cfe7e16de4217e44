"""The plots that several tasks share, and their colours."""

import colorsys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any
from unicodedata import east_asian_width

import numpy as np

from quillprint.arrays import Floats
from quillprint.reports.exhibits import AGAINST, FOR
from quillprint.reports.formatting import shortened, visible
from quillprint.verification.verdicts import DECISIVE

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

# Okabe and Ito's palette, less the yellow that white paper swallows. Colour never stands alone:
# a series also has its own dashes or marker, and a band of text its label.
COLOURS = (FOR, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", AGAINST, "#4d4d4d")
GREY, INK, PALE = "#9aa5b1", "#1f2933", "#f0f2f5"
_MARKERS = "os^DvPX<>*"
_DASHES = ("-", "--", "-.", ":")
# The widths of a legend's key with its gaps, and of an average letter.
_KEY_INCHES, _LETTER_INCHES = 0.65, 0.078
# A curve with more points than this looks no different.
MOST_POINTS = 400


def colour(series: int | None) -> str:
    """Return a series' own colour, or grey for None."""
    if series is None or series < len(COLOURS):
        return GREY if series is None else COLOURS[series]
    # Steps of the golden angle keep hues apart, and these lightnesses show on white and on black.
    hue, lightness = series * 0.382 % 1, (0.42, 0.52, 0.62)[series % 3]
    return "#" + bytes(round(255 * x) for x in colorsys.hls_to_rgb(hue, lightness, 0.65)).hex()


def line_style(series: int) -> dict[str, Any]:
    return {"color": colour(series), "linestyle": _DASHES[series % len(_DASHES)]}


def point_style(series: int | None) -> dict[str, Any]:
    """Return the colour and marker of a series, or a grey dot for None."""
    marker = "." if series is None else _MARKERS[series % len(_MARKERS)]
    return {"color": colour(series), "marker": marker, "linestyle": "none"}


def label(name: str) -> str:
    return shortened(visible(name))


def width_of(name: str) -> int:
    """Return a label's width in Latin letters. A Chinese character counts as two."""
    return sum(1 + (east_asian_width(letter) == "W") for letter in name)


def legend_columns(names: Iterable[str], inches: float, most: int) -> int:
    """Return how many columns of a legend fit into a width."""
    widest = max((width_of(label(name)) for name in names), default=0)
    return min(max(int(inches / (_KEY_INCHES + _LETTER_INCHES * widest)), 1), most)


def legend(axes: "Axes", entries: Sequence[tuple["Artist", str]], columns: int = 2) -> None:
    """Draw a legend under the plot, where it hides nothing."""
    blanks = [" "] * len(entries)  # matplotlib would drop a name that begins with an underscore
    artists = [artist for artist, _ in entries]
    columns = legend_columns(
        (name for _, name in entries), axes.figure.bbox.width / axes.figure.dpi, columns
    )
    made = axes.figure.legend(artists, blanks, loc="outside lower center", ncols=columns)
    for text, (_, name) in zip(made.get_texts(), entries, strict=True):
        text.set_text(label(name))


def mark_case(axes: "Axes", place: float) -> None:
    axes.axvline(place, color=INK, linewidth=1.5)
    axes.annotate(
        "this case",
        (place, 1),
        (0, 3),
        xycoords=("data", "axes fraction"),
        textcoords="offset points",
        ha="center",
        fontweight="bold",
    )


def as_percent(axes: "Axes", which: str) -> None:
    for name in which:
        getattr(axes, f"{name}axis").set_major_formatter(lambda share, _: f"{share:.0%}")


def thinned(count: int) -> Any:
    """Pick evenly spread indices below `count`, including the first and the last."""
    return np.linspace(0, count - 1, min(count, MOST_POINTS)).round().astype(int)


def tippett(axes: "Axes", same: Floats, different: Floats) -> None:
    """Draw a Tippett plot: the share of trials of each kind with at least each log10 LR."""
    everything = np.concatenate([same, different, [-DECISIVE, DECISIVE]])
    low, high = everything.min() - 0.3, everything.max() + 0.3
    axes.axvspan(-DECISIVE, DECISIVE, color=PALE, zorder=0)
    entries = []
    kinds = (same, "one author", FOR, "-"), (different, "different authors", AGAINST, "--")
    for ratios, name, shade, dashes in kinds:
        if len(ratios):
            places = np.unique(np.r_[low, np.sort(ratios)[thinned(len(ratios))], high])
            shares = 1 - np.searchsorted(np.sort(ratios), places) / len(ratios)
            (line,) = axes.step(places, shares, where="pre", color=shade, linestyle=dashes)
            entries.append((line, name))
    axes.set(xlabel="Likelihood ratio (log10)", ylabel="Trials with at least this ratio")
    axes.set(xlim=(low, high), ylim=(-0.02, 1.02))
    as_percent(axes, "y")
    legend(axes, entries)


def dots(axes: "Axes", names: Sequence[str], values: Sequence[float], chosen: int | None) -> None:
    """Draw a dot plot with a row for each name. Unlike bars, dots imply no zero."""
    rows = np.arange(len(names))
    axes.scatter(values, rows, 48, [FOR if row == chosen else "#616e7c" for row in rows], zorder=3)
    axes.set_yticks(rows, list(map(label, names)))
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="y")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.margins(x=0.1)
    axes.locator_params(axis="x", nbins=5)


def rows_height(count: int) -> float:
    """Return the height in inches of a dot plot with this many rows."""
    return 0.8 + 0.28 * count
