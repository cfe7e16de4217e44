"""Set a text as a justified, hyphenated book with running heads, numbers and footnotes.

Writes the PDF, and prints what pypdf reads back from it.
"""

import json
import sys
from pathlib import Path

import pypdf
import typst

source, language, columns = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
paragraphs = [
    f"#{json.dumps(text, ensure_ascii=False)}" + "#footnote[A note.]" * (number % 20 == 5)
    for number, text in enumerate(source.read_text("utf-8").split("\n\n"))
]
head = "context if calc.odd(here().page()) [The Title of the Book] else [Its Author]"
settings = f"""#set page(paper: "a{6 - columns}", columns: {columns})
#set page(numbering: "1", header: {head})
#set text(lang: "{language}")
#set par(justify: true, first-line-indent: 1em, spacing: 0.65em)
"""
source.with_suffix(".typ").write_text(settings + "\n\n".join(paragraphs), "utf-8")
typst.compile(source.with_suffix(".typ"), output=source.with_suffix(".pdf"))
print("\n".join(page.extract_text() for page in pypdf.PdfReader(source.with_suffix(".pdf")).pages))
