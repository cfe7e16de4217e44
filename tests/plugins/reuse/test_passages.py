import random
import re
import tracemalloc
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quillprint as qp
from invented import WORDS, prose
from quillprint_plugins.reuse import core_merging

RUSSIAN = (
    "Старый паромщик каждое утро выходил на берег раньше всех и долго смотрел, как туман сползает "
    "с воды. Соседи считали его чудаком, потому что он разговаривал с лодкой, хранил в сарае "
    "сломанные вёсла и никогда не брал денег с тех, кто ехал в город к врачу."
)
SIMPLIFIED = (
    "老船夫每天清早都比别人先到河边，看着雾气从水面慢慢散开。邻居们觉得他很古怪，因为他总对着木船说话，"
    "把断了的旧桨藏在屋后的草棚里，遇到进城看医生的乡亲也从来不收钱。后来镇上修了一座铁桥，渡口渐渐没有"
    "人来了，他还是照样把缆绳系好，等到太阳落山才回家。"
)
TRADITIONAL = (
    "老船夫每天清早都比別人先到河邊，看著霧氣從水面慢慢散開。鄰居們覺得他很古怪，因為他總對著木船說話，"
    "把斷了的舊槳藏在屋後的草棚裡，遇到進城看醫生的鄉親也從來不收錢。後來鎮上修了一座鐵橋，渡口漸漸沒有"
    "人來了，他還是照樣把纜繩繫好，等到太陽落山才回家。"
)


def text(seed, words=300):
    return prose(seed, 0, words).strip()


def only(copy, source, **options):
    overrides = {f"detector.{key}": value for key, value in options.items()}
    (pair,) = qp.reuse(copy, source, overrides=overrides)
    return pair


def letters(seed, size, first=0x4E00, count=2000):
    draw = random.Random(seed)
    clauses = ("".join(chr(first + draw.randrange(count)) for _ in range(9)) for _ in range(size))
    return "，".join(clauses) + "。"


def changed(passage, share, seed=0):
    draw = random.Random(seed)
    return " ".join(draw.choice(WORDS) if draw.random() < share else w for w in passage.split())


@pytest.mark.parametrize("before", [0, 1])
@pytest.mark.parametrize("after", [0, 1])
def test_offsets_are_exact_at_the_first_and_last_word(before, after):
    passage = text(1, 70)
    copy = f"{text(2)} " * before + passage + f" {text(3)}" * after
    source = f"😀 {text(4)}\r\n" * after + passage + f"\r\n{text(5)}" * before
    pair = only(copy, source)
    assert [pair.texts(found) for found in pair.passages] == [(passage, passage)]
    assert pair.passages[0].kind == "verbatim"
    assert pair.a_share == pytest.approx(70 / len(copy.split()))
    assert pair.b_share == pytest.approx(70 / (70 + 300 * (before + after)))


@pytest.mark.parametrize("share", [0, 0.1])
def test_a_paragraph_copied_into_a_book_is_found(share):
    paragraph = text(1, 70)
    copied = changed(paragraph, share)
    book = f"{text(2, 20_000)} {copied} {text(3, 20_000)}"
    (pair,) = qp.reuse([book, f"{text(4, 10_000)} {paragraph} {text(5, 10_000)}"])
    (passage,) = pair.passages
    start = book.index(copied)
    assert passage.a == pytest.approx((start, start + len(copied)), abs=70)
    assert passage.kind == ("reworded" if share else "verbatim")


def test_sees_through_reordered_sentences_and_dropped_and_changed_words():
    sentences = text(1, 200).replace("\n\n", " ").split(". ")
    random.Random(0).shuffle(sentences)
    words = changed(". ".join(sentences), 0.1).split()
    del words[::10]
    pair = only(f"{text(2, 180)} {' '.join(words)}", text(1, 200))
    assert 0.3 < pair.score == pair.a_share < 0.47
    assert 0.65 < pair.b_share < 0.9
    assert {passage.kind for passage in pair.passages} == {"reworded"}


def test_numbers_that_begin_alike_are_different_words():
    assert not qp.reuse([" ".join(f"{n}00{end}" for n in range(100, 200)) for end in (1, 2)])


def test_a_changed_ending_is_not_verbatim():
    assert only(RUSSIAN.replace("смотрел", "смотрела"), RUSSIAN).passages[0].kind == "reworded"


def test_each_of_two_copies_of_one_passage_is_found():
    passage = text(1, 60)
    pair = only(f"{passage} {text(2)} {passage}", f"{text(3)} {passage}")
    assert [pair.texts(found)[0] for found in pair.passages] == [passage, passage]


def test_the_writers_own_text_between_two_copies_is_not_covered():
    first, second = text(1, 600), text(2, 600)
    pair = only(f"{first} {text(3, 150)} {second}", f"{first} {text(4, 150)} {second}")
    assert [pair.texts(found)[0] for found in pair.passages] == [first, second]


@pytest.mark.parametrize(
    ("source", "disguise", "name"),
    [
        (RUSSIAN, lambda t: t.translate(str.maketrans("аеорсхС", "aeopcxC")), "look-alike letters"),
        (text(1), lambda t: t.translate(str.maketrans("aeopBK", "аеорВК")), "look-alike letters"),
        (text(1), lambda t: t.translate(str.maketrans("ovM", "ονΜ")), "look-alike letters"),
        (text(1), lambda t: t.replace("a", "𝖺"), "look-alike letters"),
        (RUSSIAN, lambda t: t.replace("о", "о\u200b"), "invisible characters"),
        (
            SIMPLIFIED,
            lambda t: t.replace("的", "的\u2060").replace("了", "\u200b了"),
            "invisible characters",
        ),
        (text(1), lambda t: t.replace("e", "\xade"), "soft hyphens"),
        (text(1), lambda t: t.translate(str.maketrans("onu", "օոս")), "look-alike letters"),
        (text(1), lambda t: t.translate(str.maketrans("ecs", "℮ϲꜱ")), "look-alike letters"),
        (text(1), lambda t: t.replace("l", "I"), "look-alike letters"),
        (text(1), lambda t: t.replace("o", "0").replace("m", "rn"), "look-alike letters"),
        (RUSSIAN, lambda t: re.sub(r"(\w\w)(?=\w)", "\\1\u200a", t), "narrow spaces"),
        (
            text(1),
            lambda t: re.sub(r".+", lambda m: f"\u202e{m[0][::-1]}\u202c", t),
            "reversed text",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_disguised_copy_is_found_and_the_trick_is_named(source, disguise, name):
    pair = only(disguise(source), source)
    assert [(p.kind, p.disguises) for p in pair.passages] == [("verbatim", (name,))]
    assert pair.score == 1
    assert name in pair.warnings[0]


def test_a_trick_that_both_have_is_no_disguise():
    both = RUSSIAN.replace("о", "o")
    assert only(both.upper(), both).warnings == ()


def test_case_accents_and_wrapping_do_not_matter():
    copy = RUSSIAN.upper().replace("Ё", "Е").replace(" И ", "\r\nИ ")
    assert only(copy, RUSSIAN).passages[0].kind == "verbatim"


def test_traditional_chinese_matches_simplified():
    pair = only(letters(1, 30) + TRADITIONAL + letters(2, 30), letters(3, 30) + SIMPLIFIED)
    assert [pair.texts(found) for found in pair.passages] == [(TRADITIONAL, SIMPLIFIED)]


@pytest.mark.parametrize("script", [(0x4E00, 2000), (0x3042, 70), (0x0E01, 44)])
def test_scripts_without_spaces(script):
    source = letters(1, 90, *script)
    passage = source[204:505]
    copy = letters(2, 90, *script) + passage + letters(3, 90, *script)
    (pair,) = qp.reuse([copy, source, letters(4, 900, *script)])
    assert [pair.texts(found) for found in pair.passages] == [(passage, passage)]


def test_a_document_shorter_than_a_phrase_is_named_and_affects_nothing():
    texts = [qp.Document("a", text(1)), qp.Document("b", text(1))]
    result = qp.reuse([*texts, qp.Document("tiny", "Two words"), qp.Document("marks", "?!")])
    assert [(pair.a, pair.b, pair.passages) for pair in result] == [
        ("a", "b", qp.reuse(texts)[0].passages)
    ]
    assert [warning.split(":")[0] for warning in result.warnings] == ["marks", "tiny"]


def test_short_texts_pair_with_each_other_but_not_with_a_book_that_has_their_words():
    line = " ".join(WORDS[500:506])
    assert len(qp.reuse([line] * 6)) == 15
    assert not qp.reuse([line, f"{text(1, 900)} {line} {text(2)}"])


@pytest.mark.parametrize(
    "marks",
    [
        '""',
        "“”",
        "„“",
        "«»",
        "»«",
        ("« ", " »"),
        "‘’",
        "''",
        "「」",
        "﹁﹂",
        "〝〟",
        "״״",
        ("``", "''"),
        (",,", '"'),
    ],
)
def test_quotations_are_marked_and_can_be_left_out(marks):
    quoted, unquoted = text(1, 60).replace("\n", " "), text(2, 60)
    source = f"{quoted} {text(3)} {unquoted}"
    honest = f"{text(4, 90)} {marks[0]}{quoted}{marks[1]} {text(5, 90)}"
    pair = only(f"{honest} {unquoted}", source)
    assert [(p.a_quoted, p.b_quoted) for p in pair.passages] == [(True, False), (False, False)]
    assert pair.score == pytest.approx(0.4)
    assert only(f"{honest} {unquoted}", source, quotations=False).score == pytest.approx(0.2)
    assert not qp.reuse(honest, source, overrides={"detector.quotations": False})


def test_marks_around_a_whole_essay_do_not_hide_it():
    assert only(f'"{text(1, 900)}"', text(1, 900), quotations=False).score == 1


@pytest.mark.parametrize("heading", ["References", "7. Seznam literatury", "СПИСОК ЛИТЕРАТУРЫ:"])
def test_a_bibliography_can_be_left_out_but_not_what_follows_it(heading):
    entries = "\n".join(f"{text(n, 4)} ({1990 + n}). {text(n + 50, 7)}" for n in range(10, 18))
    essays = [f"{text(n)}\n\n{heading}\n{entries}\n" for n in (1, 2)]
    without = {"detector.bibliography": False}
    assert len(qp.reuse(essays)) == 1
    assert not qp.reuse(essays, overrides=without)
    (pair,) = qp.reuse([f"{essay}\n{text(3, 400)}" for essay in essays], overrides=without)
    assert pair.score == pytest.approx(0.5, abs=0.02)


def test_thirty_of_a_hundred_copies_are_all_found():
    source = text(0, 120)
    essays = [qp.Document(f"{n:03}", f"{text(n + 1, 150)} {source * (n < 30)}") for n in range(100)]
    result = qp.reuse(essays)
    copies = [essay.id for essay in essays[:30]]
    assert {(p.a, p.b) for p in result} == {(a, b) for a in copies for b in copies if a < b}
    assert not result.common


@pytest.mark.parametrize("size", [30, 80])
def test_all_copies_of_a_given_source_are_found(size):
    essays = [f"{text(n + 1, 150)} {changed(text(0, 120), 0.1, n)}" for n in range(size)]
    assert len(qp.reuse(essays, [text(0, 120), text(999)])) == size


def test_a_files_name_does_not_change_what_is_found():
    copy, source = f"{text(1, 99)} {changed(text(2, 99), 0.2)}", f"{text(2, 99)} {text(3)}"
    (one,), (other,) = qp.reuse([copy, source]), qp.reuse([source, copy])
    assert one.score == other.score
    assert [(p.a, p.b) for p in one.passages] == [(p.b, p.a) for p in other.passages]


def _patched(seed, size):
    """A text of which only short stretches, in order, are the same for every seed."""
    words = text(1, size).split()
    draw = random.Random(seed)
    return " ".join(w if n % 30 < 20 else draw.choice(WORDS) for n, w in enumerate(words))


@pytest.mark.parametrize(
    "make",
    [
        lambda size, _: text(1, size),
        lambda size, _: "word " * size,
        lambda size, _: f"{text(1, 50)} " * (size // 50),
        lambda size, seed: _patched(seed, size),
    ],
    ids=["book", "one word", "one paragraph", "many cores"],
)
def test_long_and_repetitive_copies_take_linear_work(make, monkeypatch):
    def work(size):
        texts, gaps = [make(size, 1), make(size, 2)], []
        monkeypatch.setattr(core_merging, "_gap", lambda *blocks: gaps.append(0) or gap(*blocks))
        tracemalloc.start()
        (pair,) = qp.reuse(texts)
        memory = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert sum(p.a[1] - p.a[0] for p in pair.passages) > 0.99 * len(texts[0])
        return np.array([memory, len(gaps)])

    gap = core_merging._gap
    assert (work(40_000) <= [12, 20] * work(4000)).all()


@given(
    st.lists(st.sampled_from([*WORDS[:30], ".", "\n\n", '"', "好", "的", "é"]), max_size=200),
    st.data(),
)
def test_passages_always_lie_inside_their_documents(words, data):
    start = data.draw(st.integers(0, len(words)))
    texts = " ".join(words), " ".join(words[start:] + words[: start // 2])
    for pair in qp.align([texts], overrides={"detector.shortest": 4}):
        assert 0 < pair.score <= pair.a_share + 1e-9 <= 1 + 1e-9
        for passage in pair.passages:
            assert 0 <= passage.a[0] < passage.a[1] <= len(texts[0])
            assert 0 <= passage.b[0] < passage.b[1] <= len(texts[1])


def test_unrelated_novels_give_no_pair(data):
    assert not qp.reuse(data / "authors/zh")


def test_thin_spaces_between_words_stay_spaces():
    assert only(RUSSIAN.replace(" ", "\u2009"), RUSSIAN).score == 1


def test_marks_in_the_source_alone_make_no_quotation():
    passage = text(1, 60).replace("\n", " ")
    copy, source = f"{passage} {text(2, 20)}", f'{text(3)} "{passage}"'
    without = {"detector.quotations": False}
    for result in (
        qp.reuse(*call, overrides=without) for call in ([copy, source], [[copy, source]])
    ):
        (pair,) = result
        assert pair.score == pytest.approx(0.75)
        assert not pair.is_quotation(pair.passages[0])


@pytest.mark.parametrize(("between", "quoted"), [("\n\n", False), ("\n", False), ('\n\n"', True)])
def test_a_quotation_crosses_a_paragraph_only_if_it_opens_again(between, quoted):
    parts = [text(n, 60).replace("\n", " ") for n in range(3)]
    pair = only(f'"{between.join(parts)}"', " ".join(parts))
    assert [p.a_quoted for p in pair.passages] == [quoted]


def test_essays_on_one_prompt_share_only_a_small_part(data):
    files = sorted(data.glob("verify/pan14-en-essays/*/*.txt"))
    essays = {" ".join(file.read_text("utf-8-sig").split()) for file in files}
    for pair in qp.reuse(sorted(essays)):
        longest = max(end - start for p in pair.passages for start, end in (p.a, p.b))
        assert pair.score > 0.9 or (longest < 2000 and max(pair.a_share, pair.b_share) < 0.15)


@pytest.mark.parametrize(("added", "pairs"), [(0, 1), (1, 1), (5, 0)])
def test_a_short_passage_must_be_close_in_both_texts(added, pairs):
    """Two students restate a prompt, and one adds so many words after every third of its words."""
    prompt, own = WORDS[3000:3036], iter(WORDS[4000:])
    restated = [
        word
        for n in range(0, 36, 3)
        for word in (*prompt[n : n + 3], *islice(own, added * (n > 6)))
    ]
    terse = f"{text(1, 600)} {' '.join(prompt)}."
    wordy = f"{text(2, 600)} {' '.join(restated)}."
    assert len(qp.align([(terse, wordy)])) == 1
    assert len(qp.reuse(terse, wordy)) == len(qp.reuse(wordy, terse)) == pairs


@pytest.mark.parametrize("opening", ["'Tis so.", "'s Avonds.", "In the ’90s.", "Ask ‘em."])
def test_apostrophes_make_no_quotation(opening):
    passage = text(1, 60).replace("\n", " ")
    assert not only(f"{opening} {passage} The boys' caps.", passage).passages[0].a_quoted


def test_a_passage_that_is_pasted_again_and_again_counts_each_time():
    passage = text(1, 150)
    pair = only(" ".join([passage] * 3), f"{text(2, 150)} {passage}")
    assert (pair.a_share, pair.b_share) == pytest.approx((1, 0.5), abs=0.05)


@pytest.mark.parametrize(("share", "most_missed"), [(0.15, 0), (0.25, 9)])
def test_hundreds_of_reworded_copies_are_paired_in_linear_output(share, most_missed):
    original = text(1, 400)
    copies = [qp.Document(f"copy {n}", changed(original, share, n)) for n in range(300)]
    pairs = qp.reuse([*copies, *(text(seed) for seed in range(2, 12))])
    paired = {id for pair in pairs for id in (pair.a, pair.b)}
    assert all(id.startswith("copy") for id in paired)
    assert len(paired) >= len(copies) - most_missed
    assert len(pairs) < 10 * len(copies)


def test_a_reworded_prompt_among_many_exact_ones_makes_no_pair():
    prompt = text(1, 120)
    essays = [f"{changed(prompt, 0.3 * (n % 5 == 0), n)} {text(n + 2, 250)}" for n in range(100)]
    reworded = {f"text-{n + 1}" for n in range(0, 100, 5)}
    assert all({pair.a, pair.b} <= reworded for pair in qp.reuse(essays))
