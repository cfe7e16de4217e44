"""Finding a table's header, and the column that holds its texts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from quillprint import InputError

FIELDS = ("text", "id", "author")
# What else a table may call its authors. Where it has several of these, the first counts.
_AUTHORS = (
    *("author name", "author_name", "autor", "auteur", "autore", "yazar", "автор", "作者"),
    *("writer", "student", "sender", "speaker", "user", "username"),
)
# These give the author only where none of those does.
_NAMES = "full name", "student name", "your name", "name"
# Exports put a title, a date or Excel's "sep=;" above the header, but not many lines of them.
HEADER_SEARCH_ROWS = 20

# A cell is prose if it is longer than a title, or if it is a sentence.
_WORDS_OF_PROSE, _WORDS_OF_A_SENTENCE = 12, 3
# A column is prose if this share of its filled cells are. Most chat messages are only scraps.
_SHARE_OF_PROSE = 0.2
_CHARACTERS_TO_JUDGE = 300
# In scripts without spaces, two characters count as a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = f"[{_UNSPACED}]{{1,2}}|[^\\W\\d_][^\\s{_UNSPACED}]*"
_SENTENCE_ENDS = (*".!?…。！？।؟",)
_MOST_NAMES_LISTED = 20


def field_of(name: str) -> str:
    """Return a column's name in the form in which it is compared with `FIELDS`."""
    return name.strip().strip("\"'").lower()


def names_a_field(header: Iterable[str]) -> bool:
    """Whether a row has a cell "text", "id" or "author", which shows it to be a header."""
    return any(field_of(cell) in FIELDS for cell in header)


def find_header(name: str, rows: Sequence[Sequence[str]]) -> int:
    """Return the index of the header among a table's first rows, below any titles."""
    fields = [[field_of(cell) for cell in row if cell.strip()] for row in rows]
    with_text = [index for index, row in enumerate(fields) if "text" in row]
    named = [index for index, row in enumerate(fields) if names_a_field(row)]
    # "text" may also be a value, as in a column for the type of a message.
    if len({tuple(fields[index]) for index in with_text}) == 1:
        return next(index for index in named if len(fields[index]) >= len(fields[with_text[0]]))
    filled = [index for index, row in enumerate(fields) if row]
    wide = [index for index in filled if len(fields[index]) > 1]
    header = next(iter(wide or filled), None)
    if header is None:
        raise InputError(f"{name}: holds no records.")
    # A title may have a cell beside it, as in "Exported, 4 May".
    for index in named:
        is_names = index in with_text or not any(map(_is_statement, fields[index]))
        if is_names and len(fields[index]) >= len(fields[header]):
            return index
    if any(map(_is_statement, fields[header])):
        raise InputError(
            f'{name}: no column is named "text"; the table begins '
            f"{' '.join(rows[header])[:60]!r}. Put a row of names above it: text and, if you "
            "have them, id and author."
        )
    return header


def find_fields(
    name: str, records: Iterable[Iterable[tuple[str, object]]]
) -> tuple[dict[str, str], tuple[str, ...]]:
    """Return the fields for which columns of other names stand, and a warning of any doubt."""
    cells = [cell for record in records for cell in record]
    columns = dict.fromkeys(column for column, _ in cells)
    fields = set(map(field_of, columns))
    text = _text_column(name, cells) if columns and "text" not in fields else None
    renamed = {} if text is None else {text: "text"}
    filled = {
        field_of(column) for column, cell in cells if column != text and str(cell or "").strip()
    }
    doubtful = {field_of(column) for column, cell in cells if not isinstance(cell, str | None)}
    # Beside "text", a bare "name" is as often the text's own.
    doubtful |= {"name"} if text is None else set()
    authors = (
        [] if "author" in fields else [field for field in _AUTHORS + _NAMES if field in filled]
    )
    author = next((field for field in authors if field not in doubtful), None)
    renamed |= {column: "author" for column in columns if field_of(column) == author}
    if authors and not author:
        return renamed, (
            f'{name}: the column "{authors[0]}" was not taken for the author. If it says who '
            'wrote each text, put the names in a column "author".',
        )
    # Without any known name, the first row may have been a record and no header at all.
    if text is not None and not author and not names_a_field(columns):
        return renamed, (f'{name}: the texts were read from the column "{text}".',)
    return renamed, ()


def _text_column(name: str, cells: Sequence[tuple[str, object]]) -> str:
    """Return the only column that holds prose."""
    texts = [(column, cell) for column, cell in cells if isinstance(cell, str) and cell.strip()]
    filled = Counter(column for column, _ in texts)
    prose = Counter(column for column, cell in texts if _is_prose(cell))
    found = [
        column
        for column, count in prose.items()
        if count >= _SHARE_OF_PROSE * filled[column] and field_of(column) not in FIELDS + _AUTHORS
    ]
    # A list of a corpus's works is no corpus, however long their titles are.
    if len(found) == 1 and field_of(found[0]) != "title":
        return found[0]
    columns = dict.fromkeys(column for column, _ in cells)
    cause = f"several hold prose: {_listed(found)}" if len(found) > 1 else "none holds prose"
    raise InputError(
        f'{name}: no column is named "text", and {cause}. The columns are {_listed(columns)}. '
        'Name the one to read "text".'
    )


def _is_prose(cell: str) -> bool:
    words = len(re.findall(_WORD, cell[:_CHARACTERS_TO_JUDGE]))
    is_sentence = cell.rstrip(" \t\r\n\"'”’“»)").endswith(_SENTENCE_ENDS)
    return words >= (_WORDS_OF_A_SENTENCE if is_sentence else _WORDS_OF_PROSE)


def _is_statement(cell: str) -> bool:
    """Whether a cell cannot be a column's name. A survey names its columns with its questions."""
    return _is_prose(cell) and not cell.endswith(("?", "？", ":"))


def _listed(columns: Iterable[str]) -> str:
    names = [f'"{column.strip()[:40]}"' for column in columns]
    return ", ".join(names[:_MOST_NAMES_LISTED]) + ", …" * (len(names) > _MOST_NAMES_LISTED)
