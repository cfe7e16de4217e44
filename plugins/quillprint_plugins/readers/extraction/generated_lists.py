"""Recognizing the entries of a table of contents, an index or a bibliography by their shape."""

import re

# The instructions of Word's fields that write such lists, in DOCX and RTF alike.
LIST_FIELD = re.compile(r"\s*(?:TOC|TOA|INDEX|BIBLIOGRAPHY)\b", re.IGNORECASE)

_LONGEST_HEADING, _LONGEST_ENTRY = 120, 600
_PAGE_NUMBER = re.compile(r"(?:\d|\s[ivxlc]{1,7})$", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:1[4-9]|20)\d\d|\bn\. ?d\.")
# Initials and abbreviations give a reference about twice the punctuation of prose.
_CHARACTERS_TO_A_MARK = 25


def is_entry(paragraph: str) -> bool:
    """Whether a paragraph of a generated list is a heading, a line with a page, or a reference."""
    text = paragraph.strip()
    if len(text) > _LONGEST_ENTRY:
        return False
    if _PAGE_NUMBER.search(text) or (
        len(text) <= _LONGEST_HEADING and text[-1:] not in (".", "。")
    ):
        return True
    marks = sum(map(text.count, ".,:;()/"))
    # A short reference may have no year, as in "Lee, A. Tides. London: Harbour, s.d."
    return marks * _CHARACTERS_TO_A_MARK >= len(text) * (1 if _YEAR.search(text) else 3)
