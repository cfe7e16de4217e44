"""What a third party's details get: a sound page unasked, and their own exhibits if they ask."""

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import quillprint as qp
from quillprint.reports.exhibits import Figure, Mark, MarkedText, Note, Table
from quillprint.reports.shading import shaded
from quillprint.reports.sheet import ShadedText
from quillprint.reports.tables import lay_out


@attrs.frozen
class Word:
    word: str
    rate: float


@attrs.frozen
class Unknown:
    rounds: int = 1234
    nested: Word = Word("upon", 0.25)
    words: tuple = (Word("<i>whilst", 3.5), Word("by", float("nan")))
    curve: np.ndarray = attrs.Factory(lambda: np.linspace(0, 1, 20))
    matrix: tuple = tuple((row, row + 0.5) for row in range(300))


@attrs.frozen
class Showing:
    shown: object

    def exhibits(self, subject):
        return self.shown(subject)


@pytest.fixture
def page_for(verified):
    def page_for(details):
        return html.fromstring(
            qp.Report(attrs.evolve(verified, details=details, calibration=None)).html()
        )

    return page_for


def test_unknown_details_become_tables_and_plots(page_for):
    page = page_for(Unknown())
    rows = [[cell.text_content() for cell in row] for row in page.iter("tr")]
    for row in (["Rounds", "1,234"], ["Nested: rate", "0.25"], ["<i>whilst", "3.5"], ["by", "–"]):
        assert row in rows
    assert page.xpath("//figure[.//svg]/h3/text()") == ["Curve"]
    assert ["199", "199.5"] in rows and ["200", "200.5"] not in rows
    assert "the JSON output has all of it" in page.text_content()


@pytest.mark.parametrize("details", [{"rounds": 77}, 77, "77", [77], slice(77)])
def test_details_of_any_type_are_shown(details, page_for):
    assert any("77" in cell for cell in page_for(details).xpath("//*[@id='evidence']//td/text()"))


def test_a_method_adds_each_kind_of_exhibit(page_for):
    def exhibits(subject):
        yield Note(f"For {subject.sides[0]}.")
        yield Table("Own table", ["a"], [["cell"]])
        yield Figure("Own figure", lambda axes: axes.set_xlabel("own axis"))
        yield MarkedText("Own marks", [Mark(subject.tokens.starts[2], subject.tokens.ends[2], -1)])

    page = page_for(Showing(exhibits))
    assert page.xpath("//h3/text()")[:3] == ["Own table", "Own figure", "Own marks"]
    assert "own axis" in page.xpath("//svg")[0].text_content()
    assert page.xpath("//div/mark[contains(@class, 'against')]/text()") == ["afraid"]
    assert "For one author." in page.text_content()


@pytest.mark.parametrize(
    "exhibits", [lambda _: 1 / 0, lambda _: ["text"], lambda _: [Figure("F", lambda _: 1 / 0)]]
)
def test_a_fault_in_an_exhibit_is_named_and_the_finding_stays(exhibits, page_for):
    page = page_for(Showing(exhibits))
    assert "could not be shown" in page.text_content()
    assert "one author" in page.findtext(".//h1")


@given(
    st.text("ab <&😀", min_size=1, max_size=20),
    st.lists(st.tuples(st.integers(-2, 22), st.integers(-2, 22)), max_size=6),
    st.permutations([1, -2, 3, -4, 5, -6]),
)
def test_each_character_shows_its_heaviest_mark(text, spans, weights):
    marks = [Mark(*span, w, str(w)) for span, w in zip(spans, weights, strict=False)]
    root = html.fromstring(f"<p>|{shaded(ShadedText('', qp.Document('t', text), marks))}</p>")
    shown = [(letter, None) for letter in root.text[1:]]
    for mark in root:
        shown += [(letter, int(mark.get("title"))) for letter in mark.text]
        shown += [(letter, None) for letter in mark.tail or ""]
    assert shown == [
        (letter, max((m.weight for m in marks if m.start <= at < m.end), key=abs, default=None))
        for at, letter in enumerate(text)
    ]


def test_cells_line_up_and_bars_share_a_scale():
    rows = [("a", 1200, 0.5), ("b", 3, -0.12345), ("c", None, np.float32(0.25))]
    layout = lay_out(Table("", ("name", "count", "weight"), rows, bars="weight", full_bar=1))
    assert [[cell.text for cell in row[1:]] for row in layout.rows] == [
        ["1,200", "0.500"],
        ["3", "−0.123"],
        ["–", "0.250"],
    ]
    assert [row[2].bar for row in layout.rows] == [50, -12, 25]
