import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import quillprint as qp
from invented import prose, write
from quillprint.text_reuse.plagdet import plagdet, tally
from quillprint.text_reuse.result import Passage

SPANS = st.tuples(st.integers(0, 40), st.integers(1, 20)).map(lambda s: (s[0], s[0] + s[1]))
PASSAGES = st.lists(st.builds(Passage, SPANS, SPANS), min_size=1, max_size=4)


@given(PASSAGES, PASSAGES)
def test_plagdet_agrees_with_sets_of_characters(cases, detections):
    def sides(passage):
        return {("a", n) for n in range(*passage.a)}, {("b", n) for n in range(*passage.b)}

    def meeting(one, others):
        a, b = sides(one)
        return [a & c | b & d for c, d in map(sides, others) if a & c and b & d]

    def mean_share(some, others):
        shares = [len(set().union(*meeting(p, others))) / sum(map(len, sides(p))) for p in some]
        return sum(shares) / len(shares)

    precision, recall = mean_share(detections, cases), mean_share(cases, detections)
    pieces = [len(found) for case in cases if (found := meeting(case, detections))] or [1]
    f1 = 2 * precision * recall / (precision + recall or 1)
    expected = f1 / math.log2(1 + sum(pieces) / len(pieces))
    assert plagdet(tally(cases, detections))["plagdet"] == pytest.approx(expected)


@pytest.fixture
def pan(tmp_path):
    passage, own = prose(1, 0, 80).strip(), prose(2, 0, 200)
    case = (
        f'<feature name="plagiarism" this_offset="{len(own)}" this_length="{len(passage)}" '
        f'source_offset="0" source_length="{len(passage)}"/>'
    )
    files = {
        "susp/s.txt": own + passage,
        "src/1.txt": f"{passage} {prose(3)}",
        "src/2.txt": prose(4),
        "src/3.txt": own,
        "pairs": "s.txt 1.txt\r\n\r\ns.txt 2.txt\r\n",
        "none/s-1.xml": f'<document><feature name="about"/>{case}</document>',
        "missed/s-2.xml": f"<document>{case}</document>",
    }
    return write([qp.Document(*file) for file in files.items()], tmp_path)


def test_listed_pairs_alone_are_aligned(cli, pan):
    assert [line["b"] for line in cli("reuse", "--pairs", pan, "--json").lines] == [
        str(pan / "src/1.txt")
    ]
    (pan / "pairs").write_text("s.txt\ns.txt ../pairs\ns.txt 9.txt\ns.txt 3.txt\n")
    ran = cli("reuse", "--pairs", pan, "--json")
    assert (ran.code, len(ran.lines)) == (2, 1)
    assert all(cause in ran.err for cause in ("line 1", "not inside src/", "9.txt"))


def test_evaluates_passages(cli, pan):
    (line,) = cli("evaluate", pan, "--recipe", "reuse", "--json").lines
    assert line["metrics"] == pytest.approx(
        {"plagdet": 2 / 3, "precision": 1, "recall": 0.5, "granularity": 1}
    )
    assert {k["kind"]: k["plagdet"] for k in line["details"]["kinds"]} == {"missed": 0, "none": 1}
    (pan / "none/s-1.xml").write_text("<document>")
    assert "s-1.xml" in cli("evaluate", pan, "--recipe", "reuse").err


@pytest.mark.parametrize("recipe", ["reuse", "svdplag"])
def test_evaluates_pairs_against_the_threshold(cli, tmp_path, recipe):
    texts = [prose(n, 0, 200) + prose(n // 2, 1, 100 + 50 * (n < 2)) * (n < 6) for n in range(8)]
    write([qp.Document(f"documents/{n}.txt", text) for n, text in enumerate(texts)], tmp_path)
    rows = "\ufeffA;B;Relation\n1.txt;0.txt;copied\n\n2.txt;3.txt;shared-source\n6.txt;7.txt;Copied"
    (tmp_path / "truth.csv").write_text(rows, "utf-8")
    (line,) = cli("evaluate", tmp_path, "--recipe", recipe, "--json").lines
    assert [line["metrics"][name] for name in ("f1", "precision", "recall")] == [0.5] * 3
    assert max(line["details"]["curve"]["f1"]) == pytest.approx(2 / 3)
    (tmp_path / "truth.csv").write_text("a,b\n0.txt,9.txt")
    assert (
        'line 2: no one text is named "9.txt"' in cli("evaluate", tmp_path, "--recipe", recipe).err
    )


@pytest.mark.parametrize(("corpus", "least"), [("short-answers", 0.945), ("czech-news", 0.955)])
def test_the_default_keeps_its_accuracy(cli, data, corpus, least):
    (line,) = cli("evaluate", data / "reuse" / corpus, "--recipe", "reuse", "--json").lines
    assert line["metrics"]["f1"] >= least
