"""However a program lays out and stores a page, its text reads as a person reads it."""

import io
import random
import textwrap
import unicodedata

import pypdfium2
import pytest

from invented import prose
from made_files import outcomes, pdf, text_of, typeset

PARAGRAPHS = prose(5, words=420).strip().split("\n\n")
TEXT = "\n\n".join(PARAGRAPHS)
EM = 6  # the width of a character of 10-point Courier


def column(paragraphs, left=72, top=780, width=60, step=12):
    rows = [row for text in paragraphs for row in textwrap.wrap(text, width, initial_indent="  ")]
    return [
        (left + EM * (len(row) - len(row.lstrip())), top - step * number, 10, row.strip())
        for number, row in enumerate(rows)
    ]


def read(*pages, **options):
    return text_of("a.pdf", pdf(pages, **options))


def letter_by_letter(page):
    return [
        (x + 0.6 * size * n, y, size, letter)
        for x, y, size, text in page
        for n, letter in enumerate(text)
    ]


def rule(y, left=72, right=200):
    return f"0.4 w {left} {y} m {right} {y} l S"


@pytest.mark.parametrize("store", [list, letter_by_letter])
@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "matrix", ["1 0 0 1 0 0", "0 1 -1 0 842 0", "-1 0 0 -1 842 842", "0 -1 1 0 0 842"]
)
def test_a_page_turned_in_any_way(matrix, rotate, store):
    document = pypdfium2.PdfDocument(pdf([[f"{matrix} cm", *store(column(PARAGRAPHS))]]))
    document[0].set_rotation(rotate)
    document.save(saved := io.BytesIO())
    assert text_of("a.pdf", saved.getvalue()) == TEXT


def test_a_sideways_passage_is_kept_and_a_notice_up_the_margin_is_not():
    upright, sideways = column(PARAGRAPHS[:2]), column(PARAGRAPHS[2:3], top=400, width=30)
    notice = ["q 0 -1 1 0 0 842 cm", (300, 20, 10, "Downloaded on a Monday"), "Q"]
    text = read([*upright, *notice, "0 1 -1 0 842 0 cm", *sideways])
    assert sorted(text.split()) == sorted(" ".join(PARAGRAPHS[:3]).split())
    assert " ".join(PARAGRAPHS[2].split()) in " ".join(text.split())


def test_chinese_written_downwards():
    rows = ["我们回家的时候天已经黑了路上", "一个人也没有只听见河水的声音", "母亲在门口等着。"]
    page = [
        (500 - 18 * n, 700 - 10 * k, 10, character)
        for n, row in enumerate(rows)
        for k, character in enumerate(row)
    ]
    assert read(page, wide=True) == "".join(rows)


@pytest.mark.parametrize("store", [list, letter_by_letter])
@pytest.mark.parametrize(("count", "offset"), [(2, 0), (2, 5), (3, 0), (4, 0)])
def test_columns_stored_row_by_row_under_a_title(count, offset, store):
    width = 112 // count - 3
    rows = column(PARAGRAPHS, left=0, width=width)
    height = -(-len(rows) // count)
    page = [
        (
            72 + x + (n // height) * (width + 3) * EM,
            760 - 12 * (n % height) - offset * (n >= height),
            10,
            text,
        )
        for n, (x, _, _, text) in enumerate(rows)
    ]
    page.sort(key=lambda line: (-line[1], line[0]))
    title = "A Title That Is So Long That It Stands Across All the Columns"
    assert read(store([(72, 800, 14, title), *page])) == f"{title}\n\n{TEXT}"


@pytest.mark.parametrize(
    "rows",
    [
        [("pears", "12", "ripe"), ("quinces", "7", "hard"), ("figs", "40", "dry")] * 2,
        [
            ("Who keeps the keys?", "The verger has them."),
            ("Who rings the bell?", "His son, mostly."),
        ]
        * 3,
    ],
)
def test_a_table_is_read_by_rows(rows):
    page = [
        (72 + 150 * k, 700 - 12 * n, 10, cell)
        for n, row in enumerate(rows)
        for k, cell in enumerate(row)
    ]
    assert read(page).split() == " ".join(map(" ".join, rows)).split()


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize("place", ["left", "right", "stored last", "in the line"])
def test_line_numbers(place, every):
    rows = column(PARAGRAPHS)
    numbers = [
        (470 if place == "right" else 60 - 4.8 * len(str(n)), y, 8, str(n))
        for n, (_, y, _, _) in enumerate(rows, 1)
        if n % every == 0
    ]
    if place == "in the line":
        page = [(x, y, size, f"{n:2} {text}") for n, (x, y, size, text) in enumerate(rows, every)]
    elif place == "stored last":
        page = rows + numbers
    else:
        page = sorted(rows + numbers, key=lambda line: (-line[1], line[0]))
    assert read(page).split() == TEXT.split()


def test_numbers_in_a_table_within_the_text_stay():
    table = [(72 + x, 500 - 12 * n, 10, t) for n in range(4) for x, t in ((0, str(n)), (60, "ok"))]
    assert read(column(PARAGRAPHS[:2]) + table).split()[-8:] == [
        "0",
        "ok",
        "1",
        "ok",
        "2",
        "ok",
        "3",
        "ok",
    ]


@pytest.mark.parametrize("before", [True, False])
@pytest.mark.parametrize("style", [".8 .6 -.6 .8 200 0 cm", ".8 g", "1 .6 .6 rg"])
def test_a_watermark(style, before):
    mark, rows = [f"q {style}", (120, 600, 60, "NOT FINAL"), "Q"], column(PARAGRAPHS)
    (document,) = outcomes("a.pdf", pdf([mark + rows if before else rows + mark]))
    assert document.text == TEXT
    assert "watermarks" in document.warnings[0]
    assert not document.hidden


def test_a_grey_title_is_no_watermark():
    title = ["q .6 g", (72, 800, 30, "Our Street"), "Q"]
    assert read(title + column(PARAGRAPHS)) == f"Our Street\n\n{TEXT}"


@pytest.mark.parametrize("stored_at", [0, 3, 5])
@pytest.mark.parametrize(
    ("initial", "rest", "opening"),
    [("T", "he", "The"), ("A", "fter", "After"), ("A", "mill", "A mill"), ("“S", "o", "“So")],
)
def test_a_drop_cap(initial, rest, opening, stored_at):
    rows = [f"{rest} stood by the river, and the", "wheel of the mill turned all day."]
    rows += ["Nobody came there but a miller and", "his two sons, who carried the sacks up"]
    rows += ["the hill."]
    beside = 74 + 24 * len(initial)
    page = [(beside if n < 3 else 72, 700 - 12 * n, 10, row) for n, row in enumerate(rows)]
    page.insert(stored_at, (72, 676, 40, initial))
    assert read(page) == opening + " ".join(rows).removeprefix(rest)


@pytest.mark.parametrize("stored_last", [False, True])
@pytest.mark.parametrize("mark", ["7", "1,2", "3–5", "12, 14-16", "[8]", "(2)", "*", "†"])
@pytest.mark.parametrize("rest", [" in 1984, or 2-3 times.", ", they say."])
def test_a_raised_mark(mark, rest, stored_last):
    raised = (72 + 10 * EM, 704, 6, mark)
    page = [(72, 700, 10, "It flooded"), (72 + 10 * EM + 3.6 * len(mark), 700, 10, rest)]
    page.append((72, 688, 10, "so the old people tell."))
    page.insert(3 if stored_last else 1, raised)
    assert read(page).split() == f"It flooded{rest} so the old people tell.".split()


def test_the_roman_numeral_of_an_endnote():
    page = [(72, 700, 10, "It flooded."), (138, 704, 6, "xiv"), (148.8, 700, 10, " So,it is said.")]
    assert read(page) == "It flooded. So,it is said."


def test_letters_from_another_font_that_are_drawn_after_their_line():
    page = ["BT /F 10 Tf 72 700 Td [(Le caf) -600 ( est ferm) -600 ( le soir.)] TJ ET"]
    page.append("BT /F 10 Tf 108 700 Td [<e9> -5400 <e9>] TJ ET")
    assert read(page) == "Le café est fermé le soir."


def test_the_stroke_that_tex_draws_through_an_l():
    assert read(["BT /F 10 Tf 72 700 Td [(ko ) 600 (lo g) <b4> 600 (or)] TJ ET"]) == "koło gór"


def arabic(shapes):
    """A page on which these shapes, each of one or two letters, stand from right to left."""
    codes = [f"<{65 + n:x}>" for n in range(len(shapes))]
    pairs = " ".join(
        f"{c} <{s.encode('utf-16-be').hex()}>" for c, s in zip(codes, shapes, strict=True)
    )
    table = f"begincmap {len(shapes)} beginbfchar {pairs} endbfchar endcmap"
    data = pdf([[f"BT /F 10 Tf 72 700 Td [{' '.join(codes[::-1])}] TJ ET"]])
    stream = f"99 0 obj<</Length {len(table)}>>stream\n{table}\nendstream endobj\n".encode()
    return data.replace(b"/Courier", b"/Courier/ToUnicode 99 0 R").replace(
        b"xref", stream + b"xref", 1
    )


@pytest.mark.parametrize(("lam_alef", "brackets"), [("لا", "()"), ("\ufefb", ")(")])
def test_arabic_ligatures_and_brackets(lam_alef, brackets):
    shapes = [*"قال ", brackets[0], "س", lam_alef, "م", brackets[1], *" للولد"]
    assert text_of("a.pdf", arabic(shapes)) == "قال (سلام) للولد"


def test_raised_letters_and_units_stay():
    page = [(72, 700, 10, "On the 2"), (120, 704, 6, "nd"), (127.2, 700, 10, " day, 3 km² burnt.")]
    assert read(page) == "On the 2nd day, 3 km² burnt."


BODY = [(72, 700, 10, "The bridge was built twice."), (234, 704, 6, "1")]


@pytest.mark.parametrize("label", ["1 ", "1. ", "[1] "])
def test_notes_in_the_size_of_the_text_under_a_rule(label):
    notes = [(72, 100, 10, f"{label}The first one was of wood, and"), (72, 88, 10, "it burnt.")]
    (document,) = outcomes("a.pdf", pdf([[*BODY, rule(114), *notes]]))
    assert document.text == "The bridge was built twice."
    assert document.warnings == ("a.pdf: lines of footnotes left out: 2",)


def test_notes_that_outweigh_the_text_and_run_on_over_a_page():
    rows = textwrap.wrap(" ".join(PARAGRAPHS), 70)
    first, second = (
        [(72, 300 - 10 * n, 8, row) for n, row in enumerate(part)]
        for part in (["1 " + rows[0], *rows[1:9]], rows[9:18])
    )
    pages = [*BODY, rule(314), *first], [(72, 700, 10, "It fell once."), rule(314), *second]
    assert " ".join(read(*pages).split()) == "The bridge was built twice. It fell once."


@pytest.mark.parametrize(
    "below",
    [
        [(72, 660, 10, "2 Methods"), (72, 648, 10, "We counted.")],  # no mark points to it
        [(72, 660, 10, "1 The Town Archive"), (72, 600, 10, "We counted.")],  # an affiliation
    ],
)
def test_other_text_under_a_rule_stays(below):
    assert read([*BODY, rule(675), *below]).endswith("We counted.")


def spaced(row, gap):
    x, y, size, text = row
    words = f" -{gap} ".join(f"<{word.encode('cp1252').hex()}>" for word in text.split())
    return f"BT /F {size} Tf {x} {y} Td [{words}] TJ ET"


@pytest.mark.parametrize("tracking", [0, 0.4])
@pytest.mark.parametrize("gap", [80, 120, 200, 400])
def test_narrow_gaps_between_words(gap, tracking):
    page = [f"{tracking} Tc", *(spaced(row, gap) for row in column(PARAGRAPHS))]
    assert read(page).split() == TEXT.split()


def test_kerning_does_not_split_a_long_word():
    word, draw = "Donaudampfschifffahrtsgesellschaftskapitaen", random.Random(1)
    kerned = " ".join(f"({letter}) {draw.randint(-25, 60)}" for letter in word)
    assert read([f"BT /F 10 Tf 72 700 Td [{kerned}] TJ ET"]) == word


def as_tex_sets(text):
    """Draw each accent first and step back for its letter. A capital's accent is raised."""
    signs = dict(zip("\u0300\u0301\u0302\u0303\u0308\u0327", "`´ˆ˜¨¸", strict=True))
    commands = []
    for character in text:
        letter, *accent = unicodedata.normalize("NFD", character)
        if accent:
            sign = signs[accent[0]].encode("cp1252").hex()
            commands.append(f"{2.5 * letter.isupper()} Ts [<{sign}> 600] TJ 0 Ts")
        commands.append(f"<{ord(letter):02x}> Tj")
    return f"BT /F 10 Tf 72 700 Td {' '.join(commands)} ET"


def test_accents_that_are_drawn_apart():
    text = "Émile a reçu à Nîmes un café très fort, señor Müller, À Évian"
    assert read([as_tex_sets(text)]) == text


def test_an_accent_with_a_place_of_its_own_stays():
    text = "It´s `quoted' and x^2 is ~5"
    assert read([(72, 700, 10, text)]) == text


@pytest.mark.parametrize("seed", range(3))
def test_it_does_not_matter_where_a_program_cuts_its_lines(seed):
    draw, pages = random.Random(seed), []
    for page in typeset(PARAGRAPHS, lines_a_page=15):
        pages.append([])
        for x, y, size, text in page:
            cuts = sorted({0, *(draw.randrange(len(text)) for _ in range(draw.randrange(9)))})
            for start, end in zip(cuts, [*cuts[1:], None], strict=True):
                pages[-1] += (
                    f"{draw.choice([0, 0.2])} g",
                    (x + EM * start, y, size, text[start:end]),
                )
    assert read(*pages) == TEXT


@pytest.mark.parametrize(
    ("written", "date"),
    [
        (b"D:20240229133005+01'00'", "2024-02-29T13:30:05+01:00"),
        (b"D:20240229133005Z00'00'", "2024-02-29T13:30:05+00:00"),
        (b"D:202402291330-05", "2024-02-29T13:30:00-05:00"),
        (b"20240229133005", "2024-02-29T13:30:05"),
        (b"D:202402", "2024-02"),
        (b"D:2024", "2024"),
        (b"D:20230229", None),
        (b"D:19700101000000Z", None),
        (b"D:16010101", None),
        (b"last Tuesday", None),
    ],
)
def test_what_the_file_says_of_itself(written, date):
    author = "\ufeffJiří Novák".encode("utf-16-be").hex().encode()
    info = b"/Author<%s>/Creator(Writer)/Producer(Press 2)/CreationDate(%s)" % (author, written)
    (document,) = outcomes("a.pdf", pdf([BODY], info=info))
    file = document.file
    assert (file.author, file.program) == ("Jiří Novák", "Writer; Press 2")
    assert (file.created, file.modified, document.author) == (date, None, None)


def test_its_names_are_cleaned_as_in_any_format():
    (document,) = outcomes(
        "a.pdf", pdf([BODY], info=b"/Author(Ann\n  Lee)/Creator(%s)" % (b"x" * 900))
    )
    assert (document.file.author, document.file.program) == ("Ann Lee", "x" * 500)
