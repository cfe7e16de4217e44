"""From a sheet to HTML. The template escapes every string, and the page can load nothing."""

import base64
import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any

import attrs
import jinja2
from markupsafe import Markup

from quillprint.reports import charts
from quillprint.reports.destination import SIGNATURE
from quillprint.reports.details import failure
from quillprint.reports.exhibits import Figure, Table
from quillprint.reports.shading import banded, by_source, shaded
from quillprint.reports.sheet import BandedText, Block, ShadedText, SourcedText
from quillprint.reports.tables import is_narrow, lay_out
from quillprint.reports.templating import asset, environment_of
from quillprint.verification.verdicts import DECISIVE

# A figure takes about a tenth of a second, so a batch draws only its first results'.
MOST_FIGURES = 25
# The scale under a finding reaches a thousand to one each way, or further where the ratio does.
_LEAST_REACH = 3
# Each may use what the earlier ones define.
_SCRIPTS = ("tables", "navigation", "figures", "probes", "pairs", "page")


@attrs.define
class PageHelpers:
    """The helpers that the template calls for one page. They track the room left on it."""

    characters: int
    figures: int

    def svg(self, figure: Figure) -> str:
        """Return a figure as SVG markup, or a sentence that says why it cannot be drawn."""
        from quillprint.reports.plotting import inline

        self.figures -= 1
        try:
            return Markup(inline(figure, str(self.figures)))
        except Exception as error:  # A plugin's fault must not cost the finding its report.
            return failure("The figure", error).text

    def has_room(self, block: ShadedText | BandedText | SourcedText) -> bool:
        """Tell whether a text still fits on the page. A mark counts as 40 characters."""
        size = len(block.document.text) + 40 * len(getattr(block, "marks", ()))
        if size > self.characters:
            return False
        self.characters -= size
        return True

    def rows(self, blocks: Sequence[Block]) -> tuple[list[list[Block]], int]:
        """Pair narrow blocks side by side, drop empty tables, and count the figures left out."""
        figures = [block for block in blocks if isinstance(block, Figure)]
        dropped = figures[max(self.figures, 0) :]
        kept = [
            block
            for block in blocks
            if block not in dropped and not (isinstance(block, Table) and not block.rows)
        ]
        rows: list[list[Block]] = []
        for block, following in zip_longest(kept, kept[1:]):
            # Two tables with the same columns, such as those for and against, stay together.
            is_taken = _are_twins(block, following) and not (
                rows and _are_twins(rows[-1][0], block)
            )
            if (
                rows
                and len(rows[-1]) == 1
                and not is_taken
                and all(map(_is_narrow, (*rows[-1], block)))
            ):
                rows[-1].append(block)
            else:
                rows.append([block])
        return rows, len(dropped)


def _are_twins(first: Block, second: Block | None) -> bool:
    return (
        isinstance(first, Table) and isinstance(second, Table) and first.columns == second.columns
    )


def _is_narrow(block: Block) -> bool:
    if isinstance(block, Table):
        return is_narrow(block)
    return isinstance(block, Figure) and not block.wide


def to_html(characters: int, spell: Callable[[str], str] = str, **content: Any) -> str:
    """Fill in the page. `spell` rewrites the keywords in its reasons and warnings."""
    script = "".join(asset(__package__, f"{name}.js") for name in _SCRIPTS)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = (
        _environment()
        .get_template("page.html")
        .render(
            helpers=PageHelpers(characters, MOST_FIGURES),
            style=Markup(asset(__package__, "page.css")),
            script=Markup(script),
            script_hash=digest,
            spell=spell,
            **content,
        )
    )
    # A lone surrogate becomes one question mark, so offsets hold.
    return SIGNATURE + page.encode("utf-8", "replace").decode()


def _as_json(data: Mapping[str, Any]) -> Markup:
    """Encode data as JSON without "<", so that nothing in it can end its script element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return Markup(text.replace("<", "\\u003c"))


def _scale(log10_lr: float) -> dict[str, Any]:
    """Lay out the scale of likelihood ratios, with positions in percent of its width."""
    reach = max(_LEAST_REACH, int(abs(log10_lr)) + 1)
    steps = range(1 - reach, reach, 1 + reach // 5)
    return {
        "case": round(50 + 50 * log10_lr / reach, 1),
        "side": round(50 - 50 * DECISIVE / reach, 1),
        "ticks": [(round(50 + 50 * n / reach, 1), f"{10 ** abs(n):,}×") for n in steps],
    }


@cache
def _environment() -> jinja2.Environment:
    environment = environment_of(__package__)
    environment.undefined = jinja2.StrictUndefined
    environment.globals |= {
        "as_json": _as_json,
        "banded": banded,
        "by_source": by_source,
        "colour": charts.colour,
        "has_long_word": re.compile(r"\S{13}").search,
        "is_narrow": is_narrow,
        "kind_of": lambda block: type(block).__name__,
        "lay_out": lay_out,
        "scale": _scale,
        "shaded": shaded,
    }
    return environment
