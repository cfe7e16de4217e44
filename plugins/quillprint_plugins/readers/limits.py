"""Limits on what one file may unpack to. Each is many times what the longest novels need."""

from quillprint import InputError
from quillprint.reading.source import Source

MB = 1_000_000

# One file in an archive, or all the parts read from one document. War and Peace is 3 MB of text.
MOST_UNPACKED_BYTES = 256 * MB
MOST_MEMBERS = 200_000
# A parsed tree costs up to 300 bytes for each tag or attribute, however short it is in the file.
MOST_MARKUP_NODES = 8_000_000
# libxml2's own limit; RTF groups are held to the same.
MOST_NESTING = 2048
MOST_PDF_PAGES = 20_000
# Markdown is parsed in pure Python, with a few objects for each line and each mark.
MOST_MARKDOWN_BYTES = 32 * MB
MOST_MARKDOWN_MARKS = 500_000
# A film's subtitles take 0.1 MB, and a day's transcript 2 MB.
MOST_SUBTITLE_BYTES = 32 * MB
# A sheet is held as one rectangle around its filled cells, at 32 bytes for each cell.
MOST_CELLS = 20_000_000
# A thesis is under 1 MB of LaTeX. What the writer's own commands expand to counts too.
MOST_LATEX_BYTES = 16 * MB
# A large site has 1 MB of style sheets, and tests a few million rules on the elements of a page.
MOST_STYLE_SHEET_BYTES = 16 * MB
MOST_STYLE_MATCHES = 50_000_000
# Mail servers accept 25 to 150 MB.
MOST_EMAIL_BYTES = 200 * MB
# A mailbox is held in memory beside the text of its messages.
MOST_MAILBOX_BYTES = 1500 * MB
# About two million messages of WhatsApp's, or half a million of Telegram's.
MOST_CHAT_BYTES = 200 * MB


def check_size(source: Source, most_bytes: int, kind: str) -> None:
    """Refuse a file that is over its format's own limit."""
    if len(source.data) > most_bytes:
        raise InputError(
            f"{source.name}: larger than the limit of {most_bytes // MB} MB for {kind}.",
            code="too-large",
        )


def check_unpacked_size(name: str, size: int) -> None:
    """Refuse compressed data that unpacks to too many bytes."""
    if size > MOST_UNPACKED_BYTES:
        raise InputError(
            f"{name}: unpacks to more than the limit of {MOST_UNPACKED_BYTES // MB} MB.",
            code="too-large",
        )


def too_deep(name: str) -> InputError:
    """Return the error for markup nested past the limit."""
    return InputError(
        f"{name}: nested deeper than the limit of {MOST_NESTING:,} levels.", code="too-large"
    )
