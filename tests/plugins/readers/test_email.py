"""An e-mail is what its sender wrote."""

from email.message import EmailMessage

import pytest

from made_files import mail, outcomes, refusal, text_of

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
        "Sent from my iPhone",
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
