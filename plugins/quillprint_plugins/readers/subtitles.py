"""Subtitles and transcripts: SubRip and WebVTT (https://www.w3.org/TR/webvtt1/)."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.extraction.paragraphs import lay_out

_LINE_END = re.compile(r"\r\r?\n|\r")
_TIME = r"\d{1,3}(?::\d{1,2}){1,2}(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*--?>[ \t]*{_TIME}.*$", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,99})?[ \t]([^<>]{1,200})>")
_NOT_SPOKEN = re.compile(
    r"<rt>[^<]{0,200}"  # a guide to pronunciation
    r"|</?[A-Za-z][^<>\n]{0,200}>|<\d[\d:.]{0,20}>"  # tags, and the times of single words
    r"|\{\\[^{}\n]{0,200}\}|\{/?[biu]\}"  # positions and styles
    r"|\[[^\[\]\n]{0,200}\]|[♪♫]"  # sounds
)
# Marks for a change of speaker.
_TURN = re.compile(r"(?:[-–—]|>>+)[ \t]*")
# A speaker's name as Zoom writes it, at the start of a line.
_LABEL = re.compile(
    r"^(?:- ?|>> ?)?(?P<name>[^\W_][^\n:：<>]{0,79})(?::(?:[ \t]|$)|：)", re.MULTILINE
)
_WORD_TIME = re.compile(r"<\d\d:\d\d[\d:.]{0,20}>")


@attrs.frozen
class Subtitles(Reader):
    """SubRip or WebVTT subtitles: the spoken words as running text, without numbers and times.

    Where several voices are named, by WebVTT's tags or as `Ann Lee: ` before most subtitles, each
    is a document with its speaker as the author.
    """

    def read(self, source: Source) -> Iterator[Document]:
        limits.check_size(source, limits.MOST_SUBTITLE_BYTES, "subtitles")
        text = _LINE_END.sub("\n", source.text())
        # Automatic captions, which time each word, repeat a line as it scrolls up.
        scrolls = _WORD_TIME.search(text) is not None
        spoken: dict[str, list[str]] = defaultdict(list)
        for cue in _with_voices(list(_cues(source.name, text))):
            pieces = ["", *_VOICE.split(cue)]
            for voice, words in zip(pieces[::2], pieces[1::2], strict=True):
                for line in _spoken_lines(words):
                    lines = spoken[html.unescape(voice).strip()]
                    if not (scrolls and lines[-1:] == [line]):
                        lines.append(line)
        if len(spoken) < 2:
            yield from (Document(source.name, _joined(lines)) for lines in spoken.values())
            return
        for voice, lines in spoken.items():
            yield Document(f"{source.name}#{voice or 'unnamed'}", _joined(lines), voice or None)


def is_subtitles(start: str) -> bool:
    """Whether a text begins as SubRip or WebVTT does."""
    first, _, rest = _LINE_END.sub("\n", start).lstrip().partition("\n")
    return first.startswith("WEBVTT") or (first.strip().isdigit() and bool(_TIMING.match(rest)))


def _cues(name: str, text: str) -> Iterator[str]:
    """Yield the text under each line of times."""
    header, *blocks = _TIMING.split(text)
    if not blocks:
        raise InputError(
            f"{name}: has no subtitle with times such as 00:00:01,000 --> 00:00:02,000."
        )
    is_webvtt = header.lstrip().startswith("WEBVTT")
    for number, block in enumerate(blocks, 1):
        if "-->" in block and re.search(r"\d[ \t]?-->|-->[ \t]?\d", block):
            raise InputError(f"{name}: the times after subtitle {number} cannot be read.")
        if is_webvtt:
            # A blank line ends a cue. Notes, styles and the next cue's name come after it.
            yield block.partition("\n\n")[0]
        else:
            words, _, last = block.rstrip().rpartition("\n")
            yield words if number < len(blocks) and last.strip().isdigit() else block


def _with_voices(cues: list[str]) -> Iterable[str]:
    """Turn names before a colon into voice tags, if most cues open with one that recurs."""
    names = Counter(label["name"] for cue in cues if (label := _LABEL.match(cue.lstrip())))
    recurring = sum(count for count in names.values() if count > 1)
    if recurring <= len(cues) / 2 or any(map(_VOICE.search, cues)):
        return cues

    def voice(label: re.Match[str]) -> str:
        return f"<v {label['name']}>" if label["name"] in names else label[0]

    return (_LABEL.sub(voice, cue.lstrip()) for cue in cues)


def _spoken_lines(cue: str) -> Iterator[str]:
    for line in html.unescape(_NOT_SPOKEN.sub("", cue)).replace("\\N", "\n").split("\n"):
        line = line.strip()
        if line := line[turn.end() :] if (turn := _TURN.match(line)) else line:
            yield line


def _joined(lines: list[str]) -> str:
    return lay_out("\n".join(lines), collapse=True)
