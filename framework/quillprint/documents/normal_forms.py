"""Unicode normalization that stays fast on any input."""

import re
import unicodedata
from itertools import pairwise
from typing import Literal

# A run of characters that may be combining marks, longer than any that a language has.
_STACK = re.compile(r"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f]){64}")


def unicode_normalize(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """Do as `unicodedata.normalize`, in linear time however many marks are stacked on a letter.

    Sorting a stack of marks takes quadratic time, so a very tall one is normalized in pieces.
    """
    if not unicodedata.is_normalized(form, text):
        cuts = pairwise([0, *(stack.end() for stack in _STACK.finditer(text)), len(text)])
        return "".join(unicodedata.normalize(form, text[start:end]) for start, end in cuts)
    return text
