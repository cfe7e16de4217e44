"""Joining the lines of a hard-wrapped text, so that the page can wrap them to its own width."""

import re
from statistics import median

from quillprint.documents import Document
from quillprint.reports.charts import width_of
from quillprint.text.tokenizer import Tokenizer

# In Latin letters. Shorter lines may be verse, and nobody wraps at longer ones.
_NARROWEST, _WIDEST = 50, 250
_LINE_BEFORE_ANOTHER = re.compile(r"^(.*\S)[^\S\n]*\n(?=[^\S\n]*\S)", re.MULTILINE)
_LINES_SAMPLED = 200


def unwrapped(document: Document) -> str:
    """Return the text with spaces for the line ends inside its paragraphs. Offsets still hold."""
    text = document.text
    lines = _LINE_BEFORE_ANOTHER.findall(text)
    sample = lines[:: 1 + len(lines) // _LINES_SAMPLED]
    if not (sample and _NARROWEST <= median(map(width_of, sample)) <= _WIDEST):
        return text
    (tokens,) = Tokenizer().tokenize([document])
    if not len(tokens):
        return text
    pieces: list[str] = []
    reached, bounds = 0, tokens.paragraphs
    starts, ends = tokens.starts[bounds[:-1]].tolist(), tokens.ends[bounds[1:] - 1].tolist()
    for start, end in zip(starts, ends, strict=True):
        pieces += text[reached:start], text[start:end].replace("\r", " ").replace("\n", " ")
        reached = end
    return "".join([*pieces, text[reached:]])
