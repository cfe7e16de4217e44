"""How a report's file is told from any other, so that only a report is replaced by a report."""

from quillprint.output.files import FileKind

# Every report begins with this.
SIGNATURE = "<!DOCTYPE html>\n<!-- A quillprint report -->\n"

REPORT = FileKind(
    "report", lambda file: file.read(len(SIGNATURE)) == SIGNATURE.encode(), suffix=".html"
)
