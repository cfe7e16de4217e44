"""The legend on a report that explains the masks in the names of features."""

from collections.abc import Iterable, Iterator

from quillprint.reports.exhibits import Note

_MEANINGS = {
    "[word]": "any less common word",
    "[Word]": "a less common word with a capital",
    "[number]": "any number",
    "␣": "a space before a punctuation mark",
}


def key_to_masks(features: Iterable[str]) -> Iterator[Note]:
    """Yield a note that explains the masks in these features, if they have any."""
    used = " ".join(features)
    if parts := [f"{mask} is {meaning}" for mask, meaning in _MEANINGS.items() if mask in used]:
        yield Note(f"In these tables, {'; '.join(parts)}.")
