"""Each message of a chat is a document by its sender. All the chats are made up."""

import json
from pathlib import Path

import pytest

import quillprint as qp
from caps import passes
from made_files import outcomes, packed, refusal, text_of
from made_messages import TALK, telegram, telegram_chat, whatsapp
from quillprint_plugins.readers import limits

IOS = "[14/02/2025, 18:{:02}:07] "


def said(name, data):
    return [(one.author, one.text) for one in outcomes(name, data) if isinstance(one, qp.Document)]


@pytest.mark.parametrize(
    "heading",
    [
        "14/02/2025, 18:{:02} - ",
        "2/14/25, 6:{:02}\u202fPM - ",
        "14/2/25 6:{:02}\xa0p.\xa0m. - ",
        "14.02.25, 18:{:02} - ",
        "14.02.25, 6:{:02} nachm. - ",
        "14. 02. 25 18:{:02} - ",
        "14-02-2025 18:{:02} - ",
        "2025-02-14 18:{:02} - ",
        "2025-02-14 18 h {:02} - ",
        "14.2.2025 klo 18.{:02} - ",
        "14/02/25 18.{:02} - ",
        "14.02.25 г., 18:{:02} ч. - ",
        "14/02/2025 à 18:{:02} – ",
        "14/02/25, 6:{:02} in the evening - ",
        "2025/2/14 下午6:{:02} - ",
        "2025年2月14日 18:{:02} - ",
        "2025. 2. 14. 오후 6:{:02} - ",
        "18:{:02}, 14/02/2025 - ",
        "14 Feb 2025, 18:{:02} - ",
        "١٤\u200f/٢\u200f/٢٠٢٥، ٦:{:02} م - ",
        IOS,
        "[2/14/25, 6:{:02}:07\u202fPM] ",
        "[14.2.2025 klo 18.{:02}.07] ",
        "[2025/2/14 下午6:{:02}:07] ",
        "[2025-02-14, 6:{:02}:07 PM] ",
        "[2025-02-14 18:{:02}:07] ",
        "[18:{:02}, 14/02/2025] ",
        "[R7/02/14 18:{:02}:07] ",
        "[民國114/2/14 18:{:02}:07] ",
        "14/02/2025, 18:{:02}:07: ",
    ],
)
def test_whatsapp_in_any_regions_dates(heading):
    assert said("export.txt", whatsapp(heading)) == TALK


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize(("name", "chat"), [("a.txt", whatsapp()), ("a.json", telegram())])
def test_a_chat_as_editors_save_it(name, chat, line_end, encoding):
    assert said(name, chat.replace("\n", line_end).encode(encoding)) == TALK


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("Bob left", None),
        ('Bob changed the subject from "Kiln" to "Kiln: spring"', None),
        ("Bob: <Media omitted>", None),
        ("Bob: <Без медиафайлов>", None),
        ("Bob: <Médias omis>\nthe blue jug", "the blue jug"),
        ("Bob: \u200eIMG-20250214-WA0001.jpg (Datei angehängt)\nthe blue jug", "the blue jug"),
        ("Bob: Glazes.pdf (file attached)\nGlazes.pdf", None),
        ("Bob: Tato zpráva byla odstraněna", None),
        ("Bob: null", None),
        ("Bob: DOC-20250214-WA0003. (archivo adjunto)\nGlazes.pdf", None),
        ("Bob changed the subject to 'Kiln: spring'", None),
        ("Bobがグループ名を「窯: 春」に変更しました", None),
        ("Bob: This message was deleted by admin Ann", None),
        ("Bob: EVENT: Firing\nEvent Start time: 1739556000000", None),
        ("Bob: location: https://maps.google.com/?q=1.0,2.0", None),
        ("Bob: POLL:\nWhich day?\nOPTION: Friday (2 votes)\nOPTION: Sunday (0 votes)", None),
        ("Bob: at seven <Diese Nachricht wurde bearbeitet.>", "at seven"),
        ("Bob: she said\n[13/02, 09:10] Cy: Never again.", "she said"),
        ("Bob: dates:\n1.3.25 10:00 - glazing", "dates:\n1.3.25 10:00 - glazing"),
        ("Bob: <3 it, x > y", "<3 it, x > y"),
        ("Bob: see glazes.pdf (the new one)", "see glazes.pdf (the new one)"),
    ],
)
def test_what_android_adds(line, typed):
    chat = f"{whatsapp()}14/02/2025, 19:00 - {line}\n"
    assert said("a.txt", chat) == TALK + [("Bob", typed)] * bool(typed)


def test_a_second_colon_in_only_the_first_messages_is_typed():
    talk = [("Ann", text) for text in ("note: hot", "note: cold", "note: wet", "so")]
    assert said("WhatsApp Chat.txt", whatsapp(talk=talk)) == talk


@pytest.mark.parametrize("names", [("Work: Ann", "Work: Bob"), ('Ann 12"', "Bob O'Neil")])
def test_names_with_colons_and_quotation_marks(names):
    talk = [(names[n % 2], text) for n, text in enumerate(["so", "note: hot", "yes", "no"])]
    chat = "".join(f"14/02/2025, 19:00 - {name}: {text}\n" for name, text in talk)
    assert said("WhatsApp Chat.txt", chat) == talk


@pytest.mark.parametrize(
    ("lead", "text", "typed"),
    [
        ("", "\u200eTämä viesti poistettiin.", None),
        ("\u200e", "\u200eизображение отсутствует", None),
        ("\u200f", "\u200fהתמונה הושמטה", None),
        ("\u200e", "Glazes.pdf • \u200e3 pages \u200edocument omitted", None),
        ("\u200e", "the blue jug \u200e<attached: 00000012-PHOTO.jpg>", "the blue jug"),
        ("", "at seven \u200e<This message was edited>", "at seven"),
        ("", "\u200fשלום", "שלום"),
        ("", "\u200e@\u2068Ann\u2069 come", "@Ann come"),
    ],
)
def test_what_ios_adds(lead, text, typed):
    notice = IOS.format(0) + "Potters: \u200eMessages and calls are end-to-end encrypted.\n"
    chat = f"{notice}{whatsapp(IOS)}{lead}{IOS.format(9)}~\u202fBob: {text}\n"
    assert said("a.txt", chat) == TALK + [("Bob", typed)] * bool(typed)


@pytest.mark.parametrize(
    "text",
    [
        "01/03/2025, 07:00 - Woke early and walked.\n02/03/2025, 07:30 - Rain: stayed in.\n",
        "01/03/2025, 07:00 - Went to town: no luck.\n02/03/2025, 07:30 - Rain again: stayed in.\n",
        whatsapp(talk=[("Morning", "Frost."), ("Evening", "Thaw.")] * 3),
        whatsapp("[2025-02-14 18:{:02}:07] ", [("INFO", "started"), ("ERROR", "stopped")] * 3),
        whatsapp("[2025-02-14 18:{:02}:07] ", [("sshd", "started"), ("cron", "ran")] * 3),
        whatsapp("2025-02-14 18:{:02}:07 - ", [("Pump", "started"), ("Valve", "shut")] * 3),
        "ANN: Is it lit?\nBOB: At 18:00.\nANN: Good.\nBOB: Yes.\n",
        "The court was shown these lines. " * 9 + "\n" + whatsapp() + "It was not moved. " * 200,
        "From: Ann <ann@example.org>\nTo: All staff\nSubject: The kiln\n\nIt is lit.\n",
    ],
)
def test_diaries_logs_and_prose_are_no_chats(text):
    assert text_of("notes.txt", text) == text


@pytest.mark.parametrize(
    ("chat", "line"),
    [
        ("_chat.txt", f"\u200e{IOS.format(9)}Bob: \u200e<attached: notes.txt>\n"),
        ("Chat de WhatsApp con Bob.txt", f"{IOS.format(9)}Bob: notes.txt (archivo adjunto)\n"),
    ],
)
def test_whatsapps_zip_is_read_without_the_files_sent(chat, line):
    assert said("a.zip", packed({chat: whatsapp(IOS) + line, "notes.txt": "Cy's notes."})) == TALK


def test_telegrams_zipped_export_is_read_without_the_files_sent():
    export = {"Export/result.json": telegram(), "Export/files/notes.txt": "Cy's notes."}
    assert said("a.zip", packed(export)) == TALK


def test_the_files_sent_are_left_out_of_every_export_in_an_archive():
    files = {"result.json": telegram(), "chats/chat_01/files/memo.txt": "Cy's."}
    files |= {"a/result.json": '{"text": "No export."}', "a/files/essay.txt": "Own."}
    for folder in "bc":
        files |= {f"{folder}/result.json": telegram(), f"{folder}/files/memo.txt": "Cy's."}
    # A chat that was itself sent in a chat still names its senders.
    for folder, chat, sent in [("d", 1, "memo"), ("e", 1, "memo"), ("e", 2, "WhatsApp 1")]:
        files[f"{folder}/{sent}.txt"] = files.get(f"{folder}/{sent}.txt", "Cy's.")
        line = f"14/02/2025, 18:09 - Cy: {sent}.txt (file attached)\n"
        files[f"{folder}/WhatsApp {chat}.txt"] = whatsapp() + line
    assert said("a.zip", packed(files)) == [("a", "Own."), ("a", "No export."), *TALK * 6]


def test_telegrams_web_page_is_not_read_as_one_persons_text():
    sent = '<div class="message"><div class="body"><div class="from_name">{}</div>Hello</div></div>'
    page = f'<div class="history">{sent.format("Ann")}{sent.format("Bob")}</div>'
    assert "as JSON" in refusal("messages.html", page)


def test_telegram_leaves_out_what_the_sender_did_not_type():
    bob = {"type": "message", "from": "Bob", "from_id": "user275"}
    pieces = [{"type": "blockquote", "text": "Theirs."}, "\nso ", {"type": "bold", "text": "mine"}]
    more = [
        {"type": "service", "actor": "Bob", "action": "pin_message", "text": ""},
        bob | {"forwarded_from": None, "text": "Theirs."},
        bob | {"via_bot": "@wiki", "text": "A bot's."},
        bob | {"photo": "photos/1.jpg", "text": ""},
        bob | {"text": pieces},
    ]
    assert said("result.json", telegram(more=more)) == [*TALK, ("Bob", "so mine")]


def test_half_an_emoji_in_telegram_is_not_read_as_a_question_mark():
    cut = {"type": "message", "from": "Bob", "from_id": "user275", "text": "so \ud83d"}
    export = telegram(more=[cut]).encode(errors="backslashreplace").decode()
    assert said("result.json", export)[-1] == ("Bob", "so \ufffd")


def test_telegram_tells_accounts_apart():
    more = [
        {"type": "message", "from": "Bob", "from_id": "user99", "text": "another Bob"},
        {"type": "message", "from": None, "from_id": "user98", "text": "a deleted account"},
    ]
    authors = {author for author, _ in said("result.json", telegram(more=more))}
    assert authors == {"Ann Lee", "Bob (user275)", "Bob (user99)", "user98"}


def test_telegrams_export_of_a_whole_account():
    export = {
        "about": "Here is the data you requested. Remember: Telegram is ad free.",
        "contacts": {"list": [{"first_name": "Bob"}]},
        "chats": {"about": "Chats.", "list": [telegram_chat(TALK[:2])]},
        "left_chats": {"list": [telegram_chat(TALK[2:])]},
    }
    assert said("result.json", json.dumps(export)) == TALK


def test_a_telegram_export_cut_short_is_refused():
    assert "Export the chat again" in refusal("result.json", telegram()[:-30])


@pytest.mark.parametrize(("name", "chat"), [("a.txt", whatsapp()), ("a.json", telegram())])
def test_the_limit_on_a_chat(name, chat, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CHAT_BYTES", 100)
    assert "MB for a chat" in refusal(name, chat)


@pytest.mark.parametrize("part", ["fuzz", "awkward"])
def test_damaged_chats_and_mailboxes_under_a_cap(part):
    passes(Path(__file__).with_name("capped_messages.py"), part)


@pytest.mark.parametrize(
    ("notice", "count"), [("Alles ist Ende-zu-Ende-verschlüsselt. Mehr: hier", 2), ("Cy left", 4)]
)
def test_a_chat_that_is_mostly_notices(notice, count):
    chat = f"14/02/2025, 17:00 - {notice}\n" * 5 + whatsapp(talk=TALK[:count])
    assert said("a.txt", chat) == TALK[:count]
