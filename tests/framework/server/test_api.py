import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest

import quillprint as qp
from made_files import packed
from quillprint.tasks import TASKS
from serving import parts

# For each task: the first field, and the others with their paths or values.
CALLS = {
    "verify": (
        "questioned",
        "letters/questioned.txt",
        {"known": ["letters/known"], "reference": ["letters/others"], "seed": "3"},
    ),
    "attribute": (
        "questioned",
        "letters/questioned.txt",
        {"candidates": ["letters/others"], "recipe": "burrows-delta"},
    ),
    "reuse": (
        "texts",
        "essays/class",
        {"sources": ["essays/archive"], "ignore": ["essays/prompt.txt"]},
    ),
    "screen": (
        "texts",
        "class/essay-3",
        {"earlier": ["class/essay-1"], "sources": ["class/readings"]},
    ),
    "segment": ("texts", "mixed.txt", {"unit": "sentence"}),
    "explore": ("texts", "letters/others", {}),
    "features": ("texts", "letters/known", {"set": "features.top=5"}),
    "tokens": ("texts", "languages/most.txt", {"language": "cs"}),
}
TEXT = ("texts", ("a.txt", b"A few plain words, and then a few more."))


@pytest.fixture
def letters(examples):
    return examples / "letters"


@pytest.fixture
def disputed(letters):
    return parts("questioned", letters / "questioned.txt") + parts("known", letters / "known")


def numbers(answer):
    return [(line["score"], line["log10_lr"], line["verdict"]) for line in answer.json()]


@pytest.mark.parametrize("task", TASKS)
def test_the_answer_is_that_of_the_command(server, cli, examples, tmp_path, monkeypatch, task):
    monkeypatch.chdir(tmp_path)
    first, path, others = CALLS[task]
    words, files, fields = [], [], {}
    for name, given in {first: [path], **others}.items():
        words += [f"--{name}"] * (name != first)
        if isinstance(given, str):
            words, fields[name] = [*words, given], given
            continue
        for source in (examples / one for one in given):
            (shutil.copytree if source.is_dir() else shutil.copy)(source, source.name)
            words, files = [*words, source.name], files + parts(name, source)
    lines = server.ask(task, files, **fields).json()
    assert lines == cli(task, *words, "--json").lines != []
    described = server.http.get("/openapi.json").json()
    operation = described["paths"][f"/api/{task}"]["post"]
    form = operation["requestBody"]["content"]["multipart/form-data"]["schema"]
    assert {first, *others} <= set(form["properties"])
    answer = operation["responses"]["200"]["content"]["application/json"]["schema"]
    jsonschema.validate(lines, answer | {"components": described["components"]})


def test_authors_come_as_folders_names_a_zip_or_a_saved_collection(server, letters, disputed):
    result = qp.verify(letters / "questioned.txt", letters / "known", letters / "others").to_dict()
    expected = [(result["score"], result["log10_lr"], "same")]
    files = dict(file for _, file in parts("", letters / "others", letters / "others"))
    layouts = {
        "folders": files,
        "stylo": {name.replace("/", "_"): data for name, data in files.items()},
        "zip": {"others.zip": packed(files)},
        "Windows": {name.replace("/", "\\"): data for name, data in files.items()},
        # As in austen/mansfield_park.txt, where the title's first word is no author.
        "titles": {name.replace(".txt", "_again.txt"): data for name, data in files.items()},
    }
    for name, layout in layouts.items():
        answer = server.ask("verify", disputed + [("reference", file) for file in layout.items()])
        assert numbers(answer) == expected, name
    saved = server.save(letters / "others")
    for _ in range(2):
        assert numbers(server.ask("verify", disputed, reference=saved)) == expected
    assert saved in server.http.get("/api/collections").text
    assert server.http.delete(f"/api/collections/{saved}").status_code == 204
    assert server.ask("verify", disputed, reference=saved).status_code == 404


def test_what_a_worker_remembers_serves_only_the_same_texts_and_recipe(server, letters):
    questioned, works = letters / "questioned.txt", qp.read(letters / "others")
    for authors, seed in ((8, 1), (8, 1), (5, 1), (5, 2)):
        chosen = works[: 3 * authors]
        files = [part for one in chosen for part in parts("candidates", one.id, letters / "others")]
        files += parts("questioned", questioned) + parts("reference", letters / "others")
        (line,) = server.ask("attribute", files, seed=seed).json()
        recipe = qp.load_recipe("attribute", {"seed": seed})
        own = qp.attribute(questioned, chosen, reference=works, recipe=recipe).to_dict()
        assert (line["ranking"], line["provenance"]["seed"]) == (own["ranking"], seed)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_curl_may_send_several_files_of_one_name(server, tmp_path):
    words = ["curl", "-sS", "--noproxy", "*", "-H", f"Authorization: Bearer {server.token}"]
    for folder in ("ann", "bob"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "Žofie.txt").write_text(f"This is by {folder}.")
        words += ["-F", f"texts=@{tmp_path / folder / 'Žofie.txt'}"]
    lines = json.loads(subprocess.check_output([*words, f"{server.base}/api/tokens"]))
    assert {line["id"]: line["text"] for line in lines} == {
        "Žofie.txt": "This is by ann.",
        "texts (2)/Žofie.txt": "This is by bob.",
    }


def test_a_report_is_sent_on_request(server, disputed):
    answer = server.http.post("/api/verify?report=true", files=disputed)
    assert answer.headers["content-type"].startswith("text/html")
    assert "Did this person write it?" in answer.text


def test_a_bad_file_gets_the_librarys_error_and_the_rest_is_done(server):
    with pytest.raises(qp.InputError) as caught:
        qp.read(b"%PDF-1.7 and no more", name="bad.pdf")
    answer = server.ask("tokens", [("texts", ("bad.pdf", b"%PDF-1.7 and no more")), TEXT])
    assert answer.status_code == 422
    assert answer.json()["errors"] == [caught.value.to_dict()]
    assert answer.json().items() >= caught.value.to_dict().items()
    assert [line["id"] for line in answer.json()["results"]] == ["a.txt"]


@pytest.mark.parametrize(
    ("fields", "code", "said"),
    [
        ({"recipe": "segmnt"}, "unknown-name", 'Did you mean "segment"'),
        ({"recipe": "impostors"}, "wrong-task", '"verify"'),
        ({"recipe": ["segment", "segment"]}, "bad-input", "one value"),
        ({"set": "seed=-1"}, "bad-recipe", "seed"),
        ({"set": "seed"}, "bad-recipe", "seed"),
        ({"set": "language=cz"}, "bad-recipe", 'Did you mean "cs"?'),
        ({"seed": "one"}, "bad-input", "a number"),
        ({"unit": "page"}, "bad-input", "paragraph"),
        ({"encoding": "none"}, "bad-input", "no encoding"),
        ({"text": "x"}, "unknown-name", 'Did you mean "texts"'),
    ],
)
def test_a_wrong_field_is_named(server, fields, code, said):
    answer = server.ask("segment", [TEXT], **fields)
    assert (answer.status_code, answer.json()["code"]) == (422, code)
    assert said in answer.json()["message"]


@pytest.mark.parametrize("task", TASKS)
def test_a_request_without_texts_or_without_a_form_is_refused(server, task):
    broken = {"Content-Type": "multipart/form-data; boundary=x"}
    for body in (
        {},
        {"json": {}},
        {"data": {"recipe": task}},
        {"content": b"?", "headers": broken},
    ):
        answer = server.http.post(f"/api/{task}", **body)
        assert (answer.status_code, answer.json()["code"]) == (422, "bad-input"), body


def test_twenty_at_once_each_get_their_own_answer(server, letters):
    texts, known = qp.read(letters / "others")[:20], letters / "known"
    saved = server.save(letters / "others")

    def ask(text):
        files = parts("questioned", Path(text.id)) + parts("known", known)
        return server.ask("verify", files, reference=saved).json()[0]["score"]

    with ThreadPoolExecutor(20) as threads:
        scores = list(threads.map(ask, texts))
    verifier = qp.load_recipe("verify").fit(letters / "others")
    assert scores == [verifier.verify(text, known).to_dict()["score"] for text in texts]
    assert len(set(scores)) == 20


@pytest.mark.parametrize("layout", ["{student}/essay_3.txt", "class-{section}/{student}.txt"])
def test_folders_of_new_essays_may_be_students_or_classes(server, examples, layout):
    essays = sorted((examples / "class/essay-3").iterdir())
    files = [
        ("texts", (layout.format(student=essay.stem, section=n % 2), essay.read_bytes()))
        for n, essay in enumerate(essays)
    ]
    authors = [line["author"] for line in server.ask("screen", files).json()]
    assert sorted(authors) == [essay.stem for essay in essays]
