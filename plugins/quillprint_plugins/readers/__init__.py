"""File formats, each under the suffix that it reads."""

from quillprint import hookimpl

_SUFFIXES = {
    "plain_text:PlainText": "txt",
    "web.markdown:Markdown": "md markdown",
    "web.html:Html": "html htm xhtml",
    "books.xml:Xml": "xml tei fb2 fodt",
    "office.docx:Docx": "docx docm",
    "office.pptx:Pptx": "pptx pptm ppsx",
    "latex.prose:Latex": "tex latex ltx",
    "office.odt:Odt": "odt",
    "office.rtf:Rtf": "rtf",
    "books.epub:Epub": "epub",
    "pdf:Pdf": "pdf",
    "messages.email:Email": "eml",
    "messages.mailbox:Mailbox": "mbox mbx",
    "messages.outlook:Outlook": "msg",
    "subtitles:Subtitles": "srt vtt",
    "tables.delimited:Csv": "csv tsv",
    "tables.workbook:Workbook": "xlsx xlsm xlsb xls ods",
    "tables.json_lines:JsonLines": "jsonl ndjson json",
    "archives.archive:ZipArchive": "zip",
    "archives.compressed:Gzip": "gz",
    "conllu:Conllu": "conllu",
}


@hookimpl
def quillprint_readers() -> dict[str, str]:
    return {
        suffix: f"{__name__}.{reader}"
        for reader, suffixes in _SUFFIXES.items()
        for suffix in suffixes.split()
    }
