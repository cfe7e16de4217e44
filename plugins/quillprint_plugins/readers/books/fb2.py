"""FictionBook 2, the usual format of Russian e-books."""

from quillprint.reading.source import FileInfo
from quillprint_plugins.readers.extraction.markup import Element, Role, Rule, marked_text, rules
from quillprint_plugins.readers.extraction.metadata import file_info
from quillprint_plugins.readers.extraction.paragraphs import lay_out

_NOTE_BODIES = ("notes", "comments", "footnotes")

_RULES: dict[str, Rule] = {
    **rules(Role.BLOCK, "p subtitle stanza td th text-author date empty-line"),
    # An epigraph is another writer's, and an annotation the publisher's.
    **rules(Role.SKIP, "description binary stylesheet epigraph annotation"),
    "v": Role.VERSE,
    "a": lambda link: Role.SKIP if link.get("type") == "note" else Role.INLINE,
    "body": lambda body: Role.SKIP if body.get("name") in _NOTE_BODIES else Role.BLOCK,
}


def fictionbook_text(root: Element) -> str:
    """The book without its description, epigraphs and notes."""
    return lay_out(marked_text(root, _RULES), collapse=True)


def fictionbook_facts(root: Element) -> FileInfo:
    """The author that the description names, and the program that made the file."""
    author = root.find("{*}description/{*}title-info/{*}author")
    parts = ("first-name", "middle-name", "last-name")
    names = [] if author is None else [author.findtext(f"{{*}}{part}", "") for part in parts]
    program = root.findtext("{*}description/{*}document-info/{*}program-used")
    return file_info(author=" ".join(names), program=program)
