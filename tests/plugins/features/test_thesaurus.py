import contextlib
import random

import pytest

from quillprint import InputError
from quillprint.reading.source import Source
from quillprint_plugins.features.thesaurus import parse_thesaurus, user_file
from quillprint_plugins.features.valued_words import parse_valued_words

CILIN = """A 人
Aa01A01= 父亲 爸爸 爹
Aa01A02# 哥哥 弟弟
Aa01A03@ 独子
Kc02B01= 但是 可是 不过
"""
MYTHES = """UTF-8
velký|3
(příd. jm.)|veliký|obrovský (expr.)|malý (antonym)|rozměr (generic term)
|dospělý
(антоним)|drobný
říci|1
(slov.)|povědět|dát najevo
"""
MYTHES_GROUPS = [
    ("velký", "veliký", "obrovský"),
    ("velký", "dospělý"),
    ("říci", "povědět", "dát najevo"),
]
PLAIN = "# Mine\nwhile, whilst\n\nat last, finally, eventually\n"
LEXICON = "good 1.5\nwell done 2\nbad -1\n"


def parse(text, encoding="utf-8"):
    return parse_thesaurus(Source("words.txt", text.encode(encoding)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_only_the_equals_lines_of_cilin_are_synonyms(encoding, end):
    groups = parse(CILIN.replace("\n", end), encoding)
    assert groups == [("父亲", "爸爸", "爹"), ("但是", "可是", "不过")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_sense_of_mythes_is_a_group_without_other_relations(encoding, end):
    assert parse(MYTHES.replace("\n", end), encoding) == MYTHES_GROUPS


@pytest.mark.parametrize(
    ("declared", "codec", "words"),
    [
        ("ISO8859-2", "iso8859-2", ("šťastný", "blažený")),
        ("KOI8-R", "koi8-r", ("ад", "пекло")),
        ("microsoft-cp1251", "cp1251", ("ад", "пекло")),
    ],
)
def test_the_first_line_of_mythes_names_its_encoding(declared, codec, words):
    assert parse(f"{declared}\n{words[0]}|1\n-|{words[1]}\n", codec) == [words]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "while;whilst;\n;;\nat last;finally;eventually\n",
        "while\twhilst\nat last\tfinally\teventually",
        '"while","whilst",""\r\n"at last","finally","eventually"\r\n',
    ],
)
def test_plain_lists_as_people_and_spreadsheets_save_them(text):
    assert parse(text) == [("while", "whilst"), ("at last", "finally", "eventually")]


def test_spaces_separate_where_nothing_else_does():
    assert parse("但是 可是\n父亲\u3000爸爸\n") == [("但是", "可是"), ("父亲", "爸爸")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no group of synonyms"),
        ("one\nword\n", "no group of synonyms"),
        (CILIN + "父亲 爸爸\n", "line 6: a Cilin line"),
        (MYTHES.replace("velký|3", "velký|2"), "line 5: a MyThes entry"),
        (MYTHES.replace("říci|1", "říci|2"), "line 6: the file ends"),
        ("UTF-8\n2\nbig|6\nsmall|40\n", "Is this the .dat file"),
        ("KLINGON\nbig|1\n-|large\n", "cannot be read as KLINGON"),
    ],
)
def test_a_broken_thesaurus_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=f"words.txt.*{message}"):
        parse(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.dat: cannot be read"):
        user_file(str(tmp_path / "gone.dat"), 1000)


@pytest.mark.parametrize(
    "text",
    [
        LEXICON,
        "# Mine\n\n  good   1,5\nwell done +2\nbad −1",
        "word,value\ngood,1.5\nwell done,2\nbad,-1\n,\n",
        "good, 1.5\nwell done, 2\nbad, -1",
        "Word;Value\ngood;1,5\nwell done;2\nbad;-1",
        '"good","1,5"\n"well done","2"\n"bad","-1"',
        "good\t1.5\t0.9\t[1, 2]\nwell done\t2\t0.1\t[2, 2]\nbad\t-1\t0.3\t[-1, -1]",
    ],
)
def test_lexicons_as_people_and_spreadsheets_save_them(text):
    entries = parse_valued_words(text.splitlines(), "lexicon.txt")
    assert entries == [("good", 1.5), ("well done", 2), ("bad", -1)]


@pytest.mark.parametrize("line", ["bad", "bad nan", "bad 1e999", "bad negative", "bad 20240"])
def test_a_line_without_a_usable_value_is_named(line):
    with pytest.raises(InputError, match=r"lexicon\.txt, line 2"):
        parse_valued_words(["good 1", line, "fine 1"], "lexicon.txt")


def mutations(text, seed, count=120):
    draw = random.Random(seed)
    pieces = [*(bytes([byte]) for byte in b'|\n\r\t\0\xff"(),;=#@9- '), b"", b"9" * 5000]
    for _ in range(count):
        data = bytearray(text.encode())
        for _ in range(draw.randint(1, 5)):
            place = draw.randrange(len(data) + 1)
            data[place : place + draw.choice([0, 1, 1, 12])] = draw.choice(pieces)
        yield bytes(data)


@pytest.mark.parametrize("text", [CILIN, MYTHES, PLAIN], ids=["cilin", "mythes", "plain"])
def test_a_damaged_thesaurus_gives_sound_groups_or_a_clear_error(text):
    read = 0
    for data in mutations(text, seed=1):
        with contextlib.suppress(InputError):
            for group in parse_thesaurus(Source("damaged", data, "utf-8")):
                assert len(set(group)) == len(group) > 1
                assert all(word and word == word.strip() for word in group)
            read += 1
    assert 0 < read < 120


def test_a_damaged_lexicon_gives_finite_values_or_a_clear_error():
    read = 0
    for data in mutations(LEXICON, seed=2, count=500):
        with contextlib.suppress(InputError):
            entries = parse_valued_words(data.decode(errors="replace").splitlines(), "damaged")
            assert all(word and abs(value) <= 1000 for word, value in entries)
            read += 1
    assert 0 < read < 500
