"""The declarations that apply to each element of a page, by the cascade of CSS."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import cssselect2
import tinycss2

from quillprint import InputError
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.extraction.markup import Element

# Each property's name, whether it is !important, and its value in lower case.
Declarations: TypeAlias = tuple[tuple[str, bool, str], ...]

# The properties that bear on whether text is seen. Rules without any of them are not matched.
_RELEVANT = re.compile(
    r"--.*|display|visibility|(?:-webkit-text-fill-)?color|color-scheme|font(?:-size)?|opacity"
    r"|(?:-webkit-)?background(?:-color|-image|-clip)?|position|left|top|margin-left|text-indent"
    r"|text-shadow|overflow|(?:max-)?(?:width|height)|clip(?:-path)?|transform|mso-hide"
    r"|animation(?:-name)?|transition"
)
# Rules for a wide screen, as opposed to those for print, a phone or a dark theme.
_WIDE_SCREEN = re.compile(r"(?:only|all|screen|and|\(min-width:[^()]*\)|\s)*")
# These look at every sibling or descendant of each element, which takes quadratic time.
_SLOW_SELECTOR = re.compile(r"~(?!=)|:has\(|-of-type|\sof\s")
_MOST_NESTED_RULES = 8


@lru_cache(maxsize=1024)
def declarations(style: str) -> Declarations:
    """Parse a `style` attribute."""
    try:
        return _relevant(style)
    except (RecursionError, ValueError):
        return ()


def _relevant(content: Any) -> Declarations:
    return tuple(
        (each.lower_name, each.important, tinycss2.serialize(each.value).strip().lower())
        for each in tinycss2.parse_blocks_contents(content, skip_comments=True)
        if each.type == "declaration" and _RELEVANT.fullmatch(each.lower_name)
    )


def matched(name: str, root: Element, sheets: Sequence[str]) -> dict[Element, Declarations]:
    """The declarations that the sheets give each element, the weakest first."""
    if sum(map(len, sheets)) > limits.MOST_STYLE_SHEET_BYTES:
        raise _too_many_styles(name)
    rules = [rule for sheet in sheets for rule in _compiled(sheet)]
    if not rules:
        return {}
    counts: Counter[object] = Counter()
    for element in root.iter():
        counts.update((None, element.tag, ("id", element.get("id"))))
        counts.update(("class", each) for each in element.get("class", "").split())
    matcher, tests = cssselect2.Matcher(), 0
    for selector, given in rules:
        key: object = selector.lower_local_name
        if selector.id or selector.class_name:
            key = ("id", selector.id) if selector.id else ("class", selector.class_name)
        if counts[key]:
            tests += counts[key]
            matcher.add_selector(selector, given)
    if tests > limits.MOST_STYLE_MATCHES:
        raise _too_many_styles(name)
    elements = cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if tests else ()
    try:
        return {
            element.etree_element: tuple(each for *_, given in found for each in given)
            for element in elements
            if (found := matcher.match(element))
        }
    except RecursionError as error:
        raise _too_many_styles(name) from error
    except ValueError as error:  # lxml refuses the name of an attribute in a selector.
        raise InputError(f"{name}: broken style sheet: {error}.") from error


def _too_many_styles(name: str) -> InputError:
    return InputError(
        f"{name}: its style sheets are over the limit of "
        f"{limits.MOST_STYLE_SHEET_BYTES // limits.MB} MB and {limits.MOST_STYLE_MATCHES:,} tests "
        "of a rule on an element, or nested too deeply. Save it as DOCX or plain text.",
        code="too-large",
    )


# Every chapter of a book has the same few sheets.
@lru_cache(maxsize=8)
def _compiled(sheet: str) -> list[tuple[Any, Declarations]]:
    try:
        return list(_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True), 0))
    except (RecursionError, ValueError):
        return []


def _rules(nodes: Any, depth: int) -> Iterator[tuple[Any, Declarations]]:
    for node in nodes:
        if node.type == "at-rule" and node.content and depth < _MOST_NESTED_RULES:
            queries = tinycss2.serialize(node.prelude).lower().split(",")
            if node.lower_at_keyword in ("layer", "supports") or (
                node.lower_at_keyword == "media" and any(map(_WIDE_SCREEN.fullmatch, queries))
            ):
                yield from _rules(tinycss2.parse_rule_list(node.content, True), depth + 1)
        elif node.type == "qualified-rule" and (given := _relevant(node.content)):
            yield from ((selector, given) for selector in _selectors(node.prelude))


def _selectors(prelude: Any) -> Iterator[Any]:
    """Compile selectors one by one, so that an unsupported one does not affect the others."""
    parts: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    for part in parts:
        if _SLOW_SELECTOR.search(tinycss2.serialize(part)):
            continue
        try:
            compiled = cssselect2.compile_selector_list(part)
        except Exception:  # A broken selector raises errors of many kinds; browsers ignore it.
            continue
        yield from (selector for selector in compiled if selector.pseudo_element is None)
