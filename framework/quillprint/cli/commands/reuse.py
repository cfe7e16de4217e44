"""`quillprint reuse`."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.errors import InputError, counted
from quillprint.output.files import FileKind, check_file, write_file

if TYPE_CHECKING:
    from quillprint.text_reuse.result import Reuse
    from quillprint.text_reuse.search import Search

EXAMPLE = "quillprint reuse essays/ --ignore prompt.txt --report reuse.html"

# A longer table would scroll its largest shares off the screen. The report has everything.
_MOST_ROWS, _MOST_SOURCES, _MOST_NAMES = 50, 4, 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="the texts to check")
    against = parser.add_mutually_exclusive_group()
    against.add_argument(
        "--sources",
        nargs="+",
        action="extend",
        metavar="PATH",
        help="compare with these, and not with each other",
    )
    against.add_argument("--index", metavar="DIR", help="compare with what this index holds")
    against.add_argument(
        "--pairs", action="append", metavar="DIR", help="PAN's pairs, susp/ and src/; no PATH"
    )
    parser.add_argument(
        "--ignore",
        nargs="+",
        action="extend",
        metavar="PATH",
        help="templates or prompts, whose text makes no pair",
    )
    parser.add_argument(
        "--common", metavar="FILE", help="write the common text and its holders, as JSON Lines"
    )
    add_options(parser)


def run(arguments: argparse.Namespace, job: Job) -> None:
    if bool(arguments.paths) == bool(arguments.pairs):
        raise InputError("reuse: give the texts to check, or else --pairs.")
    if arguments.common:
        check_file(Path(arguments.common), _COMMON_TEXT)
    search = _search(arguments, job)
    unwritten = job.results(search.pairs())
    result = search.result(job.reported or unwritten)
    job.reported = [result]
    job.warn(*result.warnings)
    if not job.json:
        _show(result, job)
    if arguments.common:
        _write_common(result, Path(arguments.common))
    elif result.common:
        job.terminal.warn("To list all common text with its holders, use --common FILE.")


def _search(arguments: argparse.Namespace, job: Job) -> "Search":
    from quillprint.text_reuse.pan import read_pairs
    from quillprint.text_reuse.search import Search

    recipe, ignore = job.recipe("reuse"), job.read(arguments.ignore)
    if arguments.pairs:
        pairs = [
            pair
            for folder in dict.fromkeys(arguments.pairs)
            for pair in read_pairs(folder, encoding=arguments.encoding, on_error=job.fail)
        ]
        return Search.of_pairs(recipe, pairs, ignore, job.workers)
    if arguments.index:
        search = Search.of(recipe, job.read(arguments.paths), (), ignore, job.workers)
        return search.against(Path(arguments.index), job.terminal.warn)
    sources = job.read(arguments.sources) if arguments.sources else None
    return Search.of(recipe, job.read(arguments.paths), sources, ignore, job.workers)


def _show(result: "Reuse", job: Job) -> None:
    """Show each text with shared passages once, with a line for each of its sources."""
    from quillprint.reports.formatting import percent
    from quillprint.reports.tasks.borrowing import kinds_of
    from quillprint.text_reuse.borrowing import borrowings
    from quillprint.text_reuse.identity import Record, labels

    texts = borrowings(result.documents, result.pairs)
    matched = [text for text in texts if text.sources]
    names = labels([*result.documents, *(text for pair in result for text in pair.documents)])
    rows: list[tuple[object, ...]] = []
    shown = 0
    while shown < len(matched) and len(rows) < _MOST_ROWS:
        text, shown = matched[shown], shown + 1
        name = names[Record.of(text.document)]
        start: tuple[object, ...] = name, percent(text.share), text.group
        for source in text.sources[:_MOST_SOURCES]:
            other = names[Record.of(source.document)]
            rows.append((*start, other, percent(source.share), kinds_of(source)))
            start = ("",) * len(start)
        if rest := len(text.sources[_MOST_SOURCES:]):
            rows.append((*start, f"and {rest:,} more", "", ""))
    if rows:
        columns = ("text", "total", "group", "shared with", "share", "passages")
        kept = [n for n, name in enumerate(columns) if name != "group" or result.sources is None]
        job.terminal.table([columns[n] for n in kept], ([row[n] for n in kept] for row in rows))
        job.terminal.say("")
    scope = f"among {counted(result.checked, 'text')}"
    if result.sources is not None:
        scope = f"between {counted(result.checked, 'text')} and {counted(result.sources, 'source')}"
    found = counted(len(result), "pair") if len(result) else "no pair"
    job.terminal.say(f"Found {found} with reuse {scope}.")
    if len(matched) > shown:
        job.terminal.say(f"Of the {len(matched):,} texts in them, these share the most.")
    if matched and (clean := [names[Record.of(t.document)] for t in texts[len(matched) :]]):
        listed = ", ".join(clean) if len(clean) <= _MOST_NAMES else counted(len(clean), "text")
        job.terminal.say(f"Nothing was found in {listed}.")
    if matched:
        job.terminal.say(
            "A share is the part of the text's words that are matched. Read the passages before "
            "you judge: --report or --json has them all."
        )


def _holds_common_text(file: BinaryIO) -> bool:
    from quillprint.text_reuse.result import is_common_text

    try:
        return is_common_text(json.loads(file.readline()))
    except (ValueError, RecursionError):
        return False


# `--common` is easily taken for `--ignore`, which would cost the user their prompt.
_COMMON_TEXT = FileKind(
    "list of common text", _holds_common_text, " A template to leave out goes with --ignore."
)


def _write_common(result: "Reuse", path: Path) -> None:
    from quillprint.results import plain

    lines = "".join(json.dumps(plain(text), ensure_ascii=False) + "\n" for text in result.common)
    for separator in "\x85\u2028\u2029":  # Some readers end a line at these.
        lines = lines.replace(separator, json.dumps(separator)[1:-1])
    write_file(path, _COMMON_TEXT, lines.encode(errors="backslashreplace"))
