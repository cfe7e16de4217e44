"""Guessing the encoding of a text file, with chardet."""

from collections.abc import Sequence

from quillprint.errors import InputError

_USUAL_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{number}" for number in (*range(1250, 1259), 852, 866, 874, 932, 949)),
    *("iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "koi8-u"),
    *("mac-roman", "mac-latin2", "mac-cyrillic", "gb18030", "big5", "euc-jp", "iso-2022-jp"),
)
# Excel's "CSV (MS-DOS)". With these to choose from, a few words in Windows-1252 are misread.
_ENCODINGS_OF_LONGER_FILES = (*_USUAL_ENCODINGS, "cp850", "cp857")
# A code page is a guess in a shorter file, or where chardet's confidence is lower than this.
_BYTES_TO_JUDGE, _LEAST_CONFIDENCE = 500, 0.05


def guess_encoding(name: str, data: bytes, among: Sequence[str]) -> tuple[str, str | None]:
    """Return the likeliest encoding, and a warning if there is little evidence for it."""
    import chardet

    is_long = len(data) >= _BYTES_TO_JUDGE
    among = among or (_ENCODINGS_OF_LONGER_FILES if is_long else _USUAL_ENCODINGS)
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=among)
    if (encoding := found["encoding"]) is None:
        is_picture = str(found.get("mime_type")).startswith("image/")
        cause = "a picture, not text. Run OCR on it first" if is_picture else "not a text file"
        raise InputError(f"{name}: {cause}.")
    is_unicode = encoding.lower().startswith(("utf", "ascii"))
    if is_unicode or (is_long and found["confidence"] >= _LEAST_CONFIDENCE):
        return encoding, None
    return encoding, (
        f"the encoding {encoding} is a guess. If letters come out wrong, name the encoding "
        "or save the file as UTF-8."
    )
