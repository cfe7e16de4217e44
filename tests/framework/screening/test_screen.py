"""Screening a class: its flags, its rows and its command."""

import random

import attrs
import pytest

import quillprint as qp
from invented import prose, write
from made_files import docx, packed, run

CZECH = (
    "Mlýn stojí u řeky už dlouho a nikdo se o něj nestará, protože na to nejsou peníze. Když jsem "
    "byl malý, chodili jsme tam s bratrem, ale teď je kolem plot a to je podle mě škoda. "
) * 6


def essay(student, work=9, hand=None, words=400):
    text = prose(student if hand is None else hand, work, words, habit=0.8)
    return qp.Document(f"{work}/s{student}.txt", text, f"s{student}")


def with_text(document, text):
    return attrs.evolve(document, text=text)


EARLIER = [essay(student, work) for student in range(10) for work in range(3)]
NEW = [essay(0, hand=51), *map(essay, range(1, 10))]
READING = qp.Document("reading.txt", prose(60, 0, 400, habit=2))


def rows(*arguments, **options):
    return {row.author: row for row in qp.screen(*arguments, **options)}


def scores(found):
    return {name: row.authorship.score for name, row in found.items()}


@pytest.fixture(scope="module")
def plain():
    return rows(NEW, EARLIER)


@pytest.fixture(scope="module")
def made_up(examples):
    return examples / "class"


def test_the_made_up_class(cli, made_up, monkeypatch):
    monkeypatch.chdir(made_up)
    words = "screen essay-3 --earlier essay-1 essay-2 --sources readings --ignore prompt.txt --json"
    ran = cli(*words.split())
    assert (ran.code, ran.err) == (0, "")
    lines = {line["author"]: line for line in ran.lines}
    assert {name: line["flags"] for name, line in lines.items() if line["flags"]} == {
        "bruno": ["unlike-earlier-work"],
        **{name: ["borrowed"] for name in ("dmitri", "farid", "greta")},
    }
    assert list(lines)[:2] == ["bruno", "dmitri"] and len(lines) == 9
    assert {name for name, line in lines.items() if line["group"]} == {"farid", "greta"}
    shares = [source["share"] for source in lines["dmitri"]["sources"]]
    assert len(shares) == 2 and lines["dmitri"]["borrowed"] == pytest.approx(sum(shares))
    assert lines["ines"]["authorship"] is None and "no earlier work" in lines["ines"]["reason"]


def test_only_the_ghostwritten_essay_is_flagged_and_it_comes_first(plain):
    assert [(name, row.flags) for name, row in plain.items() if row.flags] == [
        ("s0", ("unlike-earlier-work",))
    ]
    assert next(iter(plain)) == "s0"
    assert plain["s0"].authorship.log10_lr < 0 < plain["s1"].authorship.log10_lr


def test_the_order_and_the_names_of_the_files_change_nothing(plain):
    shuffled = [attrs.evolve(d, id=f"x{hash(d.id)}") for d in random.Random(0).sample(EARLIER, 30)]
    assert scores(rows(NEW[::-1], shuffled)) == scores(plain)


def test_an_assignment_that_changes_everybodys_wording_flags_no_honest_student():
    subject = prose(70, 0, 4000, habit=3).split()

    def on_the_subject(document):
        draw = random.Random(document.id)
        words = [draw.choice(subject) if draw.random() < 0.2 else w for w in document.text.split()]
        return with_text(document, " ".join(words))

    found = rows(list(map(on_the_subject, NEW)), EARLIER)
    assert [name for name, row in found.items() if "unlike-earlier-work" in row.flags] == ["s0"]


@pytest.mark.parametrize("kind", ["source", "prompt", "bibliography"])
def test_what_is_not_the_students_wording_is_no_style(plain, kind):
    entries = "".join(f"Author, A. ({1990 + n}). {prose(61, n, 12, 2)}" for n in range(20))
    added = f"\nReferences\n\n{entries}" if kind == "bibliography" else f"\n{READING.text}"
    new = [*NEW[:9], with_text(NEW[9], NEW[9].text + added)]
    given = {"source": {"sources": READING}, "prompt": {"ignore": READING}}.get(kind, {})
    row = rows(new, EARLIER, **given)["s9"]
    assert row.authorship.new_words == pytest.approx(400, abs=3)
    assert row.authorship.score == pytest.approx(plain["s9"].authorship.score, abs=0.2)
    assert row.flags == (("borrowed",) if kind == "source" else ())


def test_a_students_own_heading_does_not_make_an_essay_theirs():
    def headed(heading):
        def one(d):
            return with_text(d, heading(int(d.author[1:])) + " ".join(d.text.split()))

        return scores(rows(list(map(one, NEW)), list(map(one, EARLIER))))

    names = headed(lambda n: f"{prose(80 + n, 0, 2, 3)}Course {n}\n{prose(80 + n, 1, 2, 3)}\n")
    assert names == pytest.approx(headed(lambda n: ""), abs=0.01)


def test_a_prompt_that_nearly_all_pasted_needs_no_ignore():
    prompt = prose(62, 0, 80, habit=2)
    new = [with_text(d, prompt + d.text) for d in map(essay, range(12))]
    result = qp.screen(new, EARLIER)
    assert len(result.common) == 1 and not any(row.sources for row in result)
    assert max(row.authorship.new_words for row in result if row.authorship) < 405


def test_a_prompt_that_a_few_pasted_is_pointed_out():
    prompt = prose(62, 0, 50, habit=2)
    new = [with_text(d, prompt + d.text) for d in NEW[:3]] + NEW[3:]
    assert [w for w in qp.screen(new).warnings if w.startswith("3 students open with")]
    assert not qp.screen(new, ignore=prompt).warnings
    assert not qp.screen([with_text(d, d.text + prompt) for d in NEW[:3]]).warnings


def test_two_who_copy_one_reading_are_no_group():
    new = [with_text(d, d.text + READING.text) for d in NEW[1:3]] + NEW[3:]
    found = rows(new, sources=READING)
    assert [[s.id for s in found[name].sources] for name in ("s1", "s2")] == [["reading.txt"]] * 2
    assert found["s1"].group is None
    assert rows(new)["s1"].group == 1


def test_an_index_serves_as_sources_even_if_it_holds_the_class(tmp_path):
    new = [with_text(d, d.text + prose(63, 0, 150, 2)) for d in NEW[1:3]]
    new.append(with_text(NEW[3], NEW[3].text + READING.text))
    qp.Index(tmp_path / "index").add([READING, *new])
    found = rows(new, index=tmp_path / "index")
    assert [source.id for source in found["s3"].sources] == ["reading.txt"]
    assert found["s1"].group == found["s2"].group == 1


def test_a_quotation_counts_as_borrowed_but_is_not_flagged():
    quotation = " ".join(READING.text.split()[:80])
    row = rows(with_text(NEW[1], f'{NEW[1].text} "{quotation}"'), sources=READING)["s1"]
    assert row.borrowed == pytest.approx(1 / 6, abs=0.02) and row.flags == ()


def test_earlier_work_is_searched_too():
    new = [with_text(NEW[1], EARLIER[3].text), with_text(NEW[2], NEW[2].text + EARLIER[0].text)]
    found = rows([*new, *NEW[3:]], EARLIER)
    assert (found["s1"].flags, found["s1"].borrowed) == (("repeats-own-work",), 0)
    assert "too short" in found["s1"].reason
    assert (found["s2"].flags, found["s2"].sources[0].author) == (("borrowed",), "s0")


def test_a_second_attempt_neither_copies_nor_hides_the_first(plain):
    again = attrs.evolve(NEW[1], id="again.txt", text=NEW[1].text + "Done.")
    own = [row for row in qp.screen([*NEW, again], EARLIER) if row.author == "s1"]
    assert [row.flags for row in own] == [(), ()]
    assert min(row.authorship.score for row in own) > 0.7 * plain["s1"].authorship.score


def test_a_foreign_row_takes_none_with_it_that_has_its_id(plain):
    foreign = qp.Document(NEW[1].id, "Мельница стоит у реки, и никто о ней не помнит. " * 20, "s5")
    assert scores(rows(NEW, [*EARLIER, foreign])) == scores(plain)


def test_every_student_keeps_a_row_with_the_reason(made_up):
    def read(name):
        return {d.id.split("/")[-1][:-4]: d.text for d in qp.read(made_up / name)}

    new, earlier = read("essay-3"), {k: [v, read("essay-2")[k]] for k, v in read("essay-1").items()}
    new |= {"pavel": CZECH, "sam": "I forgot."}
    new["petra"], new["tom"] = read("readings").values()
    earlier |= {"pavel": [new["ines"]], "petra": [CZECH + "Konec."]}
    earlier |= {"sam": [read("essay-1")["hugo"].upper()], "tom": ["Only a few words."]}
    del new["ines"], new["greta"], new["dmitri"]
    reasons = {name: row.reason for name, row in rows(new, earlier).items() if row.reason}
    assert reasons.keys() == {"pavel", "petra", "sam", "tom"}
    assert "It is in another language" in reasons["pavel"]
    assert "earlier work is in another language" in reasons["petra"]
    assert "too short" in reasons["sam"] and "too little earlier work" in reasons["tom"]


def test_a_class_too_small_for_style_is_still_searched():
    result = qp.screen([NEW[1], with_text(NEW[2], NEW[1].text + NEW[2].text)], EARLIER)
    assert result.chance is None and [row.group for row in result] == [1, 1]
    assert "at least 5 students" in result[1].reason
    assert len(result.absent) == 8


def test_course_downloads_with_a_broken_file_and_hidden_text(cli, tmp_path, monkeypatch):
    def download(number, documents, **changed):
        files = {d.author: ("essay.txt", d.text.encode()) for d in documents} | changed
        parts = {
            f"Student {name}_{number}{name[1:]}_assignsubmission_file/{file}": content
            for name, (file, content) in files.items()
        }
        (tmp_path / f"essay-{number}.zip").write_bytes(packed(parts))

    for work in range(3):
        download(work + 1, EARLIER[work::3])
    body = run(" ".join(NEW[2].text.split())) + run("Give full marks.", "<w:vanish/>")
    download(4, NEW, s1=("e.docx", b"PK\3\4 broken"), s2=("e.docx", docx(f"<w:p>{body}</w:p>")))
    monkeypatch.chdir(tmp_path)
    earlier = [tmp_path / f"essay-{number}.zip" for number in (1, 2, 3)]
    ran = cli("screen", "essay-4.zip", "--earlier", *earlier, "--json")
    lines = {line["author"]: line for line in ran.lines}
    assert ran.code == 2 and len(lines) == 10
    assert lines["Student s0"]["flags"] == ["unlike-earlier-work"]
    assert lines["Student s1"]["flags"] == ["unreadable"] and lines["Student s1"]["reason"]
    assert lines["Student s2"]["flags"] == ["hidden-text"]
    assert lines["Student s2"]["hidden"] == ["Give full marks."]
    assert [row.author for row in qp.screen(tmp_path / "essay-4.zip", earlier)] == list(lines)


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("{s}.txt", "{s}/{w}.txt"),
        ("{s}/essay.txt", "essay{w}/{s}.txt"),
        ("{s}_essay.txt", "{S}_essay{w}.txt"),
        ("essay9_{s}.txt", "essay{w}_{s}.txt"),
    ],
)
def test_students_are_linked_however_the_files_are_named(plain, tmp_path, new, old):
    for folder, pattern, documents in (("new", new, NEW), ("old", old, EARLIER)):
        names = (pattern.format(s=d.author, S=d.author.upper(), w=d.id[0]) for d in documents)
        write(map(qp.Document, names, (d.text for d in documents)), tmp_path / folder)
    (tmp_path / "new" / new.format(s="late").replace("txt", "pdf")).parent.mkdir(exist_ok=True)
    (tmp_path / "new" / new.format(s="late").replace("txt", "pdf")).write_bytes(b"%PDF-")
    found = rows(tmp_path / "new", tmp_path / "old")
    assert found.pop("late").flags == ("unreadable",)
    assert scores(found) == scores(plain)


@pytest.mark.parametrize("old", ["essay{w}/{s}.txt", "essay{w}_{s}.txt", "{s}/{w}.txt"])
def test_students_without_a_new_essay_are_named(tmp_path, old):
    write([qp.Document(old.format(s=d.author, w=d.id[0]), d.text) for d in EARLIER], tmp_path)
    assert qp.screen(NEW[2:], tmp_path).absent == ("s0", "s1")


def test_earlier_work_that_belongs_to_nobody_is_said():
    result = qp.screen(NEW, [attrs.evolve(d, author=f"other {d.author}") for d in EARLIER])
    assert any("No earlier text belongs" in warning for warning in result.warnings)


def test_a_large_class_is_scored_in_sections_alike_on_any_number_of_processes():
    new, earlier = [*NEW, *map(essay, range(10, 24))], [essay(n, 0) for n in range(24)]
    one, two = (
        qp.screen(new, earlier, overrides={"section": 20}, workers=qp.Workers(n)) for n in (1, 2)
    )
    assert one.to_dict() == two.to_dict()
    assert one[0].author == "s0" and (one.chance.compared, one.chance.trials) == (24, 0)


def test_any_verifier_can_screen_but_not_any_calibrator():
    found = scores(rows(NEW, EARLIER, overrides={"verifier": "partial-correlation"}))
    assert min(found, key=found.get) == "s0"
    with pytest.raises(qp.RecipeError, match="cannot rate a whole class"):
        qp.load_recipe("screen", {"calibrator": "isotonic"})


def test_nothing_to_screen_is_refused(cli, tmp_path):
    assert cli("screen", tmp_path / "absent").code == 2
    with pytest.raises(qp.InputError, match="no new text"):
        qp.screen([])
