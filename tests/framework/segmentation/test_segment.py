import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import quillprint as qp
from invented import prose
from quillprint.segmentation.joining import join


@pytest.fixture(scope="module")
def mixed(examples):
    return (examples / "mixed.txt").read_text("utf-8")


def cuts(result):
    return [cut.at for cut in result.cuts]


def test_the_command_writes_a_line_for_each_document(cli, examples):
    ran = cli("segment", examples / "mixed.txt", examples / "letters/questioned.txt", "--json")
    two, one = ran.lines
    assert ran.code == 0
    assert two["changes"] == [0] * 9 + [1] + [0] * 9
    assert max(two["strengths"]) == two["strengths"][9] >= two["details"]["threshold"]
    assert [(s["start"], s["end"], s["group"]) for s in two["segments"]] == [
        (0, 10, 0),
        (10, 20, 1),
    ]
    assert len(one["segments"]) == 1


def test_it_speaks_of_style_and_never_of_an_author(cli, examples):
    said = " ".join(cli("segment", examples / "mixed.txt").out.split())
    assert "The style changes once, after paragraph 10." in said
    assert "author" not in said


def test_spans_and_differences_can_be_checked_in_the_text(mixed):
    result = qp.segment(mixed)
    first, second = (mixed[slice(*segment.span)] for segment in result.segments)
    assert f"{first}\n\n{second}" == mixed.strip()
    named = {difference.feature: difference for difference in result.cuts[0].differences}
    assert named["it's"].before == first.lower().count("it's") == 0 < named["it's"].after
    assert named["of"].before > 3 * named["of"].after


def test_other_features_can_name_the_differences(mixed):
    (cut,) = qp.segment(mixed, overrides={"differences": "sentence-length"}).cuts
    assert cut.differences
    assert not qp.segment(mixed, overrides={"differences": None}).cuts[0].differences


def test_one_paragraph_is_one_segment_and_says_why():
    result = qp.segment(" ".join(prose(0).split()))
    assert (result.changes, result.strengths) == ((), ())
    assert [(s.start, s.end, s.group) for s in result.segments] == [(0, 1, 0)]
    assert "single paragraph" in result.warnings[0]


def test_a_text_too_short_to_judge_says_so():
    result = qp.segment("One line.\n\nAnother line.\n\nA third.")
    assert result.changes == (0, 0)
    assert "too few" in result.warnings[0]


@pytest.mark.parametrize("unit", ["paragraph", "sentence", "line", "file"])
@pytest.mark.parametrize("text", ["", " \n\n ", "* * *\n\n1984"])
def test_a_text_without_words_is_refused(text, unit):
    with pytest.raises(qp.InputError, match="no words"):
        qp.segment(text, unit)


def test_a_wrong_unit_is_named():
    with pytest.raises(qp.InputError, match='Did you mean "paragraph"'):
        qp.segment("A text.", "paragraphs")


def test_lines_are_split_at_line_feeds_alone():
    result = qp.segment("one\u2028two\x0cthree\rfour\nfive\r\nsix\n", "line")
    assert len(result.changes) == 2


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("closing", [0, 1, 3])
def test_line_ends_are_in_no_unit_and_change_nothing(mixed, line_end, closing):
    lines = [" ".join(paragraph.split()) for paragraph in mixed.split("\n\n")]
    text = line_end.join(lines) + line_end * closing
    result = qp.segment(text, "line")
    assert [text[start:end] for start, end in result.spans] == lines
    assert result.strengths == qp.segment(mixed).strengths


@pytest.mark.parametrize("unit", ["paragraph", "line"])
def test_a_unit_that_hides_most_of_the_text_is_named(mixed, unit):
    (warning,) = qp.segment("A title\n\n" + " ".join(mixed.split()), unit).warnings
    assert "holds 1,144 of its 1,146 words, and no change inside it can show. Try the" in warning
    assert not qp.segment(mixed, unit).warnings


def test_several_units_are_not_called_a_single_one():
    (warning,) = qp.segment("* * *\n\nSome words.\n\n1984").warnings
    assert "only one of its 3 paragraphs has words" in warning


def test_parsed_files_keep_their_parse_as_units(tmp_path):
    rows = {"1": ("Dogs dog NOUN 2 nsubj", "bark bark VERB 0 root")}
    rows["2"] = ("Went go VERB 0 root", "far far ADV 1 advmod")
    for name, words in rows.items():
        lines = [
            "{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t_\n".format(number, *word.split())
            for number, word in enumerate(words, 1)
        ]
        (tmp_path / f"{name}.conllu").write_text("".join(lines) + "\n")
    documents = qp.read(tmp_path)
    tokenizer = qp.load_recipe("segment").language_of(documents).tokenizer
    tokens = join(tokenizer.tokenize(documents)).tokens
    assert tokens.layer("lemma").strings() == ["dog", "bark", "go", "far"]
    assert tokens.layer("class").strings() == ["NOUN", "VERB", "VERB", "ADV"]
    assert tokens.syntax.heads.tolist() == [1, -1, -1, 2]
    assert tokens.sentences.tolist() == [0, 2, 4]


def test_eight_threads_get_the_answers_of_one(mixed):
    recipe, texts = qp.load_recipe("segment"), [mixed + prose(n) for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        together = [result.to_dict() for result in pool.map(recipe.segment, texts)]
    assert together == [recipe.segment(text).to_dict() for text in texts]


def test_blank_lines_keep_their_numbers_and_take_no_cut(mixed):
    result = qp.segment("\n" + mixed, "line")
    assert len(result.changes) == 39
    assert cuts(result) == [21]


def test_sentences_can_be_the_units(mixed):
    start = qp.segment(mixed).segments[1].span[0]
    (_, second) = qp.segment(mixed, "sentence").segments
    assert abs(second.span[0] - start) < 150


def test_files_are_units_in_natural_order(cli, mixed, tmp_path):
    for number, paragraph in enumerate(mixed.split("\n\n"), 1):
        (tmp_path / f"{number}.txt").write_text(paragraph, "utf-8")
    for paths in ([tmp_path], sorted(tmp_path.iterdir())):
        (line,) = cli("segment", *paths, "--unit", "file", "--json").lines
        assert (line["id"], line["changes"].index(1)) == (str(tmp_path), 9)
        assert line["files"][10].endswith("11.txt")


def test_a_bad_file_is_named_and_the_rest_is_done(cli, examples, tmp_path):
    (tmp_path / "numbers.txt").write_text("1 2 3\n\n4 5 6")
    ran = cli("segment", tmp_path / "numbers.txt", examples / "mixed.txt", "--json")
    assert (ran.code, len(ran.lines)) == (2, 1)
    assert "numbers.txt: there are no words" in ran.err


def test_a_result_does_not_depend_on_the_batch(mixed):
    others = [mixed.lower(), "Он сказал, что не придёт.\n\nИ не пришёл."]
    *_, last = qp.load_recipe("segment").segment_each([*others, mixed])
    assert last.strengths == qp.segment(mixed).strengths
    assert json.dumps(last.to_dict())
