"""FictionBook 2, the usual format of Russian e-books."""

from quillprint_plugins.readers.markup import Element, Role, Rule, marked_text, rules
from quillprint_plugins.readers.paragraphs import lay_out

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
