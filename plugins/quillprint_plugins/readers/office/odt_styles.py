"""Which elements of an OpenDocument text cannot be seen, by their styles (ODF 1.3, part 3)."""

from collections.abc import Iterable
from functools import cache

from lxml import etree

from quillprint_plugins.readers.extraction.markup import Element, attribute, attributes, local_name
from quillprint_plugins.readers.extraction.visibility import (
    PARAGRAPHS_OVER_A_PICTURE,
    POINTS_IN,
    WHITE,
    Colour,
    Look,
    hex_colour,
    measure,
)

_FAMILIES = {
    **dict.fromkeys(["p", "h"], "paragraph"),
    **dict.fromkeys(["span", "a"], "text"),
    **dict.fromkeys(["frame", "custom-shape", "rect", "ellipse"], "graphic"),
    **{name: name for name in ("section", "table", "table-row", "table-cell")},
}
_LONGEST_CHAIN = 100


class _Styles:
    def __init__(self, roots: Iterable[Element]) -> None:
        self._by_name: dict[tuple[str, str], Element] = {}
        self.page: Colour | None = WHITE
        for root in roots:
            for style in root.iterfind("*/{*}default-style"):
                self._by_name[attribute(style, "family"), ""] = style
            for style in root.iterfind("*/{*}style"):
                self._by_name[attribute(style, "family"), attribute(style, "name")] = style
            # Which page a paragraph falls on is not known, so any coloured page may be its own.
            layouts = root.iterfind("*/{*}page-layout/{*}page-layout-properties")
            if grounds := {_ground(layout, WHITE, WHITE) for layout in layouts}:
                self.page = grounds.pop() if len(grounds) == 1 else None

    def chain(self, family: str, name: str) -> list[Element]:
        """The properties of a style and of those that it is based on, the weakest first."""
        styles: list[Element] = []
        while name and (family, name) in self._by_name and len(styles) < _LONGEST_CHAIN:
            styles.append(self._by_name[family, name])
            name = attribute(styles[-1], "parent-style-name")
        if family == "paragraph" and (family, "") in self._by_name:
            styles.append(self._by_name[family, ""])
        return [properties for style in reversed(styles) for properties in style]

    def applied(self, family: str, names: str, outer: Look) -> Look:
        """How text looks under these styles, within text that looks like `outer`."""
        chain = [part for name in names.split() or [""] for part in self.chain(family, name)]
        look, ground, highlight = outer, outer.ground, None
        for properties in chain:
            if local_name(properties) != "text-properties":
                ground = _ground(properties, outer.ground, ground)
            elif family in ("paragraph", "text"):
                values = attributes(properties)
                look = _with_text_properties(look, values)
                if "background-color" in values:
                    highlight = hex_colour(values["background-color"])
        return look._replace(ground=highlight or ground)

    def is_behind_text(self, name: str) -> bool:
        places = (attribute(part, "run-through") for part in self.chain("graphic", name))
        return ["", *filter(None, places)][-1] == "background"


def hidden_elements(body: Element, roots: Iterable[Element]) -> dict[Element, float]:
    """The elements whose text is unseen, with their sizes. `roots` are the parts with styles."""
    styles = _Styles(roots)
    applied = cache(styles.applied)
    drawings = list(body.iter("{*}frame", "{*}custom-shape", "{*}rect", "{*}ellipse"))
    anchors = {
        next(drawing.iterancestors("{*}p", "{*}h"), drawing)
        for drawing in drawings
        if styles.is_behind_text(attribute(drawing, "style-name"))
    }
    hidden: dict[Element, float] = {}
    over_picture = 0
    opened = [Look(ground=styles.page)]
    for event, element in etree.iterwalk(body, events=("start", "end")):
        if event == "end":
            opened.pop()
            continue
        look = opened[-1]
        if family := _FAMILIES.get(local_name(element)):
            values = attributes(element)
            if element in anchors:
                over_picture = PARAGRAPHS_OVER_A_PICTURE
            if family == "graphic":
                # A frame without a fill shows whatever other drawing lies under it.
                ground = styles.page if len(drawings) == 1 else None
                look = Look(ground=ground, is_off=look.is_off)
            elif family == "paragraph" and over_picture:
                over_picture -= 1
                look = look._replace(ground=None) if look.ground == styles.page else look
            names = f"{values.get('class-names', '')} {values.get('style-name', '')}"
            look = applied(family, names, look)
            if _is_switched_off(element, values):
                look = look._replace(is_off=True)
        if (size := look.hidden_size()) is not None:
            hidden[element] = size
        opened.append(look)
    return hidden


def _is_switched_off(element: Element, values: dict[str, str]) -> bool:
    """Return whether a section or a paragraph is hidden by a condition that it records."""
    field = next(element.iterchildren("{*}hidden-paragraph"), None) if len(element) else None
    states = (values.get("is-hidden"), attribute(field, "is-hidden"))
    return values.get("display") == "none" or "true" in states


def _with_text_properties(look: Look, values: dict[str, str]) -> Look:
    if values.get("use-window-font-color") == "true":
        look = look._replace(colour=None)
    elif "color" in values:
        look = look._replace(colour=hex_colour(values["color"]))
    if "font-size" in values:
        size, unit = measure(values["font-size"], look.points)
        factor = look.points / 100 if unit == "%" else POINTS_IN.get(unit, 1)
        look = look._replace(points=size * factor)
    if "text-scale" in values:
        share = min(measure(values["text-scale"], 100)[0] / 100, 1)
        look = look._replace(points=look.points * share)
    if "opacity" in values:
        # LibreOffice writes 0% for no opacity of its own where the colour is automatic.
        opacity = measure(values["opacity"], 100)[0] / 100
        look = look._replace(opacity=1 if look.colour is None else opacity)
    if "display" in values:
        look = look._replace(is_off=values["display"] == "none")
    return look


def _ground(properties: Element, under: Colour | None, inherited: Colour | None) -> Colour | None:
    """The ground that these properties set over `under`, or else the one that they inherit."""
    values = attributes(properties)
    fill = values.get("fill")
    if fill in ("bitmap", "gradient", "hatch") or any(
        len(picture) or attribute(picture, "href")
        for picture in properties.iterchildren("{*}background-image")
    ):
        return None
    if fill == "solid" or (fill is None and "fill-color" in values):
        return hex_colour(values.get("fill-color", values.get("background-color")))
    if fill == "none" or "background-color" in values:
        return hex_colour(values.get("background-color")) or under
    return inherited
