"""Which runs of a Word document cannot be seen, by the hierarchy of styles in ECMA-376, 17.7.2."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, TypeAlias

import attrs
from lxml import etree

from quillprint_plugins.readers.extraction.markup import Element, attribute, attributes, local_name
from quillprint_plugins.readers.extraction.visibility import (
    BLACK,
    PARAGRAPHS_OVER_A_PICTURE,
    POINTS_IN,
    WHITE,
    Colour,
    Fill,
    Look,
    blend,
    hex_colour,
    measure,
)
from quillprint_plugins.readers.office.ooxml import (
    Links,
    Theme,
    fill_of,
    shape_fill,
    theme_of,
    with_lightness,
)

# The properties that bear on visibility, by name. A ground's name begins with what it lies under.
_Format: TypeAlias = dict[str, Any]

OFF = ("0", "false", "off")
_RUN_PROPERTIES = (
    "{*}rStyle", "{*}vanish", "{*}color", "{*}sz", "{*}szCs", "{*}rtl", "{*}cs", "{*}w",
    "{*}highlight", "{*}shd", "{*}textFill", "{*}textOutline",
)  # fmt: skip
_GROUNDS = ("tblPr", "tcPr", "pPr", "rPr")  # from the lowest up
_HIGHLIGHTS = {
    "black": "000000", "blue": "0000FF", "cyan": "00FFFF", "green": "00FF00", "magenta": "FF00FF",
    "red": "FF0000", "yellow": "FFFF00", "white": "FFFFFF", "darkBlue": "000080",
    "darkCyan": "008080", "darkGreen": "008000", "darkMagenta": "800080", "darkRed": "800000",
    "darkYellow": "808000", "darkGray": "808080", "lightGray": "C0C0C0",
}  # fmt: skip
_THEME_NAMES = {
    "background1": "bg1", "text1": "tx1", "background2": "bg2", "text2": "tx2", "light1": "lt1",
    "dark1": "dk1", "light2": "lt2", "dark2": "dk2", "hyperlink": "hlink",
}  # fmt: skip
# The bits of a table's `tblLook`, which says what parts of its style apply.
_TABLE_LOOK = {
    "firstRow": 0x20, "lastRow": 0x40, "firstColumn": 0x80, "lastColumn": 0x100,
    "noHBand": 0x200, "noVBand": 0x400,
}  # fmt: skip
# Word's own styles are based on one another three or four deep.
_LONGEST_CHAIN = 100


@attrs.frozen(eq=False)
class _Setting:
    """The format that a paragraph, a cell or a box hands down, and the ground under that."""

    format: _Format
    ground: Colour | None
    # The hidden size for each set of a run's own properties that has been met here.
    sizes: dict[object, float | None] = attrs.Factory(dict)


class DocxStyles:
    """The styles and the theme of one document."""

    def __init__(self, links: Links) -> None:
        self._links = links
        root = links.parsed("styles", "word/styles.xml")
        root = etree.Element("styles") if root is None else root
        # Only an attribute's namespace varies, between transitional and strict files.
        prefix = str(root.tag).removesuffix("styles")
        styles = root.findall("{*}style")
        self._by_id = {style.get(f"{prefix}styleId"): style for style in styles}
        self._default_ids = {
            style.get(f"{prefix}type"): style.get(f"{prefix}styleId")
            for style in styles
            if style.get(f"{prefix}default", "0") not in OFF
        }
        self._resolved: dict[tuple[str, str, str], _Format] = {}
        self._defaults = self._format(root.find("{*}docDefaults/{*}rPrDefault"))

    @cached_property
    def _theme(self) -> Theme:
        return theme_of(self._links.parsed("theme", "word/theme/theme1.xml"))

    def hidden(self, body: Element) -> dict[Element, float]:
        """Return the children of each invisible run, with the size at which they take up room."""
        hidden: dict[Element, float] = {}
        page = self._page_colour(body)
        pictures = set(_paragraphs_with_backdrops(body))
        has_one_drawing = sum(1 for _ in body.iter("{*}txbxContent", "{*}blip", "{*}wsp")) <= 2
        over_picture = 0
        opened = [_Setting(self._defaults, page)]
        cells: dict[Element, _Format] = {}
        paragraphs: dict[object, _Setting] = {}
        containers = ("{*}tbl", "{*}tc", "{*}txbxContent", "{*}p", "{*}r")
        run_tag = str(body.tag).removesuffix("body") + "r"
        for event, element in etree.iterwalk(body, events=("start", "end"), tag=containers):
            setting = opened[-1]
            if element.tag == run_tag:
                if event == "start" and (size := self._run_size(element, setting)) is not None:
                    hidden |= dict.fromkeys(element, size)
                continue
            if event == "end":
                opened.pop()
                continue
            given, ground = setting.format, setting.ground
            match local_name(element):
                case "p":
                    is_anchor = element in pictures
                    over_picture = PARAGRAPHS_OVER_A_PICTURE if is_anchor else over_picture - 1
                    is_over_picture = over_picture > 0 and ground is page
                    own = _child(element, "{*}pPr")
                    style = attribute(_child(own, "{*}pStyle"), "val")
                    shading = self._shading(_child(own, "{*}shd"), "pPr")
                    key = (setting, style, is_over_picture, *shading.values())
                    if key not in paragraphs:
                        given = given | self._style("paragraph", style) | shading
                        paragraphs[key] = _Setting(given, None if is_over_picture else ground)
                    setting = paragraphs[key]
                case "tbl":
                    cells |= self._cell_formats(element)
                case "tc":
                    own_format = self._defaults | cells.pop(element, {})
                    setting = _Setting(own_format, _ground(given, ground))
                case "txbxContent":
                    # A box without a fill shows whatever other drawing lies under it.
                    ground = self._box_fill(element).over(page if has_one_drawing else None)
                    setting = _Setting(self._defaults, ground)
            opened.append(setting)
        return hidden

    def _run_size(self, run: Element, setting: _Setting) -> float | None:
        """Return a run's `Look.hidden_size`."""
        properties = _child(run, "{*}rPr")
        parts = () if properties is None else properties
        key = tuple([part if len(part) else (part.tag, *part.items()) for part in parts])
        if key not in setting.sizes:
            given, direct = setting.format, self._run_format(properties)
            styled = self._style("character", direct.get("rStyle", ""))
            # Set by two kinds of style, this property is switched off again (17.7.3).
            toggled = {"vanish": given.get("vanish", False) != styled.get("vanish", False)}
            look = _look(given | styled | toggled | direct, setting.ground)
            setting.sizes[key] = look.hidden_size()
        return setting.sizes[key]

    def _style(self, kind: str, name: str, part: str = "") -> _Format:
        """Return a style merged with those that it is based on, or one part of a table's style."""
        if (kind, name, part) not in self._resolved:
            found: _Format = {}
            style = self._by_id.get(name if name in self._by_id else self._default_ids.get(kind))
            for _ in range(_LONGEST_CHAIN):
                if style is None:
                    break
                parts = (p for p in style.iterfind("{*}tblStylePr") if attribute(p, "type") == part)
                found = self._format(next(parts, None) if part else style) | found
                style = self._by_id.get(attribute(style.find("{*}basedOn"), "val"))
            self._resolved[kind, name, part] = found
        return self._resolved[kind, name, part]

    def _format(self, holder: Element | None) -> _Format:
        if holder is None:
            return {}
        found = self._run_format(holder.find("{*}rPr"))
        for level in _GROUNDS[:-1]:
            found |= self._shading(holder.find(f"{{*}}{level}/{{*}}shd"), level)
        return found

    def _run_format(self, properties: Element | None) -> _Format:
        found: _Format = {}
        for part in () if properties is None else properties.iterchildren(*_RUN_PROPERTIES):
            name, values = local_name(part), attributes(part)
            value = values.get("val", "")
            match name:
                case "vanish" | "rtl" | "cs":
                    found[name] = value not in OFF
                case "color":
                    found[name] = self._colour(values, "val", "themeColor", "theme")
                    found.setdefault("textFill", None)  # Pages gives every style a fill too.
                case "shd":
                    found |= self._shading(part, "rPr")
                case "textFill" | "textOutline":
                    fill = fill_of(part, self._theme)
                    # Word's text effects give transparency where DrawingML gives opacity.
                    if fill and part.find("*/*/{*}alpha") is not None:
                        fill = Fill(fill.colour, 1 - fill.opacity)
                    found[name] = fill
                case _:
                    found[name] = value
        return found

    def _colour(self, values: Mapping[str, str], own: str, named: str, stem: str) -> Colour | None:
        """Return a colour. A theme's colour overrides the plain one that is given beside it."""
        name = values.get(named)
        colour = name and self._theme.get(_THEME_NAMES.get(name, name))
        if not colour:
            return hex_colour(values.get(own))
        if tint := hex_colour(values.get(f"{stem}Tint", "") * 3):
            return with_lightness(colour, tint[0] / 255, 1 - tint[0] / 255)
        shade = hex_colour(values.get(f"{stem}Shade", "") * 3)
        return with_lightness(colour, shade[0] / 255, 0) if shade else colour

    def _shading(self, shading: Element | None, level: str) -> _Format:
        """Return the colour of shading, which is a pattern in one colour over a fill in another."""
        if shading is None:
            return {}
        values = attributes(shading)
        pattern = values.get("val", "clear")
        fill = self._colour(values, "fill", "themeFill", "themeFill")
        if pattern in ("nil", "clear"):
            return {level: fill if pattern == "clear" else None}
        ink = self._colour(values, "color", "themeColor", "theme") or BLACK
        share = 100 if pattern == "solid" else measure(pattern.removeprefix("pct"), 50)[0]
        return {level: blend(ink, fill or WHITE, share / 100)}

    def _cell_formats(self, table: Element) -> dict[Element, _Format]:
        name = attribute(table.find("{*}tblPr/{*}tblStyle"), "val")
        look = _table_look(attributes(table.find("{*}tblPr/{*}tblLook")))
        whole = self._style("table", name) | self._shading(table.find("{*}tblPr/{*}shd"), "tblPr")
        formats = {}
        rows = _own(table, "tr")
        for row_number, row in enumerate(rows):
            cells = _own(row, "tc")
            of_row = whole | self._shading(row.find("{*}tblPrEx/{*}shd"), "tblPr")
            for number, cell in enumerate(cells):
                found = dict(of_row)
                for part in _table_parts(look, row_number, len(rows), number, len(cells)):
                    found |= self._style("table", name, part)
                formats[cell] = found | self._shading(cell.find("{*}tcPr/{*}shd"), "tcPr")
        return formats

    def _box_fill(self, content: Element) -> Fill:
        box = content.getparent()
        shape = None if box is None else box.getparent()
        if shape is None:
            return Fill(None, 0)
        if local_name(shape) == "wsp":
            return shape_fill(shape, self._theme) or Fill(None, 0)
        # Older files draw in VML, where a shape is white unless it says otherwise.
        colour = shape.get("fillcolor", "white")
        is_filled = shape.get("filled") not in ("f", "false")
        return Fill(WHITE if colour.startswith("white") else hex_colour(colour), float(is_filled))

    def _page_colour(self, body: Element) -> Colour | None:
        background = body.find("../{*}background")
        if background is not None and background.find(".//{*}fill") is not None:
            return None
        return self._colour(attributes(background), "color", "themeColor", "theme") or WHITE


def _look(found: _Format, ground: Colour | None) -> Look:
    is_complex = found.get("rtl") or found.get("cs")
    size, unit = measure(found.get("szCs" if is_complex else "sz"), 20)
    points = size * POINTS_IN.get(unit, 0.5) * min(measure(found.get("w"), 100)[0] / 100, 1)
    highlight = hex_colour(_HIGHLIGHTS.get(found.get("highlight", "")))
    # An automatic colour turns white on dark shading, but stays black under a highlight.
    fill = found.get("textFill") or Fill(found.get("color") or (highlight and BLACK))
    if (outline := found.get("textOutline")) and outline.opacity > 0:
        fill = Fill(None)
    ground = highlight or _ground(found, ground)
    return Look(fill.colour, ground, points, fill.opacity, found.get("vanish", False))


def _ground(found: _Format, under: Colour | None) -> Colour | None:
    return next((found[level] for level in reversed(_GROUNDS) if found.get(level)), under)


def _paragraphs_with_backdrops(body: Element) -> Iterator[Element]:
    """Return the paragraphs that anchor a picture or a shape behind the text."""
    for drawing in body.iter("{*}anchor", "{*}shape", "{*}rect", "{*}roundrect", "{*}group"):
        if drawing.get("behindDoc", "0") not in OFF or "z-index:-" in drawing.get("style", ""):
            yield from drawing.iterancestors("{*}p")


def _child(parent: Element | None, tag: str) -> Element | None:
    """Return a child element as `find` does, but several times as fast."""
    return None if parent is None else next(parent.iterchildren(tag), None)


def _own(parent: Element, name: str) -> list[Element]:
    """Return a table's rows or a row's cells, including those inside content controls."""
    found: list[Element] = []
    walker = etree.iterwalk(parent, events=("start",), tag=f"{{*}}{name}")
    for _, element in walker:
        found.append(element)
        walker.skip_subtree()
    return found


def _table_look(values: Mapping[str, str]) -> set[str]:
    try:
        bits = int(values.get("val", "04A0"), 16)
    except ValueError:
        bits = 0
    return {
        name
        for name, bit in _TABLE_LOOK.items()
        if (values[name] not in OFF if name in values else bits & bit)
    }


def _table_parts(look: set[str], row: int, rows: int, column: int, columns: int) -> Iterator[str]:
    """The parts of a table's style that apply to a cell, the weakest first."""
    if "noVBand" not in look:
        yield f"band{(column - ('firstColumn' in look)) % 2 + 1}Vert"
    if "noHBand" not in look:
        yield f"band{(row - ('firstRow' in look)) % 2 + 1}Horz"
    west = column == 0 and "firstColumn" in look
    east = column == columns - 1 and "lastColumn" in look
    north = row == 0 and "firstRow" in look
    south = row == rows - 1 and "lastRow" in look
    applies = {
        "firstCol": west, "lastCol": east, "firstRow": north, "lastRow": south,
        "nwCell": north and west, "neCell": north and east,
        "swCell": south and west, "seCell": south and east,
    }  # fmt: skip
    yield from filter(applies.get, applies)
