"""An e-mail is what its sender wrote."""

from email.message import EmailMessage

import pytest

import quillprint as qp
from made_files import mail, outcomes, packed, refusal, text_of
from made_messages import TALK, letter, mbox, msg, outlook
from quillprint_plugins.readers import limits

OWN = "Yes, come on Friday.\nBring the ladder."


@pytest.mark.parametrize(
    "rest",
    [
        "On Mon, 1 Jan 2024 at 09:00, Bob <bob@example.org> wrote:\n> May I?\n>\n> Bob",
        "On Mon, 1 Jan 2024 at 09:00, Bob Brown <\nbob@example.org> wrote:\n\n> May I?",
        "On Mon, 1 Jan 2024 at 09:00, Bob <bob@example.org> wrote:\n\nMay I?",
        "Dne 1. 1. 2024 v 9:00 Bob napsal(a):\n> Smím?",
        "пн, 1 янв. 2024 г. в 09:00, Bob <bob@example.org>:\n> Можно?",
        "Bob <bob@example.org>, 1 Oca 2024 Pzt, 09:00 tarihinde şunu yazdı:\n> Olur mu?",
        "在 2024-01-01 09:00，Bob 写道：\n> 可以吗？",
        "-----Original Message-----\nFrom: Bob\n\nMay I?",
        "____________\nFrom: Bob\nSent: 1 January 2024 09:00\nTo: Ann\n\nMay I?",
        "---------- Původní e-mail ----------\nOd: Bob\n\nSmím?",
        "---------- Forwarded message ---------\nMay I?",
        "-- \nAnn Smith, Head Gardener",
        "--\nAnn Smith\nHead of Gardens\n+44 113 496 0000",
        "Bob <bob@example.org> ezt írta (időpont: 2024. jan. 1., H,\n9:00):\n> Szabad?",
        "\u202bبتاريخ ١ يناير ٢٠٢٤ في ٩:٠٠ ص كتب \u202aBob\u202c\u200f:\u202c\n> ممكن؟",
        "Dne 01. 01. 24 v 9:00 Bob Brown napsal(a):\n> Smím?",
        "Zitat von Bob <bob@example.org>:\n> Darf ich?",
        "Am 1. Jan. 2024 um 09:00 Uhr schrieb Dr.\nBob <bob@example.org>:\n> Darf ich?",
        "---- On Mon, 01 Jan 2024 09:00:00 +0000 Bob <bob@example.org> wrote ---\n\nMay I?",
        "---- Messaggio originale ----Da: Bob <b@example.org> Data: 01/01/24 09:00\nPosso?",
        "Gesendet: 1. Januar 2024 um 09:00\nVon: Bob <b@example.org>\nAn: Ann\n\nMay I?",
        "من: Bob\n\u200fتم الإرسال: ١ يناير, ٢٠٢٤ ٠٩:٠٠ ص\nإلى: Ann\nالموضوع: a\n\nMay I?",
        "\tBob@YARD\n\t01/01/2024 09:00 AM\n\t\t\n\t\t To: Ann\n\t\t cc: \n\t\t Subject: a\nMay I?",
        "Bob <b@example.org> on 01/01/2024 09:00:00 AM\nTo: Ann\ncc:\nSubject: a\n\nMay I?",
        "From: Bob on 01/01/2024 09:00 AM\nTo: Ann\ncc:\nSubject: a\n\nMay I?",
        "_" * 47 + "\nRoofers mailing list\nTo leave it, write to leave@example.org",
        "Lähetetty iPhonesta",
        "나의 iPhone에서 보냄",
        "Sent from Mail<https://example.org/mail> for Windows",
        "Sent from my iPhone",
        "Von meinem iPad gesendet",
        "Get Outlook for Android<https://example.org/app>\n" + "_" * 32 + "\nFrom: Bob\n"
        "Sent: Monday, 1 January 2024 09:00\nTo: Ann\nSubject: Roof\n\nMay I?",
        "Lähettäjä: Bob\nLähetetty: 1. tammikuuta 2024 9.00\nVastaanottaja: Ann\nAihe: a\n\nMay I?",
        "Oddi wrth: Bob <b@example.org>\nAnfonwyd: 1 Ionawr 2024 09:00\nAt: Ann\nPwnc: a\n\nMay I?",
        "*Kutoka:* b@example.org\n*Tarehe:* 1/1/24 9:00\n*Kwa:* ann@example.org\n\nMay I?",
        "差出人: Bob\n送信日時: 2024年1月1日 9:00\n宛先: Ann\n件名: 屋根\n\nMay I?",
        "De : Bob\n\nEnvoyé : lundi 1 janvier 2024 09:00\n\nÀ : Ann\n\nObjet : a\n\nMay I?",
        "--- Üzenet ---\nTárgy: a\nDátum: 2024. 01. 01. 9:00\nFeladó: b@example.org\n"
        "Címzett: ann@example.org\n\nMay I?",
    ],
)
def test_what_follows_the_senders_words_is_left_out(rest):
    assert text_of("a.eml", mail(f"{OWN}\n\n{rest}\n")) == OWN


@pytest.mark.parametrize(
    "own",
    [
        "In 1851 Melville wrote:\n\nCall it what you like.",
        "From: the station\nTo: the inn\nis a mile.",
        "Sent from Leeds, the parcel took a week.",
        "The seeds were\nsent from the nursery last week\nand have not come.",
        "Sent from my office in Leeds\n\nit came at last.",
        "The photograph was\nSent from my iPhone\nand never came.",
        "So much for the roof.\n--\nNow to the drains, which are worse.",
        "So much for the roof.\n--\nP.S. Bring Tom",
        "屋顶的事就这样。\n--\n再说水管的事。",
        "On 2 June 2022 at 14:15 the surveyor wrote:\nthe wall is dry.\nIt is not.",
        'On 2 June 2022 at 14:15 s@example.org wrote:\n"The wall is dry."\nIt is not.',
        "Event: Fair\nWhen: 1 May 2024 10:00\nWhere: Hall\nReply: a@example.org\n\nDo come.",
        "From: Leeds\nTo: York\nLeaves: 1 May 2024 10:00\nSeat: 4\n\nDo come.",
        "Come on 01/05/2024 10:00\nWhere: Hall\nBring: a ladder\nCost: nothing",
        "It was lost\n-- original message and all --\nin the move.",
    ],
)
def test_prose_that_looks_like_a_quotation_is_kept(own):
    assert text_of("a.eml", mail(own)) == own


def test_answers_between_quotations_are_kept():
    body = "Bob wrote:\n> When?\n\nFriday.\n> With what?\nA ladder.\n"
    assert text_of("a.eml", mail(body)) == "Friday.\n\nA ladder."


def test_html_mail():
    body = """<div>Friday.</div><div class="gmail_quote"><div class="gmail_attr">Bob wrote:</div>
        <blockquote>When?</blockquote><div>A ladder.</div></div>
        <div class="gmail_signature">A</div>"""
    assert text_of("a.eml", mail(body, "Content-Type: text/html\n")) == "Friday.\n\nA ladder."


def test_flowed_lines_are_joined():
    headers = "Content-Type: text/plain; format=flowed; delsp=yes\n"
    assert text_of("a.eml", mail("A long  \nwo \nrd.\n> Not \n> mine.", headers)) == "A long word."


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
def test_encodings_and_attachments(transfer):
    message = EmailMessage()
    message["From"] = "ann@example.org"
    message.set_content("Приходи в пятницу.", charset="koi8-r", cte=transfer)
    message.add_alternative("<p>The same again.</p>", subtype="html")
    message.add_attachment("Another's.", filename="essay.txt")
    (document,) = outcomes("a.eml", message.as_bytes())
    assert document.text == "Приходи в пятницу."
    assert "essay.txt was not read" in document.warnings[0]


@pytest.mark.parametrize("disposition", ["attachment", "inline"])
def test_a_mail_that_holds_only_an_attachment_names_it(disposition):
    message = EmailMessage()
    message["From"] = "cy@example.org"
    message.set_content("")
    message.add_attachment("An essay.", filename="essay.txt", disposition=disposition)
    with pytest.raises(qp.InputError, match=r"no words.*essay\.txt was not read"):
        qp.read(message.as_bytes(), name="cy.eml")
    files = {"ann.eml": letter("Ann", OWN), "cy.eml": message.as_bytes()}
    (document,) = qp.read(packed(files), name="a.zip")
    assert document.warnings == (
        "a.zip/cy.eml: the attachment essay.txt was not read.",
        "Messages without words of their sender's were left out: 1, such as a.zip/cy.eml.",
    )


def test_a_mail_with_nothing_of_the_senders():
    assert "only quoted" in refusal("a.eml", mail("> All of it.\n"))


def test_text_goes_on_after_a_picture():
    parts = [
        "text/plain\n\nBefore it",
        "image/png\nContent-Disposition: inline; filename=a.png\n\nxx",
        "text/plain\nContent-Disposition: inline\n\nand after it.",
        "text/plain\nContent-Disposition: inline; filename=theirs.txt\n\nA file.",
        "message/rfc822\n\nFrom: bob@example.org\n\nForwarded.",
    ]
    body = "".join(f"--X\nContent-Type: {part}\n" for part in parts)
    mail = f"From: ann@example.org\nContent-Type: multipart/mixed; boundary=X\n\n{body}--X--\n"
    assert text_of("a.eml", mail) == "Before it\nand after it."


def test_what_gmail_forwards_in_html_is_not_the_senders():
    page = '<p>Mine<div class="gmail_quote"><div class="gmail_attr">Forwarded</div>Theirs</div>'
    assert text_of("a.eml", f"From: ann@example.org\nContent-Type: text/html\n\n{page}") == "Mine"


def test_a_forward_that_holds_a_block_quote_is_not_the_senders():
    forward = '<div class="gmail_attr">----- Doorgestuurd -----</div>Theirs<blockquote>Old'
    page = f'<p>Mine<div class="gmail_quote">{forward}</blockquote></div>'
    assert text_of("a.eml", mail(page, "Content-Type: text/html\n")) == "Mine"


def test_a_stuffed_mark_is_the_senders_own_and_no_line_flows_into_the_signature():
    body = "It is \n > 9 degrees.\n > mine too \n-- \nAnn"
    headers = "Content-Type: text/plain; format=flowed\n"
    assert text_of("a.eml", mail(body, headers)) == "It is > 9 degrees.\n> mine too"


def test_a_dated_line_before_an_introduction_is_kept():
    body = "Come on 1 May 2024 at 10:00.\nBob wrote:\n> When?"
    assert text_of("a.eml", mail(body)) == "Come on 1 May 2024 at 10:00."


def test_copied_headers_are_known_by_the_subject_that_is_answered():
    copied = "Kutoka: Bob\nImetumwa: 1 Januari 2024 09:00\nKwa: Ann\nMada: Roof\n\nMay I?"
    assert text_of("a.eml", f"From: a@example.org\nSubject: RE: Roof\n\n{OWN}\n\n{copied}") == OWN


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "“Café”"),
        ("iso-8859-9", "cp1254", "Ağaç’ta"),
        ("ks_c_5601-1987", "cp949", "똠양꿍"),
        ("Shift_JIS", "cp932", "②ばんめ"),
        ("windows-874", "cp874", "ขอบคุณ"),
        ("gb2312", "gb18030", "朱镕𠀀"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("utf-7", "utf-7", "Café"),
    ],
)
def test_charset_labels_are_read_as_mail_programs_read_them(label, codec, text):
    headers = mail("", f"Content-Type: text/plain; charset={label}\n")
    assert text_of("a.eml", headers.encode() + text.encode(codec)) == text


@pytest.mark.parametrize(
    ("header", "author"),
    [
        ("Ann Lee <ann@example.org>", "Ann Lee"),
        ('"Lee, Ann" <ann@example.org>', "Lee, Ann"),
        ("Lee, Ann\n <ann@example.org>", "Lee, Ann"),
        ("Ann@Example.org", "ann@example.org"),
        ("ann at example.org (Ann Lee)", "Ann Lee"),
        ("=?iso-8859-2?q?Ji=F8=ED?= Lee <j@example.org>", "Jiří Lee"),
        ("Jiří <j@example.org>", "Jiří"),
    ],
)
def test_the_author_is_the_sender_and_not_the_files_name(header, author):
    (document,) = outcomes("RE_ roof.eml", f"From: {header}\n\n{OWN}")
    assert document.author == author


def test_what_a_mail_says_of_itself():
    (document,) = outcomes("a.eml", "X-Mailer: Pigeon 2\n" + letter("Ann", OWN))
    facts = document.file.author, document.file.created, document.file.program
    assert facts == ("Ann <ann@example.org>", "2025-02-14T18:00:00+01:00", "Pigeon 2")


@pytest.mark.parametrize("name", ["a.mbox", "Inbox", "a.txt"])
@pytest.mark.parametrize("separator", ["From a@example.org Fri Feb 14 18:00:00 2025", "From "])
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_a_mailbox(name, separator, line_end, encoding):
    found = outcomes(name, mbox(TALK, separator).replace("\n", line_end).encode(encoding))
    assert [(one.author, one.text) for one in found] == TALK
    assert found[1].id == f"{name}#2"


@pytest.mark.parametrize("escape", ["", ">"])
def test_a_letters_own_from_does_not_part_a_mailbox(escape):
    body = "Come.\n\n{}From Friday at 10:00 we fire.\nNote: bring clay."
    first, _ = outcomes("a.mbox", mbox([("Ann", body.format(escape)), ("Bob", "ok")]))
    assert first.text == body.format("")


def test_a_mail_without_a_suffix():
    assert text_of("1739552400.M1P2.host:2,S", letter("Ann", OWN)) == OWN


@pytest.mark.parametrize("name", ["a.msg", "a"])
def test_outlooks_own_format(name):
    quoted = "From: Bob\r\nSent: 1 January 2024 09:00\r\nTo: Ann\r\nSubject: Kiln\r\n\r\nMay I?"
    (document,) = outcomes(name, msg(f"Přijď v pátek.\r\n\r\n{quoted}"))
    assert (document.author, document.text) == ("Ann Lee", "Přijď v pátek.")


def test_outlook_with_html_alone_or_no_body():
    page = b"<p>Friday.</p><blockquote>When?</blockquote>"
    assert text_of("a.msg", outlook({0x1013: page})) == "Friday."
    assert "neither plain text nor HTML" in refusal("a.msg", outlook({0x0037: "Kiln"}))
    assert "not a readable Outlook" in refusal("a.msg", msg(OWN)[:600])


def test_the_limits_on_mail(monkeypatch):
    monkeypatch.setattr(limits, "MOST_MAILBOX_BYTES", 100)
    monkeypatch.setattr(limits, "MOST_EMAIL_BYTES", 100)
    assert "MB for a mailbox" in refusal("a.mbox", mbox())
    assert "MB for an e-mail" in refusal("a.msg", msg(OWN))


def test_the_senders_own_sentence_before_a_quotation_is_kept():
    own = "I cannot agree with what the surveyor wrote about the wall:"
    assert text_of("a.eml", mail(f"{own}\n> It is dry.")) == own


@pytest.mark.parametrize("suffix", ["eml", "mbox"])
def test_hidden_text_in_html_mail_is_reported_unless_it_is_in_a_quotation(suffix):
    white = '<span style="color:white">{}</span>'.format
    html = f"<p>Come {white('by boat ')}on Friday.<blockquote>May {white('or not')} I?</blockquote>"
    data = f"From: Ann <ann@example.org>\nContent-Type: text/html\n\n{html}\n"
    envelope = "From ann@example.org Mon Jan  1 09:00:00 2024\n" * (suffix == "mbox")
    (document,) = outcomes(f"a.{suffix}", envelope + data)
    assert (document.text, document.hidden) == ("Come on Friday.", ("by boat",))
    assert "disguise" in document.warnings[0]
