import quillprint as qp

TEXT = "It was late, and we had 2 miles to go. Nobody\r\nspoke of it.\r\n\r\nThen it rained."
CZECH = "Když jsme se vraceli domů, už se stmívalo a nikdo z nás nevěděl, že je tak pozdě."


def test_json_points_into_the_text(cli, tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode("utf-8-sig"))
    (tmp_path / "b.txt").write_bytes(CZECH.encode())
    (tmp_path / "c.txt").write_bytes(b"")
    ran = cli("tokens", tmp_path, "--json")
    english, czech = ran.lines
    assert (english["language"], czech["language"]) == ("en", "cs")
    assert (english["id"], english["text"]) == (str(tmp_path / "a.txt"), TEXT)
    assert [TEXT[a:b] for a, b in english["words"]][2:8] == [
        "late",
        "and",
        "we",
        "had",
        "miles",
        "to",
    ]
    assert [TEXT[a:b] for a, b in english["sentences"]][1:] == [
        "Nobody\r\nspoke of it.",
        "Then it rained.",
    ]
    assert ran.code == 2
    assert "c.txt: there is no text" in ran.err


def test_people_see_a_sentence_on_each_line(cli, tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode())
    assert "\nNobody|spoke|of|it|.\n\nThen|it|rained|.\n" in cli("tokens", tmp_path).out
    assert "Nobody" not in cli("tokens", tmp_path, "--summary").out


def test_another_tasks_recipe_lends_its_tokenizer():
    (result,) = qp.tokenize(TEXT, recipe="impostors", overrides={"tokenizer": "generic"})
    assert result.provenance.tokenizer == "generic"
    assert result.strings(result.paragraphs)[1] == "Then it rained."


def test_a_text_without_tokens():
    assert qp.tokenize(" ")[0].to_dict()["sentences"] == []


def test_a_stored_recipe_may_name_a_language_that_cannot_be_typed(cli, tmp_path):
    (text := tmp_path / "a.txt").write_bytes(CZECH.encode())
    (recipe := tmp_path / "old.toml").write_text('extends = "tokens"\nlanguage = "cz"\n')
    assert cli("tokens", text, "--recipe", recipe).code == 0
