"""Which runs on a slide cannot be seen, by the slide, its layout, its master and their theme."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import attrs

from quillprint_plugins.readers.extraction.markup import Element, attribute, attributes, local_name
from quillprint_plugins.readers.extraction.visibility import WHITE, Colour, Fill, Look, measure
from quillprint_plugins.readers.office.ooxml import (
    Links,
    Theme,
    fill_of,
    paint,
    shape_fill,
    theme_of,
)

# Left, top, right and bottom, or None where the place of a shape is not known.
_Box: TypeAlias = tuple[float, float, float, float] | None

_SHAPES = ("{*}sp", "{*}pic", "{*}graphicFrame")
_TITLES = ("title", "ctrTitle")
# Only so many of the shapes under a text are looked at; beyond them its ground is not known.
_MOST_LAYERS = 200


def placeholder_of(shape: Element) -> Element | None:
    """The mark by which a shape takes its place and its look from the layout."""
    return shape.find("*/{*}nvPr/{*}ph")


@attrs.frozen
class Slide:
    # The slide, then its layout and its master.
    _parts: list[Element]
    _deck: Element
    _theme: Theme

    @classmethod
    def of(
        cls,
        root: Element,
        links: Links,
        deck: Element,
        load: Callable[[str], tuple[Element, Links]],
    ) -> "Slide":
        """`load` gives a part and its links by its path."""
        parts = [root]
        for kind in ("slideLayout", "slideMaster"):
            if kind in links.by_kind:
                part, links = load(links.by_kind[kind])
                parts.append(part)
        maps = [
            attributes(part.find(path))
            for part in parts
            for path in ("{*}clrMapOvr/{*}overrideClrMapping", "{*}clrMap")
        ]
        theme = load(links.by_kind["theme"])[0] if "theme" in links.by_kind else None
        return cls(parts, deck, theme_of(theme, next(filter(None, maps), {})))

    def hidden(self) -> dict[Element, float]:
        """The text elements of the unseen runs, with the size at which they take room."""
        # What is painted, from the back to the front.
        layers = [
            (_box(shape), fill)
            for part in reversed(self._parts[1:])
            for shape in part.iter(*_SHAPES)
            if placeholder_of(shape) is None and (fill := self._fill([shape])).opacity
        ]
        hidden: dict[Element, float] = {}
        background = self._background()
        models = [list(part.iter("{*}sp"))[:_MOST_LAYERS] for part in self._parts[1:]]
        for shape in self._parts[0].iter(*_SHAPES):
            shapes = [shape, *_models(shape, models)]
            box, fill = next(filter(None, map(_box, shapes)), None), self._fill(shapes)
            under = _ground(box, layers, background)
            is_off = self._is_beside(box) or any(
                attribute(each.find("*/{*}cNvPr"), "hidden") in ("1", "true")
                for each in (shape, *shape.iterancestors("{*}grpSp"))
            )
            for paragraph in shape.iter("{*}p"):
                ground = fill.over(under)
                if (cell := next(paragraph.iterancestors("{*}tc"), None)) is not None:
                    ground = self._cell_fill(shape, cell).over(under)
                inherited = list(self._inherited(paragraph, shapes))
                for run in paragraph.iterchildren("{*}r"):
                    look = self._look([*run.iterchildren("{*}rPr"), *inherited], ground)
                    if (size := look._replace(is_off=is_off).hidden_size()) is not None:
                        hidden |= dict.fromkeys(run, size)
            if fill.opacity:
                layers.append((box, fill))
        return hidden

    def _background(self) -> Colour | None:
        for part in self._parts:
            for given in part.iterfind("{*}cSld/{*}bg/*"):
                if local_name(given) != "bgRef":
                    return (fill_of(given, self._theme) or Fill(None)).over(WHITE)
                # The first of a theme's backgrounds is plain; the others may be pictures.
                return paint(given, self._theme).colour if given.get("idx") == "1001" else None
        return self._theme.get("bg1")

    def _fill(self, shapes: list[Element]) -> Fill:
        if local_name(shapes[0]) != "sp":
            return Fill(None)
        fills = (shape_fill(shape, self._theme) for shape in shapes)
        return next(filter(None, fills), Fill(None, 0))

    def _cell_fill(self, table: Element, cell: Element) -> Fill:
        is_styled = table.find("{*}graphic/*/{*}tbl/{*}tblPr/{*}tableStyleId") is not None
        return fill_of(cell.find("{*}tcPr"), self._theme) or Fill(None, float(is_styled))

    def _is_beside(self, box: _Box) -> bool:
        size = attributes(self._deck.find("{*}sldSz"))
        width, height = measure(size.get("cx"))[0], measure(size.get("cy"))[0]
        if box is None or not width or not height:
            return False
        return box[2] < 0 or box[3] < 0 or box[0] >= width or box[1] >= height

    def _inherited(self, paragraph: Element, shapes: list[Element]) -> Iterator[Element]:
        """The properties that a paragraph's runs fall back on, the strongest first."""
        depth = int(measure(attribute(paragraph.find("{*}pPr"), "lvl"))[0])
        level = f"{{*}}lvl{min(max(depth, 0), 8) + 1}pPr/{{*}}defRPr"
        for shape in shapes:
            yield from shape.iterfind(f"{{*}}txBody/{{*}}lstStyle/{level}")
            yield from shape.iterfind("{*}style/{*}fontRef")
        if (mark := placeholder_of(shapes[0])) is not None:
            style = "titleStyle" if mark.get("type") in _TITLES else "bodyStyle"
            yield from self._parts[-1].iterfind(f"{{*}}txStyles/{{*}}{style}/{level}")
        if local_name(shapes[0]) == "sp":  # A table's style may give its text any colour.
            yield from self._deck.iterfind(f"{{*}}defaultTextStyle/{level}")

    def _look(self, properties: list[Element], ground: Colour | None) -> Look:
        size = next(filter(None, (each.get("sz") for each in properties)), "1800")
        fills = (
            paint(each, self._theme)
            if local_name(each) == "fontRef" and len(each)
            else fill_of(each, self._theme)
            for each in properties
        )
        fill = next(filter(None, fills), Fill(None))
        for each in properties:
            outline = fill_of(each.find("{*}ln"), self._theme)
            # A link has the theme's colour, and an outline or a shadow shows letters of any colour.
            extras = (each.find("{*}hlinkClick"), each.find("{*}effectLst/*"))
            if (outline and outline.opacity) or any(extra is not None for extra in extras):
                fill = Fill(None)
            if (highlight := each.find("{*}highlight")) is not None:
                ground = paint(highlight, self._theme).colour
        return Look(fill.colour, ground, measure(size)[0] / 100, fill.opacity)


def _models(shape: Element, parts: list[list[Element]]) -> Iterator[Element]:
    """The placeholders that a shape inherits from: the layout's by number, the master's by kind."""
    mark = placeholder_of(shape)
    for number, shapes in enumerate(parts if mark is not None else ()):
        for model in shapes:
            other = placeholder_of(model)
            if other is None:
                continue
            if _kind(other) == _kind(mark) and (
                number > 0 or (attribute(other, "idx") or "0") == (attribute(mark, "idx") or "0")
            ):
                yield model
                break


def _kind(mark: Element | None) -> str:
    kind = attribute(mark, "type")
    return "title" if kind in _TITLES else kind if kind in ("dt", "ftr", "sldNum") else "body"


def _box(shape: Element) -> _Box:
    """Return a shape's box. It is unknown inside a group, which has coordinates of its own."""
    frame = next(iter([*shape.iterfind("{*}spPr/{*}xfrm"), *shape.iterfind("{*}xfrm")]), None)
    if frame is None or next(shape.iterancestors("{*}grpSp"), None) is not None:
        return None
    values = attributes(frame.find("{*}off")) | attributes(frame.find("{*}ext"))
    x, y, width, height = (measure(values.get(key))[0] for key in ("x", "y", "cx", "cy"))
    return x, y, x + width, y + height


def _ground(box: _Box, layers: list[tuple[_Box, Fill]], ground: Colour | None) -> Colour | None:
    """The colour under a shape, or None if it is not known or not the same everywhere."""
    if len(layers) > _MOST_LAYERS:
        return None
    for other, fill in layers:
        if box and other:
            across = min(box[2], other[2]) - max(box[0], other[0])
            down = min(box[3], other[3]) - max(box[1], other[1])
            if across <= 0 or down <= 0:
                continue
            if (across, down) == (box[2] - box[0], box[3] - box[1]):
                ground = fill.over(ground)
                continue
        ground = ground if fill.over(ground) == ground else None
    return ground
