"""Mending garbled text: UTF-8 that was read as another encoding, so that "don’t" is "donâ€™t".

The work is ftfy's (Speer 2019, https://ftfy.readthedocs.io). It is slow to import and to run, so
it sees a whole text only after it has found something wrong in a sample.
"""

import re

# A garbled character is two or more characters, none of which is ASCII.
_BEYOND_ASCII_TWICE = re.compile(r"[^\0-\x7f][^\0-\x7f]")
# No code page shows the later bytes of a character as plain Greek or Russian small letters, or Han.
_MAY_BE_GARBLED = re.compile(r"[^\0-\x7f][^\0-\x7fα-ωа-я\u3400-\u9fff]+")
# A sign of garbling takes in up to this many characters on either side of such a run.
_CONTEXT = 3
_WINDOWS, _WINDOW_LENGTH = 16, 200
# Clean text has a sign of garbling now and then, but not this many in a sample.
_FEWEST_SIGNS, _LEAST_SIGNS_PER_CHARACTER = 3, 0.005
_EXAMPLE_LENGTH = 24


def mend(text: str) -> tuple[str, str | None]:
    """Return the text with its garbled lines mended, and a warning if it had any."""
    sample = _sample(text)
    if not sample or not _has_suspect_run(sample):
        return text, None
    import ftfy
    from ftfy.badness import BADNESS_RE

    if not (signs := list(BADNESS_RE.finditer(sample))):
        return text, None
    example = _words_around(sample, signs[0].start())
    mended = "\n".join(
        ftfy.fix_encoding(line) if _BEYOND_ASCII_TWICE.search(line) else line
        for line in text.split("\n")
    )
    if mended != text:
        return mended, f'had garbled characters, as in "{example}". They were mended.'
    if len(signs) < max(_FEWEST_SIGNS, _LEAST_SIGNS_PER_CHARACTER * len(sample)):
        return text, None
    return text, (
        f'has garbled characters, as in "{example}", which cannot be mended and spoil its words. '
        "Save it again from its original, as UTF-8."
    )


def mend_stray_bytes(data: bytes) -> tuple[str, str] | None:
    """Return the text and a warning if bytes that are not UTF-8 mostly are, and otherwise None.

    One stray byte makes a whole file pass for a code page, often one that ftfy cannot undo. The
    stray bytes are read as ftfy reads them, as Windows-1252.
    """
    text = data.decode(errors="surrogateescape")
    strays = len(data) - len(text.encode(errors="ignore"))
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if 2 * strays >= beyond_ascii and not text.startswith("\ufeff"):
        return None
    import ftfy.bad_codecs  # noqa: F401 (registers the codec)

    western = bytes(range(0x80, 0x100)).decode("sloppy-windows-1252")
    mended = text.translate(dict(enumerate(western, 0xDC80)))
    line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
    return mended, f"is UTF-8 with stray bytes, first in line {line}. They were mended."


def count_garbled(text: str) -> int:
    """Count the signs of garbling in a text, and the characters that were lost altogether."""
    lost = text.count("\ufffd")
    if not (sample := _sample(text)):
        return lost
    from ftfy.badness import badness, is_bad

    return lost + (badness(text) if is_bad(sample) else 0)


def _has_suspect_run(sample: str) -> bool:
    """Return whether ftfy finds a sign near the runs that could be garbled, which is quick."""
    runs = _MAY_BE_GARBLED.finditer(sample)
    around = [sample[max(run.start() - _CONTEXT, 0) : run.end() + _CONTEXT] for run in runs]
    if not around:
        return False
    from ftfy.badness import is_bad

    return is_bad("\n".join(around))


def _sample(text: str) -> str:
    """Join windows from all over the text, each at a place that could be garbled."""
    if text.isascii():
        return ""
    step = max(len(text) // _WINDOWS, _WINDOW_LENGTH)
    windows = []
    for start in range(0, len(text), step):
        if found := _BEYOND_ASCII_TWICE.search(text, start, start + step + 1):
            first = max(found.start() - _EXAMPLE_LENGTH // 2, 0)
            windows.append(text[first : found.start() + _WINDOW_LENGTH])
    return "\n".join(windows)


def _words_around(text: str, place: int) -> str:
    start = max(place - _EXAMPLE_LENGTH // 2, 0)
    return " ".join(text[start : start + _EXAMPLE_LENGTH].split())
