import pytest

from quillprint_plugins.reuse.folding import fold


@pytest.mark.parametrize(
    "letters",
    [
        "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґјљњ",
        "αβγδεζηθικλμνξοπρστυφχψω",
        "աբգդեզէըթժիլխծկհձղճմյնշոչպջռսվտրցւփքօֆ",
        "abcdefghijklmnopqrstuvwxyzáčřłøðþæ",
    ],
)
def test_case_does_not_matter(letters):
    assert fold(letters.upper()) == fold(letters)


@pytest.mark.parametrize(
    ("disguised", "word"), [("3аря", "Заря"), ("хле6", "хлеб"), ("ΝOΥ", "noy"), ("ɸон", "фон")]
)
def test_look_alikes_fold_alike(disguised, word):
    assert fold(disguised) == fold(word)
