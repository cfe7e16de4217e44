"""What `capped.py` does, for subtitles, workbooks, gzip files, tables and course downloads."""

import gzip
import random

from capped import damaged, read

import made_files as made
import quillprint as qp
from caps import run_part
from made_workbooks import ods, xlsx
from quillprint_plugins.readers import limits

TEXT = "One café, <i>two</i> &amp; a well-known third."
ROWS = [["id", "author", "essay"], [1, "Ann", TEXT], [2, "Bob", f"<p>{TEXT}</p>"]]
CUE = f"1\n00:00:01,000 --> 00:00:02,000\n<v Ann>- {TEXT}\n\n"
COURSE = {
    "Team-Ann Lee_1_assignsubmission_file/a.txt": TEXT,
    "Team-Bob Fox_2_assignsubmission_file/a.txt": TEXT,
    "leeann_LATE_731_text.html": f"<h1>Essay: Ann</h1><p>{TEXT}",
    "anon_aB3xY_901_a.txt": TEXT,
    "Essay_a_lee_attempt_2024-03-01-10-15-00.txt": (
        f"Name: Ann (a_lee)\n\nSubmission Field:\n{TEXT}\n\nComments:\nNone\n\nFiles:\nNone"
    ),
}


def fuzz(seed=0, rounds=100):
    files = {
        "srt": (CUE * 3).encode(),
        "vtt": f"WEBVTT\n\n{CUE * 3}".encode(),
        "csv": "\n".join(";".join(map(str, row)) for row in ROWS).encode(),
        "xlsx": xlsx({"One": ROWS}),
        "ods": ods({"One": ROWS}),
        "txt.gz": gzip.compress(TEXT.encode()),
    }
    for suffix, data in files.items():
        draw = random.Random(f"{suffix} {seed}")
        for _ in range(rounds):
            case = damaged(data, draw)
            try:
                read(suffix, case)
            except Exception as error:
                error.add_note(f"a.{suffix}: {case!r}")
                raise
    draw = random.Random(seed)
    for _ in range(rounds):
        parts = dict(COURSE)
        name = draw.choice(list(parts))
        content = damaged(parts.pop(name).encode(), draw)
        parts[draw.choice([name, damaged(name.encode(), draw)[:999].decode(errors="replace")])] = (
            content
        )
        found = qp.read(made.packed(parts), name="a.zip", on_error=lambda _: None)
        assert found and all(document.text.strip() for document in found), parts


def over_limits():
    zeros = bytes(limits.MOST_UNPACKED_BYTES + 1)
    yield "txt.gz", gzip.compress(bytes(limits.MB)) * 5000, "limit of 256 MB"
    yield "xlsx", made.packed({"xl/sharedStrings.xml": zeros}), "limit of 256 MB"
    nested = b"a"
    for _ in range(9):
        nested = gzip.compress(nested)
    yield "gz", nested, "limit of 4 archives"
    yield "srt", b"a" * (limits.MOST_SUBTITLE_BYTES + 1), "limit of 32 MB"
    for corner in ("XFD1048576", "CA1048576"):
        far = f'<row r="1048576"><c r="{corner}"><v>1</v></c></row>'
        yield "xlsx", xlsx({"One": ROWS}, more_rows=far), "cells"
    uses = '<row r="1">' + '<c t="s"><v>0</v></c>' * 9000 + "</row>"
    strings = f"<sst><si><t>{'a' * limits.MB}</t></si></sst>"
    yield "xlsx", made.packed({"xl/sharedStrings.xml": strings, "xl/1.xml": uses}), "256 MB"
    for columns, text, cause in [(90, "a", "cells"), (1, "a" * 9000, "256 MB")]:
        row = (
            '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
            f'table:number-columns-repeated="{columns}" office:value-type="string">{text}'
        )
        yield "ods", made.packed({"content.xml": row}), cause


def oversized():
    for suffix, data, cause in over_limits():
        assert cause in str(read(suffix, data)[-1]), (suffix, cause)


def awkward(n=100_000):
    for piece in ("<", "<v ", "[", "{\\", " ", "\n", "\r", "-", "1:", "<rt>", "&"):
        read("srt", CUE + piece * n + "a")
        read("jsonl", '{"body": "One two. </p>' + piece.replace("\\", "") * n + 'a."}')
    read("csv", ",".join(f"c{k}" for k in range(n // 10)) + "\n" + "One two three.\n" * n)
    names = {f"{'a_1_' * 70}{k}.txt": "a" for k in range(300)}
    names |= {f"T-{k}_{k}_assignsubmission_file/a.txt": "a" for k in range(n // 20)}
    assert qp.read(made.packed(names), name="a.zip")


if __name__ == "__main__":
    run_part(fuzz, oversized, awkward)
