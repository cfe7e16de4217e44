"""Read a folder of one format with the usual library for it, and print how many words it has."""

import sys
from pathlib import Path


def docx(path):
    import docx

    return "\n".join(paragraph.text for paragraph in docx.Document(path).paragraphs)


def pdf(path):
    import pypdf

    return "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages)


def rtf(path):
    from striprtf.striprtf import rtf_to_text

    return rtf_to_text(path.read_text("cp1252"))


def html(path):
    from bs4 import BeautifulSoup

    return BeautifulSoup(path.read_bytes(), "lxml").get_text()


def odt(path):
    from odf import opendocument, teletype, text

    return "\n".join(map(teletype.extractText, opendocument.load(path).getElementsByType(text.P)))


if __name__ == "__main__":
    read = {"docx": docx, "pdf": pdf, "rtf": rtf, "html": html, "odt": odt}[sys.argv[1]]
    print(sum(len(read(path).split()) for path in sorted(Path(sys.argv[2]).iterdir())))
