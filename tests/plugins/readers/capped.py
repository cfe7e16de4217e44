"""Reads damaged, oversized and awkward files in a process whose memory and time are capped.

Run as `python capped.py fuzz|oversized|awkward [SEED [ROUNDS]]`. Any exception is a failure: a file
must give documents or errors that name it.
"""

import io
import random
import re
import zipfile

import made_files as made
from caps import run_part
from quillprint import InputError
from quillprint.reading.formats import MOST_ARCHIVE_DEPTH
from quillprint_plugins.readers import limits

SPLINTERS = [b"\0", b"\n", b"\r", b"\n\n", b"\xff", b"\xef\xbb\xbf", b"\xed\xa0\x80", b"\n> "]
SPLINTERS += rb"""< > </p> <p> & &#0; &#xD800; &amp ]]> <![CDATA[ <!-- " ' = { } [ ] \ \u-1 \u55357
    \bin9
    \uc99 \'f \ansicpg7 \* -1 99999999999999 1e999 NaN null ; , | =?x?b?=?= charset=idna boundary=
    --x ../ %00 <lb/> <pre> <main> <w:vanish/> ``` [^1]""".split()
MULTIPART = made.mail(
    "--x\nContent-Type: text/html; charset=koi8-r\nContent-Transfer-Encoding: base64\n\nPHA+YQ==\n"
    "--x\nContent-Type: text/plain\nContent-Disposition: attachment; "
    "filename*=utf-8''a.txt\n\nb\n--x--",
    'Content-Type: multipart/mixed; boundary="x"\n',
)


def read(suffix, data):
    found = made.outcomes(f"a.{suffix}", data)
    assert found, "neither a document nor an error"
    for item in found:
        if isinstance(item, InputError):
            assert str(item).startswith(f"a.{suffix}"), item
        else:
            assert item.text.strip()
            item.text.encode()  # no half characters
    return found


def damaged(data, draw):
    if data.startswith(b"PK") and draw.random() < 0.7:  # else only the checksum is tried
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        name = draw.choice(list(parts))
        return made.packed(parts | {name: damaged(parts[name], draw)})
    for _ in range(draw.choice([1, 1, 2, 5])):
        start = draw.randrange(len(data) + 1)
        end = start + draw.choice([0, 1, 1, 4, 40])
        if draw.random() < 0.4 and (pieces := list(re.finditer(rb'<[^<>]*/>|"[^"]*"|\w+', data))):
            start, end = draw.choice(pieces).span()
        choices = b"", draw.randbytes(end - start), data[start:end] * 30, draw.choice(SPLINTERS)
        data = data[:start] + draw.choice(choices) + data[end:]
    return data


def fuzz(seed=0, rounds=60):
    paragraphs = ["One café, “two” and a well-known third. " * 4, "And more."]
    files = [*made.in_every_format(paragraphs).items(), ("eml", MULTIPART.encode())]
    for suffix, data in files:
        draw = random.Random(f"{suffix} {seed}")
        for _ in range(rounds):
            case = damaged(data, draw)
            try:
                read(suffix, case)
            except Exception as error:
                error.add_note(f"a.{suffix}: {case!r}")
                raise


def over_limits():
    zeros = io.BytesIO()
    with (
        zipfile.ZipFile(zeros, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for _ in range(limits.MOST_UNPACKED_BYTES // limits.MB + 1):
            part.write(bytes(limits.MB))
    yield "zip", zeros.getvalue(), "limit of 256 MB"
    yield "docx", zeros.getvalue(), "limit of 256 MB"
    understated = bytearray(zeros.getvalue())
    size = understated.rindex(b"PK\x01\x02") + 24
    understated[size : size + 4] = (10).to_bytes(4, "little")
    yield "docx", bytes(understated), "damaged"
    yield "zip", made.packed({"a.txt": "a"}, zipfile.ZIP_BZIP2), "unusual method"
    nested = made.packed({"a.txt": "a"})
    for _ in range(MOST_ARCHIVE_DEPTH):
        nested = made.packed({"a.zip": nested})
    yield "zip", nested, "limit of 4 archives"
    yield "docx", made.docx("<a/>" * limits.MOST_MARKUP_NODES), "tags and attributes"
    deep = limits.MOST_NESTING + 9
    yield "xml", made.tei("<p>" * deep + "a" + "</p>" * deep), "nested deeper"
    yield "html", "<div>a" * deep, "nested deeper"
    yield "rtf", "{\\rtf1" + "{" * deep, "nested deeper"
    yield "jsonl", '{"a":' * 200_000, "nested too deeply"
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    yield "xml", f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{laughs}]>' + made.tei("&e12;"), "entit"
    yield "pdf", made.pdf([[]] * (limits.MOST_PDF_PAGES + 1)), "limit of 20,000"
    yield "md", b"a" * (limits.MOST_MARKDOWN_BYTES + 1), "limit of 32 MB"
    yield "md", "*a" * (limits.MOST_MARKDOWN_MARKS + 1), "lines and marks"
    yield "eml", bytes(limits.MOST_EMAIL_BYTES + 1), "limit of 200 MB"


def awkward_files(n):
    """Within the limits, but of a shape on which careless code takes quadratic time."""
    yield "xml", made.tei("<p>a" + " " * n + 'b<lb break="no"/>' + "<note/>c" * n + "</p>")
    yield "html", "<p>" + "\n " * n + "<i hidden>a</i>b" * n
    yield "md", "---\na: b\n" + "[^" * (n // 20) + " " * n + "a"
    yield "rtf", "{\\rtf1{\\fonttbl" + "\\f1 " * n + "}" + "\\u269?" * n + "}"
    yield "eml", made.mail("From: a\n" * (n // 10) + " " * n + "\n" + "> a\nb\n" * (n // 10))
    yield "csv", "text" + "," * n + "\n" + "a\n" * (n // 20)
    yield "jsonl", "{\n" * n
    yield "zip", made.packed({"a/" * 20_000 + f"{k}.txt": "a" for k in range(3)})
    yield "pdf", made.pdf([[(72, 700 - k % 2 * 3, 10, f"a{k}-") for k in range(n // 100)]] * 2)


def oversized():
    for suffix, data, cause in over_limits():
        assert cause in str(read(suffix, data)[-1]), (suffix, cause)


def awkward():
    for suffix, data in awkward_files(100_000):
        read(suffix, data)


if __name__ == "__main__":
    run_part(fuzz, oversized, awkward)
