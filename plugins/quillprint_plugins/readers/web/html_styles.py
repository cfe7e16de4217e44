"""Which elements of a web page cannot be seen, by their attributes and their style sheets."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from quillprint_plugins.readers.extraction.markup import Element
from quillprint_plugins.readers.extraction.visibility import (
    BLACK,
    POINTS_IN,
    WHITE,
    Colour,
    Fill,
    Look,
    hex_colour,
    measure,
)

# Old attributes that stand for a property.
_PRESENTATIONAL = {"color": "color", "text": "color", "bgcolor": "background-color"}
_IS_STYLED = etree.XPath("boolean(//@style | //@hidden | //@color | //@bgcolor | //body/@text)")
_SHORTHANDS = {"background": ("background-color", "background-image"), "font": ("font-size",)}
_IMPORT = re.compile(r"@import(?![^;]{0,200}font)")
_UNSET = ("", "inherit", "unset", "currentcolor")
_VISIBILITIES = {"visible": True, "initial": True, "hidden": False, "collapse": False}
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_LONGEST_VALUE = 200
_FONT_SIZE = re.compile(r"(?<!\S)(?:0|[\d.]+(?:[a-z]+|%))(?=[\s/]|$)")
_SHRUNK_AWAY = re.compile(r"scale[xy]?\(0\)|inset\((?:50|100)%\)|rect\((?:[01](?:px)?[\s,]*){4}\)")
# Further than this to the left or above, text is off any screen.
_POINTS_OFF_SCREEN = -700
# What the browser's own style sheet gives, where a page says nothing.
_DEFAULTS = {"a": {"color": "#0000ee"}, "mark": {"color": "black", "background-color": "yellow"}}

# The elements that a program or a person may use on a page, rather than read.
_CONTROLS = ("form", "input", "button", "select", "textarea", "nav", "iframe")
_FOR_SCREEN_READERS = re.compile(r"sr-only|screen-?reader|visually-?hidden|skip|a11y|assistive")
_PROSE = frozenset(["p", "span", "font", "b", "i", "u", "em", "strong", "small", "sub", "sup"])


class _State(NamedTuple):
    """The style properties that an element passes on to its children."""

    look: Look
    is_visible: bool = True
    # The letters' own colour is transparent.
    is_clear: bool = False
    variables: Mapping[str, str] = {}
    root_points: float = 12.0


def hidden_elements(
    name: str, root: Element, linked: Callable[[str], str | None]
) -> dict[Element, float]:
    """The elements whose text is unseen, with their sizes. `linked` gives a sheet by its address.

    What a site hides in order to work, such as a menu that is folded away, is no disguise. It is
    emptied instead.
    """
    found = [_sheet(each, linked) for each in root.iter("style", "link")]
    sheets = [sheet for sheet in found if sheet]
    if not sheets and not _IS_STYLED(root):
        return {}
    from quillprint_plugins.readers.web.style_sheets import declarations, matched

    from_sheets = matched(name, root, sheets)
    has_unread_sheet = None in found or any(map(_IMPORT.search, sheets))
    is_site = has_unread_sheet or next(root.iter("script"), None) is not None
    # A rule that we cannot read or follow may give the text or the page any colour.
    page = Look(None if sheets or has_unread_sheet else BLACK, None if has_unread_sheet else WHITE)
    shown_by_script = _holders_of_most_text(root) if is_site else {root, root.find("body")}
    hidden: dict[Element, float] = {}
    machinery = []
    opened = [_State(page)]
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if event == "end":
            opened.pop()
            continue
        state = outer = opened[-1]
        given = from_sheets.get(element, ())
        if style := element.get("style"):
            given += declarations(style)
        values = _presentational(element)
        for key, _, value in sorted(given, key=lambda each: each[1]):
            for longhand in _SHORTHANDS.get(key, ()):
                values.pop(longhand, None)
            values[key] = value
        if values:
            state = _styled(outer, values, is_root=element is root)
            if element in shown_by_script:  # Pages hide their text until a script has run.
                shown = state.look._replace(opacity=1, is_off=False)
                state = state._replace(look=shown, is_visible=True)
        is_drawn = state.is_visible and not state.is_clear
        look = state.look if is_drawn else state.look._replace(opacity=0)
        if (size := look.hidden_size()) is not None:
            hidden[element] = size
            is_outermost = element.getparent() not in hidden
            if is_outermost and _is_machinery(element, look, values, is_site):
                machinery.append(element)
                walker.skip_subtree()
        opened.append(state)
    for element in machinery:
        element.clear(keep_tail=True)
    return hidden


def _sheet(element: Element, linked: Callable[[str], str | None]) -> str | None:
    """The text of a style sheet, or None if it lies where we cannot read it."""
    if "print" in element.get("media", "") and "screen" not in element.get("media", ""):
        return ""
    if element.tag == "style":
        return element.text or ""
    address = element.get("href", "")
    is_sheet = element.get("rel", "").lower() == "stylesheet" and "font" not in address
    return linked(address) if is_sheet else ""


def _holders_of_most_text(root: Element) -> set[Element | None]:
    """The elements, other than those of running text, that hold most of a page's paragraphs."""
    lengths: dict[Element | None, int] = {}
    for element in reversed(list(root.iter())):
        if element.tag not in ("script", "style", "noscript", "template"):
            lengths[element] = lengths.get(element, 0) + len((element.text or "").strip())
        length = lengths.get(element, 0) + len((element.tail or "").strip())
        lengths[element.getparent()] = lengths.get(element.getparent(), 0) + length
    most = lengths.get(root, 0) / 2
    holders = (each for each, length in lengths.items() if length > most)
    return {each for each in holders if each is not None and each.tag not in _PROSE}


def _is_machinery(element: Element, look: Look, values: Mapping[str, str], is_site: bool) -> bool:
    if values.get("mso-hide") == "screen" or _FOR_SCREEN_READERS.search(element.get("class", "")):
        return True
    link = element if element.tag == "a" else next(element.iterancestors("a"), None)
    if link is not None and (is_site or link.get("href", "").startswith("#")):
        return look.is_off or not len(element)
    if not look.is_off and look.opacity > 0:
        return False
    if element.tag in _PROSE:
        return False
    is_heading = values.get("position") == "absolute" and str(element.tag).startswith("h")
    return is_site or is_heading or next(element.iter(*_CONTROLS), None) is not None


def _presentational(element: Element) -> dict[str, str]:
    values = dict(_DEFAULTS.get(str(element.tag), ()))
    for key, value in element.items():
        if key in _PRESENTATIONAL:
            lacks_sign = hex_colour(value) and not value.startswith("#")
            values[_PRESENTATIONAL[key]] = ("#" + value if lacks_sign else value).lower()
        elif key == "background" and value:
            values["background-image"] = "url()"
        elif key == "hidden" and value != "until-found":
            values["display"] = "none"
        elif key == "size" and element.tag == "font":
            values["font-size"] = "medium"  # Even the smallest of these sizes can be read.
    return values


def _styled(outer: _State, values: dict[str, str], *, is_root: bool) -> _State:
    variables = outer.variables
    if own := {name: value for name, value in values.items() if name.startswith("--")}:
        variables = {**variables, **own}
    for name, value in values.items():
        if "var(" in value:
            values[name] = _VARIABLE.sub(
                lambda use: variables.get(use[1], use[2] or "var()")[:_LONGEST_VALUE], value
            ).strip()
    colour, ground, points, opacity, is_off = outer.look
    if values.get("position") in ("absolute", "fixed") or "dark" in values.get("color-scheme", ""):
        ground = None  # It may lie over anything.
    ground = _background(values).over(ground)
    is_clear = outer.is_clear
    if (ink := values.get("-webkit-text-fill-color") or values.get("color", "")) not in _UNSET:
        fill = _fill(ink)
        colour = fill.over(ground)
        is_clear = fill.opacity == 0
    clip = values.get("background-clip") or values.get("-webkit-background-clip")
    if clip == "text" or values.get("text-shadow", "none") != "none":
        colour, is_clear = None, False
    # An animated element is taken to fade in, so its opacity does not hide it.
    if values.keys().isdisjoint(("animation", "animation-name", "transition")):
        share, unit = measure(values.get("opacity"), 1)
        opacity *= share / 100 if unit == "%" else share
    points = _font_size(values, points, outer.root_points)
    look = Look(colour, ground, points, opacity, is_off or _is_switched_off(values, points))
    root_points = points if is_root else outer.root_points
    is_visible = _VISIBILITIES.get(values.get("visibility", ""), outer.is_visible)
    return _State(look, is_visible, is_clear, variables, root_points)


def _background(values: Mapping[str, str]) -> Fill:
    short, picture = values.get("background", ""), values.get("background-image", "none")
    if picture != "none" or re.search(r"url\(|gradient\(|var\(", short):
        return Fill(None)
    if (colour := values.get("background-color", "")) not in (*_UNSET, "initial", "none"):
        return _fill(colour)
    parts = map(_fill, re.findall(r"[#\w-]+(?:\([^()]*\))?", short[:_LONGEST_VALUE]))
    unknown = Fill(None, float("(" in short))
    return next((part for part in parts if part.colour), unknown)


@lru_cache(maxsize=1024)
def _fill(value: str) -> Fill:
    from tinycss2.color4 import parse_color

    try:
        parsed = parse_color(value[:_LONGEST_VALUE])
        red, green, blue = (round(255 * min(max(x, 0), 1)) for x in parsed.to("srgb").coordinates)
    except (AttributeError, NotImplementedError, ValueError, ArithmeticError):
        return Fill(None)
    colour: Colour = red, green, blue
    return Fill(colour, parsed.alpha)


def _font_size(values: Mapping[str, str], inherited: float, of_root: float) -> float:
    short = _FONT_SIZE.search(values.get("font", "")[:_LONGEST_VALUE])
    value = values.get("font-size") or (short[0] if short else "")
    if value in (*_UNSET, "smaller", "larger"):
        return inherited
    size, unit = measure(value, 12)
    units = POINTS_IN | {"em": inherited, "%": inherited / 100, "rem": of_root}
    # A keyword, a sum or a share of the window is taken for an ordinary size.
    return size * units[unit] if unit in units else 12.0 if size else 0.0


def _is_switched_off(values: Mapping[str, str], points: float) -> bool:
    def length(name: str, default: float) -> float:
        size, unit = measure(values.get(name), default)
        return size * (POINTS_IN | {"em": points, "rem": 12, "%": 5}).get(unit, 1)

    if values.get("display") == "none" or values.get("mso-hide") == "all":
        return True
    sides = ("left", "top") if values.get("position", "static") != "static" else ()
    shifts = [name for name in (*sides, "text-indent", "margin-left") if name in values]
    boxes = ("width", "height", "max-width", "max-height") if "overflow" in values else ()
    cuts = (values[name] for name in ("transform", "clip", "clip-path") if name in values)
    return (
        any(length(name, 0) < _POINTS_OFF_SCREEN for name in shifts)
        or any(values["overflow"] == "hidden" and length(name, 12) <= 1 for name in boxes)
        or any(map(_SHRUNK_AWAY.search, cuts))
    )
