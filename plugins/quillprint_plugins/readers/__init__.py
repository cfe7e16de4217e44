"""File formats, each under the suffix that it reads."""

from quillprint import hookimpl

_SUFFIXES = {
    "plain_text:PlainText": "txt",
    "markdown:Markdown": "md markdown",
    "html:Html": "html htm xhtml",
    "xml:Xml": "xml tei fb2 fodt",
    "docx:Docx": "docx docm",
    "pptx:Pptx": "pptx pptm ppsx",
    "latex:Latex": "tex latex ltx",
    "odt:Odt": "odt",
    "rtf:Rtf": "rtf",
    "epub:Epub": "epub",
    "pdf:Pdf": "pdf",
    "email:Email": "eml",
    "mailbox:Mailbox": "mbox mbx",
    "outlook:Outlook": "msg",
    "subtitles:Subtitles": "srt vtt",
    "delimited:Csv": "csv tsv",
    "workbook:Workbook": "xlsx xlsm xlsb xls ods",
    "json_lines:JsonLines": "jsonl ndjson json",
    "archive:ZipArchive": "zip",
    "compressed:Gzip": "gz",
    "conllu:Conllu": "conllu",
}


@hookimpl
def quillprint_readers() -> dict[str, str]:
    return {
        suffix: f"{__name__}.{reader}"
        for reader, suffixes in _SUFFIXES.items()
        for suffix in suffixes.split()
    }
