"""Telling the sender's words in an e-mail from quoted mail and signatures."""

import re

_QUOTED = re.compile(r"\s{0,4}>")
# Outlook and its kin quote without marks, under a rule or a copy of the headers.
_RULE = re.compile(
    r"\s*(?:-{2,}\s*)(?:original (?:message|e-?mail)|forwarded (?:message|by)"
    r"|původní (?:zpráva|e-?mail)|přeposlaná zpráva"
    r"|исходное сообщение|пересылаемое сообщение|пересланное сообщение"
    r"|özgün ileti|orijinal (?:ileti|mesaj)|[iİ]letilen (?:ileti|mesaj)"
    r"|ursprüngliche nachricht|weitergeleitete nachricht|message d'origine|mensaje original"
    r"|原始邮件|原始郵件|转发的?邮件|轉寄的?郵件)"
    r"|\s*begin forwarded message:",
    re.IGNORECASE,
)
_FROM = re.compile(
    r"\s*\*?(?:from|od|от|kimden|gönderen|von|de|发件人|寄件者) ?[:：]", re.IGNORECASE
)
_HEADER = re.compile(r"\s*\*?[^\W\d][\w ]{0,15}[:：]")
_TIME_OR_ADDRESS = re.compile(r"\d:\d\d|\w@\w")
_WROTE = re.compile(
    r"\b(?:wrote|writes|napsal|píše|пишет|писал|написал|yazdı|schrieb|écrit|escribió)|写道|寫道",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d:\d\d|\b(?:19|20)\d\d")
_SIGNATURE = re.compile(
    r"-- ?$|(?:sent from|get outlook for|odesláno z|отправлено (?:с|из)) [^.,!?]{1,40}$"
    r"|(?:发自我的|從我的).{1,20}$|\S{1,20} gönderildi$",
    re.IGNORECASE,
)
# "On <date>, <name> <address> wrote:" is never longer, even where it was wrapped.
_MOST_INTRODUCTION = 200


def own_words(body: str) -> str:
    """The body without quoted lines, the line that introduces them, and the signature."""
    lines = body.splitlines()
    kept: list[str] = []
    quoting = False
    for index, line in enumerate(lines):
        if _QUOTED.match(line) and not line.startswith(">From "):  # a mailbox's escape
            if not quoting:
                _drop_introduction(kept)
                kept.append("")
            quoting = True
        elif _RULE.match(line) or _SIGNATURE.match(line) or _copies_headers(lines, index):
            break
        elif _introduces_unmarked_quote(lines, index):
            kept.append(line)
            _drop_introduction(kept)
            break
        elif line.strip() or not quoting:
            quoting = False
            kept.append(line.removeprefix(">").rstrip())
    while kept and not kept[-1].strip("_-— "):
        kept.pop()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def _copies_headers(lines: list[str], index: int) -> bool:
    if not _FROM.match(lines[index]):
        return False
    block = [line for line in lines[index : index + 8] if line.strip()][:4]
    headers = [line for line in block if _HEADER.match(line)]
    return len(headers) >= 3 and any(_TIME_OR_ADDRESS.search(line) for line in headers)


def _is_introduction(line: str) -> bool:
    return (
        len(line) <= _MOST_INTRODUCTION
        and line.rstrip().endswith((":", "："))
        and bool(_WROTE.search(line) or (_DATE.search(line) and _TIME_OR_ADDRESS.search(line)))
    )


def _introduces_unmarked_quote(lines: list[str], index: int) -> bool:
    line = lines[index]
    if not (_is_introduction(line) and _WROTE.search(line) and _DATE.search(line)):
        return False
    following = next((later for later in lines[index + 1 : index + 5] if later.strip()), "")
    return bool(_TIME_OR_ADDRESS.search(line)) and not _QUOTED.match(following)


def _drop_introduction(kept: list[str]) -> None:
    while kept and not kept[-1]:
        kept.pop()
    wrapped = len(kept) >= 2 and _DATE.search(kept[-2]) and not _DATE.search(kept[-1])
    count = 2 if wrapped else 1
    if _is_introduction(" ".join(kept[-count:])):
        del kept[-count:]
