"""What Word's and PowerPoint's files share (ECMA-376): links between parts, colours and facts."""

import colorsys
import posixpath
from collections.abc import Mapping
from typing import TypeAlias
from urllib.parse import unquote

from quillprint.reading.source import FileInfo
from quillprint_plugins.readers.extraction.markup import Element, attribute, local_name, parse_part
from quillprint_plugins.readers.extraction.metadata import file_info, optional_part
from quillprint_plugins.readers.extraction.visibility import (
    BLACK,
    WHITE,
    Colour,
    Fill,
    blend,
    hex_colour,
    measure,
)
from quillprint_plugins.readers.package import Package

# The colour of each name in a theme.
Theme: TypeAlias = Mapping[str, Colour | None]

_USUAL_NAMES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_NAMED = {"white": WHITE, "window": WHITE, "black": BLACK, "windowText": BLACK}
_FILLS = tuple(f"{{*}}{kind}Fill" for kind in ("no", "solid", "grad", "blip", "patt", "grp"))


class Links:
    """The parts that one part refers to; those of the package itself for the empty path."""

    def __init__(self, package: Package, path: str = "") -> None:
        self._package = package
        self.by_id: dict[str, str] = {}
        self.by_kind: dict[str, str] = {}
        folder, name = posixpath.split(path)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        for link in parse_part(package.part(listing)) if listing in package else ():
            if link.get("TargetMode") != "External":
                target = posixpath.join("/", folder, unquote(link.get("Target", "")))
                target = posixpath.normpath(target).lstrip("/")
                self.by_id[link.get("Id", "")] = target
                self.by_kind.setdefault(link.get("Type", "").rpartition("/")[2], target)

    def parsed(self, kind: str, usual_path: str = "") -> Element | None:
        """The first part of this kind, such as "styles", if there is one."""
        path = self.by_kind.get(kind, usual_path)
        return parse_part(self._package.part(path)) if path and path in self._package else None


def theme_of(root: Element | None, names: Mapping[str, str] = _USUAL_NAMES) -> Theme:
    """The colours of a theme part. `names` says which of them are the ground and the text."""
    colours: dict[str, Colour | None] = {"lt1": WHITE, "dk1": BLACK}
    for slot in () if root is None else root.iterfind("{*}themeElements/{*}clrScheme/*"):
        colours[local_name(slot)] = paint(slot, {}).colour
    return colours | {name: colours.get(slot) for name, slot in {**_USUAL_NAMES, **names}.items()}


def fill_of(properties: Element | None, theme: Theme) -> Fill | None:
    """The fill that these DrawingML properties set, or None where they leave it to others."""
    fill = None if properties is None else next(properties.iterchildren(*_FILLS), None)
    if fill is None:
        return None
    kind = local_name(fill)
    return paint(fill, theme) if kind == "solidFill" else Fill(None, float(kind != "noFill"))


def shape_fill(shape: Element, theme: Theme) -> Fill | None:
    """The fill of a shape, which is its own or its style's."""
    styled = shape.find("{*}style/{*}fillRef")
    is_styled = styled is not None and styled.get("idx") != "0"
    return fill_of(shape.find("{*}spPr"), theme) or (paint(styled, theme) if is_styled else None)


def paint(holder: Element | None, theme: Theme) -> Fill:
    """The DrawingML colour that this element holds, made lighter or darker as it says."""
    if holder is None or not len(holder):
        return Fill(None)
    given, opacity = holder[0], 1.0
    value = attribute(given, "lastClr") or attribute(given, "val")
    colour = theme.get(value) or _NAMED.get(value) or hex_colour(value)
    for change in given:
        number, unit = measure(attribute(change, "val"))
        share = number / (100 if unit == "%" else 100_000)
        match local_name(change):
            case "alpha":
                opacity = share
            case "lumMod":
                colour = colour and with_lightness(colour, share, 0)
            case "lumOff":
                colour = colour and with_lightness(colour, 1, share)
            case "tint":
                colour = colour and blend(colour, WHITE, share)
            case "shade":
                colour = colour and blend(colour, BLACK, share)
    return Fill(colour, opacity)


def with_lightness(colour: Colour, factor: float, offset: float) -> Colour:
    """A theme's colour made lighter or darker, which Office does to its lightness in HSL."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in colour))
    lightness = min(max(lightness * factor + offset, 0), 1)
    red, green, blue = (round(255 * x) for x in colorsys.hls_to_rgb(hue, lightness, saturation))
    return red, green, blue


def office_facts(package: Package, links: Links) -> FileInfo:
    """What a package's core and extended properties say."""
    core = optional_part(package, links.by_kind.get("core-properties", "docProps/core.xml"))
    app = optional_part(package, links.by_kind.get("extended-properties", "docProps/app.xml"))
    minutes = app.findtext("{*}TotalTime")
    return file_info(
        author=core.findtext("{*}creator"),
        last_editor=core.findtext("{*}lastModifiedBy"),
        created=core.findtext("{*}created"),
        modified=core.findtext("{*}modified"),
        program=app.findtext("{*}Application"),
        editing_seconds=measure(minutes)[0] * 60 if minutes else None,
    )
