"""Subtitles give the spoken words as running text. The texts are made up."""

import pytest

from made_files import outcomes, refusal, text_of

SPOKEN = "We left the café at 6 and walked home. Was it far? 12 Not very & not cold."
SUBRIP = """1
00:00:01,000 --> 00:00:02,500
{\\an8}We left the <i>café</i>
at 6 and

2
00:00:03,000 --> 00:00:04,000  X1:40 X2:600
<font color="#ffff00">walked home.</font>
[door slams]

3
00:00:05,000 --> 00:00:06,000
- Was it far?
- 12

4
00:00:07,000 --> 00:00:08,000
♪ Not very & not cold. ♪
"""
WEBVTT = """WEBVTT - A walk
Kind: captions

STYLE
::cue { color: yellow }

NOTE written by hand,
on two lines

first cue
00:01.000 --> 00:02.500 align:start position:10%
<v Ann>We left the <c.loud>café</c>
at 6 and</v>

NOTE between cues

00:00:03.000 --> 00:00:04.000
<v Ann>walked home. Was it far?
12

last
00:07.000 --> 00:08.000
<v Ann>Not very &amp; not cold.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_spoken_words_are_read(line_end, encoding):
    for name, text in [("a.srt", SUBRIP), ("a.vtt", WEBVTT), ("a.txt", SUBRIP), ("a", WEBVTT)]:
        assert text_of(name, text.replace("\n", line_end).encode(encoding)) == SPOKEN, name


def test_subrip_as_people_edit_it():
    for text in (
        SUBRIP.replace("\n\n", "\n"),
        SUBRIP.replace("\n", " \n\n"),
        SUBRIP.replace(",", "."),
    ):
        assert text_of("a.srt", text) == SPOKEN


def test_each_voice_of_a_transcript_is_an_author():
    cues = ["<v Ann Lee>We left</v>", "<v.loud Bob>When?", "<v Ann Lee>at six.</v> <v Bob>Late."]
    data = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    assert [(d.id, d.author, d.text) for d in outcomes("a.vtt", data)] == [
        ("a.vtt#Ann Lee", "Ann Lee", "We left at six."),
        ("a.vtt#Bob", "Bob", "When? Late."),
    ]


def test_automatic_captions_repeat_a_line_but_people_may_too():
    cues = [" \nwe<00:00:01.200><c> left</c>", "we left\n ", "we left\nat<00:00:03.200><c> six</c>"]
    timed = "00:01.000 --> 00:02.000\n{}\n\n".format
    assert text_of("a.vtt", "WEBVTT\n\n" + "".join(map(timed, cues))) == "we left at six"
    assert text_of("a.vtt", "WEBVTT\n\n" + timed("No.") * 2) == "No. No."


def test_chinese_lines_are_joined_without_a_space():
    timed = "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n".format
    assert text_of("a.srt", timed("我们晚上") + timed("回家。")) == "我们晚上回家。"


def test_what_is_not_subtitles_is_refused():
    assert "no subtitle with times" in refusal("a.srt", "Only words.")
    assert "after subtitle 1" in refusal("a.srt", SUBRIP.replace("00:00:03,000", "00:xx:03,000"))


def spoken(*cues):
    data = "WEBVTT\n\n" + "".join(f"1\n00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    return [(document.author, document.text) for document in outcomes("a.vtt", data)]


def test_names_before_most_cues_are_voices():
    ann = "Ann Lee (she/her)"
    cues = [f"{ann}: We left.", "Bob: When?", f"{ann}: Mind\nthis: at six.\nBob: Late.", "Who?"]
    assert spoken(*cues, f"{ann}: Yes: late.") == [
        (ann, "We left. Mind this: at six. Yes: late."),
        ("Bob", "When? Late."),
        (None, "Who?"),
    ]
    assert spoken("Ann: We left", "Ann: at six.") == [(None, "We left at six.")]


@pytest.mark.parametrize(
    "cues", [("First: flour.", "Then: water."), ("Note: one.", "Note: two.", "Three.", "Four.")]
)
def test_other_colons_are_spoken(cues):
    assert spoken(*cues) == [(None, " ".join(cues))]
