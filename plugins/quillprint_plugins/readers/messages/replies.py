"""Telling the sender's words in an e-mail from quoted mail and signatures."""

import re
from collections.abc import Sequence

# Put before a line whose ">" is known to be the sender's own. It is one of Unicode's noncharacters.
OWN_LINE = "\ufdd0"

_QUOTED = re.compile(r"\s{0,4}>")
_ADDRESS = re.compile(r"\w@\w")
_TIME = re.compile(r"\d[:.：h]\d\d(?![./]?\d)|\d h \d\d")
_DATE = re.compile(r"(?<!\d)(?:(?:19|20|25)\d\d|[^\D0-9]{4})(?!\d)|\d[./-] ?\d\d?[./-] ?\d")
# Programs put these unseen marks around names and dates in Arabic and Hebrew.
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_SENTENCE_END = (".", "!", "?", "…", "。", "！", "？")

# Outlook and its kin quote without marks, under a rule or a copy of the headers.
_NAMED_RULE = re.compile(
    r"-{2,} ?(?:original (?:message|e-?mail)|forwarded (?:message|by .{1,150}?)"
    r"|původní (?:zpráva|e-?mail)|přeposlaná zpráva"
    r"|исходное сообщение|пересылаемое сообщение|пересланное сообщение"
    r"|özgün ileti|orijinal (?:ileti|mesaj)|[iİ]letilen (?:ileti|mesaj)"
    r"|ursprüngliche nachricht|weitergeleitete nachricht|message d['’]origine|mensaje original"
    r"|原始邮件|原始郵件|转发的?邮件|轉寄的?郵件)(?: from .{1,100}?)? ?(?:-{2,}|$)"
    # Samsung runs the rule and the headers together in one line.
    r"|begin forwarded message:$|-{4,}[^-]{3,40}-{4,} ?[^\W\d]{1,12}\s?[:：].{0,100}\w@\w",
    re.IGNORECASE,
)
_RULE = re.compile(r"_{10,}$|-{3,}[^-].{0,60}-{3}$")
_HEADER = re.compile(r"[\s*]{0,20}([^\W\d][^:：.,!?@]{0,24}?)[\s*]{0,3}[:：](?!//)\*?(.*)")
# Lotus Notes heads the recipients with a line that ends in the date and the time.
_NOTES_STAMP = re.compile(r"\d[./-]\d\d?[./-]\d+ \d\d?:\d\d(?::\d\d)?(?: [A-Z]{2,4}){0,2}$")
_FROM_LABELS = frozenset(
    """from od от від kimden gönderen von de da van fra från frá lähettäjä saatja no nuo feladó
    dari từ από מאת من از จาก प्रेषक 发件人 寄件者 差出人 送信者 보낸사람 dela šalje""".split()  # noqa: SIM905
)
# A copy of the headers has fewer lines, even with its recipients wrapped or blank lines between.
_MOST_HEADER_LINES = 16

_WROTE = re.compile(
    r"\b(?:wrote|writes|napsal|napísal|píše|napisał|пишет|писал|написал|yazdı|schrieb|schreef"
    r"|écrit|escribió|escreveu|scritto|skrev|kirjoitti|írta)|写道|寫道|작성",
    re.IGNORECASE,
)
# "On <date>, <name> <address> wrote:" is never longer, even where it was wrapped.
_MOST_INTRODUCTION = 200
_OPENS_QUOTE = (":", "：", " ---", " ----")

_DEVICE = (
    r"(?:i(?:Phon|Pad|OS)|Android|Outlook|Samsung|Galaxy|BlackBerry|Huawei|Xiaomi|Yahoo|Gmail"
    r"|Windows|Proton ?Mail|[Ss]martphone|[Mm]obile|phone|tablet|[Пп]очты|телефона|手机)"
)
# What a phone or a mail program adds. Only that line is left out, so it cannot end a letter.
_ADVERTISEMENT = re.compile(
    r"(?:Sent (?:from|with|via)|Get|Odesláno z|Odoslané z|Отправлено|Надіслано|Von meinem|Gesendet"
    r"|Envoyé|Obtenir|Enviado|Obtener|Obter|Inviato|Verzonden|Verstuurd|Wysłane|Sendt|Skickat"
    rf"|Lähetetty|Trimis|Στάλθηκε|Dikirim|נשלח|发自|從我的)[^.,!?]{{0,25}}{_DEVICE}[a-z-]{{0,4}}"
    r"(?: (?:[A-Z\d]\w*|for|device|smartphone|phone|gesendet|meu|μου|saya|שלי|傳送)){0,4}\.?"
    rf"(?: <http\S+>)?|(?:나의 )?{_DEVICE}[^.,!?]{{0,20}}"
    r"(?:gönderildi|küldve|herunterladen|beziehen|downloaden|から送信|を取得|보냄)"
)
_MOST_SIGNATURE_LINES = 10


def own_words(body: str, subject: str = "") -> str:
    """The body without quoted mail, the line that introduces it, and the signature."""
    lines = _DIRECTION_MARKS.sub("", body).splitlines()
    kept: list[str] = []
    quoting = False
    for index, line in enumerate(lines):
        # A mailbox escapes the sender's own "From " as ">From ".
        if _QUOTED.match(line) and (quoting or not line.startswith(">From ")):
            if not quoting:
                _drop_introduction(kept)
                kept.append("")
            quoting = True
        elif line == "-- " or _NAMED_RULE.match(line.strip()) or _is_list_footer(lines, index):
            break
        elif (":" in line or "：" in line) and _copies_headers(lines, index, subject):
            _drop_blank_lines(kept)
            _drop_notes_heading(kept)
            if kept and (_RULE.match(kept[-1]) or _is_forwarding_note(kept)):
                kept.pop()
            break
        elif line.strip() or not quoting:
            quoting = False
            kept.append(line.removeprefix(">").rstrip())
            if kept[-1].endswith(_OPENS_QUOTE) and _introduces_unmarked_quote(kept, lines, index):
                _drop_introduction(kept)
                break
    text = "\n".join(_without_signature(kept)).replace(OWN_LINE, "")
    return re.sub(r"\n\n\n+", "\n\n", text).strip()


def _is_list_footer(lines: Sequence[str], index: int) -> bool:
    """Whether the footer that Mailman adds to each message of a list starts here."""
    return lines[index] == "_" * 47 and " mailing list" in "".join(lines[index + 1 : index + 2])


def _copies_headers(lines: Sequence[str], index: int, subject: str) -> bool:
    """Whether another message's sender, date, recipients and subject start here, in any language.

    An invitation or a timetable has labelled lines too, so two signs of mail must agree.
    """
    if not _HEADER.match(lines[index]):
        return False
    labels, values = _headers(lines[index : index + _MOST_HEADER_LINES])
    if len(values) < 3:
        return False
    dates = [bool(_DATE.search(value) and _TIME.search(value)) for value in values]
    addresses = [bool(_ADDRESS.search(value)) for value in values]
    # GMX gives the date before the sender.
    sender = int(dates[0] and not any(dates[1:]) and labels[1] in _FROM_LABELS)
    is_from = labels[sender] in _FROM_LABELS
    above = next((line for line in lines[max(index - 4, 0) : index][::-1] if line.strip()), "")
    is_stamped = bool(_NOTES_STAMP.search(above.strip())) and "cc" in labels[1:3]
    if not (any(dates[1:]) or is_stamped or (is_from and (addresses[sender] or dates[0]))):
        return False
    is_ruled = bool(_RULE.match(above.strip()))
    answered = subject.rpartition(":")[2].strip() if ":" in subject else None
    signs = (
        is_from,
        addresses[sender],
        is_ruled,
        is_stamped,
        "cc" in labels and "subject" in labels,
        sum(addresses) > 1 and (addresses[sender] or is_ruled),
        len(values) >= 4 and dates[1],  # Outlook's order
        any(value.rpartition(":")[2].strip() == answered for value in values[2:] if value),
    )
    return sum(signs) >= 2


def _headers(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """The labels and the values of the labelled lines that these lines start with."""
    labels: list[str] = []
    values: list[str] = []
    for line in lines:
        if header := _HEADER.match(line):
            labels.append(header[1].replace(" ", "").casefold())
            values.append(header[2].strip())
        elif _ADDRESS.search(line) or (line.strip() and values[-1].endswith((";", ",", "<"))):
            values[-1] += line.rstrip()
        elif line.strip():
            break
    return labels, values


def _drop_notes_heading(kept: list[str]) -> None:
    """Drop Lotus Notes' date, and the sender's name that stands above a bare date."""
    if kept and _NOTES_STAMP.search(kept[-1]) and not _is_prose(kept[-1]):
        is_bare = kept.pop().lstrip()[0].isdigit()
        if is_bare and kept and not any(kept[-2:-1]):
            kept.pop()
        _drop_blank_lines(kept)


def _is_forwarding_note(kept: Sequence[str]) -> bool:
    """Apple Mail's "Begin forwarded message:", which is a paragraph of its own in any language."""
    return kept[-1].endswith(":") and len(kept[-1].split()) <= 5 and not any(kept[-2:-1])


def _introduction(kept: Sequence[str]) -> list[str]:
    """The last line or two, if they say who wrote what follows."""
    lines = list(kept[-1:])
    if len(kept) >= 2 and not _DATE.search(kept[-1]):
        above = kept[-2]
        # It may have been wrapped after the stop of "Dr."
        is_open = not above.endswith(_SENTENCE_END) or _WROTE.search(above)
        if _DATE.search(above) and _TIME.search(above + kept[-1]) and is_open:
            lines.insert(0, above)
    text = " ".join(lines)
    if len(text) > _MOST_INTRODUCTION or not text.endswith(_OPENS_QUOTE):
        return []
    is_dated = _DATE.search(text) and (_TIME.search(text) or _ADDRESS.search(text))
    # Without a date there is only a name or an address beside the verb, and no sentence.
    is_bare = len(text.split()) <= 6 and (_WROTE.search(text) or re.search(r"@\S+>:$", text))
    cites = is_bare or (_WROTE.search(text) and _DATE.search(text))
    return lines if is_dated or cites else []


def _introduces_unmarked_quote(kept: Sequence[str], lines: Sequence[str], index: int) -> bool:
    """Return whether a line introduces quoted mail, as opposed to citing somebody in prose."""
    text = " ".join(_introduction(kept))
    following = next((line.strip() for line in lines[index + 1 : index + 5] if line.strip()), "")
    return (
        all(pattern.search(text) for pattern in (_ADDRESS, _DATE, _TIME))
        and bool(_WROTE.search(text) or re.match(r"\D{0,8}\d.*> ?:$", text))
        and not following.startswith((">", '"', "“", "„", "«", "‘", "「"))
    )


def _drop_blank_lines(kept: list[str]) -> None:
    while kept and not kept[-1]:
        kept.pop()


def _drop_introduction(kept: list[str]) -> None:
    _drop_blank_lines(kept)
    del kept[len(kept) - len(_introduction(kept)) :]


def _without_signature(kept: list[str]) -> list[str]:
    kept = [
        line
        for line, following in zip(kept, [*kept[1:], ""], strict=False)
        if (following and following[0] not in "_-") or not _ADVERTISEMENT.fullmatch(line)
    ]
    # Editors and HTML lose the space of "-- ", but people also part a letter with two hyphens.
    if "--" in kept:
        start = len(kept) - 1 - kept[::-1].index("--")
        below = [line for line in kept[start + 1 :] if line]
        if len(below) <= _MOST_SIGNATURE_LINES and not any(map(_is_prose, below)):
            del kept[start:]
    while kept and not kept[-1].strip("_-— "):
        kept.pop()
    return kept


def _is_prose(line: str) -> bool:
    """Return whether text is prose, as opposed to a name, a title or an address."""
    lower = sum(word.isalpha() and word.islower() for word in re.split(r"[\s,;]+|[.!?]$", line))
    is_sentence = line.endswith(_SENTENCE_END) and (lower > 0 or not line[-1].isascii())
    return lower >= 4 or is_sentence or bool(re.match(r"P\.? ?S\b", line))
