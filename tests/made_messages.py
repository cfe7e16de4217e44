"""Made-up chats and mailboxes, written as their programs write them."""

import json
import struct

TALK = [
    ("Ann Lee", "The kiln is lit: come at six."),
    ("Bob", "cant, bus is late\n\nsave me a shelf"),
    ("Ann Lee", "Very well; the top one, then."),
    ("Bob", "ta, see u there"),
]


def whatsapp(heading="14/02/2025, 18:{:02} - ", talk=TALK):
    return "".join(f"{heading.format(n % 60)}{who}: {text}\n" for n, (who, text) in enumerate(talk))


def telegram_chat(talk=TALK, more=()):
    messages = [
        {"id": n, "type": "message", "date": "2025-02-14T18:00:00", "from": who}
        | {"from_id": f"user{sum(who.encode())}", "text": text}
        for n, (who, text) in enumerate(talk)
    ]
    return {"name": "Bob", "type": "personal_chat", "id": 7, "messages": [*messages, *more]}


def telegram(talk=TALK, more=()):
    return json.dumps(telegram_chat(talk, more), indent=1, ensure_ascii=False)


def letter(who, text):
    sender = who if "@" in who else f"{who} <{who.split()[0].lower()}@example.org>"
    return f"From: {sender}\nDate: Fri, 14 Feb 2025 18:00:00 +0100\nSubject: Kiln\n\n{text}\n"


def mbox(talk=TALK, separator="From - Fri Feb 14 18:00:00 2025"):
    return "".join(f"{separator}\n{letter(who, text)}\n" for who, text in talk)


def outlook(properties):
    """A .msg file (MS-OXMSG) in a compound file (MS-CFB), from property ids and their values."""
    streams, table = {}, bytes(32)
    for number, value in properties.items():
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        streams[f"__substg1.0_{number:04X}{kind:04X}"] = data
        table += struct.pack("<HHIQ", kind, number, 6, len(data))
    streams["__properties_version1.0"] = table
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def append(store, links, data, size):
        first, count = len(links), -(-len(data) // size)
        links += [*range(first + 1, first + count), end]
        store += data.ljust(count * size, b"\0")
        return first

    def entry(name, kind, right, child, first, size):
        title = (name + "\0").encode("utf-16-le")
        fields = (title, len(title), kind, 1, free, right, child, first, size)
        return struct.pack("<64sHBB3I36xIQ", *fields)

    def pack(links):
        return struct.pack("<128I", *links, *[free] * (128 - len(links)))

    small, small_links, entries = bytearray(), [], b""
    for number, (name, data) in enumerate(streams.items(), 1):
        right = number + 1 if number < len(streams) else free
        entries += entry(name, 2, right, free, append(small, small_links, data, 64), len(data))
    body, links = bytearray(), [0xFFFFFFFD]
    root = entry("Root Entry", 5, free, 1, append(body, links, bytes(small), 512), len(small))
    directory = append(body, links, root + entries, 512)
    small_table = append(body, links, pack(small_links), 512)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, directory, 0, 4096, small_table, 1, end, 0, 0
    )
    return header.ljust(512, b"\xff") + pack(links) + bytes(body)


def msg(body):
    return outlook({0x0C1A: "Ann Lee", 0x0C1F: "ann@example.org", 0x0037: "RE: Kiln", 0x1000: body})
