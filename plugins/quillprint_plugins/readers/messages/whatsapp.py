"""WhatsApp's "Export chat", from Android and iOS.

The format has no specification. Dates follow the phone's region and notices its language, so both
are known by their shape wherever they have one.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from quillprint import Document, InputError
from quillprint.reading.source import Sender, Source, message
from quillprint_plugins.readers import limits

_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_WITHOUT_MARKS = dict.fromkeys(map(ord, _MARKS))
_SPACE = rf"[ \t\xa0\u202f{_MARKS}]"
_BETWEEN = rf"{_SPACE}?[./\-年月 ]{_SPACE}{{0,2}}"
_ERA = "(?:[HR]|平成|令和|民國|民国)?"
_DATE = rf"{_ERA}\d{{1,4}}{_BETWEEN}(?:\d\d?|[^\W\d]{{3,9}}\.?){_BETWEEN}\d{{1,4}}"
_TIME = r"\d\d?(?:[:.]|\sh\s)\d\d(?P<seconds>[:.]\d\d)?"
# Such as ", ", " klo ", " г., ", " 下午" and " in the afternoon".
_WORDS = r"[^\d\n\[\]:–-]"
_STAMP = (
    rf"(?P<stamp>(?:(?P<date>{_DATE}){_WORDS}{{1,16}}|{_WORDS}{{0,4}}?){_TIME}"
    rf"(?(date)|{_WORDS}{{1,16}}{_DATE}){_WORDS}{{0,20}}?)"
)
# A message starts with "[date, time] " on iOS, "date, time - " on Android, and "date, time: " in
# exports from old iPhones.
_LINE = re.compile(
    rf"^(?P<lead>{_SPACE}{{0,4}})(?P<ios>\[{_SPACE}?)?{_STAMP}"
    rf"(?(ios)\]|(?:{_SPACE}[-–]|(?P<old>:))){_SPACE}",
    re.MULTILINE,
)
_SENDER = re.compile(rf"([^\n]{{1,80}}?){_SPACE}?[:：](?:[ \xa0]|$)", re.MULTILINE)
# In 'Ann changed the subject to "Plan: B"' the colon is inside a quotation.
_QUOTES = re.compile("[\"“”„«»「」]|(?<!\\w)['‘](?=\\w)|(?<=\\w)['’](?![\\w\\s])")
_REST_OF_A_NAME = re.compile(r"([^\s:]{1,30}(?: [^\s:]{1,30}){0,3}): ")

# So many characters are enough to tell a chat, and a title above it is no longer than this.
_SAMPLE, _MOST_TITLE = 50_000, 200
# Marks, media and file names that only WhatsApp writes.
_TRACE = re.compile(r"^\u200e\[|: \u200e|: <[^\W\d][^<>\n]{3,40}>\s*$|-WA\d{4}\.", re.MULTILINE)
# A whole chat starts with a notice that it is encrypted "end-to-end".
_ENCRYPTED = re.compile(
    r"end-to-end|Ende-zu-Ende|extremo a extremo|bout en bout|ponta a ponta|сквозным шифров"
    r"|koncov\w+ šifrov|uçtan uca|端到端|端對端"
)
# What stands in a sender's place in a log or a diary.
_LABELS = frozenset(
    """trace debug info information notice warn warning error err severe critical fatal alert note
    notes todo status update entry log event system server kernel database weather mood morning
    afternoon evening night breakfast lunch dinner supper today dream diary monday tuesday
    wednesday thursday friday saturday sunday""".split()  # noqa: SIM905
)

# Android's notices in a sender's name, which have no mark or shape. iOS marks its own with U+200E.
_NOTICES = frozenset(
    """null|this message was deleted|you deleted this message|missed voice call|missed video call
    |waiting for this message|live location shared|image omitted|video omitted|audio omitted
    |sticker omitted|gif omitted|document omitted|contact card omitted
    |diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|verpasster sprachanruf
    |verpasster videoanruf|se eliminó este mensaje|eliminaste este mensaje|llamada perdida
    |este mensaje fue eliminado|videollamada perdida|ce message a été supprimé
    |vous avez supprimé ce message|appel vocal manqué|appel vidéo manqué|mensagem apagada
    |esta mensagem foi apagada|essa mensagem foi apagada|você apagou esta mensagem
    |chamada de voz perdida|chamada de vídeo perdida|questo messaggio è stato eliminato
    |hai eliminato questo messaggio|chiamata vocale persa|videochiamata persa
    |dit bericht is verwijderd|je hebt dit bericht verwijderd|u hebt dit bericht verwijderd
    |tato zpráva byla odstraněna|tato zpráva byla smazána|tuto zprávu jste odstranili
    |zmeškaný hlasový hovor|zmeškaný videohovor|ta wiadomość została usunięta
    |данное сообщение удалено|это сообщение удалено|вы удалили данное сообщение
    |пропущенный аудиозвонок|пропущенный видеозвонок|це повідомлення видалено|bu mesaj silindi
    |bu mesajı sildiniz|cevapsız sesli arama|cevapsız görüntülü arama|pesan ini telah dihapus
    |pesan ini dihapus|anda menghapus pesan ini|此消息已被删除|这条消息已被删除|此消息已删除
    |此訊息已刪除|このメッセージは削除されました|تم حذف هذه الرسالة|הודעה זו נמחקה
    |meddelandet har raderats|detta meddelande raderades|tämä viesti poistettiin|삭제된 메시지입니다
    |denne besked blev slettet|denne meldingen ble slettet|acest mesaj a fost șters
    |ezt az üzenetet törölték|αυτό το μήνυμα διαγράφηκε|táto správa bola odstránená""".replace(
        "\n    ", ""
    ).split("|")
)
_IOS_NOTICE = re.compile("\u200e(?!@)")
# Android may leave out a document's suffix.
_FILE = r"(?:[^\n]{1,200}\.[a-z][a-z\d]{1,4}|DOC-\d{8}-WA\d{4}\.)"
# The first line of a message that is a picture, a file or a place. A caption may follow.
_ATTACHMENT = re.compile(
    rf"(?:<[^\W\d][^<>\n]{{1,200}}>|{_FILE} • [^\n]*"
    # "name (file attached)". With spaces in the name, it could be a sentence but for those words.
    r"|(?=\S+ ?[(（]|.*[(（].{0,12}(?:attach|angeh|adjun|joint|anex|alleg|добав|přilo|ekli|附))"
    rf"{_FILE} ?[(（][^()\n\d]{{2,30}}[)）]"
    r"|[^\n:]{1,30}: https://maps\.google\.com/\S+)(?:\n|$)"
)
_ATTACHED = re.compile(
    r"<[^<>:\n]{2,30}[:：] ?([^<>\n]{1,200})>|: ([^:\n]{1,200}?) ?[(（][^()\n]{2,30}[)）]\r?$",
    re.MULTILINE,
)
# "<This message was edited>", or iOS's "<attached: name>" after a caption.
_LAST_NOTE = re.compile(r"(?:\u200e<|\s<(?![a-z]))[^\W\d][^<>\n]{3,200}>$")
_POLL = re.compile(r"[^\n:a-z]{2,20}:\n.*\n[^\n:a-z]{2,20}: .*\(.*\d.*\)$", re.MULTILINE)
# Editors drop iOS's marks, so its first notice is known by its words too.
_NOT_TYPED = re.compile(
    r"\[Forwarded\]|Forwarded\n|Messages and calls are end-to-end encrypted|EVENT: .*\nEvent "
    r"|This message was deleted by admin|You deleted this message as admin"
    r"|Waiting for this message\. This may take"
)
# Messages that were copied from another chat keep their headings.
_PASTED = re.compile(r"^\[[^\]\n]{0,20}\d[:.]\d\d[^\]\n]{0,20}\] [^:\n]{1,60}: ", re.MULTILINE)


class _Entry(NamedTuple):
    heading: re.Match[str]
    # Empty for a line of WhatsApp's own, such as "Ann left".
    sender: str
    text: str


def is_chat(name: str, text: str) -> bool:
    """Whether this is an exported chat, and no diary or log whose lines start with dates."""
    sample = text[:_SAMPLE].replace("\r", "\n")
    if not (entries := list(_entries(sample))):
        return False
    sent = [entry for entry in entries if entry.sender]
    names = Counter(entry.sender for entry in sent)
    # An essay that quotes a few messages has most of its text before and after them.
    before = len(sample[: entries[0].heading.start()].strip())
    if before and before + len(entries[-1].text) > max(len(sample) / 2, _MOST_TITLE):
        return False
    has_notice = _ENCRYPTED.search(sample[entries[0].heading.end() :].partition("\n")[0])
    if sent and (has_notice or is_named_as_a_chat(name) or _TRACE.search(sample)):
        return True
    are_names = all(name == name.title() for name in names)
    # A new group's export is mostly notices, but there several people have more than one turn.
    is_talk = are_names and sum(count > 1 for count in names.values()) > 1
    if len(sent) < 2 or (len(sent) <= len(entries) / 2 and not is_talk):
        return False
    first = sent[0].heading
    # Logs give seconds, which Android does not. They put the year first, and repeat themselves.
    wordings = {re.sub(r"\d+", "", entry.text) for entry in sent}
    is_human = are_names and len(wordings) > len(sent) / 2
    is_sortable = re.match(r"\d{4}-\d\d-\d\d[ T]", first["stamp"])
    if first["seconds"] and (_style(first) == "android" or (is_sortable and not is_human)):
        return False
    labels = sum(n for name, n in names.items() if _LABELS & set(re.split(r"\W", name.lower())))
    if labels >= len(sent) / 2:
        return False
    is_one_day = len({entry.heading["date"] for entry in sent}) == 1
    return len(names) <= len(sent) * 2 / 3 or (is_one_day and are_names)


def is_named_as_a_chat(path: str) -> bool:
    """Whether the file has the name that iOS gives a chat, or that Android does in any language."""
    name = re.split(r"[/\\]", path)[-1].lower()
    return name == "_chat.txt" or ("whatsapp" in name and name.endswith(".txt"))


def attachments_of(chat: str) -> set[str]:
    """The names of the files that were sent in a chat. Its ZIP export holds them beside it."""
    text = chat.replace("\u200e", "").replace("\u200f", "")
    return {ios or android for ios, android in _ATTACHED.findall(text)}


def read_chat(source: Source, text: str) -> Iterator[Document | InputError]:
    """Yield each message, without WhatsApp's own lines and its notes on media and edits."""
    limits.check_size(source, limits.MOST_CHAT_BYTES, "a chat")
    senders: dict[str, Sender] = {}
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if (first := _LINE.search(text)) and text[: first.start()].strip():
        source.warnings.append(f"{source.name}: the text above the first message was left out.")
    for number, entry in enumerate(_with_whole_names(text), 1):
        if entry.sender not in senders:
            senders[entry.sender] = Sender(entry.sender)
        # iOS files its notices under the name of the group or the other party.
        is_notice = number == 1 and _IOS_NOTICE.match(entry.text) and not entry.heading["lead"]
        if not (is_notice and entry.heading["ios"]):
            yield message(f"{source.name}#{number}", _typed(entry), senders[entry.sender])


def _style(heading: re.Match[str]) -> str:
    return "ios" if heading["ios"] else "old ios" if heading["old"] else "android"


def _entries(text: str) -> Iterator[_Entry]:
    headings = _headings(text)
    for heading, following in pairwise(chain(headings, [None])):
        assert heading
        rest = text[heading.end() : following.start() if following else None]
        found = _SENDER.match(rest)
        if found and not _ENCRYPTED.search(found[1]) and not _is_quoted(found, rest):
            # A tilde marks somebody who is not among the phone's contacts.
            name = " ".join(found[1].translate(_WITHOUT_MARKS).lstrip("~").split())
            yield _Entry(heading, name, rest[found.end() :].strip())
        else:
            yield _Entry(heading, "", "")


def _is_quoted(name: re.Match[str], entry: str) -> bool:
    """Whether the colon after this name stands within a quotation that its line closes."""
    is_open = len(_QUOTES.findall(name[1])) % 2 == 1
    return is_open and len(_QUOTES.findall(entry.partition("\n")[0])) % 2 == 0


def _with_whole_names(text: str) -> Iterator[_Entry]:
    """Yield the messages. A contact such as "Work: Ann" shows by a second colon in every one."""
    whole, cut = set(), None
    for entry in _entries(text):
        if not (rest := _REST_OF_A_NAME.match(entry.text)):
            whole.add(entry.sender)
        elif entry.sender not in whole:
            # Few senders' first message has a second colon, so most chats are parsed only once.
            cut = _cut_names(text) if cut is None else cut
            if entry.sender in cut:
                yield _Entry(entry.heading, f"{entry.sender}: {rest[1]}", entry.text[rest.end() :])
                continue
        if entry.sender:
            yield entry


def _cut_names(text: str) -> set[str]:
    """Return the senders of three or more messages, all of which go on with a second colon."""
    counts = Counter((e.sender, bool(_REST_OF_A_NAME.match(e.text))) for e in _entries(text))
    return {name for name, _ in counts if counts[name, True] > 2 and not counts[name, False]}


def _headings(text: str) -> Iterator[re.Match[str]]:
    """Find the lines that start messages, by the format of dates that the phone uses."""
    shapes: set[str] = set()
    style = None
    for heading in _LINE.finditer(text):
        shape = re.sub(rf"[\w\s{_MARKS}]", "", heading["stamp"])
        has_sender = _SENDER.match(text, heading.end())
        style = style or _style(heading)
        if shape in shapes or not shapes or (has_sender and _style(heading) == style):
            shapes.add(shape)
            yield heading


def _typed(entry: _Entry) -> str:
    """Return the text that the sender typed, without WhatsApp's notes."""
    text = entry.text
    if _style(entry.heading) != "android":
        if _IOS_NOTICE.match(text):
            return ""
        # A mark before the date means media, which is named after another mark.
        if entry.heading["lead"].strip() and (cut := re.search("[\u200e\u200f]", text)):
            text = text[: cut.start()].rstrip()
            text = "" if re.fullmatch(rf"{_FILE}(?: •)?", text) else text
    text = _LAST_NOTE.sub("", text).translate(_WITHOUT_MARKS).strip()
    if text.rstrip(".。").lower() in _NOTICES or _POLL.match(text) or _NOT_TYPED.match(text):
        return ""
    if attachment := _ATTACHMENT.match(text):
        text = text[attachment.end() :]
        # Android repeats a document's name as its caption.
        is_name = text in attachment[0] or (
            attachment[0][:4] == "DOC-" and re.fullmatch(_FILE, text)
        )
        text = "" if is_name else text
    if pasted := _PASTED.search(text):
        text = text[: pasted.start()]
    return text.strip()
