"""TEI P4 and P5: the author's text without the editors' apparatus."""

import re
from collections.abc import Iterator

from quillprint import Document
from quillprint.reading.source import LINE_END_HYPHEN, rejoin_words
from quillprint_plugins.readers.extraction.markup import (
    Element,
    Role,
    Rule,
    local_name,
    marked_text,
    rules,
)
from quillprint_plugins.readers.extraction.metadata import file_info
from quillprint_plugins.readers.extraction.paragraphs import lay_out

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_EDITORS_DIVISIONS = ("notes", "editorial", "titlepage", "contents", "toc", "index", "liminal")
# Marks where a word runs on over a line or a page. XML cannot hold this character.
_RUN_ON = "\x00"
# Marks a line's end of which the editor has not said whether it parts a word.
_LINE_END = "\x01"
_HYPHENATED = re.compile(r"[-¬\xad](?<=[^\W\d_].)\s*\x01[\s\x01]*(?=[^\W\d_])")
_BROKEN_WORD = re.compile(r"(?:(?<=\S)[-¬\xad]?[\s\x01]*)?\x00[\s\x00\x01]*")


def _break(milestone: Element) -> str:
    return _RUN_ON if milestone.get("break") == "no" else _LINE_END


def _division(division: Element) -> Role:
    return Role.SKIP if division.get("type", "").lower() in _EDITORS_DIVISIONS else Role.BLOCK


def _alternative(element: Element) -> Role:
    """Pick the author's own spelling from a `choice`, and not the editor's."""
    choice = element.getparent()
    if choice is None or local_name(choice) != "choice":
        return Role.INLINE
    neighbours = (element.getprevious(), element.getnext())
    has_original = any(
        other is not None and local_name(other) in ("sic", "orig", "abbr") for other in neighbours
    )
    return Role.SKIP if has_original else Role.INLINE


def _variant(reading: Element) -> Role:
    """Pick the lemma from a critical apparatus, or else its first reading."""
    following = reading.getnext()
    before_lemma = following is not None and local_name(following) == "lem"
    return Role.SKIP if reading.getprevious() is not None or before_lemma else Role.INLINE


_RULES: dict[str, Rule] = {
    **rules(Role.BLOCK, "p ab head lg sp stage item cell opener closer salute trailer label"),
    **rules(
        Role.SKIP,
        """teiHeader front back note fw del figure gap epigraph speaker castList surplus
        witDetail rdgGrp facsimile standOff""",
    ),
    **rules(_division, "div div1 div2 div3"),
    **rules(_break, "lb pb cb"),
    **rules(_alternative, "corr reg expan"),
    "rdg": _variant,
    "l": Role.VERSE,
    "ref": lambda ref: Role.SKIP if ref.get("type") in ("note", "noteAnchor") else Role.INLINE,
}


def tei_documents(name: str, root: Element) -> Iterator[Document]:
    """One document for a TEI file, or one for each text of a corpus, with its author."""
    if not local_name(root).startswith("teiCorpus"):
        yield Document(name, _text(root), file=file_info(author=_author(root)))
        return
    for number, work in enumerate(root.iter("{*}TEI", "{*}TEI.2"), 1):
        yield Document(f"{name}#{work.get(_XML_ID, number)}", _text(work), _author(work))


def _author(work: Element) -> str | None:
    author = work.find("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}author")
    return None if author is None else " ".join(marked_text(author, {}).split()) or None


def _text(work: Element) -> str:
    for group in work.iter("{*}choice", "{*}app", "{*}subst"):
        # Only elements count in these; the space between them would split a word.
        group.text = None
        for child in group:
            child.tail = None
    marked = "".join(marked_text(text, _RULES) for text in work.iterfind("{*}text"))
    if _RUN_ON in marked:
        marked = _BROKEN_WORD.sub("", marked)
    marked, hyphens = _HYPHENATED.subn(LINE_END_HYPHEN, marked)
    if hyphens:
        marked = rejoin_words(marked, lines=hyphens + marked.count(_LINE_END))
    return lay_out(marked.replace(_LINE_END, " "), collapse=True)
