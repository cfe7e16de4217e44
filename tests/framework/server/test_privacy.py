import http.client
import re
import stat

import psutil
import pytest

from quillprint.server.uploads import MOST_FILES, MOST_REQUEST_BYTES
from serving import Server, parts

TEXT = ("texts", ("a.txt", b"A few plain words, and then a few more."))


@pytest.fixture
def secret(tmp_path):
    """A file on the server's machine, which is a good text, word list and recipe."""
    (path := tmp_path / "secret.toml").write_text('task = "features"\ndescription = "Rosebud"\n')
    return path


def test_it_listens_on_loopback_and_keeps_its_folder_to_its_owner(server):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{40,}", server.address)
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [one.laddr.ip for one in sockets if one.status == "LISTEN"] == ["127.0.0.1"]
    server.finish(server.new_case("segment", texts=[("files", TEXT[1])]))
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (server.home, *server.home.rglob("*"))}
    assert modes == {0o600, 0o700}


def test_every_address_needs_the_token(server):
    case = server.new_case("segment")
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer"}):
        with server.client(**headers) as stranger:
            answers = [stranger.get(path) for path in ("/", "/?token=", "/?token=é", case, "/x")]
            answers += [stranger.post("/api/tokens", files=[TEXT]), stranger.delete(case)]
        assert {(one.status_code, one.json()["code"]) for one in answers} == {(401, "no-token")}


def test_another_site_is_refused_even_with_the_token(server):
    port = int(server.base.rpartition(":")[2])
    for header in (
        {"Host": f"site.invalid:{port}"},
        {"Origin": "http://site.invalid"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
    ):
        assert server.http.post("/api/tokens", files=[TEXT], headers=header).status_code == 403
    assert server.http.get("/", headers={"Host": f"localhost:{port}"}).status_code == 200


def test_the_cookie_changes_things_only_from_the_apps_own_pages(server):
    with server.client() as browser:
        cookie = browser.get(server.address).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
        assert browser.get("/").status_code == 200
        assert browser.post("/cases?task=reuse").status_code == 401
        assert browser.post("/cases?task=reuse", headers={"Origin": server.base}).status_code == 303


@pytest.mark.parametrize(
    ("task", "field", "value", "code"),
    [
        ("features", "texts", "PATH", "not-found"),
        ("features", "texts", "../cases", "not-found"),
        ("features", "recipe", "PATH", "unknown-name"),
        ("features", "output", "PATH", "unknown-name"),
        ("features", "case", "FOLDER", "unknown-name"),
        ("features", "set", "extends='PATH'", "unknown-name"),
        ("features", "set", "features={use='sentiment', lexicon='PATH'}", "local-path"),
        ("features", "set", "features={use='synonyms', thesaurus='PATH'}", "local-path"),
        ("features", "set", "features={use='embeddings', model='FOLDER'}", "local-path"),
        ("features", "set", "features={use='embeddings', version='PATH'}", "bad-recipe"),
        ("features", "set", "tokenizer={use='spacy', pipeline='FOLDER'}", "bad-recipe"),
        ("reuse", "index", "FOLDER", "local-path"),
        ("reuse", "pairs", "FOLDER", "local-path"),
        ("reuse", "report", "PATH", "unknown-name"),
        ("screen", "sheets", "FOLDER", "unknown-name"),
        ("explore", "export", "FOLDER", "unknown-name"),
    ],
)
def test_no_field_names_a_file_on_the_server(server, secret, task, field, value, code):
    value = value.replace("PATH", str(secret)).replace("FOLDER", str(secret.parent))
    answer = server.ask(task, [TEXT], **{field: value})
    assert (answer.status_code // 100, answer.json()["code"]) == (4, code)
    assert "Rosebud" not in answer.text
    assert list(secret.parent.iterdir()) == [secret] and "Rosebud" in secret.read_text()


def test_nor_does_an_option_or_an_id_in_the_app(server, secret):
    case = server.new_case("explore")
    synonyms = f"{{use='synonyms', thesaurus='{secret}'}}"
    for path, fields, code in (
        (f"{case}/options", {"recipe": str(secret)}, "unknown-name"),
        (f"{case}/options", {"key": "features", "value": synonyms}, "local-path"),
        (f"{case}/choices", {"key": "export", "value": str(secret)}, "not-found"),
        (f"{case}/files/texts", {"collection": str(secret.parent)}, "not-found"),
        (f"{case}/files/%2e%2e", {"collection": ""}, "not-found"),
        ("/cases/%2e%2e/name", {"name": "x"}, "not-found"),
    ):
        assert server.http.post(path, data=fields).json()["code"] == code, path
    assert server.http.delete("/api/collections/%2e%2e").status_code == 404


def test_an_uploads_name_is_only_a_name(server, secret):
    names = [str(secret), "../" * 12 + str(secret), "..", "tokens", "numpy.py"]
    answer = server.ask("tokens", [("texts", (name, b"Harmless words.")) for name in names])
    assert [line["text"] for line in answer.json()] == ["Harmless words."] * len(names)
    assert "Rosebud" in secret.read_text()
    assert list((server.home / "scratch").iterdir()) == []


def test_an_upload_past_a_limit_is_refused(server):
    connection = http.client.HTTPConnection(server.base.removeprefix("http://"), timeout=60)
    size = {"Content-Length": str(MOST_REQUEST_BYTES + 1)}
    connection.request("POST", "/api/tokens", headers=dict(server.http.headers) | size)
    assert connection.getresponse().status == 413
    connection.close()
    for files in ([TEXT] * (MOST_FILES + 1), [("texts", ("a/" * 50 + "a.txt", b"Deep."))]):
        answer = server.ask("tokens", files)
        assert (answer.status_code, answer.json()["code"]) == (413, "too-large")
    assert server.ask("tokens", [("texts", ("a" * 300, b"Long."))]).status_code == 422


def test_a_deleted_case_leaves_no_text_and_no_process_that_read_it(server, examples):
    case = server.new_case("segment", texts=parts("files", examples / "essays/class/ada.txt"))
    server.finish(case)
    opening = (examples / "essays/class/ada.txt").read_bytes()[:30]

    def holders():
        return [p for p in server.home.rglob("*") if p.is_file() and opening in p.read_bytes()]

    assert holders() and len(server.processes()) > 1
    server.http.delete(case).raise_for_status()
    assert (holders(), len(server.processes())) == ([], 1)
    assert server.http.get(case).status_code == 404


def test_a_folder_of_the_users_own_is_left_as_it_is(secret, cli):
    secret.parent.chmod(0o755)
    with Server(secret.parent) as server:
        assert server.http.get("/").status_code == 200
        second = cli("serve", "--home", secret.parent, "--port", "0", "--no-browser")
    assert second.code == 2 and "another quillprint server" in second.err
    assert {path.name for path in secret.parent.iterdir()} == {secret.name, "quillprint"}
    assert stat.S_IMODE(secret.parent.stat().st_mode) == 0o755
