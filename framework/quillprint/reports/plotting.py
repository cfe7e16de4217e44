"""Drawing a figure with matplotlib. Nothing else imports it, so a page without figures is quick."""

import io
import threading
import warnings
from functools import cache
from typing import Any, Literal

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure as Canvas
from matplotlib.rcsetup import cycler  # type: ignore[attr-defined,unused-ignore]

from quillprint.errors import InputError
from quillprint.reports.charts import COLOURS, GREY, INK
from quillprint.reports.exhibits import Figure
from quillprint.reports.formatting import visible
from quillprint.reports.sheet import AlongFigure, TextsFigure

# In inches. At 5, text of 10 points can still be read on a phone.
_WIDTH, _WIDE = 5, 9
# What journals ask for.
_PRINT_DPI = 300
# An SVG's units in an inch.
_POINTS = 72
# For the one picture inside an SVG that is no vector, a heat map.
_SCREEN_DPI = 120
# matplotlib's own font has Latin, Greek and Cyrillic; these have Chinese, on each common system.
_CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Source Han Sans SC"),
    *("PingFang SC", "Hiragino Sans GB", "Microsoft YaHei", "WenQuanYi Zen Hei"),
    "Arial Unicode MS",
)
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "grid.color": "#e4e7eb",
    "legend.fontsize": 10,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    # Text stays text, so that it can be searched and edited, and the viewer's fonts draw it.
    "svg.fonttype": "none",
    "text.color": INK,
    # A name between dollar signs is no formula.
    "text.parse_math": False,
    **{f"{axis}tick.color": GREY for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.labelsize": 10 for axis in "xy"},
}
# matplotlib keeps its settings in one table for the whole process.
_SETTINGS_LOCK = threading.Lock()


@cache
def _chinese_font() -> list[str]:
    """Return a list with the name of an installed Chinese font, or an empty one."""

    def listed() -> list[str]:
        names = {font.name for font in font_manager.fontManager.ttflist}
        return [name for name in _CHINESE_FONTS if name in names][:1]

    # matplotlib lists the system's fonts once, and so misses one that was installed on our advice.
    for path in () if listed() else font_manager.findSystemFonts():
        if "NotoSansCJK" in path:
            font_manager.fontManager.addfont(path)
    return listed()


def render(figure: Figure, format: Literal["svg", "png"]) -> bytes:
    """Draw a figure reproducibly, and return the content of its file."""
    return _drawn(figure, format, "")[0]


def inline(figure: Figure, salt: str) -> str:
    """Return a figure as an SVG element. Figures on one page each need their own `salt` for ids.

    The attribute `data-frame` holds the place of the axes' origin, and the length of their units.
    """
    content, canvas = _drawn(figure, "svg", salt)
    markup = content.decode().partition("<svg")[2]
    if not isinstance(figure, AlongFigure | TextsFigure):
        return f"<svg{markup}"
    origin, unit = canvas.axes[0].transData.transform([(0, 0), (1, 1)]) * _POINTS / canvas.dpi
    # An SVG counts downwards from its top.
    frame = origin[0], _POINTS * figure.height - origin[1], *(unit - origin) * (1, -1)
    return f'<svg data-frame="{" ".join(f"{number:.7g}" for number in frame)}"{markup}'


def _drawn(figure: Figure, format: Literal["svg", "png"], salt: str) -> tuple[bytes, Canvas]:
    with _SETTINGS_LOCK:
        chinese = _chinese_font()
    own: dict[Any, Any] = {
        "font.family": ["DejaVu Sans", *chinese, "sans-serif"],
        "svg.hashsalt": f"q{salt}",
    }
    defaults: dict[Any, Any] = {
        key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"
    }
    file = io.BytesIO()
    with _SETTINGS_LOCK, matplotlib.rc_context(defaults | _STYLE | own), warnings.catch_warnings():
        # An SVG's viewer finds a font for any letter, but a PNG would show empty boxes.
        warnings.filterwarnings("ignore" if format == "svg" else "error", "Glyph .* missing")
        canvas = Canvas((_WIDE if figure.wide else _WIDTH, figure.height), layout="constrained")
        figure.draw(canvas.add_subplot())
        for text in canvas.findobj(matplotlib.text.Text):
            text.set_text(visible(text.get_text()))
        try:
            if format == "svg":
                blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
                canvas.savefig(file, format="svg", dpi=_SCREEN_DPI, metadata=blank)
            else:
                canvas.savefig(file, format="png", dpi=_PRINT_DPI, metadata={"Software": None})
        except UserWarning as warning:
            raise InputError(
                f'"{figure.title}" cannot be drawn as PNG: {warning} Save it as SVG, or for '
                "Chinese install the font Noto Sans CJK."
            ) from None
    return file.getvalue(), canvas
